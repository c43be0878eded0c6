#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "cli/cli.h"
#include "core/base/text.h"
#include "fuzzers/campaign/campaign.h"
#include "fuzzers/registry.h"
#include "fuzzers/system/clock.h"
#include "fuzzers/system/files.h"
#include "fuzzers/triage/finding.h"
#include "fuzzers/triage/signature.h"

enum { OWN_CORPUS_PERCENT = 75, SHIPPED_CORPUS_PERCENT = 10, VALIDATOR_CORPUS_PERCENT = 50 };

static double share(const struct sf_campaign *campaign, enum sf_counter counter)
{
    return 100.0 * (double)sf_campaign_count(campaign, counter) /
           (double)SF_MAX(sf_campaign_count(campaign, SF_PROGRAMS), 1);
}

static void print_status(FILE *stream, const struct sf_campaign *campaign, double elapsed)
{
    uint64_t programs = sf_campaign_count(campaign, SF_PROGRAMS);

    fprintf(stream, "%.0fs: %ju programs, %.0f/s, %.0f%% valid, %.0f%% compared, %ju new findings", elapsed,
            (uintmax_t)programs, (double)programs / SF_MAX(elapsed, 0.001), share(campaign, SF_VALID_PROGRAMS),
            share(campaign, SF_COMPARED), (uintmax_t)sf_campaign_count(campaign, SF_NEW_FINDINGS));
}

static void show_progress(const struct sf_campaign *campaign, double elapsed)
{
    enum { SECONDS_BETWEEN_LINES = 10 };
    static double next_line = SECONDS_BETWEEN_LINES;

    if (isatty(STDERR_FILENO)) {
        print_status(stderr, campaign, elapsed);
        fputs("\033[K\r", stderr);
    } else if (elapsed >= next_line) {
        print_status(stderr, campaign, elapsed);
        fputc('\n', stderr);
        next_line += SECONDS_BETWEEN_LINES;
    }
}

static void read_corpus(const struct cli *cli, const struct sf_subject_kind *kind, struct sf_campaign *campaign)
{
    sf_string_vec paths = cli_values(cli, "--corpus");
    const char *shipped = sf_find_shipped(cli->arena, sf_printf(cli->arena, "share/shadefray/corpus/%s", kind->format));

    sf_vec_for (path, &paths)
        cli_must(sf_corpus_add(cli->arena, &campaign->corpus, *path, &campaign->options));
    /* The shipped seeds use features that --without cannot take out. */
    if (paths.count == 0 && shipped && !kind->compute_only && !campaign->without)
        cli_must(sf_corpus_add(cli->arena, &campaign->corpus, shipped, &campaign->options));
    sf_corpus_filter(&campaign->corpus, sf_format_named(kind->format), !kind->takes_invalid);
    if (paths.count && campaign->corpus.count == 0)
        cli_fail("the corpus holds no %s program%s", kind->format,
                 kind->takes_invalid ? ""
                                     : sf_printf(cli->arena, " that is valid for %s", campaign->options.env->name));
    campaign->corpus_percent = paths.count           ? OWN_CORPUS_PERCENT
                               : kind->takes_invalid ? VALIDATOR_CORPUS_PERCENT
                                                     : SHIPPED_CORPUS_PERCENT;
}

/* Returns how many there are. */
static unsigned print_findings(const struct cli *cli, const struct sf_campaign *campaign)
{
    sf_finding_vec findings = {0};
    unsigned count = 0;

    cli_must(sf_findings_read(cli->arena, campaign->folder, &findings));
    sf_vec_for (finding, &findings) {
        sf_string_vec replay = {0};
        const char *const words[] = {cli->program, "repro", finding->folder, finding->subject_option,
                                     finding->subject_value};

        if (sf_has_string(&campaign->known, finding->signature))
            continue;
        if (count++ == 0)
            printf("\n%-14s %6s %12s  %s\n", "KIND", "HITS", "INSTRUCTIONS", "WHAT, AND THE COMMAND THAT REPLAYS IT");
        printf("%-14s %6ju %5u -> %-4u ", sf_failure_name(finding->outcome.failure), (uintmax_t)finding->hits,
               finding->original_size, finding->reduced_size);
        cli_print_safely(stdout, sf_finding_title(cli->arena, finding));
        sf_vec_append(cli->arena, &replay, words, strcmp(finding->subject_option, "--against") == 0 ? 3 : 5);
        printf("\n%36s%s\n", "", sf_shell_line(cli->arena, &replay));
    }
    printf("\n%u finding%s in %s\n", count, count == 1 ? "" : "s", campaign->folder);
    return count;
}

static void print_totals(const struct sf_campaign *campaign, double elapsed)
{
    fputs(isatty(STDERR_FILENO) ? "\033[K" : "", stderr);
    print_status(stdout, campaign, elapsed);
    printf("\n%ju refused cleanly; %ju failures: %ju repeats, %ju silenced, %ju not confirmed, %ju not triaged\n",
           (uintmax_t)sf_campaign_count(campaign, SF_REFUSED), (uintmax_t)sf_campaign_count(campaign, SF_FAILURES),
           (uintmax_t)sf_campaign_count(campaign, SF_REPEATS), (uintmax_t)sf_campaign_count(campaign, SF_SILENCED),
           (uintmax_t)sf_campaign_count(campaign, SF_UNCONFIRMED),
           (uintmax_t)sf_campaign_count(campaign, SF_NOT_TRIAGED));
    if (share(campaign, SF_REFUSED) > 90)
        printf("The subject refused nearly every program. Check its command, and try another --target-env.\n");
}

static int run(struct cli *cli)
{
    struct sf_subject subject;
    uint64_t any_seed = sf_mix((uint64_t)time(NULL) << 22 | (uint64_t)getpid()) % 1000000000;
    struct sf_campaign campaign = {.seconds = cli_seconds(cli, "--time", 60),
                                   .most_findings = cli_number(cli, "--max-findings", 0, 1, UINT32_MAX),
                                   .jobs = cli_jobs(cli),
                                   .seed = cli_number(cli, "--seed", any_seed, 0, INT64_MAX),
                                   .folder = cli_value(cli, "-o") ? cli_value(cli, "-o") : "findings",
                                   .options = cli->options,
                                   .passes = cli_trial(cli, (struct sf_program){0}).knobs,
                                   .show_progress = show_progress};
    sf_string_vec known_files = cli_values(cli, "--known");

    if (cli->arguments.count)
        cli_usage_error(cli, "'%s' is not an option; seeds go after --corpus", cli->arguments.data[0]);
    sf_vec_for (path, &known_files)
        cli_must(sf_read_known(cli->arena, *path, &campaign.known));
    cli_open_subject(cli, &subject);
    campaign.subject_option = subject.option;
    campaign.subject_value = subject.value;
    campaign.tool_version = subject.version;
    campaign.timeout = subject.timeout;
    campaign.without = cli_features_off(cli, sf_generator_for(sf_format_named(subject.kind->format)));
    sf_subject_adjust_options(&subject, &campaign.options);
    read_corpus(cli, subject.kind, &campaign);
    sf_subject_close(&subject);
    fprintf(stderr, "Fuzzing %s (%s) for %g s: seed %ju, %u jobs, %u seed programs\n", campaign.subject_value,
            campaign.tool_version, campaign.seconds, (uintmax_t)campaign.seed, campaign.jobs, campaign.corpus.count);

    double start = sf_now();

    cli_must(sf_campaign_run(cli->arena, &campaign));
    print_totals(&campaign, sf_now() - start);
    return print_findings(cli, &campaign) ? STATUS_FAILURE : STATUS_OK;
}

static const struct cli_option options[] = {
    {"--corpus", "DIR", "mutate these programs, besides generating new ones (repeatable)"},
    {"--time", "SECONDS", "how long to search (default 60)"},
    {"--max-findings", "N", "stop early after this many new findings"},
    {"--jobs", "N", "worker processes (default: one per core)"},
    {"--seed", "S", "default: a random one, which is printed"},
    {"--known", "FILE", "lines of 'SIGNATURE reason': findings to count but not report"},
    {"--without", "FEATURE", "turn a generator feature off (repeatable)"},
    {"-o", "DIR", "where findings go (default findings); a second run continues the first"},
    {0},
};

const struct cli_command cli_fuzz = {
    .name = "fuzz",
    .usage = "SUBJECT [OPTION]...",
    .summary = "Run a campaign against a compiler, and write a reduced finding per defect.",
    .details = "Exits with 1 when the folder holds a finding that is not silenced.",
    .example = "shadefray fuzz --against spirv-opt --time 600 -o findings",
    .options = options,
    .takes_subject = true,
    .run = run,
};
