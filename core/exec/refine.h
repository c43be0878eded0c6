/* Whether one run's results are among those that another permits.
 *
 * Exact bits must match, and bounds must overlap. A result that the second run does not promise proves nothing by
 * itself, since its analysis may be the one that lost track: it is only counted as weakened, which calls for a run with
 * a filling. */
#ifndef SF_EXEC_REFINE_H
#define SF_EXEC_REFINE_H

#include "core/exec/launch.h"

/* What a run says of one word, or of one float. */
struct sf_claim {
    uint64_t bits;
    bool is_bounded; /* then `bits` is only likely */
    double low, high;
};

struct sf_difference {
    const struct sf_buffer *buffer; /* the expected one */
    uint32_t offset, size;          /* in bytes */
    bool is_float;                  /* either side has bounds, so both have `low` and `high` */
    struct sf_claim expected, actual;
};

enum { SF_DIFFERENCES_KEPT = 32 };

struct sf_comparison {
    uint32_t compared;  /* words and floats that both runs promise something of */
    uint32_t changed;   /* those of them that the expected run wrote */
    uint32_t unchecked; /* the others, but for outputs, which need not be written */
    uint32_t weakened;  /* those that the actual run promises less of */
    uint32_t differing;
    struct sf_difference differences[SF_DIFFERENCES_KEPT];
};

/* `inputs` is the launch as it was before either run. */
struct sf_comparison sf_launch_compare(const struct sf_launch *inputs, const struct sf_launch *expected,
                                       const struct sf_launch *actual);

/* "0x0000002a", "0.25", "between 0.3333 and 0.3334" */
const char *sf_claim_text(struct sf_arena *arena, const struct sf_difference *difference, const struct sf_claim *claim);

/* "word 3 of set 0 binding 0", "component 1 of row 2 of output location 0" */
const char *sf_difference_place(struct sf_arena *arena, const struct sf_difference *difference);

#endif
