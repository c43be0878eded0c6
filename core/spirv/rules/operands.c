/* Checks results and operands against the terms of a table row, and words the complaints. */
#include "core/spirv/rules/values.h"

#define NUMERIC_TERMS (TERM(FIRST_FREE_TERM) - 1)

/* clang-format off */
static const struct {
    uint32_t count, classes[5];
} storage_sets[STORAGE_SET_COUNT] = {
#define CLASS(name) SPV_STORAGE_CLASS_##name
    [INPUT_STORAGE]      = {1, {CLASS(INPUT)}},
    [GENERIC_STORAGE]    = {1, {CLASS(GENERIC)}},
    [SPECIFIC_STORAGE]   = {3, {CLASS(WORKGROUP), CLASS(CROSS_WORKGROUP), CLASS(FUNCTION)}},
    [KERNEL_WRITABLE]    = {4, {CLASS(WORKGROUP), CLASS(CROSS_WORKGROUP), CLASS(FUNCTION), CLASS(GENERIC)}},
    [KERNEL_READABLE]    = {5, {CLASS(WORKGROUP), CLASS(CROSS_WORKGROUP), CLASS(FUNCTION), CLASS(GENERIC),
                                CLASS(UNIFORM_CONSTANT)}},
    [GLOBAL_STORAGE]     = {1, {CLASS(CROSS_WORKGROUP)}},
    [GLOBAL_OR_LOCAL]    = {2, {CLASS(WORKGROUP), CLASS(CROSS_WORKGROUP)}},
    [RAY_PAYLOADS]       = {2, {CLASS(RAY_PAYLOAD_KHR), CLASS(INCOMING_RAY_PAYLOAD_KHR)}},
    [CALLABLE_DATA]      = {2, {CLASS(CALLABLE_DATA_KHR), CLASS(INCOMING_CALLABLE_DATA_KHR)}},
    [HIT_ATTRIBUTES_NV]  = {1, {CLASS(HIT_OBJECT_ATTRIBUTE_NV)}},
    [HIT_ATTRIBUTES_EXT] = {1, {CLASS(HIT_OBJECT_ATTRIBUTE_EXT)}},
    [TASK_PAYLOAD]       = {1, {CLASS(TASK_PAYLOAD_WORKGROUP_EXT)}},
    [SHARED_BUFFERS]     = {3, {CLASS(WORKGROUP), CLASS(STORAGE_BUFFER), CLASS(PHYSICAL_STORAGE_BUFFER)}},
#undef CLASS
};
/* clang-format on */

static uint32_t storage_set_of(uint64_t terms)
{
    return terms >> STORAGE_SHIFT & 15;
}

static uint32_t array_length_of(uint64_t terms)
{
    return terms >> ARRAY_SHIFT & 3;
}

static bool storage_set_has(uint32_t set, uint32_t storage_class)
{
    for (uint32_t i = 0; i < storage_sets[set].count; i++)
        if (storage_sets[set].classes[i] == storage_class)
            return true;
    return set == ANY_STORAGE;
}

static bool is_extended(const struct inst *inst)
{
    return inst->opcode == SPV_OP_EXT_INST || inst->opcode == SPV_OP_EXT_INST_WITH_FORWARD_REFS_KHR;
}

static uint32_t first_argument(const struct inst *inst)
{
    return is_extended(inst) ? 2 : 0;
}

struct sf_spv_numeric sf_spv_numeric_type(const struct inst *type)
{
    bool matrix = type->opcode == SPV_OP_TYPE_MATRIX, cooperative = is_cooperative_matrix(type);
    const struct inst *column = matrix || cooperative ? type->element : type, *scalar = component_of(column);
    struct sf_spv_numeric numeric = sf_spv_numeric_declared(scalar->opcode, scalar->operands, scalar->count);

    if (column != scalar)
        numeric = sf_spv_numeric_vector(numeric, column->lanes);
    if (matrix)
        numeric = sf_spv_numeric_matrix(numeric, type->lanes);
    if (cooperative)
        numeric = sf_spv_numeric_cooperative(numeric);
    numeric.type = type->id ? type->id : UINT32_MAX;
    return numeric;
}

static bool is_size_t(const struct checker *checker, const struct inst *type)
{
    return is_int(type) && (checker->addressing_model == SPV_ADDRESSING_MODEL_PHYSICAL32   ? type->width == 32
                            : checker->addressing_model == SPV_ADDRESSING_MODEL_PHYSICAL64 ? type->width == 64
                                                                                           : false);
}

static enum sf_spv_fit fit(const struct checker *checker, const struct inst *type, uint64_t terms,
                           const struct sf_spv_numeric *result, const struct sf_spv_numeric *first)
{
    uint64_t length;

    if (terms & POINTER) {
        if (!is_pointer(type) || !storage_set_has(storage_set_of(terms), storage_class_of(type)))
            return SF_SPV_WRONG_TYPE;
        if (type->opcode == SPV_OP_TYPE_UNTYPED_POINTER_KHR)
            return SF_SPV_FITS;
        type = type->element;
    }
    if (array_length_of(terms)) {
        if (!array_length(checker, type, &length) || length != array_length_of(terms))
            return SF_SPV_WRONG_TYPE;
        type = type->element;
    }
    if ((terms >> OPAQUE_SHIFT && type->opcode != terms >> OPAQUE_SHIFT) ||
        ((terms & SIZE_T) && !is_size_t(checker, type)) || ((terms & FOUR_COLUMNS) && type->lanes != 4))
        return SF_SPV_WRONG_TYPE;
    if (!(terms & NUMERIC_TERMS))
        return SF_SPV_FITS;

    struct sf_spv_numeric numeric = sf_spv_numeric_type(type);

    return sf_spv_terms_fit(terms & NUMERIC_TERMS, &numeric, result ? result : &numeric, first ? first : &numeric);
}

bool sf_spv_type_is(const struct checker *checker, const struct inst *type, uint64_t terms)
{
    return fit(checker, type, terms, NULL, NULL) == SF_SPV_FITS;
}

const char *sf_spv_expected(struct checker *checker, uint64_t terms)
{
    struct sf_text text = {.arena = checker->arena};
    uint32_t set = storage_set_of(terms);

    if (!sf_report_wants_text(checker->report))
        return "";
    if (terms & POINTER) {
        sf_text_add(&text, "a pointer");
        for (uint32_t i = 0; i < storage_sets[set].count; i++)
            sf_text_printf(&text, " %s %s", i ? "or" : "into",
                           sf_spv_enumerant_name(SPV_KIND_STORAGE_CLASS, storage_sets[set].classes[i]));
        if (terms & NUMERIC_TERMS || terms >> OPAQUE_SHIFT)
            sf_text_add(&text, " to ");
    }
    if (array_length_of(terms))
        sf_text_printf(&text, "an array of %u, each ", array_length_of(terms));
    if (terms >> OPAQUE_SHIFT)
        sf_text_printf(&text, "an %s", sf_spv_opcode_name(terms >> OPAQUE_SHIFT));
    if (terms & SIZE_T)
        sf_text_add(&text, "an integer as wide as the addresses of a physical addressing model");
    if (terms & NUMERIC_TERMS)
        sf_text_add(&text, sf_spv_describe_terms(checker->arena, terms & NUMERIC_TERMS));
    if (terms & FOUR_COLUMNS)
        sf_text_add(&text, " in each of 4 columns");
    return sf_text_string(&text);
}

/* The grammar's entry for an extended instruction if it has one, or else for the opcode. */
static const struct sf_spv_entry *entry_of(const struct inst *inst)
{
    const struct sf_spv_entry *entry =
        is_extended(inst) ? sf_spv_by_value(&sf_spv_sets[inst->set], inst->operands[1]) : NULL;

    return entry ? entry : inst->entry;
}

const char *sf_spv_operand_name(const struct inst *inst, uint32_t index)
{
    const struct sf_spv_entry *entry = index < first_argument(inst) ? inst->entry : entry_of(inst);

    if (entry != inst->entry)
        index -= first_argument(inst);
    if (!entry->operand_count)
        return "an operand";
    if (index < entry->operand_count)
        return entry->operands[index].name;
    return entry->operands[entry->operand_count - 1].quantifier == SF_SPV_ANY
               ? entry->operands[entry->operand_count - 1].name
               : "an optional operand";
}

static bool complain_of_result(struct checker *checker, enum rule rule, const struct inst *inst, uint64_t terms)
{
    return report(checker, rule, inst, "the result type is %s, but must be %s", sf_spv_describe(checker, inst->type),
                  sf_spv_expected(checker, terms));
}

bool sf_spv_expect_result(struct checker *checker, enum rule rule, const struct inst *inst, uint64_t terms)
{
    return sf_spv_type_is(checker, inst->type, terms) || complain_of_result(checker, rule, inst, terms);
}

bool sf_spv_expect_type(struct checker *checker, enum rule rule, const struct inst *inst, uint32_t index,
                        const struct inst *type, const char *role)
{
    const struct inst *found = operand_type(checker, inst, index);

    return (found == type && exists(found)) ||
           report(checker, rule, inst, "%s is %s (%%%u), but must have %s, %s (%%%u)", sf_spv_operand_name(inst, index),
                  sf_spv_describe(checker, found), found->id, role, sf_spv_describe(checker, type), type->id);
}

static bool check_operand(struct checker *checker, const struct inst *inst, const struct family *family, uint32_t index,
                          uint64_t terms, const struct sf_spv_numeric *result)
{
    const struct inst *value = operand(checker, inst, index);
    struct sf_spv_numeric first;
    bool relative = terms & (FIRST_TYPE | FIRST_WIDTH | FIRST_LANES | LANES_AS_FIRST_COLUMNS);

    if (terms == RESULT_TYPE)
        return sf_spv_expect_type(checker, family->operand, inst, index, inst->type, "the result type");
    if (terms & (ANYTHING | EXECUTION_SCOPE | MEMORY_SCOPE | SEMANTICS))
        return terms & EXECUTION_SCOPE ? sf_spv_check_execution_scope(checker, inst, index)
               : terms & MEMORY_SCOPE  ? sf_spv_check_memory_scope(checker, inst, index)
               : terms & SEMANTICS     ? sf_spv_check_semantics(checker, inst, index)
                                       : true;
    if (relative)
        first = sf_spv_numeric_type(operand_type(checker, inst, first_argument(inst)));

    enum sf_spv_fit outcome = fit(checker, value->type, terms, result, relative ? &first : NULL);
    enum rule rule = outcome == SF_SPV_WRONG_LANES   ? family->lanes
                     : outcome == SF_SPV_WRONG_WIDTH ? family->width
                                                     : family->operand;

    if (outcome != SF_SPV_FITS)
        return report(checker, rule, inst, "%s is %s, but must be %s", sf_spv_operand_name(inst, index),
                      sf_spv_describe(checker, value->type), sf_spv_expected(checker, terms));
    if (((terms & CONSTANT) && !is_constant(value)) || ((terms & VARIABLE) && !is_variable(value)))
        return report(checker, rule, inst, "%s comes from %s, but must be a %s", sf_spv_operand_name(inst, index),
                      name_of(value), terms & CONSTANT ? "constant" : "variable");
    return true;
}

bool sf_spv_expect_operand(struct checker *checker, enum rule rule, const struct inst *inst, uint32_t index,
                           uint64_t terms)
{
    struct sf_spv_numeric result = sf_spv_numeric_type(inst->type);

    return index >= inst->count ||
           check_operand(checker, inst, &(struct family)ONE_RULE_FAMILY(rule), index, terms, &result);
}

static bool check_terms(struct checker *checker, const struct inst *inst, const struct family *family,
                        uint64_t result_terms, const uint64_t *operands, uint32_t count)
{
    struct sf_spv_numeric result = sf_spv_numeric_type(inst->type);
    uint32_t first = first_argument(inst);

    if (result_terms & ~NUMERIC_TERMS ? !sf_spv_type_is(checker, inst->type, result_terms)
                                      : sf_spv_terms_fit(result_terms, &result, &result, &result) != SF_SPV_FITS)
        return complain_of_result(checker, family->result, inst, result_terms);
    for (uint32_t i = 0; i < count && operands[i] && first + i < inst->count; i++) {
        if (operands[i] == RESULT_TYPE && operand_type(checker, inst, first + i) == inst->type)
            continue;
        if (!check_operand(checker, inst, family, first + i, operands[i], &result))
            return false;
    }
    return true;
}

bool sf_spv_check_signature(struct checker *checker, const struct inst *inst, const struct family *family,
                            const struct sf_spv_signature *signature)
{
    return check_terms(checker, inst, family, signature->result, signature->operands, SF_SPV_SIGNATURE_OPERANDS) &&
           (!is_cooperative_matrix(inst->type) || sf_spv_check_matrix_shapes(checker, inst));
}

bool sf_spv_check_row(struct checker *checker, const struct inst *inst, const struct family *family,
                      const struct row *row)
{
    return check_terms(checker, inst, family, row->result, row->operands, ROW_OPERANDS) &&
           (!row->models ||
            sf_spv_require_models(checker, family->stage, inst, row->models, NULL, entry_of(inst)->name));
}

const struct row *sf_spv_find_row(const struct row *rows, size_t count, uint32_t opcode)
{
    for (size_t i = 0; i < count; i++)
        if (rows[i].opcode == opcode)
            return &rows[i];
    return NULL;
}
