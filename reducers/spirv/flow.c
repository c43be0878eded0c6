/* Passes that simplify control flow. */
#include "core/spirv/cfg.h"
#include "reducers/spirv/shrink.h"

typedef void function_edit(struct sf_shrink *shrink, const struct sf_spv_function_cfg *function);

static void edit_functions(struct sf_shrink *shrink, function_edit *edit, bool changes_edges)
{
    sf_spv_for_insts (inst, shrink->module, SF_SPV_FUNCTIONS) {
        if (inst->opcode != SPV_OP_FUNCTION)
            continue;

        struct sf_spv_function_cfg function = sf_spv_cfg_of_function(shrink->arena, inst);
        uint32_t taken = shrink->edit->taken;

        edit(shrink, &function);
        if (changes_edges && shrink->edit->taken != taken)
            sf_shrink_mend_flow(shrink, inst);
    }
}

static uint32_t label_of(const struct sf_spv_function_cfg *function, uint32_t block)
{
    return function->insts[block].label->id;
}

static void branch_to(struct sf_shrink *shrink, const struct sf_spv_function_cfg *function, uint32_t from, uint32_t to)
{
    if (function->insts[from].terminator)
        sf_spv_rewrite(shrink->module, function->insts[from].terminator, SPV_OP_BRANCH,
                       SF_SPV_OPERANDS(label_of(function, to)));
}

static bool take_construct(struct sf_shrink *shrink, const struct sf_spv_function_cfg *function, uint32_t block)
{
    const struct sf_spv_block_insts *insts = &function->insts[block];

    /* The merge block names the construct, since headers change as blocks are merged. */
    return function->cfg.blocks[block].merge != SF_NO_NODE && insts->merge && insts->terminator &&
           sf_shrink_take(shrink, function->insts[function->cfg.blocks[block].merge].label, 0);
}

static void skip_constructs(struct sf_shrink *shrink, const struct sf_spv_function_cfg *function)
{
    for (uint32_t block = 0; block < function->cfg.block_count; block++) {
        if (take_construct(shrink, function, block)) {
            branch_to(shrink, function, block, function->cfg.blocks[block].merge);
            sf_spv_remove(shrink->module, function->insts[block].merge);
        }
    }
}

void sf_shrink_skip_constructs(struct sf_shrink *shrink)
{
    edit_functions(shrink, skip_constructs, true);
}

/* The header of the innermost selection, switch or loop around a block, or SF_NO_NODE. */
static uint32_t header_of(const struct sf_spv_cfg *cfg, uint32_t block)
{
    const struct sf_spv_construct *construct = cfg->blocks[block].construct;

    while (construct->kind == SF_SPV_CONSTRUCT_CASE || construct->kind == SF_SPV_CONSTRUCT_CONTINUE)
        construct = construct->parent;
    return construct->kind == SF_SPV_CONSTRUCT_FUNCTION ? SF_NO_NODE : construct->first;
}

static bool is_among(const bool *headers, uint32_t header)
{
    return header != SF_NO_NODE && headers[header];
}

/* A break or continue whose construct is gone leaves only the construct that it is in. */
static void shorten_exits(const struct sf_spv_function_cfg *function, uint32_t block, const bool *flattened)
{
    const struct sf_spv_cfg *cfg = &function->cfg;
    struct sf_spv_inst *terminator = function->insts[block].terminator;
    uint32_t header = header_of(cfg, block);

    if (header == SF_NO_NODE || !terminator || cfg->blocks[header].merge == SF_NO_NODE)
        return;
    sf_spv_for_ids (i, terminator) {
        uint32_t target = sf_spv_block_of_label(function, terminator->operands[i]);

        if (target != SF_NO_NODE &&
            (is_among(flattened, cfg->blocks[target].merge_of) || is_among(flattened, cfg->blocks[target].continue_of)))
            terminator->operands[i] = label_of(function, cfg->blocks[header].merge);
    }
}

/* Runs a construct's blocks one after another, once each. All of its code stays, and so do the constructs in it. */
static void flatten_constructs(struct sf_shrink *shrink, const struct sf_spv_function_cfg *function)
{
    const struct sf_spv_cfg *cfg = &function->cfg;
    const uint32_t *order = cfg->structural.reverse_postorder;
    bool *flattened = SF_NEW_ARRAY(shrink->arena, bool, cfg->block_count);

    for (uint32_t block = 0; block < cfg->block_count; block++) {
        flattened[block] = take_construct(shrink, function, block);
        if (flattened[block])
            sf_spv_remove(shrink->module, function->insts[block].merge);
    }
    for (uint32_t i = 0; i + 1 < cfg->structural.reachable_count; i++)
        if (is_among(flattened, header_of(cfg, order[i])))
            branch_to(shrink, function, order[i], order[i + 1]);
        else
            shorten_exits(function, order[i], flattened);
}

void sf_shrink_flatten_constructs(struct sf_shrink *shrink)
{
    edit_functions(shrink, flatten_constructs, true);
}

/* A loop must keep its one branch back to the header. */
static bool loses_back_edge(const struct sf_spv_cfg *cfg, uint32_t block, uint32_t kept)
{
    for (uint32_t i = 0; i < sf_degree(&cfg->graph.successors, block); i++) {
        uint32_t target = sf_neighbour(&cfg->graph.successors, block, i);

        if (target != kept && sf_dominates(&cfg->structural, target, block))
            return true;
    }
    return false;
}

static void fold_branches(struct sf_shrink *shrink, const struct sf_spv_function_cfg *function)
{
    const struct sf_spv_cfg *cfg = &function->cfg;

    for (uint32_t block = 0; block < cfg->block_count; block++) {
        const struct sf_spv_block_insts *insts = &function->insts[block];

        if (cfg->blocks[block].terminator == SPV_OP_BRANCH ||
            sf_degree(&cfg->graph.successors, block) <= shrink->variant)
            continue;

        uint32_t target = sf_neighbour(&cfg->graph.successors, block, shrink->variant);

        if (loses_back_edge(cfg, block, target) || !sf_shrink_take(shrink, function->insts[target].label, 0))
            continue;
        branch_to(shrink, function, block, target);
        if (insts->merge && insts->merge->opcode == SPV_OP_SELECTION_MERGE)
            sf_spv_remove(shrink->module, insts->merge);
    }
}

void sf_shrink_fold_branches(struct sf_shrink *shrink)
{
    edit_functions(shrink, fold_branches, true);
}

static void remove_cases(struct sf_shrink *shrink, const struct sf_spv_function_cfg *function)
{
    for (uint32_t block = 0; block < function->cfg.block_count; block++) {
        struct sf_spv_inst *inst = function->insts[block].terminator;
        uint32_t kept = 2;

        if (!inst || inst->opcode != SPV_OP_SWITCH)
            continue;
        for (uint32_t start = kept, target; (target = sf_spv_next_id(inst, start)) < inst->count; start = target + 1)
            if (!sf_shrink_take(shrink, function->insts[block].label, inst->operands[start]))
                for (uint32_t i = start; i <= target; i++)
                    inst->operands[kept++] = inst->operands[i];
        sf_spv_erase_operands(shrink->module, inst, kept, UINT32_MAX);
    }
}

void sf_shrink_remove_cases(struct sf_shrink *shrink)
{
    edit_functions(shrink, remove_cases, true);
}

static void retarget(struct sf_spv_inst *inst, uint32_t old_label, uint32_t new_label)
{
    for (uint32_t i = 0; inst && i < inst->count; i++)
        if (sf_spv_kind_is_id(inst->kinds[i]) && inst->operands[i] == old_label)
            inst->operands[i] = new_label;
}

/* Whatever named the block names one of its successors instead. */
static void remove_blocks(struct sf_shrink *shrink, const struct sf_spv_function_cfg *function)
{
    const struct sf_spv_cfg *cfg = &function->cfg;

    for (uint32_t block = 1; block < cfg->block_count; block++) {
        struct sf_spv_inst *label = function->insts[block].label;
        bool is_named = sf_degree(&cfg->structural_graph.predecessors, block) != 0;

        if (!is_named && sf_shrink_take(shrink, label, 0))
            sf_shrink_remove_block(label);
        for (uint32_t i = 0; is_named && i < SF_MIN(sf_degree(&cfg->graph.successors, block), 2); i++) {
            uint32_t next = sf_neighbour(&cfg->graph.successors, block, i);

            if (next == block || !sf_shrink_take(shrink, label, i))
                continue;
            for (uint32_t other = 0; other < cfg->block_count; other++) {
                retarget(function->insts[other].merge, label->id, label_of(function, next));
                retarget(function->insts[other].terminator, label->id, label_of(function, next));
            }
            sf_shrink_remove_block(label);
        }
    }
}

void sf_shrink_remove_blocks(struct sf_shrink *shrink)
{
    edit_functions(shrink, remove_blocks, shrink->variant);
}

/* The block that this one could be appended to, or SF_NO_NODE. */
static uint32_t block_to_join(const struct sf_spv_function_cfg *function, uint32_t block, bool named_too)
{
    const struct sf_spv_cfg *cfg = &function->cfg;
    const struct sf_spv_block *facts = &cfg->blocks[block];

    if (sf_degree(&cfg->graph.predecessors, block) != 1 || !function->insts[block].terminator)
        return SF_NO_NODE;

    uint32_t before = sf_neighbour(&cfg->graph.predecessors, block, 0);
    bool is_named = facts->merge_of != SF_NO_NODE || facts->continue_of != SF_NO_NODE || function->insts[before].merge;

    return before < block && cfg->blocks[before].terminator == SPV_OP_BRANCH && is_named == named_too ? before
                                                                                                      : SF_NO_NODE;
}

static void merge_blocks(struct sf_shrink *shrink, const struct sf_spv_function_cfg *function)
{
    for (uint32_t block = 1; block < function->cfg.block_count; block++) {
        const struct sf_spv_block_insts *insts = &function->insts[block];
        uint32_t before = block_to_join(function, block, shrink->variant);

        if (before == SF_NO_NODE || !sf_shrink_take(shrink, insts->label, 0))
            continue;

        struct sf_spv_inst *branch = function->insts[before].terminator;
        struct sf_spv_cursor cursor = sf_spv_before(shrink->module, branch);

        for (struct sf_spv_inst *inst = NULL; inst != insts->terminator;) {
            inst = insts->label->next;
            if (inst == insts->terminator && function->insts[before].merge)
                sf_spv_move(cursor, function->insts[before].merge);
            sf_spv_move(cursor, inst);
            if (inst->opcode == SPV_OP_PHI)
                sf_shrink_replace(shrink, inst, sf_spv_operand(inst, 0));
        }
        sf_shrink_remove(branch);
        sf_shrink_replace(shrink, insts->label, label_of(function, before));
    }
}

void sf_shrink_merge_blocks(struct sf_shrink *shrink)
{
    edit_functions(shrink, merge_blocks, false);
}

void sf_shrink_plain_returns(struct sf_shrink *shrink)
{
    bool returns_nothing = false;

    sf_spv_for_insts (inst, shrink->module, SF_SPV_FUNCTIONS) {
        if (inst->opcode == SPV_OP_FUNCTION)
            returns_nothing = sf_spv_def_opcode(shrink->module, inst->type) == SPV_OP_TYPE_VOID;
        if (returns_nothing && sf_spv_is_terminator(inst->opcode) && inst->opcode != SPV_OP_RETURN &&
            (inst->opcode < SPV_OP_BRANCH || inst->opcode > SPV_OP_SWITCH) && sf_shrink_take(shrink, inst, 0))
            sf_spv_rewrite(shrink->module, inst, SPV_OP_RETURN, NULL, 0);
    }
}
