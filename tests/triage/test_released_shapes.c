/* Cases of one defect should get one shape, whatever brings the wrong value to the output. */
#include "tests/support/test.h"

#include "core/base/text.h"
#include "fuzzers/triage/released.h"
#include "tests/support/spirv.h"

#define QUOTIENT "%10 = OpSDiv %5 %7 %7\n"
#define WIDEN(value) "%11 = OpUConvert %4 " value "\n"
#define SELECTION \
    "OpSelectionMerge %21 None\nOpBranchConditional %8 %20 %21\n%20 = OpLabel\nOpBranch %21\n%21 = OpLabel\n"

static struct sf_bytes module_with(const char *body)
{
    return test_assemble(sf_printf(test_arena(), "%s%sOpReturn\nOpFunctionEnd\n",
                                   "%2 = OpTypeVoid\n"
                                   "%3 = OpTypeFunction %2\n"
                                   "%4 = OpTypeInt 32 0\n"
                                   "%5 = OpTypeInt 8 0\n"
                                   "%6 = OpTypeBool\n"
                                   "%7 = OpConstant %5 200\n"
                                   "%8 = OpConstantTrue %6\n"
                                   "%1 = OpFunction %2 None %3\n"
                                   "%9 = OpLabel\n",
                                   body),
                         "");
}

/* `compiled` is NULL for a driver, whose output is not seen. */
static const char *shape_of(const char *body, const char *compiled, bool whole)
{
    struct sf_trial trial = {.program = {&sf_spirv_format, module_with(body)}};
    struct sf_outcome outcome = {.output = compiled ? module_with(compiled) : (struct sf_bytes){0}};
    sf_string_vec shape = sf_failure_shape(test_arena(), &trial, &outcome, whole);

    return sf_join(test_arena(), &shape, " ");
}

TEST(a_conversion_counts_only_alone)
{
    assert_string_equal(shape_of(QUOTIENT WIDEN("%10"), "", false), "OpSDiv");
    assert_string_equal(shape_of(WIDEN("%7"), "", false), "OpUConvert");
}

TEST(control_flow_counts_only_where_it_may_have_changed)
{
    assert_string_equal(shape_of(QUOTIENT SELECTION, SELECTION, false), "OpSDiv");
    assert_string_equal(shape_of(QUOTIENT SELECTION, "", false), "selection");
    assert_string_equal(
        shape_of(QUOTIENT SELECTION, "OpBranch %20\n%20 = OpLabel\nOpBranch %21\n%21 = OpLabel\n", false), "selection");
    assert_string_equal(shape_of(QUOTIENT SELECTION, NULL, false), "selection");
}

TEST(the_whole_shape_holds_every_word)
{
    assert_string_equal(shape_of(QUOTIENT WIDEN("%10") SELECTION, SELECTION, true), "OpSDiv OpUConvert selection");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_conversion_counts_only_alone),
        cmocka_unit_test(control_flow_counts_only_where_it_may_have_changed),
        cmocka_unit_test(the_whole_shape_holds_every_word),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
