/* Atomics: the type in memory, where that memory is, and the capabilities that the type needs. */
#include "core/spirv/rules/values.h"

enum { POINTER_OPERAND, SCOPE_OPERAND, SEMANTICS_OPERAND };

static bool is_flag(const struct inst *inst)
{
    return inst->opcode == SPV_OP_ATOMIC_FLAG_TEST_AND_SET || inst->opcode == SPV_OP_ATOMIC_FLAG_CLEAR;
}

static uint64_t data_terms(const struct checker *checker, const struct inst *inst, const struct inst *data)
{
    bool half_vector = is_vector(data) && has_capability(checker, SPV_CAPABILITY_ATOMIC_FLOAT16_VECTOR_NV);
    uint64_t half_vectors = FLOAT | VECTOR | BITS_16 | LANES_2 | LANES_4;

    switch (inst->opcode) {
    case SPV_OP_ATOMIC_LOAD:
    case SPV_OP_ATOMIC_STORE:
        return INT | FLOAT | SCALAR;
    case SPV_OP_ATOMIC_EXCHANGE:
        return half_vector ? half_vectors : INT | FLOAT | SCALAR;
    case SPV_OP_ATOMIC_F_ADD_EXT:
    case SPV_OP_ATOMIC_F_MIN_EXT:
    case SPV_OP_ATOMIC_F_MAX_EXT:
        return half_vector ? half_vectors : FLOAT | SCALAR;
    default:
        return is_flag(inst) ? INT32 : INT | SCALAR;
    }
}

static bool check_data_capability(struct checker *checker, const struct inst *inst, const struct inst *data)
{
    static const enum spv_capability float_capabilities[2][3] = {
        {SPV_CAPABILITY_ATOMIC_FLOAT16_MIN_MAX_EXT, SPV_CAPABILITY_ATOMIC_FLOAT32_MIN_MAX_EXT,
         SPV_CAPABILITY_ATOMIC_FLOAT64_MIN_MAX_EXT},
        {SPV_CAPABILITY_ATOMIC_FLOAT16_ADD_EXT, SPV_CAPABILITY_ATOMIC_FLOAT32_ADD_EXT,
         SPV_CAPABILITY_ATOMIC_FLOAT64_ADD_EXT}};
    enum spv_capability needed;

    if (is_int(data) && data->width == 64)
        needed = SPV_CAPABILITY_INT64_ATOMICS;
    else if (is_float(data) && inst->opcode >= SPV_OP_ATOMIC_F_MIN_EXT)
        needed = float_capabilities[inst->opcode == SPV_OP_ATOMIC_F_ADD_EXT][SF_MIN(data->width / 32, 2)];
    else
        return true;
    return has_capability(checker, needed) ||
           report(checker, RULE_ATOMIC_CAPABILITY, inst, "works on %s, which needs the %s capability",
                  sf_spv_describe(checker, data), sf_spv_enumerant_name(SPV_KIND_CAPABILITY, needed));
}

static bool allows_atomics(const struct checker *checker, uint32_t storage_class)
{
    bool shader = has_capability(checker, SPV_CAPABILITY_SHADER);

    switch (storage_class) {
    case SPV_STORAGE_CLASS_WORKGROUP:
        return true;
    case SPV_STORAGE_CLASS_UNIFORM:
    case SPV_STORAGE_CLASS_STORAGE_BUFFER:
    case SPV_STORAGE_CLASS_IMAGE:
    case SPV_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER:
    case SPV_STORAGE_CLASS_TASK_PAYLOAD_WORKGROUP_EXT:
        return !checker->opencl;
    case SPV_STORAGE_CLASS_ATOMIC_COUNTER:
        return !checker->opencl && !checker->vulkan;
    case SPV_STORAGE_CLASS_CROSS_WORKGROUP:
        return !checker->vulkan;
    case SPV_STORAGE_CLASS_GENERIC:
        return !checker->vulkan && !(checker->opencl && checker->options->env->api_version < SF_VERSION(2, 0));
    case SPV_STORAGE_CLASS_FUNCTION:
        return !shader;
    default:
        return false;
    }
}

static bool check_types(struct checker *checker, const struct inst *inst, const struct inst *pointer,
                        uint32_t first_value)
{
    const struct inst *data = pointer->element;

    /* Through an untyped pointer, the instruction says what is in memory. */
    if (!exists(data) && !is_flag(inst))
        data = exists(inst->type) ? inst->type : operand_type(checker, inst, first_value);

    uint64_t terms = data_terms(checker, inst, data);

    if (!sf_spv_type_is(checker, data, terms))
        return report(checker, RULE_ATOMIC_DATA_TYPE, inst, "works on %s, but must work on %s",
                      sf_spv_describe(checker, data), sf_spv_expected(checker, terms));
    if (inst->opcode == SPV_OP_ATOMIC_FLAG_TEST_AND_SET)
        return sf_spv_expect_result(checker, RULE_ATOMIC_VALUE_TYPE, inst, BOOLEAN);
    if (exists(inst->type) && inst->type != data)
        return report(checker, RULE_ATOMIC_VALUE_TYPE, inst, "the result type is %s, but the pointer is to %s",
                      sf_spv_describe(checker, inst->type), sf_spv_describe(checker, data));
    for (uint32_t i = first_value; i < inst->count; i++)
        if (!sf_spv_expect_type(checker, RULE_ATOMIC_VALUE_TYPE, inst, i, data, "the type in memory"))
            return false;
    return check_data_capability(checker, inst, data);
}

void sf_spv_check_atomic(struct checker *checker, const struct inst *inst)
{
    const struct inst *pointer = operand_type(checker, inst, POINTER_OPERAND);
    bool compares = operand_kind(checker, inst, SEMANTICS_OPERAND + 1) == SPV_KIND_ID_MEMORY_SEMANTICS;
    uint32_t first_value = SEMANTICS_OPERAND + 1 + compares;

    if (!sf_spv_expect_operand(checker, RULE_ATOMIC_DATA_TYPE, inst, POINTER_OPERAND, POINTER) ||
        !check_types(checker, inst, pointer, first_value))
        return;
    if (!allows_atomics(checker, storage_class_of(pointer)))
        report(checker, RULE_ATOMIC_STORAGE_CLASS, inst, "%s memory has no atomics in this environment",
               sf_spv_enumerant_name(SPV_KIND_STORAGE_CLASS, storage_class_of(pointer)));
    sf_spv_check_memory_scope(checker, inst, SCOPE_OPERAND);
    for (uint32_t i = SEMANTICS_OPERAND; i < first_value; i++)
        sf_spv_check_semantics(checker, inst, i);
}
