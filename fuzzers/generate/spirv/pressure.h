/* Code that needs more than registers. */
#ifndef SF_GENERATE_SPIRV_PRESSURE_H
#define SF_GENERATE_SPIRV_PRESSURE_H

#include "fuzzers/generate/spirv/generation.h"

bool sf_spvgen_long_array(struct generation *gen);
bool sf_spvgen_live_values(struct generation *gen);

#endif
