/* The kernel reader on any text, and the emulator on whatever it accepts. */
#include "core/gpu/execute/kernel.h"
#include "fuzzers/targets/common/target.h"

enum { BINDINGS = 4, BUFFER_SIZE = 512, FUEL = 20000 };

static struct sf_launch make_launch(struct sf_arena *arena)
{
    struct sf_launch launch = {.groups = {2, 1, 1}};

    for (unsigned kind = SF_BUFFER_STORAGE; kind <= SF_BUFFER_PUSH_CONSTANT; kind++) {
        for (uint32_t binding = 0; binding < (kind == SF_BUFFER_PUSH_CONSTANT ? 1 : BINDINGS); binding++) {
            struct sf_buffer buffer = {kind, 0, binding, 0, BUFFER_SIZE, sf_alloc(arena, BUFFER_SIZE, 1)};

            for (uint32_t at = 0; at < BUFFER_SIZE; at += 4)
                sf_buffer_put(&buffer, at, 4, sf_mix(at) >> (binding % 2 ? 0 : 61));
            sf_vec_push(arena, &launch.buffers, buffer);
        }
    }
    return launch;
}

static void run(struct sf_arena *arena, struct sf_bytes input)
{
    const char *error;
    const struct sf_kernel *kernel = sf_kernel_read(arena, input, &error);

    if (!kernel && !sf_starts_with(error, "line "))
        sf_target_fail("kernel.error-located", "%s", error);
    if (!kernel)
        return;

    struct sf_launch first = make_launch(arena), second = make_launch(arena);
    struct sf_execution once = sf_kernel_run(arena, kernel, &first, &(struct sf_exec_options){FUEL});
    struct sf_execution again = sf_kernel_run(arena, kernel, &second, &(struct sf_exec_options){FUEL});
    bool is_same = once.outcome == again.outcome && once.steps == again.steps;

    for (uint32_t i = 0; i < first.buffers.count; i++)
        is_same &= memcmp(first.buffers.data[i].data, second.buffers.data[i].data, BUFFER_SIZE) == 0;
    if (!is_same)
        sf_target_fail("run-repeats", "two runs of the kernel differ");
}

const struct sf_target sf_fuzz_target = {SF_TARGET_TAKES_TEXT, .run = run, .seed_folder = "kernel"};
