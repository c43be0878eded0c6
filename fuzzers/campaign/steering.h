/* Gives more of a searcher's trials to the knobs and instructions of recent findings, and fewer to knobs that keep
 * meeting known defects. Nothing is steered at first, so that a seed fixes a short run. */
#ifndef SF_CAMPAIGN_STEERING_H
#define SF_CAMPAIGN_STEERING_H

#include "fuzzers/campaign/intake.h"

/* Set the first two fields, and zero the rest. The maps go by a knob's name. */
struct sf_steering {
    struct sf_intake *intake;
    const struct sf_generator *generator;

    uint64_t trials;
    struct sf_map tries, repeats, percents;
    sf_u32_vec fresh_forms;
};

/* Has the subject vary the trial. */
void sf_steering_vary(const struct sf_steering *steering, struct sf_arena *scratch, struct sf_choices *choices,
                      struct sf_trial *trial);

/* A form that the next program should have, or 0. */
uint32_t sf_steering_wanted_form(const struct sf_steering *steering, struct sf_choices *choices);

/* `repeated_part` is the knob at fault in a known defect that the trial met, or NULL. */
void sf_steering_learn(struct sf_steering *steering, struct sf_arena *scratch, const struct sf_trial *trial,
                       const char *repeated_part);

#endif
