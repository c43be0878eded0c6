/* A row for each ALU instruction, after AMD's RDNA 1 to 4 instruction set guides. Sources are in the order of the
 * assembly text. An instruction whose rounding the guides leave unsaid, such as a float dot product, has no row. */
#include "core/gpu/execute/operations.h"

static const struct sf_semantics rows[] = {
    /* Scalar moves and bits */
    {"s_mov_b32", U32, {U32}, move},
    {"s_mov_b64", U64, {U64}, move},
    {"s_movk_i32 s_sext_i32_i16", I32, {I16}, move},
    {"s_sext_i32_i8", I32, {U32}, extend_byte},
    {"s_cmovk_i32", I32, {I16, I32}, choose, ACCUMULATES},
    {"s_cmov_b32", U32, {U32, U32}, choose, ACCUMULATES},
    {"s_cmov_b64", U64, {U64, U64}, choose, ACCUMULATES},
    {"s_cselect_b32", U32, {U32, U32}, choose},
    {"s_cselect_b64", U64, {U64, U64}, choose},
    {"s_not_b32", U32, {U32}, invert, SCC_IF_NONZERO},
    {"s_not_b64", U64, {U64}, invert, SCC_IF_NONZERO},
    {"s_and_b32", U32, {U32, U32}, both, SCC_IF_NONZERO},
    {"s_and_b64", U64, {U64, U64}, both, SCC_IF_NONZERO},
    {"s_or_b32", U32, {U32, U32}, either, SCC_IF_NONZERO},
    {"s_or_b64", U64, {U64, U64}, either, SCC_IF_NONZERO},
    {"s_xor_b32", U32, {U32, U32}, differ, SCC_IF_NONZERO},
    {"s_xor_b64", U64, {U64, U64}, differ, SCC_IF_NONZERO},
    {"s_nand_b32", U32, {U32, U32}, not_both, SCC_IF_NONZERO},
    {"s_nand_b64", U64, {U64, U64}, not_both, SCC_IF_NONZERO},
    {"s_nor_b32", U32, {U32, U32}, neither, SCC_IF_NONZERO},
    {"s_nor_b64", U64, {U64, U64}, neither, SCC_IF_NONZERO},
    {"s_xnor_b32", U32, {U32, U32}, agree, SCC_IF_NONZERO},
    {"s_xnor_b64", U64, {U64, U64}, agree, SCC_IF_NONZERO},
    {"s_andn2_b32 s_and_not1_b32", U32, {U32, U32}, and_not, SCC_IF_NONZERO},
    {"s_andn2_b64 s_and_not1_b64", U64, {U64, U64}, and_not, SCC_IF_NONZERO},
    {"s_orn2_b32 s_or_not1_b32", U32, {U32, U32}, or_not, SCC_IF_NONZERO},
    {"s_orn2_b64 s_or_not1_b64", U64, {U64, U64}, or_not, SCC_IF_NONZERO},
    {"s_and_saveexec_b32", U32, {U32, U32}, both, SAVES_EXEC},
    {"s_and_saveexec_b64", U64, {U64, U64}, both, SAVES_EXEC},
    {"s_or_saveexec_b32", U32, {U32, U32}, either, SAVES_EXEC},
    {"s_or_saveexec_b64", U64, {U64, U64}, either, SAVES_EXEC},
    {"s_xor_saveexec_b32", U32, {U32, U32}, differ, SAVES_EXEC},
    {"s_xor_saveexec_b64", U64, {U64, U64}, differ, SAVES_EXEC},
    {"s_andn2_saveexec_b32 s_and_not1_saveexec_b32", U32, {U32, U32}, and_not, SAVES_EXEC},
    {"s_andn2_saveexec_b64 s_and_not1_saveexec_b64", U64, {U64, U64}, and_not, SAVES_EXEC},
    {"s_andn1_saveexec_b32 s_and_not0_saveexec_b32", U32, {U32, U32}, and_not, SAVES_EXEC | SWAPPED},
    {"s_andn1_saveexec_b64 s_and_not0_saveexec_b64", U64, {U64, U64}, and_not, SAVES_EXEC | SWAPPED},
    {"s_orn2_saveexec_b32 s_or_not1_saveexec_b32", U32, {U32, U32}, or_not, SAVES_EXEC},
    {"s_orn2_saveexec_b64 s_or_not1_saveexec_b64", U64, {U64, U64}, or_not, SAVES_EXEC},
    {"s_andn2_wrexec_b32 s_and_not1_wrexec_b32", U32, {U32, U32}, and_not, WRITES_EXEC},
    {"s_andn2_wrexec_b64 s_and_not1_wrexec_b64", U64, {U64, U64}, and_not, WRITES_EXEC},
    {"s_andn1_wrexec_b32 s_and_not0_wrexec_b32", U32, {U32, U32}, and_not, WRITES_EXEC | SWAPPED},
    {"s_andn1_wrexec_b64 s_and_not0_wrexec_b64", U64, {U64, U64}, and_not, WRITES_EXEC | SWAPPED},
    {"s_lshl_b32", U32, {U32, U32}, shift_left, SCC_IF_NONZERO},
    {"s_lshl_b64", U64, {U64, U32}, shift_left, SCC_IF_NONZERO},
    {"s_lshr_b32", U32, {U32, U32}, shift_right, SCC_IF_NONZERO},
    {"s_lshr_b64", U64, {U64, U32}, shift_right, SCC_IF_NONZERO},
    {"s_ashr_i32", I32, {I32, U32}, shift_right, SCC_IF_NONZERO},
    {"s_ashr_i64", I64, {I64, U32}, shift_right, SCC_IF_NONZERO},
    {"s_bfe_u32", U32, {U32, U32}, scalar_field, SCC_IF_NONZERO},
    {"s_bfe_u64", U64, {U64, U32}, scalar_field, SCC_IF_NONZERO},
    {"s_bfe_i32", I32, {I32, U32}, scalar_field, SCC_IF_NONZERO},
    {"s_bfe_i64", I64, {I64, U32}, scalar_field, SCC_IF_NONZERO},
    {"s_bfm_b32 v_bfm_b32", U32, {U32, U32}, field_mask32},
    {"s_bfm_b64", U64, {U32, U32}, field_mask64},
    {"s_bitset0_b32", U32, {U32, U32}, clear_bit, UPDATES},
    {"s_bitset0_b64", U64, {U64, U32}, clear_bit, UPDATES},
    {"s_bitset1_b32", U32, {U32, U32}, set_bit, UPDATES},
    {"s_bitset1_b64", U64, {U64, U32}, set_bit, UPDATES},
    {"s_bitcmp0_b32", NO_VALUE, {U32, U32}, is_bit_clear, FLAG_OUT},
    {"s_bitcmp0_b64", NO_VALUE, {U64, U32}, is_bit_clear, FLAG_OUT},
    {"s_bitcmp1_b32", NO_VALUE, {U32, U32}, is_bit_set, FLAG_OUT},
    {"s_bitcmp1_b64", NO_VALUE, {U64, U32}, is_bit_set, FLAG_OUT},
    {"s_bcnt0_i32_b32", U32, {U32}, count_zeros, SCC_IF_NONZERO},
    {"s_bcnt0_i32_b64", U32, {U64}, count_zeros, SCC_IF_NONZERO},
    {"s_bcnt1_i32_b32", U32, {U32}, count_ones, SCC_IF_NONZERO},
    {"s_bcnt1_i32_b64", U32, {U64}, count_ones, SCC_IF_NONZERO},
    {"s_wqm_b32", U32, {U32}, whole_quads, SCC_IF_NONZERO},
    {"s_wqm_b64", U64, {U64}, whole_quads, SCC_IF_NONZERO},
    {"s_brev_b32 v_bfrev_b32", U32, {U32}, reverse},
    {"s_brev_b64", U64, {U64}, reverse},
    {"s_ff0_i32_b32", I32, {U32}, first_zero},
    {"s_ff0_i32_b64", I32, {U64}, first_zero},
    {"s_ff1_i32_b32 s_ctz_i32_b32 v_ffbl_b32 v_ctz_i32_b32", I32, {U32}, first_one},
    {"s_ff1_i32_b64 s_ctz_i32_b64", I32, {U64}, first_one},
    {"s_flbit_i32_b32 s_clz_i32_u32 v_ffbh_u32 v_clz_i32_u32", I32, {U32}, leading_signs},
    {"s_flbit_i32_b64 s_clz_i32_u64", I32, {U64}, leading_signs},
    {"s_flbit_i32 s_cls_i32 v_ffbh_i32 v_cls_i32", I32, {I32}, leading_signs},
    {"s_flbit_i32_i64 s_cls_i32_i64", I32, {I64}, leading_signs},
    {"s_bitreplicate_b64_b32", U64, {U32}, replicate_bits},
    {"s_pack_ll_b32_b16", U32, {U32, U32}, pack_low_low},
    {"s_pack_lh_b32_b16", U32, {U32, U32}, pack_low_high},
    {"s_pack_hl_b32_b16", U32, {U32, U32}, pack_high_low},
    {"s_pack_hh_b32_b16", U32, {U32, U32}, pack_high_high},

    /* Scalar arithmetic */
    {"s_add_u32 s_add_co_u32", U32, {U32, U32}, add_carry_out, FLAG_OUT},
    {"s_addc_u32 s_add_co_ci_u32", U32, {U32, U32}, add_carry, FLAG_OUT},
    {"s_sub_u32 s_sub_co_u32", U32, {U32, U32}, subtract_borrow_out, FLAG_OUT},
    {"s_subb_u32 s_sub_co_ci_u32", U32, {U32, U32}, subtract_borrow, FLAG_OUT},
    {"s_add_i32 s_add_co_i32", I32, {I32, I32}, add_overflow, FLAG_OUT},
    {"s_sub_i32 s_sub_co_i32", I32, {I32, I32}, subtract_overflow, FLAG_OUT},
    {"s_addk_i32 s_addk_co_i32", I32, {I32, I16}, add_overflow, FLAG_OUT | UPDATES},
    {"s_mulk_i32", I32, {I32, I16}, multiply, UPDATES},
    {"s_add_nc_u64", U64, {U64, U64}, add},
    {"s_sub_nc_u64", U64, {U64, U64}, subtract},
    {"s_mul_u64", U64, {U64, U64}, multiply},
    {"s_lshl1_add_u32", U32, {U32, U32}, shift1_add, FLAG_OUT},
    {"s_lshl2_add_u32", U32, {U32, U32}, shift2_add, FLAG_OUT},
    {"s_lshl3_add_u32", U32, {U32, U32}, shift3_add, FLAG_OUT},
    {"s_lshl4_add_u32", U32, {U32, U32}, shift4_add, FLAG_OUT},
    {"s_mul_i32 v_mul_lo_u32", U32, {U32, U32}, multiply},
    {"s_mul_hi_u32 v_mul_hi_u32", U32, {U32, U32}, multiply_high},
    {"s_min_u32", U32, {U32, U32}, minimum, FLAG_OUT},
    {"s_max_u32", U32, {U32, U32}, scalar_maximum, FLAG_OUT},
    {"s_mul_hi_i32 v_mul_hi_i32", I32, {I32, I32}, multiply_high},
    {"s_min_i32", I32, {I32, I32}, minimum, FLAG_OUT},
    {"s_max_i32", I32, {I32, I32}, scalar_maximum, FLAG_OUT},
    {"s_abs_i32", I32, {I32}, absolute, SCC_IF_NONZERO},
    {"s_absdiff_i32", I32, {I32, I32}, wrapped_distance, SCC_IF_NONZERO},

    /* Vector moves and bits */
    {"v_mov_b16", U16, {U16}, move, TAKES_SIGNS},
    {"v_cndmask_b16", U16, {U16, U16}, choose, SWAPPED | FLAG_IN | TAKES_SIGNS},
    {"v_not_b16", U16, {U16}, invert},
    {"v_and_b16", U16, {U16, U16}, both},
    {"v_or_b16", U16, {U16, U16}, either},
    {"v_xor_b16", U16, {U16, U16}, differ},
    {"v_mov_b32", U32, {U32}, move, TAKES_SIGNS},
    {"v_cndmask_b32", U32, {U32, U32}, choose, SWAPPED | FLAG_IN | TAKES_SIGNS},
    {"v_not_b32", U32, {U32}, invert},
    {"v_and_b32", U32, {U32, U32}, both},
    {"v_or_b32", U32, {U32, U32}, either},
    {"v_xor_b32", U32, {U32, U32}, differ},
    {"v_xnor_b32", U32, {U32, U32}, agree},
    {"v_and_or_b32", U32, {U32, U32, U32}, and_or},
    {"v_or3_b32", U32, {U32, U32, U32}, or3},
    {"v_xor3_b32", U32, {U32, U32, U32}, xor3},
    {"v_xad_u32", U32, {U32, U32, U32}, xor_add},
    {"v_bfi_b32", U32, {U32, U32, U32}, insert_bits},
    {"v_bfe_u32", U32, {U32, U32, U32}, vector_field},
    {"v_alignbit_b32", U32, {U32, U32, U32}, align_bits},
    {"v_alignbyte_b32", U32, {U32, U32, U32}, align_bytes},
    {"v_perm_b32", U32, {U32, U32, U32}, permute_bytes},
    {"v_lshl_add_u32", U32, {U32, U32, U32}, shift_add},
    {"v_lshl_or_b32", U32, {U32, U32, U32}, shift_or},
    {"v_add_lshl_u32", U32, {U32, U32, U32}, add_shift},
    {"v_add3_u32", U32, {U32, U32, U32}, add3},
    {"v_bfe_i32", I32, {I32, U32, U32}, vector_field},
    {"v_lshlrev_b16", U16, {U16, U16}, shift_left, SWAPPED},
    {"v_lshrrev_b16", U16, {U16, U16}, shift_right, SWAPPED},
    {"v_ashrrev_i16", I16, {U16, I16}, shift_right, SWAPPED},
    {"v_lshlrev_b32", U32, {U32, U32}, shift_left, SWAPPED},
    {"v_lshrrev_b32", U32, {U32, U32}, shift_right, SWAPPED},
    {"v_ashrrev_i32", I32, {U32, I32}, shift_right, SWAPPED},
    {"v_lshlrev_b64", U64, {U32, U64}, shift_left, SWAPPED},
    {"v_lshrrev_b64", U64, {U32, U64}, shift_right, SWAPPED},
    {"v_ashrrev_i64", I64, {U32, I64}, shift_right, SWAPPED},
    {"v_bcnt_u32_b32", U32, {U32, U32}, count_ones},
    {"v_mbcnt_lo_u32_b32", U32, {U32, U32}, count_low_lanes},
    {"v_mbcnt_hi_u32_b32", U32, {U32, U32}, count_high_lanes},
    {"v_cvt_i32_i16", I32, {I16}, move},
    {"v_cvt_u32_u16", U32, {U16}, move},
    {"v_cvt_pk_u16_u32", U32, {U32, U32}, pack_unsigned},
    {"v_cvt_pk_i16_i32", U32, {I32, I32}, pack_signed},

    /* Vector arithmetic */
    {"v_add_nc_u16", U16, {U16, U16}, add, SATURATES},
    {"v_sub_nc_u16", U16, {U16, U16}, subtract, SATURATES},
    {"v_min_u16", U16, {U16, U16}, minimum},
    {"v_max_u16", U16, {U16, U16}, maximum},
    {"v_min3_u16", U16, {U16, U16, U16}, minimum3},
    {"v_max3_u16", U16, {U16, U16, U16}, maximum3},
    {"v_med3_u16", U16, {U16, U16, U16}, median},
    {"v_mad_u16", U16, {U16, U16, U16}, multiply_add, SATURATES},
    {"v_add_nc_i16", I16, {I16, I16}, add, SATURATES},
    {"v_sub_nc_i16", I16, {I16, I16}, subtract, SATURATES},
    {"v_min_i16", I16, {I16, I16}, minimum},
    {"v_max_i16", I16, {I16, I16}, maximum},
    {"v_min3_i16", I16, {I16, I16, I16}, minimum3},
    {"v_max3_i16", I16, {I16, I16, I16}, maximum3},
    {"v_med3_i16", I16, {I16, I16, I16}, median},
    {"v_mad_i16", I16, {I16, I16, I16}, multiply_add, SATURATES},
    {"v_add_nc_u32", U32, {U32, U32}, add, SATURATES},
    {"v_sub_nc_u32", U32, {U32, U32}, subtract, SATURATES},
    {"v_min_u32", U32, {U32, U32}, minimum},
    {"v_max_u32", U32, {U32, U32}, maximum},
    {"v_min3_u32", U32, {U32, U32, U32}, minimum3},
    {"v_max3_u32", U32, {U32, U32, U32}, maximum3},
    {"v_med3_u32", U32, {U32, U32, U32}, median},
    {"v_minmax_u32", U32, {U32, U32, U32}, min_then_max},
    {"v_maxmin_u32", U32, {U32, U32, U32}, max_then_min},
    {"v_add_nc_i32", I32, {I32, I32}, add, SATURATES},
    {"v_sub_nc_i32", I32, {I32, I32}, subtract, SATURATES},
    {"v_min_i32", I32, {I32, I32}, minimum},
    {"v_max_i32", I32, {I32, I32}, maximum},
    {"v_min3_i32", I32, {I32, I32, I32}, minimum3},
    {"v_max3_i32", I32, {I32, I32, I32}, maximum3},
    {"v_med3_i32", I32, {I32, I32, I32}, median},
    {"v_minmax_i32", I32, {I32, I32, I32}, min_then_max},
    {"v_maxmin_i32", I32, {I32, I32, I32}, max_then_min},
    {"v_subrev_nc_u32", U32, {U32, U32}, subtract, SATURATES | SWAPPED},
    {"v_mul_lo_u16", U16, {U16, U16}, multiply},
    {"v_add_co_u32", U32, {U32, U32}, add_carry_out, FLAG_OUT | SATURATES},
    {"v_add_co_ci_u32", U32, {U32, U32}, add_carry, FLAG_IN | FLAG_OUT | SATURATES},
    {"v_sub_co_u32", U32, {U32, U32}, subtract_borrow_out, FLAG_OUT | SATURATES},
    {"v_sub_co_ci_u32", U32, {U32, U32}, subtract_borrow, FLAG_IN | FLAG_OUT | SATURATES},
    {"v_subrev_co_u32", U32, {U32, U32}, subtract_borrow_out, FLAG_OUT | SATURATES | SWAPPED},
    {"v_subrev_co_ci_u32", U32, {U32, U32}, subtract_borrow, FLAG_IN | FLAG_OUT | SATURATES | SWAPPED},
    {"v_mul_u32_u24", U32, {U24, U24}, multiply, SATURATES},
    {"v_mul_hi_u32_u24", U32, {U24, U24}, multiply_high},
    {"v_mad_u32_u24", U32, {U24, U24, U32}, multiply_add, SATURATES},
    {"v_mad_u32_u16", U32, {U16, U16, U32}, multiply_add, SATURATES},
    {"v_mad_u64_u32 v_mad_co_u64_u32", U64, {U32, U32, U64}, wide_multiply_add, FLAG_OUT},
    {"v_dot2_u32_u16", U32, {U32, U32, U32}, dot_halves, SATURATES},
    {"v_dot4_u32_u8", U32, {U32, U32, U32}, dot_bytes, SATURATES},
    {"v_dot8_u32_u4", U32, {U32, U32, U32}, dot_nibbles, SATURATES},
    {"v_mul_i32_i24", I32, {I24, I24}, multiply, SATURATES},
    {"v_mul_hi_i32_i24", I32, {I24, I24}, multiply_high},
    {"v_mad_i32_i24", I32, {I24, I24, I32}, multiply_add, SATURATES},
    {"v_mad_i32_i16", I32, {I16, I16, I32}, multiply_add, SATURATES},
    {"v_mad_i64_i32 v_mad_co_i64_i32", I64, {I32, I32, I64}, wide_multiply_add, FLAG_OUT},
    {"v_dot2_i32_i16", I32, {I32, I32, I32}, dot_halves, SATURATES},
    {"v_dot4_i32_i8", I32, {I32, I32, I32}, dot_bytes, SATURATES},
    {"v_dot8_i32_i4", I32, {I32, I32, I32}, dot_nibbles, SATURATES},
    {"v_dot4c_i32_i8", I32, {I32, I32, I32}, dot_bytes, ACCUMULATES},
    {"v_dot4_i32_iu8", I32, {U32, U32, I32}, dot_bytes, SATURATES | SIGNS_IN_NEG},
    {"v_sad_u32", U32, {U32, U32, U32}, distance_add, SATURATES},
    {"v_sad_u8", U32, {U32, U32, U32}, sum_distances, SATURATES},
    {"v_msad_u8", U32, {U32, U32, U32}, sum_masked_distances, SATURATES},

    /* Floats */
    {"v_add_f16 s_add_f16", F16, {F16, F16}, real_add},
    {"v_mul_f16 s_mul_f16", F16, {F16, F16}, real_multiply},
    {"v_fma_f16 v_fmaak_f16 v_fmamk_f16", F16, {F16, F16, F16}, real_fma},
    {"v_min_f16 v_min_num_f16 s_min_f16 s_min_num_f16", F16, {F16, F16}, real_minimum},
    {"v_minimum_f16 s_minimum_f16", F16, {F16, F16}, strict_minimum},
    {"v_max_f16 v_max_num_f16 s_max_f16 s_max_num_f16", F16, {F16, F16}, real_maximum},
    {"v_maximum_f16 s_maximum_f16", F16, {F16, F16}, strict_maximum},
    {"v_sub_f16 s_sub_f16", F16, {F16, F16}, real_subtract},
    {"v_subrev_f16", F16, {F16, F16}, real_subtract, SWAPPED},
    {"v_fmac_f16 s_fmac_f16", F16, {F16, F16, F16}, real_fma, ACCUMULATES},
    {"v_min3_f16 v_min3_num_f16", F16, {F16, F16, F16}, real_minimum3},
    {"v_max3_f16 v_max3_num_f16", F16, {F16, F16, F16}, real_maximum3},
    {"v_med3_f16 v_med3_num_f16", F16, {F16, F16, F16}, real_median},
    {"v_minmax_f16 v_minmax_num_f16", F16, {F16, F16, F16}, real_min_then_max},
    {"v_maxmin_f16 v_maxmin_num_f16", F16, {F16, F16, F16}, real_max_then_min},
    {"v_floor_f16 s_floor_f16", F16, {F16}, round_down},
    {"v_ceil_f16 s_ceil_f16", F16, {F16}, round_up},
    {"v_trunc_f16 s_trunc_f16", F16, {F16}, round_inward},
    {"v_rndne_f16 s_rndne_f16", F16, {F16}, round_even},
    {"v_fract_f16", F16, {F16}, fraction},
    {"v_ldexp_f16", F16, {F16, I16}, scale},
    {"v_frexp_mant_f16", F16, {F16}, mantissa},
    {"v_frexp_exp_i16_f16", I16, {F16}, exponent},
    {"v_rcp_f16 v_s_rcp_f16", F16, {F16}, reciprocal, APPROXIMATE},
    {"v_sqrt_f16 v_s_sqrt_f16", F16, {F16}, root, APPROXIMATE},
    {"v_rsq_f16 v_s_rsq_f16", F16, {F16}, reciprocal_root, APPROXIMATE},
    {"v_exp_f16 v_s_exp_f16", F16, {F16}, power_of_two, APPROXIMATE},
    {"v_log_f16 v_s_log_f16", F16, {F16}, logarithm, APPROXIMATE},
    {"v_sin_f16", F16, {F16}, sine},
    {"v_cos_f16", F16, {F16}, cosine},
    {"v_add_f32 s_add_f32", F32, {F32, F32}, real_add},
    {"v_mul_f32 s_mul_f32", F32, {F32, F32}, real_multiply},
    {"v_fma_f32 v_fmaak_f32 v_fmamk_f32 s_fmaak_f32 s_fmamk_f32", F32, {F32, F32, F32}, real_fma},
    {"v_min_f32 v_min_num_f32 s_min_f32 s_min_num_f32", F32, {F32, F32}, real_minimum},
    {"v_minimum_f32 s_minimum_f32", F32, {F32, F32}, strict_minimum},
    {"v_max_f32 v_max_num_f32 s_max_f32 s_max_num_f32", F32, {F32, F32}, real_maximum},
    {"v_maximum_f32 s_maximum_f32", F32, {F32, F32}, strict_maximum},
    {"v_sub_f32 s_sub_f32", F32, {F32, F32}, real_subtract},
    {"v_subrev_f32", F32, {F32, F32}, real_subtract, SWAPPED},
    {"v_fmac_f32 s_fmac_f32", F32, {F32, F32, F32}, real_fma, ACCUMULATES},
    {"v_min3_f32 v_min3_num_f32", F32, {F32, F32, F32}, real_minimum3},
    {"v_max3_f32 v_max3_num_f32", F32, {F32, F32, F32}, real_maximum3},
    {"v_med3_f32 v_med3_num_f32", F32, {F32, F32, F32}, real_median},
    {"v_minmax_f32 v_minmax_num_f32", F32, {F32, F32, F32}, real_min_then_max},
    {"v_maxmin_f32 v_maxmin_num_f32", F32, {F32, F32, F32}, real_max_then_min},
    {"v_floor_f32 s_floor_f32", F32, {F32}, round_down},
    {"v_ceil_f32 s_ceil_f32", F32, {F32}, round_up},
    {"v_trunc_f32 s_trunc_f32", F32, {F32}, round_inward},
    {"v_rndne_f32 s_rndne_f32", F32, {F32}, round_even},
    {"v_fract_f32", F32, {F32}, fraction},
    {"v_ldexp_f32", F32, {F32, I32}, scale},
    {"v_frexp_mant_f32", F32, {F32}, mantissa},
    {"v_frexp_exp_i32_f32", I32, {F32}, exponent},
    {"v_rcp_f32 v_s_rcp_f32 v_rcp_iflag_f32", F32, {F32}, reciprocal, APPROXIMATE},
    {"v_sqrt_f32 v_s_sqrt_f32", F32, {F32}, root, APPROXIMATE},
    {"v_rsq_f32 v_s_rsq_f32", F32, {F32}, reciprocal_root, APPROXIMATE},
    {"v_exp_f32 v_s_exp_f32", F32, {F32}, power_of_two, APPROXIMATE},
    {"v_log_f32 v_s_log_f32", F32, {F32}, logarithm, APPROXIMATE},
    {"v_sin_f32", F32, {F32}, sine},
    {"v_cos_f32", F32, {F32}, cosine},
    {"v_add_f64", F64, {F64, F64}, real_add},
    {"v_mul_f64", F64, {F64, F64}, real_multiply},
    {"v_fma_f64", F64, {F64, F64, F64}, real_fma},
    {"v_min_f64 v_min_num_f64", F64, {F64, F64}, real_minimum},
    {"v_minimum_f64", F64, {F64, F64}, strict_minimum},
    {"v_max_f64 v_max_num_f64", F64, {F64, F64}, real_maximum},
    {"v_maximum_f64", F64, {F64, F64}, strict_maximum},
    {"v_floor_f64", F64, {F64}, round_down},
    {"v_ceil_f64", F64, {F64}, round_up},
    {"v_trunc_f64", F64, {F64}, round_inward},
    {"v_rndne_f64", F64, {F64}, round_even},
    {"v_fract_f64", F64, {F64}, fraction},
    {"v_ldexp_f64", F64, {F64, I32}, scale},
    {"v_frexp_mant_f64", F64, {F64}, mantissa},
    {"v_frexp_exp_i32_f64", I32, {F64}, exponent},
    {"v_rcp_f64", F64, {F64}, reciprocal, APPROXIMATE},
    {"v_sqrt_f64", F64, {F64}, root, APPROXIMATE},
    {"v_rsq_f64", F64, {F64}, reciprocal_root, APPROXIMATE},
    {"v_mul_legacy_f32 v_mul_dx9_zero_f32", F32, {F32, F32}, legacy_multiply},
    {"v_fma_legacy_f32 v_fma_dx9_zero_f32", F32, {F32, F32, F32}, legacy_fma},
    {"v_fmac_legacy_f32 v_fmac_dx9_zero_f32", F32, {F32, F32, F32}, legacy_fma, ACCUMULATES},
    {"v_mad_f32 v_madak_f32 v_madmk_f32", F32, {F32, F32, F32}, real_mad, FLUSHES_DENORMALS},
    {"v_mac_f32", F32, {F32, F32, F32}, real_mad, FLUSHES_DENORMALS | ACCUMULATES},
    {"v_fma_mix_f32", F32, {F32, F32, F32}, real_fma, MIXED},
    {"v_fma_mixlo_f16", F16, {F32, F32, F32}, mixed_fma_to_half, MIXED},
    {"v_fma_mixhi_f16", F16, {F32, F32, F32}, mixed_fma_to_half, MIXED | HIGH_RESULT},

    /* Conversions */
    {"v_cvt_f16_f32 s_cvt_f16_f32", F16, {F32}, real_move},
    {"v_cvt_f32_f16 s_cvt_f32_f16", F32, {F16}, real_move},
    {"v_cvt_f32_f64", F32, {F64}, real_move},
    {"v_cvt_f64_f32", F64, {F32}, real_move},
    {"v_cvt_f16_i16", F16, {I16}, from_integer},
    {"v_cvt_f16_u16", F16, {U16}, from_integer},
    {"v_cvt_f32_i32 s_cvt_f32_i32", F32, {I32}, from_integer},
    {"v_cvt_f32_u32 s_cvt_f32_u32", F32, {U32}, from_integer},
    {"v_cvt_f64_i32", F64, {I32}, from_integer},
    {"v_cvt_f64_u32", F64, {U32}, from_integer},
    {"v_cvt_i16_f16", I16, {F16}, to_i16},
    {"v_cvt_u16_f16", U16, {F16}, to_u16},
    {"v_cvt_i32_f32 s_cvt_i32_f32", I32, {F32}, to_i32},
    {"v_cvt_u32_f32 s_cvt_u32_f32", U32, {F32}, to_u32},
    {"v_cvt_i32_f64", I32, {F64}, to_i32},
    {"v_cvt_u32_f64", U32, {F64}, to_u32},
    {"v_cvt_f32_ubyte0", F32, {U32}, from_byte0},
    {"v_cvt_f32_ubyte1", F32, {U32}, from_byte1},
    {"v_cvt_f32_ubyte2", F32, {U32}, from_byte2},
    {"v_cvt_f32_ubyte3", F32, {U32}, from_byte3},
    {"s_cvt_hi_f32_f16", F32, {U32}, from_high_half, HOLDS_HALVES},
    {"v_cvt_flr_i32_f32 v_cvt_floor_i32_f32", I32, {F32}, floor_to_i32},
    {"v_cvt_pkrtz_f16_f32 v_cvt_pk_rtz_f16_f32 s_cvt_pk_rtz_f16_f32", U32, {F32, F32}, pack_truncated, HOLDS_HALVES},
    {"v_pack_b32_f16", U32, {F16, F16}, pack_low_low},
    {"v_cvt_pknorm_i16_f16 v_cvt_pk_norm_i16_f16", U32, {F16, F16}, pack_snorm},
    {"v_cvt_pknorm_u16_f16 v_cvt_pk_norm_u16_f16", U32, {F16, F16}, pack_unorm},
    {"v_cvt_pknorm_i16_f32 v_cvt_pk_norm_i16_f32", U32, {F32, F32}, pack_snorm},
    {"v_cvt_pknorm_u16_f32 v_cvt_pk_norm_u16_f32", U32, {F32, F32}, pack_unorm},
    {"v_cvt_pk_u8_f32", U32, {F32, U32, U32}, pack_byte},

    /* Packed math */
    {"v_pk_add_u16", U16, {U16, U16}, add, PACKED | SATURATES},
    {"v_pk_sub_u16", U16, {U16, U16}, subtract, PACKED | SATURATES},
    {"v_pk_mad_u16", U16, {U16, U16, U16}, multiply_add, PACKED | SATURATES},
    {"v_pk_min_u16", U16, {U16, U16}, minimum, PACKED},
    {"v_pk_max_u16", U16, {U16, U16}, maximum, PACKED},
    {"v_pk_add_i16", I16, {I16, I16}, add, PACKED | SATURATES},
    {"v_pk_sub_i16", I16, {I16, I16}, subtract, PACKED | SATURATES},
    {"v_pk_mad_i16", I16, {I16, I16, I16}, multiply_add, PACKED | SATURATES},
    {"v_pk_min_i16", I16, {I16, I16}, minimum, PACKED},
    {"v_pk_max_i16", I16, {I16, I16}, maximum, PACKED},
    {"v_pk_mul_lo_u16", U16, {U16, U16}, multiply, PACKED},
    {"v_pk_lshlrev_b16", U16, {U16, U16}, shift_left, PACKED | SWAPPED},
    {"v_pk_lshrrev_b16", U16, {U16, U16}, shift_right, PACKED | SWAPPED},
    {"v_pk_ashrrev_i16", I16, {U16, I16}, shift_right, PACKED | SWAPPED},
    {"v_pk_add_f16", F16, {F16, F16}, real_add, PACKED},
    {"v_pk_mul_f16", F16, {F16, F16}, real_multiply, PACKED},
    {"v_pk_fma_f16", F16, {F16, F16, F16}, real_fma, PACKED},
    {"v_pk_fmac_f16", F16, {F16, F16, F16}, real_fma, PACKED | ACCUMULATES},
    {"v_pk_min_f16 v_pk_min_num_f16", F16, {F16, F16}, real_minimum, PACKED},
    {"v_pk_minimum_f16", F16, {F16, F16}, strict_minimum, PACKED},
    {"v_pk_max_f16 v_pk_max_num_f16", F16, {F16, F16}, real_maximum, PACKED},
    {"v_pk_maximum_f16", F16, {F16, F16}, strict_maximum, PACKED},
};

static const struct {
    const char *name;
    unsigned relations;
} conditions[] = {
    {"f", 0},
    {"lt", LESS},
    {"eq", EQUAL},
    {"le", LESS | EQUAL},
    {"gt", GREATER},
    {"lg", LESS | GREATER},
    {"ne", LESS | GREATER},
    {"ge", GREATER | EQUAL},
    {"o", LESS | EQUAL | GREATER},
    {"u", UNORDERED},
    {"nge", UNORDERED | LESS},
    {"nlg", UNORDERED | EQUAL},
    {"ngt", UNORDERED | LESS | EQUAL},
    {"nle", UNORDERED | GREATER},
    {"neq", UNORDERED | LESS | GREATER},
    {"nlt", UNORDERED | GREATER | EQUAL},
    {"t", UNORDERED | LESS | EQUAL | GREATER},
    {"tru", UNORDERED | LESS | EQUAL | GREATER},
};

static const struct {
    const char *name;
    sf_operation *on_integers, *on_floats;
} atomics[] = {
    {"add", add, real_add},
    {"sub", subtract},
    {"min", minimum, real_minimum},
    {"max", maximum, real_maximum},
    {"and", both},
    {"or", either},
    {"xor", differ},
    {"inc", increment},
    {"dec", decrement},
    {"swap", exchange},
    {"cmpswap", compare_exchange},
};

enum sf_value_type sf_value_type_named(const char *suffix)
{
    static const char *const names[] = {[U16] = "u16", [I16] = "i16", [U32] = "u32", [I32] = "i32", [U64] = "u64",
                                        [I64] = "i64", [F16] = "f16", [F32] = "f32", [F64] = "f64"};

    for (unsigned type = 0; type < SF_COUNT(names); type++)
        if (names[type] && strcmp(names[type], suffix) == 0)
            return type;
    return NO_VALUE;
}

void sf_semantics_index(struct sf_arena *arena, struct sf_map *index)
{
    for (size_t i = 0; i < SF_COUNT(rows); i++) {
        for (const char *name = rows[i].names; *name; name += *name == ' ') {
            size_t length = strcspn(name, " ");

            sf_map_set(arena, index, sf_hash((struct sf_bytes){(const uint8_t *)name, length}), i + 1);
            name += length;
        }
    }
}

/* Such as v_cmpx_lt_i32, s_cmpk_eq_u32 or v_cmp_class_f16. */
static bool find_comparison(const char *name, struct sf_semantics *row, unsigned *detail)
{
    bool has_immediate = sf_starts_with(name, "s_cmpk_"), writes_exec = sf_starts_with(name, "v_cmpx_");

    if (!has_immediate && !writes_exec && !sf_starts_with(name, "s_cmp_") && !sf_starts_with(name, "v_cmp_"))
        return false;

    const char *condition = strchr(name + 2, '_') + 1;
    size_t length = strcspn(condition, "_");
    enum sf_value_type type = condition[length] ? sf_value_type_named(condition + length + 1) : NO_VALUE;

    *row = (struct sf_semantics){name, NO_VALUE, {type, type}, compare, FLAG_OUT | (writes_exec ? FLAG_TO_EXEC : 0)};
    if (has_immediate)
        row->sources[1] = sf_value_is_signed(type) ? I16 : U16;
    if (sf_starts_with(condition, "class_")) {
        row->sources[1] = type == F16 ? U16 : U32;
        row->operation = has_class;
        row->flags |= KEEPS_DENORMALS;
        return sf_value_is_float(type);
    }
    for (size_t i = 0; i < SF_COUNT(conditions); i++) {
        if (strncmp(conditions[i].name, condition, length) == 0 && !conditions[i].name[length]) {
            *detail = conditions[i].relations;
            return type != NO_VALUE;
        }
    }
    return false;
}

bool sf_semantics_find(const struct sf_map *index, const char *name, struct sf_semantics *row, unsigned *detail)
{
    uint64_t position = sf_map_get(index, sf_hash(sf_bytes_of(name)));

    if (!position)
        return find_comparison(name, row, detail);
    *row = rows[position - 1];
    return true;
}

sf_operation *sf_atomic_operation(const char *name, enum sf_value_type type)
{
    for (size_t i = 0; i < SF_COUNT(atomics); i++)
        if (strcmp(atomics[i].name, name) == 0)
            return sf_value_is_float(type) ? atomics[i].on_floats : atomics[i].on_integers;
    return NULL;
}
