/* Producers of short sequences. */
#ifndef SF_GENERATE_SPIRV_IDIOMS_H
#define SF_GENERATE_SPIRV_IDIOMS_H

#include "fuzzers/generate/spirv/generation.h"

uint32_t sf_spvgen_select(struct generation *gen, struct type *type);
uint32_t sf_spvgen_select_constants(struct generation *gen, struct type *type);
uint32_t sf_spvgen_round_trip(struct generation *gen, struct type *type);
uint32_t sf_spvgen_paired_result(struct generation *gen, struct type *type);
uint32_t sf_spvgen_integer_dot(struct generation *gen, struct type *type);
uint32_t sf_spvgen_counter_test(struct generation *gen, struct type *type);

#endif
