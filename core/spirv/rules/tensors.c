/* SPV_ARM_tensors, and the graphs of SPV_ARM_graph that compute on them. */
#include "core/spirv/rules/values.h"

enum { RANK_OPERAND = 1, SHAPE_OPERAND };

static bool is_tensor(const struct inst *type)
{
    return type->opcode == SPV_OP_TYPE_TENSOR_ARM;
}

/* An array with an integer for each dimension. */
static bool is_position(const struct checker *checker, const struct inst *type, const struct inst *tensor)
{
    return type->opcode == SPV_OP_TYPE_ARRAY && is_int(type->element) &&
           !known_to_differ(operand(checker, type, 1), operand(checker, tensor, RANK_OPERAND));
}

static bool check_tensor_type(struct checker *checker, const struct inst *inst)
{
    const struct inst *shape = operand(checker, inst, SHAPE_OPERAND);
    uint64_t value;

    if (!sf_spv_type_is(checker, inst->element, SCALAR))
        return report(checker, RULE_TENSOR_TYPE, inst, "the element is %s, but must be a scalar",
                      sf_spv_describe(checker, inst->element));
    if (!sf_spv_expect_operand(checker, RULE_TENSOR_TYPE, inst, RANK_OPERAND, INT | SCALAR | CONSTANT))
        return false;
    if (int_operand(checker, inst, RANK_OPERAND, &value) && value == 0)
        return report(checker, RULE_TENSOR_TYPE, inst, "the rank must be at least 1");
    if (exists(shape) && (!is_constant(shape) || !is_position(checker, shape->type, inst)))
        return report(checker, RULE_TENSOR_TYPE, inst,
                      "the shape must be a constant array of an integer per dimension");
    for (uint32_t i = 0; shape->opcode == SPV_OP_CONSTANT_COMPOSITE && i < shape->count; i++)
        if (int_operand(checker, shape, i, &value) && value == 0)
            return report(checker, RULE_TENSOR_TYPE, inst, "dimension %u is empty", i);
    return true;
}

static bool check_tensor_access(struct checker *checker, const struct inst *inst, const struct inst *tensor)
{
    bool reads = inst->opcode == SPV_OP_TENSOR_READ_ARM;
    const struct inst *data = reads ? inst->type : operand_type(checker, inst, 2);
    uint32_t index = reads ? 2 : 3, mask = literal(inst, index);
    uint32_t synchronising =
        SPV_TENSOR_OPERANDS_MAKE_ELEMENT_AVAILABLE_ARM | SPV_TENSOR_OPERANDS_MAKE_ELEMENT_VISIBLE_ARM;
    uint32_t foreign = reads
                           ? SPV_TENSOR_OPERANDS_MAKE_ELEMENT_AVAILABLE_ARM
                           : SPV_TENSOR_OPERANDS_MAKE_ELEMENT_VISIBLE_ARM | SPV_TENSOR_OPERANDS_OUT_OF_BOUNDS_VALUE_ARM;

    if ((data->opcode == SPV_OP_TYPE_ARRAY ? data->element : data) != tensor->element)
        return report(checker, RULE_TENSOR_ACCESS, inst, "moves %s, but must move elements or an array of them",
                      sf_spv_describe(checker, data));
    if (!is_position(checker, operand_type(checker, inst, 1), tensor))
        return report(checker, RULE_TENSOR_ACCESS, inst,
                      "the coordinates must be an array of an integer per dimension");
    if (mask & foreign)
        return report(checker, RULE_TENSOR_ACCESS, inst, "does not take the tensor operands 0x%x", mask & foreign);
    if ((mask & synchronising) && !(mask & SPV_TENSOR_OPERANDS_NON_PRIVATE_ELEMENT_ARM))
        return report(checker, RULE_TENSOR_ACCESS, inst, "synchronises an element without NonPrivateElementARM");
    if ((mask & synchronising) && !sf_spv_check_scope(checker, inst, inst->count - 1))
        return false;
    return !(mask & SPV_TENSOR_OPERANDS_OUT_OF_BOUNDS_VALUE_ARM) ||
           sf_spv_expect_type(checker, RULE_TENSOR_ACCESS, inst, index + 1, tensor->element, "the element type");
}

static void check_size_query(struct checker *checker, const struct inst *inst, const struct inst *tensor)
{
    uint64_t dimension, rank;

    if (sf_spv_expect_result(checker, RULE_TENSOR_ACCESS, inst, INT | SCALAR) &&
        sf_spv_expect_operand(checker, RULE_TENSOR_ACCESS, inst, 1, INT | SCALAR | CONSTANT) &&
        int_operand(checker, inst, 1, &dimension) && int_operand(checker, tensor, RANK_OPERAND, &rank) &&
        dimension >= rank)
        report(checker, RULE_TENSOR_ACCESS, inst, "asks for dimension %u of %u", (uint32_t)dimension, (uint32_t)rank);
}

bool sf_spv_check_tensor(struct checker *checker, const struct inst *inst)
{
    const struct inst *tensor = operand_type(checker, inst, 0);

    if (is_tensor(inst))
        check_tensor_type(checker, inst);
    else if (inst->entry->instruction_class != SPV_CLASS_TENSOR)
        return false;
    else if (!is_tensor(tensor) || tensor->count <= RANK_OPERAND)
        report(checker, RULE_TENSOR_ACCESS, inst, "Tensor is %s, but must be a tensor with a rank",
               sf_spv_describe(checker, tensor));
    else if (inst->opcode == SPV_OP_TENSOR_QUERY_SIZE_ARM)
        check_size_query(checker, inst, tensor);
    else
        check_tensor_access(checker, inst, tensor);
    return true;
}

static void check_graph_type(struct checker *checker, const struct inst *inst)
{
    if (inst->operands[0] >= inst->count - 1u)
        report(checker, RULE_GRAPH_TYPE, inst, "%u types leave no output after %u inputs", inst->count - 1,
               inst->operands[0]);
    for (uint32_t i = 1; i < inst->count; i++) {
        const struct inst *type = operand(checker, inst, i);

        if (!is_tensor(is_array(type) ? type->element : type))
            report(checker, RULE_GRAPH_TYPE, inst, "%%%u is neither a tensor nor an array of tensors", type->id);
    }
}

static bool check_graph_entry_point(struct checker *checker, const struct inst *inst)
{
    const struct inst *graph = operand(checker, inst, 0);
    uint32_t first = 1 + sf_spv_string_words(inst->operands + 1, inst->count - 1);

    if (graph->opcode != SPV_OP_GRAPH_ARM || graph->type->count - 1u != inst->count - first)
        return report(checker, RULE_GRAPH_INTERFACE, inst, "must name a graph, and a variable per input and output");
    for (uint32_t i = first; i < inst->count; i++) {
        const struct inst *variable = operand(checker, inst, i);

        if (!is_variable(variable) || storage_class_of(variable->type) != SPV_STORAGE_CLASS_UNIFORM_CONSTANT ||
            data_type_of(checker, variable) != operand(checker, graph->type, i - first + 1))
            return report(checker, RULE_GRAPH_INTERFACE, inst,
                          "%%%u must be a UniformConstant variable of the type that the graph has there", variable->id);
    }
    return true;
}

/* Claims a whole input or output, or one element of it. False if any of that was claimed before. */
static bool claim(struct checker *checker, const struct inst *graph, uint32_t slot, bool whole, uint64_t element)
{
    enum { IN_PART = 1, WHOLE };
    uint64_t *state = memo_slot(checker, RULE_GRAPH_PORT, graph->id, slot), before = *state;

    *state = whole ? WHOLE : SF_MAX(before, IN_PART);
    if (whole || before == WHOLE)
        return !before;
    return !(
        *memo_slot(checker, RULE_GRAPH_INTERFACE, graph->id, (uint32_t)sf_mix(sf_pair(slot, (uint32_t)element))))++;
}

static bool check_port(struct checker *checker, const struct inst *graph, const struct inst *inst)
{
    bool output = inst->opcode == SPV_OP_GRAPH_SET_OUTPUT_ARM, whole = inst->count == 1u + output;
    uint32_t inputs = literal(graph->type, 0), first = output ? 1 + inputs : 1;
    uint64_t index, element = 0, length;

    for (uint32_t i = output; i < inst->count; i++)
        if (!sf_spv_expect_operand(checker, RULE_GRAPH_PORT, inst, i, INT32))
            return false;
    if (!int_operand(checker, inst, output, &index))
        return true;
    if (first + index >= (output ? graph->type->count : 1 + inputs))
        return report(checker, RULE_GRAPH_PORT, inst, "the graph has no %s %u", output ? "output" : "input",
                      (uint32_t)index);

    const struct inst *type = operand(checker, graph->type, first + (uint32_t)index);
    bool known = whole || int_operand(checker, inst, 1 + output, &element);

    if (!whole && (!is_array(type) || (array_length(checker, type, &length) && element >= length)))
        return report(checker, RULE_GRAPH_PORT, inst, "%s has no such element", sf_spv_describe(checker, type));
    if ((output ? operand_type(checker, inst, 0) : inst->type) != (whole ? type : type->element))
        return report(checker, RULE_GRAPH_PORT, inst, "the value's type is not the one that the graph has there");
    return !known || claim(checker, graph, first + (uint32_t)index, whole, element) ||
           report(checker, RULE_GRAPH_PORT, inst, "an earlier instruction already covers this part of the interface");
}

static void check_graph(struct checker *checker, const struct inst *graph)
{
    if (!sf_spv_expect_result(checker, RULE_GRAPH_TYPE, graph, OPAQUE(GRAPH_ARM)))
        return;
    for (const struct inst *inst = graph + 1;
         inst->opcode != SPV_OP_NOP && inst->opcode != SPV_OP_GRAPH_END_ARM && inst->opcode != SPV_OP_GRAPH_ARM; inst++)
        if (!inst->broken && (inst->opcode == SPV_OP_GRAPH_INPUT_ARM || inst->opcode == SPV_OP_GRAPH_SET_OUTPUT_ARM))
            check_port(checker, graph, inst);
}

bool sf_spv_check_graph(struct checker *checker, const struct inst *inst)
{
    switch (inst->opcode) {
    case SPV_OP_TYPE_GRAPH_ARM:
        check_graph_type(checker, inst);
        return true;
    case SPV_OP_GRAPH_CONSTANT_ARM:
        if (sf_spv_expect_result(checker, RULE_GRAPH_CONSTANT, inst, OPAQUE(TENSOR_ARM)) &&
            (*memo_slot(checker, RULE_GRAPH_CONSTANT, inst->operands[0], 0))++)
            report(checker, RULE_GRAPH_CONSTANT, inst, "an earlier graph constant has the id %u", inst->operands[0]);
        return true;
    case SPV_OP_GRAPH_ENTRY_POINT_ARM:
        check_graph_entry_point(checker, inst);
        return true;
    case SPV_OP_GRAPH_ARM:
        check_graph(checker, inst);
        return true;
    default:
        return inst->entry->instruction_class == SPV_CLASS_GRAPH; /* checked with their graph */
    }
}
