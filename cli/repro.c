#include "cli/crash_file.h"
#include "cli/translate.h"
#include "core/base/text.h"
#include "core/spirv/decode.h"
#include "fuzzers/execute/device.h"
#include "fuzzers/system/files.h"
#include "fuzzers/system/json.h"
#include "fuzzers/triage/case.h"
#include "fuzzers/triage/finding.h"

/* A second witness for an optimizer's wrong code. NULL when none was asked for, or there is nothing to confirm. */
static const char *ask_device(const struct cli *cli, const struct sf_trial *trial, const struct sf_outcome *outcome)
{
    if (!cli_value(cli, "--device") || outcome->failure != SF_FAILURE_WRONG_CODE || !outcome->output.size)
        return NULL;

    struct sf_device device = {.name = cli_value(cli, "--device"),
                               .timeout = cli_seconds(cli, "--timeout", SF_DEFAULT_TIMEOUT)};
    const struct sf_bytes modules[] = {trial->program.bytes, outcome->output};
    bool as_expected[SF_COUNT(modules)];

    for (size_t i = 0; i < SF_COUNT(modules); i++) {
        struct sf_launch buffers = sf_launch_copy(cli->arena, outcome->inputs);
        struct sf_attempt result = sf_device_run(cli->arena, &device, modules[i], &buffers);

        if (result.status == SF_ATTEMPT_UNAVAILABLE)
            cli_fail("%s", result.message);
        if (result.status != SF_ATTEMPT_DONE) {
            sf_device_close(&device);
            return sf_printf(cli->arena, "not confirmed: %s", result.message);
        }
        as_expected[i] = sf_launch_compare(outcome->expected, &buffers).differing == 0;
    }
    sf_device_close(&device);
    if (!as_expected[0])
        return "not confirmed: it differs from the interpreter on the input module too";
    return as_expected[1] ? "not confirmed: it gives the expected result for both modules" : "confirmed";
}

static void print_plain_commands(const struct cli *cli, const char *path, struct sf_program program,
                                 const char *commands)
{
    const char *file = sf_shell_quote(cli->arena, path), *dot = strrchr(path, '.');

    puts("Without shadefray:");
    if (dot && strcmp(dot, ".spvasm") == 0 && program.bytes.size >= sizeof(uint32_t) * SF_SPV_HEADER_WORDS) {
        uint32_t version = sf_spv_words_of(program.bytes)[SF_SPV_HEADER_VERSION];

        printf("spirv-as --preserve-numeric-ids --target-env spv%u.%u %s -o in.spv\n", version >> 16,
               version >> 8 & 0xff, file);
        file = "in.spv";
    }
    fputs(sf_fill_in_files(cli->arena, commands, file, "out.spv"), stdout);
}

static int print_outcome(const struct cli *cli, const char *path, const struct sf_trial *trial,
                         const struct sf_outcome *outcome)
{
    const char *summary = outcome->compared && !outcome->failure ? "the subject passes" : outcome->summary;
    int status = outcome->unsupported ? STATUS_UNSUPPORTED : STATUS_OK;

    status = outcome->failure ? STATUS_FAILURE : status;
    cli_must(outcome->error);

    const char *witness = ask_device(cli, trial, outcome);

    if (cli_value(cli, "--json")) {
        cli_print_json(json_pack("{s:o, s:s, s:o, s:o, s:o, s:b, s:b, s:b, s:o*, s:o*}", "file", sf_json_text(path),
                                 "kind", sf_failure_name(outcome->failure), "summary", sf_json_text(summary), "cause",
                                 sf_json_text(outcome->failure ? outcome->cause : ""), "passes",
                                 sf_json_words(&trial->knobs), "refused", outcome->refused, "compared",
                                 outcome->compared, "unsupported", outcome->unsupported, "reason",
                                 outcome->compared ? NULL : sf_json_text(outcome->not_compared), "device",
                                 witness ? sf_json_text(witness) : NULL));
        return status;
    }
    printf("%s: ", outcome->unsupported ? "unsupported" : sf_failure_name(outcome->failure));
    cli_print_safely(stdout, summary);
    putchar('\n');
    if (witness)
        printf("On the device: %s\n", witness);

    struct sf_bytes log = sf_bytes_of(outcome->failure || outcome->refused ? outcome->log : "");

    for (struct sf_bytes line; sf_next_line(&log, &line);) {
        fputs("  | ", stdout);
        cli_print_safely(stdout, sf_copy(cli->arena, line.data, line.size));
        putchar('\n');
    }
    if (outcome->failure && outcome->commands)
        print_plain_commands(cli, path, trial->program, outcome->commands);
    return status;
}

/* A finding may come from a stranger, so nothing in it may choose what runs, or add flags that we do not know. */
static void open_stored_subject(const struct cli *cli, const struct sf_finding *finding, struct sf_subject *subject)
{
    enum { LONGEST_STORED_TIMEOUT = 600 };

    if (strcmp(finding->subject_option, "--against") != 0) {
        fputs("shadefray: this finding was made with a custom command. Read it, and to run it, add:\n  ", stderr);
        cli_print_safely(stderr, sf_printf(cli->arena, "%s %s", sf_shell_quote(cli->arena, finding->subject_option),
                                           sf_shell_quote(cli->arena, finding->subject_value)));
        fputc('\n', stderr);
        cli_fail("nothing was run");
    }
    cli_must(sf_subject_open_build(subject, cli->arena, finding->subject_option, finding->subject_value,
                                   cli_value(cli, "--tool"),
                                   cli_seconds(cli, "--timeout", SF_MIN(finding->timeout, LONGEST_STORED_TIMEOUT))));
}

static int replay_finding(struct cli *cli, const char *path)
{
    struct sf_finding finding;
    struct sf_subject subject;

    cli_must(sf_finding_read(cli->arena, path, &finding));
    if (cli->subject_option)
        cli_open_subject(cli, &subject);
    else
        open_stored_subject(cli, &finding, &subject);

    struct sf_trial trial = finding.trial;

    sf_vec_for (given, &cli->given)
        sf_options_set(&trial.options, given->name, given->value);
    cli_complete_trial(cli, &trial);
    if (cli_value(cli, "--gfx") || strcmp(subject.value, finding.subject_value) != 0)
        trial.chip = NULL;
    if (cli_value(cli, "--passes") || strcmp(subject.value, finding.subject_value) != 0)
        trial.knobs = cli_trial(cli, trial.program).knobs;
    else
        sf_vec_for (pass, &trial.knobs)
            if (!subject.kind->knows_knob || !subject.kind->knows_knob(*pass))
                cli_fail(
                    "the finding has a pass that is not known; read its finding.json, and give the list with --passes");

    struct sf_case replayed = sf_case_survey(&subject, cli->arena, trial);
    int status = print_outcome(cli, finding.file, &replayed.trial, &replayed.outcome);

    if (!sf_same_failure(&finding.outcome, &replayed.outcome)) {
        fflush(stdout);
        cli_print_safely(stderr, sf_printf(cli->arena, "The finding was recorded with %s as: %s. This is %s.",
                                           finding.tool_version, finding.outcome.summary, subject.version));
        fputc('\n', stderr);
    }
    sf_subject_close(&subject);
    return status;
}

static int replay_on_subject(struct cli *cli, const char *path)
{
    struct sf_trial trial = cli_trial(cli, cli_read_program(cli, path).program);
    struct sf_subject subject;

    cli_complete_trial(cli, &trial);
    cli_open_subject(cli, &subject);

    struct sf_case tried = sf_case_survey(&subject, cli->arena, trial);

    if (tried.outcome.failure)
        sf_case_drop_knobs(cli->arena, &tried);
    sf_subject_close(&subject);
    return print_outcome(cli, path, &tried.trial, &tried.outcome);
}

static int replay_on_rules(struct cli *cli, const char *path)
{
    struct sf_input input = cli_read_program(cli, path);
    struct sf_report report = {.arena = cli->arena};

    sf_input_check(&input, &cli->options, &report);
    cli_must(report.error);

    const struct sf_diagnostic *breach = sf_report_first_error(&report);

    if (cli_value(cli, "--json"))
        cli_print_json(json_pack("{s:o, s:s, s:o, s:s}", "file", sf_json_text(path), "kind",
                                 sf_failure_name(breach ? SF_FAILURE_RULE : SF_FAILURE_NONE), "summary",
                                 sf_json_text(breach ? breach->message : "no rule is broken"), "cause",
                                 breach ? breach->rule->id : ""));
    else if (report.diagnostics.count)
        cli_print_report(stdout, path, &report);
    else
        printf("none: no rule is broken; name a SUBJECT to try a compiler on it\n");
    return (int)sf_report_verdict(&report);
}

static int run(struct cli *cli)
{
    const char *path = cli_file_or_pair(cli, "FINDING or FILE");

    if (sf_is_finding(cli->arena, path))
        return replay_finding(cli, path);
    if (sf_is_folder(path))
        cli_fail("%s has no finding.json; name one finding's folder", path);
    if (cli->subject_option)
        return replay_on_subject(cli, path);
    /* The engines name their files without an extension. */
    if (cli_has_program_extension(path) && !cli_value(cli, "--target"))
        return replay_on_rules(cli, path);
    return cli_repro_crash_file(cli, path);
}

static const struct cli_option options[] = {
    {"--json", NULL, "print one line of JSON"},
    {"--device", "NAME", "confirm an optimizer's wrong code by running both modules on this Vulkan device"},
    CLI_SPEC_OPTION,
    CLI_TARGET_OPTION,
    {"-o", "OUT", "write the program that a crash file encodes"},
    {0},
};

const struct cli_command cli_repro = {
    .name = "repro",
    .usage = "FINDING|FILE [PARTNER] [SUBJECT] [OPTION]...",
    .summary = "Replay a finding, a crash file or a shader, and say what fails.",
    .details = "A finding's preset runs by itself; its custom command runs only when you give it as SUBJECT.\n"
               "On a file, --against spirv-opt tries -O, -Os and each single pass.\n"
               "For a driver, FILE and PARTNER are a vertex and a fragment shader in either order.",
    .example = "shadefray repro shader.spv --against spirv-opt",
    .options = options,
    .takes_subject = true,
    .run = run,
};
