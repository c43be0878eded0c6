/* Interval arithmetic for floats that Vulkan does not pin down.
 *
 * Each step is charged the error that the specification's precision tables allow it. A compiler may also reassociate,
 * distribute and fuse, so a rounding is charged not on the step's own result but on the magnitude of all its terms:
 * then the interval holds every arrangement. Underflow and overflow in another arrangement are covered by the ceiling.
 *
 * An interval with `size` 0 says nothing, and gives another such. */
#ifndef SF_IR_INTERVAL_H
#define SF_IR_INTERVAL_H

#include "core/ir/evaluate.h"

/* What one operation works with. */
struct sf_precision {
    unsigned size;
    double ulp;               /* relative to a value, at most */
    double smallest, largest; /* normal magnitudes */
    bool is_half;             /* or relaxed, so the table for 16 bits applies */
    bool is_exact;            /* it is not rearranged */
    bool may_be_poison;       /* set by an operation whose operand may lie outside its domain, or that may overflow */
};

struct sf_precision sf_precision_of(unsigned size, unsigned alu_flags);

struct sf_ir_interval sf_interval(const struct sf_precision *precision, double low, double high);
struct sf_ir_interval sf_interval_hull(struct sf_ir_interval first, struct sf_ir_interval second);

/* To this precision from any other, rounding either way. */
struct sf_ir_interval sf_interval_round(struct sf_precision *precision, struct sf_ir_interval x);

struct sf_ir_interval sf_interval_add(struct sf_precision *precision, struct sf_ir_interval x, struct sf_ir_interval y);
struct sf_ir_interval sf_interval_subtract(struct sf_precision *precision, struct sf_ir_interval x,
                                           struct sf_ir_interval y);
struct sf_ir_interval sf_interval_multiply(struct sf_precision *precision, struct sf_ir_interval x,
                                           struct sf_ir_interval y);

/* Any operation whose float result has its float operands' size, component by component. */
struct sf_ir_interval sf_interval_apply(struct sf_precision *precision, enum sf_ir_op op,
                                        const struct sf_ir_interval operands[3]);

#endif
