/* `run` and `convert --to ir`, as a user calls them. */
#include "tests/support/test.h"

#include "tests/support/shell.h"

/* Word 0 becomes itself times constant 7, word 1 is undefined, word 2 is the float constant 8, and word 3 stays. */
static const char shader[] =
    "; Version: 1.3\nOpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"\n"
    "OpExecutionMode %main LocalSize 1 1 1\nOpDecorate %factor SpecId 7\nOpDecorate %scale SpecId 8\n"
    "OpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0\nOpDecorate %buffer DescriptorSet 0\n"
    "OpDecorate %buffer Binding 0\n%void = OpTypeVoid\n%signature = OpTypeFunction %void\n%uint = OpTypeInt 32 0\n"
    "%float = OpTypeFloat 32\n%uvec4 = OpTypeVector %uint 4\n%block = OpTypeStruct %uvec4\n"
    "%whole = OpTypePointer StorageBuffer %block\n%part = OpTypePointer StorageBuffer %uvec4\n"
    "%buffer = OpVariable %whole StorageBuffer\n%zero = OpConstant %uint 0\n%factor = OpSpecConstant %uint 3\n"
    "%scale = OpSpecConstant %float 1\n%undef = OpUndef %uint\n%main = OpFunction %void None %signature\n"
    "%entry = OpLabel\n%place = OpAccessChain %part %buffer %zero\n%old = OpLoad %uvec4 %place\n"
    "%first = OpCompositeExtract %uint %old 0\n%last = OpCompositeExtract %uint %old 3\n"
    "%product = OpIMul %uint %first %factor\n%bits = OpBitcast %uint %scale\n"
    "%new = OpCompositeConstruct %uvec4 %product %undef %bits %last\nOpStore %place %new\nOpReturn\nOpFunctionEnd\n";

static int write_files(void **state)
{
    (void)state;
    shell_write("a.spvasm", sf_bytes_of(shader));
    shell_write("in.json", sf_bytes_of("{\"buffers\": [{\"kind\": \"storage\", \"words\": \"5 0 0 abc\"}]}"));
    return 0;
}

TEST(prints_buffers_and_marks_what_is_not_promised)
{
    assert_string_equal(shell_expect(0, "shadefray run a.spvasm --inputs in.json"),
                        "set 0, binding 0: 16 bytes\n     0: 0000000f ???????? 3f800000 00000abc\n");
    assert_contains(shell_expect(0, "shadefray run a.spvasm --inputs in.json --json"),
                    "\"promised\":\"ffffffff 00000000 ffffffff ffffffff\"}],\"outcome\":\"finished\"");
}

TEST(specializes_by_type)
{
    assert_contains(shell_expect(0, "shadefray run a.spvasm --inputs in.json --spec 7=-1 --spec 8=2.5"),
                    "fffffffb ???????? 40200000");
    assert_contains(shell_expect(2, "shadefray run a.spvasm --spec 7=1.5"), "takes a 32-bit integer");
    assert_contains(shell_expect(2, "shadefray run a.spvasm --spec 7=4294967296"), "takes a 32-bit integer");
    assert_contains(shell_expect(2, "shadefray convert a.spvasm --to ir --spec 9=1"), "no specialization constant");
}

TEST(translated_text_checks_and_runs)
{
    assert_contains(shell_expect(0, "shadefray convert a.spvasm --to ir --spec 7=4 -o a.ir && shadefray check a.ir && "
                                    "shadefray run a.ir && shadefray run a.ir --inputs in.json"),
                    "00000014 ???????? 3f800000 00000abc");
}

TEST(saved_inputs_repeat_a_run)
{
    shell_expect(0, "shadefray run a.spvasm --seed 3 --spec 7=9 --save-inputs saved.json > first && "
                    "shadefray run a.spvasm --inputs saved.json | cmp - first && "
                    "! shadefray run a.spvasm --seed 2 --spec 7=9 | cmp -s - first");
}

static const char *run_on_two_lanes(int status, const char *expression)
{
    return shell_expect(status,
                        "printf '#version 450\\n#extension GL_KHR_shader_subgroup_clustered : require\\n%%s' '"
                        "layout(local_size_x = 2) in; layout(binding = 0) buffer B { float b[4]; };"
                        "layout(push_constant) uniform P { vec2 p; };"
                        "void main() { uint i = gl_LocalInvocationIndex; b[i] = %s; }' >l.comp &&"
                        "glslangValidator --quiet --target-env vulkan1.3 l.comp -o l.spv &&"
                        "shadefray run l.spv --subgroup-size 4 --inputs lanes.json",
                        expression);
}

TEST(lanes_promise_no_more_than_vulkan_does)
{
    shell_write("lanes.json", sf_bytes_of("{\"buffers\": [{\"kind\": \"storage\", \"words\": \"1 40000000 0 0\"},"
                                          "{\"kind\": \"push-constant\", \"words\": \"40400000 40800000\"}]}"));
    assert_contains(run_on_two_lanes(0, "subgroupClusteredMin(b[i], 1)"), "? 40000000");
    assert_contains(run_on_two_lanes(0, "p[i / 2]"), "40400000 40400000");
    assert_contains(run_on_two_lanes(3, "p[i]"), "push constants varies");
    run_on_two_lanes(0, "subgroupClusteredMin(b[i], 2) + b[3u]");
    assert_contains(shell_expect(1, "spirv-dis l.spv |"
                                    "sed '/ClusteredReduce/s/uint_2$/uint_4/; s/\\(uint_4 = .*\\) 4/\\1 3/' >l.spvasm;"
                                    "shadefray run l.spvasm --subgroup-size 4 --inputs lanes.json"),
                    "no power of two");
}

TEST(runs_on_a_device)
{
    assert_contains(shell_expect(0, "shadefray run a.spvasm --inputs in.json --spec 7=4 --device llvmpipe"),
                    "0: 00000014 ");
    shell_expect(2, "shadefray run a.spvasm --device no-such-device");
}

TEST(says_why_it_cannot_run)
{
    assert_contains(shell_expect(3, "shadefray run $ROOT/corpus/spirv/terrain.tesc.spv --device llvmpipe"),
                    "only compute, vertex");
    shell_expect(0, "printf '#version 460\\n#extension GL_EXT_ray_tracing : require\\nvoid main() {}\\n' >a.rgen && "
                    "glslangValidator --quiet --target-env vulkan1.3 a.rgen -o ray.spv");
    assert_contains(shell_expect(3, "shadefray convert ray.spv --to ir"), "RayGeneration");
    assert_contains(shell_expect(3, "shadefray run a.spvasm --fuel 2"), "no word is promised");
    shell_write("twice.json", sf_bytes_of("{\"buffers\": [], \"buffers\": []}"));
    assert_contains(shell_expect(2, "shadefray run a.spvasm --inputs twice.json"), "duplicate");
    assert_contains(
        shell_expect(1, "sed 's/5 0 0 abc/5/' in.json > short.json; shadefray run a.spvasm --inputs short.json"),
        "out of range");
    assert_contains(shell_expect(2, "sed 's/abc/xyz/' in.json > bad.json; shadefray run a.spvasm --inputs bad.json"),
                    "bad.json: in buffer 0, \"words\" must be");
    assert_contains(shell_expect(2, "shadefray run a.spvasm --groups 2,0"), "--groups takes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prints_buffers_and_marks_what_is_not_promised),
        cmocka_unit_test(specializes_by_type),
        cmocka_unit_test(translated_text_checks_and_runs),
        cmocka_unit_test(saved_inputs_repeat_a_run),
        cmocka_unit_test(lanes_promise_no_more_than_vulkan_does),
        cmocka_unit_test(runs_on_a_device),
        cmocka_unit_test(says_why_it_cannot_run),
    };

    return cmocka_run_group_tests(tests, write_files, NULL);
}
