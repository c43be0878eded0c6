/* Loops in a row, or in each other, over the same arrays, whose dependences decide whether they may be fused or split.
 * A subscript is a sum of multiples of the counters, and its whole range is within the array. */
#include "fuzzers/generate/spirv/array_loops.h"
#include "fuzzers/generate/spirv/buffers.h"
#include "fuzzers/generate/spirv/constants.h"
#include "fuzzers/generate/spirv/loops.h"
#include "fuzzers/generate/spirv/memory.h"
#include "fuzzers/generate/spirv/operations.h"
#include "fuzzers/generate/spirv/statements.h"
#include "fuzzers/generate/spirv/types.h"
#include "fuzzers/generate/spirv/values.h"

enum { MAX_ARRAYS = 3, MAX_DEPTH = 2, AFFINE_LENGTH = 20, AFFINE_ROWS = 3 };

struct nest {
    struct place arrays[MAX_ARRAYS];
    uint32_t array_count;
    const struct counter *around; /* the first counter that is not one of the nest's */
    uint32_t symbol;              /* 0 or 1 at run time, for arrays that take affine subscripts; or no id */
};

static uint32_t add_term(struct generation *gen, struct type *type, uint32_t sum, uint32_t term, bool subtracts)
{
    if (!sum)
        return term;
    if (!subtracts && chance(gen, ODDS_OFFSET_FIRST))
        return EMIT(gen, SPV_OP_I_ADD, type, term, sum);
    return EMIT(gen, subtracts ? SPV_OP_I_SUB : SPV_OP_I_ADD, type, sum, term);
}

static uint32_t affine_index(struct generation *gen, const struct nest *nest, uint32_t length)
{
    static const int coefficients[] = {1, 1, 1, 1, 2, 2, 3, 4, 0, -1, -1, -2};
    struct type *type = gen->frame->counter->type;
    uint32_t terms[MAX_DEPTH + 1], count = 0, slack = length - 1, lowest = 0;
    bool descends[MAX_DEPTH + 1] = {0};

    for (const struct counter *counter = gen->frame->counter; counter != nest->around; counter = counter->outer) {
        int coefficient = PICK(gen, coefficients);
        uint32_t factor = (uint32_t)(coefficient < 0 ? -coefficient : coefficient),
                 span = factor * (counter->limit - 1);

        if (factor == 0 || span > slack)
            continue;
        slack -= span;
        lowest += coefficient < 0 ? span : 0;
        descends[count] = coefficient < 0;
        terms[count++] = factor == 1 ? counter->id
                                     : EMIT(gen, SPV_OP_I_MUL, type, counter->id, sf_spvgen_literal(gen, type, factor));
    }
    if (slack && chance(gen, ODDS_SYMBOLIC_OFFSET)) {
        slack--;
        terms[count++] = nest->symbol;
    }

    /* Small offsets make the accesses of nearby trips meet. */
    uint32_t offset = lowest + between(gen, 0, SF_MIN(slack, 3));
    uint32_t index = offset || count == 0 || descends[0] ? sf_spvgen_literal(gen, type, offset) : 0;

    for (uint32_t i = 0; i < count; i++)
        index = add_term(gen, type, index, terms[i], descends[i]);
    return index;
}

static struct place any_element(struct generation *gen, const struct nest *nest)
{
    struct place place = nest->arrays[choose(gen, nest->array_count)];

    while (place.type->kind == TYPE_ARRAY) {
        uint32_t length = place.type->count;
        uint32_t index = nest->symbol ? affine_index(gen, nest, length) : sf_spvgen_index(gen, length);

        place = sf_spvgen_element_place(gen, place, index, place.type->members[0]);
    }
    return place;
}

static void array_body(struct generation *gen, const struct loop *loop)
{
    const struct frame *frame = gen->frame;

    if (frame->counter->outer == loop->nest->around && frame->nesting < MAX_NESTING &&
        sf_spvgen_trip_room(frame) >= loop->counter.trips && chance(gen, ODDS_ARRAY_LOOP_NESTED)) {
        for (uint32_t left = between(gen, 1, 2); left > 0; left--)
            sf_spvgen_emit_loop(gen, loop);
        return;
    }
    gen->expression = (struct expression){.tolerance = RISK_SURE, .stays_in_block = true};
    for (uint32_t left = between(gen, 1, 3); left > 0; left--) {
        struct place source = any_element(gen, loop->nest);
        uint32_t value = sf_spvgen_load(gen, source);

        if (chance(gen, ODDS_ELEMENT_UPDATED))
            value = sf_spvgen_update(gen, source.type, value);
        if (!loop->is_plain && chance(gen, ODDS_ARRAY_LOOP_WRITES_REGISTER))
            sf_spvgen_write_register(gen);
        gen->expression.tolerance = RISK_SURE;
        sf_spvgen_store(gen, any_element(gen, loop->nest), value);
    }
    gen->expression.stays_in_block = false;
}

static void add_short_arrays(struct generation *gen, struct nest *nest, uint32_t shortest)
{
    uint32_t length = between(gen, shortest, MAX_ELEMENTS);
    struct type *type = sf_spvgen_array(gen, sf_spvgen_any_integer(gen), length);

    for (uint32_t i = 0; i < nest->array_count; i++)
        nest->arrays[i] = sf_spvgen_variable(gen, type, SPV_STORAGE_CLASS_FUNCTION, RISK_SURE);
}

/* These are too long to be in scope for other code. The first is a result where it lies. */
static void add_long_arrays(struct generation *gen, struct nest *nest, struct type *counter)
{
    struct type *type = sf_spvgen_array(gen, gen->uint, AFFINE_LENGTH);

    if (chance(gen, ODDS_TWO_DIMENSIONS))
        type = sf_spvgen_array(gen, sf_spvgen_array(gen, gen->uint, MAX_ELEMENTS), AFFINE_ROWS);
    nest->symbol = sf_spvgen_value_between(gen, counter, 0, 1);
    nest->arrays[0] = sf_spvgen_output_place(gen, type);
    for (uint32_t i = 1; i < nest->array_count; i++)
        nest->arrays[i] =
            sf_spvgen_bare_variable(gen, type, SPV_STORAGE_CLASS_FUNCTION, sf_spvgen_table(gen, type, 15));
}

static void copy_out(struct generation *gen, struct place array)
{
    uint32_t whole = sf_spvgen_load(gen, array);

    sf_spvgen_store(gen, sf_spvgen_output_place(gen, array.type), whole);
}

bool sf_spvgen_array_loops(struct generation *gen)
{
    uint32_t room = sf_spvgen_trip_room(gen->frame) / 2;

    if (room < 2 || !has(gen, WITH_ARRAYS) || !has(gen, WITH_VARIABLES))
        return false;

    struct nest nest = {.array_count = between(gen, 1, MAX_ARRAYS), .around = gen->frame->counter};
    struct loop loop = {.is_plain = chance(gen, ODDS_PLAIN_ARRAY_LOOP), .body = array_body, .nest = &nest};

    loop.counts_in_memory = !has(gen, WITH_PHIS);
    loop.shape = chance(gen, ODDS_ARRAY_LOOP_AS_FOR) ? TEST_AFTER_HEADER : TEST_IN_HEADER;
    sf_spvgen_choose_counter(gen, &loop, room, true);
    gen->expression.depth = 0;
    if (chance(gen, ODDS_AFFINE_ARRAYS))
        add_long_arrays(gen, &nest, loop.counter.type);
    else
        add_short_arrays(gen, &nest, loop.counter.limit);
    for (uint32_t left = chance(gen, ODDS_ARRAY_LOOP_PAIR) ? 2 : between(gen, 1, 3); left > 0; left--)
        sf_spvgen_emit_loop(gen, &loop);

    struct place last = nest.arrays[nest.array_count - 1];

    if (!nest.symbol)
        sf_spvgen_observe(gen, sf_spvgen_load(gen, last), last.type);
    else if (nest.array_count > 1)
        copy_out(gen, last);
    return true;
}
