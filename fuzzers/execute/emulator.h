/* The emulator of core/gpu/execute/ as an executor. */
#ifndef SF_EXECUTE_EMULATOR_H
#define SF_EXECUTE_EMULATOR_H

#include "fuzzers/execute/executor.h"

/* Launches must have the specializations that the kernel was compiled with. */
struct sf_executor sf_emulator_executor(struct sf_arena *arena, struct sf_bytes kernel);

/* The SPIR-V generator's features that leave a program without a kernel. Ends with NULL. */
extern const char *const sf_not_emulated[];

#endif
