/* Loops. Each has a counter that nothing else writes, and its trips are counted here before it is emitted, so every
 * program ends, and does so far below the 65,535 iterations at which some drivers give up. */
#include "fuzzers/generate/spirv/loops.h"
#include "fuzzers/generate/spirv/buffers.h"
#include "fuzzers/generate/spirv/constants.h"
#include "fuzzers/generate/spirv/flow.h"
#include "fuzzers/generate/spirv/memory.h"
#include "fuzzers/generate/spirv/statements.h"
#include "fuzzers/generate/spirv/types.h"
#include "fuzzers/generate/spirv/values.h"

enum { MAX_TRIPS = 10, MAX_REPEATS = 100 };

/* The loop goes on while `counter <comparison> bound`. */
struct comparison {
    uint32_t opcode, mirrored, negated;
    bool is_signed, if_less, if_equal, if_greater;
};

/* clang-format off */
#define ORDERINGS(S, is_signed) \
    {SPV_OP_##S##_LESS_THAN,          SPV_OP_##S##_GREATER_THAN,       SPV_OP_##S##_GREATER_THAN_EQUAL, is_signed, 1, 0, 0}, \
    {SPV_OP_##S##_LESS_THAN_EQUAL,    SPV_OP_##S##_GREATER_THAN_EQUAL, SPV_OP_##S##_GREATER_THAN,       is_signed, 1, 1, 0}, \
    {SPV_OP_##S##_GREATER_THAN,       SPV_OP_##S##_LESS_THAN,          SPV_OP_##S##_LESS_THAN_EQUAL,    is_signed, 0, 0, 1}, \
    {SPV_OP_##S##_GREATER_THAN_EQUAL, SPV_OP_##S##_LESS_THAN_EQUAL,    SPV_OP_##S##_LESS_THAN,          is_signed, 0, 1, 1}

static const struct comparison comparisons[] = {
    ORDERINGS(U, false),
    ORDERINGS(S, true),
    {SPV_OP_I_NOT_EQUAL, SPV_OP_I_NOT_EQUAL, SPV_OP_I_EQUAL, false, 1, 0, 1},
};
/* clang-format on */

enum { SIGNED_ROWS = 4, DESCENDING_ROWS = 2, INEQUALITY_ROW = 8 };

static bool tests_last(const struct loop *loop)
{
    return loop->shape >= TEST_IN_LATCH;
}

static bool goes_on(const struct loop *loop, uint64_t value)
{
    uint32_t width = loop->counter.type->width;
    uint64_t sign = (uint64_t)loop->comparison->is_signed << (width - 1);
    uint64_t left = (value & sf_bit_mask(width)) ^ sign, right = (loop->bound & sf_bit_mask(width)) ^ sign;

    if (left == right)
        return loop->comparison->if_equal;
    return left < right ? loop->comparison->if_less : loop->comparison->if_greater;
}

/* Runs the counter, to fill in its trips and limit. False when it takes more than `most` trips. */
static bool count_trips(struct loop *loop, uint32_t most)
{
    struct counter *counter = &loop->counter;
    uint64_t value = counter->start, highest = 0;

    counter->trips = 0;
    for (bool again = tests_last(loop) || goes_on(loop, value); again; value += counter->step) {
        if (++counter->trips > most)
            return false;
        highest = SF_MAX(highest, value & sf_bit_mask(counter->type->width));
        again = goes_on(loop, tests_last(loop) && !loop->tests_next ? value : value + counter->step);
    }
    counter->limit = highest < MAX_ELEMENTS ? (uint32_t)highest + 1 : 0;
    return true;
}

static void count_up(struct loop *loop, uint32_t trips)
{
    loop->counter.start = 0;
    loop->counter.step = 1;
    loop->bound = trips;
    loop->tests_next = true;
    loop->comparison = &comparisons[loop->counter.type->is_signed ? SIGNED_ROWS : 0];
    count_trips(loop, trips);
}

void sf_spvgen_choose_counter(struct generation *gen, struct loop *loop, uint32_t most, bool stays_small)
{
    struct counter *counter = &loop->counter;
    uint32_t longest = chance(gen, ODDS_FEW_TRIPS) ? SF_MIN(most, 4) : most;
    uint32_t trips = between(gen, chance(gen, ODDS_NO_TRIPS) ? 0 : 1, longest);

    counter->type = chance(gen, ODDS_COUNTER_32) ? sf_spvgen_scalar(gen, TYPE_INT, 32, chance(gen, ODDS_COUNTER_SIGNED))
                                                 : sf_spvgen_any_integer(gen);
    loop->is_mirrored = chance(gen, ODDS_EXIT_TEST_MIRRORED);
    loop->is_negated = !loop->is_mirrored && chance(gen, ODDS_EXIT_TEST_NEGATED);
    if (chance(gen, ODDS_UNUSUAL_COUNTER)) {
        bool descends = chance(gen, ODDS_COUNTER_DESCENDS),
             is_signed = counter->type->is_signed != chance(gen, ODDS_EXIT_TEST_OTHER_SIGN);
        uint64_t stride = chance(gen, ODDS_UNIT_STRIDE) ? 1 : between(gen, 2, 4);
        uint64_t low = stays_small || chance(gen, ODDS_SMALL_START)
                           ? choose(gen, 3)
                           : sf_choose_boundary_int(gen->choices, counter->type->width);
        uint32_t row = (is_signed ? SIGNED_ROWS : 0) + (descends ? DESCENDING_ROWS : 0) + choose(gen, 2);

        if (!stays_small && chance(gen, ODDS_START_BELOW))
            low -= choose(gen, trips * stride + 1);

        uint64_t high = low + trips * stride - choose(gen, stride);

        counter->start = descends ? high : low;
        counter->step = descends ? 0 - stride : stride;
        loop->bound = descends ? low : high;
        loop->comparison = &comparisons[chance(gen, ODDS_EXIT_ON_EQUALITY) ? INEQUALITY_ROW : row];
        loop->tests_next = chance(gen, ODDS_TESTS_NEXT);
        if (count_trips(loop, most) && (counter->limit || !stays_small))
            return;
    }
    count_up(loop, SF_MAX(trips, 1));
    loop->has_run_time_bound =
        !stays_small && chance(gen, gen->invocations > 1 ? ODDS_RUN_TIME_BOUND_AMONG_MANY : ODDS_RUN_TIME_BOUND);
}

/* A loop while it is written. */
struct emission {
    const struct loop *loop;
    struct join header, latch, merge;
    struct sf_spv_inst *phis[MAX_REGISTERS], *counter_phi;
    struct place variable;
    uint32_t bound, control;
};

static uint32_t read_counter(struct generation *gen, const struct emission *emission)
{
    return emission->counter_phi ? emission->counter_phi->id : sf_spvgen_load(gen, emission->variable);
}

static uint32_t compare(struct generation *gen, const struct emission *emission, uint32_t counter)
{
    const struct comparison *comparison = emission->loop->comparison;

    if (emission->loop->is_mirrored)
        return EMIT(gen, comparison->mirrored, gen->boolean, emission->bound, counter);
    return EMIT(gen, emission->loop->is_negated ? comparison->negated : comparison->opcode, gen->boolean, counter,
                emission->bound);
}

static void fork_on_test(struct generation *gen, struct emission *emission, uint32_t test, struct join *again,
                         struct join *done)
{
    sf_spvgen_fork(gen, test, emission->loop->is_negated ? done : again, emission->loop->is_negated ? again : done);
}

static struct sf_spv_inst *open_phi(struct generation *gen, struct type *type, uint32_t value, uint32_t block)
{
    return sf_spv_def(gen->module, EMIT(gen, SPV_OP_PHI, type, value, block, value, block));
}

static void close_phi(struct generation *gen, struct sf_spv_inst *phi, uint32_t value)
{
    uint32_t pair = chance(gen, ODDS_BACK_EDGE_FIRST) ? 0 : 2;

    phi->operands[pair] = value;
    phi->operands[pair + 1] = gen->frame->block;
}

static uint32_t bound_of(struct generation *gen, const struct loop *loop)
{
    const struct counter *outer = gen->frame->counter;
    struct type *type = loop->counter.type;

    if (!loop->has_run_time_bound)
        return sometimes(gen, WITH_SPEC_CONSTANTS, ODDS_SPEC_BOUND) ? sf_spvgen_spec_constant(gen, type, loop->bound)
                                                                    : sf_spvgen_literal(gen, type, loop->bound);
    if (outer && outer->type == type && outer->limit && outer->limit - 1 <= loop->bound)
        return outer->id;
    if (gen->invocations > 1 && type->width == 32 && chance(gen, ODDS_DIVERGENT_BOUND)) {
        uint32_t own = EMIT(gen, SPV_OP_U_MOD, gen->uint, gen->frame->invocation,
                            sf_spvgen_literal(gen, gen->uint, loop->bound + 1));

        return type == gen->uint ? own : EMIT(gen, SPV_OP_BITCAST, type, own);
    }
    return sf_spvgen_value_between(gen, type, 0, loop->bound);
}

static void open_header(struct generation *gen, struct emission *emission)
{
    struct frame *frame = gen->frame;
    const struct loop *loop = emission->loop;
    struct type *type = loop->counter.type;
    uint32_t start = sf_spvgen_number(gen, type, loop->counter.start);

    emission->bound = bound_of(gen, loop);
    if (loop->counts_in_memory) {
        emission->variable = sf_spvgen_bare_variable(gen, type, SPV_STORAGE_CLASS_FUNCTION, 0);
        sf_spvgen_store(gen, emission->variable, start);
    }

    uint32_t preheader = frame->block;

    emission->header = sf_spvgen_plan_join(gen);
    sf_spvgen_jump(gen, &emission->header);
    sf_spvgen_start_block(gen, emission->header.label);
    if (!loop->counts_in_memory) {
        emission->counter_phi = open_phi(gen, type, start, preheader);
        sf_spvgen_remember(gen, (struct value){emission->counter_phi->id, type, RISK_SURE});
    }
    for (uint32_t i = 0; i < frame->register_count; i++) {
        if (loop->is_plain || chance(gen, ODDS_REGISTER_FROZEN))
            frame->frozen_registers |= 1u << i;
        if (frame->frozen_registers >> i & 1)
            continue;
        emission->phis[i] = open_phi(gen, frame->registers[i].type, frame->registers[i].id, preheader);
        frame->registers[i].id = emission->phis[i]->id;

        /* The value from the top of the trip stays usable after the register changes. */
        sf_spvgen_remember(gen, frame->registers[i]);
    }
    emission->merge = sf_spvgen_plan_join(gen);
    emission->latch = loop->shape == SINGLE_BLOCK ? emission->header : sf_spvgen_plan_join(gen);
}

static void loop_merge(struct generation *gen, const struct emission *emission)
{
    const uint32_t operands[] = {emission->merge.label, emission->latch.label, emission->control, 2};

    sf_spvgen_emit(gen, SPV_OP_LOOP_MERGE, NULL, operands, emission->control > SPV_LOOP_CONTROL_DONT_UNROLL ? 4 : 3);
}

/* Code ahead of the exit test runs once more than the body, and its values outlive the loop. */
static void work_before_test(struct generation *gen, struct emission *emission)
{
    gen->expression = (struct expression){.tolerance = RISK_SURE, .depth = 1, .stays_in_block = true};
    if (chance(gen, ODDS_OBSERVE_BEFORE_TEST) || !sf_spvgen_write_register(gen))
        sf_spvgen_observe_value(gen);
    gen->expression.stays_in_block = false;
    emission->merge.value_count = emission->latch.value_count = gen->frame->values.count;
}

/* From the header to where the body starts. */
static void enter_body(struct generation *gen, struct emission *emission)
{
    enum loop_shape shape = emission->loop->shape;

    if (shape == SINGLE_BLOCK)
        return;
    if (shape != TEST_IN_HEADER) {
        loop_merge(gen, emission);
        sf_spvgen_split_block(gen);
    }
    if (shape == TEST_IN_LATCH)
        return;

    if (!emission->loop->is_plain && chance(gen, ODDS_WORK_BEFORE_TEST))
        work_before_test(gen, emission);

    uint32_t test = compare(gen, emission, read_counter(gen, emission));
    struct join body = sf_spvgen_plan_join(gen);

    if (shape == TEST_IN_BODY) {
        struct join leaving = sf_spvgen_plan_join(gen);

        EMIT(gen, SPV_OP_SELECTION_MERGE, NULL, body.label, SPV_SELECTION_CONTROL_NONE);
        fork_on_test(gen, emission, test, &body, &leaving);
        sf_spvgen_enter(gen, &leaving);
        sf_spvgen_jump(gen, &emission->merge);
    } else {
        if (shape == TEST_IN_HEADER)
            loop_merge(gen, emission);
        fork_on_test(gen, emission, test, &body, &emission->merge);
    }
    sf_spvgen_enter(gen, &body);
}

static void close_latch(struct generation *gen, struct emission *emission)
{
    const struct loop *loop = emission->loop;
    struct type *type = loop->counter.type;
    bool subtracts = chance(gen, (int64_t)loop->counter.step < 0 ? ODDS_SUBTRACT_DOWNWARDS : ODDS_SUBTRACT_UPWARDS);
    uint32_t step = sf_spvgen_number(gen, type, subtracts ? 0 - loop->counter.step : loop->counter.step);
    uint32_t counter = read_counter(gen, emission);
    uint32_t next = !subtracts && chance(gen, ODDS_STEP_FIRST)
                        ? EMIT(gen, SPV_OP_I_ADD, type, step, counter)
                        : EMIT(gen, subtracts ? SPV_OP_I_SUB : SPV_OP_I_ADD, type, counter, step);

    if (emission->counter_phi)
        close_phi(gen, emission->counter_phi, next);
    else
        sf_spvgen_store(gen, emission->variable, next);
    for (uint32_t i = 0; i < MAX_REGISTERS; i++)
        if (emission->phis[i])
            close_phi(gen, emission->phis[i], gen->frame->registers[i].id);
    if (!tests_last(loop)) {
        sf_spvgen_jump(gen, &emission->header);
        return;
    }

    uint32_t test = compare(gen, emission, loop->tests_next ? next : counter);

    if (loop->shape == SINGLE_BLOCK)
        loop_merge(gen, emission);
    fork_on_test(gen, emission, test, &emission->header, &emission->merge);
}

uint32_t sf_spvgen_loop_hint(struct generation *gen)
{
    if (chance(gen, ODDS_UNROLL))
        return SPV_LOOP_CONTROL_UNROLL;
    return chance(gen, ODDS_DONT_UNROLL) ? SPV_LOOP_CONTROL_DONT_UNROLL : SPV_LOOP_CONTROL_NONE;
}

static uint32_t choose_control(struct generation *gen)
{
    uint32_t hint = sf_spvgen_loop_hint(gen);

    if (hint || !since(gen, 4) || !chance(gen, ODDS_LOOP_HINT))
        return hint;
    return either(gen) ? SPV_LOOP_CONTROL_PEEL_COUNT : SPV_LOOP_CONTROL_PARTIAL_COUNT;
}

void sf_spvgen_emit_loop(struct generation *gen, const struct loop *loop)
{
    struct frame *frame = gen->frame;
    const struct frame outer = *frame;
    struct emission emission = {.loop = loop, .control = choose_control(gen)};
    struct counter counter = loop->counter;

    /* Most loop transformations want a single way out. */
    bool has_one_exit = chance(gen, ODDS_SINGLE_EXIT);

    open_header(gen, &emission);
    frame->divergence += !has_one_exit || loop->has_run_time_bound;
    frame->repeats *= SF_MAX(counter.trips, 1);
    frame->work += frame->repeats + outer.repeats;
    frame->nesting++;
    enter_body(gen, &emission);

    counter.id = read_counter(gen, &emission);
    counter.outer = outer.counter;
    frame->counter = &counter;
    frame->exits = (struct exits){&emission.merge, &emission.latch, NULL, outer.exits.can_return};
    if (has_one_exit)
        frame->exits = (struct exits){0};
    sf_spvgen_remember(gen, (struct value){counter.id, counter.type, RISK_SURE});
    loop->body(gen, loop);
    frame->counter = outer.counter;

    if (loop->shape != SINGLE_BLOCK) {
        sf_spvgen_jump(gen, &emission.latch);
        sf_spvgen_enter(gen, &emission.latch);

        /* Nothing may leave a continue construct but its last block. */
        frame->exits = (struct exits){0};
        if (!loop->nest && emission.latch.edges.count && chance(gen, ODDS_CODE_IN_LATCH))
            sf_spvgen_statements(gen, 1);
    }
    close_latch(gen, &emission);
    frame->exits = outer.exits;
    frame->repeats = outer.repeats;
    frame->nesting = outer.nesting;
    frame->divergence = outer.divergence;
    frame->frozen_registers = outer.frozen_registers;
    sf_spvgen_enter_merge(gen, &emission.merge);
}

uint32_t sf_spvgen_trip_room(const struct frame *frame)
{
    uint32_t left = frame->work < frame->work_room ? frame->work_room - frame->work : 0;

    return SF_MIN(SF_MIN(left, MAX_REPEATS) / frame->repeats, MAX_TRIPS);
}

static void any_body(struct generation *gen, const struct loop *loop)
{
    if (loop->shape == SINGLE_BLOCK) {
        gen->expression.stays_in_block = true;
        sf_spvgen_write_register(gen);
        if (!sf_spvgen_write_variable(gen))
            sf_spvgen_observe_value(gen);
        gen->expression.stays_in_block = false;
        return;
    }
    if (sometimes(gen, WITH_DESCRIPTOR_ARRAYS, ODDS_LOOP_OVER_DESCRIPTORS))
        sf_spvgen_observe_descriptor(gen);
    if (chance(gen, ODDS_LOOP_WRITES_REGISTER))
        sf_spvgen_write_register(gen);
    if (gen->frame->nesting < MAX_NESTING &&
        sometimes(gen, WITH_BRANCHES, loop->counter.invariant_test ? ODDS_IF_ON_INVARIANT : ODDS_IF_IN_LOOP))
        sf_spvgen_if(gen);
    sf_spvgen_statements(gen, between(gen, 1, 2));
    if (chance(gen, ODDS_BODY_LEAVES) && (gen->frame->call_depth || !tests_last(loop)))
        sf_spvgen_leave(gen);
}

/* A branch on one of these can be moved out of the loop. */
static void hoist_invariants(struct generation *gen, struct counter *counter)
{
    uint32_t value = sf_spvgen_uniform_input(gen);

    value = EMIT(gen, SPV_OP_BITWISE_AND, gen->uint, value, sf_spvgen_literal(gen, gen->uint, 3));
    counter->invariant_selector = value;
    counter->invariant_test = EMIT(gen, SPV_OP_U_LESS_THAN, gen->boolean, value, sf_spvgen_literal(gen, gen->uint, 2));
}

bool sf_spvgen_loop(struct generation *gen)
{
    static const enum loop_shape shapes[] = {TEST_IN_HEADER,    TEST_IN_HEADER,    TEST_AFTER_HEADER, TEST_AFTER_HEADER,
                                             TEST_AFTER_HEADER, TEST_AFTER_HEADER, TEST_IN_BODY,      TEST_IN_LATCH,
                                             TEST_IN_LATCH,     SINGLE_BLOCK};
    uint32_t room = sf_spvgen_trip_room(gen->frame);

    if (room < 2)
        return false;

    struct loop loop = {.shape = PICK(gen, shapes), .body = any_body};

    for (uint32_t i = gen->frame->register_count; i < 2; i++)
        if (sometimes(gen, WITH_PHIS, ODDS_REGISTER_FOR_LOOP))
            sf_spvgen_add_register(gen);
    loop.counts_in_memory = !has(gen, WITH_PHIS) || sometimes(gen, WITH_VARIABLES, ODDS_COUNTER_IN_MEMORY);
    sf_spvgen_choose_counter(gen, &loop, room, false);
    if (chance(gen, ODDS_INVARIANTS))
        hoist_invariants(gen, &loop.counter);
    sf_spvgen_emit_loop(gen, &loop);
    return true;
}
