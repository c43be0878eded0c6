/* Control flow that is drawn as a graph. */
#ifndef SF_GENERATE_SPIRV_GRAPH_H
#define SF_GENERATE_SPIRV_GRAPH_H

#include "fuzzers/generate/spirv/generation.h"

bool sf_spvgen_graph(struct generation *gen);

#endif
