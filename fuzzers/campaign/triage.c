#include "fuzzers/campaign/triage.h"

#include <time.h>

#include "core/base/text.h"
#include "fuzzers/campaign/signature.h"
#include "fuzzers/oracles/reference.h"
#include "fuzzers/oracles/specialize.h"
#include "fuzzers/system/clock.h"
#include "reducers/reduce.h"

/* Shares of a worker's time so far. Past them, a failure is triaged only if it looks new. */
#define TRIAGE_SHARE 0.5
#define GROUP_SHARE 0.1

#define LONGEST_REDUCTION_SECONDS 30.0

double sf_search_timeout(const struct sf_campaign *campaign)
{
    return SF_MIN(campaign->timeout, SF_MAX(campaign->timeout / 10, 1.0));
}

static void count(const struct sf_triage *triage, enum sf_counter counter)
{
    triage->campaign->progress->counters[counter]++;
}

static double elapsed(const struct sf_triage *triage)
{
    return sf_now() - (triage->campaign->deadline - triage->campaign->seconds);
}

static bool has_time(const struct sf_triage *triage)
{
    return triage->seconds < TRIAGE_SHARE * elapsed(triage);
}

/* Counts a failure whose signature is silenced or stored already, and says so. */
static bool is_accounted_for(struct sf_triage *triage, struct sf_arena *scratch, const char *signature,
                             const char **error)
{
    if (sf_has_string(&triage->campaign->known, signature)) {
        count(triage, SF_SILENCED);
        return true;
    }
    /* Another worker may have stored it since we last looked. */
    if (!sf_finding_named(&triage->findings, signature))
        *error = sf_findings_read(triage->arena, triage->campaign->folder, &triage->findings);

    const struct sf_finding *stored = sf_finding_named(&triage->findings, signature);

    if (stored) {
        count(triage, SF_REPEATS);
        *error = sf_finding_add_hits(scratch, stored->folder, 1);
    }
    return stored || *error;
}

/* Whether the program has all that some stored case of the same group needs. */
static bool may_be_repeat(const struct sf_triage *triage, struct sf_arena *scratch, const struct sf_trial *trial,
                          const struct sf_outcome *outcome)
{
    sf_string_vec whole = sf_failure_shape(scratch, trial, outcome, true);

    sf_vec_for (stored, &triage->findings)
        if (stored->outcome.failure == outcome->failure && sf_shape_holds(&whole, &stored->shape) &&
            strcmp(stored->signature, sf_signature(scratch, triage->subject, trial, outcome, &stored->shape)) == 0)
            return true;
    return false;
}

struct reduction {
    struct sf_subject *subject;
    const struct sf_trial *trial;
    const struct sf_outcome *outcome;
    double deadline;
};

static enum sf_test_outcome still_fails(void *context, struct sf_program candidate)
{
    const struct reduction *reduction = context;
    struct sf_arena scratch = {.heap = reduction->subject->arena->heap};
    struct sf_trial trial = *reduction->trial;

    trial.program = candidate;

    struct sf_outcome outcome = sf_subject_judge(reduction->subject, &scratch, &trial);
    enum sf_test_outcome result = outcome.error                                   ? SF_TEST_ERROR
                                  : sf_same_failure(reduction->outcome, &outcome) ? SF_TEST_INTERESTING
                                                                                  : SF_TEST_UNINTERESTING;

    sf_arena_reset(&scratch);
    return result;
}

static bool is_out_of_time(void *context, const struct sf_reduce_progress *progress)
{
    (void)progress;
    return sf_interrupted() || sf_now() > ((const struct reduction *)context)->deadline;
}

static struct sf_outcome judge_patiently(struct sf_triage *triage, struct sf_arena *scratch,
                                         const struct sf_trial *trial)
{
    triage->subject->timeout = triage->campaign->timeout;

    struct sf_outcome outcome = sf_subject_judge(triage->subject, scratch, trial);

    triage->subject->timeout = sf_search_timeout(triage->campaign);
    return outcome;
}

static const struct sf_dispatch *without_unused_inputs(struct sf_arena *arena, struct sf_program program,
                                                       const struct sf_dispatch *inputs)
{
    const struct sf_reference *reference = sf_reference_prepare(arena, program.bytes, inputs);

    if (reference->refusal)
        return inputs;

    struct sf_dispatch declared = sf_reference_inputs(arena, reference, 0);
    struct sf_dispatch *used = sf_copy(arena, inputs, sizeof *inputs);

    memset(&used->buffers, 0, sizeof used->buffers);
    sf_vec_for (buffer, &inputs->buffers)
        if (sf_dispatch_find(&declared, buffer->kind, buffer->set, buffer->binding, buffer->element))
            sf_vec_push(arena, &used->buffers, *buffer);
    sf_drop_unused_specializations(arena, program.bytes, used);
    return used;
}

/* Leaves the finding's case as it is unless a smaller one fails in the same way. */
static void reduce(struct sf_triage *triage, struct sf_arena *scratch, struct sf_finding *finding)
{
    const struct sf_campaign *campaign = triage->campaign;
    /* A reduction that is under way when time is up gets a little longer. */
    double overtime = SF_MIN(campaign->seconds / 8 + 2, 10.0);
    struct reduction reduction = {triage->subject, &finding->trial, &finding->outcome,
                                  SF_MIN(sf_now() + LONGEST_REDUCTION_SECONDS, campaign->deadline + overtime)};
    struct sf_reduce_request request = {.options = &finding->trial.options,
                                        .context = &reduction,
                                        .test = still_fails,
                                        .should_stop = is_out_of_time,
                                        .quick = true};
    bool hangs = finding->outcome.failure == SF_FAILURE_HANG;

    /* Every step that keeps a hang costs the whole time limit. */
    if (hangs)
        triage->subject->timeout /= 4;

    struct sf_reduce_result result = sf_reduce(scratch, finding->trial.program, &request);
    struct sf_trial reduced = finding->trial;

    triage->subject->timeout = sf_search_timeout(campaign);
    if (hangs && sf_bytes_equal(result.program.bytes, finding->trial.program.bytes)) {
        finding->fully_reduced = result.status == SF_REDUCE_FINISHED;
        return;
    }
    reduced.program = result.program;
    reduced.inputs = reduced.inputs ? without_unused_inputs(scratch, reduced.program, reduced.inputs) : NULL;

    struct sf_outcome outcome = judge_patiently(triage, scratch, &reduced);

    if (sf_same_failure(&finding->outcome, &outcome)) {
        finding->trial = reduced;
        finding->outcome = outcome;
        finding->fully_reduced = result.status == SF_REDUCE_FINISHED;
    }
}

static const char *make_finding(struct sf_triage *triage, struct sf_arena *scratch, struct sf_finding *finding)
{
    struct sf_outcome again = judge_patiently(triage, scratch, &finding->trial);
    const struct sf_format *format = finding->trial.program.format;
    const char *error = NULL;

    if (!sf_same_failure(&finding->outcome, &again)) {
        count(triage, SF_UNCONFIRMED);
        return again.error;
    }
    finding->outcome = again;
    finding->original = finding->trial.program.bytes;
    finding->trial.inputs = again.inputs;
    sf_subject_keep_runnable(triage->subject, scratch, &finding->trial, &finding->outcome);
    reduce(triage, scratch, finding);
    if (sf_needs_shape(&finding->outcome)) {
        /* The shape of a half-reduced case is noise, and would pass for a new defect. */
        if (!finding->fully_reduced && may_be_repeat(triage, scratch, &finding->trial, &finding->outcome)) {
            count(triage, SF_NOT_TRIAGED);
            return NULL;
        }
        finding->shape = sf_failure_shape(scratch, &finding->trial, &finding->outcome, false);
    }
    finding->signature = sf_signature(scratch, triage->subject, &finding->trial, &finding->outcome, &finding->shape);
    if (is_accounted_for(triage, scratch, finding->signature, &error))
        return error;
    finding->original_size = format->count_instructions(scratch, finding->original);
    finding->reduced_size = format->count_instructions(scratch, finding->trial.program.bytes);
    finding->found_at = time(NULL);
    error = sf_finding_store(scratch, triage->campaign->folder, finding);
    if (error)
        return error;
    count(triage, SF_NEW_FINDINGS);
    return sf_findings_read(triage->arena, triage->campaign->folder, &triage->findings);
}

static const char *triage_narrowed(struct sf_triage *triage, struct sf_arena *scratch, struct sf_finding *finding)
{
    const char *group = sf_signature(scratch, triage->subject, &finding->trial, &finding->outcome, NULL), *error = NULL;
    uint64_t key = sf_hash(sf_bytes_of(group));
    double start = sf_now(), spent = (double)sf_map_get(&triage->microseconds, key) / 1e6;
    bool by_shape = sf_needs_shape(&finding->outcome);

    if (!by_shape && is_accounted_for(triage, scratch, group, &error))
        return error;

    /* A group with no finding to show for its time holds a flaky failure, a slow input or a silenced defect. */
    bool looks_new = spent == 0 || (by_shape && spent < 2 * GROUP_SHARE * elapsed(triage) &&
                                    !may_be_repeat(triage, scratch, &finding->trial, &finding->outcome));

    if (!looks_new && (!has_time(triage) || spent > GROUP_SHARE * elapsed(triage))) {
        count(triage, SF_NOT_TRIAGED);
        return NULL;
    }
    error = make_finding(triage, scratch, finding);
    *sf_map_slot(triage->arena, &triage->microseconds, key) += 1 + (uint64_t)((sf_now() - start) * 1e6);
    return error;
}

const char *sf_triage(struct sf_triage *triage, struct sf_arena *scratch, struct sf_trial trial,
                      struct sf_outcome outcome, uint64_t program_index)
{
    enum { ALWAYS_NARROWED = 3 };
    struct sf_subject *subject = triage->subject;
    struct sf_finding finding = {.subject_option = subject->option,
                                 .subject_value = subject->value,
                                 .tool_version = subject->version,
                                 .timeout = triage->campaign->timeout,
                                 .trial = trial,
                                 .outcome = outcome,
                                 .found_with = trial.passes,
                                 .seed = triage->campaign->seed,
                                 .program_index = program_index,
                                 .hits = 1};
    const char *error = NULL;
    double start = sf_now();

    count(triage, SF_FAILURES);
    /* Most repeats are known at sight. */
    if (!sf_needs_shape(&outcome) &&
        is_accounted_for(triage, scratch, sf_signature(scratch, subject, &trial, &outcome, NULL), &error))
        return error;

    uint64_t *sightings =
        sf_map_slot(triage->arena, &triage->sightings, sf_hash(sf_bytes_of(outcome.cause)) + outcome.failure);

    if (trial.passes.count && ++*sightings > ALWAYS_NARROWED && !has_time(triage)) {
        count(triage, SF_NOT_TRIAGED);
        return NULL;
    }
    if (subject->kind->isolate)
        subject->kind->isolate(subject, scratch, &finding.trial, &finding.outcome);
    sf_subject_reduce_passes(subject, scratch, &finding.trial, &finding.outcome);
    error = triage_narrowed(triage, scratch, &finding);
    triage->seconds += sf_now() - start;
    return error;
}
