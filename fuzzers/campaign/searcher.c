/* Makes programs, judges the subject on them, and hands every failure to the intake. A run gets little time here: one
 * that takes longer waits in the backlog for the user's whole limit. */
#include <poll.h>

#include "fuzzers/campaign/steering.h"
#include "fuzzers/campaign/supply.h"
#include "fuzzers/campaign/workers.h"
#include "fuzzers/judge/source_runs.h"
#include "fuzzers/system/clock.h"

/* The time limit is this many usual runs, but no less than the scheduler may take by itself. */
#define USUAL_RUNS 20.0
#define SHORTEST_LIMIT 0.1
#define FIRST_LIMIT 1.0
/* Enough for a compiler to be linked anew. */
#define LONGEST_OUTAGE_SECONDS 20.0

enum { TRIALS_BETWEEN_TRIMS = 200, PASS_LISTS_PER_PROGRAM = 4 };

/* The program in hand. */
struct source {
    struct sf_arena arena;
    struct sf_trial trial; /* its first */
    enum sf_verdict verdict;
    struct sf_source_runs runs;
    unsigned uses_left;
};

struct searcher {
    struct sf_intake *intake;
    struct sf_supply supply;
    struct sf_steering steering;
    struct source source;
    double usual_seconds; /* a moving average; 0 until a run has ended */
    double first_limit;   /* until then */
};

static double time_limit(const struct searcher *searcher)
{
    const struct sf_campaign *campaign = searcher->intake->campaign;
    double limit = searcher->usual_seconds > 0 ? SF_MAX(USUAL_RUNS * searcher->usual_seconds, SHORTEST_LIMIT)
                                               : searcher->first_limit;

    return SF_MIN(campaign->timeout, SF_MAX(limit, (double)campaign->progress->patience / 1000));
}

static void note_duration(struct searcher *searcher, const struct sf_outcome *outcome, double seconds)
{
    enum { FORGETTING_TRIALS = 100 };
    atomic_uint_least64_t *patience = &searcher->intake->campaign->progress->patience;

    if (outcome->failure == SF_FAILURE_HANG)
        searcher->first_limit *= 2;
    else if (!outcome->unsupported)
        searcher->usual_seconds += (seconds - searcher->usual_seconds) / (searcher->usual_seconds > 0 ? 32 : 1);
    if (searcher->steering.trials % FORGETTING_TRIALS == 0)
        *patience = *patience * 9 / 10;
}

static void count_program(const struct sf_campaign *campaign, const struct sf_outcome *outcome, bool is_judged,
                          enum sf_verdict verdict)
{
    atomic_uint_least64_t *counters = campaign->progress->counters;
    bool is_slow = outcome->failure == SF_FAILURE_HANG;

    counters[SF_PROGRAMS]++;
    counters[SF_VALID_PROGRAMS] += verdict == SF_VALID;
    counters[SF_SUBMITTED] += is_judged && !outcome->unsupported;
    counters[SF_COMPARED] += outcome->compared;
    counters[SF_REFUSED] += outcome->refused;
    counters[SF_FAILURES] += outcome->failure && !is_slow;
    counters[SF_SLOW] += is_slow;
    if (!is_judged)
        sf_reasons_count(&campaign->progress->not_compared, "it is invalid");
    else if (!outcome->compared)
        sf_reasons_count(&campaign->progress->not_compared,
                         is_slow ? "the subject takes far longer than usual, or hangs" : outcome->not_compared);
}

/* A pass list tries only a little of a compiler, so a program meets several, and is made and interpreted once. */
static void take_program(struct searcher *searcher, struct sf_choices *choices, struct sf_trial *trial)
{
    struct source *source = &searcher->source;
    bool is_shared = searcher->intake->subject.kind->expand_pass && !searcher->intake->campaign->passes.count;

    if (!source->uses_left || trial->without.count || trial->options.flags != source->trial.options.flags) {
        sf_arena_reset(&source->arena);
        sf_supply_make(&searcher->supply, &source->arena, choices, trial,
                       sf_steering_wanted_form(&searcher->steering, choices));
        source->trial = *trial;
        source->verdict = sf_program_verdict(source->arena.heap, trial->program, &trial->options);
        source->runs = (struct sf_source_runs){&source->arena};
        source->uses_left = is_shared ? PASS_LISTS_PER_PROGRAM : 1;
    }
    source->uses_left--;
    trial->program = source->trial.program;
    trial->input_seed = source->trial.input_seed;
    trial->source_runs = is_shared ? &source->runs : NULL;
}

/* Returns why the tool could not be run, or NULL. */
static const char *try_program(struct searcher *searcher, struct sf_arena *scratch, uint64_t index)
{
    struct sf_intake *intake = searcher->intake;
    const struct sf_campaign *campaign = intake->campaign;
    struct sf_subject *subject = &intake->subject;
    struct sf_choices choices = sf_choices_from_seed(campaign->seed, index);
    struct sf_case tried = {
        subject,
        {.options = campaign->options, .knobs = campaign->passes, .input_seed = sf_choose_bits(&choices, 32)},
        SF_NO_OUTCOME};
    const struct sf_outcome *outcome = &tried.outcome;
    const char *error = NULL, *repeated_part = NULL;

    sf_steering_vary(&searcher->steering, scratch, &choices, &tried.trial);
    take_program(searcher, &choices, &tried.trial);
    if (subject->kind->fit && campaign->passes.count == 0)
        subject->kind->fit(scratch, &choices, tried.trial.program.bytes, &tried.trial.knobs);

    enum sf_verdict verdict = searcher->source.verdict;
    bool is_judged = verdict != SF_INVALID || subject->kind->takes_invalid;
    double start = sf_now();

    if (is_judged) {
        subject->timeout = time_limit(searcher);
        campaign->progress->time_limit = (uint64_t)(1000 * subject->timeout);
        subject->input_is_valid = verdict == SF_VALID;
        tried.outcome = sf_judge(subject, scratch, &tried.trial);
        subject->input_is_valid = false;
        /* Other lists would mostly meet the same defect. */
        if (outcome->failure || outcome->refused || outcome->error)
            searcher->source.uses_left = 0;
        if (outcome->error)
            return outcome->error;
        note_duration(searcher, outcome, sf_now() - start);
        sf_supply_learn(&searcher->supply, scratch, outcome);
    }
    if (outcome->failure || (outcome->refused && verdict == SF_VALID)) {
        struct sf_finding origin = {.seed = campaign->seed, .program_index = index};
        bool is_old = !sf_is_only_slow(&tried, &origin) && sf_intake_count_old(intake, scratch, &tried, &error);

        if (!is_old && !error)
            repeated_part = sf_intake_take(intake, scratch, &tried, &origin).part;
    }
    if (error)
        return error;
    count_program(campaign, outcome, is_judged, verdict);
    sf_steering_learn(&searcher->steering, scratch, &tried.trial, repeated_part);
    return NULL;
}

void sf_search(struct sf_intake *intake)
{
    const struct sf_campaign *campaign = intake->campaign;
    struct sf_supply supply = sf_supply_for(intake->arena, campaign, &intake->subject);
    struct sf_heap heap = {0};
    struct searcher searcher = {
        intake, supply, {intake, supply.generator}, {{.heap = &heap}}, .first_limit = FIRST_LIMIT};
    struct sf_arena scratch = {.heap = &heap};
    const char *error = NULL;

    while (!error && !sf_campaign_is_stopped(campaign) && sf_now() < campaign->deadline &&
           (!campaign->most_programs || campaign->progress->begun++ < campaign->most_programs)) {
        uint64_t index = campaign->progress->next_index++;
        /* A tool that has never run is not being rebuilt. */
        double give_up = sf_campaign_count(campaign, SF_SUBMITTED) ? sf_now() + LONGEST_OUTAGE_SECONDS : 0;

        give_up = SF_MIN(give_up, campaign->deadline + SF_GRACE_SECONDS - 1);
        do {
            sf_arena_reset(&scratch);
            if (error)
                poll(NULL, 0, SF_RETRY_MS);
            error = try_program(&searcher, &scratch, index);
        } while (error && sf_now() < give_up && !sf_campaign_is_stopped(campaign));
        if (!error && searcher.steering.trials % TRIALS_BETWEEN_TRIMS == 0) {
            searcher.source = (struct source){{.heap = &heap}};
            sf_return_memory(&scratch);
        }
    }
    /* An interrupt makes the trial in hand fail to run, which is no error. */
    if (!sf_interrupted())
        sf_campaign_fail(campaign, error);
    sf_return_memory(&scratch);
}
