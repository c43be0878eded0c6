/* Matching types against the terms of a signature, and putting terms into words. */
#include "core/spirv/signatures.h"

#include "core/spirv/module.h"
#include "core/spirv/terms.h"

static uint32_t width_trait(uint32_t width)
{
    return width == 8 ? BITS_8 : width == 16 ? BITS_16 : width == 32 ? BITS_32 : width == 64 ? BITS_64 : 0;
}

static uint32_t lane_trait(uint32_t lanes)
{
    static const uint32_t traits[] = {LANE_TERMS, LANES_1, LANES_2, LANES_3, LANES_4, [8] = LANES_8, [16] = LANES_16};

    return lanes < SF_COUNT(traits) ? traits[lanes] : 0;
}

struct sf_spv_numeric sf_spv_numeric_scalar(enum sf_spv_component component, uint32_t width)
{
    static const uint32_t traits[] = {0, BOOL, SINT, UINT, FLOAT, ENCODED_FLOAT, ENCODED_FLOAT, ENCODED_FLOAT};

    width = component == SF_SPV_BOOL ? 0 : SF_MIN(width, UINT16_MAX);
    return (struct sf_spv_numeric){.traits = traits[component] | SCALAR | LANES_1 | width_trait(width),
                                   .lanes = 1,
                                   .width = (uint16_t)width,
                                   .component = (uint8_t)component};
}

/* Gives `inner` a new form, provided that it has the form `required`. */
static struct sf_spv_numeric wrap(struct sf_spv_numeric inner, uint32_t required, uint32_t form, uint32_t lanes)
{
    if (!(inner.traits & required))
        return (struct sf_spv_numeric){0};
    inner.traits = (inner.traits & (COMPONENT_TERMS | WIDTH_TERMS)) | form | lane_trait(lanes);
    inner.lanes = lanes;
    inner.type = 0;
    return inner;
}

struct sf_spv_numeric sf_spv_numeric_vector(struct sf_spv_numeric scalar, uint32_t lanes)
{
    return wrap(scalar, SCALAR, VECTOR, lanes);
}

struct sf_spv_numeric sf_spv_numeric_matrix(struct sf_spv_numeric column, uint32_t columns)
{
    struct sf_spv_numeric matrix = wrap(column, VECTOR, MATRIX, column.lanes);

    matrix.columns = (uint8_t)SF_MIN(columns, UINT8_MAX);
    return matrix;
}

struct sf_spv_numeric sf_spv_numeric_cooperative(struct sf_spv_numeric scalar)
{
    return wrap(scalar, SCALAR, COOPERATIVE, 0);
}

struct sf_spv_numeric sf_spv_numeric_declared(uint32_t opcode, const uint32_t *operands, uint32_t count)
{
    if (opcode == SPV_OP_TYPE_BOOL)
        return sf_spv_numeric_scalar(SF_SPV_BOOL, 0);
    if (opcode == SPV_OP_TYPE_INT && count >= 2)
        return sf_spv_numeric_scalar(operands[1] ? SF_SPV_SINT : SF_SPV_UINT, operands[0]);
    if (opcode != SPV_OP_TYPE_FLOAT || count == 0)
        return (struct sf_spv_numeric){0};
    if (count == 1)
        return sf_spv_numeric_scalar(SF_SPV_FLOAT, operands[0]);
    if (operands[1] == SPV_FP_ENCODING_B_FLOAT16_KHR)
        return sf_spv_numeric_scalar(SF_SPV_BFLOAT, operands[0]);
    return sf_spv_numeric_scalar(operands[1] == SPV_FP_ENCODING_FLOAT8E4M3_EXT ? SF_SPV_FLOAT_E4M3 : SF_SPV_FLOAT_E5M2,
                                 operands[0]);
}

struct sf_spv_numeric sf_spv_numeric_of(const struct sf_spv_module *module, uint32_t type)
{
    const struct sf_spv_inst *inst = sf_spv_def(module, type), *matrix = NULL, *vector = NULL;
    struct sf_spv_numeric numeric = {0};

    if (inst && inst->opcode == SPV_OP_TYPE_MATRIX) {
        matrix = inst;
        inst = sf_spv_def(module, sf_spv_operand(inst, 0));
    }
    if (inst && inst->opcode == SPV_OP_TYPE_VECTOR) {
        vector = inst;
        inst = sf_spv_def(module, sf_spv_operand(inst, 0));
    }
    if (inst)
        numeric = sf_spv_numeric_declared(inst->opcode, inst->operands, inst->count);
    if (vector)
        numeric = sf_spv_numeric_vector(numeric, sf_spv_operand(vector, 1));
    if (matrix)
        numeric = sf_spv_numeric_matrix(numeric, sf_spv_operand(matrix, 1));
    numeric.type = type;
    return numeric;
}

uint32_t sf_spv_signature_arity(const struct sf_spv_signature *signature)
{
    uint32_t count = 0;

    while (count < SF_SPV_SIGNATURE_OPERANDS && signature->operands[count])
        count++;
    return count;
}

static bool same_component(const struct sf_spv_numeric *a, const struct sf_spv_numeric *b)
{
    return a->component == b->component && a->width == b->width;
}

static bool same_type(const struct sf_spv_numeric *a, const struct sf_spv_numeric *b)
{
    if (a->type && b->type)
        return a->type == b->type;
    return a->traits && a->traits == b->traits && same_component(a, b) && a->lanes == b->lanes &&
           a->columns == b->columns;
}

static bool same_count(uint32_t a, uint32_t b)
{
    return a == b || !a || !b;
}

static bool same_lanes(const struct sf_spv_numeric *a, const struct sf_spv_numeric *b)
{
    return same_count(a->lanes, b->lanes) && !((a->traits ^ b->traits) & (SCALAR | COOPERATIVE));
}

static bool group_allows(uint64_t terms, uint32_t traits, uint64_t group)
{
    return !(terms & group) || (terms & traits & group);
}

static uint64_t allowed_forms(uint64_t terms)
{
    if (terms & (SCALAR | VECTOR | MATRIX))
        return terms & FORM_TERMS;
    return terms & COMPONENT_TERMS ? SCALAR | VECTOR | (terms & COOPERATIVE) : 0;
}

static bool lanes_fit(uint64_t terms, const struct sf_spv_numeric *type, const struct sf_spv_numeric *result,
                      const struct sf_spv_numeric *first)
{
    if (!group_allows(terms, type->traits, LANE_TERMS) || ((terms & RESULT_LANES) && !same_lanes(type, result)) ||
        ((terms & FIRST_LANES) && !same_lanes(type, first)))
        return false;
    if (terms < RESULT_COLUMNS)
        return true;
    return (!(terms & RESULT_COLUMNS) || type->columns == result->columns) &&
           (!(terms & LANES_AS_RESULT_COLUMNS) || same_count(type->lanes, result->columns)) &&
           (!(terms & LANES_AS_FIRST_COLUMNS) || same_count(type->lanes, first->columns)) &&
           (!(terms & COLUMNS_AS_RESULT_LANES) || same_count(type->columns, result->lanes)) &&
           (!(terms & SQUARE) || type->columns == type->lanes);
}

static bool width_fits(uint64_t terms, const struct sf_spv_numeric *type, const struct sf_spv_numeric *result,
                       const struct sf_spv_numeric *first)
{
    if (!group_allows(terms, type->traits, WIDTH_TERMS) || ((terms & RESULT_WIDTH) && type->width != result->width) ||
        ((terms & FIRST_WIDTH) && type->width != first->width))
        return false;
    if ((terms & OTHER_WIDTH) && type->width == result->width &&
        (!(type->traits & ANY_FLOAT) || type->component == result->component))
        return false;
    return !(terms & RESULT_BITS) || !type->lanes || !result->lanes ||
           (uint64_t)type->lanes * type->width == (uint64_t)result->lanes * result->width;
}

enum sf_spv_fit sf_spv_terms_fit(uint64_t terms, const struct sf_spv_numeric *type, const struct sf_spv_numeric *result,
                                 const struct sf_spv_numeric *first)
{
    if (terms == RESULT_TYPE)
        return same_type(type, result) ? SF_SPV_FITS : SF_SPV_WRONG_TYPE;
    if (!group_allows(terms, type->traits, COMPONENT_TERMS) ||
        !group_allows(allowed_forms(terms), type->traits, FORM_TERMS) ||
        ((terms & RESULT_TYPE) && !same_type(type, result)) || ((terms & FIRST_TYPE) && !same_type(type, first)) ||
        ((terms & RESULT_COMPONENT) && !same_component(type, result)))
        return SF_SPV_WRONG_TYPE;
    if (!lanes_fit(terms, type, result, first))
        return SF_SPV_WRONG_LANES;
    return width_fits(terms, type, result, first) ? SF_SPV_FITS : SF_SPV_WRONG_WIDTH;
}

bool sf_spv_signature_accepts(const struct sf_spv_signature *signature, struct sf_spv_numeric result,
                              const struct sf_spv_numeric *operands, uint32_t count)
{
    if (count != sf_spv_signature_arity(signature) ||
        sf_spv_terms_fit(signature->result, &result, &result, &result) != SF_SPV_FITS)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (sf_spv_terms_fit(signature->operands[i], &operands[i], &result, &operands[0]) != SF_SPV_FITS)
            return false;
    return true;
}

struct phrase {
    uint64_t terms;
    const char *words;
};

/* Adds the phrases whose terms are all present. Earlier ones use up their terms. */
static void add_phrases(struct sf_text *text, uint64_t terms, const struct phrase *phrases, const char *before,
                        const char *between, const char *after)
{
    bool any = false;

    for (; phrases->words; phrases++) {
        if ((terms & phrases->terms) != phrases->terms)
            continue;
        sf_text_add(text, any ? between : before);
        sf_text_add(text, phrases->words);
        terms &= ~phrases->terms;
        any = true;
    }
    if (any)
        sf_text_add(text, after);
}

const char *sf_spv_describe_terms(struct sf_arena *arena, uint64_t terms)
{
    static const struct phrase widths[] = {{BITS_8, "8"}, {BITS_16, "16"}, {BITS_32, "32"}, {BITS_64, "64"}, {0}};
    static const struct phrase components[] = {{BOOL, "boolean"},
                                               {INT, "integer"},
                                               {SINT, "signed integer"},
                                               {UINT, "unsigned integer"},
                                               {ANY_FLOAT, "float"},
                                               {FLOAT, "IEEE float"},
                                               {0}};
    static const struct phrase forms[] = {{SCALAR, "scalar"}, {VECTOR, "vector"}, {MATRIX, "matrix"}, {0}};
    static const struct phrase lanes[] = {
        {LANES_1, "1"}, {LANES_2, "2"}, {LANES_3, "3"}, {LANES_4, "4"}, {LANES_8, "8"}, {LANES_16, "16"}, {0}};
    static const struct phrase relations[] = {{RESULT_COMPONENT, "the result's component type"},
                                              {RESULT_LANES, "the result's component count"},
                                              {RESULT_WIDTH, "the result's bit width"},
                                              {OTHER_WIDTH, "another bit width than the result"},
                                              {RESULT_BITS, "as many bits as the result"},
                                              {FIRST_LANES, "the first operand's component count"},
                                              {FIRST_WIDTH, "the first operand's bit width"},
                                              {RESULT_COLUMNS, "the result's column count"},
                                              {LANES_AS_RESULT_COLUMNS, "a row per column of the result"},
                                              {LANES_AS_FIRST_COLUMNS, "a row per column of the first operand"},
                                              {COLUMNS_AS_RESULT_LANES, "a column per row of the result"},
                                              {SQUARE, "as many columns as rows"},
                                              {0}};
    struct sf_text text = {.arena = arena};

    if (terms & (RESULT_TYPE | FIRST_TYPE))
        return terms & RESULT_TYPE ? "the result type" : "the first operand's type";
    add_phrases(&text, terms, widths, "", "- or ", "-bit ");
    add_phrases(&text, terms, components, "", " or ", " ");
    add_phrases(&text, allowed_forms(terms), forms, "", " or ", "");
    add_phrases(&text, terms, lanes, " of ", " or ", " components");
    add_phrases(&text, terms, relations, " with ", " and ", "");
    return sf_printf(arena, "%s %s", strchr("8iIu", *sf_text_string(&text)) ? "an" : "a", sf_text_string(&text));
}
