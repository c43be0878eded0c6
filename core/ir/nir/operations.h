/* What NIR's operations take and give, by name. A name has a row for each source count that it has had. */
#ifndef SF_IR_NIR_OPERATIONS_H
#define SF_IR_NIR_OPERATIONS_H

#include "core/ir/opcodes.h"

enum { SF_NIR_MAX_INTRINSIC_SOURCES = 11 };

/* In place of a component count. All of an instruction's OWN operands have one count. */
enum { SF_NIR_OWN = 0, SF_NIR_ANY = -1, SF_NIR_NONE = -2 };

struct sf_nir_intrinsic {
    const char *name;
    int8_t result_components;
    uint8_t result_sizes; /* or-ed together; 0 for any */
    int8_t sized_like;    /* with no sizes, the source whose bit size the result has, or -1 */
    uint8_t source_count;
    int8_t source_components[SF_NIR_MAX_INTRINSIC_SOURCES];
};

struct sf_nir_tex_op {
    const char *name;
    const char *required_roles[4]; /* ends with NULL */
};

/* Sorted by name. */
extern const struct sf_ir_op_info sf_nir_alu_ops[];
extern const struct sf_nir_intrinsic sf_nir_intrinsics[];
extern const size_t sf_nir_alu_op_count, sf_nir_intrinsic_count;

/* The row with that many sources, or else another of the name. NULL for an unknown operation. */
const struct sf_ir_op_info *sf_nir_find_alu_op(const char *name, unsigned source_count);
const struct sf_nir_intrinsic *sf_nir_find_intrinsic(const char *name, unsigned source_count, bool has_result);
const struct sf_nir_tex_op *sf_nir_find_tex_op(const char *name);

#endif
