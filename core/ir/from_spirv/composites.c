/* Instructions that build, copy, choose between and take apart composites. */
#include "core/ir/from_spirv/translator.h"

static void expect_type(struct translator *self, const struct value *value, const struct type *type)
{
    if (value->type->opcode != type->opcode || value->type->ir != type->ir)
        sf_lower_malformed(self, "an operand does not have the type of the place that it goes to");
}

void sf_lower_aggregate(struct translator *self, const struct sf_spv_inst *inst)
{
    const struct type *type = sf_lower_result_type(self);
    struct value *aggregate = sf_lower_new_value(self, VALUE_COMPOSITE, type);
    bool replicated = inst->opcode == SPV_OP_COMPOSITE_CONSTRUCT_REPLICATE_EXT ||
                      inst->opcode == SPV_OP_CONSTANT_COMPOSITE_REPLICATE_EXT ||
                      inst->opcode == SPV_OP_SPEC_CONSTANT_COMPOSITE_REPLICATE_EXT;

    if (!replicated && inst->count != type->length)
        sf_lower_malformed(self, "it has %u constituents for %u elements", inst->count, type->length);
    for (uint32_t i = 0; i < type->length; i++) {
        aggregate->elements[i] = sf_lower_operand(self, replicated ? 0 : i);
        expect_type(self, aggregate->elements[i], sf_lower_element_type(self, type, i));
    }
    sf_lower_define(self, aggregate);
}

/* A vector that is put together lane by lane. */
struct lanes {
    struct sf_ir_value *values[SF_IR_MAX_COMPONENTS];
    uint8_t channels[SF_IR_MAX_COMPONENTS];
    unsigned count;
};

static void add_lane(struct translator *self, struct lanes *lanes, struct sf_ir_value *value, uint32_t channel)
{
    if (lanes->count == SF_IR_MAX_COMPONENTS || channel >= value->components ||
        (lanes->count && lanes->values[0]->bit_size != value->bit_size))
        sf_lower_malformed(self, "its components do not make a vector");
    lanes->values[lanes->count] = value;
    lanes->channels[lanes->count++] = channel;
}

static struct value *finish_lanes(struct translator *self, const struct lanes *lanes, const struct type *type)
{
    if (lanes->count == 0)
        sf_lower_malformed(self, "it has no components");
    return sf_lower_leaf(self, type, sf_ir_build_vector(&self->builder, lanes->values, lanes->channels, lanes->count));
}

static void construct(struct translator *self, const struct sf_spv_inst *inst)
{
    const struct type *type = sf_lower_result_type(self);
    bool replicated = inst->opcode == SPV_OP_COMPOSITE_CONSTRUCT_REPLICATE_EXT;
    struct lanes lanes = {0};

    if (!is_leaf(type)) {
        sf_lower_aggregate(self, inst);
        return;
    }
    for (uint32_t i = 0; i < (replicated ? type->length : inst->count); i++) {
        struct sf_ir_value *part = sf_lower_source(self, replicated ? 0 : i);

        for (unsigned channel = 0; channel < part->components; channel++)
            add_lane(self, &lanes, part, channel);
    }
    sf_lower_define(self, finish_lanes(self, &lanes, type));
}

static void shuffle(struct translator *self, const struct sf_spv_inst *inst)
{
    struct sf_ir_value *first = sf_lower_source(self, 0), *second = sf_lower_source(self, 1);
    struct lanes lanes = {0};

    for (uint32_t i = 2; i < inst->count; i++) {
        uint32_t channel = inst->operands[i];

        if (channel == UINT32_MAX)
            add_lane(self, &lanes, sf_ir_build_undef(&self->builder, 1, first->bit_size), 0);
        else if (channel < first->components)
            add_lane(self, &lanes, first, channel);
        else
            add_lane(self, &lanes, second, channel - first->components);
    }
    sf_lower_define(self, finish_lanes(self, &lanes, sf_lower_result_type(self)));
}

/* The type's depth bounds the recursion: each index must reach an element. */
static struct value *insert(struct translator *self, struct value *composite, struct value *object,
                            const uint32_t *indices, uint32_t count)
{
    const struct type *type = composite->type;

    if (count == 0) {
        expect_type(self, object, type);
        return object;
    }
    if (type->opcode == SPV_OP_TYPE_VECTOR && count == 1 && indices[0] < type->length) {
        struct sf_ir_value *vector = sf_lower_ssa(self, composite), *scalar = sf_lower_ssa(self, object);
        struct lanes lanes = {0};

        for (uint32_t i = 0; i < type->length; i++)
            add_lane(self, &lanes, i == indices[0] ? scalar : vector, i == indices[0] ? 0 : i);
        return finish_lanes(self, &lanes, type);
    }

    struct value *changed = insert(self, sf_lower_element(self, composite, indices[0]), object, indices + 1, count - 1);
    struct value *copy = sf_lower_new_value(self, VALUE_COMPOSITE, type);

    for (uint32_t i = 0; i < type->length; i++)
        copy->elements[i] = i == indices[0] ? changed : sf_lower_element(self, composite, i);
    return copy;
}

static void extract(struct translator *self, const struct sf_spv_inst *inst)
{
    struct value *part = sf_lower_operand(self, 0);

    for (uint32_t i = 1; i < inst->count; i++)
        part = sf_lower_element(self, part, inst->operands[i]);
    sf_lower_define(self, part);
}

/* Goes through a variable, so that an index out of range is undefined as it is for any access. */
static void index_vector(struct translator *self, bool inserts)
{
    struct value *vector = sf_lower_operand(self, 0);
    struct pointer whole = sf_lower_temporary(self, vector->type);
    struct pointer lane = sf_lower_step(self, &whole, 0, sf_lower_source(self, inserts ? 2 : 1));

    sf_lower_store(self, &whole, vector);
    if (inserts)
        sf_lower_store(self, &lane, sf_lower_operand(self, 1));
    sf_lower_define(self, sf_lower_load(self, inserts ? &whole : &lane));
}

static struct value *select(struct translator *self, struct sf_ir_value *condition, struct value *if_true,
                            struct value *if_false)
{
    const struct type *type = if_true->type;

    expect_type(self, if_false, type);
    sf_lower_ir_type(self, type);
    if (is_handle(type))
        sf_lower_unsupported(self, "a choice between images or samplers");
    if (is_leaf(type)) {
        struct sf_ir_value *first = sf_lower_ssa(self, if_true), *second = sf_lower_ssa(self, if_false);

        return sf_lower_leaf(self, type, ALU(BCSEL, condition, first, second));
    }

    struct value *chosen = sf_lower_new_value(self, VALUE_COMPOSITE, type);

    for (uint32_t i = 0; i < type->length; i++) {
        struct value *first = sf_lower_element(self, if_true, i);

        chosen->elements[i] = select(self, condition, first, sf_lower_element(self, if_false, i));
    }
    return chosen;
}

bool sf_lower_composite(struct translator *self, const struct sf_spv_inst *inst)
{
    struct value *first, *second;

    switch (inst->opcode) {
    case SPV_OP_UNDEF:
        sf_lower_define(self, sf_lower_new_value(self, VALUE_UNDEF, sf_lower_result_type(self)));
        return true;
    case SPV_OP_COPY_OBJECT:
    case SPV_OP_COPY_LOGICAL:
    case SPV_OP_EXPECT_KHR:
        sf_lower_define(self, sf_lower_operand(self, 0));
        return true;
    case SPV_OP_COMPOSITE_CONSTRUCT:
    case SPV_OP_COMPOSITE_CONSTRUCT_REPLICATE_EXT:
        construct(self, inst);
        return true;
    case SPV_OP_COMPOSITE_EXTRACT:
        extract(self, inst);
        return true;
    case SPV_OP_COMPOSITE_INSERT:
        first = sf_lower_operand(self, 0);
        second = sf_lower_operand(self, 1);
        sf_lower_define(self, insert(self, second, first, inst->operands + 2, inst->count - 2));
        return true;
    case SPV_OP_VECTOR_SHUFFLE:
        shuffle(self, inst);
        return true;
    case SPV_OP_VECTOR_EXTRACT_DYNAMIC:
    case SPV_OP_VECTOR_INSERT_DYNAMIC:
        index_vector(self, inst->opcode == SPV_OP_VECTOR_INSERT_DYNAMIC);
        return true;
    case SPV_OP_SELECT:
        first = sf_lower_operand(self, 1);
        second = sf_lower_operand(self, 2);
        sf_lower_define(self, select(self, sf_lower_source(self, 0), first, second));
        return true;
    default:
        return false;
    }
}
