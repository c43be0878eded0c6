/* Turns a function's blocks into a tree of ifs and loops, each block once, by walking its structural dominator tree.
 *
 * A block with one way in is placed where it is branched to. Any other (a merge block, a continue target, a case that
 * is fallen into) is a "follower": it is placed after all that can lead to it, beside its immediate dominator. Paths
 * that branch to a follower simply end. Where paths that are bound elsewhere come by too, the follower is guarded by a
 * flag that its own branches set. So switches, early exits and continues need no jumps, the only loops are the module's
 * own, and a long run of early exits does not nest. Phis become registers, written on each edge. */
#include "core/ir/from_spirv/translator.h"
#include "core/spirv/cfg.h"

struct loop {
    const struct loop *parent;
    uint32_t header;
    struct sf_ir_node *node;
    uint32_t exit_count; /* branches out of it */
};

/* Where a branch to a follower ended, in case a flag must be set there. */
struct arrival {
    const struct arrival *next;
    struct sf_ir_node *block;
};

struct block {
    bool is_follower, is_awaited, is_placed;
    uint32_t last_follower, earlier_sibling; /* among those that it immediately dominates; SF_NO_NODE for none */
    const struct loop *loop;                 /* that an awaited block will be placed in */
    const struct arrival *arrivals;
    uint32_t arrival_count;
};

struct flow {
    struct translator *self;
    struct sf_spv_function_cfg function;
    const struct type *return_type;
    struct block *blocks;
    struct sf_map incoming; /* by a phi's id and a predecessor's label: the id that it takes from there */
    sf_u32_vec awaited;     /* a stack of blocks still to be placed */
    uint32_t open_paths;    /* branches to awaited blocks, from within the current loop */
    struct loop *loop;
    uint32_t depth;
};

static void place_tree(struct flow *flow, uint32_t root);

static void find_followers(struct flow *flow)
{
    const struct sf_spv_cfg *cfg = &flow->function.cfg;
    const struct sf_adjacency *predecessors = &cfg->graph.predecessors;

    for (uint32_t i = 0; i < cfg->block_count; i++)
        flow->blocks[i].last_follower = SF_NO_NODE;
    for (uint32_t position = 1; position < cfg->structural.reachable_count; position++) {
        uint32_t index = cfg->structural.reverse_postorder[position], first = SF_NO_NODE;
        struct block *block = &flow->blocks[index], *dominator = &flow->blocks[cfg->structural.immediate[index]];

        block->is_follower = cfg->blocks[index].merge_of != SF_NO_NODE ||
                             (cfg->blocks[index].continue_of != SF_NO_NODE && cfg->blocks[index].continue_of != index);
        for (uint32_t i = 0; i < sf_degree(predecessors, index); i++) {
            uint32_t from = sf_neighbour(predecessors, index, i);

            if (!sf_reachable(&cfg->structural, from) || sf_dominates(&cfg->structural, index, from))
                continue;
            block->is_follower |= first != SF_NO_NODE && first != from;
            first = from;
        }
        if (block->is_follower) {
            block->earlier_sibling = dominator->last_follower;
            dominator->last_follower = index;
        }
    }
}

/* The first phi from `inst` on, at the top of a block; NULL after the last. */
static const struct sf_spv_inst *phi_from(const struct sf_spv_inst *inst)
{
    while (inst && (inst->opcode == SPV_OP_LINE || inst->opcode == SPV_OP_NO_LINE || inst->opcode == SPV_OP_EXT_INST))
        inst = inst->next;
    return inst && inst->opcode == SPV_OP_PHI ? inst : NULL;
}

static struct entity *phi_storage(struct flow *flow, const struct sf_spv_inst *phi)
{
    struct translator *self = flow->self;
    struct entity *entity = sf_lower_entity(self, phi->id);
    const struct type *type = sf_lower_type(self, phi->type);

    if (entity->phi_register || entity->phi_variable)
        return entity;
    if (is_leaf(type))
        entity->phi_register =
            sf_ir_register_create(self->shader, self->builder.body, type->ir->length, type->ir->bit_size);
    else
        entity->phi_variable = sf_lower_temporary(self, type).deref.variable;
    for (uint32_t i = 0; i + 1 < phi->count; i += 2)
        sf_map_set(self->scratch, &flow->incoming, sf_pair(phi->id, phi->operands[i + 1]), phi->operands[i]);
    return entity;
}

static void write_phis(struct flow *flow, uint32_t from, uint32_t to)
{
    struct translator *self = flow->self;
    const struct sf_spv_inst *branch = self->inst;
    uint32_t label = flow->function.insts[from].label->id;

    for (const struct sf_spv_inst *phi = phi_from(flow->function.insts[to].label->next); phi;
         phi = phi_from(phi->next)) {
        self->inst = phi;

        const struct entity *storage = phi_storage(flow, phi);
        uint32_t id = (uint32_t)sf_map_get(&flow->incoming, sf_pair(phi->id, label));

        if (!id)
            sf_lower_malformed(self, "it has no value for the branch from %%%u", label);
        if (storage->phi_register) {
            sf_ir_build_write_register(&self->builder, storage->phi_register,
                                       sf_lower_ssa(self, sf_lower_value(self, id)));
        } else {
            struct pointer variable = sf_lower_variable_pointer(storage->phi_variable, sf_lower_result_type(self));

            sf_lower_store(self, &variable, sf_lower_value(self, id));
        }
    }
    self->inst = branch;
}

static void read_phi(struct flow *flow, const struct sf_spv_inst *phi)
{
    struct translator *self = flow->self;
    const struct entity *storage = phi_storage(flow, phi);

    if (storage->phi_register) {
        sf_lower_define_ssa(self, sf_ir_build_read_register(&self->builder, storage->phi_register));
    } else {
        struct pointer variable = sf_lower_variable_pointer(storage->phi_variable, sf_lower_result_type(self));

        sf_lower_define(self, sf_lower_load(self, &variable));
    }
}

static void await(struct flow *flow, uint32_t index)
{
    flow->blocks[index].is_awaited = true;
    flow->blocks[index].loop = flow->loop;
    sf_vec_push(flow->self->scratch, &flow->awaited, index);
}

static bool is_back_edge(const struct flow *flow, uint32_t to)
{
    return flow->loop && flow->loop->header == to;
}

/* Whether a branch to the block goes straight on into it. */
static bool goes_straight_to(const struct flow *flow, uint32_t to)
{
    return !flow->blocks[to].is_follower && !flow->blocks[to].is_awaited && !is_back_edge(flow, to);
}

static void branch(struct flow *flow, uint32_t from, uint32_t to)
{
    struct translator *self = flow->self;
    struct block *target = &flow->blocks[to];

    write_phis(flow, from, to);
    if (is_back_edge(flow, to)) {
        sf_ir_build_jump(&self->builder, SF_IR_CONTINUE);
        return;
    }
    if (goes_straight_to(flow, to)) {
        place_tree(flow, to);
        return;
    }
    if (!target->is_awaited || (target->loop != flow->loop && (!flow->loop || target->loop != flow->loop->parent)))
        sf_lower_unsupported(self, "control flow that is not structured");

    struct arrival arrival = {target->arrivals, self->builder.cursor.block};

    target->arrivals = sf_copy(self->scratch, &arrival, sizeof arrival);
    target->arrival_count++;
    if (target->loop == flow->loop) {
        flow->open_paths++;
    } else {
        flow->loop->exit_count++;
        sf_ir_build_jump(&self->builder, SF_IR_BREAK);
    }
}

static uint32_t target_of(struct flow *flow, uint32_t label)
{
    uint32_t index = sf_spv_block_of_label(&flow->function, label);

    if (index == SF_NO_NODE)
        sf_lower_malformed(flow->self, "%%%u is not a block of this function", label);
    return index;
}

static void branch_conditionally(struct flow *flow, uint32_t from, const struct sf_spv_inst *inst)
{
    struct translator *self = flow->self;
    uint32_t targets[] = {target_of(flow, inst->operands[1]), target_of(flow, inst->operands[2])};
    const struct sf_spv_inst *merge = flow->function.insts[from].merge;

    if (targets[0] == targets[1]) {
        branch(flow, from, targets[0]);
        return;
    }
    /* Beside an exit, the rest of the construct goes after the if rather than in it. */
    for (unsigned i = 0; i < 2 && !(merge && merge->opcode == SPV_OP_SELECTION_MERGE); i++) {
        if (goes_straight_to(flow, targets[i]) && !goes_straight_to(flow, targets[1 - i])) {
            await(flow, targets[i]);
            break;
        }
    }

    struct sf_ir_node *choice = sf_ir_begin_if(&self->builder, sf_lower_source(self, 0));

    branch(flow, from, targets[0]);
    self->inst = inst;
    sf_ir_begin_else(&self->builder, choice);
    branch(flow, from, targets[1]);
    sf_ir_end(&self->builder, choice);
}

struct switch_target {
    uint32_t block;
    struct sf_ir_value *condition;
};

static struct sf_ir_value *either(struct translator *self, struct sf_ir_value *known, struct sf_ir_value *more)
{
    return known ? ALU(IOR, known, more) : more;
}

/* The cases exclude each other, so each is an if of its own. */
static void branch_by_switch(struct flow *flow, uint32_t from, const struct sf_spv_inst *inst)
{
    struct translator *self = flow->self;
    struct sf_ir_value *selector = sf_lower_source(self, 0), *any_case = NULL;
    uint32_t literal_words = selector->bit_size == 64 ? 2 : 1, fallback = target_of(flow, inst->operands[1]);
    SF_VEC(struct switch_target) targets = {0};
    struct sf_map positions = {0};

    for (uint32_t i = 2; i + literal_words < inst->count; i += literal_words + 1) {
        uint32_t block = target_of(flow, inst->operands[i + literal_words]);
        uint64_t literal = sf_pair(literal_words == 2 ? inst->operands[i + 1] : 0, inst->operands[i]);

        if (block == fallback)
            continue;

        struct sf_ir_value *matches = ALU(IEQ, selector, sf_lower_int(self, selector->bit_size, literal));
        uint64_t *position = sf_map_slot(self->scratch, &positions, block);

        if (!*position) {
            sf_vec_push(self->scratch, &targets, (struct switch_target){block});
            *position = targets.count;
        }
        targets.data[*position - 1].condition = either(self, targets.data[*position - 1].condition, matches);
        any_case = either(self, any_case, matches);
    }
    if (!any_case) {
        branch(flow, from, fallback);
        return;
    }
    sf_vec_push(self->scratch, &targets, (struct switch_target){fallback, ALU(INOT, any_case)});
    sf_vec_for (target, &targets) {
        struct sf_ir_node *choice = sf_ir_begin_if(&self->builder, target->condition);

        self->inst = inst;
        branch(flow, from, target->block);
        sf_ir_end(&self->builder, choice);
    }
}

static void leave_function(struct flow *flow, const struct sf_spv_inst *inst)
{
    struct translator *self = flow->self;
    struct sf_ir_variable *result = self->builder.body->result;

    if (inst->opcode == SPV_OP_RETURN_VALUE && result) {
        struct pointer pointer = sf_lower_variable_pointer(result, flow->return_type);

        sf_lower_store(self, &pointer, sf_lower_operand(self, 0));
    } else if (inst->opcode == SPV_OP_KILL || inst->opcode == SPV_OP_TERMINATE_INVOCATION) {
        sf_ir_build_intrinsic(&self->builder, SF_IR_DISCARD, NULL, NULL, 0, 0);
    } else if (inst->opcode == SPV_OP_UNREACHABLE) {
        sf_lower_undefined_if(self, NULL, SF_IR_MARKED_UNREACHABLE);
    } else if (inst->opcode == SPV_OP_EMIT_MESH_TASKS_EXT) {
        sf_lower_intrinsic(self, inst);
    } else if (inst->opcode == SPV_OP_RETURN_VALUE || (inst->opcode == SPV_OP_RETURN && result)) {
        sf_lower_malformed(self, "it does not match the function's return type");
    } else if (inst->opcode != SPV_OP_RETURN) {
        sf_lower_unsupported(self, "this instruction");
    }
    sf_ir_build_jump(&self->builder, SF_IR_RETURN);
}

static void lower_contents(struct flow *flow, uint32_t index)
{
    struct translator *self = flow->self;
    const struct sf_spv_block_insts *insts = &flow->function.insts[index];

    self->inst = insts->label;
    if (flow->blocks[index].is_placed)
        sf_lower_unsupported(self, "control flow that is not structured");
    if (!insts->terminator)
        sf_lower_malformed(self, "the block has no terminator");
    flow->blocks[index].is_placed = true;
    for (const struct sf_spv_inst *inst = insts->label->next; inst != insts->terminator; inst = inst->next) {
        self->inst = inst;
        if (inst->opcode == SPV_OP_PHI)
            read_phi(flow, inst);
        else if (inst->opcode == SPV_OP_FUNCTION_CALL)
            sf_lower_call(self, inst);
        else if (inst != insts->merge)
            sf_lower_instruction(self, inst);
    }
    self->inst = insts->terminator;
}

/* Drops a jump that ends a list, where falling off the end does the same. */
static void drop_final_jump(struct sf_ir_node *last, enum sf_ir_jump jump)
{
    if (sf_ir_ends_in_jump(last) && last->last->op == jump)
        sf_ir_instr_remove(last->last);
}

static void place_loop(struct flow *flow, uint32_t header)
{
    struct translator *self = flow->self;
    uint32_t merge = flow->function.cfg.blocks[header].merge;
    struct loop *outer = flow->loop, *loop = SF_NEW(self->scratch, struct loop);

    if (merge != SF_NO_NODE && flow->function.cfg.structural.immediate[merge] == header &&
        flow->blocks[merge].is_follower)
        await(flow, merge);

    struct sf_ir_register *repeats = sf_lower_before_loop(self, flow->function.insts[header].merge);

    *loop = (struct loop){outer, header, sf_ir_begin_loop(&self->builder)};
    sf_lower_in_loop(self, flow->function.insts[header].merge, repeats);
    flow->loop = loop;
    place_tree(flow, header);
    flow->loop = outer;
    flow->open_paths += loop->exit_count;
    drop_final_jump(loop->node->lists[0].last, SF_IR_CONTINUE);
    sf_ir_end(&self->builder, loop->node);
    sf_lower_after_loop(self, flow->function.insts[header].merge, repeats);
}

/* Places a block, and those that it goes straight on to. */
static void place_run(struct flow *flow, uint32_t index)
{
    for (;;) {
        if (sf_spv_is_loop_header(&flow->function.cfg.blocks[index]) && !is_back_edge(flow, index)) {
            place_loop(flow, index);
            return;
        }
        lower_contents(flow, index);
        for (uint32_t i = flow->blocks[index].last_follower; i != SF_NO_NODE; i = flow->blocks[i].earlier_sibling) {
            if (!flow->blocks[i].is_awaited)
                await(flow, i);
        }

        const struct sf_spv_inst *terminator = flow->function.insts[index].terminator;
        uint32_t next = terminator->opcode == SPV_OP_BRANCH ? target_of(flow, terminator->operands[0]) : SF_NO_NODE;

        if (next != SF_NO_NODE && goes_straight_to(flow, next)) {
            write_phis(flow, index, next);
            index = next;
            continue;
        }
        if (next != SF_NO_NODE)
            branch(flow, index, next);
        else if (terminator->opcode == SPV_OP_BRANCH_CONDITIONAL)
            branch_conditionally(flow, index, terminator);
        else if (terminator->opcode == SPV_OP_SWITCH)
            branch_by_switch(flow, index, terminator);
        else
            leave_function(flow, terminator);
        return;
    }
}

/* The flag is cleared on entry to the loop's body or the function, where the block is reached at most once. */
static struct sf_ir_node *begin_guard(struct flow *flow, const struct block *block)
{
    struct translator *self = flow->self;
    struct sf_ir_register *flag = sf_ir_register_create(self->shader, self->builder.body, 1, 32);
    struct sf_ir_value *clear = WORD(0), *set = WORD(UINT32_MAX);
    struct sf_ir_builder elsewhere = sf_lower_prologue(self);

    if (flow->loop)
        elsewhere.cursor =
            (struct sf_ir_cursor){flow->loop->node->lists[0].first, flow->loop->node->lists[0].first->first};
    sf_ir_build_write_register(&elsewhere, flag, clear);
    for (const struct arrival *arrival = block->arrivals; arrival; arrival = arrival->next) {
        struct sf_ir_node *place = arrival->block;

        elsewhere.cursor = (struct sf_ir_cursor){place, sf_ir_ends_in_jump(place) ? place->last : NULL};
        sf_ir_build_write_register(&elsewhere, flag, set);
    }

    struct sf_ir_node *guard = sf_ir_begin_if(&self->builder, set);

    guard->condition = sf_ir_reg_src(flag);
    return guard;
}

/* Places a block and all that it dominates. */
static void place_tree(struct flow *flow, uint32_t root)
{
    uint32_t outer_blocks = flow->awaited.count, outer_paths = flow->open_paths;

    if (++flow->depth > SF_IR_MAX_DEPTH)
        sf_lower_unsupported(flow->self, "control flow that nests this deep");
    place_run(flow, root);
    while (flow->awaited.count > outer_blocks) {
        uint32_t index = sf_vec_pop(&flow->awaited);
        struct block *block = &flow->blocks[index];

        block->is_awaited = false;
        if (!block->arrival_count)
            continue;
        flow->open_paths -= block->arrival_count;

        struct sf_ir_node *guard = flow->open_paths != outer_paths ? begin_guard(flow, block) : NULL;

        place_run(flow, index);
        if (guard)
            sf_ir_end(&flow->self->builder, guard);
    }
    flow->depth--;
}

void sf_lower_blocks(struct translator *self, const struct sf_spv_inst *function, const struct type *return_type)
{
    struct flow flow = {self, sf_spv_cfg_of_function(self->scratch, function), return_type};

    if (flow.function.cfg.block_count == 0)
        sf_lower_malformed(self, "it has no blocks");
    flow.blocks = SF_NEW_ARRAY(self->scratch, struct block, flow.function.cfg.block_count);
    find_followers(&flow);
    place_tree(&flow, 0);
    drop_final_jump(self->builder.body->nodes.last, SF_IR_RETURN);
}
