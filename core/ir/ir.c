/* Creating the parts of a shader, and walking them. */
#include "core/ir/ir.h"

struct sf_ir_shader *sf_ir_shader_create(struct sf_arena *arena, enum sf_ir_stage stage)
{
    struct sf_ir_shader *shader = SF_NEW(arena, struct sf_ir_shader);

    *shader = (struct sf_ir_shader){.arena = arena, .stage = stage, .workgroup_size = {1, 1, 1}, .types.arena = arena};
    return shader;
}

struct sf_ir_function *sf_ir_function_create(struct sf_ir_shader *shader, const char *name,
                                             const struct sf_ir_type *return_type)
{
    struct sf_ir_function *function = SF_NEW(shader->arena, struct sf_ir_function);
    struct sf_ir_body *body = SF_NEW(shader->arena, struct sf_ir_body);

    function->index = shader->function_limit++;
    function->name = name;
    function->return_type = return_type;
    function->body = body;
    body->function = function;
    if (return_type)
        body->result = sf_ir_variable_new(shader, SF_IR_MODE_PARAM, return_type);
    sf_ir_node_insert(&body->nodes, NULL, sf_ir_node_new(shader, SF_IR_BLOCK));
    body->end_block = SF_NEW(shader->arena, struct sf_ir_node);
    sf_vec_push(shader->arena, &shader->functions, function);
    return function;
}

struct sf_ir_variable *sf_ir_variable_new(struct sf_ir_shader *shader, enum sf_ir_mode mode,
                                          const struct sf_ir_type *type)
{
    struct sf_ir_variable *variable = SF_NEW(shader->arena, struct sf_ir_variable);

    variable->index = shader->variable_limit++;
    variable->mode = mode;
    variable->type = type;
    variable->location = variable->component = variable->set = variable->binding = variable->builtin =
        variable->format = SF_IR_UNSET;
    return variable;
}

struct sf_ir_variable *sf_ir_param_create(struct sf_ir_shader *shader, struct sf_ir_function *function,
                                          const struct sf_ir_type *type)
{
    struct sf_ir_variable *param = sf_ir_variable_new(shader, SF_IR_MODE_PARAM, type);

    param->location = (int32_t)function->body->params.count;
    sf_vec_push(shader->arena, &function->body->params, param);
    sf_vec_push(shader->arena, &function->param_types, type);
    return param;
}

struct sf_ir_variable *sf_ir_variable_create(struct sf_ir_shader *shader, struct sf_ir_body *body, enum sf_ir_mode mode,
                                             const struct sf_ir_type *type)
{
    struct sf_ir_variable *variable = sf_ir_variable_new(shader, mode, type);
    sf_ir_variable_vec *list = body ? &body->locals : &shader->variables;

    sf_vec_push(shader->arena, list, variable);
    return variable;
}

struct sf_ir_register *sf_ir_register_create(struct sf_ir_shader *shader, struct sf_ir_body *body, unsigned components,
                                             unsigned bit_size)
{
    struct sf_ir_register *reg = SF_NEW(shader->arena, struct sf_ir_register);
    sf_ir_register_vec *list = body ? &body->registers : &shader->registers;

    reg->index = shader->register_limit++;
    reg->components = components;
    reg->bit_size = bit_size;
    reg->global = !body;
    sf_vec_push(shader->arena, list, reg);
    return reg;
}

struct sf_ir_node *sf_ir_node_new(struct sf_ir_shader *shader, enum sf_ir_node_kind kind)
{
    struct sf_ir_node *node = SF_NEW(shader->arena, struct sf_ir_node);

    node->kind = kind;
    node->lists[0].owner = node->lists[1].owner = node;
    if (kind == SF_IR_BLOCK)
        node->index = shader->block_limit++;
    return node;
}

struct sf_ir_instr *sf_ir_instr_new(struct sf_ir_shader *shader, enum sf_ir_instr_kind kind, unsigned op,
                                    uint32_t src_count, uint32_t deref_count)
{
    struct sf_ir_instr *instr = SF_NEW(shader->arena, struct sf_ir_instr);

    instr->kind = kind;
    instr->op = op;
    instr->src_count = src_count;
    instr->deref_count = deref_count;
    if (src_count)
        instr->srcs = sf_alloc_uninitialised(shader->arena, src_count, sizeof *instr->srcs);
    for (uint32_t i = 0; i < src_count; i++)
        instr->srcs[i] = sf_ir_ssa_src(NULL);
    if (deref_count)
        instr->derefs = SF_NEW_ARRAY(shader->arena, struct sf_ir_deref, deref_count);
    return instr;
}

struct sf_ir_value *sf_ir_define(struct sf_ir_shader *shader, struct sf_ir_instr *instr, unsigned components,
                                 unsigned bit_size)
{
    instr->dest_kind = SF_IR_DEST_SSA;
    instr->dest_reg = NULL;
    instr->value = (struct sf_ir_value){shader->value_limit++, components, bit_size, .parent = instr};
    if (instr->kind == SF_IR_ALU)
        instr->write_mask = sf_bit_mask(SF_MIN(components, SF_IR_MAX_COMPONENTS));
    return &instr->value;
}

void sf_ir_instr_insert(struct sf_ir_node *block, struct sf_ir_instr *before, struct sf_ir_instr *instr)
{
    instr->block = block;
    instr->next = before;
    instr->previous = before ? before->previous : block->last;
    *(instr->previous ? &instr->previous->next : &block->first) = instr;
    *(before ? &before->previous : &block->last) = instr;
}

void sf_ir_instr_remove(struct sf_ir_instr *instr)
{
    *(instr->previous ? &instr->previous->next : &instr->block->first) = instr->next;
    *(instr->next ? &instr->next->previous : &instr->block->last) = instr->previous;
    instr->block = NULL;
}

void sf_ir_node_insert(struct sf_ir_list *list, struct sf_ir_node *before, struct sf_ir_node *node)
{
    node->list = list;
    node->next = before;
    node->previous = before ? before->previous : list->last;
    *(node->previous ? &node->previous->next : &list->first) = node;
    *(before ? &before->previous : &list->last) = node;
}

void sf_ir_node_remove(struct sf_ir_node *node)
{
    *(node->previous ? &node->previous->next : &node->list->first) = node->next;
    *(node->next ? &node->next->previous : &node->list->last) = node->previous;
    node->list = NULL;
}

struct sf_ir_node *sf_ir_node_after(const struct sf_ir_node *node)
{
    while (!node->next) {
        const struct sf_ir_node *owner = node->list->owner;

        if (!owner)
            return NULL;
        if (node->list == &owner->lists[0] && owner->lists[1].first)
            return owner->lists[1].first;
        node = owner;
    }
    return node->next;
}

struct sf_ir_node *sf_ir_next_node(const struct sf_ir_node *node)
{
    if (node->lists[0].first)
        return node->lists[0].first;
    return node->lists[1].first ? node->lists[1].first : sf_ir_node_after(node);
}

struct sf_ir_node *sf_ir_enclosing_loop(const struct sf_ir_node *node)
{
    struct sf_ir_node *owner = node->list->owner;

    while (owner && owner->kind != SF_IR_LOOP)
        owner = owner->list->owner;
    return owner;
}

static void visit_chain(struct sf_ir_src *src, void (*visit)(struct sf_ir_src *src, void *context), void *context)
{
    for (; src; src = src->indirect)
        visit(src, context);
}

void sf_ir_visit_srcs(struct sf_ir_instr *instr, void (*visit)(struct sf_ir_src *src, void *context), void *context)
{
    for (uint32_t i = 0; i < instr->src_count; i++)
        visit_chain(&instr->srcs[i], visit, context);
    for (uint32_t i = 0; i < instr->deref_count; i++) {
        for (uint32_t step = 0; step < instr->derefs[i].step_count; step++)
            visit_chain(instr->derefs[i].steps[step].indirect, visit, context);
    }
    if (instr->dest_kind == SF_IR_DEST_REGISTER)
        visit_chain(instr->dest_reg->indirect, visit, context);
}
