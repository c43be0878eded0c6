/* Kernels from the command line. Capturing one needs RADV's drm-shim. */
#include "tests/support/test.h"

#include "core/base/text.h"
#include "fuzzers/system/files.h"
#include "fuzzers/triage/case.h"
#include "tests/support/shell.h"

#define SHADER "$ROOT/corpus/spirv/sort.comp.spv"
#define KERNEL "$ROOT/corpus/kernel/sort.gfx10.3.wave32.kernel"

static const char *interpret(void)
{
    return shell_expect(0, "shadefray run " SHADER " --save-inputs in.json");
}

static void need_shim(void)
{
    if (*shell("LD_PRELOAD=libamdgpu_noop_drm_shim.so /bin/true").text)
        skip();
}

static struct sf_case sort_on_radv(struct sf_subject *subject)
{
    struct sf_trial trial = {{&sf_spirv_format}, test_options("--target-env vulkan1.3 --gfx 10.3 --wave 32")};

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
    assert_contains(shell_expect(2, "shadefray run " SHADER " --device emulator:9"), "takes 10.3");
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stored_kernel_runs_with_no_driver),
        cmocka_unit_test(radv_hands_over_its_kernels),
        cmocka_unit_test(printed_commands_keep_a_file_name_as_text),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
