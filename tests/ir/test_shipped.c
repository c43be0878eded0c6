/* The IR files and the rule table that the project ships stay true. */
#include "tests/ir/ir_test.h"

#include "core/ir/rules/rules.h"
#include "fuzzers/system/files.h"

static struct sf_bytes contents(const char *path)
{
    struct sf_bytes bytes;

    assert_null(sf_read_file(test_arena(), path, &bytes));
    return bytes;
}

TEST(the_corpus_is_valid)
{
    sf_string_vec paths = {0};

    assert_null(sf_list_files(test_arena(), "corpus/ir", &paths));
    assert_true(paths.count > 0);
    sf_vec_for (path, &paths)
        ir_valid_shader(test_arena(), contents(*path));
}

TEST(the_docs_list_every_rule)
{
    struct sf_bytes page = contents("docs/ssa-ir.md");

    for (unsigned rule = 0; rule < SF_IR_RULE_COUNT; rule++) {
        if (!sf_bytes_find(page, sf_printf(test_arena(), "| `%s` |", sf_ir_rules[rule].id)))
            fail_msg("docs/ssa-ir.md lacks %s", sf_ir_rules[rule].id);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_corpus_is_valid),
        cmocka_unit_test(the_docs_list_every_rule),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
