/* A finding's report.md. Text from a compiler or a user stays text: it is escaped, or fenced. */
#include "core/base/text.h"
#include "core/spirv/decode.h"
#include "fuzzers/judge/witness.h"
#include "fuzzers/system/files.h"
#include "fuzzers/triage/finding.h"
#include "fuzzers/triage/reproducer.h"

static void add_line(struct sf_text *text, const char *before, const char *content, const char *after)
{
    sf_text_add(text, before);
    for (const char *at = sf_blank_controls(sf_copy_string(text->arena, content)); *at; at++) {
        if (strchr("\\`*_[]<>&#|~@$", *at))
            sf_text_char(text, '\\');
        sf_text_char(text, (char)(*at == '\n' ? ' ' : *at));
    }
    sf_text_add(text, after);
}

/* The fence is longer than any run of backquotes inside it. */
static void add_block(struct sf_text *text, const char *language, const char *content)
{
    const char *fence = "```";

    while (strstr(content, fence))
        fence = sf_printf(text->arena, "%s%s", fence, fence);
    sf_text_printf(text, "%s%s\n%s%s%s\n", fence, language, sf_blank_controls(sf_copy_string(text->arena, content)),
                   *content && content[strlen(content) - 1] == '\n' ? "" : "\n", fence);
}

static const char *text_of(struct sf_arena *arena, struct sf_program program)
{
    struct sf_bytes text = sf_program_text(arena, program);

    return sf_copy(arena, text.data, text.size);
}

/* Without the indentation, which follows the longest id, and without the header's comments. */
static sf_string_vec instructions_of(struct sf_arena *arena, struct sf_program program)
{
    struct sf_bytes rest = sf_program_text(arena, program);
    sf_string_vec lines = {0};

    for (struct sf_bytes bytes; sf_next_line(&rest, &bytes);) {
        const char *line = sf_copy(arena, bytes.data, bytes.size);

        line += strspn(line, " ");
        if (*line && *line != ';')
            sf_vec_push(arena, &lines, line);
    }
    return lines;
}

/* By the longest common subsequence. NULL past the size at which nobody would read it. */
static const char *difference(struct sf_arena *arena, sf_string_vec before, sf_string_vec after)
{
    enum { MOST_LINES = 2000 };

    if (before.count > MOST_LINES || after.count > MOST_LINES)
        return NULL;

    size_t row = after.count + 1;
    uint16_t *common = SF_NEW_ARRAY(arena, uint16_t, (before.count + 1) * row);
    struct sf_text text = {.arena = arena};

    for (size_t i = before.count; i-- > 0;)
        for (size_t j = after.count; j-- > 0;)
            common[i * row + j] = strcmp(before.data[i], after.data[j]) == 0
                                      ? common[(i + 1) * row + j + 1] + 1
                                      : SF_MAX(common[(i + 1) * row + j], common[i * row + j + 1]);
    for (size_t i = 0, j = 0; i < before.count || j < after.count;) {
        if (i < before.count && j < after.count && strcmp(before.data[i], after.data[j]) == 0) {
            i++;
            j++;
        } else if (j == after.count || (i < before.count && common[(i + 1) * row + j] >= common[i * row + j + 1])) {
            sf_text_printf(&text, "- %s\n", before.data[i++]);
        } else {
            sf_text_printf(&text, "+ %s\n", after.data[j++]);
        }
    }
    return text.data;
}

const char *sf_assembling_command(struct sf_arena *arena, const char *path, struct sf_program program, const char *out)
{
    if (program.format != &sf_spirv_format || program.bytes.size < sizeof(uint32_t) * SF_SPV_HEADER_WORDS)
        return "";

    uint32_t version = sf_spv_words_of(program.bytes)[SF_SPV_HEADER_VERSION];

    return sf_printf(arena, "spirv-as --preserve-numeric-ids --target-env spv%u.%u %s -o %s\n", version >> 16,
                     version >> 8 & 0xff, sf_shell_quote(arena, path), out);
}

const char *sf_finding_commands(struct sf_arena *arena, const struct sf_finding *finding)
{
    struct sf_program program = finding->trial.program;
    const char *file = sf_printf(arena, "reduced.%s", program.format->extension), *commands = finding->outcome.commands;

    if (!commands || !*commands)
        return "shadefray repro .\n";
    return sf_printf(arena, "%s%s",
                     strstr(commands, "{in}") ? sf_assembling_command(arena, "reduced.spvasm", program, file) : "",
                     sf_fill_in_files(arena, commands, file, "out.spv"));
}

static void add_list(struct sf_text *text, const char *before, const sf_string_vec *items)
{
    if (items->count)
        add_line(text, before, sf_join(text->arena, items, "; "), "\n");
}

static void add_facts(struct sf_text *text, const struct sf_finding *finding)
{
    struct sf_arena *arena = text->arena;

    add_line(text, "# ", finding->title, "\n\n");
    if (!strstr(finding->title, finding->outcome.summary))
        add_line(text, "", finding->outcome.summary, "\n\n");
    add_line(text, "- Version: ", finding->tool_version, "\n");
    if (finding->baseline_version)
        add_line(text, "- A regression: ", finding->baseline_version, " does not get this case wrong\n");
    sf_text_printf(text, "- Target: %s\n", finding->trial.options.env->name);
    if (finding->trial.knobs.count) {
        add_line(text, "- Passes: ", sf_join(arena, &finding->trial.knobs, " "), "");
        add_line(text, ", first seen with ", sf_join(arena, &finding->found_with, " "), "\n");
    }
    if (finding->usual_knob)
        sf_text_printf(text, "- Plain `%s` %s\n", finding->usual_knob,
                       finding->is_usual ? "reaches the defect" : "does not show it on this case");
    if (finding->inherited_from)
        add_line(text, "- May be inherited: ", finding->inherited_from,
                 " gets the same case wrong, and a driver may run that inside itself\n");
    add_list(text, "- Right with: ", &finding->alternatives.right);
    add_list(text, "- Still wrong with: ", &finding->alternatives.wrong);
    add_list(text, "- Not compared with: ", &finding->alternatives.unknown);
    sf_text_printf(text, "- Found by shadefray %s as `%s`\n", sf_version(), finding->signature);
}

static void add_standalone(struct sf_text *text, const struct sf_standalone *standalone)
{
    if (standalone->program)
        sf_text_add(text, "\n`" SF_PROGRAM_FILE "` holds the shader and its inputs, and needs only Vulkan.\n");
    else if (standalone->why_no_program)
        add_line(text, "\nThere is no C program for this case: ", standalone->why_no_program, ".\n");
    if (standalone->script)
        sf_text_add(text, "`" SF_SCRIPT_FILE "` is the same for Amber.\n");
    else if (standalone->why_no_script)
        add_line(text, "There is no Amber script for this case: ", standalone->why_no_script, ".\n");
}

struct sf_bytes sf_finding_markdown(struct sf_arena *arena, const struct sf_finding *finding)
{
    const struct sf_outcome *outcome = &finding->outcome;
    struct sf_program program = finding->trial.program, output = {program.format, outcome->output};
    /* After a round trip through source text, every line differs. */
    const char *changes = output.bytes.size && !outcome->texts.count
                              ? difference(arena, instructions_of(arena, program), instructions_of(arena, output))
                              : NULL;
    struct sf_text text = {.arena = arena};

    add_facts(&text, finding);
    if (changes) {
        sf_text_add(&text, "\n## What it changes\n\n");
        add_block(&text, "diff", changes);
    }
    sf_text_add(&text, "\n## To reproduce\n\n");
    add_block(&text, "sh", sf_finding_commands(arena, finding));
    add_standalone(&text, &finding->standalone);
    sf_text_printf(&text, "\n`reduced.%s`, %u instructions:\n\n", program.format->text_extension,
                   finding->reduced_size);
    add_block(&text, "", text_of(arena, program));
    sf_vec_for (between, &outcome->texts) {
        if (memchr(between->bytes.data, '\0', between->bytes.size))
            continue;
        sf_text_printf(&text, "\n## %s\n\n", between->title ? between->title : "What passes between the stages");
        add_block(&text, "", sf_copy(arena, between->bytes.data, between->bytes.size));
    }
    if (*outcome->log) {
        sf_text_add(&text, "\n## What it prints\n\n");
        add_block(&text, "", outcome->log);
    }
    if (outcome->output.size) {
        sf_text_add(&text, "\n## What it writes\n\n");
        add_block(&text, "", text_of(arena, output));
    }
    if (outcome->inputs && outcome->expected && outcome->actual) {
        sf_text_printf(&text, "%s\nTo see the results:\n\n    shadefray run reduced.spv --inputs inputs.json\n",
                       sf_witness_markdown(arena, outcome));
        if (outcome->output.size)
            sf_text_add(&text, "    shadefray run output.spv --inputs inputs.json\n");
    }
    return sf_text_bytes(&text);
}
