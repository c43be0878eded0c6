/* Derives use lists, parent pointers and the control-flow graph from the tree. The tree need not be valid. */
#include "core/ir/nir/nir.h"

static struct sf_ir_node *if_block(struct sf_ir_node *node)
{
    return node && node->kind == SF_IR_BLOCK ? node : NULL;
}

static struct sf_ir_node *jump_target(const struct sf_ir_body *body, const struct sf_ir_node *block)
{
    if (block->last->op == SF_IR_RETURN)
        return body->end_block;

    struct sf_ir_node *loop = sf_ir_enclosing_loop(block);

    if (!loop)
        return NULL;
    return if_block(block->last->op == SF_IR_BREAK ? loop->next : sf_ir_continue_target(loop));
}

void sf_ir_find_successors(const struct sf_ir_body *body, const struct sf_ir_node *block,
                           struct sf_ir_node *successors[2])
{
    struct sf_ir_node *next = block->next, *owner = block->list->owner;

    successors[1] = NULL;
    if (sf_nir_is_goto(block->last)) {
        memcpy(successors, block->last->nir->targets, sizeof block->last->nir->targets);
    } else if (sf_ir_ends_in_jump(block)) {
        successors[0] = jump_target(body, block);
    } else if (next) {
        successors[0] = next->kind == SF_IR_BLOCK ? next : if_block(next->lists[0].first);
        successors[1] = next->kind == SF_IR_IF ? if_block(next->lists[1].first) : NULL;
    } else if (owner && owner->kind == SF_IR_LOOP) {
        successors[0] =
            if_block(block->list == &owner->lists[0] ? sf_ir_continue_target(owner) : owner->lists[0].first);
    } else if (owner) {
        successors[0] = if_block(owner->next);
    } else {
        successors[0] = body->end_block;
    }
}

static void forget_uses(struct sf_ir_src *src, void *context)
{
    (void)context;
    if (src->ssa)
        src->ssa->uses = src->ssa->if_uses = NULL;
    else if (src->reg)
        src->reg->uses = src->reg->if_uses = src->reg->defs = NULL;
}

static void forget_register_uses(const sf_ir_register_vec *registers)
{
    sf_vec_for (reg, registers)
        (*reg)->uses = (*reg)->if_uses = (*reg)->defs = NULL;
}

/* Goes through the sources too, to reach what is used but declared nowhere. */
static void unlink_body(struct sf_ir_body *body)
{
    forget_register_uses(&body->registers);
    body->end_block->predecessors.count = 0;
    sf_ir_for_nodes (node, body) {
        node->predecessors.count = 0;
        for (struct sf_ir_src *src = &node->condition; src; src = src->indirect)
            forget_uses(src, NULL);
        sf_ir_for_instrs (instr, node) {
            instr->value.uses = instr->value.if_uses = NULL;
            if (instr->dest_kind == SF_IR_DEST_REGISTER)
                forget_uses(instr->dest_reg, NULL);
            sf_ir_visit_srcs(instr, forget_uses, NULL);
        }
    }
}

static void enlist(struct sf_ir_src **list, struct sf_ir_src *src, struct sf_ir_instr *instr, struct sf_ir_node *branch)
{
    src->parent_instr = instr;
    src->parent_if = branch;
    src->next_use = *list;
    *list = src;
}

static void link_use(struct sf_ir_src *src, void *instr)
{
    if (src->ssa || src->reg)
        enlist(src->ssa ? &src->ssa->uses : &src->reg->uses, src, instr, NULL);
}

static void link_block(struct sf_ir_shader *shader, struct sf_ir_body *body, struct sf_ir_node *block)
{
    sf_ir_for_instrs (instr, block) {
        sf_ir_visit_srcs(instr, link_use, instr);
        if (instr->dest_kind == SF_IR_DEST_REGISTER && instr->dest_reg->reg)
            enlist(&instr->dest_reg->reg->defs, instr->dest_reg, instr, NULL);
        for (uint32_t i = 0; i < instr->deref_count; i++)
            instr->derefs[i].parent = instr;
    }
    sf_ir_find_successors(body, block, block->successors);
    for (unsigned i = 0; i < 2; i++) {
        if (block->successors[i])
            sf_vec_push(shader->arena, &block->successors[i]->predecessors, block);
    }
}

static void link_body(struct sf_ir_shader *shader, struct sf_ir_body *body)
{
    sf_ir_for_nodes (node, body) {
        if (node->kind == SF_IR_BLOCK)
            link_block(shader, body, node);
        for (struct sf_ir_src *src = &node->condition; src && (src->ssa || src->reg); src = src->indirect)
            enlist(src->ssa ? &src->ssa->if_uses : &src->reg->if_uses, src, NULL, node);
    }
}

void sf_ir_link(struct sf_ir_shader *shader)
{
    forget_register_uses(&shader->registers);
    sf_vec_for (function, &shader->functions) {
        if ((*function)->body)
            unlink_body((*function)->body);
    }
    sf_vec_for (function, &shader->functions) {
        if ((*function)->body)
            link_body(shader, (*function)->body);
    }
}
