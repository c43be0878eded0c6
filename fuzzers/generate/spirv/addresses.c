/* Buffers that are reached by device address. A uniform block holds the pointers, and each has a buffer to itself. */
#include "fuzzers/generate/spirv/addresses.h"
#include "fuzzers/generate/spirv/buffers.h"
#include "fuzzers/generate/spirv/constants.h"
#include "fuzzers/generate/spirv/memory.h"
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

static uint32_t through_variable(struct generation *gen, uint32_t pointer)
{
    uint32_t type = pointer_type(gen);
    uint32_t variable = sf_spv_emit(sf_spv_behind(gen->module, gen->frame->entry_label), SPV_OP_VARIABLE,
                                    sf_spv_pointer_type(gen->module, SPV_STORAGE_CLASS_FUNCTION, type),
                                    SF_SPV_OPERANDS(SPV_STORAGE_CLASS_FUNCTION));

    DECLARE(gen, SPV_OP_DECORATE, variable, SPV_DECORATION_ALIASED_POINTER);
    EMIT(gen, SPV_OP_STORE, NULL, variable, pointer);
    return sf_spv_emit(gen->frame->cursor, SPV_OP_LOAD, type, &variable, 1);
}

/* Brings a buffer into scope. One that is there already is then reached by two pointers. */
bool sf_spvgen_follow_address(struct generation *gen)
{
    if (!gen->addressed)
        declare_pointers(gen);

    uint32_t type = pointer_type(gen), pointer = load_pointer(gen, choose(gen, POINTERS));

    if (chance(gen, ODDS_ADDRESS_SELECTED)) {
        uint32_t other = load_pointer(gen, 0);

        pointer = sf_spv_emit(gen->frame->cursor, SPV_OP_SELECT, type,
                              SF_SPV_OPERANDS(sf_spvgen_condition(gen), pointer, other));
    }
    if (sometimes(gen, WITH_INT64, ODDS_ADDRESS_AS_NUMBER)) {
        uint32_t number = EMIT(gen, SPV_OP_CONVERT_PTR_TO_U, sf_spvgen_scalar(gen, TYPE_INT, 64, false), pointer);

        pointer = sf_spv_emit(gen->frame->cursor, SPV_OP_CONVERT_U_TO_PTR, type, &number, 1);
    }
    if (sometimes(gen, WITH_VARIABLES, ODDS_ADDRESS_IN_VARIABLE))
        pointer = through_variable(gen, pointer);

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
