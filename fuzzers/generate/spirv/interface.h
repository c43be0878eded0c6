/* A stage's input and output variables. */
#ifndef SF_GENERATE_SPIRV_INTERFACE_H
#define SF_GENERATE_SPIRV_INTERFACE_H

#include "fuzzers/generate/spirv/generation.h"

/* At the start of the entry point: brings some of them into scope. */
void sf_spvgen_open_interface(struct generation *gen);
struct place sf_spvgen_built_in(struct generation *gen, uint32_t storage_class, struct type *type, uint32_t which);

/* `vertex` is the id of an index, for stages that have arrays of vertices. */
struct place sf_spvgen_position(struct generation *gen, uint32_t storage_class, uint32_t vertex);

/* The output of a vertex shader whose position is declared. */
struct place sf_spvgen_point_size(struct generation *gen);
uint32_t sf_spvgen_stage_input(struct generation *gen, struct type *type);

/* Where a stage with no workgroup keeps a result until all are packed into its outputs. */
struct place sf_spvgen_private_result(struct generation *gen, struct type *type);
const struct packed *sf_spvgen_pack_results(struct generation *gen);
void sf_spvgen_store_packed(struct generation *gen, const struct packed *packed, uint32_t vertex);

/* Instead of packing them: one float that depends on them all, and is mostly below 1. */
uint32_t sf_spvgen_sum_results(struct generation *gen);

#endif
