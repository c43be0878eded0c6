#include "fuzzers/subjects/tool.h"

#include <unistd.h>

#include "core/base/text.h"
#include "fuzzers/system/files.h"
#include "fuzzers/system/stacks.h"

const char *sf_tool_path(const struct sf_subject *subject, struct sf_arena *arena, const char *name)
{
    if (!subject->tool || strchr(name, '/'))
        return name;
    if (strcmp(name, subject->kind->name) == 0)
        return subject->tool;

    const char *beside =
        sf_printf(arena, "%.*s%s", (int)(sf_base_name(subject->tool) - subject->tool), subject->tool, name);

    return sf_find_program(arena, beside) ? beside : name;
}

const char *sf_tool_ask(struct sf_subject *subject, const char *program, const char *flag)
{
    struct sf_command command = {.timeout = SF_DEFAULT_TIMEOUT};

    sf_vec_push(subject->arena, &command.words, sf_tool_path(subject, subject->arena, program));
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
    if (subject->tool && !sf_find_program(subject->arena, subject->tool))
        return sf_printf(subject->arena, "cannot run %s: it is not executable", subject->tool);
    if (!subject->tool && !sf_find_program(subject->arena, name))
        return sf_printf(subject->arena, "%s is not on PATH; Debian has it in the package %s", name, package);
    subject->version = first_line(subject->arena, sf_tool_ask(subject, name, version_flag));
    return NULL;
}

/* {in} stays outside the quotes, since what replaces it is quoted too. */
static void add_quoted(struct sf_text *line, const char *word)
{
    const char *in = strstr(word, "{in}");

    if (!in) {
        sf_text_add(line, sf_shell_quote(line->arena, word));
        return;
    }
    if (in > word)
        sf_text_add(line, sf_shell_quote(line->arena, sf_copy(line->arena, word, (size_t)(in - word))));
    sf_text_add(line, "{in}");
    if (in[strlen("{in}")])
        add_quoted(line, in + strlen("{in}"));
}

static void add_to_commands(struct sf_arena *arena, const char *program, const sf_string_vec *words,
                            struct sf_compilation *compilation)
{
    struct sf_text lines = {.arena = arena};

    sf_text_add(&lines, compilation->commands ? compilation->commands : "");
    for (uint32_t i = 0; i < words->count; i++) {
        add_quoted(&lines, i == 0 ? program : sf_fill_in_files(arena, words->data[i], "{in}", "out.spv"));
        sf_text_char(&lines, i + 1 < words->count ? ' ' : '\n');
    }
    compilation->commands = sf_text_string(&lines);
}

struct sf_attempt sf_attempt_of(struct sf_arena *arena, struct sf_process_result result)
{
    struct sf_attempt attempt = {.ending = result, .log = result.err};

    attempt.message = first_line(arena, (const char *)(result.err.size ? result.err.data : result.out.data));
    if (result.ending == SF_NOT_RUN)
        return (struct sf_attempt){SF_ATTEMPT_UNAVAILABLE, result.error};
    if (sf_could_not_start(&result))
        return (struct sf_attempt){SF_ATTEMPT_UNAVAILABLE,
                                   sf_printf(arena, "the command could not start a program (exit status %d): %s",
                                             result.status, attempt.message)};
    if (result.ending != SF_EXITED || sf_manner_of_death(arena, &result))
        attempt.status = SF_ATTEMPT_DIED;
    else if (result.status != 0)
        attempt.status = SF_ATTEMPT_REFUSED;
    return attempt;
}

struct sf_bytes sf_tool_run(struct sf_subject *subject, struct sf_arena *arena, const sf_string_vec *words,
                            struct sf_program input, struct sf_compilation *compilation)
{
    const char *in = sf_printf(arena, "%s/in.%s", subject->folder, input.format->extension);
    const char *out = sf_printf(arena, "%s/out.%s", subject->folder, input.format->extension);
    struct sf_command command = {.timeout = subject->timeout};
    struct sf_bytes output = {0};

    /* A new file each time: truncating one makes some file systems write it to disk. */
    unlink(in);
    unlink(out);
    compilation->tool = sf_base_name(words->data[0]);
    compilation->attempt = (struct sf_attempt){SF_ATTEMPT_UNAVAILABLE, sf_write_scratch_file(arena, in, input.bytes)};
    if (compilation->attempt.message)
        return output;
    sf_vec_for (word, words)
        sf_vec_push(arena, &command.words, sf_fill_in_files(arena, *word, in, out));
    command.words.data[0] = sf_tool_path(subject, arena, command.words.data[0]);
    sf_preload_backtrace(arena, &command);
    add_to_commands(arena, command.words.data[0], words, compilation);
    compilation->attempt = sf_attempt_of(arena, sf_process_run(arena, &command));

    /* A message may name the scratch file, which differs from run to run. */
    const char *folder = strstr(compilation->attempt.message, subject->folder);

    if (folder)
        compilation->attempt.message = folder + strlen(subject->folder) + 1;
    if (compilation->attempt.status == SF_ATTEMPT_DONE && sf_exists(out))
        sf_read_file(arena, out, &output);
    return output;
}
