/* A kernel: the final machine code of a compute shader for GFX10 to GFX12, with the state that it is launched in.
 * docs/emulator.md describes the text, and what a run models. */
#ifndef SF_GPU_EXECUTE_KERNEL_H
#define SF_GPU_EXECUTE_KERNEL_H

#include "core/base/options.h"
#include "core/exec/execution.h"

#define SF_OLDEST_EMULATED SF_GFX10

struct sf_kernel;

/* Whether the first line that is no comment is the `.kernel` directive. */
bool sf_is_kernel(struct sf_bytes text);

/* NULL for bad text, with `error` set to "line N: why". An instruction that the emulator lacks is no error here: it
 * stops the run that reaches it. */
const struct sf_kernel *sf_kernel_read(struct sf_arena *arena, struct sf_bytes text, const char **error);

unsigned sf_kernel_wave(const struct sf_kernel *kernel);

/* Overwrites the launch's buffers. With no filling it runs under two, and promises only what both give. Fuel counts a
 * wave's instruction once for each lane that it works on. */
struct sf_execution sf_kernel_run(struct sf_arena *arena, const struct sf_kernel *kernel, struct sf_launch *launch,
                                  const struct sf_exec_options *options);

/* The last instruction to write a byte of one of the launch's buffers, as "line N: text"; NULL if none does. */
const char *sf_kernel_last_store(struct sf_arena *arena, const struct sf_kernel *kernel, const struct sf_launch *launch,
                                 const struct sf_exec_options *options, const struct sf_buffer *buffer,
                                 uint32_t offset);

#endif
