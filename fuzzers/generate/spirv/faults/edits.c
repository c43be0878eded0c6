/* The faults that a snippet cannot express: exceeding a limit, taking something away, and spoiling the encoding. */
#include "core/spirv/cfg.h"
#include "fuzzers/generate/spirv/constants.h"
#include "fuzzers/generate/spirv/faults/faults.h"
#include "fuzzers/generate/spirv/flow.h"
#include "fuzzers/generate/spirv/types.h"
#include "fuzzers/generate/spirv/values.h"

static uint32_t *repeated_uint(struct generation *gen, uint32_t count)
{
    uint32_t *ids = SF_NEW_ARRAY(gen->arena, uint32_t, count);

    for (uint32_t i = 0; i < count; i++)
        ids[i] = sf_spvgen_type_id(gen, gen->uint);
    return ids;
}

void sf_spvgen_exceed_members(struct generation *gen, uint32_t limit)
{
    sf_spv_declare(gen->module, SPV_OP_TYPE_STRUCT, 0, repeated_uint(gen, limit + 1), limit + 1);
}

void sf_spvgen_exceed_struct_depth(struct generation *gen, uint32_t limit)
{
    uint32_t type = sf_spvgen_type_id(gen, gen->uint);

    for (uint32_t depth = 0; depth <= limit; depth++)
        type = DECLARE(gen, SPV_OP_TYPE_STRUCT, type);
}

void sf_spvgen_exceed_parameters(struct generation *gen, uint32_t limit)
{
    sf_spv_intern(gen->module, SPV_OP_TYPE_FUNCTION, 0, repeated_uint(gen, limit + 2), limit + 2);
}

void sf_spvgen_exceed_cases(struct generation *gen, uint32_t limit)
{
    uint32_t count = 2 * (limit + 2), *operands = SF_NEW_ARRAY(gen->arena, uint32_t, count);
    uint32_t merge = sf_spv_fresh_id(gen->module);

    for (uint32_t i = 0; i < count; i++)
        operands[i] = i % 2 ? merge : i;
    operands[0] = sf_spvgen_leaf(gen, gen->uint);
    EMIT(gen, SPV_OP_SELECTION_MERGE, NULL, merge, SPV_SELECTION_CONTROL_NONE);
    sf_spvgen_emit(gen, SPV_OP_SWITCH, NULL, operands, count);
    sf_spvgen_start_block(gen, merge);
}

void sf_spvgen_exceed_indexes(struct generation *gen, uint32_t limit)
{
    uint32_t *operands = SF_NEW_ARRAY(gen->arena, uint32_t, limit + 2);
    uint32_t word = sf_spvgen_type_id(gen, gen->uint), type = word, one = sf_spvgen_literal(gen, gen->uint, 1);

    for (uint32_t i = 1; i < limit + 2; i++) {
        type = DECLARE(gen, SPV_OP_TYPE_ARRAY, type, one);
        operands[i] = sf_spvgen_literal(gen, gen->uint, 0);
    }
    type = sf_spv_pointer_type(gen->module, SPV_STORAGE_CLASS_FUNCTION, type);
    operands[0] = sf_spv_emit(sf_spv_behind(gen->module, gen->frame->entry_label), SPV_OP_VARIABLE, type,
                              SF_SPV_OPERANDS(SPV_STORAGE_CLASS_FUNCTION));
    sf_spv_emit(gen->frame->cursor, SPV_OP_ACCESS_CHAIN,
                sf_spv_pointer_type(gen->module, SPV_STORAGE_CLASS_FUNCTION, word), operands, limit + 2);
}

void sf_spvgen_exceed_bound(struct generation *gen, uint32_t limit)
{
    gen->module->bound = SF_MAX(gen->module->bound, limit + 1);
}

/* Removes the instructions of an opcode; with `second` given, only those with that second operand. */
static void drop(struct generation *gen, uint32_t opcode, uint32_t second)
{
    sf_spv_for_insts (inst, gen->module, sf_spv_section_of(opcode))
        if (inst->opcode == opcode && (!second || sf_spv_operand(inst, 1) == second))
            sf_spv_remove(gen->module, inst);
}

void sf_spvgen_drop_entry_point(struct generation *gen)
{
    drop(gen, SPV_OP_ENTRY_POINT, 0);
    drop(gen, SPV_OP_EXECUTION_MODE, 0);
    drop(gen, SPV_OP_EXECUTION_MODE_ID, 0);
}

void sf_spvgen_drop_memory_model(struct generation *gen)
{
    drop(gen, SPV_OP_MEMORY_MODEL, 0);
}

void sf_spvgen_drop_binding(struct generation *gen)
{
    drop(gen, SPV_OP_DECORATE, either(gen) ? SPV_DECORATION_BINDING : SPV_DECORATION_DESCRIPTOR_SET);
}

void sf_spvgen_drop_local_size(struct generation *gen)
{
    drop(gen, SPV_OP_EXECUTION_MODE, 0);
    drop(gen, SPV_OP_EXECUTION_MODE_ID, 0);
    sf_spv_for_insts (inst, gen->module, SF_SPV_ANNOTATIONS)
        if (inst->opcode == SPV_OP_DECORATE && inst->operands[1] == SPV_DECORATION_BUILT_IN &&
            inst->operands[2] == SPV_BUILT_IN_WORKGROUP_SIZE)
            sf_spv_remove(gen->module, inst);
}

void sf_spvgen_drop_interface(struct generation *gen)
{
    struct sf_spv_inst *entry_point = gen->module->sections[SF_SPV_ENTRY_POINTS].first;
    struct sf_spv_block_insts entry =
        sf_spv_cfg_of_function(gen->module->arena, sf_spv_def(gen->module, gen->main)).insts[0];
    uint32_t output = gen->buffers[BUFFER_OUTPUT].variable;

    /* Only a variable that is used must be listed, and a very small program may write no output. */
    sf_spv_emit(sf_spv_before(gen->module, entry.merge ? entry.merge : entry.terminator), SPV_OP_ACCESS_CHAIN,
                sf_spv_type_of(gen->module, output), &output, 1);
    sf_spv_for_ids (i, entry_point)
        if (entry_point->operands[i] == output)
            sf_spv_erase_operands(gen->module, entry_point, i, 1);
}

void sf_spvgen_drop_function_end(struct generation *gen)
{
    sf_spv_remove(gen->module, gen->module->sections[SF_SPV_FUNCTIONS].last);
}

void sf_spvgen_misplace_declaration(struct generation *gen)
{
    struct sf_spv_cursor cursor = sf_spv_at_end(gen->module, either(gen) ? SF_SPV_GLOBALS : SF_SPV_ANNOTATIONS);

    if (either(gen))
        sf_spv_emit(cursor, SPV_OP_CAPABILITY, 0, SF_SPV_OPERANDS(SPV_CAPABILITY_MATRIX));
    else
        sf_spv_emit(cursor, SPV_OP_NAME, 0, SF_SPV_OPERANDS(gen->main, 'm'));
}

void sf_spvgen_misplace_code(struct generation *gen)
{
    uint32_t one = sf_spvgen_literal(gen, gen->uint, 1);

    sf_spv_emit(gen->frame->cursor, SPV_OP_I_ADD, gen->uint->id, SF_SPV_OPERANDS(one, one));
}

void sf_spvgen_zero_local_size(struct generation *gen)
{
    uint32_t size[] = {1, 1, 1};

    size[choose(gen, 3)] = 0;
    sf_spvgen_drop_local_size(gen);
    DECLARE(gen, SPV_OP_EXECUTION_MODE, gen->main, SPV_EXECUTION_MODE_LOCAL_SIZE, size[0], size[1], size[2]);
}

void sf_spvgen_lower_bound(struct generation *gen)
{
    gen->module->bound = DECLARE(gen, SPV_OP_TYPE_STRUCT, sf_spvgen_type_id(gen, gen->uint));
}

void sf_spvgen_spoil_version(struct generation *gen)
{
    gen->module->version = either(gen) ? SF_VERSION(2, 0) : SF_VERSION(1, between(gen, 20, 255));
}

void sf_spvgen_cut_header(struct generation *gen, sf_u32_vec *words)
{
    words->count = between(gen, 1, SF_SPV_HEADER_WORDS - 1);
}

void sf_spvgen_spoil_length(struct generation *gen, sf_u32_vec *words)
{
    sf_vec_last(words) = (either(gen) ? 0 : between(gen, 2, 9)) << 16 | SPV_OP_FUNCTION_END;
}

void sf_spvgen_add_unknown_opcode(struct generation *gen, sf_u32_vec *words)
{
    sf_vec_push(gen->arena, words, 1u << 16 | between(gen, 0xf000, 0xfffe));
}
