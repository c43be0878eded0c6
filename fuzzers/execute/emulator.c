#include "fuzzers/execute/emulator.h"

#include "core/gpu/execute/kernel.h"

/* Fuel is given in instructions of the source, each of which can become several of the machine's. */
enum { EXPANSION = 4 };

const char *const sf_not_emulated[] = {"fragment-entry", "vertex-entry", "tessellation-entry",
                                       "geometry-entry", "task-entry",   "mesh-entry",
                                       "storage-images", "textures",     NULL};

struct emulation {
    const struct sf_kernel *kernel; /* NULL when the text cannot be read, for the reason in `failure` */
    const char *failure;
};

static struct sf_exec_options expanded(struct sf_exec_options options)
{
    options.fuel = (options.fuel ? options.fuel : SF_EXEC_DEFAULT_FUEL) * EXPANSION;
    return options;
}

static struct sf_attempt run(const struct sf_executor *executor, struct sf_arena *arena, struct sf_result *results,
                             uint32_t count, const struct sf_exec_options *options)
{
    const struct emulation *emulation = executor->program;
    struct sf_exec_options scaled = expanded(*options);

    for (struct sf_result *result = results; result < results + count; result++) {
        uint32_t subgroup_size = result->launch.subgroup_size;

        if (!emulation->kernel)
            result->execution = (struct sf_execution){SF_EXEC_CANNOT_RUN, emulation->failure};
        else if (subgroup_size && subgroup_size != executor->subgroup_size)
            result->execution = (struct sf_execution){SF_EXEC_CANNOT_RUN, "the inputs are for another wave size"};
        else
            result->execution = sf_kernel_run(arena, emulation->kernel, &result->launch, &scaled);
    }
    return (struct sf_attempt){SF_ATTEMPT_DONE};
}

static const char *find_store(const struct sf_executor *executor, struct sf_arena *arena,
                              const struct sf_launch *inputs, const struct sf_exec_options *options,
                              const struct sf_buffer *buffer, uint32_t offset)
{
    const struct emulation *emulation = executor->program;
    struct sf_exec_options scaled = expanded(*options);
    const char *store = sf_kernel_last_store(arena, emulation->kernel, inputs, &scaled, buffer, offset);

    return store ? sf_printf(arena, "it was stored by the kernel's %s", store) : "the kernel never stores it";
}

struct sf_executor sf_emulator_executor(struct sf_arena *arena, struct sf_bytes kernel)
{
    struct emulation *emulation = SF_NEW(arena, struct emulation);

    emulation->kernel = sf_kernel_read(arena, kernel, &emulation->failure);
    return (struct sf_executor){.run = run,
                                .program = emulation,
                                .batch = 1,
                                .subgroup_size = emulation->kernel ? sf_kernel_wave(emulation->kernel) : 0,
                                .is_emulator = true,
                                .find_store = find_store};
}
