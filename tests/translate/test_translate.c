/* What the translator makes of small modules, judged by running them. */
#include "tests/support/test.h"

#include "core/base/choices.h"
#include "core/base/text.h"
#include "core/ir/from_spirv/from_spirv.h"
#include "core/ir/text.h"
#include "fuzzers/execute/reference.h"
#include "fuzzers/generate/generator.h"
#include "fuzzers/system/files.h"
#include "tests/support/spirv.h"

#define OPTIONS "--target-env vulkan1.1"

enum { WORDS = 8 };

/* A compute shader with one buffer of words, which start as 0 to 7 times 10. %p0 to %p7 point at them, and %c0 to %c7
 * are constants. */
struct parts {
    const char *header, *annotations, *globals, *functions, *locals, *body;
};

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static struct sf_bytes module_of(struct parts parts)
{
    struct sf_text text = {.arena = test_arena()};

    sf_text_printf(&text,
                   "OpCapability Shader\n%s\n%%glsl = OpExtInstImport \"GLSL.std.450\"\nOpMemoryModel Logical GLSL450\n"
                   "OpEntryPoint GLCompute %%main \"main\"\nOpExecutionMode %%main LocalSize 1 1 1\n%s\n",
                   or_empty(parts.header), or_empty(parts.annotations));
    sf_text_add(&text, "OpDecorate %words ArrayStride 4\nOpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0\n"
                       "OpDecorate %buffer DescriptorSet 0\nOpDecorate %buffer Binding 0\n"
                       "%void = OpTypeVoid\n%signature = OpTypeFunction %void\n%bool = OpTypeBool\n"
                       "%uint = OpTypeInt 32 0\n%float = OpTypeFloat 32\n%uvec2 = OpTypeVector %uint 2\n"
                       "%uvec3 = OpTypeVector %uint 3\n%vec2 = OpTypeVector %float 2\n"
                       "%local = OpTypePointer Function %uint\n%stored = OpTypePointer StorageBuffer %uint\n");
    for (unsigned i = 0; i <= WORDS; i++)
        sf_text_printf(&text, "%%c%u = OpConstant %%uint %u\n", i, i);
    sf_text_printf(
        &text,
        "%%words = OpTypeArray %%uint %%c8\n%%block = OpTypeStruct %%words\n"
        "%%whole = OpTypePointer StorageBuffer %%block\n%%buffer = OpVariable %%whole StorageBuffer\n%s\n%s\n"
        "%%main = OpFunction %%void None %%signature\n%%entry = OpLabel\n%s\n",
        or_empty(parts.globals), or_empty(parts.functions), or_empty(parts.locals));
    for (unsigned i = 0; i < WORDS; i++)
        sf_text_printf(&text, "%%p%u = OpAccessChain %%stored %%buffer %%c0 %%c%u\n", i, i);
    sf_text_printf(&text, "%s\nOpReturn\nOpFunctionEnd\n", or_empty(parts.body));
    return test_assemble(sf_text_string(&text), OPTIONS);
}

/* The first `count` words afterwards, with ? for one that is not promised; or else why it did not finish. */
static const char *run_module(struct sf_bytes module, const struct sf_launch *settings, unsigned count)
{
    const struct sf_reference *reference = sf_reference_prepare(test_arena(), module, settings);
    struct sf_launch launch = sf_reference_inputs(test_arena(), reference, 0);
    struct sf_text text = {.arena = test_arena()};

    if (reference->refusal)
        return reference->refusal;

    struct sf_buffer *buffer = sf_launch_find(&launch, SF_BUFFER_STORAGE, 0, 0, 0);

    for (unsigned i = 0; i < 4 * WORDS; i++)
        buffer->data[i] = i % 4 ? 0 : i / 4 * 10;

    struct sf_execution run = sf_reference_run(test_arena(), reference, &launch, NULL);

    if (run.outcome != SF_EXEC_FINISHED)
        return run.outcome == SF_EXEC_UNDEFINED || run.outcome == SF_EXEC_UNDECIDED ? "nothing is promised"
                                                                                    : run.reason;
    for (unsigned i = 0; i < count; i++)
        sf_text_printf(&text, sf_buffer_promised_bits(buffer, i) == UINT32_MAX ? " %u" : " ?",
                       sf_buffer_word(buffer, i));
    return text.data + 1;
}

static void expect_with(struct parts parts, const struct sf_launch *settings, const char *words)
{
    struct sf_bytes module = module_of(parts);
    unsigned count = 1;

    for (const char *next = words; *next; next++)
        count += *next == ' ';
    test_expect((struct sf_program){&sf_spirv_format, module}, OPTIONS, NULL);
    assert_string_equal(run_module(module, settings, count), words);
}

static void expect(struct parts parts, const char *words)
{
    expect_with(parts, NULL, words);
}

static struct sf_launch specializing(uint32_t id, uint64_t bits)
{
    struct sf_launch settings = {0};

    sf_vec_push(test_arena(), &settings.specializations, (struct sf_specialization){id, bits});
    return settings;
}

static struct sf_translation translate(struct sf_bytes module, const struct sf_launch *settings)
{
    return sf_ir_from_spirv(test_arena(), module, (struct sf_translate_options){.settings = settings});
}

TEST(specialization_constants_fold)
{
    struct parts parts = {
        .header = "OpCapability Int64",
        .annotations = "OpDecorate %n SpecId 1\nOpDecorate %flag SpecId 2\nOpDecorate %wide SpecId 3",
        .globals = "%ulong = OpTypeInt 64 0\n%n = OpSpecConstant %uint 5\n%flag = OpSpecConstantTrue %bool\n"
                   "%wide = OpSpecConstant %ulong 0x700000000\n%c32 = OpConstant %uint 32\n%undef = OpUndef %uvec2\n"
                   "%square = OpSpecConstantOp %uint IMul %n %n\n%pair = OpSpecConstantComposite %uvec2 %n %square\n"
                   "%mixed = OpSpecConstantOp %uvec3 VectorShuffle %pair %undef 1 2 0\n"
                   "%first = OpSpecConstantOp %uint CompositeExtract %mixed 0\n"
                   "%second = OpSpecConstantOp %uint CompositeExtract %mixed 1\n"
                   "%nested = OpTypeStruct %uint %uvec2\n%null = OpConstantNull %nested\n"
                   "%changed = OpSpecConstantOp %nested CompositeInsert %n %null 1 1\n"
                   "%back = OpSpecConstantOp %uint CompositeExtract %changed 1 1\n"
                   "%kept = OpSpecConstantOp %uint CompositeExtract %changed 1 0\n"
                   "%chosen = OpSpecConstantOp %uint Select %flag %c3 %c4\n"
                   "%high = OpSpecConstantOp %ulong ShiftRightLogical %wide %c32",
        .body = "%narrow = OpUConvert %uint %high\nOpStore %p0 %first\nOpStore %p1 %second\nOpStore %p2 %back\n"
                "OpStore %p3 %kept\nOpStore %p4 %chosen\nOpStore %p5 %narrow",
    };
    struct sf_launch number = specializing(1, 6), flag = specializing(2, 0), wide = specializing(3, 0x900000000);

    expect(parts, "25 ? 5 0 3 7");
    expect_with(parts, &number, "36 ? 6 0 3 7");
    expect_with(parts, &flag, "25 ? 5 0 4 7");
    expect_with(parts, &wide, "25 ? 5 0 3 9");
}

TEST(workgroup_size_built_in_overrides_the_mode)
{
    struct sf_bytes module = module_of(
        (struct parts){.annotations = "OpDecorate %n SpecId 0\nOpDecorate %size BuiltIn WorkgroupSize",
                       .globals = "%n = OpSpecConstant %uint 4\n%size = OpSpecConstantComposite %uvec3 %n %c2 %c3"});
    struct sf_launch settings = specializing(0, 16), zero = specializing(0, 0);

    assert_memory_equal(translate(module, NULL).shader->workgroup_size, ((uint32_t[]){4, 2, 3}), 12);
    assert_int_equal(translate(module, &settings).shader->workgroup_size[0], 16);
    assert_contains(translate(module, &zero).error, "workgroup size is 0");
}

TEST(pointer_parameters_alias)
{
    struct parts parts = {.globals = "%takes = OpTypeFunction %uint %local %local",
                          .functions = "%f = OpFunction %uint None %takes\n%x = OpFunctionParameter %local\n"
                                       "%y = OpFunctionParameter %local\n%start = OpLabel\nOpStore %x %c1\n"
                                       "OpStore %y %c2\n%seen = OpLoad %uint %x\nOpReturnValue %seen\nOpFunctionEnd",
                          .locals = "%a = OpVariable %local Function\n%b = OpVariable %local Function",
                          .body = "%apart = OpFunctionCall %uint %f %a %b\n%same = OpFunctionCall %uint %f %a %a\n"
                                  "OpStore %p0 %apart\nOpStore %p1 %same"};

    expect(parts, "nothing is promised");
    parts.annotations = "OpDecorate %x Aliased\nOpDecorate %y Aliased";
    expect(parts, "1 2");
}

TEST(matrices_follow_their_layout)
{
    struct parts parts = {
        .annotations =
            "OpDecorate %other Block\nOpMemberDecorate %other 0 Offset 0\nOpMemberDecorate %other 0 RowMajor\n"
            "OpMemberDecorate %other 0 MatrixStride 16\nOpDecorate %view DescriptorSet 0\n"
            "OpDecorate %view Binding 0",
        .globals = "%mat = OpTypeMatrix %vec2 2\n%other = OpTypeStruct %mat\n%one = OpConstant %float 1\n"
                   "%two = OpConstant %float 2\n%column = OpConstantComposite %vec2 %one %two\n"
                   "%viewed = OpTypePointer StorageBuffer %other\n%view = OpVariable %viewed StorageBuffer\n"
                   "%place = OpTypePointer StorageBuffer %vec2",
        .body = "%second = OpAccessChain %place %view %c0 %c1\nOpStore %second %column"};

    expect(parts, "0 1065353216 20 30 40 1073741824 60 70");
}

TEST(what_is_open_stays_open)
{
    expect((struct parts){.annotations = "OpDecorate %relaxed RelaxedPrecision\nOpDecorate %big RelaxedPrecision",
                          .globals = "%undef = OpUndef %uint\n%huge = OpConstant %uint 100000\n"
                                     "%one = OpConstant %float 1",
                          .locals = "%unset = OpVariable %local Function\n%relaxed = OpVariable %local Function",
                          .body = "OpStore %p0 %undef\nOpCopyMemory %p1 %unset\nOpStore %relaxed %huge\n"
                                  "OpCopyMemory %p2 %relaxed\n%big = OpIAdd %uint %huge %c1\nOpStore %p3 %big\n"
                                  "%angle = OpExtInst %float %glsl Radians %one\n%bits = OpBitcast %uint %angle\n"
                                  "OpStore %p4 %bits\nOpStore %relaxed %c5\nOpCopyMemory %p5 %relaxed"},
           "? ? ? ? ? 5");
}

/* The member after the array is within the buffer, so only the array's own length shows the fault. */
TEST(indices_are_checked_against_their_own_array)
{
    struct parts parts = {
        .annotations = "OpDecorate %other Block\nOpMemberDecorate %other 0 Offset 0\nOpDecorate %pair ArrayStride 4\n"
                       "OpDecorate %view DescriptorSet 0\nOpDecorate %view Binding 0\nOpDecorate %n SpecId 0",
        .globals = "%n = OpSpecConstant %uint 1\n%pair = OpTypeArray %uint %c2\n%other = OpTypeStruct %pair\n"
                   "%viewed = OpTypePointer StorageBuffer %other\n%view = OpVariable %viewed StorageBuffer",
        .body = "%index = OpIAdd %uint %n %c0\n%place = OpAccessChain %stored %view %c0 %index\nOpStore %place %c7"};
    struct sf_launch beyond = specializing(0, 2);

    expect(parts, "0 7 20");
    expect_with(parts, &beyond, "nothing is promised");
    parts.body = "%place = OpAccessChain %stored %view %c0 %n\nOpStore %place %c7";
    expect_with(parts, &beyond, "nothing is promised");
}

TEST(false_assertions_promise_nothing)
{
    const char *second_view = "OpDecorate %view DescriptorSet 0\nOpDecorate %view Binding 0";
    struct parts parts = {.annotations = "OpMemberDecorate %block 0 NonReadable", .body = "OpStore %p2 %c1 Aligned 8"};

    expect(parts, "0 10 1");
    parts.body = "OpStore %p1 %c1 Aligned 8";
    expect(parts, "nothing is promised");
    parts.body = "%old = OpLoad %uint %p1";
    expect(parts, "nothing is promised");
    parts = (struct parts){
        .annotations = second_view, .globals = "%view = OpVariable %whole StorageBuffer", .body = "OpStore %p0 %c1"};
    expect(parts, "1");
    parts.annotations = sf_printf(test_arena(), "%s\nOpDecorate %%buffer Restrict", second_view);
    expect(parts, "1");
    parts.body = "OpStore %p0 %c1\n%other = OpAccessChain %stored %view %c0 %c0\n%old = OpLoad %uint %other";
    expect(parts, "nothing is promised");
    parts.annotations = sf_printf(test_arena(), "%s\nOpDecorate %%buffer NonWritable", second_view);
    assert_string_equal(run_module(module_of(parts), NULL, 1), "nothing is promised");
}

TEST(variable_pointers_reach_their_target)
{
    expect(
        (struct parts){
            .header = "OpCapability VariablePointers",
            .annotations = "OpDecorate %stored ArrayStride 4",
            .globals = "%shared = OpTypePointer Workgroup %uint\n%row = OpTypeArray %uvec2 %c3\n"
                       "%record = OpTypeStruct %float %row\n%records = OpTypePointer Workgroup %record\n"
                       "%table = OpVariable %records Workgroup\n%single = OpVariable %shared Workgroup",
            .body = "%ten = OpLoad %uint %p1\n%yes = OpINotEqual %bool %ten %c0\n"
                    "%chosen = OpSelect %stored %yes %p2 %p7\n%next = OpPtrAccessChain %stored %chosen %c1\n"
                    "OpCopyMemory %p0 %next\n%cell = OpAccessChain %shared %table %c1 %c2 %c1\nOpStore %single %c4\n"
                    "%either = OpSelect %shared %yes %cell %single\nOpStore %either %c6\nOpCopyMemory %p1 %cell\n"
                    "%other = OpSelect %shared %yes %single %cell\nOpCopyMemory %chosen %other"},
        "30 6 4 30");
}

TEST(huge_arrays_cost_nothing_until_they_are_expanded)
{
    struct parts parts = {.globals = "%many = OpConstant %uint 2000000000\n%huge = OpTypeArray %uint %many\n"
                                     "%null = OpConstantNull %huge\n%private = OpTypePointer Private %huge\n"
                                     "%array = OpVariable %private Private %null"};

    assert_in_range(translate(module_of(parts), NULL).shader->value_limit, 1, 30);
    parts.body = "%all = OpLoad %huge %array";
    assert_true(translate(module_of(parts), NULL).unsupported);
    expect((struct parts){.globals = "%many = OpConstant %uint 100\n%long = OpTypeArray %uint %many\n"
                                     "%last = OpConstant %uint 99\n%null = OpConstantNull %long\n"
                                     "%pointer = OpTypePointer Function %long",
                          .locals = "%array = OpVariable %pointer Function %null",
                          .body = "%end = OpAccessChain %local %array %last\nOpCopyMemory %p1 %end"},
           "0 0 20");
}

/* Counts 0 to 5: case 0 falls into the default, 1 continues, 2 breaks from a nested if, and 4 leaves the loop. The
 * phis swap, and a value from inside the loop is used after it. */
TEST(exits_from_nested_constructs)
{
    expect(
        (struct parts){
            .locals = "%trace = OpVariable %local Function %c0",
            .body = "OpBranch %head\n%head = OpLabel\n%i = OpPhi %uint %c0 %entry %next %latch\n"
                    "%x = OpPhi %uint %c1 %entry %y %latch\n%y = OpPhi %uint %c2 %entry %x %latch\n"
                    "OpLoopMerge %done %latch None\nOpBranch %body\n%body = OpLabel\n%before = OpLoad %uint %trace\n"
                    "OpSelectionMerge %merge None\nOpSwitch %i %default 0 %zero 1 %one 2 %two 4 %four\n"
                    "%zero = OpLabel\nOpBranch %default\n%default = OpLabel\n%how = OpPhi %uint %c1 %zero %c2 %body\n"
                    "OpBranch %merge\n%one = OpLabel\nOpBranch %latch\n%two = OpLabel\n%is = OpIEqual %bool %i %c2\n"
                    "OpSelectionMerge %inner None\nOpBranchConditional %is %leave %inner\n%leave = OpLabel\n"
                    "OpBranch %merge\n%inner = OpLabel\nOpUnreachable\n%four = OpLabel\nOpBranch %done\n"
                    "%merge = OpLabel\n%digit = OpPhi %uint %how %default %c3 %leave\n%ten = OpIAdd %uint %c5 %c5\n"
                    "%shifted = OpIMul %uint %before %ten\n%after = OpIAdd %uint %shifted %digit\n"
                    "OpStore %trace %after\nOpBranch %latch\n%latch = OpLabel\n%next = OpIAdd %uint %i %c1\n"
                    "OpBranch %head\n%done = OpLabel\nOpStore %p0 %before\nOpStore %p1 %x\nOpStore %p2 %y"},
        "132 1 2");
}

/* Any forward branches at all, within a loop. Each block folds its number into a hash, which picks its successor. */
TEST(arbitrary_forward_branches_keep_their_path)
{
    enum { BLOCKS = 14, TARGETS = 3, ROUNDS = 5, LATCH = BLOCKS, DONE };

    for (unsigned seed = 0; seed < 150; seed++) {
        struct sf_choices choices = sf_choices_from_seed(seed, 0);
        struct sf_text body = {.arena = test_arena()};
        uint32_t targets[BLOCKS][TARGETS], counts[BLOCKS], hash = seed;

        sf_text_printf(&body,
                       "OpBranch %%head\n%%head = OpLabel\n%%i = OpPhi %%uint %%c1 %%entry %%next %%b%d\n"
                       "OpLoopMerge %%b%d %%b%d None\nOpBranch %%b0\n",
                       LATCH, DONE, LATCH);
        for (unsigned i = 0; i < BLOCKS; i++) {
            counts[i] = sf_choose_between(&choices, 1, TARGETS);
            for (unsigned j = 0; j < TARGETS; j++)
                targets[i][j] =
                    sf_chance(&choices, 3) ? DONE : sf_choose_between(&choices, i + 1, SF_MIN(i + 5, LATCH));
            sf_text_printf(&body,
                           "%%b%1$u = OpLabel\n%%h%1$u = OpLoad %%uint %%hash\n%%m%1$u = OpIMul %%uint %%h%1$u %%c7\n"
                           "%%s%1$u = OpIAdd %%uint %%m%1$u %%c%2$u\nOpStore %%hash %%s%1$u\n"
                           "%%k%1$u = OpUMod %%uint %%s%1$u %%c5\n%%z%1$u = OpULessThan %%bool %%k%1$u %%c2\n",
                           i, i % WORDS + 1);
            if (counts[i] == 1)
                sf_text_printf(&body, "OpBranch %%b%u\n", targets[i][0]);
            else if (counts[i] == 2)
                sf_text_printf(&body, "OpBranchConditional %%z%u %%b%u %%b%u\n", i, targets[i][0], targets[i][1]);
            else
                sf_text_printf(&body, "OpSwitch %%k%u %%b%u 1 %%b%u 2 %%b%u\n", i, targets[i][0], targets[i][1],
                               targets[i][2]);
        }
        sf_text_printf(&body,
                       "%%b%d = OpLabel\n%%next = OpIAdd %%uint %%i %%c1\n%%more = OpULessThan %%bool %%i %%c%d\n"
                       "OpBranchConditional %%more %%head %%b%d\n%%b%d = OpLabel\nOpCopyMemory %%p0 %%hash",
                       LATCH, ROUNDS, DONE, DONE);
        for (unsigned round = 0, at = 0; round < ROUNDS && at != DONE; round++) {
            for (at = 0; at < LATCH;) {
                hash = hash * 7 + at % WORDS + 1;
                at = targets[at][counts[at] == 1      ? 0
                                 : counts[at] == 2    ? hash % 5 >= 2
                                 : hash % 5 < TARGETS ? hash % 5
                                                      : 0];
            }
        }

        struct parts parts = {.globals = sf_printf(test_arena(), "%%seed = OpConstant %%uint %u", seed),
                              .locals = "%hash = OpVariable %local Function %seed",
                              .body = body.data};

        assert_string_equal(run_module(module_of(parts), NULL, 1), sf_printf(test_arena(), "%u", hash));
    }
}

TEST(long_runs_of_early_exits_do_not_nest)
{
    struct sf_text body = {.arena = test_arena()};
    unsigned exits = 2 * SF_IR_MAX_DEPTH;

    sf_text_add(&body, "%ten = OpLoad %uint %p1\n%no = OpIEqual %bool %ten %c0\nOpSelectionMerge %done None\n"
                       "OpSwitch %c0 %b0\n");
    for (unsigned i = 0; i < exits; i++)
        sf_text_printf(&body, "%%b%u = OpLabel\nOpBranchConditional %%no %%done %%b%u\n", i, i + 1);
    sf_text_printf(&body, "%%b%u = OpLabel\nOpStore %%p0 %%c7\nOpBranch %%done\n%%done = OpLabel", exits);
    expect((struct parts){.body = body.data}, "7");
}

TEST(refusals_name_the_instruction)
{
    struct sf_translation ray_query =
        translate(module_of((struct parts){.globals = "%query = OpTypeRayQueryKHR"}), NULL);
    struct sf_translation mistyped = translate(module_of((struct parts){.body = "%sum = OpIAdd %uvec2 %c1 %c2"}), NULL);

    assert_true(ray_query.unsupported);
    assert_contains(ray_query.error, "OpTypeRayQueryKHR");
    assert_false(mistyped.unsupported);
    assert_contains(mistyped.error, "OpIAdd");
    assert_non_null(translate(sf_bytes_of("not SPIR-V"), NULL).error);
}

static void expect_round_trip(struct sf_arena *arena, const char *name, struct sf_translation translation)
{
    struct sf_report report = {.arena = arena};

    if (!translation.shader)
        fail_msg("%s: %s", name, translation.error);

    struct sf_bytes text = sf_ir_print(arena, translation.shader);
    const struct sf_ir_shader *again = sf_ir_read_valid(arena, text, &report);

    if (!again || !sf_bytes_equal(text, sf_ir_print(arena, again)))
        fail_msg("%s does not round-trip: %s", name, test_describe(&report));
}

/* Overwrites a few words with their neighbours or with small numbers, which mostly keeps the module readable. */
static unsigned survive_damage(struct sf_arena *arena, struct sf_choices *choices, struct sf_bytes module)
{
    unsigned translated = 0;

    for (unsigned attempt = 0; attempt < 12; attempt++) {
        uint32_t *words = sf_copy(arena, module.data, module.size);

        for (unsigned edits = sf_choose_between(choices, 1, 2); edits > 0; edits--) {
            uint32_t at = sf_choose(choices, module.size / 4), from = sf_choose(choices, module.size / 4);

            if (words[at] >> 16 == words[from] >> 16)
                words[at] = words[from];
            else
                words[at] ^= sf_choose(choices, 8);
        }

        const struct sf_reference *reference =
            sf_reference_prepare(arena, (struct sf_bytes){(uint8_t *)words, module.size}, NULL);
        struct sf_launch launch = sf_reference_inputs(arena, reference, attempt);

        sf_reference_run(arena, reference, &launch, &(struct sf_exec_options){.fuel = 5000});
        assert_true(reference->shader || reference->refusal);
        translated += reference->shader != NULL;
    }
    return translated;
}

TEST(corpus_translates_and_survives_damage)
{
    struct sf_arena arena = {.heap = test_arena()->heap};
    struct sf_choices choices = sf_choices_from_seed(1, 0);
    sf_string_vec paths = {0};
    unsigned whole = 0, damaged = 0;

    assert_null(sf_list_folder(test_arena(), "corpus/spirv", &paths));
    sf_vec_for (path, &paths) {
        struct sf_bytes file;

        assert_null(sf_read_file(&arena, *path, &file));

        struct sf_translation translation = sf_ir_from_spirv(&arena, file, (struct sf_translate_options){0});

        if (strstr(*path, ".spv") && !translation.unsupported) {
            expect_round_trip(&arena, *path, translation);
            damaged += survive_damage(&arena, &choices, file);
            whole++;
        }
        sf_arena_reset(&arena);
    }
    assert_true(whole >= 25);
    assert_true(damaged > 0);
}

TEST(generated_programs_translate_and_survive_damage)
{
    struct sf_arena arena = {.heap = test_arena()->heap};
    struct sf_options options = test_options("--target-env vulkan1.3");

    for (unsigned seed = 0; seed < 100; seed++) {
        struct sf_choices choices = sf_choices_from_seed(seed, 0);
        struct sf_bytes module = sf_spirv_generator.generate(&arena, &choices, &(struct sf_generate_request){&options});

        expect_round_trip(&arena, sf_printf(&arena, "seed %u", seed),
                          sf_ir_from_spirv(&arena, module, (struct sf_translate_options){0}));
        survive_damage(&arena, &choices, module);
        sf_arena_reset(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(specialization_constants_fold),
        cmocka_unit_test(workgroup_size_built_in_overrides_the_mode),
        cmocka_unit_test(pointer_parameters_alias),
        cmocka_unit_test(matrices_follow_their_layout),
        cmocka_unit_test(what_is_open_stays_open),
        cmocka_unit_test(indices_are_checked_against_their_own_array),
        cmocka_unit_test(false_assertions_promise_nothing),
        cmocka_unit_test(variable_pointers_reach_their_target),
        cmocka_unit_test(huge_arrays_cost_nothing_until_they_are_expanded),
        cmocka_unit_test(exits_from_nested_constructs),
        cmocka_unit_test(arbitrary_forward_branches_keep_their_path),
        cmocka_unit_test(long_runs_of_early_exits_do_not_nest),
        cmocka_unit_test(refusals_name_the_instruction),
        cmocka_unit_test(corpus_translates_and_survives_damage),
        cmocka_unit_test(generated_programs_translate_and_survive_damage),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
