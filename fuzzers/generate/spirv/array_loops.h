/* Loops for the analyses of dependences. */
#ifndef SF_GENERATE_SPIRV_ARRAY_LOOPS_H
#define SF_GENERATE_SPIRV_ARRAY_LOOPS_H

#include "fuzzers/generate/spirv/generation.h"

bool sf_spvgen_array_loops(struct generation *gen);

#endif
