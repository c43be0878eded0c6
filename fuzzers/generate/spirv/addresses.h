/* Pointers that are chosen at run time. */
#ifndef SF_GENERATE_SPIRV_ADDRESSES_H
#define SF_GENERATE_SPIRV_ADDRESSES_H

#include "fuzzers/generate/spirv/generation.h"

bool sf_spvgen_follow_address(struct generation *gen);
bool sf_spvgen_choose_pointer(struct generation *gen);

#endif
