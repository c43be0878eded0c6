/* Each program draws its own features and weights, so that none is always there to hide a bug from the others. */
#include "fuzzers/generate/spirv/habits.h"
#include "fuzzers/generate/spirv/stages.h"
#include "fuzzers/generate/spirv/statements.h"
#include "fuzzers/generate/spirv/types.h"
#include "fuzzers/generate/spirv/values.h"

enum trait {
    KERNELS = 1 << 0, /* an OpenCL kernel can have it too */
    VULKAN = 1 << 1,  /* OpenGL cannot */
    /* Many rules hold only for code that can be reached; other features lift rules, or clash with what a fault
       declares. */
    NO_FAULTS = 1 << 2,
    RAW = 1 << 3 /* valid only under --before-hlsl-legalization */
};

static const struct {
    uint8_t shares[PROFILE_COUNT], minor_version, traits;
    enum feature builds_on;
} features[] = {
#define FEATURE(constant, name, cheap, wide, graphics, minor_version, traits, builds_on) \
    {{cheap, wide, graphics}, minor_version, traits, WITH_##builds_on},
#include "fuzzers/generate/spirv/features.def"
#undef FEATURE
};

_Static_assert(WITH_ALWAYS < 8 * sizeof(sf_feature_set), "every feature needs a bit");

#define FLOAT_VECTORS (ALSO(FLOATS) | ALSO(VECTORS))
#define GRAPHICS (FLOAT_VECTORS | ALSO(VARIABLES) | ALSO(PRIVATE_VARIABLES))

/* Earlier features that a feature brings with it, where `builds_on` would leave it too rare. */
/* clang-format off */
static const sf_feature_set brings[FEATURE_COUNT] = {
    [WITH_PACKED_ARITHMETIC]  = ALSO(INT16) | ALSO(VECTORS),
    [WITH_LIGHTING]           = FLOAT_VECTORS | ALSO(GLSL),
    [WITH_TEXTURES]           = FLOAT_VECTORS,
    [WITH_STORAGE_IMAGES]     = FLOAT_VECTORS,
    [WITH_LONG_ARRAYS]        = ALSO(ARRAYS) | ALSO(DYNAMIC_INDICES),
    [WITH_LIVE_VALUES]        = ALSO(VECTORS),
    [WITH_WAVES]              = ALSO(INVOCATIONS),
    [WITH_SUBGROUPS]          = ALSO(VECTORS),
    [WITH_GRAPHS]             = ALSO(VARIABLES) | ALSO(LOOPS) | ALSO(EARLY_EXITS),
    [WITH_FRAGMENT_ENTRY]     = GRAPHICS,
    [WITH_VERTEX_ENTRY]       = GRAPHICS,
    [WITH_TESSELLATION_ENTRY] = GRAPHICS | ALSO(BRANCHES),
    [WITH_GEOMETRY_ENTRY]     = GRAPHICS,
    [WITH_TASK_ENTRY]         = ALSO(INVOCATIONS),
    [WITH_MESH_ENTRY]         = ALSO(INVOCATIONS) | FLOAT_VECTORS,
    [WITH_DEMOTE]             = ALSO(BRANCHES),
    [WITH_UNLEGALIZED]        = FLOAT_VECTORS | ALSO(VARIABLES) | ALSO(TEXTURES) | ALSO(CALLS) | ALSO(ACCESSORS),
};
/* clang-format on */

sf_feature_set sf_spvgen_allowed_features(const struct generation *gen, sf_feature_set without, bool for_fault)
{
    uint32_t barred = (gen->options->env->api == SF_API_OPENGL ? VULKAN : 0) | (for_fault ? NO_FAULTS : 0) |
                      (gen->options->flags & SF_BEFORE_HLSL_LEGALIZATION ? 0 : RAW);
    sf_feature_set allowed = SF_FEATURE(WITH_ALWAYS);

    for (unsigned i = 0; i < FEATURE_COUNT; i++) {
        sf_feature_set needed = brings[i] | SF_FEATURE(features[i].builds_on);

        if (!(without & SF_FEATURE(i)) && !(needed & ~allowed) && since(gen, features[i].minor_version) &&
            !(features[i].traits & barred) && (features[i].traits & KERNELS || !gen->is_kernel))
            allowed |= SF_FEATURE(i);
    }
    return allowed;
}

static void choose_features(struct generation *gen, sf_feature_set allowed, sf_feature_set required)
{
    gen->features = SF_FEATURE(WITH_ALWAYS) | required;
    for (unsigned i = 0; i < FEATURE_COUNT; i++) {
        bool is_drawn = sf_chance(gen->choices, features[i].shares[gen->stage->profile]);

        if (has(gen, i) || (is_drawn && allowed & SF_FEATURE(i) && has(gen, features[i].builds_on)))
            gen->features |= SF_FEATURE(i) | brings[i];
    }
}

void sf_spvgen_choose_habits(struct generation *gen, sf_feature_set allowed, sf_feature_set required)
{
    static const uint32_t depths[] = {2, 3, 3, 4};
    static const enum theme themes[] = {THEME_VALUES, THEME_VALUES, THEME_MEMORY, THEME_FLOW, THEME_FLOW, THEME_NONE};

    choose_features(gen, allowed, required);
    gen->theme = PICK(gen, themes);
    gen->expression_depth = gen->theme == THEME_VALUES || gen->theme == THEME_NONE
                                ? PICK(gen, depths)
                                : 1u + chance(gen, ODDS_DEEPER_EXPRESSIONS);
    gen->invocations = sf_spvgen_choose_invocations(gen);
    gen->pads_to_16 = has(gen, WITH_UNIFORMS);
    sf_spvgen_weigh_producers(gen);
    sf_spvgen_weigh_statements(gen);
    sf_spvgen_choose_types(gen);
}
