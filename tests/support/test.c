#include "tests/support/test.h"

#include "core/base/text.h"

struct sf_arena *test_arena(void)
{
    static struct sf_heap heap;
    static struct sf_arena arena = {.heap = &heap};

    return &arena;
}

struct sf_options test_options(const char *words)
{
    struct sf_options options = sf_options_default();
    char *rest = NULL;

    for (char *name = strtok_r(sf_copy_string(test_arena(), words), " ", &rest); name;
         name = strtok_r(NULL, " ", &rest)) {
        const char *value = sf_option_kind_of(name) == SF_OPTION_WITH_VALUE ? strtok_r(NULL, " ", &rest) : NULL;

        if (sf_options_set(&options, name, value))
            fail_msg("bad option %s in \"%s\"", name, words);
    }
    return options;
}

struct sf_report test_check(struct sf_program program, const char *option_words)
{
    struct sf_options options = test_options(option_words);
    struct sf_report report = {.arena = test_arena()};

    program.format->check(program.bytes, &options, &report);
    return report;
}

const char *test_describe(const struct sf_report *report)
{
    struct sf_text text = {.arena = test_arena()};

    sf_text_printf(&text, "%s %s\n", sf_verdict_name(sf_report_verdict(report)), report->error ? report->error : "");
    sf_vec_for (diagnostic, &report->diagnostics)
        sf_text_printf(&text, "  %s: %s [%s] %s\n", diagnostic->where, diagnostic->message, diagnostic->rule->id,
                       diagnostic->excerpt ? diagnostic->excerpt : "");
    return sf_text_string(&text);
}

void test_expect(struct sf_program program, const char *option_words, const char *rule_id)
{
    struct sf_report report = test_check(program, option_words);
    const struct sf_rule *rule = rule_id ? sf_format_rule(program.format, rule_id) : NULL;

    if (rule_id && !rule)
        fail_msg("there is no rule %s", rule_id);
    if (rule ? sf_report_breaks(&report, rule) : sf_report_verdict(&report) == SF_VALID)
        return;

    struct sf_bytes text = sf_program_text(test_arena(), program);

    print_error("%.*s\n", (int)text.size, (const char *)text.data);
    fail_msg("expected %s, but got %s", rule_id ? rule_id : "valid", test_describe(&report));
}
