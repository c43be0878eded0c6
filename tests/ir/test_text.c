/* The text form: what it reads, what it refuses, and how errors are shown in it. */
#include "tests/ir/ir_test.h"

#include "core/ir/edit.h"

static const char everything[] = "shadefray-ir 1\n"
                                 "stage fragment\n"
                                 "workgroup 2, 3, 4\n"
                                 "floats preserve_specials 16 64\n"
                                 "entry f1\n"
                                 "type t0 = matrix f16x3, 2\n"
                                 "type t1 = array b32, 0\n"
                                 "type t2 = struct t0, t1\n"
                                 "type t3 = image i32, cube arrayed combined\n"
                                 "type t4 = struct\n"
                                 "var @0 \"a \\22b\\22 // \\c3\\a9\": t2 input patch location=3 component=1\n"
                                 "var @1: t3 uniform set=0 binding=7\n"
                                 "reg r0:16x2 length=3 global packed\n"
                                 "\n"
                                 "function f0 (t4) -> u8\n"
                                 "\n"
                                 "function f1 \"main\" () {\n"
                                 "  var @2: t4 local\n"
                                 "  var @3: u8 local\n"
                                 "b0:\n"
                                 "  %0:32x2 = const 1, 0xffffffff\n"
                                 "  %1:16x3 = load_var @0.0[1 + %0]\n"
                                 "  r0[%0] = fmul.sat.exact %1.zyxx, r0[2].xyzw write_mask=10\n"
                                 "  %2:32x4 = tex_lod @1, coord: %0, lod: %0\n"
                                 "  call f0 @2 -> @3\n"
                                 "  loop {\n"
                                 "    b1:\n"
                                 "      %3:32x2 = phi b0: %0, b4: %3\n"
                                 "      if %3 {\n"
                                 "        b2:\n"
                                 "          break\n"
                                 "      } else {\n"
                                 "        b3:\n"
                                 "      }\n"
                                 "    b4:\n"
                                 "      %4:32 = ssbo_atomic %0, %0, %0, %0 set=1 binding=2 atomic=umax memory_scope=1\n"
                                 "  }\n"
                                 "b5:\n"
                                 "}\n";

static struct sf_report check(const char *text)
{
    return test_check((struct sf_program){&sf_ir_format, sf_bytes_of(text)}, "");
}

TEST(text_round_trips)
{
    struct sf_ir_shader *shader = ir_valid_shader(test_arena(), sf_bytes_of(everything));

    assert_string_equal(shader->variables.data[0]->name, "a \"b\" // \xc3\xa9");
    assert_string_equal(sf_ir_print(test_arena(), shader).data, everything);
    assert_int_equal(sf_ir_format.count_instructions(test_arena(), sf_bytes_of(everything)), 10);
}

TEST(spacing_and_comments_do_not_matter)
{
    const char *loose = "\n// note\n\tshadefray-ir\t1 \n\nfunction f7(){ // why\nb3 :\t\n%9 : 32=const 0x10  \n}";
    struct sf_ir_shader *shader = ir_valid_shader(test_arena(), sf_bytes_of(loose));

    assert_true(sf_ir_format.recognise_text(sf_bytes_of(loose)));
    sf_ir_renumber(shader);
    assert_string_equal(sf_ir_print(test_arena(), shader).data,
                        "shadefray-ir 1\nstage compute\n\nfunction f0 () {\nb0:\n  %0:32 = const 16\n}\n");
}

TEST(a_newer_version_is_an_error_not_a_verdict)
{
    struct sf_report report = check("shadefray-ir 2\nwho knows\n");

    assert_int_equal(sf_report_verdict(&report), SF_ERROR);
    assert_contains(report.error, "version 2");
}

/* Otherwise a syntax error would reduce to an empty file. */
TEST(text_with_no_version_line_breaks_no_rule)
{
    struct sf_report report = check("");

    assert_int_equal(report.error_count, 0);
    assert_contains(report.error, "not SSA IR");
}

TEST(syntax_errors_say_what_was_expected)
{
    static const char *const cases[][2] = {
        {"var @0: f8 private", "a type"},
        {"var @0: t0 private", "declared above"},
        {"var @99999999999: f32", "a smaller number"},
        {"var @0 \"open: f32", "`\"`"},
        {"type t0 = sampler; type t0 = sampler", "not taken"},
        {"function f0 () {; discard; }", "a block label"},
        {"function f0 () {; b0:; %0:8 = const 256; }", "a smaller number"},
        {"function f0 () {; b0:; %0:8x2 = const 1; }", "each component"},
        {"function f0 () {; b0:; discard set=1; }", "a setting of this intrinsic, but found `set=1`"},
        {"function f0 () {; b0:; if null {; }; }", "`else {`"},
        {"function f0 () {; b0:", "`}`"},
    };

    for (size_t i = 0; i < SF_COUNT(cases); i++) {
        struct sf_report report = test_check(ir_program(cases[i][0]), "");

        assert_int_equal(report.diagnostics.count, 1);
        assert_string_equal(report.diagnostics.data[0].rule->id, "ir.text.syntax");
        assert_contains(report.diagnostics.data[0].message, cases[i][1]);
    }
}

TEST(every_error_stands_under_its_instruction)
{
    struct sf_program program = ir_program("function f0 () {;b0:;  %0:16 = mov %7;  %1:24 = undef;}");
    struct sf_report report = test_check(program, "");

    assert_string_equal(report.diagnostics.data[0].where, "line 4");
    assert_string_equal(report.diagnostics.data[0].excerpt, "%0:16 = mov %7");
    assert_contains((const char *)sf_ir_annotate(test_arena(), program.bytes, &report).data,
                    "  %0:16 = mov %7\n"
                    "  // ^ error: %7 is not defined [ir.ssa.undefined]\n"
                    "  %1:24 = undef\n"
                    "  // ^ error: %1 has 24 bits, but may have 8, 16, 32 or 64 [ir.ssa.bit-size]\n"
                    "}\n");
}

static const char *nested_loops(unsigned depth)
{
    struct sf_text text = {.arena = test_arena()};

    sf_text_add(&text, "shadefray-ir 1\nfunction f0 () {\nb0:\n");
    for (unsigned i = 1; i <= 2 * depth; i++)
        sf_text_printf(&text, i <= depth ? "loop {\nb%u:\n" : "}\nb%u:\n", i);
    sf_text_add(&text, "}\n");
    return sf_text_string(&text);
}

TEST(nesting_is_limited)
{
    assert_int_equal(check(nested_loops(SF_IR_MAX_DEPTH)).error_count, 0);
    assert_contains(check(nested_loops(SF_IR_MAX_DEPTH + 1)).diagnostics.data[0].message, "less deeply nested");
}

/* Whatever can still be read must print as text that reads the same. */
TEST(cut_and_gapped_text_is_handled)
{
    struct sf_arena work = {.heap = test_arena()->heap};
    size_t size = strlen(everything);

    for (size_t at = 0; at < size; at++, sf_arena_reset(&work)) {
        const char *gapped = sf_printf(&work, "%.*s%s", (int)at, everything, everything + at + 1);
        struct sf_ir_shader *shader = sf_ir_parse(&work, sf_bytes_of(gapped), NULL);
        struct sf_report report = {.arena = &work};

        sf_ir_read_valid(&work, (struct sf_bytes){(const uint8_t *)everything, at}, &report);
        sf_ir_read_valid(&work, sf_bytes_of(gapped), &report);
        if (shader) {
            struct sf_bytes printed = sf_ir_print(&work, shader);

            assert_string_equal(sf_ir_print(&work, sf_ir_parse(&work, printed, NULL)).data, printed.data);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_round_trips),
        cmocka_unit_test(spacing_and_comments_do_not_matter),
        cmocka_unit_test(a_newer_version_is_an_error_not_a_verdict),
        cmocka_unit_test(text_with_no_version_line_breaks_no_rule),
        cmocka_unit_test(syntax_errors_say_what_was_expected),
        cmocka_unit_test(every_error_stands_under_its_instruction),
        cmocka_unit_test(nesting_is_limited),
        cmocka_unit_test(cut_and_gapped_text_is_handled),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
