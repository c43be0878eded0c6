/* Atomics, barriers, subgroup operations and the stages' own instructions. */
#include "core/ir/from_spirv/translator.h"

/* Where an atomic instruction has its data. */
enum atomic_data { AFTER_SEMANTICS, NEGATED, PLUS_ONE, MINUS_ONE, COMPARED, NO_DATA };

/* clang-format off */
static const struct atomic {
    uint16_t opcode;
    uint8_t op, data;
} atomics[] = {
    {SPV_OP_ATOMIC_LOAD,             SF_IR_ATOMIC_LOAD,             NO_DATA},
    {SPV_OP_ATOMIC_STORE,            SF_IR_ATOMIC_EXCHANGE},
    {SPV_OP_ATOMIC_EXCHANGE,         SF_IR_ATOMIC_EXCHANGE},
    {SPV_OP_ATOMIC_COMPARE_EXCHANGE, SF_IR_ATOMIC_COMPARE_EXCHANGE, COMPARED},
    {SPV_OP_ATOMIC_I_INCREMENT,      SF_IR_ATOMIC_IADD,             PLUS_ONE},
    {SPV_OP_ATOMIC_I_DECREMENT,      SF_IR_ATOMIC_IADD,             MINUS_ONE},
    {SPV_OP_ATOMIC_I_ADD,            SF_IR_ATOMIC_IADD},
    {SPV_OP_ATOMIC_I_SUB,            SF_IR_ATOMIC_IADD,             NEGATED},
    {SPV_OP_ATOMIC_S_MIN,            SF_IR_ATOMIC_IMIN},
    {SPV_OP_ATOMIC_U_MIN,            SF_IR_ATOMIC_UMIN},
    {SPV_OP_ATOMIC_S_MAX,            SF_IR_ATOMIC_IMAX},
    {SPV_OP_ATOMIC_U_MAX,            SF_IR_ATOMIC_UMAX},
    {SPV_OP_ATOMIC_AND,              SF_IR_ATOMIC_IAND},
    {SPV_OP_ATOMIC_OR,               SF_IR_ATOMIC_IOR},
    {SPV_OP_ATOMIC_XOR,              SF_IR_ATOMIC_IXOR},
    {SPV_OP_ATOMIC_F_ADD_EXT,        SF_IR_ATOMIC_FADD},
    {SPV_OP_ATOMIC_F_MIN_EXT,        SF_IR_ATOMIC_FMIN},
    {SPV_OP_ATOMIC_F_MAX_EXT,        SF_IR_ATOMIC_FMAX},
};

/* `operands` has a letter per SPIR-V operand: v is the next source, - is dropped, and the capitals are constant
 * indices: Execution scope, Memory scope, Semantics, Group operation, Cluster size and sTream. Only the last may be
 * absent, when it is an index. */
static const struct mapping {
    uint16_t opcode, intrinsic;
    const char *operands;
    uint16_t combine;
} mappings[] = {
    {SPV_OP_CONTROL_BARRIER,                        SF_IR_CONTROL_BARRIER,       "EMS"},
    {SPV_OP_MEMORY_BARRIER,                         SF_IR_MEMORY_BARRIER,        "MS"},
    {SPV_OP_READ_CLOCK_KHR,                         SF_IR_READ_CLOCK,            "E"},
    {SPV_OP_DEMOTE_TO_HELPER_INVOCATION,            SF_IR_DEMOTE,                ""},
    {SPV_OP_IS_HELPER_INVOCATION_EXT,               SF_IR_IS_HELPER_INVOCATION,  ""},
    {SPV_OP_BEGIN_INVOCATION_INTERLOCK_EXT,         SF_IR_BEGIN_INTERLOCK,       ""},
    {SPV_OP_END_INVOCATION_INTERLOCK_EXT,           SF_IR_END_INTERLOCK,         ""},
    {SPV_OP_EMIT_MESH_TASKS_EXT,                    SF_IR_EMIT_MESH_TASKS,       "vvv"},
    {SPV_OP_SET_MESH_OUTPUTS_EXT,                   SF_IR_SET_MESH_OUTPUTS,      "vv"},
    {SPV_OP_EMIT_VERTEX,                            SF_IR_EMIT_VERTEX,           ""},
    {SPV_OP_END_PRIMITIVE,                          SF_IR_END_PRIMITIVE,         ""},
    {SPV_OP_EMIT_STREAM_VERTEX,                     SF_IR_EMIT_VERTEX,           "T"},
    {SPV_OP_END_STREAM_PRIMITIVE,                   SF_IR_END_PRIMITIVE,         "T"},
    {SPV_OP_SUBGROUP_BALLOT_KHR,                    SF_IR_BALLOT,                "v"},
    {SPV_OP_SUBGROUP_FIRST_INVOCATION_KHR,          SF_IR_READ_FIRST_INVOCATION, "v"},
    {SPV_OP_SUBGROUP_ALL_KHR,                       SF_IR_VOTE_ALL,              "v"},
    {SPV_OP_SUBGROUP_ANY_KHR,                       SF_IR_VOTE_ANY,              "v"},
    {SPV_OP_SUBGROUP_ALL_EQUAL_KHR,                 SF_IR_VOTE_IEQ,              "v"},
    {SPV_OP_SUBGROUP_READ_INVOCATION_KHR,           SF_IR_READ_INVOCATION,       "vv"},
    {SPV_OP_GROUP_NON_UNIFORM_ELECT,                SF_IR_ELECT,                 "-"},
    {SPV_OP_GROUP_NON_UNIFORM_ALL,                  SF_IR_VOTE_ALL,              "-v"},
    {SPV_OP_GROUP_NON_UNIFORM_ANY,                  SF_IR_VOTE_ANY,              "-v"},
    {SPV_OP_GROUP_NON_UNIFORM_ALL_EQUAL,            SF_IR_VOTE_IEQ,              "-v"},
    {SPV_OP_GROUP_NON_UNIFORM_BROADCAST,            SF_IR_READ_INVOCATION,       "-vv"},
    {SPV_OP_GROUP_NON_UNIFORM_BROADCAST_FIRST,      SF_IR_READ_FIRST_INVOCATION, "-v"},
    {SPV_OP_GROUP_NON_UNIFORM_BALLOT,               SF_IR_BALLOT,                "-v"},
    {SPV_OP_GROUP_NON_UNIFORM_INVERSE_BALLOT,       SF_IR_INVERSE_BALLOT,        "-v"},
    {SPV_OP_GROUP_NON_UNIFORM_BALLOT_BIT_EXTRACT,   SF_IR_BALLOT_BIT,            "-vv"},
    {SPV_OP_GROUP_NON_UNIFORM_BALLOT_BIT_COUNT,     SF_IR_BALLOT_COUNT,          "-Gv"},
    {SPV_OP_GROUP_NON_UNIFORM_BALLOT_FIND_LSB,      SF_IR_BALLOT_FIND_LSB,       "-v"},
    {SPV_OP_GROUP_NON_UNIFORM_BALLOT_FIND_MSB,      SF_IR_BALLOT_FIND_MSB,       "-v"},
    {SPV_OP_GROUP_NON_UNIFORM_SHUFFLE,              SF_IR_SHUFFLE,               "-vv"},
    {SPV_OP_GROUP_NON_UNIFORM_SHUFFLE_XOR,          SF_IR_SHUFFLE_XOR,           "-vv"},
    {SPV_OP_GROUP_NON_UNIFORM_SHUFFLE_UP,           SF_IR_SHUFFLE_UP,            "-vv"},
    {SPV_OP_GROUP_NON_UNIFORM_SHUFFLE_DOWN,         SF_IR_SHUFFLE_DOWN,          "-vv"},
    {SPV_OP_GROUP_NON_UNIFORM_ROTATE_KHR,           SF_IR_ROTATE,                "-vvC"},
    {SPV_OP_GROUP_NON_UNIFORM_QUAD_BROADCAST,       SF_IR_QUAD_BROADCAST,        "-vv"},
    {SPV_OP_GROUP_NON_UNIFORM_QUAD_SWAP,            SF_IR_QUAD_SWAP,             "-vv"},
    {SPV_OP_GROUP_NON_UNIFORM_I_ADD,                SF_IR_REDUCE,                "-GvC", SF_IR_OP_IADD},
    {SPV_OP_GROUP_NON_UNIFORM_F_ADD,                SF_IR_REDUCE,                "-GvC", SF_IR_OP_FADD},
    {SPV_OP_GROUP_NON_UNIFORM_I_MUL,                SF_IR_REDUCE,                "-GvC", SF_IR_OP_IMUL},
    {SPV_OP_GROUP_NON_UNIFORM_F_MUL,                SF_IR_REDUCE,                "-GvC", SF_IR_OP_FMUL},
    {SPV_OP_GROUP_NON_UNIFORM_S_MIN,                SF_IR_REDUCE,                "-GvC", SF_IR_OP_IMIN},
    {SPV_OP_GROUP_NON_UNIFORM_U_MIN,                SF_IR_REDUCE,                "-GvC", SF_IR_OP_UMIN},
    {SPV_OP_GROUP_NON_UNIFORM_F_MIN,                SF_IR_REDUCE,                "-GvC", SF_IR_OP_FMIN},
    {SPV_OP_GROUP_NON_UNIFORM_S_MAX,                SF_IR_REDUCE,                "-GvC", SF_IR_OP_IMAX},
    {SPV_OP_GROUP_NON_UNIFORM_U_MAX,                SF_IR_REDUCE,                "-GvC", SF_IR_OP_UMAX},
    {SPV_OP_GROUP_NON_UNIFORM_F_MAX,                SF_IR_REDUCE,                "-GvC", SF_IR_OP_FMAX},
    {SPV_OP_GROUP_NON_UNIFORM_BITWISE_AND,          SF_IR_REDUCE,                "-GvC", SF_IR_OP_IAND},
    {SPV_OP_GROUP_NON_UNIFORM_BITWISE_OR,           SF_IR_REDUCE,                "-GvC", SF_IR_OP_IOR},
    {SPV_OP_GROUP_NON_UNIFORM_BITWISE_XOR,          SF_IR_REDUCE,                "-GvC", SF_IR_OP_IXOR},
    {SPV_OP_GROUP_NON_UNIFORM_LOGICAL_AND,          SF_IR_REDUCE,                "-GvC", SF_IR_OP_IAND},
    {SPV_OP_GROUP_NON_UNIFORM_LOGICAL_OR,           SF_IR_REDUCE,                "-GvC", SF_IR_OP_IOR},
    {SPV_OP_GROUP_NON_UNIFORM_LOGICAL_XOR,          SF_IR_REDUCE,                "-GvC", SF_IR_OP_IXOR},
};
/* clang-format on */

static struct sf_ir_value *atomic_data(struct translator *self, const struct atomic *row, const struct type *type)
{
    unsigned bit_size = type->ir->bit_size;

    switch (row->data) {
    case AFTER_SEMANTICS:
        return is_float(type) ? ALU(FMOV, sf_lower_source(self, 3)) : sf_lower_source(self, 3);
    case NEGATED:
        return ALU(INEG, sf_lower_source(self, 3));
    case COMPARED:
        return sf_lower_source(self, 4);
    default:
        return sf_lower_int(self, bit_size, row->data == PLUS_ONE ? 1 : row->data == MINUS_ONE ? UINT64_MAX : 0);
    }
}

static struct value *atomic_at(struct translator *self, const struct pointer *pointer, void *context)
{
    const struct atomic *row = context;
    const struct type *type = pointer->pointee;

    if (!sf_ir_is_scalar(type->ir))
        sf_lower_unsupported(self, "atomics on anything but a scalar");

    unsigned bit_size = type->ir->bit_size;
    struct sf_ir_value *sources[SF_IR_MAX_SOURCES] = {pointer->element, pointer->offset, atomic_data(self, row, type)};
    struct sf_ir_instr *atomic;

    sources[3] = row->data == COMPARED ? sf_lower_source(self, 5) : sf_lower_int(self, bit_size, 0);
    if (pointer->kind == POINTER_VARIABLE)
        atomic = sf_ir_build_intrinsic(&self->builder, SF_IR_VAR_ATOMIC, &pointer->deref, sources + 2, 1, bit_size);
    else if (pointer->kind == POINTER_TEXEL)
        atomic = sf_ir_build_intrinsic(&self->builder, SF_IR_IMAGE_ATOMIC, &pointer->deref, sources, 1, bit_size);
    else
        atomic = sf_lower_buffer_access(self, SF_IR_SSBO_ATOMIC, pointer, sources, 1, bit_size);
    atomic->indices[SF_IR_INDEX_ATOMIC] = row->op;
    atomic->indices[SF_IR_INDEX_MEMORY_SCOPE] = sf_lower_constant_operand(self, 1);
    return sf_lower_leaf(self, type, &atomic->value);
}

static void lower_atomic(struct translator *self, struct atomic row)
{
    const struct pointer *pointer = sf_lower_pointer(self, sf_lower_operand(self, 0));

    if (pointer->kind == POINTER_TEXEL)
        sf_lower_uniform_handle(self, self->inst->operands[0], &pointer->deref);
    else
        sf_lower_uniform_unless_marked(self, self->inst->operands[0], pointer->element);

    struct value *before = sf_lower_for_targets(self, pointer, pointer->pointee, atomic_at, &row);

    if (self->inst->id)
        sf_lower_define(self, before);
}

static enum sf_ir_index index_for(char letter)
{
    return letter == 'E'   ? SF_IR_INDEX_SCOPE
           : letter == 'M' ? SF_IR_INDEX_MEMORY_SCOPE
           : letter == 'S' ? SF_IR_INDEX_SEMANTICS
           : letter == 'G' ? SF_IR_INDEX_SCAN
           : letter == 'C' ? SF_IR_INDEX_CLUSTER
                           : SF_IR_INDEX_STREAM;
}

static void lower_mapped(struct translator *self, const struct mapping *row)
{
    const struct sf_spv_inst *inst = self->inst;
    const struct sf_ir_type *shape = inst->type ? sf_lower_result_shape(self) : NULL;
    struct sf_ir_value *sources[SF_IR_MAX_SOURCES] = {0};
    uint32_t indices[SF_IR_INDEX_COUNT] = {[SF_IR_INDEX_COMBINE] = row->combine}, source_count = 0;
    enum sf_ir_intrinsic intrinsic = row->intrinsic;

    for (uint32_t i = 0; row->operands[i]; i++) {
        char letter = row->operands[i];

        if (letter == 'v')
            sources[source_count++] = sf_lower_source(self, i);
        else if (letter != '-' && i < inst->count)
            indices[index_for(letter)] = letter == 'G' ? inst->operands[i] : sf_lower_constant_operand(self, i);
        if (letter == 'G' && indices[SF_IR_INDEX_SCAN] > SPV_GROUP_OPERATION_CLUSTERED_REDUCE)
            sf_lower_unsupported(self, "partitioned group operations");
    }
    if (intrinsic == SF_IR_VOTE_IEQ && is_float(sf_lower_operand(self, inst->count - 1)->type))
        intrinsic = SF_IR_VOTE_FEQ;

    unsigned components = sources[0] ? sources[0]->components : shape ? shape->length : 0;
    struct sf_ir_instr *instr =
        sf_ir_build_intrinsic(&self->builder, intrinsic, NULL, sources, components, shape ? shape->bit_size : 0);

    memcpy(instr->indices, indices, sizeof indices);
    if (shape)
        sf_lower_define_ssa(self, &instr->value);
}

bool sf_lower_intrinsic(struct translator *self, const struct sf_spv_inst *inst)
{
    if (inst->opcode == SPV_OP_ASSUME_TRUE_KHR) {
        sf_lower_undefined_if(self, ALU(INOT, sf_lower_source(self, 0)), SF_IR_FALSE_ASSUMPTION);
        return true;
    }
    for (size_t i = 0; i < SF_COUNT(atomics); i++) {
        if (atomics[i].opcode == inst->opcode) {
            lower_atomic(self, atomics[i]);
            return true;
        }
    }
    for (size_t i = 0; i < SF_COUNT(mappings); i++) {
        if (mappings[i].opcode == inst->opcode) {
            lower_mapped(self, &mappings[i]);
            return true;
        }
    }
    return false;
}
