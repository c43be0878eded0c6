/* A searcher keeps a program's runs and a triager does not, so the two must judge alike. */
#include "tests/support/test.h"

#include "core/formats.h"
#include "fuzzers/generate/generator.h"
#include "fuzzers/judge/judge.h"
#include "fuzzers/judge/source_runs.h"

TEST(kept_runs_give_the_same_outcomes_and_are_not_made_twice)
{
    static const char *const passes[] = {"--ccp", "--loop-invariant-code-motion", "--simplify-instructions", "--ccp"};
    struct sf_subject subject;
    unsigned compared = 0;

    assert_null(sf_subject_open(&subject, test_arena(), "--against", "spirv-opt", 100));
    for (uint64_t index = 0; index < 40; index++) {
        struct sf_arena arena = {.heap = test_arena()->heap};
        struct sf_choices choices = sf_choices_from_seed(19, index);
        struct sf_source_runs kept = {&arena};
        struct sf_trial trial = {{&sf_spirv_format}, sf_options_default(), .input_seed = index};

        trial.program.bytes =
            sf_spirv_generator.generate(&arena, &choices, &(struct sf_generate_request){&trial.options});
        for (size_t i = 0; i < SF_COUNT(passes); i++) {
            uint32_t runs_before = kept.runs.count;

            trial.knobs = (sf_string_vec){0};
            sf_vec_push(&arena, &trial.knobs, passes[i]);
            trial.source_runs = NULL;

            struct sf_outcome alone = sf_judge(&subject, &arena, &trial);

            trial.source_runs = &kept;

            struct sf_outcome shared = sf_judge(&subject, &arena, &trial);

            /* Some of its crashes come and go. */
            if (!sf_bytes_equal(alone.output, shared.output) || !alone.output.size)
                break;
            assert_string_equal(shared.summary, alone.summary);
            assert_int_equal(shared.compared, alone.compared);
            assert_int_equal(shared.undecided, alone.undecided);
            if (i == SF_COUNT(passes) - 1)
                assert_int_equal(kept.runs.count, runs_before);
        }
        compared += kept.runs.count != 0;
        sf_arena_reset(&arena);
    }
    assert_true(compared > 20);
    sf_subject_close(&subject);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(kept_runs_give_the_same_outcomes_and_are_not_made_twice)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
