/* Producers of composites and their parts. */
#ifndef SF_GENERATE_SPIRV_COMPOSITES_H
#define SF_GENERATE_SPIRV_COMPOSITES_H

#include "fuzzers/generate/spirv/generation.h"

uint32_t sf_spvgen_construct(struct generation *gen, struct type *type);
uint32_t sf_spvgen_rebuild(struct generation *gen, struct type *type);
uint32_t sf_spvgen_extract(struct generation *gen, struct type *type);
uint32_t sf_spvgen_insert(struct generation *gen, struct type *type);
uint32_t sf_spvgen_fill(struct generation *gen, struct type *type);
uint32_t sf_spvgen_shuffle(struct generation *gen, struct type *type);
uint32_t sf_spvgen_dynamic_lane(struct generation *gen, struct type *type);
uint32_t sf_spvgen_copy(struct generation *gen, struct type *type);

/* A composite from all of its elements. */
uint32_t sf_spvgen_assemble(struct generation *gen, struct type *type, const uint32_t *elements);

#endif
