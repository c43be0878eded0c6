/* Float code as shading writes it. */
#ifndef SF_GENERATE_SPIRV_LIGHTING_H
#define SF_GENERATE_SPIRV_LIGHTING_H

#include "fuzzers/generate/spirv/generation.h"

bool sf_spvgen_lighting(struct generation *gen);

#endif
