/* One run of a shader: what goes in and, in the same buffers, what comes out. Images, samplers and a stage's inputs and
 * outputs are buffers too, so that executors, the judge and findings all use this one description. */
#ifndef SF_EXEC_LAUNCH_H
#define SF_EXEC_LAUNCH_H

#include "core/base/vec.h"

enum sf_buffer_kind {
    SF_BUFFER_STORAGE,
    SF_BUFFER_UNIFORM,
    SF_BUFFER_PUSH_CONSTANT,
    SF_BUFFER_ADDRESSED, /* reached by a device address; `binding` only numbers it */
    SF_BUFFER_IMAGE,     /* see image.h */
    SF_BUFFER_SAMPLER,   /* has no data; a combined image sampler is one of these and an image */
    SF_BUFFER_INPUT,     /* `set` is an sf_slot_class, and there is a row for each vertex or fragment */
    SF_BUFFER_OUTPUT,    /* likewise, or for each primitive; the executor adds them to the launch */
    SF_BUFFER_KIND_COUNT
};

/* What the `binding` of an input or an output is. A component takes a word, or two if it has 64 bits. */
enum sf_slot_class {
    SF_SLOT_LOCATION,
    SF_SLOT_BUILT_IN,     /* SPIR-V's BuiltIn */
    SF_SLOT_PATCH,        /* a location, with one row */
    SF_SLOT_SECOND_COLOR, /* a location with Index 1 */
    SF_SLOT_EFFECT,       /* an sf_effect */
    SF_SLOT_CLASS_COUNT
};

enum sf_effect {
    SF_EFFECT_DISCARDED, /* per fragment: 1 if it was discarded or demoted */
    SF_EFFECT_EMITTED,   /* per vertex that a geometry shader may emit: its stream plus 1, and 1 if it starts a strip */
    SF_EFFECT_COUNTS,  /* per workgroup: a mesh's vertices and primitives, or the mesh workgroups that a task starts */
    SF_EFFECT_PAYLOAD, /* per scalar of a task's payload, which is a mesh shader's input */
    SF_EFFECT_COUNT
};

/* Fragments come in quads, whose top left pixels are (0, 0) and (2, 2). Each quad is of another primitive. */
enum { SF_QUAD = 4, SF_FRAGMENTS = 2 * SF_QUAD, SF_VERTICES = 4 };

static inline uint32_t sf_fragment_pixel(uint32_t fragment, unsigned axis)
{
    return fragment / SF_QUAD * 2 + (fragment >> axis & 1);
}

/* Clip distances need more than a location has. */
static inline uint32_t sf_slot_row_size(enum sf_slot_class slot_class)
{
    return slot_class == SF_SLOT_BUILT_IN ? 32 : 16;
}

struct sf_image_shape {
    uint32_t size[3];
    uint32_t layers; /* six for each cube */
    uint32_t levels, samples;
    uint32_t dim, format; /* as SPIR-V's; an unknown format holds four 32-bit components */
};

/* As VkSamplerAddressMode and VkCompareOp. */
enum sf_address_mode { SF_REPEAT, SF_MIRRORED_REPEAT, SF_CLAMP_TO_EDGE, SF_ADDRESS_MODE_COUNT };
enum sf_depth_compare { SF_COMPARE_LESS = 1, SF_COMPARE_GREATER = 4 };

/* It takes the nearest mip level. */
struct sf_sampler {
    uint32_t linear, address_mode, compare;
};

/* A float that is not exact, but lies between two values. */
struct sf_bounds {
    uint32_t offset, bit_size;
    double low, high;
};

struct sf_buffer {
    enum sf_buffer_kind kind;
    uint32_t set, binding, element; /* `element` indexes an array of descriptors; all 0 for push constants */
    uint32_t size;                  /* in bytes, a multiple of 4 */
    uint8_t *data;                  /* little-endian */

    /* Set by an executor that tracks promises. Per byte, nonzero where a correct compiler may give another value; NULL
     * means none. The bounds are in the order of their offsets. */
    uint8_t *unpromised;
    SF_VEC(struct sf_bounds) bounds;

    uint64_t address;
    struct sf_image_shape shape;
    struct sf_sampler sampler;
};

struct sf_specialization {
    uint32_t id;
    uint64_t bits; /* the low bits are used; nonzero is true */
};

struct sf_launch {
    uint32_t groups[3]; /* of compute, task and mesh shaders */
    SF_VEC(struct sf_buffer) buffers;
    SF_VEC(struct sf_specialization) specializations;

    const char *entry_point; /* NULL for the first compute one, or else the first */
    uint32_t stage;          /* that entry point's execution model, since names may repeat */
    /* Invocations fill subgroups in order. With 0 the grouping is unknown, and no subgroup operation is promised. */
    uint32_t subgroup_size;
    bool maintenance8; /* remainders of negative integers are defined */
};

/* A deep copy, since a run overwrites its buffers. */
struct sf_launch sf_launch_copy(struct sf_arena *arena, const struct sf_launch *launch);

/* NULL when there is none. */
struct sf_buffer *sf_launch_find(const struct sf_launch *launch, enum sf_buffer_kind kind, uint32_t set,
                                 uint32_t binding, uint32_t element);

/* The launch's buffer for the same place as `model`, or NULL. */
struct sf_buffer *sf_launch_twin(const struct sf_launch *launch, const struct sf_buffer *model);

/* Whether it has nothing but storage and uniform buffers and push constants. */
bool sf_launch_is_plain(const struct sf_launch *launch);

/* Moves the addressed memory to `addresses`, which go by position in the launch. Any pair of words that points into it
 * is taken for a pointer, and follows. */
void sf_launch_move(struct sf_launch *launch, const uint64_t *addresses);

/* Whether a shader can write it. */
static inline bool sf_buffer_is_result(const struct sf_buffer *buffer)
{
    return buffer->kind == SF_BUFFER_STORAGE || buffer->kind == SF_BUFFER_ADDRESSED ||
           buffer->kind == SF_BUFFER_IMAGE || buffer->kind == SF_BUFFER_OUTPUT;
}

/* "set 0 binding 2", "output location 1" */
const char *sf_buffer_name(struct sf_arena *arena, const struct sf_buffer *buffer);

uint64_t sf_buffer_get(const struct sf_buffer *buffer, uint32_t offset, uint32_t size);
void sf_buffer_put(struct sf_buffer *buffer, uint32_t offset, uint32_t size, uint64_t bits);
uint32_t sf_buffer_word(const struct sf_buffer *buffer, uint32_t index);

/* The bits of a word that are promised. */
uint32_t sf_buffer_promised_bits(const struct sf_buffer *buffer, uint32_t index);

#endif
