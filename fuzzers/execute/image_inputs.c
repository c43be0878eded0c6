/* Makes up images and samplers. Sides differ from each other, so that swapped coordinates show, and every texel is one
 * that its format holds exactly. */
#include <math.h>

#include "core/base/floats.h"
#include "core/exec/image.h"
#include "fuzzers/execute/values.h"

enum { MOST_DESCRIPTORS = 16, RUNTIME_DESCRIPTORS = 4, LAYERS = 3, SAMPLES = 4, LONGEST_SIDE = 32 };

static struct sf_image_shape shape_for(const struct sf_ir_shader *shader, const struct sf_ir_variable *variable,
                                       const struct sf_ir_type *type)
{
    static const uint32_t sides[3] = {8, 4, 2};
    bool is_cube = type->dim == SF_IR_DIM_CUBE, is_multisampled = type->image_flags & SF_IR_IMAGE_MULTISAMPLED;
    bool has_levels = !(type->image_flags & SF_IR_IMAGE_STORAGE) && !is_multisampled && type->dim <= SF_IR_DIM_CUBE;
    struct sf_image_shape shape = {
        {1, 1, 1},          (type->image_flags & SF_IR_IMAGE_ARRAYED ? LAYERS : 1) * (is_cube ? SF_CUBE_FACES : 1),
        has_levels ? 3 : 1, is_multisampled ? SAMPLES : 1,
        type->dim,          type->image_flags & SF_IR_IMAGE_STORAGE ? (uint32_t)SF_MAX(variable->format, 0) : 0};

    for (unsigned axis = 0; axis < sf_image_axes(type->dim); axis++) {
        shape.size[axis] = is_cube ? 4 : sides[axis];
        /* A workgroup usually has a texel for each invocation. */
        while (!is_cube && sf_ir_has_workgroups(shader->stage) &&
               shape.size[axis] < SF_MIN(shader->workgroup_size[axis], LONGEST_SIDE))
            shape.size[axis] *= 2;
    }
    return shape;
}

static uint64_t draw_component(struct sf_choices *choices, enum sf_input_kind kind, struct sf_texel_format format,
                               unsigned component, unsigned base)
{
    unsigned bits = format.bits[component];

    if (!bits)
        return component < 3 ? 0 : base == SF_IR_FLOAT ? sf_float_bits(1, 32) : 1;
    if (base != SF_IR_FLOAT) {
        uint64_t value = sf_draw_scalar(choices, kind, base | 32);

        return format.encoding == SF_TEXEL_SINT ? (uint64_t)sf_sign_extend(value, bits) : value & sf_bit_mask(bits);
    }
    if (format.encoding == SF_TEXEL_UNORM || format.encoding == SF_TEXEL_SNORM) {
        uint32_t unit = (uint32_t)sf_bit_mask(bits - (format.encoding == SF_TEXEL_SNORM));

        return sf_float_bits((double)sf_choose(choices, unit + 1) / unit, 32);
    }
    /* Filtering leaves infinities and NaNs open, and the narrowest floats have five bits. */
    if (bits < 32)
        return sf_float_bits(sf_choose_between(choices, 1, 31) / 32.0, 32);
    return sf_draw_scalar(choices, kind < SF_INPUT_KINDS ? SF_INPUTS_MIXED : kind, SF_IR_FLOAT | 32);
}

static void add_image(const struct sf_draw *draw, struct sf_buffer image, unsigned base)
{
    struct sf_choices choices = sf_draw_choices(draw, &image);
    struct sf_texel_format format = sf_texel_format_of(image.shape.format);

    choices.state += image.element;
    image.size = (uint32_t)sf_image_level_start(&image.shape, image.shape.levels) * SF_TEXEL_SIZE;
    image.data = sf_alloc_uninitialised(draw->arena, image.size, 1);
    for (uint32_t word = 0; word < image.size / 4; word++)
        sf_buffer_put(&image, 4 * word, 4, draw_component(&choices, draw->kind, format, word % 4, base));
    sf_vec_push(draw->arena, &draw->launch->buffers, image);
}

static void add_sampler(const struct sf_draw *draw, struct sf_buffer sampler, bool may_blend)
{
    struct sf_choices choices = sf_draw_choices(draw, &sampler);

    choices.state += sampler.element;
    /* The nearest texel is exact, so it shows smaller faults. */
    sampler.sampler.linear = sf_chance(&choices, 25) && may_blend;
    sampler.sampler.address_mode = sf_choose(&choices, SF_ADDRESS_MODE_COUNT);
    sampler.sampler.compare = sf_chance(&choices, 50) ? SF_COMPARE_LESS : SF_COMPARE_GREATER;
    sf_vec_push(draw->arena, &draw->launch->buffers, sampler);
}

void sf_draw_resource(const struct sf_draw *draw, const struct sf_ir_shader *shader,
                      const struct sf_ir_variable *variable)
{
    const struct sf_ir_type *type = variable->type;
    uint32_t count = 1;

    for (; type->kind == SF_IR_TYPE_ARRAY; type = type->element)
        count =
            (uint32_t)SF_MIN((uint64_t)count * (type->length ? type->length : RUNTIME_DESCRIPTORS), MOST_DESCRIPTORS);

    bool is_image = type->kind == SF_IR_TYPE_IMAGE;

    for (uint32_t element = 0; element < count; element++) {
        struct sf_buffer place = {SF_BUFFER_SAMPLER, (uint32_t)SF_MAX(variable->set, 0),
                                  (uint32_t)SF_MAX(variable->binding, 0), element};

        if ((!is_image || type->image_flags & SF_IR_IMAGE_COMBINED) && !sf_launch_twin(draw->launch, &place))
            add_sampler(draw, place, !is_image || type->element->base == SF_IR_FLOAT);
        place.kind = SF_BUFFER_IMAGE;
        if (is_image && !sf_launch_twin(draw->launch, &place)) {
            place.shape = shape_for(shader, variable, type);
            add_image(draw, place, type->element->base);
        }
    }
}
