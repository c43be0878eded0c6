/* The SPIR-V generator: draws a program's version, stage, features and habits, then writes its entry point. */
#include "fuzzers/generate/spirv/annotations.h"
#include "fuzzers/generate/spirv/faults/faults.h"
#include "fuzzers/generate/spirv/forms.h"
#include "fuzzers/generate/spirv/functions.h"
#include "fuzzers/generate/spirv/stages.h"
#include "fuzzers/generate/spirv/statements.h"
#include "fuzzers/generate/spirv/types.h"
#include "fuzzers/generate/spirv/values.h"

static const char *const feature_names[] = {
#define FEATURE(constant, name, ...) name,
#include "fuzzers/generate/spirv/features.def"
#undef FEATURE
};

enum trait {
    KERNELS = 1 << 0, /* an OpenCL kernel can have it too */
    VULKAN = 1 << 1,  /* OpenGL cannot */
    /* Many rules hold only for code that can be reached; other features lift rules, or clash with what a fault
       declares. */
    NO_FAULTS = 1 << 2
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

#define ALSO(name) SF_FEATURE(WITH_##name)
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
};
/* clang-format on */

static uint32_t choose_version(struct sf_choices *choices, const struct sf_target_env *env)
{
    static const uint32_t minor_versions[] = {0, 0, 1, 2, 3, 3, 3, 4, 4, 5, 5, 5, 6, 6, 6};
    uint32_t version = SF_VERSION(1, SF_PICK(choices, minor_versions));

    return SF_MIN(version, env->spirv_version);
}

static sf_feature_set allowed_features(const struct generation *gen, const struct sf_generate_request *request)
{
    uint32_t barred = (request->options->env->api == SF_API_OPENGL ? VULKAN : 0) | (request->fault ? NO_FAULTS : 0);
    sf_feature_set allowed = SF_FEATURE(WITH_ALWAYS);

    for (unsigned i = 0; i < FEATURE_COUNT; i++) {
        sf_feature_set needed = brings[i] | SF_FEATURE(features[i].builds_on);

        if (!(request->without & SF_FEATURE(i)) && !(needed & ~allowed) && since(gen, features[i].minor_version) &&
            !(features[i].traits & barred) && (features[i].traits & KERNELS || !gen->is_kernel))
            allowed |= SF_FEATURE(i);
    }
    return allowed;
}

static void choose_features(struct generation *gen, const struct sf_generate_request *request)
{
    sf_feature_set allowed = allowed_features(gen, request);

    gen->stage = sf_spvgen_choose_stage(gen, allowed);
    gen->features = SF_FEATURE(WITH_ALWAYS) | SF_FEATURE(gen->stage->feature);
    for (unsigned i = 0; i < FEATURE_COUNT; i++) {
        bool is_drawn = sf_chance(gen->choices, features[i].shares[gen->stage->profile]);

        if (has(gen, i) || (is_drawn && allowed & SF_FEATURE(i) && has(gen, features[i].builds_on)))
            gen->features |= SF_FEATURE(i) | brings[i];
    }
}

static void choose_habits(struct generation *gen)
{
    static const uint32_t depths[] = {2, 3, 3, 4};
    static const enum theme themes[] = {THEME_VALUES, THEME_VALUES, THEME_MEMORY, THEME_FLOW, THEME_FLOW, THEME_NONE};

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

static void declare_model(struct generation *gen)
{
    if (gen->is_kernel) {
        sf_spv_require_capability(gen->module, SPV_CAPABILITY_ADDRESSES);
        sf_spv_require_capability(gen->module, SPV_CAPABILITY_KERNEL);
        DECLARE(gen, SPV_OP_MEMORY_MODEL, SPV_ADDRESSING_MODEL_PHYSICAL32, SPV_MEMORY_MODEL_OPENCL);
    } else {
        sf_spv_require_capability(gen->module, SPV_CAPABILITY_SHADER);
        if (has(gen, WITH_DEVICE_ADDRESSES))
            sf_spv_require_capability(gen->module, SPV_CAPABILITY_PHYSICAL_STORAGE_BUFFER_ADDRESSES);
        DECLARE(gen, SPV_OP_MEMORY_MODEL,
                has(gen, WITH_DEVICE_ADDRESSES) ? SPV_ADDRESSING_MODEL_PHYSICAL_STORAGE_BUFFER64
                                                : SPV_ADDRESSING_MODEL_LOGICAL,
                SPV_MEMORY_MODEL_GLSL450);
    }
}

static void write_module(struct generation *gen, struct frame *frame)
{
    declare_model(gen);
    sf_spvgen_begin_main(gen, frame);
    while (frame->block && has_room(gen))
        sf_spvgen_statement(gen);
    if (gen->pending_fault)
        sf_spvgen_plant_fault(gen);
    sf_spvgen_end_main(gen);
    sf_spvgen_annotate(gen);
}

static struct sf_bytes encode(struct sf_arena *arena, struct generation *gen, const struct fault *fault)
{
    sf_u32_vec words = {0};

    if (fault && fault->edit_module)
        fault->edit_module(gen);

    struct sf_bytes binary = sf_spv_module_write(arena, gen->module);

    if (!fault || !fault->edit_words)
        return binary;
    sf_vec_append(gen->arena, &words, sf_spv_words_of(binary), binary.size / 4);
    fault->edit_words(gen, &words);
    return sf_copy_bytes(arena, sf_spv_bytes_of(&words));
}

static struct sf_bytes generate(struct sf_arena *arena, struct sf_choices *choices,
                                const struct sf_generate_request *request)
{
    const struct sf_options *options = request->options;
    const struct fault *fault = request->fault ? sf_spvgen_choose_fault(choices, request->fault, options) : NULL;
    uint32_t version = choose_version(choices, options->env);
    struct sf_arena scratch = {.heap = arena->heap};
    struct generation gen = {.arena = &scratch,
                             .choices = choices,
                             .options = options,
                             .is_kernel = options->env->api == SF_API_OPENCL,
                             .avoided = request->avoided,
                             .has_plain_names = request->plain_names,
                             .pending_fault = fault};
    struct frame frame;

    gen.module = sf_spv_module_create(&scratch, fault ? sf_spvgen_fault_version(fault, version) : version);
    gen.size = request->size ? request->size : between(&gen, 100, fault ? 200 : 600);

    /* The rest goes into closing open constructs, observing variables and annotations. */
    gen.size -= gen.size / 5;
    gen.fault_from = fault ? choose(&gen, gen.size) : 0;
    gen.policy = sf_spvgen_draw_policy(choices);
    choose_features(&gen, request);
    if (request->drawn)
        *request->drawn = gen.features & ~SF_FEATURE(WITH_ALWAYS);
    choose_habits(&gen);
    write_module(&gen, &frame);

    struct sf_bytes binary = encode(arena, &gen, fault);

    sf_arena_reset(&scratch);
    return binary;
}

const struct sf_generator sf_spirv_generator = {&sf_spirv_format,    feature_names, FEATURE_COUNT,
                                                sf_spvgen_can_break, generate,      sf_spvgen_list_forms,
                                                sf_spvgen_name_form};
