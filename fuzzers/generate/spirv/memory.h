/* Variables and the places within them. */
#ifndef SF_GENERATE_SPIRV_MEMORY_H
#define SF_GENERATE_SPIRV_MEMORY_H

#include "fuzzers/generate/spirv/generation.h"

uint32_t sf_spvgen_index(struct generation *gen, uint32_t count);
struct place sf_spvgen_element_place(struct generation *gen, struct place place, uint32_t index_id,
                                     struct type *element);
uint32_t sf_spvgen_pointer(struct generation *gen, struct place place);
uint32_t sf_spvgen_load(struct generation *gen, struct place place);

/* Reads something of type `part` from a place that contains it. */
uint32_t sf_spvgen_load_part(struct generation *gen, struct place place, struct type *part);
void sf_spvgen_store(struct generation *gen, struct place place, uint32_t value);

/* With no contents unless `initializer` is given, and not yet in scope. */
struct place sf_spvgen_bare_variable(struct generation *gen, struct type *type, uint32_t storage_class,
                                     uint32_t initializer);

/* Filled, and in scope. */
struct place sf_spvgen_variable(struct generation *gen, struct type *type, uint32_t storage_class, enum risk risk);

/* The risk that suits a new variable, register or function of the type. */
enum risk sf_spvgen_choose_risk(struct generation *gen, const struct type *type);

uint32_t sf_spvgen_read_variable(struct generation *gen, struct type *type);
bool sf_spvgen_add_variable(struct generation *gen);
bool sf_spvgen_local_copy(struct generation *gen);
bool sf_spvgen_write_variable(struct generation *gen);
bool sf_spvgen_copy_variable(struct generation *gen);
bool sf_spvgen_observe_variable(struct generation *gen);
void sf_spvgen_observe_place(struct generation *gen, struct place place);

struct place sf_spvgen_fixed_element(struct generation *gen, struct place place, uint32_t index);

/* Takes workgroup memory for one of the type in each invocation; false when too little is left. */
bool sf_spvgen_reserve_shared(struct generation *gen, const struct type *type);

/* A variable that a descriptor binds, and that holds the type with this id. */
uint32_t sf_spvgen_resource(struct generation *gen, uint32_t storage_class, uint32_t type, uint32_t set,
                            uint32_t binding);

#endif
