/* Pointers that are chosen at run time. A uniform block holds the device addresses, and each has a buffer to itself.
 * Variable pointers all point into the output, as the lesser of their two capabilities demands. */
#include "fuzzers/generate/spirv/addresses.h"
#include "fuzzers/generate/spirv/buffers.h"
#include "fuzzers/generate/spirv/carriers.h"
#include "fuzzers/generate/spirv/constants.h"
#include "fuzzers/generate/spirv/memory.h"
#include "fuzzers/generate/spirv/operations.h"
#include "fuzzers/generate/spirv/stages.h"
#include "fuzzers/generate/spirv/types.h"
#include "fuzzers/generate/spirv/values.h"

enum { POINTERS = 2, POINTER_BYTES = 8, POINTERS_BINDING = 5 };

static struct type *any_member(struct generation *gen)
{
    struct type *type = gen->numbers.data[choose(gen, gen->numbers.count)];

    /* So that every access is aligned to four bytes. */
    if (type->width != 32)
        type = gen->uint;
    if (sometimes(gen, WITH_VECTORS, ODDS_ADDRESSED_VECTOR))
        type = sf_spvgen_repeat(gen, type, gen->favourite_lanes);
    return sometimes(gen, WITH_ARRAYS, ODDS_ADDRESSED_ARRAY) ? sf_spvgen_array(gen, type, between(gen, 2, 4)) : type;
}

static uint32_t pointer_type(struct generation *gen)
{
    return sf_spv_pointer_type(gen->module, SPV_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER, gen->addressed->laid_out_id);
}

static void declare_pointers(struct generation *gen)
{
    struct type *members[3] = {gen->uint};

    for (size_t i = 1; i < SF_COUNT(members); i++)
        members[i] = any_member(gen);
    gen->addressed = sf_spvgen_struct(gen, members, SF_COUNT(members));
    gen->addressed->fits_buffers = false; /* no block may hold another */

    uint32_t pointee = sf_spvgen_laid_out_id(gen, gen->addressed), pointer = pointer_type(gen);
    uint32_t block = DECLARE(gen, SPV_OP_TYPE_STRUCT, pointer, pointer);

    if (chance(gen, ODDS_FORWARD_POINTER))
        sf_spv_emit(sf_spv_before(gen->module, sf_spv_def(gen->module, pointee)), SPV_OP_TYPE_FORWARD_POINTER, 0,
                    SF_SPV_OPERANDS(pointer, SPV_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER));
    DECLARE(gen, SPV_OP_DECORATE, pointee, SPV_DECORATION_BLOCK);
    DECLARE(gen, SPV_OP_DECORATE, block, SPV_DECORATION_BLOCK);
    for (uint32_t i = 0; i < POINTERS; i++)
        DECLARE(gen, SPV_OP_MEMBER_DECORATE, block, i, SPV_DECORATION_OFFSET, i * POINTER_BYTES);
    gen->pointers = sf_spvgen_resource(gen, SPV_STORAGE_CLASS_UNIFORM, block, 0, POINTERS_BINDING);
}

static uint32_t load_pointer(struct generation *gen, uint32_t member)
{
    uint32_t type = pointer_type(gen), index = sf_spvgen_literal(gen, gen->uint, member);
    uint32_t held = sf_spv_emit(gen->frame->cursor, SPV_OP_ACCESS_CHAIN,
                                sf_spv_pointer_type(gen->module, SPV_STORAGE_CLASS_UNIFORM, type),
                                SF_SPV_OPERANDS(gen->pointers, index));

    return sf_spv_emit(gen->frame->cursor, SPV_OP_LOAD, type, &held, 1);
}

/* Brings a buffer into scope. One that is there already is then reached by two pointers. */
bool sf_spvgen_follow_address(struct generation *gen)
{
    if (!gen->addressed)
        declare_pointers(gen);

    uint32_t type = pointer_type(gen), pointer = load_pointer(gen, choose(gen, POINTERS));

    if (chance(gen, ODDS_ADDRESS_CARRIED))
        pointer = sf_spvgen_carry(gen, CARGO_ADDRESS, pointer, load_pointer(gen, 0));
    if (sometimes(gen, WITH_INT64, ODDS_ADDRESS_AS_NUMBER)) {
        uint32_t number = EMIT(gen, SPV_OP_CONVERT_PTR_TO_U, sf_spvgen_scalar(gen, TYPE_INT, 64, false), pointer);

        pointer = sf_spv_emit(gen->frame->cursor, SPV_OP_CONVERT_U_TO_PTR, type, &number, 1);
    }

    struct place place = {.base = pointer,
                          .type = gen->addressed,
                          .storage_class = SPV_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER,
                          .read_only = !is_alone(gen)};

    sf_vec_push(gen->arena, &gen->frame->places, place);
    if (!place.read_only)
        sf_spvgen_write_variable(gen);
    sf_spvgen_observe_place(gen, place);
    return true;
}

/* The first of a new array of results, and a later one that is reached from it by OpPtrAccessChain. */
static void point_along_array(struct generation *gen, const struct place *element, uint32_t pointers[2])
{
    enum { LENGTH = 4 };
    struct type *array = sf_spvgen_array(gen, element->type, LENGTH);
    uint32_t whole = sf_spvgen_pointer(gen, sf_spvgen_output_place(gen, array));
    uint32_t type =
        DECLARE(gen, SPV_OP_TYPE_POINTER, element->storage_class, sf_spvgen_laid_out_id(gen, element->type));
    uint32_t start = sf_spvgen_constant_between(gen, gen->uint, 0, 1);

    DECLARE(gen, SPV_OP_DECORATE, type, SPV_DECORATION_ARRAY_STRIDE, sf_spvgen_stride(gen, array));
    pointers[0] = sf_spv_emit(gen->frame->cursor, SPV_OP_ACCESS_CHAIN, type, SF_SPV_OPERANDS(whole, start));
    pointers[1] = pointers[0];
    for (uint32_t steps = between(gen, 1, 2); steps > 0; steps--) {
        uint32_t step = either(gen) ? sf_spvgen_constant_between(gen, gen->uint, 0, 1)
                                    : sf_spvgen_value_between(gen, gen->uint, 0, 1);

        pointers[1] =
            sf_spv_emit(gen->frame->cursor, SPV_OP_PTR_ACCESS_CHAIN, type, SF_SPV_OPERANDS(pointers[1], step));
    }
}

/* Brings two results into scope, and a pointer to either. */
bool sf_spvgen_choose_pointer(struct generation *gen)
{
    struct type *type = sf_spvgen_any_type(gen);
    struct place place = {.type = type,
                          .storage_class = SPV_STORAGE_CLASS_STORAGE_BUFFER,
                          .risk = type->has_floats ? RISK_LIKELY : RISK_SURE};
    uint32_t pointers[2];

    if (!type->fits_buffers || type->sort & (SORT_MATRIX | SORT_AGGREGATE))
        return false;
    sf_spv_require_capability(gen->module, SPV_CAPABILITY_VARIABLE_POINTERS_STORAGE_BUFFER);
    if (sometimes(gen, WITH_ARRAYS, ODDS_POINTER_STEPPED))
        point_along_array(gen, &place, pointers);
    else
        for (int i = 0; i < 2; i++)
            pointers[i] = sf_spvgen_pointer(gen, sf_spvgen_output_place(gen, type));
    for (int i = 0; i < 2; i++) {
        place.base = pointers[i];
        sf_vec_push(gen->arena, &gen->frame->places, place);
    }
    place.base = sf_spvgen_carry(gen, CARGO_VARIABLE_POINTER, pointers[1], pointers[0]);
    sf_vec_push(gen->arena, &gen->frame->places, place);
    if (since(gen, 4) && chance(gen, ODDS_COMPARE_POINTERS)) {
        uint32_t opcode = either(gen) ? SPV_OP_PTR_EQUAL : SPV_OP_PTR_NOT_EQUAL;

        sf_spvgen_observe(gen, EMIT(gen, opcode, gen->boolean, place.base, pointers[0]), gen->boolean);
    }
    gen->expression.tolerance = place.risk;
    sf_spvgen_store(gen, place, sf_spvgen_update(gen, type, sf_spvgen_load(gen, place)));
    return true;
}
