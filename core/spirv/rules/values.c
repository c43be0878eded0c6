/* Hands each value instruction to its family. */
#include "core/spirv/rules/values.h"

/* The grammar's classes say little about newer instructions, so each family is asked in turn. */
static bool check_unclassified(struct checker *checker, const struct inst *inst)
{
    static bool (*const families[])(struct checker *, const struct inst *) = {
        sf_spv_check_stage_instruction,
        sf_spv_check_ray,
        sf_spv_check_hint,
        sf_spv_check_kernel,
        sf_spv_check_cooperative,
        sf_spv_check_cooperative_vector,
        sf_spv_check_matrix_array,
        sf_spv_check_tensor_addressing,
        sf_spv_check_tensor,
        sf_spv_check_graph,
        sf_spv_check_image_processing,
        sf_spv_check_arithmetic,
        sf_spv_check_conversion,
    };

    for (size_t i = 0; i < SF_COUNT(families); i++)
        if (families[i](checker, inst))
            return true;
    return false;
}

static bool check_by_class(struct checker *checker, const struct inst *inst)
{
    switch (inst->entry->instruction_class) {
    case SPV_CLASS_ARITHMETIC:
        return sf_spv_check_arithmetic(checker, inst);
    case SPV_CLASS_COMPOSITE:
        return sf_spv_check_composite(checker, inst);
    case SPV_CLASS_CONVERSION:
        return sf_spv_check_conversion(checker, inst);
    case SPV_CLASS_BIT:
        return sf_spv_check_bitwise(checker, inst);
    case SPV_CLASS_BARRIER:
        return sf_spv_check_barrier(checker, inst);
    case SPV_CLASS_GROUP:
    case SPV_CLASS_NON_UNIFORM:
        return sf_spv_check_group(checker, inst);
    case SPV_CLASS_IMAGE:
    case SPV_CLASS_MEMORY:
    case SPV_CLASS_TYPE_DECLARATION:
        return sf_spv_check_image(checker, inst);
    case SPV_CLASS_RELATIONAL_AND_LOGICAL:
        sf_spv_check_logical(checker, inst);
        return true;
    case SPV_CLASS_DERIVATIVE:
        sf_spv_check_derivative(checker, inst);
        return true;
    case SPV_CLASS_ATOMIC:
        sf_spv_check_atomic(checker, inst);
        return true;
    default:
        return false;
    }
}

bool sf_spv_check_value(struct checker *checker, const struct inst *inst)
{
    if (inst->opcode == SPV_OP_EXT_INST || inst->opcode == SPV_OP_EXT_INST_WITH_FORWARD_REFS_KHR) {
        sf_spv_check_extended(checker, inst);
        return true;
    }
    return check_by_class(checker, inst) || check_unclassified(checker, inst);
}

void sf_spv_check_values_in_module(struct checker *checker)
{
    for (const struct inst *inst = checker->insts + 1; sf_spv_section_of(inst->opcode) <= SF_SPV_IMPORTS; inst++)
        if (inst->opcode == SPV_OP_EXT_INST_IMPORT)
            sf_spv_check_import(checker, inst);
    sf_spv_check_built_ins(checker);
}
