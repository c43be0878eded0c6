/* glslang as the last stage of a chain: it makes SPIR-V of the GLSL or HLSL that a translator wrote. */
#ifndef SF_SUBJECTS_GLSLANG_H
#define SF_SUBJECTS_GLSLANG_H

#include "fuzzers/subjects/subject.h"

/* Its name here, or NULL where it is not installed. */
const char *sf_glslang_find(struct sf_subject *subject);

/* What glslang calls an execution model, which is also the extension of a GLSL file; or NULL. */
const char *sf_glslang_stage(uint32_t execution_model);

/* Compiles the last of the compilation's texts for a Vulkan environment, and returns the module. */
struct sf_bytes sf_glslang_compile(struct sf_subject *subject, struct sf_arena *arena, const char *program,
                                   const char *stage, const struct sf_target_env *env,
                                   struct sf_compilation *compilation);

#endif
