/* Translators, chained: each stage reads the source text that the one before wrote, and the last writes SPIR-V again.
 * The stages name that text {mid}.EXTENSION. The first runs with sf_tool_run(). */
#ifndef SF_SUBJECTS_CHAIN_H
#define SF_SUBJECTS_CHAIN_H

#include "fuzzers/subjects/tool.h"

/* Whether a complaint declares a limit of the tool or its language, and so no fault of anybody's. */
bool sf_declares_limit(const char *message);

/* Call after a later stage. If that stage rejected its text, and not for a limit of its own, the fault is `writer`'s.
 */
void sf_chain_blame_rejection(struct sf_arena *arena, const char *writer, struct sf_compilation *compilation);

/* Call once `module` is set. Excuses it from what source text cannot pass on: some promises about floats, how OpKill
 * ends, and more than one entry point. */
void sf_chain_excuse(struct sf_arena *arena, struct sf_bytes input, struct sf_compilation *compilation);

#endif
