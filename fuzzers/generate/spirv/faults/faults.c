/* Finding the ways to break a rule under given options. */
#include "fuzzers/generate/spirv/faults/faults.h"

#define MISFIT(first, last, part) .misfit = {SPV_OP_##first, SPV_OP_##last, false, MISFIT_##part}
#define GLSL_MISFIT(part) .misfit = {SPV_GLSL_ROUND, SPV_GLSL_N_CLAMP, true, MISFIT_##part}

/* clang-format off */
static const struct fault faults[] = {
#include "fuzzers/generate/spirv/faults/flow.def"
#include "fuzzers/generate/spirv/faults/memory.def"
#include "fuzzers/generate/spirv/faults/module.def"
#include "fuzzers/generate/spirv/faults/values.def"
};
/* clang-format on */

/* The most that one instruction can list, with room for its other words. */
enum { LARGEST_LIMIT = 30000 };

static uint32_t oldest_version(const struct fault *fault)
{
    return SF_VERSION(1, fault->conditions >> SINCE_SHIFT & 0xf);
}

static bool serves(const struct fault *fault, const struct sf_rule *rule, const struct sf_options *options)
{
    enum sf_api api = options->env->api;
    uint32_t largest = fault->limit == SF_MAX_ID_BOUND ? UINT32_MAX - 1 : LARGEST_LIMIT;

    if (strcmp(fault->rule, rule->id) != 0 || (api != SF_API_UNIVERSAL && api != SF_API_VULKAN))
        return false;
    return !(fault->conditions & (api == SF_API_VULKAN ? OUTSIDE_VULKAN : IN_VULKAN)) &&
           !(fault->conditions & UNLESS(options->flags)) && oldest_version(fault) <= options->env->spirv_version &&
           (!fault->exceed || options->limits[fault->limit] <= largest);
}

bool sf_spvgen_can_break(const struct sf_rule *rule, const struct sf_options *options)
{
    for (size_t i = 0; i < SF_COUNT(faults); i++)
        if (serves(&faults[i], rule, options))
            return true;
    return false;
}

const struct fault *sf_spvgen_choose_fault(struct sf_choices *choices, const struct sf_rule *rule,
                                           const struct sf_options *options)
{
    const struct fault *chosen = NULL;
    uint32_t seen = 0;

    for (size_t i = 0; i < SF_COUNT(faults); i++)
        if (serves(&faults[i], rule, options) && sf_choose(choices, ++seen) == 0)
            chosen = &faults[i];
    return chosen;
}

uint32_t sf_spvgen_fault_version(const struct fault *fault, uint32_t version)
{
    uint32_t too_new = fault->conditions >> BEFORE_SHIFT & 0xf;

    if (too_new)
        version = SF_MIN(version, SF_VERSION(1, too_new - 1));
    return SF_MAX(version, oldest_version(fault));
}

void sf_spvgen_plant_fault(struct generation *gen)
{
    const struct fault *fault = gen->pending_fault;

    if (fault->conditions & AT_TOP_LEVEL && (gen->frame->nesting || gen->frame->call_depth))
        return;
    gen->pending_fault = NULL;
    gen->expression = (struct expression){.tolerance = RISK_LIKELY};
    if (fault->snippet)
        sf_spvgen_plant_snippet(gen, fault->snippet);
    else if (fault->misfit.last)
        sf_spvgen_plant_misfit(gen, fault->misfit);
    else if (fault->exceed)
        fault->exceed(gen, gen->options->limits[fault->limit]);
}
