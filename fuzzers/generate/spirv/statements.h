/* Statements and scopes. */
#ifndef SF_GENERATE_SPIRV_STATEMENTS_H
#define SF_GENERATE_SPIRV_STATEMENTS_H

#include "fuzzers/generate/spirv/generation.h"

void sf_spvgen_weigh_statements(struct generation *gen);

void sf_spvgen_statement(struct generation *gen);

/* Observes the registers and variables from those positions on, before they go out of scope. */
void sf_spvgen_observe_scope(struct generation *gen, uint32_t first_register, uint32_t first_place);

/* Up to `count` statements as one scope. They may end the current block. */
void sf_spvgen_statements(struct generation *gen, uint32_t count);
bool sf_spvgen_add_register(struct generation *gen);
bool sf_spvgen_write_register(struct generation *gen);
bool sf_spvgen_observe_value(struct generation *gen);

#endif
