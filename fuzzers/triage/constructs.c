/* Describes the control flow and indexing of a reduced case. */
#include "core/spirv/cfg.h"
#include "core/spirv/declare.h"
#include "fuzzers/triage/signature.h"
#include "fuzzers/triage/traits.h"

/* How a loop is left decides which of a compiler's analyses take it up. */
static const char *exits_of(const struct sf_spv_function_cfg *function, uint32_t header)
{
    uint32_t merge = sf_spv_operand(function->insts[header].merge, 0), count = 0;
    const char *phrase = "a loop with no exit";

    for (uint32_t block = 0; block < function->cfg.block_count; block++) {
        const struct sf_spv_inst *branch = function->insts[block].terminator;
        const struct sf_spv_construct *construct = function->cfg.blocks[block].construct;
        bool leaves = false;

        for (uint32_t i = 0; branch && i < branch->count; i++)
            leaves |= sf_spv_kind_is_id(branch->kinds[i]) && branch->operands[i] == merge;
        if (!leaves)
            continue;
        if (++count > 1)
            return "a loop with several exits";
        if (construct->in_continue)
            phrase = "a loop tested at its end";
        else
            phrase = construct->kind == SF_SPV_CONSTRUCT_LOOP ? "a loop" : "a loop left from a selection";
    }
    return phrase;
}

static void add_loops(struct sf_arena *arena, const struct sf_spv_inst *start, sf_string_vec *phrases)
{
    struct sf_spv_function_cfg function = sf_spv_cfg_of_function(arena, start);

    for (uint32_t i = 0; i < function.cfg.block_count; i++) {
        const struct sf_spv_block *block = &function.cfg.blocks[i];
        const struct sf_spv_construct *around = block->construct->parent;

        if (sf_spv_is_loop_header(block))
            sf_add_sorted(arena, phrases, around && around->loop ? "nested loops" : exits_of(&function, i));
    }
}

sf_string_vec sf_constructs_of(const struct sf_spv_module *module, bool in_detail)
{
    /* Only the first counts: a reducer cannot always peel the lesser constructs off, and they would split a defect. */
    static const struct {
        uint32_t opcode;
        const char *phrase;
    } kinds[] = {{SPV_OP_LOOP_MERGE, "a loop"},
                 {SPV_OP_FUNCTION_CALL, "a call"},
                 {SPV_OP_SWITCH, "a switch"},
                 {SPV_OP_SELECTION_MERGE, "a selection"}};
    sf_string_vec phrases = {0};

    sf_spv_for_insts (inst, module, SF_SPV_FUNCTIONS)
        if (in_detail && inst->opcode == SPV_OP_FUNCTION)
            add_loops(module->arena, inst, &phrases);
    for (size_t i = 0; i < SF_COUNT(kinds) && !phrases.count; i++)
        if (sf_spv_has_opcode(module, kinds[i].opcode))
            sf_vec_push(module->arena, &phrases, kinds[i].phrase);
    return phrases;
}

static uint64_t hash_control_flow(const struct sf_spv_module *module)
{
    uint64_t hash = 0;

    sf_spv_for_insts (inst, module, SF_SPV_FUNCTIONS)
        if (inst->opcode == SPV_OP_LABEL || inst->opcode == SPV_OP_LOOP_MERGE ||
            inst->opcode == SPV_OP_SELECTION_MERGE || inst->opcode == SPV_OP_FUNCTION_CALL ||
            sf_spv_is_terminator(inst->opcode))
            hash = sf_mix(hash + sf_pair(inst->opcode, inst->id));
    return hash;
}

bool sf_same_control_flow(const struct sf_spv_module *first, const struct sf_spv_module *second)
{
    return hash_control_flow(first) == hash_control_flow(second);
}

bool sf_indexes_local_array(const struct sf_spv_module *module)
{
    sf_spv_for_insts (inst, module, SF_SPV_FUNCTIONS) {
        uint32_t storage = sf_spv_operand(sf_spv_def(module, inst->type), 0);

        if ((inst->opcode != SPV_OP_ACCESS_CHAIN && inst->opcode != SPV_OP_IN_BOUNDS_ACCESS_CHAIN) ||
            (storage != SPV_STORAGE_CLASS_FUNCTION && storage != SPV_STORAGE_CLASS_PRIVATE))
            continue;
        for (uint32_t i = 1; i < inst->count; i++)
            if (sf_spv_def(module, inst->operands[i])->section == SF_SPV_FUNCTIONS)
                return true;
    }
    return false;
}

bool sf_asks_to_unroll(struct sf_arena *arena, struct sf_bytes program)
{
    const struct sf_spv_module *module = sf_spv_module_read(arena, program);

    if (!module)
        return false;
    sf_spv_for_insts (inst, module, SF_SPV_FUNCTIONS)
        if (inst->opcode == SPV_OP_LOOP_MERGE && sf_spv_operand(inst, 2) & SPV_LOOP_CONTROL_UNROLL)
            return true;
    return false;
}
