/* Our side of docs/spirv-val-differences.md. Each reproducer opens with "; ENVIRONMENT: RULE", or "valid" for a rule.
 */
#include "tests/support/test.h"

#include <stdio.h>

#include "fuzzers/system/files.h"
#include "tests/support/spirv.h"

TEST(each_reproducer_gets_its_verdict_and_is_listed)
{
    struct sf_arena *arena = test_arena();
    sf_string_vec paths = {0};
    struct sf_bytes page, text;

    assert_null(sf_read_file(arena, "docs/spirv-val-differences.md", &page));
    assert_null(sf_list_folder(arena, "tests/spirv/differences", &paths));
    assert_true(paths.count > 0);
    sf_vec_for (path, &paths) {
        char environment[32], rule[64];

        assert_null(sf_read_file(arena, *path, &text));
        assert_int_equal(sscanf((const char *)text.data, "; %31[^:]: %63s", environment, rule), 2);

        const char *options = sf_printf(arena, "--target-env %s", environment);
        struct sf_program program = {&sf_spirv_format, test_assemble((const char *)text.data, options)};

        test_expect(program, options, strcmp(rule, "valid") == 0 ? NULL : rule);
        assert_contains((const char *)page.data, sf_base_name(*path));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_reproducer_gets_its_verdict_and_is_listed)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
