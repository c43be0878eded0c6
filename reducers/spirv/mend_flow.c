/* Repairs a function whose branches were changed. */
#include "core/spirv/cfg.h"
#include "reducers/spirv/shrink.h"

struct repair {
    struct sf_shrink *shrink;
    struct sf_spv_function_cfg function;
    struct sf_map block_of_value; /* plus one */
};

/* The instruction after this one in its block, or NULL. */
static struct sf_spv_inst *next_in_block(const struct sf_spv_inst *inst)
{
    struct sf_spv_inst *next = inst->next;

    return next && next->opcode != SPV_OP_LABEL && next->opcode != SPV_OP_FUNCTION_END ? next : NULL;
}

void sf_shrink_remove_block(struct sf_spv_inst *label)
{
    for (struct sf_spv_inst *inst = label; inst; inst = next_in_block(inst))
        inst->mark |= SF_MARK_DOOMED;
}

static bool is_available(const struct repair *repair, uint32_t id, uint32_t block)
{
    const struct sf_spv_cfg *cfg = &repair->function.cfg;
    uint32_t home = (uint32_t)sf_map_get(&repair->block_of_value, id);

    return !home ||
           sf_dominates(sf_reachable(&cfg->dominators, block) ? &cfg->dominators : &cfg->structural, home - 1, block);
}

/* What the phi took from that block, or else any of its values that is there, or else zero. */
static uint32_t incoming_value(const struct repair *repair, const struct sf_spv_inst *phi, uint32_t from)
{
    uint32_t value = 0;

    for (uint32_t i = 0; i + 1 < phi->count; i += 2) {
        if (!is_available(repair, phi->operands[i], from))
            continue;
        if (phi->operands[i + 1] == repair->function.insts[from].label->id)
            return phi->operands[i];
        value = value ? value : phi->operands[i];
    }
    return value ? value : sf_shrink_zero(repair->shrink, phi->type);
}

static void mend_phi(const struct repair *repair, struct sf_spv_inst *phi, uint32_t block)
{
    const struct sf_spv_cfg *cfg = &repair->function.cfg;
    sf_u32_vec operands = {0};

    for (uint32_t i = 0; i < sf_degree(&cfg->graph.predecessors, block); i++) {
        uint32_t from = sf_neighbour(&cfg->graph.predecessors, block, i);
        uint32_t label = repair->function.insts[from].label->id;

        if (!sf_reachable(&cfg->structural, from) || (operands.count && sf_vec_last(&operands) == label))
            continue;

        const uint32_t pair[] = {incoming_value(repair, phi, from), label};

        if (!pair[0])
            sf_shrink_remove(phi);
        sf_vec_append(repair->shrink->arena, &operands, pair, 2);
    }
    if (!operands.count)
        sf_shrink_remove(phi);
    sf_spv_rewrite(repair->shrink->module, phi, SPV_OP_PHI, operands.data, operands.count);
}

static void mend_uses(const struct repair *repair, struct sf_spv_inst *inst, uint32_t block)
{
    sf_spv_for_ids (i, inst) {
        if (is_available(repair, inst->operands[i], block))
            continue;

        uint32_t zero = sf_shrink_zero(repair->shrink, sf_spv_type_of(repair->shrink->module, inst->operands[i]));

        if (zero)
            inst->operands[i] = zero;
        else
            sf_shrink_remove(inst);
    }
}

/* A block must come after those that dominate it. */
static void order_blocks(const struct repair *repair, struct sf_spv_inst *function)
{
    const struct sf_spv_cfg *cfg = &repair->function.cfg;
    struct sf_spv_inst *end = function;
    bool ordered = true;

    for (uint32_t block = 1; block < cfg->block_count; block++)
        ordered &= cfg->dominators.immediate[block] == SF_NO_NODE || cfg->dominators.immediate[block] < block;
    while (end && end->opcode != SPV_OP_FUNCTION_END)
        end = end->next;
    for (uint32_t i = 0; !ordered && end && i < cfg->structural.reachable_count; i++) {
        struct sf_spv_inst *inst = repair->function.insts[cfg->structural.reverse_postorder[i]].label;
        sf_inst_vec block = {0};

        for (; inst; inst = next_in_block(inst))
            sf_vec_push(repair->shrink->arena, &block, inst);
        sf_vec_for (moved, &block)
            sf_spv_move(sf_spv_before(repair->shrink->module, end), *moved);
    }
}

void sf_shrink_mend_flow(struct sf_shrink *shrink, struct sf_spv_inst *function)
{
    struct repair repair = {shrink, sf_spv_cfg_of_function(shrink->arena, function)};
    const struct sf_spv_cfg *cfg = &repair.function.cfg;

    for (uint32_t block = 0; block < cfg->block_count; block++)
        for (struct sf_spv_inst *inst = repair.function.insts[block].label; (inst = next_in_block(inst));)
            if (inst->id)
                sf_map_set(shrink->arena, &repair.block_of_value, inst->id, block + 1);
    for (uint32_t block = 0; block < cfg->block_count; block++) {
        struct sf_spv_inst *inst = repair.function.insts[block].label;

        if (!sf_reachable(&cfg->structural, block)) {
            sf_shrink_remove_block(inst);
            continue;
        }
        while ((inst = next_in_block(inst)))
            if (inst->opcode == SPV_OP_PHI)
                mend_phi(&repair, inst, block);
            else
                mend_uses(&repair, inst, block);
    }
    order_blocks(&repair, function);
}
