/* Calls a function that the generator writes: lighting, texture reads, drawn control flow or subgroup operations. */
#include "fuzzers/generate/spirv/guest.h"
#include "fuzzers/mutate/spirv/edit.h"

static bool is_compute_entry(const struct sf_spv_edit *edit)
{
    bool is_compute = false;

    sf_spv_for_insts (entry, edit->module, SF_SPV_ENTRY_POINTS) {
        if (sf_spv_operand(entry, 1) != edit->function->id)
            continue;
        if (sf_spv_operand(entry, 0) != SPV_EXECUTION_MODEL_GL_COMPUTE)
            return false;
        is_compute = true;
    }
    return is_compute;
}

/* Outside every construct, and ahead of every return but the last. */
static bool all_arrive(const struct sf_spv_edit *edit)
{
    const struct sf_spv_cfg *cfg = &edit->flow.cfg;
    const struct sf_spv_construct *construct = cfg->blocks[edit->block].construct;

    for (uint32_t block = 0; block < cfg->block_count; block++)
        if (cfg->blocks[block].terminator == SPV_OP_RETURN && !sf_dominates(&cfg->dominators, edit->block, block))
            return false;
    return edit->block == 0 || construct->kind == SF_SPV_CONSTRUCT_FUNCTION;
}

/* Only floats, since an integer may be an index or a bound. What is added is small, so the shader's own result shows.
 */
uint32_t sf_spv_through_guest(struct sf_spv_edit *edit, uint32_t value)
{
    uint32_t type = sf_spv_type_of(edit->module, value);
    struct sf_spv_shape shape = sf_spv_shape_of(edit->module, type);

    if (shape.opcode != SPV_OP_TYPE_FLOAT || shape.width != 32 ||
        edit->module->next_id > edit->options->limits[SF_MAX_ID_BOUND] ||
        sf_spv_declares_capability(edit->module, SPV_CAPABILITY_KERNEL))
        return 0;

    uint32_t guest =
        sf_spvgen_add_guest(edit->module, edit->choices, edit->options, is_compute_entry(edit) && all_arrive(edit));
    uint32_t lane = sf_choose(edit->choices, shape.lanes);
    uint32_t scalar = shape.lanes == 1 ? value : EMIT(edit, SPV_OP_COMPOSITE_EXTRACT, shape.scalar, value, lane);

    scalar =
        EMIT(edit, SPV_OP_F_ADD, shape.scalar, scalar, EMIT(edit, SPV_OP_FUNCTION_CALL, shape.scalar, guest, scalar));
    return shape.lanes == 1 ? scalar : EMIT(edit, SPV_OP_COMPOSITE_INSERT, type, scalar, value, lane);
}
