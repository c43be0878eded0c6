/* The types that each numeric and logical instruction takes and gives. The one table drives checking, generating,
 * breaking and mutating, and needs no module: callers describe their types with struct sf_spv_numeric. */
#ifndef SF_SPIRV_SIGNATURES_H
#define SF_SPIRV_SIGNATURES_H

#include "core/base/text.h"
#include "core/spirv/grammar.h"

enum sf_spv_component {
    SF_SPV_NO_COMPONENT,
    SF_SPV_BOOL,
    SF_SPV_SINT,
    SF_SPV_UINT,
    SF_SPV_FLOAT,
    SF_SPV_BFLOAT,
    SF_SPV_FLOAT_E4M3,
    SF_SPV_FLOAT_E5M2
};

/* A type as signatures see it. Build one with the functions below. All zero is a type that is not numeric. */
struct sf_spv_numeric {
    uint32_t traits;   /* the terms of core/spirv/terms.h that it satisfies by itself */
    uint32_t type;     /* optional: when two both have an id, they are the same type only if the ids are equal */
    uint32_t lanes;    /* 1 for a scalar; the rows of a matrix; 0 when not known */
    uint16_t width;    /* 0 for a boolean */
    uint8_t columns;   /* 0 unless a matrix */
    uint8_t component; /* enum sf_spv_component */
};

struct sf_spv_numeric sf_spv_numeric_scalar(enum sf_spv_component component, uint32_t width);
struct sf_spv_numeric sf_spv_numeric_vector(struct sf_spv_numeric scalar, uint32_t lanes);
struct sf_spv_numeric sf_spv_numeric_matrix(struct sf_spv_numeric column, uint32_t columns);
struct sf_spv_numeric sf_spv_numeric_cooperative(struct sf_spv_numeric scalar);

/* From the words of OpTypeBool, OpTypeInt or OpTypeFloat. */
struct sf_spv_numeric sf_spv_numeric_declared(uint32_t opcode, const uint32_t *operands, uint32_t count);

struct sf_spv_module;

/* Describes a type of an editable module, which may be broken. */
struct sf_spv_numeric sf_spv_numeric_of(const struct sf_spv_module *module, uint32_t type);

enum {
    SF_SPV_SIGNATURE_OPERANDS = 4,
    SF_SPV_SIGNATURE_LIMIT = SPV_OP_FWIDTH_COARSE + 1 /* above every opcode and GLSL.std.450 number with a row */
};

/* Each field is a union of terms (core/spirv/terms.h). Operands past the last are 0. */
struct sf_spv_signature {
    uint64_t result;
    uint64_t operands[SF_SPV_SIGNATURE_OPERANDS];
};

/* NULL when there is no row. A row holds all that the types must satisfy, except for cooperative matrices. Some
 * instructions also need a capability (see the grammar) or, like derivatives, a certain stage; Vulkan wants 32-bit
 * operands for the bit-field instructions. OpBitcast's row leaves out pointers. OpSelect has no row. */
const struct sf_spv_signature *sf_spv_signature(uint32_t opcode);
const struct sf_spv_signature *sf_spv_glsl_signature(uint32_t number);

uint32_t sf_spv_signature_arity(const struct sf_spv_signature *signature);

enum sf_spv_fit { SF_SPV_FITS, SF_SPV_WRONG_TYPE, SF_SPV_WRONG_LANES, SF_SPV_WRONG_WIDTH };

/* Judges one type by one field of a row. For the result and the first operand, pass the type itself for what is not
 * known yet. */
enum sf_spv_fit sf_spv_terms_fit(uint64_t terms, const struct sf_spv_numeric *type, const struct sf_spv_numeric *result,
                                 const struct sf_spv_numeric *first);

bool sf_spv_signature_accepts(const struct sf_spv_signature *signature, struct sf_spv_numeric result,
                              const struct sf_spv_numeric *operands, uint32_t count);

/* "a 32-bit integer scalar", "the result type" */
const char *sf_spv_describe_terms(struct sf_arena *arena, uint64_t terms);

#endif
