#include "core/ir/edit.h"

#include "core/ir/nir/nir.h"

enum name_space { VALUES, REGISTERS, VARIABLES, BLOCKS, FUNCTIONS, NAME_SPACE_COUNT };

struct numbering {
    struct sf_arena *scratch;
    struct sf_map new_numbers; /* from a name space and an old number; plus 1 */
    struct sf_map done;        /* the addresses of numbers */
    uint32_t counts[NAME_SPACE_COUNT], highest[NAME_SPACE_COUNT];
};

static void renumber(struct numbering *numbering, enum name_space space, uint32_t *number)
{
    if (!sf_map_add(numbering->scratch, &numbering->done, (uintptr_t)number))
        return;

    uint64_t *slot = sf_map_slot(numbering->scratch, &numbering->new_numbers, sf_pair(space, *number));

    numbering->highest[space] = SF_MAX(numbering->highest[space], *number);
    if (!*slot)
        *slot = ++numbering->counts[space];
    *number = (uint32_t)*slot - 1;
}

static void renumber_block_name(struct numbering *numbering, struct sf_ir_node *block)
{
    if (block)
        renumber(numbering, BLOCKS, &block->index);
}

static void renumber_src(struct sf_ir_src *src, void *numbering)
{
    if (src->ssa || src->reg)
        renumber(numbering, src->ssa ? VALUES : REGISTERS, src->ssa ? &src->ssa->index : &src->reg->index);
    renumber_block_name(numbering, src->predecessor);
}

static void renumber_scope(struct numbering *numbering, const sf_ir_variable_vec *variables,
                           const sf_ir_register_vec *registers)
{
    sf_vec_for (variable, variables)
        renumber(numbering, VARIABLES, &(*variable)->index);
    sf_vec_for (reg, registers)
        renumber(numbering, REGISTERS, &(*reg)->index);
}

static void renumber_definitions(struct numbering *numbering, struct sf_ir_node *node)
{
    sf_ir_for_instrs (instr, node) {
        if (instr->dest_kind == SF_IR_DEST_SSA)
            renumber(numbering, VALUES, &instr->value.index);
    }
}

/* Reaches what is named but never declared. */
static void renumber_mentions(struct numbering *numbering, struct sf_ir_node *node)
{
    for (struct sf_ir_src *src = &node->condition; src; src = src->indirect)
        renumber_src(src, numbering);
    for (unsigned i = 0; node->stated_successors && i < 2; i++)
        renumber_block_name(numbering, node->stated_successors[i]);
    for (uint32_t i = 0; node->nir && i < node->nir->extra_predecessors.count; i++)
        renumber_block_name(numbering, node->nir->extra_predecessors.data[i]);
    sf_ir_for_instrs (instr, node) {
        for (unsigned i = 0; instr->nir && i < 2; i++)
            renumber_block_name(numbering, instr->nir->targets[i]);
        sf_ir_visit_srcs(instr, renumber_src, numbering);
        if (instr->dest_kind == SF_IR_DEST_REGISTER)
            renumber_src(instr->dest_reg, numbering);
        for (uint32_t i = 0; i < instr->deref_count; i++) {
            if (instr->derefs[i].variable)
                renumber(numbering, VARIABLES, &instr->derefs[i].variable->index);
        }
        if (instr->kind == SF_IR_CALL && instr->callee)
            renumber(numbering, FUNCTIONS, &instr->callee->index);
    }
}

static void renumber_body(struct numbering *numbering, struct sf_ir_body *body, sf_ir_node_vec *nodes)
{
    renumber_scope(numbering, &body->params, &(sf_ir_register_vec){0});
    if (body->result)
        renumber(numbering, VARIABLES, &body->result->index);
    renumber_scope(numbering, &body->locals, &body->registers);
    sf_ir_for_nodes (node, body) {
        if (node->kind == SF_IR_BLOCK)
            renumber_block_name(numbering, node);
        renumber_definitions(numbering, node);
        sf_vec_push(numbering->scratch, nodes, node);
    }
    /* In our text it has a name in place of a number. */
    if (body->end_block->nir)
        renumber_block_name(numbering, body->end_block);
    sf_map_add(numbering->scratch, &numbering->done, (uintptr_t)&body->end_block->index);
    renumber_definitions(numbering, body->end_block);
    sf_vec_push(numbering->scratch, nodes, body->end_block);
}

/* NIR numbers each function afresh, and names its variables and functions. */
static void renumber_nir(struct sf_arena *scratch, const struct sf_ir_shader *shader)
{
    sf_vec_for (function, &shader->functions) {
        struct numbering numbering = {scratch};
        sf_ir_node_vec nodes = {0};

        if ((*function)->body)
            renumber_body(&numbering, (*function)->body, &nodes);
        sf_vec_for (node, &nodes)
            renumber_mentions(&numbering, *node);
    }
    sf_arena_reset(scratch);
}

/* A limit that was too low stays so. */
static uint32_t new_limit(const struct numbering *numbering, enum name_space space, uint32_t old_limit)
{
    return numbering->counts[space] - (numbering->counts[space] && numbering->highest[space] >= old_limit);
}

void sf_ir_renumber(struct sf_ir_shader *shader)
{
    struct sf_arena scratch = {.heap = shader->arena->heap};
    struct numbering numbering = {&scratch};
    sf_ir_node_vec nodes = {0};

    if (shader->nir) {
        renumber_nir(&scratch, shader);
        return;
    }
    renumber_scope(&numbering, &shader->variables, &shader->registers);
    sf_vec_for (function, &shader->functions) {
        renumber(&numbering, FUNCTIONS, &(*function)->index);
        if ((*function)->body)
            renumber_body(&numbering, (*function)->body, &nodes);
    }
    sf_vec_for (node, &nodes)
        renumber_mentions(&numbering, *node);
    if (shader->entry)
        renumber(&numbering, FUNCTIONS, &shader->entry->index);
    shader->value_limit = new_limit(&numbering, VALUES, shader->value_limit);
    shader->register_limit = new_limit(&numbering, REGISTERS, shader->register_limit);
    shader->variable_limit = numbering.counts[VARIABLES];
    shader->block_limit = numbering.counts[BLOCKS];
    shader->function_limit = numbering.counts[FUNCTIONS];
    sf_arena_reset(&scratch);
}
