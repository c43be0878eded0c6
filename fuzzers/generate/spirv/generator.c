/* The SPIR-V generator: draws a program's version, stage, features and habits, then writes its entry point. */
#include "fuzzers/generate/spirv/annotations.h"
#include "fuzzers/generate/spirv/block_order.h"
#include "fuzzers/generate/spirv/faults/faults.h"
#include "fuzzers/generate/spirv/forms.h"
#include "fuzzers/generate/spirv/functions.h"
#include "fuzzers/generate/spirv/habits.h"
#include "fuzzers/generate/spirv/stages.h"
#include "fuzzers/generate/spirv/statements.h"

/* Default sizes, in instructions. The last is summed over the invocations, which is what the interpreter pays for. */
enum { SMALLEST = 100, LARGEST = 600, LARGEST_WITH_FAULT = 200, MOST_IN_WORKGROUP = 14000 };

static const char *const feature_names[] = {
#define FEATURE(constant, name, ...) name,
#include "fuzzers/generate/spirv/features.def"
#undef FEATURE
};

static uint32_t choose_version(struct sf_choices *choices, const struct sf_target_env *env)
{
    static const uint32_t minor_versions[] = {0, 0, 1, 2, 3, 3, 3, 4, 4, 5, 5, 5, 6, 6, 6};
    uint32_t version = SF_VERSION(1, SF_PICK(choices, minor_versions));

    return SF_MIN(version, env->spirv_version);
}

static void declare_model(struct generation *gen)
{
    if (gen->is_kernel) {
        sf_spv_require_capability(gen->module, SPV_CAPABILITY_ADDRESSES);
        sf_spv_require_capability(gen->module, SPV_CAPABILITY_KERNEL);
        DECLARE(gen, SPV_OP_MEMORY_MODEL, SPV_ADDRESSING_MODEL_PHYSICAL32, SPV_MEMORY_MODEL_OPENCL);
    } else {
        sf_spv_require_capability(gen->module, SPV_CAPABILITY_SHADER);
        if (has(gen, WITH_DEVICE_ADDRESSES) && !since(gen, 5))
            sf_spv_require_extension(gen->module, "SPV_KHR_physical_storage_buffer");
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
    sf_spv_for_insts (inst, gen->module, SF_SPV_FUNCTIONS)
        if (inst->opcode == SPV_OP_FUNCTION && has(gen, WITH_BLOCK_ORDER))
            sf_spvgen_shuffle_blocks(gen->module, gen->choices, inst);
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
    gen.size = request->size ? request->size : between(&gen, SMALLEST, fault ? LARGEST_WITH_FAULT : LARGEST);

    /* The rest goes into closing open constructs, observing variables and annotations. */
    gen.size -= gen.size / 5;
    gen.fault_from = fault ? choose(&gen, gen.size) : 0;
    gen.policy = sf_spvgen_draw_policy(choices);

    sf_feature_set allowed = sf_spvgen_allowed_features(&gen, request->without, request->fault);

    gen.stage = sf_spvgen_choose_stage(&gen, allowed);
    sf_spvgen_choose_habits(&gen, allowed, SF_FEATURE(gen.stage->feature));
    if (request->drawn)
        *request->drawn = gen.features & ~SF_FEATURE(WITH_ALWAYS);
    if (!request->size)
        gen.size = SF_MIN(gen.size, SF_MAX(MOST_IN_WORKGROUP / gen.invocations, SMALLEST));
    write_module(&gen, &frame);

    struct sf_bytes binary = encode(arena, &gen, fault);

    sf_arena_reset(&scratch);
    return binary;
}

const struct sf_generator sf_spirv_generator = {&sf_spirv_format,    feature_names, FEATURE_COUNT,
                                                sf_spvgen_can_break, generate,      sf_spvgen_list_forms,
                                                sf_spvgen_name_form};
