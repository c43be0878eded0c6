#include "fuzzers/campaign/steering.h"

#include <time.h>

#include "fuzzers/system/clock.h"
#include "fuzzers/triage/signature.h"

enum {
    FIRST_REVIEW = 1000, /* trials */
    BETWEEN_REVIEWS = 250,
    CANDIDATES = 3,
    FRESH_FACTOR = 3,    /* for the knob of a recent finding */
    REPEAT_PENALTY = 10, /* a knob that repeats a defect in one trial of this many is drawn half as often */
    FRESH_FORM_PERCENT = 15
};

static uint64_t key_of(const char *knob_name)
{
    return sf_hash(sf_bytes_of(knob_name));
}

/* A list is as promising as its best knob, and as wasteful as its worst. */
static unsigned weight_of(const struct sf_steering *steering, struct sf_arena *arena, const sf_string_vec *knobs)
{
    uint64_t most = 100, least = 100;

    sf_vec_for (knob, knobs) {
        uint64_t percent = sf_map_get(&steering->percents, key_of(sf_knob_name(arena, *knob)));

        most = SF_MAX(most, percent);
        least = percent ? SF_MIN(least, percent) : least;
    }
    return (unsigned)(most * least / 100);
}

void sf_steering_vary(const struct sf_steering *steering, struct sf_arena *scratch, struct sf_choices *choices,
                      struct sf_trial *trial)
{
    struct sf_subject *subject = &steering->intake->subject;
    struct sf_trial candidates[CANDIDATES];
    unsigned weights[CANDIDATES], count = steering->trials < FIRST_REVIEW ? 1 : CANDIDATES;

    if (!subject->kind->vary)
        return;
    for (unsigned i = 0; i < count; i++) {
        candidates[i] = *trial;
        subject->kind->vary(subject, scratch, choices, &candidates[i]);
        weights[i] = weight_of(steering, scratch, &candidates[i].knobs);
    }
    *trial = candidates[count > 1 ? SF_CHOOSE_WEIGHTED(choices, weights) : 0];
}

uint32_t sf_steering_wanted_form(const struct sf_steering *steering, struct sf_choices *choices)
{
    const sf_u32_vec *forms = &steering->fresh_forms;

    return forms->count && sf_chance(choices, FRESH_FORM_PERCENT) ? forms->data[sf_choose(choices, forms->count)] : 0;
}

/* A form that most findings have is one that any program needs, so the rarest speaks for a finding. */
static uint32_t rarest_of(const sf_u32_vec *forms, const struct sf_map *holders)
{
    uint32_t rarest = 0;

    sf_vec_for (form, forms)
        if (!rarest || sf_map_get(holders, *form) < sf_map_get(holders, rarest))
            rarest = *form;
    return rarest;
}

static void review(struct sf_steering *steering, struct sf_arena *scratch)
{
    struct sf_intake *intake = steering->intake;
    const sf_finding_vec *stored = sf_intake_stored(intake);
    sf_u32_vec *forms = SF_NEW_ARRAY(scratch, sf_u32_vec, stored->count);
    /* The last third of the run. */
    int64_t recently = time(NULL) - (int64_t)((sf_now() - intake->campaign->started) / 3);
    struct sf_map holders = {0}, fresh_knobs = {0};

    for (uint32_t i = 0; i < stored->count && steering->generator->list_forms; i++) {
        steering->generator->list_forms(scratch, stored->data[i].trial.program.bytes, &forms[i]);
        sf_vec_for (form, &forms[i])
            ++*sf_map_slot(scratch, &holders, *form);
    }
    steering->fresh_forms.count = 0;
    for (uint32_t i = 0; i < stored->count; i++) {
        if (stored->data[i].found_at < recently || stored->data[i].outcome.refused)
            continue;
        sf_map_add(scratch, &fresh_knobs, key_of(stored->data[i].part));
        if (forms[i].count)
            sf_vec_push(intake->arena, &steering->fresh_forms, rarest_of(&forms[i], &holders));
    }
    sf_vec_for (finding, stored) {
        uint64_t key = key_of(finding->part), tries = sf_map_get(&steering->tries, key) + REPEAT_PENALTY;
        uint64_t percent = sf_map_get(&fresh_knobs, key) ? 100 * FRESH_FACTOR : 100;

        *sf_map_slot(intake->arena, &steering->percents, key) =
            1 + percent * tries / (tries + REPEAT_PENALTY * sf_map_get(&steering->repeats, key));
    }
}

void sf_steering_learn(struct sf_steering *steering, struct sf_arena *scratch, const struct sf_trial *trial,
                       const char *repeated_part)
{
    struct sf_arena *arena = steering->intake->arena;

    sf_vec_for (knob, &trial->knobs) {
        const char *name = sf_knob_name(scratch, *knob);

        ++*sf_map_slot(arena, &steering->tries, key_of(name));
        if (repeated_part && strcmp(name, repeated_part) == 0)
            ++*sf_map_slot(arena, &steering->repeats, key_of(name));
    }
    if (++steering->trials >= FIRST_REVIEW && steering->trials % BETWEEN_REVIEWS == 0)
        review(steering, scratch);
}
