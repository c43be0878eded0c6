/* Reading ACO's dumps out of logs, and writing them back as text and as assembly. */
#include "tests/support/test.h"

#include "core/formats.h"
#include "core/gpu/amdgcn.h"
#include "core/gpu/check.h"

static struct sf_report check(const char *text, const char *options)
{
    return test_check((struct sf_program){&sf_gpu_format, sf_bytes_of(text)}, options);
}

static void expect(const char *text, const char *options, const char *rule)
{
    test_expect((struct sf_program){&sf_gpu_format, sf_bytes_of(text)}, options, rule);
}

static struct sf_gpu_file read_text(const char *text, const char *words)
{
    struct sf_options options = test_options(words);

    return sf_gpu_read(test_arena(), sf_bytes_of(text), &options);
}

static const char log_text[] = "radv: warning\n"
                               "shader: MESA_SHADER_COMPUTE\n"
                               "\tvec1 32 ssa_0 = load_const (0x00000000)\n"
                               "After Spilling:\n"
                               "ACO shader stage: compute_cs\n"
                               "BB0\n"
                               "/* logical preds: / linear preds: / kind: uniform, top-level, */\n"
                               "\tlive out: %1\n"
                               "\tdemand: 1 vgpr, 2 sgpr\n"
                               "\t(  0 vgpr,   2 sgpr)    s1: %1:s[0],  s1: %2:s[1] = p_startpgm\n"
                               "\t(  1 vgpr,   0 sgpr)    v1: (kill)%3 = v_add_f32 (kill)%1, (kill)%2\n"
                               "\n"
                               "/* constant data */\n"
                               "[000000] 3f800000 00000001\n"
                               "\n"
                               "After RA:\n"
                               "BB0\n"
                               "\ts_endpgm  \n"
                               "\n"
                               "disasm:\n"
                               "BB0:\n"
                               "\tv_mov_b32_e32 v0, 0 ; 7e000280\n"
                               "\ts_endpgm ; bf810000";

TEST(programs_are_picked_out_of_a_log)
{
    struct sf_gpu_file file = read_text(log_text, "--gfx 10");
    struct sf_report report = check(log_text, "--gfx 9");

    assert_true(sf_gpu_format.recognise_text(sf_bytes_of(log_text)));
    assert_int_equal(file.programs.count, 2);
    assert_int_equal(file.programs.data[0].phase, SF_GPU_PHASE_SPILLED);
    assert_int_equal(sf_gpu_format.count_instructions(test_arena(), sf_bytes_of(log_text)), 3);
    expect(log_text, "--gfx 10", NULL);
    assert_int_equal(report.diagnostics.count, 1);
    assert_int_equal(report.diagnostics.data[0].line, 11);
    assert_string_equal(report.diagnostics.data[0].message, "reads 2 scalar values, but GFX9 allows 1");
}

TEST(other_text_is_not_recognised)
{
    assert_false(sf_gpu_format.recognise_text(sf_bytes_of("OpCapability Shader\n")));
    assert_false(sf_gpu_format.recognise_text(sf_bytes_of("%1 = OpTypeVoid\n")));
    assert_false(sf_gpu_format.recognise_text(sf_bytes_of("notes\ns_endpgm\n")));
    assert_true(sf_gpu_format.recognise_text(sf_bytes_of("// a note\nv1: %0:v[0] = v_mov_b32 0")));
}

TEST(a_dimension_is_a_modifier_even_with_no_operand_before_it)
{
    expect("BB0\n\ts2: %1 = s_memtime 1d\n", "--gfx 7", "gpu.modifier.format");
    expect("BB0\n\ts2: %1 = s_memtime 2darray\n", "--gfx 7", "gpu.modifier.format");
    expect("BB0\n\ts1: %1 = s_mov_b32 2\n", "--gfx 7", NULL);
}

TEST(nothing_inside_a_program_is_skipped)
{
    expect("BB0\n\ts_nop imm:0\nsome words\n\ts_endpgm\n", "--gfx 9", "gpu.text.syntax");
    expect("BB0\n\ts_nop imm:0\n\t?!\n", "--gfx 9", "gpu.text.syntax");
    expect("BB0\n\ts_nop imm:0\n\n\tv1: %1 = s_mov_b32 0\n", "--gfx 9", "gpu.salu.definition-type");
    expect("BB0\n/* logical preds: BB, / linear preds: */\n", "--gfx 9", "gpu.text.syntax");
    expect("After RA:\n", "--gfx 9", "gpu.text.syntax");
    expect("BB0\n\ts_endpgm\nthe run ends here\n", "--gfx 9", NULL);
}

TEST(instructions_after_other_text_are_still_read)
{
    static const char *const interruptions[] = {"[app] frame 1\n\n", "\n[app] frame 1\n", "\none\n\ntwo\n\n",
                                                "disasm:\n", "[12] "};

    for (size_t i = 0; i < SF_COUNT(interruptions); i++) {
        struct sf_report report =
            check(sf_printf(test_arena(), "BB0\n\ts_nop\n%s\tv1: %%1 = s_mov_b32 0\n", interruptions[i]), "--gfx 9");

        assert_true(sf_report_breaks(&report, &sf_gpu_rules[SF_GPU_RULE_TEXT_SYNTAX]));
        assert_int_equal(sf_report_breaks(&report, &sf_gpu_rules[SF_GPU_RULE_SALU_DEFINITION_TYPE]),
                         strchr(interruptions[i], '\n') != NULL);
    }
    expect("BB0\n\ts_nop\nlog\n\nlog:\tv1: %1 = v_mov_b32 0\n", "--gfx 9", "gpu.text.syntax");
    expect("BB0\n\ts_nop\n\nACO ERROR:\n    in BB0:\n v1: %1 = s_mov_b32 0\n", "--gfx 9", NULL);
    expect("BB0\n\ts_nop\nBB1\n/* logical preds: BB9 / linear", "--gfx 9", "gpu.text.syntax");
    expect("BB0\n\ts_nop\nlog\n\n\tp_something_new\n", "--gfx 9", "gpu.text.syntax");
    expect("\tv1: %1 = s_mov_b32 0\n\nAfter RA:\nBB0\n\ts_endpgm\n", "--gfx 9", "gpu.salu.definition-type");
    expect("BB0\n\ts_nop\n\xe2\x80\x83s_endpgm\n", "--gfx 9", "gpu.text.syntax");
}

TEST(no_break_spaces_are_spaces)
{
    struct sf_options options = test_options("--gfx 9");
    struct sf_report report = {.arena = test_arena()};
    struct sf_input input;

    assert_true(
        sf_input_read(sf_bytes_of("BB0\n\xc2\xa0\xc2\xa0v1:\xc2\xa0%1 = s_mov_b32 0\n"), &options, &input, &report));
    test_expect(input.program, "--gfx 9", "gpu.salu.definition-type");
}

TEST(the_target_comes_from_the_options_or_the_header)
{
    const char *two_targets = ".aco version=1 gfx=10.3 wave=32\nBB0\ns0 = v_cmp_lt_f32 v0, v1\n"
                              ".aco gfx=9\nBB0\ns[0:1] = v_cmp_lt_f32 v0, v1\n";

    expect(two_targets, "", NULL);
    expect(two_targets, "--wave 64", "gpu.definition.size");
    expect(".aco gfx=9\nv0 = v_add_u32 v0, v1", "--gfx 8", "gpu.opcode.generation");
    assert_contains(check("s_endpgm", "").error, "--gfx");
    assert_contains(check(".aco gfx=9", "").error, "no ACO program");
    assert_contains(check(".aco version=2 colour=red\ns_endpgm", "--gfx 9").error, "version 2");
    assert_contains(check(".aco gfx=5\ns_endpgm", "").error, "GFX level");
    assert_contains(check(".aco wave=16\ns_endpgm", "--gfx 9").error, "32 or 64");
}

TEST(what_has_no_rules_is_unsupported)
{
    static const char *const texts[] = {
        ".aco gfx=9\nv1: %1 = p_something_new 0\nv1: %2 = v_mov_b32 %1",
        ".aco gfx=9\nv0 = v_mov_b32 v1 something_new",
    };

    for (size_t i = 0; i < SF_COUNT(texts); i++) {
        struct sf_report report = check(texts[i], "");

        assert_int_equal(sf_report_verdict(&report), SF_UNSUPPORTED);
    }
}

TEST(the_habits_of_each_release_are_read)
{
    expect("After Instruction Selection:\nBB0\n\t s2: %1 = p_branch\nBB1\n"
           "/* logical preds: BB0, / linear preds: BB0, / kind: */\n\t s1: %2 = p_phi 0",
           "--gfx 9", NULL);
    expect("v1: %1 = v_mbcnt_hi_u32_b32_e64 %0:s[127], 0\ns1: %0:exec,  s1: %2:scc = s_wqm_b32 %0:exec", "--gfx 10",
           NULL);
    expect("v1: %1,  s2: %2 = v_sub_co_u32_e64 0, 1\nv1: %3 = v_cndmask_b32 0, 1, %2", "--gfx 10 --wave 32", NULL);
    expect("s1: %1:scc = s_cmp_lg_u32 0, 1\ns2: %2,  s1: %3:scc = s_or_b64 0, %1:scc", "--gfx 6", NULL);
    expect("s1: %1:scc = s_bitcmp0_b32 %0:s[0-3], 15\ns1: %0:null = s_waitcnt_vscnt imm:0", "--gfx 11", NULL);
    expect("s4: %1:s[104-107] = p_create_vector 0, 0, 0, 0", "--gfx 10", NULL);
    expect("v1: (SzInfNaNPreserve)%1 = v_mov_b32 0 // a comment\n"
           "v1: %2 = image_load %0:s[0-7],  s4: undef,  v1: undef, ((lateKill)%1, (vectorAligned)%1) 2d",
           "--gfx 11", NULL);
    expect("v1: (no-contract)(no-reassoc)%1 = v_mov_b32 0\nbuffer_store_dword s[0:3], %1, 0, %1 offen disable_wqm",
           "--gfx 9", NULL);
    expect("BB0\nBB1\n/* logical preds: / linear preds: BB0, */\np_logical_start\np_logical_end", "--gfx 9", NULL);
    expect("BB0\n\tp_parallelcopy\n\t   v1: %1:v[0] = 0\n\t   s1: %2:s[0] = %0:v[1]\n", "--gfx 9",
           "gpu.parallelcopy.type");
    expect("After lowering to hw instructions:\nBB0\n\t v1: %0:v[0] = v_mov_b32 %7:v[1]\n"
           "BB4\n\ts_waitcnt vmcnt(0) lgkmcnt(0)\n\ts_sendmsg %0:m0 sendmsg(gs, cut, emit, 0)",
           "--gfx 9", NULL);
}

TEST(instructions_are_written_as_they_were_read)
{
    static const char *const lines[] = {
        "v1: (precise)%1:v[3] = v_fma_f32 -|(kill)%2:v[0]|, neg(1.0), 0x3e800000 clamp *0.5",
        "v2b: %1:v[3][16:32] = v_fma_mixhi_f16 hi(%2:v[1]), neg(lo(0)), 1/(2*PI)",
        "v1: %1 = v_pk_add_f16 %2.yx*[-1,1], -0.5.xx*[-1,-1]",
        "v2: %1 = p_create_vector 0x05, 0xff, 0x0050, -16",
        "s1: %1:vcc_hi,  s1: %2:scc,  s1: %0:exec_lo = s_and_saveexec_b32 s1: %0:vcc, %0:exec_lo",
        "p_cbranch_z %3:scc BB12, BB3 rarely_taken",
        "s_sendmsg %1:m0 sendmsg(gs, emit, 1)",
        "v1: %1:v[0] = v_dual_fmamk_f32 %2:v[1], %3:v[2], 0x41100000 :: v1: %4:v[3] = v_dual_mov_b32 1.0",
        "v1: %1 = image_load %2, s4: undef, v1: undef, ((kill)%3, %4), %5, (%6, %7, %8) 2d",
    };

    for (size_t i = 0; i < SF_COUNT(lines); i++) {
        struct sf_gpu_instr instr = sf_gpu_read_instr(test_arena(), sf_bytes_of(lines[i]), SF_GFX10);
        struct sf_text text = {.arena = test_arena()};

        assert_non_null(instr.opcode);
        sf_gpu_write_instr(&text, &instr);
        assert_string_equal(sf_text_string(&text), lines[i]);
    }
}

TEST(assembly_has_llvms_names_and_order)
{
    static const char *const cases[][3] = {
        {"--gfx 8", "v0, s2: vcc = v_add_co_u32 v1, v2", "v_add_u32 v0, vcc, v1, v2\n"},
        {"--gfx 10 --wave 32", "v0, s1: vcc = v_addc_co_u32 v1, v2, vcc",
         "v_add_co_ci_u32 v0, vcc_lo, v1, v2, vcc_lo\n"},
        {"--gfx 9", "v0 = v_madmk_f32 v1, v2, 0x41200000", "v_madmk_f32 v0, v1, 0x41200000, v2\n"},
        {"--gfx 9", "v0 = v_mac_f32 v1, v2, v0 *2", "v_mac_f32_e64 v0, v1, v2 mul:2\n"},
        {"--gfx 9", "v0 = v_or_b32 v1, v2 src1_sel:sbyte2", "v_or_b32_sdwa v0, v1, sext(v2) src1_sel:BYTE_2\n"},
        {"--gfx 6", "s0 = s_load_dword s[2:3], 0x80", "s_load_dword s0, s[2:3], 32\n"},
        {"--gfx 9", "s_sendmsg m0 sendmsg(gs, emit, 1)", "s_sendmsg 290\n"},
        {"--gfx 12 --wave 32", "v0 = v_dual_max_f32 v1, v2 :: v3 = v_dual_cndmask_b32 v4, v5, vcc_lo",
         "v_dual_max_num_f32 v0, v1, v2 :: v_dual_cndmask_b32 v3, v4, v5\n"},
        {"--gfx 12", "buffer_store_dword s[0:3], v1, 0, v2, s[4:5], s[6:7] offen non_temporal device disable_wqm",
         "buffer_store_dword v2, v1, s[0:3], null offen th:TH_STORE_NT scope:SCOPE_DEV\n"},
        {"--gfx 12", "v0 = image_load s[0:7], s4: undef, v1: undef, v[4:5] 2d", "image_load v0, [v4, v5], s[0:7] "},
        {"--gfx 12", "s[4:7] = s_load_dwordx3 s[0:1], 0", "s_load_b96 s[4:6], s[0:1], 0\n"},
        {"--gfx 12", "s_wait_loadcnt_dscnt loadcnt(2)", "s_wait_loadcnt_dscnt 0x23f\n"},
        {"--gfx 12", "s0 = s_fmamk_f32 s117, s2, 0x1234", "s_fmamk_f32 s0, ttmp9, 0x1234, s2\n"},
        {"--gfx 9", "v0 = p_parallelcopy v1", "; v1: %0:v[0] = p_parallelcopy %0:v[1]\n"},
    };
    struct sf_text text = {.arena = test_arena()};
    struct sf_gpu_file file;

    for (size_t i = 0; i < SF_COUNT(cases); i++) {
        file = read_text(cases[i][1], cases[i][0]);
        assert_null(sf_gpu_write_amdgcn(&text, &file));
        assert_contains(sf_text_string(&text), cases[i][2]);
    }
    file = read_text("v1: %1 = v_mov_b32 0", "--gfx 9");
    assert_contains(sf_gpu_write_amdgcn(&text, &file), "before register allocation");
}

TEST(every_opcode_is_found_by_its_name)
{
    for (size_t i = 0; i < sf_gpu_hardware_opcode_count; i++)
        assert_string_equal(sf_gpu_opcode_find(sf_bytes_of(sf_gpu_hardware_opcodes[i].name), SF_GFX9)->name,
                            sf_gpu_hardware_opcodes[i].name);
    for (size_t i = 0; i < sf_gpu_pseudo_opcode_count; i++)
        assert_ptr_equal(sf_gpu_opcode_find(sf_bytes_of(sf_gpu_pseudo_opcodes[i].name), SF_GFX9),
                         &sf_gpu_pseudo_opcodes[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programs_are_picked_out_of_a_log),
        cmocka_unit_test(other_text_is_not_recognised),
        cmocka_unit_test(a_dimension_is_a_modifier_even_with_no_operand_before_it),
        cmocka_unit_test(nothing_inside_a_program_is_skipped),
        cmocka_unit_test(instructions_after_other_text_are_still_read),
        cmocka_unit_test(no_break_spaces_are_spaces),
        cmocka_unit_test(the_target_comes_from_the_options_or_the_header),
        cmocka_unit_test(what_has_no_rules_is_unsupported),
        cmocka_unit_test(the_habits_of_each_release_are_read),
        cmocka_unit_test(instructions_are_written_as_they_were_read),
        cmocka_unit_test(assembly_has_llvms_names_and_order),
        cmocka_unit_test(every_opcode_is_found_by_its_name),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
