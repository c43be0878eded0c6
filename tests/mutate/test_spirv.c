#include "tests/support/test.h"

#include "core/spirv/declare.h"
#include "fuzzers/execute/reference.h"
#include "fuzzers/generate/spirv/guest.h"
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

static unsigned count_opcodes(struct sf_bytes binary, uint32_t first, uint32_t last)
{
    struct sf_spv_reader reader = sf_spv_reader_start(binary);
    unsigned count = 0;

    for (struct sf_spv_words inst; sf_spv_read(&reader, &inst);)
        count += inst.opcode >= first && inst.opcode <= last;
    return count;
}

static struct sf_bytes generated(uint64_t index, const struct sf_options *options)
{
    struct sf_choices choices = sf_choices_from_seed(4, index);

    return sf_spirv_generator.generate(test_arena(), &choices, &(struct sf_generate_request){options, .size = 60});
}

TEST(a_guest_is_valid_in_every_stage)
{
    struct sf_options options = test_options("--target-env vulkan1.3");
    struct sf_map stages = {0};

    for (uint64_t index = 0; index < 400; index++) {
        struct sf_spv_module *module = sf_spv_module_read(test_arena(), generated(index, &options));
        struct sf_choices choices = sf_choices_from_seed(5, index);
        uint32_t stage = module->sections[SF_SPV_ENTRY_POINTS].first->operands[0];

        sf_spvgen_add_guest(module, &choices, &options, stage == SPV_EXECUTION_MODEL_GL_COMPUTE);
        test_expect((struct sf_program){&sf_spirv_format, sf_spv_module_write(test_arena(), module)},
                    "--target-env vulkan1.3", NULL);
        sf_map_add(test_arena(), &stages, stage);
    }
    assert_int_equal(stages.count, 8);
}

static bool finishes(struct sf_bytes binary)
{
    const struct sf_reference *reference = sf_reference_prepare(test_arena(), binary, NULL);

    if (reference->refusal)
        return false;

    struct sf_launch launch = sf_reference_inputs(test_arena(), reference, SF_INPUTS_MIXED);

    return sf_reference_run(test_arena(), reference, &launch, NULL).outcome == SF_EXEC_FINISHED;
}

TEST(mutants_gain_images_and_subgroup_operations_and_still_run)
{
    static const uint32_t kinds[][2] = {{SPV_OP_IMAGE_SAMPLE_IMPLICIT_LOD, SPV_OP_IMAGE_READ},
                                        {SPV_OP_GROUP_NON_UNIFORM_ELECT, SPV_OP_GROUP_NON_UNIFORM_QUAD_SWAP}};
    struct sf_options options = test_options("--target-env vulkan1.3");
    unsigned gained[SF_COUNT(kinds)] = {0}, finished[SF_COUNT(kinds)] = {0};

    for (uint64_t index = 0; index < 2000; index++) {
        struct sf_choices choices = sf_choices_from_seed(6, index);
        struct sf_mutate_request request = {&options, SF_MUTATE_KEEP_VALID, generated(index, &options)};
        struct sf_bytes mutant = sf_spirv_mutator.mutate(test_arena(), &choices, &request);

        for (size_t i = 0; i < SF_COUNT(kinds) && mutant.size; i++) {
            if (count_opcodes(mutant, kinds[i][0], kinds[i][1]) >
                count_opcodes(request.program, kinds[i][0], kinds[i][1])) {
                gained[i]++;
                finished[i] += finishes(mutant);
            }
        }
    }
    for (size_t i = 0; i < SF_COUNT(kinds); i++) {
        assert_in_range(gained[i], 5, 2000);
        assert_in_range(finished[i], gained[i] * 3 / 4, gained[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(careful_edits_are_nearly_all_valid_before_any_check),
        cmocka_unit_test(near_misses_mostly_break_a_rule),
        cmocka_unit_test(a_fresh_id_is_none_of_a_broken_modules_huge_ones),
        cmocka_unit_test(spirv_val_accepts_checked_mutants),
        cmocka_unit_test(a_guest_is_valid_in_every_stage),
        cmocka_unit_test(mutants_gain_images_and_subgroup_operations_and_still_run),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
