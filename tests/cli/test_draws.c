/* Draws, images, addresses and subgroups on lavapipe. Each shader must agree with the interpreter, and the device must
 * show the difference when it is given a slightly wrong one. */
#include "tests/support/test.h"

#include "fuzzers/execute/device.h"
#include "fuzzers/judge/checks.h"
#include "tests/support/shell.h"

#define EXTENSION(name) "#extension GL_" #name " : require\n"
#define OUTPUT "layout(location = 0) out vec4 color;\n"
#define SAMPLED(type, call)                                                                                     \
    "frag", "layout(location = 0) in vec4 v; layout(binding = 1) uniform " type " t;\n" OUTPUT "void main() { " \
            "color = vec4(" call "); }"
#define STORED(format, type, value)                                 \
    "comp", "layout(binding = 0, " format ") uniform " type " t;\n" \
            "void main() { ivec2 p = ivec2(1, 2); imageStore(t, p, " value "); }"

static const struct shader {
    const char *name, *stage, *source; /* with X for the part that differs */
    const char *right, *wrong;
} shaders[] = {
    {"vertex", "vert",
     "layout(location = 0) in mat2 m; layout(location = 2) in vec3 d; layout(location = 1, component = 2) out ivec2 "
     "i;\n"
     "layout(location = 2) out Block { dvec3 e; float f[2]; } b; layout(push_constant) uniform P { float p; };\n"
     "void main() { gl_Position = vec4(m[0], m[1]) * p; i = ivec2(gl_VertexIndex, gl_InstanceIndex);\n"
     "              b.e = d.X; b.f[1] = m[1].y; }",
     "xyz", "xyy"},
    {"discard", "frag", OUTPUT "void main() { color = gl_FragCoord; if (gl_FrontFacing == X) discard; }", "true",
     "(gl_FragCoord.x < 1.0)"},
    {"demote", "frag",
     EXTENSION(EXT_demote_to_helper_invocation) "layout(location = 0) in vec4 v;\n" OUTPUT
                                                "void main() { if (gl_FragCoord.x == 0.5) demote; color = X(v); }",
     "dFdx", "dFdy"},
    {"depth", "frag", "layout(location = 3) flat in int i; void main() { gl_FragDepth = float(i X 1) / 16.0; }", "+",
     "-"},
    {"levels", SAMPLED("sampler2D", "textureLod(t, v.xy, X)"), "1.0", "2.0"},
    {"layers", SAMPLED("sampler2DArray", "texture(t, vec3(v.xy, X))"), "1.0", "2.0"},
    {"cube", SAMPLED("samplerCube", "textureLod(t, v.X, 0.0)"), "xyz", "zyx"},
    {"volume", SAMPLED("isampler3D", "texelFetch(t, ivec3(5, 2, X), 0)"), "0", "1"},
    {"shadow", SAMPLED("sampler2DShadow", "textureLod(t, vec3(v.xy, X), 0.0)"), "0.25", "0.75"},
    {"texel-buffer", SAMPLED("usamplerBuffer", "texelFetch(t, X)"), "3", "4"},
    {"idle-sampler", "frag",
     "layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s;\n" OUTPUT
     "void main() { color = texelFetch(sampler2D(t, s), ivec2(X), 0); }",
     "1", "2"},
    {"attachment", "frag",
     "layout(input_attachment_index = 1, binding = 0) uniform subpassInput t;\n" OUTPUT
     "void main() { color = subpassLoad(t).X; }",
     "xyzw", "xywz"},
    {"unorm", STORED("rgb10_a2", "image2D", "imageLoad(t, p.X)"), "yx", "xx"},
    {"small-float", STORED("r11f_g11f_b10f", "image2D", "imageLoad(t, p.yx).X"), "zyxw", "xyzw"},
    {"signed", STORED("rg8i", "iimage2D", "ivec4(X)"), "-3", "3"},
    {"address", "comp",
     EXTENSION(EXT_buffer_reference)
         EXTENSION(EXT_buffer_reference_uvec2) "layout(buffer_reference) buffer Node { uint a, b; }; layout(binding = "
                                               "0) buffer B { Node node; uint high; };\n"
                                               "void main() { high = uvec2(node).y / 3u; node.a = node.b X 1u; }",
     "+", "-"},
    {"subgroup", "comp",
     EXTENSION(
         KHR_shader_subgroup_arithmetic) "layout(local_size_x = 32) in; layout(binding = 0) buffer B { uint a[]; };\n"
                                         "void main() { uint i = gl_LocalInvocationIndex; a[i] = X(a[i]); }",
     "subgroupInclusiveAdd", "subgroupExclusiveAdd"},
};

static struct sf_device lavapipe = {.name = "lavapipe", .timeout = 60};

static struct sf_bytes compile(const struct shader *shader, const char *part, const char *file)
{
    shell_write("source",
                sf_bytes_of(sf_printf(test_arena(), "#version 460\n#define X %s\n%s\n", part, shader->source)));
    shell_expect(0, "glslangValidator --target-env vulkan1.2 -S %s source -o %s", shader->stage, file);
    return shell_read(file);
}

static struct sf_outcome judge(struct sf_bytes source, struct sf_bytes run)
{
    struct sf_compilation compilation = {"lavapipe", .executor = sf_device_executor(test_arena(), &lavapipe, run)};
    struct sf_trial trial = {{&sf_spirv_format, source}, sf_options_default()};
    struct sf_outcome outcome = SF_NO_OUTCOME;

    sf_check_executor_refines(&(struct sf_hearing){test_arena(), NULL, &trial, &compilation, &outcome});
    return outcome;
}

TEST(the_device_agrees_with_a_shader_and_not_with_a_changed_one)
{
    assert_int_equal(sf_device_describe(test_arena(), &lavapipe, &(struct sf_device_info){0}).status, SF_ATTEMPT_DONE);
    for (const struct shader *shader = shaders; shader < shaders + SF_COUNT(shaders); shader++) {
        struct sf_bytes right = compile(shader, shader->right, sf_printf(test_arena(), "%s.spv", shader->name));
        struct sf_outcome outcome = judge(right, right);

        if (outcome.failure || !outcome.compared)
            fail_msg("%s: %s%s", shader->name, outcome.summary, outcome.not_compared);
        if (judge(right, compile(shader, shader->wrong, "wrong")).failure != SF_FAILURE_WRONG_CODE)
            fail_msg("%s: the change goes unnoticed", shader->name);
    }
    sf_device_close(&lavapipe);
}

TEST(run_prints_what_the_interpreter_does)
{
    assert_contains(shell_expect(0, "shadefray run discard.spv --device llvmpipe"),
                    "discards: 128 bytes\n     0: 00000001 00000000 00000000 00000000 00000001");
    assert_string_equal(shell_expect(0, "shadefray run signed.spv --device llvmpipe"),
                        shell_expect(0, "shadefray run signed.spv"));
    /* The pointer is the one in the inputs again, though the shader saw the device's. */
    assert_contains(shell_expect(0, "shadefray run address.spv --device llvmpipe"), "0: 01000000 00003f00 ");
}

TEST(what_cannot_be_launched_is_unsupported)
{
    static const struct shader multisampled = {"", SAMPLED("sampler2DMS", "texelFetch(t, ivec2(1), X)")};

    compile(&multisampled, "2", "samples");
    assert_contains(shell_expect(3, "shadefray run samples --device llvmpipe"), "multisampled");
    assert_contains(shell_expect(0, "shadefray repro samples --against vulkan:llvmpipe --json"),
                    "\"compared\":false,\"unsupported\":false");
    assert_contains(shell_expect(3, "shadefray run $ROOT/corpus/spirv/normals.geom.spv --device llvmpipe"),
                    "only compute, vertex and fragment");
    assert_contains(shell_expect(3, "shadefray run subgroup.spv --device llvmpipe --subgroup-size 2"),
                    "does not fill subgroups of 2");
}

TEST(a_device_that_fails_its_first_command_is_an_error)
{
    shell_expect(0, "echo 'void vkCmdFillBuffer(void) { __builtin_trap(); }' >broken.c && "
                    "cc -shared -fPIC broken.c -o broken.so");
    assert_contains(shell_expect(2, "LD_PRELOAD=$PWD/broken.so shadefray fuzz --against vulkan:llvmpipe --count 1"),
                    "cannot even fill a buffer: the driver died of");
    shell_expect(0, "echo 'void vkCmdFillBuffer(void) {}' >idle.c && cc -shared -fPIC idle.c -o idle.so");
    assert_contains(shell("LD_PRELOAD=$PWD/idle.so shadefray fuzz --against vulkan:llvmpipe --count 1 --jobs 1").text,
                    "which compiles but executes nothing");
}

/* The layer starts its log anew in each worker, and greets in it. */
TEST(the_validation_layers_have_no_complaint)
{
    shell_write("vk_layer_settings.txt", sf_bytes_of("khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG\n"
                                                     "khronos_validation.report_flags = info,error\n"
                                                     "khronos_validation.log_filename = layer.log\n"));
    for (const struct shader *shader = shaders; shader < shaders + SF_COUNT(shaders); shader++) {
        const char *log = shell_expect(0,
                                       "rm -f layer.log; VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation "
                                       "shadefray repro %s.spv --against vulkan:llvmpipe && cat layer.log",
                                       shader->name);

        assert_contains(log, "Validation Layer Active");
        if (strstr(log, "Validation Error"))
            fail_msg("%s: %s", shader->name, log);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_device_agrees_with_a_shader_and_not_with_a_changed_one),
        cmocka_unit_test(run_prints_what_the_interpreter_does),
        cmocka_unit_test(what_cannot_be_launched_is_unsupported),
        cmocka_unit_test(a_device_that_fails_its_first_command_is_an_error),
        cmocka_unit_test(the_validation_layers_have_no_complaint),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
