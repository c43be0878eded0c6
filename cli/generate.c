#include "cli/cli.h"
#include "core/base/text.h"
#include "fuzzers/registry.h"
#include "fuzzers/system/files.h"

sf_feature_set cli_features_off(const struct cli *cli, const struct sf_generator *generator)
{
    sf_string_vec lists = cli_values(cli, "--without"), known = {0};
    sf_feature_set without = 0;

    sf_vec_append(cli->arena, &known, generator->features, generator->feature_count);
    sf_vec_for (list, &lists) {
        char *rest = NULL;

        for (char *name = strtok_r(sf_copy_string(cli->arena, *list), ",", &rest); name;
             name = strtok_r(NULL, ",", &rest)) {
            if (!sf_feature_bit(generator, name))
                cli_usage_error(cli, "there is no feature '%s'; the %s generator has: %s", name,
                                generator->format->name, sf_join(cli->arena, &known, ", "));
            without |= sf_feature_bit(generator, name);
        }
    }
    return without;
}

static const struct sf_rule *fault_for(const struct cli *cli, const struct sf_generator *generator,
                                       struct sf_choices *choices)
{
    const char *id = cli_value(cli, "--break");

    if (!id)
        return NULL;

    bool any = strcmp(id, "any") == 0;
    const struct sf_rule *rule =
        any ? sf_choose_fault(generator, choices, &cli->options) : sf_format_rule(generator->format, id);

    if (!rule && !any)
        cli_fail("there is no %s rule '%s'; 'shadefray rules' lists them", generator->format->name, id);
    if (!rule || !generator->can_break(rule, &cli->options))
        cli_fail("--break does not serve '%s' for this target; see \"breakable\" in 'shadefray rules --json'", id);
    return rule;
}

static int run(struct cli *cli)
{
    const char *name = cli_only_argument(cli, "format (spirv, ir or gpu)"), *folder = cli_required(cli, "-o");
    const struct sf_generator *generator = sf_generator_for(sf_format_named(name));
    uint64_t seed = cli_number(cli, "--seed", 0, 0, UINT64_MAX), count = cli_number(cli, "--count", 1, 1, UINT32_MAX);
    bool to_standard_output = strcmp(folder, "-") == 0;

    if (!generator)
        cli_usage_error(cli, "the format is spirv, ir or gpu, not '%s'", name);
    if (to_standard_output && count > 1)
        cli_usage_error(cli, "only one program can go to standard output");

    struct sf_generate_request request = {.options = &cli->options,
                                          .size = (uint32_t)cli_number(cli, "--size", 0, 1, CLI_LARGEST_SIZE),
                                          .without = cli_features_off(cli, generator)};
    struct sf_arena scratch = {.heap = cli->arena->heap};

    for (uint64_t index = 0; index < count; index++) {
        struct sf_choices choices = sf_choices_from_seed(seed, index);

        request.fault = fault_for(cli, generator, &choices);
        if (index == 0 && !to_standard_output)
            cli_must(sf_make_folders(cli->arena, folder));

        /* The name is the one place beside a binary where the broken rule can stand without a second file. */
        const char *file =
            sf_printf(&scratch, "%ju-%06ju%s%s.%s", (uintmax_t)seed, (uintmax_t)index, request.fault ? "." : "",
                      request.fault ? request.fault->id : "", generator->format->extension);

        cli_must(sf_write_file(&scratch, to_standard_output ? "-" : sf_path(&scratch, folder, file),
                               generator->generate(&scratch, &choices, &request)));
        sf_arena_reset(&scratch);
    }
    return STATUS_OK;
}

static const struct cli_option options[] = {
    {"--seed", "S", "the same seed gives the same programs (default 0)"},
    {"--count", "N", "how many programs (default 1)"},
    {"--size", "N", "roughly how many instructions each has"},
    {"--break", "RULE|any", "plant a fault that breaks this rule; the file's name says which"},
    {"--without", "FEATURE", "turn a feature off (repeatable; an unknown name lists them)"},
    {"-o", "DIR", "where to write"},
    {0},
};

const struct cli_command cli_generate = {
    .name = "generate",
    .usage = "spirv|ir|gpu [OPTION]... -o DIR",
    .summary = "Write random programs: valid ones, or ones that break a named rule.",
    .example = "shadefray generate spirv --seed 1 --count 100 -o programs",
    .options = options,
    .run = run,
};
