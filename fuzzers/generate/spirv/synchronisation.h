/* Atomics and barriers. */
#ifndef SF_GENERATE_SPIRV_SYNCHRONISATION_H
#define SF_GENERATE_SPIRV_SYNCHRONISATION_H

#include "fuzzers/generate/spirv/generation.h"

bool sf_spvgen_atomic(struct generation *gen);
bool sf_spvgen_barrier(struct generation *gen);

#endif
