/* The SPIR-V validator on what assembly text cannot say: headers, damaged words, reports as a whole, and cost. */
#include "tests/support/test.h"

#include "core/base/choices.h"
#include "core/spirv/cfg.h"
#include "core/spirv/text.h"
#include "tests/support/spirv.h"
#include "tests/support/spirv_shapes.h"

static const char preamble[] =
    "OpCapability Shader\nOpMemoryModel Logical GLSL450\n"
    "OpEntryPoint GLCompute %1 \"main\"\nOpExecutionMode %1 LocalSize 1 1 1\n"
    "%2 = OpTypeVoid\n%3 = OpTypeFunction %2\n%4 = OpTypeInt 32 0\n%5 = OpTypeBool\n"
    "%6 = OpConstant %4 1\n%7 = OpConstantTrue %5\n%1 = OpFunction %2 None %3\n%8 = OpLabel\n";

static struct sf_bytes with_body(const char *body)
{
    const char *text = sf_printf(test_arena(), "%s%sOpReturn\nOpFunctionEnd\n", preamble, body);
    struct sf_spv_assembly assembly = sf_spv_assemble(test_arena(), sf_bytes_of(text), SF_VERSION(1, 3));

    assert_null(assembly.error);
    return assembly.binary;
}

static struct sf_program with_word(struct sf_bytes binary, uint32_t index, uint32_t word)
{
    uint32_t *words = sf_copy(test_arena(), binary.data, binary.size);

    words[index] = word;
    return (struct sf_program){&sf_spirv_format, {(const uint8_t *)words, binary.size}};
}

TEST(header_faults_are_named)
{
    struct sf_bytes binary = with_body("");

    test_expect((struct sf_program){&sf_spirv_format, {binary.data, 16}}, "", "spirv.header.size");
    test_expect((struct sf_program){&sf_spirv_format, {binary.data, binary.size - 1}}, "", "spirv.header.size");
    test_expect(with_word(binary, 0, 1), "", "spirv.header.magic");
    test_expect(with_word(binary, SF_SPV_HEADER_VERSION, SF_VERSION(1, 7)), "", "spirv.header.version");
    test_expect((struct sf_program){&sf_spirv_format, binary}, "--target-env vulkan1.0", "spirv.header.version");
    test_expect(with_word(binary, SF_SPV_HEADER_BOUND, 8), "", "spirv.id.bound");
    test_expect(with_word(binary, SF_SPV_HEADER_SCHEMA, 1), "", "spirv.header.schema");
}

TEST(independent_errors_are_all_reported_in_order)
{
    struct sf_program program = {&sf_spirv_format, with_body("%10 = OpIAdd %4 %6 %7\n%11 = OpIAdd %4 %10 %10\n"
                                                             "%12 = OpLoad %4 %6\n%13 = OpIAdd %4 %6 %99\n")};
    struct sf_report report = test_check(program, "");

    assert_int_equal(report.error_count, 3);
    assert_int_equal(report.diagnostics.data[0].position, 13);
    assert_contains(report.diagnostics.data[0].excerpt, "%10 = OpIAdd %4 %6 %7");
    assert_string_equal(report.diagnostics.data[1].rule->id, "spirv.memory.pointer");
    assert_contains(report.diagnostics.data[1].where, "instruction 15");
    assert_string_equal(report.diagnostics.data[2].rule->id, "spirv.id.defined");
}

TEST(vuids_are_given_only_under_vulkan)
{
    /* The entry point's function operand. */
    struct sf_program program = with_word(with_body(""), 12, 6);

    assert_string_equal(test_check(program, "--target-env vulkan1.1").diagnostics.data[0].vuid,
                        "VUID-StandaloneSpirv-None-04633");
    assert_null(test_check(program, "").diagnostics.data[0].vuid);
}

static size_t memory_to_accept(struct sf_bytes binary, const struct sf_options *options)
{
    struct sf_heap heap = {0};

    assert_int_equal(sf_program_verdict(&heap, (struct sf_program){&sf_spirv_format, binary}, options), SF_VALID);

    size_t held = heap.held;

    sf_heap_release(&heap);
    return held;
}

TEST(a_huge_bound_or_id_costs_no_memory)
{
    struct sf_options options = test_options("--max-id-bound 4294967295");
    size_t plain = memory_to_accept(with_body("%9 = OpIAdd %4 %6 %6\n"), &options);

    assert_true(memory_to_accept(with_body("%4000000000 = OpIAdd %4 %6 %6\n%9 = OpIAdd %4 %4000000000 %6\n"),
                                 &options) <= 4 * plain);
}

/* Blocks come in powers of 2, which may double a tenfold growth. */
TEST(hard_shapes_are_valid_and_take_linear_memory)
{
    struct sf_options options = spirv_shape_options();

    for (const struct spirv_shape *shape = spirv_shapes; shape->name; shape++)
        assert_true(memory_to_accept(spirv_shape_build(test_arena(), shape, 3000), &options) <=
                    20 * memory_to_accept(spirv_shape_build(test_arena(), shape, 300), &options));
}

/* Entry points are taken 64 at a time. Entry point i calls function i, which calls the one before it. */
TEST(each_of_many_entry_points_lists_what_it_reaches)
{
    enum { COUNT = 150, FIRST_USER = 70 };
    struct sf_text text = {.arena = test_arena()};

    sf_text_add(&text, "OpCapability Shader\nOpMemoryModel Logical GLSL450\n");
    for (uint32_t i = 0; i < COUNT; i++)
        sf_text_printf(&text, "OpEntryPoint Vertex %%e%u \"e%u\"%s\n", i, i, i % 2 ? " %shared" : "");
    sf_text_add(&text, "%void = OpTypeVoid\n%type = OpTypeFunction %void\n%uint = OpTypeInt 32 0\n"
                       "%pointer = OpTypePointer Private %uint\n%shared = OpVariable %pointer Private\n");
    for (uint32_t i = 0; i < COUNT; i++) {
        sf_text_printf(&text, "%%f%u = OpFunction %%void None %%type\n%%k%u = OpLabel\n%s", i, i,
                       i == FIRST_USER ? "%value = OpLoad %uint %shared\n" : "");
        if (i)
            sf_text_printf(&text, "%%x%u = OpFunctionCall %%void %%f%u\n", i, i - 1);
        sf_text_printf(&text,
                       "OpReturn\nOpFunctionEnd\n%%e%u = OpFunction %%void None %%type\n%%l%u = OpLabel\n"
                       "%%y%u = OpFunctionCall %%void %%f%u\nOpReturn\nOpFunctionEnd\n",
                       i, i, i, i);
    }

    struct sf_program program = {&sf_spirv_format, test_assemble(sf_text_string(&text), "")};
    struct sf_report report = test_check(program, "");

    assert_int_equal(report.diagnostics.count, (COUNT - FIRST_USER) / 2);
    for (uint32_t i = 0; i < report.diagnostics.count; i++) {
        assert_string_equal(report.diagnostics.data[i].rule->id, "spirv.interface.unlisted");
        assert_int_equal(report.diagnostics.data[i].position, 3 + FIRST_USER + 2 * i);
    }
}

/* The sanitizers watch; and formatting text must not change what is found. */
TEST(damaged_words_get_the_same_rules_with_and_without_text)
{
    struct sf_options options = spirv_shape_options();

    for (const struct spirv_shape *shape = spirv_shapes; shape->name; shape++) {
        struct sf_bytes binary = spirv_shape_build(test_arena(), shape, 4);
        uint32_t count = (uint32_t)(binary.size / 4);

        for (uint32_t seed = 0; seed < 400; seed++) {
            struct sf_choices choices = sf_choices_from_seed(1, seed);
            uint32_t word = seed % 2 ? sf_choose(&choices, 40) : sf_spv_words_of(binary)[sf_choose(&choices, count)];
            struct sf_bytes damaged = with_word(binary, sf_choose(&choices, count), word).bytes;
            struct sf_report full = {.arena = test_arena()}, terse = {.arena = test_arena(), .terse = true};

            sf_spirv_format.check(damaged, &options, &full);
            sf_spirv_format.check(damaged, &options, &terse);
            assert_int_equal(full.diagnostics.count, terse.diagnostics.count);
            for (uint32_t i = 0; i < full.diagnostics.count; i++)
                assert_ptr_equal(full.diagnostics.data[i].rule, terse.diagnostics.data[i].rule);
        }
    }
}

TEST(blocks_get_their_innermost_construct)
{
    static const enum sf_spv_construct_kind expected[] = {
        SF_SPV_CONSTRUCT_FUNCTION, SF_SPV_CONSTRUCT_LOOP,     SF_SPV_CONSTRUCT_SWITCH,  SF_SPV_CONSTRUCT_CASE,
        SF_SPV_CONSTRUCT_LOOP,     SF_SPV_CONSTRUCT_CONTINUE, SF_SPV_CONSTRUCT_FUNCTION};
    struct sf_spv_module *module = sf_spv_module_read(
        test_arena(),
        with_body("OpBranch %10\n%10 = OpLabel\nOpLoopMerge %15 %14 None\nOpBranchConditional %7 %11 %15\n"
                  "%11 = OpLabel\nOpSelectionMerge %13 None\nOpSwitch %6 %13 1 %12\n%12 = OpLabel\nOpBranch %13\n"
                  "%13 = OpLabel\nOpBranch %14\n%14 = OpLabel\nOpBranch %10\n%15 = OpLabel\n"));
    struct sf_spv_function_cfg function = sf_spv_cfg_of_function(test_arena(), sf_spv_def(module, 1));
    const struct sf_spv_block *blocks = function.cfg.blocks;

    assert_int_equal(function.cfg.block_count, SF_COUNT(expected));
    for (uint32_t i = 0; i < SF_COUNT(expected); i++) {
        assert_int_equal(blocks[i].construct->kind, expected[i]);
        assert_int_equal(sf_spv_construct_holds(&function.cfg, blocks[1].construct, i), i >= 1 && i <= 5);
    }
    assert_ptr_equal(blocks[3].construct->breaks, blocks[2].construct);
    assert_ptr_equal(blocks[3].construct->loop, blocks[1].construct);
    assert_int_equal(sf_spv_block_of_label(&function, 14), 5);
    assert_int_equal(sf_spv_block_of_label(&function, 6), SF_NO_NODE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(header_faults_are_named),
        cmocka_unit_test(independent_errors_are_all_reported_in_order),
        cmocka_unit_test(vuids_are_given_only_under_vulkan),
        cmocka_unit_test(a_huge_bound_or_id_costs_no_memory),
        cmocka_unit_test(hard_shapes_are_valid_and_take_linear_memory),
        cmocka_unit_test(each_of_many_entry_points_lists_what_it_reaches),
        cmocka_unit_test(damaged_words_get_the_same_rules_with_and_without_text),
        cmocka_unit_test(blocks_get_their_innermost_construct),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
