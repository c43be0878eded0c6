/* A finding's report.md. */
#include "core/base/text.h"
#include "fuzzers/judge/witness.h"
#include "fuzzers/triage/finding.h"

/* The fence is longer than any run of backquotes inside it. */
static void add_block(struct sf_text *text, const char *language, struct sf_bytes content)
{
    const char *fence = "```";

    while (sf_bytes_find(content, fence))
        fence = sf_printf(text->arena, "%s%s", fence, fence);
    sf_text_printf(text, "%s%s\n", fence, language);
    sf_text_append(text, content.data, content.size);
    sf_text_printf(text, "%s%s\n", content.size && content.data[content.size - 1] == '\n' ? "" : "\n", fence);
}

struct sf_bytes sf_finding_markdown(struct sf_arena *arena, const struct sf_finding *finding)
{
    const struct sf_outcome *outcome = &finding->outcome;
    struct sf_program program = finding->trial.program;
    const char *file = sf_printf(arena, "reduced.%s", program.format->extension);
    struct sf_text text = {.arena = arena};

    sf_text_printf(&text, "# %s\n\n- Version: %s\n- Target: %s\n", outcome->summary, finding->tool_version,
                   finding->trial.options.env->name);
    if (finding->trial.knobs.count)
        sf_text_printf(&text, "- Passes: `%s`, first seen with `%s`\n", sf_join(arena, &finding->trial.knobs, " "),
                       sf_join(arena, &finding->found_with, " "));
    sf_text_printf(&text, "- Found by shadefray %s as `%s`\n\n## To reproduce\n\n", sf_version(), finding->signature);
    add_block(&text, "sh",
              sf_bytes_of(outcome->commands ? sf_fill_in_files(arena, outcome->commands, file, "out.spv")
                                            : "shadefray repro ."));
    sf_text_printf(&text, "\n`%s`, %u instructions:\n\n", file, finding->reduced_size);
    add_block(&text, "", sf_program_text(arena, program));
    sf_vec_for (between, &outcome->texts) {
        if (memchr(between->bytes.data, '\0', between->bytes.size))
            continue;
        sf_text_add(&text, "\n## What passes between the stages\n\n");
        add_block(&text, "", between->bytes);
    }
    if (*outcome->log) {
        sf_text_add(&text, "\n## What it prints\n\n");
        add_block(&text, "", sf_bytes_of(outcome->log));
    }
    if (outcome->output.size) {
        sf_text_add(&text, "\n## What it writes\n\n");
        add_block(&text, "", sf_program_text(arena, (struct sf_program){program.format, outcome->output}));
    }
    if (outcome->inputs && outcome->expected && outcome->actual) {
        sf_text_printf(&text, "%s\nTo see the results:\n\n    shadefray run reduced.spv --inputs inputs.json\n",
                       sf_witness_markdown(arena, outcome));
        if (outcome->output.size)
            sf_text_add(&text, "    shadefray run output.spv --inputs inputs.json\n");
    }
    return sf_text_bytes(&text);
}
