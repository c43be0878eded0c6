#include "fuzzers/campaign/acceptance.h"

#include <math.h>
#include <stdlib.h>

enum {
    FIRST_REVIEW = 24,
    MOST_SAMPLES = 20000, /* by then it has learnt what it can */
    TOLERATED_PERCENT = 15,
    SMALLEST_GROUP = 3
};

/* A G this large comes by chance to one ingredient in 50,000. */
#define CLEAR_EVIDENCE 17.0
/* A feature is turned off for nothing, while a form may take several draws to avoid. */
#define FEATURE_BONUS 1.5
/* An ingredient that stops a smaller share of its programs is left alone. */
#define HARMLESS_SHARE 0.05

typedef SF_VEC(const struct sf_acceptance_sample *) sample_vec;

/* Per ingredient, how many of its programs were: */
struct tally {
    uint32_t seen, through, blamed;
};

struct review {
    const struct sf_acceptance *acceptance;
    struct sf_arena *arena;
    struct tally *tallies;
};

static double x_log_x(double x)
{
    return x > 0 ? x * log(x) : 0;
}

/* For `both` programs that are in the group and have the ingredient. 0 unless it is more common there. */
static double evidence(double both, double in_group, double with_ingredient, double all)
{
    if (both * all <= in_group * with_ingredient)
        return 0;

    double cells = x_log_x(both) + x_log_x(in_group - both) + x_log_x(with_ingredient - both) +
                   x_log_x(all - in_group - with_ingredient + both);
    double margins =
        x_log_x(in_group) + x_log_x(all - in_group) + x_log_x(with_ingredient) + x_log_x(all - with_ingredient);

    return 2 * (cells - margins + x_log_x(all));
}

static bool holds(const struct sf_acceptance_sample *sample, uint32_t place)
{
    for (uint32_t i = 0; i < sample->count; i++)
        if (sample->places[i] == place)
            return true;
    return false;
}

/* Blames one ingredient, and takes its programs out of the group. False when none stands out. */
static bool blame_one(struct review *review, sample_vec *group)
{
    const struct sf_acceptance *acceptance = review->acceptance;
    uint32_t *counts = SF_NEW_ARRAY(review->arena, uint32_t, acceptance->ingredients.count), culprit = 0, kept = 0;
    double strongest = 0;

    sf_vec_for (sample, group)
        for (uint32_t i = 0; i < (*sample)->count; i++)
            counts[(*sample)->places[i]]++;
    for (uint32_t place = 0; place < acceptance->ingredients.count; place++) {
        double found = evidence(counts[place], group->count, review->tallies[place].seen, acceptance->samples.count);
        double weighted = found * (acceptance->ingredients.data[place] < SF_FIRST_FORM ? FEATURE_BONUS : 1);

        if (found > CLEAR_EVIDENCE && weighted > strongest) {
            strongest = weighted;
            culprit = place;
        }
    }
    if (strongest == 0)
        return false;
    review->tallies[culprit].blamed += counts[culprit];
    sf_vec_for (sample, group)
        if (!holds(*sample, culprit))
            group->data[kept++] = *sample;
    group->count = kept;
    return true;
}

/* Messages that name a type or an id split one cause into many small groups, so what is left of each is pooled. */
static void blame_all(struct review *review)
{
    SF_VEC(sample_vec) groups = {0};
    struct sf_map numbers = {0};
    sample_vec pool = {0};

    sf_vec_for (sample, &review->acceptance->samples) {
        if (!sample->message)
            continue;

        uint64_t *number = sf_map_slot(review->arena, &numbers, sample->message);

        if (!*number) {
            sf_vec_push(review->arena, &groups, (sample_vec){0});
            *number = groups.count;
        }
        sf_vec_push(review->arena, &groups.data[*number - 1], sample);
    }
    sf_vec_for (group, &groups) {
        while (group->count >= SMALLEST_GROUP && blame_one(review, group))
            ;
        sf_vec_append(review->arena, &pool, group->data, group->count);
    }
    while (pool.count >= SMALLEST_GROUP && blame_one(review, &pool))
        ;
}

static int worst_first(const void *one, const void *other)
{
    const struct sf_rarity *first = one, *second = other;

    if (first->stop_percent != second->stop_percent)
        return (int)second->stop_percent - (int)first->stop_percent;
    return first->ingredient < second->ingredient ? -1 : 1;
}

static void review_samples(struct sf_acceptance *acceptance, struct sf_arena *scratch)
{
    /* A program that something else stopped first might have passed this ingredient, or not. */
    const double benefit_of_doubt = 0.25;
    struct review review = {acceptance, scratch, SF_NEW_ARRAY(scratch, struct tally, acceptance->ingredients.count)};

    sf_vec_for (sample, &acceptance->samples) {
        for (uint32_t i = 0; i < sample->count; i++) {
            review.tallies[sample->places[i]].seen++;
            review.tallies[sample->places[i]].through += !sample->message;
        }
    }
    blame_all(&review);
    acceptance->rarities.count = 0;
    for (uint32_t place = 0; place < acceptance->ingredients.count; place++) {
        struct tally tally = review.tallies[place];
        uint32_t known = tally.blamed + tally.through;
        double stops = tally.blamed / (known + benefit_of_doubt * (tally.seen - known));

        /* By the square, so that what is mostly harmless stays common. Never 0, so that a mistake can show. */
        if (stops > HARMLESS_SHARE)
            sf_vec_push(acceptance->arena, &acceptance->rarities,
                        (struct sf_rarity){acceptance->ingredients.data[place], (unsigned)lround(100 * stops),
                                           (unsigned)ceil(100 * pow(HARMLESS_SHARE / stops, 2))});
    }
    if (acceptance->rarities.count)
        qsort(acceptance->rarities.data, acceptance->rarities.count, sizeof(struct sf_rarity), worst_first);
}

bool sf_acceptance_learn(struct sf_acceptance *acceptance, struct sf_arena *scratch, const sf_u32_vec *ingredients,
                         const char *message)
{
    if (acceptance->samples.count == MOST_SAMPLES || acceptance->ingredients.count + ingredients->count > UINT16_MAX)
        return false;

    uint16_t *places = SF_NEW_ARRAY(acceptance->arena, uint16_t, ingredients->count);

    for (uint32_t i = 0; i < ingredients->count; i++) {
        uint64_t *place = sf_map_slot(acceptance->arena, &acceptance->places, ingredients->data[i]);

        if (!*place) {
            sf_vec_push(acceptance->arena, &acceptance->ingredients, ingredients->data[i]);
            *place = acceptance->ingredients.count;
        }
        places[i] = (uint16_t)(*place - 1);
    }
    sf_vec_push(
        acceptance->arena, &acceptance->samples,
        (struct sf_acceptance_sample){message ? sf_hash(sf_bytes_of(message)) | 1 : 0, places, ingredients->count});
    acceptance->stopped += message != NULL;

    uint32_t count = acceptance->samples.count;

    if (count < SF_MAX(acceptance->next_review, FIRST_REVIEW))
        return false;
    /* Each review reads every sample, so they grow rarer. */
    acceptance->next_review = count + count / 10;
    /* Less two deviations, so that an unlucky start does not count. */
    acceptance->is_steering |= 100 * (acceptance->stopped - 2 * sqrt(acceptance->stopped)) > TOLERATED_PERCENT * count;
    if (acceptance->is_steering)
        review_samples(acceptance, scratch);
    return acceptance->is_steering;
}

struct sf_map sf_acceptance_hold_back(const struct sf_acceptance *acceptance, struct sf_arena *scratch,
                                      struct sf_choices *choices)
{
    struct sf_map held = {0};

    sf_vec_for (rarity, &acceptance->rarities)
        if (!sf_chance(choices, rarity->allow_percent))
            sf_map_add(scratch, &held, rarity->ingredient);
    return held;
}
