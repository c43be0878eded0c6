/* For each fault that a print of NIR can hold: a valid print, and a nearly identical one that breaks that rule alone,
 * on the line where they differ. `<a~b>` is `a` in the first and `b` in the second, and a semicolon ends a line. */
#include "tests/support/test.h"

#include "core/base/text.h"
#include "core/ir/rules/rules.h"
#include "reducers/reduce.h"

#define MAIN "decl_function main () (entrypoint);impl main {;"
#define VALUES                                                                                             \
    "32 %0 = load_const (0x00000001);1 %1 = ieq %0 (0x1), %0 (0x1);32x4 %2 = undefined;16 %3 = undefined;" \
    "32x8 %4 = undefined;"
#define ONE_BLOCK(code) MAIN "block b0: // preds:;" VALUES code ";// succs: b1;block b1:;}"
#define WITH_VARIABLES(code)                                                               \
    "decl_var shader_in INTERP_MODE_NONE none vec4 colour (VARYING_SLOT_VAR0.xyzw, 0, 0);" \
    "decl_var shared INTERP_MODE_NONE none uvec4[3][2] table;"                             \
    "decl_var uniform INTERP_MODE_NONE restrict sampler2D image (~0, 0, 0);" ONE_BLOCK(code)
#define ELEMENT                                                                                      \
    "32 %5 = deref_var &table (shared uvec4[3][2]);32 %6 = deref_array &(*%5)[1] (shared uvec4[2]);" \
    "32 %7 = deref_array &(*%6)[%0 (0x1)] (shared uvec4)  // &table[1][%0];"
#define REGISTER(length) "32 %5 = @decl_reg (num_components=4, num_array_elems=" length ", bit_size=32, divergent=1);"
#define DIAMOND(then, join)                                                                                   \
    MAIN "block b0:;" VALUES "if %1 {;block b1:;32 %5 = ineg %0;" then ";} else {;block b2:;};block b3:" join \
         ";block b4:;}"
#define LOOP(body, rest) MAIN "block b0:;" VALUES "loop {;block b1:;" body ";" rest "};block b3:;block b4:;}"
#define GOTOS(first, second, third) \
    MAIN "block b0:;" VALUES first ";block b1:;32 %5 = ineg %0;" second ";block b2:;" third ";goto b3;block b3:;}"
#define CALL(code) "decl_function f(u1 (32 a, 32x4 return);" ONE_BLOCK(code)

static const struct {
    const char *rule, *print;
} pairs[] = {
    {"text.syntax", ONE_BLOCK("32 %5 = iadd %0<,~> %0")},
    {"text.syntax", ONE_BLOCK("32 %5 = mov %2.<x~q>")},
    {"text.syntax", ONE_BLOCK("32 %5 = load_const (0x1) <// ~>32 %6 = ineg %5")},
    {"text.syntax", WITH_VARIABLES("32 %5 = deref_var &colour (shader_in vec4) <// ~>32x4 %6 = @load_deref (%5)")},
    {"ssa.undefined", ONE_BLOCK("32 %5 = ineg <%0~%9>")},
    {"ssa.undefined", ONE_BLOCK("32 %5 = @load_shared (<%0~%9>) (base=0)")},
    {"ssa.undefined", WITH_VARIABLES(ELEMENT "32 %8 = deref_array &(*%6)[<%0~%9>] (shared uvec4)")},
    {"ssa.index-unique", ONE_BLOCK("32 <%5~%0> = undefined")},
    {"ssa.components", ONE_BLOCK("<32x16~32x6> %5 = undefined")},
    {"ssa.components", ONE_BLOCK("<32x5~32x?\?> %5 = undefined")},
    {"ssa.bit-size", ONE_BLOCK("<1~2> %5 = undefined")},
    {"ssa.dominance", ONE_BLOCK("32 %5 = ineg <%0~%6>;32 %6 = undefined")},
    {"ssa.dominance", DIAMOND("", ";32 %6 = ineg <%0~%5>")},
    {"ssa.dominance", DIAMOND("", ";32 %6 = phi b1: %5, b2: <%0~%5>")},
    {"ssa.dominance", GOTOS("goto b1 if %1 else b2", "goto b2", "32 %6 = ineg <%0~%5>")},
    {"ssa.dominance", LOOP("32 %6 = ineg <%0~%5>", "} continue {;block b2:;32 %5 = ineg %6;")},
    {"instr.operand-count", ONE_BLOCK("32 %5 = iadd %0<, %0~>")},
    {"instr.operand-count", ONE_BLOCK("32x5 %5 = vec5 %0, %0, %0, %0, %0<~, %0>")},
    {"instr.operand-count", ONE_BLOCK("32 %5 = @load_ssbo (%0<, %0~>) (access=none)")},
    {"instr.operand-count", ONE_BLOCK("<32x2~32x3> %5 = load_const (0x00000001, 0x00000002) = (1, 2)")},
    {"instr.destination", ONE_BLOCK("<~32 %5 = >@terminate")},
    {"alu.swizzle-component", ONE_BLOCK("32 %5 = mov %4.<h~i>")},
    {"alu.swizzle-component", ONE_BLOCK("32x4 %5 = iadd %2, %0<.xxxx~>")},
    {"alu.swizzle-component", ONE_BLOCK("32 %5 = fdot3 %2.xyz, <%2~%0>.xyz")},
    {"alu.swizzle-length", ONE_BLOCK("32x2 %5 = mov %2.<xy~x>")},
    {"alu.swizzle-length", ONE_BLOCK("32 %5 = mov %2<.x~>")},
    {"alu.swizzle-length", ONE_BLOCK("32 %5 = fdph %2.xyz, %2<~.xyz>")},
    {"alu.source-size", ONE_BLOCK("32 %5 = bcsel <%1~%0>, %0, %0")},
    {"alu.source-float-size", ONE_BLOCK("32 %5 = f2i32 <%3~%1>")},
    {"alu.unsized-match", ONE_BLOCK("32 %5 = iadd.nuw %0, <%0~%3>")},
    {"alu.unsized-match", ONE_BLOCK("<1~32> %5 = iand %1, %1")},
    {"alu.result-size", ONE_BLOCK("<1~32> %5 = flt! %0 (0.000000), %0 (0.000000)")},
    {"alu.result-components", ONE_BLOCK("<32x3~32x2> %5 = vec3 %0, %2.w, %4.e")},
    {"alu.divergence", ONE_BLOCK("div 32 %5 = @load_subgroup_invocation;<div~con> 32 %6 = ineg %5")},
    {"alu.divergence", DIAMOND("", ";div 32 %6 = phi b1: %5, b2: %0;<div~con> 32 %7 = ineg %6")},
    {"intrinsic.source-components", ONE_BLOCK("32 %5 = @load_ssbo (%2, <%0~%2>)")},
    {"intrinsic.source-components", ONE_BLOCK("<32x4~32x2> %5 = @shuffle (%2, %0)")},
    {"intrinsic.result-components", ONE_BLOCK("<32x3~32x2> %5 = @load_local_invocation_id")},
    {"intrinsic.bit-size", ONE_BLOCK("<32~16> %5 = @shuffle (%0, %0)")},
    {"intrinsic.bit-size", ONE_BLOCK("<32~64> %5 = @load_subgroup_id")},
    {"intrinsic.bit-size", WITH_VARIABLES(ELEMENT "<32~16>x4 %8 = @load_deref (%7) (access=none)")},
    {"intrinsic.bit-size", ONE_BLOCK(REGISTER("0") "<32~16>x4 %6 = @load_reg (%5) (base=0)")},
    {"intrinsic.write-mask", ONE_BLOCK("@store_shared (%0, %0) (base=0, wrmask=<x~xy>)")},
    {"intrinsic.alignment", ONE_BLOCK("32 %5 = @load_shared (%0) (align_mul=<16~12>, align_offset=4)")},
    {"intrinsic.alignment", ONE_BLOCK("32 %5 = @load_shared (%0) (align_mul=<16~4>, align_offset=4)")},
    {"intrinsic.variable-type", WITH_VARIABLES(ELEMENT "32x4 %8 = @load_deref (<%7~%6>)")},
    {"intrinsic.variable-components", WITH_VARIABLES(ELEMENT "@store_deref (%7, <%2~%0>) (wrmask=x)")},
    {"intrinsic.variable-components", ONE_BLOCK(REGISTER("0") "@store_reg (<%2~%0>, %5) (base=0, wrmask=x)")},
    {"intrinsic.read-only", WITH_VARIABLES(ELEMENT "32 %8 = deref_var &colour (shader_in highp vec4);"
                                                   "@store_deref (<%7~%8>, %2) (wrmask=x)")},
    {"intrinsic.copy-type", WITH_VARIABLES(ELEMENT "@copy_deref (%7, <%7~%6>)")},
    {"intrinsic.image", WITH_VARIABLES(ELEMENT "32 %8 = deref_var &image (uniform sampler2D);"
                                               "32 %9 = @image_deref_samples (<%8~%7>)")},
    {"register.undeclared", ONE_BLOCK(REGISTER("0") "32x4 %6 = @load_reg (<%5~%0>) (base=0)")},
    {"register.offset", ONE_BLOCK(REGISTER("3") "32x4 %6 = @load_reg (%5) (base=<2~3>)")},
    {"register.indirect-array", ONE_BLOCK(REGISTER("0") "32x4 %6 = @load_reg<~_indirect> (%5<~, %0>) (base=0)")},
    {"register.components", ONE_BLOCK("32 %5 = @decl_reg (num_components=<8~7>, num_array_elems=0, bit_size=1)")},
    {"register.bit-size", ONE_BLOCK("32 %5 = @decl_reg (num_components=1, num_array_elems=0, bit_size=<1~4>)")},
    {"variable.undeclared", WITH_VARIABLES("32 %5 = deref_var &<table~chair> (shared uvec4[3][2])")},
    {"variable.foreign", "decl_function f ();impl f {;decl_var  INTERP_MODE_NONE none int i;block b0:;block b1:;};" MAIN
                         "decl_var  INTERP_MODE_NONE none int j;block b0:;"
                         "32 %0 = deref_var &<j~i> (function_temp int);block b1:;}"},
    {"deref.variable", WITH_VARIABLES(ELEMENT "32x4 %8 = @load_deref (<%7~%0>)")},
    {"deref.root-type", WITH_VARIABLES("32 %5 = deref_var &colour (shader_in <vec4~vec3>)")},
    {"deref.element-type", WITH_VARIABLES(ELEMENT "32 %8 = deref_array &(*%5)[0] (shared uvec4[<2~3>]#7)")},
    {"deref.element-type",
     ONE_BLOCK("32 %5 = deref_cast (mat2x3x16a0BRM *)%0 (0x1) (ubo mat2x3x16a0BRM)  (ptr_stride=0);"
               "32 %6 = deref_array &(*%5)[0] (ubo <vec3~vec2>x16a0B)  (in bounds)")},
    {"deref.member-type", ONE_BLOCK("32 %5 = deref_cast (Light *)%0 (ubo Light);"
                                    "32 %6 = deref_struct &%5->colour (ubo vec4);"
                                    "32 %7 = deref_struct &<%5~%6>->range (ubo float)")},
    {"deref.mode", WITH_VARIABLES("32 %5 = deref_var &colour (<shader_in~shared> vec4)")},
    {"deref.mode", WITH_VARIABLES(ELEMENT "32 %8 = deref_array &(*%6)[0] (<shared~ssbo> uvec4)")},
    {"deref.pointer", WITH_VARIABLES(ELEMENT "<32~64> %8 = deref_array &(*%6)[0] (shared uvec4)")},
    {"deref.pointer", WITH_VARIABLES(ELEMENT "32 %8 = deref_array &(*%6)[<%0~%3>] (shared uvec4)")},
    {"tex.duplicate-source",
     ONE_BLOCK("32x4 %5 = (float32)tex %2 (coord), %0 (0x1) (<offset~coord>), 0 (texture), 2D")},
    {"tex.missing-source", ONE_BLOCK("32x4 %5 = (float32)txb %2 (coord), <%0 (bias), ~>0 (texture)")},
    {"tex.shape", ONE_BLOCK("32x4 %5 = (<float32~float16>)txl %2 (coord), %0 (lod)")},
    {"tex.shape", ONE_BLOCK("32x4 %5 = (float32)txl %2 (coord), <%0~%2> (lod)")},
    {"tex.deref-type", WITH_VARIABLES(ELEMENT "32 %8 = deref_var &image (uniform sampler2D);"
                                              "32 %9 = (int32)query_levels <%8~%7> (texture_deref)")},
    {"call.callee", CALL("call <f~g>(u1 a %0, %2")},
    {"call.argument-count", CALL("call f(u1 a %0<, %2~>")},
    {"call.argument-type", CALL("call f(u1 a <%0~%3>, %2")},
    {"call.recursion", CALL("call <f(u1 %0, %2~main>")},
    {"phi.position", DIAMOND("", ";32 %6 = <phi b1: %0, b2: %0~undefined>;32 %7 = phi b1: %5, b2: <%0~%0>")},
    {"phi.source-count", DIAMOND("", ";32 %6 = phi b1: %5<, b2: %0~>")},
    {"phi.source-count", DIAMOND("return", ";32 %6 = phi <~b1: %5, >b2: %0")},
    {"phi.predecessor", DIAMOND("", ";32 %6 = phi b1: %5, <b2~b0>: %0")},
    {"phi.predecessor", MAIN "block b0:;" VALUES "loop {;block b1:;32 %5 = phi b0: %0, <b2~b1>: %5;"
                             "} continue {;block b2:;};block b3:;block b4:;}"},
    {"phi.source-components", DIAMOND("", ";32 %6 = phi b1: %5, b2: <%0~%2>")},
    {"phi.source-bit-size", DIAMOND("", ";32 %6 = phi b1: %5, b2: <%0~%1>")},
    {"jump.position", LOOP("<32 %5 = undefined~break>;32 %6 = undefined", "")},
    {"jump.outside-loop", DIAMOND("<halt~break>", "")},
    {"jump.outside-loop", LOOP("continue", "} continue {;block b2:;<32 %5 = undefined~continue>;")},
    {"jump.successor", LOOP("break;// succs: <b3~b1>", "")},
    {"jump.successor", LOOP("continue;// succs: <b2~b1>", "} continue {;block b2:;")},
    {"jump.successor", GOTOS("goto b1 if %1 else b2;// succs: <b2 b1~b1 b2>", "goto b2", "")},
    {"jump.goto", GOTOS("goto b1", "goto <b2~b7>", "")},
    {"jump.goto", GOTOS("goto b1", "goto <b2~b0>", "")},
    {"jump.goto", DIAMOND("<return~goto b4>", "")},
    {"block.index-unique", MAIN "block b0:;" VALUES "loop {;block b1:;};block <b2~b1>:;block b3:;}"},
    {"block.index-unique", MAIN "block <b0~b1>:;block b1:;}"},
    {"block.successor", DIAMOND("// succs: <b3~b2>", " // preds: b1 b2")},
    {"block.successor", DIAMOND("// succs: <b3~b99>", " // preds: b1 b2")},
    {"block.successor-missing", DIAMOND("// succs:< b3~>", "")},
    {"block.successor-repeated", DIAMOND("// succs: b3<~ b3>", "")},
    {"block.predecessor-missing", DIAMOND("", " // preds: <b1 ~>b2, succs: b4")},
    {"block.predecessor-stale", DIAMOND("", " // preds: <~b0 >b1 b2, succs: b4")},
    {"tree.alternation", DIAMOND("<~block b7:>", "")},
    {"tree.empty-list", MAIN "block b0:;loop {<;block b1:~>;};block b2:;block b3:;}"},
    {"tree.condition",
     MAIN "block b0:;" VALUES "if <%1~%0>  // flatten {;block b1:;} else {;block b2:;};block b3:;block b4:;}"},
    {"tree.condition", GOTOS("1x2 %6 = undefined;goto b1 if <%1~%6> else b2", "goto b2", "")},
    {"function.end-block", MAIN "block b0:;block b1:<~;32 %0 = undefined>;}"},
};

/* `*line` becomes that of the last choice. */
static struct sf_program variant(const char *source, bool broken, uint32_t *line)
{
    struct sf_text text = {.arena = test_arena()};
    uint32_t lines = 2;
    char side = 0;

    sf_text_add(&text, "shader: MESA_SHADER_COMPUTE\n");
    for (const char *at = source; *at; at++) {
        bool is_choice = *at == '<' || (side && (*at == '~' || *at == '>'));

        if (*at == '<')
            *line = lines;
        if (is_choice) {
            side = (char)(*at == '>' ? 0 : *at);
        } else if (side != (broken ? '<' : '~')) {
            sf_text_char(&text, (char)(*at == ';' ? '\n' : *at));
            lines += *at == ';';
        }
    }
    return (struct sf_program){&sf_nir_format, sf_text_bytes(&text)};
}

static const struct sf_rule *rule_of(size_t pair)
{
    return sf_format_rule(&sf_ir_format, sf_printf(test_arena(), "ir.%s", pairs[pair].rule));
}

TEST(each_pair_differs_by_its_rule_on_its_line)
{
    for (size_t i = 0; i < SF_COUNT(pairs); i++) {
        uint32_t line;
        struct sf_program good = variant(pairs[i].print, false, &line), bad = variant(pairs[i].print, true, &line);
        struct sf_report report = test_check(good, "");

        if (report.diagnostics.count)
            fail_msg("%s\nin what should be valid:\n%s", test_describe(&report), good.bytes.data);
        report = test_check(bad, "");

        bool alone = report.error_count > 0;

        sf_vec_for (diagnostic, &report.diagnostics)
            alone &= diagnostic->rule == rule_of(i) && diagnostic->line == line;
        if (!alone)
            fail_msg("%s\nin place of only %s on line %u of:\n%s", test_describe(&report), pairs[i].rule, line,
                     bad.bytes.data);
    }
}

TEST(each_fault_reduces_to_a_few_instructions)
{
    struct sf_options options = test_options("");

    for (size_t i = 0; i < SF_COUNT(pairs); i++) {
        uint32_t line;
        struct sf_reduce_result result = sf_reduce(test_arena(), variant(pairs[i].print, true, &line),
                                                   &(struct sf_reduce_request){&options, rule_of(i)});

        test_expect(result.program, "", rule_of(i)->id);
        if (result.instructions > 7)
            fail_msg("%s reduced only to:\n%s", pairs[i].rule, result.program.bytes.data);
    }
}

TEST(every_rule_of_nir_alone_has_a_pair)
{
    for (unsigned rule = SF_IR_FIRST_NIR_RULE; rule < SF_IR_RULE_COUNT; rule++) {
        bool found = false;

        for (size_t i = 0; i < SF_COUNT(pairs); i++)
            found |= rule_of(i) == &sf_ir_rules[rule];
        if (!found)
            fail_msg("%s has no test", sf_ir_rules[rule].id);
    }
}

TEST(what_is_unknown_is_unsupported_until_a_rule_is_broken)
{
    static const char *const prints[] = {
        ONE_BLOCK("32 %5 = fnew %0, <%2.w~%9>"),
        ONE_BLOCK("32 %5 = fnew %0, <%2.w~%0.y>"),
        ONE_BLOCK("32 %5 = @new_thing (<%0~%5>) (base=1)"),
        ONE_BLOCK("32 %5 = (float32)txnew <%0~%9> (coord)"),
        ONE_BLOCK("new_call f <%0~%9>"),
        ONE_BLOCK("32 %5 = @load_scalar_arg_amd (<%0~%9>) (base=1)"),
        ONE_BLOCK("32 %5 = deref_cast (f4vec2 *)%0 (ssbo f4vec2);32 %6 = @load_deref (%5);32 %7 = mov <%6~%9>"),
    };

    for (size_t i = 0; i < SF_COUNT(prints); i++) {
        uint32_t line;
        struct sf_report good = test_check(variant(prints[i], false, &line), "");
        struct sf_report bad = test_check(variant(prints[i], true, &line), "");

        assert_int_equal(sf_report_verdict(&good), SF_UNSUPPORTED);
        assert_int_equal(sf_report_verdict(&bad), SF_INVALID);
    }
}

TEST(what_drivers_really_print_is_no_fault)
{
    static const char *const prints[] = {
        /* Lowered Booleans. */
        MAIN
        "block b0:;32 %0 = undefined;32 %1 = ieq32 %0, %0;if %1 {;block b1:;} else {;block b2:;};block b3:;block b4:;}",
        /* Marks that are out of date, and NVK's phis. */
        "divergence_analysis_run: true;" ONE_BLOCK("div 32 %5 = ineg %0;con 32 %6 = ineg %5"),
        GOTOS("goto b1", "goto b2", "div 32 %6 = phi b1: %0;con 32 %7 = ineg %6"),
        /* An output that the printer leaves out. */
        ONE_BLOCK("32 %5 = deref_var &second (shader_out vec4)"),
        /* Forms of one intrinsic from two releases. */
        ONE_BLOCK("@emit_vertex_with_counter (%0, %0);@emit_vertex_with_counter (%0, %0, %0, %0)"),
        /* Names from debug information, and any text as a name. */
        ONE_BLOCK("32x4 %5.xy = mov %2;32 %6.n = iadd %5.xy.w, %0 (0x1)"),
        "decl_var shared INTERP_MODE_NONE none my type[2] a %1 b;decl_var shared INTERP_MODE_NONE none int "
        "b;" ONE_BLOCK("32 %5 = deref_var &a %1 b (shared my type[2]);32 %6 = deref_var &b (shared int)"),
    };

    for (size_t i = 0; i < SF_COUNT(prints); i++) {
        uint32_t line;

        test_expect(variant(prints[i], false, &line), "", NULL);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pair_differs_by_its_rule_on_its_line),
        cmocka_unit_test(each_fault_reduces_to_a_few_instructions),
        cmocka_unit_test(every_rule_of_nir_alone_has_a_pair),
        cmocka_unit_test(what_is_unknown_is_unsupported_until_a_rule_is_broken),
        cmocka_unit_test(what_drivers_really_print_is_no_fault),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
