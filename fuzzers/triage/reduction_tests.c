/* The kinds of test. A broken rule is not among them, since the engine checks every candidate anyway. */
#include <regex.h>

#include "core/base/text.h"
#include "fuzzers/system/files.h"
#include "fuzzers/triage/baseline.h"
#include "fuzzers/triage/reduction.h"

static void add_test(struct sf_reduction *reduction, struct sf_reduction_test test)
{
    reduction->is_slow |= test.is_slow;
    sf_vec_push(reduction->arena, &reduction->tests, test);
}

struct patterns {
    sf_string_vec sources;
    regex_t *compiled;
};

static enum sf_test_outcome judge_patterns(struct sf_reduction *reduction, void *state, struct sf_arena *arena,
                                           struct sf_program candidate)
{
    const struct patterns *patterns = state;
    struct sf_bytes rest = sf_program_text(arena, candidate);
    sf_string_vec lines = {0};

    for (struct sf_bytes line; sf_next_line(&rest, &line);)
        sf_vec_push(arena, &lines, sf_copy(arena, line.data, line.size));
    for (uint32_t i = 0; i < patterns->sources.count; i++) {
        uint32_t line = 0;

        while (line < lines.count && regexec(&patterns->compiled[i], lines.data[line], 0, NULL, 0) != 0)
            line++;
        if (line == lines.count)
            return sf_reduction_because(reduction, SF_TEST_UNINTERESTING, "no line matches '%s'",
                                        patterns->sources.data[i]);
    }
    return SF_TEST_INTERESTING;
}

static void close_patterns(void *state, bool in_worker __attribute__((unused)))
{
    struct patterns *patterns = state;

    for (uint32_t i = 0; i < patterns->sources.count; i++)
        regfree(&patterns->compiled[i]);
}

const char *sf_reduction_keep_patterns(struct sf_reduction *reduction, const sf_string_vec *sources)
{
    struct patterns *patterns = SF_NEW(reduction->arena, struct patterns);

    patterns->compiled = SF_NEW_ARRAY(reduction->arena, regex_t, sources->count);
    add_test(reduction, (struct sf_reduction_test){patterns, .judge = judge_patterns, .close = close_patterns});
    sf_vec_for (source, sources) {
        regex_t *compiled = &patterns->compiled[patterns->sources.count];
        int error = regcomp(compiled, *source, REG_EXTENDED | REG_NOSUB);
        char message[200];

        if (error) {
            regerror(error, compiled, message, sizeof message);
            return sf_printf(reduction->arena, "cannot use '%s': %s", *source, message);
        }
        sf_vec_push(reduction->arena, &patterns->sources, *source);
    }
    return NULL;
}

static enum sf_test_outcome judge_failure(struct sf_reduction *reduction, void *state, struct sf_arena *arena,
                                          struct sf_program candidate)
{
    const struct sf_case *failing = state;
    struct sf_trial trial = failing->trial;

    trial.program = candidate;

    struct sf_outcome outcome = sf_judge(failing->subject, arena, &trial);

    if (outcome.error)
        return sf_reduction_because(reduction, SF_TEST_ERROR, "%s", outcome.error);
    if (sf_same_failure(&failing->outcome, &outcome))
        return SF_TEST_INTERESTING;
    if (outcome.refused)
        return sf_reduction_because(reduction, SF_TEST_UNINTERESTING, "%s refuses it cleanly", failing->subject->value);
    return sf_reduction_because(reduction, SF_TEST_UNINTERESTING, "%s %s", failing->subject->value,
                                outcome.failure ? "fails in another way" : "shows no failure");
}

static const char *reopen_subject(struct sf_reduction *reduction, void *state)
{
    struct sf_subject *subject = ((struct sf_case *)state)->subject;

    return sf_subject_open_build(subject, reduction->arena, subject->option, subject->value, subject->tool,
                                 subject->timeout);
}

static bool drop_knobs(struct sf_reduction *reduction, void *state, struct sf_program program)
{
    struct sf_case *failing = state, smaller = *failing;

    smaller.trial.program = program;
    sf_case_drop_knobs(reduction->arena, &smaller);
    if (smaller.trial.knobs.count == failing->trial.knobs.count)
        return false;
    *failing = smaller;
    return true;
}

static void close_subject(void *state, bool in_worker)
{
    if (in_worker)
        sf_subject_close(((struct sf_case *)state)->subject);
}

void sf_reduction_keep_failure(struct sf_reduction *reduction, struct sf_case *failing)
{
    add_test(reduction, (struct sf_reduction_test){failing, .is_slow = true, .judge = judge_failure, reopen_subject,
                                                   drop_knobs, close_subject});
}

struct regression {
    const struct sf_case *failing;
    struct sf_subject *baseline;
};

static enum sf_test_outcome judge_regression(struct sf_reduction *reduction, void *state, struct sf_arena *arena,
                                             struct sf_program candidate)
{
    const struct regression *regression = state;
    struct sf_case smaller = *regression->failing;
    const char *error;

    smaller.trial.program = candidate;
    if (!sf_baseline_fails(regression->baseline, arena, &smaller, &error))
        return SF_TEST_INTERESTING;
    return error ? sf_reduction_because(reduction, SF_TEST_ERROR, "%s", error)
                 : sf_reduction_because(reduction, SF_TEST_UNINTERESTING, "the baseline fails too");
}

void sf_reduction_keep_regression(struct sf_reduction *reduction, const struct sf_case *failing,
                                  struct sf_subject *baseline)
{
    struct regression *regression = SF_NEW(reduction->arena, struct regression);

    *regression = (struct regression){failing, baseline};
    add_test(reduction, (struct sf_reduction_test){regression, .is_slow = true, .judge = judge_regression});
}

struct command_test {
    struct sf_command command;
    const char *name;
};

static const char *place_candidate(struct sf_reduction *reduction, void *state)
{
    struct command_test *test = state;
    const char *folder, *error = sf_make_scratch_folder(reduction->arena, &folder);

    if (!error)
        sf_vec_last(&test->command.words) = sf_path(reduction->arena, folder, test->name);
    return error;
}

static enum sf_test_outcome judge_command(struct sf_reduction *reduction, void *state, struct sf_arena *arena,
                                          struct sf_program candidate)
{
    const struct sf_command *command = &((struct command_test *)state)->command;
    const char *name = command->words.data[0];
    const char *error =
        sf_write_scratch_file(arena, sf_vec_last(&command->words), sf_reduction_file_of(reduction, arena, candidate));

    if (error)
        return sf_reduction_because(reduction, SF_TEST_ERROR, "%s", error);

    struct sf_process_result result = sf_process_run(arena, command);

    switch (result.ending) {
    case SF_NOT_RUN:
        return sf_reduction_because(reduction, SF_TEST_ERROR, "%s", result.error);
    case SF_TIMED_OUT:
        return sf_reduction_because(reduction, SF_TEST_UNINTERESTING,
                                    "%s ran for more than the --timeout of %g seconds", name, command->timeout);
    case SF_OVER_MEMORY:
        return sf_reduction_because(reduction, SF_TEST_UNINTERESTING, "%s took too much memory", name);
    case SF_SIGNALLED:
        return sf_reduction_because(reduction, SF_TEST_UNINTERESTING,
                                    "%s died of %s; to keep a crash, give it as --consumer 'CMD {in}'", name,
                                    sf_signal_name(arena, result.status));
    default:
        if (sf_could_not_start(&result))
            return sf_reduction_because(reduction, SF_TEST_ERROR, "%s could not start a program (exit status %d): %.*s",
                                        name, result.status, (int)strcspn((const char *)result.err.data, "\n"),
                                        result.err.data);
        return result.status ? sf_reduction_because(reduction, SF_TEST_UNINTERESTING, "%s exits with status %d, not 0",
                                                    name, result.status)
                             : SF_TEST_INTERESTING;
    }
}

const char *sf_reduction_keep_command(struct sf_reduction *reduction, const sf_string_vec *words, const char *name,
                                      double timeout)
{
    struct command_test *test = SF_NEW(reduction->arena, struct command_test);

    *test = (struct command_test){{.timeout = timeout}, name};
    sf_vec_append(reduction->arena, &test->command.words, words->data, words->count);
    sf_vec_push(reduction->arena, &test->command.words, NULL);
    add_test(reduction,
             (struct sf_reduction_test){test, .is_slow = true, .reads_file = true, judge_command, place_candidate});
    return place_candidate(reduction, test);
}
