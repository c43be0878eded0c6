/* The features that a program may use, and what it dwells on. */
#ifndef SF_GENERATE_SPIRV_HABITS_H
#define SF_GENERATE_SPIRV_HABITS_H

#include "fuzzers/generate/spirv/generation.h"

/* Those that suit the module's version and the options. */
sf_feature_set sf_spvgen_allowed_features(const struct generation *gen, sf_feature_set without, bool for_fault);

/* Once the stage is chosen: draws features besides the `required` ones, then weights and types. */
void sf_spvgen_choose_habits(struct generation *gen, sf_feature_set allowed, sf_feature_set required);

#endif
