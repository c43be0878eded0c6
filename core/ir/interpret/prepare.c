/* Lays out cells, and flattens control flow. */
#include "core/ir/interpret/prepare.h"

#include "core/base/graph.h"

/* A jump, branch or call whose target may not have code yet. */
struct reference {
    uint32_t command;
    const void *target;            /* a block, or a body */
    const struct sf_ir_node *from; /* the block of a branch */
};

struct flow {
    struct sf_map block_numbers; /* plus 1; number 0 is a root that every end block leads to */
    sf_u32_vec starts;           /* of each block's code */
    sf_edge_vec backward_edges;
    SF_VEC(struct reference) references;
    struct sf_map scopes; /* of loops */
    uint32_t function_scope;
};

struct sf_ir_command *sf_ir_emit(struct sf_ir_preparer *preparer, struct sf_ir_command command)
{
    command.scope = preparer->scope;
    command.instr = preparer->instr;
    preparer->executable->waits |= command.kind >= SF_IR_DO_BARRIER;
    sf_vec_push(preparer->arena, &preparer->executable->code, command);
    return &sf_vec_last(&preparer->executable->code);
}

static uint32_t take_cells(struct sf_ir_executable *executable, uint32_t *used, uint64_t count)
{
    if (*used + count > SF_IR_MAX_CELLS) {
        executable->refusal = "its variables are too large";
        return 0;
    }
    *used += (uint32_t)count;
    return *used - (uint32_t)count;
}

uint32_t sf_ir_new_cells(struct sf_ir_preparer *preparer, uint64_t count)
{
    return take_cells(preparer->executable, &preparer->executable->cell_count, count);
}

uint32_t sf_ir_new_shared_cells(struct sf_ir_preparer *preparer, uint64_t count)
{
    return SF_IR_SHARED_ADDRESS + take_cells(preparer->executable, &preparer->executable->shared_count, count);
}

uint32_t sf_ir_cells_of(struct sf_ir_preparer *preparer, const void *object, uint64_t count)
{
    uint64_t *slot = sf_map_slot(preparer->scratch, &preparer->cells, (uintptr_t)object);

    if (!*slot)
        *slot = sf_ir_new_cells(preparer, count) + 1;
    return (uint32_t)*slot - 1;
}

/* They are undefined on each entry to their scope. */
static void place_scope(struct sf_ir_preparer *preparer, const sf_ir_variable_vec *variables,
                        const sf_ir_register_vec *registers)
{
    uint32_t first = preparer->executable->cell_count;

    sf_vec_for (variable, variables) {
        if ((*variable)->mode & (SF_IR_MODE_PRIVATE | SF_IR_MODE_LOCAL))
            sf_ir_cells_of(preparer, *variable, (*variable)->type->scalar_count);
    }
    sf_vec_for (reg, registers) {
        uint64_t overrun = (*reg)->packed ? SF_IR_MAX_COMPONENTS - 1 : 0;

        sf_ir_cells_of(preparer, *reg, (uint64_t)SF_MAX((*reg)->array_length, 1) * (*reg)->components + overrun);
    }
    sf_ir_emit(preparer, (struct sf_ir_command){SF_IR_DO_CLEAR, .dest = first,
                                                .count = preparer->executable->cell_count - first});
}

static uint32_t block_number(struct sf_ir_preparer *preparer, struct flow *flow, const void *block)
{
    uint64_t *slot = sf_map_slot(preparer->scratch, &flow->block_numbers, (uintptr_t)block);

    if (!*slot) {
        sf_vec_push(preparer->scratch, &flow->starts, SF_IR_NO_JOIN);
        *slot = flow->starts.count;
    }
    return (uint32_t)*slot - 1;
}

static void start_block(struct sf_ir_preparer *preparer, struct flow *flow, const void *block)
{
    uint32_t number = block_number(preparer, flow, block);

    flow->starts.data[number] = preparer->executable->code.count;
}

static void add_edge(struct sf_ir_preparer *preparer, struct flow *flow, const void *from, const void *to)
{
    uint32_t successor = block_number(preparer, flow, to);

    sf_vec_push(preparer->scratch, &flow->backward_edges,
                (struct sf_edge){successor, block_number(preparer, flow, from)});
}

/* Aims the last command. */
static void refer(struct sf_ir_preparer *preparer, struct flow *flow, const void *target, const struct sf_ir_node *from)
{
    sf_vec_push(preparer->scratch, &flow->references,
                (struct reference){preparer->executable->code.count - 1, target, from});
}

/* A block's phis take their values all at once, so each is first put aside, in cells keyed by the instruction. */
static void stage_phis(struct sf_ir_preparer *preparer, const struct sf_ir_node *from, const struct sf_ir_node *to)
{
    for (const struct sf_ir_instr *phi = to->first; phi && phi->kind == SF_IR_PHI; phi = phi->next) {
        const struct sf_ir_src *src = phi->srcs;
        uint32_t count = phi->value.components, aside = sf_ir_cells_of(preparer, phi, count);

        while (src->predecessor != from)
            src++;
        sf_ir_emit(preparer,
                   (struct sf_ir_command){SF_IR_DO_MOVE, .count = count, aside, {sf_ir_prepare_src(preparer, src)}});
    }
}

static uint32_t add_scope(struct sf_ir_preparer *preparer, struct sf_ir_scope scope)
{
    sf_vec_push(preparer->arena, &preparer->executable->scopes, scope);
    return preparer->executable->scopes.count - 1;
}

static uint32_t scope_of(const struct flow *flow, const struct sf_ir_node *node)
{
    const struct sf_ir_node *loop = sf_ir_enclosing_loop(node);

    return loop ? (uint32_t)sf_map_get(&flow->scopes, (uintptr_t)loop) : flow->function_scope;
}

static void enter_loop(struct sf_ir_preparer *preparer, struct flow *flow, const struct sf_ir_node *loop)
{
    uint32_t counter = sf_ir_new_cells(preparer, 1);

    sf_ir_emit(preparer, (struct sf_ir_command){SF_IR_DO_MOVE, .count = 1, counter, {SF_IR_ZERO_CELL}});
    sf_map_set(
        preparer->scratch, &flow->scopes, (uintptr_t)loop,
        add_scope(preparer, (struct sf_ir_scope){scope_of(flow, loop), counter, preparer->executable->code.count}));
}

static void leave_block(struct sf_ir_preparer *preparer, struct flow *flow, const struct sf_ir_node *block)
{
    const struct sf_ir_node *first = block->successors[0], *second = block->successors[1];

    for (unsigned i = 0; i < 2 && block->successors[i]; i++) {
        stage_phis(preparer, block, block->successors[i]);
        add_edge(preparer, flow, block, block->successors[i]);
    }
    if (second) {
        uint32_t condition = sf_ir_prepare_src(preparer, &block->next->condition);

        sf_ir_emit(preparer, (struct sf_ir_command){SF_IR_DO_BRANCH, .sources = {condition}});
        refer(preparer, flow, second, block);
    } else if (!block->next || sf_ir_ends_in_jump(block)) {
        uint32_t number = block_number(preparer, flow, first);

        sf_ir_emit(preparer, (struct sf_ir_command){SF_IR_DO_JUMP,
                                                    .dest = preparer->executable->scopes.data[preparer->scope].cell,
                                                    .flow.repeats = flow->starts.data[number] != SF_IR_NO_JOIN});
        refer(preparer, flow, first, NULL);
    }
}

static void prepare_block(struct sf_ir_preparer *preparer, struct flow *flow, const struct sf_ir_node *block)
{
    start_block(preparer, flow, block);
    preparer->scope = scope_of(flow, block);
    sf_ir_for_instrs (instr, block) {
        preparer->instr = instr;
        if (instr->kind == SF_IR_PHI) {
            uint32_t count = instr->value.components, dest = sf_ir_cells_of(preparer, &instr->value, count);

            sf_ir_emit(preparer, (struct sf_ir_command){
                                     SF_IR_DO_MOVE, .count = count, dest, {sf_ir_cells_of(preparer, instr, count)}});
        } else if (instr->kind != SF_IR_JUMP) {
            sf_ir_prepare_instr(preparer, instr);
        }
        if (instr->kind == SF_IR_CALL && instr->callee->body)
            refer(preparer, flow, instr->callee->body, NULL);
    }
    leave_block(preparer, flow, block);
}

static void prepare_function(struct sf_ir_preparer *preparer, struct flow *flow, const struct sf_ir_body *body)
{
    start_block(preparer, flow, body);
    flow->function_scope =
        add_scope(preparer, (struct sf_ir_scope){.cell = sf_ir_cells_of(preparer, body->function, 1)});
    place_scope(preparer, &body->locals, &body->registers);
    sf_ir_for_nodes (node, body) {
        if (node->kind == SF_IR_BLOCK)
            prepare_block(preparer, flow, node);
        else if (node->kind == SF_IR_LOOP)
            enter_loop(preparer, flow, node);
    }
    start_block(preparer, flow, body->end_block);
    add_edge(preparer, flow, body->end_block, NULL);
    sf_ir_emit(preparer,
               (struct sf_ir_command){SF_IR_DO_RETURN, .sources = {sf_ir_cells_of(preparer, body->function, 1)}});
}

static void resolve_references(struct sf_ir_preparer *preparer, struct flow *flow)
{
    struct sf_graph graph =
        sf_graph_build(preparer->scratch, flow->starts.count, flow->backward_edges.data, flow->backward_edges.count);
    struct sf_dominators post_dominators = sf_dominators_build(preparer->scratch, &graph, 0);

    sf_vec_for (reference, &flow->references) {
        struct sf_ir_command *command = &preparer->executable->code.data[reference->command];
        uint32_t join = post_dominators.immediate[block_number(preparer, flow, reference->from)];

        command->flow.target = flow->starts.data[block_number(preparer, flow, reference->target)];
        command->flow.join = join == SF_NO_NODE ? SF_IR_NO_JOIN : flow->starts.data[join];
    }
}

static void prepare_shader(struct sf_ir_preparer *preparer, const struct sf_ir_shader *shader)
{
    struct flow flow = {0};

    block_number(preparer, &flow, NULL);
    sf_ir_new_cells(preparer, SF_IR_WILD_CELL + 1);
    sf_vec_push(preparer->arena, &preparer->executable->presets,
                (struct sf_ir_preset){SF_IR_WILD_CELL, {.open = UINT64_MAX, .undefined = true, .is_wild = true}});
    add_scope(preparer, (struct sf_ir_scope){0});
    sf_ir_prepare_stage(preparer);
    place_scope(preparer, &shader->variables, &shader->registers);
    sf_ir_emit(preparer, (struct sf_ir_command){SF_IR_DO_CALL, .dest = sf_ir_cells_of(preparer, shader->entry, 1)});
    refer(preparer, &flow, shader->entry->body, NULL);
    sf_ir_emit(preparer, (struct sf_ir_command){SF_IR_DO_STOP, .stop = {SF_EXEC_FINISHED}});
    sf_vec_for (function, &shader->functions) {
        if ((*function)->body)
            prepare_function(preparer, &flow, (*function)->body);
    }
    resolve_references(preparer, &flow);
}

const struct sf_ir_executable *sf_ir_prepare(struct sf_arena *arena, const struct sf_ir_shader *shader)
{
    struct sf_arena scratch = {.heap = arena->heap};
    struct sf_ir_preparer preparer = {arena, &scratch, SF_NEW(arena, struct sf_ir_executable)};

    preparer.executable->shader = shader;
    if (shader->nir)
        preparer.executable->refusal = "it is Mesa's own NIR";
    else if (!shader->entry)
        preparer.executable->refusal = "it has no entry point";
    else
        prepare_shader(&preparer, shader);
    sf_arena_reset(&scratch);
    return preparer.executable;
}

const struct sf_ir_needs *sf_ir_needs_of(const struct sf_ir_executable *executable)
{
    return &executable->needs;
}
