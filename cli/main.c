#include <errno.h>
#include <signal.h>

#include "cli/cli.h"

static const struct cli_command *const commands[] = {
    &cli_check,   &cli_rules, &cli_convert, &cli_generate, &cli_mutate, &cli_run,
    &cli_compare, &cli_fuzz,  &cli_repro,   &cli_reduce,   &cli_report, NULL,
};

static void print_overview(FILE *stream)
{
    fputs("Usage: shadefray COMMAND [OPTION]...\n\n"
          "Finds bugs in shader compilers and hands back a small case for each.\n\nCommands:\n",
          stream);
    for (const struct cli_command *const *command = commands; *command; command++)
        fprintf(stream, "  %-10s %s\n", (*command)->name, (*command)->summary);
    fputs("\nExit status: 0 all is well; 1 invalid, or a failure was found; 2 bad usage, I/O or a missing tool;\n"
          "3 unsupported. 'shadefray COMMAND --help' says more.\n",
          stream);
}

static const struct cli_command *command_named(const char *name)
{
    for (const struct cli_command *const *command = commands; *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    cli_fail("there is no command '%s'\nSee 'shadefray --help'.", name);
}

static bool is_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

struct invocation {
    struct sf_arena arena;
    int count;
    char **words;
    int status;
};

static void dispatch(void *context)
{
    struct invocation *call = context;
    char **words = call->words;

    for (int i = 1; i < call->count && strcmp(words[i], "--") != 0; i++) {
        if (strcmp(words[i], "--version") == 0) {
            printf("shadefray %s\n", sf_version());
            return;
        }
        if (i > 1 && (is_help(words[i]) || strcmp(words[1], "help") == 0)) {
            cli_print_help(command_named(words[is_help(words[i]) ? 1 : i]));
            return;
        }
    }
    if (call->count < 2 || is_help(words[1]) || strcmp(words[1], "help") == 0) {
        print_overview(call->count < 2 ? stderr : stdout);
        call->status = call->count < 2 ? STATUS_ERROR : STATUS_OK;
        return;
    }

    struct cli cli = {.command = command_named(words[1]),
                      .program = words[0],
                      .arena = &call->arena,
                      .options = sf_options_default()};

    cli_parse(&cli, call->count - 2, words + 2);
    call->status = cli.command->run(&cli);
}

int main(int argc, char **argv)
{
    static struct sf_heap heap;
    struct invocation call = {.arena = {.heap = &heap}, .count = argc, .words = argv};

    /* A file-size limit then shows as a failed write, like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    if (!sf_heap_guard(&heap, dispatch, &call))
        cli_fail("out of memory");
    if (fflush(stdout) != 0 || ferror(stdout))
        cli_fail("cannot write standard output: %s", strerror(errno));
    return call.status;
}
