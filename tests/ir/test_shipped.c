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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_corpus_is_valid),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
