/* Each rewrite takes out its own trait, leaves a valid module, and has nothing to do on a module without the trait. */
#include "tests/support/test.h"

#include "core/base/text.h"
#include "fuzzers/triage/diagnosis.h"
#include "fuzzers/triage/traits.h"
#include "tests/support/spirv.h"

/* The parts that a test varies. NULL leaves a part without any trait. */
struct parts {
    const char *names, *offset, *array_stride, *matrix_stride, *order, *decorations, *constants, *storage, *pointee,
        *body;
};

static struct sf_bytes module_of(struct parts parts)
{
    return test_assemble(
        sf_printf(
            test_arena(),
            "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %%main \"main\" %%out\n"
            "OpExecutionMode %%main LocalSize 1 1 1\n%s\nOpDecorate %%block Block\n"
            "OpMemberDecorate %%block 0 Offset 0\nOpMemberDecorate %%block 1 Offset %s\n"
            "OpMemberDecorate %%block 1 %s\nOpMemberDecorate %%block 1 MatrixStride %s\n"
            "OpDecorate %%array ArrayStride %s\nOpDecorate %%out DescriptorSet 0\nOpDecorate %%out Binding 0\n%s\n"
            "%%void = OpTypeVoid\n%%fn = OpTypeFunction %%void\n%%uint = OpTypeInt 32 0\n%%float = OpTypeFloat 32\n"
            "%%zero = OpConstant %%uint 0\n%%one = OpConstant %%uint 1\n%%two = OpConstant %%uint 2\n"
            "%%column = OpTypeVector %%float 2\n%%matrix = OpTypeMatrix %%column 2\n"
            "%%array = OpTypeArray %%matrix %%two\n%%block = OpTypeStruct %%uint %%array\n"
            "%%blocks = OpTypeArray %%block %%two\n%%to_out = OpTypePointer %s %s\n"
            "%%to_uint = OpTypePointer %s %%uint\n%%out = OpVariable %%to_out %s\n%s\n"
            "%%main = OpFunction %%void None %%fn\n%%entry = OpLabel\n"
            "%%place = OpAccessChain %%to_uint %%out %s %%zero\n%%x = OpLoad %%uint %%place\n%s\n"
            "OpReturn\nOpFunctionEnd\n",
            parts.names ? parts.names : "", parts.offset ? parts.offset : "8", parts.order ? parts.order : "ColMajor",
            parts.matrix_stride ? parts.matrix_stride : "8", parts.array_stride ? parts.array_stride : "16",
            parts.decorations ? parts.decorations : "", parts.storage ? parts.storage : "StorageBuffer",
            parts.pointee ? parts.pointee : "%block", parts.storage ? parts.storage : "StorageBuffer",
            parts.storage ? parts.storage : "StorageBuffer", parts.constants ? parts.constants : "",
            parts.pointee ? "%one" : "", parts.body ? parts.body : ""),
        "");
}

/* The phrases of the rewrites that change the module, when each follows the one before. */
static const char *traits_of(struct parts parts)
{
    struct sf_options options = test_options("--target-env vulkan1.3");
    struct sf_program program = {&sf_spirv_format, module_of(parts)};
    sf_string_vec found = {0};

    assert_int_equal(sf_program_verdict(test_arena()->heap, program, &options), SF_VALID);
    for (const struct sf_trait *trait = sf_source_traits; trait->phrase; trait++) {
        struct sf_bytes before = program.bytes;
        struct sf_spv_module *module = sf_spv_module_read(test_arena(), before);

        trait->remove(module);
        program.bytes = sf_spv_module_write(test_arena(), module);
        assert_int_equal(sf_program_verdict(test_arena()->heap, program, &options), SF_VALID);
        if (!sf_bytes_equal(before, program.bytes))
            sf_vec_push(test_arena(), &found, trait->phrase);
    }
    return sf_join(test_arena(), &found, ", ");
}

TEST(a_layout_that_a_language_gives_unasked_is_no_trait)
{
    assert_string_equal(traits_of((struct parts){0}), "");
    assert_string_equal(
        traits_of((struct parts){.storage = "Uniform", .offset = "16", .array_stride = "32", .matrix_stride = "16"}),
        "");
}

TEST(each_trait_has_its_rewrite)
{
    static const struct {
        struct parts parts;
        const char *traits;
    } cases[] = {
        {{.offset = "24"}, "padding between members"},
        {{.array_stride = "32"}, "a padded array stride"},
        {{.array_stride = "32", .matrix_stride = "16"}, "a padded matrix stride, a padded array stride"},
        {{.order = "RowMajor"}, "a row-major matrix"},
        {{.pointee = "%blocks"}, "an array of buffers"},
        {{.decorations = "OpDecorate %n SpecId 1", .constants = "%n = OpSpecConstant %uint 4"},
         "a specialization constant"},
        {{.names = "OpName %x \"x\""}, "a debug name"},
        {{.decorations = "OpDecorate %x RelaxedPrecision"}, "RelaxedPrecision"},
        {{.body = "%u = OpUndef %uint"}, "an undefined value"},
        {{.body = "%p = OpCopyObject %to_uint %place\n%q = OpAccessChain %to_uint %p\nOpStore %q %one"},
         "a copied pointer"},
        {{.body = "OpReturn\n%dead = OpLabel\nOpStore %place %one"}, "an unreachable block"},
    };

    for (size_t i = 0; i < SF_COUNT(cases); i++)
        assert_string_equal(traits_of(cases[i].parts), cases[i].traits);
}

/* A translator with two defects: it forgets offsets, and a store through a copied pointer. */
static void translate(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                      struct sf_compilation *compilation)
{
    struct sf_spv_module *module = sf_spv_module_read(arena, trial->program.bytes);

    (void)subject;
    sf_spv_for_module (inst, module) {
        if (inst->opcode == SPV_OP_MEMBER_DECORATE && inst->operands[1] == 1 &&
            inst->operands[2] == SPV_DECORATION_OFFSET)
            inst->operands[3] = 8;
        if (inst->opcode == SPV_OP_STORE && sf_spv_def_opcode(module, inst->operands[0]) == SPV_OP_COPY_OBJECT)
            sf_spv_remove(module, inst);
    }
    compilation->tool = "the translator";
    compilation->module = (struct sf_program){&sf_spirv_format, sf_spv_module_write(arena, module)};
}

static struct sf_diagnosis diagnose(struct parts parts)
{
    static const struct sf_subject_kind kind = {"planted", "spirv", .compile = translate};
    struct sf_subject subject = {&kind, test_arena(), .compiler = "planted", .timeout = 1, .writes_source = true};
    struct sf_case failing = sf_case_survey(&subject, test_arena(),
                                            (struct sf_trial){{&sf_spirv_format, module_of(parts)}, test_options("")});

    assert_int_equal(failing.outcome.failure, SF_FAILURE_WRONG_CODE);
    return sf_diagnose(test_arena(), &failing, true);
}

#define COPY "%p = OpCopyObject %to_uint %place\n"
#define READ_MATRIX \
    "%b = OpLoad %block %out\n%f = OpCompositeExtract %float %b 1 0 0 0\n%r = OpBitcast %uint %f\nOpStore %place %r\n"

TEST(the_trait_names_a_translators_defect_under_any_operation)
{
    struct sf_diagnosis first = diagnose((struct parts){.body = COPY "%r = OpBitCount %uint %x\nOpStore %p %r"});
    struct sf_diagnosis second = diagnose((struct parts){.offset = "24", .body = COPY "OpStore %p %two"});

    assert_string_equal(first.title, "planted: wrong code for a copied pointer");
    assert_string_equal(first.signature, second.signature);
    assert_string_not_equal(first.signature, diagnose((struct parts){.offset = "24", .body = READ_MATRIX}).signature);
}

TEST(a_case_of_two_defects_goes_with_one_of_them)
{
    assert_string_equal(
        diagnose((struct parts){.offset = "24", .body = READ_MATRIX COPY "%s = OpNot %uint %r\nOpStore %p %s"}).title,
        "planted: wrong code for padding between members");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_layout_that_a_language_gives_unasked_is_no_trait),
        cmocka_unit_test(each_trait_has_its_rewrite),
        cmocka_unit_test(the_trait_names_a_translators_defect_under_any_operation),
        cmocka_unit_test(a_case_of_two_defects_goes_with_one_of_them),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
