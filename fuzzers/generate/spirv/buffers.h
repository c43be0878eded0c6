/* Operands from buffers, and results to them. */
#ifndef SF_GENERATE_SPIRV_BUFFERS_H
#define SF_GENERATE_SPIRV_BUFFERS_H

#include "fuzzers/generate/spirv/generation.h"

uint32_t sf_spvgen_buffer_class(const struct generation *gen, enum buffer_role role);
bool sf_spvgen_is_laid_out(uint32_t storage_class);

/* The declaration with offsets and strides, for arrays and structs in buffers. */
uint32_t sf_spvgen_laid_out_id(struct generation *gen, struct type *type);
uint32_t sf_spvgen_stride(const struct generation *gen, const struct type *array);

/* A new member of the output, for a type that fits buffers. */
struct place sf_spvgen_output_place(struct generation *gen, struct type *type);
uint32_t sf_spvgen_input(struct generation *gen, struct type *type);

/* An unsigned word that a compiler can tell is the same for all invocations. */
uint32_t sf_spvgen_uniform_input(struct generation *gen);

/* An operand that differs between invocations, where there are several and the type allows. */
uint32_t sf_spvgen_varying_input(struct generation *gen, struct type *type);

/* 0 or 1, with the capabilities that it needs. Sets `is_non_uniform` if what it selects must be decorated so. */
uint32_t sf_spvgen_descriptor_index(struct generation *gen, uint32_t if_dynamic, uint32_t if_non_uniform,
                                    bool *is_non_uniform);

/* A word from one of an array of buffers. */
bool sf_spvgen_observe_descriptor(struct generation *gen);
uint32_t sf_spvgen_table_entry(struct generation *gen, struct type *type);

/* Makes the value, or some parts of it, reach output words of their own. */
void sf_spvgen_observe(struct generation *gen, uint32_t value, struct type *type);
void sf_spvgen_declare_buffers(struct generation *gen);

#endif
