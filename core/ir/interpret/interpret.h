/* The reference interpreter. It computes a launch's results, and says of each how far a correct Vulkan implementation
 * might compute it differently. docs/interpreter.md has the rules. */
#ifndef SF_IR_INTERPRET_H
#define SF_IR_INTERPRET_H

#include "core/exec/execution.h"
#include "core/ir/ir.h"

/* An input or an output that the shader uses; see sf_slot_class. */
struct sf_ir_interface {
    enum sf_buffer_kind kind;
    uint32_t slot_class, binding;
    uint32_t rows;    /* for each workgroup */
    uint8_t types[8]; /* per word of a row: where a scalar starts, its sf_ir_base or-ed with its bit size */
    bool is_flat;     /* the same for all of a primitive's fragments */
};

/* What a launch should hold besides buffers. Where it lacks one, what the shader reads there is not promised. */
struct sf_ir_needs {
    SF_VEC(struct sf_ir_interface) interfaces;
    SF_VEC(const struct sf_ir_variable *) resources; /* images and samplers, and arrays of them */
    bool uses_subgroups;
};

/* A shader made ready to run, any number of times. */
struct sf_ir_executable;

/* The shader must be valid and linked, and outlive the result. */
const struct sf_ir_executable *sf_ir_prepare(struct sf_arena *arena, const struct sf_ir_shader *shader);

const struct sf_ir_needs *sf_ir_needs_of(const struct sf_ir_executable *executable);

/* Overwrites the buffers that the shader writes, adds its outputs, and sets their `unpromised` and `bounds`, all from
 * `arena`. `options` may be NULL. */
struct sf_execution sf_ir_execute(struct sf_arena *arena, const struct sf_ir_executable *executable,
                                  struct sf_launch *launch, const struct sf_exec_options *options);

#endif
