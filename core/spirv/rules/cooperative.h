/* The operands of a cooperative matrix type. */
#ifndef SF_SPIRV_RULES_COOPERATIVE_H
#define SF_SPIRV_RULES_COOPERATIVE_H

#include "core/spirv/rules/values.h"

enum matrix_parameter { MATRIX_SCOPE = 1, MATRIX_ROWS, MATRIX_COLUMNS, MATRIX_USE };

#define KHR_MATRIX OPAQUE(COOPERATIVE_MATRIX_KHR)

/* False only for a use that is known, and another. */
static inline bool may_have_use(const struct checker *checker, const struct inst *matrix,
                                enum spv_cooperative_matrix_use wanted)
{
    uint64_t use;

    return !int_operand(checker, matrix, MATRIX_USE, &use) || use == wanted;
}

#endif
