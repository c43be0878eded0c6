/* Types, which are declared on first use. */
#ifndef SF_GENERATE_SPIRV_TYPES_H
#define SF_GENERATE_SPIRV_TYPES_H

#include "fuzzers/generate/spirv/generation.h"

/* One bit per sort of type, for tables to say where a row applies. */
enum sort {
    SORT_BOOL = 1 << 0,
    SORT_INT = 1 << 1,
    SORT_FLOAT = 1 << 2,
    SORT_BOOL_VECTOR = 1 << 3,
    SORT_INT_VECTOR = 1 << 4,
    SORT_FLOAT_VECTOR = 1 << 5,
    SORT_MATRIX = 1 << 6,
    SORT_AGGREGATE = 1 << 7,
    SORT_BOOLS = SORT_BOOL | SORT_BOOL_VECTOR,
    SORT_INTS = SORT_INT | SORT_INT_VECTOR,
    SORT_FLOATS = SORT_FLOAT | SORT_FLOAT_VECTOR,
    SORT_SCALAR = SORT_BOOL | SORT_INT | SORT_FLOAT,
    SORT_VECTOR = SORT_BOOL_VECTOR | SORT_INT_VECTOR | SORT_FLOAT_VECTOR,
    SORT_COMPOSITE = SORT_VECTOR | SORT_MATRIX | SORT_AGGREGATE,
    SORT_ANY = SORT_SCALAR | SORT_COMPOSITE
};

struct type {
    enum type_kind kind;
    enum sort sort;
    struct type *scalar; /* the component; NULL for an array or a struct */
    uint32_t width, lanes;
    bool is_signed;
    uint32_t count; /* of elements; 0 for a scalar */
    struct type *members[MAX_MEMBERS];
    uint32_t leaves; /* scalars in all */
    bool fits_buffers, has_floats, has_narrow_parts;
    bool has_spec_length;     /* this array itself */
    struct type *duplicate;   /* another declaration with the same members */
    struct type *repeated[5]; /* the vectors of a scalar, or the matrices of a vector */
    struct sf_spv_numeric shape;
    uint32_t id, laid_out_id, length_id; /* 0 until declared */
};

static inline struct type *element_of(const struct type *type, uint32_t index)
{
    return type->members[type->kind == TYPE_STRUCT ? index : 0];
}

void sf_spvgen_choose_types(struct generation *gen);
struct type *sf_spvgen_scalar(struct generation *gen, enum type_kind kind, uint32_t width, bool is_signed);

/* A vector of a scalar or a matrix of a vector; the element itself for a count of 1. */
struct type *sf_spvgen_repeat(struct generation *gen, struct type *element, uint32_t count);
struct type *sf_spvgen_array(struct generation *gen, struct type *element, uint32_t count);
struct type *sf_spvgen_struct(struct generation *gen, struct type *const *members, uint32_t count);
struct type *sf_spvgen_any_type(struct generation *gen);
struct type *sf_spvgen_any_integer(struct generation *gen);
uint32_t sf_spvgen_type_id(struct generation *gen, struct type *type);

/* Whether `part` is `whole` or lies somewhere in it. */
bool sf_spvgen_contains(const struct type *whole, const struct type *part);

/* An element of `whole` that contains `part`; any element when `part` is NULL. */
uint32_t sf_spvgen_step_towards(struct generation *gen, const struct type *whole, const struct type *part);

/* Of 32 bits. */
struct type *sf_spvgen_floats(struct generation *gen, uint32_t lanes);

#endif
