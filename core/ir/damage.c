/* Turns damage marks into the corrupt links that they stand for. The validator knows nothing of the marks. */
#include "core/ir/nir/nir.h"

enum { UNKNOWN_KIND = 99 };

static void damage_list(struct sf_arena *arena, struct sf_ir_src **list, bool stale, struct sf_ir_src model)
{
    for (struct sf_ir_src **link = list; *link;) {
        if ((*link)->damage & SF_IR_DAMAGE_UNLISTED)
            *link = (*link)->next_use;
        else
            link = &(*link)->next_use;
    }
    if (stale) {
        model.next_use = *list;
        *list = sf_copy(arena, &model, sizeof model);
    }
}

static void damage_registers(struct sf_arena *arena, const sf_ir_register_vec *registers)
{
    sf_vec_for (item, registers) {
        struct sf_ir_register *reg = *item;

        damage_list(arena, &reg->uses, reg->damage & SF_IR_DAMAGE_STALE_USE, sf_ir_reg_src(reg));
        damage_list(arena, &reg->if_uses, reg->damage & SF_IR_DAMAGE_STALE_IF, sf_ir_reg_src(reg));
        damage_list(arena, &reg->defs, reg->damage & SF_IR_DAMAGE_STALE_DEF, sf_ir_reg_src(reg));
    }
}

static void damage_src(struct sf_ir_src *src, void *context)
{
    (void)context;
    if (src->damage & SF_IR_DAMAGE_PARENT) {
        src->parent_instr = NULL;
        src->parent_if = NULL;
    }
}

static void damage_instr(struct sf_arena *arena, struct sf_ir_instr *instr)
{
    struct sf_ir_value *value = &instr->value;

    sf_ir_visit_srcs(instr, damage_src, NULL);
    if (instr->dest_kind == SF_IR_DEST_REGISTER)
        damage_src(instr->dest_reg, NULL);
    damage_list(arena, &value->uses, value->damage & SF_IR_DAMAGE_STALE_USE, sf_ir_ssa_src(value));
    damage_list(arena, &value->if_uses, value->damage & SF_IR_DAMAGE_STALE_IF, sf_ir_ssa_src(value));
    if (value->damage & SF_IR_DAMAGE_PARENT)
        value->parent = NULL;
    for (struct sf_ir_deref *deref = instr->derefs; deref && deref < instr->derefs + instr->deref_count; deref++) {
        if (deref->damage & SF_IR_DAMAGE_PARENT)
            deref->parent = NULL;
        for (uint32_t i = 0; i < deref->step_count; i++) {
            if (deref->steps[i].damage & SF_IR_DAMAGE_KIND)
                deref->steps[i].kind = UNKNOWN_KIND;
        }
    }
    if (instr->damage & SF_IR_DAMAGE_PARENT)
        instr->block = NULL;
    if (instr->damage & SF_IR_DAMAGE_KIND)
        instr->kind = UNKNOWN_KIND;
}

static bool keeps_true_edges(const struct sf_ir_node *block)
{
    return !block->stated_successors && !(block->damage & SF_IR_DAMAGE_UNLISTED);
}

static void drop_false_predecessors(struct sf_arena *arena, struct sf_ir_node *block)
{
    struct sf_map missing = {0};
    uint32_t kept = 0;

    for (uint32_t i = 0; block->nir && i < block->nir->missing_predecessors.count; i++)
        sf_map_add(arena, &missing, (uintptr_t)block->nir->missing_predecessors.data[i]);
    sf_vec_for (predecessor, &block->predecessors) {
        if (keeps_true_edges(*predecessor) && !sf_map_get(&missing, (uintptr_t)*predecessor))
            block->predecessors.data[kept++] = *predecessor;
    }
    block->predecessors.count = kept;
}

static void damage_node(struct sf_arena *arena, struct sf_ir_node *node)
{
    for (unsigned i = 0; node->stated_successors && i < 2; i++) {
        node->successors[i] = node->stated_successors[i];
        if (node->successors[i] && !(node->damage & SF_IR_DAMAGE_UNLISTED))
            sf_vec_push(arena, &node->successors[i]->predecessors, node);
    }
    if (node->nir)
        sf_vec_append(arena, &node->predecessors, node->nir->extra_predecessors.data,
                      node->nir->extra_predecessors.count);
    if (node->damage & SF_IR_DAMAGE_STALE_PRED)
        sf_vec_push(arena, &node->predecessors, SF_NEW(arena, struct sf_ir_node));
    for (struct sf_ir_src *src = &node->condition; src; src = src->indirect)
        damage_src(src, NULL);
    sf_ir_for_instrs (instr, node)
        damage_instr(arena, instr);
    if (node->damage & SF_IR_DAMAGE_PARENT)
        node->list = NULL;
    if (node->damage & SF_IR_DAMAGE_KIND)
        node->kind = UNKNOWN_KIND;
}

void sf_ir_apply_damage(struct sf_ir_shader *shader)
{
    /* Walking the tree needs the links that are about to be cut. */
    SF_VEC(struct sf_ir_node *) nodes = {0};

    damage_registers(shader->arena, &shader->registers);
    sf_vec_for (function, &shader->functions) {
        struct sf_ir_body *body = (*function)->body;

        if (!body)
            continue;
        damage_registers(shader->arena, &body->registers);
        sf_ir_for_nodes (node, body)
            sf_vec_push(shader->arena, &nodes, node);
        sf_vec_push(shader->arena, &nodes, body->end_block);
        if (body->damage & SF_IR_DAMAGE_PARENT)
            body->function = NULL;
    }
    sf_vec_for (node, &nodes)
        drop_false_predecessors(shader->arena, *node);
    sf_vec_for (node, &nodes)
        damage_node(shader->arena, *node);
}
