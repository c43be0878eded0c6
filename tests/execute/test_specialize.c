#include "tests/support/test.h"

#include "fuzzers/execute/specialize.h"
#include "tests/support/spirv.h"

/* Ids 0 to 2 are plain values. 3 is part of an array's length, 4 and 5 are workgroup sizes, and 6 is both a value and a
 * length. */
static struct sf_bytes module_with(const char *decoration_of_number)
{
    return test_assemble(sf_printf(test_arena(),
                                   "OpCapability Shader\n"
                                   "OpMemoryModel Logical GLSL450\n"
                                   "OpEntryPoint GLCompute %%main \"main\"\n"
                                   "OpExecutionModeId %%main LocalSizeId %%by_mode %%one %%one\n"
                                   "%s\n"
                                   "OpDecorate %%flag SpecId 1\n"
                                   "OpDecorate %%scale SpecId 2\n"
                                   "OpDecorate %%addend SpecId 3\n"
                                   "OpDecorate %%by_mode SpecId 4\n"
                                   "OpDecorate %%by_built_in SpecId 5\n"
                                   "OpDecorate %%twin SpecId 6\n"
                                   "OpDecorate %%length SpecId 6\n"
                                   "OpDecorate %%size BuiltIn WorkgroupSize\n"
                                   "%%void = OpTypeVoid\n"
                                   "%%signature = OpTypeFunction %%void\n"
                                   "%%bool = OpTypeBool\n"
                                   "%%uint = OpTypeInt 32 0\n"
                                   "%%float = OpTypeFloat 32\n"
                                   "%%uvec3 = OpTypeVector %%uint 3\n"
                                   "%%one = OpConstant %%uint 1\n"
                                   "%%number = OpSpecConstant %%uint 7\n"
                                   "%%flag = OpSpecConstantTrue %%bool\n"
                                   "%%scale = OpSpecConstant %%float 1.5\n"
                                   "%%addend = OpSpecConstant %%uint 2\n"
                                   "%%by_mode = OpSpecConstant %%uint 1\n"
                                   "%%by_built_in = OpSpecConstant %%uint 1\n"
                                   "%%twin = OpSpecConstant %%uint 4\n"
                                   "%%length = OpSpecConstant %%uint 4\n"
                                   "%%size = OpSpecConstantComposite %%uvec3 %%by_built_in %%one %%one\n"
                                   "%%sum = OpSpecConstantOp %%uint IAdd %%addend %%length\n"
                                   "%%array = OpTypeArray %%uint %%sum\n"
                                   "%%main = OpFunction %%void None %%signature\n"
                                   "%%entry = OpLabel\n"
                                   "OpReturn\n"
                                   "OpFunctionEnd\n",
                                   decoration_of_number),
                         "");
}

static unsigned ids_ever_set(struct sf_bytes source, struct sf_bytes compiled)
{
    unsigned ids = 0;

    for (uint64_t seed = 0; seed < 50; seed++) {
        struct sf_launch settings = sf_draw_specializations(test_arena(), source, compiled, seed);

        sf_vec_for (value, &settings.specializations) {
            ids |= 1u << value->id;
            if (value->id == 1)
                assert_int_equal(value->bits, false);
        }
    }
    return ids;
}

TEST(only_constants_that_shape_nothing_are_set)
{
    struct sf_bytes module = module_with("OpDecorate %number SpecId 0");

    test_expect((struct sf_program){&sf_spirv_format, module}, "", NULL);
    assert_int_equal(ids_ever_set(module, module), 0x7);
}

TEST(a_constant_that_the_compiler_froze_is_not_set)
{
    assert_int_equal(ids_ever_set(module_with("OpDecorate %number SpecId 0"), module_with("")), 0x6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_constants_that_shape_nothing_are_set),
        cmocka_unit_test(a_constant_that_the_compiler_froze_is_not_set),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
