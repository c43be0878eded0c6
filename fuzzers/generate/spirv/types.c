/* A program's types. It keeps to a few, so that its values and variables can be combined with each other. */
#include "fuzzers/generate/spirv/types.h"
#include "fuzzers/generate/spirv/constants.h"

enum { MAX_LEAVES = 32 };

struct type *sf_spvgen_scalar(struct generation *gen, enum type_kind kind, uint32_t width, bool is_signed)
{
    /* OpenCL has no signed types. */
    is_signed &= !gen->is_kernel;

    struct type **slot = &gen->scalars[kind][width == 64 ? 3 : width / 16][is_signed];

    if (*slot)
        return *slot;

    struct type *type = *slot = SF_NEW(gen->arena, struct type);
    const enum sf_spv_component components[] = {
        [TYPE_BOOL] = SF_SPV_BOOL, [TYPE_INT] = is_signed ? SF_SPV_SINT : SF_SPV_UINT, [TYPE_FLOAT] = SF_SPV_FLOAT};

    *type = (struct type){
        .kind = kind,
        .sort = SORT_BOOL << kind,
        .scalar = type,
        .width = width,
        .lanes = 1,
        .is_signed = is_signed,
        .leaves = 1,
        .fits_buffers =
            width >= 32 || (width == 16 && has(gen, WITH_STORAGE16)) || (width == 8 && has(gen, WITH_STORAGE8)),
        .has_floats = kind == TYPE_FLOAT,
        .has_narrow_parts = width < 32,
        .shape = sf_spv_numeric_scalar(components[kind], width),
    };
    return type;
}

static struct type *new_composite(struct generation *gen, enum type_kind kind, struct type *const *members,
                                  uint32_t count)
{
    struct type *type = SF_NEW(gen->arena, struct type);

    *type = (struct type){.kind = kind, .sort = SORT_AGGREGATE, .count = count, .fits_buffers = true};
    for (uint32_t i = 0; i < (kind == TYPE_STRUCT ? count : 1); i++) {
        type->members[i] = members[i];
        type->leaves += members[i]->leaves * (kind == TYPE_STRUCT ? 1 : count);
        type->fits_buffers &= members[i]->fits_buffers;
        type->has_floats |= members[i]->has_floats;
        type->has_narrow_parts |= members[i]->has_narrow_parts;
    }
    return type;
}

struct type *sf_spvgen_repeat(struct generation *gen, struct type *element, uint32_t count)
{
    if (count == 1)
        return element;
    if (element->repeated[count])
        return element->repeated[count];

    bool is_matrix = element->kind == TYPE_VECTOR;
    struct type *type = new_composite(gen, is_matrix ? TYPE_MATRIX : TYPE_VECTOR, &element, count);

    type->sort = is_matrix ? SORT_MATRIX : SORT_BOOL_VECTOR << element->kind;
    type->scalar = element->scalar;
    type->width = element->width;
    type->is_signed = element->is_signed;
    type->lanes = is_matrix ? element->lanes : count;
    type->shape =
        is_matrix ? sf_spv_numeric_matrix(element->shape, count) : sf_spv_numeric_vector(element->shape, count);
    return element->repeated[count] = type;
}

struct type *sf_spvgen_floats(struct generation *gen, uint32_t lanes)
{
    return sf_spvgen_repeat(gen, sf_spvgen_scalar(gen, TYPE_FLOAT, 32, false), lanes);
}

struct type *sf_spvgen_array(struct generation *gen, struct type *element, uint32_t count)
{
    return new_composite(gen, TYPE_ARRAY, &element, count);
}

struct type *sf_spvgen_struct(struct generation *gen, struct type *const *members, uint32_t count)
{
    return new_composite(gen, TYPE_STRUCT, members, count);
}

static uint32_t choose_lanes(struct generation *gen)
{
    return chance(gen, ODDS_FAVOURITE_LANES) ? gen->favourite_lanes : between(gen, 2, 4);
}

struct type *sf_spvgen_any_type(struct generation *gen)
{
    if (gen->aggregates.count && chance(gen, ODDS_AGGREGATE_TYPE))
        return gen->aggregates.data[choose(gen, gen->aggregates.count)];

    struct type *type =
        chance(gen, ODDS_BOOLEAN_TYPE) ? gen->boolean : gen->numbers.data[choose(gen, gen->numbers.count)];

    if (type->kind != TYPE_BOOL && type->width < 32 && sometimes(gen, WITH_PACKED_ARITHMETIC, ODDS_PACKED_VECTOR))
        return sf_spvgen_repeat(gen, type, 32 / type->width);
    if (sometimes(gen, WITH_VECTORS, type->kind == TYPE_FLOAT ? ODDS_FLOAT_VECTOR : ODDS_OTHER_VECTOR))
        type = sf_spvgen_repeat(gen, type, choose_lanes(gen));
    if (type->sort == SORT_FLOAT_VECTOR && sometimes(gen, WITH_MATRICES, ODDS_MATRIX_TYPE))
        type = sf_spvgen_repeat(gen, type, choose_lanes(gen));
    return type;
}

struct type *sf_spvgen_any_integer(struct generation *gen)
{
    struct type *type = gen->numbers.data[choose(gen, gen->numbers.count)];

    return type->kind == TYPE_INT ? type : sf_spvgen_scalar(gen, TYPE_INT, 32, either(gen));
}

static struct type *any_member(struct generation *gen, uint32_t most_leaves)
{
    struct type *type = gen->aggregates.count && chance(gen, ODDS_NESTED_AGGREGATE) ? sf_vec_last(&gen->aggregates)
                                                                                    : sf_spvgen_any_type(gen);

    return type->leaves <= most_leaves ? type : gen->numbers.data[choose(gen, gen->numbers.count)];
}

static struct type *new_aggregate(struct generation *gen)
{
    if (!has(gen, WITH_STRUCTS) || sometimes(gen, WITH_ARRAYS, ODDS_ARRAY_TYPE)) {
        uint32_t length = between(gen, 1, chance(gen, ODDS_SHORT_ARRAY) ? 4 : MAX_ELEMENTS);
        struct type *array = sf_spvgen_array(gen, any_member(gen, MAX_LEAVES / length), length);

        array->has_spec_length = sometimes(gen, WITH_SPEC_LENGTHS, ODDS_SPEC_LENGTH);
        array->fits_buffers &= !array->has_spec_length;
        return array;
    }

    struct type *members[MAX_MEMBERS];
    uint32_t count = between(gen, 1, MAX_MEMBERS);

    for (uint32_t i = 0; i < count; i++)
        members[i] =
            i && chance(gen, ODDS_MEMBER_REPEATED) ? members[i - 1] : any_member(gen, 2 * MAX_LEAVES / (count + 1));
    return sf_spvgen_struct(gen, members, count);
}

static void add_numbers(struct generation *gen, enum feature feature, enum type_kind kind, uint32_t width)
{
    for (uint32_t copies = has(gen, feature) ? between(gen, 2, 4) : 0; copies > 0; copies--) {
        bool is_signed = kind == TYPE_INT && either(gen);

        sf_vec_push(gen->arena, &gen->numbers, sf_spvgen_scalar(gen, kind, width, is_signed));
    }
}

void sf_spvgen_choose_types(struct generation *gen)
{
    gen->boolean = sf_spvgen_scalar(gen, TYPE_BOOL, 0, false);
    gen->uint = sf_spvgen_scalar(gen, TYPE_INT, 32, false);
    gen->favourite_lanes = between(gen, 2, 4);
    add_numbers(gen, WITH_ALWAYS, TYPE_INT, 32);
    add_numbers(gen, WITH_INT8, TYPE_INT, 8);
    add_numbers(gen, WITH_INT16, TYPE_INT, 16);
    add_numbers(gen, WITH_PACKED_ARITHMETIC, TYPE_INT, 16);
    add_numbers(gen, WITH_INT64, TYPE_INT, 64);
    add_numbers(gen, WITH_FLOAT16, TYPE_FLOAT, 16);
    add_numbers(gen, WITH_FLOATS, TYPE_FLOAT, 32);
    add_numbers(gen, WITH_FLOAT64, TYPE_FLOAT, 64);

    /* Four levels of aggregates, a matrix and a buffer's own indices stay within MAX_INDICES. */
    for (uint32_t left = has(gen, WITH_ARRAYS) || has(gen, WITH_STRUCTS) ? between(gen, 1, 4) : 0; left > 0; left--) {
        struct type *type = new_aggregate(gen);

        sf_vec_push(gen->arena, &gen->aggregates, type);
        if (!type->has_spec_length && sometimes(gen, WITH_DUPLICATES, ODDS_DUPLICATE_TYPE)) {
            type->duplicate = sf_copy(gen->arena, type, sizeof *type);
            type->duplicate->duplicate = type;
            sf_vec_push(gen->arena, &gen->aggregates, type->duplicate);
        }
    }
}

static uint32_t declare_scalar(struct generation *gen, const struct type *type)
{
    /* By kind, and width in bytes. */
    static const uint32_t capabilities[3][9] = {
        [TYPE_INT] = {[1] = SPV_CAPABILITY_INT8, [2] = SPV_CAPABILITY_INT16, [8] = SPV_CAPABILITY_INT64},
        [TYPE_FLOAT] = {[2] = SPV_CAPABILITY_FLOAT16, [8] = SPV_CAPABILITY_FLOAT64}};

    if (type->kind == TYPE_BOOL)
        return sf_spv_bool_type(gen->module);
    if (type->width != 32)
        sf_spv_require_capability(gen->module, capabilities[type->kind][type->width / 8]);
    if (type->kind == TYPE_FLOAT)
        return sf_spv_float_type(gen->module, type->width);
    return sf_spv_int_type(gen->module, type->width, type->is_signed);
}

static uint32_t declare_length(struct generation *gen, const struct type *array)
{
    if (!array->has_spec_length)
        return sf_spvgen_literal(gen, gen->uint, array->count);
    if (!sometimes(gen, WITH_SPEC_OPERATIONS, ODDS_COMPUTED_LENGTH))
        return sf_spvgen_spec_constant(gen, gen->uint, array->count);

    uint32_t most = sf_spvgen_spec_constant(gen, gen->uint, array->count - 1);
    uint32_t one = sf_spvgen_literal(gen, gen->uint, 1);

    return sf_spv_declare(gen->module, SPV_OP_SPEC_CONSTANT_OP, gen->uint->id,
                          SF_SPV_OPERANDS(SPV_OP_I_ADD, most, one));
}

uint32_t sf_spvgen_type_id(struct generation *gen, struct type *type)
{
    uint32_t members[MAX_MEMBERS] = {0};

    if (type->id)
        return type->id;
    if (type->sort & SORT_SCALAR)
        return type->id = declare_scalar(gen, type);
    for (uint32_t i = 0; i < (type->kind == TYPE_STRUCT ? type->count : 1); i++)
        members[i] = sf_spvgen_type_id(gen, type->members[i]);
    if (type->kind == TYPE_STRUCT)
        return type->id = sf_spvgen_declare(gen, SPV_OP_TYPE_STRUCT, members, type->count);
    if (type->kind == TYPE_ARRAY) {
        type->length_id = declare_length(gen, type);
        return type->id = DECLARE(gen, SPV_OP_TYPE_ARRAY, members[0], type->length_id);
    }
    return type->id = sf_spv_intern(gen->module, type->kind == TYPE_VECTOR ? SPV_OP_TYPE_VECTOR : SPV_OP_TYPE_MATRIX, 0,
                                    SF_SPV_OPERANDS(members[0], type->count));
}

bool sf_spvgen_contains(const struct type *whole, const struct type *part)
{
    if (whole == part)
        return true;
    for (uint32_t i = 0; i < MAX_MEMBERS && whole->members[i]; i++)
        if (sf_spvgen_contains(whole->members[i], part))
            return true;
    return false;
}

uint32_t sf_spvgen_step_towards(struct generation *gen, const struct type *whole, const struct type *part)
{
    /* Favouring the first elements makes writes and reads meet. */
    uint32_t index = choose(gen, chance(gen, ODDS_EARLY_ELEMENT) ? SF_MIN(whole->count, 2) : whole->count);

    while (part && !sf_spvgen_contains(element_of(whole, index), part))
        index = (index + 1) % whole->count;
    return index;
}
