#include "cli/cli.h"
#include "fuzzers/campaign/corpus.h"
#include "fuzzers/system/files.h"

static sf_corpus read_seeds(const struct cli *cli, bool keep_valid)
{
    sf_corpus corpus = {0};

    if (cli->arguments.count == 0)
        cli_usage_error(cli, "give at least one seed file or folder");
    sf_vec_for (path, &cli->arguments)
        cli_must(sf_corpus_add(cli->arena, &corpus, *path, &cli->options));

    uint32_t found = corpus.count;

    sf_corpus_filter(&corpus, NULL, keep_valid);
    if (corpus.count == 0)
        cli_fail(found ? "--keep valid needs a valid seed; 'shadefray check' says what is wrong with these"
                       : "there is no SPIR-V, SSA IR, NIR or ACO file among the seeds");
    if (corpus.count < found)
        fprintf(stderr, "shadefray: left out %u invalid seeds\n", found - corpus.count);
    return corpus;
}

static void write_mutant(struct sf_arena *arena, const char *folder, const struct sf_seed *seed, uint64_t number,
                         struct sf_program mutant)
{
    const char *stem = strcmp(seed->path, "-") == 0 ? "stdin" : sf_base_name(seed->path);
    const char *name = sf_printf(arena, "%s.%ju.%s", stem, (uintmax_t)number,
                                 seed->is_text ? mutant.format->text_extension : mutant.format->extension);

    cli_must(sf_write_file(arena, sf_path(arena, folder, name),
                           seed->is_text ? sf_program_text(arena, mutant) : mutant.bytes));
}

static int run(struct cli *cli)
{
    enum { MOST_FAILURES_IN_A_ROW = 200 };
    const char *folder = cli_required(cli, "-o"), *keep = cli_value(cli, "--keep");
    uint64_t random_seed = cli_number(cli, "--seed", 0, 0, UINT64_MAX);
    uint64_t count = cli_number(cli, "--count", 1, 1, UINT32_MAX), written = 0;

    if (keep && strcmp(keep, "valid") != 0)
        cli_usage_error(cli, "--keep takes 'valid', not '%s'", keep);

    sf_corpus corpus = read_seeds(cli, keep);
    struct sf_arena scratch = {.heap = cli->arena->heap};

    cli_must(sf_make_folders(cli->arena, folder));
    for (uint64_t attempt = 0, failures = 0; written < count; attempt++) {
        struct sf_choices choices = sf_choices_from_seed(random_seed, attempt);
        /* Seeds take turns when there are enough mutants to go round. */
        const struct sf_seed *seed =
            &corpus.data[count >= corpus.count ? attempt % corpus.count : sf_choose(&choices, corpus.count)];
        struct sf_bytes mutant = sf_corpus_mutant(&scratch, &choices, &corpus, seed, &cli->options, keep);

        if (mutant.size)
            write_mutant(&scratch, folder, seed, written++, (struct sf_program){seed->program.format, mutant});
        failures = mutant.size ? 0 : failures + 1;
        if (failures > MOST_FAILURES_IN_A_ROW + corpus.count)
            cli_fail("these seeds offer nothing to mutate; wrote %ju mutants", (uintmax_t)written);
        sf_arena_reset(&scratch);
    }
    return STATUS_OK;
}

static const struct cli_option options[] = {
    {"--seed", "S", "the same seed gives the same mutants (default 0)"},
    {"--count", "N", "how many mutants in all (default 1)"},
    {"--keep", "valid", "write only valid mutants; otherwise about half are near misses"},
    {"-o", "DIR", "where to write; a mutant is named <its seed file's name>.<k>.<extension>"},
    {0},
};

const struct cli_command cli_mutate = {
    .name = "mutate",
    .usage = "PATH... [OPTION]... -o DIR",
    .summary = "Write structure-aware mutants of programs.",
    .example = "shadefray mutate shaders/ --seed 1 --count 1000 --keep valid -o mutants",
    .options = options,
    .run = run,
};
