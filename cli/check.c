#include "cli/cli.h"
#include "fuzzers/system/files.h"
#include "fuzzers/system/json.h"

struct tally {
    unsigned files, verdicts[SF_UNSUPPORTED + 1];
};

static void print_json(const char *path, const struct sf_report *report)
{
    json_t *diagnostics = json_array();
    json_t *line = json_pack("{s:o, s:s, s:o}", "file", sf_json_text(path), "verdict",
                             sf_verdict_name(sf_report_verdict(report)), "diagnostics", diagnostics);

    for (uint32_t i = 0; line && i < report->diagnostics.count; i++) {
        const struct sf_diagnostic *diagnostic = &report->diagnostics.data[i];

        json_array_append_new(diagnostics,
                              json_pack("{s:s, s:o, s:o, s:s, s:o*, s:s*}", "rule", diagnostic->rule->id, "message",
                                        sf_json_text(diagnostic->message), "where", sf_json_text(diagnostic->where),
                                        "severity", diagnostic->unsupported ? "unsupported" : "error", "instruction",
                                        diagnostic->excerpt ? sf_json_text(diagnostic->excerpt) : NULL, "vuid",
                                        diagnostic->vuid));
    }
    if (report->error)
        json_object_set_new(line, "error", sf_json_text(report->error));
    cli_print_json(line);
}

static void check_file(const struct cli *cli, struct sf_arena *work, const char *path, bool named, struct tally *tally)
{
    struct sf_arena scratch = {.heap = cli->arena->heap};
    struct sf_report report = {0};
    struct sf_bytes file;
    const char *unreadable = sf_read_file(&scratch, path, &file);

    if (unreadable)
        report.error = unreadable;
    else
        sf_check_file(work, file, &cli->options, &report);

    /* A folder of shaders also holds their sources and notes. */
    if (named || !report.is_foreign || cli_has_program_extension(path)) {
        tally->files++;
        tally->verdicts[sf_report_verdict(&report)]++;
        if (cli_value(cli, "--json"))
            print_json(path, &report);
        if (unreadable)
            fprintf(stderr, "shadefray: %s\n", unreadable);
        else if (report.error || !cli_value(cli, "--json"))
            cli_print_report(stdout, path, &report);
    }
    sf_arena_reset(&scratch);
}

static int run(struct cli *cli)
{
    struct sf_heap heap = {.limit = SF_MEMORY_LIMIT};
    struct sf_arena work = {.heap = &heap};
    struct tally tally = {0};

    /* As spirv-val does. */
    if (cli->arguments.count == 0)
        sf_vec_push(cli->arena, &cli->arguments, "-");
    sf_vec_for (argument, &cli->arguments) {
        sf_string_vec paths = {0};
        const char *error = sf_list_files(cli->arena, *argument, &paths);
        unsigned before = tally.files;

        sf_vec_for (path, &paths)
            check_file(cli, &work, *path, *path == *argument, &tally);
        if (!error && tally.files == before)
            error = sf_printf(cli->arena, "%s holds no SPIR-V, SSA IR, NIR or ACO file", *argument);
        if (error) {
            fprintf(stderr, "shadefray: %s\n", error);
            tally.verdicts[SF_ERROR]++;
        }
    }
    sf_heap_release(&heap);
    if (tally.files > 1 && !cli_value(cli, "--json"))
        printf("%u files: %u valid, %u invalid, %u unsupported, %u not checked\n", tally.files,
               tally.verdicts[SF_VALID], tally.verdicts[SF_INVALID], tally.verdicts[SF_UNSUPPORTED],
               tally.verdicts[SF_ERROR]);
    if (tally.verdicts[SF_ERROR])
        return STATUS_ERROR;
    if (tally.verdicts[SF_INVALID])
        return STATUS_FAILURE;
    return tally.verdicts[SF_UNSUPPORTED] ? STATUS_UNSUPPORTED : STATUS_OK;
}

const struct cli_command cli_check = {
    .name = "check",
    .usage = "[OPTION]... PATH...",
    .summary = "Validate SPIR-V, SSA IR, NIR and ACO files, or folders of them.",
    .details = "Formats are recognised by content. '-', or no PATH, is standard input. A valid file prints nothing.",
    .example = "shadefray check --target-env vulkan1.3 shaders/",
    .options = (const struct cli_option[]){{"--json", NULL, "print a line of JSON per file"}, {0}},
    .run = run,
};
