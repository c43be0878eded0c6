/* A block need only come after those that dominate it. Front ends keep to the order of the source, and passes come to
 * rely on that. */
#include "fuzzers/generate/spirv/block_order.h"
#include "core/spirv/cfg.h"

static void move_block(struct sf_spv_cursor cursor, struct sf_spv_inst *inst)
{
    do {
        struct sf_spv_inst *next = inst->next;

        sf_spv_move(cursor, inst);
        inst = next;
    } while (inst && inst->opcode != SPV_OP_LABEL && inst->opcode != SPV_OP_FUNCTION_END);
}

bool sf_spvgen_shuffle_blocks(struct sf_spv_module *module, struct sf_choices *choices,
                              const struct sf_spv_inst *function)
{
    enum { FARTHEST = 12 };
    const struct sf_spv_function_cfg flow = sf_spv_cfg_of_function(module->arena, function);
    uint32_t *order = SF_NEW_ARRAY(module->arena, uint32_t, flow.cfg.block_count);
    bool has_moved = false;

    /* As in an insertion sort. An unreachable block has no dominator to stop at, so it stays. */
    for (uint32_t block = 0; block < flow.cfg.block_count; block++) {
        bool moves = sf_reachable(&flow.cfg.dominators, block) && sf_choose(choices, 2);
        uint32_t place = block;

        for (uint32_t steps = moves ? sf_choose_between(choices, 1, FARTHEST) : 0;
             steps > 0 && place > 1 && !sf_dominates(&flow.cfg.dominators, order[place - 1], block); steps--, place--)
            order[place] = order[place - 1];
        order[place] = block;
        if (place != block)
            move_block(sf_spv_before(module, flow.insts[order[place + 1]].label), flow.insts[block].label);
        has_moved |= place != block;
    }
    return has_moved;
}
