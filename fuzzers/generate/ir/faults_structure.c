/* Faults in declarations, calls and control flow. Each family first adds a small valid structure at the cursor, and
 * then spoils one thing about it. */
#include "fuzzers/generate/ir/writer.h"

static bool in_family(enum sf_ir_rule rule, const char *prefix)
{
    return sf_starts_with(sf_ir_rules[rule].id, prefix);
}

static struct sf_ir_src *boxed(struct sf_ir_writer *writer, struct sf_ir_src src)
{
    return sf_copy(writer->shader->arena, &src, sizeof src);
}

/* A new 32-bit register that is written, read, and tested by an if. */
static void plant_in_register(struct sf_ir_writer *writer, enum sf_ir_rule rule)
{
    struct sf_ir_shader *shader = writer->shader;
    bool local = sf_chance(writer->choices, 50) || rule == SF_IR_RULE_REGISTER_FOREIGN;
    struct sf_ir_body *owner = !local                                ? NULL
                               : rule == SF_IR_RULE_REGISTER_FOREIGN ? sf_ir_function_create(shader, NULL, NULL)->body
                                                                     : writer->builder.body;
    struct sf_ir_register *reg = sf_ir_register_create(shader, owner, sf_ir_choose_components(writer), 32);
    struct sf_ir_value *value = sf_ir_some_value(writer, reg->components, 32);
    struct sf_ir_src *write = sf_ir_build_write_register(&writer->builder, reg, value)->dest_reg;
    struct sf_ir_src *read = sf_ir_build_read_register(&writer->builder, reg)->parent->srcs;
    struct sf_ir_src *test = &sf_ir_begin_if(&writer->builder, NULL)->condition;
    bool either = sf_chance(writer->choices, 50);
    struct sf_ir_src *access = either ? read : write;

    test->reg = reg;
    switch (rule) {
    case SF_IR_RULE_REGISTER_SCOPE:
        reg->global = !reg->global;
        break;
    case SF_IR_RULE_REGISTER_INDEX_RANGE:
        shader->register_limit--;
        break;
    case SF_IR_RULE_REGISTER_INDEX_UNIQUE:
        sf_ir_register_create(shader, owner, 1, 32)->index = reg->index;
        break;
    case SF_IR_RULE_REGISTER_COMPONENTS:
        reg->components = either ? 0 : 5;
        break;
    case SF_IR_RULE_REGISTER_BIT_SIZE:
        reg->bit_size = either ? 1 : 24;
        break;
    case SF_IR_RULE_REGISTER_UNDECLARED:
        (local ? &owner->registers : &shader->registers)->count--;
        break;
    case SF_IR_RULE_REGISTER_OFFSET:
        access->offset = reg->array_length = sf_choose_between(writer->choices, 1, 8);
        break;
    case SF_IR_RULE_REGISTER_INDIRECT_ARRAY:
        access->indirect = boxed(writer, sf_ir_ssa_src(value));
        break;
    case SF_IR_RULE_REGISTER_USE_LIST:
        if (either)
            reg->damage = SF_IR_DAMAGE_STALE_USE;
        else
            read->damage = SF_IR_DAMAGE_UNLISTED;
        break;
    case SF_IR_RULE_REGISTER_IF_USE_LIST:
        if (either)
            reg->damage = SF_IR_DAMAGE_STALE_IF;
        else
            test->damage = SF_IR_DAMAGE_UNLISTED;
        break;
    case SF_IR_RULE_REGISTER_DEF_LIST:
        if (either)
            reg->damage = SF_IR_DAMAGE_STALE_DEF;
        else
            write->damage = SF_IR_DAMAGE_UNLISTED;
        break;
    case SF_IR_RULE_REGISTER_INDIRECT_DEPTH:
        reg->array_length = 2;
        access->indirect = boxed(writer, sf_ir_reg_src(reg));
        access->indirect->indirect = boxed(writer, sf_ir_ssa_src(value));
        break;
    default:
        break;
    }
}

static void plant_in_variable(struct sf_ir_writer *writer, enum sf_ir_rule rule)
{
    bool local = sf_chance(writer->choices, 50);
    struct sf_ir_body *owner = local ? writer->builder.body : NULL;
    struct sf_ir_variable *variable = sf_ir_variable_create(
        writer->shader, owner, local ? SF_IR_MODE_LOCAL : SF_IR_MODE_PRIVATE, sf_ir_choose_type(writer, 0));

    switch (rule) {
    case SF_IR_RULE_VARIABLE_TYPE:
        variable->type = NULL;
        break;
    case SF_IR_RULE_VARIABLE_MODE:
        variable->mode = sf_chance(writer->choices, 50) ? 0 : variable->mode | SF_IR_MODE_OUTPUT;
        break;
    case SF_IR_RULE_VARIABLE_SCOPE:
        variable->mode = local ? SF_IR_MODE_PRIVATE : SF_IR_MODE_LOCAL;
        break;
    case SF_IR_RULE_VARIABLE_COMPACT:
        variable->compact = true;
        break;
    default:
        sf_ir_variable_create(writer->shader, owner, variable->mode, variable->type)->index = variable->index;
        break;
    }
}

/* A new function with a parameter and a result, and a call to it. */
static void plant_in_function(struct sf_ir_writer *writer, enum sf_ir_rule rule)
{
    struct sf_ir_shader *shader = writer->shader;
    struct sf_ir_function *function = sf_ir_function_create(shader, NULL, sf_ir_choose_type(writer, 0));
    struct sf_ir_variable *param = sf_ir_param_create(shader, function, sf_ir_choose_type(writer, 0));
    const struct sf_ir_type *other = sf_ir_array_type(&shader->types, param->type, 2);
    struct sf_ir_variable *other_local = sf_ir_variable_create(shader, writer->builder.body, SF_IR_MODE_LOCAL, other);
    struct sf_ir_instr *call = sf_ir_write_call(writer, function);
    struct sf_ir_body *body = function->body;
    struct sf_ir_builder inside = sf_ir_builder_for(shader, function);
    struct sf_ir_deref own[] = {sf_ir_deref_variable(param), sf_ir_deref_variable(body->result)};
    bool either = sf_chance(writer->choices, 50);

    switch (rule) {
    case SF_IR_RULE_SHADER_ENTRY:
        shader->entry = function;
        break;
    case SF_IR_RULE_SHADER_WORKGROUP_SIZE:
        shader->workgroup_size[sf_choose(writer->choices, 3)] = 0;
        break;
    case SF_IR_RULE_CALL_CALLEE:
        shader->functions.count--;
        break;
    case SF_IR_RULE_CALL_RESULT:
        call->derefs[1] = sf_ir_deref_variable(other_local);
        break;
    case SF_IR_RULE_CALL_ARGUMENT_COUNT:
        call->derefs++;
        call->deref_count--;
        break;
    case SF_IR_RULE_CALL_ARGUMENT_TYPE:
        call->derefs[0] = sf_ir_deref_variable(other_local);
        break;
    case SF_IR_RULE_CALL_RECURSION:
        sf_ir_build_call(&inside, function, &own[0], &own[1]);
        break;
    case SF_IR_RULE_JUMP_OUTSIDE_LOOP:
        sf_ir_build_jump(&inside, either ? SF_IR_BREAK : SF_IR_CONTINUE);
        break;
    case SF_IR_RULE_FUNCTION_INDEX_UNIQUE:
        sf_ir_function_create(shader, NULL, NULL)->index = function->index;
        break;
    case SF_IR_RULE_FUNCTION_BODY:
        body->damage = SF_IR_DAMAGE_PARENT;
        break;
    case SF_IR_RULE_FUNCTION_PARAM_COUNT:
        body->params.count--;
        break;
    case SF_IR_RULE_FUNCTION_PARAM_TYPE:
        param->type = other;
        break;
    case SF_IR_RULE_FUNCTION_PARAM_MODE:
        (either ? param : body->result)->mode = SF_IR_MODE_LOCAL;
        break;
    case SF_IR_RULE_FUNCTION_PARAM_LOCATION:
        (either ? param : body->result)->location = 1;
        break;
    case SF_IR_RULE_FUNCTION_RESULT:
        body->result = either ? NULL : sf_ir_variable_new(shader, SF_IR_MODE_PARAM, other);
        break;
    default: /* the end block */
        inside.cursor.block = body->end_block;
        sf_ir_write_const(&(struct sf_ir_writer){inside, shader, writer->choices}, 1, 32, false);
        break;
    }
}

/* A new if with a phi after it. */
static void plant_in_phi(struct sf_ir_writer *writer, enum sf_ir_rule rule)
{
    unsigned components = sf_ir_choose_components(writer), size = sf_ir_choose_size(writer, false);
    struct sf_ir_value *value = sf_ir_some_value(writer, components, size);
    struct sf_ir_value *other = rule == SF_IR_RULE_PHI_SOURCE_BIT_SIZE
                                    ? sf_ir_some_value(writer, components, size == 32 ? 64 : 32)
                                    : sf_ir_some_value(writer, components % SF_IR_MAX_COMPONENTS + 1, size);
    struct sf_ir_node *branch = sf_ir_begin_if(&writer->builder, sf_ir_some_condition(writer));
    struct sf_ir_instr *phi = sf_ir_build_phi(&writer->builder, branch->next, components, size);
    struct sf_ir_register *reg = sf_ir_register_create(writer->shader, writer->builder.body, components, size);

    for (unsigned arm = 0; arm < 2; arm++)
        sf_ir_phi_add(writer->shader, phi, branch->lists[arm].first, value);
    writer->builder.cursor = (struct sf_ir_cursor){branch->next, phi};

    struct sf_ir_src *src = &phi->srcs[sf_choose(writer->choices, 2)];

    switch (rule) {
    case SF_IR_RULE_PHI_POSITION:
        sf_ir_write_const(writer, 1, 32, false);
        break;
    case SF_IR_RULE_PHI_DESTINATION:
        phi->dest_kind = SF_IR_DEST_REGISTER;
        phi->dest_reg = boxed(writer, sf_ir_reg_src(reg));
        break;
    case SF_IR_RULE_PHI_SOURCE_COUNT:
        phi->src_count--;
        break;
    case SF_IR_RULE_PHI_PREDECESSOR:
        src->predecessor = branch->previous;
        break;
    case SF_IR_RULE_PHI_SOURCE_VALUE:
        src->ssa = NULL;
        src->reg = reg;
        break;
    default:
        src->ssa = other;
        break;
    }
}

static void state_successors(struct sf_ir_writer *writer, struct sf_ir_node *block, struct sf_ir_node *first,
                             struct sf_ir_node *second)
{
    struct sf_ir_node *successors[] = {first, second};

    block->stated_successors = sf_copy(writer->shader->arena, successors, sizeof successors);
}

/* A new loop around an if whose first arm breaks. */
static void plant_in_tree(struct sf_ir_writer *writer, enum sf_ir_rule rule)
{
    struct sf_ir_builder *builder = &writer->builder;
    struct sf_ir_value *condition =
        rule == SF_IR_RULE_TREE_CONDITION ? sf_ir_some_value(writer, 1, 16) : sf_ir_some_condition(writer);
    struct sf_ir_node *loop = sf_ir_begin_loop(builder), *branch = sf_ir_begin_if(builder, condition);
    struct sf_ir_node *leaves = branch->lists[0].first, *stays = branch->lists[1].first;
    struct sf_ir_node *nodes[] = {loop, branch, leaves, stays}, *node = SF_PICK(writer->choices, nodes);
    bool either = sf_chance(writer->choices, 50);
    struct sf_ir_node *block = either ? stays : branch->next;

    sf_ir_build_jump(builder, SF_IR_BREAK);
    switch (rule) {
    case SF_IR_RULE_SSA_IF_USE_LIST:
        if (either)
            condition->damage = SF_IR_DAMAGE_STALE_IF;
        else
            branch->condition.damage = SF_IR_DAMAGE_UNLISTED;
        break;
    case SF_IR_RULE_JUMP_POSITION:
        sf_ir_write_const(writer, 1, 32, false);
        break;
    case SF_IR_RULE_JUMP_SUCCESSOR:
        state_successors(writer, leaves, either ? branch->next : branch->previous, NULL);
        break;
    case SF_IR_RULE_BLOCK_INDEX_UNIQUE:
        block->index = leaves->index;
        break;
    case SF_IR_RULE_BLOCK_SUCCESSOR_MISSING:
        state_successors(writer, block, NULL, NULL);
        break;
    case SF_IR_RULE_BLOCK_SUCCESSOR_REPEATED:
        state_successors(writer, branch->previous, block, block);
        break;
    case SF_IR_RULE_BLOCK_SUCCESSOR:
        state_successors(writer, block, loop->next, NULL);
        break;
    case SF_IR_RULE_BLOCK_PREDECESSOR_MISSING:
        block->damage = SF_IR_DAMAGE_UNLISTED;
        break;
    case SF_IR_RULE_BLOCK_PREDECESSOR_STALE:
        block->damage = SF_IR_DAMAGE_STALE_PRED;
        break;
    case SF_IR_RULE_TREE_KIND:
        node->damage = SF_IR_DAMAGE_KIND;
        break;
    case SF_IR_RULE_TREE_PARENT:
        node->damage = SF_IR_DAMAGE_PARENT;
        break;
    case SF_IR_RULE_TREE_EMPTY_LIST:
        sf_ir_node_remove(either ? leaves : stays);
        break;
    case SF_IR_RULE_TREE_ALTERNATION:
        sf_ir_node_remove(either ? branch->previous : branch->next);
        break;
    default:
        break;
    }
}

void sf_ir_plant_structure_fault(struct sf_ir_writer *writer, enum sf_ir_rule rule)
{
    if (in_family(rule, "ir.register."))
        plant_in_register(writer, rule);
    else if (in_family(rule, "ir.variable."))
        plant_in_variable(writer, rule);
    else if (in_family(rule, "ir.phi."))
        plant_in_phi(writer, rule);
    else if (in_family(rule, "ir.shader.") || in_family(rule, "ir.call.") || in_family(rule, "ir.function.") ||
             rule == SF_IR_RULE_JUMP_OUTSIDE_LOOP)
        plant_in_function(writer, rule);
    else
        plant_in_tree(writer, rule);
}
