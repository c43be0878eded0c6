/* The one definition of each ALU operation, for constant folding and the interpreter. It also says which bits of a
 * result a Vulkan implementation is free to compute differently. */
#ifndef SF_IR_EVALUATE_H
#define SF_IR_EVALUATE_H

#include "core/ir/ir.h"

/* Bounds on the sums and products that made a float; see real.h. All zero for any other value. */
struct sf_ir_history {
    float span;
    int16_t quantum;
    uint8_t above, below;
};

/* For a computed float whose bounds were lost, as when its bits pass through integer operations. */
#define SF_IR_LOST_HISTORY ((struct sf_ir_history){1, 0, UINT8_MAX, UINT8_MAX})

/* Where an inexact float lies, however its sums and products are arranged; see interval.h. */
struct sf_ir_interval {
    double low, high;
    float magnitude; /* at least the sum of its terms' absolute values */
    float ceiling;   /* at least any product of some of its factors, and 1 */
    uint8_t terms;   /* of its outermost sum; saturates */
    uint8_t size;    /* the float's bits; 0 when there is no interval */
};

/* One component. Write a constant as `(struct sf_ir_scalar){bits}`. */
struct sf_ir_scalar {
    uint64_t bits; /* zero-extended */
    uint64_t open; /* the bits that are not promised */
    struct sf_ir_history history;
    bool undefined;  /* it may be poison, which a branch must not depend on */
    bool is_free;    /* the specification permits any value, so a filling may choose one */
    bool is_wild;    /* an index or an address that is surely out of range */
    uint32_t origin; /* for the interpreter: an input that it was computed from, or 0 */
    struct sf_ir_interval interval;
};

#define SF_IR_OPEN_SCALAR ((struct sf_ir_scalar){.open = UINT64_MAX})
#define SF_IR_UNDEFINED_SCALAR ((struct sf_ir_scalar){.open = UINT64_MAX, .undefined = true, .is_free = true})

struct sf_ir_operation {
    uint16_t op;
    uint8_t bit_size;   /* of the operands that the table leaves unsized */
    uint8_t components; /* of a per-component operation */
    uint8_t flags;      /* sf_ir_alu_flag bits */
    struct sf_ir_float_controls controls;
    bool defines_remainders; /* of negative integers */
};

struct sf_ir_vector {
    struct sf_ir_scalar at[SF_IR_MAX_COMPONENTS];
};

/* Sources are swizzled already, and `result` is none of them. Open bits still get a likely value. False means that
 * SPIR-V leaves the whole program's behaviour undefined, as for a division by zero; the result is then open. */
bool sf_ir_evaluate(const struct sf_ir_operation *operation, const struct sf_ir_vector *sources,
                    struct sf_ir_vector *result);

/* A value that may be either of two. `bit_size` is 0 when it is not known. The second one's bits stay as the likely. */
struct sf_ir_scalar sf_ir_either(const struct sf_ir_scalar *first, const struct sf_ir_scalar *second,
                                 unsigned bit_size);

/* What is known of a float: false when nothing is. An exact one gives a point. */
bool sf_ir_interval_of(const struct sf_ir_scalar *scalar, unsigned bit_size, struct sf_ir_interval *interval);

/* A float of which only this is known, and which takes part in no rearrangement. */
struct sf_ir_scalar sf_ir_between(double low, double high, unsigned bit_size);

#endif
