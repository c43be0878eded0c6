/* Translates one entry point of a SPIR-V module to the SSA IR. */
#ifndef SF_IR_FROM_SPIRV_H
#define SF_IR_FROM_SPIRV_H

#include "core/exec/launch.h"
#include "core/ir/ir.h"

/* Where a buffer holds the device address of another. */
struct sf_buffer_link {
    uint32_t offset, binding;
};

typedef SF_VEC(struct sf_buffer_link) sf_link_vec;

/* Or-ed into the type of a float on a matrix's diagonal. */
enum { SF_LAYOUT_DIAGONAL = 128 };

/* A buffer that a shader declares or can reach by an address, with an element of a run-time array for each invocation.
 */
struct sf_buffer_layout {
    enum sf_buffer_kind kind;
    uint32_t set, binding;
    uint32_t count; /* of descriptors */
    uint32_t size;  /* in bytes, a multiple of 4 */
    /* Per byte: where a scalar starts, its sf_ir_base or-ed with its bit size; otherwise 0. */
    uint8_t *scalars;
    sf_link_vec links;
};

struct sf_buffer_layouts {
    SF_VEC(struct sf_buffer_layout) buffers;
    uint32_t runtime_elements; /* in each run-time array */
};

/* Of all buffers together. */
enum { SF_BUFFER_LAYOUT_LIMIT = 1 << 24 };

struct sf_translate_options {
    const char *entry_point;          /* NULL for the first compute one, or else the first */
    const struct sf_launch *settings; /* for its specializations, group counts and entry point; may be NULL */
    bool wants_layouts;
};

/* What a specialization constant makes the length of an array type. */
struct sf_specialized_length {
    uint32_t array;
    uint64_t bits;
};

struct sf_translation {
    struct sf_ir_shader *shader; /* linked and valid, or NULL */
    const char *error;           /* why there is no shader, as a phrase that names the instruction */
    bool unsupported;            /* the error is the translator's limit, not the module's fault */
    struct sf_buffer_layouts layouts;
    SF_VEC(struct sf_specialized_length) lengths; /* likewise */
};

/* Takes any bytes, but finds only the faults that stand in its way: a shader is no proof of a valid module. */
struct sf_translation sf_ir_from_spirv(struct sf_arena *arena, struct sf_bytes binary,
                                       struct sf_translate_options options);

/* False unless the opcode is one operation of the IR, on the same operands in the same order. */
bool sf_ir_op_of_spirv(uint32_t opcode, enum sf_ir_op *op);

#endif
