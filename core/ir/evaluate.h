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

/* One component. Write a constant as `(struct sf_ir_scalar){bits}`. */
struct sf_ir_scalar {
    uint64_t bits; /* zero-extended */
    uint64_t open; /* the bits that are not promised */
    struct sf_ir_history history;
    bool undefined; /* open because it comes from an undefined value, which a branch must not depend on */
};

struct sf_ir_operation {
    uint16_t op;
    uint8_t bit_size;   /* of the operands that the table leaves unsized */
    uint8_t components; /* of a per-component operation */
    uint8_t flags;      /* sf_ir_alu_flag bits */
    struct sf_ir_float_controls controls;
};

struct sf_ir_vector {
    struct sf_ir_scalar at[SF_IR_MAX_COMPONENTS];
};

/* Sources are swizzled already, and `result` is none of them. Open bits still get a likely value. False means that
 * SPIR-V leaves the whole program's behaviour undefined, as for a division by zero; the result is then open. */
bool sf_ir_evaluate(const struct sf_ir_operation *operation, const struct sf_ir_vector *sources,
                    struct sf_ir_vector *result);

#endif
