/* The SPIR-V generator: draws a program's version, features and habits, then writes its entry point. */
#include "fuzzers/generate/spirv/faults/faults.h"

static const char *const feature_names[] = {
#define FEATURE(constant, name, ...) name,
#include "fuzzers/generate/spirv/features.def"
#undef FEATURE
};

static const struct {
    uint8_t share, minor_version;
    bool in_kernels;
    enum feature builds_on;
} features[] = {
#define FEATURE(constant, name, share, minor_version, in_kernels, builds_on) \
    {share, minor_version, in_kernels, WITH_##builds_on},
#include "fuzzers/generate/spirv/features.def"
#undef FEATURE
};

_Static_assert(WITH_ALWAYS < 8 * sizeof(sf_feature_set), "every feature needs a bit");

/* Many rules hold only for code that can be reached; the others lift rules, or add uses to what a fault declares. */
static const enum feature hiding_faults[] = {WITH_DEAD_BLOCKS,       WITH_EARLY_RETURNS, WITH_EARLY_EXITS,
                                             WITH_VARIABLE_POINTERS, WITH_BUILT_INS,     WITH_DEBUG_INFO,
                                             WITH_FRAGMENT_ENTRY};

/* A fragment shader could not share the functions that use these. */
static const enum feature only_for_compute[] = {WITH_WORKGROUP_VARIABLES, WITH_BUILT_INS, WITH_ATOMICS, WITH_BARRIERS,
                                                WITH_INVOCATIONS};

static uint32_t choose_version(struct sf_choices *choices, const struct sf_target_env *env)
{
    static const uint32_t minor_versions[] = {0, 0, 1, 2, 3, 3, 3, 4, 4, 5, 5, 5, 6, 6, 6};
    uint32_t version = SF_VERSION(1, SF_PICK(choices, minor_versions));

    return SF_MIN(version, env->spirv_version);
}

static void choose_features(struct generation *gen, const struct sf_generate_request *request)
{
    sf_feature_set without = request->without;

    if (request->options->env->api == SF_API_OPENGL)
        without |= SF_FEATURE(WITH_PUSH_CONSTANTS) | SF_FEATURE(WITH_DEBUG_INFO);

    for (size_t i = 0; request->fault && i < SF_COUNT(hiding_faults); i++)
        without |= SF_FEATURE(hiding_faults[i]);
    gen->features = SF_FEATURE(WITH_ALWAYS);
    for (unsigned i = 0; i < FEATURE_COUNT; i++) {
        bool is_drawn = chance(gen, features[i].share);

        if (is_drawn && !(without >> i & 1) && since(gen, features[i].minor_version) &&
            has(gen, features[i].builds_on) && (features[i].in_kernels || !gen->is_kernel))
            gen->features |= SF_FEATURE(i);
    }
    if (!has(gen, WITH_FRAGMENT_ENTRY))
        return;
    for (size_t i = 0; i < SF_COUNT(only_for_compute); i++)
        gen->features &= ~SF_FEATURE(only_for_compute[i]);
    gen->size /= 2;
}

static void choose_habits(struct generation *gen)
{
    static const uint32_t depths[] = {2, 3, 3, 4}, constant_shares[] = {10, 20, 20, 40};
    static const uint32_t unroll_shares[] = {0, 50, 50, 100};
    static const enum theme themes[] = {THEME_VALUES, THEME_VALUES, THEME_MEMORY, THEME_FLOW, THEME_FLOW, THEME_NONE};

    gen->theme = PICK(gen, themes);
    gen->expression_depth =
        gen->theme == THEME_VALUES || gen->theme == THEME_NONE ? PICK(gen, depths) : 1u + chance(gen, 30);
    gen->constant_share = PICK(gen, constant_shares);
    gen->unroll_share = PICK(gen, unroll_shares);
    gen->invocations = has(gen, WITH_INVOCATIONS) ? between(gen, 2, 4) : 1;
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
        DECLARE(gen, SPV_OP_MEMORY_MODEL, SPV_ADDRESSING_MODEL_LOGICAL, SPV_MEMORY_MODEL_GLSL450);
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
