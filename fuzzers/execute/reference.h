/* The right answer for a shader, from the interpreter:
 *
 *     const struct sf_reference *before = sf_reference_prepare(arena, original, NULL);
 *     struct sf_launch inputs = sf_reference_inputs(arena, before, seed);
 *     struct sf_launch expected = sf_launch_copy(arena, &inputs);
 *
 *     if (sf_reference_run(arena, before, &expected, NULL).outcome == SF_EXEC_FINISHED)
 *         ... run another copy of `inputs` elsewhere, and call sf_launch_compare() ...
 */
#ifndef SF_EXECUTE_REFERENCE_H
#define SF_EXECUTE_REFERENCE_H

#include "core/base/format.h"
#include "fuzzers/execute/executor.h"
#include "fuzzers/execute/values.h"

struct sf_reference {
    const char *refusal; /* why it cannot be run, as a phrase; NULL when it can */
    bool malformed;      /* the refusal is the module's fault */

    struct sf_program program;
    struct sf_launch settings; /* what it was prepared with, and no buffers */
    const struct sf_ir_shader *shader;
    const struct sf_ir_executable *executable;
    const struct sf_buffer_layouts *layouts;
};

/* Translates a SPIR-V binary with the entry point and specializations of `settings`, which may be NULL. Takes any bytes
 * and never gives NULL, but results mean something only for a module that is valid. The bytes must outlive the result.
 */
const struct sf_reference *sf_reference_prepare(struct sf_arena *arena, struct sf_bytes binary,
                                                const struct sf_launch *settings);

/* The same for a shader that is IR already, valid and linked. */
const struct sf_reference *sf_reference_of_shader(struct sf_arena *arena, const struct sf_ir_shader *shader);

/* The prepared settings (by default one workgroup), and a filled buffer for every descriptor that the module declares.
 * The seed also picks the kind of values, by its remainder modulo SF_INPUT_KINDS, so try consecutive seeds. */
struct sf_launch sf_reference_inputs(struct sf_arena *arena, const struct sf_reference *reference, uint64_t seed);

/* Adds to the launch whatever the shader needs and it lacks. */
void sf_reference_draw(const struct sf_reference *reference, const struct sf_draw *draw);

/* Runs in place, as sf_ir_execute() does; `options` may be NULL. A refusal comes back as SF_EXEC_CANNOT_RUN with its
 * reason. Settings other than the prepared ones cost a new translation. */
struct sf_execution sf_reference_run(struct sf_arena *arena, const struct sf_reference *reference,
                                     struct sf_launch *launch, const struct sf_exec_options *options);

struct sf_executor sf_reference_executor(const struct sf_reference *reference);

#endif
