/* Runs tests/spirv/rules/NAME.cases, and demands a case that breaks each SPIR-V rule.
 *
 *     === prelude NAME [options]             assembly with holes, which are lines such as "; @globals"
 *     === VERDICT PRELUDE [options]          lines for the holes; VERDICT is a rule id, "valid" or "unsupported"
 *
 * A case's lines go to the hole "body" until a line "@hole" names another; "@hole text" fills one line. A prelude is
 * known in its own file. A case must break its rule and no other, so that cascades show. A line
 * "; VUID-..." gives the VUID that its first error must carry. */
#include "tests/support/test.h"

#include <glob.h>
#include <stdio.h>

#include "core/base/text.h"
#include "core/spirv/text.h"

struct section {
    const char *verdict, *prelude, *options, *file;
    uint32_t line;
    sf_string_vec lines;
};

typedef SF_VEC(struct section) section_vec;

static section_vec sections;

static const char *take_word(const char **rest)
{
    size_t length = strcspn(*rest, " ");
    const char *word = sf_copy(test_arena(), *rest, length);

    *rest += length + strspn(*rest + length, " ");
    return word;
}

static void read_cases(const char *path)
{
    FILE *file = fopen(path, "r");
    char line[1024];
    bool started = false;

    assert_non_null(file);
    for (uint32_t number = 1; fgets(line, sizeof line, file); number++) {
        const char *text = sf_copy(test_arena(), line, strcspn(line, "\n"));

        if (sf_starts_with(text, "=== ")) {
            struct section section = {.file = sf_copy_string(test_arena(), path), .line = number, .options = text + 4};

            section.verdict = take_word(&section.options);
            section.prelude = take_word(&section.options);
            sf_vec_push(test_arena(), &sections, section);
            started = true;
        } else if (started) {
            sf_vec_push(test_arena(), &sf_vec_last(&sections).lines, text);
        }
    }
    fclose(file);
}

static bool is_prelude(const struct section *section)
{
    return strcmp(section->verdict, "prelude") == 0;
}

static const struct section *prelude_of(const struct section *test)
{
    sf_vec_for (section, &sections)
        if (is_prelude(section) && strcmp(section->file, test->file) == 0 &&
            strcmp(section->prelude, test->prelude) == 0)
            return section;
    fail_msg("%s:%u: there is no prelude %s", test->file, test->line, test->prelude);
    return test;
}

/* Gives the number of the case's lines that it used. */
static uint32_t fill_hole(struct sf_text *text, const struct section *test, const char *hole)
{
    const char *current = "body";
    uint32_t used = 0;

    sf_vec_for (line, &test->lines) {
        const char *rest = *line, *target = current;

        if (rest[0] == '@') {
            target = take_word(&rest) + 1;
            current = rest[0] ? current : target;
        }
        if (strcmp(target, hole) == 0 && rest[0] && rest[0] != ';') {
            sf_text_printf(text, "%s\n", rest);
            used++;
        }
    }
    return used;
}

static uint32_t count_code_lines(const struct section *test)
{
    uint32_t count = 0;

    sf_vec_for (line, &test->lines)
        count += (*line)[0] && (*line)[0] != ';' && ((*line)[0] != '@' || strchr(*line, ' '));
    return count;
}

static const char *judge(const struct section *test, const struct sf_report *report)
{
    const struct sf_rule *rule = sf_format_rule(&sf_spirv_format, test->verdict);

    if (!rule)
        return strcmp(sf_verdict_name(sf_report_verdict(report)), test->verdict) == 0 ? NULL : "has another verdict";
    if (!sf_report_breaks(report, rule))
        return "does not break its rule";
    sf_vec_for (diagnostic, &report->diagnostics) {
        if (diagnostic->rule != rule && !diagnostic->unsupported)
            return "breaks another rule too";
        if (!diagnostic->message[0] || !diagnostic->where[0] || !diagnostic->position != !diagnostic->excerpt)
            return "lacks a message, place or excerpt";
    }

    const char *vuid = sf_report_first_error(report)->vuid;

    sf_vec_for (line, &test->lines)
        if (sf_starts_with(*line, "; VUID-") && (!vuid || strcmp(vuid, *line + 2) != 0))
            return "has another VUID";
    return NULL;
}

static bool passes(const struct section *test)
{
    const struct section *prelude = prelude_of(test);
    const char *words = sf_printf(test_arena(), "%s%s%s", prelude->options,
                                  *prelude->options && *test->options ? " " : "", test->options);
    struct sf_text text = {.arena = test_arena()};
    uint32_t used = 0;

    sf_vec_for (line, &prelude->lines) {
        if (sf_starts_with(*line, "; @"))
            used += fill_hole(&text, test, *line + 3);
        else
            sf_text_printf(&text, "%s\n", *line);
    }

    struct sf_spv_assembly assembly =
        sf_spv_assemble(test_arena(), sf_text_bytes(&text), test_options(words).env->spirv_version);
    const char *problem = used == count_code_lines(test) ? assembly.error : "names a hole that its prelude lacks";
    struct sf_report report = {0};

    if (!problem) {
        report = test_check((struct sf_program){&sf_spirv_format, assembly.binary}, words);
        problem = judge(test, &report);
    }
    if (problem)
        print_error("%s:%u: %s: %s\n%s", test->file, test->line, test->verdict, problem, test_describe(&report));
    return !problem;
}

TEST(each_case_gets_its_verdict)
{
    uint32_t failures = 0;

    sf_vec_for (section, &sections)
        failures += !is_prelude(section) && !passes(section);
    assert_int_equal(failures, 0);
}

/* The assembler cannot write these faults, so test_binary.c makes them. */
static bool is_tested_elsewhere(const char *id)
{
    return sf_starts_with(id, "spirv.header.") || strcmp(id, "spirv.text.syntax") == 0 ||
           strcmp(id, "spirv.id.bound") == 0 || strcmp(id, "spirv.unsupported") == 0;
}

TEST(each_rule_has_a_breaking_case)
{
    uint32_t missing = 0;

    for (size_t i = 0; i < sf_spirv_format.rule_count; i++) {
        const char *id = sf_spirv_format.rules[i].id;
        bool found = is_tested_elsewhere(id);

        sf_vec_for (section, &sections)
            found |= strcmp(section->verdict, id) == 0;
        if (!found)
            print_error("no case breaks %s\n", id);
        missing += !found;
    }
    assert_int_equal(missing, 0);
}

static int read_all_cases(void **state)
{
    glob_t paths;

    (void)state;
    if (glob("tests/spirv/rules/*.cases", 0, NULL, &paths) != 0)
        return -1;
    for (size_t i = 0; i < paths.gl_pathc; i++)
        read_cases(paths.gl_pathv[i]);
    globfree(&paths);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_case_gets_its_verdict),
        cmocka_unit_test(each_rule_has_a_breaking_case),
    };

    return cmocka_run_group_tests(tests, read_all_cases, NULL);
}
