/* A worker's loop: make a program, judge the subject on it, hand any failure to triage. */
#include "fuzzers/campaign/intake.h"
#include "fuzzers/campaign/supply.h"
#include "fuzzers/system/clock.h"

struct worker {
    const struct sf_campaign *campaign;
    struct sf_subject subject;
    struct sf_supply supply;
};

static const char *try_program(struct worker *worker, struct sf_intake *intake, struct sf_arena *scratch)
{
    const struct sf_campaign *campaign = worker->campaign;
    struct sf_subject *subject = &worker->subject;
    atomic_uint_least64_t *counters = campaign->progress->counters;
    uint64_t index = campaign->progress->next_index++;
    struct sf_choices choices = sf_choices_from_seed(campaign->seed, index);
    struct sf_trial trial = {
        .options = campaign->options, .knobs = campaign->passes, .input_seed = sf_choose_bits(&choices, 32)};

    if (subject->kind->vary)
        subject->kind->vary(subject, scratch, &choices, &trial);
    sf_supply_make(&worker->supply, scratch, &choices, &trial);
    if (subject->kind->fit && campaign->passes.count == 0)
        subject->kind->fit(scratch, &choices, trial.program.bytes, &trial.knobs);

    enum sf_verdict verdict = sf_program_verdict(scratch->heap, trial.program, &trial.options);
    struct sf_case tried = {subject, trial, SF_NO_OUTCOME};
    const struct sf_outcome *outcome = &tried.outcome;
    bool is_judged = verdict != SF_INVALID || subject->kind->takes_invalid;

    subject->input_is_valid = verdict == SF_VALID;
    if (is_judged)
        sf_intake_judge(intake, scratch, &tried);
    subject->input_is_valid = false;
    if (outcome->error)
        return outcome->error;
    if (is_judged)
        sf_supply_learn(&worker->supply, scratch, outcome);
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
    struct worker worker = {.campaign = campaign};
    struct sf_intake intake = {.arena = arena, .campaign = campaign, .subject = &worker.subject};
    struct sf_arena scratch = {.heap = arena->heap};
    const char *error = sf_subject_open_build(&worker.subject, arena, campaign->subject_option, campaign->subject_value,
                                              campaign->tool, campaign->timeout);

    if (!error) {
        worker.supply = sf_supply_for(arena, campaign, &worker.subject);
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
