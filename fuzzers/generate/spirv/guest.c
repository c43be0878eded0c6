/* A guest is written like the code of a stage with no workgroup: its results go to private variables. In place of
 * outputs, their sum is what it returns. */
#include "fuzzers/generate/spirv/guest.h"
#include "fuzzers/generate/spirv/array_loops.h"
#include "fuzzers/generate/spirv/buffers.h"
#include "fuzzers/generate/spirv/functions.h"
#include "fuzzers/generate/spirv/graph.h"
#include "fuzzers/generate/spirv/habits.h"
#include "fuzzers/generate/spirv/images.h"
#include "fuzzers/generate/spirv/interface.h"
#include "fuzzers/generate/spirv/lighting.h"
#include "fuzzers/generate/spirv/stages.h"
#include "fuzzers/generate/spirv/statements.h"
#include "fuzzers/generate/spirv/subgroups.h"

/* Those that ask nothing of the device, the stage or the memory model, and that keep results promised. */
#define PORTABLE                                                                                                       \
    (ALSO(FLOATS) | ALSO(VECTORS) | ALSO(MATRICES) | ALSO(ARRAYS) | ALSO(STRUCTS) | ALSO(MIXED_SIGNS) |                \
     ALSO(NULL_CONSTANTS) | ALSO(CONSTANT_EXPRESSIONS) | ALSO(ALGEBRA) | ALSO(DIVISION) | ALSO(SHIFTS) |               \
     ALSO(BITCASTS) | ALSO(GLSL) | ALSO(LIGHTING) | ALSO(VARIABLES) | ALSO(PRIVATE_VARIABLES) |                        \
     ALSO(DYNAMIC_INDICES) | ALSO(UNIFORMS) | ALSO(TEXTURES) | ALSO(STORAGE_IMAGES) | ALSO(PHIS) | ALSO(BRANCHES) |    \
     ALSO(LOOPS) | ALSO(ARRAY_LOOPS) | ALSO(SWITCHES) | ALSO(FALL_THROUGH) | ALSO(EARLY_EXITS) | ALSO(EARLY_RETURNS) | \
     ALSO(CALLS) | ALSO(POINTER_PARAMETERS) | ALSO(ACCESSORS) | ALSO(GRAPHS))

/* What a guest opens with. */
static const struct topic {
    unsigned weight;
    bool (*emit)(struct generation *gen);
    sf_feature_set features;
} topics[] = {
    {3, sf_spvgen_lighting, ALSO(LIGHTING)},
    {3, sf_spvgen_observe_texel, ALSO(TEXTURES)},
    {4, sf_spvgen_graph, ALSO(GRAPHS) | ALSO(BRANCHES)},
    {1, sf_spvgen_array_loops, ALSO(ARRAYS) | ALSO(VARIABLES) | ALSO(LOOPS)},
    {2, sf_spvgen_observe_value},
};

static const struct topic lanes = {0, sf_spvgen_observe_lanes, ALSO(SUBGROUPS)};

static uint32_t first_free_binding(const struct sf_spv_module *module)
{
    uint32_t first = 0;

    sf_spv_for_insts (inst, module, SF_SPV_ANNOTATIONS)
        if (inst->opcode == SPV_OP_DECORATE && sf_spv_operand(inst, 1) == SPV_DECORATION_BINDING)
            first = SF_MAX(first, sf_spv_operand(inst, 2) + 1);
    return first;
}

uint32_t sf_spvgen_add_guest(struct sf_spv_module *module, struct sf_choices *choices, const struct sf_options *options,
                             bool all_call)
{
    enum { SMALLEST = 20, LARGEST = 100 };
    static const struct stage anywhere = {.feature = WITH_ALWAYS, .profile = PROFILE_GRAPHICS};
    struct generation gen = {.arena = module->arena,
                             .choices = choices,
                             .module = module,
                             .options = options,
                             .stage = &anywhere,
                             .is_guest = true,
                             .first_binding = first_free_binding(module)};
    const struct topic *topic = &SF_PICK_WEIGHTED(choices, topics);
    sf_feature_set allowed = sf_spvgen_allowed_features(&gen, ~PORTABLE, false);
    struct frame frame;

    gen.policy = sf_spvgen_draw_policy(choices);
    if (all_call && options->env->spirv_version >= SF_VERSION(1, 3) && chance(&gen, ODDS_GUEST_ACROSS_LANES)) {
        module->version = SF_MAX(module->version, SF_VERSION(1, 3));
        topic = &lanes;
        allowed |= lanes.features;
    }
    gen.size = module->next_id + between(&gen, SMALLEST, LARGEST);
    sf_spvgen_choose_habits(&gen, allowed, (topic->features | ALSO(FLOATS)) & allowed);

    uint32_t function = sf_spvgen_begin_guest(&gen, &frame, all_call);

    topic->emit(&gen);
    sf_spvgen_statements(&gen, 2);
    EMIT(&gen, SPV_OP_RETURN_VALUE, NULL, sf_spvgen_sum_results(&gen));
    sf_spvgen_declare_buffers(&gen);
    sf_spv_for_insts (entry, module, SF_SPV_ENTRY_POINTS)
        if (entry->count + gen.interface.count < SF_SPV_MAX_INSTRUCTION_WORDS)
            sf_spv_append_operands(module, entry, gen.interface.data, gen.interface.count);
    return function;
}
