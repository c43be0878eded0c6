#include "fuzzers/triage/triage.h"

#include <time.h>

#include "fuzzers/execute/reference.h"
#include "fuzzers/execute/specialize.h"
#include "fuzzers/triage/reduction.h"
#include "fuzzers/triage/signature.h"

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

static const struct sf_launch *without_unused_inputs(struct sf_arena *arena, struct sf_program program,
                                                     const struct sf_launch *inputs)
{
    const struct sf_reference *reference = sf_reference_prepare(arena, program.bytes, inputs);

    if (reference->refusal)
        return inputs;

    struct sf_launch declared = sf_reference_inputs(arena, reference, 0);
    struct sf_launch *used = sf_copy(arena, inputs, sizeof *inputs);

    memset(&used->buffers, 0, sizeof used->buffers);
    sf_vec_for (buffer, &inputs->buffers)
        if (sf_launch_find(&declared, buffer->kind, buffer->set, buffer->binding, buffer->element))
            sf_vec_push(arena, &used->buffers, *buffer);
    sf_drop_unused_specializations(arena, program.bytes, used);
    return used;
}

/* Leaves the case as it is unless a smaller one fails in the same way. True when it cannot be made smaller. */
static bool reduce(struct sf_arena *arena, struct sf_case *failing, const struct sf_triage_limits *limits)
{
    struct sf_case smaller = *failing;
    struct sf_reduction reduction = {arena, failing->trial.options, .input = {failing->trial.program},
                                     .deadline = limits->deadline, .quick = true};
    bool hangs = failing->outcome.failure == SF_FAILURE_HANG;
    double usual = failing->subject->timeout;

    /* Every step that keeps a hang costs the whole time limit. */
    failing->subject->timeout = hangs ? usual / 4 : usual;
    sf_reduction_keep_failure(&reduction, &smaller);

    struct sf_reduce_result result = sf_reduction_run(&reduction);

    failing->subject->timeout = usual;
    if (hangs && sf_bytes_equal(result.program.bytes, failing->trial.program.bytes))
        return result.status == SF_REDUCE_FINISHED;
    smaller.trial.program = result.program;
    if (smaller.trial.inputs)
        smaller.trial.inputs = without_unused_inputs(arena, result.program, smaller.trial.inputs);
    if (!sf_triage_confirm(arena, &smaller, limits))
        return false;
    *failing = smaller;
    return result.status == SF_REDUCE_FINISHED;
}

void sf_triage_reduce(struct sf_arena *arena, struct sf_case failing, const struct sf_triage_limits *limits,
                      struct sf_finding *finding)
{
    const struct sf_format *format = failing.trial.program.format;

    finding->original = failing.trial.program.bytes;
    failing.trial.inputs = failing.outcome.inputs;
    sf_case_keep_runnable(arena, &failing);
    finding->fully_reduced = reduce(arena, &failing, limits);
    finding->subject_option = failing.subject->option;
    finding->subject_value = failing.subject->value;
    finding->tool_version = failing.subject->version;
    finding->timeout = limits->timeout;
    finding->trial = failing.trial;
    finding->outcome = failing.outcome;
    if (sf_needs_shape(&failing.outcome))
        finding->shape = sf_failure_shape(arena, &failing.trial, &failing.outcome, false);
    finding->signature = sf_signature(arena, failing.subject, &failing.trial, &failing.outcome, &finding->shape);
    finding->original_size = format->count_instructions(arena, finding->original);
    finding->reduced_size = format->count_instructions(arena, failing.trial.program.bytes);
    finding->found_at = time(NULL);
}
