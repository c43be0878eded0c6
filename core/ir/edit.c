#include "core/ir/edit.h"

#include "core/ir/nir/nir.h"

struct sf_ir_editor sf_ir_edit_begin(struct sf_ir_shader *shader)
{
    struct sf_ir_editor editor = {shader};

    sf_vec_for (function, &shader->functions) {
        if (!(*function)->body)
            continue;
        sf_ir_for_nodes (node, (*function)->body) {
            sf_vec_push(shader->arena, &editor.nodes, node);
            sf_vec_for (predecessor, &node->predecessors)
                sf_vec_push(shader->arena, &editor.edges, (struct sf_ir_old_edge){*predecessor, node});
            sf_ir_for_instrs (instr, node)
                sf_vec_push(shader->arena, &editor.instrs, instr);
        }
    }
    return editor;
}

/* The last in a line of heirs; the object itself when it has none. */
static void *heir_of(const struct sf_ir_editor *editor, void *object)
{
    for (uint64_t found; (found = sf_map_get(&editor->heirs, (uintptr_t)object)) != 0;)
        object = editor->heir_list.data[found - 1];
    return object;
}

static void bequeath(struct sf_ir_editor *editor, const void *object, void *heir)
{
    heir = heir_of(editor, heir);
    if (heir != object) {
        sf_vec_push(editor->shader->arena, &editor->heir_list, heir);
        sf_map_set(editor->shader->arena, &editor->heirs, (uintptr_t)object, editor->heir_list.count);
    }
}

void sf_ir_edit_replace(struct sf_ir_editor *editor, struct sf_ir_instr *instr, struct sf_ir_value *heir)
{
    sf_ir_instr_remove(instr);
    if (heir)
        bequeath(editor, &instr->value, heir);
}

static struct sf_ir_value *phi_source_from(const struct sf_ir_editor *editor, const struct sf_ir_instr *phi,
                                           const struct sf_ir_node *block)
{
    for (uint32_t i = 0; i < phi->src_count; i++) {
        if (heir_of(editor, phi->srcs[i].predecessor) == block)
            return phi->srcs[i].ssa;
    }
    return NULL;
}

/* Appends the next node to `head`, if both are blocks. */
static void merge_with_next(struct sf_ir_editor *editor, struct sf_ir_node *head)
{
    struct sf_ir_node *tail = head ? head->next : NULL;

    if (!tail || head->kind != SF_IR_BLOCK || tail->kind != SF_IR_BLOCK)
        return;

    bool unreachable = sf_ir_ends_in_jump(head);

    for (struct sf_ir_instr *instr; (instr = tail->first) != NULL;) {
        sf_ir_edit_replace(editor, instr, instr->kind == SF_IR_PHI ? phi_source_from(editor, instr, head) : NULL);
        if (instr->kind != SF_IR_PHI && !unreachable)
            sf_ir_instr_insert(head, NULL, instr);
    }
    head->damage |= tail->damage;
    head->stated_successors = tail->stated_successors;
    if (head->nir)
        sf_vec_append(editor->shader->arena, &head->nir->extra_predecessors, tail->nir->extra_predecessors.data,
                      tail->nir->extra_predecessors.count);
    sf_ir_node_remove(tail);
    bequeath(editor, tail, head);
}

/* These recurse as deep as the nesting, which SF_IR_MAX_DEPTH limits. */
static void empty_list(const struct sf_ir_list *list)
{
    for (struct sf_ir_node *node = list->first; node; node = node->next) {
        while (node->first)
            sf_ir_instr_remove(node->first);
        empty_list(&node->lists[0]);
        empty_list(&node->lists[1]);
    }
}

static void remove_loop_jumps(const struct sf_ir_list *list)
{
    for (struct sf_ir_node *node = list->first; node; node = node->next) {
        if (sf_ir_ends_in_jump(node) && node->last->op != SF_IR_RETURN && !sf_nir_is_goto(node->last))
            sf_ir_instr_remove(node->last);
        for (unsigned i = 0; i < 2 && node->kind == SF_IR_IF; i++)
            remove_loop_jumps(&node->lists[i]);
    }
}

void sf_ir_edit_unwrap(struct sf_ir_editor *editor, struct sf_ir_node *node, struct sf_ir_list *kept)
{
    struct sf_ir_node *head = node->previous, *last = kept ? kept->last : NULL;

    if (kept && node->kind == SF_IR_LOOP)
        remove_loop_jumps(kept);
    for (struct sf_ir_node *inner; kept && (inner = kept->first) != NULL;) {
        sf_ir_node_remove(inner);
        sf_ir_node_insert(node->list, node, inner);
    }
    empty_list(&node->lists[0]);
    empty_list(&node->lists[1]);
    sf_ir_node_remove(node);
    merge_with_next(editor, head);
    if (last)
        merge_with_next(editor, heir_of(editor, last));
}

struct mender {
    struct sf_ir_editor *editor;
    struct sf_ir_body *body;
    struct sf_map old_edges;
};

/* A constant of the shape from the top of the function, where it dominates everything. */
static struct sf_ir_value *stand_in(const struct mender *mender, struct sf_ir_value *shape)
{
    struct sf_ir_shader *shader = mender->editor->shader;
    struct sf_ir_node *top = mender->body->nodes.first;

    if (top->kind != SF_IR_BLOCK)
        return shape;
    for (struct sf_ir_instr *instr = top->first; instr && instr->kind == SF_IR_CONST; instr = instr->next) {
        if (instr->value.components == shape->components && instr->value.bit_size == shape->bit_size &&
            instr->dest_kind == SF_IR_DEST_SSA)
            return &instr->value;
    }

    struct sf_ir_instr *zero = sf_ir_instr_new(shader, SF_IR_CONST, 0, 0, 0);

    sf_ir_instr_insert(top, top->first, zero);
    return sf_ir_define(shader, zero, shape->components, shape->bit_size);
}

static void mend_src(struct sf_ir_src *src, void *context)
{
    const struct mender *mender = context;

    if (!src->ssa)
        return;
    src->ssa = heir_of(mender->editor, src->ssa);
    /* A value that was never defined has no destination either, and stays as it is. */
    if (src->ssa->parent->dest_kind == SF_IR_DEST_SSA && !src->ssa->parent->block)
        src->ssa = stand_in(mender, src->ssa);
}

static uint64_t edge_key(const struct sf_ir_node *from, const struct sf_ir_node *to)
{
    return sf_mix((uintptr_t)from) ^ (uintptr_t)to;
}

static void mend_phi(const struct mender *mender, struct sf_ir_instr *phi)
{
    struct sf_ir_node *block = phi->block;
    SF_VEC(struct sf_ir_src) srcs = {0};

    for (uint32_t i = 0; i < phi->src_count; i++) {
        struct sf_ir_node *from = phi->srcs[i].predecessor = heir_of(mender->editor, phi->srcs[i].predecessor);

        if (!sf_map_get(&mender->old_edges, edge_key(from, block)) || from->successors[0] == block ||
            from->successors[1] == block)
            sf_vec_push(mender->editor->shader->arena, &srcs, phi->srcs[i]);
    }
    sf_vec_for (from, &block->predecessors) {
        if (!sf_map_get(&mender->old_edges, edge_key(*from, block)) && phi->dest_kind == SF_IR_DEST_SSA) {
            struct sf_ir_src src = sf_ir_ssa_src(stand_in(mender, &phi->value));

            src.predecessor = *from;
            sf_vec_push(mender->editor->shader->arena, &srcs, src);
        }
    }
    phi->srcs = srcs.data;
    phi->src_count = srcs.count;
}

static void mend_body(struct mender *mender)
{
    sf_ir_for_nodes (node, mender->body) {
        for (uint32_t i = 0; node->nir && i < node->nir->missing_predecessors.count; i++)
            node->nir->missing_predecessors.data[i] = heir_of(mender->editor, node->nir->missing_predecessors.data[i]);
        for (struct sf_ir_src *src = &node->condition; src; src = src->indirect)
            mend_src(src, mender);
        sf_ir_for_instrs (instr, node) {
            if (instr->kind == SF_IR_PHI)
                mend_phi(mender, instr);
            sf_ir_visit_srcs(instr, mend_src, mender);
        }
    }
}

static bool is_used(const struct sf_ir_value *value)
{
    for (const struct sf_ir_src *use = value->uses; use; use = use->next_use) {
        if (use->parent_instr->block)
            return true;
    }
    return value->if_uses != NULL;
}

static bool has_side_effects(const struct sf_ir_instr *instr)
{
    if (instr->nir)
        return instr->kind == SF_IR_INTRINSIC && (!instr->nir->intrinsic || strstr(instr->nir->name, "atomic"));
    return instr->kind == SF_IR_INTRINSIC &&
           (instr->op >= SF_IR_INTRINSIC_COUNT || sf_ir_intrinsics[instr->op].indices >> SF_IR_INDEX_ATOMIC & 1);
}

void sf_ir_edit_finish(struct sf_ir_editor *editor, bool sweep)
{
    struct sf_ir_shader *shader = editor->shader;
    struct mender mender = {editor};
    sf_ir_instr_vec once_used = {0};

    sf_vec_for (instr, &editor->instrs) {
        if (sweep && ((*instr)->value.uses || (*instr)->value.if_uses) && !has_side_effects(*instr))
            sf_vec_push(shader->arena, &once_used, *instr);
    }
    sf_vec_for (edge, &editor->edges) {
        sf_map_add(shader->arena, &mender.old_edges, edge_key(heir_of(editor, edge->from), edge->to));
        edge->from->successors[0] = edge->from->successors[1] = NULL;
    }
    sf_ir_link(shader);
    sf_vec_for (function, &shader->functions) {
        mender.body = (*function)->body;
        if (mender.body)
            mend_body(&mender);
    }
    sf_ir_link(shader);
    for (uint32_t i = once_used.count; i-- > 0;) {
        if (once_used.data[i]->block && !is_used(&once_used.data[i]->value))
            sf_ir_instr_remove(once_used.data[i]);
    }
    if (once_used.count)
        sf_ir_link(shader);
}
