/* --against vulkan[:DEVICE]: a driver that can run what it compiles. */
#include "fuzzers/subjects/driver.h"

struct vulkan {
    struct sf_device device;
    struct sf_device_info info;
};

static const char *open_vulkan(struct sf_subject *subject)
{
    static const char *const not_run[] = {"fragment-entry", "vertex-entry", "tessellation-entry",
                                          "geometry-entry", "task-entry",   "mesh-entry"};
    struct vulkan *vulkan = subject->state = SF_NEW(subject->arena, struct vulkan);

    sf_vec_append(subject->arena, &subject->without, not_run, SF_COUNT(not_run));
    vulkan->device.name = subject->argument;

    const char *error = sf_driver_open(subject, &vulkan->device, &vulkan->info);

    /* "llvmpipe", "SwiftShader", "NVIDIA" */
    if (!error)
        subject->compiler = sf_copy(subject->arena, vulkan->info.name, strcspn(vulkan->info.name, " ("));
    return error;
}

static void close_vulkan(struct sf_subject *subject)
{
    struct vulkan *vulkan = subject->state;

    sf_device_close(&vulkan->device);
}

static void compile(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                    struct sf_compilation *compilation)
{
    struct vulkan *vulkan = subject->state;
    struct sf_device *device = &vulkan->device;

    compilation->tool = "the driver";
    device->timeout = subject->timeout;
    if (!sf_device_executes(arena, device))
        compilation->not_run = SF_EXECUTES_NOTHING;
    else if (trial->partner.size)
        compilation->not_run = "a pair of shaders is only compiled";
    /* Otherwise the pipeline is built when it is first run, which saves building it twice. */
    if (compilation->not_run || vulkan->info.shows_nir)
        sf_driver_compile(subject, arena, device, trial, compilation, &(struct sf_pipeline_report){0});
    else
        sf_driver_refuse_misuse(arena, trial->program.bytes, compilation);
    if (!compilation->not_run)
        compilation->executor = sf_device_executor(arena, device, trial->program.bytes);
}

const struct sf_subject_kind sf_vulkan_subject = {.name = "vulkan",
                                                  .format = "spirv",
                                                  .is_driver = true,
                                                  .compute_only = true,
                                                  .open = open_vulkan,
                                                  .close = close_vulkan,
                                                  .compile = compile};
