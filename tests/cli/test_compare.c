/* The judge's refinement check, through `compare`: each fault is seen, and each correct twin is compared and cleared.
 */
#include "tests/support/test.h"

#include "core/base/text.h"
#include "tests/support/shell.h"

struct pair {
    const char *stage, *declarations, *before, *right, *wrong;
};

static void compile(const struct pair *pair, const char *name, const char *body)
{
    shell_write("shader.glsl", sf_bytes_of(sf_printf(test_arena(), "#version 460\n%s\nvoid main() { %s }\n",
                                                     pair->declarations, body)));
    shell_expect(0, "glslangValidator --quiet --target-env vulkan1.3 -S %s shader.glsl -o %s.spv", pair->stage, name);
}

/* Returns what is said of the wrong one. Its saved inputs must show the fault again, and clear the right one. */
static const char *check_pair(struct pair pair)
{
    compile(&pair, "before", pair.before);
    compile(&pair, "right", pair.right);
    compile(&pair, "wrong", pair.wrong);
    shell_expect(0, "shadefray compare before.spv right.spv");

    const char *text = shell_expect(1, "shadefray compare before.spv wrong.spv --save-inputs inputs.json");

    assert_contains(text, "wrong-code");
    shell_expect(1, "shadefray compare before.spv wrong.spv --inputs inputs.json");
    shell_expect(0, "shadefray compare before.spv right.spv --inputs inputs.json");
    return text;
}

#define WORDS "layout(binding = 0) buffer B { uint w[]; };"
#define COLOR "layout(location = 0) in vec4 v; layout(location = 0) out vec4 o;"

TEST(known_pairs_get_their_answers)
{
    assert_contains(
        shell_expect(
            0, "cd $ROOT/tests/judge/pairs && tail -n +2 cases.tsv | "
               "while read -r before after group target kind what; do "
               "  answer=$(shadefray compare --json --target-env $target $before $after); "
               "  case $kind:$group:$answer in "
               "    wrong-code:*'\"kind\":\"wrong-code\"'* | none:owed-nothing:*'\"kind\":\"none\"'*) ;; "
               "    none:*'\"kind\":\"none\"'*'\"compared\":true'*) ;; "
               "    *) echo \"$after: $answer\"; exit 1 ;; "
               "  esac; echo right; done >$OLDPWD/answers; status=$?; sort $OLDPWD/answers | uniq -c; exit $status"),
        "34 right");
}

TEST(inexact_floats_are_held_to_their_bounds)
{
    assert_contains(check_pair((struct pair){"frag", COLOR, "o = vec4(sin(v.x) / 3.0 + v.y * v.z + v.w);",
                                             "o = vec4(v.w + fma(v.z, v.y, sin(v.x) * (1.0 / 3.0)));",
                                             "o = vec4(sin(v.x) / 3.1 + v.y * v.z + v.w);"}),
                    "between");
}

TEST(a_tiny_double_may_round_differently)
{
    const struct pair tiny = {"comp", "layout(binding = 0) buffer B { double d; };"};

    compile(&tiny, "before", "double x = 1.2345678901234567e-199lf, k = 10.375lf; d = k * x * k;");
    compile(&tiny, "after", "d = 1.2345678901234567e-199lf * 107.640625lf * (1.0lf + 4e-16lf);");
    shell_expect(0, "shadefray compare before.spv after.spv");
}

TEST(a_denormal_result_may_round_up)
{
    const char *halves = "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
                         "layout(binding = 0) buffer B { float16_t h; };";

    check_pair((struct pair){"comp", halves,
                             "float16_t a = 0.0003hf, b = 0.00032hf; precise float16_t r = a * b; h = r;",
                             "h = uint16BitsToFloat16(2us);", "h = uint16BitsToFloat16(3us);"});
    check_pair((struct pair){"comp", halves, "float16_t a = -22.1hf; h = exp2(a);", "h = uint16BitsToFloat16(4us);",
                             "h = uint16BitsToFloat16(64us);"});
}

TEST(an_unknown_gradient_may_give_any_level)
{
    const struct pair pair = {"frag", COLOR "layout(binding = 0) uniform sampler2D t;"};

    compile(&pair, "before", "o = textureGrad(t, vec2(0.3), vec2(2, 1e30), vec2(2));");
    compile(&pair, "after", "o = textureLod(t, vec2(0.3), 0.0);");
    shell_expect(0, "shadefray compare before.spv after.spv");
}

TEST(a_write_outside_a_texel_buffer_is_not_harmless)
{
    assert_contains(check_pair((struct pair){"comp", "layout(binding = 0, r32ui) uniform uimageBuffer t;",
                                             "imageStore(t, 1, uvec4(7));", "int i = 1; imageStore(t, i, uvec4(7));",
                                             "imageStore(t, 1, uvec4(7)); imageStore(t, 99, uvec4(7));"}),
                    "outside a texel buffer");
}

TEST(a_rare_input_is_found_from_the_comparison)
{
    check_pair((struct pair){"comp", WORDS, "w[0] = w[1] + 5u == 0x1234567u ? 1u : 2u;",
                             "w[0] = w[1] != 0x1234562u ? 2u : 1u;", "w[0] = 2u;"});
}

TEST(a_defined_result_may_not_become_undefined)
{
    assert_contains(
        check_pair((struct pair){"comp", WORDS, "uint x = 0u; w[0] = x;", "w[0] = 0u;", "uint x; w[0] = x;"}),
        "can be");
    assert_contains(check_pair((struct pair){"vert", COLOR, "o = v;", "o = v.xyzw.wzyx.wzyx;", ""}),
                    "output location 0");
}

TEST(a_defined_run_may_not_become_undefined_or_endless)
{
    assert_contains(check_pair((struct pair){"comp", WORDS, "w[0] = 1u;", "w[0] = 2u; w[0] = 1u;",
                                             "w[0] = 1u; w[w.length()] = 1u;"}),
                    "undefined");
    assert_contains(check_pair((struct pair){"comp", WORDS, "w[0] = 1u;", "while (w[0] != 1u) w[0] = 1u;",
                                             "w[0] = 1u; while (w[0] == 1u) w[1] = 0u;"}),
                    "times as long");
}

TEST(a_wild_read_is_wrong_where_its_result_is_used)
{
    check_pair(
        (struct pair){"comp", WORDS, "w[0] = w[1];", "uint dropped = w[100000]; w[0] = w[1];", "w[0] = w[100000];"});
}

TEST(a_write_to_a_buffer_that_only_the_output_uses_shows)
{
    check_pair((struct pair){"comp", WORDS "layout(binding = 1) buffer C { uint other; };", "w[0] = 1u;",
                             "w[0] = 1u + (other & 0u);", "w[0] = 1u; other = 0x5eedu;"});
}

TEST(images_and_samplers_are_run)
{
    check_pair((struct pair){"frag", COLOR "layout(binding = 0) uniform sampler2D t;", "o = texture(t, v.xy);",
                             "vec2 place = v.yx; o = texture(t, place.yx);", "o = texture(t, v.yx);"});
    check_pair((struct pair){"comp", "layout(binding = 0, rgba8) uniform image2D t;",
                             "imageStore(t, ivec2(1, 2), imageLoad(t, ivec2(3, 0)));",
                             "vec4 texel = imageLoad(t, ivec2(3, 0)); imageStore(t, ivec2(1, 2), texel);",
                             "imageStore(t, ivec2(2, 1), imageLoad(t, ivec2(3, 0)));"});
}

TEST(device_addresses_are_run)
{
    check_pair(
        (struct pair){"comp",
                      "#extension GL_EXT_buffer_reference : require\n"
                      "layout(buffer_reference) buffer R { uint a, b; }; layout(push_constant) uniform P { R r; };",
                      "r.a = r.b + 1u;", "r.a = 1u + r.b;", "r.b = r.a + 1u;"});
}

TEST(subgroups_are_run)
{
    check_pair((struct pair){"comp",
                             "#extension GL_KHR_shader_subgroup_arithmetic : require\n"
                             "layout(local_size_x = 8) in;" WORDS "\n#define W w[gl_LocalInvocationIndex]",
                             "W = subgroupInclusiveAdd(W);", "W += subgroupExclusiveAdd(W);",
                             "W = subgroupExclusiveAdd(W);"});
}

TEST(effects_of_stages_are_results)
{
    assert_contains(check_pair((struct pair){"frag", COLOR, "o = v; if (v.x < 0.0) discard;",
                                             "if (0.0 > v.x) discard; o = v;", "o = v;"}),
                    "discards");
    check_pair((struct pair){"geom",
                             "layout(points) in; layout(line_strip, max_vertices = 2) out;"
                             "\n#define EMIT gl_Position = gl_in[0].gl_Position; EmitVertex();",
                             "EMIT EMIT", "for (int i = 0; i < 2; i++) { EMIT }", "EMIT EndPrimitive(); EMIT"});
    check_pair((struct pair){"mesh",
                             "#extension GL_EXT_mesh_shader : require\n"
                             "layout(points, max_vertices = 2, max_primitives = 2) out;",
                             "SetMeshOutputsEXT(2, 1);", "uint n = 1u; SetMeshOutputsEXT(2u * n, n);",
                             "SetMeshOutputsEXT(2, 2);"});
}

TEST(what_was_not_compared_does_not_pass)
{
    const struct pair racing = {"comp", "layout(local_size_x = 2) in;" WORDS};

    compile(&racing, "before", "w[0] = gl_LocalInvocationIndex;");
    compile(&racing, "after", "w[0] = 1u - gl_LocalInvocationIndex;");
    assert_contains(shell_expect(3, "shadefray compare before.spv after.spv"), "no result is promised");
}

TEST(a_result_that_only_the_output_has_is_not_cleared)
{
    compile(&(struct pair){"frag", COLOR}, "before", "o = v;");
    compile(&(struct pair){"frag", COLOR}, "after", "o = v; gl_FragDepth = 0.25;");
    assert_contains(shell_expect(3, "shadefray compare before.spv after.spv"), "depth");
}

TEST(the_vulkan_memory_model_keeps_an_image_coherent)
{
    const char *declarations =
        "layout(local_size_x = 2) in; layout(binding = 1, r32ui) coherent uniform uimage1D t;" WORDS;
    const char *body = "int i = int(gl_LocalInvocationIndex); imageStore(t, i, uvec4(77 + i));"
                       "memoryBarrier(); barrier(); w[i] = imageLoad(t, 1 - i).x;";

    compile(&(struct pair){"comp", declarations}, "before", body);
    compile(&(struct pair){"comp", sf_printf(test_arena(), "#pragma use_vulkan_memory_model\n%s", declarations)},
            "after", body);
    shell_expect(0, "shadefray compare before.spv after.spv");
}

TEST(an_inexact_constant_is_not_an_undefined_one)
{
    const struct pair converting = {"comp", WORDS "layout(constant_id = 1) const double wide = 0;"};

    compile(&converting, "before", "double copy = wide; w[0] = floatBitsToUint(float(copy)); w[1] = 1u;");
    compile(&converting, "after", "w[0] = floatBitsToUint(float(wide)); w[1] = 1u;");
    shell_expect(0, "shadefray compare before.spv after.spv");
}

TEST(a_misspelt_input_is_named)
{
    compile(&(struct pair){"comp", WORDS}, "shader", "w[0] = 1u;");
    shell_write("key.json", sf_bytes_of("{\"buffers\": [{\"kind\": \"storage\", \"bindng\": 1, \"words\": \"0\"}]}"));
    assert_contains(shell_expect(2, "shadefray run shader.spv --inputs key.json"), "\"bindng\" is not a known key");
    shell_write("id.json", sf_bytes_of("{\"buffers\": [], \"specializations\": [{\"id\": 9, \"bits\": \"1\"}]}"));
    assert_contains(shell_expect(2, "shadefray run shader.spv --inputs id.json"), "SpecId 9");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_pairs_get_their_answers),
        cmocka_unit_test(inexact_floats_are_held_to_their_bounds),
        cmocka_unit_test(a_tiny_double_may_round_differently),
        cmocka_unit_test(a_denormal_result_may_round_up),
        cmocka_unit_test(an_unknown_gradient_may_give_any_level),
        cmocka_unit_test(a_write_outside_a_texel_buffer_is_not_harmless),
        cmocka_unit_test(a_rare_input_is_found_from_the_comparison),
        cmocka_unit_test(a_defined_result_may_not_become_undefined),
        cmocka_unit_test(a_defined_run_may_not_become_undefined_or_endless),
        cmocka_unit_test(a_wild_read_is_wrong_where_its_result_is_used),
        cmocka_unit_test(a_write_to_a_buffer_that_only_the_output_uses_shows),
        cmocka_unit_test(images_and_samplers_are_run),
        cmocka_unit_test(device_addresses_are_run),
        cmocka_unit_test(subgroups_are_run),
        cmocka_unit_test(effects_of_stages_are_results),
        cmocka_unit_test(what_was_not_compared_does_not_pass),
        cmocka_unit_test(a_result_that_only_the_output_has_is_not_cleared),
        cmocka_unit_test(the_vulkan_memory_model_keeps_an_image_coherent),
        cmocka_unit_test(an_inexact_constant_is_not_an_undefined_one),
        cmocka_unit_test(a_misspelt_input_is_named),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
