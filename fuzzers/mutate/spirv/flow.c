/* Edits that add or change control flow. New constructs go into the middle of the site's block. */
#include "fuzzers/generate/spirv/block_order.h"
#include "fuzzers/mutate/spirv/edit.h"

/* A sampled image must be used in the block that makes it. */
static bool would_strand_sampled_image(const struct sf_spv_edit *edit)
{
    const struct sf_spv_inst *before = edit->cursor.before->previous;

    for (; before->opcode != SPV_OP_LABEL; before = before->previous) {
        if (before->opcode != SPV_OP_SAMPLED_IMAGE)
            continue;
        for (const struct sf_spv_inst *after = edit->cursor.before; after && after->opcode != SPV_OP_LABEL;
             after = after->next)
            if (sf_spv_operand(after, 0) == before->id)
                return true;
    }
    return false;
}

/* Returns the label for the rest of the block, which the caller must emit last; 0 when the block cannot be split. */
static uint32_t prepare_split(struct sf_spv_edit *edit)
{
    if (sf_spv_is_loop_header(&edit->flow.cfg.blocks[edit->block]) || would_strand_sampled_image(edit))
        return 0;

    uint32_t rest = sf_spv_fresh_id(edit->module);

    for (struct sf_spv_inst *inst = edit->function; inst && inst->opcode != SPV_OP_FUNCTION_END; inst = inst->next)
        for (uint32_t i = 1; inst->opcode == SPV_OP_PHI && i < inst->count; i += 2)
            if (inst->operands[i] == edit->label)
                inst->operands[i] = rest;
    return rest;
}

static void start_block(struct sf_spv_edit *edit, uint32_t label)
{
    sf_spv_insert(edit->cursor, SPV_OP_LABEL, 0, label, NULL, 0);
    edit->label = label;
}

/* Opens `if (condition) {`, whose merge block is `rest`. */
static void open_selection(struct sf_spv_edit *edit, uint32_t rest)
{
    uint32_t condition = sf_spv_emit_condition(edit, 1), taken = sf_spv_fresh_id(edit->module);

    EMIT(edit, SPV_OP_SELECTION_MERGE, 0, rest, SPV_SELECTION_CONTROL_NONE);
    EMIT(edit, SPV_OP_BRANCH_CONDITIONAL, 0, condition, taken, rest);
    start_block(edit, taken);
}

static uint32_t changed(struct sf_spv_edit *edit, uint32_t value)
{
    uint32_t result = sf_spv_through_operation(edit, value);

    result = result ? result : sf_spv_through_element(edit, value);
    return result ? result : sf_spv_pick_value(edit, sf_spv_type_of(edit->module, value));
}

uint32_t sf_spv_through_selection(struct sf_spv_edit *edit, uint32_t value)
{
    uint32_t header = edit->label, rest = prepare_split(edit);

    if (!rest)
        return 0;
    open_selection(edit, rest);

    uint32_t taken = edit->label, other = changed(edit, value);

    EMIT(edit, SPV_OP_BRANCH, 0, rest);
    start_block(edit, rest);
    return EMIT(edit, SPV_OP_PHI, sf_spv_type_of(edit->module, value), value, header, other, taken);
}

/* switch (n % 4) { case 0: change; case 1: case 3: change again; } */
uint32_t sf_spv_through_switch(struct sf_spv_edit *edit, uint32_t value)
{
    uint32_t type = sf_spv_type_of(edit->module, value), header = edit->label, rest = prepare_split(edit);

    if (!rest)
        return 0;

    uint32_t selector = sf_spv_emit_index(edit, 4);
    uint32_t first = sf_spv_fresh_id(edit->module), second = sf_spv_fresh_id(edit->module);

    EMIT(edit, SPV_OP_SELECTION_MERGE, 0, rest, SPV_SELECTION_CONTROL_NONE);
    EMIT(edit, SPV_OP_SWITCH, 0, selector, rest, 0, first, 1, second, 3, second);
    start_block(edit, first);

    uint32_t once = changed(edit, value);

    EMIT(edit, SPV_OP_BRANCH, 0, second);
    start_block(edit, second);

    uint32_t twice = changed(edit, EMIT(edit, SPV_OP_PHI, type, value, header, once, first));

    EMIT(edit, SPV_OP_BRANCH, 0, rest);
    start_block(edit, rest);
    return EMIT(edit, SPV_OP_PHI, type, value, header, twice, second);
}

enum { NEST_VARIABLES = 3 };

static void move_between(struct sf_spv_edit *edit, uint32_t type, const uint32_t *variables)
{
    uint32_t value = EMIT(edit, SPV_OP_LOAD, type, variables[sf_choose(edit->choices, NEST_VARIABLES)]);

    if (sf_chance(edit->choices, 40))
        value = changed(edit, value);
    EMIT(edit, SPV_OP_STORE, 0, variables[sf_choose(edit->choices, NEST_VARIABLES)], value);
}

/* A `for` loop as a front end writes it, which ends in `merge` and may leave a trip early. */
static void stored_loop(struct sf_spv_edit *edit, uint32_t type, const uint32_t *variables, uint32_t depth,
                        uint32_t merge)
{
    struct sf_spv_module *module = edit->module;
    uint32_t word = sf_spv_int_type(module, 32, false), boolean = sf_spv_bool_type(module);
    uint32_t counter = sf_spv_declare_local(edit, word),
             trips = sf_spv_uint_constant(module, sf_choose_between(edit->choices, 1, 3));
    uint32_t header = sf_spv_fresh_id(module), test = sf_spv_fresh_id(module), body = sf_spv_fresh_id(module);
    uint32_t onwards = sf_spv_fresh_id(module), latch = sf_spv_fresh_id(module);

    EMIT(edit, SPV_OP_STORE, 0, counter, sf_spv_uint_constant(module, 0));
    EMIT(edit, SPV_OP_BRANCH, 0, header);
    start_block(edit, header);
    EMIT(edit, SPV_OP_LOOP_MERGE, 0, merge, latch, SPV_LOOP_CONTROL_NONE);
    EMIT(edit, SPV_OP_BRANCH, 0, test);
    start_block(edit, test);

    uint32_t trip = EMIT(edit, SPV_OP_LOAD, word, counter);

    EMIT(edit, SPV_OP_BRANCH_CONDITIONAL, 0, EMIT(edit, SPV_OP_U_LESS_THAN, boolean, trip, trips), body, merge);
    start_block(edit, body);
    move_between(edit, type, variables);

    uint32_t stays = sf_spv_emit_condition(edit, 1);

    EMIT(edit, SPV_OP_BRANCH_CONDITIONAL, 0, stays, onwards, sf_chance(edit->choices, 50) ? merge : latch);
    start_block(edit, onwards);
    if (depth > 1)
        stored_loop(edit, type, variables, depth - 1, sf_spv_fresh_id(module));
    move_between(edit, type, variables);
    EMIT(edit, SPV_OP_BRANCH, 0, latch);
    start_block(edit, latch);
    EMIT(edit, SPV_OP_STORE, 0, counter, EMIT(edit, SPV_OP_I_ADD, word, trip, sf_spv_uint_constant(module, 1)));
    EMIT(edit, SPV_OP_BRANCH, 0, header);
    start_block(edit, merge);
}

uint32_t sf_spv_through_stored_loops(struct sf_spv_edit *edit, uint32_t value)
{
    uint32_t type = sf_spv_type_of(edit->module, value), rest = prepare_split(edit), variables[NEST_VARIABLES];

    if (!rest)
        return 0;
    for (uint32_t i = 0; i < NEST_VARIABLES; i++) {
        variables[i] = sf_spv_declare_local(edit, type);
        EMIT(edit, SPV_OP_STORE, 0, variables[i], i ? sf_spv_pick_value(edit, type) : value);
    }
    stored_loop(edit, type, variables, sf_choose_between(edit->choices, 1, 3), rest);
    return EMIT(edit, SPV_OP_LOAD, type, variables[0]);
}

uint32_t sf_spv_through_loop(struct sf_spv_edit *edit, uint32_t value)
{
    struct sf_spv_module *module = edit->module;
    uint32_t type = sf_spv_type_of(module, value), before = edit->label, rest = prepare_split(edit);

    if (!rest)
        return 0;

    uint32_t counter_type = sf_spv_int_type(module, 32, false), boolean = sf_spv_bool_type(module);
    uint32_t zero = sf_spv_uint_constant(module, 0), one = sf_spv_uint_constant(module, 1);
    uint32_t trips = sf_spv_emit_index(edit, 5), hint = sf_choose(edit->choices, 3);
    uint32_t header = sf_spv_fresh_id(module), body = sf_spv_fresh_id(module), latch = sf_spv_fresh_id(module);
    uint32_t next_counter = sf_spv_fresh_id(module);

    EMIT(edit, SPV_OP_BRANCH, 0, header);
    start_block(edit, header);

    uint32_t counter = EMIT(edit, SPV_OP_PHI, counter_type, zero, before, next_counter, latch);
    uint32_t carried = EMIT(edit, SPV_OP_PHI, type, value, before, value, latch);
    uint32_t more = EMIT(edit, SPV_OP_U_LESS_THAN, boolean, counter, trips);

    EMIT(edit, SPV_OP_LOOP_MERGE, 0, rest, latch, hint);
    EMIT(edit, SPV_OP_BRANCH_CONDITIONAL, 0, more, body, rest);
    start_block(edit, body);
    sf_vec_push(edit->arena, &edit->values, counter);

    uint32_t next_value = changed(edit, carried);

    sf_spv_def(module, carried)->operands[2] = next_value;
    EMIT(edit, SPV_OP_BRANCH, 0, latch);
    start_block(edit, latch);
    sf_spv_insert(edit->cursor, SPV_OP_I_ADD, counter_type, next_counter, SF_SPV_OPERANDS(counter, one));
    EMIT(edit, SPV_OP_BRANCH, 0, header);
    start_block(edit, rest);
    return carried;
}

/* The new function may return from two places, which makes inlining restructure it. */
uint32_t sf_spv_through_call(struct sf_spv_edit *edit, uint32_t value)
{
    struct sf_spv_module *module = edit->module;
    struct sf_spv_edit callee = {.arena = edit->arena,
                                 .choices = edit->choices,
                                 .module = module,
                                 .cursor = sf_spv_at_end(module, SF_SPV_FUNCTIONS)};
    uint32_t type = sf_spv_type_of(module, value), hint = sf_choose(edit->choices, 3);
    uint32_t signature = sf_spv_intern(module, SPV_OP_TYPE_FUNCTION, 0, SF_SPV_OPERANDS(type, type));
    uint32_t function = EMIT(&callee, SPV_OP_FUNCTION, type, hint, signature);
    uint32_t parameter = sf_spv_emit(callee.cursor, SPV_OP_FUNCTION_PARAMETER, type, NULL, 0);

    sf_vec_push(edit->arena, &callee.values, parameter);
    start_block(&callee, sf_spv_fresh_id(module));
    if (sf_chance(edit->choices, 60)) {
        uint32_t rest = sf_spv_fresh_id(module);

        open_selection(&callee, rest);
        EMIT(&callee, SPV_OP_RETURN_VALUE, 0, parameter);
        start_block(&callee, rest);
    }

    uint32_t result = changed(&callee, parameter);

    EMIT(&callee, SPV_OP_RETURN_VALUE, 0, result);
    sf_spv_emit(callee.cursor, SPV_OP_FUNCTION_END, 0, NULL, 0);
    return EMIT(edit, SPV_OP_FUNCTION_CALL, type, function, value);
}

bool sf_spv_is_store(const struct sf_spv_module *module, const struct sf_spv_inst *inst)
{
    (void)module;
    return inst->opcode == SPV_OP_STORE && inst->count >= 2;
}

bool sf_spv_guard_store(struct sf_spv_edit *edit)
{
    uint32_t rest = sf_spv_pick_site(edit, sf_spv_is_store) ? prepare_split(edit) : 0;

    if (!rest)
        return false;
    open_selection(edit, rest);
    edit->cursor = sf_spv_behind(edit->module, edit->site);
    EMIT(edit, SPV_OP_BRANCH, 0, rest);
    start_block(edit, rest);
    return true;
}

/* A new edge to the loop's merge block or continue target gives each phi there one more value. */
static void leave_for(struct sf_spv_edit *edit, const struct sf_spv_inst *label)
{
    for (struct sf_spv_inst *phi = label->next; phi && phi->opcode == SPV_OP_PHI; phi = phi->next) {
        uint32_t value = sf_spv_pick_value(edit, phi->type);

        sf_spv_append_operands(edit->module, phi, SF_SPV_OPERANDS(value, edit->label));
    }
    EMIT(edit, SPV_OP_BRANCH, 0, label->id);
}

bool sf_spv_add_early_exit(struct sf_spv_edit *edit)
{
    if (!sf_spv_pick_site(edit, sf_spv_is_store))
        return false;

    const struct sf_spv_construct *construct = edit->flow.cfg.blocks[edit->block].construct;
    const struct sf_spv_block *loop = construct->loop ? &edit->flow.cfg.blocks[construct->loop->first] : NULL;
    uint32_t result_type = edit->function->type, rest = construct->in_continue ? 0 : prepare_split(edit);

    if (!rest)
        return false;
    open_selection(edit, rest);
    if (loop && loop->merge != SF_NO_NODE && sf_chance(edit->choices, 70)) {
        leave_for(edit, edit->flow.insts[sf_chance(edit->choices, 50) ? loop->merge : loop->continue_target].label);
    } else if (sf_spv_def_opcode(edit->module, result_type) == SPV_OP_TYPE_VOID) {
        sf_spv_emit(edit->cursor, SPV_OP_RETURN, 0, NULL, 0);
    } else {
        uint32_t result = sf_spv_pick_value(edit, result_type);

        EMIT(edit, SPV_OP_RETURN_VALUE, 0, result);
    }
    start_block(edit, rest);
    return true;
}

static bool is_two_way_branch(const struct sf_spv_module *module, const struct sf_spv_inst *inst)
{
    (void)module;
    return inst->opcode == SPV_OP_BRANCH_CONDITIONAL && inst->count >= 3;
}

bool sf_spv_swap_branch_targets(struct sf_spv_edit *edit)
{
    if (!sf_spv_pick_site(edit, is_two_way_branch))
        return false;

    uint32_t *operands = edit->site->operands, taken = operands[1];

    operands[1] = operands[2];
    operands[2] = taken;
    if (sf_chance(edit->choices, 50))
        operands[0] = EMIT(edit, SPV_OP_LOGICAL_NOT, sf_spv_type_of(edit->module, operands[0]), operands[0]);
    return true;
}

static bool is_function(const struct sf_spv_module *module, const struct sf_spv_inst *inst)
{
    (void)module;
    return inst->opcode == SPV_OP_FUNCTION && inst->section == SF_SPV_FUNCTIONS;
}

bool sf_spv_reorder_blocks(struct sf_spv_edit *edit)
{
    const struct sf_spv_inst *function = sf_spv_pick_inst(edit, is_function);

    return function && sf_spvgen_shuffle_blocks(edit->module, edit->choices, function);
}

/* The operand that holds the hints, when no hint has operands of its own; otherwise one past the end. */
static uint32_t hint_operand(const struct sf_spv_inst *inst)
{
    if (inst->opcode == SPV_OP_FUNCTION)
        return 0;
    if (inst->opcode == SPV_OP_SELECTION_MERGE || (inst->opcode == SPV_OP_LOOP_MERGE && inst->count == 3))
        return inst->opcode == SPV_OP_LOOP_MERGE ? 2 : 1;
    return inst->count;
}

static bool has_hint(const struct sf_spv_module *module, const struct sf_spv_inst *inst)
{
    (void)module;
    return hint_operand(inst) < inst->count;
}

bool sf_spv_change_control_hint(struct sf_spv_edit *edit)
{
    struct sf_spv_inst *inst = sf_spv_pick_inst(edit, has_hint);

    /* In all three masks, 1 is "do" (inline, flatten, unroll) and 2 is "do not". */
    if (inst)
        inst->operands[hint_operand(inst)] = inst->operands[hint_operand(inst)] == 1 ? 2 : 1;
    return inst;
}
