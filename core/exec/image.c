#include "core/exec/image.h"

struct sf_texel_format sf_texel_format_of(uint32_t spirv_format)
{
#define RGBA(encoding, bits)       \
    {                              \
        SF_TEXEL_##encoding,       \
        {                          \
            bits, bits, bits, bits \
        }                          \
    }
#define RG(encoding, bits)   \
    {                        \
        SF_TEXEL_##encoding, \
        {                    \
            bits, bits       \
        }                    \
    }
#define R(encoding, bits)    \
    {                        \
        SF_TEXEL_##encoding, \
        {                    \
            bits             \
        }                    \
    }
    /* In the order of SPIR-V's Image Format, up to the 64-bit ones. */
    /* clang-format off */
    static const struct sf_texel_format formats[] = {
        RGBA(FLOAT, 32), RGBA(FLOAT, 32), RGBA(FLOAT, 16), R(FLOAT, 32), RGBA(UNORM, 8), RGBA(SNORM, 8),
        RG(FLOAT, 32), RG(FLOAT, 16), {SF_TEXEL_FLOAT, {11, 11, 10}}, R(FLOAT, 16),
        RGBA(UNORM, 16), {SF_TEXEL_UNORM, {10, 10, 10, 2}}, RG(UNORM, 16), RG(UNORM, 8), R(UNORM, 16), R(UNORM, 8),
        RGBA(SNORM, 16), RG(SNORM, 16), RG(SNORM, 8), R(SNORM, 16), R(SNORM, 8),
        RGBA(SINT, 32), RGBA(SINT, 16), RGBA(SINT, 8), R(SINT, 32),
        RG(SINT, 32), RG(SINT, 16), RG(SINT, 8), R(SINT, 16), R(SINT, 8),
        RGBA(UINT, 32), RGBA(UINT, 16), RGBA(UINT, 8), R(UINT, 32), {SF_TEXEL_UINT, {10, 10, 10, 2}},
        RG(UINT, 32), RG(UINT, 16), RG(UINT, 8), R(UINT, 16), R(UINT, 8),
    };
    /* clang-format on */

    return spirv_format < SF_COUNT(formats) ? formats[spirv_format] : (struct sf_texel_format){0};
}

uint64_t sf_image_level_start(const struct sf_image_shape *shape, uint32_t level)
{
    uint64_t texels = 0;

    while (level-- > 0)
        texels += (uint64_t)sf_image_extent(shape, level, 0) * sf_image_extent(shape, level, 1) *
                  sf_image_extent(shape, level, 2);
    return texels * shape->layers * shape->samples;
}

uint32_t sf_texel_offset(const struct sf_image_shape *shape, uint32_t level, uint32_t layer, const uint32_t place[3],
                         uint32_t sample)
{
    uint32_t texel = layer;

    for (unsigned axis = 3; axis-- > 0;)
        texel = texel * sf_image_extent(shape, level, axis) + place[axis];
    return ((uint32_t)sf_image_level_start(shape, level) + texel * shape->samples + sample) * SF_TEXEL_SIZE;
}

bool sf_image_is_whole(const struct sf_buffer *image)
{
    enum { LONGEST_SIDE = 4096, MOST_LEVELS = 13, MOST_SAMPLES = 64 };
    const struct sf_image_shape *shape = &image->shape;

    for (unsigned axis = 0; axis < 3; axis++)
        if (shape->size[axis] - 1 >= LONGEST_SIDE)
            return false;
    return shape->layers - 1 < LONGEST_SIDE && shape->levels - 1 < MOST_LEVELS && shape->samples - 1 < MOST_SAMPLES &&
           sf_image_level_start(shape, shape->levels) * SF_TEXEL_SIZE == image->size;
}
