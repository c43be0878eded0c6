/* A campaign goes on searching, ends on time, and loses no failure. The compilers here are shell scripts. */
#include "tests/support/test.h"

#include "fuzzers/system/process.h"
#include "tests/support/shell.h"

#define FUZZ "shadefray fuzz --seed 1 --jobs 1 --size 20 -o out "
#define CRASH "kill -SEGV $$"
/* Sets $run to the number of this run, over all processes. */
#define COUNT_RUNS "echo >>runs; run=$(wc -l <runs)\n"

/* The hang cannot be confirmed within the run, so all that the test waits for is the search. */
TEST(a_hang_holds_up_neither_the_search_nor_the_end)
{
    shell_new_mock(COUNT_RUNS "test $run != 3 || cp \"$1\" hangs.spv; ! cmp -s \"$1\" hangs.spv || sleep 1000\n");
    assert_contains(shell_expect(0, "timeout 40 shadefray fuzz --jobs 1 -o out --time 8 --timeout 900 " MOCK),
                    "wait for triage");
    shell_expect(0, "test $(wc -l <runs) -gt 10 && cmp hangs.spv out/backlog/hang-*/*.spv");
}

/* These two go on with the case that the first left. */

TEST(a_later_run_takes_up_the_backlog)
{
    shell_expect(1, "cp -r out later && shadefray fuzz --jobs 1 -o later --count 1 --timeout 1 " MOCK);
    assert_int_equal(shell_findings("later").data[0].outcome.failure, SF_FAILURE_HANG);
    shell_expect(1, "test -e later/backlog");
}

TEST(repro_takes_up_the_backlog)
{
    assert_contains(shell_expect(2, "shadefray repro out/backlog"), "custom command");
    shell_expect(0, "shadefray fuzz --count 1 -o out --consumer 'true {in}' && test -e out/backlog");
    assert_contains(shell_expect(2, "mv mock.sh kept.sh; echo 'exit 127' >mock.sh; shadefray repro out/backlog " MOCK),
                    "cases are left");
    shell_expect(0, "mv kept.sh mock.sh");
    assert_contains(shell_expect(1, "shadefray repro out/backlog --timeout 1 " MOCK), "1 still fail");
    shell_expect(1, "test -e out/backlog");
}

TEST(a_campaign_in_which_no_run_ends_is_an_error)
{
    shell_new_mock("sleep 1000\n");
    assert_contains(shell_expect(2, FUZZ "--time 2 --timeout 900 " MOCK), "no run of the subject ended");
}

TEST(a_finding_that_was_left_large_is_reduced_again)
{
    shell_new_mock("test $(wc -c <\"$1\") -lt 4000 || " CRASH "\n");
    shell_expect(1, "shadefray fuzz --seed 1 --jobs 1 --size 400 -o out --count 1 " MOCK);

    struct sf_finding first = shell_findings("out").data[0];

    shell_expect(0, "echo mine >%s/notes", first.folder);
    shell_write("mock.sh", sf_bytes_of(CRASH "\n"));
    shell_expect(1, FUZZ "--count 1 " MOCK);
    assert_int_equal(shell_findings("out").count, 1);
    assert_true(shell_findings("out").data[0].reduced_size < first.reduced_size / 2);
    assert_int_equal(shell_findings("out").data[0].hits, 2);
    shell_expect(0, "cd %s && test -s notes && ! cmp -s report.md first-report.md", first.folder);
}

TEST(a_finding_may_be_moved_away_or_damaged)
{
    shell_new_mock("if [ ! -e moved ] && [ -e out/crash-*/finding.json ]; then mv out/crash-* moved; fi\n" CRASH "\n");
    shell_expect(1, FUZZ "--max-findings 2 --time 300 " MOCK);
    assert_int_equal(shell_findings("out").count, 1);

    const char *folder = shell_findings("out").data[0].folder;

    shell_expect(0, "echo '{' >%s/finding.json; echo '[' >out/runs/cut.json", folder);
    assert_contains(shell_expect(1, FUZZ "--count 3 " MOCK), "finding.json");
    assert_string_equal(shell_expect(0, "cat %s/finding.json; ls %s-2 | grep finding", folder, folder),
                        "{\nfinding.json\n");
    assert_contains(shell_expect(0, "shadefray report out"), "it is skipped");
}

TEST(a_compiler_that_is_being_rebuilt_is_waited_for)
{
    shell_new_mock(COUNT_RUNS "test $run -lt 5 -o $run -gt 8 || ./missing\n");
    assert_contains(shell_expect(0, FUZZ "--count 10 --json " MOCK), "\"programs\":10,");
}

TEST(what_is_known_hides_no_other_failure)
{
    shell_new_mock("sleep 1000\n");
    shell_expect(1, FUZZ "--count 1 --timeout 0.3 " MOCK);

    struct sf_finding hang = shell_findings("out").data[0];

    shell_expect(0, "printf '%s met\\n%s met\\n' >known", hang.signature, hang.released_signature);
    shell_new_mock("sleep 1.2; " CRASH "\n");
    assert_contains(shell_expect(1, FUZZ "--time 4 --known known " MOCK), "dies of SIGSEGV");
}

static const char *gate(int status, const char *old, const char *new)
{
    const char *const scripts[] = {old, new};

    for (size_t i = 0; i < SF_COUNT(scripts); i++)
        shell_write(i ? "new" : "old",
                    sf_bytes_of(sf_printf(test_arena(), "#!/bin/sh\ntest $# != 1 || exit 0\n%s\n", scripts[i])));
    return shell_expect(status, "rm -rf out; chmod +x old new;" FUZZ
                                "--against spirv-opt --passes --ccp --tool new --baseline old --count 1 --time 6");
}

TEST(a_gate_is_never_green_for_want_of_time_or_of_a_baseline)
{
    assert_contains(gate(2, "exit 127", CRASH), "could not start");
    assert_contains(gate(2, "sleep 1.1; cp $3 $5", "sleep 1.1; " CRASH), "triage did not finish");
    assert_contains(gate(0, "sleep 1.1; " CRASH, "sleep 1.1; " CRASH), "1 of the failures are the baseline's");
}

TEST(runs_that_start_together_keep_their_records)
{
    assert_string_equal(shell_expect(0, "for i in 1 2 3; do shadefray fuzz --seed 1 --jobs 1 --time 1 -o twins "
                                        "--consumer 'true {in}' >/dev/null 2>&1 & done; wait; ls twins/runs | wc -l"),
                        "3\n");
}

TEST(a_flood_of_output_is_no_crash)
{
    struct sf_command command = {.timeout = 200};

    sf_split_words(test_arena(), "head -c 1200000000 /dev/zero", &command.words);

    struct sf_process_result result = sf_process_run(test_arena(), &command);

    assert_int_equal(result.ending, SF_EXITED);
    assert_int_equal(result.status, 0);
    shell_new_mock("yes\n");
    assert_contains(shell_expect(1, "shadefray repro $ROOT/corpus/spirv/sort.comp.spv --timeout 2 " MOCK), "hang: ");
}

TEST(a_known_line_that_can_match_nothing_is_named)
{
    shell_expect(0, "printf 'crash-consumer-0123abcd fine\\nout/crash-consumer-0123abcd pasted\\n' >known");

    const char *text = shell_expect(0, FUZZ "--count 1 --known known -o quiet --consumer 'true {in}'");

    assert_contains(text, "known:2: 'out/crash-consumer-0123abcd' can match nothing");
    assert_null(strstr(text, "known:1"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hang_holds_up_neither_the_search_nor_the_end),
        cmocka_unit_test(a_later_run_takes_up_the_backlog),
        cmocka_unit_test(repro_takes_up_the_backlog),
        cmocka_unit_test(a_campaign_in_which_no_run_ends_is_an_error),
        cmocka_unit_test(a_finding_that_was_left_large_is_reduced_again),
        cmocka_unit_test(a_finding_may_be_moved_away_or_damaged),
        cmocka_unit_test(a_compiler_that_is_being_rebuilt_is_waited_for),
        cmocka_unit_test(what_is_known_hides_no_other_failure),
        cmocka_unit_test(a_gate_is_never_green_for_want_of_time_or_of_a_baseline),
        cmocka_unit_test(runs_that_start_together_keep_their_records),
        cmocka_unit_test(a_flood_of_output_is_no_crash),
        cmocka_unit_test(a_known_line_that_can_match_nothing_is_named),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
