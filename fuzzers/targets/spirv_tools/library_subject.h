/* libSPIRV-Tools' optimizer as a subject. It goes by the command's name, so that the two share their signatures. */
#ifndef SF_TARGETS_SPIRV_TOOLS_LIBRARY_SUBJECT_H
#define SF_TARGETS_SPIRV_TOOLS_LIBRARY_SUBJECT_H

#include <stdio.h>
#include <stdlib.h>

#include "core/base/text.h"
#include "fuzzers/subjects/spirv_opt_passes.h"
#include "fuzzers/subjects/spirv_val.h"
#include "fuzzers/subjects/tool.h"
#include "fuzzers/system/backtrace.h"
#include "fuzzers/targets/spirv_tools/judge.h"
#include "fuzzers/targets/spirv_tools/optimizer.h"

struct sf_library {
    sf_string_vec offered;
    bool is_isolated; /* each run is in a fork, so that a crash or a hang is an outcome like any other */
};

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the sanitizers', where one is linked */
__attribute__((weak)) void __sanitizer_set_death_callback(void (*callback)(void));

static inline uint32_t *sf_library_run(const struct sf_trial *trial, size_t *count)
{
    *count = trial->program.bytes.size / 4;
    return sf_library_optimize(trial->options.env->name, trial->knobs.data, trial->knobs.count,
                               sf_spv_words_of(trial->program.bytes), count);
}

static inline int sf_library_run_in_fork(const void *trial)
{
    size_t count;

    /* Or the engine would take a crash of this copy for its own. */
    if (__sanitizer_set_death_callback)
        __sanitizer_set_death_callback(NULL);
    sf_backtrace_on_crash(true);

    uint32_t *words = sf_library_run(trial, &count);
    bool is_written = words && fwrite(words, 4, count, stdout) == count && fflush(stdout) == 0;

    free(words);
    return !is_written;
}

static inline void sf_library_compile(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                                      struct sf_compilation *compilation)
{
    const struct sf_library *library = subject->state;
    struct sf_bytes output = {0};

    compilation->tool = subject->kind->name;
    compilation->changes_meaning = !sf_spirv_opt_keeps_meaning(&trial->knobs);
    if (library->is_isolated) {
        struct sf_command command = {.timeout = subject->timeout, .call = sf_library_run_in_fork, .context = trial};

        sf_vec_push(arena, &command.words, compilation->tool);
        compilation->attempt = sf_attempt_of(arena, sf_process_run(arena, &command));
        output = sf_copy_bytes(arena, compilation->attempt.ending.out);
    } else {
        size_t count;
        uint32_t *words = sf_library_run(trial, &count);

        if (words)
            output = (struct sf_bytes){sf_copy(arena, words, count * 4), count * 4};
        else
            compilation->attempt = (struct sf_attempt){SF_ATTEMPT_REFUSED, "the optimizer declines"};
        free(words);
    }
    if (compilation->attempt.status == SF_ATTEMPT_DONE)
        compilation->module = (struct sf_program){&sf_spirv_format, output};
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

static inline bool sf_library_survey(struct sf_subject *subject, struct sf_arena *arena, uint32_t index,
                                     struct sf_trial *trial)
{
    const struct sf_library *library = subject->state;

    return sf_spirv_opt_survey(arena, &library->offered, index, trial->program.bytes, &trial->knobs);
}

static inline void sf_library_note_pass(void *flags, const char *name)
{
    sf_text_printf(flags, "--%s ", name);
}

static inline void sf_library_expand_pass(const struct sf_subject *subject, struct sf_arena *arena, const char *flag,
                                          sf_string_vec *passes)
{
    struct sf_text flags = {.arena = arena};

    (void)subject;
    if (!sf_starts_with(flag, "-O")) {
        sf_spirv_opt_expand(arena, flag, passes);
        return;
    }
    sf_library_list_passes(flag, sf_library_note_pass, &flags);
    sf_split_words(arena, sf_text_string(&flags), passes);
}

/* It needs neither opening nor closing. */
static inline struct sf_subject sf_library_subject(struct sf_arena *arena, struct sf_library *library, double timeout)
{
    static const struct sf_subject_kind kind = {.name = "spirv-opt",
                                                .format = "spirv",
                                                .compile = sf_library_compile,
                                                .survey = sf_library_survey,
                                                .expand_pass = sf_library_expand_pass,
                                                .validate = sf_library_validate};

    return (struct sf_subject){&kind, arena, .timeout = timeout, .compiler = kind.name, .state = library};
}

#endif
