/* The stages that a program can be for. */
#ifndef SF_GENERATE_SPIRV_STAGES_H
#define SF_GENERATE_SPIRV_STAGES_H

#include "fuzzers/generate/spirv/generation.h"

/* Which column of shares in features.def applies. */
enum profile { PROFILE_CHEAP, PROFILE_WIDE, PROFILE_GRAPHICS, PROFILE_COUNT };

struct stage {
    unsigned weight;
    enum feature feature;
    enum profile profile;
    uint32_t model;
    void (*declare_modes)(struct generation *gen); /* or NULL */
    void (*finish)(struct generation *gen);        /* writes the outputs, at the end of the entry point; or NULL */
    uint32_t capability;
    const char *extension;
    uint32_t most_invocations;                /* of a wide workgroup */
    uint32_t locations;                       /* for outputs */
    uint32_t input_vertices, output_vertices; /* the lengths of its arrays of vertices, or 0 */
};

const struct stage *sf_spvgen_choose_stage(struct generation *gen, sf_feature_set allowed);
uint32_t sf_spvgen_choose_invocations(struct generation *gen);

/* The entry point and its modes, once the code is complete. */
void sf_spvgen_declare_stage(struct generation *gen);

bool sf_spvgen_has_derivatives(const struct generation *gen);
uint32_t sf_spvgen_derivative(struct generation *gen, struct type *type);
bool sf_spvgen_demote(struct generation *gen);

static inline bool has_workgroup(const struct generation *gen)
{
    return gen->stage->profile != PROFILE_GRAPHICS;
}

/* Whether nothing runs beside this invocation, so that it can race with nothing and every value is uniform. */
static inline bool is_alone(const struct generation *gen)
{
    return has_workgroup(gen) && gen->invocations == 1;
}

#endif
