/* --against vulkan[:DEVICE]: a driver that can run what it compiles. */
#include "fuzzers/subjects/driver.h"

static const char *open_vulkan(struct sf_subject *subject)
{
    struct sf_device *device = subject->state = SF_NEW(subject->arena, struct sf_device);

    device->name = subject->argument;
    return sf_driver_open(subject, device, &(struct sf_device_info){0});
}

static void close_vulkan(struct sf_subject *subject)
{
    sf_device_close(subject->state);
}

/* The pipeline is built when it is first run, which saves building it twice. */
static void compile(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                    struct sf_compilation *compilation)
{
    struct sf_device *device = subject->state;

    compilation->tool = "the driver";
    device->timeout = subject->timeout;
    if (!sf_driver_refuse_misuse(arena, trial->program.bytes, compilation))
        compilation->executor = sf_device_executor(arena, device, trial->program.bytes);
}

const struct sf_subject_kind sf_vulkan_subject = {.name = "vulkan",
                                                  .format = "spirv",
                                                  .is_driver = true,
                                                  .compute_only = true,
                                                  .open = open_vulkan,
                                                  .close = close_vulkan,
                                                  .compile = compile};
