/* Fails one allocation after another, in every format's reader and checker. */
#include "tests/support/test.h"

#include "core/formats.h"
#include "fuzzers/registry.h"

static void fail_each_allocation(struct sf_bytes file, const struct sf_options *options, enum sf_verdict verdict)
{
    struct sf_heap heap = {0};
    struct sf_arena arena = {.heap = &heap};
    struct sf_report report;
    unsigned long ordinal = 0;

    do {
        /* Every one of the first hundreds, and then a sample. */
        ordinal += 1 + ordinal / 200;
        heap.fail_after = ordinal;
        sf_check_file(&arena, file, options, &report);
        if (heap.fail_after == 0)
            assert_string_equal(report.error, "out of memory");
    } while (heap.fail_after == 0);
    assert_true(ordinal > 5);
    assert_int_equal(sf_report_verdict(&report), verdict);
    sf_heap_release(&heap);
}

TEST(every_failure_is_an_error_and_the_next_check_works)
{
    struct sf_options options = test_options("--gfx 10.3");

    for (const struct sf_format *const *format = sf_formats; *format; format++) {
        const struct sf_generator *generator = sf_generator_for(*format);

        for (int broken = 0; generator && broken <= 1; broken++) {
            struct sf_choices choices = sf_choices_from_seed(1, 0);
            struct sf_generate_request request = {.options = &options,
                                                  .size = 60,
                                                  .fault =
                                                      broken ? sf_choose_fault(generator, &choices, &options) : NULL};
            struct sf_program program = {*format, generator->generate(test_arena(), &choices, &request)};

            fail_each_allocation(sf_program_text(test_arena(), program), &options, broken ? SF_INVALID : SF_VALID);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_failure_is_an_error_and_the_next_check_works),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
