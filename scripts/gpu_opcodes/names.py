"""What the assembler cannot tell: ACO's names for opcodes, and the operands that assembly leaves unspoken."""
import re

Example = tuple[str, list[str]]

V, V2, S, S2 = "v0", "v[0:1]", "s0", "s[0:1]"

# (pattern of ACO's name, first and last generation, the assembler's name); an empty name means there is none.
RENAMES = [
    (r"v_(cmpx?)_lg_([iu]\d+)", 60, 120, r"v_\1_ne_\2"),
    (r"v_(cmpx?)_tru_([iu]\d+)", 60, 120, r"v_\1_t_\2"),
    (r"v_(add|sub|subrev)_co_u32", 60, 70, r"v_\1_i32"),
    (r"v_(add|sub|subrev)_co_u32", 80, 80, r"v_\1_u32"),
    (r"v_(addc|subb|subbrev)_co_u32", 60, 80, r"v_\1_u32"),
    (r"v_addc_co_u32", 100, 120, r"v_add_co_ci_u32"),
    (r"v_subb(rev|)_co_u32", 100, 120, r"v_sub\1_co_ci_u32"),
    (r"v_(add|sub|subrev)_[iu]32", 60, 80, ""),
    (r"v_(add|sub|subrev)_([iu]\d+)", 100, 120, r"v_\1_nc_\2"),
    (r"v_fma_mix(.*)", 90, 90, r"v_mad_mix\1"),
    (r"v_(mad|fma|div_fixup|interp_p2)_legacy_([fiu]16)", 80, 80, r"v_\1_\2"),
    (r"ds_cmpst_(.*)", 110, 120, r"ds_cmpstore_\1"),
    (r"v_dot[48]_i32_i[48]", 110, 120, ""),  # the assembler would make these the opcodes of mixed sign
    (r"(s_(buffer_)?load)_dwordx3", 120, 120, r"\1_b96"),
    (r"(s_(buffer_)?load)_ubyte", 120, 120, r"\1_u8"),
    (r"(s_(buffer_)?load)_sbyte", 120, 120, r"\1_i8"),
    (r"(s_(buffer_)?load)_ushort", 120, 120, r"\1_u16"),
    (r"(s_(buffer_)?load)_sshort", 120, 120, r"\1_i16"),
    (r"ds_cond_sub_rtn", 120, 120, "ds_cond_sub_rtn_u32"),
    (r"ds_bvh_stack_push4_pop1_rtn_b32", 110, 115, "ds_bvh_stack_rtn_b32"),
    (r"v_dual_(min|max)_f32", 120, 120, r"v_dual_\1_num_f32"),
]

# The assembler's names for what ACO calls something else, and opcodes that are described by hand instead.
HIDDEN = (r"v_cmpx?_(ne|t)_[iu]\d+|v_(addc|subb|subbrev)_u32|v_\w+_(nc|co_ci)_[iu]\d+|v_mad_mix.*|v_interp_.*|"
          r"v_illegal|buffer_load_lds_.*|buffer_store_lds_.*|.*_nortn|s_atc_probe.*|s_(buffer_)?prefetch_.*|"
          r".*_(load|store)_block")

# Names of ACO's own, for opcodes that it expands or patches late.
ALIASES = {
    "p_constaddr_getpc": "s_getpc_b64",
    "p_resumeaddr_getpc": "s_getpc_b64",
    "p_cvt_f16_f32_rtne": "v_cvt_f16_f32",
    "p_v_cvt_f16_f32_rtne": "v_cvt_f16_f32",
    "p_v_cvt_f16_f32_rtpi": "v_cvt_f16_f32",
    "p_v_cvt_f16_f32_rtni": "v_cvt_f16_f32",
    "p_s_cvt_f16_f32_rtne": "s_cvt_f16_f32",
    "p_v_add_f64_rtne": "v_add_f64",
    "p_v_fract_f64_rtne": "v_fract_f64",
    "p_v_cvt_pk_fp8_f32_ovfl": "v_cvt_pk_fp8_f32",
    "p_v_fma_mixlo_f16_rtz": "v_fma_mixlo_f16",
    "p_v_fma_mixhi_f16_rtz": "v_fma_mixhi_f16",
}

# (name, an opcode of the same shape, generation) for those that LLVM does not assemble on whole registers, or at all.
LOOKALIKES = [
    ("v_mov_b16", "v_not_b16", [110, 115, 120]),
    ("v_swap_b16", "v_swap_b32", [110, 115, 120]),
    ("v_qsad_u8", "v_mqsad_pk_u16_u8", [60]),
    ("v_mqsad_u8", "v_mqsad_pk_u16_u8", [60]),
    ("p_v_cvt_pk_u8_f32", "v_cvt_u32_f32", [60, 70, 80, 90, 100, 103, 110, 115, 120]),
    ("s_singleuse_vdst", "s_nop", [115, 120]),
    ("s_wakeup_barrier", "s_barrier_join", [120]),
    ("s_mov_fed_b32", "s_mov_b32", [60, 70, 80, 90, 100]),
    ("buffer_atomic_rsub", "buffer_atomic_sub", [60]),
    ("buffer_atomic_rsub_x2", "buffer_atomic_sub_x2", [60]),
]

WRITES_SCC = (r"s_(cmpk?_.*|barrier_signal_isfirst|alloc_vgpr)|s_(?!.*_(f16|f32)|(add|sub)_u64)(addc?|subb?|addk|min|"
              r"max|absdiff|abs|n?and|x?n?or|andn[12]|orn[12]|lsh[lr]|ashr|bfe|lshl\d_add|not|wqm|bcnt[01]|quadmask|"
              r"bitcmp[01])_.*")
READS_SCC = r"s_(addc|subb|cselect|cmovk?)_.*"
TIED = r"v_(pk_)?(mac|fmac|dot\dc|writelane)_.*|s_(addk|mulk|cmovk|bitset[01]|fmac)_.*"
NO_DEFINITION = (r"s_(cmpk?|bitcmp[01]|setvskip|set_gpr|setpc|rfe|cbranch|setreg|waitcnt|version|barrier|alloc|"
                 r"sleep)(_.*)?|v_(nop|clrexcp|pipeflush)")
READS_MASK = r"v_(cndmask|addc_co|subb_co|subbrev_co)_.*"
WRITES_MASK = r"v_(.*_co_u32|div_scale_.*|mad_[iu]64_.*)"
FILLS_BUS = READS_MASK + r"|v_(div_fmas|movreld|madak|madmk)_.*"
NAMES_BARRIER = r"s_(barrier_.*|get_barrier_state)"
READS_M0 = r"[sv]_(movrel.*|swaprel_.*)|s_(sendmsg(halt)?|ttracedata)"

# Facts that follow from an opcode's name.
NAME_FLAGS = {
    "INTEGER": r"v_(?!.*(f16|f32|f64|swmmac|cndmask|mov|dot|wmma|permlane)).*",
    "NARROW": r"v_.*(16|ubyte\d).*|.*_d16.*|buffer_load_(dword|[us]byte|[us]short)",
    "HIGH_HALF": r".*_d16_hi.*|v_cvt_f32_ubyte.|v_fma_mixhi_f16",
    "ONE_SCALAR": r"v_(lshl|lshr|ashr)(rev)?_[bi]64",
    "LANE_ACCESS": r"v_(readlane|readfirstlane|writelane)_b32",
    "PERMUTE": r"v_permlanex?16_b32",
    "MIX": r"v_fma_mix.*",
    "ATOMIC": r".*_atomic_.*",
    "COMPARE_SWAP": r".*_atomic_f?cmpswap.*",
    "TWO_OFFSETS": r"ds_(read2|write2|wrxchg2).*",
    "SAMPLER": r"image_(sample|gather4|get_lod).*",
    "GATHER": r"image_gather4.*",
    "RAY": r"image_bvh.*",
}


def assembly_name(name: str, gfx: int) -> str:
    for pattern, first, last, replacement in RENAMES:
        match = re.fullmatch(pattern, name)
        if match and first <= gfx <= last:
            return match.expand(replacement)
    return name


def unswept() -> dict[str, Example]:
    """Opcodes that the sweep misses: those of GFX6 and GFX7, which LLVM cannot disassemble, and renamed ones."""
    found: dict[str, Example] = {}

    def add(names: str, form: str, *operands: str) -> None:
        found.update((name, (form, list(operands))) for name in names.split())

    for kind, source in (("f32", V), ("f64", V2)):
        for test in "f lt eq le gt lg ge o u nge nlg ngt nle neq nlt tru".split():
            add(f"v_cmps_{test}_{kind} v_cmpsx_{test}_{kind}", "VOPC", "vcc", source, source)
    for kind in "i16 u16 i32 u32 i64 u64".split():
        source = V2 if "64" in kind else V
        add(f"v_cmp_lg_{kind} v_cmpx_lg_{kind} v_cmp_tru_{kind} v_cmpx_tru_{kind}", "VOPC", "vcc", source, source)
    add("v_log_clamp_f32 v_rcp_clamp_f32 v_rcp_legacy_f32 v_rsq_clamp_f32 v_rsq_legacy_f32", "VOP1", V, V)
    add("v_rcp_clamp_f64 v_rsq_clamp_f64", "VOP1", V2, V2)
    add("v_min_legacy_f32 v_max_legacy_f32 v_lshr_b32 v_ashr_i32 v_lshl_b32 v_mac_legacy_f32", "VOP2", V, V, V)
    add("v_add_u32 v_sub_u32 v_subrev_u32", "VOP2", V, V, V)
    add("v_lshl_b64 v_lshr_b64 v_ashr_i64", "VOP3", V2, V2, V)
    add("v_mul_lo_i32", "VOP3", V, V, V)
    add("v_readlane_b32", "VOP2", S, V, S)
    add("v_writelane_b32", "VOP2", V, S, S)
    add("v_fma_mix_f32 v_fma_mixlo_f16 v_fma_mixhi_f16", "VOP3P", V, V, V, V)
    add("s_dcache_inv_vol", "SMEM")
    add("buffer_wbinvl1 buffer_wbinvl1_sc buffer_wbinvl1_vol", "MUBUF")
    add("image_atomic_rsub", "MIMG")
    add("s_add_u64 s_sub_u64", "SOP2", S2, S2, S2)
    for load, base in (("s_load", S2), ("s_buffer_load", "s[0:3]")):
        add(" ".join(f"{load}_{kind}" for kind in ("ubyte", "sbyte", "ushort", "sshort")), "SMEM", S, base)
        add(f"{load}_dwordx3", "SMEM", "s[0:2]", base)
    add("ds_cond_sub_rtn", "DS", V, V, V)
    add("ds_bvh_stack_rtn_b32 ds_bvh_stack_push4_pop1_rtn_b32", "DS", V, V, V, "v[0:3]")
    add("flat_atomic_csub_u32", "FLAT", V2, V)
    return found


# What GFX11 can issue in pairs, and the opcode whose operands each one has.
DUAL = {f"v_dual_{name}": f"v_{name}" for name in
        "fmac_f32 fmaak_f32 fmamk_f32 mul_f32 add_f32 sub_f32 subrev_f32 mov_b32 cndmask_b32 max_f32 min_f32 "
        "lshlrev_b32 and_b32".split()}
DUAL.update(v_dual_mul_dx9_zero_f32="v_mul_f32", v_dual_add_nc_u32="v_add_u32", v_dual_dot2acc_f32_f16="v_fmac_f32",
            v_dual_dot2acc_f32_bf16="v_fmac_f32")
SECOND_ONLY = r"v_dual_(add_nc_u32|lshlrev_b32|and_b32)"
