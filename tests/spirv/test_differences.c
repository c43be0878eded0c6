/* Our side of docs/spirv-val-differences.md. Each reproducer opens with "; ENVIRONMENT: RULE", or "valid" for a rule.
 */
#include "tests/support/test.h"

#include <stdio.h>

#include "fuzzers/system/files.h"
#include "fuzzers/targets/spirv_tools/known_differences.h"
#include "tests/support/spirv.h"

static bool is_muted(struct sf_program program, const char *options)
{
    struct sf_report report = test_check(program, options);

    assert_int_equal(sf_report_verdict(&report), SF_INVALID);
    return !sf_unexplained_error(test_arena(), &report, program.bytes);
}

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
        if (strcmp(rule, "valid") != 0 && !strstr(*path, "/crash-") && !is_muted(program, options))
            fail_msg("the differential target would stop at %s", *path);
    }
}

TEST(only_known_differences_are_muted)
{
    static const char *const others[] = {
        /* The rule of a known difference, broken in another way. */
        "OpDecorate %1 SpecId 0\nOpDecorate %1 SpecId 0\n%2 = OpTypeBool\n%1 = OpSpecConstantTrue %2",
        "OpDecorate %1 Block\n%1 = OpTypeFloat 32",
        /* A known difference first, and then an error that spirv-val should have seen. */
        "%1 = OpTypeInt 32 2\n%2 = OpTypeVoid\n%3 = OpTypeVector %2 2"};

    for (size_t i = 0; i < SF_COUNT(others); i++) {
        const char *text = sf_printf(
            test_arena(), "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n%s", others[i]);

        assert_false(is_muted((struct sf_program){&sf_spirv_format, test_assemble(text, "")}, ""));
    }
}

TEST(each_muted_difference_has_a_reproducer)
{
    for (size_t i = 0; i < SF_COUNT(sf_known_errors); i++)
        assert_true(
            sf_exists(sf_printf(test_arena(), "tests/spirv/differences/%s.spvasm", sf_known_errors[i].reproducer)));
    for (size_t i = 0; i < SF_COUNT(sf_known_objections); i++)
        assert_true(
            sf_exists(sf_printf(test_arena(), "tests/spirv/differences/%s.spvasm", sf_known_objections[i].reproducer)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_reproducer_gets_its_verdict_and_is_listed),
                                       cmocka_unit_test(only_known_differences_are_muted),
                                       cmocka_unit_test(each_muted_difference_has_a_reproducer)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
