#include "cli/cli.h"
#include "fuzzers/registry.h"

static bool is_selected(const struct cli *cli, const struct sf_rule *rule)
{
    sf_vec_for (prefix, &cli->arguments)
        if (sf_starts_with(rule->id, *prefix))
            return true;
    return cli->arguments.count == 0;
}

static int run(struct cli *cli)
{
    unsigned listed = 0;

    for (const struct sf_format *const *format = sf_formats; *format; format++) {
        const struct sf_generator *generator = sf_generator_for(*format);

        for (const struct sf_rule *rule = (*format)->rules; rule < (*format)->rules + (*format)->rule_count; rule++) {
            if (!is_selected(cli, rule) || !sf_starts_with(rule->id, (*format)->name))
                continue;
            listed++;
            if (cli_value(cli, "--json"))
                cli_print_json(json_pack("{s:s, s:s, s:s, s:s, s:b}", "id", rule->id, "format", (*format)->name,
                                         "statement", rule->statement, "source", rule->source, "breakable",
                                         generator && generator->can_break(rule, &cli->options)));
            else
                printf("%-44s %s (%s)\n", rule->id, rule->statement, rule->source);
        }
    }
    if (!listed)
        cli_fail("no rule id starts with that");
    return STATUS_OK;
}

const struct cli_command cli_rules = {
    .name = "rules",
    .usage = "[--json] [PREFIX]...",
    .summary = "List the rule catalogue.",
    .details = "In JSON, \"breakable\" says whether 'generate --break' serves the rule for the target given.",
    .example = "shadefray rules spirv.logical",
    .options = (const struct cli_option[]){{"--json", NULL, "print a line of JSON per rule"}, {0}},
    .run = run,
};
