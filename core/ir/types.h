/* The types of variables. Values and registers have none: only a component count and a bit size.
 * Types are interned by structure, so they compare by address. */
#ifndef SF_IR_TYPES_H
#define SF_IR_TYPES_H

#include "core/base/map.h"
#include "core/base/vec.h"

/* Only NIR from Mesa has the wider vectors, and that is never run. */
enum { SF_IR_MAX_COMPONENTS = 4, SF_NIR_MAX_COMPONENTS = 16 };

/* How an operation reads bits. In the opcode table, a bit size may be or-ed in. Booleans are 32-bit 0 or ~0. */
enum sf_ir_base { SF_IR_INT = 1, SF_IR_UINT, SF_IR_FLOAT, SF_IR_BOOL };
enum { SF_IR_BASE_MASK = 7, SF_IR_SIZE_MASK = 8 | 16 | 32 | 64, SF_IR_ONE_BIT = 128 /* the size of NIR's Booleans */ };

enum sf_ir_type_kind {
    SF_IR_TYPE_VECTOR, /* a scalar is a vector of 1 */
    SF_IR_TYPE_MATRIX,
    SF_IR_TYPE_ARRAY,
    SF_IR_TYPE_STRUCT,
    SF_IR_TYPE_IMAGE,
    SF_IR_TYPE_SAMPLER
};

/* As SPIR-V's Dim. */
enum sf_ir_dim {
    SF_IR_DIM_1D,
    SF_IR_DIM_2D,
    SF_IR_DIM_3D,
    SF_IR_DIM_CUBE,
    SF_IR_DIM_RECT,
    SF_IR_DIM_BUFFER,
    SF_IR_DIM_SUBPASS,
    SF_IR_DIM_COUNT
};

enum sf_ir_image_flag {
    SF_IR_IMAGE_ARRAYED = 1 << 0,
    SF_IR_IMAGE_MULTISAMPLED = 1 << 1,
    SF_IR_IMAGE_SHADOW = 1 << 2,
    SF_IR_IMAGE_STORAGE = 1 << 3,
    SF_IR_IMAGE_COMBINED = 1 << 4 /* holds its own sampler */
};

/* A NULL type is void. */
struct sf_ir_type {
    enum sf_ir_type_kind kind;
    uint32_t index; /* in its table; a type's parts come before it */

    /* Components, columns, elements or members. An array of 0 has no declared length. */
    uint32_t length;
    const struct sf_ir_type *element; /* a vector's scalar (NULL for a scalar), a column, an element, or a texel */
    const struct sf_ir_type *const *members;
    const char *name; /* of a type that NIR names but does not describe, which stands as a struct with no members */

    uint8_t base, bit_size;   /* of a vector */
    uint8_t dim, image_flags; /* of an image */
    uint32_t scalar_count;    /* in the whole type, counting an image or a sampler as 1; saturates */
};

struct sf_ir_types {
    struct sf_arena *arena;
    SF_VEC(const struct sf_ir_type *) all;
    struct sf_map by_hash;
};

const struct sf_ir_type *sf_ir_vector_type(struct sf_ir_types *types, enum sf_ir_base base, unsigned bit_size,
                                           unsigned components);
const struct sf_ir_type *sf_ir_matrix_type(struct sf_ir_types *types, const struct sf_ir_type *column,
                                           uint32_t columns);
const struct sf_ir_type *sf_ir_array_type(struct sf_ir_types *types, const struct sf_ir_type *element, uint32_t length);
const struct sf_ir_type *sf_ir_struct_type(struct sf_ir_types *types, const struct sf_ir_type *const *members,
                                           uint32_t count);
const struct sf_ir_type *sf_ir_image_type(struct sf_ir_types *types, const struct sf_ir_type *texel, enum sf_ir_dim dim,
                                          unsigned flags);
const struct sf_ir_type *sf_ir_sampler_type(struct sf_ir_types *types);

/* The type with the structure of `model`, whose parts are in this table already. */
const struct sf_ir_type *sf_ir_intern_type(struct sf_ir_types *types, struct sf_ir_type model);

static inline bool sf_ir_is_vector(const struct sf_ir_type *type)
{
    return type && type->kind == SF_IR_TYPE_VECTOR;
}

static inline bool sf_ir_is_scalar(const struct sf_ir_type *type)
{
    return sf_ir_is_vector(type) && type->length == 1;
}

/* What indexing an array, a matrix or a vector gives; NULL for anything else. */
static inline const struct sf_ir_type *sf_ir_element_type(const struct sf_ir_type *type)
{
    return type && type->kind != SF_IR_TYPE_IMAGE ? type->element : NULL;
}

/* NULL unless the type is a struct with that member. */
static inline const struct sf_ir_type *sf_ir_member_type(const struct sf_ir_type *type, uint32_t member)
{
    return type && type->kind == SF_IR_TYPE_STRUCT && member < type->length ? type->members[member] : NULL;
}

static inline bool sf_ir_is_bit_size(unsigned bit_size)
{
    return bit_size == 8 || bit_size == 16 || bit_size == 32 || bit_size == 64;
}

#endif
