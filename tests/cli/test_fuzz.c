/* Campaigns, findings, `repro` and `report`, mostly against an optimizer with planted faults. */
#include "tests/support/test.h"

#include "fuzzers/triage/finding.h"
#include "tests/support/shell.h"

#define PLANTED(fault) "--optimizer \"$ROOT/build/tests/planted-optimizer " fault " {in} {out}\""
#define FUZZ_ONE "shadefray fuzz --seed 1 --jobs 1 --time 300 --max-findings 1 "

/* Any device can confirm these. */
#define FOR_DEVICES                                                                                                    \
    "$(printf -- '--without %s ' fragment-entry vertex-entry tessellation-entry geometry-entry task-entry mesh-entry " \
    "textures storage-images device-addresses subgroups)"

static void expect_caught_with(const char *options, const char *folder, const char *subject, enum sf_failure failure,
                               const char *culprit)
{
    assert_contains(shell_expect(1, FUZZ_ONE "%s %s -o %s", options, subject, folder), "1 finding in");

    struct sf_finding finding = shell_findings(folder).data[0];

    assert_int_equal(finding.outcome.failure, failure);
    assert_in_range(finding.reduced_size, 1, 40);
    assert_true(finding.reduced_size < finding.original_size);
    assert_contains(shell_expect(0, "cat %s/*/reduced.spvasm", folder), culprit);
    assert_contains(shell_expect(1, "shadefray repro %s --json %s", finding.folder, subject),
                    sf_printf(test_arena(), "\"kind\":\"%s\"", sf_failure_name(failure)));
}

static void expect_caught(const char *folder, const char *subject, enum sf_failure failure, const char *culprit)
{
    expect_caught_with("", folder, subject, failure, culprit);
}

TEST(a_swapped_comparison_is_wrong_code)
{
    expect_caught("swap", PLANTED("swap-comparison"), SF_FAILURE_WRONG_CODE, "LessThan");
    assert_contains(shell_expect(0, "cat swap/*/report.md"), "| Expected | Actual |");
    shell_expect(1, "cd swap/wrong* && shadefray run reduced.spv --inputs inputs.json >a &&"
                    " shadefray run output.spv --inputs inputs.json >b && cmp -s a b");
}

TEST(a_dropped_store_is_wrong_code)
{
    expect_caught("drop", PLANTED("drop-store"), SF_FAILURE_WRONG_CODE, "OpISub");
}

TEST(an_off_by_one_constant_is_wrong_code)
{
    expect_caught_with(FOR_DEVICES, "off", PLANTED("off-by-one"), SF_FAILURE_WRONG_CODE, "OpIMul");
    assert_contains(shell_expect(1, "shadefray repro off/wrong* --device llvmpipe " PLANTED("off-by-one")),
                    "On the device: confirmed");
}

TEST(a_specialization_constant_taken_for_its_default_is_wrong_code)
{
    expect_caught_with(FOR_DEVICES, "spec", PLANTED("assume-default"), SF_FAILURE_WRONG_CODE, "OpSpecConstant");
    assert_string_equal(shell_expect(0, "cat spec/*/report.md | grep -c 'constant with SpecId'"), "1\n");
    assert_contains(shell_expect(1, "shadefray repro spec/wrong* --device llvmpipe " PLANTED("assume-default")),
                    "On the device: confirmed");
}

TEST(a_hang_is_caught)
{
    expect_caught("hang", PLANTED("hang") " --timeout 0.5", SF_FAILURE_HANG, "OpISub");
}

TEST(broken_output_is_caught)
{
    expect_caught("broken", PLANTED("break-output"), SF_FAILURE_INVALID_OUTPUT, "OpISub");
}

TEST(a_crash_is_named_by_its_stack)
{
    expect_caught("crash", PLANTED("crash"), SF_FAILURE_CRASH, "OpISub");
    assert_contains(shell_findings("crash").data[0].outcome.cause, "SIGSEGV in crash");
}

/* The tests from here on use the finding in crash/. */

TEST(a_second_run_adds_hits_to_the_same_finding)
{
    shell_expect(1, "cp -r crash again && shadefray fuzz --seed 1 --jobs 2 --time 3 " PLANTED("crash") " -o again");
    assert_int_equal(shell_findings("again").count, 1);
    assert_true(shell_findings("again").data[0].hits > 1);
    assert_string_equal(shell_expect(0, "cat again/runs/* | grep -c '\"first_index\": 0,'"), "1\n");
}

TEST(a_known_finding_is_silenced_only_with_a_reason)
{
    const char *signature = shell_findings("crash").data[0].signature;

    shell_expect(0, "printf '# ours\\r\\n%s reported upstream\\r\\n' >known; echo %s >bare", signature, signature);
    assert_contains(shell_expect(0, "shadefray fuzz --time 2 --known known " PLANTED("crash") " -o quiet"),
                    "0 findings");
    shell_expect(1, "grep -q '\"silenced\": 0' quiet/runs/*");
    assert_contains(shell_expect(2, "shadefray fuzz --known bare " PLANTED("crash")), "bare:1: give a reason");
}

TEST(a_stored_command_or_flag_never_runs_by_itself)
{
    assert_contains(shell_expect(2, "shadefray repro crash/crash-*"), "planted-optimizer crash {in} {out}");
    shell_expect(0,
                 "cp -r crash/crash-* forged && python3 -c \"import json; f = json.load(open('forged/finding.json'));"
                 " f.update(subject={'option': '--against', 'value': 'spirv-opt'}, passes=['-o', 'victim']);"
                 " json.dump(f, open('forged/finding.json', 'w'))\"");
    assert_contains(shell_expect(2, "shadefray repro forged"), "pass that is not known");
}

TEST(a_finding_from_a_later_format_is_refused)
{
    shell_expect(
        0, "cp -r crash/crash-* later && sed -i 's/\"format_version\": 1/\"format_version\": 99/' later/finding.json");
    assert_contains(shell_expect(2, "shadefray repro later"), "later version");
}

TEST(the_report_escapes_what_tools_print)
{
    shell_expect(
        0, "cp -r crash page && sed -i 's/\"summary\": \"/&<script>/' page/*/finding.json && shadefray report page");

    const char *page = (const char *)shell_read("page/report.html").data;

    assert_contains(page, "&#60;script&#62;");
    assert_contains(page, "OpISub");
    assert_null(strstr(page, "<script"));
}

TEST(a_faithful_optimizer_gives_no_finding)
{
    shell_expect(0, "shadefray fuzz --time 3 " PLANTED("none") " -o none");
    shell_expect(1, "grep -q '\"compared\": 0,' none/runs/*");
}

TEST(a_validator_that_accepts_everything_disagrees)
{
    shell_expect(1, FUZZ_ONE "--validator 'true {in}' -o lax");
    assert_contains(shell_findings("lax").data[0].outcome.cause, "accepts a breach of spirv.");
}

TEST(a_real_spirv_opt_failure_replays)
{
    if (shell("spirv-opt --version 2>&1 | grep -q v2023.1").status != 0) {
        print_message("needs Debian 12's spirv-opt\n");
        skip();
    }
    shell_expect(1, FUZZ_ONE "--against spirv-opt -o real");
    shell_expect(1, "shadefray repro real/*-*");
}

TEST(nothing_outlives_a_killed_campaign)
{
    shell_expect(0,
                 "mkdir tmp; printf 'sleep 100 &\\necho $! >grandchild\\nwait\\n' >slow.sh;"
                 "TMPDIR=$PWD/tmp shadefray fuzz --jobs 1 --timeout 900 --consumer 'sh slow.sh {in}' -o killed &"
                 "until [ -s grandchild ]; do sleep 0.1; done; kill -9 $!;"
                 "for i in $(seq 100); do sleep 0.1;"
                 "  grep -qs ') [RS] ' /proc/$(cat grandchild)/stat || [ -n \"$(ls tmp)\" ] || exit 0; done; exit 1");
}

TEST(a_failed_write_leaves_no_half_finding)
{
    /* Programs fit within the file-size limit, and their much longer text does not. */
    assert_contains(shell_expect(2, "mkdir seeds; cp $ROOT/corpus/spirv/sort.comp.spv seeds/; ulimit -f 16;" FUZZ_ONE
                                    "--corpus seeds --validator 'false {in}' -o full"),
                    "cannot write");
    assert_string_equal(shell_expect(0, "ls -A full"), "backlog\nruns\n");
}

TEST(bad_subjects_are_explained)
{
    assert_contains(shell_expect(2, "shadefray fuzz --against nothing"), "spirv-opt");
    assert_contains(shell_expect(2, "shadefray fuzz --optimizer 'cp {in}'"), "{out}");
    assert_contains(shell_expect(2, "shadefray fuzz --consumer 'no-such-tool {in}'"), "no such program");
    assert_contains(shell_expect(2, "shadefray fuzz"), "--against");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_swapped_comparison_is_wrong_code),
        cmocka_unit_test(a_dropped_store_is_wrong_code),
        cmocka_unit_test(an_off_by_one_constant_is_wrong_code),
        cmocka_unit_test(a_specialization_constant_taken_for_its_default_is_wrong_code),
        cmocka_unit_test(a_hang_is_caught),
        cmocka_unit_test(broken_output_is_caught),
        cmocka_unit_test(a_crash_is_named_by_its_stack),
        cmocka_unit_test(a_second_run_adds_hits_to_the_same_finding),
        cmocka_unit_test(a_known_finding_is_silenced_only_with_a_reason),
        cmocka_unit_test(a_stored_command_or_flag_never_runs_by_itself),
        cmocka_unit_test(a_finding_from_a_later_format_is_refused),
        cmocka_unit_test(the_report_escapes_what_tools_print),
        cmocka_unit_test(a_faithful_optimizer_gives_no_finding),
        cmocka_unit_test(a_validator_that_accepts_everything_disagrees),
        cmocka_unit_test(a_real_spirv_opt_failure_replays),
        cmocka_unit_test(nothing_outlives_a_killed_campaign),
        cmocka_unit_test(a_failed_write_leaves_no_half_finding),
        cmocka_unit_test(bad_subjects_are_explained),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
