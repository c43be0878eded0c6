/* Fills a launch with values that suit the types in its buffers. */
#include "core/base/choices.h"
#include "core/base/floats.h"
#include "core/ir/from_spirv/from_spirv.h"
#include "fuzzers/execute/reference.h"

static uint64_t choose_integer(struct sf_choices *choices, enum sf_input_kind kind, unsigned width, bool is_signed)
{
    uint32_t roll = sf_choose(choices, 100);

    if (kind == SF_INPUTS_TAME)
        return is_signed && roll < 10 ? -(uint64_t)sf_choose_between(choices, 1, 4) : sf_choose(choices, 9);
    if (roll < (kind == SF_INPUTS_WILD ? 50 : 15))
        return sf_choose_bits(choices, width);
    return roll < 40 ? sf_choose(choices, 33) : sf_choose_boundary_int(choices, width);
}

static uint64_t choose_float(struct sf_choices *choices, enum sf_input_kind kind, unsigned width)
{
    uint32_t roll = sf_choose(choices, 100);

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

static void put(uint8_t *bytes, uint64_t bits, unsigned width)
{
    for (unsigned i = 0; i < width / 8; i++)
        bytes[i] = (uint8_t)(bits >> 8 * i);
}

/* `likely_count` is 0, or what most integers should be. */
static void fill(struct sf_choices *choices, enum sf_input_kind kind, const struct sf_buffer_layout *layout,
                 uint32_t likely_count, uint8_t *data)
{
    for (uint32_t offset = 0; offset < layout->size; offset++) {
        unsigned type = 0;

        if (layout->scalars)
            type = layout->scalars[offset];
        else if (offset % 4 == 0)
            type = 32 | (kind != SF_INPUTS_TAME && sf_chance(choices, 40) ? SF_IR_FLOAT : SF_IR_INT);

        unsigned base = type & SF_IR_BASE_MASK, width = type & SF_IR_SIZE_MASK;

        if (base == SF_IR_FLOAT)
            put(data + offset, choose_float(choices, kind, width), width);
        else if (type && likely_count && sf_chance(choices, 80))
            put(data + offset, likely_count, width);
        else if (type)
            put(data + offset, choose_integer(choices, kind, width, base == SF_IR_INT), width);
    }
}

struct sf_launch sf_reference_inputs(struct sf_arena *arena, const struct sf_reference *reference, uint64_t seed)
{
    /* Not zero, so that a stray store of zero into padding shows. */
    enum { PADDING = 0xa5 };
    struct sf_launch launch = sf_launch_copy(arena, &reference->settings);

    for (unsigned i = 0; i < 3; i++)
        launch.groups[i] = SF_MAX(launch.groups[i], 1);
    sf_vec_for (layout, &reference->layouts->buffers) {
        /* A sequence per descriptor, so that a buffer keeps its values when a reducer removes another. */
        struct sf_choices choices =
            sf_choices_from_seed(seed, sf_mix(sf_pair(layout->set, layout->binding)) + layout->kind);
        /* Real shaders take the length of their arrays from a uniform. */
        bool gives_counts =
            layout->kind != SF_BUFFER_STORAGE && seed % (2 * SF_INPUT_KINDS) == SF_INPUT_KINDS + SF_INPUTS_TAME;

        for (uint32_t element = 0; element < layout->count; element++) {
            uint8_t *data = memset(sf_alloc_uninitialised(arena, layout->size, 1), PADDING, layout->size);

            fill(&choices, seed % SF_INPUT_KINDS, layout, gives_counts ? reference->layouts->runtime_elements : 0,
                 data);
            sf_vec_push(arena, &launch.buffers,
                        (struct sf_buffer){layout->kind, layout->set, layout->binding, element, layout->size, data});
        }
    }
    return launch;
}
