/* The control flow of one SPIR-V function: edges, dominators and structured constructs. Blocks are numbered in the
 * order of the function, so block 0 is the entry. Any function can be analysed, in near-linear time; the constructs are
 * the specification's when its structure is valid, and still form a tree when it is not. */
#ifndef SF_SPIRV_CFG_H
#define SF_SPIRV_CFG_H

#include "core/base/graph.h"
#include "core/spirv/module.h"

enum sf_spv_construct_kind {
    SF_SPV_CONSTRUCT_FUNCTION,
    SF_SPV_CONSTRUCT_SELECTION,
    SF_SPV_CONSTRUCT_SWITCH,
    SF_SPV_CONSTRUCT_CASE,    /* its parent is the switch */
    SF_SPV_CONSTRUCT_LOOP,    /* holds the header, also when that is its own continue target */
    SF_SPV_CONSTRUCT_CONTINUE /* its parent is the loop */
};

struct sf_spv_construct {
    enum sf_spv_construct_kind kind;
    uint32_t first;                        /* the header, case target or continue target */
    uint32_t depth;                        /* how many selections, switches and loops are open, this one included */
    const struct sf_spv_construct *parent; /* NULL for the function */
    const struct sf_spv_construct *loop;   /* the innermost, which may be this one; or NULL */
    const struct sf_spv_construct *breaks; /* the innermost loop or switch, which may be this one; or NULL */
    bool in_continue;                      /* within the continue construct of `loop` */
    bool in_any_continue;                  /* or of a loop around that */
};

struct sf_spv_block {
    /* Given to the analysis. */
    uint32_t terminator;             /* an opcode; OpNop when it is missing */
    uint32_t merge, continue_target; /* as its merge instruction names them, or SF_NO_NODE */

    /* Found by it. */
    uint32_t merge_of, continue_of; /* the first header that names this block so, or SF_NO_NODE */
    /* The innermost: a header is in its own construct and a merge block outside it. A block that is not structurally
     * reachable counts as in the function. */
    const struct sf_spv_construct *construct;
};

struct sf_spv_cfg {
    uint32_t block_count;
    struct sf_spv_block *blocks;
    struct sf_graph graph; /* branches in operand order; a target that is named twice has two edges */
    struct sf_dominators dominators;
    /* With edges from each header to its merge block and continue target, which come ahead of its branches. So in
     * reverse postorder a construct's blocks are contiguous, and are followed by its merge block. */
    struct sf_graph structural_graph;
    struct sf_dominators structural;
};

/* Keeps and completes `blocks`. */
struct sf_spv_cfg sf_spv_cfg_build(struct sf_arena *arena, struct sf_spv_block *blocks, uint32_t block_count,
                                   const struct sf_edge *branches, uint32_t branch_count);

static inline bool sf_spv_is_loop_header(const struct sf_spv_block *block)
{
    return block->continue_target != SF_NO_NODE;
}

/* Whether a block is in a construct or in one nested in it. A continue construct counts as nested in its loop. */
bool sf_spv_construct_holds(const struct sf_spv_cfg *cfg, const struct sf_spv_construct *construct, uint32_t block);

/* The same for a function of an editable module. It is a snapshot: later edits do not show in it. */
struct sf_spv_block_insts {
    struct sf_spv_inst *label;
    struct sf_spv_inst *merge, *terminator; /* or NULL */
};

struct sf_spv_function_cfg {
    struct sf_spv_cfg cfg;
    struct sf_spv_block_insts *insts; /* per block */
    struct sf_map label_to_block;
};

/* `function` is an OpFunction. A target that is not one of its labels gives no edge. */
struct sf_spv_function_cfg sf_spv_cfg_of_function(struct sf_arena *arena, const struct sf_spv_inst *function);

/* SF_NO_NODE when the id is not one of the function's labels. */
static inline uint32_t sf_spv_block_of_label(const struct sf_spv_function_cfg *function, uint32_t label)
{
    return (uint32_t)sf_map_get(&function->label_to_block, label) - 1;
}

#endif
