#include "cli/cli.h"
#include "fuzzers/campaign/html.h"
#include "fuzzers/system/files.h"

static int run(struct cli *cli)
{
    const char *folder = cli_only_argument(cli, "campaign folder");
    const char *destination = cli_value(cli, "-o") ? cli_value(cli, "-o") : sf_path(cli->arena, folder, "report.html");
    sf_string_vec problems = {0};
    sf_finding_vec findings = sf_findings_read(cli->arena, folder, &problems);
    sf_finding_vec refusals = sf_refusals_read(cli->arena, folder, &problems);
    sf_run_vec runs = sf_runs_read(cli->arena, folder, &problems);

    cli_warn(&problems, "; it is skipped");
    if (findings.count == 0 && runs.count == 0)
        cli_fail("%s holds no findings and no runs; name the folder that 'shadefray fuzz -o' wrote", folder);
    cli_must(sf_write_file(cli->arena, destination, sf_campaign_html(cli->arena, &findings, &refusals, &runs)));
    if (strcmp(destination, "-") != 0)
        printf("%s\n", destination);
    return STATUS_OK;
}

const struct cli_command cli_report = {
    .name = "report",
    .usage = "DIR [-o OUT]",
    .summary = "Write a self-contained HTML page about a campaign.",
    .example = "shadefray report findings",
    .options = (const struct cli_option[]){{"-o", "OUT", "where to write (default DIR/report.html)"}, {0}},
    .run = run,
};
