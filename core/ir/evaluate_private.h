/* Shared by the files that implement sf_ir_evaluate(). */
#ifndef SF_IR_EVALUATE_PRIVATE_H
#define SF_IR_EVALUATE_PRIVATE_H

#include "core/ir/evaluate.h"

/* Any operation with a float source or result. */
void sf_ir_evaluate_float(const struct sf_ir_operation *operation, const struct sf_ir_vector *sources,
                          struct sf_ir_vector *result);

/* Adds to that result what follows from its operands' intervals. */
void sf_ir_bound_float(const struct sf_ir_operation *operation, const struct sf_ir_vector *sources,
                       struct sf_ir_vector *result);

static inline unsigned sf_ir_operand_size(const struct sf_ir_operation *operation, uint8_t type)
{
    return type & SF_IR_SIZE_MASK ? type & SF_IR_SIZE_MASK : operation->bit_size;
}

#endif
