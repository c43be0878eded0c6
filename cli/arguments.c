/* Parses the command line against a command's table of options, and prints its help from the same table. */
#include <math.h>
#include <sched.h>
#include <stdlib.h>

#include "cli/cli.h"
#include "core/base/text.h"

static const struct cli_option subject_options[] = {
    {"--against", "NAME",
     "spirv-opt, spirv-val, spirv-cross, llvm-mc, vulkan[:DEVICE], or radv, nvk, turnip, honeykrisp[:CHIP]"},
    {"--validator", "'CMD {in}'", "fails when its verdict differs from ours"},
    {"--optimizer", "'CMD {in} -o {out}'", "fails when its output is invalid or computes something else"},
    {"--consumer", "'CMD {in}'", "fails only by a crash or a hang"},
    {0}};

static const struct cli_option preset_options[] = {
    {"--tool", "PATH", "with --against: this program, or driver's ICD file, instead of the installed one"},
    {"--passes", "'PASS...'", "with --against spirv-opt: this pass list instead of varied ones"},
    {0}};

static const struct cli_option timeout_option[] = {
    {"--timeout", "SECONDS", "time limit for each run of another program (default 10)"}, {0}};

static const struct cli_option target_options[] = {
    {"--target-env", "ENV", "as in spirv-val (default spv1.6); spirv-val's other flags work too"},
    {"--gfx", "LEVEL", "GPU generation: 6, 7, 8, 9, 10, 10.3, 11, 11.5 or 12"},
    {"--wave", "SIZE", "32 or 64 (default 64)"},
    {0}};

void cli_usage_error(const struct cli *cli, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *message = sf_vprintf(cli->arena, format, arguments);
    va_end(arguments);
    cli_fail("%s\nSee 'shadefray %s --help'.", message, cli->command->name);
}

static void print_options(const struct cli_option *options)
{
    for (; options && options->name; options++) {
        int width = printf("  %s %s", options->name, options->value ? options->value : "");

        printf("%*s%s\n", SF_MAX(28 - width, 2), "", options->help);
    }
}

void cli_print_help(const struct cli_command *command)
{
    printf("Usage: shadefray %s %s\n\n%s\n", command->name, command->usage, command->summary);
    if (command->details)
        printf("%s\n", command->details);
    printf("\nOptions:\n");
    print_options(command->options);
    print_options(command->takes_subject ? preset_options : NULL);
    print_options(command->starts_programs || command->takes_subject ? timeout_option : NULL);
    print_options(target_options);
    if (command->takes_subject) {
        printf("\nSUBJECT is one of:\n");
        print_options(subject_options);
    }
    printf("\nExample:\n  %s\n", command->example);
}

static const struct cli_option *find_in(const struct cli_option *options, const char *name)
{
    for (; options && options->name; options++)
        if (strcmp(options->name, name) == 0)
            return options;
    return NULL;
}

static enum sf_option_kind kind_of(const struct cli_command *command, const char *name)
{
    const struct cli_option *own = find_in(command->options, name);

    if (own)
        return own->value ? SF_OPTION_WITH_VALUE : SF_OPTION_SWITCH;
    if ((command->takes_subject && (find_in(subject_options, name) || find_in(preset_options, name))) ||
        ((command->takes_subject || command->starts_programs) && find_in(timeout_option, name)))
        return SF_OPTION_WITH_VALUE;
    return sf_option_kind_of(name);
}

static void record(struct cli *cli, const char *name, const char *value)
{
    const char *expected = sf_option_kind_of(name) ? sf_options_set(&cli->options, name, value) : NULL;

    if (expected)
        cli_usage_error(cli, "%s takes %s, not '%s'", name, expected, value);
    if (find_in(subject_options, name)) {
        if (cli->subject_option)
            cli_usage_error(cli, "give one subject, not both %s and %s", cli->subject_option, name);
        cli->subject_option = name;
        cli->subject_value = value;
    }
    sf_vec_push(cli->arena, &cli->given, (struct cli_given){name, value});
}

void cli_parse(struct cli *cli, int count, char **words)
{
    for (int i = 0; i < count; i++) {
        const char *word = words[i];

        if (strcmp(word, "--") == 0) {
            sf_string_vec *rest = cli->command->takes_command ? &cli->trailing : &cli->arguments;

            if (cli->command->takes_command && i + 1 == count)
                cli_usage_error(cli, "a command must follow '--'");
            sf_vec_append(cli->arena, rest, words + i + 1, (size_t)(count - i - 1));
            return;
        }
        if (word[0] != '-' || word[1] == '\0') {
            sf_vec_push(cli->arena, &cli->arguments, word);
            continue;
        }

        const char *name = sf_copy(cli->arena, word, strcspn(word, "=")), *equals = strchr(word, '=');
        enum sf_option_kind kind = kind_of(cli->command, name);

        if (kind == SF_OPTION_UNKNOWN)
            cli_usage_error(cli, "there is no option %s", name);
        if (kind == SF_OPTION_SWITCH && equals)
            cli_usage_error(cli, "%s takes no value", name);
        if (kind == SF_OPTION_WITH_VALUE && !equals && i + 1 == count)
            cli_usage_error(cli, "%s needs a value", name);
        record(cli, name, kind == SF_OPTION_SWITCH ? "" : equals ? equals + 1 : words[++i]);
    }
}

sf_string_vec cli_values(const struct cli *cli, const char *name)
{
    sf_string_vec values = {0};

    sf_vec_for (given, &cli->given)
        if (strcmp(given->name, name) == 0)
            sf_vec_push(cli->arena, &values, given->value);
    return values;
}

const char *cli_value(const struct cli *cli, const char *name)
{
    for (uint32_t i = cli->given.count; i-- > 0;)
        if (strcmp(cli->given.data[i].name, name) == 0)
            return cli->given.data[i].value;
    return NULL;
}

const char *cli_required(const struct cli *cli, const char *name)
{
    if (!cli_value(cli, name))
        cli_usage_error(cli, "%s is required", name);
    return cli_value(cli, name);
}

uint64_t cli_number(const struct cli *cli, const char *name, uint64_t fallback, uint64_t least, uint64_t most)
{
    const char *text = cli_value(cli, name);
    uint64_t number = fallback;

    if (text && (!sf_parse_unsigned(text, &number) || number < least || number > most))
        cli_usage_error(cli, "%s takes a whole number from %ju to %ju, not '%s'", name, (uintmax_t)least,
                        (uintmax_t)most, text);
    return number;
}

double cli_seconds(const struct cli *cli, const char *name, double fallback)
{
    const char *text = cli_value(cli, name);
    char *end = NULL;
    double seconds = text ? strtod(text, &end) : fallback;

    if (text && (*end || !isfinite(seconds) || seconds <= 0))
        cli_usage_error(cli, "%s takes a number of seconds above 0, not '%s'", name, text);
    return seconds;
}

unsigned cli_jobs(const struct cli *cli)
{
    enum { MOST_JOBS = 1024 };
    cpu_set_t cores;
    int available = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;

    return (unsigned)cli_number(cli, "--jobs", (uint64_t)available, 1, MOST_JOBS);
}

const char *cli_only_argument(const struct cli *cli, const char *what)
{
    if (cli->arguments.count != 1)
        cli_usage_error(cli, "give one %s, not %u", what, cli->arguments.count);
    return cli->arguments.data[0];
}
