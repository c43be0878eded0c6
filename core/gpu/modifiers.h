/* The words that follow an instruction's operands, such as `offset:16`, `glc` or `row_shr:1`. */
#ifndef SF_GPU_MODIFIERS_H
#define SF_GPU_MODIFIERS_H

#include "core/gpu/opcodes.h"

enum sf_gpu_modifier_kind {
    SF_GPU_MOD_UNKNOWN,
    SF_GPU_MOD_NOTE,     /* no rule depends on it */
    SF_GPU_MOD_ENCODING, /* enum sf_gpu_encoding */
    SF_GPU_MOD_CLAMP,
    SF_GPU_MOD_OMOD, /* 1 to 3 for *2, *4 and *0.5 */
    SF_GPU_MOD_OPSEL_HI,
    SF_GPU_MOD_DPP16,
    SF_GPU_MOD_DPP8,
    SF_GPU_MOD_ROW_MASK,
    SF_GPU_MOD_BANK_MASK,
    SF_GPU_MOD_BOUND_CTRL,
    SF_GPU_MOD_FETCH_INACTIVE,
    SF_GPU_MOD_DST_SEL, /* see sf_gpu_selection_bytes() */
    SF_GPU_MOD_DST_PRESERVE,
    SF_GPU_MOD_SRC0_SEL,
    SF_GPU_MOD_SRC1_SEL,
    SF_GPU_MOD_IMMEDIATE,
    SF_GPU_MOD_COUNTER,
    SF_GPU_MOD_TARGET_BLOCK,
    SF_GPU_MOD_GLC,
    SF_GPU_MOD_SLC,
    SF_GPU_MOD_DLC,
    SF_GPU_MOD_TEMPORAL, /* GFX12's hint, and its scope, by the hardware's numbers */
    SF_GPU_MOD_SCOPE,
    SF_GPU_MOD_ATOMIC_RETURN,
    SF_GPU_MOD_CASCADE,
    SF_GPU_MOD_DISABLE_WQM,
    SF_GPU_MOD_OFFSET,
    SF_GPU_MOD_OFFSET0,
    SF_GPU_MOD_OFFSET1,
    SF_GPU_MOD_GDS,
    SF_GPU_MOD_OFFEN,
    SF_GPU_MOD_IDXEN,
    SF_GPU_MOD_ADDR64,
    SF_GPU_MOD_TFE,
    SF_GPU_MOD_LWE,
    SF_GPU_MOD_LDS,
    SF_GPU_MOD_DMASK,
    SF_GPU_MOD_DIM, /* the hardware's number */
    SF_GPU_MOD_UNRM,
    SF_GPU_MOD_DA,
    SF_GPU_MOD_R128,
    SF_GPU_MOD_A16,
    SF_GPU_MOD_D16,
    SF_GPU_MOD_STRICT_WQM,
    SF_GPU_MOD_ENABLE,
    SF_GPU_MOD_COMPR,
    SF_GPU_MOD_DONE,
    SF_GPU_MOD_VM,
    SF_GPU_MOD_ROW_EN,
    SF_GPU_MOD_EXPORT_TARGET, /* the hardware's number */
    SF_GPU_MOD_ATTRIBUTE,     /* four times the attribute, plus the channel */
    SF_GPU_MOD_HIGH,
    SF_GPU_MOD_WAIT_EXP,
    SF_GPU_MOD_WAIT_VDST,
    SF_GPU_MOD_WAIT_VSRC,
    SF_GPU_MOD_CLUSTER_SIZE,
    SF_GPU_MOD_KIND_COUNT
};

#define SF_GPU_MOD(kind) ((uint64_t)1 << SF_GPU_MOD_##kind)
#define SF_GPU_SDWA_MODIFIERS \
    (SF_GPU_MOD(DST_SEL) | SF_GPU_MOD(DST_PRESERVE) | SF_GPU_MOD(SRC0_SEL) | SF_GPU_MOD(SRC1_SEL))
#define SF_GPU_DPP_MODIFIERS (SF_GPU_MOD(DPP16) | SF_GPU_MOD(DPP8))
#define SF_GPU_CACHE_MODIFIERS                                                                        \
    (SF_GPU_MOD(GLC) | SF_GPU_MOD(SLC) | SF_GPU_MOD(DLC) | SF_GPU_MOD(TEMPORAL) | SF_GPU_MOD(SCOPE) | \
     SF_GPU_MOD(ATOMIC_RETURN) | SF_GPU_MOD(CASCADE))

enum { SF_GPU_NON_TEMPORAL = 1, SF_GPU_LAST_SCALAR_HINT = 3, SF_GPU_LAST_HINT = 7 };

/* With any but the first, an instruction is held to the assembler's rules where they are stricter than ACO's. */
enum sf_gpu_encoding { SF_GPU_ENCODING_UNSAID, SF_GPU_ENCODING_ANY, SF_GPU_ENCODING_E32, SF_GPU_ENCODING_E64 };

enum sf_gpu_modifier_syntax {
    SF_GPU_WORD,      /* the prefix alone */
    SF_GPU_NUMBER,    /* from `least` to `most` */
    SF_GPU_COUNT,     /* such a number, and a closing bracket */
    SF_GPU_LANES,     /* [a,b,...]: `most` + 1 numbers, each up to `most` */
    SF_GPU_SELECTION, /* dword, or [us]word or [us]byte and an index */
    SF_GPU_CHANNELS,  /* some of xyzw */
    SF_GPU_ENABLES,   /* rgba, with * for a channel that is off */
    SF_GPU_ATTRIBUTE, /* 3.x */
    SF_GPU_ANYTHING
};

struct sf_gpu_spelling {
    const char *prefix;
    uint8_t kind, syntax;
    uint32_t formats;
    uint8_t first_gfx, last_gfx; /* 0 for no bound */
    int32_t base;                /* added to the number */
    int32_t least, most;
};

struct sf_gpu_modifier {
    const struct sf_gpu_spelling *spelling;
    struct sf_bytes text;
    int32_t value;
    bool malformed; /* the prefix is known, but not what follows it */
};

extern const struct sf_gpu_spelling sf_gpu_spellings[];
extern const size_t sf_gpu_spelling_count;

/* Keeps a view of the word. */
struct sf_gpu_modifier sf_gpu_modifier_parse(struct sf_bytes word);

/* The parts of an SDWA selection. The offset is in bytes from the start of the register. */
enum { SF_GPU_SELECT_DWORD = 4, SF_GPU_SELECT_SIGNED = 1 << 8 };

static inline unsigned sf_gpu_selection_bytes(int32_t selection)
{
    return selection & 15;
}

static inline unsigned sf_gpu_selection_offset(int32_t selection)
{
    return (selection >> 4) & 15;
}

#endif
