/* The pseudo-instructions, and looking opcodes up. */
#include "core/gpu/opcodes.h"

#define ANY SF_GPU_ANY_COUNT
#define ALL 0x1ff
#define GFX10_ON 0x1f0
#define GFX11_ON 0x1c0
#define GFX12_ON 0x100
#define PSEUDO(name, generations, kind, ...)                                             \
    {                                                                                    \
        name, NULL, generations, SF_GPU_PSEUDO, 0, NULL, 0, SF_GPU_P_##kind, __VA_ARGS__ \
    }

/* The counts span the releases of Mesa from 22.3 on. */
/* clang-format off */
const struct sf_gpu_opcode sf_gpu_pseudo_opcodes[] = {
    /*     name                                     levels    rules               definitions operands  undef */
    PSEUDO("p_as_uniform",                          ALL,      AS_UNIFORM,         1, 1,       1, 1,     0),
    PSEUDO("p_barrier",                             ALL,      OTHER,              0, 0,       0, 0,     0),
    PSEUDO("p_barrier_signal",                      GFX12_ON, OTHER,              0, 0,       0, 0,     0),
    PSEUDO("p_barrier_wait",                        GFX12_ON, OTHER,              0, 0,       0, 0,     0),
    PSEUDO("p_boolean_phi",                         ALL,      BOOLEAN_PHI,        1, 1,       0, ANY,   ANY),
    PSEUDO("p_bpermute",                            ALL,      OTHER,              1, 3,       2, 4,     1),
    PSEUDO("p_bpermute_gfx10w64",                   GFX10_ON, OTHER,              1, 3,       2, 4,     1),
    PSEUDO("p_bpermute_gfx11w64",                   GFX11_ON, OTHER,              1, 3,       2, 4,     1),
    PSEUDO("p_bpermute_gfx6",                       ALL,      OTHER,              1, 3,       2, 4,     1),
    PSEUDO("p_bpermute_permlane",                   GFX11_ON, OTHER,              1, 3,       2, 4,     1),
    PSEUDO("p_bpermute_readlane",                   ALL,      OTHER,              1, 3,       2, 4,     1),
    PSEUDO("p_bpermute_shared_vgpr",                GFX10_ON, OTHER,              1, 3,       2, 4,     1),
    PSEUDO("p_branch",                              ALL,      BRANCH,             0, 1,       0, 0,     0),
    PSEUDO("p_call",                                ALL,      CALL,               1, ANY,     4, ANY,   0),
    PSEUDO("p_callee_stack_ptr",                    ALL,      SCALAR,             1, 2,       1, 2,     0),
    PSEUDO("p_cbranch",                             ALL,      BRANCH,             0, 1,       0, 1,     0),
    PSEUDO("p_cbranch_nz",                          ALL,      BRANCH,             0, 1,       1, 1,     0),
    PSEUDO("p_cbranch_z",                           ALL,      BRANCH,             0, 1,       1, 1,     0),
    PSEUDO("p_constaddr",                           ALL,      OTHER,              1, 2,       1, 1,     0),
    PSEUDO("p_create_vector",                       ALL,      CREATE_VECTOR,      1, 1,       1, ANY,   ANY),
    PSEUDO("p_debug_info",                          ALL,      OTHER,              0, 0,       0, 1,     0),
    PSEUDO("p_demote_to_helper",                    ALL,      CONDITION,          0, 0,       1, 1,     0),
    PSEUDO("p_discard_if",                          ALL,      CONDITION,          0, 0,       1, 1,     0),
    PSEUDO("p_dual_src_export_gfx11",               GFX11_ON, DUAL_SOURCE_EXPORT, 0, ANY,     0, ANY,   ANY),
    PSEUDO("p_elect",                               ALL,      MASK_QUERY,         1, 2,       0, 1,     0),
    PSEUDO("p_end_linear_vgpr",                     ALL,      END_LINEAR_VGPR,    0, 0,       0, ANY,   0),
    PSEUDO("p_end_with_regs",                       ALL,      OTHER,              0, 0,       0, ANY,   ANY),
    PSEUDO("p_end_wqm",                             ALL,      OTHER,              0, 0,       0, 0,     0),
    PSEUDO("p_exclusive_scan",                      ALL,      SCAN,               1, 5,       1, 3,     3),
    PSEUDO("p_exit_early_if",                       ALL,      CONDITION,          0, 0,       1, 1,     0),
    PSEUDO("p_exit_early_if_not",                   ALL,      CONDITION,          0, 0,       1, 1,     0),
    PSEUDO("p_extract",                             ALL,      EXTRACT,            1, 3,       4, 4,     0),
    PSEUDO("p_extract_vector",                      ALL,      EXTRACT_VECTOR,     1, 1,       2, 2,     0),
    PSEUDO("p_inclusive_scan",                      ALL,      SCAN,               1, 5,       1, 3,     3),
    PSEUDO("p_init_scratch",                        ALL,      OTHER,              0, 2,       1, 3,     1),
    PSEUDO("p_insert",                              ALL,      INSERT,             1, 3,       3, 3,     0),
    PSEUDO("p_interp_gfx11",                        GFX11_ON, INTERPOLATE,        1, 3,       4, 7,     1),
    PSEUDO("p_is_helper",                           ALL,      MASK_QUERY,         1, 2,       0, 1,     0),
    PSEUDO("p_jump_to_epilog",                      ALL,      JUMP_TO_EPILOG,     0, ANY,     0, ANY,   ANY),
    PSEUDO("p_linear_phi",                          ALL,      LINEAR_PHI,         1, 1,       0, ANY,   ANY),
    PSEUDO("p_load_symbol",                         ALL,      OTHER,              1, 1,       1, 1,     0),
    PSEUDO("p_logical_end",                         ALL,      LOGICAL_END,        0, 0,       0, 1,     0),
    PSEUDO("p_logical_start",                       ALL,      LOGICAL_START,      0, 0,       0, 0,     0),
    PSEUDO("p_parallelcopy",                        ALL,      PARALLELCOPY,       0, ANY,     0, ANY,   0),
    PSEUDO("p_permlane64_shared_vgpr",              GFX10_ON, OTHER,              1, 3,       1, 2,     0),
    PSEUDO("p_phi",                                 ALL,      PHI,                1, 1,       0, ANY,   ANY),
    PSEUDO("p_pops_gfx9_add_exiting_wave_id",       ALL,      OTHER,              1, 2,       1, 1,     0),
    PSEUDO("p_pops_gfx9_ordered_section_done",      ALL,      OTHER,              0, 0,       0, 0,     0),
    PSEUDO("p_pops_gfx9_overlapped_wave_wait_done", ALL,      OTHER,              0, 0,       0, 0,     0),
    PSEUDO("p_reduce",                              ALL,      REDUCE,             1, 5,       1, 3,     3),
    PSEUDO("p_reload",                              ALL,      RELOAD,             1, 1,       2, 2,     0),
    PSEUDO("p_reload_preserved",                    ALL,      OTHER,              0, 2,       1, 2,     1),
    PSEUDO("p_resume_shader_address",               ALL,      OTHER,              1, 2,       1, 1,     0),
    PSEUDO("p_return",                              ALL,      OTHER,              0, 0,       0, ANY,   ANY),
    PSEUDO("p_shader_cycles_hi_lo_hi",              ALL,      OTHER,              3, 3,       0, 0,     0),
    PSEUDO("p_spill",                               ALL,      SPILL,              0, 0,       3, 3,     0),
    PSEUDO("p_split_vector",                        ALL,      SPLIT_VECTOR,       1, ANY,     1, 1,     0),
    PSEUDO("p_start_linear_vgpr",                   ALL,      START_LINEAR_VGPR,  0, ANY,     0, ANY,   ANY),
    PSEUDO("p_startpgm",                            ALL,      START,              0, ANY,     0, 0,     0),
    PSEUDO("p_unit_test",                           ALL,      OTHER,              0, ANY,     0, ANY,   ANY),
    PSEUDO("p_wqm",                                 ALL,      OTHER,              0, 2,       0, 1,     0),
};
/* clang-format on */

const size_t sf_gpu_pseudo_opcode_count = SF_COUNT(sf_gpu_pseudo_opcodes);

const enum sf_gfx sf_gpu_levels[SF_GPU_LEVEL_COUNT] = {SF_GFX6,    SF_GFX7,  SF_GFX8,    SF_GFX9, SF_GFX10,
                                                       SF_GFX10_3, SF_GFX11, SF_GFX11_5, SF_GFX12};

unsigned sf_gpu_generation_bit(enum sf_gfx gfx)
{
    return gfx ? 1u << (gfx / 10 - 6 + (gfx > SF_GFX10) + (gfx > SF_GFX11)) : 0;
}

static int compare_name(struct sf_bytes name, const char *other)
{
    for (size_t i = 0; i < name.size; i++)
        if (name.data[i] != (uint8_t)other[i] || !other[i])
            return name.data[i] < (uint8_t)other[i] ? -1 : 1;
    return other[name.size] ? -1 : 0;
}

static const struct sf_gpu_opcode *find_pseudo(struct sf_bytes name)
{
    size_t low = 0, high = sf_gpu_pseudo_opcode_count;

    while (low < high) {
        size_t middle = (low + high) / 2;
        int order = compare_name(name, sf_gpu_pseudo_opcodes[middle].name);

        if (order == 0)
            return &sf_gpu_pseudo_opcodes[middle];
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}

static const struct sf_gpu_opcode *row_for_level(const struct sf_gpu_opcode *first, enum sf_gfx gfx)
{
    const struct sf_gpu_opcode *end = sf_gpu_hardware_opcodes + sf_gpu_hardware_opcode_count;
    unsigned bit = sf_gpu_generation_bit(gfx);

    for (const struct sf_gpu_opcode *row = first; row < end; row++) {
        if (row->name != first->name && strcmp(row->name, first->name) != 0)
            break;
        if (row->generations & bit)
            return row;
    }
    return first;
}

const struct sf_gpu_opcode *sf_gpu_opcode_find(struct sf_bytes name, enum sf_gfx gfx)
{
    const struct sf_gpu_opcode *pseudo = name.size && name.data[0] == 'p' ? find_pseudo(name) : NULL;

    if (pseudo)
        return pseudo;
    for (uint64_t bucket = sf_hash(name);; bucket++) {
        unsigned entry = sf_gpu_opcode_buckets[bucket % SF_GPU_OPCODE_BUCKETS];

        if (!entry)
            return NULL;
        if (compare_name(name, sf_gpu_hardware_opcodes[entry - 1].name) == 0)
            return row_for_level(&sf_gpu_hardware_opcodes[entry - 1], gfx);
    }
}

const char *sf_gpu_format_name(enum sf_gpu_format_id format)
{
    static const char *const names[SF_GPU_FORMAT_COUNT] = {
        "pseudo", "SOP1",   "SOP2",   "SOPK", "SOPC", "SOPP",  "VOP1",  "VOP2", "VOPC", "VOP3",   "VOP3P",   "VINTERP",
        "VOPD",   "VINTRP", "LDSDIR", "SMEM", "DS",   "MUBUF", "MTBUF", "MIMG", "FLAT", "GLOBAL", "SCRATCH", "EXP"};

    return names[format];
}
