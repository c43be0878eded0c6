/* Blocks, the phis where they join, selections, switches, early exits and dead code. */
#include "fuzzers/generate/spirv/flow.h"
#include "fuzzers/generate/spirv/constants.h"
#include "fuzzers/generate/spirv/loops.h"
#include "fuzzers/generate/spirv/stages.h"
#include "fuzzers/generate/spirv/statements.h"
#include "fuzzers/generate/spirv/types.h"
#include "fuzzers/generate/spirv/values.h"

enum { MAX_ARMS = 4, MAX_CASES = 2 * MAX_ARMS + 1 };

void sf_spvgen_start_block(struct generation *gen, uint32_t label)
{
    sf_spv_insert(gen->frame->cursor, SPV_OP_LABEL, 0, label, NULL, 0);
    gen->frame->block = label;
}

static struct edge edge_from_here(const struct frame *frame)
{
    struct edge edge = {.block = frame->block};

    for (uint32_t i = 0; i < frame->register_count; i++)
        edge.registers[i] = frame->registers[i].id;
    return edge;
}

struct join sf_spvgen_plan_join(struct generation *gen)
{
    const struct frame *frame = gen->frame;

    return (struct join){.label = sf_spv_fresh_id(gen->module),
                         .origin = edge_from_here(frame),
                         .register_count = frame->register_count,
                         .value_count = frame->values.count,
                         .place_count = frame->places.count};
}

void sf_spvgen_add_edge(struct generation *gen, struct join *join)
{
    /* A phi names each predecessor once, however many ways it has to get there. */
    if (join->edges.count == 0 || sf_vec_last(&join->edges).block != gen->frame->block)
        sf_vec_push(gen->arena, &join->edges, edge_from_here(gen->frame));
}

static void terminate(struct generation *gen, uint32_t opcode, const uint32_t *operands, uint32_t count)
{
    sf_spvgen_emit(gen, opcode, NULL, operands, count);
    gen->frame->block = 0;
}

void sf_spvgen_jump(struct generation *gen, struct join *join)
{
    if (!gen->frame->block)
        return;
    sf_spvgen_add_edge(gen, join);
    terminate(gen, SPV_OP_BRANCH, &join->label, 1);
}

void sf_spvgen_fork(struct generation *gen, uint32_t condition, struct join *if_true, struct join *if_false)
{
    const uint32_t operands[] = {condition, if_true->label, if_false->label, 1, 7};

    sf_spvgen_add_edge(gen, if_true);
    sf_spvgen_add_edge(gen, if_false);
    terminate(gen, SPV_OP_BRANCH_CONDITIONAL, operands, sometimes(gen, WITH_DECORATIONS, ODDS_BRANCH_WEIGHTS) ? 5 : 3);
}

static uint32_t joined_register(struct generation *gen, const struct join *join, uint32_t index)
{
    sf_u32_vec operands = {0};
    bool differs = false;

    if (join->edges.count == 0)
        return join->origin.registers[index];
    sf_vec_for (edge, &join->edges)
        differs |= edge->registers[index] != join->edges.data[0].registers[index];
    if (!differs && !chance(gen, ODDS_TRIVIAL_PHI))
        return join->edges.data[0].registers[index];

    uint32_t first = choose(gen, join->edges.count);

    for (uint32_t i = 0; i < join->edges.count; i++) {
        const struct edge *edge = &join->edges.data[(first + i) % join->edges.count];

        sf_vec_push(gen->arena, &operands, edge->registers[index]);
        sf_vec_push(gen->arena, &operands, edge->block);
    }
    return sf_spvgen_emit(gen, SPV_OP_PHI, gen->frame->registers[index].type, operands.data, operands.count);
}

void sf_spvgen_enter(struct generation *gen, struct join *join)
{
    struct frame *frame = gen->frame;

    sf_spvgen_start_block(gen, join->label);
    frame->register_count = join->register_count;
    frame->values.count = join->value_count;
    frame->places.count = join->place_count;
    for (uint32_t i = 0; i < frame->register_count; i++)
        frame->registers[i].id = joined_register(gen, join, i);
}

void sf_spvgen_enter_merge(struct generation *gen, struct join *merge)
{
    sf_spvgen_enter(gen, merge);

    /* Where a return is not allowed, as in a continue construct, neither is any other dead end. */
    if (merge->edges.count == 0 && gen->frame->exits.can_return &&
        !sometimes(gen, WITH_DEAD_BLOCKS, ODDS_CODE_IN_DEAD_MERGE))
        terminate(gen, SPV_OP_UNREACHABLE, NULL, 0);
}

void sf_spvgen_return(struct generation *gen)
{
    struct frame *frame = gen->frame;

    frame->has_returned = true;
    if (frame->result)
        terminate(gen, SPV_OP_RETURN_VALUE,
                  SF_SPV_OPERANDS(sf_spvgen_value_within(gen, frame->result, frame->result_risk)));
    else
        terminate(gen, SPV_OP_RETURN, NULL, 0);
}

static struct join *choose_exit(struct generation *gen)
{
    const struct exits *exits = &gen->frame->exits;
    struct join *const targets[] = {exits->loop_merge, exits->loop_continue, exits->switch_merge};
    uint32_t first = choose(gen, SF_COUNT(targets));

    for (size_t i = 0; i < SF_COUNT(targets) && has(gen, WITH_EARLY_EXITS); i++)
        if (targets[(first + i) % SF_COUNT(targets)])
            return targets[(first + i) % SF_COUNT(targets)];
    return NULL;
}

static void kill_invocation(struct generation *gen)
{
    gen->has_killed = true;
    terminate(gen, since(gen, 6) && chance(gen, ODDS_TERMINATE_INVOCATION) ? SPV_OP_TERMINATE_INVOCATION : SPV_OP_KILL,
              NULL, 0);
}

static bool wants_return(struct generation *gen, bool has_other_exit)
{
    if (gen->frame->call_depth)
        return !has_other_exit || chance(gen, ODDS_RETURN_FROM_CALLEE);

    /* A return from the entry point skips all the results after it, and a stage's outputs. */
    return !gen->stage->finish && chance(gen, ODDS_RETURN_FROM_MAIN);
}

bool sf_spvgen_leave(struct generation *gen)
{
    const struct frame *frame = gen->frame;
    struct join *target = choose_exit(gen);

    if (!frame->block)
        return false;

    if (has(gen, WITH_FRAGMENT_ENTRY) && frame->exits.can_return && chance(gen, ODDS_KILL))
        kill_invocation(gen);
    else if (frame->exits.can_return && has(gen, WITH_EARLY_RETURNS) && wants_return(gen, target))
        sf_spvgen_return(gen);
    else if (target)
        sf_spvgen_jump(gen, target);
    return !frame->block;
}

static void selection_merge(struct generation *gen, const struct join *merge)
{
    static const uint32_t controls[] = {SPV_SELECTION_CONTROL_FLATTEN, SPV_SELECTION_CONTROL_DONT_FLATTEN};

    EMIT(gen, SPV_OP_SELECTION_MERGE, NULL, merge->label,
         sometimes(gen, WITH_DECORATIONS, ODDS_SELECTION_HINT) ? PICK(gen, controls) : SPV_SELECTION_CONTROL_NONE);
}

struct join sf_spvgen_begin_if(struct generation *gen, uint32_t condition)
{
    struct join merge = sf_spvgen_plan_join(gen);
    struct join then = sf_spvgen_plan_join(gen);

    selection_merge(gen, &merge);
    sf_spvgen_fork(gen, condition, &then, &merge);
    sf_spvgen_enter(gen, &then);
    gen->frame->divergence++;
    return merge;
}

void sf_spvgen_end_if(struct generation *gen, struct join *merge)
{
    gen->frame->divergence--;
    sf_spvgen_jump(gen, merge);
    sf_spvgen_enter(gen, merge);
}

/* A choice between two values, as a branch and a phi. */
uint32_t sf_spvgen_diamond(struct generation *gen, struct type *type)
{
    if (!has(gen, WITH_BRANCHES) || gen->expression.stays_in_block)
        return 0;

    uint32_t operands[4];
    uint32_t condition = sf_spvgen_condition(gen);
    bool has_else = chance(gen, ODDS_DIAMOND_ELSE);

    operands[2] = has_else ? 0 : sf_spvgen_value(gen, type);
    operands[3] = gen->frame->block;

    struct join merge = sf_spvgen_plan_join(gen), arms[2];

    arms[0] = sf_spvgen_plan_join(gen);
    arms[1] = sf_spvgen_plan_join(gen);
    selection_merge(gen, &merge);
    sf_spvgen_fork(gen, condition, &arms[0], has_else ? &arms[1] : &merge);
    for (uint32_t i = 0; i < 1u + has_else; i++) {
        sf_spvgen_enter(gen, &arms[i]);
        gen->frame->divergence++;
        operands[2 * i] = sf_spvgen_value(gen, type);
        gen->frame->divergence--;
        operands[2 * i + 1] = gen->frame->block;
        sf_spvgen_jump(gen, &merge);
    }
    sf_spvgen_enter(gen, &merge);
    return sf_spvgen_emit(gen, SPV_OP_PHI, type, operands, 4);
}

/* Statements that end in `next` or in an early exit. The entry point keeps a way to its later results. */
static void arm(struct generation *gen, struct join *entry, struct join *next, const struct join *merge)
{
    sf_spvgen_enter(gen, entry);
    gen->frame->nesting++;
    gen->frame->divergence++;
    sf_spvgen_statements(gen, chance(gen, ODDS_EMPTY_ARM) ? 0 : between(gen, 1, 2));
    gen->frame->nesting--;
    gen->frame->divergence--;

    bool is_last_way = merge->edges.count == 0 && !gen->frame->nesting && !gen->frame->call_depth;

    if (is_last_way || !chance(gen, ODDS_ARM_LEAVES) || !sf_spvgen_leave(gen))
        sf_spvgen_jump(gen, next);
}

static void prepare_phis(struct generation *gen)
{
    if (gen->frame->register_count < 2 && sometimes(gen, WITH_PHIS, ODDS_REGISTER_FOR_BRANCH))
        sf_spvgen_add_register(gen);
}

bool sf_spvgen_if(struct generation *gen)
{
    prepare_phis(gen);

    uint32_t condition = sf_spvgen_condition(gen);
    bool has_else = chance(gen, ODDS_ELSE), swaps = chance(gen, ODDS_TARGETS_SWAPPED);
    struct join merge = sf_spvgen_plan_join(gen);
    struct join first = sf_spvgen_plan_join(gen), second = {0};

    if (has_else)
        second = sf_spvgen_plan_join(gen);

    struct join *targets[] = {&first, has_else ? &second : &merge};

    if (!has_else && !since(gen, 6) && !has(gen, WITH_MAXIMAL_RECONVERGENCE) && chance(gen, ODDS_TARGETS_EQUAL))
        targets[1] = &first;
    selection_merge(gen, &merge);
    sf_spvgen_fork(gen, condition, targets[swaps], targets[!swaps]);
    arm(gen, &first, &merge, &merge);
    if (has_else)
        arm(gen, &second, &merge, &merge);
    sf_spvgen_enter_merge(gen, &merge);
    return true;
}

struct cases {
    struct type *type;
    uint64_t values[MAX_CASES];
    uint32_t count;
    sf_u32_vec operands;
};

static void add_case(struct generation *gen, struct cases *cases, struct join *target)
{
    uint32_t width = cases->type->width;
    uint64_t value = chance(gen, ODDS_SMALL_CASE) ? choose(gen, 4) : sf_choose_boundary_int(gen->choices, width);

    for (uint32_t i = 0; i < cases->count;) {
        bool is_taken = cases->values[i] == value;

        value = (value + is_taken) & sf_bit_mask(width);
        i = is_taken ? 0 : i + 1;
    }
    cases->values[cases->count++] = value;
    if (cases->type->is_signed)
        value = (uint64_t)sf_sign_extend(value, width);
    sf_vec_push(gen->arena, &cases->operands, (uint32_t)value);
    if (width == 64)
        sf_vec_push(gen->arena, &cases->operands, (uint32_t)(value >> 32));
    sf_vec_push(gen->arena, &cases->operands, target->label);
    sf_spvgen_add_edge(gen, target);
}

static uint32_t selector(struct generation *gen, struct type *type)
{
    const struct counter *counter = gen->frame->counter;

    if (counter && counter->invariant_selector && type == gen->uint)
        return counter->invariant_selector;
    if (counter && counter->type == type && chance(gen, ODDS_SWITCH_ON_COUNTER))
        return counter->id;
    if (chance(gen, ODDS_CONSTANT_SELECTOR))
        return sf_spvgen_constant_between(gen, type, 0, 4);
    return chance(gen, ODDS_UNBOUNDED_SELECTOR) ? sf_spvgen_value_within(gen, type, RISK_SURE)
                                                : sf_spvgen_value_between(gen, type, 0, 3);
}

bool sf_spvgen_switch(struct generation *gen)
{
    struct cases cases = {.type = sf_spvgen_any_integer(gen)};

    prepare_phis(gen);
    sf_vec_push(gen->arena, &cases.operands, selector(gen, cases.type));

    struct join merge = sf_spvgen_plan_join(gen), arms[MAX_ARMS];
    uint32_t arm_count = between(gen, 1, MAX_ARMS), default_arm = choose(gen, arm_count + 1);

    for (uint32_t i = 0; i < arm_count; i++)
        arms[i] = sf_spvgen_plan_join(gen);

    struct join *default_target = default_arm < arm_count ? &arms[default_arm] : &merge;

    sf_vec_push(gen->arena, &cases.operands, default_target->label);
    sf_spvgen_add_edge(gen, default_target);

    /* Cases are listed in the order of their blocks, as falling through demands. */
    for (uint32_t i = 0; i < arm_count; i++)
        for (uint32_t labels = (i != default_arm) + chance(gen, ODDS_EXTRA_CASE); labels > 0; labels--)
            add_case(gen, &cases, &arms[i]);
    if (chance(gen, ODDS_CASE_TO_MERGE))
        add_case(gen, &cases, &merge);
    selection_merge(gen, &merge);
    terminate(gen, SPV_OP_SWITCH, cases.operands.data, cases.operands.count);

    struct join *outer = gen->frame->exits.switch_merge;

    gen->frame->exits.switch_merge = &merge;
    for (uint32_t i = 0; i < arm_count; i++) {
        bool falls = i + 1 < arm_count && sometimes(gen, WITH_FALL_THROUGH, ODDS_FALL_THROUGH);

        arm(gen, &arms[i], falls ? &arms[i + 1] : &merge, &merge);
    }
    gen->frame->exits.switch_merge = outer;
    sf_spvgen_enter_merge(gen, &merge);
    return true;
}

/* A break or continue straight from a conditional branch, which needs no merge instruction. */
bool sf_spvgen_conditional_exit(struct generation *gen)
{
    struct join *target = choose_exit(gen);

    if (!target)
        return false;

    uint32_t condition = sf_spvgen_condition(gen);
    struct join rest = sf_spvgen_plan_join(gen);
    bool swaps = either(gen);

    sf_spvgen_fork(gen, condition, swaps ? &rest : target, swaps ? target : &rest);
    sf_spvgen_enter(gen, &rest);
    return true;
}

bool sf_spvgen_split_block(struct generation *gen)
{
    struct join rest = sf_spvgen_plan_join(gen);

    sf_spvgen_jump(gen, &rest);
    sf_spvgen_enter(gen, &rest);
    return true;
}

/* A block that nothing branches to, or one behind a condition that never holds. */
bool sf_spvgen_dead_code(struct generation *gen)
{
    uint32_t never = 0;

    /* Maximal reconvergence allows two ways only into a block that a construct names. */
    if (!gen->frame->exits.can_return || has(gen, WITH_MAXIMAL_RECONVERGENCE))
        return false;
    if (chance(gen, ODDS_DEAD_BY_CONSTANT)) {
        never = sf_spvgen_literal(gen, gen->boolean, false);
    } else if (chance(gen, ODDS_DEAD_BY_RANGE)) {
        uint32_t small = sf_spvgen_value_between(gen, gen->uint, 0, 7);

        never = EMIT(gen, SPV_OP_U_GREATER_THAN, gen->boolean, small, sf_spvgen_literal(gen, gen->uint, 7));
    }

    struct join rest = sf_spvgen_plan_join(gen);
    struct join dead = sf_spvgen_plan_join(gen);

    if (never) {
        selection_merge(gen, &rest);
        sf_spvgen_fork(gen, never, &dead, &rest);
    } else {
        sf_spvgen_jump(gen, &rest);
    }
    sf_spvgen_enter(gen, &dead);
    gen->expression.stays_in_block = !never;
    gen->frame->divergence++;
    if (chance(gen, ODDS_DEAD_OBSERVATION) || !sf_spvgen_write_register(gen))
        sf_spvgen_observe_value(gen);
    if (chance(gen, ODDS_DEAD_UNREACHABLE))
        terminate(gen, SPV_OP_UNREACHABLE, NULL, 0);
    else if (chance(gen, ODDS_DEAD_RETURN))
        sf_spvgen_return(gen);
    else if (!never || !sf_spvgen_leave(gen))
        sf_spvgen_jump(gen, &rest);
    gen->expression.stays_in_block = false;
    gen->frame->divergence--;
    sf_spvgen_enter(gen, &rest);
    return true;
}
