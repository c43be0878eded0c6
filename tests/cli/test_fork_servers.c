/* A run through a fork server gives what the plain command gives. */
#include "tests/support/test.h"

#include <signal.h>
#include <stdlib.h>

#include "fuzzers/judge/judge.h"
#include "fuzzers/system/files.h"
#include "tests/support/shell.h"

static struct sf_fork_servers pool;

static struct sf_process_result run(const char *line, double timeout)
{
    struct sf_command command = {.timeout = timeout};

    sf_split_words(test_arena(), line, &command.words);
    return sf_fork_servers_run(&pool, test_arena(), &command, NULL);
}

static const char *output_of(const char *line)
{
    return (const char *)run(line, 60).out.data;
}

TEST(one_server_runs_any_words_and_reports_each_ending)
{
    const char *parent = output_of("sh -c 'echo $PPID'");

    assert_int_equal(pool.servers[0].process.pid, strtol(parent, NULL, 10));
    assert_string_equal(output_of("sh -c 'echo \"$0|$1\"; cat' '' 'a b'"), "|a b\n");
    assert_int_equal(run("sh -c 'exit 7'", 60).status, 7);

    struct sf_process_result crash = run("sh -c 'echo dying >&2; kill -SEGV $$'", 60);

    assert_int_equal(crash.ending, SF_SIGNALLED);
    assert_int_equal(crash.status, SIGSEGV);
    assert_string_equal(crash.err.data, "dying\n");
    assert_string_equal(output_of("sh -c 'echo $PPID'"), parent);
    assert_int_equal(run("sh -c 'sleep 100'", 0.2).ending, SF_TIMED_OUT);
    assert_string_equal(output_of("sh -c 'echo again'"), "again\n");
    sf_fork_servers_stop(&pool);
}

TEST(a_script_runs_once_for_each_request)
{
    shell_write("script", sf_bytes_of("#!/bin/sh\necho \"$1\" >>\"$0.log\"; cat; echo \"$1\"\n"));
    shell_expect(0, "chmod +x script");
    assert_string_equal(output_of(sf_printf(test_arena(), "%s one", shell_path("script"))), "one\n");
    assert_string_equal(output_of(sf_printf(test_arena(), "%s two", shell_path("script"))), "two\n");
    assert_string_equal(shell_expect(0, "cat script.log"), "one\ntwo\n");
    assert_int_equal(run("no-such-program", 60).ending, SF_NOT_RUN);
    sf_fork_servers_stop(&pool);
}

TEST(glslangs_shortcut_gives_the_plain_commands_code)
{
    static const char *const seeds[] = {"corpus/spirv/sort.comp.spv", "corpus/spirv/bits.comp.spv"};
    struct sf_subject subject;
    uint32_t runs = 0;

    assert_null(sf_subject_open(&subject, test_arena(), "--against", "spirv-cross", 60));
    for (size_t i = 0; i < SF_COUNT(seeds); i++) {
        struct sf_trial trial = {{&sf_spirv_format}, test_options("--target-env vulkan1.3")};

        assert_null(sf_read_file(test_arena(), seeds[i], &trial.program.bytes));
        for (int plainly = 0; plainly < 2; plainly++) {
            subject.runs_plainly = plainly;
            shell_write(plainly ? "plain.spv" : "forked.spv", sf_judge(&subject, test_arena(), &trial).output);
        }
        shell_expect(0, "for way in plain forked; do spirv-dis $way.spv | grep -v OpSourceExtension >$way; done;"
                        "grep -q OpStore plain && cmp plain forked");
    }
    for (size_t i = 0; i < SF_MOST_FORK_SERVERS; i++)
        runs += subject.fork_servers.servers[i].runs;
    assert_int_equal(runs, 2 * SF_COUNT(seeds));
    sf_subject_close(&subject);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_server_runs_any_words_and_reports_each_ending),
        cmocka_unit_test(a_script_runs_once_for_each_request),
        cmocka_unit_test(glslangs_shortcut_gives_the_plain_commands_code),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
