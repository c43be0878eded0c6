/* Operands and conditions. */
#ifndef SF_GENERATE_SPIRV_VALUES_H
#define SF_GENERATE_SPIRV_VALUES_H

#include "fuzzers/generate/spirv/generation.h"

void sf_spvgen_weigh_producers(struct generation *gen);

/* An operand of the current expression. */
uint32_t sf_spvgen_value(struct generation *gen, struct type *type);

/* One that takes no further operations. */
uint32_t sf_spvgen_leaf(struct generation *gen, struct type *type);

/* An operand that takes less risk than the expression around it. */
uint32_t sf_spvgen_value_within(struct generation *gen, struct type *type, enum risk tolerance);

/* A sure integer whose lanes lie from `low` to `high`, as unsigned numbers. */
uint32_t sf_spvgen_value_between(struct generation *gen, struct type *type, uint64_t low, uint64_t high);
uint32_t sf_spvgen_condition(struct generation *gen);
void sf_spvgen_remember(struct generation *gen, struct value value);

/* Compares an unsigned word with a constant. */
uint32_t sf_spvgen_compare_with(struct generation *gen, uint32_t opcode, uint32_t word, uint32_t number);

#endif
