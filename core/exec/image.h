/* An image's buffer holds four words a texel, as a shader reads them, whatever the format. Texels lie by level, layer,
 * z, y, x and sample. */
#ifndef SF_EXEC_IMAGE_H
#define SF_EXEC_IMAGE_H

#include "core/exec/launch.h"

enum { SF_TEXEL_SIZE = 16, SF_CUBE_FACES = 6 };

/* Of a sample's position between texels. Vulkan asks only for 4, which would leave little to judge. */
enum { SF_SUBTEXEL_BITS = 8 };

enum sf_texel_encoding { SF_TEXEL_FLOAT, SF_TEXEL_UNORM, SF_TEXEL_SNORM, SF_TEXEL_UINT, SF_TEXEL_SINT };

struct sf_texel_format {
    uint8_t encoding;
    uint8_t bits[4]; /* 0 for a component that it lacks; all 0 for a format that we do not know */
};

struct sf_texel_format sf_texel_format_of(uint32_t spirv_format);

/* How many of a texel's coordinates are not its layer or face. */
static inline unsigned sf_image_axes(uint32_t spirv_dim)
{
    static const uint8_t axes[] = {1, 2, 3, 2, 2, 1, 2};

    return spirv_dim < SF_COUNT(axes) ? axes[spirv_dim] : 0;
}

static inline uint32_t sf_image_extent(const struct sf_image_shape *shape, uint32_t level, unsigned axis)
{
    return SF_MAX(shape->size[axis] >> level, 1);
}

/* The number of a level's first texel. The level after the last gives the count of all. */
uint64_t sf_image_level_start(const struct sf_image_shape *shape, uint32_t level);

/* In bytes. The place must be within the image. */
uint32_t sf_texel_offset(const struct sf_image_shape *shape, uint32_t level, uint32_t layer, const uint32_t place[3],
                         uint32_t sample);

/* Whether the shape is sane, and the buffer has its size. */
bool sf_image_is_whole(const struct sf_buffer *image);

#endif
