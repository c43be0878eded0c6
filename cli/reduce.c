/* `shadefray reduce`. The output always holds a whole program that was seen to be interesting. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/crash_file.h"
#include "cli/reduce.h"
#include "core/base/text.h"
#include "core/spirv/decode.h"
#include "fuzzers/system/clock.h"
#include "fuzzers/system/files.h"

/* How often a test that runs another program must agree at the end: more often when that takes little time. */
enum { FEWEST_RETESTS = 3, MOST_RETESTS = 8, RETEST_SECONDS = 2 };

struct run {
    struct reduction reduction;
    const char *output;
    bool output_is_stream; /* it cannot be replaced, so it gets only the last result */
    bool is_slow, on_terminal;
    double deadline, next_progress; /* 0 for no deadline */
    uint32_t input_instructions;
    uint64_t tests;
    /* From the input on, each a good deal smaller than the last: what to go back to when the test proves flaky. */
    SF_VEC(struct sf_program) milestones;
    const char *write_error;
};

static void check_as_file(struct sf_bytes file, const struct sf_options *options, struct sf_report *report)
{
    struct sf_input input;

    if (sf_input_read(file, options, &input, report))
        sf_input_check(&input, options, report);
}

static uint32_t count_lines(struct sf_arena *arena __attribute__((unused)), struct sf_bytes text)
{
    uint32_t count = 0;

    for (struct sf_bytes line; sf_next_line(&text, &line);)
        count++;
    return count;
}

/* For a file that does not parse, or whose failure needs its very spelling. It loses lines and words. */
static const struct sf_format as_written = {.name = "text",
                                            .extension = "txt",
                                            .text_extension = "txt",
                                            .check = check_as_file,
                                            .count_instructions = count_lines};

struct sf_bytes reduce_file_of(const struct reduction *reduction, struct sf_arena *arena, struct sf_program program)
{
    if (program.format == &as_written || reduction->input.is_text)
        return sf_program_text(arena, program);
    if (!sf_spv_is_binary(reduction->file) || sf_spv_words_of(reduction->file)[0] == SF_SPV_MAGIC)
        return program.bytes;

    uint32_t *words = sf_copy(arena, program.bytes.data, program.bytes.size);

    for (size_t i = 0; i < program.bytes.size / 4; i++)
        words[i] = __builtin_bswap32(words[i]);
    return (struct sf_bytes){(const uint8_t *)words, program.bytes.size};
}

static const char *save(const struct run *run, struct sf_program program)
{
    struct sf_arena *arena = run->reduction.cli->arena, scratch = {.heap = arena->heap};
    bool is_input = sf_bytes_equal(program.bytes, run->milestones.data[0].bytes);
    const char *error = sf_write_file(
        arena, run->output, is_input ? run->reduction.file : reduce_file_of(&run->reduction, &scratch, program));

    sf_arena_reset(&scratch);
    return error;
}

static const char *unit_of(struct sf_program program)
{
    return program.format == &as_written ? "lines" : "instructions";
}

static void note_improvement(void *context, const struct sf_reduce_progress *progress)
{
    struct run *run = context;
    struct sf_arena *arena = run->reduction.cli->arena;
    struct sf_program best = progress->best;

    if (!run->output_is_stream && !run->write_error)
        run->write_error = save(run, best);
    if (run->is_slow && best.bytes.size < sf_vec_last(&run->milestones).bytes.size / 4 * 3)
        sf_vec_push(arena, &run->milestones, (struct sf_program){best.format, sf_copy_bytes(arena, best.bytes)});
}

static bool should_stop(void *context, const struct sf_reduce_progress *progress)
{
    struct run *run = context;
    double now = sf_now();

    if (now >= run->next_progress) {
        fprintf(stderr, "%s%u of %u %s left, %ju tests, now: %s%s", run->on_terminal ? "\r\033[K" : "",
                progress->instructions, run->input_instructions, unit_of(progress->best),
                (uintmax_t)(run->tests + progress->tests), progress->pass, run->on_terminal ? "" : "\n");
        run->next_progress = now + (run->on_terminal ? 0.1 : 5);
    }
    return sf_interrupted() || run->write_error || (run->deadline && now >= run->deadline);
}

static enum sf_test_outcome test_one(void *context, struct sf_program candidate)
{
    return reduce_judge(&((struct run *)context)->reduction, candidate);
}

static void test_many(void *context, const struct sf_program *candidates, uint32_t count,
                      enum sf_test_outcome *outcomes)
{
    reduce_judge_on_workers(&((struct run *)context)->reduction, candidates, count, outcomes);
}

static void read_input(struct reduction *reduction)
{
    struct cli *cli = reduction->cli;
    struct sf_report report = {.arena = cli->arena};

    cli_must(sf_read_file(cli->arena, reduction->path, &reduction->file));
    if (sf_input_read(reduction->file, &cli->options, &reduction->input, &report))
        return;

    bool is_text = reduction->file.size && !memchr(reduction->file.data, '\0', reduction->file.size);
    bool has_test_for_text = cli->trailing.count || cli_value(cli, "--match");

    if (cli->subject_option || (report.error && !(is_text && has_test_for_text))) {
        cli_print_report(stderr, reduction->path, &report);
        exit(STATUS_ERROR);
    }
    fprintf(stderr, "%s does not parse, so it is reduced by lines and words\n", reduction->path);
    reduction->input = (struct sf_input){{&as_written, reduction->file}, true};
}

/* False when the input does not break the rule, or with no test at all, any rule. */
static bool choose_rule(struct reduction *reduction)
{
    struct cli *cli = reduction->cli;
    struct sf_program program = reduction->input.program;
    struct sf_report report = {.arena = cli->arena, .terse = true};

    if (!reduction->rule && reduction->tests.count)
        return true;
    program.format->check(program.bytes, &cli->options, &report);
    if (report.error)
        cli_fail("%s: %s", reduction->path, report.error);

    const struct sf_diagnostic *first = sf_report_first_error(&report);

    if (!reduction->rule && first)
        reduction->rule = first->rule;
    if (!reduction->rule)
        reduce_because(reduction, SF_TEST_UNINTERESTING, "it breaks no rule, and no test was given");
    else
        reduce_because(reduction, SF_TEST_UNINTERESTING, "it does not break %s%s%s", reduction->rule->id,
                       first ? ", but " : "", first ? first->rule->id : "");
    return reduction->rule && sf_report_breaks(&report, reduction->rule);
}

/* Candidates are printed from the parsed program, which drops comments and names. A command may need those. */
static enum sf_test_outcome judge_input(struct run *run)
{
    struct reduction *reduction = &run->reduction;
    struct sf_program *program = &reduction->input.program, written = {&as_written, reduction->file};

    if (!choose_rule(reduction))
        return SF_TEST_UNINTERESTING;
    run->tests++;

    enum sf_test_outcome outcome = reduce_judge(reduction, *program);

    if (outcome != SF_TEST_UNINTERESTING || !reduction->input.is_text || !reduction->cli->trailing.count ||
        reduction->cli->subject_option ||
        sf_bytes_equal(reduce_file_of(reduction, reduction->cli->arena, *program), reduction->file))
        return outcome;
    run->tests++;
    outcome = reduce_judge(reduction, written);
    if (outcome == SF_TEST_INTERESTING) {
        fprintf(stderr, "the test needs the names or comments of %s, so it is reduced by lines and words\n",
                reduction->path);
        *program = written;
    }
    return outcome;
}

static bool simplify_tests(struct reduction *reduction, struct sf_program program)
{
    bool changed = false;

    sf_vec_for (test, &reduction->tests)
        changed |= test->kind->simplify && test->kind->simplify(reduction, test->state, program);
    return changed;
}

static struct sf_reduce_result reduce_program(struct run *run, unsigned jobs)
{
    struct reduction *reduction = &run->reduction;
    struct sf_reduce_result result = {.program = reduction->input.program};
    struct sf_reduce_request request = {.options = &reduction->cli->options,
                                        .rule = reduction->rule,
                                        .context = run,
                                        .test = reduction->tests.count ? test_one : NULL,
                                        .test_many = jobs > 1 ? test_many : NULL,
                                        .jobs = jobs,
                                        .improved = note_improvement,
                                        .should_stop = should_stop};

    /* A smaller program may need fewer passes, and fewer passes a smaller program. */
    simplify_tests(reduction, result.program);
    do {
        reduce_start_workers(reduction, result.program.format, jobs > 1 ? jobs : 0);
        result = sf_reduce(reduction->cli->arena, result.program, &request);
        reduce_stop_workers(reduction);
        run->tests += request.test ? result.tests : result.candidates;
    } while (result.status == SF_REDUCE_FINISHED && simplify_tests(reduction, result.program));
    fputs(run->on_terminal ? "\r\033[K" : "", stderr);
    return result;
}

struct tally {
    unsigned runs, passed;
    bool broke; /* the test could not be run */
};

static struct tally retest(struct run *run, struct sf_program program)
{
    struct tally tally = {0};
    double deadline = sf_now() + RETEST_SECONDS;

    while (!tally.broke && tally.runs < (sf_now() < deadline ? MOST_RETESTS : FEWEST_RETESTS)) {
        enum sf_test_outcome outcome = reduce_judge(&run->reduction, program);

        run->tests++;
        tally.runs++;
        tally.passed += outcome == SF_TEST_INTERESTING;
        tally.broke = outcome == SF_TEST_ERROR;
    }
    return tally;
}

/* Returns a complaint, or NULL. A result that never fails again gives way to the smallest earlier one that does. */
static const char *confirm(struct run *run, struct sf_program *result)
{
    struct sf_arena *arena = run->reduction.cli->arena;
    struct tally tally = retest(run, *result);

    if (tally.broke)
        return run->reduction.why;
    if (tally.passed == tally.runs)
        return NULL;

    const char *complaint = sf_printf(arena, "the test is flaky: the result was interesting in %u of %u further runs",
                                      tally.passed, tally.runs);
    uint32_t earlier = run->milestones.count - 1;

    if (tally.passed)
        return complaint;
    while (earlier > 0 && !retest(run, run->milestones.data[earlier]).passed)
        earlier--;
    *result = run->milestones.data[earlier];
    return sf_printf(arena, "%s, so the output is %s", complaint, earlier ? "an earlier, larger one" : "the input");
}

static int finish(struct run *run, struct sf_reduce_result result)
{
    struct reduction *reduction = &run->reduction;
    struct sf_program program = result.program;
    const char *complaint = result.status == SF_REDUCE_TEST_ERROR ? reduction->why : run->write_error;

    if (run->is_slow && !complaint && !sf_interrupted())
        complaint = confirm(run, &program);
    cli_must(save(run, program));
    if (reduction->rule)
        fprintf(stderr, "kept %s\n", reduction->rule->id);
    sf_vec_for (test, &reduction->tests)
        if (test->kind->describe)
            test->kind->describe(reduction, test->state, program);
    fprintf(stderr, "%s: %u of %u %s left after %ju tests%s\n", run->output,
            program.format->count_instructions(reduction->cli->arena, program.bytes), run->input_instructions,
            unit_of(program), (uintmax_t)run->tests,
            sf_interrupted() ? " (interrupted)" : (result.status == SF_REDUCE_FINISHED ? "" : " (stopped early)"));
    if (sf_interrupted())
        return 128 + sf_interrupted();
    if (complaint)
        fprintf(stderr, "shadefray: %s\n", complaint);
    return complaint ? STATUS_ERROR : STATUS_OK;
}

static int reduce_input(struct run *run, unsigned jobs)
{
    struct reduction *reduction = &run->reduction;
    enum sf_test_outcome outcome = judge_input(run);
    struct sf_program input = reduction->input.program;

    if (outcome != SF_TEST_INTERESTING) {
        bool does_not_fail = outcome == SF_TEST_UNINTERESTING;

        fprintf(stderr, "shadefray: %s: %s%s\n", reduction->path, does_not_fail ? "nothing to reduce: " : "",
                reduction->why);
        return sf_interrupted() ? 128 + sf_interrupted() : (does_not_fail ? STATUS_FAILURE : STATUS_ERROR);
    }
    sf_vec_for (test, &reduction->tests)
        run->is_slow |= test->kind->is_slow;
    sf_vec_push(reduction->cli->arena, &run->milestones, input);
    run->input_instructions = input.format->count_instructions(reduction->cli->arena, input.bytes);
    if (!run->output_is_stream)
        cli_must(save(run, input));
    return finish(run, reduce_program(run, run->is_slow ? SF_MIN(jobs, SF_REDUCE_MAX_JOBS) : 1));
}

static int run_reduce(struct cli *cli)
{
    const char *rule = cli_value(cli, "--rule");
    bool has_more_patterns = cli->arguments.count > 1 && cli_value(cli, "--match");
    double seconds = cli_seconds(cli, "--time", 0);
    unsigned jobs = cli_jobs(cli);
    struct stat status;
    struct run run = {
        .reduction = {cli, has_more_patterns ? cli->arguments.data[0] : cli_only_argument(cli, "file")},
        .output = cli_required(cli, "-o"),
        .on_terminal = isatty(STDERR_FILENO),
        .deadline = seconds ? sf_now() + seconds : 0,
    };

    run.next_progress = sf_now() + (run.on_terminal ? 0 : 5);
    run.reduction.rule = rule ? sf_rule_named(rule) : NULL;
    if (rule && !run.reduction.rule)
        cli_fail("there is no rule '%s'\nSee 'shadefray rules'.", rule);
    if (sf_is_folder(run.output))
        cli_usage_error(cli, "-o takes a file, but %s is a folder", run.output);
    run.output_is_stream = strcmp(run.output, "-") == 0 || (stat(run.output, &status) == 0 && !S_ISREG(status.st_mode));

    bool has_test = rule || cli_value(cli, "--match") || cli->subject_option || cli->trailing.count;

    if (has_test && cli_value(cli, "--target"))
        cli_usage_error(cli, "--target keeps a fuzz target's crash, and takes no other test");
    if (!has_test && cli_is_crash_file(cli, run.reduction.path))
        return cli_reduce_crash_file(cli, run.reduction.path, run.output, seconds);
    read_input(&run.reduction);
    sf_catch_interrupts();
    reduce_open_tests(&run.reduction);

    int exit_status = reduce_input(&run, jobs);

    reduce_close_tests(&run.reduction);
    return exit_status;
}

static const struct cli_option options[] = {
    {"-o", "OUT", "always holds the smallest case so far; may be FILE itself"},
    {"--rule", "ID", "keep this rule broken"},
    {"--match", "REGEX...", "keep a line that matches each POSIX extended pattern"},
    CLI_TARGET_OPTION,
    {"--jobs", "N", "tests to run at once; the result is the same (default: all cores)"},
    {"--time", "SECONDS", "stop after this long, and keep the best so far"},
    {0}};

const struct cli_command cli_reduce = {
    .name = "reduce",
    .usage = "FILE -o OUT [--rule ID] [--match REGEX...] [SUBJECT] [-- COMMAND...]",
    .summary = "Minimise a program while it keeps failing in the same way.",
    .details = "Every test that is given must hold; with none, the first rule that FILE breaks is kept.\n"
               "A crash file from ClusterFuzz, libFuzzer or AFL++ keeps its crash instead.\n"
               "COMMAND gets a candidate as its last argument, and exits 0 when it is interesting.",
    .example = "shadefray reduce shader.spv -o small.spv --against spirv-opt",
    .options = options,
    .takes_subject = true,
    .takes_command = true,
    .run = run_reduce,
};
