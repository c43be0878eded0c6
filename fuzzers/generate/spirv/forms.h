/* Kinds of instruction that a subject may refuse. */
#ifndef SF_GENERATE_SPIRV_FORMS_H
#define SF_GENERATE_SPIRV_FORMS_H

#include "fuzzers/generate/spirv/generation.h"

bool sf_spvgen_avoids(const struct generation *gen, bool is_glsl, uint32_t number, const struct type *result);
void sf_spvgen_list_forms(struct sf_arena *arena, struct sf_bytes binary, sf_u32_vec *forms);
const char *sf_spvgen_name_form(struct sf_arena *arena, uint32_t form);

#endif
