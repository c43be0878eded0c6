#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "cli/fuzz.h"
#include "core/base/text.h"
#include "fuzzers/campaign/campaign.h"
#include "fuzzers/registry.h"
#include "fuzzers/system/clock.h"
#include "fuzzers/system/files.h"
#include "fuzzers/triage/finding.h"
#include "fuzzers/triage/signature.h"

enum { OWN_CORPUS_PERCENT = 75, SHIPPED_CORPUS_PERCENT = 10, VALIDATOR_CORPUS_PERCENT = 50 };
enum { SECONDS_IN_A_YEAR = 365 * 24 * 3600 };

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
    /* The shipped seeds use features that --without cannot take out, and have their own sizes. */
    if (paths.count == 0 && shipped && !campaign->without && !campaign->size)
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

static void print_row(const struct cli *cli, const struct sf_finding *finding)
{
    const char *const words[] = {cli->program, "repro", finding->folder, finding->subject_option,
                                 finding->subject_value};
    sf_string_vec replay = {0};

    printf("%-14s %6ju %5u -> %-4u ", sf_outcome_name(&finding->outcome), (uintmax_t)finding->hits,
           finding->original_size, finding->reduced_size);
    cli_print_safely(stdout, finding->title);
    sf_vec_append(cli->arena, &replay, words, strcmp(finding->subject_option, "--against") == 0 ? 3 : 5);
    if (cli_value(cli, "--tool") && strcmp(finding->subject_value, cli->subject_value) == 0) {
        sf_vec_push(cli->arena, &replay, "--tool");
        sf_vec_push(cli->arena, &replay, cli_value(cli, "--tool"));
    }
    fputs(sf_blank_controls(sf_printf(cli->arena, "\n%36s%s\n", "", sf_shell_line(cli->arena, &replay))), stdout);
}

/* What the folder holds, less what is silenced. Against a baseline, only what this run met is a regression. Refusals
 * come first, so that the findings stay on the screen. */
static sf_finding_vec to_report(const struct cli *cli, const struct sf_campaign *campaign,
                                const sf_finding_vec *earlier)
{
    sf_string_vec problems = {0};
    sf_finding_vec findings = sf_findings_read(cli->arena, campaign->folder, &problems), stored = {0}, reported = {0};

    if (!campaign->baseline)
        stored = sf_refusals_read(cli->arena, campaign->folder, &problems);
    sf_vec_append(cli->arena, &stored, findings.data, findings.count);
    cli_warn(&problems, "; it is skipped");
    sf_vec_for (finding, &stored) {
        const struct sf_finding *before = sf_finding_named(earlier, finding->signature);

        if (!sf_has_string(&campaign->known, finding->signature) &&
            !sf_has_string(&campaign->known, finding->released_signature) &&
            !(campaign->baseline && before && before->hits == finding->hits))
            sf_vec_push(cli->arena, &reported, *finding);
    }
    return reported;
}

static void print_findings(const struct cli *cli, const sf_finding_vec *reported)
{
    if (reported->count)
        printf("\n%-14s %6s %12s  %s\n", "KIND", "HITS", "INSTRUCTIONS", "WHAT, AND THE COMMAND THAT REPLAYS IT");
    sf_vec_for (finding, reported)
        print_row(cli, finding);
}

static void print_json(const struct sf_campaign *campaign, double elapsed, unsigned findings)
{
    cli_print_json(json_pack("{s:I, s:I, s:f, s:i, s:I, s:I, s:I, s:I, s:i}", "programs",
                             (json_int_t)sf_campaign_count(campaign, SF_PROGRAMS), "compared",
                             (json_int_t)sf_campaign_count(campaign, SF_COMPARED), "seconds", elapsed, "findings",
                             (int)findings, "new_findings", (json_int_t)sf_campaign_count(campaign, SF_NEW_FINDINGS),
                             "failures", (json_int_t)sf_campaign_count(campaign, SF_FAILURES), "in_baseline",
                             (json_int_t)sf_campaign_count(campaign, SF_IN_BASELINE), "seed",
                             (json_int_t)campaign->seed, "backlog", (int)campaign->left_waiting));
}

static void print_reasons(struct sf_arena *arena, const struct sf_campaign *campaign)
{
    sf_reason_vec reasons = sf_reasons_list(arena, &campaign->progress->not_compared);

    if (reasons.count)
        printf("\nNOT COMPARED  WHY\n");
    sf_vec_for (reason, &reasons) {
        printf("%12ju  ", (uintmax_t)reason->count);
        cli_print_safely(stdout, reason->text);
        putchar('\n');
    }
}

static void print_rarities(const struct sf_campaign_progress *progress)
{
    if (progress->rare_count)
        printf("\nSTOPS  DRAWN  FEATURES AND INSTRUCTIONS THAT STOP PROGRAMS, AND ARE NOW DRAWN RARELY\n");
    for (const struct sf_rare_row *row = progress->rare; row < progress->rare + progress->rare_count; row++)
        printf("%4u%% %5u%%  %s\n", row->stop_percent, row->allow_percent, row->name);
}

static void print_totals(const struct sf_campaign *campaign, double elapsed)
{
    print_status(stdout, campaign, elapsed);
    printf("\n%ju refused cleanly; %ju failures: %ju repeats, %ju silenced, %ju not confirmed, %ju not triaged\n",
           (uintmax_t)sf_campaign_count(campaign, SF_REFUSED), (uintmax_t)sf_campaign_count(campaign, SF_FAILURES),
           (uintmax_t)sf_campaign_count(campaign, SF_REPEATS), (uintmax_t)sf_campaign_count(campaign, SF_SILENCED),
           (uintmax_t)sf_campaign_count(campaign, SF_UNCONFIRMED),
           (uintmax_t)sf_campaign_count(campaign, SF_NOT_TRIAGED));
    if (campaign->baseline)
        printf("%ju of the failures are the baseline's too\n", (uintmax_t)sf_campaign_count(campaign, SF_IN_BASELINE));
}

static void mention_backlog(const struct cli *cli, const struct sf_campaign *campaign)
{
    unsigned waiting = campaign->left_waiting;
    uint64_t dropped = sf_campaign_count(campaign, SF_DROPPED);

    /* `repro` would report what these two hold back. */
    if (waiting && (campaign->baseline || campaign->known.count))
        fprintf(stderr, "%u more cases wait for triage. The next run takes them up.\n", waiting);
    else if (waiting)
        cli_mention_backlog(cli, campaign->backlog.folder, sf_printf(cli->arena, "%u more cases wait", waiting));
    if (dropped)
        fprintf(stderr, "The backlog was full, so %ju cases that look like others in it were dropped.\n",
                (uintmax_t)dropped);
}

/* A campaign that tested nothing must not pass for a clean one. */
static void check_reach(const struct sf_campaign *campaign, unsigned findings)
{
    uint64_t refused = sf_campaign_count(campaign, SF_REFUSED), submitted = sf_campaign_count(campaign, SF_SUBMITTED);

    if (submitted == 0 && !sf_interrupted())
        cli_fail("no program reached the subject");
    if (submitted && sf_campaign_count(campaign, SF_SLOW) == submitted && !sf_campaign_count(campaign, SF_FAILURES))
        cli_fail("no run of the subject ended within the time; give it more --time");
    /* Beside silenced ones, some always look known and are left. */
    if (!findings && sf_campaign_count(campaign, SF_NOT_TRIAGED) && !sf_campaign_count(campaign, SF_SILENCED) &&
        !sf_interrupted())
        cli_fail("the subject failed, but triage did not finish; run again, or give it more --time");
    if (campaign->baseline && sf_interrupted() && !findings)
        cli_fail("interrupted, so the change was not cleared");
    if (submitted && refused == submitted)
        cli_fail("the subject refused every program; check its command, and try another --target-env");
    if (share(campaign, SF_REFUSED) > 90)
        fputs("The subject refused nearly every program. Check its command, and try another --target-env.\n", stderr);
}

static void check_baseline(const struct cli *cli, const struct sf_campaign *campaign)
{
    struct sf_subject baseline;

    cli_must(sf_subject_open_build(&baseline, cli->arena, campaign->subject_option, campaign->subject_value,
                                   campaign->baseline, campaign->timeout));
    fputs(sf_blank_controls(sf_printf(cli->arena, "The baseline is %s\n", baseline.version)), stderr);
    sf_subject_close(&baseline);
}

static int report(const struct cli *cli, const struct sf_campaign *campaign, const sf_finding_vec *earlier,
                  double elapsed)
{
    sf_finding_vec reported = to_report(cli, campaign, earlier);
    unsigned count = 0;

    sf_vec_for (finding, &reported)
        count += !finding->outcome.refused;
    fputs(isatty(STDERR_FILENO) ? "\033[K" : "", stderr);
    if (cli_value(cli, "--json")) {
        print_json(campaign, elapsed, count);
    } else {
        print_totals(campaign, elapsed);
        print_reasons(cli->arena, campaign);
        print_rarities(campaign->progress);
        print_findings(cli, &reported);
        printf("\n%u finding%s in %s\n", count, count == 1 ? "" : "s", campaign->folder);
    }
    fflush(stdout);
    mention_backlog(cli, campaign);
    cli_must(campaign->progress->failed ? campaign->progress->error : NULL);
    check_reach(campaign, count);
    return count ? STATUS_FAILURE : STATUS_OK;
}

static void set_subject(struct sf_campaign *campaign, const struct sf_subject *subject)
{
    campaign->subject_option = subject->option;
    campaign->subject_value = subject->value;
    campaign->compiler = subject->compiler;
    campaign->tool = subject->tool;
    campaign->tool_version = subject->version;
    campaign->timeout = subject->timeout;
}

void cli_mention_backlog(const struct cli *cli, const char *backlog, const char *what_waits)
{
    const char *const given[][2] = {{cli->program, "repro"},
                                    {backlog, ""},
                                    {cli->subject_option, cli->subject_value},
                                    {"--tool", cli_value(cli, "--tool")},
                                    {"--passes", cli_value(cli, "--passes")},
                                    {"--timeout", cli_value(cli, "--timeout")}};
    sf_string_vec words = {0};

    for (size_t i = 0; i < SF_COUNT(given); i++)
        if (given[i][1])
            sf_vec_append(cli->arena, &words, given[i], *given[i][1] ? 2 : 1);
    fputs(sf_blank_controls(sf_printf(cli->arena, "%s for triage. The next run takes them up, as does:\n  %s\n",
                                      what_waits, sf_shell_line(cli->arena, &words))),
          stderr);
}

static void show_backlog(const struct sf_campaign *campaign, double elapsed)
{
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "%.0fs: %u cases left, %ju new findings\033[K\r", elapsed, sf_backlog_count(&campaign->backlog),
                (uintmax_t)sf_campaign_count(campaign, SF_NEW_FINDINGS));
}

bool cli_triage_backlog(const struct cli *cli, const char *campaign_folder, const struct sf_subject *subject)
{
    struct sf_campaign campaign = {.seconds = SECONDS_IN_A_YEAR,
                                   .jobs = cli_jobs(cli),
                                   .only_triages = true,
                                   .folder = campaign_folder,
                                   .passes = cli_trial(cli, (struct sf_program){0}).knobs,
                                   .show_progress = show_backlog};

    set_subject(&campaign, subject);
    cli_must(sf_campaign_run(cli->arena, &campaign));
    fprintf(stderr, "The backlog gave %ju new findings and %ju repeats; %ju cases did not fail again.\n",
            (uintmax_t)sf_campaign_count(&campaign, SF_NEW_FINDINGS),
            (uintmax_t)sf_campaign_count(&campaign, SF_REPEATS),
            (uintmax_t)sf_campaign_count(&campaign, SF_UNCONFIRMED));
    if (sf_interrupted())
        cli_fail("interrupted; the rest of the backlog is kept");
    if (campaign.left_waiting)
        fprintf(stderr, "%u cases are left: they are another compiler's, or could not be run or reduced.\n",
                campaign.left_waiting);
    return !campaign.left_waiting;
}

static int run(struct cli *cli)
{
    struct sf_subject subject;
    uint64_t any_seed = sf_mix((uint64_t)time(NULL) << 22 | (uint64_t)getpid()) % 1000000000;
    struct sf_campaign campaign = {.seconds =
                                       cli_seconds(cli, "--time", cli_value(cli, "--count") ? SECONDS_IN_A_YEAR : 60),
                                   .most_programs = cli_number(cli, "--count", 0, 1, INT64_MAX),
                                   .size = (uint32_t)cli_number(cli, "--size", 0, 1, CLI_LARGEST_SIZE),
                                   .baseline = cli_value(cli, "--baseline"),
                                   .most_findings = cli_number(cli, "--max-findings", 0, 1, UINT32_MAX),
                                   .jobs = cli_jobs(cli),
                                   .seed = cli_number(cli, "--seed", any_seed, 0, INT64_MAX),
                                   .folder = cli_value(cli, "-o") ? cli_value(cli, "-o") : "findings",
                                   .options = cli->options,
                                   .passes = cli_trial(cli, (struct sf_program){0}).knobs,
                                   .show_progress = show_progress};
    sf_string_vec known_files = cli_values(cli, "--known"), warnings = {0};
    sf_finding_vec earlier = {0};

    if (cli->arguments.count)
        cli_usage_error(cli, "'%s' is not an option; seeds go after --corpus", cli->arguments.data[0]);
    sf_vec_for (path, &known_files)
        cli_must(sf_read_known(cli->arena, *path, &campaign.known, &warnings));
    cli_warn(&warnings, "");
    cli_open_subject(cli, &subject);
    set_subject(&campaign, &subject);
    campaign.without = cli_features_off(cli, sf_generator_for(sf_format_named(subject.kind->format)));
    sf_subject_adjust_options(&subject, &campaign.options);
    read_corpus(cli, subject.kind, &campaign);
    sf_subject_close(&subject);
    if (campaign.baseline) {
        check_baseline(cli, &campaign);
        earlier = sf_findings_read(cli->arena, campaign.folder, &warnings);
    }

    const char *length = campaign.most_programs
                             ? sf_printf(cli->arena, "%ju programs", (uintmax_t)campaign.most_programs)
                             : sf_printf(cli->arena, "%g s", campaign.seconds);

    fputs(sf_blank_controls(sf_printf(cli->arena, "Fuzzing %s (%s) for %s: seed %ju, %u jobs, %u seed programs\n",
                                      campaign.subject_value, campaign.tool_version, length, (uintmax_t)campaign.seed,
                                      campaign.jobs, campaign.corpus.count)),
          stderr);

    double start = sf_now();
    const char *error = sf_campaign_run(cli->arena, &campaign);

    /* What was found before an error is still reported. */
    if (!campaign.progress || !sf_campaign_count(&campaign, SF_PROGRAMS))
        cli_must(error);
    return report(cli, &campaign, &earlier, sf_now() - start);
}

static const struct cli_option options[] = {
    {"--corpus", "DIR", "mutate these programs, besides generating new ones (repeatable)"},
    {"--time", "SECONDS", "how long to search (default 60)"},
    {"--count", "N", "stop after this many programs; there is then no time limit by default"},
    {"--size", "N", "roughly how many instructions a generated program has"},
    {"--max-findings", "N", "stop early after this many new findings"},
    {"--jobs", "N", "searchers, each with a triager beside it (default: one per core)"},
    {"--seed", "S", "default: a random one, which is printed"},
    {"--known", "FILE", "lines of 'SIGNATURE reason': findings to count but not report"},
    {"--baseline", "PATH", "report only what this other build of the tool does not also get wrong"},
    {"--json", NULL, "print one line of JSON in place of the tables"},
    {"--without", "FEATURE", "turn a generator feature off (repeatable)"},
    {"-o", "DIR", "where findings go (default findings); a second run continues the first"},
    {0},
};

const struct cli_command cli_fuzz = {
    .name = "fuzz",
    .usage = "SUBJECT [OPTION]...",
    .summary = "Run a campaign against a compiler, and write a reduced finding per defect.",
    .details = "Exits with 1 when the folder holds a finding that is not silenced, and with 2 when the\n"
               "subject refuses every program or cannot be run.",
    .example = "shadefray fuzz --against spirv-opt --time 600 -o findings",
    .options = options,
    .takes_subject = true,
    .run = run,
};
