/* What a shader needs from its host: entry points, descriptors, push constants, stage variables and capabilities.
 * Safe on any module, in time proportional to its size; the answers mean something for valid ones only. */
#ifndef SF_SPIRV_REFLECT_H
#define SF_SPIRV_REFLECT_H

#include "core/exec/launch.h"
#include "core/spirv/declare.h"

/* The core kinds have the values of VkDescriptorType. */
enum sf_spv_descriptor_kind {
    SF_SPV_SAMPLER,
    SF_SPV_COMBINED_IMAGE_SAMPLER,
    SF_SPV_SAMPLED_IMAGE,
    SF_SPV_STORAGE_IMAGE,
    SF_SPV_UNIFORM_TEXEL_BUFFER,
    SF_SPV_STORAGE_TEXEL_BUFFER,
    SF_SPV_UNIFORM_BUFFER,
    SF_SPV_STORAGE_BUFFER,
    SF_SPV_INPUT_ATTACHMENT = 10,
    SF_SPV_ACCELERATION_STRUCTURE,
    SF_SPV_OTHER_DESCRIPTOR
};

/* A block takes `fixed` bytes, plus `stride` for each element of its run-time array. Both saturate at UINT32_MAX. */
struct sf_spv_block_size {
    uint32_t fixed, stride; /* `stride` is 0 without such an array */
};

/* One per variable, so a binding that is aliased comes more than once. */
struct sf_spv_descriptor {
    enum sf_spv_descriptor_kind kind;
    uint32_t variable, type; /* `type` is that of one descriptor: the block, image or sampler */
    uint32_t set, binding;
    uint32_t count;                /* 1 unless it is an array; 0 for a run-time array */
    uint32_t attachment_index;     /* UINT32_MAX for none */
    struct sf_spv_block_size size; /* of a buffer */
    bool used;                     /* by some function */
};

/* A scalar or vector that one stage passes to the next. Matrices, arrays and structs are split into these; the outer
 * array over vertices is dropped. */
struct sf_spv_varying {
    struct sf_spv_shape shape;
    uint32_t location, component;
    uint32_t index; /* 1 for the second source of dual-source blending */
    bool per_patch, per_primitive;
    uint32_t variable, whole_type; /* that it was split from */
};

typedef SF_VEC(struct sf_spv_varying) sf_spv_varying_vec;

/* Varyings from this location on, and entry points past this many, are left out. */
enum { SF_SPV_LOCATION_LIMIT = 256, SF_SPV_ENTRY_POINT_LIMIT = 64 };

struct sf_spv_entry_point {
    const char *name;
    enum spv_execution_model model;
    uint32_t function;
    uint32_t local_size[3]; /* after specialization; 1, 1, 1 when none is given */
    sf_u32_vec modes;       /* enum spv_execution_mode */
    sf_spv_varying_vec inputs, outputs;
};

struct sf_spv_reflection {
    SF_VEC(struct sf_spv_entry_point) entry_points;
    SF_VEC(struct sf_spv_descriptor) descriptors; /* in the module's order */
    uint32_t push_constant_size;                  /* of the largest block, in bytes; 0 for none */
    uint32_t push_constant_type;                  /* that block */
    uint32_t shared_size;                         /* Workgroup variables in bytes, with no padding */
    sf_u32_vec capabilities;
    sf_string_vec extensions;
    struct sf_map constant_sizes; /* SpecId to the bytes that a host passes for it */
    bool has_unknown_length;      /* an array's length could not be worked out, and was taken as 1 */
};

/* `launch` gives specializations and may be NULL. The result lives in the module's arena. */
struct sf_spv_reflection sf_spv_reflect(const struct sf_spv_module *module, const struct sf_launch *launch);

/* The first of that stage, or NULL. */
const struct sf_spv_entry_point *sf_spv_find_entry_point(const struct sf_spv_reflection *reflection,
                                                         enum spv_execution_model model);

bool sf_spv_has_mode(const struct sf_spv_entry_point *entry_point, enum spv_execution_mode mode);

#endif
