/* Building, indexing, shuffling and copying composites. */
#include "core/spirv/rules/values.h"

enum { MAX_INDEXES = 255, TENSOR_SHAPE_OPERAND = 2 };

#define UNKNOWN_COUNT UINT64_MAX
#define UNDEFINED_COMPONENT UINT32_MAX

static const struct family composite = SIMPLE_FAMILY(COMPOSITE);

/* How many members or elements a type has: 0 if it is not a composite. */
static uint64_t part_count(const struct checker *checker, const struct inst *type)
{
    uint64_t length;

    switch (type->opcode) {
    case SPV_OP_TYPE_STRUCT:
        return type->count;
    case SPV_OP_TYPE_VECTOR:
    case SPV_OP_TYPE_VECTOR_ID_EXT:
    case SPV_OP_TYPE_MATRIX:
        return type->lanes ? type->lanes : UNKNOWN_COUNT;
    case SPV_OP_TYPE_ARRAY:
        return array_length(checker, type, &length) ? length : UNKNOWN_COUNT;
    case SPV_OP_TYPE_RUNTIME_ARRAY:
    case SPV_OP_TYPE_NODE_PAYLOAD_ARRAY_AMDX:
    case SPV_OP_TYPE_COOPERATIVE_MATRIX_KHR:
    case SPV_OP_TYPE_COOPERATIVE_MATRIX_NV:
        return UNKNOWN_COUNT;
    default:
        return 0;
    }
}

static const struct inst *part_type(const struct checker *checker, const struct inst *type, uint32_t index)
{
    return is_struct(type) ? operand(checker, type, index) : type->element;
}

/* The type that the literal indexes after operand `base` select in it; NULL after an error. */
static const struct inst *follow_indexes(struct checker *checker, const struct inst *inst, uint32_t base)
{
    const struct inst *type = operand_type(checker, inst, base);
    uint32_t count = inst->count - base - 1;

    if (count == 0 || count > MAX_INDEXES) {
        report(checker, RULE_COMPOSITE_INDEX_COUNT, inst, "has %u indexes, but must have 1 to %u", count, MAX_INDEXES);
        return NULL;
    }
    for (uint32_t i = base + 1; i < inst->count; i++) {
        if (inst->operands[i] >= part_count(checker, type)) {
            report(checker, RULE_COMPOSITE_INDEX_RANGE, inst, "asks for part %u of %s, which has no such part",
                   inst->operands[i], sf_spv_describe(checker, type));
            return NULL;
        }
        type = part_type(checker, type, inst->operands[i]);
    }
    return type;
}

static bool expect_result_type(struct checker *checker, const struct inst *inst, const struct inst *type)
{
    return inst->type == type ||
           report(checker, RULE_COMPOSITE_RESULT_TYPE, inst, "the result type is %s (%%%u), but the part is %s (%%%u)",
                  sf_spv_describe(checker, inst->type), inst->type->id, sf_spv_describe(checker, type), type->id);
}

static bool expect_vector(struct checker *checker, const struct inst *inst, uint32_t index)
{
    const struct inst *type = operand_type(checker, inst, index);

    return is_vector(type) || report(checker, RULE_COMPOSITE_OPERAND_TYPE, inst, "%s is %s, but must be a vector",
                                     sf_spv_operand_name(inst, index), sf_spv_describe(checker, type));
}

static bool check_part_total(struct checker *checker, const struct inst *inst, uint64_t given, uint64_t needed)
{
    return given == needed || needed == UNKNOWN_COUNT ||
           report(checker, RULE_COMPOSITE_PART_COUNT, inst, "gives %llu parts, but %s has %llu",
                  (unsigned long long)given, sf_spv_describe(checker, inst->type), (unsigned long long)needed);
}

static bool check_vector_construct(struct checker *checker, const struct inst *inst)
{
    uint64_t given = 0;
    bool counted = true;

    if (inst->count < 2 && inst->type->opcode == SPV_OP_TYPE_VECTOR &&
        !has_capability(checker, SPV_CAPABILITY_LONG_VECTOR_EXT))
        return report(checker, RULE_COMPOSITE_PART_COUNT, inst, "a vector is built from at least 2 constituents");
    for (uint32_t i = 0; i < inst->count; i++) {
        const struct inst *type = operand_type(checker, inst, i);

        if (component_of(type) != inst->type->element)
            return report(checker, RULE_COMPOSITE_CONSTITUENT_TYPE, inst,
                          "constituent %u is %s, but must be %s or a vector of that", i, sf_spv_describe(checker, type),
                          sf_spv_describe(checker, inst->type->element));
        given += is_vector(type) ? type->lanes : 1;
        counted = counted && (!is_vector(type) || type->lanes);
    }
    return !counted || check_part_total(checker, inst, given, part_count(checker, inst->type));
}

static bool check_construct(struct checker *checker, const struct inst *inst)
{
    const struct inst *type = inst->type;
    bool replicates = inst->opcode == SPV_OP_COMPOSITE_CONSTRUCT_REPLICATE_EXT;
    uint64_t parts = is_cooperative_matrix(type) ? 1 : part_count(checker, type);

    if (replicates && type->opcode == SPV_OP_TYPE_TENSOR_ARM && type->count > TENSOR_SHAPE_OPERAND)
        parts = 1;
    if ((!parts && !is_struct(type)) || type->opcode == SPV_OP_TYPE_RUNTIME_ARRAY)
        return report(checker, RULE_COMPOSITE_RESULT_TYPE, inst, "the result type is %s, but must be a sized composite",
                      sf_spv_describe(checker, type));
    if (!replicates && is_vector(type))
        return check_vector_construct(checker, inst);
    if (!replicates && !check_part_total(checker, inst, inst->count, parts))
        return false;
    /* One operand can stand for any number of members, so each pair of types is compared once. */
    if (replicates &&
        (*memo_slot(checker, RULE_COMPOSITE_CONSTITUENT_TYPE, type->id, operand_type(checker, inst, 0)->id))++)
        return true;
    for (uint32_t i = 0; i < (is_struct(type) ? type->count : inst->count); i++)
        if (!sf_spv_expect_type(checker, RULE_COMPOSITE_CONSTITUENT_TYPE, inst, replicates ? 0 : i,
                                part_type(checker, type, i), "the type of its part of the result"))
            return false;
    return true;
}

static bool check_shuffle(struct checker *checker, const struct inst *inst)
{
    const struct inst *first = operand_type(checker, inst, 0), *second = operand_type(checker, inst, 1);
    uint64_t available = first->lanes && second->lanes ? (uint64_t)first->lanes + second->lanes : UNKNOWN_COUNT;

    if (!is_vector(inst->type))
        return sf_spv_expect_result(checker, RULE_COMPOSITE_RESULT_TYPE, inst, VECTOR);
    if (!expect_vector(checker, inst, 0) || !expect_vector(checker, inst, 1) ||
        !check_part_total(checker, inst, inst->count - 2, part_count(checker, inst->type)))
        return false;
    if (first->element != inst->type->element || second->element != inst->type->element)
        return report(checker, RULE_COMPOSITE_OPERAND_TYPE, inst,
                      "shuffles %s and %s, but both must have the result's component type",
                      sf_spv_describe(checker, first), sf_spv_describe(checker, second));
    for (uint32_t i = 2; i < inst->count; i++)
        if (inst->operands[i] >= available && inst->operands[i] != UNDEFINED_COMPONENT)
            return report(checker, RULE_COMPOSITE_INDEX_RANGE, inst, "asks for component %u, but there are only %u",
                          inst->operands[i], (uint32_t)available);
    return true;
}

static void check_insert(struct checker *checker, const struct inst *inst, uint32_t whole, uint32_t part,
                         const struct inst *expected_part)
{
    sf_spv_expect_type(checker, RULE_COMPOSITE_OPERAND_TYPE, inst, whole, inst->type, "the result type");
    sf_spv_expect_type(checker, RULE_COMPOSITE_OPERAND_TYPE, inst, part, expected_part, "the type of the part");
}

static void check_dynamic_access(struct checker *checker, const struct inst *inst)
{
    const struct inst *component = operand_type(checker, inst, 0)->element;

    if (!expect_vector(checker, inst, 0))
        return;
    if (inst->opcode == SPV_OP_VECTOR_INSERT_DYNAMIC)
        check_insert(checker, inst, 0, 1, component);
    else if (expect_result_type(checker, inst, component))
        sf_spv_expect_result(checker, RULE_COMPOSITE_RESULT_TYPE, inst, SCALAR);
    sf_spv_expect_operand(checker, RULE_COMPOSITE_OPERAND_TYPE, inst, inst->count - 1, INT | SCALAR);
}

static void check_logical_copy(struct checker *checker, const struct inst *inst)
{
    const struct inst *source = operand_type(checker, inst, 0);

    if (source == inst->type)
        report(checker, RULE_COMPOSITE_LOGICAL_COPY, inst, "the operand has the result type already");
    else if (!sf_spv_logically_match(checker, source, inst->type))
        report(checker, RULE_COMPOSITE_LOGICAL_COPY, inst, "copies %%%u to %%%u, but they differ in more than layout",
               source->id, inst->type->id);
}

bool sf_spv_check_composite(struct checker *checker, const struct inst *inst)
{
    const struct inst *part;

    switch (inst->opcode) {
    case SPV_OP_COMPOSITE_EXTRACT:
        part = follow_indexes(checker, inst, 0);
        if (part)
            expect_result_type(checker, inst, part);
        break;
    case SPV_OP_COMPOSITE_INSERT:
        part = follow_indexes(checker, inst, 1);
        if (part)
            check_insert(checker, inst, 1, 0, part);
        break;
    case SPV_OP_COMPOSITE_CONSTRUCT:
    case SPV_OP_COMPOSITE_CONSTRUCT_REPLICATE_EXT:
        check_construct(checker, inst);
        break;
    case SPV_OP_VECTOR_SHUFFLE:
        check_shuffle(checker, inst);
        break;
    case SPV_OP_VECTOR_EXTRACT_DYNAMIC:
    case SPV_OP_VECTOR_INSERT_DYNAMIC:
        check_dynamic_access(checker, inst);
        break;
    case SPV_OP_TRANSPOSE:
        sf_spv_check_signature(checker, inst, &composite, sf_spv_signature(inst->opcode));
        break;
    case SPV_OP_COPY_LOGICAL:
        check_logical_copy(checker, inst);
        break;
    case SPV_OP_COPY_OBJECT:
        if (inst->type->opcode == SPV_OP_TYPE_VOID)
            report(checker, RULE_COMPOSITE_RESULT_TYPE, inst, "there is no void object to copy");
        sf_spv_expect_type(checker, RULE_COMPOSITE_OPERAND_TYPE, inst, 0, inst->type, "the result type");
        break;
    default:
        return false;
    }
    return true;
}
