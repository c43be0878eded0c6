/* A worker's loop: make a program, judge the subject on it, hand any failure to triage. */
#include "fuzzers/campaign/intake.h"
#include "fuzzers/registry.h"
#include "fuzzers/system/clock.h"

enum {
    PLAIN_SEED_PERCENT = 10, /* seeds go through unchanged too */
    MUTATED_GENERATED_PERCENT = 15,
    FAULT_PERCENT = 30, /* for a judge of validity */
    MOST_MUTATION_ROUNDS = 4
};

struct worker {
    const struct sf_campaign *campaign;
    struct sf_subject subject;
    const struct sf_generator *generator;
    sf_feature_set without;
};

static struct sf_bytes mutate(const struct worker *worker, struct sf_arena *arena, struct sf_choices *choices,
                              struct sf_seed seed, const struct sf_options *options)
{
    const sf_corpus *corpus = &worker->campaign->corpus;
    const sf_corpus itself = {&seed, 1, 1};

    for (uint32_t rounds = sf_choose_between(choices, 1, MOST_MUTATION_ROUNDS); rounds > 0; rounds--) {
        bool keep_valid = !worker->subject.kind->takes_invalid || rounds > 1;
        struct sf_bytes mutant =
            sf_corpus_mutant(arena, choices, corpus->count ? corpus : &itself, &seed, options, keep_valid);

        if (mutant.size)
            seed.program.bytes = mutant;
    }
    return seed.program.bytes;
}

static struct sf_bytes make_program(const struct worker *worker, struct sf_arena *arena, struct sf_choices *choices,
                                    const struct sf_options *options)
{
    const struct sf_campaign *campaign = worker->campaign;
    const struct sf_subject_kind *kind = worker->subject.kind;

    if (campaign->corpus.count && sf_chance(choices, campaign->corpus_percent)) {
        struct sf_seed seed = campaign->corpus.data[sf_choose(choices, campaign->corpus.count)];

        return sf_chance(choices, PLAIN_SEED_PERCENT) ? seed.program.bytes
                                                      : mutate(worker, arena, choices, seed, options);
    }

    struct sf_generate_request request = {.options = options, .size = campaign->size, .without = worker->without};

    if (kind->takes_invalid && sf_chance(choices, FAULT_PERCENT))
        request.fault = sf_choose_fault(worker->generator, choices, options);

    struct sf_seed generated = {
        .program = {worker->generator->format, worker->generator->generate(arena, choices, &request)}};

    /* The mutator knows nothing of features that are turned off. */
    if (!request.fault && !campaign->without &&
        sf_chance(choices, kind->takes_invalid ? 80 : MUTATED_GENERATED_PERCENT))
        return mutate(worker, arena, choices, generated, options);
    return generated.program.bytes;
}

static const char *try_program(struct worker *worker, struct sf_intake *intake, struct sf_arena *scratch)
{
    const struct sf_campaign *campaign = worker->campaign;
    struct sf_subject *subject = &worker->subject;
    atomic_uint_least64_t *counters = campaign->progress->counters;
    uint64_t index = campaign->progress->next_index++;
    struct sf_choices choices = sf_choices_from_seed(campaign->seed, index);
    struct sf_trial trial = {.program.format = worker->generator->format,
                             .options = campaign->options,
                             .knobs = campaign->passes,
                             .input_seed = sf_choose_bits(&choices, 32)};

    if (subject->kind->vary)
        subject->kind->vary(subject, scratch, &choices, &trial);
    trial.program.bytes = make_program(worker, scratch, &choices, &trial.options);

    enum sf_verdict verdict = sf_program_verdict(scratch->heap, trial.program, &trial.options);
    struct sf_case tried = {subject, trial, SF_NO_OUTCOME};
    const struct sf_outcome *outcome = &tried.outcome;
    bool is_judged = verdict != SF_INVALID || subject->kind->takes_invalid;

    if (is_judged)
        sf_intake_judge(intake, scratch, &tried);
    if (outcome->error)
        return outcome->error;
    counters[SF_PROGRAMS]++;
    counters[SF_VALID_PROGRAMS] += verdict == SF_VALID;
    counters[SF_SUBMITTED] += is_judged && !outcome->unsupported;
    counters[SF_COMPARED] += outcome->compared;
    counters[SF_REFUSED] += outcome->refused;
    if (!outcome->compared)
        sf_reasons_count(&campaign->progress->not_compared, is_judged ? outcome->not_compared : "it is invalid");
    if (outcome->refused && verdict == SF_VALID)
        return sf_intake_take_refusal(intake, scratch, tried, index);
    return outcome->failure ? sf_intake_take(intake, scratch, tried, index) : NULL;
}

static bool is_over(const struct sf_campaign *campaign)
{
    return sf_interrupted() || campaign->progress->failed || sf_now() >= campaign->deadline ||
           (campaign->most_findings && sf_campaign_count(campaign, SF_NEW_FINDINGS) >= campaign->most_findings) ||
           (campaign->most_programs && campaign->progress->begun++ >= campaign->most_programs);
}

void sf_campaign_work(struct sf_arena *arena, const struct sf_campaign *campaign)
{
    struct worker worker = {.campaign = campaign, .without = campaign->without};
    struct sf_intake intake = {.arena = arena, .campaign = campaign, .subject = &worker.subject};
    struct sf_arena scratch = {.heap = arena->heap};
    const char *error = sf_subject_open_build(&worker.subject, arena, campaign->subject_option, campaign->subject_value,
                                              campaign->tool, campaign->timeout);

    if (!error) {
        worker.generator = sf_generator_for(sf_format_named(worker.subject.kind->format));
        sf_vec_for (feature, &worker.subject.without)
            worker.without |= sf_feature_bit(worker.generator, *feature);
        error = sf_findings_read(arena, campaign->folder, &intake.findings);
    }
    while (!error && !is_over(campaign)) {
        sf_arena_reset(&scratch);
        error = try_program(&worker, &intake, &scratch);
    }
    /* An interrupt makes the trial in hand fail to run, which is no error. */
    if (!sf_interrupted())
        sf_campaign_fail(campaign, error);
    sf_subject_close(&intake.baseline);
    sf_subject_close(&worker.subject);
}
