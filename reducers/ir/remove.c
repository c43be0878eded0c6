/* Passes that take parts of a shader away. */
#include "reducers/ir/passes.h"

#include "core/ir/nir/nir.h"

static bool calls(const struct sf_ir_instr *instr, const struct sf_ir_function *function)
{
    return instr->kind == SF_IR_CALL && instr->callee == function && instr->block;
}

/* With the calls to them. */
void sf_ir_remove_functions(struct sf_edit *edit, struct sf_ir_editor *editor)
{
    struct sf_ir_shader *shader = editor->shader;
    struct sf_map removed = {0};
    uint32_t kept = 0;

    sf_vec_for (function, &shader->functions) {
        if (sf_take_site(edit, (*function)->index + 1))
            sf_map_add(edit->arena, &removed, (uintptr_t)*function);
        else
            shader->functions.data[kept++] = *function;
    }
    shader->functions.count = kept;
    if (sf_map_get(&removed, (uintptr_t)shader->entry))
        shader->entry = NULL;
    sf_vec_for (instr, &editor->instrs) {
        if ((*instr)->kind == SF_IR_CALL && sf_map_get(&removed, (uintptr_t)(*instr)->callee))
            sf_ir_instr_remove(*instr);
    }
}

void sf_ir_remove_bodies(struct sf_edit *edit, struct sf_ir_editor *editor)
{
    sf_vec_for (function, &editor->shader->functions) {
        if ((*function)->body && sf_take_site(edit, 0))
            (*function)->body = NULL;
    }
}

/* Block numbers last, so a construct goes by that of its first block. */
static bool take_construct(struct sf_edit *edit, const struct sf_ir_node *node)
{
    return node->kind != SF_IR_BLOCK && sf_take_site(edit, node->lists[0].first ? node->lists[0].first->index + 2 : 1);
}

/* `list` is the one to keep, or -1. */
static void unwrap(struct sf_edit *edit, struct sf_ir_editor *editor, int list)
{
    sf_ir_node_vec taken = {0};

    sf_vec_for (node, &editor->nodes) {
        if ((list < 1 || (*node)->kind == SF_IR_IF || (*node)->lists[1].first) && take_construct(edit, *node))
            sf_vec_push(edit->arena, &taken, *node);
    }
    while (taken.count) {
        struct sf_ir_node *node = sf_vec_pop(&taken);

        sf_ir_edit_unwrap(editor, node, list < 0 ? NULL : &node->lists[list]);
    }
}

void sf_ir_remove_constructs(struct sf_edit *edit, struct sf_ir_editor *editor)
{
    unwrap(edit, editor, -1);
}

void sf_ir_keep_first_list(struct sf_edit *edit, struct sf_ir_editor *editor)
{
    unwrap(edit, editor, 0);
}

void sf_ir_keep_else_list(struct sf_edit *edit, struct sf_ir_editor *editor)
{
    unwrap(edit, editor, 1);
}

void sf_ir_remove_instructions(struct sf_edit *edit, struct sf_ir_editor *editor)
{
    sf_vec_for (instr, &editor->instrs) {
        /* A goto goes only with its block. */
        if (!sf_nir_is_goto(*instr) && sf_take_site(edit, 0))
            sf_ir_instr_remove(*instr);
    }
}

static struct sf_map find_used_variables(struct sf_arena *arena, const struct sf_ir_editor *editor)
{
    struct sf_map used = {0};

    sf_vec_for (instr, &editor->instrs) {
        for (uint32_t i = 0; i < (*instr)->deref_count; i++)
            sf_map_add(arena, &used, (uintptr_t)(*instr)->derefs[i].variable);
    }
    return used;
}

static void remove_unused(struct sf_edit *edit, const struct sf_map *used, sf_ir_variable_vec *variables,
                          sf_ir_register_vec *registers)
{
    uint32_t kept = 0;

    sf_vec_for (variable, variables) {
        if (sf_map_get(used, (uintptr_t)*variable) || !sf_take_site(edit, 0))
            variables->data[kept++] = *variable;
    }
    variables->count = kept;
    kept = 0;
    sf_vec_for (reg, registers) {
        if ((*reg)->uses || (*reg)->if_uses || (*reg)->defs || !sf_take_site(edit, 0))
            registers->data[kept++] = *reg;
    }
    registers->count = kept;
}

void sf_ir_remove_declarations(struct sf_edit *edit, struct sf_ir_editor *editor)
{
    struct sf_map used = find_used_variables(edit->arena, editor);

    remove_unused(edit, &used, &editor->shader->variables, &editor->shader->registers);
    sf_vec_for (function, &editor->shader->functions) {
        if ((*function)->body)
            remove_unused(edit, &used, &(*function)->body->locals, &(*function)->body->registers);
    }
}

static void close_gap(void *array, uint32_t *count, uint32_t at, size_t size)
{
    if (at < *count)
        memmove((char *)array + at * size, (char *)array + (at + 1) * size, (--*count - at) * size);
}

static void make_local(struct sf_arena *arena, struct sf_ir_body *body, struct sf_ir_variable *variable)
{
    variable->mode = SF_IR_MODE_LOCAL;
    variable->location = SF_IR_UNSET;
    sf_vec_push(arena, &body->locals, variable);
}

static void remove_parameter(struct sf_arena *arena, struct sf_ir_editor *editor, struct sf_ir_function *function,
                             uint32_t at)
{
    struct sf_ir_body *body = function->body;

    close_gap(function->param_types.data, &function->param_types.count, at, sizeof *function->param_types.data);
    if (body && at < body->params.count) {
        make_local(arena, body, body->params.data[at]);
        close_gap(body->params.data, &body->params.count, at, sizeof *body->params.data);
        for (uint32_t i = at; i < body->params.count; i++)
            body->params.data[i]->location = (int32_t)((uint32_t)body->params.data[i]->location - 1);
    }
    sf_vec_for (instr, &editor->instrs) {
        if (calls(*instr, function) && at + (*instr)->has_result < (*instr)->deref_count)
            close_gap((*instr)->derefs, &(*instr)->deref_count, at, sizeof *(*instr)->derefs);
    }
}

static void remove_result(struct sf_arena *arena, struct sf_ir_editor *editor, struct sf_ir_function *function)
{
    function->return_type = NULL;
    if (function->body && function->body->result) {
        make_local(arena, function->body, function->body->result);
        function->body->result = NULL;
    }
    sf_vec_for (instr, &editor->instrs) {
        if (calls(*instr, function) && (*instr)->has_result) {
            (*instr)->has_result = false;
            (*instr)->deref_count--;
        }
    }
}

/* And results. Their variables become local ones. */
void sf_ir_remove_parameters(struct sf_edit *edit, struct sf_ir_editor *editor)
{
    sf_vec_for (function, &editor->shader->functions) {
        if ((*function)->return_type && sf_take_site(edit, 0))
            remove_result(edit->arena, editor, *function);
        for (uint32_t i = (*function)->param_types.count; i-- > 0;) {
            if (sf_take_site(edit, 0))
                remove_parameter(edit->arena, editor, *function, i);
        }
    }
}
