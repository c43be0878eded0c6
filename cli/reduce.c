/* `shadefray reduce`. The output always holds a whole program that was seen to be interesting. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/crash_file.h"
#include "cli/translate.h"
#include "core/base/text.h"
#include "fuzzers/system/clock.h"
#include "fuzzers/system/files.h"
#include "fuzzers/triage/glsl.h"
#include "fuzzers/triage/reduction.h"
#include "fuzzers/triage/triage.h"

struct run {
    struct cli *cli;
    struct sf_reduction reduction;
    struct sf_case failing;    /* where a SUBJECT was given */
    const char *path, *output; /* with --finding, `output` may be NULL */
    const char *finding_folder;
    struct sf_finding finding;
    bool output_is_stream; /* it cannot be replaced, so it gets only the last result */
    bool on_terminal;
    double next_progress;
    uint32_t input_instructions;
    const char *write_error;
};

static const char *save(const struct run *run, struct sf_program program)
{
    if (!run->output)
        return NULL;

    const struct sf_reduction *reduction = &run->reduction;
    struct sf_arena scratch = {.heap = reduction->arena->heap};
    bool is_input = sf_bytes_equal(program.bytes, reduction->input.program.bytes);
    const char *error = sf_write_file(reduction->arena, run->output,
                                      is_input ? reduction->file : sf_reduction_file_of(reduction, &scratch, program));

    sf_arena_reset(&scratch);
    return error;
}

static const char *unit_of(struct sf_program program)
{
    return program.format == &sf_as_written ? "lines" : "instructions";
}

static bool watch(struct sf_reduction *reduction, const struct sf_reduce_progress *progress, bool improved)
{
    struct run *run = reduction->context;

    if (improved && !run->output_is_stream && !run->write_error)
        run->write_error = save(run, progress->best);
    if (sf_now() >= run->next_progress) {
        fprintf(stderr, "%s%u of %u %s left, %ju tests, now: %s%s", run->on_terminal ? "\r\033[K" : "",
                progress->instructions, run->input_instructions, unit_of(progress->best),
                (uintmax_t)(reduction->test_count + progress->tests), progress->pass, run->on_terminal ? "" : "\n");
        run->next_progress = sf_now() + (run->on_terminal ? 0.1 : 5);
    }
    return !run->write_error;
}

static void read_input(struct run *run)
{
    struct cli *cli = run->cli;
    struct sf_reduction *reduction = &run->reduction;
    struct sf_report report = {.arena = cli->arena};

    if (cli->subject_option && sf_is_glsl_name(run->path)) {
        const char *dot = run->output ? strrchr(run->output, '.') : NULL;

        if (run->output && sf_is_glsl_name(run->output))
            cli_usage_error(cli, "GLSL is reduced as SPIR-V, so -o takes a name that ends in .spv or .spvasm");
        reduction->file = cli_read_shader(cli, run->path).bytes;
        if (dot && strcmp(dot, ".spvasm") == 0)
            reduction->file = sf_program_text(cli->arena, (struct sf_program){&sf_spirv_format, reduction->file});
    } else {
        cli_must(sf_read_file(cli->arena, run->path, &reduction->file));
    }
    if (sf_input_read(reduction->file, &cli->options, &reduction->input, &report))
        return;

    bool is_text = reduction->file.size && !memchr(reduction->file.data, '\0', reduction->file.size);
    bool has_test_for_text = cli->trailing.count || cli_value(cli, "--match");

    if (cli->subject_option || (report.error && !(is_text && has_test_for_text))) {
        cli_print_report(stderr, run->path, &report);
        exit(STATUS_ERROR);
    }
    reduction->input = (struct sf_input){{&sf_as_written, reduction->file}, true};
}

/* As a campaign does, goes on with the pass at fault and the module that it got. */
static void begin_finding(struct run *run, bool has_other_tests)
{
    struct sf_reduction *reduction = &run->reduction;

    run->finding = (struct sf_finding){.found_with = run->failing.trial.knobs, .hits = 1};
    if (!has_other_tests) {
        sf_case_isolate_pass(reduction->arena, &run->failing);
        sf_case_drop_knobs(reduction->arena, &run->failing);
        reduction->input.program = run->failing.trial.program;
        reduction->file = sf_reduction_file_of(reduction, reduction->arena, reduction->input.program);
    }
    run->finding.original = reduction->input.program.bytes;
}

static const char *write_finding(struct run *run, struct sf_program program, bool is_finished)
{
    struct sf_arena *arena = run->cli->arena;
    struct sf_case failing = run->failing;
    struct sf_triage_limits limits = {failing.subject->timeout};

    failing.trial.program = program;
    if (!sf_triage_confirm(arena, &failing, &limits))
        return "the reduced case did not fail again, so no finding was written";
    run->finding.fully_reduced = is_finished;
    sf_triage_sign(arena, &failing, &run->finding);
    sf_triage_describe(arena, failing, &limits, &run->finding);

    const char *error = sf_finding_write(arena, run->finding_folder, &run->finding);

    if (!error) {
        cli_print_safely(stdout, sf_printf(arena, "%s/report.md: %s", run->finding_folder, run->finding.title));
        putchar('\n');
    }
    return error;
}

static void check_finding_folder(const struct run *run)
{
    sf_string_vec entries = {0};

    if (!run->cli->subject_option)
        cli_usage_error(run->cli, "--finding needs the compiler under test, as with --against spirv-opt");
    if (sf_exists(run->finding_folder))
        cli_must(sf_list_folder(run->cli->arena, run->finding_folder, &entries));
    if (entries.count)
        cli_usage_error(run->cli, "--finding takes a new or empty folder, but %s has files", run->finding_folder);
}

static void add_tests(struct run *run, struct sf_subject *subject)
{
    struct cli *cli = run->cli;
    struct sf_reduction *reduction = &run->reduction;
    const struct sf_format *format = reduction->input.program.format;
    sf_string_vec patterns = cli_values(cli, "--match");
    const char *name = sf_base_name(run->path);

    if (patterns.count)
        sf_vec_append(cli->arena, &patterns, cli->arguments.data + 1, cli->arguments.count - 1);

    const char *error = patterns.count ? sf_reduction_keep_patterns(reduction, &patterns) : NULL;

    if (error)
        cli_usage_error(cli, "--match %s", error);
    if (cli->subject_option) {
        struct sf_trial trial = cli_trial(cli, reduction->input.program);

        cli_complete_trial(cli, &trial);
        cli_open_subject(cli, subject);
        run->failing = sf_case_survey(subject, cli->arena, trial);
        if (run->failing.outcome.failure) {
            sf_case_keep_runnable(cli->arena, &run->failing);
            sf_case_drop_knobs(cli->arena, &run->failing);
        }
        if (run->failing.outcome.failure && run->finding_folder)
            begin_finding(run, patterns.count || cli->trailing.count || reduction->rule);
        if (run->failing.outcome.unsupported)
            exit(cli_refuse(run->path, run->failing.outcome.summary, false));
        /* A refusal is no failure, so there is nothing to keep. */
        run->failing.outcome.refused = false;
        if (run->failing.outcome.error && !sf_interrupted())
            cli_fail("%s: %s", run->path, run->failing.outcome.error);
        reduction->options = run->failing.trial.options;
        sf_reduction_keep_failure(reduction, &run->failing);
    }
    if (strcmp(run->path, "-") == 0 || (cli->subject_option && sf_is_glsl_name(run->path)))
        name = sf_printf(cli->arena, "candidate.%s",
                         reduction->input.is_text ? format->text_extension : format->extension);
    if (cli->trailing.count)
        cli_must(sf_reduction_keep_command(reduction, &cli->trailing, name,
                                           cli_seconds(cli, "--timeout", SF_DEFAULT_TIMEOUT)));
}

static void describe_failure(struct sf_arena *arena, struct sf_case failing, struct sf_program result)
{
    sf_string_vec words = {0};

    failing.trial.program = result;
    sf_vec_push(arena, &words, failing.subject->option);
    sf_vec_push(arena, &words,
                failing.trial.chip ? sf_printf(arena, "%s:%s", failing.subject->kind->name, failing.trial.chip)
                                   : failing.subject->value);
    if (failing.trial.knobs.count && failing.subject->kind->expand_pass) {
        sf_vec_push(arena, &words, "--passes");
        sf_vec_push(arena, &words, sf_join(arena, &failing.trial.knobs, " "));
    }
    sf_options_to_words(arena, &failing.trial.options, false, &words);
    fprintf(stderr, "kept the %s failure under %s\n", sf_failure_name(failing.outcome.failure),
            sf_shell_line(arena, &words));

    const char *pass = sf_interrupted() ? NULL : sf_case_pass_to_blame(arena, &failing);

    if (pass)
        fprintf(stderr, "the pass %s alone is enough\n", pass);
}

static int finish(struct run *run, struct sf_reduce_result result)
{
    struct sf_reduction *reduction = &run->reduction;
    struct sf_program program = result.program;
    const char *complaint = result.status == SF_REDUCE_TEST_ERROR ? reduction->why : run->write_error;
    const char *remark = result.status == SF_REDUCE_FINISHED ? "" : " (stopped early)";

    fputs(run->on_terminal ? "\r\033[K" : "", stderr);
    if (reduction->is_slow && !complaint && !sf_interrupted())
        complaint = sf_reduction_confirm(reduction, &program);
    cli_must(save(run, program));
    if (reduction->rule)
        fprintf(stderr, "kept %s\n", reduction->rule->id);
    if (run->failing.subject)
        describe_failure(reduction->arena, run->failing, program);
    fprintf(stderr, "%s: %u of %u %s left after %ju tests%s\n", run->output ? run->output : run->finding_folder,
            program.format->count_instructions(reduction->arena, program.bytes), run->input_instructions,
            unit_of(program), (uintmax_t)reduction->test_count, sf_interrupted() ? " (interrupted)" : remark);
    if (sf_interrupted())
        return 128 + sf_interrupted();
    if (complaint)
        fputs(sf_blank_controls(sf_printf(reduction->arena, "shadefray: %s\n", complaint)), stderr);
    if (run->finding_folder)
        cli_must(write_finding(run, program, result.status == SF_REDUCE_FINISHED));
    return complaint ? STATUS_ERROR : STATUS_OK;
}

static int reduce_input(struct run *run)
{
    struct sf_reduction *reduction = &run->reduction;
    bool parses = reduction->input.program.format != &sf_as_written;
    enum sf_test_outcome outcome = sf_reduction_check_input(reduction);
    struct sf_program input = reduction->input.program;

    if (outcome != SF_TEST_INTERESTING) {
        int status = outcome == SF_TEST_UNINTERESTING ? STATUS_FAILURE : STATUS_ERROR;

        fprintf(stderr, "shadefray: %s: %s%s\n", run->path, status == STATUS_FAILURE ? "nothing to reduce: " : "",
                sf_blank_controls(reduction->why));
        return sf_interrupted() ? 128 + sf_interrupted() : status;
    }
    if (input.format == &sf_as_written)
        fprintf(stderr,
                parses ? "the test needs the names or comments of %s, so it is reduced by lines and words\n"
                       : "%s does not parse, so it is reduced by lines and words\n",
                run->path);
    run->input_instructions = input.format->count_instructions(reduction->arena, input.bytes);
    if (!run->output_is_stream)
        cli_must(save(run, input));
    return finish(run, sf_reduction_run(reduction));
}

static int run_reduce(struct cli *cli)
{
    const char *rule = cli_value(cli, "--rule");
    bool has_more_patterns = cli->arguments.count > 1 && cli_value(cli, "--match");
    double seconds = cli_seconds(cli, "--time", 0);
    struct sf_subject subject = {0};
    struct stat status;
    struct run run = {
        .cli = cli,
        .reduction = {cli->arena, cli->options, .rule = rule ? sf_rule_named(rule) : NULL, .jobs = cli_jobs(cli),
                      .deadline = seconds ? sf_now() + seconds : 0, .watch = watch, .context = &run},
        .path = has_more_patterns ? cli->arguments.data[0] : cli_file_or_pair(cli, "file"),
        .output = cli_value(cli, "--finding") ? cli_value(cli, "-o") : cli_required(cli, "-o"),
        .finding_folder = cli_value(cli, "--finding"),
        .on_terminal = isatty(STDERR_FILENO),
    };

    run.next_progress = sf_now() + (run.on_terminal ? 0 : 5);
    if (rule && !run.reduction.rule)
        cli_fail("there is no rule '%s'\nSee 'shadefray rules'.", rule);
    if (run.finding_folder)
        check_finding_folder(&run);
    if (run.output && sf_is_folder(run.output))
        cli_usage_error(cli, "-o takes a file, but %s is a folder", run.output);
    run.output_is_stream =
        !run.output || strcmp(run.output, "-") == 0 || (stat(run.output, &status) == 0 && !S_ISREG(status.st_mode));

    bool has_test = rule || cli_value(cli, "--match") || cli->subject_option || cli->trailing.count;

    if (has_test && cli_value(cli, "--target"))
        cli_usage_error(cli, "--target keeps a fuzz target's crash, and takes no other test");
    if (!has_test && (cli_value(cli, "--target") || sf_is_crash_file_name(run.path)))
        return cli_reduce_crash_file(cli, run.path, run.output, seconds);
    read_input(&run);
    sf_catch_interrupts();
    add_tests(&run, &subject);

    int exit_status = reduce_input(&run);

    sf_reduction_close(&run.reduction, false);
    sf_subject_close(&subject);
    return exit_status;
}

static const struct cli_option options[] = {
    {"-o", "OUT", "always holds the smallest case so far; may be FILE itself"},
    {"--finding", "DIR", "with a SUBJECT, write a whole finding there, as a campaign does; -o is then optional"},
    {"--rule", "ID", "keep this rule broken"},
    {"--match", "REGEX...", "keep a line that matches each POSIX extended pattern"},
    CLI_SPEC_OPTION,
    CLI_TARGET_OPTION,
    {"--jobs", "N", "tests to run at once; the result is the same (default: all cores)"},
    {"--time", "SECONDS", "stop after this long, and keep the best so far"},
    {0}};

const struct cli_command cli_reduce = {
    .name = "reduce",
    .usage = "FILE [PARTNER] -o OUT [--rule ID] [--match REGEX...] [SUBJECT] [-- COMMAND...]",
    .summary = "Minimise a program while it keeps failing in the same way.",
    .details = "Every test that is given must hold; with none, the first rule that FILE breaks is kept.\n"
               "A crash file from ClusterFuzz, libFuzzer or AFL++ keeps its crash instead.\n"
               "For a driver, PARTNER is the other of a vertex and a fragment shader, and stays as it is.\n"
               "With a SUBJECT, FILE may be GLSL; the result is SPIR-V.\n"
               "COMMAND gets a candidate as its last argument, and exits 0 when it is interesting.",
    .example = "shadefray reduce shader.spv -o small.spv --against spirv-opt",
    .options = options,
    .takes_subject = true,
    .takes_command = true,
    .run = run_reduce,
};
