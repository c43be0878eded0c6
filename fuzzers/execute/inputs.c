/* Fills a launch with values that suit the types in its buffers. */
#include "core/base/floats.h"
#include "core/ir/from_spirv/from_spirv.h"
#include "fuzzers/execute/reference.h"

static uint64_t choose_integer(struct sf_choices *choices, enum sf_input_kind kind, unsigned width, bool is_signed)
{
    uint32_t roll = sf_choose(choices, 100);

    if (kind == SF_INPUTS_COLORS || kind == SF_INPUTS_SWITCHES)
        return roll % (kind == SF_INPUTS_COLORS ? 4 : 2);
    if (kind == SF_INPUTS_TAME || kind == SF_INPUTS_DIRECTIONS)
        return is_signed && roll < 10 ? -(uint64_t)sf_choose_between(choices, 1, 4) : sf_choose(choices, 9);
    if (roll < (kind == SF_INPUTS_WILD ? 50 : 15))
        return sf_choose_bits(choices, width);
    return roll < 40 ? sf_choose(choices, 33) : sf_choose_boundary_int(choices, width);
}

static uint64_t choose_float(struct sf_choices *choices, enum sf_input_kind kind, unsigned width, bool is_diagonal)
{
    uint32_t roll = sf_choose(choices, 100);

    if (kind >= SF_INPUT_KINDS) {
        double unit = (sf_choose(choices, 1 << 16) + 1024.0) / ((1 << 16) + 2048);

        if (is_diagonal)
            return sf_float_bits(1 + unit / 2, width);
        return sf_float_bits(kind != SF_INPUTS_DIRECTIONS ? unit : roll % 2 ? 2 * unit : -2 * unit, width);
    }
    if (kind == SF_INPUTS_WILD && roll < 20)
        return sf_choose_bits(choices, width);
    if (kind >= SF_INPUTS_BOUNDARY && roll < 70)
        return sf_choose_boundary_float(choices, width, kind == SF_INPUTS_WILD);

    /* Few significant bits, so that several sums and products in a row stay exact. */
    double magnitude = sf_choose_between(choices, 1, kind == SF_INPUTS_TAME ? 4 : 12);

    if (kind != SF_INPUTS_TAME)
        magnitude /= 1 << sf_choose(choices, 3);
    return sf_float_bits(roll % 3 ? magnitude : -magnitude, width);
}

uint64_t sf_draw_scalar(struct sf_choices *choices, enum sf_input_kind kind, unsigned type)
{
    unsigned base = type & SF_IR_BASE_MASK, width = type & SF_IR_SIZE_MASK;

    if (base == SF_IR_FLOAT && width >= 16)
        return choose_float(choices, kind, width, type & SF_LAYOUT_DIAGONAL);
    if (base == SF_IR_BOOL)
        return sf_chance(choices, 50) ? sf_bit_mask(width) : 0;
    return choose_integer(choices, kind, width, base == SF_IR_INT);
}

/* Far apart, and with both halves in use. */
static uint64_t address_of(uint32_t binding)
{
    /* Below bit 46, which RADV keeps for itself. */
    return 0x3f0000000000 + ((uint64_t)binding + 1) * 0x1000000;
}

/* `likely_count` is 0, or what most integers should be. */
static void fill(struct sf_choices *choices, enum sf_input_kind kind, const struct sf_buffer_layout *layout,
                 uint32_t likely_count, struct sf_buffer *buffer)
{
    for (uint32_t offset = 0; offset < layout->size; offset++) {
        unsigned type = 0;

        if (layout->scalars)
            type = layout->scalars[offset];
        else if (offset % 4 == 0)
            type = 32 | (kind != SF_INPUTS_TAME && sf_chance(choices, 40) ? SF_IR_FLOAT : SF_IR_INT);
        if (!type)
            continue;

        bool is_count = (type & SF_IR_BASE_MASK) != SF_IR_FLOAT && likely_count && sf_chance(choices, 80);

        sf_buffer_put(buffer, offset, (type & SF_IR_SIZE_MASK) / 8,
                      is_count ? likely_count : sf_draw_scalar(choices, kind, type));
    }
    sf_vec_for (link, &layout->links) {
        if (link->offset + 8 <= buffer->size)
            sf_buffer_put(buffer, link->offset, 8, address_of(link->binding));
    }
}

static void draw_buffers(const struct sf_draw *draw, const struct sf_buffer_layout *layout, uint32_t runtime_elements)
{
    /* Not zero, so that a stray store of zero into padding shows. */
    enum { PADDING = 0xa5 };
    struct sf_buffer buffer = {layout->kind, layout->set, layout->binding, .size = layout->size,
                               .address = layout->kind == SF_BUFFER_ADDRESSED ? address_of(layout->binding) : 0};
    struct sf_choices choices = sf_draw_choices(draw, &buffer);
    /* Real shaders take the length of their arrays from a uniform. */
    bool gives_counts = layout->kind != SF_BUFFER_STORAGE && draw->seed / SF_INPUT_KINDS % 2 &&
                        (draw->kind == SF_INPUTS_TAME || draw->kind == SF_INPUTS_DIRECTIONS);

    if (sf_launch_twin(draw->launch, &buffer))
        return;
    for (; buffer.element < layout->count; buffer.element++) {
        buffer.data = memset(sf_alloc_uninitialised(draw->arena, layout->size, 1), PADDING, layout->size);
        fill(&choices, draw->kind, layout, gives_counts ? runtime_elements : 0, &buffer);
        sf_vec_push(draw->arena, &draw->launch->buffers, buffer);
    }
}

void sf_reference_draw(const struct sf_reference *reference, const struct sf_draw *draw)
{
    for (unsigned i = 0; i < 3; i++)
        draw->launch->groups[i] = SF_MAX(draw->launch->groups[i], 1);
    sf_vec_for (layout, &reference->layouts->buffers)
        draw_buffers(draw, layout, reference->layouts->runtime_elements);
    if (!reference->executable)
        return;

    const struct sf_ir_needs *needs = sf_ir_needs_of(reference->executable);

    sf_vec_for (variable, &needs->resources)
        sf_draw_resource(draw, reference->shader, *variable);
    sf_vec_for (interface, &needs->interfaces) {
        if (interface->kind == SF_BUFFER_INPUT)
            sf_draw_stage_input(draw, reference->shader, interface);
    }
}

struct sf_launch sf_reference_inputs(struct sf_arena *arena, const struct sf_reference *reference, uint64_t seed)
{
    struct sf_launch launch = sf_launch_copy(arena, &reference->settings);

    sf_reference_draw(reference, &(struct sf_draw){arena, &launch, seed, seed % SF_INPUT_KINDS});
    return launch;
}
