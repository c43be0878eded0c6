#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>

#include "cli/crash_file.h"
#include "cli/fuzz.h"
#include "cli/translate.h"
#include "core/base/text.h"
#include "core/exec/refine.h"
#include "fuzzers/campaign/backlog.h"
#include "fuzzers/execute/device.h"
#include "fuzzers/system/files.h"
#include "fuzzers/system/json.h"
#include "fuzzers/triage/diagnosis.h"
#include "fuzzers/triage/glsl.h"
#include "fuzzers/triage/recheck.h"

/* A second witness for an optimizer's wrong code. NULL when none was asked for, or there is nothing to confirm. */
static const char *ask_device(const struct cli *cli, const struct sf_trial *trial, const struct sf_outcome *outcome)
{
    if (!cli_value(cli, "--device") || outcome->failure != SF_FAILURE_WRONG_CODE || !outcome->output.size)
        return NULL;

    if (outcome->filling || *outcome->cause)
        return "not confirmed: a device confirms only wrong values that every run shows";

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
        as_expected[i] = sf_launch_compare(outcome->inputs, outcome->expected, &buffers).differing == 0;
    }
    sf_device_close(&device);
    if (!as_expected[0])
        return "not confirmed: it differs from the interpreter on the input module too";
    return as_expected[1] ? "not confirmed: it gives the expected result for both modules" : "confirmed";
}

static void print_plain_commands(const struct cli *cli, const char *path, const struct sf_trial *trial,
                                 const char *commands)
{
    const char *file = "in.spv", *dot = strrchr(path, '.'), *preparation = "";

    if (sf_is_glsl_name(path))
        preparation = sf_printf(cli->arena, "%s\n", sf_glsl_command(cli->arena, path, &cli->options, file));
    else if (dot && strcmp(dot, ".spvasm") == 0)
        preparation = sf_assembling_command(cli->arena, path, trial->program, file);
    if (!*preparation)
        file = sf_shell_quote(cli->arena, path);
    fputs(sf_blank_controls(sf_printf(cli->arena, "Without shadefray:\n%s%s", preparation,
                                      sf_fill_in_files(cli->arena, commands, file, "out.spv"))),
          stdout);
}

static const char *summary_of(const struct sf_outcome *outcome)
{
    if (outcome->error)
        return outcome->error;
    return outcome->compared && !outcome->failure ? "the subject passes" : outcome->summary;
}

static json_t *answer_of(const char *path, const struct sf_trial *trial, const struct sf_outcome *outcome,
                         const char *witness)
{
    return json_pack("{s:o, s:s, s:o, s:o, s:o, s:b, s:b, s:b, s:o*, s:o*}", "file", sf_json_text(path), "kind",
                     sf_failure_name(outcome->failure), "summary", sf_json_text(summary_of(outcome)), "cause",
                     sf_json_text(outcome->failure ? outcome->cause : ""), "passes", sf_json_words(&trial->knobs),
                     "refused", outcome->refused, "compared", outcome->compared, "unsupported", outcome->unsupported,
                     "reason", outcome->compared ? NULL : sf_json_text(outcome->not_compared), "device",
                     witness ? sf_json_text(witness) : NULL);
}

/* `more` holds further fields for --json, and is released. */
static int print_case(const struct cli *cli, const char *path, const struct sf_case *tried, json_t *more)
{
    struct sf_outcome outcome = sf_with_names(cli->arena, tried->outcome);
    int status = outcome.unsupported ? STATUS_UNSUPPORTED : STATUS_OK;
    const char *witness = ask_device(cli, &tried->trial, &outcome);

    status = outcome.failure ? STATUS_FAILURE : status;
    if (cli_value(cli, "--json")) {
        json_t *answer = answer_of(path, &tried->trial, &outcome, witness);

        json_object_update_new(answer, more);
        cli_print_json(answer);
        return status;
    }
    json_decref(more);
    printf("%s: ", outcome.unsupported ? "unsupported" : sf_failure_name(outcome.failure));
    cli_print_safely(stdout, summary_of(&outcome));
    putchar('\n');
    if (witness)
        fputs(sf_blank_controls(sf_printf(cli->arena, "On the device: %s\n", witness)), stdout);

    struct sf_bytes log = sf_bytes_of(outcome.failure || outcome.refused ? outcome.log : "");

    for (struct sf_bytes line; sf_next_line(&log, &line);) {
        fputs("  | ", stdout);
        cli_print_safely(stdout, sf_copy(cli->arena, line.data, line.size));
        putchar('\n');
    }
    if (outcome.failure && outcome.commands)
        print_plain_commands(cli, path, &tried->trial, outcome.commands);
    return status;
}

/* A finding may come from a stranger, so nothing in it may choose what runs, or add flags that we do not know. */
static const char *open_stored_subject(const struct cli *cli, const struct sf_finding *finding,
                                       struct sf_subject *subject)
{
    enum { LONGEST_STORED_TIMEOUT = 600 };

    if (strcmp(finding->subject_option, "--against") != 0)
        return sf_printf(cli->arena,
                         "this finding was made with a custom command, so nothing was run. Read it, and to run it, "
                         "add:\n  %s %s",
                         sf_shell_quote(cli->arena, finding->subject_option),
                         sf_shell_quote(cli->arena, finding->subject_value));
    return sf_subject_open_build(subject, cli->arena, finding->subject_option, finding->subject_value,
                                 cli_value(cli, "--tool"),
                                 cli_seconds(cli, "--timeout", SF_MIN(finding->timeout, LONGEST_STORED_TIMEOUT)));
}

static struct sf_recheck not_replayed(const struct sf_finding *finding, const char *why)
{
    struct sf_recheck recheck = {SF_NOT_REPLAYED, {.outcome = SF_NO_OUTCOME}, finding->file};

    recheck.replayed.outcome.error = recheck.replayed.outcome.not_compared = why;
    return recheck;
}

/* Opens the subject, unless it is open already. */
static struct sf_recheck recheck_finding(const struct cli *cli, struct sf_arena *arena,
                                         const struct sf_finding *finding, struct sf_subject *subject)
{
    const char *error = subject->kind ? NULL : open_stored_subject(cli, finding, subject);
    struct sf_trial trial = finding->trial;

    if (error)
        return not_replayed(finding, error);
    sf_vec_for (given, &cli->given)
        sf_options_set(&trial.options, given->name, given->value);
    /* A second argument is then another folder. */
    if (cli->arguments.count == 1 || !sf_is_folder(cli->arguments.data[1]))
        cli_complete_trial(cli, &trial);

    bool is_other_kind = strcmp(subject->value, finding->subject_value) != 0 && !sf_finding_is_of(finding, subject);
    bool names_other_chip = subject->argument && strcmp(subject->value, finding->subject_value) != 0;

    if (cli_value(cli, "--gfx") || is_other_kind || names_other_chip)
        trial.chip = NULL;
    if (cli_value(cli, "--passes") || is_other_kind)
        trial.knobs = cli_trial(cli, trial.program).knobs;
    else
        sf_vec_for (pass, &trial.knobs)
            if (!subject->kind->knows_knob || !subject->kind->knows_knob(*pass))
                return not_replayed(finding, "the finding has a pass that is not known; read its finding.json, and "
                                             "give the list with --passes");
    return sf_recheck(subject, arena, finding, trial);
}

static json_t *fields_of(const struct sf_finding *finding, const struct sf_recheck *recheck)
{
    return json_pack("{s:o, s:s, s:o, s:o}", "finding", sf_json_text(finding->folder), "status",
                     sf_status_name(recheck->status), "signature", sf_json_text(recheck->signature), "title",
                     sf_json_text(recheck->title));
}

static int replay_finding(struct cli *cli, const char *path)
{
    struct sf_finding finding;
    struct sf_subject subject = {0};

    cli_must(sf_finding_read(cli->arena, path, &finding));
    if (cli->subject_option)
        cli_open_subject(cli, &subject);

    struct sf_recheck recheck = recheck_finding(cli, cli->arena, &finding, &subject);

    cli_must(recheck.replayed.outcome.error);

    int status = print_case(cli, recheck.file, &recheck.replayed, fields_of(&finding, &recheck));

    fflush(stdout);
    if (recheck.file != finding.file)
        fputs("That is the original case. The reduced one no longer fails so.\n", stderr);
    if (recheck.status != SF_STILL_FAILS || (finding.compiler && strcmp(finding.signature, recheck.signature) != 0)) {
        cli_print_safely(stderr, sf_printf(cli->arena, "The finding was recorded with %s as: %s. This is %s.",
                                           finding.tool_version, finding.outcome.summary, subject.version));
        fputc('\n', stderr);
    }
    sf_subject_close(&subject);
    return status;
}

static void print_row(const struct cli *cli, const struct sf_finding *finding, const struct sf_recheck *recheck)
{
    const struct sf_case *replayed = &recheck->replayed;

    if (cli_value(cli, "--json")) {
        print_case(cli, recheck->file, replayed, fields_of(finding, recheck));
    } else {
        printf("%-8s ", sf_status_name(recheck->status));
        cli_print_safely(stdout, finding->folder);
        printf("\n%9s%s", "", recheck->file != finding->file ? "the original case: " : "");
        cli_print_safely(stdout, recheck->title ? recheck->title : summary_of(&replayed->outcome));
        putchar('\n');
    }
    fflush(stdout);
}

/* One that cannot be read is kept with the reason as its error, so that the others are still replayed. */
static sf_finding_vec read_findings(const struct cli *cli)
{
    sf_string_vec folders = {0};
    sf_finding_vec findings = {0};

    sf_vec_for (path, &cli->arguments) {
        if (!sf_is_folder(*path) && !sf_is_finding(cli->arena, *path))
            cli_usage_error(cli, "give one FILE, or any number of folders; %s is no folder", *path);
        cli_must(sf_findings_below(cli->arena, *path, &folders));
    }
    if (!folders.count)
        cli_fail("there is no finding.json in or below %s", sf_join(cli->arena, &cli->arguments, ", "));
    sf_vec_for (folder, &folders) {
        struct sf_finding finding;
        const char *error = sf_finding_read(cli->arena, *folder, &finding);

        if (error)
            finding = (struct sf_finding){*folder, *folder, .subject_value = "", .outcome.error = error};
        sf_vec_push(cli->arena, &findings, finding);
    }
    return findings;
}

static void check_one_subject(const struct cli *cli, const sf_finding_vec *findings)
{
    const char *first = "";

    sf_vec_for (finding, findings) {
        first = *first ? first : finding->subject_value;
        if (*finding->subject_value && strcmp(finding->subject_value, first) != 0)
            cli_usage_error(cli, "these findings are of several subjects, so say with --against which --tool is");
    }
}

static int replay_folders(struct cli *cli)
{
    sf_finding_vec findings = read_findings(cli);
    struct sf_arena scratch = {.heap = cli->arena->heap};
    struct sf_subject subject = {0};
    unsigned counts[SF_STATUS_COUNT] = {0};
    bool picks = false; /* a subject that made some of the findings says nothing of the others */

    if (cli->subject_option)
        cli_open_subject(cli, &subject);
    else if (cli_value(cli, "--tool"))
        check_one_subject(cli, &findings);
    sf_vec_for (finding, &findings)
        picks |= subject.kind && sf_finding_is_of(finding, &subject);
    sf_vec_for (finding, &findings) {
        const char *error = finding->outcome.error;

        if (!error && picks && !sf_finding_is_of(finding, &subject))
            error = "it is of another subject";

        struct sf_recheck recheck =
            error ? not_replayed(finding, error) : recheck_finding(cli, &scratch, finding, &subject);

        print_row(cli, finding, &recheck);
        counts[recheck.status]++;
        if (!cli->subject_option)
            sf_subject_close(&subject);
        sf_arena_reset(&scratch);
    }
    sf_subject_close(&subject);
    if (!cli_value(cli, "--json"))
        printf("\n%u fixed, %u still fail, %u changed, %u not run\n", counts[SF_FIXED], counts[SF_STILL_FAILS],
               counts[SF_CHANGED], counts[SF_NOT_REPLAYED]);
    fflush(stdout);
    sf_vec_for (path, &cli->arguments)
        if (sf_is_folder(sf_path(cli->arena, *path, SF_BACKLOG_FOLDER)))
            cli_mention_backlog(cli, sf_path(cli->arena, *path, SF_BACKLOG_FOLDER), "Further cases wait");
    if (counts[SF_STILL_FAILS] || counts[SF_CHANGED])
        return STATUS_FAILURE;
    return counts[SF_NOT_REPLAYED] ? STATUS_ERROR : STATUS_OK;
}

/* Turns a campaign's backlog into findings, and then replays all that the campaign has. */
static int replay_backlog(struct cli *cli, const char *path, const struct sf_finding *sample)
{
    char resolved[PATH_MAX];
    struct sf_subject subject;
    sf_string_vec findings = {0};

    if (!realpath(path, resolved))
        cli_fail("cannot read %s: %s", path, strerror(errno));
    cli->arguments.data[0] = sf_copy_string(cli->arena, dirname(resolved));
    if (cli->subject_option)
        cli_open_subject(cli, &subject);
    else
        cli_must(open_stored_subject(cli, sample, &subject));
    /* What does not fail again is deleted, so the wrong build would wipe the backlog. */
    if (!cli_value(cli, "--tool") && strcmp(subject.compiler, sample->compiler) == 0 &&
        strcmp(subject.version, sample->tool_version) != 0)
        cli_fail("these cases are of %s, and this is %s; name the build with --tool",
                 sf_blank_controls(sf_copy_string(cli->arena, sample->tool_version)), subject.version);

    bool is_empty = cli_triage_backlog(cli, cli->arguments.data[0], &subject);

    sf_subject_close(&subject);
    cli_must(sf_findings_below(cli->arena, cli->arguments.data[0], &findings));

    int status = findings.count ? replay_folders(cli) : STATUS_OK;

    return status == STATUS_OK && !is_empty ? STATUS_ERROR : status;
}

static int replay_on_subject(struct cli *cli, const char *path)
{
    struct sf_trial trial = cli_trial(cli, cli_read_shader(cli, path));
    struct sf_subject subject;

    cli_complete_trial(cli, &trial);
    cli_open_subject(cli, &subject);

    struct sf_case tried = sf_case_survey(&subject, cli->arena, trial);

    if (tried.outcome.failure)
        sf_case_drop_knobs(cli->arena, &tried);
    sf_subject_close(&subject);
    cli_must(tried.outcome.error);
    return print_case(cli, path, &tried, json_object());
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
    if (cli->arguments.count > 1 && sf_is_folder(cli->arguments.data[1]))
        return replay_folders(cli);

    const char *path = cli_file_or_pair(cli, "FINDING or FILE");
    struct sf_finding waiting;

    if (sf_is_finding(cli->arena, path))
        return replay_finding(cli, path);
    if (sf_backlog_peek(cli->arena, path, &waiting))
        return replay_backlog(cli, path, &waiting);
    if (sf_is_folder(path))
        return replay_folders(cli);
    if (cli->subject_option)
        return replay_on_subject(cli, path);
    if (sf_is_glsl_name(path) || cli_value(cli, "--tool"))
        cli_usage_error(cli, "name the compiler under test, as with --against spirv-opt");
    /* The engines name their files without an extension. */
    if (cli_has_program_extension(path) && !cli_value(cli, "--target"))
        return replay_on_rules(cli, path);
    return cli_repro_crash_file(cli, path);
}

static const struct cli_option options[] = {
    {"--json", NULL, "print a line of JSON for each case"},
    {"--device", "NAME", "confirm an optimizer's wrong code by running both modules on this Vulkan device"},
    CLI_SPEC_OPTION,
    CLI_TARGET_OPTION,
    {"-o", "OUT", "write the program that a crash file encodes"},
    {0},
};

const struct cli_command cli_repro = {
    .name = "repro",
    .usage = "FINDING|DIR...|FILE [PARTNER] [SUBJECT] [OPTION]...",
    .summary = "Replay findings, a crash file or a shader, and say what fails.",
    .details = "A finding's preset runs by itself; its custom command runs only when you give it as SUBJECT.\n"
               "For a folder of findings, it lists each as fixed, fails, changed or not-run.\n"
               "For a campaign's DIR/backlog, it first triages the cases that wait there.\n"
               "With a SUBJECT, FILE may be GLSL. On a file, --against spirv-opt tries -O, -Os and each single pass.\n"
               "For a driver, FILE and PARTNER are a vertex and a fragment shader in either order.",
    .example = "shadefray repro shader.spv --against spirv-opt",
    .options = options,
    .takes_subject = true,
    .run = run,
};
