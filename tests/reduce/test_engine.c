/* The engine, on plain text. */
#include "tests/support/test.h"

#include "core/base/map.h"
#include "core/base/text.h"
#include "reducers/reduce.h"

struct trial {
    struct sf_map seen;
    uint32_t calls, improvements, error_at, largest_batch;
    size_t last_size;
};

static struct sf_program numbered_lines(uint32_t count)
{
    struct sf_text text = {.arena = test_arena()};

    for (uint32_t i = 0; i < count; i++)
        sf_text_printf(&text, "line <%u> filler\n", i);
    return (struct sf_program){NULL, sf_text_bytes(&text)};
}

static enum sf_test_outcome has_three_lines(void *context, struct sf_program candidate)
{
    struct trial *trial = context;

    if (++trial->calls == trial->error_at)
        return SF_TEST_ERROR;
    assert_true(sf_map_add(test_arena(), &trial->seen, sf_hash(candidate.bytes)));
    return sf_bytes_find(candidate.bytes, "<7>") && sf_bytes_find(candidate.bytes, "<400>") &&
                   sf_bytes_find(candidate.bytes, "<901>")
               ? SF_TEST_INTERESTING
               : SF_TEST_UNINTERESTING;
}

static void each_has_three_lines(void *context, const struct sf_program *candidates, uint32_t count,
                                 enum sf_test_outcome *outcomes)
{
    struct trial *trial = context;

    trial->largest_batch = SF_MAX(trial->largest_batch, count);
    for (uint32_t i = 0; i < count; i++)
        outcomes[i] = has_three_lines(context, candidates[i]);
}

static void note_improvement(void *context, const struct sf_reduce_progress *progress)
{
    struct trial *trial = context;

    assert_true(!trial->improvements++ || progress->best.bytes.size < trial->last_size);
    trial->last_size = progress->best.bytes.size;
}

static struct sf_reduce_result reduce(struct trial *trial, struct sf_reduce_request request)
{
    request.context = trial;
    request.test = has_three_lines;
    request.improved = note_improvement;
    return sf_reduce(test_arena(), numbered_lines(1000), &request);
}

TEST(finds_the_needed_lines_in_few_tests)
{
    struct trial trial = {0};
    struct sf_reduce_result result = reduce(&trial, (struct sf_reduce_request){0});

    assert_int_equal(result.status, SF_REDUCE_FINISHED);
    assert_string_equal(result.program.bytes.data, " <7>\n <400>\n <901>\n");
    assert_int_equal(result.tests, trial.calls);
    assert_int_equal(trial.last_size, result.program.bytes.size);
    assert_in_range(trial.calls, 1, 70);
}

TEST(jobs_take_the_same_steps)
{
    struct trial alone = {0}, together = {0};
    struct sf_reduce_result one = reduce(&alone, (struct sf_reduce_request){0});
    struct sf_reduce_result four =
        reduce(&together, (struct sf_reduce_request){.test_many = each_has_three_lines, .jobs = 4});

    assert_true(sf_bytes_equal(one.program.bytes, four.program.bytes));
    assert_int_equal(alone.improvements, together.improvements);
    assert_int_equal(together.largest_batch, 4);
}

TEST(a_budget_keeps_the_best_so_far)
{
    struct trial trial = {0};
    struct sf_reduce_result result = reduce(&trial, (struct sf_reduce_request){.max_tests = 12});

    assert_int_equal(result.status, SF_REDUCE_STOPPED);
    assert_int_equal(trial.calls, 12);
    assert_in_range(result.instructions, 4, 999);
    assert_int_equal(trial.last_size, result.program.bytes.size);
}

TEST(an_error_ends_the_reduction)
{
    struct trial trial = {.error_at = 12};
    struct sf_reduce_result result = reduce(&trial, (struct sf_reduce_request){0});

    assert_int_equal(result.status, SF_REDUCE_TEST_ERROR);
    assert_int_equal(trial.calls, 12);
    assert_int_equal(trial.last_size, result.program.bytes.size);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_the_needed_lines_in_few_tests),
        cmocka_unit_test(jobs_take_the_same_steps),
        cmocka_unit_test(a_budget_keeps_the_best_so_far),
        cmocka_unit_test(an_error_ends_the_reduction),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
