/* Generated code for a shader that is there already, so that the mutator has all that the generator has. */
#ifndef SF_GENERATE_SPIRV_GUEST_H
#define SF_GENERATE_SPIRV_GUEST_H

#include "core/base/choices.h"
#include "core/base/options.h"
#include "core/spirv/module.h"

/* Adds a function that takes a 32-bit float and returns a small one, and gives its id. It suits any stage, ends, and
 * leaves the shader's own memory alone: its operands come from bindings above the shader's. `all_call` says that only a
 * compute shader's whole workgroup will call it, so that it may hold subgroup operations. */
uint32_t sf_spvgen_add_guest(struct sf_spv_module *module, struct sf_choices *choices, const struct sf_options *options,
                             bool all_call);

#endif
