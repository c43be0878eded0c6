/* Each rule has a pair of programs that differ in one place: one is valid, and the other breaks that rule alone. */
#include "tests/ir/ir_test.h"

#include "core/ir/rules/rules.h"

#define MAIN(body) "function f0 () {; b0:; " body "; }"
#define WITH_VALUES(body) MAIN("%0:32 = undef; %1:32x2 = undef; %2:16 = undef; %3:8 = undef; " body)
#define WITH_ARRAY(body) "reg r0:32 length=2 global; reg r1:32x2 global; " WITH_VALUES(body)
#define WITH_VARIABLES(body)                                                                         \
    "type t0 = array f32, 2; type t1 = struct u32, t0; type t2 = image f32, 2d; type t3 = sampler; " \
    "var @0: f32x2 private; var @1: t0 private; var @2: t1 shared; var @3: t2 uniform; var @4: t3 "  \
    "uniform; " WITH_VALUES(body)
#define WITH_CALLEE(body) "function f1 (f32) -> u32; var @0: f32 private; var @1: u32 private; " MAIN(body)
#define IF(condition) "if " condition " {; b1:; } else {; b2:; }; b3:"
#define AFTER_IF(body) WITH_ARRAY(IF("%0") "; " body)
#define BODY(signature, declarations) "function f0 " signature " {; " declarations "; b0:; }"

/* In a program, ~this~that~ is `this` in the valid one and `that` in the other. */
static const struct {
    const char *rule, *program;
} pairs[] = {
    /* clang-format off */
    {"text.syntax",                   MAIN("%0:32 = ~undef~undefined~")},
    {"shader.entry",                  "entry f0; " BODY("(~~u32~)", "~~param @0: u32 parameter location=0~")},
    {"shader.entry",                  "entry ~f0~f1~; " MAIN("")},
    {"shader.workgroup-size",         "workgroup 4, ~1~0~, 1"},
    {"src.missing",                   WITH_VALUES("%4:32 = mov ~%0~null~")},
    {"src.missing",                   WITH_ARRAY("~r0~null~ = mov %0")},
    {"src.parent",                    WITH_VALUES("%4:32 = mov %0~~!parent~")},
    {"src.parent",                    WITH_VALUES(IF("%0~~!parent~"))},
    {"src.parent",                    WITH_ARRAY("r0~~!parent~ = mov %0")},
    {"ssa.index-range",               "limits values=~8~7~ registers=0; " MAIN("%7:32 = undef")},
    {"ssa.index-unique",              WITH_VALUES("%~4~3~:32 = undef")},
    {"ssa.parent",                    MAIN("%0:32~~!parent~ = undef")},
    {"ssa.components",                MAIN("%0:32x~4~5~ = undef")},
    {"ssa.components",                MAIN("%0:32x~1~0~ = undef; %1:32 = mov %0.x")},
    {"ssa.bit-size",                  MAIN("%0:~8~1~ = undef")},
    {"ssa.undefined",                 WITH_VALUES("%4:32 = mov %~0~9~")},
    {"ssa.foreign",                   WITH_VALUES("") "; function f1 () {; b1:; %8:32 = undef; %9:32 = mov %~8~0~; }"},
    {"ssa.dominance",                 WITH_VALUES("%4:32 = mov %~0~5~; %5:32 = undef")},
    {"ssa.dominance",                 WITH_VALUES("%4:32 = mov %~0~4~")},
    {"ssa.dominance",                 WITH_VALUES("if %0 {; b1:; %4:32 = undef; } else {; b2:; ~return~~; }; b3:; %5:32 = mov %4")},
    {"ssa.dominance",                 WITH_VALUES("if %~0~4~ {; b1:; %4:32 = undef; } else {; b2:; }; b3:")},
    {"ssa.dominance",                 WITH_VALUES("loop {; b1:; %4:32 = phi b0: %~0~5~, b1: %5; %5:32 = mov %4; }; b2:")},
    {"ssa.use-list",                  WITH_VALUES("%4:32 = mov %0~~!unlisted~")},
    {"ssa.use-list",                  MAIN("%0:32~~!stale_use~ = undef")},
    {"ssa.if-use-list",               WITH_VALUES(IF("%0~~!unlisted~"))},
    {"ssa.if-use-list",               MAIN("%0:32~~!stale_if_use~ = undef")},
    {"register.scope",                "reg r0:32 ~global~~"},
    {"register.scope",                BODY("()", "reg r0:32 ~~global~")},
    {"register.index-range",          "limits values=0 registers=~3~2~; reg r2:32 global"},
    {"register.index-unique",         "reg r0:32 global; reg r~1~0~:32 global"},
    {"register.components",           "reg r0:32x~4~5~ global"},
    {"register.bit-size",             "reg r0:~64~48~ global"},
    {"register.undeclared",           WITH_ARRAY("%4:32 = mov r~0~7~")},
    {"register.foreign",              WITH_ARRAY("r~0~2~ = mov %0") "; function f1 () {; reg r2:32; b1:; }"},
    {"register.offset",               WITH_ARRAY("r0[~1~2~] = mov %0")},
    {"register.offset",               WITH_ARRAY("%4:32x2 = mov r1[~0~1~]")},
    {"register.indirect-array",       WITH_ARRAY("%4:32 = mov r~0~1~[%0].x")},
    {"register.indirect-depth",       WITH_ARRAY("r0[r0[~1~%0~]] = mov %0")},
    {"register.use-list",             WITH_ARRAY("%4:32 = mov r0~~!unlisted~")},
    {"register.use-list",             "reg r0:32~~!stale_use~ global"},
    {"register.if-use-list",          WITH_ARRAY(IF("r0~~!unlisted~"))},
    {"register.if-use-list",          "reg r0:32~~!stale_if_use~ global"},
    {"register.def-list",             WITH_ARRAY("r0~~!unlisted~ = mov %0")},
    {"register.def-list",             "reg r0:32~~!stale_def~ global"},
    {"variable.index-unique",         "var @0: f32 private; var @~1~0~: f32 private"},
    {"variable.type",                 "var @0: ~f32~void~ private"},
    {"variable.mode",                 "var @0: f32 ~private~~"},
    {"variable.mode",                 "var @0: f32 private ~~shared~"},
    {"variable.scope",                "var @0: f32 ~private~local~"},
    {"variable.scope",                BODY("()", "var @0: f32 ~local~shared~")},
    {"variable.compact",              "type t0 = array f32~~x2~, 4; var @0: t0 output compact"},
    {"variable.compact",              "stage ~fragment~geometry~; type t0 = array f32, 4; var @0: t0 input compact"},
    {"variable.undeclared",           WITH_VARIABLES("%4:32x2 = load_var @~0~9~")},
    {"variable.foreign",              WITH_VARIABLES("store_var @~0~9~, %1") "; function f1 () {; var @9: f32x2 local; b1:; }"},
    {"deref.variable",                WITH_VARIABLES("store_var @~0~null~, %1")},
    {"deref.parent",                  WITH_VARIABLES("store_var @0~~!parent~, %1")},
    {"deref.kind",                    WITH_VARIABLES("store_var @1[1]~~!kind~, %0")},
    {"deref.root-type",               WITH_VARIABLES("store_var @0<~f32x2~u32x2~>, %1")},
    {"deref.element-type",            WITH_VARIABLES("store_var @1[%0]<~f32~u32~>, %0")},
    {"deref.element-type",            WITH_VARIABLES("store_var @2~.0~[0]~, %0")},
    {"deref.member-type",             WITH_VARIABLES("store_var @2.~0~2~, %0")},
    {"deref.member-type",             WITH_VARIABLES("store_var @2.0<~u32~f32~>, %0")},
    {"instr.kind",                    MAIN("%0:32 = undef~~!kind~")},
    {"instr.block",                   MAIN("%0:32 = undef~~!parent~")},
    {"instr.opcode",                  WITH_VALUES("%4:32 = alu(~0~999~) %0")},
    {"instr.opcode",                  MAIN("jump(~2~3~)")},
    {"instr.operand-count",           WITH_VALUES("%4:32 = iadd %0~, %0~~")},
    {"instr.operand-count",           WITH_VARIABLES("copy_var @0~, @0~~")},
    {"instr.destination",             WITH_VALUES("~%4:32 = ~~mov %0")},
    {"instr.destination",             MAIN("~~%0:32 = ~discard")},
    {"instr.destination",             WITH_ARRAY("~%4:32~r0~ = const 1")},
    {"alu.swizzle-range",             WITH_VALUES("%4:32 = mov %0.x~w~4~")},
    {"alu.swizzle-component",         WITH_VALUES("%4:32 = mov %1.~y~z~")},
    {"alu.swizzle-component",         WITH_VALUES("%4:32 = fdot~2~3~ %1, %1")},
    {"alu.swizzle-component",         "reg r0:32 global ~packed~~; " MAIN("%0:32 = mov r0.w")},
    {"alu.source-float-size",         WITH_VALUES("%4:32 = f2f32 %~2~3~")},
    {"alu.source-size",               WITH_VALUES("%4:16 = ishl %2, %~0~2~")},
    {"alu.unsized-match",             WITH_VALUES("%4:32 = ilt %0, %~0~2~")},
    {"alu.unsized-match",             WITH_VALUES("%4:~16~32~ = iadd %2, %2")},
    {"alu.write-mask",                WITH_ARRAY("r1 = mov %0.xxx write_mask=~2~4~")},
    {"alu.write-mask",                "reg r0:32 global ~packed~~; " WITH_VALUES("r0 = mov %1 write_mask=3")},
    {"alu.result-components",         WITH_VALUES("%4:32x~2~3~ = vec2 %0, %0")},
    {"alu.saturate",                  WITH_VALUES("%4:32 = ~f~i~add.sat %0, %0")},
    {"alu.result-float-size",         WITH_VALUES("%4:~16~8~ = fneg %2")},
    {"alu.result-size",               WITH_VALUES("%4:~32~16~ = feq %2, %2")},
    {"intrinsic.component-count",     WITH_VALUES("%4:32 = load_push_constant %0 components=~1~0~")},
    {"intrinsic.source-components",   WITH_VALUES("store_ssbo %0, %0, %~1~0~ components=2")},
    {"intrinsic.result-components",   WITH_VALUES("%4:32x~4~3~ = ballot %0")},
    {"intrinsic.bit-size",            WITH_VALUES("%4:32 = load_ubo %0, %~0~2~")},
    {"intrinsic.bit-size",            WITH_VARIABLES("%4:~32~16~x2 = load_var @0")},
    {"intrinsic.bit-size",            WITH_VARIABLES("store_var @1[0], %~0~2~")},
    {"intrinsic.variable-type",       WITH_VARIABLES("%4:32 = load_var @1~[0]~~")},
    {"intrinsic.variable-type",       WITH_VARIABLES("store_var @2~.0~~, %0")},
    {"intrinsic.variable-components", WITH_VARIABLES("store_var @0, %~1~0~")},
    {"intrinsic.read-only",           "var @0: f32 ~output~input~; " WITH_VALUES("store_var @0, %0")},
    {"intrinsic.read-only",           "var @0: f32 ~shared~storage~; " MAIN("copy_var @0, @0")},
    {"intrinsic.write-mask",          WITH_VARIABLES("store_var @0, %1 write_mask=~2~4~")},
    {"intrinsic.copy-type",           WITH_VARIABLES("copy_var @1, @2~.1~~")},
    {"intrinsic.image",               WITH_VARIABLES("%4:32x2 = image_size @~3~4~")},
    {"intrinsic.operation",           WITH_VALUES("%4:32 = reduce %0 combine=~imax~ilt~")},
    {"intrinsic.operation",           WITH_VALUES("%4:32 = ssbo_atomic %0, %0, %0, %0 atomic=~iadd~99~")},
    {"tex.duplicate-source",          WITH_VARIABLES("%4:32x4 = tex @3, coord: %1, ~offset~coord~: %1")},
    {"tex.missing-source",            WITH_VARIABLES("%4:32x4 = tex_lod @3, coord: %1~, lod: %0~~")},
    {"tex.deref-type",                WITH_VARIABLES("%4:32x4 = tex @3, @~4~3~, coord: %1")},
    {"tex.deref-type",                WITH_VARIABLES("%4:32 = tex_levels @~3~4~")},
    {"call.callee",                   WITH_CALLEE("call f~1~2~ @0 -> @1")},
    {"call.result",                   WITH_CALLEE("call f1 @0~ -> @1~~")},
    {"call.result",                   WITH_CALLEE("call f1 @0 -> @~1~0~")},
    {"call.argument-count",           WITH_CALLEE("call f1 @0~~, @0~ -> @1")},
    {"call.argument-type",            WITH_CALLEE("call f1 @~0~1~ -> @1")},
    {"call.recursion",                MAIN("call f1; call f1") "; function f1 () {; b1:; ~~call f0~; }"},
    {"phi.position",                  AFTER_IF("~~%5:32 = undef~; %4:32 = phi b1: %0, b2: %0")},
    {"phi.destination",               AFTER_IF("~%4:32~r0~ = phi b1: %0, b2: %0")},
    {"phi.source-count",              AFTER_IF("%4:32 = phi b1: %0~, b2: %0~~")},
    {"phi.predecessor",               AFTER_IF("%4:32 = phi b1: %0, b~2~0~: %0")},
    {"phi.source-value",              AFTER_IF("%4:32 = phi b1: %0, b2: ~%0~r0~")},
    {"phi.source-components",         AFTER_IF("%4:32 = phi b1: %0, b2: %~0~1~")},
    {"phi.source-bit-size",           AFTER_IF("%4:32 = phi b1: %0, b2: %~0~2~")},
    {"jump.position",                 MAIN("return; ~~discard~")},
    {"jump.outside-loop",             MAIN("~return~continue~")},
    {"jump.successor",                MAIN("loop {; b1: -> b~2~1~; break; }; b2:")},
    {"jump.successor",                MAIN("loop {; b1: -> b~1~2~; continue; }; b2:")},
    {"jump.successor",                MAIN("loop {; b1: -> end~~, b2~; return; }; b2:")},
    {"block.index-unique",            MAIN("loop {; b1:; }; b~2~1~:")},
    {"block.successor-missing",       "function f0 () {; b0: -> ~end~null~; }"},
    {"block.successor-repeated",      "function f0 () {; b0: -> end~~, end~; }"},
    {"block.successor",               MAIN("loop {; b1: -> b~1~2~; }; b2:")},
    {"block.successor",               "function f0 () {; b0: -> ~b1, b2~b2, b1~; %0:32 = undef; " IF("%0") "; }"},
    {"block.predecessor-missing",     MAIN("loop {; b1~~!unlisted~:; }; b2:")},
    {"block.predecessor-stale",       MAIN("loop {; b1~~!stale_predecessor~:; }; b2:")},
    {"tree.kind",                     MAIN("loop~~!kind~ {; b1:; }; b2:")},
    {"tree.parent",                   MAIN("loop {; b1~~!parent~:; }; b2:")},
    {"tree.empty-list",               MAIN("loop {; ~b1:~~; }; b2:")},
    {"tree.empty-list",               WITH_VALUES("if %0 {; b1:; } else {; ~b2:~~; }; b3:")},
    {"tree.empty-list",               "function f0 () {; ~b0:~~; }"},
    {"tree.alternation",              MAIN("loop {; b1:; }; ~b2:~~")},
    {"tree.alternation",              "function f0 () {; ~b0:~~; loop {; b1:; }; b2:; }"},
    {"tree.alternation",              MAIN("~~b1:~")},
    {"tree.condition",                WITH_VALUES(IF("%~0~2~"))},
    {"function.index-unique",         "function f0 (); function f~1~0~ ()"},
    {"function.body",                 "function f0 () {~~!parent~; b0:; }"},
    {"function.param-count",          BODY("(~~f32~)", "")},
    {"function.param-type",           BODY("(f32)", "param @0: ~f32~u32~ parameter location=0")},
    {"function.param-mode",           BODY("(f32)", "param @0: f32 ~parameter~local~ location=0")},
    {"function.param-mode",           BODY("() -> f32", "result @0: f32 ~parameter~local~")},
    {"function.param-location",       BODY("(f32)", "param @0: f32 parameter location=~0~1~")},
    {"function.param-location",       BODY("() -> f32", "result @0: f32 parameter ~~location=0~")},
    {"function.result",               BODY("() ~-> f32~~", "result @0: f32 parameter")},
    {"function.result",               BODY("() -> f32", "result @0: ~f32~f16~ parameter")},
    {"function.end-block",            MAIN("end:; ~~discard~")},
    {"function.end-block",            MAIN("end: ~~-> b0~")},
    /* clang-format on */
};

static struct sf_program variant(const char *program, bool broken)
{
    struct sf_text text = {.arena = test_arena()};
    unsigned part = 0;

    for (; *program; program++) {
        if (*program == '~')
            part = (part + 1) % 3;
        else if (part != (broken ? 1 : 2))
            sf_text_char(&text, *program);
    }
    return ir_program(sf_text_string(&text));
}

static void expect_only(struct sf_program program, const char *rule)
{
    struct sf_report report = test_check(program, "");

    test_expect(program, "", rule);
    sf_vec_for (diagnostic, &report.diagnostics) {
        if (strcmp(diagnostic->rule->id, rule) != 0)
            fail_msg("%s should be the only error in:\n%s", rule,
                     (const char *)sf_ir_annotate(test_arena(), program.bytes, &report).data);
    }
}

TEST(each_pair_differs_by_its_rule)
{
    for (size_t i = 0; i < SF_COUNT(pairs); i++) {
        ir_valid_shader(test_arena(), variant(pairs[i].program, false).bytes);
        expect_only(variant(pairs[i].program, true), sf_printf(test_arena(), "ir.%s", pairs[i].rule));
    }
}

TEST(breaches_survive_printing)
{
    for (size_t i = 0; i < SF_COUNT(pairs); i++) {
        struct sf_ir_shader *shader = sf_ir_parse(test_arena(), variant(pairs[i].program, true).bytes, NULL);

        if (!shader) {
            assert_string_equal(pairs[i].rule, "text.syntax");
            continue;
        }

        struct sf_program printed = {&sf_ir_format, sf_ir_print(test_arena(), shader)};

        expect_only(printed, sf_printf(test_arena(), "ir.%s", pairs[i].rule));
        assert_string_equal(sf_ir_print(test_arena(), sf_ir_parse(test_arena(), printed.bytes, NULL)).data,
                            printed.bytes.data);
    }
}

TEST(every_rule_has_a_pair)
{
    /* The later rules have theirs in test_nir_rules.c. */
    for (unsigned rule = 0; rule < SF_IR_FIRST_NIR_RULE; rule++) {
        bool found = rule == SF_IR_RULE_TEXT_MESA_NIR; /* never broken, only unsupported; see test_nir.c */

        for (size_t i = 0; i < SF_COUNT(pairs); i++)
            found |= strcmp(pairs[i].rule, sf_ir_rules[rule].id + strlen("ir.")) == 0;
        if (!found)
            fail_msg("%s has no test", sf_ir_rules[rule].id);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pair_differs_by_its_rule),
        cmocka_unit_test(breaches_survive_printing),
        cmocka_unit_test(every_rule_has_a_pair),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
