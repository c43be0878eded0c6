/* Edits to the control flow. Edges and branch targets name blocks by position, so they are kept in step. */
#include "reducers/gpu/passes.h"

#define GONE UINT32_MAX

static void remove_predecessor(struct sf_gpu_block *block, sf_u32_vec *list, uint32_t index)
{
    sf_vec_for (instr, &block->instrs)
        if (sf_gpu_is_phi(instr) && sf_gpu_phi_sources(block, instr) == list && index < instr->operands.count)
            sf_gpu_remove_value(&instr->operands, index);
    list->count--;
    memmove(list->data + index, list->data + index + 1, (list->count - index) * sizeof *list->data);
}

/* A label past the end stays past the end. */
static uint32_t new_label(const sf_u32_vec *labels, uint32_t label, uint32_t kept)
{
    return label < labels->count ? labels->data[label] : label - labels->count + kept;
}

static void relabel_references(struct sf_gpu_block *block, const sf_u32_vec *labels, uint32_t kept)
{
    sf_u32_vec *lists[] = {&block->logical_predecessors, &block->linear_predecessors};

    for (size_t i = 0; i < SF_COUNT(lists); i++) {
        for (uint32_t j = lists[i]->count; j-- > 0;) {
            lists[i]->data[j] = new_label(labels, lists[i]->data[j], kept);
            if (lists[i]->data[j] == GONE)
                remove_predecessor(block, lists[i], j);
        }
    }
    sf_vec_for (instr, &block->instrs) {
        for (uint32_t i = instr->modifiers.count; i-- > 0;) {
            struct sf_gpu_modifier *target = &instr->modifiers.data[i];

            if (target->spelling->kind != SF_GPU_MOD_TARGET_BLOCK)
                continue;
            target->value = (int32_t)new_label(labels, (uint32_t)target->value, kept);
            if ((uint32_t)target->value == GONE)
                sf_gpu_remove_modifier(instr, i);
        }
    }
}

static void remove_marks(struct sf_gpu_block *block)
{
    uint32_t kept = 0;

    sf_vec_for (instr, &block->instrs)
        if (!sf_gpu_is_logical_mark(instr))
            block->instrs.data[kept++] = *instr;
    block->instrs.count = kept;
}

/* The two marks of a block's logical part can only go together. */
void sf_gpu_reduce_marks(struct sf_edit *edit, struct sf_gpu_program *program)
{
    sf_vec_for (block, &program->blocks) {
        bool has_marks = false;

        sf_vec_for (instr, &block->instrs)
            has_marks |= sf_gpu_is_logical_mark(instr);
        if (has_marks && sf_take_site(edit, 0))
            remove_marks(block);
    }
}

static void append_block(struct sf_edit *edit, struct sf_gpu_block *block, const struct sf_gpu_block *next)
{
    if (block->instrs.count && sf_gpu_pseudo_of(&sf_vec_last(&block->instrs)) == SF_GPU_P_BRANCH)
        block->instrs.count--;
    sf_vec_for (instr, &next->instrs)
        if (!sf_gpu_is_phi(instr))
            sf_vec_push(edit->arena, &block->instrs, *instr);
}

/* Each block but the first is a site. One that is granted goes away, or joins the block before it. */
static void take_out_blocks(struct sf_edit *edit, struct sf_gpu_program *program, bool merges, bool all)
{
    sf_u32_vec labels = {0};
    uint32_t kept = 0;

    for (uint32_t i = 0; i < program->blocks.count; i++) {
        struct sf_gpu_block block = program->blocks.data[i];

        if (i && (all || sf_take_site(edit, 0))) {
            if (merges)
                append_block(edit, &program->blocks.data[kept - 1], &block);
            sf_vec_push(edit->arena, &labels, merges ? kept - 1 : GONE);
        } else {
            block.label = block.label - i + kept <= INT32_MAX ? block.label - i + kept : 0;
            program->blocks.data[kept] = block;
            sf_vec_push(edit->arena, &labels, kept++);
        }
    }
    program->blocks.count = kept;
    sf_vec_for (block, &program->blocks)
        relabel_references(block, &labels, kept);
}

void sf_gpu_reduce_flatten(struct sf_edit *edit, struct sf_gpu_program *program)
{
    if (program->blocks.count > 1 && sf_take_site(edit, 0))
        take_out_blocks(edit, program, true, true);
}

void sf_gpu_reduce_blocks(struct sf_edit *edit, struct sf_gpu_program *program)
{
    take_out_blocks(edit, program, false, false);
}

void sf_gpu_reduce_merge(struct sf_edit *edit, struct sf_gpu_program *program)
{
    take_out_blocks(edit, program, true, false);
}

void sf_gpu_reduce_edges(struct sf_edit *edit, struct sf_gpu_program *program)
{
    sf_vec_for (block, &program->blocks) {
        sf_u32_vec *lists[] = {&block->logical_predecessors, &block->linear_predecessors};

        for (size_t i = 0; i < SF_COUNT(lists); i++)
            for (uint32_t j = lists[i]->count; j-- > 0;)
                if (sf_take_site(edit, 0))
                    remove_predecessor(block, lists[i], j);
    }
}
