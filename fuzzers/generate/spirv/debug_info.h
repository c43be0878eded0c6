/* Debug information. */
#ifndef SF_GENERATE_SPIRV_DEBUG_INFO_H
#define SF_GENERATE_SPIRV_DEBUG_INFO_H

#include "fuzzers/generate/spirv/generation.h"

void sf_spvgen_add_debug_info(struct generation *gen);

#endif
