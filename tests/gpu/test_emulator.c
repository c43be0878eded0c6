/* The emulator on small kernels, whose results are worked out from AMD's guides, and on stored ones from RADV. */
#include "tests/support/test.h"

#include "core/base/text.h"
#include "core/exec/refine.h"
#include "core/formats.h"
#include "core/gpu/execute/kernel.h"
#include "fuzzers/execute/capture.h"
#include "fuzzers/execute/emulator.h"
#include "fuzzers/execute/reference.h"
#include "fuzzers/judge/judge.h"
#include "fuzzers/system/files.h"

enum { WORDS = 128, PREAMBLE_LINES = 12 };

struct run {
    struct sf_execution execution;
    struct sf_buffer buffer;
};

/* The body, with | between its lines, finds the buffer in s[4:7] and the invocation in v0, and leaves its result in v1.
 */
static const char *kernel_around(const char *gfx, unsigned wave, unsigned invocations, const char *body)
{
    char *text =
        sf_printf(test_arena(),
                  ".kernel 1|.gfx %s|.wave %u|.workgroup %u 1 1|.float_mode 0xc0|.lds 512|.scratch 16|.sgpr 0 set 0|"
                  ".storage set 0 binding 0 count 1 offset 0 stride 16 word1 0 word3 0x30016fac|"
                  "s_mov_b32 s1, 0|s_load_b128 s[4:7], s[0:1], null|s_waitcnt lgkmcnt(0)|%s|"
                  "v_lshlrev_b32 v0, 2, v0|buffer_store_b32 v1, v0, s[4:7], 0 offen|s_endpgm",
                  gfx, wave, invocations, body);

    for (char *at = text; (at = strchr(at, '|'));)
        *at = '\n';
    return text;
}

/* Word i of the buffer starts as 100 + i. */
static struct run run_text(const char *text)
{
    struct sf_buffer buffer = {SF_BUFFER_STORAGE, .size = WORDS * 4, .data = sf_alloc(test_arena(), WORDS, 4)};
    struct sf_launch launch = {{1, 1, 1}, {&buffer, 1, 1}};
    const char *error;
    const struct sf_kernel *kernel = sf_kernel_read(test_arena(), sf_bytes_of(text), &error);

    if (!kernel)
        fail_msg("%s in:\n%s", error, text);
    for (uint32_t i = 0; i < WORDS; i++)
        sf_buffer_put(&buffer, i * 4, 4, 100 + i);

    struct sf_execution execution = sf_kernel_run(test_arena(), kernel, &launch, &(struct sf_exec_options){0});

    return (struct run){execution, buffer};
}

static struct run run_body(const char *body)
{
    return run_text(kernel_around("11", 32, 1, body));
}

static void expect_word(struct run run, uint32_t index, uint32_t expected, const char *body)
{
    if (run.execution.outcome != SF_EXEC_FINISHED)
        fail_msg("%s: %s", body, run.execution.reason);
    if (sf_buffer_word(&run.buffer, index) != expected || sf_buffer_promised_bits(&run.buffer, index) != UINT32_MAX)
        fail_msg("%s: word %u is 0x%08x with promises 0x%08x, not 0x%08x", body, index,
                 sf_buffer_word(&run.buffer, index), sf_buffer_promised_bits(&run.buffer, index), expected);
}

TEST(instructions_give_what_the_guides_say)
{
    static const struct {
        const char *body;
        uint32_t result;
    } cases[] = {
        {"s_add_u32 s2, -1, 2|s_addc_u32 s2, s2, 5|v_mov_b32 v1, s2", 7},
        {"s_add_i32 s2, 0x7fffffff, 1|v_mov_b32 v1, src_scc", 1},
        {"s_sub_u32 s2, 1, 2|s_subb_u32 s2, 5, 1|v_mov_b32 v1, s2", 3},
        {"s_bfe_i32 s2, 0xf80, 0x50007|v_mov_b32 v1, s2", 0xffffffff},
        {"s_movk_i32 s2, 0x8000|s_cmpk_lt_u32 s2, 0xffff|s_cselect_b32 s2, 0, s2|v_mov_b32 v1, s2", 0xffff8000},
        {"s_ashr_i64 s[2:3], 0x80000000, 4|v_mov_b32 v1, s3", 0xffffffff},
        {"s_lshr_b64 s[2:3], 0x80000000, 4|v_mov_b32 v1, s3", 0},
        {"s_and_not1_saveexec_b32 s2, 3|s_mov_b32 s3, exec_lo|s_mov_b32 exec_lo, s2|v_mov_b32 v1, s3", 2},
        {"v_sub_nc_u32_e64 v1, 1, 2 clamp", 0},
        {"v_add_nc_i32 v1, 0x7fffffff, 1 clamp", 0x7fffffff},
        {"s_mov_b32 s2, 1|v_add_co_ci_u32_e64 v1, s2, -1, 0, s2 clamp", 0xffffffff},
        {"s_ff0_i32_b32 s2, 7|s_ff0_i32_b32 s3, -1|v_add_nc_u32 v1, s2, s3", 2},
        {"v_mul_hi_i32 v1, -2, 3", 0xffffffff},
        {"v_mad_i32_i24 v1, 0xffffff, 2, 1", 0xffffffff},
        {"v_cls_i32 v1, 0xfff00000", 12},
        {"v_mov_b32 v2, 0x80000000|v_perm_b32 v1, v2, 7, 0x0b0c0700", 0xff008007},
        {"v_alignbyte_b32 v1, 1, 0x12345678, 3", 0x112},
        {"v_dot4_i32_iu8 v1, 0xff, -1, 0 neg_lo:[1,0,0]", (uint32_t)-255},
        {"v_mad_u64_u32 v[2:3], null, -1, -1, 0|v_mov_b32 v1, v3", 0xfffffffe},
        {"v_add_f64 v[2:3], 0x40080000, 1.0|v_mov_b32 v1, v3", 0x40100000},
        {"v_mul_f32_e64 v1, -2.0, abs(-4.0) div:2", 0xc0800000},
        {"v_add_f32 v1, 0x7fffff, 0", 0},
        {"s_denorm_mode 15|v_add_f32 v1, 0x7fffff, 0", 0x7fffff},
        {"s_round_mode 3|v_sub_f32 v1, 1.0, 0x0d000000", 0x3f7fffff},
        /* The product is a tie, which only the tiny addend breaks. */
        {"v_mov_b32 v2, 0x3f800800|v_fma_f32 v1, v2, v2, 0x0d000000", 0x3f801001},
        {"v_mov_b32 v2, 0x3f800800|v_mad_f32 v1, v2, v2, 0x0d000000", 0x3f801000},
        {"s_denorm_mode 15|v_mov_b32 v1, 0x800000|v_mac_f32 v1, 0.5, v1", 0x800000},
        {"v_min_f32 v1, 0x7fc00000, 2.0", 0x40000000},
        {"v_max_f32 v1, 0x80000000, 0", 0},
        {"v_fract_f32 v1, 0x8d000000", 0x3f7fffff},
        {"v_cvt_u32_f32 v1, -1.0", 0},
        {"v_cvt_pk_rtz_f16_f32 v1, 0x7f000000, 1.0", 0x3c007bff},
        {"v_cmp_class_f32 vcc_lo, 0x80000001, 16|v_cndmask_b32 v1, 3, 4, vcc_lo", 4},
        {"v_cmp_nlt_f32 vcc_lo, 0x7fc00000, 0|v_cndmask_b32 v1, 3, 4, vcc_lo", 4},
        {"v_mov_b32 v1, 0x12345678|v_add_nc_u16 v1.h, v1.l, 1 op_sel:[0,0,1]", 0x56795678},
        {"v_mov_b32 v1, 0x00ff0000|v_mov_b32_sdwa v1, sext(v1) dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:BYTE_2",
         0xffff0000},
        {"v_mov_b32 v1, 0x00020001|v_pk_sub_u16 v1, v1, 1 op_sel:[1,0] op_sel_hi:[0,0]", 1},
        {"v_mov_b32 v1, 0x40003c00|v_pk_add_f16 v1, v1, 1.0 op_sel_hi:[1,0] neg_hi:[1,0]", 0xbc004000},
        {"v_mov_b32 v1, 0|v_mov_b32 v2, 0x3c003c00|v_pk_fmac_f16 v1, 2.0, v2", 0x40004000},
        {"v_mov_b32 v2, 0x40000000|v_fma_mix_f32 v1, v2, v2, 1.0 op_sel:[1,0,0] op_sel_hi:[1,0,0]", 0x40a00000},
        {"v_mov_b32 v2, 5|v_dual_mov_b32 v2, 6 :: v_dual_mov_b32 v1, v2", 5},
        {"v_mov_b32 v1, -1|buffer_load_d16_hi_u8 v1, off, s[4:7], 4|s_waitcnt vmcnt(0)", 0x0065ffff},
        {"buffer_load_b32 v1, off, s[4:7], 0 offset:512|s_waitcnt vmcnt(0)", 0},
        {"v_mov_b32 v1, 9|v_mov_b32 v2, 101|buffer_atomic_cmpswap_b32 v[1:2], off, s[4:7], 4|"
         "buffer_load_b32 v1, off, s[4:7], 4|s_waitcnt vmcnt(0)",
         9},
        {"v_mov_b32 v1, 0|v_mov_b32 v2, 9|ds_write_b32 v0, v1|ds_cmpst_b32 v0, v1, v2|ds_read_b32 v1, v0|s_waitcnt "
         "lgkmcnt(0)",
         9},
        {"v_mov_b32 v2, 0x80|scratch_store_b8 off, v2, off offset:3|scratch_load_i8 v1, off, off offset:3|s_waitcnt "
         "vmcnt(0)",
         0xffffff80},
        {"global_load_b32 v1, v0, s[4:5] offset:8|s_waitcnt vmcnt(0)", 102},
    };

    for (size_t i = 0; i < SF_COUNT(cases); i++)
        expect_word(run_body(cases[i].body), 0, cases[i].result, cases[i].body);
}

TEST(lanes_reach_each_other)
{
    static const struct {
        const char *gfx, *body;
        uint32_t lane, result;
    } cases[] = {
        {"11", "v_mov_b32_dpp v1, v0 row_shr:1 row_mask:0xf bank_mask:0xf", 17, 16},
        {"11", "v_mov_b32_dpp v1, v0 row_shr:1 row_mask:0xf bank_mask:0xf", 16, 99},
        {"11", "v_mov_b32_dpp v1, v0 row_shr:1 row_mask:0xf bank_mask:0xf bound_ctrl:1", 16, 0},
        {"11", "v_mov_b32_dpp v1, v0 row_ror:1 row_mask:0xf bank_mask:0xf", 16, 31},
        {"11", "v_mov_b32_dpp v1, v0 row_mirror row_mask:0xd bank_mask:0xf", 17, 99},
        {"11", "v_mov_b32_dpp v1, v0 dpp8:[7,6,5,4,3,2,1,0]", 9, 14},
        {"11", "v_permlanex16_b32 v1, v0, 0, 0x50", 41, 53},
        {"11",
         "s_mov_b32 m0, 8|ds_store_addtid_b32 v0 offset:4|v_mov_b32 v2, 20|ds_load_b32 v1, v2|s_waitcnt lgkmcnt(0)", 0,
         2},
        {"11", "v_permlane64_b32 v1, v0", 3, 35},
        {"11", "v_mbcnt_lo_u32_b32 v1, 0xf0, 0|v_mbcnt_hi_u32_b32 v1, -1, v1", 35, 7},
        {"11", "ds_swizzle_b32 v1, v0 offset:swizzle(BITMASK_PERM,\"01pip\")|s_waitcnt lgkmcnt(0)", 53, 47},
        {"11", "v_mov_b32 v2, 8|ds_bpermute_b32 v1, v2, v0|s_waitcnt lgkmcnt(0)", 40, 34},
        {"12", "v_mov_b32 v2, 8|ds_bpermute_b32 v1, v2, v0|s_wait_dscnt 0x0", 40, 2},
        {"11", "v_cmpx_gt_u32 v0, 40|v_readfirstlane_b32 s2, v0|v_mov_b32 v1, s2", 50, 41},
    };

    for (size_t i = 0; i < SF_COUNT(cases); i++)
        expect_word(run_text(kernel_around(cases[i].gfx, 64, 64,
                                           sf_printf(test_arena(), "v_mov_b32 v1, 99|%s", cases[i].body))),
                    cases[i].lane, cases[i].result, cases[i].body);
}

static bool is_open(struct run run)
{
    return run.execution.outcome == SF_EXEC_FINISHED && run.execution.has_choices &&
           sf_buffer_promised_bits(&run.buffer, 0) != UINT32_MAX;
}

TEST(a_register_is_poison_until_it_is_written_and_waited_for)
{
    const char *two_loads = "buffer_load_b32 v2, off, s[4:7], 4|buffer_load_b32 v3, off, s[4:7], 8|s_waitcnt vmcnt(1)";

    assert_true(is_open(run_body("v_add_nc_u32 v1, 1, v9")));
    assert_true(is_open(run_body("v_mov_b16 v1.l, 1")));
    assert_true(is_open(run_body("ds_load_b32 v1, v0|s_waitcnt lgkmcnt(0)")));
    assert_true(is_open(run_body(sf_printf(test_arena(), "%s|v_mov_b32 v1, v3", two_loads))));
    expect_word(run_body(sf_printf(test_arena(), "%s|v_mov_b32 v1, v2", two_loads)), 0, 101, "the older load");
    assert_true(is_open(run_body(
        "s_buffer_load_b32 s2, s[4:7], 4|s_buffer_load_b32 s3, s[4:7], 8|s_waitcnt lgkmcnt(1)|v_mov_b32 v1, s2")));
    expect_word(run_body("s_mov_b32 vcc_lo, 0|v_cndmask_b32 v1, 7, v9, vcc_lo"), 0, 7, "poison that is not selected");
    expect_word(run_body("buffer_load_b32 v1, off, s[4:7], 4|v_mov_b32 v1, 7|s_waitcnt vmcnt(0)"), 0, 101,
                "a late load");
}

TEST(waves_meet_at_a_barrier)
{
    static const char *const barriers[] = {"s_barrier", "s_barrier_signal -1|s_barrier_wait 0xffff", "s_nop 0"};

    for (size_t i = 0; i < SF_COUNT(barriers); i++) {
        const char *body = sf_printf(test_arena(),
                                     "v_lshlrev_b32 v2, 2, v0|ds_store_b32 v2, v0|%s|v_xor_b32 v2, 0x80, v2|"
                                     "ds_load_b32 v1, v2|s_waitcnt lgkmcnt(0)",
                                     barriers[i]);
        struct run run = run_text(kernel_around("12", 32, 64, body));

        if (i + 1 < SF_COUNT(barriers))
            expect_word(run, 0, 32, body);
        else
            assert_true(is_open(run));
    }
}

TEST(an_approximation_gives_bounds)
{
    struct run run = run_body("v_rcp_f32 v1, 0x40400000");

    assert_false(run.execution.has_choices);
    assert_int_equal(sf_buffer_promised_bits(&run.buffer, 0), 0);
    assert_int_equal(run.buffer.bounds.count, 1);
    assert_true(run.buffer.bounds.data->low < 1.0 / 3 && run.buffer.bounds.data->low > 0.3333332);
    assert_true(run.buffer.bounds.data->high > 1.0 / 3 && run.buffer.bounds.data->high < 0.3333335);
}

TEST(a_word_across_the_end_of_a_buffer_is_zero_only_where_that_is_known)
{
    const char *vector = "s_mov_b32 s6, 6|buffer_load_b32 v1, off, s[4:7], 4|s_waitcnt vmcnt(0)";
    struct run unknown[] = {
        run_text(kernel_around("10.3", 32, 1, vector)),
        run_body("s_mov_b32 s6, 6|s_buffer_load_b32 s2, s[4:7], 4|s_waitcnt lgkmcnt(0)|v_mov_b32 v1, s2")};

    expect_word(run_body(vector), 0, 0, vector);
    for (size_t i = 0; i < SF_COUNT(unknown); i++) {
        assert_false(unknown[i].execution.has_choices);
        assert_int_equal(sf_buffer_promised_bits(&unknown[i].buffer, 0), 0);
    }
}

TEST(every_run_ends_in_a_verdict)
{
    static const struct {
        const char *body, *reason;
        enum sf_exec_outcome outcome;
        bool is_certain;
    } cases[] = {
        {"again:|s_branch again", "same state", SF_EXEC_OUT_OF_FUEL, true},
        {"s_mov_b32 s2, 0|again:|s_add_u32 s2, s2, 1|s_branch again", "fuel", SF_EXEC_OUT_OF_FUEL},
        {"s_mov_b32 s5, 5|buffer_store_b32 v0, off, s[4:7], 0", "line 14 of the kernel stores", SF_EXEC_UNDEFINED,
         true},
        {"scratch_store_b32 off, v0, off offset:16", "outside its scratch", SF_EXEC_UNDEFINED, true},
        {"s_cmp_eq_u32 s9, 0|again:|s_cbranch_scc0 again", "poison", SF_EXEC_UNDECIDED},
        {"image_load v1, v0, s[8:15] dmask:0x1", "lacks image_load", SF_EXEC_CANNOT_RUN},
        {"v_mul_lo_u32 v1, 1, 2 clamp", "lacks v_mul_lo_u32 with clamp", SF_EXEC_CANNOT_RUN},
    };

    for (size_t i = 0; i < SF_COUNT(cases); i++) {
        struct sf_execution execution = run_body(cases[i].body).execution;

        assert_int_equal(execution.outcome, cases[i].outcome);
        assert_contains(execution.reason, cases[i].reason);
        assert_int_equal(execution.is_certain, cases[i].is_certain);
    }
}

TEST(bad_text_gets_a_located_error)
{
    static const char *const lines[] = {
        "v_mov_b32 v256, 0", "v_mov_b32 v1",     "v_mov_b32 v1, 0, 0",          "v_mov_b32 s1, 0",
        "s_mov_b64 s1, 0",   "s_branch nowhere", "s_waitcnt vmcnt(64)",         "hello there",
        "v_mov_b32 v1, $",   ".wave 64",         "ds_load_b32 v1, v0 offset:-4"};
    const char *error;

    for (size_t i = 0; i < SF_COUNT(lines); i++) {
        assert_null(sf_kernel_read(test_arena(), sf_bytes_of(kernel_around("11", 32, 1, lines[i])), &error));
        assert_contains(error, sf_printf(test_arena(), "line %d: ", PREAMBLE_LINES + 1));
    }
    assert_null(sf_kernel_read(test_arena(), sf_bytes_of(".kernel 2\n"), &error));
    assert_contains(error, "line 1: this shadefray reads kernels of version 1");
}

TEST(what_llvm_cannot_print_is_unsupported)
{
    const char *log = "disasm:\nBB0:\n\ts_nop 0 ; bf800000\n\t(then repeated 1 times)\n"
                      "\tv_lshrrev_b64 v[0:1], 0, s[4:5] ; Warning: not aligned ; d7000000 00000a80\n"
                      "(invalid instruction) ; f4081a00\n\texp mrt1 off ; f8000010\nBB1:\n\ts_endpgm ; bfb00000\n\n"
                      "------------------ Main IB begin - GFX\n"
                      " COMPUTE_PGM_RSRC1 <- 0x602c0002\n COMPUTE_PGM_RSRC2 <- 2\n COMPUTE_PGM_RSRC3 <- 624 (0x270)\n"
                      " COMPUTE_NUM_THREAD_X <- 3\n COMPUTE_NUM_THREAD_Y <- 1\n COMPUTE_NUM_THREAD_Z <- 1\n"
                      " COMPUTE_USER_DATA_0 <- 0x00200000\n COMPUTE_DISPATCH_INITIATOR <- 8261 (0x00002045)\n";
    struct sf_device device = {.chip = sf_chip_named(sf_driver_named("radv"), "11")};
    struct sf_pipeline_report report = {.descriptors = "", .dispatch = {0x200000, .set_count = 1}};
    struct sf_bytes bytes;

    assert_null(sf_capture_kernel(test_arena(), &device, &report, sf_bytes_of(log), &bytes));

    const char *text = sf_copy(test_arena(), bytes.data, bytes.size);

    assert_contains(text, ".wave 64\n.workgroup 3 1 1\n");
    assert_contains(text, ".sgpr 0 set 0\nBB0:\n\ts_nop 0\n\ts_nop 0\n\t.long 0xd7000000\n"
                          "\t.long 0xf4081a00\n\t.long 0xf8000010\nBB1:\n");
    assert_int_equal(run_text(text).execution.outcome, SF_EXEC_CANNOT_RUN);
}

static void hand_over(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                      struct sf_compilation *compilation)
{
    (void)trial;
    compilation->tool = "RADV";
    compilation->executor = sf_emulator_executor(arena, sf_bytes_of(subject->state));
}

static char *read_text(const char *path)
{
    struct sf_bytes file;

    assert_null(sf_read_file(test_arena(), path, &file));
    return sf_copy(test_arena(), file.data, file.size);
}

/* NAME.gfxN.waveN.kernel is compiled from corpus/spirv/NAME.comp.spv. */
static struct sf_outcome judge_stored(const char *path, char *text)
{
    static const struct sf_subject_kind kind = {.compile = hand_over};
    const char *name = sf_base_name(path);
    struct sf_trial trial = {{&sf_spirv_format}, test_options("--target-env vulkan1.3")};

    assert_null(sf_read_file(test_arena(),
                             sf_printf(test_arena(), "corpus/spirv/%.*s.comp.spv", (int)strcspn(name, "."), name),
                             &trial.program.bytes));
    return sf_judge(&(struct sf_subject){&kind, test_arena(), .state = text}, test_arena(), &trial);
}

TEST(stored_kernels_agree_with_the_interpreter)
{
    sf_string_vec paths = {0};

    assert_null(sf_list_files(test_arena(), "corpus/kernel", &paths));
    assert_true(paths.count > 0);
    sf_vec_for (path, &paths) {
        struct sf_outcome outcome = judge_stored(*path, read_text(*path));

        if (outcome.failure || !outcome.compared)
            fail_msg("%s: %s", *path, outcome.summary);
    }
}

TEST(a_missing_wait_is_wrong_code)
{
    const char *path = "corpus/kernel/bits.gfx11.wave32.kernel";
    char *text = read_text(path), *wait = strstr(text, "s_waitcnt vmcnt");

    assert_non_null(wait);
    *wait = ';';

    struct sf_outcome outcome = judge_stored(path, text);

    assert_int_equal(outcome.failure, SF_FAILURE_WRONG_CODE);
    assert_contains(outcome.summary, "stored by the kernel's line");
    assert_contains(outcome.summary, "buffer_store_");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instructions_give_what_the_guides_say),
        cmocka_unit_test(lanes_reach_each_other),
        cmocka_unit_test(a_register_is_poison_until_it_is_written_and_waited_for),
        cmocka_unit_test(waves_meet_at_a_barrier),
        cmocka_unit_test(an_approximation_gives_bounds),
        cmocka_unit_test(a_word_across_the_end_of_a_buffer_is_zero_only_where_that_is_known),
        cmocka_unit_test(every_run_ends_in_a_verdict),
        cmocka_unit_test(bad_text_gets_a_located_error),
        cmocka_unit_test(what_llvm_cannot_print_is_unsupported),
        cmocka_unit_test(stored_kernels_agree_with_the_interpreter),
        cmocka_unit_test(a_missing_wait_is_wrong_code),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
