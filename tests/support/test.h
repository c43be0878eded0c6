/* Included first by every test. */
#ifndef SF_TESTS_TEST_H
#define SF_TESTS_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/base/format.h"

/* Declares a test that needs no cmocka state. List it with cmocka_unit_test(). */
#define TEST(name) static void name(void **state __attribute__((unused)))

/* One arena that lasts as long as the test program. */
struct sf_arena *test_arena(void);

/* Options from command-line words, such as "--target-env vulkan1.1 --scalar-block-layout". */
struct sf_options test_options(const char *words);

struct sf_report test_check(struct sf_program program, const char *option_words);

/* A line per diagnostic, for a failure message. */
const char *test_describe(const struct sf_report *report);

/* Fails unless the program is valid (`rule_id` NULL) or breaks that rule. */
void test_expect(struct sf_program program, const char *option_words, const char *rule_id);

#define assert_contains(text, part)                                     \
    do {                                                                \
        const char *whole_ = (text), *part_ = (part);                   \
        if (!strstr(whole_, part_))                                     \
            fail_msg("expected to find \"%s\" in:\n%s", part_, whole_); \
    } while (0)

#endif
