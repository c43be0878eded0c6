/* Straight-line code that derives a value from another, in the shapes that optimizers match. */
#include "core/base/floats.h"
#include "fuzzers/mutate/spirv/edit.h"

static uint32_t type_of(const struct sf_spv_edit *edit, uint32_t value)
{
    return sf_spv_type_of(edit->module, value);
}

uint32_t sf_spv_through_operation(struct sf_spv_edit *edit, uint32_t value)
{
    static const uint32_t arities[] = {1, 2, 2, 2, 3};
    uint32_t type = type_of(edit, value), count = SF_PICK(edit->choices, arities), operands[3];
    uint32_t own_place = sf_choose(edit->choices, count);
    struct sf_spv_operation operation;

    for (uint32_t i = 0; i < count; i++)
        operands[i] = i == own_place || sf_chance(edit->choices, 10) ? value : sf_spv_pick_value(edit, type);
    if (!sf_spv_pick_operation(edit, type, operands, count, &operation))
        return 0;
    return sf_spv_emit_operation(edit, operation, type, operands, count);
}

/* Folders merge the constants of neighbouring operations. */
uint32_t sf_spv_through_constant_chain(struct sf_spv_edit *edit, uint32_t value)
{
    static const uint32_t on_integers[] = {SPV_OP_I_ADD,      SPV_OP_I_SUB,       SPV_OP_I_MUL,
                                           SPV_OP_S_DIV,      SPV_OP_S_NEGATE,    SPV_OP_BITWISE_AND,
                                           SPV_OP_BITWISE_OR, SPV_OP_BITWISE_XOR, SPV_OP_SHIFT_LEFT_LOGICAL};
    static const uint32_t on_floats[] = {SPV_OP_F_ADD, SPV_OP_F_SUB, SPV_OP_F_MUL, SPV_OP_F_DIV, SPV_OP_F_NEGATE};
    uint32_t type = type_of(edit, value), kind = sf_spv_shape_of(edit->module, type).opcode;

    if (kind != SPV_OP_TYPE_INT && kind != SPV_OP_TYPE_FLOAT)
        return 0;
    for (uint32_t links = sf_choose_between(edit->choices, 2, 3); links > 0; links--) {
        uint32_t opcode =
            kind == SPV_OP_TYPE_INT ? SF_PICK(edit->choices, on_integers) : SF_PICK(edit->choices, on_floats);
        uint32_t count = sf_spv_opcode(opcode)->operand_count, operands[2] = {value, value};
        uint32_t constant_place = sf_choose(edit->choices, 2);

        if (count == 2)
            operands[constant_place] = sf_spv_pick_constant(edit, type);
        value = sf_spv_emit_operation(edit, (struct sf_spv_operation){opcode}, type, operands, count);
    }
    return value;
}

uint32_t sf_spv_through_select(struct sf_spv_edit *edit, uint32_t value)
{
    uint32_t type = type_of(edit, value), lanes = sf_spv_shape_of(edit->module, type).lanes;
    bool scalar_selects_all = edit->module->version >= 0x10400;

    if (scalar_selects_all && (lanes == 0 || sf_chance(edit->choices, 50)))
        lanes = 1;
    if (lanes == 0)
        return 0;

    uint32_t condition = sf_spv_emit_condition(edit, lanes), other = sf_spv_pick_value(edit, type);

    return EMIT(edit, SPV_OP_SELECT, type, condition, value, other);
}

uint32_t sf_spv_through_conversion(struct sf_spv_edit *edit, uint32_t value)
{
    static const struct {
        uint32_t width, int_capability, float_capability;
    } widths[] = {{32},
                  {32},
                  {16, SPV_CAPABILITY_INT16, SPV_CAPABILITY_FLOAT16},
                  {64, SPV_CAPABILITY_INT64, SPV_CAPABILITY_FLOAT64}};
    uint32_t type = type_of(edit, value), row = sf_choose(edit->choices, SF_COUNT(widths));
    struct sf_spv_shape shape = sf_spv_shape_of(edit->module, type);
    bool to_float = sf_chance(edit->choices, 50), is_signed = sf_chance(edit->choices, 50);
    struct sf_spv_operation there, back;

    if (shape.opcode != SPV_OP_TYPE_INT && shape.opcode != SPV_OP_TYPE_FLOAT)
        return 0;
    if (widths[row].width != 32)
        sf_spv_require_capability(edit->module, to_float ? widths[row].float_capability : widths[row].int_capability);

    uint32_t scalar = to_float ? sf_spv_float_type(edit->module, widths[row].width)
                               : sf_spv_int_type(edit->module, widths[row].width, is_signed);
    uint32_t other_type = sf_spv_vector_type(edit->module, scalar, shape.lanes);

    if (!sf_spv_pick_operation(edit, other_type, &value, 1, &there))
        return 0;

    uint32_t converted = sf_spv_emit_operation(edit, there, other_type, &value, 1);
    uint32_t worked_on = sf_chance(edit->choices, 50) ? sf_spv_through_operation(edit, converted) : 0;

    converted = worked_on ? worked_on : converted;
    if (!sf_spv_pick_operation(edit, type, &converted, 1, &back))
        return 0;
    return sf_spv_emit_operation(edit, back, type, &converted, 1);
}

uint32_t sf_spv_through_element(struct sf_spv_edit *edit, uint32_t value)
{
    uint32_t type = type_of(edit, value), count = sf_spv_element_count(edit->module, type);

    if (count == 0)
        return 0;

    uint32_t index = sf_choose(edit->choices, count), element_type = sf_spv_element_type(edit->module, type, index);
    uint32_t source = sf_chance(edit->choices, 70) ? value : sf_spv_pick_value(edit, type);
    uint32_t element = EMIT(edit, SPV_OP_COMPOSITE_EXTRACT, element_type, source, index);
    uint32_t changed = sf_spv_through_operation(edit, element);

    element = changed ? changed : sf_spv_pick_value(edit, element_type);
    if (sf_spv_def_opcode(edit->module, type) != SPV_OP_TYPE_VECTOR || sf_chance(edit->choices, 75))
        return EMIT(edit, SPV_OP_COMPOSITE_INSERT, type, element, value, index);
    index = sf_spv_emit_index(edit, count);
    return EMIT(edit, SPV_OP_VECTOR_INSERT_DYNAMIC, type, value, element, index);
}

uint32_t sf_spv_through_shuffle(struct sf_spv_edit *edit, uint32_t value)
{
    uint32_t type = type_of(edit, value), lanes = sf_spv_shape_of(edit->module, type).lanes;
    uint32_t operands[2 + 4] = {value};

    if (lanes < 2 || lanes > 4)
        return 0;
    operands[1] = sf_spv_pick_value(edit, type);
    for (uint32_t lane = 0; lane < lanes; lane++)
        operands[2 + lane] = sf_choose(edit->choices, (size_t)lanes * 2);
    return sf_spv_emit(edit->cursor, SPV_OP_VECTOR_SHUFFLE, type, operands, 2 + lanes);
}

/* A new array or struct type of `count` elements of one type. It may well duplicate another. */
static uint32_t declare_aggregate(struct sf_spv_edit *edit, uint32_t type, uint32_t count, bool is_array)
{
    const uint32_t members[] = {type, type, type, type};

    if (!is_array)
        return sf_spv_declare(edit->module, SPV_OP_TYPE_STRUCT, 0, members, count);

    uint32_t length = sf_spv_uint_constant(edit->module, count);

    return sf_spv_declare(edit->module, SPV_OP_TYPE_ARRAY, 0, SF_SPV_OPERANDS(type, length));
}

static uint32_t construct_around(struct sf_spv_edit *edit, uint32_t value, uint32_t aggregate, uint32_t place)
{
    uint32_t count = sf_spv_element_count(edit->module, aggregate), elements[4];

    if (sf_chance(edit->choices, 40)) {
        uint32_t base = sf_spv_pick_constant(edit, aggregate);

        return EMIT(edit, SPV_OP_COMPOSITE_INSERT, aggregate, value, base, place);
    }
    for (uint32_t i = 0; i < count; i++)
        elements[i] = i == place ? value : sf_spv_pick_value(edit, type_of(edit, value));
    return sf_spv_emit(edit->cursor, SPV_OP_COMPOSITE_CONSTRUCT, aggregate, elements, count);
}

uint32_t sf_spv_through_aggregate(struct sf_spv_edit *edit, uint32_t value)
{
    uint32_t type = type_of(edit, value), count = sf_choose_between(edit->choices, 1, 4);
    uint32_t aggregate = declare_aggregate(edit, type, count, sf_chance(edit->choices, 50));
    uint32_t place = sf_choose(edit->choices, count), whole = construct_around(edit, value, aggregate, place);

    if (sf_chance(edit->choices, 40))
        whole = sf_spv_through_element(edit, whole);
    return EMIT(edit, SPV_OP_COMPOSITE_EXTRACT, type, whole, place);
}

uint32_t sf_spv_declare_local(struct sf_spv_edit *edit, uint32_t type)
{
    uint32_t pointer = sf_spv_pointer_type(edit->module, SPV_STORAGE_CLASS_FUNCTION, type);
    uint32_t operands[] = {SPV_STORAGE_CLASS_FUNCTION, 0};

    if (sf_chance(edit->choices, 30))
        operands[1] = sf_spv_pick_constant(edit, type);
    return sf_spv_emit(sf_spv_behind(edit->module, edit->flow.insts[0].label), SPV_OP_VARIABLE, pointer, operands,
                       operands[1] ? 2 : 1);
}

uint32_t sf_spv_through_variable(struct sf_spv_edit *edit, uint32_t value)
{
    uint32_t type = type_of(edit, value), count = sf_choose_between(edit->choices, 1, 4);
    bool is_array = sf_chance(edit->choices, 60);
    uint32_t aggregate = declare_aggregate(edit, type, count, is_array),
             variable = sf_spv_declare_local(edit, aggregate);
    uint32_t place = sf_choose(edit->choices, count), whole = construct_around(edit, value, aggregate, place);

    EMIT(edit, SPV_OP_STORE, 0, variable, whole);
    if (sf_chance(edit->choices, 30)) {
        uint32_t copy = sf_spv_declare_local(edit, aggregate);

        EMIT(edit, SPV_OP_COPY_MEMORY, 0, copy, variable);
        variable = copy;
    }

    uint32_t index = is_array ? sf_spv_emit_index(edit, count) : sf_spv_uint_constant(edit->module, place);
    uint32_t pointer_type = sf_spv_pointer_type(edit->module, SPV_STORAGE_CLASS_FUNCTION, type);
    uint32_t pointer = EMIT(edit, SPV_OP_ACCESS_CHAIN, pointer_type, variable, index);

    return EMIT(edit, SPV_OP_LOAD, type, pointer);
}

/* A long table of constants, one of which is overwritten, read at a run-time index. */
uint32_t sf_spv_through_table(struct sf_spv_edit *edit, uint32_t value)
{
    enum { LONGEST = 72, DISTINCT = 3 };
    uint32_t type = type_of(edit, value), count = sf_choose_between(edit->choices, 5, LONGEST), entries[LONGEST];

    if (!sf_spv_shape_of(edit->module, type).opcode)
        return 0;
    for (uint32_t i = 0; i < count; i++)
        entries[i] = i < DISTINCT ? sf_spv_pick_constant(edit, type) : entries[sf_choose(edit->choices, DISTINCT)];

    uint32_t array = declare_aggregate(edit, type, count, true), table = sf_spv_declare_local(edit, array);
    uint32_t pointer = sf_spv_pointer_type(edit->module, SPV_STORAGE_CLASS_FUNCTION, type);
    uint32_t index = sf_spv_emit_index(edit, count);

    EMIT(edit, SPV_OP_STORE, 0, table, sf_spv_intern(edit->module, SPV_OP_CONSTANT_COMPOSITE, array, entries, count));
    EMIT(edit, SPV_OP_STORE, 0, EMIT(edit, SPV_OP_ACCESS_CHAIN, pointer, table, index), value);
    if (sf_chance(edit->choices, 30))
        index = sf_spv_emit_index(edit, count);
    return EMIT(edit, SPV_OP_LOAD, type, EMIT(edit, SPV_OP_ACCESS_CHAIN, pointer, table, index));
}

/* A function that shading uses, on an operand that is first brought into the range where it has a precision. */
uint32_t sf_spv_through_shading(struct sf_spv_edit *edit, uint32_t value)
{
    static const uint32_t functions[] = {SPV_GLSL_NORMALIZE, SPV_GLSL_SQRT, SPV_GLSL_INVERSE_SQRT, SPV_GLSL_EXP2,
                                         SPV_GLSL_LOG2,      SPV_GLSL_SIN,  SPV_GLSL_COS};
    uint32_t type = type_of(edit, value), operands[3] = {value};
    struct sf_spv_shape shape = sf_spv_shape_of(edit->module, type);

    if (shape.opcode != SPV_OP_TYPE_FLOAT || shape.width != 32 ||
        sf_spv_declares_capability(edit->module, SPV_CAPABILITY_KERNEL))
        return 0;
    operands[1] = sf_spv_constant(edit->module, type, sf_float_bits(0.125, 32));
    operands[2] = sf_spv_constant(edit->module, type, sf_float_bits(3, 32));
    value = sf_spv_emit_operation(edit, (struct sf_spv_operation){SPV_GLSL_F_CLAMP, true}, type, operands, 3);
    return sf_spv_emit_operation(edit, (struct sf_spv_operation){SF_PICK(edit->choices, functions), true}, type, &value,
                                 1);
}

uint32_t sf_spv_through_spec_constant(struct sf_spv_edit *edit, uint32_t value)
{
    static const uint32_t foldable[] = {
        SPV_OP_I_ADD, SPV_OP_I_SUB,       SPV_OP_I_MUL,       SPV_OP_S_DIV,
        SPV_OP_S_MOD, SPV_OP_BITWISE_XOR, SPV_OP_BITWISE_AND, SPV_OP_SHIFT_RIGHT_ARITHMETIC};
    uint32_t type = type_of(edit, value);
    struct sf_spv_shape shape = sf_spv_shape_of(edit->module, type);

    if (shape.opcode != SPV_OP_TYPE_INT || shape.width != 32 || shape.lanes != 1)
        return 0;

    uint32_t left = sf_spv_pick_constant(edit, type), opcode = SF_PICK(edit->choices, foldable);
    uint32_t bits = (uint32_t)sf_choose_boundary_int(edit->choices, 32);
    uint32_t right = sf_spv_declare(edit->module, SPV_OP_SPEC_CONSTANT, type, &bits, 1);
    uint32_t folded = sf_spv_declare(edit->module, SPV_OP_SPEC_CONSTANT_OP, type, SF_SPV_OPERANDS(opcode, left, right));

    return EMIT(edit, SPV_OP_I_ADD, type, value, folded);
}
