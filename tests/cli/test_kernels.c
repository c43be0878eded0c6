/* Kernels from the command line. Capturing one needs RADV's drm-shim. */
#include "tests/support/test.h"

#include "core/base/text.h"
#include "fuzzers/execute/reference.h"
#include "fuzzers/system/files.h"
#include "fuzzers/triage/case.h"
#include "tests/support/shell.h"

#define SHADER "$ROOT/corpus/spirv/sort.comp.spv"
#define DEFECT "$ROOT/crashes/radv/shift-add-carry"
#define KERNEL "$ROOT/corpus/kernel/sort.gfx10.3.wave32.kernel"

static const char *interpret(void)
{
    return shell_expect(0, "shadefray run " SHADER " --save-inputs in.json");
}

static bool has_shim(void)
{
    return !*shell("LD_PRELOAD=libamdgpu_noop_drm_shim.so /bin/true").text;
}

static void need_shim(void)
{
    if (!has_shim())
        skip();
}

static struct sf_case sort_on_radv(struct sf_subject *subject)
{
    struct sf_trial trial = {{&sf_spirv_format}, test_options("--target-env vulkan1.3 --gfx 11 --wave 32")};

    assert_null(sf_read_file(test_arena(), "corpus/spirv/sort.comp.spv", &trial.program.bytes));
    assert_null(sf_subject_open(subject, test_arena(), "--against", "radv", 60));
    return (struct sf_case){subject, trial, sf_judge(subject, test_arena(), &trial)};
}

TEST(a_stored_kernel_runs_with_no_driver)
{
    const char *expected = interpret();

    assert_string_equal(shell_expect(0, "shadefray run " KERNEL " --inputs in.json"), expected);
    assert_string_equal(shell_expect(0, "sed 's/$/\\r/' " KERNEL " | shadefray run - --inputs in.json"), expected);
    assert_contains(shell_expect(2, "shadefray run " KERNEL), "needs --inputs");
    assert_contains(shell_expect(1, "sed '4s/.*/.wave 48/' " KERNEL " >k; shadefray run k --inputs in.json"), "line 4");
    assert_contains(shell_expect(3, "sed s/s_endpgm/s_trap/ " KERNEL " >k; shadefray run k --inputs in.json"),
                    "s_trap");
    assert_contains(shell_expect(2, "shadefray run " SHADER " --device emulator:9"), "takes 10, ");
}

TEST(radv_hands_over_its_kernels)
{
    need_shim();

    const char *expected = interpret();

    assert_string_equal(shell_expect(0, "shadefray run " SHADER " --device emulator:10.3"), expected);
    shell_expect(0, "shadefray convert " SHADER " --to kernel --gfx 12 --wave 32 -o k");
    assert_string_equal(shell_expect(0, "shadefray run k --inputs in.json"), expected);
    shell_expect(3, "shadefray convert $ROOT/corpus/spirv/quads.frag.spv --to kernel --gfx 11");
}

TEST(printed_commands_keep_a_file_name_as_text)
{
    const char *name = "a\necho escaped\n.spv";
    struct sf_subject subject;
    const char *commands = sort_on_radv(&subject).outcome.commands;

    sf_subject_close(&subject);
    shell_write("commands",
                sf_bytes_of(sf_fill_in_files(test_arena(), commands, sf_shell_quote(test_arena(), name), "")));
    shell_write("PROGRAM", sf_bytes_of("#!/bin/sh\nprintf %s \"$*\"\n"));
    assert_string_equal(shell_expect(0, "chmod +x PROGRAM; PATH=.:$PATH sh commands"), name);
}

TEST(a_findings_kernel_shows_the_wrong_result_with_no_driver)
{
    const char *counts = shell_expect(0, "for kernel in $ROOT/crashes/radv/*/reduced.kernel; do cd ${kernel%%/*};"
                                         "right=$(shadefray run reduced.spvasm --inputs finding.json) &&"
                                         "wrong=$(shadefray run reduced.kernel --inputs finding.json) &&"
                                         "[ \"$right\" != \"$wrong\" ] && echo differs || echo $kernel; done | uniq");

    assert_string_equal(counts, "differs\n");
}

static const char *listed(const sf_string_vec *labels)
{
    return sf_join(test_arena(), labels, "; ");
}

/* No defect is needed to check that each way is tried: the test claims one. */
TEST(blame_calls_right_only_what_it_has_run)
{
    struct sf_subject subject;
    struct sf_case claimed = sort_on_radv(&subject);
    struct sf_launch inputs = sf_reference_inputs(
        test_arena(), sf_reference_prepare(test_arena(), claimed.trial.program.bytes, NULL), SF_INPUTS_TAME);

    claimed.outcome = (struct sf_outcome){SF_FAILURE_WRONG_CODE, .inputs = &inputs};

    struct sf_alternatives tried = sf_case_try_alternatives(test_arena(), &claimed);
    const char *others = listed(has_shim() ? &tried.right : &tried.unknown);

    sf_subject_close(&subject);
    assert_string_equal(listed(&tried.wrong), "");
    assert_true(sf_has_string(&tried.right, "lavapipe"));
    assert_contains(others, "ACO_DEBUG=noopt; ACO_DEBUG=novn; ACO_DEBUG=nosched; ");
    assert_contains(others, "ACO_DEBUG=force-waitcnt; GFX10.3, wave64; GFX10.3, wave32; GFX11, wave64; GFX12");
}

TEST(a_wrong_result_is_blamed_on_a_switch_and_a_store)
{
    need_shim();
    if (shell("shadefray repro " DEFECT).status != 1)
        skip();
    shell_expect(0, "shadefray reduce " DEFECT "/reduced.spvasm --against radv:11 --wave 32 --jobs 1 --finding f");

    const char *report = shell_expect(0, "tr -d '\\\\' <f/report.md");

    assert_contains(report, "- Right with: ACO_DEBUG=noopt; lavapipe\n- Still wrong with: ACO_DEBUG=novn; ");
    assert_contains(report, "GFX12, wave32");
    assert_contains(report, "# Needs a GPU like navi31.\ncc reproducer.c");
    assert_null(strstr(report, "drm_shim"));
    assert_contains(shell_expect(0, "sed -n $(sed -n \"s/.*kernel's line \\([0-9]*\\).*/\\1p/p\" f/finding.json) "
                                    "f/reduced.kernel"),
                    "buffer_store_b64");
    shell_expect(0, "grep -q 'subgroup_size = 32' f/reproducer.c");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stored_kernel_runs_with_no_driver),
        cmocka_unit_test(radv_hands_over_its_kernels),
        cmocka_unit_test(printed_commands_keep_a_file_name_as_text),
        cmocka_unit_test(a_findings_kernel_shows_the_wrong_result_with_no_driver),
        cmocka_unit_test(blame_calls_right_only_what_it_has_run),
        cmocka_unit_test(a_wrong_result_is_blamed_on_a_switch_and_a_store),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
