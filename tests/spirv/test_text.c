#include "tests/support/test.h"

#include "core/spirv/module.h"
#include "core/spirv/text.h"
#include "fuzzers/system/files.h"
#include "tests/support/corpus.h"
#include "tests/support/shell.h"
#include "tests/support/spirv.h"

static const char *text_of(struct sf_bytes binary)
{
    return (const char *)sf_spv_disassemble(test_arena(), binary).data;
}

static bool same_instructions(struct sf_bytes first, struct sf_bytes second)
{
    size_t header = (size_t)SF_SPV_HEADER_WORDS * 4;

    return first.size == second.size && memcmp(first.data + header, second.data + header, first.size - header) == 0;
}

static void expect_interchange(struct sf_bytes binary)
{
    shell_write("ours.spvasm", sf_bytes_of(text_of(binary)));
    shell_write("in.spv", binary);
    shell_expect(
        0, "spirv-as --preserve-numeric-ids ours.spvasm -o theirs.spv && spirv-dis --raw-id in.spv -o theirs.spvasm");
    assert_true(same_instructions(binary, shell_read("theirs.spv")));
    assert_true(same_instructions(binary, test_assemble((const char *)shell_read("theirs.spvasm").data, "")));
}

TEST(spirv_tools_and_we_read_each_other)
{
    sf_corpus corpus = test_corpus("corpus/spirv");

    sf_vec_for (seed, &corpus)
        expect_interchange(seed->program.bytes);
}

TEST(literals_match_spirv_as)
{
    static const char text[] =
        "%1 = OpString \"a \\\"quote\\\", a \\\\ and\na line; no comment\"\n"
        "%2 = OpTypeFloat 16\n%3 = OpTypeFloat 32\n%4 = OpTypeFloat 64\n%5 = OpTypeInt 16 1\n%6 = OpTypeInt 64 1\n"
        "%10 = OpConstant %2 0.1\n%11 = OpConstant %2 -0x1.8p-24\n%12 = OpConstant %2 0x1.ffcp+16\n"
        "%13 = OpConstant %3 -0\n%14 = OpConstant %3 0x1p+128\n%15 = OpConstant %3 0x1p-149\n%16 = OpConstant %3 "
        "3.4e38\n"
        "%17 = OpConstant %4 0.1\n%18 = OpConstant %4 -0x1.8p+1024\n%19 = OpConstant %4 0x1p-1074\n"
        "%20 = OpConstant %5 -32768\n%21 = OpConstant %5 0xffff\n%22 = OpConstant %6 -9223372036854775808\n"
        "%23 = OpSpecConstantOp %5 IAdd %20 %21\n%24 = OpConstant %5 -010\nOpDecorate %24 Location 017\n"
        "OpSwitch %22 %30 -1 %31 4294967296 %32\nOpStore %33 %34 Volatile|Aligned 16\n";
    struct sf_bytes ours = test_assemble(text, "");

    shell_write("literals.spvasm", sf_bytes_of(text));
    shell_expect(0, "spirv-as --preserve-numeric-ids literals.spvasm -o literals.spv");
    assert_true(same_instructions(ours, shell_read("literals.spv")));
    expect_interchange(ours);
}

TEST(a_non_semantic_instruction_may_have_more_operands)
{
    struct sf_bytes text;

    assert_null(sf_read_file(test_arena(), "tests/spirv/debug-entry-point.spvasm", &text));

    struct sf_bytes binary = test_assemble((const char *)text.data, "");

    test_expect((struct sf_program){&sf_spirv_format, binary}, "", NULL);
    assert_contains(text_of(binary), "DebugEntryPoint %17 %21 %25 %26 %27\n");
}

/* Each undecodable instruction follows some that could take more operands. */
TEST(spirv_as_keeps_undecodable_instructions_apart)
{
    static const char *const texts[] = {"%1 = OpLoad %2 %3\nOpDecorate %1 !9999 !1\nOpStore %3 %1",
                                        "OpNop\n%1 = OpLoad %2 %3\nOpStore %3 %1\n!0x0002fff0 !7\nOpReturn",
                                        "OpDecorate %1 !9999\n!0x00020000 !7\n!0x00010011",
                                        "OpStore %3 %1\n!0x00090000 !1"};

    for (size_t i = 0; i < SF_COUNT(texts); i++) {
        struct sf_bytes binary = test_assemble(texts[i], "");

        shell_write("raw.spvasm", sf_bytes_of(text_of(binary)));
        shell_expect(0, "spirv-as --preserve-numeric-ids raw.spvasm -o raw.spv");
        assert_true(same_instructions(binary, shell_read("raw.spv")));
    }
}

TEST(names_take_numbers_that_are_free)
{
    const char *text =
        text_of(test_assemble("%int = OpTypeInt 32 0\n%1 = OpConstant %int 7", "--target-env vulkan1.1"));

    assert_contains(text, "%1 = OpConstant %2 7");
    assert_contains(text, "; Version: 1.3");
}

TEST(syntax_errors_name_the_line)
{
    static const char *const bad[] = {"OpNop\n%1 = OpTypeInt 32",
                                      "OpNop\n%1 = OpNop",
                                      "OpNop\nOpTypeVoid",
                                      "OpNop\nOpName %1 \"open",
                                      "OpNop\nOpReturn %1",
                                      "OpNop\nOpWhat",
                                      "OpNop\n%2 = OpConstant %1 1",
                                      "%1 = OpTypeInt 8 1\n%2 = OpConstant %1 128",
                                      "%1 = OpTypeInt 8 1\n%2 = OpConstant %1 08",
                                      "%1 = OpTypeFloat 16\n%2 = OpConstant %1 70000"};

    for (size_t i = 0; i < SF_COUNT(bad); i++)
        assert_int_equal(sf_spv_assemble(test_arena(), sf_bytes_of(bad[i]), 0).error_line, 2);
}

TEST(damaged_modules_survive_text_and_editing)
{
    sf_corpus corpus = test_corpus("corpus/spirv");
    struct sf_arena scratch = {.heap = test_arena()->heap};
    unsigned marked = 0;

    for (uint64_t round = 0; round < 400; round++) {
        struct sf_choices choices = sf_choices_from_seed(1, round);
        struct sf_bytes whole = corpus.data[round % corpus.count].program.bytes;
        uint32_t count = sf_choose_between(&choices, SF_SPV_HEADER_WORDS, (uint32_t)whole.size / 4);
        uint32_t *words = sf_copy(&scratch, whole.data, (size_t)count * 4);
        struct sf_bytes binary = {(const uint8_t *)words, (size_t)count * 4};

        for (int flip = 0; flip < 6; flip++) {
            uint32_t place = sf_choose_between(&choices, 1, count - 1);

            words[place] ^= 1u << sf_choose(&choices, 32);
        }

        struct sf_bytes text = sf_spv_disassemble(&scratch, binary);

        marked += sf_bytes_find(text, "cannot decode") != NULL;
        assert_true(sf_bytes_equal(binary, sf_spv_assemble(&scratch, text, 0).binary));
        assert_true(sf_bytes_equal(binary, sf_spv_module_write(&scratch, sf_spv_module_read(&scratch, binary))));
        sf_arena_reset(&scratch);
    }
    assert_true(marked > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spirv_tools_and_we_read_each_other),
        cmocka_unit_test(literals_match_spirv_as),
        cmocka_unit_test(names_take_numbers_that_are_free),
        cmocka_unit_test(syntax_errors_name_the_line),
        cmocka_unit_test(damaged_modules_survive_text_and_editing),
        cmocka_unit_test(a_non_semantic_instruction_may_have_more_operands),
        cmocka_unit_test(spirv_as_keeps_undecodable_instructions_apart),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
