/* The kinds of test that `reduce` takes. --rule is not among them, since the engine checks every candidate anyway. */
#include <regex.h>

#include "cli/reduce.h"
#include "core/base/text.h"
#include "fuzzers/system/clock.h"
#include "fuzzers/system/files.h"

enum sf_test_outcome reduce_because(struct reduction *reduction, enum sf_test_outcome outcome, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(reduction->why, sizeof reduction->why, format, arguments);
    va_end(arguments);
    return outcome;
}

struct patterns {
    sf_string_vec sources;
    regex_t *compiled;
};

static void *open_patterns(struct reduction *reduction)
{
    struct cli *cli = reduction->cli;
    struct patterns *patterns = SF_NEW(cli->arena, struct patterns);

    patterns->sources = cli_values(cli, "--match");
    if (!patterns->sources.count)
        return NULL;
    sf_vec_append(cli->arena, &patterns->sources, cli->arguments.data + 1, cli->arguments.count - 1);
    patterns->compiled = SF_NEW_ARRAY(cli->arena, regex_t, patterns->sources.count);
    for (uint32_t i = 0; i < patterns->sources.count; i++) {
        int error = regcomp(&patterns->compiled[i], patterns->sources.data[i], REG_EXTENDED | REG_NOSUB);
        char message[200];

        if (error) {
            regerror(error, &patterns->compiled[i], message, sizeof message);
            cli_usage_error(cli, "--match cannot use '%s': %s", patterns->sources.data[i], message);
        }
    }
    return patterns;
}

static enum sf_test_outcome judge_patterns(struct reduction *reduction, void *state, struct sf_arena *arena,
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
            return reduce_because(reduction, SF_TEST_UNINTERESTING, "no line matches '%s'", patterns->sources.data[i]);
    }
    return SF_TEST_INTERESTING;
}

static void close_patterns(void *state)
{
    struct patterns *patterns = state;

    for (uint32_t i = 0; i < patterns->sources.count; i++)
        regfree(&patterns->compiled[i]);
}

struct subject_test {
    struct sf_subject subject;
    struct sf_trial trial;
    struct sf_outcome wanted;
};

static void *open_subject(struct reduction *reduction)
{
    struct cli *cli = reduction->cli;

    if (!cli->subject_option)
        return NULL;

    struct subject_test *test = SF_NEW(cli->arena, struct subject_test);

    cli_open_subject(cli, &test->subject);
    sf_subject_adjust_options(&test->subject, &cli->options);
    return test;
}

static enum sf_test_outcome judge_subject(struct reduction *reduction, void *state, struct sf_arena *arena,
                                          struct sf_program candidate)
{
    struct subject_test *test = state;
    struct sf_outcome outcome;

    if (test->wanted.failure) {
        test->trial.program = candidate;
        outcome = sf_subject_judge(&test->subject, arena, &test->trial);
    } else {
        test->trial = cli_trial(reduction->cli, candidate);
        outcome = test->wanted = sf_subject_find_failure(&test->subject, reduction->cli->arena, &test->trial);
        sf_subject_keep_runnable(&test->subject, reduction->cli->arena, &test->trial, &test->wanted);
        reduction->cli->options = test->trial.options;
    }
    if (outcome.error)
        return reduce_because(reduction, SF_TEST_ERROR, "%s", outcome.error);
    if (sf_same_failure(&test->wanted, &outcome))
        return SF_TEST_INTERESTING;
    return reduce_because(reduction, SF_TEST_UNINTERESTING, "%s %s", test->subject.value,
                          outcome.failure   ? "fails in another way"
                          : outcome.refused ? "refuses it cleanly"
                                            : "shows no failure");
}

static const char *reopen_subject(struct reduction *reduction, void *state)
{
    struct sf_subject *subject = &((struct subject_test *)state)->subject;

    return sf_subject_open(subject, reduction->cli->arena, subject->option, subject->value, subject->timeout);
}

static bool shorten_passes(struct reduction *reduction, void *state, struct sf_program program)
{
    struct subject_test *test = state;
    uint32_t count = test->trial.passes.count;

    test->trial.program = program;
    sf_subject_reduce_passes(&test->subject, reduction->cli->arena, &test->trial, &test->wanted);
    return test->trial.passes.count < count;
}

/* Looks inside a flag such as -O. The reduced case often needs only one of its passes. */
static const char *pass_to_blame(struct subject_test *test, struct sf_arena *arena, struct sf_program program)
{
    struct sf_trial trial = test->trial;
    struct sf_outcome outcome = test->wanted;

    if (!test->subject.kind->isolate || sf_interrupted())
        return NULL;
    trial.program = program;
    test->subject.kind->isolate(&test->subject, arena, &trial, &outcome);
    if (trial.passes.count != 1 || trial.passes.data == test->trial.passes.data)
        return NULL;
    trial.program = program;
    outcome = sf_subject_judge(&test->subject, arena, &trial);
    return sf_same_failure(&test->wanted, &outcome) ? trial.passes.data[0] : NULL;
}

static void describe_subject(const struct reduction *reduction, void *state, struct sf_program result)
{
    struct subject_test *test = state;
    struct sf_arena *arena = reduction->cli->arena;
    const char *pass = pass_to_blame(test, arena, result);
    sf_string_vec words = {0};

    sf_vec_push(arena, &words, test->subject.option);
    sf_vec_push(arena, &words, test->subject.value);
    if (test->trial.passes.count) {
        sf_vec_push(arena, &words, "--passes");
        sf_vec_push(arena, &words, sf_join(arena, &test->trial.passes, " "));
    }
    sf_options_to_words(arena, &test->trial.options, false, &words);
    fprintf(stderr, "kept the %s failure under %s\n", sf_failure_name(test->wanted.failure),
            sf_shell_line(arena, &words));
    if (pass)
        fprintf(stderr, "the pass %s alone is enough\n", pass);
}

static void close_subject(void *state)
{
    sf_subject_close(&((struct subject_test *)state)->subject);
}

struct command_test {
    struct sf_command command;
    const char *name; /* of the candidate's file, since tools go by its extension */
};

static const char *place_candidate(struct reduction *reduction, void *state)
{
    struct command_test *test = state;
    const char *folder, *error = sf_make_scratch_folder(reduction->cli->arena, &folder);

    if (!error)
        sf_vec_last(&test->command.words) = sf_path(reduction->cli->arena, folder, test->name);
    return error;
}

static void *open_command(struct reduction *reduction)
{
    struct cli *cli = reduction->cli;
    const struct sf_format *format = reduction->input.program.format;

    if (!cli->trailing.count)
        return NULL;

    struct command_test *test = SF_NEW(cli->arena, struct command_test);

    test->name = sf_base_name(reduction->path);
    if (strcmp(reduction->path, "-") == 0)
        test->name = sf_printf(cli->arena, "candidate.%s",
                               reduction->input.is_text ? format->text_extension : format->extension);
    test->command.timeout = cli_seconds(cli, "--timeout", SF_DEFAULT_TIMEOUT);
    sf_vec_append(cli->arena, &test->command.words, cli->trailing.data, cli->trailing.count);
    sf_vec_push(cli->arena, &test->command.words, NULL);
    cli_must(place_candidate(reduction, test));
    return test;
}

static enum sf_test_outcome judge_command(struct reduction *reduction, void *state, struct sf_arena *arena,
                                          struct sf_program candidate)
{
    /* How a shell says that it could not start a program. */
    enum { NOT_EXECUTABLE = 126, NOT_FOUND = 127 };
    const struct sf_command *command = &((struct command_test *)state)->command;
    const char *name = command->words.data[0];
    const char *error =
        sf_write_scratch_file(arena, sf_vec_last(&command->words), reduce_file_of(reduction, arena, candidate));

    if (error)
        return reduce_because(reduction, SF_TEST_ERROR, "%s", error);

    struct sf_process_result result = sf_process_run(arena, command);

    switch (result.ending) {
    case SF_NOT_RUN:
        return reduce_because(reduction, SF_TEST_ERROR, "%s", result.error);
    case SF_TIMED_OUT:
        return reduce_because(reduction, SF_TEST_UNINTERESTING, "%s ran for more than the --timeout of %g seconds",
                              name, command->timeout);
    case SF_OVER_MEMORY:
        return reduce_because(reduction, SF_TEST_UNINTERESTING, "%s took too much memory", name);
    case SF_SIGNALLED:
        return reduce_because(reduction, SF_TEST_UNINTERESTING,
                              "%s died of %s; to keep a crash, give it as --consumer 'CMD {in}'", name,
                              sf_signal_name(arena, result.status));
    default:
        if (result.status == NOT_EXECUTABLE || result.status == NOT_FOUND)
            return reduce_because(reduction, SF_TEST_ERROR, "%s could not start a program (exit status %d): %.*s", name,
                                  result.status, (int)strcspn((const char *)result.err.data, "\n"), result.err.data);
        return result.status ? reduce_because(reduction, SF_TEST_UNINTERESTING, "%s exits with status %d, not 0", name,
                                              result.status)
                             : SF_TEST_INTERESTING;
    }
}

/* Cheapest first. */
static const struct test_kind kinds[] = {
    {.open = open_patterns, .judge = judge_patterns, .close = close_patterns},
    {.is_slow = true,
     .open = open_subject,
     .judge = judge_subject,
     .enter_worker = reopen_subject,
     .simplify = shorten_passes,
     .describe = describe_subject,
     .close = close_subject},
    {.is_slow = true, .open = open_command, .judge = judge_command, .enter_worker = place_candidate},
};

void reduce_open_tests(struct reduction *reduction)
{
    for (const struct test_kind *kind = kinds; kind < kinds + SF_COUNT(kinds); kind++) {
        void *state = kind->open(reduction);

        if (state)
            sf_vec_push(reduction->cli->arena, &reduction->tests, (struct open_test){kind, state});
    }
}

void reduce_close_tests(struct reduction *reduction)
{
    sf_vec_for (test, &reduction->tests)
        if (test->kind->close)
            test->kind->close(test->state);
    reduction->tests.count = 0;
}

enum sf_test_outcome reduce_judge(struct reduction *reduction, struct sf_program candidate)
{
    struct sf_arena scratch = {.heap = reduction->cli->arena->heap};
    enum sf_test_outcome outcome = SF_TEST_INTERESTING;

    sf_vec_for (test, &reduction->tests)
        if (outcome == SF_TEST_INTERESTING)
            outcome = test->kind->judge(reduction, test->state, &scratch, candidate);
    sf_arena_reset(&scratch);
    return outcome;
}
