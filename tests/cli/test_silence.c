/* No failure reads as success, and no reduction leaves a case that a maintainer would turn away. The compilers here are
 * shell scripts. */
#include "tests/support/test.h"

#include "fuzzers/campaign/runs.h"
#include "fuzzers/triage/finding.h"
#include "tests/support/shell.h"

#define SORT "$ROOT/corpus/spirv/sort.comp.spv"
#define PLANTED_CRASH "$ROOT/build/tests/planted-optimizer crash \"$1\" /dev/null"
#define FUZZ "shadefray fuzz --seed 1 --jobs 1 -o out "

TEST(a_crash_behind_a_wrapper_keeps_its_stack)
{
    shell_new_mock(PLANTED_CRASH "\nexit $?\n");
    assert_contains(shell_expect(1, "shadefray repro " SORT " " MOCK), "dies of SIGSEGV in crash");
    shell_new_mock(PLANTED_CRASH " || exit 1\n");
    assert_contains(shell_expect(1, "shadefray repro " SORT " " MOCK), "dies of a signal in crash");
    shell_new_mock("exit 134\n");
    assert_contains(shell_expect(1, "shadefray repro " SORT " " MOCK), "dies of SIGABRT");
    shell_new_mock("exit 255\n");
    assert_contains(shell_expect(0, "shadefray repro --json " SORT " " MOCK), "\"refused\":true");
}

TEST(a_call_through_a_null_pointer_is_a_crash_of_its_caller)
{
#ifndef __x86_64__
    skip();
#endif
    shell_new_mock("exec $ROOT/build/tests/planted-optimizer call-nothing \"$1\" /dev/null\n");
    assert_contains(shell_expect(1, "shadefray repro " SORT " " MOCK), "dies of SIGSEGV in call_nothing");
}

TEST(a_panic_is_a_crash_at_its_place)
{
    shell_new_mock("echo \"thread 'main' panicked at src/back.rs:41:9:\" >&2; echo \"no handle $$\" >&2; exit 101\n");
    assert_contains(shell_expect(1, "shadefray repro --json " SORT " " MOCK),
                    "\"cause\":\"a panic at src/back.rs:41:9\"");
    shell_new_mock("echo \"thread 'main' panicked at 'no handle $$', src/back.rs:41:9\" >&2; exit 101\n");
    assert_contains(shell_expect(1, "shadefray repro --json " SORT " " MOCK),
                    "\"cause\":\"a panic at src/back.rs:41:9\"");
}

TEST(the_memory_limit_covers_a_wrappers_children)
{
    struct sf_command command = {.timeout = 100, .memory_limit = 100 << 20};

    sf_split_words(
        test_arena(),
        "sh -c \"timeout 100 python3 -c 'import time; b = b\\\"x\\\" * (300 << 20); time.sleep(100)'; true\"",
        &command.words);
    assert_int_equal(sf_process_run(test_arena(), &command).ending, SF_OVER_MEMORY);
}

TEST(a_slow_crash_is_a_finding)
{
    shell_new_mock("sleep 1.3; kill -SEGV $$\n");
    assert_contains(shell_expect(1, FUZZ "--time 3 --max-findings 1 " MOCK), "dies of SIGSEGV");
}

TEST(refusals_are_grouped_by_message_with_a_reduced_example)
{
    shell_new_mock("text=$(spirv-dis \"$1\")\n"
                   "case $text in *OpSwitch*) echo \"error: line $$: no switches\" >&2; exit 1 ;; esac\n");
    assert_contains(shell_expect(0, FUZZ "--time 8 " MOCK), "no switches");

    sf_finding_vec refusals = shell_findings("out/refusals");

    assert_int_equal(refusals.count, 1);
    assert_true(refusals.data[0].reduced_size < refusals.data[0].original_size);
    shell_expect(0, "grep -q OpSwitch out/refusals/*/reduced.spvasm");
    assert_contains(shell_expect(0, "shadefray repro out/refusals/* " MOCK), "refuses the program");
    assert_contains(shell_expect(0, "shadefray report out -o -"), "no switches");
}

TEST(a_tool_that_refuses_everything_or_vanishes_is_an_error)
{
    shell_new_mock("exit 1\n");
    assert_contains(shell_expect(2, FUZZ "--time 1 " MOCK), "refused every program");
    shell_new_mock("./tool \"$1\"\n");
    shell_expect(0, "printf '#!/bin/sh\\nrm tool\\n' >tool; chmod +x tool");
    assert_contains(shell_expect(2, FUZZ "--time 3 " MOCK), "could not start");
}

TEST(what_was_never_handed_over_is_unsupported)
{
    const char *answer = shell_expect(3, "cp $ROOT/corpus/spirv/amd_lanes.comp.spv amd.spv;"
                                         "shadefray repro amd.spv --json --against vulkan:llvmpipe");

    assert_contains(answer, "\"refused\":false,\"compared\":false,\"unsupported\":true");
    shell_expect(3, "shadefray reduce amd.spv -o small.spv --against vulkan:llvmpipe");
}

TEST(every_program_is_compared_or_counted_by_reason)
{
    uint64_t explained = 0;

    shell_new_mock("case $(($(wc -c <\"$1\") / 4 % 2)) in 0) cp \"$1\" \"$2\" ;; *) exit 1 ;; esac\n");
    assert_contains(shell_expect(0, FUZZ "--time 4 --optimizer 'sh mock.sh {in} {out}'"), "  the subject refuses it\n");

    sf_run_vec runs = sf_runs_read(test_arena(), shell_path("out"), &(sf_string_vec){0});

    sf_vec_for (reason, &runs.data[0].not_compared)
        explained += reason->count;
    assert_int_equal(explained + runs.data[0].counters[SF_COMPARED], runs.data[0].counters[SF_PROGRAMS]);
    assert_contains(shell_expect(0, "shadefray report out -o -"), "<td>the subject refuses it");
    assert_contains(shell_expect(0, "shadefray repro " SORT " --consumer 'true {in}'"), "nothing was compared");
}

/* The optimizer breaks a rule, and the validator beside it accepts anything. */
static const char *judge_with_validator(int status, const char *version)
{
    shell_expect(0, "mkdir -p bin; printf '#!/bin/sh\\necho SPIRV-Tools %s\\n' >bin/spirv-val", version);
    shell_write("bin/spirv-opt",
                sf_bytes_of("#!/bin/sh\ntest $# = 1 || $ROOT/build/tests/planted-optimizer break-output $3 $5\n"));
    return shell_expect(status, "chmod +x bin/*; PATH=$PWD/bin:$PATH shadefray repro " SORT
                                " --against spirv-opt --passes --ccp");
}

TEST(an_old_validator_silences_no_rule)
{
    assert_contains(judge_with_validator(1, "v2023.1"), "spirv-val disagrees");
    assert_contains(judge_with_validator(0, "v2026.10"), "nothing was compared: only our validator rejects");
    assert_contains(judge_with_validator(0, "2026.4"), "nothing was compared: only our validator rejects");
    if (shell("spirv-opt --version 2>&1 | grep -q v2023.1").status == 0)
        assert_contains(shell_expect(1, "shadefray repro $ROOT/tests/cli/half-coordinate.spvasm --against spirv-opt "
                                        "--passes --convert-relaxed-to-half"),
                        "spirv-val disagrees");
}

TEST(a_reduced_case_keeps_its_stage_and_vulkans_rules)
{
    shell_expect(
        0, "shadefray reduce $ROOT/corpus/spirv/lighting.frag.spv -o small.spv --match OpFMul &&"
           " spirv-val --target-env vulkan1.1 small.spv && spirv-dis small.spv | grep -q 'OpEntryPoint Fragment'");
    shell_expect(0, "shadefray reduce " SORT " -o small.spv --match OpAccessChain &&"
                    " spirv-val --target-env vulkan1.1 small.spv");
    shell_expect(1, "shadefray reduce " SORT " -o small.spv --match OpAccessChain --target-env spv1.6 &&"
                    " shadefray check --target-env vulkan1.1 small.spv");
}

TEST(a_handle_becomes_undefined_only_under_the_universal_rules)
{
    shell_expect(1, "shadefray reduce $ROOT/corpus/spirv/lighting.frag.spv -o small.spv --match OpImageSample &&"
                    " spirv-dis small.spv | grep OpUndef");
    shell_expect(
        0, "printf '#version 450\\nlayout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s;"
           " layout(location = 0) out vec4 c; void main() { c = texture(sampler2D(t, s), vec2(0)); }' >a.frag;"
           "glslangValidator -V a.frag && shadefray reduce frag.spv -o small.spv --match OpSampledImage"
           " --target-env spv1.6 && spirv-dis small.spv | grep -c OpVariable | grep -x 0");
}

TEST(a_reduced_case_stays_defined_and_ends)
{
    shell_expect(0, "shadefray reduce " SORT " -o small.spv --match OpLoopMerge OpAccessChain OpLoad &&"
                    " shadefray run small.spv --fuel 100000");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crash_behind_a_wrapper_keeps_its_stack),
        cmocka_unit_test(a_call_through_a_null_pointer_is_a_crash_of_its_caller),
        cmocka_unit_test(a_panic_is_a_crash_at_its_place),
        cmocka_unit_test(the_memory_limit_covers_a_wrappers_children),
        cmocka_unit_test(a_slow_crash_is_a_finding),
        cmocka_unit_test(refusals_are_grouped_by_message_with_a_reduced_example),
        cmocka_unit_test(a_tool_that_refuses_everything_or_vanishes_is_an_error),
        cmocka_unit_test(what_was_never_handed_over_is_unsupported),
        cmocka_unit_test(every_program_is_compared_or_counted_by_reason),
        cmocka_unit_test(an_old_validator_silences_no_rule),
        cmocka_unit_test(a_reduced_case_keeps_its_stage_and_vulkans_rules),
        cmocka_unit_test(a_handle_becomes_undefined_only_under_the_universal_rules),
        cmocka_unit_test(a_reduced_case_stays_defined_and_ends),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
