/* Functions and calls. */
#ifndef SF_GENERATE_SPIRV_FUNCTIONS_H
#define SF_GENERATE_SPIRV_FUNCTIONS_H

#include "fuzzers/generate/spirv/generation.h"

uint32_t sf_spvgen_call(struct generation *gen, struct type *type);
bool sf_spvgen_call_statement(struct generation *gen);

/* Opens the entry point's function in `frame`, and later closes it and declares the entry point. */
void sf_spvgen_begin_main(struct generation *gen, struct frame *frame);
void sf_spvgen_end_main(struct generation *gen);

/* Likewise for a guest, whose caller ends its last block. Returns its id. */
uint32_t sf_spvgen_begin_guest(struct generation *gen, struct frame *frame, bool all_enter);

bool sf_spvgen_keep_state(struct generation *gen);

#endif
