/* Atomics and barriers, arranged so that no result depends on the order in which invocations run. */
#include "fuzzers/generate/spirv/synchronisation.h"
#include "fuzzers/generate/spirv/buffers.h"
#include "fuzzers/generate/spirv/constants.h"
#include "fuzzers/generate/spirv/flow.h"
#include "fuzzers/generate/spirv/memory.h"
#include "fuzzers/generate/spirv/stages.h"
#include "fuzzers/generate/spirv/types.h"
#include "fuzzers/generate/spirv/values.h"

enum {
    WORKGROUP_RELEASE = SPV_MEMORY_SEMANTICS_ACQUIRE_RELEASE | SPV_MEMORY_SEMANTICS_WORKGROUP_MEMORY,
    BUFFER_RELEASE = SPV_MEMORY_SEMANTICS_ACQUIRE_RELEASE | SPV_MEMORY_SEMANTICS_UNIFORM_MEMORY
};

/* clang-format off */
static const struct {
    uint32_t opcode, values;
} atomics[] = {
    {SPV_OP_ATOMIC_LOAD, 0},     {SPV_OP_ATOMIC_I_INCREMENT, 0},      {SPV_OP_ATOMIC_I_DECREMENT, 0},
    {SPV_OP_ATOMIC_STORE, 1},    {SPV_OP_ATOMIC_EXCHANGE, 1},         {SPV_OP_ATOMIC_I_ADD, 1},
    {SPV_OP_ATOMIC_I_SUB, 1},    {SPV_OP_ATOMIC_S_MIN, 1},            {SPV_OP_ATOMIC_U_MIN, 1},
    {SPV_OP_ATOMIC_S_MAX, 1},    {SPV_OP_ATOMIC_U_MAX, 1},            {SPV_OP_ATOMIC_AND, 1},
    {SPV_OP_ATOMIC_OR, 1},       {SPV_OP_ATOMIC_XOR, 1},              {SPV_OP_ATOMIC_COMPARE_EXCHANGE, 2},
};
/* clang-format on */

/* An integer of the invocation's own in the output or in workgroup memory, which plain accesses use too. */
static struct place atomic_place(struct generation *gen)
{
    sf_vec_for (place, &gen->globals)
        if (place->type->sort == SORT_INT && place->type->width == 32 && !place->read_only &&
            sf_spvgen_is_laid_out(place->storage_class) && chance(gen, ODDS_ATOMIC_PLACE_REUSED))
            return *place;

    struct type *type = sf_spvgen_scalar(gen, TYPE_INT, 32, chance(gen, ODDS_ATOMIC_SIGNED));

    if (sometimes(gen, WITH_WORKGROUP_VARIABLES, ODDS_ATOMIC_IN_WORKGROUP) && sf_spvgen_reserve_shared(gen, type))
        return sf_spvgen_variable(gen, type, SPV_STORAGE_CLASS_WORKGROUP, RISK_SURE);
    sf_vec_push(gen->arena, &gen->globals, sf_spvgen_output_place(gen, type));
    return sf_vec_last(&gen->globals);
}

bool sf_spvgen_atomic(struct generation *gen)
{
    struct place place = atomic_place(gen);
    uint32_t row = choose(gen, SF_COUNT(atomics)), operands[6], count = 0;
    bool orders = atomics[row].opcode > SPV_OP_ATOMIC_STORE && chance(gen, ODDS_ATOMIC_ORDERS);

    operands[count++] = sf_spvgen_pointer(gen, place);
    operands[count++] = sf_spvgen_literal(gen, gen->uint, either(gen) ? SPV_SCOPE_DEVICE : SPV_SCOPE_WORKGROUP);
    for (uint32_t i = 0; i < SF_MAX(atomics[row].values, 1); i++)
        operands[count++] =
            sf_spvgen_literal(gen, gen->uint, i == 0 && orders ? BUFFER_RELEASE : SPV_MEMORY_SEMANTICS_RELAXED);
    for (uint32_t i = 0; i < atomics[row].values; i++)
        operands[count++] = sf_spvgen_value_within(gen, place.type, place.risk);

    uint32_t old = sf_spvgen_emit(gen, atomics[row].opcode, place.type, operands, count);

    if (old)
        sf_spvgen_remember(gen, (struct value){old, place.type, place.risk});
    return true;
}

static void control_barrier(struct generation *gen, uint32_t semantics)
{
    uint32_t scope = sf_spvgen_literal(gen, gen->uint, SPV_SCOPE_WORKGROUP);

    EMIT(gen, SPV_OP_CONTROL_BARRIER, NULL, scope, scope, sf_spvgen_literal(gen, gen->uint, semantics));
}

static uint32_t neighbour(struct generation *gen, uint32_t distance)
{
    uint32_t next =
        EMIT(gen, SPV_OP_I_ADD, gen->uint, gen->frame->invocation, sf_spvgen_literal(gen, gen->uint, distance));

    return EMIT(gen, SPV_OP_U_MOD, gen->uint, next, sf_spvgen_literal(gen, gen->uint, gen->invocations));
}

/* Reads what other invocations wrote. A second barrier holds back the writes of the next trip or call. */
static void take_result(struct generation *gen, struct place place, uint32_t semantics)
{
    control_barrier(gen, semantics);

    uint32_t value = sf_spvgen_load(gen, place);

    if (gen->frame->nesting || gen->frame->call_depth)
        control_barrier(gen, semantics);
    sf_spvgen_remember(gen, (struct value){value, place.type, RISK_SURE});
    sf_spvgen_observe(gen, value, place.type);
}

/* A new array in which each invocation has written its element. */
static struct place share(struct generation *gen, struct type *type)
{
    struct place all =
        sf_spvgen_bare_variable(gen, sf_spvgen_array(gen, type, gen->invocations), SPV_STORAGE_CLASS_WORKGROUP, 0);
    uint32_t value = sf_spvgen_value_within(gen, type, RISK_SURE);

    sf_spvgen_store(gen, sf_spvgen_element_place(gen, all, gen->frame->invocation, type), value);
    return all;
}

static void exchange(struct generation *gen, struct type *type)
{
    struct place all = share(gen, type);
    uint32_t other = neighbour(gen, between(gen, 1, gen->invocations - 1));

    take_result(gen, sf_spvgen_element_place(gen, all, other, type), WORKGROUP_RELEASE);
}

static void exchange_in_buffer(struct generation *gen)
{
    struct place place = sf_spvgen_output_place(gen, gen->uint);

    gen->output_is_coherent = true;
    sf_spvgen_store(gen, place, sf_spvgen_value_within(gen, gen->uint, RISK_SURE));
    for (uint32_t i = 0; i < place.index_count; i++)
        if (place.indices[i] == OWN_INVOCATION)
            place.indices[i] = neighbour(gen, between(gen, 1, gen->invocations - 1));
    take_result(gen, place, BUFFER_RELEASE);
}

/* The first steps of a tree: the lower half of what is left adds the upper half to its elements. */
static void sum_in_halves(struct generation *gen)
{
    struct place all = share(gen, gen->uint);
    uint32_t own = gen->frame->invocation, half = gen->invocations / 2;

    for (uint32_t steps = between(gen, 1, 3); steps > 0 && half > 0; steps--, half /= 2) {
        control_barrier(gen, WORKGROUP_RELEASE);

        struct join merge = sf_spvgen_begin_if(gen, sf_spvgen_compare_with(gen, SPV_OP_U_LESS_THAN, own, half));
        struct place lower = sf_spvgen_element_place(gen, all, own, gen->uint);
        uint32_t upper = EMIT(gen, SPV_OP_I_ADD, gen->uint, own, sf_spvgen_literal(gen, gen->uint, half));

        upper = sf_spvgen_load(gen, sf_spvgen_element_place(gen, all, upper, gen->uint));
        upper = EMIT(gen, SPV_OP_I_ADD, gen->uint, sf_spvgen_load(gen, lower), upper);
        sf_spvgen_store(gen, lower, upper);
        sf_spvgen_end_if(gen, &merge);
    }
    take_result(gen, sf_spvgen_fixed_element(gen, all, 0), WORKGROUP_RELEASE);
}

/* All invocations apply one operation that commutes to one word. */
static void accumulate(struct generation *gen)
{
    struct place total = sf_spvgen_fixed_element(gen, share(gen, gen->uint), 0);
    uint32_t scope = sf_spvgen_literal(gen, gen->uint, SPV_SCOPE_WORKGROUP);
    uint32_t relaxed = sf_spvgen_literal(gen, gen->uint, SPV_MEMORY_SEMANTICS_RELAXED);
    uint32_t value = sf_spvgen_value_within(gen, gen->uint, RISK_SURE);
    uint32_t pointer = sf_spvgen_pointer(gen, total);

    control_barrier(gen, WORKGROUP_RELEASE);
    EMIT(gen, between(gen, SPV_OP_ATOMIC_I_ADD, SPV_OP_ATOMIC_XOR), gen->uint, pointer, scope, relaxed, value);
    take_result(gen, total, WORKGROUP_RELEASE);
}

bool sf_spvgen_barrier(struct generation *gen)
{
    struct type *type = gen->numbers.data[choose(gen, gen->numbers.count)];

    if (!(is_alone(gen) || all_arrive(gen)) || chance(gen, ODDS_MEMORY_BARRIER)) {
        uint32_t scope = sf_spvgen_literal(gen, gen->uint, SPV_SCOPE_DEVICE);

        EMIT(gen, SPV_OP_MEMORY_BARRIER, NULL, scope,
             sf_spvgen_literal(gen, gen->uint, WORKGROUP_RELEASE | BUFFER_RELEASE));
    } else if (is_alone(gen)) {
        control_barrier(gen, WORKGROUP_RELEASE);
    } else if (chance(gen, ODDS_EXCHANGE_IN_BUFFER) || !sf_spvgen_reserve_shared(gen, type)) {
        exchange_in_buffer(gen);
    } else if (sometimes(gen, WITH_BRANCHES, ODDS_SUM_IN_HALVES)) {
        sum_in_halves(gen);
    } else if (sometimes(gen, WITH_ATOMICS, ODDS_ACCUMULATE)) {
        accumulate(gen);
    } else {
        exchange(gen, type);
    }
    return true;
}
