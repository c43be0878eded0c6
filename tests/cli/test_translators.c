/* Chains of translators: SPIRV-Cross with glslang, and users' own, for which shell scripts stand in. */
#include "tests/support/test.h"

#include "fuzzers/system/words.h"
#include "tests/support/shell.h"

#define CASES "$ROOT/tests/cli/translators/"
#define SHADER CASES "cross-loop-phi-comp.spvasm"
#define CHAIN " --optimizer './write {in} {mid}.txt && ./read {mid}.txt {out}'"
#define WRITE "spirv-dis --raw-id \"$1\" -o \"$2\""
#define READ "spirv-as --target-env spv1.3 \"$1\" -o \"$2\""
#define CROSS "PATH=$PWD:$PATH shadefray repro --against spirv-cross "

static void write_script(const char *name, const char *text)
{
    shell_write(name, sf_bytes_of(sf_printf(test_arena(), "#!/bin/sh\n%s\n", text)));
    shell_expect(0, "chmod +x %s", name);
}

static const char *run_chain(int status, const char *write, const char *read)
{
    write_script("write", write);
    write_script("read", read);
    return shell_expect(status, "shadefray repro " SHADER CHAIN);
}

TEST(a_chain_names_the_stage_at_fault)
{
    run_chain(0, WRITE, READ);
    assert_contains(shell_expect(0, "shadefray repro --json " SHADER CHAIN), "\"compared\":true");
    assert_contains(run_chain(1, "kill -SEGV $$", READ), "write dies of SIGSEGV");
    assert_contains(run_chain(1, WRITE, "kill -SEGV $$"), "read dies of SIGSEGV");
    assert_contains(run_chain(1, WRITE, "echo 'Could not parse:'; echo 'error: no `x1` here'; exit 1"),
                    "invalid-output: write writes source that read rejects: error: no `x1` here");
    assert_contains(run_chain(1, WRITE, "grep -v OpMemoryModel \"$1\" | spirv-as --target-env spv1.3 - -o \"$2\""),
                    "invalid-output: read writes an invalid module");
    assert_contains(run_chain(1, WRITE "; sed -i /OpStore/d \"$2\"", READ), "wrong-code: write or read ");
}

TEST(a_declared_limit_is_a_refusal_at_any_stage)
{
    assert_contains(run_chain(0, "printf 'It is invalid: \\n\\tin main\\n\\tno loops\\n' >&2; exit 1", READ),
                    "write refuses the program: no loops");
    assert_contains(run_chain(0, WRITE, "echo 'loops are not supported' >&2; exit 1"), "read refuses the program");
}

TEST(a_stage_may_decline_a_valid_module_from_the_one_before)
{
    static const char command[] =
        "shadefray repro " SHADER " --optimizer './write {in} {mid}.spv && ./read {mid}.spv {out}'";

    write_script("read", "echo 'error: a loop'; exit 1");
    write_script("write", "cp \"$1\" \"$2\"");
    assert_contains(shell_expect(0, command), "read refuses the program");
    write_script("write", "head -c 60 \"$1\" >\"$2\"");
    assert_contains(shell_expect(1, command), "invalid-output: write ");
}

TEST(a_malformed_chain_is_an_error)
{
    assert_contains(shell_expect(2, "shadefray repro " SHADER " --optimizer 'cp {in} {out} &&'"), "on each side");
    assert_contains(shell_expect(2, "shadefray repro " SHADER " --optimizer 'cp {in} {mid}/../x && cp x {out}'"),
                    "only an extension");
    assert_contains(shell_expect(2, "shadefray repro " SHADER " --optimizer 'cp {in} {mid} && abacus {mid} {out}'"),
                    "cannot run abacus");
}

TEST(a_finding_keeps_the_text_between_the_stages)
{
    write_script("write", WRITE);
    write_script("read", "if grep -q OpISub \"$1\"; then echo \"error: bad\nin $1\"; exit 1; fi; exit 3");
    shell_expect(1, "shadefray fuzz --seed 1 --jobs 1 --time 60 --max-findings 1 -o kept" CHAIN);
    shell_expect(0, "grep -q OpEntryPoint kept/invalid-output-*/between.txt");
    assert_contains(shell_expect(0, "cat kept/invalid-output-*/report.md"), "./read between.txt out.spv");
    shell_expect(0, "grep -qx 'in between.txt' kept/invalid-output-*/report.md");
}

TEST(a_promise_that_source_cannot_hold_is_not_judged)
{
    write_script("write", WRITE "; sed -i /OpStore/d \"$2\"");
    write_script("read", READ);
    shell_expect(
        0, "sed 's/OpCapability Shader/&\\nOpCapability RoundingModeRTZ\\nOpExtension \"SPV_KHR_float_controls\"/;"
           " s/^OpExecutionMode.*/&\\nOpExecutionMode %%1 RoundingModeRTZ 32/' " CASES
           "cross-loop-phi-comp.spvasm >rounding.spvasm");
    assert_contains(shell_expect(0, "shadefray repro rounding.spvasm" CHAIN), "cannot express a rounding mode");
}

TEST(spirv_cross_is_judged_by_a_round_trip)
{
    assert_contains(shell_expect(0, "rm -f spirv-cross; " CROSS "$ROOT/corpus/spirv/bits.comp.spv --json"),
                    "\"compared\":true");
    assert_contains(shell_expect(1, CROSS CASES "cross-drops-f16-matrix-stride.spvasm"),
                    "wrong-code: spirv-cross or glslang ");
    assert_contains(shell_expect(1, CROSS CASES "cross-throws-on-dead-block-in-callee.spvasm"), "crash: spirv-cross");
    assert_contains(shell_expect(1, CROSS CASES "cross-drops-dvec2-uvec4-bitcast.spvasm"),
                    "invalid-output: spirv-cross writes source that glslang rejects");
}

TEST(only_the_entry_point_that_comes_back_is_compared)
{
    shell_expect(
        0, "rm -f spirv-cross; sed 's/^OpEntryPoint.*/&\\nOpEntryPoint Vertex %%90 \"other\"/; s/^OpStore %%17 "
           "%%30/OpStore %%17 %%19/' " SHADER " >two.spvasm;"
           "printf '%%s\\n' '%%90 = OpFunction %%void None %%5' '%%91 = OpLabel' OpReturn OpFunctionEnd >>two.spvasm");
    assert_contains(shell_expect(0, "shadefray repro two.spvasm --json --optimizer 'spirv-cross -V {in} --output "
                                    "{mid}.comp && glslangValidator -V {mid}.comp -o {out}'"),
                    "\"compared\":true");
}

TEST(hlsl_is_not_blamed_for_an_interface_that_it_lacks)
{
    shell_write("push.comp", sf_bytes_of("#version 450\nlayout(push_constant) uniform P { uint p; };\n"
                                         "layout(binding = 0) buffer B { uint b; };\nvoid main() { b += p; }\n"));
    shell_expect(0, "rm -f spirv-cross; glslangValidator --quiet -V push.comp -o push.spv; " CROSS "push.spv");
    shell_write("count.comp", sf_bytes_of("#version 450\nlayout(binding = 1) buffer B { uint b; };\n"
                                          "void main() { b = gl_NumWorkGroups.x; }\n"));
    shell_expect(0, "glslangValidator --quiet -V count.comp -o count.spv; " CROSS "count.spv");
}

TEST(opkill_may_come_back_as_a_demotion)
{
    shell_write("kill.frag", sf_bytes_of("#version 450\nvoid main() { for (;;) discard; }\n"));
    write_script("write", "printf '#version 450\\n#extension GL_EXT_demote_to_helper_invocation : require\\n"
                          "void main() { for (;;) demote; }\\n' >\"$2\"");
    write_script("read", "glslangValidator -V -S frag \"$1\" -o \"$2\"");
    assert_contains(
        shell_expect(0, "glslangValidator --quiet -V kill.frag -o kill.spv; shadefray repro kill.spv" CHAIN),
        "OpKill comes back as a demotion");
}

TEST(what_essl_cannot_express_is_a_refusal)
{
    shell_write("image.comp", sf_bytes_of("#version 450\nlayout(binding = 0, rgba32f) uniform image2D i;\n"
                                          "void main() { imageStore(i, ivec2(0), imageLoad(i, ivec2(1))); }\n"));
    shell_expect(0, "rm -f spirv-cross; glslangValidator --quiet -V image.comp -o image.spv; " CROSS "image.spv");
}

/* Today's glslang says so of a storage image as an argument, which no GLSL avoids. Debian 12's lets it pass. */
TEST(what_glsl_cannot_express_is_a_refusal)
{
    assert_contains(run_chain(0, WRITE, "echo \"ERROR: 'format' : image formats must match\"; exit 1"), "read refuses");
}

TEST(a_name_made_from_an_id_does_not_split_a_defect)
{
    assert_string_equal(sf_message_shape(test_arena(), "misplaced: _63 in _345_10._m0"), "misplaced: # in #._m0");
}

TEST(an_exception_is_a_crash_only_for_an_internal_error)
{
    static const char *const endings[] = {"echo 'SPIRV-Cross threw an exception: %s' >&2; exit 1",
                                          "echo 'There was a compiler error: %s' >&2; kill -ABRT $$"};

    for (size_t i = 0; i < SF_COUNT(endings); i++) {
        write_script("spirv-cross", sf_printf(test_arena(), endings[i], "Cannot resolve expression type."));
        assert_contains(shell_expect(1, CROSS SHADER),
                        "crash: spirv-cross stops with an internal error: Cannot resolve");
        write_script("spirv-cross", sf_printf(test_arena(), endings[i], "FP64 not supported in ES profile."));
        assert_contains(shell_expect(0, CROSS SHADER), "spirv-cross refuses the program: FP64");
    }
}

TEST(a_campaign_says_what_it_draws_rarely)
{
    write_script("picky", "if spirv-dis \"$1\" | grep -q OpTypeFloat; then echo 'no floats' >&2; exit 1; fi");

    const char *text = shell_expect(0, "shadefray fuzz --seed 1 --jobs 1 --time 8 -o picked --consumer "
                                       "'./picky {in}' | grep -A3 RARELY");

    assert_true(strstr(text, "  OpTypeFloat\n") || strstr(text, "  floats\n"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chain_names_the_stage_at_fault),
        cmocka_unit_test(a_declared_limit_is_a_refusal_at_any_stage),
        cmocka_unit_test(a_stage_may_decline_a_valid_module_from_the_one_before),
        cmocka_unit_test(a_malformed_chain_is_an_error),
        cmocka_unit_test(a_finding_keeps_the_text_between_the_stages),
        cmocka_unit_test(a_promise_that_source_cannot_hold_is_not_judged),
        cmocka_unit_test(spirv_cross_is_judged_by_a_round_trip),
        cmocka_unit_test(only_the_entry_point_that_comes_back_is_compared),
        cmocka_unit_test(hlsl_is_not_blamed_for_an_interface_that_it_lacks),
        cmocka_unit_test(opkill_may_come_back_as_a_demotion),
        cmocka_unit_test(what_essl_cannot_express_is_a_refusal),
        cmocka_unit_test(what_glsl_cannot_express_is_a_refusal),
        cmocka_unit_test(a_name_made_from_an_id_does_not_split_a_defect),
        cmocka_unit_test(an_exception_is_a_crash_only_for_an_internal_error),
        cmocka_unit_test(a_campaign_says_what_it_draws_rarely),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
