/* What ALU instructions compute. Scalar and vector units, and all generations, share the rows. */
#ifndef SF_GPU_EXECUTE_SEMANTICS_H
#define SF_GPU_EXECUTE_SEMANTICS_H

#include "core/base/map.h"

enum sf_value_type { NO_VALUE, U16, I16, U24, I24, U32, I32, U64, I64, F16, F32, F64 };

static inline unsigned sf_value_bits(enum sf_value_type type)
{
    static const uint8_t bits[] = {0, 16, 16, 24, 24, 32, 32, 64, 64, 16, 32, 64};

    return bits[type];
}

static inline bool sf_value_is_float(enum sf_value_type type)
{
    return type >= F16;
}

static inline bool sf_value_is_signed(enum sf_value_type type)
{
    return type == I16 || type == I24 || type == I32 || type == I64;
}

/* From "u32" or "f16"; NO_VALUE for anything else. */
enum sf_value_type sf_value_type_named(const char *suffix);

/* Where the guide gives an error bound, or can be read in two ways, the kernel is run once for each of these. */
enum sf_leaning { SF_LEANS_NOWHERE, SF_LEANS_LOW, SF_LEANS_HIGH };

/* One lane's view of one instruction. */
struct sf_lane {
    uint64_t bits[3]; /* the sources, extended as their types say */
    double reals[3];  /* those that are floats */
    double real;      /* the result, if it is a float; operations return any other */
    bool flag;        /* SCC or the lane's bit of a mask: in, then out */
    unsigned index;
    enum sf_value_type type; /* of the first source */
    unsigned detail;         /* a comparison's relations, or which sources of a dot product are signed */
    enum sf_leaning leaning;
    bool has_leeway; /* set by an operation whose result depends on `leaning` */
};

typedef uint64_t sf_operation(struct sf_lane *lane);

enum sf_semantics_flag {
    SWAPPED = 1 << 0,        /* the first two sources trade places */
    ACCUMULATES = 1 << 1,    /* the destination is also the last source */
    UPDATES = 1 << 2,        /* the destination is also the first source */
    SCC_IF_NONZERO = 1 << 3, /* SCC says whether the result has a bit set */
    FLAG_OUT = 1 << 4,       /* the flag goes to SCC, or to a mask that follows the destination */
    FLAG_IN = 1 << 5,        /* the flag comes from a mask after the sources; scalar instructions always see SCC */
    SATURATES = 1 << 6,      /* an integer result that takes `clamp` */
    TAKES_SIGNS = 1 << 7,    /* integer sources that take `neg` and `abs` */
    SAVES_EXEC = 1 << 8,     /* exec is the second source and takes the result; the destination gets the old exec */
    WRITES_EXEC = 1 << 9,    /* likewise, but the destination gets the new one */
    PACKED = 1 << 10,        /* done on each half */
    MIXED = 1 << 11,         /* `op_sel_hi` makes a source a half */
    HIGH_RESULT = 1 << 12,
    APPROXIMATE = 1 << 13, /* within one unit in the last place, or 2^29 for doubles; 32-bit denormals are flushed */
    KEEPS_DENORMALS = 1 << 14,
    SIGNS_IN_NEG = 1 << 15, /* `neg_lo` says which sources are signed */
    FLAG_TO_EXEC = 1 << 16,
    HOLDS_HALVES = 1 << 17, /* in a word, where the mode that flushes them is not modelled */
    FLUSHES_DENORMALS = 1 << 18
};

struct sf_semantics {
    const char *names; /* separated by spaces, since generations rename instructions */
    uint8_t result, sources[3];
    sf_operation *operation;
    uint32_t flags;
};

/* Maps the hash of each name to its row. */
void sf_semantics_index(struct sf_arena *arena, struct sf_map *index);

/* False for an unknown name. A comparison has no row of its own, so one is made from its name. */
bool sf_semantics_find(const struct sf_map *index, const char *name, struct sf_semantics *row, unsigned *detail);

/* For an atomic called "add" or "cmpswap", on a type. Its sources are the old value, the data and the comparand. */
sf_operation *sf_atomic_operation(const char *name, enum sf_value_type type);

#endif
