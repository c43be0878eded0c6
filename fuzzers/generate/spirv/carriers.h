/* Pointers and descriptors on their way from where they are made to where they are used. */
#ifndef SF_GENERATE_SPIRV_CARRIERS_H
#define SF_GENERATE_SPIRV_CARRIERS_H

#include "fuzzers/generate/spirv/generation.h"

/* What the rules let a value pass through. Each allows all that the one before does. */
enum cargo {
    CARGO_FIXED,            /* has one origin, as a descriptor must for legalization to trace it */
    CARGO_VARIABLE_POINTER, /* may be one of several */
    CARGO_ADDRESS           /* may be part of a composite value */
};

/* Gives `id`, or at run time perhaps `other`, which has the same type. */
uint32_t sf_spvgen_carry(struct generation *gen, enum cargo cargo, uint32_t id, uint32_t other);

/* Sometimes moves the instruction just written, a load, a store or an image access, into a function of its own that
 * takes the pointer or the descriptor. Its result keeps its id. */
void sf_spvgen_outline_access(struct generation *gen);

#endif
