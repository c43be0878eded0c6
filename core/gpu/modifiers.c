/* Every modifier that ACO prints for GFX6 to GFX12, with the formats and generations that have it. */
#include "core/gpu/modifiers.h"

#include "core/gpu/cursor.h"

#define IN SF_GPU_IN
#define VALU SF_GPU_VALU
#define BUFFER SF_GPU_BUFFER
#define FLAT_LIKE SF_GPU_FLAT_LIKE
#define VMEM SF_GPU_VMEM
#define CACHED (SF_GPU_VMEM | IN(SMEM))
#define WAITS (IN(SOPP) | IN(SOPK))
#define ORDERED (SF_GPU_MEMORY | IN(PSEUDO) | IN(LDSDIR))
#define ROW(prefix, kind, syntax, ...)                          \
    {                                                           \
        prefix, SF_GPU_MOD_##kind, SF_GPU_##syntax, __VA_ARGS__ \
    }

/* Where one prefix starts another, the longer comes first. The generations are those where the modifier is a fault:
 * ACO prints some, like `da` and `vm`, for chips that ignore them. SDWA and DPP have rules of their own. */
/* clang-format off */
const struct sf_gpu_spelling sf_gpu_spellings[] = {
    /*  prefix              kind            syntax     formats                      levels     base least most */
    ROW("offset:",          OFFSET,         NUMBER,    BUFFER | FLAT_LIKE,          0,   0,    0, -0x7fffffff, 0x7fffffff),
    ROW("storage:",         NOTE,           ANYTHING,  ORDERED),
    ROW("semantics:",       NOTE,           ANYTHING,  ORDERED),
    ROW("enc:any",          ENCODING,       WORD,      SF_GPU_HARDWARE,             0,   0,    SF_GPU_ENCODING_ANY),
    ROW("enc:e32",          ENCODING,       WORD,      VALU,                        0,   0,    SF_GPU_ENCODING_E32),
    ROW("enc:e64",          ENCODING,       WORD,      VALU,                        0,   0,    SF_GPU_ENCODING_E64),
    ROW("BB",               TARGET_BLOCK,   NUMBER,    IN(PSEUDO),                  0,   0,    0, 0, 0x7fffffff),
    ROW("attr",             ATTRIBUTE,      ATTRIBUTE, IN(VINTRP) | IN(LDSDIR),     0,   0,    0, 0, 32),
    ROW("clamp",            CLAMP,          WORD,      VALU),
    ROW("*2",               OMOD,           WORD,      VALU,                        0,   0,    1),
    ROW("*4",               OMOD,           WORD,      VALU,                        0,   0,    2),
    ROW("*0.5",             OMOD,           WORD,      VALU,                        0,   0,    3),
    ROW("opsel_hi",         OPSEL_HI,       WORD,      VALU),
    ROW("glc",              GLC,            WORD,      CACHED,                      0,   115),
    ROW("slc",              SLC,            WORD,      VMEM,                        0,   115),
    ROW("dlc",              DLC,            WORD,      CACHED,                      100, 115),
    ROW("offen",            OFFEN,          WORD,      BUFFER),
    ROW("idxen",            IDXEN,          WORD,      BUFFER),
    ROW("dst_sel:",         DST_SEL,        SELECTION, VALU),
    ROW("src0_sel:",        SRC0_SEL,       SELECTION, VALU),
    ROW("src1_sel:",        SRC1_SEL,       SELECTION, VALU),
    ROW("dst_preserve",     DST_PRESERVE,   WORD,      VALU),
    ROW("quad_perm:",       DPP16,          LANES,     VALU,                        0,   0,    0, 0, 3),
    ROW("dpp8:",            DPP8,           LANES,     VALU,                        0,   0,    0, 0, 7),
    ROW("row_mask:",        ROW_MASK,       NUMBER,    VALU,                        0,   0,    0, 0, 15),
    ROW("bank_mask:",       BANK_MASK,      NUMBER,    VALU,                        0,   0,    0, 0, 15),
    ROW("bound_ctrl:",      BOUND_CTRL,     NUMBER,    VALU,                        0,   0,    0, 0, 1),
    ROW("fi",               FETCH_INACTIVE, WORD,      VALU,                        100),
    ROW("row_shl:",         DPP16,          NUMBER,    VALU,                        0,   0,    0, 1, 15),
    ROW("row_shr:",         DPP16,          NUMBER,    VALU,                        0,   0,    0, 1, 15),
    ROW("row_ror:",         DPP16,          NUMBER,    VALU,                        0,   0,    0, 1, 15),
    ROW("row_mirror",       DPP16,          WORD,      VALU),
    ROW("row_half_mirror",  DPP16,          WORD,      VALU),
    ROW("wave_shl:",        DPP16,          NUMBER,    VALU,                        0,   90,   0, 1, 1),
    ROW("wave_shr:",        DPP16,          NUMBER,    VALU,                        0,   90,   0, 1, 1),
    ROW("wave_rol:",        DPP16,          NUMBER,    VALU,                        0,   90,   0, 1, 1),
    ROW("wave_ror:",        DPP16,          NUMBER,    VALU,                        0,   90,   0, 1, 1),
    ROW("row_bcast:15",     DPP16,          WORD,      VALU,                        0,   90),
    ROW("row_bcast:31",     DPP16,          WORD,      VALU,                        0,   90),
    ROW("row_share:",       DPP16,          NUMBER,    VALU,                        100, 0,    0, 0, 15),
    ROW("row_xmask:",       DPP16,          NUMBER,    VALU,                        100, 0,    0, 0, 15),
    ROW("dpp_ctrl:",        DPP16,          NUMBER,    VALU,                        100, 0,    0, 0x150, 0x16f),
    ROW("imm:",             IMMEDIATE,      NUMBER,    SF_GPU_SALU,                 0,   0,    0, -0x8000, 0xffff),
    ROW("offset0:",         OFFSET0,        NUMBER,    IN(DS),                      0,   0,    0, 0, 0x7fffffff),
    ROW("offset1:",         OFFSET1,        NUMBER,    IN(DS),                      0,   0,    0, 0, 0x7fffffff),
    ROW("gds",              GDS,            WORD,      IN(DS),                      0,   115),
    ROW("addr64",           ADDR64,         WORD,      BUFFER,                      0,   70),
    ROW("tfe",              TFE,            WORD,      BUFFER | IN(MIMG)),
    ROW("lwe",              LWE,            WORD,      IN(MIMG)),
    ROW("lds",              LDS,            WORD,      IN(MUBUF) | FLAT_LIKE,       0,   115),
    ROW("dmask:",           DMASK,          CHANNELS,  IN(MIMG)),
    ROW("1d",               DIM,            WORD,      IN(MIMG),                    0,   0,    0),
    ROW("2d",               DIM,            WORD,      IN(MIMG),                    0,   0,    1),
    ROW("3d",               DIM,            WORD,      IN(MIMG),                    0,   0,    2),
    ROW("cube",             DIM,            WORD,      IN(MIMG),                    0,   0,    3),
    ROW("1darray",          DIM,            WORD,      IN(MIMG),                    0,   0,    4),
    ROW("2darray",          DIM,            WORD,      IN(MIMG),                    0,   0,    5),
    ROW("2dmsaa",           DIM,            WORD,      IN(MIMG),                    0,   0,    6),
    ROW("2darraymsaa",      DIM,            WORD,      IN(MIMG),                    0,   0,    7),
    ROW("unrm",             UNRM,           WORD,      IN(MIMG)),
    ROW("da",               DA,             WORD,      IN(MIMG)),
    ROW("r128",             R128,           WORD,      IN(MIMG)),
    ROW("a16",              A16,            WORD,      IN(MIMG),                    90),
    ROW("d16",              D16,            WORD,      IN(MIMG),                    80),
    ROW("strict_wqm",       STRICT_WQM,     WORD,      IN(MIMG)),
    ROW("en:",              ENABLE,         ENABLES,   IN(EXP)),
    ROW("compr",            COMPR,          WORD,      IN(EXP),                     0,   103),
    ROW("done",             DONE,           WORD,      IN(EXP)),
    ROW("vm",               VM,             WORD,      IN(EXP)),
    ROW("row_en",           ROW_EN,         WORD,      IN(EXP),                     110),
    ROW("mrtz",             EXPORT_TARGET,  WORD,      IN(EXP),                     0,   0,    8),
    ROW("mrt",              EXPORT_TARGET,  NUMBER,    IN(EXP),                     0,   0,    0, 0, 7),
    ROW("null",             EXPORT_TARGET,  WORD,      IN(EXP),                     0,   0,    9),
    ROW("pos",              EXPORT_TARGET,  NUMBER,    IN(EXP),                     0,   0,    12, 0, 4),
    ROW("prim",             EXPORT_TARGET,  WORD,      IN(EXP),                     0,   0,    20),
    ROW("dual_src_blend",   EXPORT_TARGET,  NUMBER,    IN(EXP),                     0,   0,    21, 0, 1),
    ROW("param",            EXPORT_TARGET,  NUMBER,    IN(EXP),                     0,   0,    32, 0, 31),
    ROW("high",             HIGH,           WORD,      IN(VINTRP)),
    ROW("wait_exp:",        WAIT_EXP,       NUMBER,    IN(VINTERP),                 0,   0,    0, 0, 7),
    ROW("wait_vdst:",       WAIT_VDST,      NUMBER,    IN(LDSDIR),                  0,   0,    0, 0, 15),
    ROW("wait_vsrc:",       WAIT_VSRC,      NUMBER,    IN(LDSDIR),                  120, 0,    0, 0, 1),
    ROW("cluster_size:",    CLUSTER_SIZE,   NUMBER,    IN(PSEUDO),                  0,   0,    0, 0, 64),
    ROW("block:BB",         TARGET_BLOCK,   NUMBER,    IN(SOPP),                    0,   0,    0, 0, 0x7fffffff),
    ROW("vmcnt(",           COUNTER,        COUNT,     WAITS,                       0,   0,    0, 0, 63),
    ROW("expcnt(",          COUNTER,        COUNT,     WAITS,                       0,   0,    0, 0, 7),
    ROW("lgkmcnt(",         COUNTER,        COUNT,     WAITS,                       0,   0,    0, 0, 63),
    ROW("loadcnt(",         COUNTER,        COUNT,     WAITS,                       120, 0,    0, 0, 63),
    ROW("storecnt(",        COUNTER,        COUNT,     WAITS,                       120, 0,    0, 0, 63),
    ROW("dscnt(",           COUNTER,        COUNT,     WAITS,                       120, 0,    0, 0, 63),
    ROW("disable_wqm",      DISABLE_WQM,    WORD,      VMEM | IN(SMEM) | IN(EXP)),
    ROW("atomic_return",    ATOMIC_RETURN,  WORD,      CACHED,                      120),
    ROW("se",               SCOPE,          WORD,      CACHED,                      120, 0,    1),
    ROW("device",           SCOPE,          WORD,      CACHED,                      120, 0,    2),
    ROW("memory",           SCOPE,          WORD,      CACHED,                      120, 0,    3),
    ROW("non_temporal",     TEMPORAL,       WORD,      CACHED,                      120, 0,    1),
    ROW("high_temporal",    TEMPORAL,       WORD,      CACHED,                      120, 0,    2),
    ROW("last_use_discard", TEMPORAL,       WORD,      CACHED,                      120, 0,    3),
    ROW("reserved",         TEMPORAL,       WORD,      CACHED,                      120, 0,    7),
    ROW("accum_deferred_scope",                   CASCADE,  WORD, CACHED,            120),
    ROW("high_temporal_stay_dirty",               TEMPORAL, WORD, CACHED,            120, 0,    3),
    ROW("near_non_temporal_far_regular_temporal", TEMPORAL, WORD, CACHED,            120, 0,    4),
    ROW("near_regular_temporal_far_non_temporal", TEMPORAL, WORD, CACHED,            120, 0,    5),
    ROW("near_non_temporal_far_high_temporal",    TEMPORAL, WORD, CACHED,            120, 0,    6),
    ROW("near_non_temporal_far_writeback",        TEMPORAL, WORD, CACHED,            120, 0,    7),
    ROW("scope:",           NOTE,           ANYTHING,  ORDERED),
    ROW("exec_scope:",      NOTE,           ANYTHING,  IN(PSEUDO)),
    ROW("swizzled",         NOTE,           WORD,      CACHED),
    ROW("nv",               NOTE,           WORD,      CACHED),
    ROW("dfmt:",            NOTE,           ANYTHING,  IN(MTBUF)),
    ROW("nfmt:",            NOTE,           ANYTHING,  IN(MTBUF)),
    ROW("op:",              NOTE,           ANYTHING,  IN(PSEUDO)),
    ROW("rarely_taken",     NOTE,           WORD,      IN(PSEUDO)),
    ROW("never_taken",      NOTE,           WORD,      IN(PSEUDO)),
    ROW("may_use_lds",      NOTE,           WORD,      FLAT_LIKE),
    ROW("sendmsg(",         NOTE,           ANYTHING,  IN(SOPP) | IN(SOP1)),
    ROW("vscnt(",           NOTE,           ANYTHING,  WAITS),
    ROW("va_",              NOTE,           ANYTHING,  IN(SOPP)),
    ROW("vm_vsrc(",         NOTE,           ANYTHING,  IN(SOPP)),
    ROW("sa_sdst(",         NOTE,           ANYTHING,  IN(SOPP)),
    ROW("holt_cnt(",        NOTE,           ANYTHING,  IN(SOPP)),
    ROW("hold_cnt(",        NOTE,           ANYTHING,  IN(SOPP)),
    ROW("next",             NOTE,           WORD,      IN(SOPP)),
    ROW("skip_",            NOTE,           ANYTHING,  IN(SOPP)),
    ROW("valu_dep_",        NOTE,           ANYTHING,  IN(SOPP)),
    ROW("trans32_dep_",     NOTE,           ANYTHING,  IN(SOPP)),
    ROW("fma_accum_cycle_", NOTE,           ANYTHING,  IN(SOPP)),
    ROW("salu_cycle_",      NOTE,           ANYTHING,  IN(SOPP)),
    ROW("wait_export_ready", NOTE,          WORD,      IN(SOPP)),
};
/* clang-format on */

const size_t sf_gpu_spelling_count = SF_COUNT(sf_gpu_spellings);

static const struct sf_gpu_spelling unknown = ROW("", UNKNOWN, ANYTHING, UINT32_MAX);

static bool parse_lanes(struct sf_gpu_cursor *cursor, int32_t most, int32_t *value)
{
    for (int32_t lane = 0; lane <= most; lane++) {
        uint64_t source;

        if (!sf_gpu_take_char(cursor, lane ? ',' : '[') || !sf_gpu_take_decimal(cursor, most, &source))
            return false;
        *value |= (int32_t)source << (3 * lane);
    }
    return sf_gpu_take_char(cursor, ']');
}

static bool parse_selection(struct sf_gpu_cursor *cursor, int32_t *value)
{
    *value = SF_GPU_SELECT_DWORD;
    if (sf_gpu_take(cursor, "dword"))
        return true;

    bool is_signed = sf_gpu_take_char(cursor, 's');

    if (!is_signed && !sf_gpu_take_char(cursor, 'u'))
        return false;

    unsigned bytes = sf_gpu_take(cursor, "word") ? 2 : sf_gpu_take(cursor, "byte") ? 1 : 0;
    uint64_t index;

    if (!bytes || !sf_gpu_take_decimal(cursor, 4 / bytes - 1, &index))
        return false;
    *value = (int32_t)(bytes | index * bytes << 4 | (is_signed ? SF_GPU_SELECT_SIGNED : 0));
    return true;
}

static bool parse_channels(struct sf_gpu_cursor *cursor, const char *letters, bool stars, int32_t *value)
{
    for (unsigned i = 0; i < 4; i++) {
        if (sf_gpu_take_char(cursor, letters[i]))
            *value |= 1 << i;
        else if (stars && !sf_gpu_take_char(cursor, '*'))
            return false;
    }
    return true;
}

static bool parse_attribute(struct sf_gpu_cursor *cursor, int32_t most, int32_t *value)
{
    uint64_t attribute;

    if (!sf_gpu_take_decimal(cursor, most, &attribute) || !sf_gpu_take_char(cursor, '.'))
        return false;
    for (int channel = 0; channel < 4; channel++) {
        *value = (int32_t)attribute * 4 + channel;
        if (sf_gpu_take_char(cursor, "xyzw"[channel]))
            return true;
    }
    return false;
}

static bool parse_number(struct sf_gpu_cursor *cursor, const struct sf_gpu_spelling *spelling, int32_t *value)
{
    bool negative = sf_gpu_take_char(cursor, '-');
    uint64_t magnitude;

    if (!sf_gpu_take_number(cursor, INT32_MAX, &magnitude))
        return false;

    int32_t number = negative ? -(int32_t)magnitude : (int32_t)magnitude;

    if (number < spelling->least || number > spelling->most)
        return false;
    *value += number;
    return true;
}

static bool parse_value(struct sf_gpu_cursor *cursor, const struct sf_gpu_spelling *spelling, int32_t *value)
{
    switch (spelling->syntax) {
    case SF_GPU_NUMBER:
        return parse_number(cursor, spelling, value);
    case SF_GPU_COUNT:
        return parse_number(cursor, spelling, value) && sf_gpu_take_char(cursor, ')');
    case SF_GPU_LANES:
        return parse_lanes(cursor, spelling->most, value);
    case SF_GPU_SELECTION:
        return parse_selection(cursor, value);
    case SF_GPU_CHANNELS:
        return parse_channels(cursor, "xyzw", false, value);
    case SF_GPU_ENABLES:
        return parse_channels(cursor, "rgba", true, value);
    case SF_GPU_ATTRIBUTE:
        return parse_attribute(cursor, spelling->most, value);
    default:
        cursor->at = cursor->end;
        return true;
    }
}

struct sf_gpu_modifier sf_gpu_modifier_parse(struct sf_bytes word)
{
    for (size_t i = 0; word.size && i < SF_COUNT(sf_gpu_spellings); i++) {
        const struct sf_gpu_spelling *spelling = &sf_gpu_spellings[i];
        struct sf_gpu_cursor cursor = sf_gpu_cursor_over(word);

        if (!sf_gpu_take(&cursor, spelling->prefix) || (spelling->syntax == SF_GPU_WORD && cursor.at != cursor.end))
            continue;

        struct sf_gpu_modifier modifier = {spelling, word, spelling->base};

        modifier.malformed = !parse_value(&cursor, spelling, &modifier.value) || cursor.at != cursor.end;
        return modifier;
    }
    return (struct sf_gpu_modifier){&unknown, word};
}
