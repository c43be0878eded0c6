/* Operations across a subgroup. */
#ifndef SF_GENERATE_SPIRV_SUBGROUPS_H
#define SF_GENERATE_SPIRV_SUBGROUPS_H

#include "fuzzers/generate/spirv/generation.h"

uint32_t sf_spvgen_across_lanes(struct generation *gen, struct type *type);
bool sf_spvgen_observe_lanes(struct generation *gen);

#endif
