/* The GPU generator: picks a target, a form and features, and plants a fault if one is asked for. */
#include "fuzzers/generate/generator.h"

#include "core/gpu/text.h"
#include "fuzzers/generate/gpu/faults.h"

static const char *const features[] = {
    "unallocated", "allocated", "registers-only", "control-flow",  "pseudo",     "encodings",
    "sdwa",        "dpp",       "salu",           "interpolation", "smem",       "ds",
    "buffers",     "images",    "flat",           "exports",       "dual-issue",
};

static const struct sf_gpu_fault no_fault = {{0}};

static const struct sf_gpu_fault *fault_for(const struct sf_rule *rule)
{
    return rule ? &sf_gpu_faults[rule - sf_gpu_rules] : &no_fault;
}

static bool suits(enum sf_gfx gfx, const struct sf_rule *rule, const struct sf_options *options)
{
    const struct sf_gpu_fault *fault = fault_for(rule);
    bool breaks_target = rule == &sf_gpu_rules[SF_GPU_RULE_TARGET_SUPPORTED];

    if ((options->gfx && options->gfx != gfx) || gfx < fault->first_gfx || (fault->last_gfx && gfx > fault->last_gfx))
        return false;
    if (fault->wave && options->wave)
        return options->wave == fault->wave;
    if (breaks_target)
        return options->wave != 64;
    return options->wave != 32 || gfx >= SF_GFX10;
}

static unsigned list_levels(const struct sf_rule *rule, const struct sf_options *options, enum sf_gfx *suitable)
{
    unsigned count = 0;

    for (size_t i = 0; i < SF_GPU_LEVEL_COUNT; i++)
        if (suits(sf_gpu_levels[i], rule, options))
            suitable[count++] = sf_gpu_levels[i];
    return count;
}

static bool can_break(const struct sf_rule *rule, const struct sf_options *options)
{
    enum sf_gfx suitable[SF_GPU_LEVEL_COUNT];

    return list_levels(rule, options, suitable) > 0;
}

/* A target with no valid programs, such as wave32 on GFX9, gets those of wave64 under the header that was asked for. */
static struct sf_gpu_program choose_target(struct sf_choices *choices, const struct sf_generate_request *request)
{
    enum sf_gfx suitable[SF_GPU_LEVEL_COUNT] = {request->options->gfx};
    unsigned count = list_levels(request->fault, request->options, suitable);
    struct sf_gpu_program program = {suitable[sf_choose(choices, count)], 64};

    if (fault_for(request->fault)->wave)
        program.wave = fault_for(request->fault)->wave;
    else if (program.gfx >= SF_GFX10 && (request->options->wave || !request->options->gfx))
        program.wave = request->options->wave ? request->options->wave : 32u << sf_choose(choices, 2);
    return program;
}

static uint32_t choose_features(struct sf_choices *choices, const struct sf_generate_request *request)
{
    uint32_t possible = fault_for(request->fault)->forms ? fault_for(request->fault)->forms : SF_GPU_FORMS;
    uint32_t forms = possible & ~request->without ? possible & ~request->without : possible;
    unsigned form = sf_choose(choices, 3);
    uint32_t chosen = 0;

    while (!(forms >> form & 1))
        form = (form + 1) % 3;
    for (unsigned i = 3; i < SF_COUNT(features); i++)
        chosen |= sf_chance(choices, 1u << i == SF_GPU_WITH_ENCODINGS ? 30 : 75) ? 1u << i : 0;
    return (chosen & ~(uint32_t)request->without) | 1u << form;
}

/* A fault can read back as another: with no operand before it, the export target `null` is a register. */
static bool shows_fault(struct sf_arena *scratch, struct sf_bytes text, const struct sf_generate_request *request)
{
    struct sf_report report = {.arena = scratch, .terse = true};

    sf_gpu_format.check(text, request->options, &report);
    return sf_report_breaks(&report, request->fault);
}

static struct sf_bytes generate(struct sf_arena *arena, struct sf_choices *choices,
                                const struct sf_generate_request *request)
{
    /* Far more than any rule needs: the hardest succeeds about one time in ten. */
    enum { ATTEMPTS = 5000 };
    struct sf_text text = {.arena = arena};

    for (unsigned attempt = 0; !text.count; attempt++) {
        struct sf_arena scratch = {.heap = arena->heap};
        struct sf_gpu_program program = choose_target(choices, request);
        uint32_t chosen = choose_features(choices, request);
        uint32_t size = request->size ? request->size : sf_choose_between(choices, 10, 200);

        sf_gpu_build(&scratch, choices, &program, chosen, size, fault_for(request->fault)->subject);
        if (!request->fault || attempt >= ATTEMPTS ||
            sf_gpu_plant_fault(&scratch, choices, &program, request->fault - sf_gpu_rules)) {
            program.gfx = request->options->gfx ? request->options->gfx : program.gfx;
            program.wave = request->options->wave ? request->options->wave : program.wave;

            struct sf_bytes written = sf_gpu_write(&scratch, &program, 1);

            if (!request->fault || attempt >= ATTEMPTS || shows_fault(&scratch, written, request))
                sf_text_append(&text, written.data, written.size);
        }
        sf_arena_reset(&scratch);
    }
    return sf_text_bytes(&text);
}

const struct sf_generator sf_gpu_generator = {&sf_gpu_format, features, SF_COUNT(features), can_break, generate};
