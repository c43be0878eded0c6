/* A maintainer's loop: test a build, replay a folder, gate on regressions, and report a shader of one's own. The builds
 * are scripts that stand for spirv-opt, around an optimizer with planted faults. */
#include "tests/support/test.h"

#include <stdlib.h>

#include "core/base/text.h"
#include "fuzzers/triage/triage.h"
#include "tests/support/shell.h"

#define PLANTED "$ROOT/build/tests/planted-optimizer"
#define OPT "--against spirv-opt --passes --ccp "
#define FUZZ "shadefray fuzz --seed 1 --jobs 1 " OPT

static void make_build(const char *name, const char *script)
{
    shell_write(name,
                sf_bytes_of(sf_printf(test_arena(), "#!/bin/sh\ntest $# = 1 && echo %s && exit\n%s\n", name, script)));
    shell_expect(0, "chmod +x %s", name);
}

static int make_findings(void **state)
{
    (void)state;
    make_build("good", "exec " PLANTED " none $3 $5");
    make_build("crashing", "exec " PLANTED " crash $3 $5");
    make_build("breaking", "exec " PLANTED " break-output $3 $5");
    make_build("miscompiling", "exec " PLANTED " off-by-one $3 $5");
    shell_write("own.comp", sf_bytes_of("#version 450\nlayout(binding = 0) buffer B { uint a[8], b, c; };\n"
                                        "void main() { b = a[1] - a[2]; c = a[3] * 5u; }\n"));
    shell_expect(1, FUZZ "--tool crashing --time 300 --max-findings 1 -o found");
    return 0;
}

TEST(the_tool_is_the_build_that_is_tested)
{
    assert_string_equal(shell_findings("found").data[0].tool_version, "crashing");
    assert_contains(shell_expect(2, FUZZ "--tool absent"), "no such file");
    assert_contains(shell_expect(2, FUZZ "--tool own.comp"), "not executable");
    assert_contains(shell_expect(2, "shadefray fuzz --consumer 'true {in}' --tool good"), "goes with --against");
}

TEST(a_folder_is_replayed_with_a_status_for_each_finding)
{
    const char *answer = shell_expect(1, "shadefray repro found --json --tool crashing");

    assert_contains(answer, sf_printf(test_arena(), "\"status\":\"fails\",\"signature\":\"%s\"",
                                      shell_findings("found").data[0].signature));
    assert_contains(shell_expect(0, "shadefray repro found --tool good"), "1 fixed, 0 still fail");
    assert_contains(shell_expect(1, "shadefray repro found --tool breaking"), "1 changed");
    assert_contains(shell_expect(2, "shadefray repro found --tool absent"), "1 not run");
    assert_contains(shell_expect(2, "mkdir -p mixed/damaged; cp -r found mixed; echo { >mixed/damaged/finding.json;"
                                    "shadefray repro mixed --tool good"),
                    "1 fixed, 0 still fail, 0 changed, 1 not run");
}

TEST(a_fix_for_the_reduced_case_alone_is_no_fix)
{
    make_build("half-fixed", "cmp -s $3 found/*/reduced.spv && exec cp $3 $5; exec ./crashing \"$@\"");
    assert_contains(shell_expect(1, "shadefray repro found --tool half-fixed"), "the original case: ");
}

TEST(only_regressions_turn_the_gate_red)
{
    const char *answer = shell_expect(0, "cp -r found gate;" FUZZ "--tool crashing --baseline crashing --count 20 "
                                         "--json -o gate");

    assert_contains(answer, "{\"programs\":20,");
    assert_null(strstr(answer, "\"in_baseline\":0,"));
    shell_expect(1, FUZZ "--tool crashing --baseline good --time 300 --max-findings 1 -o red");
    assert_string_equal(shell_findings("red").data[0].baseline_version, "good");
    assert_contains(shell_expect(2, FUZZ "--baseline absent"), "no such file");
}

TEST(a_flaky_crash_of_both_builds_is_no_regression)
{
    make_build("flaky", "echo >>runs; test $(($(wc -l <runs) % 5)) = 0 && kill -SEGV $$; cp $3 $5");
    make_build("steady", "kill -SEGV $$");
    shell_expect(0, FUZZ "--tool steady --baseline flaky --count 2 --size 10 -o flaky-gate");
}

TEST(either_signature_silences_a_finding)
{
    struct sf_finding finding = shell_findings("found").data[0];
    const char *const signatures[] = {finding.signature, finding.released_signature};

    assert_string_not_equal(signatures[0], signatures[1]);
    for (size_t i = 0; i < SF_COUNT(signatures); i++) {
        shell_expect(0, "echo %s old >known;" FUZZ "--tool crashing --count 20 --known known -o quiet%zu",
                     signatures[i], i);
        shell_expect(1, "grep -q '\"silenced\": 0,' quiet%zu/runs/*", i);
    }
}

TEST(two_compilers_in_one_folder_stay_apart)
{
    for (const char *name = "ab"; *name; name++)
        shell_expect(1,
                     "echo 'kill -SEGV $$' >%c.sh; shadefray fuzz --jobs 1 --count 1 --size 10 -o both --consumer 'sh "
                     "%c.sh {in}'",
                     *name, *name);
    assert_int_equal(shell_findings("both").count, 2);
    assert_contains(shell_expect(1, "shadefray repro both --consumer 'sh a.sh {in}'"),
                    "1 still fail, 0 changed, 1 not");
    assert_contains(shell_expect(0, "shadefray report both -o -"), "<legend>Compiler");
}

TEST(a_users_glsl_gets_a_whole_finding)
{
    assert_contains(shell_expect(1, "shadefray repro own.comp --tool miscompiling " OPT), "own.comp -o in.spv\n");
    shell_expect(0, "shadefray reduce own.comp --finding mine --tool miscompiling " OPT);

    const char *report = (const char *)shell_read("mine/report.md").data;

    assert_contains(report, "# --ccp: wrong code for integer multiplication\n");
    assert_contains(report, "Plain `-O` reaches the defect");
    assert_contains(report, "```diff\n");
    assert_contains(report, "```sh\nspirv-as ");
    shell_expect(0,
                 "cp -r mine copy; cd copy; cp ../miscompiling .; rm reduced.spv; sed -n '/^```sh/,/^```/p' report.md |"
                 " grep -v '```' | sh -e && spirv-val out.spv");
    shell_expect(1, "shadefray repro mine --tool miscompiling");
    assert_contains(shell_expect(2, "shadefray reduce own.comp --finding mine --tool miscompiling " OPT), "has files");
    assert_contains(shell_expect(2, "shadefray reduce own.comp -o own.comp --tool miscompiling " OPT), "as SPIR-V");
    assert_contains(shell_expect(2, "echo nonsense >bad.comp; shadefray repro bad.comp --tool good " OPT),
                    "glslang does not compile");

    struct sf_finding finding;
    unsigned words_set = 0;

    assert_null(sf_finding_read(test_arena(), shell_path("mine"), &finding));
    sf_vec_for (buffer, &finding.trial.inputs->buffers)
        for (uint32_t i = 0; i < buffer->size / 4; i++)
            words_set += sf_buffer_word(buffer, i) != 0;
    assert_in_range(words_set, 0, 1);
}

TEST(a_drivers_wrong_code_is_traced_to_the_optimizer_inside_it)
{
    const char *path = sf_copy_string(test_arena(), getenv("PATH"));
    struct sf_finding finding;
    struct sf_subject driver;

    assert_null(sf_finding_read(test_arena(), shell_path("mine"), &finding));
    assert_null(sf_subject_open(&driver, test_arena(), "--optimizer",
                                "build/tests/planted-optimizer off-by-one {in} {out}", 10));
    driver.builds_pipelines = true;

    struct sf_case failing = sf_case_survey(&driver, test_arena(), finding.trial);

    sf_triage_describe(test_arena(), failing, &(struct sf_triage_limits){10}, &finding);
    assert_null(finding.inherited_from);
    shell_expect(0, "mkdir inside; sed \"s|.ROOT|$ROOT|\" miscompiling >inside/spirv-opt; chmod +x inside/*");
    setenv("PATH", shell_path("inside"), true);
    sf_triage_describe(test_arena(), failing, &(struct sf_triage_limits){10}, &finding);
    setenv("PATH", path, true);
    sf_subject_close(&driver);
    assert_string_equal(finding.inherited_from, "spirv-opt -O (miscompiling)");
}

TEST(a_stripped_binary_gets_its_build_id)
{
    const char *answer =
        shell_expect(1, "strip -o bare " PLANTED "; shadefray repro own.comp --consumer './bare crash {in} x'");

    assert_contains(answer, "SIGSEGV at bare+0x");
    assert_contains(answer, shell_expect(0, "readelf -n bare | sed -n 's/.*Build ID: /build id /p' | tr -d '\\n'"));
}

TEST(a_rebuild_keeps_a_crashs_signature_and_debug_information_gives_its_line)
{
    shell_write("tool.c", sf_bytes_of("#include <stdlib.h>\n#ifdef MORE\nint pad(int x) { return x * x; }\n#endif\n"
                                      "void fold(void) { abort(); }\nint main(void) { fold(); }\n"));
    shell_expect(
        0, "mkdir one two; cc -no-pie tool.c -o one/tool; cc -g -DMORE tool.c -o two/tool;"
           "for b in one two; do shadefray reduce own.comp --finding builds/$b --consumer \"$b/tool {in}\"; done");

    sf_finding_vec findings = shell_findings("builds");

    assert_string_equal(findings.data[0].signature, findings.data[1].signature);
    assert_string_equal(findings.data[0].title, "tool dies of SIGABRT in fold");
    assert_string_equal(findings.data[1].title, "tool dies of SIGABRT in fold at tool.c:5");
}

TEST(text_stays_text)
{
    shell_write("loud.sh",
                sf_bytes_of("printf 'Assertion \\033[2J<img src=x> [a](b) \\302\\233\\n' >&2; kill -KILL $$\n"));

    const char *printed = shell_expect(0, "shadefray reduce own.comp --finding loud --consumer 'sh loud.sh {in}';"
                                          "shadefray repro loud --consumer 'sh loud.sh {in}'; cat loud/report.md");

    assert_null(strpbrk(printed, "\033\233"));
    assert_contains(printed, "\\<img src=x\\> \\[a\\](b)");
    shell_expect(
        0,
        "cp found/*/reduced.spv 'a;touch owned;b c.spv'; echo 'test -f \"${1#--in=}\" && touch seen; kill $$' >in.sh;"
        "shadefray repro a\\;* --consumer 'sh in.sh --in={in}' | tail -n 1 >line; rm seen; sh line;"
        "test -f seen && test ! -f owned");
}

TEST(the_page_puts_wrong_code_first)
{
    const char *page = shell_expect(0, "cp -r found page; cp -r mine page/z; shadefray report page -o -");

    assert_contains(page, "<details class=\"crash ");
    assert_true(strstr(page, "<details") == strstr(page, "<details class=\"wrong-code "));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tool_is_the_build_that_is_tested),
        cmocka_unit_test(a_folder_is_replayed_with_a_status_for_each_finding),
        cmocka_unit_test(a_fix_for_the_reduced_case_alone_is_no_fix),
        cmocka_unit_test(only_regressions_turn_the_gate_red),
        cmocka_unit_test(a_flaky_crash_of_both_builds_is_no_regression),
        cmocka_unit_test(either_signature_silences_a_finding),
        cmocka_unit_test(two_compilers_in_one_folder_stay_apart),
        cmocka_unit_test(a_users_glsl_gets_a_whole_finding),
        cmocka_unit_test(a_drivers_wrong_code_is_traced_to_the_optimizer_inside_it),
        cmocka_unit_test(a_stripped_binary_gets_its_build_id),
        cmocka_unit_test(a_rebuild_keeps_a_crashs_signature_and_debug_information_gives_its_line),
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(the_page_puts_wrong_code_first),
    };

    return cmocka_run_group_tests(tests, make_findings, NULL);
}
