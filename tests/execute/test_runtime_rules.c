/* The worker's run-time rules, on made-up devices: no driver at hand lacks what they are about. */
#include "tests/support/test.h"

#include "core/spirv/text.h"
#include "fuzzers/helpers/vulkan/worker.h"

static const char *check(const struct sf_vk_support *support, const char *modes, const char *body)
{
    const char *text = sf_printf(test_arena(),
                                 "OpCapability Shader\nOpMemoryModel Logical GLSL450\n"
                                 "OpEntryPoint GLCompute %%main \"main\"\n%s\n"
                                 "%%void = OpTypeVoid\n%%signature = OpTypeFunction %%void\n"
                                 "%%int = OpTypeInt 32 0\n%%long = OpTypeInt 64 0\n"
                                 "%%none = OpConstant %%int 0\n%%device = OpConstant %%int 1\n"
                                 "%%workgroup = OpConstant %%int 2\n"
                                 "%%to_shared = OpTypePointer Workgroup %%long\n"
                                 "%%shared = OpVariable %%to_shared Workgroup\n"
                                 "%%main = OpFunction %%void None %%signature\n%%start = OpLabel\n%s\n"
                                 "OpReturn\nOpFunctionEnd\n",
                                 modes, body);
    struct sf_spv_assembly assembly = sf_spv_assemble(test_arena(), sf_bytes_of(text), SF_VERSION(1, 4));
    struct sf_vk_shader shader = {assembly.binary, sf_spv_module_read(test_arena(), assembly.binary)};

    assert_null(assembly.error);
    shader.reflection = sf_spv_reflect(shader.module, NULL);
    shader.entry_point = shader.reflection.entry_points.data;

    const char *refusal = sf_vk_check_runtime_rules(test_arena(), support, &shader);

    return refusal ? refusal : "";
}

#define MODES(first, second) "OpExecutionMode %main " first "\nOpExecutionMode %main " second

TEST(float_modes_differ_only_between_independent_widths)
{
    static struct sf_vk_support support;

    support.properties12.denormBehaviorIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY;
    support.properties12.roundingModeIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE;
    assert_string_equal(check(&support, MODES("DenormPreserve 16", "DenormFlushToZero 32"), ""), "");
    assert_contains(check(&support, MODES("DenormPreserve 16", "DenormFlushToZero 64"), ""), "denormal mode");
    assert_string_equal(check(&support, MODES("RoundingModeRTZ 16", "RoundingModeRTZ 32"), ""), "");
    assert_contains(check(&support, MODES("RoundingModeRTE 16", "RoundingModeRTZ 32"), ""), "rounding mode");
    support.properties12.denormBehaviorIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;
    assert_string_equal(check(&support, MODES("DenormPreserve 16", "DenormFlushToZero 64"), ""), "");
}

TEST(wide_atomics_in_shared_memory_need_their_own_feature)
{
    static const char atomic[] = "%old = OpAtomicLoad %long %shared %workgroup %none";
    static struct sf_vk_support support = {.features12.shaderBufferInt64Atomics = VK_TRUE};

    assert_contains(check(&support, "", atomic), "64 bits in shared memory");
    support.features12.shaderSharedInt64Atomics = VK_TRUE;
    assert_string_equal(check(&support, "", atomic), "");
}

TEST(device_scope_needs_its_feature_under_the_memory_model)
{
    static struct sf_vk_support support;

    assert_string_equal(check(&support, "", "OpMemoryBarrier %device %none"), "");
    support.features12.vulkanMemoryModel = VK_TRUE;
    assert_contains(check(&support, "", "OpMemoryBarrier %device %none"), "Device scope");
    assert_string_equal(check(&support, "", "OpMemoryBarrier %workgroup %device"), "");
    support.features12.vulkanMemoryModelDeviceScope = VK_TRUE;
    assert_string_equal(check(&support, "", "OpMemoryBarrier %device %none"), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(float_modes_differ_only_between_independent_widths),
        cmocka_unit_test(wide_atomics_in_shared_memory_need_their_own_feature),
        cmocka_unit_test(device_scope_needs_its_feature_under_the_memory_model),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
