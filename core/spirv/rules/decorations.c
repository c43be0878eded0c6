/* Annotation instructions are well formed, and each decoration suits its target, is given once, and does not meet one
 * that excludes it. */
#include "core/spirv/rules/phases.h"

static bool check_member(struct checker *checker, const struct inst *inst, uint32_t index)
{
    const struct inst *type = operand(checker, inst, index);

    return (is_struct(type) && inst->operands[index + 1] < type->count) ||
           report(checker, RULE_DECORATION_TARGET, inst, "%%%u is not a struct with a member %u", type->id,
                  inst->operands[index + 1]);
}

static bool check_form(struct checker *checker, const struct inst *inst, uint32_t index)
{
    bool takes_ids = sf_spv_kind_is_id(operand_kind(checker, inst, index + 1));

    if (takes_ids != (inst->opcode == SPV_OP_DECORATE_ID || inst->opcode == SPV_OP_MEMBER_DECORATE_ID_EXT))
        return report(checker, RULE_DECORATION_FORM, inst, "%s takes %s, so it cannot go with %s",
                      decoration_name(inst->operands[index]), takes_ids ? "ids" : "no ids", name_of(inst));
    if ((inst->opcode == SPV_OP_DECORATE_STRING || inst->opcode == SPV_OP_MEMBER_DECORATE_STRING) &&
        operand_kind(checker, inst, index + 1) != SPV_KIND_LITERAL_STRING)
        return report(checker, RULE_DECORATION_FORM, inst, "%s takes no string, so it cannot go with %s",
                      decoration_name(inst->operands[index]), name_of(inst));
    if (inst->opcode == SPV_OP_MEMBER_DECORATE_ID_EXT && inst->operands[index] != DECORATION(OFFSET_ID_EXT))
        return report(checker, RULE_DECORATION_FORM, inst, "%s is only for OffsetIdEXT", name_of(inst));
    if (takes_ids && operand(checker, inst, 0)->opcode == SPV_OP_DECORATION_GROUP)
        return report(checker, RULE_DECORATION_GROUP, inst, "a group cannot have a decoration with ids");
    if (takes_ids && operand(checker, inst, index + 1) >= operand(checker, inst, 0))
        return report(checker, RULE_DECORATION_OPERAND, inst, "%%%u is not defined ahead of the target",
                      inst->operands[index + 1]);
    return true;
}

static void check_group_use(struct checker *checker, const struct inst *inst)
{
    const struct inst *group = operand(checker, inst, 0);

    if (group->opcode != SPV_OP_DECORATION_GROUP)
        report(checker, RULE_DECORATION_GROUP, inst, "%%%u is not a decoration group", group->id);
    for (uint32_t i = 1; i < inst->count; i++) {
        if (inst->opcode == SPV_OP_GROUP_MEMBER_DECORATE)
            check_member(checker, inst, i++);
        else if (operand(checker, inst, i)->opcode == SPV_OP_DECORATION_GROUP)
            report(checker, RULE_DECORATION_GROUP, inst, "the target %%%u is itself a group", inst->operands[i]);
    }
}

bool sf_spv_check_annotation(struct checker *checker, const struct inst *inst)
{
    switch (inst->opcode) {
    case SPV_OP_DECORATE:
    case SPV_OP_DECORATE_ID:
    case SPV_OP_DECORATE_STRING:
        check_form(checker, inst, 1);
        return true;
    case SPV_OP_MEMBER_DECORATE:
    case SPV_OP_MEMBER_DECORATE_ID_EXT:
    case SPV_OP_MEMBER_DECORATE_STRING:
        if (check_member(checker, inst, 0))
            check_form(checker, inst, 2);
        return true;
    case SPV_OP_GROUP_DECORATE:
    case SPV_OP_GROUP_MEMBER_DECORATE:
        check_group_use(checker, inst);
        return true;
    case SPV_OP_DECORATION_GROUP:
        for (const struct use *use = inst->uses; use; use = use->next)
            if (!only_describes(use->user))
                report(checker, RULE_DECORATION_GROUP, use->user, "%%%u is a decoration group", inst->id);
        return true;
    default:
        return false;
    }
}

/* What a decoration can be on, besides members. */
enum target {
    ANY_ID,
    NO_ID,
    A_STRUCT,
    AN_ARRAY_OR_POINTER,
    A_SPEC_CONSTANT,
    A_VARIABLE,
    AN_OBJECT_DECLARATION,
    A_VALUE
};

static const char *const target_names[] = {[NO_ID] = "a struct member",
                                           [A_STRUCT] = "a struct",
                                           [AN_ARRAY_OR_POINTER] = "an array or pointer type",
                                           [A_SPEC_CONSTANT] = "a scalar specialization constant",
                                           [A_VARIABLE] = "a variable",
                                           [AN_OBJECT_DECLARATION] = "a variable or pointer parameter",
                                           [A_VALUE] = "a value"};

struct placement {
    enum target target;
    bool not_on_members;
    uint32_t excludes; /* a decoration, or 0 */
};

/* clang-format off */
static const struct placement placements[DECORATION(MAX_BYTE_OFFSET_ID) + 1] = {
    [DECORATION(SPEC_ID)]                = {A_SPEC_CONSTANT,       true},
    [DECORATION(BLOCK)]                  = {A_STRUCT,              true,  DECORATION(BUFFER_BLOCK)},
    [DECORATION(BUFFER_BLOCK)]           = {A_STRUCT,              true},
    [DECORATION(ROW_MAJOR)]              = {NO_ID,                 false, DECORATION(COL_MAJOR)},
    [DECORATION(COL_MAJOR)]              = {NO_ID},
    [DECORATION(ARRAY_STRIDE)]           = {AN_ARRAY_OR_POINTER,   true},
    [DECORATION(MATRIX_STRIDE)]          = {NO_ID},
    [DECORATION(GLSL_SHARED)]            = {A_STRUCT,              true},
    [DECORATION(GLSL_PACKED)]            = {A_STRUCT,              true},
    [DECORATION(C_PACKED)]               = {A_STRUCT,              true},
    [DECORATION(NO_PERSPECTIVE)]         = {AN_OBJECT_DECLARATION},
    [DECORATION(FLAT)]                   = {AN_OBJECT_DECLARATION},
    [DECORATION(PATCH)]                  = {AN_OBJECT_DECLARATION},
    [DECORATION(CENTROID)]               = {AN_OBJECT_DECLARATION},
    [DECORATION(SAMPLE)]                 = {AN_OBJECT_DECLARATION},
    [DECORATION(INVARIANT)]              = {A_VARIABLE},
    [DECORATION(RESTRICT)]               = {AN_OBJECT_DECLARATION, false, DECORATION(ALIASED)},
    [DECORATION(ALIASED)]                = {AN_OBJECT_DECLARATION, true},
    [DECORATION(VOLATILE)]               = {AN_OBJECT_DECLARATION},
    [DECORATION(CONSTANT)]               = {A_VARIABLE,            true},
    [DECORATION(COHERENT)]               = {AN_OBJECT_DECLARATION},
    [DECORATION(NON_WRITABLE)]           = {AN_OBJECT_DECLARATION},
    [DECORATION(NON_READABLE)]           = {AN_OBJECT_DECLARATION},
    [DECORATION(UNIFORM)]                = {A_VALUE,               true},
    [DECORATION(UNIFORM_ID)]             = {A_VALUE,               true},
    [DECORATION(SATURATED_CONVERSION)]   = {ANY_ID,                true},
    [DECORATION(STREAM)]                 = {AN_OBJECT_DECLARATION},
    [DECORATION(LOCATION)]               = {A_VARIABLE},
    [DECORATION(COMPONENT)]              = {AN_OBJECT_DECLARATION},
    [DECORATION(INDEX)]                  = {A_VARIABLE,            true},
    [DECORATION(BINDING)]                = {A_VARIABLE,            true},
    [DECORATION(DESCRIPTOR_SET)]         = {A_VARIABLE,            true},
    [DECORATION(XFB_BUFFER)]             = {AN_OBJECT_DECLARATION},
    [DECORATION(XFB_STRIDE)]             = {AN_OBJECT_DECLARATION},
    [DECORATION(FUNC_PARAM_ATTR)]        = {ANY_ID,                true},
    [DECORATION(FP_ROUNDING_MODE)]       = {ANY_ID,                true},
    [DECORATION(FP_FAST_MATH_MODE)]      = {ANY_ID,                true,  DECORATION(NO_CONTRACTION)},
    [DECORATION(LINKAGE_ATTRIBUTES)]     = {ANY_ID,                true},
    [DECORATION(NO_CONTRACTION)]         = {ANY_ID,                true},
    [DECORATION(INPUT_ATTACHMENT_INDEX)] = {A_VARIABLE,            true},
    [DECORATION(ALIGNMENT)]              = {ANY_ID,                true},
    [DECORATION(MAX_BYTE_OFFSET)]        = {ANY_ID,                true},
    [DECORATION(ALIGNMENT_ID)]           = {ANY_ID,                true},
    [DECORATION(MAX_BYTE_OFFSET_ID)]     = {ANY_ID,                true},
};

static const struct {
    uint32_t kind;
    struct placement placement;
} extension_placements[] = {
    {DECORATION(NO_SIGNED_WRAP),     {ANY_ID,                true}},
    {DECORATION(NO_UNSIGNED_WRAP),   {ANY_ID,                true}},
    {DECORATION(ARRAY_STRIDE_ID_EXT), {AN_ARRAY_OR_POINTER,  true,  DECORATION(ARRAY_STRIDE)}},
    {DECORATION(OFFSET_ID_EXT),      {NO_ID,                 false, DECORATION(OFFSET)}},
    {DECORATION(PER_PRIMITIVE_EXT),  {AN_OBJECT_DECLARATION}},
    {DECORATION(PER_VERTEX_KHR),     {AN_OBJECT_DECLARATION}},
    {DECORATION(NON_UNIFORM),        {ANY_ID,                true}},
    {DECORATION(RESTRICT_POINTER),   {AN_OBJECT_DECLARATION, true,  DECORATION(ALIASED_POINTER)}},
    {DECORATION(ALIASED_POINTER),    {AN_OBJECT_DECLARATION, true}},
    {DECORATION(COUNTER_BUFFER),     {ANY_ID,                true}},
};
/* clang-format on */

static struct placement placement_of(uint32_t kind)
{
    if (kind < SF_COUNT(placements))
        return placements[kind];
    for (size_t i = 0; i < SF_COUNT(extension_placements); i++)
        if (extension_placements[i].kind == kind)
            return extension_placements[i].placement;
    return (struct placement){ANY_ID};
}

static bool is_target(const struct inst *inst, enum target target)
{
    switch (target) {
    case A_STRUCT:
        return is_struct(inst);
    case AN_ARRAY_OR_POINTER:
        return is_array(inst) || is_pointer(inst);
    case A_SPEC_CONSTANT:
        return (inst->opcode >= SPV_OP_SPEC_CONSTANT_TRUE && inst->opcode <= SPV_OP_SPEC_CONSTANT) ||
               inst->opcode == SPV_OP_SPEC_CONSTANT_DATA_KHR;
    case A_VARIABLE:
        return is_variable(inst);
    case AN_OBJECT_DECLARATION:
        return is_pointer(inst->type) &&
               (is_variable(inst) || inst->opcode == SPV_OP_FUNCTION_PARAMETER ||
                inst->opcode == SPV_OP_RAW_ACCESS_CHAIN_NV || inst->opcode == SPV_OP_BUFFER_POINTER_EXT);
    case A_VALUE:
        return exists(inst->type) && !is_void(inst->type);
    default:
        return target == ANY_ID;
    }
}

static bool report_target(struct checker *checker, const struct decoration *decoration, const char *vuid,
                          const char *expected)
{
    return report_vuid(checker, RULE_DECORATION_TARGET, decoration->inst, vuid, "%s is for %s, which %%%u is not",
                       decoration_name(decoration->kind), expected, decoration->target->id);
}

static bool check_placement(struct checker *checker, const struct decoration *decoration)
{
    struct placement placement = placement_of(decoration->kind);
    const struct inst *target = decoration->target;
    bool on_member = decoration->member != NOT_A_MEMBER;
    const char *name =
        decoration->repeats || placement.not_on_members || placement.excludes ? decoration_name(decoration->kind) : "";

    if (on_member && placement.not_on_members)
        return report(checker, RULE_DECORATION_TARGET, decoration->inst, "%s cannot be on a member", name);
    /* Early front ends put a matrix's layout on its type, through a group. */
    if (placement.target == NO_ID && target->opcode == SPV_OP_TYPE_MATRIX &&
        decoration->inst->operands[0] != target->id)
        return true;
    if (!on_member && !is_target(target, placement.target))
        return report_target(checker, decoration, NULL, target_names[placement.target]);
    if (decoration->repeats && decoration->kind != DECORATION(USER_SEMANTIC) &&
        decoration->kind != DECORATION(FUNC_PARAM_ATTR) && decoration->kind < DECORATION(CACHE_CONTROL_LOAD_INTEL))
        return report(checker, RULE_DECORATION_REPEATED, decoration->inst, "the target already has %s", name);
    if (placement.excludes &&
        find_decoration(on_member ? &target->members[decoration->member] : &target->decorations, placement.excludes))
        return report(checker, RULE_DECORATION_CONFLICT, decoration->inst, "%s excludes the target's %s", name,
                      decoration_name(placement.excludes));
    return true;
}

static bool check_built_in(struct checker *checker, const struct decoration *decoration)
{
    uint32_t built_in = decoration->operands[0];

    if (decoration->member != NOT_A_MEMBER)
        return (built_in != SPV_BUILT_IN_RESOURCE_HEAP_EXT && built_in != SPV_BUILT_IN_SAMPLER_HEAP_EXT) ||
               report(checker, RULE_DECORATION_TARGET, decoration->inst, "a descriptor heap cannot be a member");
    if (built_in == SPV_BUILT_IN_WORKGROUP_SIZE && is_shader(checker))
        return sf_spv_is_constant(decoration->target->opcode) ||
               report_target(checker, decoration, NULL, "a constant here");
    if (!is_variable(decoration->target))
        return report_target(checker, decoration, NULL, "a variable");
    if (checker->vulkan && (has_decoration(decoration->target, DECORATION(LOCATION)) ||
                            has_decoration(decoration->target, DECORATION(COMPONENT))))
        return report_vuid(checker, RULE_DECORATION_CONFLICT, decoration->inst, STANDALONE("Location-04915"),
                           "a built-in cannot have a Location or Component");
    return true;
}

static bool check_component(struct checker *checker, const struct decoration *decoration)
{
    const struct inst *target = decoration->target, *type;
    uint32_t first = decoration->operands[0], storage_class = storage_class_of(target->type);

    if (decoration->member != NOT_A_MEMBER)
        type = operand(checker, target, (uint32_t)decoration->member);
    else if (storage_class == STORAGE(INPUT) || storage_class == STORAGE(OUTPUT))
        type = is_variable(target) ? data_type_of(checker, target) : target->type->element;
    else
        return report_target(checker, decoration, STANDALONE("Location-06672"), "an input or output");
    if (!checker->vulkan)
        return true;
    type = without_arrays(type);
    if (!is_ints(type) && !is_floats(type))
        return report_vuid(checker, RULE_DECORATION_COMPONENT, decoration->inst, STANDALONE("Component-10583"),
                           "the type is %s, not a numeric scalar or vector", sf_spv_describe(checker, type));

    bool wide = type->width == 64;

    if (wide && first % 2 && first < 4)
        return report_vuid(checker, RULE_DECORATION_COMPONENT, decoration->inst, STANDALONE("Component-04923"),
                           "a 64-bit value cannot start at component %u", first);
    if (first > 3 || first + (uint64_t)type->lanes * (1 + wide) > 4)
        return report_vuid(checker, RULE_DECORATION_COMPONENT, decoration->inst,
                           first > 3         ? STANDALONE("Component-04920")
                           : !wide           ? STANDALONE("Component-04921")
                           : type->lanes > 2 ? STANDALONE("Component-07703")
                                             : STANDALONE("Component-04922"),
                           "%s at component %u runs past the location's 4", sf_spv_describe(checker, type), first);
    return true;
}

static bool check_access_restriction(struct checker *checker, const struct decoration *decoration)
{
    const struct inst *target = decoration->target, *type = without_array(target->type->element);
    uint32_t storage_class = storage_class_of(target->type);
    bool on_writes = decoration->kind == DECORATION(NON_WRITABLE);

    if (decoration->member != NOT_A_MEMBER || target->opcode == SPV_OP_RAW_ACCESS_CHAIN_NV)
        return true;
    if (target->opcode == SPV_OP_BUFFER_POINTER_EXT)
        return !on_writes || storage_class != STORAGE(UNIFORM) ||
               report_target(checker, decoration, NULL, "a storage buffer");
    if (on_writes && is_variable(target) && version_at_least(checker, 1, 4) &&
        (storage_class == STORAGE(FUNCTION) || storage_class == STORAGE(PRIVATE)))
        return true;
    if ((storage_class == STORAGE(UNIFORM) || storage_class == STORAGE(STORAGE_BUFFER)) &&
        (is_block(type) || is_untyped_pointer(target->type)))
        return true;
    if ((storage_class == STORAGE(UNIFORM_CONSTANT) || storage_class == STORAGE(TILE_ATTACHMENT_QCOM)) &&
        ((type->opcode == SPV_OP_TYPE_IMAGE && type->operands[5] != 1) || type->opcode == SPV_OP_TYPE_TENSOR_ARM ||
         is_untyped_pointer(target->type)))
        return true;
    return report_target(checker, decoration, NULL, "a buffer, storage image or tensor");
}

/* In a shader, a rounding mode belongs to a conversion whose 16-bit result is only stored to an interface or buffer. */
static bool check_rounding(struct checker *checker, const struct decoration *decoration)
{
    const struct inst *target = decoration->target;
    uint32_t mode = decoration->operands[0];

    if (target->entry->instruction_class != SPV_CLASS_CONVERSION && (is_shader(checker) || !is_extended(target)))
        return report_target(checker, decoration, NULL, "a conversion");
    if (checker->vulkan && mode != SPV_FP_ROUNDING_MODE_RTE && mode != SPV_FP_ROUNDING_MODE_RTZ)
        return report_vuid(checker, RULE_DECORATION_OPERAND, decoration->inst, STANDALONE("FPRoundingMode-04675"),
                           "Vulkan rounds only by RTE or RTZ");
    if (!is_shader(checker))
        return true;
    if (target->opcode != SPV_OP_F_CONVERT)
        return report_target(checker, decoration, NULL, "an OpFConvert");
    for (const struct use *use = target->uses; use; use = use->next) {
        uint32_t storage_class = storage_class_of(operand_type(checker, use->user, 0));

        if (only_describes(use->user) || use->user->opcode == SPV_OP_F_CONVERT)
            continue;
        if (use->user->opcode != SPV_OP_STORE || target->type->width != 16 ||
            (storage_class != STORAGE(OUTPUT) &&
             (storage_class == STORAGE(WORKGROUP) || !sf_spv_has_explicit_layout(checker, storage_class))))
            return report_target(checker, decoration, NULL,
                                 "a 16-bit result that is only stored to an output or buffer");
    }
    return true;
}

static bool may_promise_no_wrap(const struct inst *inst)
{
    return inst->opcode == SPV_OP_I_ADD || inst->opcode == SPV_OP_I_SUB || inst->opcode == SPV_OP_I_MUL ||
           inst->opcode == SPV_OP_SHIFT_LEFT_LOGICAL || inst->opcode == SPV_OP_S_NEGATE || is_extended(inst);
}

static bool has_fast_math_default(const struct checker *checker, const struct entry_point *entry_point)
{
    (void)checker;
    return sf_spv_find_mode(entry_point, SPV_EXECUTION_MODE_FP_FAST_MATH_DEFAULT) != NULL;
}

static bool meets_fast_math_default(struct checker *checker, const struct inst *inst)
{
    for (const struct use *use = inst->function ? NULL : inst->uses; use; use = use->next)
        if (sf_spv_reached_from(checker, use->user, has_fast_math_default))
            return true;
    return sf_spv_reached_from(checker, inst, has_fast_math_default) != NULL;
}

static bool check_float_freedom(struct checker *checker, const struct decoration *decoration)
{
    bool is_mask = decoration->kind == DECORATION(FP_FAST_MATH_MODE);

    if (is_mask && !sf_spv_check_fast_math(checker, RULE_DECORATION_OPERAND, decoration->inst, decoration->operands[0]))
        return false;
    if (has_capability(checker, SPV_CAPABILITY_FLOAT_CONTROLS2) &&
        (!is_mask || decoration->operands[0] & SPV_FP_FAST_MATH_MODE_FAST) &&
        meets_fast_math_default(checker, decoration->target))
        return report(checker, RULE_DECORATION_CONFLICT, decoration->inst, "FPFastMathDefault excludes %s",
                      is_mask ? "Fast" : "NoContraction");
    return true;
}

static bool check_layout_id(struct checker *checker, const struct decoration *decoration)
{
    const struct inst *value = def(checker, decoration->operands[0]);
    uint64_t number;

    if (!(decoration->target->contents & HOLDS_DESCRIPTOR) || is_pointer(decoration->target))
        return report_target(checker, decoration, NULL, "an aggregate that holds descriptors");
    if (!is_int32(value->type))
        return report(checker, RULE_DECORATION_OPERAND, decoration->inst, "%%%u is not a 32-bit integer", value->id);
    if (decoration->kind == DECORATION(ARRAY_STRIDE_ID_EXT) && int_value(value, &number) && number == 0)
        return report(checker, RULE_DECORATION_OPERAND, decoration->inst, "the stride is 0");
    return true;
}

static bool check_meaning(struct checker *checker, const struct decoration *decoration)
{
    switch (decoration->kind) {
    case DECORATION(BUILT_IN):
        return check_built_in(checker, decoration);
    case DECORATION(COMPONENT):
        return check_component(checker, decoration);
    case DECORATION(NON_WRITABLE):
    case DECORATION(NON_READABLE):
        return check_access_restriction(checker, decoration);
    case DECORATION(FP_ROUNDING_MODE):
        return check_rounding(checker, decoration);
    case DECORATION(FP_FAST_MATH_MODE):
    case DECORATION(NO_CONTRACTION):
        return check_float_freedom(checker, decoration);
    case DECORATION(ARRAY_STRIDE_ID_EXT):
    case DECORATION(OFFSET_ID_EXT):
        return check_layout_id(checker, decoration);
    case DECORATION(UNIFORM_ID):
        return sf_spv_check_execution_scope(checker, decoration->inst, 2);
    case DECORATION(RELAXED_PRECISION):
        return !decoration->target->is_type || decoration->member != NOT_A_MEMBER ||
               report_target(checker, decoration, NULL, "a value or member");
    case DECORATION(NO_SIGNED_WRAP):
    case DECORATION(NO_UNSIGNED_WRAP):
        return may_promise_no_wrap(decoration->target) ||
               report_target(checker, decoration, NULL, "arithmetic that can wrap");
    case DECORATION(COHERENT):
    case DECORATION(VOLATILE):
        return checker->memory_model != SPV_MEMORY_MODEL_VULKAN ||
               report(checker, RULE_DECORATION_ENVIRONMENT, decoration->inst,
                      "the Vulkan memory model has no %s decoration", decoration_name(decoration->kind));
    default:
        return true;
    }
}

static bool may_have_location(uint32_t storage_class)
{
    return storage_class == STORAGE(INPUT) || storage_class == STORAGE(OUTPUT) ||
           storage_class == STORAGE(TILE_IMAGE_EXT) ||
           (storage_class >= STORAGE(CALLABLE_DATA_KHR) && storage_class <= STORAGE(SHADER_RECORD_BUFFER_KHR)) ||
           storage_class == STORAGE(HIT_OBJECT_ATTRIBUTE_NV) || storage_class == STORAGE(HIT_OBJECT_ATTRIBUTE_EXT);
}

static bool check_storage_in_vulkan(struct checker *checker, const struct decoration *decoration)
{
    uint32_t storage_class = storage_class_of(decoration->target->type);

    switch (decoration->kind) {
    case DECORATION(GLSL_SHARED):
    case DECORATION(GLSL_PACKED):
        return report_vuid(checker, RULE_DECORATION_ENVIRONMENT, decoration->inst, STANDALONE("GLSLShared-04669"),
                           "Vulkan has no %s", decoration_name(decoration->kind));
    case DECORATION(LOCATION):
        return may_have_location(storage_class) ||
               report_target(checker, decoration, STANDALONE("Location-06672"), "a variable in an interface");
    case DECORATION(INDEX):
        return storage_class == STORAGE(OUTPUT) || report_target(checker, decoration, NULL, "an output");
    case DECORATION(BINDING):
    case DECORATION(DESCRIPTOR_SET):
        return storage_class == STORAGE(UNIFORM) || storage_class == STORAGE(UNIFORM_CONSTANT) ||
               storage_class == STORAGE(STORAGE_BUFFER) || storage_class == STORAGE(TILE_ATTACHMENT_QCOM) ||
               report_target(checker, decoration, STANDALONE("DescriptorSet-06491"), "a resource");
    case DECORATION(INPUT_ATTACHMENT_INDEX):
        return storage_class == STORAGE(UNIFORM_CONSTANT) ||
               report_target(checker, decoration, STANDALONE("InputAttachmentIndex-06678"), "UniformConstant storage");
    case DECORATION(FLAT):
    case DECORATION(NO_PERSPECTIVE):
    case DECORATION(CENTROID):
    case DECORATION(SAMPLE):
        return storage_class == STORAGE(INPUT) || storage_class == STORAGE(OUTPUT) ||
               report_target(checker, decoration, STANDALONE("Flat-04670"), "an input or output");
    case DECORATION(INVARIANT):
        return storage_class == STORAGE(INPUT) || storage_class == STORAGE(OUTPUT) ||
               report_target(checker, decoration, STANDALONE("Invariant-04677"), "an input or output");
    case DECORATION(PER_VERTEX_KHR):
        return storage_class == STORAGE(INPUT) ||
               report_target(checker, decoration, STANDALONE("PerVertexKHR-06777"), "an input");
    default:
        return true;
    }
}

void sf_spv_check_decorations(struct checker *checker)
{
    sf_vec_for (entry, &checker->decorations) {
        const struct decoration *decoration = *entry;

        if (decoration->inst->broken || decoration->target->broken)
            continue;
        if (check_placement(checker, decoration) && !decoration->repeats && check_meaning(checker, decoration) &&
            checker->vulkan && decoration->member == NOT_A_MEMBER)
            check_storage_in_vulkan(checker, decoration);
    }
}
