#include "fuzzers/triage/admission.h"

#include "core/spirv/module.h"

enum { FUEL = 200000 };

static sf_u32_vec stages_of(struct sf_arena *arena, struct sf_bytes binary)
{
    const struct sf_spv_module *module = sf_spv_module_read(arena, binary);
    sf_u32_vec stages = {0};

    if (!module)
        return stages;
    sf_spv_for_insts (inst, module, SF_SPV_ENTRY_POINTS)
        sf_vec_push(arena, &stages, sf_spv_operand(inst, 0));
    return stages;
}

static enum sf_exec_outcome run(struct sf_arena *arena, const struct sf_reference *reference, enum sf_input_kind kind)
{
    struct sf_launch launch = sf_reference_inputs(arena, reference, kind);

    return sf_reference_run(arena, reference, &launch, &(struct sf_exec_options){FUEL}).outcome;
}

static const struct sf_target_env *oldest_vulkan(struct sf_arena *arena, struct sf_program program,
                                                 struct sf_options options)
{
    static const char *const names[] = {"vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3", "vulkan1.4"};

    for (size_t i = 0; i < SF_COUNT(names); i++) {
        options.env = sf_target_env_find(names[i]);
        if (sf_program_verdict(arena->heap, program, &options) == SF_VALID)
            return options.env;
    }
    return NULL;
}

struct sf_admission sf_admission_of(struct sf_arena *arena, struct sf_program original,
                                    const struct sf_options *options)
{
    struct sf_admission admission = {.vulkan = *options};

    admission.applies =
        original.format == &sf_spirv_format && sf_program_verdict(arena->heap, original, options) != SF_INVALID;
    if (!admission.applies)
        return admission;
    /* The reducer itself holds candidates to an environment that the user named. */
    admission.vulkan.env = options->env_given ? NULL : oldest_vulkan(arena, original, *options);
    admission.stages = stages_of(arena, original.bytes);

    const struct sf_reference *reference = sf_reference_prepare(arena, original.bytes, NULL);

    for (enum sf_input_kind kind = 0; kind < SF_INPUT_KINDS && !reference->refusal; kind++) {
        enum sf_exec_outcome outcome = run(arena, reference, kind);

        admission.finishing += outcome == SF_EXEC_FINISHED;
        admission.ending += outcome != SF_EXEC_OUT_OF_FUEL;
    }
    return admission;
}

static bool keeps_stages(const sf_u32_vec *original, sf_u32_vec kept)
{
    bool keeps = kept.count || !original->count;

    sf_vec_for (stage, &kept) {
        bool was_there = false;

        sf_vec_for (other, original)
            was_there |= *other == *stage;
        keeps &= was_there;
    }
    return keeps;
}

/* Buffers get other values as they lose members, so a candidate need not finish on the very same kinds of input. */
static bool behaves(struct sf_arena *arena, const struct sf_admission *admission, struct sf_bytes candidate)
{
    const struct sf_reference *reference = sf_reference_prepare(arena, candidate, NULL);
    unsigned unfinished = 0, endless = 0;

    if (reference->refusal)
        return !admission->finishing;
    for (enum sf_input_kind kind = 0; kind < SF_INPUT_KINDS; kind++) {
        enum sf_exec_outcome outcome = run(arena, reference, kind);

        unfinished += outcome != SF_EXEC_FINISHED;
        endless += outcome == SF_EXEC_OUT_OF_FUEL;
        if (unfinished > SF_INPUT_KINDS - admission->finishing || endless > SF_INPUT_KINDS - admission->ending)
            return false;
    }
    return true;
}

bool sf_admits(struct sf_arena *arena, const struct sf_admission *admission, struct sf_program candidate)
{
    return !admission->applies ||
           (keeps_stages(&admission->stages, stages_of(arena, candidate.bytes)) &&
            (!admission->vulkan.env || sf_program_verdict(arena->heap, candidate, &admission->vulkan) == SF_VALID) &&
            (!admission->ending || behaves(arena, admission, candidate.bytes)));
}
