/* Control flow that is first drawn as a graph, from all that the rules of structured control flow allow, and then
 * filled: blocks mark the path taken and move values among a few variables, as a front end's code does.
 *
 * The graph has one way in and one way on, and all its state is in variables, so no block needs to know what dominates
 * it. Every trip of a loop passes the block that tests its counter and the block that steps it, so the graph ends. */
#include "fuzzers/generate/spirv/graph.h"
#include "fuzzers/generate/spirv/buffers.h"
#include "fuzzers/generate/spirv/constants.h"
#include "fuzzers/generate/spirv/flow.h"
#include "fuzzers/generate/spirv/loops.h"
#include "fuzzers/generate/spirv/memory.h"
#include "fuzzers/generate/spirv/types.h"

enum { MAX_TARGETS = 4, MAX_VARIABLES = 5, MAX_DEPTH = 4, MAX_TRIPS = 3, BLOCK_SIZE = 9 };

struct cycle {
    struct place counter;
    uint32_t trips;
};

struct block {
    uint32_t label, repeats;
    struct block *targets[MAX_TARGETS]; /* none for a return; of a fork, the rarer first; of a switch, in their order */
    uint32_t target_count;
    bool is_switch;
    struct block *merge, *continue_target;
    bool is_continue_target;
    const struct cycle *tests, *steps; /* a test goes to the first target when the loop is done */
    SF_VEC(const struct cycle *) restarts;
    const struct place *resumes, *begins; /* the results that span the constructs before and after it */
};

/* Where a block may go besides onwards. */
struct scope {
    struct block *selection_merge, *switch_merge, *loop_merge, *loop_continue;
    bool can_return;
    uint32_t depth;
};

struct graph {
    struct generation *gen;
    SF_VEC(struct block *) blocks; /* each after those that dominate it */
    uint32_t blocks_left;

    struct type *type;
    struct place path, variables[MAX_VARIABLES];
    uint32_t variable_count, directions;
    SF_VEC(struct place *) results;
};

static struct block *new_block(struct graph *graph)
{
    struct block *block = SF_NEW(graph->gen->arena, struct block);

    block->label = sf_spv_fresh_id(graph->gen->module);
    graph->blocks_left -= graph->blocks_left > 0;
    return block;
}

static struct block *lay(struct graph *graph, struct block *block)
{
    block->repeats = graph->gen->frame->repeats;
    sf_vec_push(graph->gen->arena, &graph->blocks, block);
    return block;
}

/* `rarer` may be NULL. */
static void connect_to(struct block *block, struct block *rarer, struct block *usual)
{
    if (rarer && rarer != usual)
        block->targets[block->target_count++] = rarer;
    block->targets[block->target_count++] = usual;
}

/* NULL when there is no way out. */
static struct block *any_exit(struct graph *graph, const struct scope *scope)
{
    struct block *const exits[] = {scope->selection_merge, scope->switch_merge, scope->loop_merge,
                                   scope->loop_continue};
    unsigned weights[SF_COUNT(exits)];

    for (size_t i = 0; i < SF_COUNT(exits); i++)
        weights[i] = exits[i] != NULL;

    size_t index = SF_CHOOSE_WEIGHTED(graph->gen->choices, weights);

    return index < SF_COUNT(exits) ? exits[index] : NULL;
}

static void draw_region(struct graph *graph, struct block *first, struct block *next, struct scope scope);

static void draw_selection(struct graph *graph, struct block *header, struct block *merge, struct scope scope)
{
    struct generation *gen = graph->gen;
    struct block *first = new_block(graph), *second = merge;

    scope.selection_merge = merge;
    draw_region(graph, first, merge, scope);
    if (chance(gen, ODDS_GRAPH_ELSE)) {
        second = new_block(graph);
        draw_region(graph, second, merge, scope);
    } else if (chance(gen, ODDS_HEADER_EXITS)) {
        second = any_exit(graph, &scope);
    }
    header->merge = merge;
    connect_to(header, second ? second : merge, first);
}

static void draw_switch(struct graph *graph, struct block *header, struct block *merge, struct scope scope)
{
    struct generation *gen = graph->gen;
    uint32_t count = between(gen, 1, MAX_TARGETS - 1);

    scope.selection_merge = NULL;
    scope.switch_merge = header->merge = merge;
    header->is_switch = true;
    while (header->target_count < count)
        header->targets[header->target_count++] = new_block(graph);
    for (uint32_t i = 0; i < count; i++) {
        bool falls = i + 1 < count && sometimes(gen, WITH_FALL_THROUGH, ODDS_FALL_THROUGH);

        draw_region(graph, header->targets[i], falls ? header->targets[i + 1] : merge, scope);
    }
    if (chance(gen, ODDS_CASE_TO_MERGE))
        header->targets[header->target_count++] = merge;
}

/* From the header to the block that has the back edge, which it returns. */
static struct block *draw_trip(struct graph *graph, struct block *header, const struct cycle *tested_first,
                               struct scope outer)
{
    struct generation *gen = graph->gen;
    struct block *latch = header->continue_target = new_block(graph), *body = new_block(graph), *test = header;
    struct scope scope = {
        .loop_merge = header->merge, .loop_continue = latch, .can_return = outer.can_return, .depth = outer.depth};

    latch->is_continue_target = true;
    if (tested_first && chance(gen, ODDS_TEST_AFTER_HEADER)) {
        test = lay(graph, new_block(graph));
        connect_to(header, NULL, test);
    }
    test->tests = tested_first;
    if (tested_first)
        connect_to(test, header->merge, body);
    else
        connect_to(header, chance(gen, ODDS_HEADER_EXITS) ? any_exit(graph, &scope) : NULL, body);
    draw_region(graph, body, latch, scope);
    if (!chance(gen, ODDS_LONG_CONTINUE))
        return lay(graph, latch);

    struct block *last = new_block(graph);

    draw_region(graph, latch, last, (struct scope){.depth = outer.depth});
    return lay(graph, last);
}

static void draw_loop(struct graph *graph, struct block *before, struct block *merge, struct scope scope)
{
    struct generation *gen = graph->gen;
    struct cycle *cycle = SF_NEW(gen->arena, struct cycle);
    uint32_t repeats = gen->frame->repeats, room = sf_spvgen_trip_room(gen->frame);
    struct block *header = before, *last;

    cycle->trips = chance(gen, ODDS_ONE_TRIP) ? 1 : between(gen, 2, SF_MIN(room, MAX_TRIPS));
    cycle->counter = sf_spvgen_bare_variable(gen, graph->type, SPV_STORAGE_CLASS_FUNCTION, 0);
    gen->frame->repeats *= cycle->trips;
    gen->frame->work += gen->frame->repeats + repeats;

    /* A merge block or a case may be the header itself. With no block ahead to restart the counter, its merge does. */
    if (before != graph->blocks.data[0] && !before->is_continue_target && chance(gen, ODDS_NO_PREHEADER)) {
        sf_vec_push(gen->arena, &graph->blocks.data[0]->restarts, cycle);
        sf_vec_push(gen->arena, &merge->restarts, cycle);
    } else {
        header = lay(graph, new_block(graph));
        connect_to(before, NULL, header);
        sf_vec_push(gen->arena, &before->restarts, cycle);
    }
    header->merge = merge;
    header->repeats = gen->frame->repeats + repeats;

    bool tests_first = chance(gen, ODDS_TEST_FIRST);

    if (!tests_first && chance(gen, ODDS_ONE_BLOCK_LOOP))
        last = header->continue_target = header;
    else
        last = draw_trip(graph, header, tests_first ? cycle : NULL, scope);
    last->steps = cycle;
    if (!tests_first)
        last->tests = cycle;
    connect_to(last, !tests_first || chance(gen, ODDS_LATCH_EXITS) ? merge : NULL, header);
    gen->frame->repeats = repeats;
}

/* A variable that is set ahead of a construct, lives through it untouched, and is updated behind it. */
static void span_with_result(struct graph *graph, struct block *before, struct block *after)
{
    struct place *result = SF_NEW(graph->gen->arena, struct place);

    *result = sf_spvgen_bare_variable(graph->gen, graph->type, SPV_STORAGE_CLASS_FUNCTION, 0);
    before->begins = after->resumes = result;
    sf_vec_push(graph->gen->arena, &graph->results, result);
}

static void draw_construct(struct graph *graph, struct block *block, struct block *next, struct scope scope)
{
    struct generation *gen = graph->gen;
    bool can_nest = scope.depth++ < MAX_DEPTH;

    if (can_nest && sf_spvgen_trip_room(gen->frame) >= 2 &&
        chance(gen, scope.loop_merge ? ODDS_GRAPH_INNER_LOOP : ODDS_GRAPH_LOOP))
        draw_loop(graph, block, next, scope);
    else if (can_nest && sometimes(gen, WITH_SWITCHES, ODDS_GRAPH_SWITCH))
        draw_switch(graph, block, next, scope);
    else if (can_nest && chance(gen, ODDS_GRAPH_SELECTION))
        draw_selection(graph, block, next, scope);
    else
        connect_to(block, any_exit(graph, &scope), next);
}

static void draw_region(struct graph *graph, struct block *first, struct block *next, struct scope scope)
{
    struct generation *gen = graph->gen;
    struct block *block = lay(graph, first);

    while (graph->blocks_left && (scope.depth == 0 || chance(gen, ODDS_REGION_GOES_ON))) {
        struct block *after = new_block(graph);

        draw_construct(graph, block, after, scope);
        if (chance(gen, ODDS_SPANNING_RESULT))
            span_with_result(graph, block, after);
        block = lay(graph, after);
    }
    if (scope.depth && scope.can_return && sometimes(gen, WITH_EARLY_RETURNS, ODDS_GRAPH_RETURN))
        return;

    struct block *instead = chance(gen, ODDS_REGION_LEAVES) ? any_exit(graph, &scope) : NULL;

    connect_to(block, chance(gen, ODDS_REGION_FORKS) ? any_exit(graph, &scope) : NULL, instead ? instead : next);
}

static uint32_t number(struct graph *graph, uint32_t value)
{
    return sf_spvgen_literal(graph->gen, graph->type, value);
}

static uint32_t load_any(struct graph *graph)
{
    return sf_spvgen_load(graph->gen, graph->variables[choose(graph->gen, graph->variable_count)]);
}

static void mark_path(struct graph *graph, uint32_t mark)
{
    struct generation *gen = graph->gen;
    uint32_t path = sf_spvgen_load(gen, graph->path);

    path = EMIT(gen, SPV_OP_I_MUL, graph->type, path, number(graph, 37));
    sf_spvgen_store(gen, graph->path, EMIT(gen, SPV_OP_I_ADD, graph->type, path, mark));
}

static void add_to(struct graph *graph, struct place variable, uint32_t amount)
{
    uint32_t old = sf_spvgen_load(graph->gen, variable);

    sf_spvgen_store(graph->gen, variable, EMIT(graph->gen, SPV_OP_I_ADD, graph->type, old, amount));
}

static void move_value(struct graph *graph)
{
    struct generation *gen = graph->gen;
    uint32_t value = chance(gen, ODDS_MOVE_CONSTANT) ? number(graph, choose(gen, 32)) : load_any(graph);
    struct place target = graph->variables[choose(gen, graph->variable_count)];

    if (chance(gen, ODDS_MOVE_SUM))
        add_to(graph, target, value);
    else
        sf_spvgen_store(gen, target, value);
}

static void observe_state(struct graph *graph)
{
    sf_vec_for (result, &graph->results)
        add_to(graph, graph->path, sf_spvgen_load(graph->gen, **result));
    sf_spvgen_observe(graph->gen, sf_spvgen_load(graph->gen, graph->path), graph->type);
    for (uint32_t i = 0; i < graph->variable_count; i++)
        sf_spvgen_observe(graph->gen, sf_spvgen_load(graph->gen, graph->variables[i]), graph->type);
}

/* Some bits of something that stays the same throughout, or that changes on the way. */
static uint32_t decision(struct graph *graph, uint32_t mask)
{
    struct generation *gen = graph->gen;
    uint32_t word = graph->directions;

    if (chance(gen, ODDS_DECISION_CHANGES))
        word = chance(gen, ODDS_DECISION_BY_PATH) ? sf_spvgen_load(gen, graph->path) : load_any(graph);
    return EMIT(gen, SPV_OP_BITWISE_AND, graph->type, word, number(graph, mask));
}

static void emit_merge(struct generation *gen, const struct block *block)
{
    if (block->continue_target)
        EMIT(gen, SPV_OP_LOOP_MERGE, NULL, block->merge->label, block->continue_target->label,
             sf_spvgen_loop_hint(gen));
    else if (block->merge)
        EMIT(gen, SPV_OP_SELECTION_MERGE, NULL, block->merge->label, SPV_SELECTION_CONTROL_NONE);
}

static void emit_switch(struct graph *graph, const struct block *block)
{
    struct generation *gen = graph->gen;
    uint32_t operands[2 + 2 * MAX_TARGETS] = {decision(graph, MAX_TARGETS - 1)}, count = 2;
    uint32_t fallback = choose(gen, block->target_count);

    operands[1] = block->targets[fallback]->label;
    for (uint32_t i = 0; i < block->target_count; i++) {
        if (i == fallback)
            continue;
        operands[count++] = i;
        operands[count++] = block->targets[i]->label;
    }
    emit_merge(gen, block);
    sf_spvgen_emit(gen, SPV_OP_SWITCH, NULL, operands, count);
}

static void emit_fork(struct graph *graph, const struct block *block)
{
    struct generation *gen = graph->gen;
    uint32_t usual_if;

    if (block->tests) {
        uint32_t counter = sf_spvgen_load(gen, block->tests->counter);

        usual_if = EMIT(gen, SPV_OP_S_LESS_THAN, gen->boolean, counter, number(graph, block->tests->trips));
    } else {
        uint32_t bits = block->merge && !block->continue_target ? 1 : 3;

        usual_if = decision(graph, bits << choose(gen, 4));
        usual_if = EMIT(gen, SPV_OP_I_NOT_EQUAL, gen->boolean, usual_if, number(graph, 0));
    }

    bool swaps = chance(gen, ODDS_TARGETS_SWAPPED);
    uint32_t condition = swaps ? EMIT(gen, SPV_OP_LOGICAL_NOT, gen->boolean, usual_if) : usual_if;

    emit_merge(gen, block);
    EMIT(gen, SPV_OP_BRANCH_CONDITIONAL, NULL, condition, block->targets[!swaps]->label, block->targets[swaps]->label);
}

static void fill_block(struct graph *graph, const struct block *block, uint32_t index)
{
    struct generation *gen = graph->gen;

    sf_vec_for (cycle, &block->restarts)
        sf_spvgen_store(gen, (*cycle)->counter, number(graph, 0));
    if (block->resumes)
        add_to(graph, *block->resumes, number(graph, index));
    if (block->begins)
        sf_spvgen_store(gen, *block->begins, chance(gen, ODDS_MOVE_CONSTANT) ? number(graph, index) : load_any(graph));
    if (chance(gen, ODDS_BLOCK_MARKS_PATH))
        mark_path(graph, chance(gen, ODDS_MARK_BY_VARIABLE) ? load_any(graph) : number(graph, index));
    for (int i = 0; i < 2; i++)
        if (chance(gen, ODDS_BLOCK_MOVES_VALUE))
            move_value(graph);
    if (chance(gen, ODDS_BLOCK_WRITES_VARIABLE))
        sf_spvgen_write_variable(gen);
    if (block->steps)
        add_to(graph, block->steps->counter, number(graph, 1));
}

static void emit_block(struct graph *graph, uint32_t index)
{
    struct generation *gen = graph->gen;
    struct frame *frame = gen->frame;
    const struct block *block = graph->blocks.data[index];
    uint32_t value_count = frame->values.count, place_count = frame->places.count;

    sf_spvgen_start_block(gen, block->label);
    frame->repeats = block->repeats;
    gen->expression = (struct expression){.tolerance = RISK_SURE, .depth = 1, .stays_in_block = true};
    fill_block(graph, block, index);
    if (block->target_count == 0) {
        sf_spvgen_observe(gen, sf_spvgen_load(gen, graph->path), graph->type);
        sf_spvgen_return(gen);
    } else if (block->is_switch) {
        emit_switch(graph, block);
    } else if (block->target_count == 2) {
        emit_fork(graph, block);
    } else {
        emit_merge(gen, block);
        EMIT(gen, SPV_OP_BRANCH, NULL, block->targets[0]->label);
    }
    frame->values.count = value_count;
    frame->places.count = place_count;
}

/* A private one keeps its value from one call, or one trip of an outer loop, to the next. */
static struct place new_variable(struct graph *graph, uint32_t start)
{
    struct generation *gen = graph->gen;

    if (sometimes(gen, WITH_PRIVATE_VARIABLES, ODDS_GRAPH_STATE_PRIVATE))
        return sf_spvgen_bare_variable(gen, graph->type, SPV_STORAGE_CLASS_PRIVATE, number(graph, choose(gen, 32)));

    struct place place = sf_spvgen_bare_variable(gen, graph->type, SPV_STORAGE_CLASS_FUNCTION, 0);

    sf_spvgen_store(gen, place, start);
    return place;
}

bool sf_spvgen_graph(struct generation *gen)
{
    struct frame *frame = gen->frame;
    struct graph graph = {.gen = gen, .type = sf_spvgen_scalar(gen, TYPE_INT, 32, either(gen))};
    uint32_t repeats = frame->repeats;

    graph.blocks_left = between(gen, 12, 44);
    graph.blocks_left = SF_MIN(graph.blocks_left, 4 + room_left(gen) / BLOCK_SIZE);
    graph.variable_count = between(gen, 2, MAX_VARIABLES);
    graph.directions = sf_spvgen_varying_input(gen, graph.type);
    graph.path = new_variable(&graph, graph.directions);
    for (uint32_t i = 0; i < graph.variable_count; i++)
        graph.variables[i] = new_variable(&graph, number(&graph, 32 + i));

    struct block *first = new_block(&graph), *end = new_block(&graph);

    draw_region(&graph, first, end, (struct scope){.can_return = frame->exits.can_return && frame->call_depth});
    sf_vec_for (result, &graph.results)
        sf_spvgen_store(gen, **result, number(&graph, 0));
    EMIT(gen, SPV_OP_BRANCH, NULL, first->label);
    frame->divergence++;
    for (uint32_t i = 0; i < graph.blocks.count; i++)
        emit_block(&graph, i);
    frame->divergence--;
    frame->repeats = repeats;
    sf_spvgen_start_block(gen, end->label);
    observe_state(&graph);
    return true;
}
