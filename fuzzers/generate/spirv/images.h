/* Textures and storage images. */
#ifndef SF_GENERATE_SPIRV_IMAGES_H
#define SF_GENERATE_SPIRV_IMAGES_H

#include "fuzzers/generate/spirv/generation.h"

uint32_t sf_spvgen_texel(struct generation *gen, struct type *type);
bool sf_spvgen_observe_texel(struct generation *gen);
bool sf_spvgen_write_image(struct generation *gen);

#endif
