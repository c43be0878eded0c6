#include "tests/support/test.h"

#include "core/base/text.h"
#include "fuzzers/subjects/spirv_opt_passes.h"
#include "fuzzers/system/words.h"
#include "tests/support/shell.h"

TEST(options_are_offered_to_a_command_that_lists_them_and_never_to_the_library)
{
    sf_string_vec command = sf_spirv_opt_offered(test_arena(), "\n  --preserve-bindings\n");
    sf_string_vec library = sf_spirv_opt_offered(test_arena(), NULL);

    assert_true(sf_has_string(&command, "--preserve-bindings"));
    assert_false(sf_has_string(&command, "--preserve-interface"));
    assert_false(sf_has_string(&library, "--preserve-bindings"));
    assert_true(sf_has_string(&library, "--legalize-hlsl"));
}

TEST(only_legalization_takes_a_module_that_needs_it)
{
    static const char pointer_in_variable[] = "OpCapability Shader\n"
                                              "OpMemoryModel Logical GLSL450\n"
                                              "OpEntryPoint GLCompute %main \"main\"\n"
                                              "OpExecutionMode %main LocalSize 1 1 1\n"
                                              "OpDecorate %S BufferBlock\n"
                                              "OpMemberDecorate %S 0 Offset 0\n"
                                              "OpDecorate %b DescriptorSet 0\n"
                                              "OpDecorate %b Binding 0\n"
                                              "%void = OpTypeVoid\n"
                                              "%fn = OpTypeFunction %void\n"
                                              "%u = OpTypeInt 32 0\n"
                                              "%z = OpConstant %u 0\n"
                                              "%S = OpTypeStruct %u\n"
                                              "%pS = OpTypePointer Uniform %S\n"
                                              "%pu = OpTypePointer Uniform %u\n"
                                              "%ppS = OpTypePointer Function %pS\n"
                                              "%b = OpVariable %pS Uniform\n"
                                              "%main = OpFunction %void None %fn\n"
                                              "%l = OpLabel\n"
                                              "%v = OpVariable %ppS Function\n"
                                              "OpStore %v %b\n"
                                              "%p = OpLoad %pS %v\n"
                                              "%q = OpAccessChain %pu %p %z\n"
                                              "OpStore %q %z\n"
                                              "OpReturn\n"
                                              "OpFunctionEnd\n";

    shell_write("raw.spvasm", sf_bytes_of(pointer_in_variable));
    shell_expect(0, "spirv-as --target-env spv1.0 raw.spvasm -o raw.spv");
    shell_expect(2, "shadefray repro raw.spv --against spirv-opt --passes=--ccp");
    shell_expect(0, "shadefray repro raw.spv --against spirv-opt --passes=--legalize-hlsl");

    /* Reducing it needs a failure to keep. */
    shell_expect(0, "mkdir dying");
    shell_write("dying/spirv-opt",
                sf_bytes_of("#!/bin/sh\ncase $1 in --version|--help) exit 0;; esac\nkill -SEGV $$\n"));
    shell_expect(0, "chmod +x dying/spirv-opt");
    shell_expect(
        0, "shadefray reduce raw.spv --against spirv-opt --tool dying/spirv-opt --passes=--legalize-hlsl -o small.spv");
}

static const char *fitted(const char *file, const char *words)
{
    sf_string_vec flags = {0};

    sf_split_words(test_arena(), words, &flags);
    sf_spirv_opt_fit(test_arena(), &(struct sf_choices){0}, shell_read(file), &flags);
    return sf_join(test_arena(), &flags, " ");
}

TEST(drawn_flags_get_arguments_from_the_module_or_are_dropped)
{
    static const char resources[] = "OpCapability Shader\n"
                                    "OpMemoryModel Logical GLSL450\n"
                                    "OpName %A \"with_array\"\n"
                                    "OpName %S \"plain\"\n"
                                    "OpDecorate %A Block\n"
                                    "OpDecorate %S Block\n"
                                    "OpDecorate %n SpecId 3\n"
                                    "OpDecorate %x SpecId 4\n"
                                    "OpDecorate %t DescriptorSet 1\n"
                                    "OpDecorate %t Binding 6\n"
                                    "%u = OpTypeInt 32 0\n"
                                    "%f = OpTypeFloat 32\n"
                                    "%n = OpSpecConstant %u 2\n"
                                    "%x = OpSpecConstant %f 2\n"
                                    "%a = OpTypeArray %u %n\n"
                                    "%A = OpTypeStruct %a\n"
                                    "%S = OpTypeStruct %u %f\n"
                                    "%I = OpTypeImage %f 2D 0 0 0 1 Unknown\n"
                                    "%pI = OpTypePointer UniformConstant %I\n"
                                    "%t = OpVariable %pI UniformConstant\n";

    shell_write("full.spvasm", sf_bytes_of(resources));
    shell_write("bare.spvasm", sf_bytes_of("OpCapability Shader\nOpMemoryModel Logical GLSL450\n"));
    shell_expect(0, "spirv-as --target-env spv1.3 full.spvasm -o full.spv");
    shell_expect(0, "spirv-as --target-env spv1.0 bare.spvasm -o bare.spv");
    assert_string_equal(fitted("full.spv", "--upgrade-memory-model --convert-to-sampled-image"),
                        "--convert-to-sampled-image=1:6 --upgrade-memory-model");
    assert_true(sf_starts_with(fitted("full.spv", "--struct-packing"), "--struct-packing=plain:std"));
    assert_true(
        sf_starts_with(fitted("full.spv", "--set-spec-const-default-value"), "--set-spec-const-default-value=4:"));
    assert_string_equal(fitted("bare.spv", "--upgrade-memory-model --convert-to-sampled-image --ccp --struct-packing "
                                           "--set-spec-const-default-value"),
                        "--ccp");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_are_offered_to_a_command_that_lists_them_and_never_to_the_library),
        cmocka_unit_test(only_legalization_takes_a_module_that_needs_it),
        cmocka_unit_test(drawn_flags_get_arguments_from_the_module_or_are_dropped),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
