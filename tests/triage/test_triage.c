#include "tests/support/test.h"

#include "fuzzers/generate/generator.h"
#include "fuzzers/triage/triage.h"

/* Pretends to take a second for each instruction. */
static void compile_slowly(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                           struct sf_compilation *compilation)
{
    compilation->tool = "the compiler";
    if (sf_spirv_format.count_instructions(arena, trial->program.bytes) > subject->timeout)
        compilation->attempt = (struct sf_attempt){SF_ATTEMPT_DIED, .ending = {SF_TIMED_OUT}};
}

TEST(a_case_that_is_slow_for_its_size_is_reduced_as_far_as_the_whole_limit_allows)
{
    enum { BRIEF = 20, WHOLE = 60 };
    static const struct sf_subject_kind kind = {"planted", "spirv", .compile = compile_slowly};
    struct sf_subject subject = {&kind, test_arena(), .compiler = "planted", .timeout = BRIEF};
    struct sf_options options = test_options("");
    struct sf_choices choices = sf_choices_from_seed(1, 0);
    struct sf_bytes program =
        sf_spirv_generator.generate(test_arena(), &choices, &(struct sf_generate_request){&options, 300});
    struct sf_case failing =
        sf_case_survey(&subject, test_arena(), (struct sf_trial){{&sf_spirv_format, program}, options});
    struct sf_finding finding = {0};

    assert_null(sf_triage_reduce(test_arena(), &failing, &(struct sf_triage_limits){WHOLE}, &finding));
    assert_int_equal(failing.outcome.failure, SF_FAILURE_HANG);
    assert_in_range(sf_spirv_format.count_instructions(test_arena(), failing.trial.program.bytes), WHOLE + 1,
                    sf_spirv_format.count_instructions(test_arena(), program) / 2);
    assert_false(finding.fully_reduced);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_case_that_is_slow_for_its_size_is_reduced_as_far_as_the_whole_limit_allows),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
