/* Float arithmetic that knows when every Vulkan implementation must agree with it.
 *
 * Unless an operation is marked exact, a compiler may reassociate, distribute and fuse it with its neighbours, so a
 * step that happens not to round proves nothing: (1e30 - 1e30) + 1 may give 0. A computed float therefore carries a
 * history of the polynomial that made it. Every term is a multiple of 2^quantum, the terms' magnitudes add up to at
 * most span * 2^quantum, and every partial product lies between 2^-below and 2^above. While the span fits the mantissa
 * and that range fits the exponent, no arrangement of the terms rounds at all, and so all agree. */
#ifndef SF_IR_REAL_H
#define SF_IR_REAL_H

#include "core/ir/evaluate.h"

/* What one operation may rely on at one bit size. */
struct sf_real_rules {
    unsigned size;
    int precision, max_exponent; /* those of 16 bits under relaxed precision */
    bool specials, denormals;    /* are preserved */
    bool exact;                  /* the operation is not rearranged */
    bool round_to_even, round_to_zero;
};

struct sf_real {
    double value;
    bool known;     /* otherwise `value` is only likely */
    bool sign_open; /* of a known zero */
    uint64_t ulps;  /* when not known and not 0: a bound on the error */
    struct sf_ir_history history;
};

struct sf_real sf_real_read(const struct sf_real_rules *rules, const struct sf_ir_scalar *scalar);
struct sf_ir_scalar sf_real_write(const struct sf_real_rules *rules, struct sf_real real);

static inline struct sf_real sf_real_of(double value, bool known)
{
    return (struct sf_real){value, known};
}

static inline bool sf_real_is_computed(struct sf_real real)
{
    return real.history.span != 0;
}

struct sf_real sf_real_negate(struct sf_real real);
struct sf_real sf_real_add(const struct sf_real_rules *rules, struct sf_real left, struct sf_real right);
struct sf_real sf_real_multiply(const struct sf_real_rules *rules, struct sf_real left, struct sf_real right);

/* Fits `real` to the rules' size. Its true value is `error` more than it says. */
struct sf_real sf_real_round(const struct sf_real_rules *rules, struct sf_real real, double error);

/* Whether the two compare the same way even if terms move from one side to the other. */
bool sf_real_comparable(const struct sf_real_rules *rules, struct sf_real left, struct sf_real right);

#endif
