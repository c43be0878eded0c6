/* Modules that validators accept but Vulkan forbids must not be blamed on a driver. */
#include "tests/support/test.h"

#include "core/base/text.h"
#include "fuzzers/subjects/driver.h"
#include "tests/support/spirv.h"

static bool is_refused(const char *model, const char *modes, unsigned width)
{
    const char *text = sf_printf(test_arena(),
                                 "OpCapability Geometry\n"
                                 "OpCapability Int64\n"
                                 "%%glsl = OpExtInstImport \"GLSL.std.450\"\n"
                                 "OpMemoryModel Logical GLSL450\n"
                                 "OpEntryPoint %s %%main \"main\"\n"
                                 "%s"
                                 "%%void = OpTypeVoid\n"
                                 "%%signature = OpTypeFunction %%void\n"
                                 "%%uint = OpTypeInt %u 0\n"
                                 "%%one = OpConstant %%uint 1\n"
                                 "%%main = OpFunction %%void None %%signature\n"
                                 "%%entry = OpLabel\n"
                                 "%%bit = OpExtInst %%uint %%glsl FindILsb %%one\n"
                                 "OpReturn\n"
                                 "OpFunctionEnd\n",
                                 model, modes, width);
    struct sf_compilation compilation = {0};

    return sf_driver_refuse_misuse(test_arena(), test_assemble(text, ""), &compilation) &&
           compilation.attempt.status == SF_ATTEMPT_WITHHELD;
}

TEST(find_lsb_takes_32_bits_only)
{
    assert_false(is_refused("GLCompute", "", 32));
    assert_true(is_refused("GLCompute", "", 64));
}

#define VERTICES "OpExecutionMode %main OutputVertices 3\n"
#define INVOCATIONS "OpExecutionMode %main Invocations 1\n"

TEST(a_geometry_shader_declares_its_counts)
{
    assert_false(is_refused("Geometry", VERTICES INVOCATIONS, 32));
    assert_true(is_refused("Geometry", VERTICES, 32));
    assert_true(is_refused("Geometry", INVOCATIONS, 32));
}

TEST(an_amd_instruction_set_needs_its_extension)
{
    struct sf_compilation compilation = {0};
    struct sf_bytes bare = test_assemble("%amd = OpExtInstImport \"SPV_AMD_gcn_shader\"\n", "");
    struct sf_bytes declared =
        test_assemble("OpExtension \"SPV_AMD_gcn_shader\"\n%amd = OpExtInstImport \"SPV_AMD_gcn_shader\"\n", "");

    assert_true(sf_driver_refuse_misuse(test_arena(), bare, &compilation));
    assert_false(sf_driver_refuse_misuse(test_arena(), declared, &compilation));
}

static bool refuses_input(const char *model, const char *decoration)
{
    const char *text = sf_printf(test_arena(),
                                 "OpEntryPoint %s %%main \"main\" %%input\n"
                                 "OpDecorate %%input %s\n"
                                 "%%uint = OpTypeInt 32 0\n"
                                 "%%pointer = OpTypePointer Input %%uint\n"
                                 "%%input = OpVariable %%pointer Input\n",
                                 model, decoration);

    return sf_driver_refuse_misuse(test_arena(), test_assemble(text, ""), &(struct sf_compilation){0});
}

TEST(only_a_graphics_stage_has_inputs_of_its_own)
{
    assert_true(refuses_input("GLCompute", "Location 0"));
    assert_false(refuses_input("GLCompute", "BuiltIn LocalInvocationIndex"));
    assert_false(refuses_input("Vertex", "Location 0"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(find_lsb_takes_32_bits_only),
        cmocka_unit_test(a_geometry_shader_declares_its_counts),
        cmocka_unit_test(only_a_graphics_stage_has_inputs_of_its_own),
        cmocka_unit_test(an_amd_instruction_set_needs_its_extension),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
