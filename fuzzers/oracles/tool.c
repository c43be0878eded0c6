#include "fuzzers/oracles/tool.h"

#include <unistd.h>

#include "core/base/text.h"
#include "fuzzers/oracles/crash.h"
#include "fuzzers/system/files.h"

const char *sf_tool_open_custom(struct sf_subject *subject, bool needs_output, sf_string_vec *words)
{
    const char *error = sf_split_words(subject->arena, subject->argument, words);

    if (error)
        return error;
    if (!strstr(subject->argument, "{in}") || (needs_output && !strstr(subject->argument, "{out}")))
        return sf_printf(subject->arena, "%s takes a command with %s, as in '%s'", subject->option,
                         needs_output ? "{in} and {out} for its files" : "{in} for the file",
                         needs_output ? "my-opt {in} -o {out}" : "my-tool {in}");
    if (!sf_find_program(subject->arena, words->data[0]))
        return sf_printf(subject->arena, "cannot run %s: there is no such program", words->data[0]);
    return NULL;
}

const char *sf_tool_ask(struct sf_subject *subject, const char *program, const char *flag)
{
    struct sf_command command = {.timeout = SF_DEFAULT_TIMEOUT};

    sf_vec_push(subject->arena, &command.words, program);
    sf_vec_push(subject->arena, &command.words, flag);

    struct sf_process_result result = sf_process_run(subject->arena, &command);

    return sf_printf(subject->arena, "%s%s", (const char *)result.out.data, (const char *)result.err.data);
}

static const char *first_line(struct sf_arena *arena, const char *text)
{
    text += strspn(text, " \r\n");
    return sf_copy(arena, text, strcspn(text, "\r\n"));
}

const char *sf_tool_open_preset(struct sf_subject *subject, const char *version_flag, const char *package)
{
    const char *name = subject->kind->name;

    if (subject->argument)
        return sf_printf(subject->arena, "--against %s takes nothing after a colon", name);
    if (!sf_find_program(subject->arena, name))
        return sf_printf(subject->arena, "%s is not on PATH; Debian has it in the package %s", name, package);
    subject->version = first_line(subject->arena, sf_tool_ask(subject, name, version_flag));
    return NULL;
}

const char *sf_fill_in_files(struct sf_arena *arena, const char *text, const char *in, const char *out)
{
    struct sf_text filled = {.arena = arena};

    while (*text) {
        const char *file = sf_starts_with(text, "{in}") ? in : sf_starts_with(text, "{out}") ? out : NULL;

        sf_text_append(&filled, file ? file : text, file ? strlen(file) : 1);
        text = file ? strchr(text, '}') + 1 : text + 1;
    }
    return sf_text_string(&filled);
}

static void add_to_commands(struct sf_arena *arena, const sf_string_vec *words, struct sf_outcome *outcome)
{
    struct sf_text lines = {.arena = arena};

    sf_text_add(&lines, outcome->commands ? outcome->commands : "");
    for (uint32_t i = 0; i < words->count; i++) {
        const char *word = sf_fill_in_files(arena, words->data[i], "{in}", "out.spv");

        sf_text_add(&lines, strcmp(word, "{in}") == 0 ? word : sf_shell_quote(arena, word));
        sf_text_char(&lines, i + 1 < words->count ? ' ' : '\n');
    }
    outcome->commands = sf_text_string(&lines);
}

struct sf_tool_run sf_tool_run(struct sf_subject *subject, struct sf_arena *arena, const sf_string_vec *words,
                               struct sf_bytes input, struct sf_outcome *outcome)
{
    const char *in = sf_path(arena, subject->folder, "in.spv"), *out = sf_path(arena, subject->folder, "out.spv");
    struct sf_command command = {.timeout = subject->timeout};

    /* A new file each time: truncating one makes some file systems write it to disk. */
    unlink(in);
    unlink(out);
    outcome->error = sf_write_scratch_file(arena, in, input);
    if (outcome->error)
        return (struct sf_tool_run){0};
    sf_vec_for (word, words)
        sf_vec_push(arena, &command.words, sf_fill_in_files(arena, *word, in, out));
    sf_preload_backtrace(arena, &command);
    add_to_commands(arena, words, outcome);

    struct sf_process_result result = sf_process_run(arena, &command);
    struct sf_tool_run run = {
        .ended_cleanly = !sf_judge_ending(arena, sf_base_name(words->data[0]), &result, outcome),
        .status = result.status,
        .message = first_line(arena, (const char *)(result.err.size ? result.err.data : result.out.data))};

    if (run.ended_cleanly && run.status == 0 && sf_exists(out))
        sf_read_file(arena, out, &run.output);
    return run;
}

sf_string_vec sf_spirv_val_words(struct sf_arena *arena, const char *program, const struct sf_options *options)
{
    sf_string_vec words = {0};

    sf_vec_push(arena, &words, program);
    sf_options_to_words(arena, options, true, &words);
    sf_vec_push(arena, &words, "{in}");
    return words;
}

bool sf_is_unknown_to_spirv_tools(const char *message)
{
    const char *invalid = strstr(message, "Invalid ");

    return invalid && (strstr(invalid, " operand: ") || strstr(invalid, "opcode: ") ||
                       strstr(invalid, "extended instruction ") || strstr(invalid, "SPIR-V binary version"));
}
