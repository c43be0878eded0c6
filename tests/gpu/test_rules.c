/* A passing and a breaking program for every GPU rule. */
#include "tests/support/test.h"

#include "core/gpu/check.h"
#include "core/gpu/text.h"

/* A case is written on bare registers, and tried in each form that it lists. */
enum form { BARE = 1, ALLOCATED = 2, UNALLOCATED = 4, PLACED = BARE | ALLOCATED, ALL = PLACED | UNALLOCATED };

#define TWO_ARMS(head, left, right, join)                                            \
    "BB0\n" head "\np_cbranch_z exec BB2, BB1\n"                                     \
    "BB1\n/* logical preds: BB0, / linear preds: BB0, */\n" left "\np_branch BB3\n"  \
    "BB2\n/* logical preds: BB0, / linear preds: BB0, */\n" right "\np_branch BB3\n" \
    "BB3\n/* logical preds: BB1, BB2, / linear preds: BB1, BB2, */\n" join
#define JOIN(text) TWO_ARMS("", "", "", text)
#define DUAL_SOURCE(definitions, last) \
    "v[8:11], v[12:15], " definitions " = p_dual_src_export_gfx11 v0, v1, v2, v3, v4, v5, v1: undef" last
#define SAMPLE "image_sample s[0:7], s[8:11], v1: undef, "
#define STORE "buffer_store_dword s[0:3], v1: undef, 0, v0"
#define RAY(results, direction)                                                                               \
    results ", v[20:29] = image_bvh8_intersect_ray s[0:3], s4: undef, v1: undef, (v0, v1), v[2:3], (v4, v5, " \
            "v6), " direction ", v10"
#define CALL(results, operands) results " = p_call " operands ", v[2:3], s[4:5], v8"
#define NESTED(kind, arm, join)                                                                     \
    "BB0\n/* logical preds: / linear preds: / kind: top-level, */\nlv1: %1 = p_start_linear_vgpr\n" \
    "BB1\n/* logical preds: BB0, / linear preds: BB0, / kind: " kind ", */\n" arm "\n"              \
    "BB2\n/* logical preds: BB1, / linear preds: BB1, / kind: top-level, */\n" join

/* In the text, {a~b} is `a` in the passing program and `b` in the breaking one. So it is in the level. */
/* clang-format off */
static const struct {
    const char *rule, *level;
    unsigned forms;
    const char *text;
} cases[] = {
    {"text.syntax",               "9",         BARE,   "v0 = v_add_f32 v1{,~} v2"},
    {"target.supported",          "{10~9} wave=32", ALL, "v0 = v_mov_b32 v1"},
    {"opcode.known",              "9",         ALL,    "v0 = v_{mov~move}_b32 v1"},
    {"opcode.generation",         "{9~8}",     ALL,    "v0 = v_add_u32 v1, v2"},
    {"opcode.generation",         "{10~10.3}", ALL,    "v0 = v_mad_f32 v1, v2, v3"},
    {"opcode.generation",         "{9~8}",     ALL,    "v0 = global_load_dword v[2:3], s1: undef"},
    {"opcode.generation",         "9",         ALL,    "v0 = v_dot4_u32_u8 v1, v2, v3{~ enc:any}"},
    {"opcode.generation",         "{11.5~11}", ALL,    "s0 = s_fmac_f32 s1, 1.0, s0"},
    {"opcode.generation",         "{12~11.5}", ALL,    "s[0:1] = s_add_u64 s[2:3], 1"},
    {"opcode.generation",         "{11.5~12}", ALL,    "s_barrier"},
    {"opcode.generation",         "{12~11.5}", ALL,    "p_barrier_wait storage:shared"},
    {"opcode.encoding",           "9",         ALL,    "v0 = v_fma_f32 v1, v2, v3 enc:{e64~e32}"},
    {"opcode.encoding",           "11 wave=32", ALL,    "v0 = v_dual_mov_b32{~_e64} 0 :: v1 = v_dual_mov_b32 1"},
    {"opcode.encoding",           "11 wave=32", ALL,    "v0 = v_dual_mov_b32 0 :: v1 = v_dual_mov_b32{~_e64} 1"},
    {"definition.count",          "9",         ALL,    "v0{, s2: vcc~} = v_add_co_u32 v1, v2"},
    {"definition.size",           "9",         ALL,    "{v[0:1]~v0} = v_cvt_f64_f32 v2"},
    {"definition.size",           "10 wave={32~64}", ALL, "s0 = v_cmp_lt_f32 v1, v2"},
    {"definition.size",           "10",        ALL,    "{v0[0:16]~v0} = v_fma_mixlo_f16 v1, v2, v3"},
    {"definition.size",           "12",        ALL,    "s[4:{7~5}] = s_load_dwordx3 s[0:1], 0"},
    {"definition.size",           "12 wave={32~64}", ALL,    "v[2:3] = global_load_tr_b64 v[0:1], s1: undef"},
    {"definition.fixed-register", "9",         ALL,    "s0, {scc~s1} = s_add_u32 s2, s3"},
    {"operand.count",             "9",         ALL,    "v0 = v_fma_f32 v1, v2{, v3~}"},
    {"operand.count",             "9",         ALL,    STORE ", s[4:5], s[6:7]{ disable_wqm~}"},
    {"operand.size",              "12 wave={32~64}", ALL,    "v[0:{7~3}] = v_wmma_f32_16x16x16_f16 v[8:11], v[12:15], 0"},
    {"operand.size",              "9",         ALL,    "s[0:1] = s_mov_b64 {s[2:3]~s2}"},
    {"operand.fixed-register",    "9",         ALL,    "v0 = v_interp_p1_f32 v1, {m0~s0} attr0.x"},
    {"operand.fixed-register",    "11",        ALL,    "v0 = lds_param_load {m0~s0} attr0.x"},
    {"operand.tied",              "9",         PLACED, "{v3~v0} = v_mac_f32 v1, v2, v3"},
    {"operand.size",              "12",        ALL,    "v0, v2 = ds_bvh_stack_push4_pop1_rtn_b32 v0, v1, (v4, v5, v6{, v7~})"},
    {"operand.fixed-register",    "12",        ALL,    "s_barrier_signal {m0~s0}"},
    {"operand.tied",              "11 wave=32", PLACED, "v0 = v_dual_mov_b32 1 :: v1 = v_dual_fmac_f32 v2, v3, {v1~v5}"},
    {"operand.tied",              "12",        PLACED, RAY("v[4:6], v[{7:9~12:14}]", "v[7:9]")},
    {"operand.tied",              "12",        PLACED, "{v0~v1}, v[2:3] = ds_bvh_stack_push8_pop2_rtn_b64 v0, v4, v[8:15]"},
    {"operand.undef",             "9",         ALL,    "v0 = v_add_f32 v1, {v2~v1: undef}"},
    {"operand.inline-constant",   "{8~7}",     ALL,    "v0 = v_mul_f32 1/(2*PI), v1"},
    {"operand.wqm-masks",         "9",         ALL,    STORE ", s[4:5], {s[6:7]~s6} disable_wqm"},
    {"operand.wqm-masks",         "9",         ALL,    STORE ", s1: undef, {s1: undef~s[6:7]} disable_wqm"},
    {"operand.wqm-masks",         "12",        ALL,    "v0 = " SAMPLE "v1, v2, {s~v}[12:13], s[14:15] 2d disable_wqm"},
    {"operand.wqm-masks",         "10 wave={32~64}", ALL,    "exp v0, v1, v2, v3, s0, s1 mrt0"},
    {"operand.wqm-masks",         "11",        ALL,    DUAL_SOURCE("s[2:3], s[0:1], s2: vcc, scc", ", v7, s[4:5], {s[6:7]~0}")},
    {"literal.count",             "11 wave=32", ALL,    "v0 = v_dual_mov_b32 0x1234 :: v1 = v_dual_fmaak_f32 v2, v3, {0x1234~0x4321}"},
    {"literal.count",             "11.5",      ALL,    "s0 = s_fmamk_f32 {1.0~0x1234}, s1, 0x4321"},
    {"literal.count",             "9",         ALL,    "s0 = s_mul_i32 0x1234, {0x1234~0x4321}"},
    {"literal.count",             "10",        ALL,    "v0 = v_fma_f32 0x1234, v1, {0x1234~0x4321}"},
    {"literal.count",             "12",        ALL,    "v0 = v_ldexp_f16 0x12345678, 0x12345678{~ enc:any}"},
    {"literal.encoding",          "{10~9}",    ALL,    "v0 = v_fma_f32 0x1234, v1, v2"},
    {"literal.encoding",          "{10~9}",    ALL,    "v0 = v_add_f32 v1, 0x1234"},
    {"literal.encoding",          "10",        ALL,    "v0 = v_add_f32 {1.0~0x1234}, v1 src1_sel:uword1"},
    {"modifier.format",           "9",         ALL,    "v0 = v_add_f32 v1, v2 {clamp~glc}"},
    {"modifier.generation",       "{9~10}",    ALL,    "v0 = v_mov_b32 v1 wave_shr:1"},
    {"modifier.format",           "11 wave=32", ALL,    "v0 = v_dual_mov_b32 1 :: v1 = v_dual_add_f32 {~-}v2, v3"},
    {"modifier.format",           "12",        BARE,   "s_wait_loadcnt_dscnt {load~store}cnt(1) dscnt(0)"},
    {"modifier.generation",       "{11.5~12}", ALL,    STORE " glc"},
    {"modifier.generation",       "{12~11.5}", ALL,    STORE " device"},
    {"modifier.generation",       "{11~12}",   ALL,    "ds_add_u32 v0, v1, m0 gds"},
    {"modifier.generation",       "{10~9}",    ALL,    "v0 = v_mov_b32 v1 row_shr:1 fi"},
    {"modifier.value",            "12",        BARE,   "s_wait_storecnt_dscnt dscnt({63~64})"},
    {"modifier.value",            "9",         ALL,    "v0 = v_mov_b32 v1 row_shr:{15~16}"},
    {"salu.definition-type",      "9",         ALL,    "{s0~v0} = s_mov_b32 s1"},
    {"salu.operand-type",         "9",         ALL,    "s0, scc = s_add_u32 s1, {s2~v2}"},
    {"salu.operand-type",         "11",        ALL,    "s[0:1] = s_sendmsg_rtn_b64 {3~s2} sendmsg(rtn_get_realtime)"},
    {"valu.definition-type",      "9",         ALL,    "{v0~s0} = v_mov_b32 v1"},
    {"valu.definition-type",      "9",         ALL,    "{s[0:1]~v[0:1]} = v_cmp_lt_f32 v2, v3"},
    {"valu.definition-type",      "9",         ALL,    "{s0~v0} = v_readfirstlane_b32 v1"},
    {"valu.operand-type",         "9",         ALL,    "v0 = v_cndmask_b32 v1, v2, {s[0:1]~v[4:5]}"},
    {"valu.sgpr-position",        "9",         ALL,    "v0 = v_add_f32 v1, s0{~ enc:e32}"},
    {"valu.sgpr-position",        "{9~8}",     ALL,    "v0 = v_add_f32 s0, v1 src1_sel:uword1"},
    {"valu.sgpr-position",        "9",         ALL,    "v0 = v_add_f32 {v2~s0}, v1 row_shr:1"},
    {"valu.definition-type",      "12",        ALL,    "{s0~v0} = v_s_rcp_f32 s1"},
    {"valu.definition-type",      "12",        BARE,   "{m0~exec_lo} = v_s_rcp_f32 s1"},
    {"valu.definition-type",      "9",         BARE,   "m0 = v_readfirstlane_b32 v1{~ enc:any}"},
    {"valu.operand-type",         "12",        ALL,    "s0 = v_s_rcp_f32 {s1~v1}"},
    {"valu.sgpr-position",        "{11.5~11}", ALL,    "v0 = v_add_f32 v1, s0 row_shr:1"},
    {"valu.sgpr-position",        "11 wave=32", ALL,    "v0 = v_dual_mov_b32 1 :: v1 = v_dual_add_f32 {s0, v2~v2, s0}"},
    {"valu.constant-position",    "9",         ALL,    "v0 = v_madak_f32 v1, {v2~1.0}, 0x1234"},
    {"valu.constant-bus",         "{10~9}",    ALL,    "v0 = v_fma_f32 s0, s1, v1"},
    {"valu.constant-bus",         "9",         ALL,    "v0 = v_fma_f32 s0, {s0~s1}, v1"},
    {"valu.constant-bus",         "10",        ALL,    "v0 = v_fma_f32 s0, s1, {1.0~0x1234}"},
    {"valu.constant-bus",         "10",        ALL,    "v[0:1] = v_lshlrev_b64 {v2~s2}, s[0:1]"},
    {"valu.constant-bus",         "9",         ALL,    "v0 = v_cndmask_b32 {v2~s0}, v1, s2: vcc"},
    {"valu.lane-mask",            "{9~8}",     ALL,    "s[0:1] = v_cmp_lt_f32 v1, v2 src0_sel:uword1"},
    {"valu.lane-mask",            "9",         PLACED, "v0, {s2: vcc~s[0:1]} = v_add_co_u32 v1, v2 row_shr:1"},
    {"valu.constant-bus",         "11 wave=32", ALL,    "v0 = v_dual_mov_b32 s0 :: v1 = v_dual_fmaak_f32 {s0~s1}, v3, 0x1234"},
    {"valu.constant-bus",         "11 wave=32", BARE,  "v0 = v_dual_cndmask_b32 vcc_lo, v2, vcc_lo :: v1 = v_dual_mov_b32 s0{~ enc:any}"},
    {"valu.lane-mask",            "11 wave=32", PLACED, "v0 = v_dual_cndmask_b32 v2, v3, {vcc_lo~s0} :: v1 = v_dual_mov_b32 0"},
    {"valu.modifier",             "9",         ALL,    "v0 = v_add_{f32~u32} -v1, v2"},
    {"valu.modifier",             "{11~10}",   ALL,    "v0 = v_add_f32 v1, v2 clamp row_shr:1"},
    {"valu.readlane",             "9",         ALL,    "s0 = v_readlane_b32_e64 v0, {s1~v1}"},
    {"valu.readlane",             "7",         ALL,    "s0 = v_readlane_b32 {v0~s1}, 3"},
    {"valu.writelane",            "9",         ALL,    "v0 = v_writelane_b32_e64 {s0~v1}, 3, v0"},
    {"valu.writelane",            "9",         ALL,    "v0 = v_writelane_b32_e64 s0, 3, {v0~s1}"},
    {"valu.permlane",             "10",        ALL,    "v0 = v_permlane16_b32 {v1~s2}, s0, 0"},
    {"valu.permlane",             "10",        ALL,    "v0 = v_permlanex16_b32 v1, s0, {s1~v2}"},
    {"sdwa.available",            "{10.3~11}", ALL,    "v0 = v_add_f32 v1, v2 src0_sel:uword1"},
    {"sdwa.available",            "9",         ALL,    "v0 = v_{mul_u32_u24~mul_lo_u32} v1, v2 src0_sel:uword1"},
    {"sdwa.available",            "8",         ALL,    "v0 = v_mac_f32 v1, v2, v0 dst_sel:{dword~uword1}"},
    {"sdwa.output-modifier",      "{9~8}",     ALL,    "v0 = v_add_f32 v1, v2 *2 src0_sel:uword1"},
    {"sdwa.output-modifier",      "{8~9}",     ALL,    "s2: vcc = v_cmp_lt_f32 v1, v2 clamp src0_sel:uword1"},
    {"sdwa.selection",            "9",         ALL,    "v0[0:16] = v_add_f16 v1, v2 dst_sel:{uword0~dword}"},
    {"sdwa.selection",            "9",         ALL,    "v0 = v_mov_b32 v1[0:8] src0_sel:{ubyte0~uword0}"},
    {"dpp.available",             "{8~7}",     ALL,    "v0 = v_mov_b32 v1 quad_perm:[0,1,2,3]"},
    {"dpp.available",             "{10~9}",    ALL,    "v0 = v_mov_b32 v1 dpp8:[0,1,2,3,4,5,6,7]"},
    {"dpp.available",             "{11~10}",   ALL,    "v0 = v_fma_f32 v1, v2, v3 row_shr:1"},
    {"opsel.available",           "{9~8}",     ALL,    "v0 = v_fma_f16 hi(v1), v2, v3"},
    {"opsel.available",           "11",        ALL,    "v0 = v_add_f{16~32} hi(v1), v2"},
    {"opsel.available",           "11",        PLACED, "v{2~128}[16:32] = v_fmaak_f16 v1[0:16], v1[0:16], 0xbe00 opsel_hi"},
    {"opsel.available",           "12",        PLACED, "v2[0:16] = v_fmaak_f16 v1[0:16], hi(v{127~128}[16:32]), 0xbe00"},
    {"opsel.subdword",            "9",         ALL,    "v0 = v_pk_add_f16 v1[0:16]{.xx~}, v2"},
    {"vopd.pair",                 "11 wave={32~64}", ALL,    "v0 = v_dual_mov_b32 0 :: v1 = v_dual_mov_b32 1"},
    {"vopd.pair",                 "11 wave=32", ALL,    "v0 = v_dual_mov_b32 0{ :: v1 = v_dual_mov_b32 1~}"},
    {"vopd.pair",                 "11 wave=32", ALL,    "v0 = v_dual_mov_b32 0 :: v1 = v_{dual_~}mov_b32 1"},
    {"vopd.pair",                 "11 wave=32", ALL,    "v0 = v_dual_{add_f32~and_b32} 0, v2 :: v1 = v_dual_and_b32 1, v3"},
    {"vopd.destination",          "11 wave=32", PLACED, "v0 = v_dual_mov_b32 0 :: v{3~2} = v_dual_mov_b32 1"},
    {"vopd.source-bank",          "11 wave=32", PLACED, "v0 = v_dual_add_f32 v2, v3 :: v1 = v_dual_add_f32 v{4~6}, v8"},
    {"vopd.source-bank",          "12 wave=32", PLACED, "v0 = v_dual_add_f32 v2, v3 :: v1 = v_dual_add_f32 v4, v{5~7}"},
    {"vopd.source-bank",          "11 wave=32", PLACED, "v0 = v_dual_fmamk_f32 v2, v{4~3}, 0x1234 :: v1 = v_dual_fmac_f32 v5, v8, v1"},
    {"vopd.source-bank",          "{12~11.5} wave=32", PLACED, "v0 = v_dual_mov_b32 v2 :: v1 = v_dual_mov_b32 v6"},
    {"vopd.source-bank",          "{12~11.5} wave=32", PLACED, "v0 = v_dual_add_f32 v2, v3 :: v1 = v_dual_mul_f32 v2, v3"},
    {"vopd.source-bank",          "12 wave=32", PLACED, "v0 = v_dual_add_f32 v2, v3 :: v1 = v_dual_{fmac_f32~dot2acc_f32_f16} v2, v4, v1"},
    {"vopd.dependency",           "{11.5~12} wave=32", PLACED, "v0 = v_dual_mov_b32 0 :: v1 = v_dual_add_f32 v2, v0"},
    {"interp.operand-type",       "9",         ALL,    "v0 = v_interp_p1_f32 {v1~s0}, m0 attr0.x"},
    {"create-vector.size",        "9",         ALL,    "v[0:2] = p_create_vector v4, 0, {v5~v[6:7]}"},
    {"create-vector.size",        "9",         ALL,    "v0 = p_create_vector 0x05, 0x0050, {0x80~0x12345}"},
    {"create-vector.alignment",   "9",         ALL,    "v[0:1] = p_create_vector v4[0:16], {v5[0:16], v6~v6, v5[0:16]}"},
    {"create-vector.type",        "9",         ALL,    "s[0:1] = p_create_vector s2, {s3~v3}"},
    {"extract-vector.operands",   "9",         ALL,    "v0 = p_extract_vector v[2:3], {1~s0}"},
    {"extract-vector.operands",   "9",         ALL,    "v0 = p_extract_vector {v2~5}, 0"},
    {"extract-vector.index",      "9",         ALL,    "v0 = p_extract_vector v[2:3], {1~2}"},
    {"extract-vector.type",       "9",         ALL,    "s0 = p_extract_vector {s~v}[2:3], 1"},
    {"extract-vector.subdword",   "{9~8}",     ALL,    "v0[0:16] = p_extract_vector s0, 1"},
    {"split-vector.operand",      "9",         ALL,    "s0, s1 = p_split_vector {s[2:3]~0}"},
    {"split-vector.size",         "9",         ALL,    "v0, v1 = p_split_vector v[2:{3~4}]"},
    {"split-vector.type",         "9",         ALL,    "v0, {v1~s1} = p_split_vector v[2:3]"},
    {"split-vector.subdword",     "{9~8}",     ALL,    "v0[0:16], v1[0:16] = p_split_vector s0"},
    {"parallelcopy.count",        "9",         ALL,    "v0, v1 = p_parallelcopy v2{, v3~}"},
    {"parallelcopy.size",         "9",         ALL,    "v[0:1] = p_parallelcopy {v[2:3]~v2}"},
    {"parallelcopy.type",         "9",         ALL,    "s0 = p_parallelcopy {s1~v1}"},
    {"parallelcopy.linear",       "9",         ALL,    "{lv1~v1}: v0 = p_parallelcopy lv1: v1"},
    {"parallelcopy.linear",       "9",         ALL,    "lv1: v0 = p_parallelcopy {lv1: v1~0}"},
    {"phi.predecessors",          "9",         ALL,    JOIN("v0 = p_phi v1{, v2~}")},
    {"phi.predecessors",          "9",         ALL,    JOIN("s0 = p_linear_phi s1, s2{~, s3}")},
    {"phi.definition-type",       "9",         ALL,    JOIN("{v0~s0} = p_phi s1, s2")},
    {"phi.operand-type",          "9",         ALL,    JOIN("s0 = p_linear_phi s1, {s2~v1: v2}")},
    {"phi.size",                  "9",         ALL,    JOIN("v0 = p_phi v1, {v2~v[2:3]}")},
    {"phi.position",              "9",         ALL,    JOIN("{~s_nop}\nv0 = p_phi v1, v2")},
    {"extract-insert.operands",   "9",         ALL,    "v0 = p_extract {v1~7}, 0, 8, 0"},
    {"extract-insert.operands",   "9",         ALL,    "v0 = p_insert v1, {0~s0}, 8"},
    {"extract-insert.operands",   "9",         ALL,    "v0 = p_extract v1, 0, 8, {1~s0}"},
    {"extract-insert.type",       "9",         ALL,    "s0, scc = p_extract {s1~v1}, 0, 8, 0"},
    {"extract-insert.scc",        "9",         ALL,    "s0{, scc~} = p_insert s1, 0, 8"},
    {"extract-insert.size",       "9",         ALL,    "v0 = p_insert {v1~v1[0:16]}, 0, 8"},
    {"extract-insert.bits",       "9",         ALL,    "v0 = p_extract v1, 0, {32~24}, 0"},
    {"extract-insert.bits",       "9",         ALL,    "v0[0:16] = p_insert v1[0:16], 0, {8~16}"},
    {"extract-insert.index",      "9",         ALL,    "v0 = p_extract v1, {1~2}, 16, 0"},
    {"extract-insert.subdword",   "{9~8}",     ALL,    "v0[0:16] = p_extract s0, 1, 8, 0"},
    {"epilog.definitions",        "9",         ALL,    "{~v1 = }p_jump_to_epilog s[0:1], v0"},
    {"epilog.address",            "9",         ALL,    "p_jump_to_epilog {s[0:1]~s0}, v0"},
    {"epilog.outputs",            "9",         ALL,    "p_jump_to_epilog s[0:1], v1: undef, v0, {s2~5}"},
    {"dual-source.definitions",   "11",        ALL,    DUAL_SOURCE("{v16~v[16:17]}, s[0:1], s2: vcc, scc", ", v7")},
    {"dual-source.definitions",   "11",        ALL,    DUAL_SOURCE("s[2:3], {s[0:1]~s0}, s2: vcc, scc", ", v7")},
    {"dual-source.definitions",   "11",        ALL,    DUAL_SOURCE("v16, s[0:1], {s2: vcc~s[2:3]}, scc", ", v7")},
    {"dual-source.definitions",   "11",        ALL,    DUAL_SOURCE("v16, s[0:1], s2: vcc, {scc~s2}", ", v7")},
    {"dual-source.definitions",   "11",        ALL,    DUAL_SOURCE("v16, s[0:1], s2: vcc{, scc~}", ", v7")},
    {"dual-source.operands",      "11",        ALL,    DUAL_SOURCE("v16, s[0:1], s2: vcc, scc", ", {v7~s7}")},
    {"dual-source.operands",      "11",        ALL,    DUAL_SOURCE("v16, s[0:1], s2: vcc, scc", "{, v7~}")},
    {"call.definitions",          "9",         ALL,    CALL("{s[6:7]~s6}", "s0, 16")},
    {"call.definitions",          "9",         ALL,    CALL("s[6:7], s2: vcc, v10, v11, v12{~, v13}", "s0, 16")},
    {"call.operands",             "{9~8}",     ALL,    CALL("s[6:7]", "s0, 16")},
    {"call.operands",             "9",         ALL,    CALL("s[6:7]", "s0, {16~s1}")},
    {"linear-vgpr.start",         "9",         ALL,    "{lv1~v1}: v0 = p_start_linear_vgpr"},
    {"linear-vgpr.start",         "9",         ALL,    "lv2: v[0:1] = p_start_linear_vgpr v2{, v3~}"},
    {"linear-vgpr.operand",       "9",         ALL,    "p_end_linear_vgpr {lv1~v1}: v0"},
    {"linear-vgpr.operand",       "9",         ALL,    "p_spill {lv1~v1}: v0, 3, s0"},
    {"reduction.operand-type",    "9",         ALL,    "s0 = p_reduce {v0~s1}, lv1: undef op:iadd32 cluster_size:64"},
    {"reduction.definition-type", "9",         ALL,    "{s1 = p_reduce v0 cluster_size:4~v1 = p_reduce v0 cluster_size:64} op:fmax32"},
    {"reduction.definition-type", "9",         ALL,    "v1 = p_reduce v0, lv1: undef op:iadd32 cluster_size:{4~64}"},
    {"reduction.definition-type", "9",         ALL,    "{s1 = p_inclusive_scan~v1 = p_reduce} v0 op:fmax32 cluster_size:64"},
    {"pseudo.scalar",             "9",         ALL,    "{s0~v1} = p_as_uniform v0"},
    {"memory.offset",             "{9~10}",    ALL,    "v0 = global_load_dword v[2:3], s1: undef offset:-4096"},
    {"memory.offset",             "9",         ALL,    "v0 = buffer_load_dword s[0:3], v1: undef, 0 offset:{4095~4096}"},
    {"memory.atomic-return",      "9",         ALL,    "v0 = flat_atomic_add v[2:3], s1: undef, v1{ glc~}"},
    {"memory.offset",             "12",        ALL,    STORE " offset:{8388607~8388608}"},
    {"memory.offset",             "{12~11.5}", ALL,    "v0 = flat_load_dword v[2:3], s1: undef offset:-4"},
    {"memory.atomic-return",      "12",        ALL,    "v0 = flat_atomic_add v[2:3], s1: undef, v1{ atomic_return~}"},
    {"memory.cache-policy",       "12",        ALL,    STORE " {non_temporal~atomic_return}"},
    {"memory.cache-policy",       "12",        ALL,    "flat_atomic_add v[2:3], s1: undef, v1 {non~high}_temporal"},
    {"memory.cache-policy",       "12",        ALL,    "s0 = s_load_dword s[2:3], 0 {last_use_discard~near_non_temporal_far_high_temporal}"},
    {"smem.base",                 "9",         ALL,    "s0 = s_load_dword {s~v}[2:3], 0"},
    {"smem.offset",               "9",         ALL,    "s0 = s_load_dword s[2:3], {s4~v4}"},
    {"smem.offset",               "{9~8}",     ALL,    "s0 = s_load_dword s[2:3], 16, s4"},
    {"smem.data",                 "9",         ALL,    "{s0~v0} = s_load_dword s[2:3], 0"},
    {"buffer.resource",           "9",         ALL,    "v0 = buffer_load_dword {s~v}[4:7], v1, 0 offen"},
    {"buffer.address",            "9",         ALL,    "v0 = tbuffer_load_format_x s[0:3], {v1~s4}, 0 dfmt:32 offen"},
    {"buffer.address",            "9",         ALL,    "v0 = buffer_load_dword s[0:3], {v[2:3]~v2}, 0 offen idxen"},
    {"buffer.scalar-offset",      "9",         ALL,    "v0 = buffer_load_dword s[0:3], v1, {s4~v4} offen"},
    {"buffer.scalar-offset",      "{11.5~12}", ALL,    "v0 = buffer_load_dword s[0:3], v1, 4 offen"},
    {"buffer.data",               "9",         ALL,    "buffer_store_dword s[0:3], v1, 0, {v2~s4} offen"},
    {"buffer.data",               "9",         ALL,    "{v0~s4} = buffer_load_dword s[0:3], v1, 0 offen"},
    {"buffer.d16",                "9",         ALL,    "v0[0:16] = buffer_load_format{_d16~}_x s[0:3], v1, 0 idxen"},
    {"buffer.d16",                "9",         ALL,    "v[2:{3~4}] = buffer_load_format_d16_xyzw s[0:3], v1, 0 idxen"},
    {"mimg.resource",             "9",         ALL,    "v0 = image_load s[0:{3~1}], s4: undef, v1: undef, v1"},
    {"mimg.sampler",              "9",         ALL,    "v0 = image_sample s[0:7], s[8:{11~9}], v1: undef, v1"},
    {"mimg.data",                 "9",         ALL,    "{v0~s12} = " SAMPLE "v1"},
    {"mimg.data",                 "9",         ALL,    "v[0:1] = image_load s[0:7], s4: undef, v[0:1], v2{ tfe~}"},
    {"mimg.data",                 "9",         ALL,    "image_store s[0:7], s4: undef, {v~s}[8:11], v1"},
    {"mimg.dmask",                "9",         ALL,    "v[2:3] = " SAMPLE "v1 dmask:{yw~w}"},
    {"mimg.address",              "9",         ALL,    "v0 = " SAMPLE "{v1~s12}"},
    {"mimg.address",              "10",        ALL,    "v0 = " SAMPLE "v[2:3] {2d~3d} enc:any"},
    {"mimg.nsa",                  "{10~9}",    ALL,    "v0 = " SAMPLE "v1, v3 2d"},
    {"mimg.nsa",                  "10",        ALL,    "v0 = " SAMPLE "v1, {v3, v4~v[3:4]} 3d"},
    {"mimg.nsa",                  "{11.5~12}", ALL,    "v0 = " SAMPLE "v1, v3, v5, v7, v9 3d"},
    {"mimg.nsa",                  "{12~11.5}", ALL,    "v0 = " SAMPLE "v1, v3, v5, v[7:8] 3d"},
    {"mimg.nsa",                  "12",        ALL,    RAY("v[4:6], v[7:9]", "v[7:{9~8}]")},
    {"mimg.strict-wqm",           "9",         ALL,    "v0 = " SAMPLE "{lv2~v2}: v[2:3] 2d strict_wqm"},
    {"mimg.strict-wqm",           "9",         ALL,    "v0 = " SAMPLE "lv3: v[2:4], {v5~v[5:6]} 2d"},
    {"mimg.strict-wqm",           "9",         ALL,    "v0 = " SAMPLE "lv1: v2, v5{~, v6}"},
    {"mimg.d16",                  "9",         ALL,    "v0[0:16] = " SAMPLE "v1{ d16~}"},
    {"mimg.d16",                  "9",         ALL,    "v[2:{3~4}] = " SAMPLE "v1 d16"},
    {"ds.operand-type",           "8",         ALL,    "ds_write_b32 v0, {v1~s1}, m0"},
    {"ds.operand-type",           "11",        ALL,    "ds_write_addtid_b32 {m0~s1}, v0"},
    {"ds.definition-type",        "9",         ALL,    "{v1~s1} = ds_read_b32 v0"},
    {"ds.gds",                    "9",         ALL,    "ds_gws_init v0, m0{ gds~}"},
    {"exp.operand-type",          "9",         ALL,    "exp v0, {v1~s1}, v1: undef, v1: undef en:rg** mrt0"},
    {"exp.target",                "{10.3~11}", ALL,    "exp v0, v1, v2, v3 param0"},
    {"flat.address",              "9",         ALL,    "v0 = flat_load_dword {v~s}[2:3], s1: undef"},
    {"flat.address",              "9",         ALL,    "v0 = global_load_dword {v1~v1: undef}, s[0:1]"},
    {"flat.scalar-address",       "9",         ALL,    "v0 = flat_load_dword v[2:3], {s1: undef~s[0:1]}"},
    {"flat.scalar-address",       "9",         ALL,    "v0 = global_load_dword v1, {s~v}[2:3]"},
    {"flat.data",                 "9",         ALL,    "scratch_store_dword v0, s1: undef, {v1~s1}"},
    {"flat.data",                 "9",         ALL,    "{v1~s1} = scratch_load_dword v0, s1: undef"},
    {"scratch.address",           "{10.3~10}", ALL,    "v0 = scratch_load_dword v1: undef, s1: undef"},
    {"scratch.address",           "{11~10.3}", ALL,    "v0 = scratch_load_dword v1, s0"},
    {"cfg.block-index",           "9",         ALL,    "BB0\nv0 = v_mov_b32 v1\nBB{1~2}\ns_endpgm"},
    {"cfg.predecessors",          "9",         ALL,    "BB0\nv0 = v_mov_b32 v1\nBB1\n/* logical preds: / linear preds: BB{0~2}, */"},
    {"cfg.critical-edge",         "9",         ALL,    JOIN("BB4\n/* logical preds: {~BB2, }BB3, / linear preds: BB3, */")},
    {"cfg.branch",                "9",         ALL,    JOIN("p_branch BB{4~1}\nBB4\n/* logical preds: / linear preds: BB3, */")},
    {"cfg.logical-part",          "9",         BARE,   "p_logical_start\nv0 = v_mov_b32 0\n{p_logical_end~}"},
    {"cfg.logical-part",          "9",         BARE,   "{p_logical_start~p_logical_end}\np_logical_end"},
    {"cfg.logical-part",          "9",         BARE,   "p_logical_start\np_logical_end\n{~p_logical_start\np_logical_end}"},
    {"cfg.logical-part",          "9",         BARE,   "BB0\nBB1\n/* logical preds: {BB0, ~}/ linear preds: BB0, */\np_logical_start\ns_nop\np_logical_end"},
    {"register.range",            "{7~8}",     PLACED, "s103 = s_mov_b32 0"},
    {"register.range",            "9",         PLACED, "v[{254:255~255:256}] = v_cvt_f64_f32 v0"},
    {"register.class",            "9",         PLACED, "v1: {v0~v[0:1]} = v_mov_b32 v2"},
    {"register.alignment",        "9",         PLACED, "s[{4:7~2:5}] = s_load_dwordx4 s[0:1], 0"},
    {"register.range",            "{12~11.5}", BARE,   "s0 = s_mov_b32 s117"},
    {"register.alignment",        "12",        PLACED, "s[{4:6~2:4}] = s_load_dwordx3 s[0:1], 0"},
    {"register.vector",           "11",        PLACED, "v0 = " SAMPLE "v1, v3, v5, v7, (v9, {v10~v11}) 3d"},
    {"register.subdword",         "9",         PLACED, "v0 = v_cvt_f32_ubyte3 v1[24:{32~40}]"},
    {"register.subdword",         "9",         PLACED, "ds_write_b16{_d16_hi~} v0, v1[16:32]"},

    /* These are about temporaries, so they are written with them. */
    {"ssa.single-definition",     "9",         BARE,   "v1: %1 = v_mov_b32 0\nv1: %{2~1} = v_mov_b32 1"},
    {"ssa.defined",               "9",         BARE,   "v1: %1 = v_mov_b32 0\nv1: %2 = v_mov_b32 %{1~3}"},
    {"ssa.dominance",             "9",         BARE,   "v1: %1 = v_mov_b32 0\nv1: %2 = v_mov_b32 %{1~2}"},
    {"ssa.dominance",             "9",         BARE,   TWO_ARMS("v1: %1 = v_mov_b32 0", "v1: %2 = v_mov_b32 1", "", "v1: %3 = p_phi %2, %{1~2}")},
    {"call.operands",             "9",         BARE,   "v2: %1 = p_create_vector 0, 0\ns[6:7] = p_call s0, 0, %1{:v[2-3]~}, s[4:5]"},
    {"linear-vgpr.kill",          "9",         BARE,   NESTED("uniform", "p_spill %1, 0, 5", "{p_end_linear_vgpr %1~}")},
    {"linear-vgpr.kill",          "9",         BARE,   NESTED("{top-level~uniform}", "p_end_linear_vgpr %1", "")},
    {"register.assigned",         "9",         BARE,   "After RA:\nv1: %1{:v[0]~} = v_mov_b32 0"},
    {"register.consistent",       "9",         BARE,   "v1: %1:v[0] = v_mov_b32 0\nv1: %2:v[0] = v_mov_b32 %1:v[{0~1}]"},
    {"register.overlap",          "9",         BARE,   "v1: %1:v[0] = v_mov_b32 0\nv1: %2:v[0] = v_mov_b32 {~(latekill)}%1:v[0]"},
    {"register.overlap",          "9",         BARE,   "v1: %1:v[0], v1: %2:v[{1~0}] = p_parallelcopy 0, 1"},
    {"register.overlap",          "9",         BARE,   TWO_ARMS("v1: %1:v[0] = v_mov_b32 0", "", "v1: %2:v[{1~0}] = v_mov_b32 1", "v1: %3:v[0] = v_mov_b32 %1:v[0]")},
    {"register.overlap",          "{9~8}",     BARE,   "v2b: %1:v[0][16:32] = p_parallelcopy 0\nv2b: %2:v[0][0:16] = v_add_f16 0, 0\nv1: %3:v[1] = p_create_vector %2:v[0][0:16], %1:v[0][16:32]"},
    {"register.overlap",          "9",         BARE,   "BB0\ns1: %1:s[0] = s_mov_b32 0\nBB1\n/* logical preds: / linear preds: BB0, BB1, */\ns1: %2:s[{1~0}] = s_mov_b32 %1:s[0]"},
};
/* clang-format on */

static void append_variant(struct sf_text *text, const char *pattern, bool breaking)
{
    for (bool skipping = false; *pattern; pattern++) {
        if (*pattern == '{' || *pattern == '~' || *pattern == '}')
            skipping = *pattern == (breaking ? '{' : '~');
        else if (!skipping)
            sf_text_char(text, *pattern);
    }
}

static uint32_t argument_for(struct sf_gpu_instr *start, const struct sf_gpu_value *operand, uint32_t *last)
{
    sf_vec_for (argument, &start->definitions)
        if (sf_gpu_same_class(argument->rc, operand->rc) && argument->reg.byte == operand->reg.byte)
            return argument->temp;
    sf_vec_push(test_arena(), &start->definitions,
                (struct sf_gpu_value){.rc = operand->rc, .reg = operand->reg, .temp = ++*last});
    return *last;
}

/* Every operand becomes an argument of the program. */
static void add_temporaries(struct sf_gpu_program *program)
{
    struct sf_gpu_instr start = sf_gpu_read_instr(test_arena(), sf_bytes_of("p_startpgm"), program->gfx);
    uint32_t last = 0;

    sf_vec_for (block, &program->blocks) {
        sf_vec_for (instr, &block->instrs) {
            sf_vec_for (operand, &instr->operands) {
                if (operand->kind == SF_GPU_REGISTER && !sf_gpu_is_at(operand, SF_GPU_REG_EXEC)) {
                    operand->temp = argument_for(&start, operand, &last);
                    operand->flags &= ~SF_GPU_CLASS_GIVEN;
                }
            }
            sf_vec_for (definition, &instr->definitions)
                definition->temp = ++last;
        }
    }
    sf_gpu_insert_instr(test_arena(), program->blocks.data, 0, start);
    program->phase = SF_GPU_PHASE_ALLOCATED;
    sf_gpu_resolve(test_arena(), program);
}

static struct sf_bytes program_for(size_t index, bool breaking, enum form form)
{
    struct sf_text text = {.arena = test_arena()};
    struct sf_options options = sf_options_default();

    sf_text_add(&text, ".aco gfx=");
    append_variant(&text, cases[index].level, breaking);
    sf_text_char(&text, '\n');
    append_variant(&text, cases[index].text, breaking);
    if (form == BARE)
        return sf_text_bytes(&text);

    struct sf_gpu_program *program = sf_gpu_read(test_arena(), sf_text_bytes(&text), &options).programs.data;

    add_temporaries(program);
    if (form == UNALLOCATED)
        sf_gpu_drop_registers(program);
    return sf_gpu_write(test_arena(), program, 1);
}

static bool behaves(size_t index, bool breaking, enum form form)
{
    struct sf_bytes text = program_for(index, breaking, form);
    struct sf_report report = test_check((struct sf_program){&sf_gpu_format, text}, "");
    bool right = sf_report_verdict(&report) == (breaking ? SF_INVALID : SF_VALID);

    sf_vec_for (diagnostic, &report.diagnostics)
        right &= strcmp(diagnostic->rule->id + strlen("gpu."), cases[index].rule) == 0;
    if (!right)
        print_error("expected %s of:\n%s\n%s\n", breaking ? cases[index].rule : "no diagnostic", text.data,
                    test_describe(&report));
    return right;
}

TEST(each_case_passes_and_breaks_its_rule_alone_in_each_form)
{
    unsigned wrong = 0;

    for (size_t i = 0; i < SF_COUNT(cases); i++)
        for (unsigned form = BARE; form <= UNALLOCATED; form *= 2)
            if (cases[i].forms & form)
                wrong += !behaves(i, false, form) + !behaves(i, true, form);
    assert_int_equal(wrong, 0);
}

TEST(every_rule_has_a_case)
{
    for (size_t rule = 0; rule < SF_GPU_RULE_COUNT; rule++) {
        bool found = false;

        for (size_t i = 0; i < SF_COUNT(cases); i++)
            found |= strcmp(sf_gpu_rules[rule].id + strlen("gpu."), cases[i].rule) == 0;
        if (!found)
            fail_msg("%s has no case", sf_gpu_rules[rule].id);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_case_passes_and_breaks_its_rule_alone_in_each_form),
        cmocka_unit_test(every_rule_has_a_case),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
