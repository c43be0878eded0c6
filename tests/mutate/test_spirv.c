#include "tests/support/test.h"

#include "core/spirv/module.h"
#include "fuzzers/registry.h"
#include "tests/support/corpus.h"
#include "tests/support/shell.h"

enum { ROUNDS = 600 };

struct tally {
    unsigned made, valid, restructured;
};

static struct tally mutate_corpus(enum sf_mutation kind)
{
    sf_corpus corpus = test_corpus("corpus/spirv");
    struct sf_options options = sf_options_default();
    struct sf_arena scratch = {.heap = test_arena()->heap};
    struct tally tally = {0};

    for (uint64_t round = 0; round < ROUNDS; round++) {
        struct sf_choices choices = sf_choices_from_seed(kind, round);
        struct sf_mutate_request request = {&options, kind, corpus.data[round % corpus.count].program.bytes,
                                            corpus.data[sf_choose(&choices, corpus.count)].program.bytes};
        struct sf_program mutant = {&sf_spirv_format, sf_spirv_mutator.mutate(&scratch, &choices, &request)};

        if (mutant.bytes.size && !sf_bytes_equal(mutant.bytes, request.program)) {
            tally.made++;
            tally.valid += sf_program_verdict(scratch.heap, mutant, &options) != SF_INVALID;
            tally.restructured += !sf_spv_same_opcodes(mutant.bytes, request.program);
        }
        sf_arena_reset(&scratch);
    }
    return tally;
}

TEST(careful_edits_are_nearly_all_valid_before_any_check)
{
    for (enum sf_mutation kind = SF_MUTATE_KEEP_VALID; kind <= SF_MUTATE_CROSSOVER; kind += SF_MUTATE_CROSSOVER) {
        struct tally tally = mutate_corpus(kind);

        assert_in_range(tally.made, ROUNDS * 3 / 4, ROUNDS);
        assert_in_range(tally.valid, tally.made * 9 / 10, ROUNDS);
        assert_in_range(tally.restructured, tally.made * 3 / 4, ROUNDS);
    }
}

TEST(near_misses_mostly_break_a_rule)
{
    struct tally tally = mutate_corpus(SF_MUTATE_NEAR_MISS);

    assert_in_range(tally.made, ROUNDS / 2, ROUNDS);
    assert_in_range(tally.valid, 1, tally.made / 2);
}

/* An edit looks up what it has just made by its id, and writes to it. */
TEST(a_fresh_id_is_none_of_a_broken_modules_huge_ones)
{
    struct sf_spv_module *module = sf_spv_module_create(test_arena(), 0x10000);

    for (uint32_t id = INT32_MAX - 1; id < (uint32_t)INT32_MAX + 3; id++)
        sf_spv_insert(sf_spv_at_end(module, SF_SPV_GLOBALS), SPV_OP_TYPE_VOID, 0, id, NULL, 0);
    for (int i = 0; i < 4; i++)
        assert_int_equal(sf_spv_def_opcode(module, sf_spv_declare(module, SPV_OP_TYPE_BOOL, 0, NULL, 0)),
                         SPV_OP_TYPE_BOOL);
}

TEST(spirv_val_accepts_checked_mutants)
{
    sf_corpus corpus = test_corpus("corpus/spirv");
    struct sf_options options = sf_options_default();

    for (uint32_t round = 0; round < 100; round++) {
        struct sf_choices choices = sf_choices_from_seed(3, round);

        shell_write(
            sf_printf(test_arena(), "%u.spv", round),
            sf_corpus_mutant(test_arena(), &choices, &corpus, &corpus.data[round % corpus.count], &options, true));
    }
    shell_expect(0, "for file in *.spv; do spirv-val $file || exit 1; done");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(careful_edits_are_nearly_all_valid_before_any_check),
        cmocka_unit_test(near_misses_mostly_break_a_rule),
        cmocka_unit_test(a_fresh_id_is_none_of_a_broken_modules_huge_ones),
        cmocka_unit_test(spirv_val_accepts_checked_mutants),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
