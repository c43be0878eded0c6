/* Names, lines and decorations. */
#ifndef SF_GENERATE_SPIRV_ANNOTATIONS_H
#define SF_GENERATE_SPIRV_ANNOTATIONS_H

#include "fuzzers/generate/spirv/generation.h"

void sf_spvgen_annotate(struct generation *gen);

#endif
