/* What the image rules share: an image type's operands by name, and what each kind of access does. */
#ifndef SF_SPIRV_RULES_IMAGES_H
#define SF_SPIRV_RULES_IMAGES_H

#include "core/spirv/rules/values.h"

enum { IMAGE_USE_UNKNOWN, IMAGE_USE_SAMPLED, IMAGE_USE_STORAGE };

struct image {
    const struct inst *sampled_type;
    uint32_t dim, depth, arrayed, multisampled, use, format;
};

enum access_flags {
    ACCESS_IMPLICIT_LOD = 1 << 0,
    ACCESS_EXPLICIT_LOD = 1 << 1,
    ACCESS_FETCH = 1 << 2,
    ACCESS_GATHER = 1 << 3,
    ACCESS_READ = 1 << 4,
    ACCESS_WRITE = 1 << 5,
    ACCESS_DREF = 1 << 6,
    ACCESS_PROJECTIVE = 1 << 7,
    ACCESS_SPARSE = 1 << 8,
    ACCESS_PATTERN = 1 << 9, /* a gather whose Mode operand picks the four texels */
    ACCESS_SAMPLE = ACCESS_IMPLICIT_LOD | ACCESS_EXPLICIT_LOD,
    ACCESS_WITH_SAMPLER = ACCESS_SAMPLE | ACCESS_GATHER,
    ACCESS_STORAGE = ACCESS_READ | ACCESS_WRITE
};

/* Sets of dimensionalities. */
enum {
    DIM_1D = 1 << SPV_DIM_1D,
    DIM_2D = 1 << SPV_DIM_2D,
    DIM_3D = 1 << SPV_DIM_3D,
    DIM_CUBE = 1 << SPV_DIM_CUBE,
    DIM_RECT = 1 << SPV_DIM_RECT,
    DIM_BUFFER = 1 << SPV_DIM_BUFFER,
    DIM_SUBPASS = 1 << SPV_DIM_SUBPASS_DATA,
    DIM_TILE = DIM_SUBPASS << 1,
    DIMS_WITH_LEVELS = DIM_1D | DIM_2D | DIM_3D | DIM_CUBE,
    DIMS_ADDRESSABLE = DIMS_WITH_LEVELS | DIM_RECT | DIM_BUFFER
};

/* Of an OpTypeImage or an OpTypeSampledImage. */
static inline struct image image_of(const struct inst *type)
{
    if (type->opcode == SPV_OP_TYPE_SAMPLED_IMAGE)
        type = type->element;
    return (struct image){type->element,    literal(type, 1), literal(type, 2), literal(type, 3),
                          literal(type, 4), literal(type, 5), literal(type, 6)};
}

static inline bool dim_in(const struct image *image, uint32_t dims)
{
    return dims & (image->dim <= SPV_DIM_SUBPASS_DATA ? 1u << image->dim : DIM_TILE);
}

/* The coordinates of a point in one layer. */
static inline uint32_t plane_size(const struct image *image)
{
    return dim_in(image, DIM_1D | DIM_BUFFER) ? 1 : dim_in(image, DIM_3D | DIM_CUBE) ? 3 : 2;
}

static inline uint64_t lanes_term(uint32_t lanes)
{
    return LANES_1 << (lanes - 1);
}

enum texel_kind { TEXEL_UNKNOWN, TEXEL_FLOAT, TEXEL_SIGNED, TEXEL_UNSIGNED };

static inline enum texel_kind texel_kind_of(uint32_t format)
{
    return format == SPV_IMAGE_FORMAT_UNKNOWN                                  ? TEXEL_UNKNOWN
           : format <= SPV_IMAGE_FORMAT_R8_SNORM                               ? TEXEL_FLOAT
           : format <= SPV_IMAGE_FORMAT_R8I || format == SPV_IMAGE_FORMAT_R64I ? TEXEL_SIGNED
                                                                               : TEXEL_UNSIGNED;
}

/* 0 for an opcode that does not access texels. */
uint32_t sf_spv_image_access(uint32_t opcode);

/* These give true when all is well. */
bool sf_spv_require_dim(struct checker *checker, const struct inst *inst, const struct image *image, uint32_t dims,
                        const char *what);
bool sf_spv_check_coordinate(struct checker *checker, const struct inst *inst, uint32_t index, uint64_t terms,
                             uint32_t least_lanes);
bool sf_spv_check_image_access(struct checker *checker, const struct inst *inst, uint32_t access);
bool sf_spv_check_image_operands(struct checker *checker, const struct inst *inst, uint32_t access,
                                 const struct image *image, const struct inst *texel);
bool sf_spv_check_processing_texture(struct checker *checker, const struct inst *inst);

#endif
