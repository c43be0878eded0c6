/* `shadefray reduce`: the kinds of test, and that nothing is ever lost. */
#include "tests/support/test.h"

#include "tests/support/shell.h"

static int start_afresh(void **state __attribute__((unused)))
{
    shell_expect(0, "rm -rf ./* && mkdir tmp && cp \"$ROOT/tests/reduce/sample.spvasm\" in.spvasm");
    return 0;
}

static void write_test(const char *script)
{
    shell_write("test.sh", sf_bytes_of(sf_printf(test_arena(), "#!/bin/sh\n%s\n", script)));
    shell_expect(0, "chmod +x test.sh");
}

static void expect_smaller_with_pow(const char *name)
{
    shell_expect(0, "shadefray check %s && grep -q Pow %s && ! grep -q secret_main %s", name, name, name);
}

TEST(patterns_must_all_match_and_binary_stays_binary)
{
    shell_expect(0, "shadefray convert in.spvasm --to spv -o in.spv");
    assert_contains(shell_expect(0, "shadefray reduce in.spv -o out.spv --match 'OpExtInst .* Pow' OpSwitch "
                                    "--match 'OpIAdd|OpISub'"),
                    "instructions left");

    const char *text = shell_expect(0, "spirv-val out.spv && spirv-dis out.spv");

    assert_contains(text, " Pow ");
    assert_contains(text, "OpSwitch");
    assert_contains(text, "OpIAdd");
    assert_null(strstr(text, "OpLoopMerge"));
}

TEST(text_in_gives_text_out_also_through_pipes)
{
    shell_expect(0, "shadefray reduce - -o - --match Pow < in.spvasm > out.spvasm");
    expect_smaller_with_pow("out.spvasm");
    shell_expect(0, "test $(grep -c OpMemoryModel out.spvasm) = 1 && spirv-as out.spvasm -o out.spv");
}

TEST(the_first_broken_rule_is_the_default_test)
{
    shell_expect(0, "sed 's/OpIAdd %%int %%index %%one/OpIAdd %%int %%index %%missing/' in.spvasm > bad.spvasm");
    assert_contains(shell_expect(0, "shadefray reduce bad.spvasm -o out.spvasm"), "kept spirv.id.defined");
    assert_contains(shell_expect(1, "shadefray check out.spvasm"), "[spirv.id.defined]");
    shell_expect(0, "shadefray reduce bad.spvasm -o same.spvasm --rule spirv.id.defined && cmp out.spvasm same.spvasm");
    assert_contains(shell_expect(1, "shadefray reduce bad.spvasm -o x --rule spirv.id.unique"), "does not break");
}

TEST(a_file_that_does_not_parse_loses_lines)
{
    shell_expect(0, "sed 's/OpIAdd/OpMisspelt/' in.spvasm > bad.spvasm && shadefray reduce bad.spvasm -o out "
                    "--match Misspelt && grep -q Misspelt out && test $(wc -l < out) -le 2");
}

TEST(a_test_that_needs_names_keeps_the_text_as_written)
{
    shell_expect(0, "printf 'OpCapability Shader\\nOpCapability Linkage\\nOpMemoryModel Logical GLSL450\\n"
                    "%%%%wanted = OpTypeBool\\n%%%%other = OpTypeVoid\\n' > named.spvasm");
    shell_expect(0, "shadefray reduce named.spvasm -o out -- grep -q wanted && shadefray check out && "
                    "grep -q wanted out && ! grep -q other out");
}

TEST(a_swapped_module_stays_swapped)
{
    shell_expect(0, "shadefray convert in.spvasm --to spv -o in.spv");

    struct sf_bytes binary = shell_read("in.spv");
    uint32_t *words = sf_copy(test_arena(), binary.data, binary.size);

    for (size_t i = 0; i < binary.size / 4; i++)
        words[i] = __builtin_bswap32(words[i]);
    shell_write("in.spv", (struct sf_bytes){(const uint8_t *)words, binary.size});
    shell_expect(0, "shadefray reduce in.spv -o out.spv -- cmp -n 4 in.spv && cmp -n 4 in.spv out.spv");
    assert_true(shell_read("out.spv").size < binary.size / 4);
}

TEST(jobs_give_the_same_result_and_leave_no_files)
{
    write_test("grep -q Pow \"$1\" && grep -q OpPhi \"$1\" || exit 1; sleep 0.00$(($$ % 5))");
    shell_expect(0, "export TMPDIR=$PWD/tmp; shadefray reduce in.spvasm -o one --jobs 1 -- ./test.sh && "
                    "shadefray reduce in.spvasm -o three --jobs 3 -- ./test.sh && cmp one three");
    assert_string_equal(shell_expect(0, "ls -A . tmp | xargs"), ".: in.spvasm one test.sh three tmp tmp:\n");
}

TEST(a_subject_keeps_the_same_crash)
{
    /* Without the loop it still dies, but of another signal. */
    write_test("text=$(spirv-dis \"$1\") || exit 1\n"
               "case $text in *OpLoopMerge*) kill -SEGV $$ ;; *) kill -ABRT $$ ;; esac");
    shell_expect(0, "shadefray reduce in.spvasm -o in.spvasm --match OpLoopMerge Pow");
    assert_contains(shell_expect(0, "shadefray reduce in.spvasm -o out --jobs 2 --consumer './test.sh {in}'"),
                    "kept the crash failure");
    shell_expect(0, "grep -q OpLoopMerge out && ! grep -q Pow out");
    shell_expect(1, "shadefray reduce in.spvasm -o none --consumer 'true {in}'");
}

TEST(the_pass_list_of_spirv_opt_is_reduced_too)
{
    write_test("case \"$*\" in *--ccp*--compact-ids*) kill -SEGV $$ ;; esac; PATH=${PATH#*:} exec spirv-opt \"$@\"");
    assert_contains(shell_expect(0, "mkdir bin && cp test.sh bin/spirv-opt && PATH=$PWD/bin:$PATH shadefray reduce "
                                    "in.spvasm -o out --against spirv-opt --jobs 1 "
                                    "--passes '--merge-return --ccp --merge-blocks --compact-ids --strip-debug'"),
                    "--passes '--ccp --compact-ids'");
}

TEST(a_slow_candidate_is_not_interesting)
{
    write_test("grep -q Pow \"$1\" || exit 1; grep -q OpModuleProcessed \"$1\" && exit 0\n"
               "test -e slept && exit 1; touch slept; sleep 100");
    shell_expect(0, "shadefray reduce in.spvasm -o out --jobs 1 --timeout 2 -- ./test.sh && test -e slept && "
                    "grep -q OpModuleProcessed out");
}

TEST(signals_keep_the_best_so_far)
{
    static const struct {
        const char *name;
        int status, jobs;
    } signals[] = {{"INT", 130, 1}, {"TERM", 143, 2}, {"KILL", 137, 1}};

    for (size_t i = 0; i < SF_COUNT(signals); i++) {
        write_test(sf_printf(test_arena(),
                             "if test -e out && ! cmp -s in.spvasm out; then kill -%s $(cat pid); sleep 100; fi\n"
                             "grep -q Pow \"$1\"",
                             signals[i].name));
        shell_expect(signals[i].status,
                     "rm -f out; echo $$ > pid; exec shadefray reduce in.spvasm -o out --jobs %d -- ./test.sh",
                     signals[i].jobs);
        expect_smaller_with_pow("out");
    }
}

TEST(the_output_is_replaced_whole)
{
    /* A reader that opened the old file keeps seeing all of it. */
    shell_expect(0, "cp in.spvasm out && ln out old && shadefray reduce in.spvasm -o out --match Pow && "
                    "cmp old in.spvasm");
}

TEST(the_input_can_be_the_output)
{
    shell_expect(1, "cp in.spvasm copy && shadefray reduce in.spvasm -o in.spvasm -- false");
    shell_expect(2, "shadefray reduce in.spvasm -o in.spvasm -- ./missing");
    shell_expect(0, "cmp in.spvasm copy");
    shell_expect(0, "shadefray reduce in.spvasm -o in.spvasm --match Pow");
    expect_smaller_with_pow("in.spvasm");
}

TEST(a_command_cannot_damage_the_input)
{
    write_test("grep -q Pow \"$1\" && : > \"$1\"");
    shell_expect(
        0, "shadefray reduce in.spvasm -o out -- ./test.sh && cmp in.spvasm \"$ROOT/tests/reduce/sample.spvasm\"");
    expect_smaller_with_pow("out");
}

TEST(a_flaky_test_is_reported_and_undone)
{
    /* Its second answer is wrong, and lets the reducer lose what the test needs. */
    write_test("echo >> calls; test $(wc -l < calls) = 2 || grep -q secret_main \"$1\"");
    assert_contains(shell_expect(2, "shadefray reduce in.spvasm -o out --jobs 1 -- ./test.sh"), "flaky");
    shell_expect(0, "grep -q secret_main out");
}

TEST(a_test_that_cannot_start_is_an_error)
{
    assert_contains(shell_expect(2, "shadefray reduce in.spvasm -o out -- ./missing"), "cannot run ./missing");
    assert_contains(shell_expect(2, "shadefray reduce in.spvasm -o out -- sh -c no-such-tool"), "could not start");
    shell_expect(1, "test -e out");

    write_test("cmp -s in.spvasm out || ! test -e out || rm test.sh; grep -q Pow \"$1\"");
    assert_contains(shell_expect(2, "shadefray reduce in.spvasm -o out --jobs 1 -- ./test.sh"), "cannot run");
    expect_smaller_with_pow("out");
}

TEST(bad_requests_are_refused)
{
    assert_contains(shell_expect(1, "shadefray reduce - -o out < in.spvasm"), "breaks no rule");
    assert_contains(shell_expect(1, "shadefray reduce in.spvasm -o out --match OpKill"), "no line matches");
    assert_contains(shell_expect(2, "shadefray reduce in.spvasm -o out --match '('"), "--match cannot use");
    assert_contains(shell_expect(2, "shadefray reduce in.spvasm -o out --rule spirv.none"), "no rule");
    assert_contains(shell_expect(2, "shadefray reduce in.spvasm -o none/out --match Pow"), "cannot write");
    shell_expect(2, ": > empty; shadefray reduce empty -o out --match Pow");
    shell_expect(1, "test -e out");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(patterns_must_all_match_and_binary_stays_binary, start_afresh),
        cmocka_unit_test_setup(text_in_gives_text_out_also_through_pipes, start_afresh),
        cmocka_unit_test_setup(the_first_broken_rule_is_the_default_test, start_afresh),
        cmocka_unit_test_setup(a_file_that_does_not_parse_loses_lines, start_afresh),
        cmocka_unit_test_setup(a_test_that_needs_names_keeps_the_text_as_written, start_afresh),
        cmocka_unit_test_setup(a_swapped_module_stays_swapped, start_afresh),
        cmocka_unit_test_setup(jobs_give_the_same_result_and_leave_no_files, start_afresh),
        cmocka_unit_test_setup(a_subject_keeps_the_same_crash, start_afresh),
        cmocka_unit_test_setup(the_pass_list_of_spirv_opt_is_reduced_too, start_afresh),
        cmocka_unit_test_setup(a_slow_candidate_is_not_interesting, start_afresh),
        cmocka_unit_test_setup(signals_keep_the_best_so_far, start_afresh),
        cmocka_unit_test_setup(the_output_is_replaced_whole, start_afresh),
        cmocka_unit_test_setup(the_input_can_be_the_output, start_afresh),
        cmocka_unit_test_setup(a_command_cannot_damage_the_input, start_afresh),
        cmocka_unit_test_setup(a_flaky_test_is_reported_and_undone, start_afresh),
        cmocka_unit_test_setup(a_test_that_cannot_start_is_an_error, start_afresh),
        cmocka_unit_test_setup(bad_requests_are_refused, start_afresh),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
