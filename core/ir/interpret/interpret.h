/* The reference interpreter for compute shaders. It computes a result, and marks every byte of it that a correct
 * Vulkan implementation might compute differently. docs/interpreter.md says which those are. */
#ifndef SF_IR_INTERPRET_H
#define SF_IR_INTERPRET_H

#include "core/exec/execution.h"
#include "core/ir/ir.h"

/* A shader made ready to run, any number of times. */
struct sf_ir_executable;

/* The shader must be valid and linked, and outlive the result. */
const struct sf_ir_executable *sf_ir_prepare(struct sf_arena *arena, const struct sf_ir_shader *shader);

/* Overwrites the storage buffers and sets their `unpromised`, which comes from `arena`. `options` may be NULL. */
struct sf_execution sf_ir_execute(struct sf_arena *arena, const struct sf_ir_executable *executable,
                                  struct sf_launch *launch, const struct sf_exec_options *options);

#endif
