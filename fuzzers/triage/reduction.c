#include "fuzzers/triage/reduction.h"

#include <stdio.h>

#include "core/base/text.h"
#include "core/spirv/decode.h"
#include "fuzzers/system/clock.h"

/* How often a test that runs another program must agree at the end: more often when that takes little time. */
enum { FEWEST_RETESTS = 3, MOST_RETESTS = 8, RETEST_SECONDS = 2 };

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

const struct sf_format sf_as_written = {.name = "text",
                                        .extension = "txt",
                                        .text_extension = "txt",
                                        .check = check_as_file,
                                        .count_instructions = count_lines};

struct sf_bytes sf_reduction_file_of(const struct sf_reduction *reduction, struct sf_arena *arena,
                                     struct sf_program program)
{
    if (program.format == &sf_as_written || reduction->input.is_text)
        return sf_program_text(arena, program);
    if (!sf_spv_is_binary(reduction->file) || sf_spv_words_of(reduction->file)[0] == SF_SPV_MAGIC)
        return program.bytes;

    uint32_t *words = sf_copy(arena, program.bytes.data, program.bytes.size);

    for (size_t i = 0; i < program.bytes.size / 4; i++)
        words[i] = __builtin_bswap32(words[i]);
    return (struct sf_bytes){(const uint8_t *)words, program.bytes.size};
}

enum sf_test_outcome sf_reduction_because(struct sf_reduction *reduction, enum sf_test_outcome outcome,
                                          const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(reduction->why, sizeof reduction->why, format, arguments);
    va_end(arguments);
    return outcome;
}

enum sf_test_outcome sf_reduction_judge(void *context, struct sf_program candidate)
{
    struct sf_reduction *reduction = context;
    struct sf_arena scratch = {.heap = reduction->arena->heap};
    enum sf_test_outcome outcome = SF_TEST_INTERESTING;

    sf_vec_for (test, &reduction->tests)
        if (outcome == SF_TEST_INTERESTING)
            outcome = test->judge(reduction, test->state, &scratch, candidate);
    sf_arena_reset(&scratch);
    return outcome;
}

static enum sf_test_outcome check_rule(struct sf_reduction *reduction)
{
    struct sf_program program = reduction->input.program;
    struct sf_report report = {.arena = reduction->arena, .terse = true};

    if (!reduction->rule && reduction->tests.count)
        return SF_TEST_INTERESTING;
    program.format->check(program.bytes, &reduction->options, &report);
    if (report.error)
        return sf_reduction_because(reduction, SF_TEST_ERROR, "%s", report.error);

    const struct sf_diagnostic *first = sf_report_first_error(&report);

    if (!reduction->rule && !first)
        return sf_reduction_because(reduction, SF_TEST_UNINTERESTING, "it breaks no rule, and no test was given");
    reduction->rule = reduction->rule ? reduction->rule : first->rule;
    if (sf_report_breaks(&report, reduction->rule))
        return SF_TEST_INTERESTING;
    return sf_reduction_because(reduction, SF_TEST_UNINTERESTING, "it does not break %s%s%s", reduction->rule->id,
                                first ? ", but " : "", first ? first->rule->id : "");
}

enum sf_test_outcome sf_reduction_check_input(struct sf_reduction *reduction)
{
    struct sf_program *program = &reduction->input.program, written = {&sf_as_written, reduction->file};
    enum sf_test_outcome outcome = check_rule(reduction);

    if (outcome != SF_TEST_INTERESTING)
        return outcome;
    reduction->test_count++;
    outcome = sf_reduction_judge(reduction, *program);

    /* Candidates are printed from the parsed program, which drops comments and names. A command may need those. */
    bool may_need_spelling = outcome == SF_TEST_UNINTERESTING && reduction->input.is_text;

    sf_vec_for (test, &reduction->tests)
        may_need_spelling &= test->reads_file || !test->is_slow;
    if (!may_need_spelling || !reduction->is_slow ||
        sf_bytes_equal(sf_reduction_file_of(reduction, reduction->arena, *program), reduction->file))
        return outcome;
    reduction->test_count++;
    outcome = sf_reduction_judge(reduction, written);
    if (outcome == SF_TEST_INTERESTING)
        *program = written;
    return outcome;
}

static bool admits(void *context, struct sf_arena *scratch, struct sf_program candidate)
{
    return sf_admits(scratch, &((const struct sf_reduction *)context)->admission, candidate);
}

static void note_improvement(void *context, const struct sf_reduce_progress *progress)
{
    struct sf_reduction *reduction = context;
    struct sf_program best = progress->best;

    reduction->is_stopped |= reduction->watch && !reduction->watch(reduction, progress, true);
    if (reduction->is_slow && best.bytes.size < sf_vec_last(&reduction->milestones).bytes.size / 4 * 3)
        sf_vec_push(reduction->arena, &reduction->milestones,
                    (struct sf_program){best.format, sf_copy_bytes(reduction->arena, best.bytes)});
}

static bool should_stop(void *context, const struct sf_reduce_progress *progress)
{
    struct sf_reduction *reduction = context;

    reduction->is_stopped |= reduction->watch && !reduction->watch(reduction, progress, false);
    return reduction->is_stopped || sf_interrupted() || (reduction->deadline && sf_now() >= reduction->deadline);
}

static bool simplify_tests(struct sf_reduction *reduction, struct sf_program program)
{
    bool changed = false;

    sf_vec_for (test, &reduction->tests)
        changed |= test->simplify && test->simplify(reduction, test->state, program);
    return changed;
}

struct sf_reduce_result sf_reduction_run(struct sf_reduction *reduction)
{
    unsigned jobs = reduction->is_slow && reduction->jobs > 1 ? SF_MIN(reduction->jobs, SF_REDUCE_MAX_JOBS) : 0;
    struct sf_reduce_result result = {.program = reduction->input.program};
    struct sf_reduce_request request = {.options = &reduction->options,
                                        .rule = reduction->rule,
                                        .context = reduction,
                                        .test = reduction->tests.count ? sf_reduction_judge : NULL,
                                        .admits = admits,
                                        .improved = note_improvement,
                                        .should_stop = should_stop,
                                        .quick = reduction->quick};

    sf_vec_push(reduction->arena, &reduction->milestones, result.program);
    reduction->admission = sf_admission_of(reduction->arena, result.program, &reduction->options);
    /* A smaller program may need fewer passes, and fewer passes a smaller program. */
    do {
        request.jobs = sf_reduction_start_workers(reduction, result.program.format, jobs);
        request.test_many = request.jobs > 1 ? sf_reduction_judge_on_workers : NULL;
        result = sf_reduce(reduction->arena, result.program, &request);
        sf_reduction_stop_workers(reduction);
        reduction->test_count += request.test ? result.tests : result.candidates;
    } while (result.status == SF_REDUCE_FINISHED && simplify_tests(reduction, result.program));
    return result;
}

struct tally {
    unsigned runs, passed;
    bool broke; /* the test could not be run */
};

static struct tally retest(struct sf_reduction *reduction, struct sf_program program)
{
    struct tally tally = {0};
    double deadline = sf_now() + RETEST_SECONDS;

    while (!tally.broke && tally.runs < (sf_now() < deadline ? MOST_RETESTS : FEWEST_RETESTS)) {
        enum sf_test_outcome outcome = sf_reduction_judge(reduction, program);

        reduction->test_count++;
        tally.runs++;
        tally.passed += outcome == SF_TEST_INTERESTING;
        tally.broke = outcome == SF_TEST_ERROR;
    }
    return tally;
}

const char *sf_reduction_confirm(struct sf_reduction *reduction, struct sf_program *result)
{
    struct sf_arena *arena = reduction->arena;
    struct tally tally = retest(reduction, *result);

    if (tally.broke)
        return reduction->why;
    if (tally.passed == tally.runs)
        return NULL;

    const char *complaint = sf_printf(arena, "the test is flaky: the result was interesting in %u of %u further runs",
                                      tally.passed, tally.runs);
    uint32_t earlier = reduction->milestones.count - 1;

    if (tally.passed)
        return complaint;
    while (earlier > 0 && !retest(reduction, reduction->milestones.data[earlier]).passed)
        earlier--;
    *result = reduction->milestones.data[earlier];
    return sf_printf(arena, "%s, so the output is %s", complaint, earlier ? "an earlier, larger one" : "the input");
}

void sf_reduction_close(struct sf_reduction *reduction, bool in_worker)
{
    sf_vec_for (test, &reduction->tests)
        if (test->close)
            test->close(test->state, in_worker);
    reduction->tests.count = 0;
}
