/* What each ALU operation, intrinsic and texture operation takes and gives. */
#ifndef SF_IR_OPCODES_H
#define SF_IR_OPCODES_H

#include "core/ir/types.h"

enum { SF_IR_MAX_SOURCES = 4 };

enum sf_ir_op {
#define OP(enumerator, ...) SF_IR_OP_##enumerator,
#include "core/ir/alu_ops.def"
#undef OP
    SF_IR_OP_COUNT
};

struct sf_ir_op_info {
    const char *name;
    uint8_t result_type;                          /* an sf_ir_base, and a bit size unless it is unsized */
    uint8_t result_components, source_components; /* 0 for a per-component operation */
    uint8_t source_count;
    uint8_t source_types[SF_IR_MAX_SOURCES];
    uint8_t components_by_source[SF_IR_MAX_SOURCES]; /* in NIR, where they may differ, in place of source_components */
};

/* NIR's wide vector constructors have more sources than a row, all alike. */
static inline unsigned sf_ir_source_type(const struct sf_ir_op_info *info, unsigned source)
{
    return info->source_types[SF_MIN(source, SF_IR_MAX_SOURCES - 1)];
}

static inline unsigned sf_ir_source_components(const struct sf_ir_op_info *info, unsigned source)
{
    return info->source_components | info->components_by_source[SF_MIN(source, SF_IR_MAX_SOURCES - 1)];
}

/* 0 for an unsized type. */
static inline unsigned sf_ir_size_of(unsigned type)
{
    return type & SF_IR_ONE_BIT ? 1 : type & SF_IR_SIZE_MASK;
}

extern const struct sf_ir_op_info sf_ir_ops[SF_IR_OP_COUNT];

/* Between integers, `from` decides how to extend. Neither base is Boolean. */
enum sf_ir_op sf_ir_conversion(enum sf_ir_base from, enum sf_ir_base to, unsigned bit_size);

enum sf_ir_intrinsic {
#define INTRINSIC(enumerator, ...) SF_IR_##enumerator,
#include "core/ir/intrinsics.def"
#undef INTRINSIC
    SF_IR_INTRINSIC_COUNT
};

/* The constants that an intrinsic may carry. */
enum sf_ir_index {
    SF_IR_INDEX_SET,
    SF_IR_INDEX_BINDING,
    SF_IR_INDEX_WRITE_MASK,
    SF_IR_INDEX_ATOMIC,       /* an sf_ir_atomic */
    SF_IR_INDEX_SCOPE,        /* of execution, as SPIR-V's Scope */
    SF_IR_INDEX_MEMORY_SCOPE, /* likewise */
    SF_IR_INDEX_SEMANTICS,    /* as SPIR-V's Memory Semantics */
    SF_IR_INDEX_COMBINE,      /* the sf_ir_op of a reduction */
    SF_IR_INDEX_SCAN,         /* as SPIR-V's Group Operation */
    SF_IR_INDEX_CLUSTER,
    SF_IR_INDEX_STREAM,
    SF_IR_INDEX_ACCESS, /* sf_ir_access bits */
    SF_IR_INDEX_REASON, /* an sf_ir_reason */
    SF_IR_INDEX_COUNT
};

enum sf_ir_access_flag {
    SF_IR_COHERENT = 1 << 0, /* barriers order it with other invocations' accesses */
    /* From this bit up: which of several variables on one descriptor it goes through, if those must not overlap. */
    SF_IR_FIRST_VIEW = 1 << 8
};

/* What the program got wrong when it reaches `unreachable`. */
enum sf_ir_reason {
    SF_IR_MARKED_UNREACHABLE,
    SF_IR_FALSE_ASSUMPTION,
    SF_IR_BAD_POINTER,
    SF_IR_MISALIGNED,
    SF_IR_FORBIDDEN_ACCESS,
    SF_IR_FALSE_LOOP_CONTROL,
    SF_IR_UNCHECKED_LOOP_CONTROL,
    SF_IR_FALSE_FUNCTION_CONTROL,
    SF_IR_UNMARKED_ALIAS,
    SF_IR_REASON_COUNT
};

enum sf_ir_atomic {
    SF_IR_ATOMIC_IADD,
    SF_IR_ATOMIC_IMIN,
    SF_IR_ATOMIC_UMIN,
    SF_IR_ATOMIC_IMAX,
    SF_IR_ATOMIC_UMAX,
    SF_IR_ATOMIC_IAND,
    SF_IR_ATOMIC_IOR,
    SF_IR_ATOMIC_IXOR,
    SF_IR_ATOMIC_FADD,
    SF_IR_ATOMIC_FMIN,
    SF_IR_ATOMIC_FMAX,
    SF_IR_ATOMIC_EXCHANGE, /* also an atomic store */
    SF_IR_ATOMIC_COMPARE_EXCHANGE,
    SF_IR_ATOMIC_LOAD,
    SF_IR_ATOMIC_COUNT
};

enum { SF_IR_OWN_COMPONENTS = 0xff };

struct sf_ir_operand_info {
    uint8_t components; /* 0 for no operand, or SF_IR_OWN_COMPONENTS for the instruction's count */
    uint8_t bit_size;   /* 0 for any */
};

struct sf_ir_intrinsic_info {
    const char *name;
    uint8_t deref_count;
    uint16_t indices; /* a bit per sf_ir_index */
    struct sf_ir_operand_info result, sources[SF_IR_MAX_SOURCES];
};

extern const struct sf_ir_intrinsic_info sf_ir_intrinsics[SF_IR_INTRINSIC_COUNT];

unsigned sf_ir_intrinsic_source_count(enum sf_ir_intrinsic intrinsic);

/* Whether any operand has the instruction's own component count. */
bool sf_ir_intrinsic_is_vectorised(enum sf_ir_intrinsic intrinsic);

static inline bool sf_ir_intrinsic_takes_image(enum sf_ir_intrinsic intrinsic)
{
    return sf_starts_with(sf_ir_intrinsics[intrinsic].name, "image_");
}

enum sf_ir_tex_op {
    SF_IR_TEX_SAMPLE,
    SF_IR_TEX_SAMPLE_BIAS,
    SF_IR_TEX_SAMPLE_LOD,
    SF_IR_TEX_SAMPLE_GRAD,
    SF_IR_TEX_FETCH,
    SF_IR_TEX_FETCH_MS,
    SF_IR_TEX_GATHER,
    SF_IR_TEX_SIZE,
    SF_IR_TEX_QUERY_LOD,
    SF_IR_TEX_LEVELS,
    SF_IR_TEX_SAMPLES,
    SF_IR_TEX_OP_COUNT
};

/* What a texture instruction's source is for. */
enum sf_ir_tex_role {
    SF_IR_ROLE_COORD,
    SF_IR_ROLE_PROJECTOR,
    SF_IR_ROLE_COMPARATOR,
    SF_IR_ROLE_OFFSET,
    SF_IR_ROLE_OFFSET1, /* a gather's second to fourth offsets */
    SF_IR_ROLE_OFFSET2,
    SF_IR_ROLE_OFFSET3,
    SF_IR_ROLE_BIAS,
    SF_IR_ROLE_LOD,
    SF_IR_ROLE_MIN_LOD,
    SF_IR_ROLE_SAMPLE,
    SF_IR_ROLE_DDX,
    SF_IR_ROLE_DDY,
    SF_IR_ROLE_COMPONENT, /* to gather */
    SF_IR_ROLE_COUNT
};

struct sf_ir_tex_info {
    const char *name;
    uint16_t required_roles; /* a bit per sf_ir_tex_role */
};

extern const struct sf_ir_tex_info sf_ir_tex_ops[SF_IR_TEX_OP_COUNT];

#endif
