#include "cli/translate.h"
#include "fuzzers/execute/launch_json.h"
#include "fuzzers/judge/witness.h"
#include "fuzzers/system/json.h"

static struct sf_input read_module(const struct cli *cli, const char *path)
{
    struct sf_input input = cli_read_program(cli, path);

    if (input.program.format != &sf_spirv_format)
        cli_usage_error(cli, "%s holds a %s program; only SPIR-V can be compared", path, input.program.format->name);
    return input;
}

static void print_outcome(const struct cli *cli, const struct sf_outcome *outcome)
{
    const char *summary = outcome->summary;

    if (outcome->compared && !outcome->failure)
        summary = outcome->undecided ? sf_printf(cli->arena,
                                                 "no difference was shown, but on %u of the inputs less is known of "
                                                 "AFTER's results than of BEFORE's",
                                                 outcome->undecided)
                                     : "AFTER refines BEFORE on every input that was tried";
    if (cli_value(cli, "--json")) {
        cli_print_json(json_pack(
            "{s:o, s:o, s:s, s:o, s:o, s:b, s:i, s:o*, s:o*}", "before", sf_json_text(cli->arguments.data[0]), "after",
            sf_json_text(cli->arguments.data[1]), "kind", sf_failure_name(outcome->failure), "summary",
            sf_json_text(summary), "cause", sf_json_text(outcome->cause), "compared", outcome->compared, "undecided",
            (int)outcome->undecided, "reason", outcome->compared ? NULL : sf_json_text(outcome->not_compared), "inputs",
            outcome->inputs ? sf_launch_to_json(outcome->inputs) : NULL));
        return;
    }
    printf("%s: ", sf_failure_name(outcome->failure));
    cli_print_safely(stdout, summary);
    printf("\n%s", outcome->inputs ? sf_witness_markdown(cli->arena, outcome) : "");
}

static int run(struct cli *cli)
{
    if (cli->arguments.count != 2)
        cli_usage_error(cli, "give two files, BEFORE and AFTER, not %u", cli->arguments.count);

    struct sf_input before = read_module(cli, cli->arguments.data[0]), after = read_module(cli, cli->arguments.data[1]);
    struct sf_trial trial = {before.program, cli->options, .input_seed = cli_number(cli, "--seed", 0, 0, INT64_MAX),
                             .is_thorough = true};
    struct sf_outcome outcome = SF_NO_OUTCOME;
    struct sf_launch inputs;

    if (cli_value(cli, "--inputs")) {
        cli_must(sf_launch_read(cli->arena, cli_value(cli, "--inputs"), &inputs));
        trial.inputs = &inputs;
    }
    if (!cli_accepts(cli, cli->arguments.data[0], &before)) {
        outcome.failure = SF_FAILURE_RULE;
        outcome.summary = outcome.not_compared = "BEFORE is invalid, so nothing is owed for it";
    } else {
        outcome = sf_judge_pair(cli->arena, &trial, after.program.bytes);
    }
    cli_must(outcome.error);
    if (outcome.inputs && cli_value(cli, "--save-inputs"))
        cli_must(sf_launch_write(cli->arena, cli_value(cli, "--save-inputs"), outcome.inputs));
    print_outcome(cli, &outcome);
    if (outcome.failure)
        return STATUS_FAILURE;
    return outcome.compared ? STATUS_OK : STATUS_UNSUPPORTED;
}

static const struct cli_option options[] = {
    {"--seed", "S", "draw other inputs (default 0)"},
    {"--inputs", "FILE", "try only these inputs, from a JSON file or a finding.json"},
    {"--save-inputs", "FILE", "write the inputs that show wrong code, for 'run --inputs'"},
    {"--json", NULL, "print one line of JSON"},
    {0},
};

const struct cli_command cli_compare = {
    .name = "compare",
    .usage = "BEFORE AFTER [OPTION]...",
    .summary = "Say whether one SPIR-V module is a correct compilation of another.",
    .details = "Exits with 0 when they were compared and it is, 1 for wrong code or an invalid module, and 3 when\n"
               "nothing could be compared.",
    .example = "shadefray compare shader.spv optimized.spv",
    .options = options,
    .run = run,
};
