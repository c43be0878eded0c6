/* What a reduced case must keep of the original, or a maintainer will close its report unread: its stages, its validity
 * for Vulkan, and on the launches where the original had them, defined behaviour and an end. */
#ifndef SF_TRIAGE_ADMISSION_H
#define SF_TRIAGE_ADMISSION_H

#include "fuzzers/execute/reference.h"

struct sf_admission {
    bool applies;             /* only to SPIR-V that is not invalid */
    struct sf_options vulkan; /* the oldest version that takes the original; `env` is NULL when there is none to keep */
    sf_u32_vec stages;        /* execution models; a candidate keeps some and gains none */
    unsigned finishing, ending; /* on how many kinds of input */
};

struct sf_admission sf_admission_of(struct sf_arena *arena, struct sf_program original,
                                    const struct sf_options *options);

bool sf_admits(struct sf_arena *arena, const struct sf_admission *admission, struct sf_program candidate);

#endif
