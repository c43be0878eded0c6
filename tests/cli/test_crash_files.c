/* `repro` and `reduce` of the files that fuzzing engines leave. */
#include "tests/support/test.h"

#include "tests/support/shell.h"

#define SEEDS "$ROOT/corpus/spirv/"
#define PLANTED " --target $ROOT/build/tests/engines/planted"

TEST(the_target_is_inferred_from_each_engines_names)
{
    static const char *const paths[] = {"clusterfuzz-testcase-minimized-spirv_read-5712339", "spirv_read-crash-0123",
                                        "spirv_read/crash-0123", "afl/default/crashes/id:000000,sig:06,src:000001"};

    shell_expect(0, "mkdir -p spirv_read afl/default/crashes && echo ./build/fuzz/afl/spirv_read >afl/default/cmdline");
    for (size_t i = 0; i < SF_COUNT(paths); i++) {
        const char *text = shell_expect(0, "cp " SEEDS "bits.comp.spv %s && shadefray repro %s", paths[i], paths[i]);

        assert_contains(text, "no failure in spirv_read");
        assert_contains(text, "OpBitReverse");
    }
    assert_contains(shell_expect(0, "printf x >nameless && shadefray repro nameless"), "no failure in any fuzz target");
    assert_contains(shell_expect(2, "shadefray repro nameless --target spirv"), "spirv_check");
    assert_contains(shell_expect(1, "shadefray reduce %s -o small", paths[0]), "nothing to reduce");
}

TEST(a_memory_error_is_named_by_its_stack)
{
    const char *line = shell_expect(1, "shadefray repro --json " SEEDS "sprites.vert.spv -o readable" PLANTED);

    assert_contains(line, "\"kind\":\"crash\"");
    assert_contains(line, "read_past_the_end");
    shell_expect(0, "grep OpSwitch readable");
}

/* Without its switch, this shader would fail by its loop instead. */
TEST(reduction_keeps_the_same_crash)
{
    shell_expect(0, "shadefray reduce " SEEDS "stack_machine.comp.spv -o small" PLANTED);
    assert_in_range(shell_read("small").size, 24, 40);
    assert_contains(shell_expect(1, "shadefray repro small" PLANTED), "read_past_the_end");
}

TEST(choices_are_shown_as_their_program_and_reduced)
{
    shell_expect(0, "printf 'zzzzzzzzzzzzzzzzzzzzzzzz' >choices");

    const char *text = shell_expect(1, "shadefray repro choices -o before" PLANTED);

    assert_contains(text, "fails the property planted.store");
    shell_expect(0, "grep OpEntryPoint before && shadefray reduce choices -o fewer" PLANTED);
    assert_contains(shell_expect(1, "shadefray repro fewer -o after" PLANTED), "planted.store");
    assert_true(shell_read("after").size < shell_read("before").size);
}

#define OPTIMIZE "$ROOT/build/libexec/shadefray/replay/spirv_optimize"

TEST(the_optimizers_target_runs_on_past_what_is_known)
{
    if (shell("test -x " OPTIMIZE " && spirv-opt --version 2>&1 | grep -q v2023.1").status != 0) {
        print_message("needs Debian 12's SPIRV-Tools\n");
        skip();
    }
    shell_expect(0, OPTIMIZE " --seeds $ROOT/corpus all && echo 'crash-other-00000000 none' >known; mkdir failing;"
                             "export SHADEFRAY_KNOWN=known; for seed in all/*; do"
                             "  timeout 20 " OPTIMIZE
                             " $seed 2>&1 | grep -Eom1 '(crash|invalid-output|wrong-code)-[a-zO-]*[0-9a-f]{8}' >sign &&"
                             "  cp $seed failing && echo \"$(cat sign) met\" >>met; done; test -s met");
    shell_expect(0, "SHADEFRAY_KNOWN=met " OPTIMIZE " failing/*");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_target_is_inferred_from_each_engines_names),
        cmocka_unit_test(a_memory_error_is_named_by_its_stack),
        cmocka_unit_test(reduction_keeps_the_same_crash),
        cmocka_unit_test(choices_are_shown_as_their_program_and_reduced),
        cmocka_unit_test(the_optimizers_target_runs_on_past_what_is_known),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
