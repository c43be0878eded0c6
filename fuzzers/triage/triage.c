#include "fuzzers/triage/triage.h"

#include <time.h>

#include "core/base/text.h"
#include "fuzzers/triage/baseline.h"
#include "fuzzers/triage/diagnosis.h"
#include "fuzzers/triage/reduction.h"
#include "fuzzers/triage/released.h"

bool sf_cause_is_telling(const struct sf_outcome *outcome)
{
    return outcome->failure != SF_FAILURE_WRONG_CODE && outcome->failure != SF_FAILURE_INVALID_OUTPUT &&
           outcome->failure != SF_FAILURE_HANG;
}

bool sf_triage_confirm(struct sf_arena *arena, struct sf_case *failing, const struct sf_triage_limits *limits)
{
    struct sf_outcome first = failing->outcome;
    double usual = failing->subject->timeout;

    failing->subject->timeout = limits->timeout;
    failing->subject->runs_plainly = true;
    failing->outcome = sf_judge(failing->subject, arena, &failing->trial);
    failing->subject->runs_plainly = false;
    failing->subject->timeout = usual;
    return sf_same_failure(&first, &failing->outcome);
}

const char *sf_triage_reduce(struct sf_arena *arena, struct sf_case *failing, const struct sf_triage_limits *limits,
                             struct sf_finding *finding)
{
    finding->original = failing->trial.program.bytes;
    failing->trial.inputs = failing->outcome.inputs;
    sf_case_keep_runnable(arena, failing);

    struct sf_subject *subject = failing->subject;
    struct sf_case smaller = *failing;
    struct sf_reduction reduction = {arena, failing->trial.options, .input = {failing->trial.program},
                                     .deadline = limits->deadline, .quick = true};

    /* The reducer keeps a valid program so. */
    subject->input_is_valid =
        sf_program_verdict(arena->heap, failing->trial.program, &failing->trial.options) == SF_VALID;
    sf_reduction_keep_failure(&reduction, &smaller);
    if (limits->baseline)
        sf_reduction_keep_regression(&reduction, &smaller, limits->baseline);

    struct sf_reduce_result result = sf_reduction_run(&reduction);

    subject->input_is_valid = false;
    if (result.status == SF_REDUCE_TEST_ERROR)
        return sf_copy_string(arena, reduction.why);

    /* A case that is slow for its size may end within the whole limit once it is small, so larger ones follow. */
    sf_vec_push(arena, &reduction.milestones, result.program);
    for (uint32_t i = reduction.milestones.count - 1; i > 0; i--) {
        struct sf_case candidate = smaller;

        candidate.trial.program = reduction.milestones.data[i];
        if (sf_bytes_equal(candidate.trial.program.bytes, reduction.milestones.data[i - 1].bytes))
            continue;
        if (sf_triage_confirm(arena, &candidate, limits)) {
            *failing = candidate;
            break;
        }
        if (candidate.outcome.error)
            return candidate.outcome.error;
    }
    finding->fully_reduced =
        result.status == SF_REDUCE_FINISHED && sf_bytes_equal(failing->trial.program.bytes, result.program.bytes);
    return NULL;
}

void sf_triage_sign(struct sf_arena *arena, const struct sf_case *failing, struct sf_finding *finding)
{
    struct sf_diagnosis diagnosis = sf_diagnose(arena, failing, finding->fully_reduced);

    if (failing->outcome.failure == SF_FAILURE_WRONG_CODE)
        finding->shape = sf_failure_shape(arena, &failing->trial, &failing->outcome, false);
    finding->released_signature =
        sf_released_signature(arena, failing->subject, &failing->trial, &failing->outcome, &finding->shape);
    finding->signature = diagnosis.signature;
    finding->title = diagnosis.title;
    finding->part = diagnosis.part;
    finding->needs = diagnosis.needs;
}

static struct sf_outcome as_usually_run(struct sf_subject *subject, struct sf_arena *arena, struct sf_trial trial)
{
    trial.knobs = (sf_string_vec){0};
    sf_vec_push(arena, &trial.knobs, subject->kind->usual_knob);
    return sf_judge(subject, arena, &trial);
}

static bool usual_knob_reaches(struct sf_arena *arena, const struct sf_case *failing, const struct sf_finding *finding)
{
    struct sf_trial original = failing->trial;

    if ((finding->found_with.count == 1 && sf_has_string(&finding->found_with, finding->usual_knob)) ||
        as_usually_run(failing->subject, arena, failing->trial).failure == failing->outcome.failure)
        return true;
    /* A reduced case may be all dead code, which goes before the faulty pass runs. The original is alive, but large
     * enough to meet other defects, so only the same stack or rule counts. */
    if (!*failing->outcome.cause)
        return false;
    original.program.bytes = finding->original;

    struct sf_outcome outcome = as_usually_run(failing->subject, arena, original);

    return sf_same_failure(&failing->outcome, &outcome);
}

static const char *source_of_wrong_code(struct sf_arena *arena, const struct sf_case *failing, double timeout)
{
    const struct sf_subject_kind *kind = sf_embedded_subject();
    struct sf_subject embedded;
    const char *source = NULL;

    if (!sf_subject_open(&embedded, arena, "--against", kind->name, timeout) &&
        as_usually_run(&embedded, arena, failing->trial).failure == SF_FAILURE_WRONG_CODE)
        source = sf_printf(arena, "%s %s (%s)", kind->name, kind->usual_knob, embedded.version);
    sf_subject_close(&embedded);
    return source;
}

void sf_triage_describe(struct sf_arena *arena, struct sf_case failing, const struct sf_triage_limits *limits,
                        struct sf_finding *finding)
{
    struct sf_subject *subject = failing.subject;
    const struct sf_format *format = failing.trial.program.format;
    struct sf_case plainer = failing;

    sf_triage_reduce_inputs(arena, &plainer);
    if (!limits->baseline || !sf_baseline_fails(limits->baseline, arena, &plainer, &(const char *){NULL}))
        failing = plainer;
    finding->subject_option = subject->option;
    finding->subject_value = subject->value;
    finding->compiler = subject->compiler;
    finding->tool_version = subject->version;
    finding->baseline_version = limits->baseline ? limits->baseline->version : NULL;
    finding->timeout = limits->timeout;
    finding->trial = failing.trial;
    finding->outcome = sf_with_names(arena, failing.outcome);
    finding->usual_knob = failing.outcome.failure ? subject->kind->usual_knob : NULL;
    finding->is_usual = !finding->usual_knob || usual_knob_reaches(arena, &failing, finding);
    if (subject->builds_pipelines && failing.outcome.failure == SF_FAILURE_WRONG_CODE)
        finding->inherited_from = source_of_wrong_code(arena, &failing, limits->timeout);
    finding->alternatives = sf_case_try_alternatives(arena, &failing);
    if (subject->builds_pipelines)
        finding->standalone = sf_standalone_of(arena, &failing);
    if (finding->standalone.commands)
        finding->outcome.commands = finding->standalone.commands;
    finding->original_size = format->count_instructions(arena, finding->original);
    finding->reduced_size = format->count_instructions(arena, failing.trial.program.bytes);
    finding->found_at = time(NULL);
}
