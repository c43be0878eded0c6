/* --against vulkan[:DEVICE]: runs compute shaders on a device, and compares what the interpreter promises. */
#include "fuzzers/oracles/driver_subject.h"
#include "fuzzers/oracles/reference.h"

/* A device that limits loops counts for a whole group of lanes, and counts the loops that they skip too. */
enum { LOOP_LIMIT_MARGIN = 32 };

struct vulkan {
    struct sf_device device;
    struct sf_device_info info;
};

/* The input sets that the interpreter has an answer for. */
struct runs {
    uint32_t count;
    struct sf_dispatch inputs[SF_INPUT_KINDS], expected[SF_INPUT_KINDS], actual[SF_INPUT_KINDS];
};

static const char *open_vulkan(struct sf_subject *subject)
{
    struct vulkan *vulkan = subject->state = SF_NEW(subject->arena, struct vulkan);

    vulkan->device.name = subject->argument;
    return sf_driver_open(subject, &vulkan->device, &vulkan->info);
}

static void close_vulkan(struct sf_subject *subject)
{
    struct vulkan *vulkan = subject->state;

    sf_device_close(&vulkan->device);
}

static struct runs *interpret(struct sf_arena *arena, const struct sf_trial *trial, uint32_t loop_limit)
{
    const struct sf_reference *reference = sf_reference_prepare(arena, trial->program.bytes, trial->inputs);
    struct runs *runs = SF_NEW(arena, struct runs);

    for (uint32_t i = 0; !reference->refusal && i < (trial->inputs ? 1 : SF_INPUT_KINDS); i++) {
        struct sf_dispatch inputs =
            trial->inputs ? *trial->inputs : sf_reference_inputs(arena, reference, trial->input_seed + i);
        struct sf_dispatch expected = sf_dispatch_copy(arena, &inputs);
        struct sf_ir_run run = sf_reference_run(arena, reference, &expected, NULL);

        if (run.outcome != SF_IR_FINISHED || (loop_limit && run.loop_iterations >= loop_limit / LOOP_LIMIT_MARGIN))
            continue;
        runs->inputs[runs->count] = inputs;
        runs->expected[runs->count] = expected;
        runs->actual[runs->count++] = sf_dispatch_copy(arena, &inputs);
    }
    return runs;
}

static void judge(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                  struct sf_outcome *outcome)
{
    if (sf_driver_refuse_misuse(arena, trial->program.bytes, outcome))
        return;

    struct vulkan *vulkan = subject->state;
    struct runs *runs = interpret(arena, trial, vulkan->info.loop_limit);

    vulkan->device.timeout = subject->timeout;

    /* A shader that may misbehave is not run, but the driver must still survive compiling it. */
    struct sf_device_result result =
        runs->count ? sf_device_run_all(arena, &vulkan->device, trial->program.bytes, runs->actual, runs->count)
                    : sf_device_compile(arena, &vulkan->device, trial->program.bytes);

    if (sf_driver_judge_result(arena, "the driver", &result, outcome))
        return;
    for (uint32_t i = 0; i < runs->count && !outcome->failure; i++) {
        struct sf_comparison comparison = sf_dispatch_compare(&runs->expected[i], &runs->actual[i]);

        outcome->compared |= comparison.compared != 0;
        if (!comparison.differing)
            continue;
        outcome->failure = SF_FAILURE_WRONG_CODE;
        outcome->summary = sf_printf(
            arena, "the device computes 0x%08x where 0x%08x is right (set %u, binding %u, word %u)", comparison.actual,
            comparison.expected, comparison.buffer->set, comparison.buffer->binding, comparison.index);
        outcome->inputs = &runs->inputs[i];
        outcome->expected = &runs->expected[i];
        outcome->actual = &runs->actual[i];
    }
}

const struct sf_subject_kind sf_vulkan_subject = {.name = "vulkan",
                                                  .format = "spirv",
                                                  .is_driver = true,
                                                  .compute_only = true,
                                                  .open = open_vulkan,
                                                  .close = close_vulkan,
                                                  .judge = judge};
