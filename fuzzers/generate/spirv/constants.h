/* Constants. */
#ifndef SF_GENERATE_SPIRV_CONSTANTS_H
#define SF_GENERATE_SPIRV_CONSTANTS_H

#include "fuzzers/generate/spirv/generation.h"

uint32_t sf_spvgen_literal(struct generation *gen, struct type *type, uint64_t bits);

/* The same number, but perhaps as a null, a specialization constant or a second declaration. */
uint32_t sf_spvgen_number(struct generation *gen, struct type *scalar, uint64_t bits);
uint32_t sf_spvgen_constant(struct generation *gen, struct type *type);
uint32_t sf_spvgen_constant_between(struct generation *gen, struct type *type, uint64_t low, uint64_t high);
uint32_t sf_spvgen_spec_constant(struct generation *gen, struct type *scalar, uint64_t bits);
uint32_t sf_spvgen_undef(struct generation *gen, struct type *type);

/* A constant of any length, whose scalars are whole numbers up to `most`. */
uint32_t sf_spvgen_table(struct generation *gen, struct type *type, uint32_t most);

#endif
