#include "fuzzers/campaign/supply.h"

#include <stdio.h>

#include "fuzzers/registry.h"

enum {
    PLAIN_SEED_PERCENT = 10, /* seeds go through unchanged too */
    MUTATED_GENERATED_PERCENT = 15,
    FAULT_PERCENT = 30, /* for a judge of validity */
    MOST_MUTATION_ROUNDS = 4,
    MOST_DRAWS_FOR_FORM = 6,
    MOST_DRAWS = 12 /* together they cost about as much as a start of the compiler */
};

struct sf_supply sf_supply_for(struct sf_arena *arena, const struct sf_campaign *campaign,
                               const struct sf_subject *subject)
{
    return (struct sf_supply){campaign,
                              subject,
                              sf_generator_for(sf_format_named(subject->kind->format)),
                              {arena},
                              .is_reporter = !atomic_exchange(&campaign->progress->has_reporter, true)};
}

static struct sf_bytes mutate(const struct sf_supply *supply, struct sf_arena *arena, struct sf_choices *choices,
                              struct sf_seed seed, const struct sf_options *options)
{
    const sf_corpus *corpus = &supply->campaign->corpus;
    const sf_corpus itself = {&seed, 1, 1};

    for (uint32_t rounds = sf_choose_between(choices, 1, MOST_MUTATION_ROUNDS); rounds > 0; rounds--) {
        bool keep_valid = !supply->subject->kind->takes_invalid || rounds > 1;
        struct sf_bytes mutant =
            sf_corpus_mutant(arena, choices, corpus->count ? corpus : &itself, &seed, options, keep_valid);

        if (mutant.size)
            seed.program.bytes = mutant;
    }
    return seed.program.bytes;
}

static sf_feature_set features_off(const struct sf_supply *supply, const struct sf_trial *trial,
                                   const struct sf_map *held)
{
    sf_feature_set bits = supply->campaign->without;

    sf_vec_for (name, &supply->subject->without)
        bits |= sf_feature_bit(supply->generator, *name);
    sf_vec_for (name, &trial->without)
        bits |= sf_feature_bit(supply->generator, *name);
    for (unsigned i = 0; i < supply->generator->feature_count; i++)
        bits |= sf_map_get(held, i) ? SF_FEATURE(i) : 0;
    return bits;
}

static struct sf_bytes from_generator(struct sf_supply *supply, struct sf_arena *arena, struct sf_choices *choices,
                                      const struct sf_trial *trial, const struct sf_map *held)
{
    bool takes_invalid = supply->subject->kind->takes_invalid;
    sf_feature_set drawn = 0;
    struct sf_generate_request request = {.options = &trial->options,
                                          .size = supply->campaign->size,
                                          .without = features_off(supply, trial, held),
                                          .avoided = held,
                                          .plain_names = supply->subject->writes_source,
                                          .drawn = &drawn};

    if (takes_invalid && sf_chance(choices, FAULT_PERCENT))
        request.fault = sf_choose_fault(supply->generator, choices, &trial->options);

    struct sf_seed generated = {
        .program = {supply->generator->format, supply->generator->generate(arena, choices, &request)}};

    for (uint32_t i = 0; i < supply->generator->feature_count; i++)
        if (drawn >> i & 1)
            sf_vec_push(arena, &supply->ingredients, i);
    /* The mutator knows nothing of features that are turned off. */
    if (request.fault || supply->campaign->without || sf_map_get(held, SF_MUTANTS) ||
        !sf_chance(choices, takes_invalid ? 80 : MUTATED_GENERATED_PERCENT))
        return generated.program.bytes;
    sf_vec_push(arena, &supply->ingredients, SF_MUTANTS);
    return mutate(supply, arena, choices, generated, &trial->options);
}

static struct sf_bytes from_corpus(const struct sf_supply *supply, struct sf_arena *arena, struct sf_choices *choices,
                                   const struct sf_options *options)
{
    struct sf_seed seed = supply->campaign->corpus.data[sf_choose(choices, supply->campaign->corpus.count)];

    return sf_chance(choices, PLAIN_SEED_PERCENT) ? seed.program.bytes : mutate(supply, arena, choices, seed, options);
}

/* A judge of validity is there to refuse programs. */
static bool learns(const struct sf_supply *supply)
{
    return !supply->subject->kind->takes_invalid && supply->generator->list_forms;
}

void sf_supply_make(struct sf_supply *supply, struct sf_arena *scratch, struct sf_choices *choices,
                    struct sf_trial *trial, uint32_t wanted_form)
{
    const struct sf_campaign *campaign = supply->campaign;
    struct sf_map held = sf_acceptance_hold_back(&supply->acceptance, scratch, choices);
    bool is_seed = campaign->corpus.count && sf_chance(choices, campaign->corpus_percent), is_unwanted = true;

    trial->program.format = supply->generator->format;
    for (unsigned draws = 0; draws < MOST_DRAWS && is_unwanted; draws++) {
        supply->ingredients = (sf_u32_vec){0};
        trial->program.bytes = is_seed ? from_corpus(supply, scratch, choices, &trial->options)
                                       : from_generator(supply, scratch, choices, trial, &held);
        if (learns(supply))
            supply->generator->list_forms(scratch, trial->program.bytes, &supply->ingredients);

        bool lacks_form = wanted_form && draws < MOST_DRAWS_FOR_FORM && !sf_map_get(&held, wanted_form);

        is_unwanted = false;
        sf_vec_for (ingredient, &supply->ingredients) {
            is_unwanted |= sf_map_get(&held, *ingredient) != 0;
            lacks_form &= *ingredient != wanted_form;
        }
        is_unwanted |= lacks_form && learns(supply);
    }
}

static const char *name_of(const struct sf_generator *generator, struct sf_arena *arena, uint32_t ingredient)
{
    if (ingredient < generator->feature_count)
        return generator->features[ingredient];
    return ingredient == SF_MUTANTS ? "mutants of generated programs" : generator->name_form(arena, ingredient);
}

/* A failure stops a program as a refusal does: once it is common it is known, and hides what lies behind it. Wrong code
 * is the exception, since one look does not tell its defects apart. */
static const char *stopped_by(const struct sf_outcome *outcome)
{
    if (outcome->unsupported)
        return outcome->not_compared;
    return outcome->refused || (outcome->failure && outcome->failure != SF_FAILURE_WRONG_CODE) ? outcome->cause : NULL;
}

void sf_supply_learn(struct sf_supply *supply, struct sf_arena *scratch, const struct sf_outcome *outcome)
{
    struct sf_campaign_progress *progress = supply->campaign->progress;

    if (!learns(supply) ||
        !sf_acceptance_learn(&supply->acceptance, scratch, &supply->ingredients, stopped_by(outcome)) ||
        !supply->is_reporter)
        return;
    progress->rare_count = SF_MIN(supply->acceptance.rarities.count, SF_COUNT(progress->rare));
    for (uint32_t i = 0; i < progress->rare_count; i++) {
        struct sf_rarity rarity = supply->acceptance.rarities.data[i];

        progress->rare[i] = (struct sf_rare_row){"", rarity.stop_percent, rarity.allow_percent};
        snprintf(progress->rare[i].name, sizeof progress->rare[i].name, "%s",
                 name_of(supply->generator, scratch, rarity.ingredient));
    }
}
