/* Cases of one defect get one signature, and those of two defects two. The compiler is a function with planted faults,
 * each of which replaces a result by zero, or dies. */
#include "tests/support/test.h"

#include <signal.h>

#include "core/base/text.h"
#include "core/spirv/declare.h"
#include "fuzzers/system/symbols.h"
#include "fuzzers/triage/diagnosis.h"
#include "tests/support/spirv.h"

static bool is_folded_wrongly(const struct sf_spv_module *module, const struct sf_spv_inst *inst)
{
    const struct sf_spv_inst *first = sf_spv_def(module, sf_spv_operand(inst, 0));
    struct sf_spv_shape shape = sf_spv_shape_of(module, first ? first->type : 0);
    bool is_unsigned = shape.opcode == SPV_OP_TYPE_INT && !shape.is_signed;

    if (first && first->opcode == SPV_OP_CONSTANT_COMPOSITE &&
        sf_spv_def_opcode(module, first->operands[1]) == SPV_OP_CONSTANT_NULL)
        return true;
    if (inst->opcode == SPV_OP_S_DIV || inst->opcode == SPV_OP_S_CONVERT)
        return is_unsigned && shape.width < 32;
    return inst->opcode == SPV_OP_BIT_COUNT || inst->opcode == SPV_OP_BIT_REVERSE ||
           (inst->opcode == SPV_OP_SHIFT_RIGHT_ARITHMETIC && is_unsigned);
}

/* As a stripped binary's: one accessor, called from the code for the instruction that reads the operand. */
static const char *stack_of_crash(struct sf_arena *arena, const struct sf_spv_module *module)
{
    sf_spv_for_insts (inst, module, SF_SPV_FUNCTIONS) {
        uint32_t read = inst->type ? sf_spv_def_opcode(module, sf_spv_operand(inst, 0)) : SPV_OP_NOP;

        if (read == SPV_OP_SPEC_CONSTANT_OP || read == SPV_OP_UNDEF)
            return sf_printf(arena, "#0 0x1 (a.so+0x10)\n#1 0x2 (a.so+0x%x)\n", inst->opcode);
    }
    return NULL;
}

static void compile(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                    struct sf_compilation *compilation)
{
    struct sf_spv_module *module = sf_spv_module_read(arena, trial->program.bytes);
    const char *stack = stack_of_crash(arena, module);

    (void)subject;
    if (stack)
        compilation->attempt =
            (struct sf_attempt){SF_ATTEMPT_DIED, .ending = {SF_SIGNALLED, SIGSEGV}, .log = sf_bytes_of(stack)};
    sf_spv_for_insts (inst, module, SF_SPV_FUNCTIONS)
        if (inst->type && is_folded_wrongly(module, inst))
            sf_spv_rewrite(module, inst, SPV_OP_COPY_OBJECT, SF_SPV_OPERANDS(sf_spv_constant(module, inst->type, 0)));
    compilation->tool = "the compiler";
    compilation->module = (struct sf_program){&sf_spirv_format, sf_spv_module_write(arena, module)};
}

/* The body leaves a uint in %r. */
static struct sf_diagnosis diagnose_as(enum sf_failure failure, const char *body)
{
    static const struct sf_subject_kind kind = {"planted", "spirv", .compile = compile};
    const char *text = sf_printf(
        test_arena(),
        "OpCapability Shader\nOpCapability Int16\nOpMemoryModel Logical GLSL450\n"
        "OpEntryPoint GLCompute %%main \"main\" %%out\nOpExecutionMode %%main LocalSize 1 1 1\n"
        "OpDecorate %%block Block\nOpMemberDecorate %%block 0 Offset 0\n"
        "OpDecorate %%out DescriptorSet 0\nOpDecorate %%out Binding 0\n"
        "%%void = OpTypeVoid\n%%fn = OpTypeFunction %%void\n%%uint = OpTypeInt 32 0\n%%ushort = OpTypeInt 16 0\n"
        "%%pair = OpTypeVector %%uint 2\n%%block = OpTypeStruct %%uint\n"
        "%%to_block = OpTypePointer StorageBuffer %%block\n%%to_uint = OpTypePointer StorageBuffer %%uint\n"
        "%%out = OpVariable %%to_block StorageBuffer\n%%zero = OpConstant %%uint 0\n%%one = OpConstant %%uint 1\n"
        "%%six = OpConstant %%uint 6\n%%short = OpConstant %%ushort 65000\n%%null = OpConstantNull %%uint\n"
        "%%holey = OpConstantComposite %%pair %%six %%null\n%%undefined = OpUndef %%uint\n"
        "%%sum = OpSpecConstantOp %%uint IAdd %%six %%one\n%%length = OpSpecConstantOp %%uint IMul %%six %%six\n"
        "%%array = OpTypeArray %%uint %%length\n%%main = OpFunction %%void None %%fn\n%%entry = OpLabel\n"
        "%s\n%%place = OpAccessChain %%to_uint %%out %%zero\nOpStore %%place %%r\nOpReturn\nOpFunctionEnd\n",
        body);
    struct sf_subject subject = {&kind, test_arena(), .compiler = "planted", .timeout = 1};
    struct sf_case failing = sf_case_survey(
        &subject, test_arena(), (struct sf_trial){{&sf_spirv_format, test_assemble(text, "")}, test_options("")});

    assert_int_equal(failing.outcome.failure, failure);
    return sf_diagnose(test_arena(), &failing, true);
}

static struct sf_diagnosis diagnose(const char *body)
{
    return diagnose_as(SF_FAILURE_WRONG_CODE, body);
}

static void expect_one_defect(const char *first, const char *second, const char *title)
{
    assert_string_equal(diagnose(first).signature, diagnose(second).signature);
    assert_string_equal(diagnose(first).title, sf_printf(test_arena(), "planted: wrong code for %s", title));
}

TEST(a_rare_operand_names_the_defect_under_any_operation)
{
    expect_one_defect("%v = OpNot %pair %holey\n%r = OpCompositeExtract %uint %v 0",
                      "%v = OpIMul %pair %holey %holey\n%r = OpCompositeExtract %uint %v 0",
                      "a null inside a composite");
    expect_one_defect("%r = OpSConvert %uint %short", "%q = OpSDiv %ushort %short %short\n%r = OpUConvert %uint %q",
                      "a narrow integer whose type has the other sign");
}

TEST(what_only_carries_the_value_does_not_count)
{
    expect_one_defect("%r = OpBitCount %uint %six", "%n = OpBitCount %uint %six\n%r = OpIAdd %uint %n %one",
                      "OpBitCount");
}

TEST(other_operations_are_other_defects)
{
    assert_string_not_equal(diagnose("%r = OpBitCount %uint %six").signature,
                            diagnose("%r = OpBitReverse %uint %six").signature);
    assert_contains(diagnose("%r = OpShiftRightArithmetic %uint %six %one").title, "a type of the other sign");
}

TEST(callers_tell_crashes_apart_unless_a_computed_constant_is_at_fault)
{
    struct sf_diagnosis computed = diagnose_as(SF_FAILURE_CRASH, "%r = OpNot %uint %sum");
    struct sf_diagnosis undefined = diagnose_as(SF_FAILURE_CRASH, "%r = OpNot %uint %undefined");

    assert_contains(computed.title, "SIGSEGV at a.so+0x10");
    assert_string_equal(computed.signature, diagnose_as(SF_FAILURE_CRASH, "%r = OpIAdd %uint %sum %one").signature);
    assert_string_not_equal(computed.signature, undefined.signature);
    assert_string_not_equal(undefined.signature,
                            diagnose_as(SF_FAILURE_CRASH, "%r = OpIAdd %uint %undefined %one").signature);
}

TEST(a_frame_is_named_by_the_function_that_a_maintainer_would_open)
{
    static const char *const names[][2] = {
        {"nir_opt_if.cold", "nir_opt_if"},
        {"a::(anonymous namespace)::Fold(a::Context*) [clone .isra.0]", "a::Fold"},
        {"bool a::Walk<a::Module, std::vector<int> >(a::Module*)", "a::Walk"},
        {"a::Pass::Name[abi:cxx11]() const", "a::Pass::Name"},
        {"a::Loop::Check() const::{lambda(a::Inst*)#1}::operator()(a::Inst*) const", "a::Loop::Check"},
        {"std::_Function_handler<bool (a::Inst*, int), a::Loop::Check() const::{lambda(a::Inst*)#1}>::_M_invoke(int)",
         "a::Loop::Check"},
        {"a::Uses::ForEach(std::function<void (a::Inst*)> const&) const", NULL},
        {"std::vector<int, std::allocator<int> >::at(unsigned long)", NULL},
    };

    for (size_t i = 0; i < SF_COUNT(names); i++) {
        const char *name = sf_plain_function_name(test_arena(), names[i][0]);

        assert_string_equal(name ? name : "none", names[i][1] ? names[i][1] : "none");
    }
}

TEST(a_sanitizers_frames_need_no_symbolizer)
{
    struct sf_named_stack stack =
        sf_name_stack(test_arena(), "    #0 0x4f in __asan_memcpy (/bin/opt+0x4f)\n"
                                    "    #1 0x5e in void a::f<int>(int, char) /src/f.cpp:12:3\n"
                                    "    #2 0x6d in main (/bin/opt+0x6d) (BuildId: 0a)\n");

    assert_string_equal(sf_join(test_arena(), &stack.functions, " "), "a::f main");
    assert_string_equal(stack.place, "/src/f.cpp:12:3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rare_operand_names_the_defect_under_any_operation),
        cmocka_unit_test(what_only_carries_the_value_does_not_count),
        cmocka_unit_test(other_operations_are_other_defects),
        cmocka_unit_test(callers_tell_crashes_apart_unless_a_computed_constant_is_at_fault),
        cmocka_unit_test(a_frame_is_named_by_the_function_that_a_maintainer_would_open),
        cmocka_unit_test(a_sanitizers_frames_need_no_symbolizer),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
