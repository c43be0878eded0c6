#include "core/ir/opcodes.h"

/* The shorthand of alu_ops.def. */
enum {
    I = SF_IR_INT,
    I8 = I | 8,
    I16 = I | 16,
    I32 = I | 32,
    I64 = I | 64,
    U = SF_IR_UINT,
    U8 = U | 8,
    U16 = U | 16,
    U32 = U | 32,
    U64 = U | 64,
    F = SF_IR_FLOAT,
    F16 = F | 16,
    F32 = F | 32,
    F64 = F | 64,
    B = SF_IR_BOOL | 32
};

const struct sf_ir_op_info sf_ir_ops[SF_IR_OP_COUNT] = {
#define OP(enumerator, name, type, result_components, source_components, ...) \
    {name, type, result_components, source_components, sizeof((uint8_t[]){__VA_ARGS__}), {__VA_ARGS__}},
#include "core/ir/alu_ops.def"
#undef OP
};

enum sf_ir_op sf_ir_conversion(enum sf_ir_base from, enum sf_ir_base to, unsigned bit_size)
{
    unsigned below_widest = bit_size == 64 ? 0 : bit_size == 32 ? 1 : bit_size == 16 ? 2 : 3;
    enum sf_ir_op widest;

    if (to == SF_IR_FLOAT)
        widest = from == SF_IR_FLOAT ? SF_IR_OP_F2F64 : from == SF_IR_INT ? SF_IR_OP_I2F64 : SF_IR_OP_U2F64;
    else if (from == SF_IR_FLOAT)
        widest = to == SF_IR_INT ? SF_IR_OP_F2I64 : SF_IR_OP_F2U64;
    else
        widest = from == SF_IR_INT ? SF_IR_OP_I2I64 : SF_IR_OP_U2U64;
    return widest - below_widest;
}

/* The shorthand of intrinsics.def. */
enum {
    DESCRIPTOR = 1 << SF_IR_INDEX_SET | 1 << SF_IR_INDEX_BINDING,
    MASK = 1 << SF_IR_INDEX_WRITE_MASK,
    ATOMIC = 1 << SF_IR_INDEX_ATOMIC | 1 << SF_IR_INDEX_MEMORY_SCOPE,
    SCOPE = 1 << SF_IR_INDEX_SCOPE,
    MEMORY = 1 << SF_IR_INDEX_MEMORY_SCOPE | 1 << SF_IR_INDEX_SEMANTICS,
    COMBINE = 1 << SF_IR_INDEX_COMBINE,
    SCAN = 1 << SF_IR_INDEX_SCAN,
    CLUSTER = 1 << SF_IR_INDEX_CLUSTER,
    STREAM = 1 << SF_IR_INDEX_STREAM,
    ACCESS = 1 << SF_IR_INDEX_ACCESS,
    STORAGE = DESCRIPTOR | ACCESS,
    REASON = 1 << SF_IR_INDEX_REASON
};

/* clang-format off */
#define NONE {0, 0}
#define DATA {SF_IR_OWN_COMPONENTS, 0}
#define ANY  {1, 0}
#define WORD {1, 32}
#define LONG {1, 64}
#define PAIR {2, 0}
#define BITS {4, 32}
/* clang-format on */

const struct sf_ir_intrinsic_info sf_ir_intrinsics[SF_IR_INTRINSIC_COUNT] = {
#define INTRINSIC(enumerator, name, derefs, indices, ...) {name, derefs, indices, __VA_ARGS__},
#include "core/ir/intrinsics.def"
#undef INTRINSIC
};

unsigned sf_ir_intrinsic_source_count(enum sf_ir_intrinsic intrinsic)
{
    unsigned count = 0;

    while (count < SF_IR_MAX_SOURCES && sf_ir_intrinsics[intrinsic].sources[count].components)
        count++;
    return count;
}

bool sf_ir_intrinsic_is_vectorised(enum sf_ir_intrinsic intrinsic)
{
    const struct sf_ir_intrinsic_info *info = &sf_ir_intrinsics[intrinsic];

    for (unsigned i = 0; i < SF_IR_MAX_SOURCES; i++) {
        if (info->sources[i].components == SF_IR_OWN_COMPONENTS)
            return true;
    }
    return info->result.components == SF_IR_OWN_COMPONENTS;
}

#define ROLE(name) (1 << SF_IR_ROLE_##name)

const struct sf_ir_tex_info sf_ir_tex_ops[SF_IR_TEX_OP_COUNT] = {
    [SF_IR_TEX_SAMPLE] = {"tex", ROLE(COORD)},
    [SF_IR_TEX_SAMPLE_BIAS] = {"tex_bias", ROLE(COORD) | ROLE(BIAS)},
    [SF_IR_TEX_SAMPLE_LOD] = {"tex_lod", ROLE(COORD) | ROLE(LOD)},
    [SF_IR_TEX_SAMPLE_GRAD] = {"tex_grad", ROLE(COORD) | ROLE(DDX) | ROLE(DDY)},
    [SF_IR_TEX_FETCH] = {"tex_fetch", ROLE(COORD)},
    [SF_IR_TEX_FETCH_MS] = {"tex_fetch_ms", ROLE(COORD) | ROLE(SAMPLE)},
    [SF_IR_TEX_GATHER] = {"tex_gather", ROLE(COORD)},
    [SF_IR_TEX_SIZE] = {"tex_size", 0},
    [SF_IR_TEX_QUERY_LOD] = {"tex_query_lod", ROLE(COORD)},
    [SF_IR_TEX_LEVELS] = {"tex_levels", 0},
    [SF_IR_TEX_SAMPLES] = {"tex_samples", 0},
};
