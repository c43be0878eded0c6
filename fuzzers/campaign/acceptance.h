/* Learns what keeps programs from getting through the subject, so that it can be drawn rarely.
 *
 * Programs that were stopped are grouped by their message. Each group is laid to the ingredient that sets it apart from
 * the other programs most clearly, by a G-test, and what that leaves unexplained is laid to the next. Nothing is held
 * back from a subject that stops few programs. */
#ifndef SF_CAMPAIGN_ACCEPTANCE_H
#define SF_CAMPAIGN_ACCEPTANCE_H

#include "fuzzers/generate/generator.h"

/* An ingredient is the index of a generator's feature, this, or one of its forms. */
enum { SF_MUTANTS = SF_FIRST_FORM - 1 };

struct sf_rarity {
    uint32_t ingredient;
    unsigned stop_percent;  /* of the programs that have it */
    unsigned allow_percent; /* of all programs; in the others it is held back */
};

struct sf_acceptance_sample {
    uint64_t message; /* a hash; 0 when the program got through */
    const uint16_t *places;
    uint32_t count;
};

/* Set `arena`, and zero the rest. */
struct sf_acceptance {
    struct sf_arena *arena;
    SF_VEC(struct sf_rarity) rarities; /* the result, the worst first */

    SF_VEC(struct sf_acceptance_sample) samples;
    struct sf_map places; /* 1 + where each ingredient stands in `ingredients` */
    sf_u32_vec ingredients;
    uint32_t stopped, next_review;
    bool is_steering;
};

/* `message` is NULL for a program that got through. No ingredient comes twice. True when `rarities` is new. */
bool sf_acceptance_learn(struct sf_acceptance *acceptance, struct sf_arena *scratch, const sf_u32_vec *ingredients,
                         const char *message);

/* Draws the set of ingredients that the next program should lack. */
struct sf_map sf_acceptance_hold_back(const struct sf_acceptance *acceptance, struct sf_arena *scratch,
                                      struct sf_choices *choices);

#endif
