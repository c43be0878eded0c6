/* Atomics and barriers, arranged so that no result depends on the order in which invocations run. */
#include "fuzzers/generate/spirv/generation.h"

enum { WORKGROUP_RELEASE = SPV_MEMORY_SEMANTICS_ACQUIRE_RELEASE | SPV_MEMORY_SEMANTICS_WORKGROUP_MEMORY };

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
            sf_spvgen_is_laid_out(place->storage_class) && chance(gen, 60))
            return *place;

    struct type *type = sf_spvgen_scalar(gen, TYPE_INT, 32, chance(gen, 40));

    if (gen->workgroup_leaves++ < MAX_WORKGROUP_LEAVES && sometimes(gen, WITH_WORKGROUP_VARIABLES, 50))
        return sf_spvgen_variable(gen, type, SPV_STORAGE_CLASS_WORKGROUP, RISK_SURE);
    sf_vec_push(gen->arena, &gen->globals, sf_spvgen_output_place(gen, type));
    return sf_vec_last(&gen->globals);
}

bool sf_spvgen_atomic(struct generation *gen)
{
    struct place place = atomic_place(gen);
    uint32_t row = choose(gen, SF_COUNT(atomics)), operands[6], count = 0;

    operands[count++] = sf_spvgen_pointer(gen, place);
    operands[count++] = sf_spvgen_literal(gen, gen->uint, chance(gen, 50) ? SPV_SCOPE_DEVICE : SPV_SCOPE_WORKGROUP);
    for (uint32_t i = 0; i < SF_MAX(atomics[row].values, 1); i++)
        operands[count++] = sf_spvgen_literal(gen, gen->uint, SPV_MEMORY_SEMANTICS_RELAXED);
    for (uint32_t i = 0; i < atomics[row].values; i++)
        operands[count++] = sf_spvgen_value_within(gen, place.type, place.risk);

    uint32_t old = sf_spvgen_emit(gen, atomics[row].opcode, place.type, operands, count);

    if (old)
        sf_spvgen_remember(gen, (struct value){old, place.type, place.risk});
    return true;
}

static void control_barrier(struct generation *gen)
{
    uint32_t scope = sf_spvgen_literal(gen, gen->uint, SPV_SCOPE_WORKGROUP);

    EMIT(gen, SPV_OP_CONTROL_BARRIER, NULL, scope, scope, sf_spvgen_literal(gen, gen->uint, WORKGROUP_RELEASE));
}

/* Each invocation writes its element of a new array, and after the barrier reads that of the next. */
static void exchange(struct generation *gen)
{
    struct type *type = gen->numbers.data[choose(gen, gen->numbers.count)];
    struct place all =
        sf_spvgen_bare_variable(gen, sf_spvgen_array(gen, type, gen->invocations), SPV_STORAGE_CLASS_WORKGROUP, 0);
    uint32_t value = sf_spvgen_value_within(gen, type, RISK_SURE);

    sf_spvgen_store(gen, sf_spvgen_element_place(gen, all, gen->frame->invocation, type), value);
    control_barrier(gen);

    uint32_t next = EMIT(gen, SPV_OP_I_ADD, gen->uint, gen->frame->invocation, sf_spvgen_literal(gen, gen->uint, 1));

    next = EMIT(gen, SPV_OP_U_MOD, gen->uint, next, sf_spvgen_literal(gen, gen->uint, gen->invocations));
    value = sf_spvgen_load(gen, sf_spvgen_element_place(gen, all, next, type));
    sf_spvgen_remember(gen, (struct value){value, type, RISK_SURE});
    sf_spvgen_observe(gen, value, type);
}

bool sf_spvgen_barrier(struct generation *gen)
{
    const struct frame *frame = gen->frame;
    bool all_arrive = gen->invocations == 1 || (!frame->nesting && !frame->call_depth && !frame->has_returned);

    if (!all_arrive || chance(gen, 30)) {
        uint32_t scope = sf_spvgen_literal(gen, gen->uint, SPV_SCOPE_DEVICE);

        EMIT(gen, SPV_OP_MEMORY_BARRIER, NULL, scope,
             sf_spvgen_literal(gen, gen->uint, WORKGROUP_RELEASE | SPV_MEMORY_SEMANTICS_UNIFORM_MEMORY));
    } else if (gen->invocations > 1 && gen->workgroup_leaves++ < MAX_WORKGROUP_LEAVES) {
        exchange(gen);
    } else {
        control_barrier(gen);
    }
    return true;
}
