/* A kernel once it is read. Every register that an instruction names is within its file, so a run checks none. */
#ifndef SF_GPU_EXECUTE_CODE_H
#define SF_GPU_EXECUTE_CODE_H

#include "core/gpu/execute/kernel.h"
#include "core/gpu/execute/semantics.h"

enum {
    SF_MOST_LANES = 64,
    SF_GENERAL_SGPRS = 106,
    SF_VCC = 106,
    SF_TTMP0 = 108,
    SF_M0 = 124,
    SF_EXEC = 126,
    SF_SGPR_FILE = 128,
    SF_VGPR_FILE = 256,
    SF_MOST_SETS = 32
};

enum sf_place_kind {
    SF_PLACE_NONE, /* `off` or `null`: reads as 0, and drops what is written */
    SF_PLACE_SGPR,
    SF_PLACE_VGPR,
    SF_PLACE_CONSTANT,
    SF_PLACE_SCC
};

enum sf_unused_bits { SF_UNUSED_PRESERVE, SF_UNUSED_PAD, SF_UNUSED_SEXT };

/* Where a value is read or written. SDWA, `op_sel`, `.h` and packed math all come down to `shift` and `width`. */
struct sf_place {
    uint8_t kind, count; /* of registers */
    uint16_t index;
    uint8_t type, shift, width;
    uint8_t unused; /* of a destination */
    bool extends_sign, is_absolute, is_negated;
    uint64_t constant;
};

/* A packed instruction or a dual one is two of these, which both read before either writes. */
struct sf_alu {
    sf_operation *operation;
    uint32_t flags;
    unsigned detail, source_count;
    struct sf_place result, sources[3], flag_in, flag_out;
    bool clamps;
    double factor; /* the output modifier, or 0 */
};

/* How lanes read other lanes, for DPP and the permutes. */
struct sf_routing {
    int8_t from[SF_MOST_LANES]; /* -1 when out of range */
    uint64_t enabled;
    bool fetches_inactive, gives_zero; /* without the latter, a lane that has no source is not written */
};

enum sf_space {
    SF_SPACE_SCALAR,
    SF_SPACE_SCALAR_BUFFER,
    SF_SPACE_BUFFER,
    SF_SPACE_GLOBAL,
    SF_SPACE_SCRATCH,
    SF_SPACE_LDS
};

struct sf_access {
    enum sf_space space;
    struct sf_place result, data[2];
    struct sf_place base, vector_offset, scalar_offset; /* `base` is an address or a descriptor */
    int64_t offsets[2];
    unsigned pieces, size; /* two pieces for the LDS instructions with two addresses; the bytes of each */
    bool is_load, is_signed;
    bool is_by_lane; /* an LDS address of M0 and a word for each lane */
    sf_operation *atomic;
    enum sf_value_type type; /* of an atomic */
};

/* Loads of one kind return in order, except for the scalar ones. */
enum sf_counter { SF_COUNTER_VECTOR, SF_COUNTER_LDS, SF_COUNTER_SCALAR, SF_COUNTER_COUNT };

enum sf_step_kind {
    SF_STEP_UNSUPPORTED,
    SF_STEP_NOTHING,
    SF_STEP_SCALAR,
    SF_STEP_VECTOR,
    SF_STEP_ACCESS,
    SF_STEP_INVALIDATE, /* counts as a load */
    SF_STEP_WAIT,
    SF_STEP_BRANCH,
    SF_STEP_BARRIER,
    SF_STEP_SIGNAL,
    SF_STEP_AWAIT,
    SF_STEP_SET_MODE,
    SF_STEP_GET_PC,
    SF_STEP_END,
    SF_STEP_READ_LANE,
    SF_STEP_READ_FIRST_LANE,
    SF_STEP_WRITE_LANE,
    SF_STEP_PERMUTE_ROW,
    SF_STEP_PERMUTE_ROWS,
    SF_STEP_PERMUTE_HALVES,
    SF_STEP_SWIZZLE,
    SF_STEP_GATHER,
    SF_STEP_APPEND,
    SF_STEP_CONSUME
};

struct sf_step {
    enum sf_step_kind kind;
    uint32_t line;
    struct sf_bytes text;
    union {
        const char *lacking; /* what is unsupported */
        struct {
            struct sf_alu *parts;
            unsigned part_count;
            const struct sf_routing *routing; /* of the first source, or NULL */
        };
        struct sf_access *access;
        struct {
            struct sf_place *places; /* the operands of a lane instruction, or of s_getpc_b64 */
            struct sf_routing *lanes;
            uint32_t offset;
        };
        uint8_t most_pending[SF_COUNTER_COUNT];
        struct {
            struct sf_place condition;
            bool if_zero;
            uint32_t target; /* a step */
            const char *label;
        } branch;
        struct {
            uint8_t mask, bits;
        } mode;
    };
};

enum sf_preset_kind {
    SF_PRESET_SET,
    SF_PRESET_PUSH_ADDRESS,
    SF_PRESET_PUSH_WORD,
    SF_PRESET_GROUP_COUNT,
    SF_PRESET_GROUP_COUNTS_ADDRESS,
    SF_PRESET_ADDRESS_HIGH,
    SF_PRESET_GROUP_ID,
    SF_PRESET_GROUP_INFO
};

/* What a scalar register holds when a wave starts. */
struct sf_preset {
    enum sf_preset_kind kind;
    uint32_t sgpr, argument;
};

/* The descriptors of one binding. A run fills in each buffer's address and size. */
struct sf_descriptors {
    enum sf_buffer_kind kind;
    uint32_t set, binding, count, offset, stride;
    uint32_t word1, word3;
};

struct sf_kernel {
    enum sf_gfx gfx;
    uint32_t wave, workgroup[3], local_ids;
    uint32_t float_mode;        /* the low byte of the MODE register */
    uint32_t lds, scratch;      /* in bytes: for a workgroup, and for a lane */
    uint32_t address_high;      /* of pointers that have 32 bits */
    uint32_t vgprs;             /* one more than the highest that is named */
    uint32_t first_shared_vgpr; /* from here on, both halves of a wave64 share 32 lanes */
    uint32_t constants_at;      /* in bytes from the start of the code */
    sf_u32_vec constants;
    SF_VEC(struct sf_preset) presets;
    SF_VEC(struct sf_descriptors) descriptors;
    SF_VEC(struct sf_step) steps;
};

#endif
