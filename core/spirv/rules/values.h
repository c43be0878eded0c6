/* What the families of value instructions share: tables of operand terms, and each family's entry. */
#ifndef SF_SPIRV_RULES_VALUES_H
#define SF_SPIRV_RULES_VALUES_H

#include "core/spirv/rules/checker.h"
#include "core/spirv/signatures.h"
#include "core/spirv/terms.h"

/* Terms beyond those of numeric signatures. */
#define POINTER TERM(FIRST_FREE_TERM) /* the other terms describe the pointee, if the pointer is typed */
#define CONSTANT TERM(FIRST_FREE_TERM + 1)
#define VARIABLE TERM(FIRST_FREE_TERM + 2)
#define SIZE_T TERM(FIRST_FREE_TERM + 3) /* an integer as wide as an address */
#define EXECUTION_SCOPE TERM(FIRST_FREE_TERM + 4)
#define MEMORY_SCOPE TERM(FIRST_FREE_TERM + 5)
#define SEMANTICS TERM(FIRST_FREE_TERM + 6)
#define ANYTHING TERM(FIRST_FREE_TERM + 7) /* a literal, or an operand that code checks */
#define FOUR_COLUMNS TERM(FIRST_FREE_TERM + 8)

enum { ARRAY_SHIFT = FIRST_FREE_TERM + 9, STORAGE_SHIFT = ARRAY_SHIFT + 2, OPAQUE_SHIFT = STORAGE_SHIFT + 4 };

#define ARRAY_OF(length) ((uint64_t)(length) << ARRAY_SHIFT) /* 2 or 3; the other terms describe the element */
#define IN(storage_set) (POINTER | (uint64_t)(storage_set) << STORAGE_SHIFT)
#define OPAQUE(type) ((uint64_t)SPV_OP_TYPE_##type << OPAQUE_SHIFT)

#define BOOLEAN (BOOL | SCALAR)
#define UVEC4 (UINT | VECTOR | BITS_32 | LANES_4)
#define MAT4X3 (FLOAT | MATRIX | BITS_32 | LANES_3 | FOUR_COLUMNS)

enum storage_set {
    ANY_STORAGE,
    INPUT_STORAGE,
    GENERIC_STORAGE,
    SPECIFIC_STORAGE, /* what a generic pointer can point into */
    KERNEL_WRITABLE,
    KERNEL_READABLE,
    GLOBAL_STORAGE,
    GLOBAL_OR_LOCAL,
    RAY_PAYLOADS,
    CALLABLE_DATA,
    HIT_ATTRIBUTES_NV,
    HIT_ATTRIBUTES_EXT,
    TASK_PAYLOAD,
    SHARED_BUFFERS,
    STORAGE_SET_COUNT
};

/* The rules that a family's rows report. */
struct family {
    enum rule result, operand, lanes, width, stage;
};

#define SIMPLE_FAMILY(name)                                                                                           \
    {                                                                                                                 \
        RULE_##name##_RESULT_TYPE, RULE_##name##_OPERAND_TYPE, RULE_##name##_OPERAND_TYPE, RULE_##name##_OPERAND_TYPE \
    }
#define STAGED_FAMILY(name)                                                                                            \
    {                                                                                                                  \
        RULE_##name##_RESULT_TYPE, RULE_##name##_OPERAND_TYPE, RULE_##name##_OPERAND_TYPE, RULE_##name##_OPERAND_TYPE, \
            RULE_##name##_STAGE                                                                                        \
    }
#define ONE_RULE_FAMILY(rule)        \
    {                                \
        rule, rule, rule, rule, rule \
    }
#define NUMERIC_FAMILY(name)                                                                                           \
    {                                                                                                                  \
        RULE_##name##_RESULT_TYPE, RULE_##name##_OPERAND_TYPE, RULE_##name##_OPERAND_SIZE, RULE_##name##_OPERAND_WIDTH \
    }

enum { ROW_OPERANDS = 15 };

struct row {
    uint32_t opcode; /* or the number of an extended instruction */
    uint64_t result; /* 0 for none */
    uint64_t operands[ROW_OPERANDS];
    uint32_t models; /* 0 for all */
};

/* NULL when the table has no row for the opcode. */
const struct row *sf_spv_find_row(const struct row *rows, size_t count, uint32_t opcode);

#define find_row(rows, opcode) sf_spv_find_row(rows, SF_COUNT(rows), opcode)

/* These give true when all is well. Optional operands that are absent pass. In an extended instruction, a row's first
 * operand is the one after the instruction's number; indices always count from the first operand word. */
bool sf_spv_check_row(struct checker *checker, const struct inst *inst, const struct family *family,
                      const struct row *row);
bool sf_spv_check_signature(struct checker *checker, const struct inst *inst, const struct family *family,
                            const struct sf_spv_signature *signature);
bool sf_spv_expect_result(struct checker *checker, enum rule rule, const struct inst *inst, uint64_t terms);
bool sf_spv_expect_operand(struct checker *checker, enum rule rule, const struct inst *inst, uint32_t index,
                           uint64_t terms);

/* That an operand has exactly this type; `role` says where the type comes from. */
bool sf_spv_expect_type(struct checker *checker, enum rule rule, const struct inst *inst, uint32_t index,
                        const struct inst *type, const char *role);

/* For terms with no relation. */
bool sf_spv_type_is(const struct checker *checker, const struct inst *type, uint64_t terms);

struct sf_spv_numeric sf_spv_numeric_type(const struct inst *type);
const char *sf_spv_expected(struct checker *checker, uint64_t terms) __attribute__((cold));
const char *sf_spv_operand_name(const struct inst *inst, uint32_t index) __attribute__((cold));

static inline bool is_constant(const struct inst *inst)
{
    return sf_spv_is_constant(inst->opcode);
}

static inline bool int_operand(const struct checker *checker, const struct inst *inst, uint32_t index, uint64_t *value)
{
    return int_value(operand(checker, inst, index), value);
}

/* Whether two ids are constants with known and different values. */
static inline bool known_to_differ(const struct inst *first, const struct inst *second)
{
    uint64_t first_value, second_value;

    return int_value(first, &first_value) && int_value(second, &second_value) && first_value != second_value;
}

/* A function named by an operand, as its OpTypeFunction; nothing if the operand is not a function. */
static inline const struct inst *function_type_of(const struct checker *checker, const struct inst *function)
{
    return function->opcode == SPV_OP_FUNCTION ? operand(checker, function, 1) : &sf_spv_nothing;
}

/* The families. Those that give a bool say whether they have rules for the instruction. */
void sf_spv_check_logical(struct checker *checker, const struct inst *inst);
void sf_spv_check_derivative(struct checker *checker, const struct inst *inst);
bool sf_spv_check_arithmetic(struct checker *checker, const struct inst *inst);
bool sf_spv_check_bitwise(struct checker *checker, const struct inst *inst);
bool sf_spv_check_conversion(struct checker *checker, const struct inst *inst);
bool sf_spv_check_composite(struct checker *checker, const struct inst *inst);
bool sf_spv_check_image(struct checker *checker, const struct inst *inst);
bool sf_spv_check_image_processing(struct checker *checker, const struct inst *inst);
void sf_spv_check_atomic(struct checker *checker, const struct inst *inst);
bool sf_spv_check_barrier(struct checker *checker, const struct inst *inst);
bool sf_spv_check_group(struct checker *checker, const struct inst *inst);
bool sf_spv_check_ray(struct checker *checker, const struct inst *inst);
bool sf_spv_check_stage_instruction(struct checker *checker, const struct inst *inst);
bool sf_spv_check_kernel(struct checker *checker, const struct inst *inst);
bool sf_spv_check_hint(struct checker *checker, const struct inst *inst);
bool sf_spv_check_cooperative(struct checker *checker, const struct inst *inst);
bool sf_spv_check_cooperative_vector(struct checker *checker, const struct inst *inst);
bool sf_spv_check_matrix_array(struct checker *checker, const struct inst *inst);
bool sf_spv_check_tensor_addressing(struct checker *checker, const struct inst *inst);
bool sf_spv_check_tensor(struct checker *checker, const struct inst *inst);
bool sf_spv_check_graph(struct checker *checker, const struct inst *inst);
void sf_spv_check_import(struct checker *checker, const struct inst *inst);
void sf_spv_check_extended(struct checker *checker, const struct inst *inst);
void sf_spv_check_opencl_std(struct checker *checker, const struct inst *inst);
void sf_spv_check_debug_info(struct checker *checker, const struct inst *inst);
void sf_spv_check_reflection(struct checker *checker, const struct inst *inst);
void sf_spv_check_built_ins(struct checker *checker);

/* Parts that several families use. They give true when all is well. */
bool sf_spv_check_semantics(struct checker *checker, const struct inst *inst, uint32_t index);
bool sf_spv_require_derivatives(struct checker *checker, enum rule rule, const struct inst *inst);

/* That the cooperative matrix operands of an element-wise instruction have the shape of its result. */
bool sf_spv_check_matrix_shapes(struct checker *checker, const struct inst *inst);

/* For the few extensions that add nothing to the grammar, so that has_extension() does not know them. */
bool sf_spv_declares_extension(struct checker *checker, const char *name);

/* The number that ends the import name of an extended instruction's set; 0 if it ends otherwise. */
uint32_t sf_spv_set_version(struct checker *checker, const struct inst *import);

#endif
