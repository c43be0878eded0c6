/* The SPIR-V passes, through the engine. */
#include "tests/support/test.h"

#include "core/base/text.h"
#include "core/formats.h"
#include "core/spirv/decode.h"
#include "fuzzers/generate/generator.h"
#include "fuzzers/system/files.h"
#include "fuzzers/system/process.h"
#include "reducers/reduce.h"
#include "tests/support/spirv.h"

static struct sf_program spirv(struct sf_bytes bytes)
{
    return (struct sf_program){&sf_spirv_format, bytes};
}

static struct sf_program sample(void)
{
    struct sf_bytes text;

    assert_null(sf_read_file(test_arena(), "tests/reduce/sample.spvasm", &text));
    return spirv(test_assemble((const char *)text.data, ""));
}

static const char *text_of(struct sf_program program)
{
    return (const char *)sf_program_text(test_arena(), program).data;
}

/* The context is a list of strings that ends with NULL. */
static enum sf_test_outcome has_all(void *context, struct sf_program candidate)
{
    struct sf_arena scratch = {.heap = test_arena()->heap};
    struct sf_bytes text = sf_program_text(&scratch, candidate);
    bool found = true;

    for (const char *const *part = context; *part; part++)
        found &= sf_bytes_find(text, *part) != NULL;
    sf_arena_reset(&scratch);
    return found ? SF_TEST_INTERESTING : SF_TEST_UNINTERESTING;
}

static struct sf_reduce_result reduce_keeping(struct sf_program program, const char *const *parts)
{
    struct sf_options options = sf_options_default();

    assert_int_equal(has_all((void *)parts, program), SF_TEST_INTERESTING);
    return sf_reduce(test_arena(), program,
                     &(struct sf_reduce_request){.options = &options, .context = (void *)parts, .test = has_all});
}

static void expect_spirv_val_accepts(struct sf_program program)
{
    static const char *folder;
    struct sf_command command = {0};

    if (!folder)
        assert_null(sf_make_scratch_folder(test_arena(), &folder));
    sf_vec_push(test_arena(), &command.words, "spirv-val");
    sf_vec_push(test_arena(), &command.words, sf_path(test_arena(), folder, "reduced.spv"));
    assert_null(sf_write_scratch_file(test_arena(), sf_vec_last(&command.words), program.bytes));

    struct sf_process_result result = sf_process_run(test_arena(), &command);

    if (result.ending != SF_EXITED || result.status != 0)
        fail_msg("%s\n%s", (const char *)result.err.data, text_of(program));
}

/* The least shader has 9 instructions, and the least library 3. */
/* clang-format off */
static const struct {
    const char *kept[4];
    uint32_t limit;
} cases[] = {
    {{"OpMemoryModel"},                     3},
    {{"OpEntryPoint"},                      9},
    {{" Pow "},                             13},
    {{"OpLoopMerge"},                       14},
    {{"OpSwitch"},                          14},
    {{"OpPhi"},                             14},
    {{"OpFunctionCall"},                    14},
    {{"OpFunctionParameter"},               16},
    {{"OpArrayLength"},                     15},
    {{"OpCompositeExtract"},                13},
    {{"OpSConvert"},                        14},
    {{"OpAccessChain"},                     16},
    {{"Volatile"},                          13},
    {{"SpecId"},                            12},
    {{"secret_buffer"},                     13},
    {{"Int64"},                             4},
    {{" Pow ", "OpLoopMerge", "OpSwitch"},  27},
};
/* clang-format on */

TEST(reaches_the_smallest_case)
{
    for (size_t i = 0; i < SF_COUNT(cases); i++) {
        struct sf_reduce_result result = reduce_keeping(sample(), cases[i].kept);

        if (result.instructions > cases[i].limit || result.tests > 120)
            fail_msg("%u instructions after %u tests for '%s':\n%s", result.instructions, (unsigned)result.tests,
                     cases[i].kept[0], text_of(result.program));
        assert_int_equal(has_all((void *)cases[i].kept, result.program), SF_TEST_INTERESTING);
        assert_null(strstr(text_of(result.program), "OpUndef"));
        expect_spirv_val_accepts(result.program);
    }
}

/* The code inside the switch is needed, and so is the declaration that only the switch uses. */
TEST(a_switch_goes_although_its_selector_must_stay)
{
    struct sf_bytes module = test_assemble("OpCapability Shader\n"
                                           "OpMemoryModel Logical GLSL450\n"
                                           "OpEntryPoint Vertex %main \"main\"\n"
                                           "%void = OpTypeVoid\n"
                                           "%signature = OpTypeFunction %void\n"
                                           "%uint = OpTypeInt 32 0\n"
                                           "%float = OpTypeFloat 32\n"
                                           "%selector = OpSpecConstant %uint 1\n"
                                           "%half = OpConstant %float 0.5\n"
                                           "%main = OpFunction %void None %signature\n"
                                           "%entry = OpLabel\n"
                                           "OpSelectionMerge %merge None\n"
                                           "OpSwitch %selector %merge 1 %case\n"
                                           "%case = OpLabel\n"
                                           "%negated = OpFNegate %float %half\n"
                                           "OpBranch %merge\n"
                                           "%merge = OpLabel\n"
                                           "OpReturn\n"
                                           "OpFunctionEnd\n",
                                           "");
    struct sf_reduce_result result =
        reduce_keeping(spirv(module), (const char *const[]){"OpSpecConstant", "OpFNegate", NULL});

    assert_null(strstr(text_of(result.program), "OpSwitch"));
    assert_true(result.instructions <= 12);
}

/* Wants 42, from a constant or from the product that gives it. */
static enum sf_test_outcome counts_the_bits_of_42(void *context, struct sf_program candidate)
{
    const char *text = text_of(candidate);
    bool has_product = strstr(text, "OpIMul") && strstr(text, " 6\n") && strstr(text, " 7\n");

    (void)context;
    return strstr(text, "OpBitCount") && (has_product || strstr(text, " 42\n")) ? SF_TEST_INTERESTING
                                                                                : SF_TEST_UNINTERESTING;
}

TEST(folds_arithmetic_whose_result_is_needed)
{
    struct sf_options options = sf_options_default();
    struct sf_bytes module = test_assemble("OpCapability Shader\n"
                                           "OpMemoryModel Logical GLSL450\n"
                                           "OpEntryPoint Vertex %main \"main\"\n"
                                           "%void = OpTypeVoid\n"
                                           "%signature = OpTypeFunction %void\n"
                                           "%uint = OpTypeInt 32 0\n"
                                           "%six = OpConstant %uint 6\n"
                                           "%seven = OpConstant %uint 7\n"
                                           "%main = OpFunction %void None %signature\n"
                                           "%entry = OpLabel\n"
                                           "%product = OpIMul %uint %six %seven\n"
                                           "%bits = OpBitCount %uint %product\n"
                                           "OpReturn\n"
                                           "OpFunctionEnd\n",
                                           "");
    struct sf_reduce_result result = sf_reduce(
        test_arena(), spirv(module), &(struct sf_reduce_request){.options = &options, .test = counts_the_bits_of_42});

    assert_contains(text_of(result.program), " 42\n");
    assert_null(strstr(text_of(result.program), "OpIMul"));
}

TEST(leaves_nothing_private_and_no_gaps_in_ids)
{
    struct sf_program program = reduce_keeping(sample(), (const char *[]){"OpName", "OpLine", NULL}).program;
    struct sf_spv_reader reader = sf_spv_reader_start(program.bytes);
    uint32_t ids = 0;

    assert_null(strstr(text_of(program), "secret"));
    for (struct sf_spv_words inst; sf_spv_read(&reader, &inst);)
        if (inst.id)
            assert_int_equal(inst.id, ++ids);
    assert_int_equal(sf_spv_words_of(program.bytes)[SF_SPV_HEADER_BOUND], ids + 1);
}

TEST(handles_become_parameters_where_a_library_is_allowed)
{
    static const char shader[] =
        "OpCapability Shader\n OpMemoryModel Logical GLSL450\n OpEntryPoint Fragment %main \"main\"\n"
        "OpExecutionMode %main OriginUpperLeft\n OpDecorate %texture DescriptorSet 0\n OpDecorate %texture Binding 0\n"
        "%void = OpTypeVoid\n %function = OpTypeFunction %void\n %float = OpTypeFloat 32\n"
        "%vec4 = OpTypeVector %float 4\n %zero = OpConstantNull %vec4\n %image = OpTypeImage %float 2D 0 0 0 1 "
        "Unknown\n"
        "%sampled = OpTypeSampledImage %image\n %pointer = OpTypePointer UniformConstant %sampled\n"
        "%texture = OpVariable %pointer UniformConstant\n %main = OpFunction %void None %function\n %entry = OpLabel\n"
        "%handle = OpLoad %sampled %texture\n %texel = OpImageSampleImplicitLod %vec4 %handle %zero\n"
        "OpReturn\n OpFunctionEnd\n";
    const char *kept[] = {"OpImageSample", NULL};
    struct sf_options vulkan = test_options("--target-env vulkan1.0");
    struct sf_program program = spirv(test_assemble(shader, "--target-env vulkan1.0"));
    struct sf_reduce_result library = reduce_keeping(program, kept);
    struct sf_reduce_request request = {.options = &vulkan, .context = kept, .test = has_all};

    assert_contains(text_of(library.program), "OpFunctionParameter");
    assert_int_equal(library.instructions, 16);
    expect_spirv_val_accepts(library.program);
    assert_contains(text_of(sf_reduce(test_arena(), program, &request).program), "OpEntryPoint Fragment");
}

/* Reduces to the first broken rule, and checks that no other appears. */
static struct sf_reduce_result reduce_invalid(struct sf_bytes bytes)
{
    struct sf_options options = sf_options_default();
    struct sf_report before = test_check(spirv(bytes), "");
    const struct sf_rule *rule = sf_report_first_error(&before)->rule;
    struct sf_reduce_result result =
        sf_reduce(test_arena(), spirv(bytes), &(struct sf_reduce_request){.options = &options, .rule = rule});
    struct sf_report after = test_check(result.program, "");

    assert_true(sf_report_breaks(&after, rule));
    sf_vec_for (diagnostic, &after.diagnostics)
        assert_true(diagnostic->unsupported || sf_report_breaks(&before, diagnostic->rule));
    return result;
}

TEST(reduces_truncated_and_garbled_modules)
{
    struct sf_bytes whole = sample().bytes;
    uint32_t *words = sf_copy(test_arena(), whole.data, whole.size);
    size_t last = whole.size / 4 - 1;

    assert_in_range(reduce_invalid((struct sf_bytes){whole.data, whole.size - 8}).instructions, 0, 9);
    assert_in_range(reduce_invalid((struct sf_bytes){whole.data, whole.size - 1}).instructions, 0, 9);
    assert_in_range(reduce_invalid((struct sf_bytes){whole.data, 16}).program.bytes.size, 4, 8);
    words[last] = 1 << 16 | 0xfff0;
    assert_in_range(reduce_invalid((struct sf_bytes){(const uint8_t *)words, whole.size}).instructions, 1, 9);
    words[SF_SPV_HEADER_WORDS] = 0;
    assert_in_range(reduce_invalid((struct sf_bytes){(const uint8_t *)words, whole.size}).program.bytes.size, 24, 24);
}

/* Says yes to a third of the candidates, so that every pass meets modules in many states of decay. */
static enum sf_test_outcome by_chance(void *context __attribute__((unused)), struct sf_program candidate)
{
    return sf_hash(candidate.bytes) % 3 == 0 && candidate.bytes.size > 600 ? SF_TEST_INTERESTING
                                                                           : SF_TEST_UNINTERESTING;
}

static bool has_tried_enough(void *context __attribute__((unused)), const struct sf_reduce_progress *progress)
{
    return progress->candidates > 400;
}

TEST(survives_damaged_modules)
{
    struct sf_options options = sf_options_default();
    struct sf_reduce_request request = {.options = &options, .test = by_chance, .should_stop = has_tried_enough};
    struct sf_bytes whole = sample().bytes;

    for (uint64_t seed = 1; seed <= 12; seed++) {
        uint32_t *words = sf_copy(test_arena(), whole.data, whole.size);
        struct sf_bytes damaged = {(const uint8_t *)words, whole.size};

        for (uint64_t i = 0, draw = seed; i < 6; i++) {
            draw = sf_mix(draw + i);

            uint32_t *word = &words[SF_SPV_HEADER_WORDS + draw % (whole.size / 4 - SF_SPV_HEADER_WORDS)];

            *word = (*word & 0xffff0000) | (uint32_t)(draw >> 32) % 80;
        }
        assert_true(sf_reduce(test_arena(), spirv(damaged), &request).program.bytes.size < whole.size);
    }
}

static enum sf_test_outcome has_opcode(void *context, struct sf_program candidate)
{
    struct sf_spv_reader reader = sf_spv_reader_start(candidate.bytes);

    for (struct sf_spv_words inst; sf_spv_read(&reader, &inst);)
        if (inst.opcode == *(const uint32_t *)context)
            return SF_TEST_INTERESTING;
    return SF_TEST_UNINTERESTING;
}

TEST(generated_programs_stay_valid_and_get_small)
{
    struct sf_options options = test_options("--target-env vulkan1.1");

    for (uint64_t seed = 1; seed <= 12; seed++) {
        struct sf_choices choices = sf_choices_from_seed(seed, 0);
        struct sf_program program = spirv(sf_spirv_generator.generate(
            test_arena(), &choices, &(struct sf_generate_request){.options = &options, .size = 300}));
        struct sf_spv_reader reader = sf_spv_reader_start(program.bytes);
        struct sf_spv_words inst = {0};

        for (uint32_t left = sf_spv_count_instructions(test_arena(), program.bytes) * 3 / 4; left > 0; left--)
            sf_spv_read(&reader, &inst);

        struct sf_reduce_result result =
            sf_reduce(test_arena(), program,
                      &(struct sf_reduce_request){.options = &options, .context = &inst.opcode, .test = has_opcode});

        assert_in_range(result.instructions, 9, 26);
        assert_in_range(result.tests, 1, 100);
        expect_spirv_val_accepts(result.program);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reaches_the_smallest_case),
        cmocka_unit_test(a_switch_goes_although_its_selector_must_stay),
        cmocka_unit_test(folds_arithmetic_whose_result_is_needed),
        cmocka_unit_test(leaves_nothing_private_and_no_gaps_in_ids),
        cmocka_unit_test(handles_become_parameters_where_a_library_is_allowed),
        cmocka_unit_test(reduces_truncated_and_garbled_modules),
        cmocka_unit_test(survives_damaged_modules),
        cmocka_unit_test(generated_programs_stay_valid_and_get_small),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
