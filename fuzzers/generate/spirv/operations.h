/* Producers of arithmetic. */
#ifndef SF_GENERATE_SPIRV_OPERATIONS_H
#define SF_GENERATE_SPIRV_OPERATIONS_H

#include "fuzzers/generate/spirv/generation.h"

uint32_t sf_spvgen_operation(struct generation *gen, struct type *type);
uint32_t sf_spvgen_algebra(struct generation *gen, struct type *type);

/* A new value that depends on the old one, as in `x += y`. */
uint32_t sf_spvgen_update(struct generation *gen, struct type *type, uint32_t old);

#endif
