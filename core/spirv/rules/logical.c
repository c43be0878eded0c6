/* Comparisons, boolean operations and OpSelect. All but OpSelect are rows of the signature table. */
#include "core/spirv/rules/values.h"

static const struct family logical = NUMERIC_FAMILY(LOGICAL);

static bool check_selectable(struct checker *checker, const struct inst *inst)
{
    const struct inst *type = inst->type;

    switch (type->opcode) {
    case SPV_OP_TYPE_BOOL:
    case SPV_OP_TYPE_INT:
    case SPV_OP_TYPE_FLOAT:
    case SPV_OP_TYPE_VECTOR:
    case SPV_OP_TYPE_VECTOR_ID_EXT:
        return true;
    case SPV_OP_TYPE_POINTER:
    case SPV_OP_TYPE_UNTYPED_POINTER_KHR:
        return checker->addressing_model != SPV_ADDRESSING_MODEL_LOGICAL ||
               has_capability(checker, SPV_CAPABILITY_VARIABLE_POINTERS_STORAGE_BUFFER) ||
               report(checker, RULE_LOGICAL_SELECT_POINTER, inst,
                      "selects a logical pointer, but the module has no variable pointers capability");
    case SPV_OP_TYPE_IMAGE:
    case SPV_OP_TYPE_SAMPLER:
    case SPV_OP_TYPE_SAMPLED_IMAGE:
        return has_capability(checker, SPV_CAPABILITY_BINDLESS_TEXTURE_NV) ||
               report(checker, RULE_LOGICAL_SELECT_IMAGE, inst, "selects %s, but the module lacks BindlessTextureNV",
                      sf_spv_describe(checker, type));
    case SPV_OP_TYPE_ARRAY:
    case SPV_OP_TYPE_MATRIX:
    case SPV_OP_TYPE_STRUCT:
        return version_at_least(checker, 1, 4) ||
               report(checker, RULE_LOGICAL_SELECT_COMPOSITE, inst, "selects %s, which takes SPIR-V 1.4",
                      sf_spv_describe(checker, type));
    default:
        return report(checker, RULE_LOGICAL_RESULT_TYPE, inst, "the result type is %s, which cannot be selected",
                      sf_spv_describe(checker, type));
    }
}

static bool check_condition(struct checker *checker, const struct inst *inst)
{
    const struct inst *condition = operand_type(checker, inst, 0), *type = inst->type;

    if (!is_bools(condition))
        return sf_spv_expect_operand(checker, RULE_LOGICAL_SELECT_CONDITION, inst, 0, BOOL);
    if (is_vector(condition) ? is_vector(type) && (condition->lanes == type->lanes || !condition->lanes || !type->lanes)
                             : !is_vector(type) || version_at_least(checker, 1, 4))
        return true;
    return report(checker, RULE_LOGICAL_SELECT_CONDITION, inst,
                  "the condition is %s and the result %s, but their component counts must match%s",
                  sf_spv_describe(checker, condition), sf_spv_describe(checker, type),
                  is_vector(condition) ? "" : " before SPIR-V 1.4");
}

void sf_spv_check_logical(struct checker *checker, const struct inst *inst)
{
    if (inst->opcode != SPV_OP_SELECT) {
        sf_spv_check_signature(checker, inst, &logical, sf_spv_signature(inst->opcode));
    } else if (check_selectable(checker, inst) && check_condition(checker, inst)) {
        sf_spv_expect_type(checker, RULE_LOGICAL_SELECT_OBJECTS, inst, 1, inst->type, "the result type");
        sf_spv_expect_type(checker, RULE_LOGICAL_SELECT_OBJECTS, inst, 2, inst->type, "the result type");
    }
}
