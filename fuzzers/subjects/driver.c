#include "fuzzers/subjects/driver.h"

#include "core/base/text.h"
#include "core/spirv/declare.h"
#include "core/spirv/reflect.h"
#include "core/spirv/signatures.h"

/* The SPIR-V generator's features that a device may lack. */
static const struct {
    const char *feature;
    enum spv_capability capability;
} optional_features[] = {
    {"int8", SPV_CAPABILITY_INT8},
    {"int16", SPV_CAPABILITY_INT16},
    {"int64", SPV_CAPABILITY_INT64},
    {"float16", SPV_CAPABILITY_FLOAT16},
    {"float64", SPV_CAPABILITY_FLOAT64},
    {"storage8", SPV_CAPABILITY_STORAGE_BUFFER8_BIT_ACCESS},
    {"storage16", SPV_CAPABILITY_STORAGE_BUFFER16_BIT_ACCESS},
    {"narrow-uniforms", SPV_CAPABILITY_UNIFORM_AND_STORAGE_BUFFER16_BIT_ACCESS},
    {"narrow-uniforms", SPV_CAPABILITY_STORAGE_PUSH_CONSTANT16},
    {"integer-dot-product", SPV_CAPABILITY_DOT_PRODUCT},
    {"variable-pointers", SPV_CAPABILITY_VARIABLE_POINTERS_STORAGE_BUFFER},
    {"descriptor-arrays", SPV_CAPABILITY_STORAGE_BUFFER_ARRAY_DYNAMIC_INDEXING},
    {"non-uniform", SPV_CAPABILITY_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING},
    {"device-addresses", SPV_CAPABILITY_PHYSICAL_STORAGE_BUFFER_ADDRESSES},
    {"subgroups", SPV_CAPABILITY_GROUP_NON_UNIFORM_ARITHMETIC},
    {"tessellation-entry", SPV_CAPABILITY_TESSELLATION},
    {"geometry-entry", SPV_CAPABILITY_GEOMETRY},
    {"task-entry", SPV_CAPABILITY_MESH_SHADING_EXT},
    {"mesh-entry", SPV_CAPABILITY_MESH_SHADING_EXT},
    {"demote", SPV_CAPABILITY_DEMOTE_TO_HELPER_INVOCATION},
    {"draw-parameters", SPV_CAPABILITY_DRAW_PARAMETERS},
};

/* lavapipe's device name holds LLVM's version and the host's vector width, and only the first tells builds apart. */
static const char *version_of(struct sf_arena *arena, const struct sf_device_info *info)
{
    const char *width = sf_starts_with(info->name, "llvmpipe") ? strchr(info->name, ',') : NULL;

    if (width)
        return sf_printf(arena, "%s on %.*s)", info->driver, (int)(width - info->name), info->name);
    return sf_printf(arena, "%s on %s", info->driver, info->name);
}

const char *sf_driver_open(struct sf_subject *subject, struct sf_device *device, struct sf_device_info *info)
{
    device->timeout = subject->timeout;
    device->manifest = subject->tool;

    struct sf_attempt result = sf_device_describe(subject->arena, device, info);

    if (result.status != SF_ATTEMPT_DONE)
        return result.message;
    subject->builds_pipelines = true;
    subject->version = version_of(subject->arena, info);
    for (size_t i = 0; i < SF_COUNT(optional_features); i++) {
        bool offered = false;

        sf_vec_for (capability, &info->capabilities)
            offered |= *capability == (uint32_t)optional_features[i].capability;
        if (!offered)
            sf_vec_push(subject->arena, &subject->without, optional_features[i].feature);
    }
    /* SPV_KHR_non_semantic_info is certain only from Vulkan 1.3 on. */
    if (info->api_version < SF_VERSION(1, 3))
        sf_vec_push(subject->arena, &subject->without, "debug-info");
    return NULL;
}

static const char *find_misuse(const struct sf_spv_module *module)
{
    sf_spv_for_insts (inst, module, SF_SPV_FUNCTIONS) {
        if (inst->opcode == SPV_OP_EXT_INST && sf_spv_operand(inst, 1) == SPV_GLSL_FIND_I_LSB &&
            sf_spv_imported_set(module, sf_spv_operand(inst, 0)) == SPV_SET_GLSL &&
            sf_spv_numeric_of(module, inst->type).width != 32)
            return "GLSL.std.450 limits FindILsb to 32-bit components";
    }

    struct sf_spv_reflection reflection = sf_spv_reflect(module, NULL);

    /* AMD's instruction sets are named as their extensions. */
    sf_spv_for_module (inst, module) {
        const char *set = inst->opcode == SPV_OP_EXT_INST_IMPORT ? sf_spv_string(module, inst, 0) : "";

        if (sf_starts_with(set, "SPV_AMD_") && !sf_has_string(&reflection.extensions, set))
            return "an instruction set of AMD's is imported without its extension";
    }

    /* The models before GLCompute are the only stages that a stage or a vertex buffer feeds. */
    sf_vec_for (entry_point, &reflection.entry_points)
        if (entry_point->model > SPV_EXECUTION_MODEL_FRAGMENT && entry_point->inputs.count)
            return "the stage has an input that is not built in, which nothing can feed";

    const struct sf_spv_entry_point *geometry = sf_spv_find_entry_point(&reflection, SPV_EXECUTION_MODEL_GEOMETRY);

    if (geometry && !(sf_spv_has_mode(geometry, SPV_EXECUTION_MODE_OUTPUT_VERTICES) &&
                      sf_spv_has_mode(geometry, SPV_EXECUTION_MODE_INVOCATIONS)))
        return "a pipeline's geometry shader must declare OutputVertices and Invocations";
    return NULL;
}

bool sf_driver_refuse_misuse(struct sf_arena *arena, struct sf_bytes binary, struct sf_compilation *compilation)
{
    const struct sf_spv_module *module = sf_spv_module_read(arena, binary);
    const char *misuse = module ? find_misuse(module) : NULL;

    if (misuse)
        compilation->attempt = (struct sf_attempt){SF_ATTEMPT_WITHHELD, misuse};
    return misuse;
}

bool sf_driver_compile(const struct sf_subject *subject, struct sf_arena *arena, struct sf_device *device,
                       const struct sf_trial *trial, struct sf_compilation *compilation,
                       struct sf_pipeline_report *report)
{
    const struct sf_pipeline pipeline = {trial->program.bytes, trial->partner,
                                         trial->inputs ? trial->inputs : trial->settings};

    if (sf_driver_refuse_misuse(arena, pipeline.module, compilation) ||
        (pipeline.partner.size && sf_driver_refuse_misuse(arena, pipeline.partner, compilation)))
        return false;
    device->timeout = subject->timeout;
    compilation->attempt = sf_device_compile(arena, device, pipeline, report);
    sf_vec_for (print, &report->nir)
        sf_vec_push(arena, &compilation->dumps, (struct sf_program){&sf_nir_format, *print});
    return true;
}
