#include "core/spirv/cfg.h"

static void link_headers(struct sf_spv_cfg *cfg)
{
    for (uint32_t i = 0; i < cfg->block_count; i++)
        cfg->blocks[i].merge_of = cfg->blocks[i].continue_of = SF_NO_NODE;
    for (uint32_t i = cfg->block_count; i-- > 0;) {
        const struct sf_spv_block *block = &cfg->blocks[i];

        if (block->merge != SF_NO_NODE)
            cfg->blocks[block->merge].merge_of = i;
        if (block->continue_target != SF_NO_NODE)
            cfg->blocks[block->continue_target].continue_of = i;
    }
}

static void find_structural_dominators(struct sf_arena *arena, struct sf_spv_cfg *cfg, const struct sf_edge *branches,
                                       uint32_t branch_count)
{
    struct sf_edge *edges = sf_alloc_uninitialised(arena, (size_t)cfg->block_count * 2 + branch_count, sizeof *edges);
    uint32_t count = 0;

    for (uint32_t i = 0; i < cfg->block_count; i++) {
        if (cfg->blocks[i].merge != SF_NO_NODE)
            edges[count++] = (struct sf_edge){i, cfg->blocks[i].merge};
        if (cfg->blocks[i].continue_target != SF_NO_NODE)
            edges[count++] = (struct sf_edge){i, cfg->blocks[i].continue_target};
    }
    if (count == 0) {
        cfg->structural_graph = cfg->graph;
        cfg->structural = cfg->dominators;
        return;
    }
    for (uint32_t i = 0; i < branch_count; i++)
        edges[count++] = branches[i];
    cfg->structural_graph = sf_graph_build(arena, cfg->block_count, edges, count);
    cfg->structural = sf_dominators_build(arena, &cfg->structural_graph, 0);
}

static const struct sf_spv_construct *open_construct(struct sf_arena *arena, const struct sf_spv_construct *parent,
                                                     enum sf_spv_construct_kind kind, uint32_t first)
{
    struct sf_spv_construct *construct = SF_NEW(arena, struct sf_spv_construct);

    *construct = *parent;
    construct->kind = kind;
    construct->first = first;
    construct->parent = parent;
    construct->depth += kind != SF_SPV_CONSTRUCT_CASE && kind != SF_SPV_CONSTRUCT_CONTINUE;
    if (kind == SF_SPV_CONSTRUCT_LOOP)
        construct->loop = construct;
    if (kind == SF_SPV_CONSTRUCT_LOOP || kind == SF_SPV_CONSTRUCT_SWITCH)
        construct->breaks = construct;
    if (kind == SF_SPV_CONSTRUCT_LOOP || kind == SF_SPV_CONSTRUCT_CONTINUE)
        construct->in_continue = kind == SF_SPV_CONSTRUCT_CONTINUE;
    construct->in_any_continue |= construct->in_continue;
    return construct;
}

static bool branches_to(const struct sf_spv_cfg *cfg, uint32_t from, uint32_t to)
{
    for (uint32_t i = 0; i < sf_degree(&cfg->graph.predecessors, to); i++)
        if (sf_neighbour(&cfg->graph.predecessors, to, i) == from)
            return true;
    return false;
}

/* A header has an edge to its merge block, continue target and cases, so it is the immediate dominator of those that
 * it dominates at all. */
static const struct sf_spv_construct *construct_entered(struct sf_arena *arena, const struct sf_spv_cfg *cfg,
                                                        uint32_t index)
{
    uint32_t above = cfg->structural.immediate[index];
    const struct sf_spv_block *dominator = &cfg->blocks[above];

    if (dominator->merge == SF_NO_NODE)
        return dominator->construct;
    if (dominator->merge == index)
        return dominator->construct->parent;
    if (dominator->continue_target == index)
        return open_construct(arena, dominator->construct, SF_SPV_CONSTRUCT_CONTINUE, index);
    if (dominator->construct->kind == SF_SPV_CONSTRUCT_SWITCH && branches_to(cfg, above, index))
        return open_construct(arena, dominator->construct, SF_SPV_CONSTRUCT_CASE, index);
    return dominator->construct;
}

static void find_constructs(struct sf_arena *arena, struct sf_spv_cfg *cfg)
{
    static const struct sf_spv_construct function = {.kind = SF_SPV_CONSTRUCT_FUNCTION};

    for (uint32_t i = 0; i < cfg->block_count; i++)
        cfg->blocks[i].construct = &function;
    for (uint32_t i = 0; i < cfg->structural.reachable_count; i++) {
        uint32_t index = cfg->structural.reverse_postorder[i];
        struct sf_spv_block *block = &cfg->blocks[index];
        enum sf_spv_construct_kind kind = sf_spv_is_loop_header(block)         ? SF_SPV_CONSTRUCT_LOOP
                                          : block->terminator == SPV_OP_SWITCH ? SF_SPV_CONSTRUCT_SWITCH
                                                                               : SF_SPV_CONSTRUCT_SELECTION;

        if (i > 0)
            block->construct = construct_entered(arena, cfg, index);
        if (block->merge != SF_NO_NODE)
            block->construct = open_construct(arena, block->construct, kind, index);
    }
}

struct sf_spv_cfg sf_spv_cfg_build(struct sf_arena *arena, struct sf_spv_block *blocks, uint32_t block_count,
                                   const struct sf_edge *branches, uint32_t branch_count)
{
    struct sf_spv_cfg cfg = {.block_count = block_count, .blocks = blocks};

    cfg.graph = sf_graph_build(arena, block_count, branches, branch_count);
    cfg.dominators = sf_dominators_build(arena, &cfg.graph, 0);
    link_headers(&cfg);
    find_structural_dominators(arena, &cfg, branches, branch_count);
    find_constructs(arena, &cfg);
    return cfg;
}

bool sf_spv_construct_holds(const struct sf_spv_cfg *cfg, const struct sf_spv_construct *construct, uint32_t block)
{
    if (construct->kind == SF_SPV_CONSTRUCT_FUNCTION)
        return true;
    if (!sf_dominates(&cfg->structural, construct->first, block))
        return false;
    if (construct->kind == SF_SPV_CONSTRUCT_CASE || construct->kind == SF_SPV_CONSTRUCT_CONTINUE)
        return true;
    return !sf_dominates(&cfg->structural, cfg->blocks[construct->first].merge, block);
}

static uint32_t find_blocks(struct sf_arena *arena, struct sf_spv_function_cfg *result,
                            const struct sf_spv_inst *function)
{
    SF_VEC(struct sf_spv_block_insts) blocks = {0};

    for (struct sf_spv_inst *inst = function->next; inst; inst = inst->next) {
        if (inst->opcode == SPV_OP_FUNCTION_END || inst->opcode == SPV_OP_FUNCTION)
            break;
        if (inst->opcode == SPV_OP_LABEL) {
            sf_vec_push(arena, &blocks, (struct sf_spv_block_insts){.label = inst});
            if (inst->id)
                sf_map_set(arena, &result->label_to_block, inst->id, blocks.count);
        } else if (blocks.count == 0 || sf_vec_last(&blocks).terminator) {
            continue;
        } else if (inst->opcode == SPV_OP_LOOP_MERGE || inst->opcode == SPV_OP_SELECTION_MERGE) {
            sf_vec_last(&blocks).merge = inst;
        } else if (sf_spv_is_terminator(inst->opcode)) {
            sf_vec_last(&blocks).terminator = inst;
        }
    }
    result->insts = blocks.data;
    return blocks.count;
}

struct sf_spv_function_cfg sf_spv_cfg_of_function(struct sf_arena *arena, const struct sf_spv_inst *function)
{
    struct sf_spv_function_cfg result = {0};
    uint32_t count = find_blocks(arena, &result, function);
    struct sf_spv_block *blocks = SF_NEW_ARRAY(arena, struct sf_spv_block, count);
    sf_edge_vec branches = {0};

    for (uint32_t i = 0; i < count; i++) {
        const struct sf_spv_inst *merge = result.insts[i].merge, *terminator = result.insts[i].terminator;
        bool is_loop = merge && merge->opcode == SPV_OP_LOOP_MERGE;

        blocks[i].terminator = terminator ? terminator->opcode : SPV_OP_NOP;
        blocks[i].merge = sf_spv_block_of_label(&result, sf_spv_operand(merge, 0));
        blocks[i].continue_target = is_loop ? sf_spv_block_of_label(&result, sf_spv_operand(merge, 1)) : SF_NO_NODE;
        if (!terminator || terminator->opcode < SPV_OP_BRANCH || terminator->opcode > SPV_OP_SWITCH)
            continue;
        sf_spv_for_ids (index, terminator) {
            uint32_t target = sf_spv_block_of_label(&result, terminator->operands[index]);

            if (target != SF_NO_NODE && (index > 0 || terminator->opcode == SPV_OP_BRANCH))
                sf_vec_push(arena, &branches, (struct sf_edge){i, target});
        }
    }
    result.cfg = sf_spv_cfg_build(arena, blocks, count, branches.data, branches.count);
    return result;
}
