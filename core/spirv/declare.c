#include "core/spirv/declare.h"

static uint64_t hash_words(uint32_t opcode, uint32_t type, const uint32_t *operands, uint32_t count)
{
    uint64_t hash = sf_mix(sf_pair(opcode, type));

    for (uint32_t i = 0; i < count; i++)
        hash = sf_mix(hash + operands[i] + 1);
    return hash;
}

static void build_intern_index(struct sf_spv_module *module)
{
    struct sf_map decorated = {0};

    sf_spv_for_insts (inst, module, SF_SPV_ANNOTATIONS)
        sf_spv_for_ids (i, inst)
            sf_map_add(module->arena, &decorated, inst->operands[i]);
    sf_spv_for_insts (inst, module, SF_SPV_GLOBALS) {
        /* Declaring a second copy of these would be invalid, decorated or not. */
        bool unique = sf_spv_is_type(inst->opcode) && inst->opcode != SPV_OP_TYPE_POINTER &&
                      (inst->opcode < SPV_OP_TYPE_ARRAY || inst->opcode > SPV_OP_TYPE_STRUCT);

        if (inst->id && inst->opcode != SPV_OP_VARIABLE && (unique || !sf_map_get(&decorated, inst->id))) {
            uint64_t *slot = sf_map_slot(module->arena, &module->interned,
                                         hash_words(inst->opcode, inst->type, inst->operands, inst->count));

            *slot = *slot ? *slot : inst->id;
        }
    }
    module->has_intern_index = true;
}

uint32_t sf_spv_intern(struct sf_spv_module *module, uint32_t opcode, uint32_t type, const uint32_t *operands,
                       uint32_t count)
{
    if (!module->has_intern_index)
        build_intern_index(module);

    uint64_t *slot = sf_map_slot(module->arena, &module->interned, hash_words(opcode, type, operands, count));
    const struct sf_spv_inst *known = sf_spv_def(module, (uint32_t)*slot);

    /* It may have been removed or edited since it was indexed. */
    if (!known || known->opcode != opcode || known->type != type || known->count != count ||
        (count && memcmp(known->operands, operands, count * sizeof *operands) != 0))
        *slot = sf_spv_emit(sf_spv_at_end(module, SF_SPV_GLOBALS), opcode, type, operands, count);
    return (uint32_t)*slot;
}

uint32_t sf_spv_bool_type(struct sf_spv_module *module)
{
    return sf_spv_intern(module, SPV_OP_TYPE_BOOL, 0, NULL, 0);
}

uint32_t sf_spv_int_type(struct sf_spv_module *module, uint32_t width, bool is_signed)
{
    return sf_spv_intern(module, SPV_OP_TYPE_INT, 0, SF_SPV_OPERANDS(width, is_signed));
}

uint32_t sf_spv_float_type(struct sf_spv_module *module, uint32_t width)
{
    return sf_spv_intern(module, SPV_OP_TYPE_FLOAT, 0, SF_SPV_OPERANDS(width));
}

uint32_t sf_spv_pointer_type(struct sf_spv_module *module, uint32_t storage_class, uint32_t pointee)
{
    return sf_spv_intern(module, SPV_OP_TYPE_POINTER, 0, SF_SPV_OPERANDS(storage_class, pointee));
}

uint32_t sf_spv_vector_type(struct sf_spv_module *module, uint32_t scalar, uint32_t lanes)
{
    return lanes == 1 ? scalar : sf_spv_intern(module, SPV_OP_TYPE_VECTOR, 0, SF_SPV_OPERANDS(scalar, lanes));
}

uint32_t sf_spv_constant(struct sf_spv_module *module, uint32_t type, uint64_t bits)
{
    struct sf_spv_shape shape = sf_spv_shape_of(module, type);
    uint32_t lanes[16], scalar;

    if (!shape.opcode || shape.lanes > SF_COUNT(lanes))
        return sf_spv_intern(module, SPV_OP_CONSTANT_NULL, type, NULL, 0);
    if (shape.opcode == SPV_OP_TYPE_BOOL) {
        scalar = sf_spv_intern(module, bits ? SPV_OP_CONSTANT_TRUE : SPV_OP_CONSTANT_FALSE, shape.scalar, NULL, 0);
    } else {
        /* A narrow literal fills its word with its sign, or with zeros. */
        uint64_t value =
            shape.is_signed ? (uint64_t)sf_sign_extend(bits, shape.width) : bits & sf_bit_mask(shape.width);
        const uint32_t words[] = {(uint32_t)value, (uint32_t)(value >> 32)};

        scalar = sf_spv_intern(module, SPV_OP_CONSTANT, shape.scalar, words, shape.width > 32 ? 2 : 1);
    }
    if (type == shape.scalar)
        return scalar;
    for (uint32_t i = 0; i < shape.lanes; i++)
        lanes[i] = scalar;
    return sf_spv_intern(module, SPV_OP_CONSTANT_COMPOSITE, type, lanes, shape.lanes);
}

uint32_t sf_spv_uint_constant(struct sf_spv_module *module, uint32_t value)
{
    return sf_spv_constant(module, sf_spv_int_type(module, 32, false), value);
}

bool sf_spv_has_opcode(const struct sf_spv_module *module, uint32_t opcode)
{
    sf_spv_for_module (inst, module)
        if (inst->opcode == opcode)
            return true;
    return false;
}

bool sf_spv_declares_capability(const struct sf_spv_module *module, uint32_t capability)
{
    sf_spv_for_insts (inst, module, SF_SPV_CAPABILITIES)
        if (inst->opcode == SPV_OP_CAPABILITY && inst->count && inst->operands[0] == capability)
            return true;
    return false;
}

void sf_spv_require_capability(struct sf_spv_module *module, uint32_t capability)
{
    if (!sf_spv_declares_capability(module, capability))
        sf_spv_declare(module, SPV_OP_CAPABILITY, 0, SF_SPV_OPERANDS(capability));
}

static uint32_t declare_named(struct sf_spv_module *module, uint32_t opcode, const char *name)
{
    sf_u32_vec words = {0};

    sf_spv_append_string(module->arena, &words, name);
    sf_spv_for_insts (inst, module, sf_spv_section_of(opcode))
        if (inst->opcode == opcode && inst->count == words.count &&
            memcmp(inst->operands, words.data, words.count * sizeof *words.data) == 0)
            return inst->id;
    return sf_spv_declare(module, opcode, 0, words.data, words.count);
}

void sf_spv_require_extension(struct sf_spv_module *module, const char *name)
{
    declare_named(module, SPV_OP_EXTENSION, name);
}

uint32_t sf_spv_import(struct sf_spv_module *module, const char *name)
{
    return declare_named(module, SPV_OP_EXT_INST_IMPORT, name);
}

enum spv_set sf_spv_imported_set(const struct sf_spv_module *module, uint32_t import)
{
    if (sf_spv_def_opcode(module, import) != SPV_OP_EXT_INST_IMPORT)
        return SPV_SET_UNKNOWN;
    return sf_spv_set_named(sf_spv_string(module, sf_spv_def(module, import), 0));
}

struct sf_spv_shape sf_spv_shape_of(const struct sf_spv_module *module, uint32_t type)
{
    const struct sf_spv_inst *scalar = sf_spv_def(module, type);
    uint32_t lanes = 1;

    if (scalar && scalar->opcode == SPV_OP_TYPE_VECTOR) {
        lanes = sf_spv_operand(scalar, 1);
        scalar = sf_spv_def(module, sf_spv_operand(scalar, 0));
    }
    if (!scalar || scalar->opcode < SPV_OP_TYPE_BOOL || scalar->opcode > SPV_OP_TYPE_FLOAT || lanes == 0)
        return (struct sf_spv_shape){0};

    uint32_t width = scalar->opcode == SPV_OP_TYPE_BOOL ? 1 : sf_spv_operand(scalar, 0);

    if (width == 0 || width > 64)
        return (struct sf_spv_shape){0};
    return (struct sf_spv_shape){scalar->opcode, scalar->id, width, lanes,
                                 scalar->opcode == SPV_OP_TYPE_INT && sf_spv_operand(scalar, 1)};
}

bool sf_spv_constant_bits(const struct sf_spv_module *module, uint32_t id, uint64_t *bits)
{
    const struct sf_spv_inst *inst = sf_spv_def(module, id);
    struct sf_spv_shape shape = sf_spv_shape_of(module, inst ? inst->type : 0);

    if (!inst || shape.lanes != 1)
        return false;
    *bits = inst->opcode == SPV_OP_CONSTANT_TRUE;
    if (inst->opcode == SPV_OP_CONSTANT)
        *bits = sf_pair(sf_spv_operand(inst, 1), sf_spv_operand(inst, 0)) & sf_bit_mask(shape.width);
    return (inst->opcode >= SPV_OP_CONSTANT_TRUE && inst->opcode <= SPV_OP_CONSTANT) ||
           inst->opcode == SPV_OP_CONSTANT_NULL;
}

uint32_t sf_spv_element_count(const struct sf_spv_module *module, uint32_t type)
{
    const struct sf_spv_inst *inst = sf_spv_def(module, type);
    uint64_t length;

    switch (sf_spv_def_opcode(module, type)) {
    case SPV_OP_TYPE_VECTOR:
    case SPV_OP_TYPE_MATRIX:
        return sf_spv_operand(inst, 1);
    case SPV_OP_TYPE_ARRAY:
        return sf_spv_constant_bits(module, sf_spv_operand(inst, 1), &length) ? (uint32_t)SF_MIN(length, UINT32_MAX)
                                                                              : 0;
    case SPV_OP_TYPE_STRUCT:
        return inst->count;
    default:
        return 0;
    }
}

uint32_t sf_spv_element_type(const struct sf_spv_module *module, uint32_t type, uint32_t index)
{
    switch (sf_spv_def_opcode(module, type)) {
    case SPV_OP_TYPE_VECTOR:
    case SPV_OP_TYPE_MATRIX:
    case SPV_OP_TYPE_ARRAY:
    case SPV_OP_TYPE_RUNTIME_ARRAY:
        return sf_spv_operand(sf_spv_def(module, type), 0);
    case SPV_OP_TYPE_STRUCT:
        return sf_spv_operand(sf_spv_def(module, type), index);
    default:
        return 0;
    }
}

uint32_t sf_spv_pointee(const struct sf_spv_module *module, uint32_t pointer_type)
{
    if (sf_spv_def_opcode(module, pointer_type) != SPV_OP_TYPE_POINTER)
        return 0;
    return sf_spv_operand(sf_spv_def(module, pointer_type), 1);
}
