/* What a release offered and stored must keep working; see tests/released/README.md. */
#include "tests/support/test.h"

#include <stdlib.h>

#include "core/base/text.h"
#include "core/formats.h"
#include "fuzzers/system/files.h"
#include "fuzzers/triage/finding.h"
#include "fuzzers/triage/released.h"
#include "fuzzers/triage/signature.h"
#include "tests/support/shell.h"

static struct sf_bytes read_whole(const char *folder, const char *name)
{
    struct sf_bytes bytes;

    assert_null(sf_read_file(test_arena(), sf_path(test_arena(), folder, name), &bytes));
    assert_true(bytes.size > 0);
    return bytes;
}

static sf_string_vec lines_of(const char *release, const char *name)
{
    struct sf_bytes text = read_whole(release, name);
    sf_string_vec lines = {0};

    for (struct sf_bytes line; sf_next_line(&text, &line);)
        sf_vec_push(test_arena(), &lines, sf_copy(test_arena(), line.data, line.size));
    return lines;
}

static sf_string_vec words_of(const char *line)
{
    sf_string_vec words = {0};

    sf_split_words(test_arena(), line, &words);
    return words;
}

static void rule_ids_remain(void **release)
{
    sf_string_vec ids = lines_of(*release, "rule-ids.txt");

    sf_vec_for (id, &ids)
        if (!sf_rule_named(*id))
            fail_msg("the rule %s is gone", *id);
}

static void options_remain(void **release)
{
    sf_string_vec commands = lines_of(*release, "options.txt");

    sf_vec_for (command, &commands) {
        sf_string_vec words = words_of(*command);
        const char *help = shell_expect(0, "shadefray %s --help", words.data[0]);

        for (uint32_t i = 1; i < words.count; i++)
            assert_contains(help, sf_printf(test_arena(), "\n  %s ", words.data[i]));
    }
}

/* On a copy of the release's folder, since some commands write to it. */
static struct shell_result run_line(const char *release, const char *command, const char *more)
{
    return shell(
        "rm -rf release; cp -R $ROOT/%s release; RELEASE=release; PATH=$ROOT/build/tests:$PATH; shadefray %.*s %s",
        release, (int)strcspn(command, "|"), command, more);
}

static void statuses_remain(void **release)
{
    sf_string_vec commands = lines_of(*release, "statuses.txt");

    sf_vec_for (command, &commands) {
        struct shell_result result = run_line(*release, *command + strlen("0 "), "");
        const char *text = strstr(*command, "| ");

        if (result.status != **command - '0')
            fail_msg("status %d from: %s\n%s", result.status, *command, result.text);
        assert_contains(result.text, text ? text + strlen("| ") : "");
    }
}

/* No release since has added to the header. */
static void a_client_of_the_header_builds_and_works(void **state)
{
    (void)state;
    shell_expect(0, "cc -std=c11 -Wall -Werror -I$ROOT/core/include $ROOT/tests/released/0.1.0/client.c"
                    " $ROOT/build/lib/libshadefray.a -lm -o client && ./client");
}

static void json_fields_remain(void **release)
{
    sf_string_vec commands = lines_of(*release, "json-fields.txt");

    sf_vec_for (command, &commands) {
        const char *output = run_line(*release, *command, "--json").text;
        sf_string_vec fields = words_of(strchr(*command, '|') + 1);

        sf_vec_for (field, &fields)
            assert_contains(output, sf_printf(test_arena(), "\"%s\":", *field));
    }
}

static void programs_open_whole(void **release)
{
    const struct sf_options options = sf_options_default();
    sf_string_vec programs = lines_of(*release, "programs.txt");

    sf_vec_for (program, &programs) {
        sf_string_vec words = words_of(*program);
        struct sf_bytes file = read_whole(sf_path(test_arena(), *release, "programs"), words.data[0]);
        struct sf_report report = {.arena = test_arena()};
        struct sf_input input;

        assert_true(sf_input_read(file, &options, &input, &report));
        test_expect(input.program, "", NULL);
        assert_int_equal(input.program.format->count_instructions(test_arena(), input.program.bytes),
                         strtoul(words.data[1], NULL, 10));
    }
}

/* A known-findings file silences nothing once the same defect gets another signature. */
static void findings_open_whole_and_keep_their_signatures(void **release)
{
    struct sf_arena *arena = test_arena();
    sf_string_vec known = {0}, problems = {0};
    sf_finding_vec findings = sf_findings_read(arena, sf_path(arena, *release, "findings"), &problems);

    assert_null(sf_read_known(arena, sf_path(arena, *release, "known.txt"), &known, &problems));
    assert_int_equal(problems.count, 0);
    assert_int_equal(findings.count, known.count);
    sf_vec_for (finding, &findings) {
        const struct sf_trial *trial = &finding->trial;
        bool is_preset = strcmp(finding->subject_option, "--against") == 0;
        const struct sf_subject subject = {
            .kind = &(struct sf_subject_kind){is_preset ? finding->subject_value : finding->subject_option}};

        assert_int_equal(trial->program.format->count_instructions(arena, trial->program.bytes), finding->reduced_size);
        assert_int_equal(trial->inputs != NULL, finding->outcome.failure == SF_FAILURE_WRONG_CODE);
        assert_true(sf_has_string(&known, finding->signature));
        assert_string_equal(sf_released_signature(arena, &subject, trial, &finding->outcome, &finding->shape),
                            finding->released_signature);
    }
}

int main(void)
{
    sf_string_vec paths = {0};
    const struct CMUnitTest header[] = {cmocka_unit_test(a_client_of_the_header_builds_and_works)};
    int failures = sf_list_folder(test_arena(), "tests/released", &paths) != NULL;

    failures += cmocka_run_group_tests(header, NULL, NULL);

    sf_vec_for (path, &paths) {
        void *release = (void *)*path;
        const struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(rule_ids_remain, release),
            cmocka_unit_test_prestate(options_remain, release),
            cmocka_unit_test_prestate(statuses_remain, release),
            cmocka_unit_test_prestate(json_fields_remain, release),
            cmocka_unit_test_prestate(programs_open_whole, release),
            cmocka_unit_test_prestate(findings_open_whole_and_keep_their_signatures, release),
        };

        if (sf_is_folder(*path))
            failures += cmocka_run_group_tests_name(*path, tests, NULL, NULL);
    }
    return failures != 0;
}
