/* GLSL as a user brings it, compiled by the glslang on PATH. */
#ifndef SF_TRIAGE_GLSL_H
#define SF_TRIAGE_GLSL_H

#include "core/base/options.h"

/* By its extension, which glslang also takes the stage from: "a.comp", "a.frag.glsl". */
bool sf_is_glsl_name(const char *path);

/* Returns an error message, or NULL. */
const char *sf_compile_glsl(struct sf_arena *arena, const char *path, const struct sf_options *options,
                            struct sf_bytes *binary);

/* The shell line that does the same, into the file `out`. */
const char *sf_glsl_command(struct sf_arena *arena, const char *path, const struct sf_options *options,
                            const char *out);

#endif
