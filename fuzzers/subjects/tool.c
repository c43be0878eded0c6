#include "fuzzers/subjects/tool.h"

#include <unistd.h>

#include "core/base/text.h"
#include "core/formats.h"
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

const char *sf_tool_version(struct sf_subject *subject, const char *program, const char *version_flag)
{
    return first_line(subject->arena, sf_tool_ask(subject, program, version_flag));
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
    subject->version = sf_tool_version(subject, name, version_flag);
    return NULL;
}

static const char *fill_in_between(struct sf_arena *arena, const char *word, const char *between)
{
    const char *at = strstr(word, "{mid}");

    return at ? sf_printf(arena, "%.*s%s%s", (int)(at - word), word, between, at + strlen("{mid}")) : word;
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
        const char *word = fill_in_between(arena, words->data[i], SF_BETWEEN);

        add_quoted(&lines, i == 0 ? program : sf_fill_in_files(arena, word, "{in}", "out.spv"));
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

/* The line that says most about a refusal: the innermost of the causes that a Rust program lists behind tabs, or else
 * the first error. */
static const char *complaint_in(struct sf_arena *arena, const char *log)
{
    const char *line = strstr(log, ": \n\t");

    if (line) {
        for (line += strlen(": \n\t"); sf_starts_with(line + strcspn(line, "\n"), "\n\t");)
            line += strcspn(line, "\n") + strlen("\n\t");
        return first_line(arena, line);
    }
    for (line = strcasestr(log, "error"); line && line > log && line[-1] != '\n';)
        line--;
    return first_line(arena, line ? line : log);
}

/* A report has the files beside it, under the same names. */
static struct sf_bytes without_folder(struct sf_arena *arena, struct sf_bytes log, const char *folder)
{
    const char *prefix = sf_printf(arena, "%s/", folder), *rest = (const char *)log.data;
    struct sf_text plain = {.arena = arena};

    for (const char *at; (at = strstr(rest, prefix)); rest = at + strlen(prefix))
        sf_text_append(&plain, rest, (size_t)(at - rest));
    sf_text_add(&plain, rest);
    return sf_bytes_of(sf_text_string(&plain));
}

static void read_ending(const struct sf_subject *subject, struct sf_arena *arena, struct sf_process_result result,
                        struct sf_attempt *attempt)
{
    *attempt = sf_attempt_of(arena, result);
    if (attempt->status == SF_ATTEMPT_REFUSED) {
        attempt->log = result.err.size ? result.err : result.out;
        attempt->message = complaint_in(arena, (const char *)attempt->log.data);
        attempt->log = without_folder(arena, attempt->log, subject->folder);
    }

    /* A message may name the scratch file, which differs from run to run. */
    const char *folder = strstr(attempt->message, subject->folder);

    if (folder)
        attempt->message = folder + strlen(subject->folder) + 1;
}

/* The files between stages that these words are the first to name. */
static sf_string_vec new_texts(struct sf_arena *arena, const sf_string_vec *words,
                               const struct sf_compilation *compilation)
{
    sf_string_vec names = {0};

    sf_vec_for (word, words) {
        const char *at = strstr(*word, "{mid}"), *name = at ? fill_in_between(arena, at, SF_BETWEEN) : NULL;
        bool is_new = name && !sf_has_string(&names, name);

        sf_vec_for (text, &compilation->texts)
            is_new = is_new && strcmp(text->name, name) != 0;
        if (is_new)
            sf_vec_push(arena, &names, name);
    }
    return names;
}

static const char *scratch_file(const struct sf_subject *subject, struct sf_arena *arena, const char *stem)
{
    return sf_printf(arena, "%s/%s.%s", subject->folder, stem, sf_format_named(subject->kind->format)->extension);
}

struct sf_bytes sf_tool_continue(struct sf_subject *subject, struct sf_arena *arena, const sf_string_vec *words,
                                 const struct sf_shortcut *shortcut, struct sf_compilation *compilation)
{
    const char *in = scratch_file(subject, arena, "in"), *out = scratch_file(subject, arena, "out");
    const char *between = sf_path(arena, subject->folder, SF_BETWEEN);
    /* We know that the presets have one thread when they start, and of a user's command we do not. */
    bool forks = !subject->runs_plainly && subject->kind->name[0] != '-';
    const sf_string_vec *run = forks && shortcut ? &shortcut->words : words;
    sf_string_vec texts = new_texts(arena, words, compilation);
    struct sf_command command = {.timeout = subject->timeout};
    struct sf_fork_span span = shortcut ? shortcut->span : (struct sf_fork_span){0};
    struct sf_bytes output = {0};

    span.last_file = out;
    sf_vec_for (name, &texts)
        unlink(sf_path(arena, subject->folder, *name));
    sf_vec_for (word, run)
        sf_vec_push(arena, &command.words, sf_fill_in_files(arena, fill_in_between(arena, *word, between), in, out));
    command.words.data[0] = sf_tool_path(subject, arena, command.words.data[0]);
    sf_preload_backtrace(arena, &command);
    add_to_commands(arena, command.words.data[0], words, compilation);
    compilation->tool = sf_base_name(words->data[0]);
    read_ending(subject, arena,
                forks ? sf_fork_servers_run(&subject->fork_servers, arena, &command, shortcut ? &span : NULL)
                      : sf_process_run(arena, &command),
                &compilation->attempt);
    if (compilation->attempt.status != SF_ATTEMPT_DONE)
        return output;
    sf_vec_for (name, &texts) {
        struct sf_source_text text = {*name};

        if (!sf_read_file(arena, sf_path(arena, subject->folder, *name), &text.bytes))
            sf_vec_push(arena, &compilation->texts, text);
    }
    if (sf_exists(out))
        sf_read_file(arena, out, &output);
    return output;
}

struct sf_bytes sf_tool_run(struct sf_subject *subject, struct sf_arena *arena, const sf_string_vec *words,
                            struct sf_program input, struct sf_compilation *compilation)
{
    const char *in = scratch_file(subject, arena, "in");

    unlink(scratch_file(subject, arena, "out"));
    compilation->tool = sf_base_name(words->data[0]);
    compilation->attempt = (struct sf_attempt){SF_ATTEMPT_UNAVAILABLE, sf_write_scratch_file(arena, in, input.bytes)};
    return compilation->attempt.message ? (struct sf_bytes){0}
                                        : sf_tool_continue(subject, arena, words, NULL, compilation);
}
