/* The spirv-opt subject's trial, on the library instead of the command. */
#ifndef SF_TARGETS_SPIRV_TOOLS_OPTIMIZE_AND_COMPARE_H
#define SF_TARGETS_SPIRV_TOOLS_OPTIMIZE_AND_COMPARE_H

#include <stdlib.h>

#include "fuzzers/oracles/optimized.h"
#include "fuzzers/oracles/spirv_opt_passes.h"
#include "fuzzers/targets/spirv_tools/judge.h"
#include "fuzzers/targets/spirv_tools/optimizer.h"

static inline bool sf_library_rejects(struct sf_arena *arena, const struct sf_options *options, struct sf_bytes binary)
{
    struct sf_judge judge;

    if (!sf_judge_open(&judge, options))
        return false;

    bool rejects = sf_judge_objection(arena, &judge, binary) != NULL;

    sf_judge_close(&judge);
    return rejects;
}

/* The program must be valid. */
static inline struct sf_outcome sf_optimize_and_compare(struct sf_arena *arena, const struct sf_trial *trial)
{
    size_t count = trial->program.bytes.size / 4;
    uint32_t *words = sf_library_optimize(trial->options.env->name, trial->passes.data, trial->passes.count,
                                          sf_spv_words_of(trial->program.bytes), &count);
    struct sf_outcome outcome = {.refused = !words, .cause = ""};

    if (!words)
        return outcome;
    outcome.output = sf_copy_bytes(arena, (struct sf_bytes){(const uint8_t *)words, count * 4});
    free(words);

    enum sf_verdict verdict = sf_judge_output_validity(arena, "the optimizer", trial, &outcome);

    if (verdict == SF_VALID && sf_spirv_opt_keeps_meaning(&trial->passes))
        sf_judge_output_meaning(arena, "the optimizer", trial, &outcome);
    if (verdict == SF_INVALID && !sf_library_rejects(arena, &trial->options, outcome.output))
        outcome.failure = SF_FAILURE_NONE;
    return outcome;
}

#endif
