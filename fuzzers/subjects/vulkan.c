/* --against vulkan[:DEVICE]: a driver that can run what it compiles. */
#include "core/spirv/declare.h"
#include "fuzzers/subjects/driver.h"

struct vulkan {
    struct sf_device device;
    struct sf_device_info info;
};

static const char *open_vulkan(struct sf_subject *subject)
{
    static const char *const not_run[] = {"tessellation-entry", "geometry-entry", "task-entry", "mesh-entry"};
    struct vulkan *vulkan = subject->state = SF_NEW(subject->arena, struct vulkan);

    sf_vec_append(subject->arena, &subject->without, not_run, SF_COUNT(not_run));
    vulkan->device.name = subject->argument;

    const char *error = sf_driver_open(subject, &vulkan->device, &vulkan->info);

    if (error)
        return error;
    /* "llvmpipe", "SwiftShader", "NVIDIA" */
    subject->compiler = sf_copy(subject->arena, vulkan->info.name, strcspn(vulkan->info.name, " ("));

    struct sf_attempt probe = sf_device_probe(subject->arena, &vulkan->device);

    if (probe.status == SF_ATTEMPT_WITHHELD)
        subject->version = sf_printf(subject->arena, "%s, which compiles but executes nothing", subject->version);
    return probe.status == SF_ATTEMPT_UNAVAILABLE ? probe.message : NULL;
}

static void close_vulkan(struct sf_subject *subject)
{
    struct vulkan *vulkan = subject->state;

    sf_device_close(&vulkan->device);
}

/* The worker edits a module to draw it or to check its subgroups, and cannot supply every image. */
static bool is_dispatched_as_it_is(struct sf_arena *arena, const struct sf_trial *trial)
{
    const struct sf_spv_module *module = sf_spv_module_read(arena, trial->program.bytes);

    if (!module || sf_spv_declares_capability(module, SPV_CAPABILITY_GROUP_NON_UNIFORM))
        return false;
    sf_spv_for_module (inst, module)
        if (inst->opcode == SPV_OP_TYPE_IMAGE ||
            (inst->opcode == SPV_OP_ENTRY_POINT && sf_spv_operand(inst, 0) != SPV_EXECUTION_MODEL_GL_COMPUTE))
            return false;
    return true;
}

static void compile(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                    struct sf_compilation *compilation)
{
    struct vulkan *vulkan = subject->state;
    struct sf_device *device = &vulkan->device;

    compilation->tool = "the driver";
    device->timeout = subject->timeout;
    if (device->liveness == SF_DEVICE_IDLES)
        compilation->not_run = SF_EXECUTES_NOTHING;
    else if (trial->partner.size)
        compilation->not_run = "a pair of shaders is only compiled";
    /* Otherwise the pipeline is built when it is first run, which saves building it twice. */
    compilation->is_compiled = compilation->not_run || vulkan->info.shows_nir || !is_dispatched_as_it_is(arena, trial);
    if (compilation->is_compiled)
        sf_driver_compile(subject, arena, device, trial, compilation, &(struct sf_pipeline_report){0});
    else
        sf_driver_refuse_misuse(arena, trial->program.bytes, compilation);
    if (!compilation->not_run)
        compilation->executor = sf_device_executor(arena, device, trial->program.bytes);
}

const struct sf_subject_kind sf_vulkan_subject = {.name = "vulkan",
                                                  .format = "spirv",
                                                  .is_driver = true,
                                                  .open = open_vulkan,
                                                  .close = close_vulkan,
                                                  .compile = compile};
