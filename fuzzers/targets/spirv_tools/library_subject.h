/* libSPIRV-Tools' optimizer as a subject in this process. It needs no opening. */
#ifndef SF_TARGETS_SPIRV_TOOLS_LIBRARY_SUBJECT_H
#define SF_TARGETS_SPIRV_TOOLS_LIBRARY_SUBJECT_H

#include <stdlib.h>

#include "fuzzers/judge/judge.h"
#include "fuzzers/subjects/spirv_opt_passes.h"
#include "fuzzers/subjects/spirv_val.h"
#include "fuzzers/targets/spirv_tools/judge.h"
#include "fuzzers/targets/spirv_tools/optimizer.h"

static inline void sf_library_compile(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                                      struct sf_compilation *compilation)
{
    size_t count = trial->program.bytes.size / 4;
    uint32_t *words = sf_library_optimize(trial->options.env->name, trial->knobs.data, trial->knobs.count,
                                          sf_spv_words_of(trial->program.bytes), &count);

    compilation->tool = subject->kind->name;
    compilation->changes_meaning = !sf_spirv_opt_keeps_meaning(&trial->knobs);
    if (words)
        compilation->module = (struct sf_program){&sf_spirv_format, {sf_copy(arena, words, count * 4), count * 4}};
    else
        compilation->attempt = (struct sf_attempt){SF_ATTEMPT_REFUSED, "the optimizer declines"};
    free(words);
}

static inline struct sf_opinion sf_library_validate(struct sf_subject *subject, struct sf_arena *arena,
                                                    const struct sf_trial *module, bool specialized)
{
    struct sf_trial asked = {module->program, module->options};
    struct sf_opinion opinion = {.is_outdated = sf_spirv_val_is_outdated(spvSoftwareVersionString()),
                                 .asking.tool = "libSPIRV-Tools"};
    struct sf_judge judge;

    if (specialized) {
        asked.knobs = sf_spirv_opt_freezing(arena);
        sf_library_compile(subject, arena, &asked, &opinion.asking);
        asked.program = opinion.asking.module;
    }
    if (!asked.program.format || !sf_judge_open(&judge, &asked.options))
        return opinion;
    opinion.asking.attempt.message = sf_judge_objection(arena, &judge, asked.program.bytes);
    opinion.verdict = opinion.asking.attempt.message ? SF_OPINION_INVALID : SF_OPINION_VALID;
    sf_judge_close(&judge);
    return opinion;
}

/* The program must be valid. */
static inline struct sf_outcome sf_judge_library(struct sf_arena *arena, const struct sf_trial *trial)
{
    static const struct sf_subject_kind kind = {
        .name = "spirv-opt", .format = "spirv", .compile = sf_library_compile, .validate = sf_library_validate};

    return sf_judge(&(struct sf_subject){&kind, arena}, arena, trial);
}

#endif
