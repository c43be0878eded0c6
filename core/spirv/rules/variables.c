/* Variables: storage that suits their place, their type, their initializer and the models that use them. */
#include "core/spirv/rules/phases.h"

/* clang-format off */
static const struct {
    uint32_t storage_class, models;
    bool only_in_vulkan;
    const char *vuid;
} storage_models[] = {
    {STORAGE(OUTPUT),                     MODELS_ALL & ~(MODEL_COMPUTE | MODELS_RAY_TRACING), true, STANDALONE("None-04644")},
    {STORAGE(WORKGROUP),                  MODEL_COMPUTE | MODELS_TASK | MODELS_MESH,          true, STANDALONE("None-04645")},
    {STORAGE(CALLABLE_DATA_KHR),          MODEL_RAY_GENERATION | MODEL_CLOSEST_HIT | MODEL_MISS | MODEL_CALLABLE,
                                          false, STANDALONE("CallableDataKHR-04704")},
    {STORAGE(INCOMING_CALLABLE_DATA_KHR), MODEL_CALLABLE, false, STANDALONE("IncomingCallableDataKHR-04705")},
    {STORAGE(RAY_PAYLOAD_KHR),            MODEL_RAY_GENERATION | MODEL_CLOSEST_HIT | MODEL_MISS,
                                          false, STANDALONE("RayPayloadKHR-04698")},
    {STORAGE(HIT_ATTRIBUTE_KHR),          MODEL_INTERSECTION | MODEL_ANY_HIT | MODEL_CLOSEST_HIT,
                                          false, STANDALONE("HitAttributeKHR-04701")},
    {STORAGE(INCOMING_RAY_PAYLOAD_KHR),   MODEL_ANY_HIT | MODEL_CLOSEST_HIT | MODEL_MISS,
                                          false, STANDALONE("IncomingRayPayloadKHR-04699")},
    {STORAGE(SHADER_RECORD_BUFFER_KHR),   MODELS_RAY_TRACING, false, STANDALONE("ShaderRecordBufferKHR-07119")},
    {STORAGE(TASK_PAYLOAD_WORKGROUP_EXT), MODEL_TASK_EXT | MODEL_MESH_EXT},
    {STORAGE(HIT_OBJECT_ATTRIBUTE_NV),    MODEL_RAY_GENERATION | MODEL_CLOSEST_HIT | MODEL_MISS},
    {STORAGE(HIT_OBJECT_ATTRIBUTE_EXT),   MODEL_RAY_GENERATION | MODEL_CLOSEST_HIT | MODEL_MISS},
    {STORAGE(TILE_IMAGE_EXT),             MODEL_FRAGMENT, false, STANDALONE("None-08720")},
};
/* clang-format on */

void sf_spv_check_storage_models(struct checker *checker, const struct inst *inst, uint32_t storage_class)
{
    for (size_t i = 0; i < SF_COUNT(storage_models); i++) {
        const struct inst *first = NULL;

        if (storage_models[i].storage_class != storage_class || (storage_models[i].only_in_vulkan && !checker->vulkan))
            continue;
        for (const struct use *use = inst->uses; use; use = use->next)
            if (models_of(use->user) & ~storage_models[i].models)
                first = use->user;
        if (first)
            sf_spv_require_models(checker, RULE_VARIABLE_MODEL, first, storage_models[i].models, storage_models[i].vuid,
                                  storage_class_name(storage_class));
    }
}

bool sf_spv_stores_width(const struct checker *checker, uint32_t storage_class, uint32_t width, bool buffer_block)
{
    bool bytes = width == 8;

    switch (buffer_block && storage_class == STORAGE(UNIFORM) ? STORAGE(STORAGE_BUFFER) : storage_class) {
    case STORAGE(STORAGE_BUFFER):
    case STORAGE(PHYSICAL_STORAGE_BUFFER):
        return has_capability(checker, bytes ? SPV_CAPABILITY_STORAGE_BUFFER8_BIT_ACCESS
                                             : SPV_CAPABILITY_STORAGE_BUFFER16_BIT_ACCESS);
    case STORAGE(UNIFORM):
        return has_capability(checker, bytes ? SPV_CAPABILITY_UNIFORM_AND_STORAGE_BUFFER8_BIT_ACCESS
                                             : SPV_CAPABILITY_UNIFORM_AND_STORAGE_BUFFER16_BIT_ACCESS);
    case STORAGE(PUSH_CONSTANT):
        return has_capability(checker,
                              bytes ? SPV_CAPABILITY_STORAGE_PUSH_CONSTANT8 : SPV_CAPABILITY_STORAGE_PUSH_CONSTANT16);
    case STORAGE(INPUT):
    case STORAGE(OUTPUT):
        return !bytes && has_capability(checker, SPV_CAPABILITY_STORAGE_INPUT_OUTPUT16);
    case STORAGE(WORKGROUP):
        return has_capability(checker, bytes ? SPV_CAPABILITY_WORKGROUP_MEMORY_EXPLICIT_LAYOUT8_BIT_ACCESS_KHR
                                             : SPV_CAPABILITY_WORKGROUP_MEMORY_EXPLICIT_LAYOUT16_BIT_ACCESS_KHR);
    default:
        return false;
    }
}

static bool is_private(uint32_t storage_class)
{
    return storage_class == STORAGE(FUNCTION) || storage_class == STORAGE(PRIVATE);
}

static bool is_interface(uint32_t storage_class)
{
    return storage_class == STORAGE(INPUT) || storage_class == STORAGE(OUTPUT);
}

static bool check_storage(struct checker *checker, const struct inst *inst)
{
    uint32_t storage_class = inst->operands[0];
    bool untyped = inst->opcode == SPV_OP_UNTYPED_VARIABLE_KHR;

    if (!is_pointer(inst->type) || is_untyped_pointer(inst->type) != untyped)
        return report(checker, RULE_VARIABLE_TYPE, inst, "the type is %s, not %s pointer",
                      sf_spv_describe(checker, inst->type), untyped ? "an untyped" : "a typed");
    if (storage_class != inst->type->operands[0])
        return report(checker, RULE_VARIABLE_TYPE, inst, "is in %s storage, but its type points into %s",
                      storage_class_name(storage_class), storage_class_name(inst->type->operands[0]));
    if ((storage_class == STORAGE(FUNCTION)) != (inst->function != NULL) || storage_class == STORAGE(GENERIC) ||
        storage_class == STORAGE(PHYSICAL_STORAGE_BUFFER))
        return report(checker, RULE_VARIABLE_STORAGE, inst, "a variable %s a function cannot be in %s storage",
                      inst->function ? "in" : "outside", storage_class_name(storage_class));
    if (!untyped)
        return true;
    if (inst->count > 1)
        return operand(checker, inst, 1)->is_type ||
               report(checker, RULE_VARIABLE_TYPE, inst, "the data type %%%u is not a type", inst->operands[1]);
    if (is_private(storage_class) || storage_class == STORAGE(WORKGROUP))
        return report(checker, RULE_VARIABLE_TYPE, inst, "%s storage needs a data type",
                      storage_class_name(storage_class));
    if (checker->vulkan && !(storage_class == STORAGE(UNIFORM_CONSTANT) && is_descriptor_heap(inst)))
        return report_vuid(checker, RULE_VARIABLE_TYPE, inst,
                           storage_class == STORAGE(UNIFORM_CONSTANT) ? STANDALONE("OpUntypedVariableKHR-11347")
                                                                      : STANDALONE("OpUntypedVariableKHR-11167"),
                           "Vulkan needs a data type, except for a descriptor heap");
    return true;
}

static bool check_initializer(struct checker *checker, const struct inst *inst, const struct inst *type)
{
    const struct inst *value = operand(checker, inst, inst->opcode == SPV_OP_VARIABLE ? 1 : 2);
    const struct decoration *linkage = find_decoration(&inst->decorations, SPV_DECORATION_LINKAGE_ATTRIBUTES);
    uint32_t storage_class = inst->operands[0];

    if (!exists(value))
        return true;
    if (!sf_spv_is_constant(value->opcode) && !(is_variable(value) && !value->function))
        return report(checker, RULE_VARIABLE_INITIALIZER, inst, "%%%u is neither a constant nor a global", value->id);
    if (value->type != type)
        return report(checker, RULE_VARIABLE_INITIALIZER, inst, "the initializer is %s, not %s",
                      sf_spv_describe(checker, value->type), sf_spv_describe(checker, type));
    if (linkage && linkage->inst->operands[linkage->inst->count - 1] == SPV_LINKAGE_TYPE_IMPORT)
        return report(checker, RULE_VARIABLE_INITIALIZER, inst, "is imported, so it cannot have an initializer");
    if (checker->vulkan && storage_class == STORAGE(WORKGROUP))
        return value->opcode == SPV_OP_CONSTANT_NULL ||
               report_vuid(checker, RULE_VARIABLE_INITIALIZER, inst, STANDALONE("OpVariable-04734"),
                           "Workgroup storage can start only as OpConstantNull");
    if (checker->vulkan
            ? !is_private(storage_class) && storage_class != STORAGE(OUTPUT)
            : storage_class == STORAGE(INPUT) || storage_class == STORAGE(PUSH_CONSTANT) ||
                  (storage_class >= STORAGE(CALLABLE_DATA_KHR) && storage_class <= STORAGE(HIT_OBJECT_ATTRIBUTE_EXT)))
        return report_vuid(checker, RULE_VARIABLE_INITIALIZER, inst, STANDALONE("OpVariable-04651"),
                           "%s storage cannot have an initializer", storage_class_name(storage_class));
    return true;
}

static bool check_booleans(struct checker *checker, const struct inst *inst, const struct inst *type)
{
    switch (inst->operands[0]) {
    case STORAGE(INPUT):
    case STORAGE(OUTPUT):
        return has_decoration(inst, SPV_DECORATION_BUILT_IN) || type->contents & HOLDS_BUILT_IN ||
               report_vuid(checker, RULE_VARIABLE_CONTENTS, inst, STANDALONE("Input-07290"),
                           "holds a boolean, which in an interface only a built-in may");
    case STORAGE(UNIFORM):
    case STORAGE(GENERIC):
    case STORAGE(PUSH_CONSTANT):
    case STORAGE(ATOMIC_COUNTER):
    case STORAGE(IMAGE):
    case STORAGE(STORAGE_BUFFER):
    case STORAGE(SHADER_RECORD_BUFFER_KHR):
    case STORAGE(TILE_IMAGE_EXT):
    case STORAGE(TILE_ATTACHMENT_QCOM):
        return report(checker, RULE_VARIABLE_CONTENTS, inst, "holds a boolean, which has no size in %s storage",
                      storage_class_name(inst->operands[0]));
    default:
        return true;
    }
}

static bool check_held_pointer(struct checker *checker, const struct inst *inst, const struct inst *type)
{
    if (type->contents & HOLDS_FIXED_POINTER)
        return report(checker, RULE_VARIABLE_CONTENTS, inst, "holds a logical pointer that cannot be variable");
    return is_private(inst->operands[0]) ||
           report(checker, RULE_VARIABLE_CONTENTS, inst, "holds a logical pointer outside Function or Private storage");
}

static bool check_small_types(struct checker *checker, const struct inst *inst, const struct inst *type)
{
    uint32_t storage_class = inst->operands[0];

    /* A variable may hold a pointer to such storage. */
    if (is_pointer(type)) {
        storage_class = type->operands[0];
        type = type->element;
    }

    uint32_t limited = type->contents & checker->limited_contents;
    bool buffer_block = has_decoration(without_array(type), SPV_DECORATION_BUFFER_BLOCK);

    for (uint32_t width = 8; limited && width <= 16; width += 8)
        if (limited & (width == 8 ? HOLDS_INT8 : HOLDS_INT16 | HOLDS_FLOAT16) &&
            !sf_spv_stores_width(checker, storage_class, width, buffer_block))
            return report(checker, RULE_SMALL_STORAGE, inst, "no capability allows %u-bit values in %s storage", width,
                          storage_class_name(storage_class));
    return true;
}

static bool check_contents(struct checker *checker, const struct inst *inst, const struct inst *type)
{
    uint32_t storage_class = inst->operands[0];

    if (type->contents & HOLDS_BOOL && !check_booleans(checker, inst, type))
        return false;
    if (type->contents & HOLDS_LOGICAL_POINTER && !relaxes_pointers(checker) &&
        !check_held_pointer(checker, inst, type))
        return false;
    if (type->contents & HOLDS_COOPERATIVE_MATRIX && !is_private(storage_class))
        return report(checker, RULE_VARIABLE_CONTENTS, inst, "holds a cooperative matrix in %s storage",
                      storage_class_name(storage_class));
    if (storage_class == STORAGE(TILE_ATTACHMENT_QCOM)) {
        if (type->opcode == SPV_OP_TYPE_IMAGE && (type->operands[1] != SPV_DIM_2D || type->operands[5] == 0))
            return report(checker, RULE_VARIABLE_CONTENTS, inst,
                          "a tile attachment's image is not 2D, or not known to be sampled or not");
        if (!has_decoration(inst, SPV_DECORATION_DESCRIPTOR_SET) || !has_decoration(inst, SPV_DECORATION_BINDING))
            return report(checker, RULE_VARIABLE_BINDING, inst, "a tile attachment needs DescriptorSet and Binding");
    }
    return check_small_types(checker, inst, type);
}

static bool check_runtime_array(struct checker *checker, const struct inst *inst, const struct inst *type)
{
    uint32_t storage_class = inst->operands[0];
    const struct inst *last = is_struct(type) && type->count ? operand(checker, type, type->count - 1u) : type;

    if (type->opcode == SPV_OP_TYPE_RUNTIME_ARRAY &&
        (!has_capability(checker, SPV_CAPABILITY_RUNTIME_DESCRIPTOR_ARRAY) ||
         (storage_class != STORAGE(STORAGE_BUFFER) && storage_class != STORAGE(UNIFORM) &&
          storage_class != STORAGE(UNIFORM_CONSTANT))))
        return report(checker, RULE_TYPE_RUNTIME_ARRAY, inst,
                      "only descriptors form a runtime array, and with the capability RuntimeDescriptorArray");
    if (!is_struct(type) || last->opcode != SPV_OP_TYPE_RUNTIME_ARRAY)
        return true;
    return (storage_class == STORAGE(STORAGE_BUFFER) && has_decoration(type, SPV_DECORATION_BLOCK)) ||
           storage_class == STORAGE(UNIFORM) ||
           report(checker, RULE_TYPE_RUNTIME_ARRAY, inst, "ends in a runtime array, but is not a buffer");
}

static bool check_resource(struct checker *checker, const struct inst *inst, const struct inst *type)
{
    const struct inst *resource = without_array(type);

    switch (inst->operands[0]) {
    case STORAGE(UNIFORM_CONSTANT):
        return (resource->contents & HOLDS_DESCRIPTOR && resource->depth == 0) ||
               report_vuid(checker, RULE_VARIABLE_RESOURCE, inst, STANDALONE("UniformConstant-04655"),
                           "UniformConstant storage holds handles, not %s", sf_spv_describe(checker, resource));
    case STORAGE(UNIFORM):
        return is_block(resource) ||
               report_vuid(checker, RULE_VARIABLE_RESOURCE, inst,
                           is_struct(resource) ? STANDALONE("Uniform-06676") : STANDALONE("Uniform-06807"),
                           "Uniform storage holds structs decorated Block or BufferBlock");
    case STORAGE(STORAGE_BUFFER):
        return has_decoration(resource, SPV_DECORATION_BLOCK) ||
               report_vuid(checker, RULE_VARIABLE_RESOURCE, inst,
                           is_struct(resource) ? STANDALONE("PushConstant-06675") : STANDALONE("Uniform-06807"),
                           "StorageBuffer storage holds structs decorated Block");
    case STORAGE(PUSH_CONSTANT):
        return has_decoration(type, SPV_DECORATION_BLOCK) ||
               report_vuid(checker, RULE_VARIABLE_RESOURCE, inst,
                           is_struct(type) ? STANDALONE("PushConstant-06675") : STANDALONE("PushConstant-06808"),
                           "PushConstant storage holds a struct decorated Block");
    default:
        return true;
    }
}

static bool check_binding(struct checker *checker, const struct inst *inst, const struct inst *type)
{
    uint32_t storage_class = inst->operands[0];
    bool is_buffer = storage_class == STORAGE(UNIFORM) || storage_class == STORAGE(STORAGE_BUFFER);
    bool lacks_binding = !has_decoration(inst, SPV_DECORATION_BINDING);

    if (checker->opengl)
        return !is_buffer || !lacks_binding || !is_block(type) || !sf_spv_models_using(inst) ||
               report(checker, RULE_VARIABLE_BINDING, inst, "the buffer has no Binding");
    if ((!is_buffer && storage_class != STORAGE(UNIFORM_CONSTANT)) ||
        has_option(checker, SF_BEFORE_HLSL_LEGALIZATION) || is_descriptor_heap(inst) ||
        (!lacks_binding && has_decoration(inst, SPV_DECORATION_DESCRIPTOR_SET)))
        return true;
    return report(checker, RULE_VARIABLE_BINDING, inst, "the resource has no %s",
                  lacks_binding ? "Binding" : "DescriptorSet");
}

static bool check_long_vectors(struct checker *checker, const struct inst *inst, const struct inst *type)
{
    uint32_t storage_class = inst->operands[0];
    bool laid_out = storage_class == STORAGE(UNIFORM) || storage_class == STORAGE(STORAGE_BUFFER) ||
                    storage_class == STORAGE(PUSH_CONSTANT) || storage_class == STORAGE(SHADER_RECORD_BUFFER_KHR) ||
                    (storage_class == STORAGE(WORKGROUP) && is_block(type));

    if (!has_capability(checker, SPV_CAPABILITY_LONG_VECTOR_EXT))
        return is_private(storage_class) ||
               report(checker, RULE_VARIABLE_CONTENTS, inst, "holds a cooperative vector in %s storage",
                      storage_class_name(storage_class));
    if (laid_out && type->contents & HOLDS_SPECIALIZED_VECTOR)
        return report_vuid(checker, RULE_VARIABLE_CONTENTS, inst, STANDALONE("Function-12294"),
                           "holds a vector of specialized length in an explicit layout");
    return laid_out || is_private(storage_class) || storage_class == STORAGE(WORKGROUP) ||
           (is_vector(without_arrays(type)) && without_arrays(type)->lanes - 1 < 4) ||
           report_vuid(checker, RULE_VARIABLE_CONTENTS, inst, STANDALONE("Type-12297"),
                       "holds a long vector in %s storage", storage_class_name(storage_class));
}

static bool check_in_vulkan(struct checker *checker, const struct inst *inst, const struct inst *type)
{
    if (type->contents & HOLDS_INVARIANT && !is_interface(inst->operands[0]))
        return report_vuid(checker, RULE_VARIABLE_CONTENTS, inst, STANDALONE("Invariant-04677"),
                           "has an Invariant member, but is no input or output");
    if (is_interface(inst->operands[0]) && type->contents & (HOLDS_BFLOAT16 | HOLDS_FLOAT8))
        return report_vuid(checker, RULE_VARIABLE_CONTENTS, inst,
                           type->contents & HOLDS_FLOAT8 ? STANDALONE("OpTypeFloat-10823")
                                                         : STANDALONE("OpTypeFloat-10370"),
                           "an interface cannot hold floats with an encoding");
    if (type->contents & HOLDS_LONG_VECTOR && !check_long_vectors(checker, inst, type))
        return false;
    return check_resource(checker, inst, type) && check_runtime_array(checker, inst, type) &&
           check_binding(checker, inst, type);
}

static void count_variable(struct checker *checker, const struct inst *inst)
{
    const uint32_t *limits = checker->options->limits;

    if (inst->function) {
        if (inst->function->local_variable_count++ == limits[SF_MAX_LOCAL_VARIABLES])
            report(checker, RULE_LIMIT_VARIABLES, inst, "is beyond the limit of %u variables in a function",
                   limits[SF_MAX_LOCAL_VARIABLES]);
        return;
    }
    if (checker->global_variables.count == limits[SF_MAX_GLOBAL_VARIABLES])
        report(checker, RULE_LIMIT_VARIABLES, inst, "is beyond the limit of %u global variables",
               limits[SF_MAX_GLOBAL_VARIABLES]);
    sf_vec_push(checker->arena, &checker->global_variables, inst);
}

void sf_spv_check_variable(struct checker *checker, const struct inst *inst)
{
    const struct inst *type = data_type_of(checker, inst);

    count_variable(checker, inst);
    if (!check_storage(checker, inst) || !exists(type) || !check_initializer(checker, inst, type) ||
        !check_contents(checker, inst, type))
        return;
    if (checker->vulkan)
        check_in_vulkan(checker, inst, type);
    else if (checker->opengl)
        check_binding(checker, inst, type);
    sf_spv_check_stray_layout(checker, inst, inst->operands[0], type);
    if (!inst->function)
        sf_spv_check_storage_models(checker, inst, inst->operands[0]);
}

void sf_spv_check_limited_value(struct checker *checker, const struct inst *inst)
{
    for (const struct use *use = inst->opcode == SPV_OP_FUNCTION ? NULL : inst->uses; use; use = use->next) {
        uint32_t opcode = use->user->opcode;

        if (opcode != SPV_OP_STORE && opcode != SPV_OP_COPY_OBJECT && opcode != SPV_OP_F_CONVERT &&
            opcode != SPV_OP_U_CONVERT && opcode != SPV_OP_S_CONVERT && !only_describes(use->user))
            report(checker, RULE_SMALL_USE, use->user,
                   "%%%u is %s, which the capabilities only let be stored or converted", inst->id,
                   sf_spv_describe(checker, inst->type));
    }
}
