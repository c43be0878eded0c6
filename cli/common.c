/* Reading inputs and printing results, for every command. */
#include <stdlib.h>

#include "cli/cli.h"
#include "core/base/text.h"
#include "fuzzers/system/files.h"
#include "fuzzers/triage/glsl.h"

void cli_fail(const char *format, ...)
{
    static char message[1 << 14];
    va_list arguments;

    fflush(stdout);
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    /* It may quote a compiler, or a stranger's finding. */
    fprintf(stderr, "shadefray: %s\n", sf_blank_controls(message));
    exit(STATUS_ERROR);
}

void cli_must(const char *error)
{
    if (error)
        cli_fail("%s", error);
}

struct sf_input cli_read_program(const struct cli *cli, const char *path)
{
    struct sf_bytes file;

    cli_must(sf_read_file(cli->arena, path, &file));
    return cli_parse_program(cli, path, file);
}

struct sf_input cli_parse_program(const struct cli *cli, const char *path, struct sf_bytes file)
{
    struct sf_report report = {.arena = cli->arena};
    struct sf_input input;

    if (sf_input_read(file, &cli->options, &input, &report))
        return input;
    cli_print_report(stderr, path, &report);
    exit(sf_report_verdict(&report));
}

struct sf_program cli_read_shader(const struct cli *cli, const char *path)
{
    struct sf_program program = {&sf_spirv_format};

    if (!sf_is_glsl_name(path))
        return cli_read_program(cli, path).program;
    cli_must(sf_compile_glsl(cli->arena, path, &cli->options, &program.bytes));
    return program;
}

bool cli_has_program_extension(const char *path)
{
    const char *dot = strrchr(sf_base_name(path), '.');

    for (const struct sf_format *const *format = sf_formats; dot && *format; format++)
        if (strcmp(dot + 1, (*format)->extension) == 0 || strcmp(dot + 1, (*format)->text_extension) == 0)
            return true;
    return false;
}

void cli_warn(const sf_string_vec *messages, const char *consequence)
{
    sf_vec_for (message, messages) {
        fputs("shadefray: warning: ", stderr);
        cli_print_safely(stderr, *message);
        fprintf(stderr, "%s\n", consequence);
    }
}

void cli_open_subject(const struct cli *cli, struct sf_subject *subject)
{
    if (!cli->subject_option)
        cli_usage_error(cli, "name the compiler under test, as with --against spirv-opt");
    cli_must(sf_subject_open_build(subject, cli->arena, cli->subject_option, cli->subject_value,
                                   cli_value(cli, "--tool"), cli_seconds(cli, "--timeout", SF_DEFAULT_TIMEOUT)));
    if (cli_value(cli, "--passes") && !subject->kind->expand_pass)
        cli_usage_error(cli, "--passes goes with a subject that has passes, such as --against spirv-opt");
}

struct sf_trial cli_trial(const struct cli *cli, struct sf_program program)
{
    struct sf_trial trial = {.program = program, .options = cli->options};

    if (cli_value(cli, "--passes"))
        cli_must(sf_split_words(cli->arena, cli_value(cli, "--passes"), &trial.knobs));

    /* spirv-opt takes a front end's raw output with these. A module that is valid anyway owes a valid result. */
    if ((sf_has_string(&trial.knobs, "--legalize-hlsl") || sf_has_string(&trial.knobs, "--before-hlsl-legalization")) &&
        program.format && sf_program_verdict(cli->arena->heap, program, &trial.options) == SF_INVALID)
        trial.options.flags |= SF_BEFORE_HLSL_LEGALIZATION;
    return trial;
}

void cli_print_safely(FILE *stream, const char *text)
{
    enum { LONGEST = 600 };
    char line[LONGEST + 1];
    int length = snprintf(line, sizeof line, "%s", text);

    for (const char *at = sf_blank_controls(line); *at; at++)
        fputc(*at == '\n' || *at == '\t' ? ' ' : *at, stream);
    fputs(length > LONGEST ? "..." : "", stream);
}

void cli_print_report(FILE *stream, const char *path, const struct sf_report *report)
{
    if (report->error) {
        fflush(stdout);
        fprintf(stderr, "shadefray: %s: %s\n", path, report->error);
        return;
    }
    sf_vec_for (diagnostic, &report->diagnostics) {
        if (diagnostic->line)
            fprintf(stream, "%s:%u: ", path, diagnostic->line);
        else
            fprintf(stream, "%s: %s%s", path, diagnostic->where, *diagnostic->where ? ": " : "");
        fputs(diagnostic->unsupported ? "unsupported: " : "error: ", stream);
        cli_print_safely(stream, diagnostic->message);
        fprintf(stream, " [%s]", diagnostic->rule->id);
        fprintf(stream, diagnostic->vuid ? " [%s]\n" : "\n", diagnostic->vuid);
        if (diagnostic->excerpt) {
            fprintf(stream, "%5u |  ", diagnostic->line ? diagnostic->line : diagnostic->position);
            cli_print_safely(stream, diagnostic->excerpt);
            fputc('\n', stream);
        }
    }

    uint32_t unlisted = report->error_count + report->unsupported_count - report->diagnostics.count;

    if (unlisted)
        fprintf(stream, "%s: %u more of the same rules are not listed\n", path, unlisted);
}

void cli_print_json(json_t *object)
{
    if (!object)
        cli_fail("out of memory");
    json_dumpf(object, stdout, JSON_COMPACT);
    putchar('\n');
    json_decref(object);
}
