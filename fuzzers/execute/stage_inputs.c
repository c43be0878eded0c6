/* Makes up what earlier stages hand to a shader, as some draw could: built-ins keep their meanings, and within a quad a
 * fragment input is flat or changes evenly. A built-in that is not listed is left out, and so is not promised. */
#include "core/base/floats.h"
#include "core/spirv/grammar.h"
#include "fuzzers/execute/values.h"

struct component {
    uint32_t row, word;
    unsigned type;
};

static uint64_t real(double value, struct component at)
{
    return sf_float_bits(value, SF_MAX(at.type & SF_IR_SIZE_MASK, 16));
}

static uint64_t varying(struct sf_choices choices, enum sf_input_kind kind, struct component at, bool is_interpolated)
{
    unsigned width = at.type & SF_IR_SIZE_MASK;

    if (!is_interpolated || (at.type & SF_IR_BASE_MASK) != SF_IR_FLOAT || width < 32)
        return sf_draw_scalar(&choices, kind, at.type);

    /* Interpolation does not carry infinities and NaNs. */
    double value = sf_float_value(
        sf_draw_scalar(&choices, kind == SF_INPUTS_WILD || kind == SF_INPUTS_BOUNDARY ? SF_INPUTS_MIXED : kind,
                       at.type),
        width);

    /* On a grid, so that the steps are exact. Most are small enough to sample the first level. */
    value = (double)(int64_t)(value * 65536) / 65536;
    for (unsigned axis = 0; axis < 2; axis++)
        value +=
            (at.row >> axis & 1) * (sf_choose_between(&choices, 1, 7) - 3.5) / (kind == SF_INPUTS_DIRECTIONS ? 16 : 64);
    return real(value, at);
}

/* Weights that sum to 1 exactly, as the corners of a triangle have. */
static uint64_t weight(struct component at)
{
    double first = (1 + 2 * (at.row % 4)) / 16.0, second = (5 - at.row % 3) / 32.0;

    return real(at.word == 0 ? first : at.word == 1 ? second : 1 - first - second, at);
}

/* `shared` gives one value for all the rows of a primitive, and `own` one for each. */
static bool built_in(const struct sf_ir_shader *shader, uint32_t name, struct sf_choices shared, struct sf_choices own,
                     enum sf_input_kind kind, struct component at, uint64_t *bits)
{
    switch (name) {
    case SPV_BUILT_IN_FRAG_COORD:
        *bits = at.word < 2 ? real(sf_fragment_pixel(at.row, at.word) + 0.5, at)
                            : real(sf_choose_between(&shared, 1, 15) / 16.0, at);
        return true;
    case SPV_BUILT_IN_POINT_COORD:
        *bits = real(0.125 + 0.25 * sf_fragment_pixel(at.row, at.word % 2), at);
        return true;
    case SPV_BUILT_IN_SAMPLE_POSITION:
        *bits = real(0.5, at);
        return true;
    case SPV_BUILT_IN_TESS_COORD:
    case SPV_BUILT_IN_BARY_COORD_KHR:
    case SPV_BUILT_IN_BARY_COORD_NO_PERSP_KHR:
        *bits = weight(at);
        return true;
    case SPV_BUILT_IN_POSITION:
    case SPV_BUILT_IN_POINT_SIZE:
    case SPV_BUILT_IN_CLIP_DISTANCE:
    case SPV_BUILT_IN_CULL_DISTANCE:
    case SPV_BUILT_IN_TESS_LEVEL_OUTER:
    case SPV_BUILT_IN_TESS_LEVEL_INNER:
        *bits = sf_draw_scalar(shader->stage == SF_IR_FRAGMENT ? &shared : &own,
                               kind < SF_INPUT_KINDS ? SF_INPUTS_COLORS : kind, at.type);
        return true;
    case SPV_BUILT_IN_FRONT_FACING:
        *bits = at.row / SF_QUAD ? 0 : UINT32_MAX;
        return true;
    case SPV_BUILT_IN_VERTEX_ID:
    case SPV_BUILT_IN_VERTEX_INDEX:
        *bits = at.row + sf_choose(&shared, 2) * 3;
        return true;
    case SPV_BUILT_IN_PATCH_VERTICES:
        *bits = 4;
        return true;
    case SPV_BUILT_IN_SAMPLE_MASK:
        *bits = 1;
        return true;
    case SPV_BUILT_IN_SAMPLE_ID:
    case SPV_BUILT_IN_BASE_VERTEX:
    case SPV_BUILT_IN_BASE_INSTANCE:
    case SPV_BUILT_IN_DEVICE_INDEX:
    case SPV_BUILT_IN_SHADING_RATE_KHR:
        *bits = 0;
        return true;
    case SPV_BUILT_IN_INSTANCE_ID:
    case SPV_BUILT_IN_INSTANCE_INDEX:
    case SPV_BUILT_IN_PRIMITIVE_ID:
    case SPV_BUILT_IN_LAYER:
    case SPV_BUILT_IN_VIEWPORT_INDEX:
    case SPV_BUILT_IN_VIEW_INDEX:
    case SPV_BUILT_IN_DRAW_INDEX:
        *bits = sf_choose(&shared, name == SPV_BUILT_IN_VIEW_INDEX ? 2 : 3);
        return true;
    default:
        return false;
    }
}

void sf_draw_stage_input(const struct sf_draw *draw, const struct sf_ir_shader *shader,
                         const struct sf_ir_interface *interface)
{
    uint32_t row_size = sf_slot_row_size(interface->slot_class);
    struct sf_buffer input = {SF_BUFFER_INPUT, interface->slot_class, interface->binding,
                              .size = interface->rows * row_size};
    /* Otherwise the rows are the vertices of its primitive. */
    bool has_fragments = shader->stage == SF_IR_FRAGMENT && interface->rows == SF_FRAGMENTS;

    if (sf_launch_twin(draw->launch, &input) || !input.size)
        return;
    input.data = SF_NEW_ARRAY(draw->arena, uint8_t, input.size);
    for (uint32_t offset = 0; offset < input.size; offset += 4) {
        struct component at = {offset / row_size, offset % row_size / 4, interface->types[offset % row_size / 4]};
        uint64_t state = sf_draw_choices(draw, &input).state + at.word, bits;
        struct sf_choices shared = sf_choices_from_seed(state, has_fragments ? at.row / SF_QUAD : 0);
        struct sf_choices own = sf_choices_from_seed(state, at.row);

        if (!at.type)
            continue;
        if (interface->slot_class != SF_SLOT_BUILT_IN)
            bits = varying(has_fragments ? shared : own, draw->kind, at, has_fragments && !interface->is_flat);
        else if (!built_in(shader, interface->binding, shared, own, draw->kind, at, &bits))
            return;
        sf_buffer_put(&input, offset, (at.type & SF_IR_SIZE_MASK) / 8, bits);
    }
    sf_vec_push(draw->arena, &draw->launch->buffers, input);
}
