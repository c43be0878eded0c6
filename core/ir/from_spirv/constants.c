/* Constants and specialization constants. OpSpecConstantOp is translated like the instruction that it wraps, into a
 * function that is then evaluated and thrown away, so folding has no arithmetic of its own. */
#include "core/ir/from_spirv/translator.h"

static struct value *constant_vector(struct translator *self, const struct type *type, const struct sf_ir_vector *lanes)
{
    struct value *value = sf_lower_new_value(self, VALUE_CONSTANT, type);

    value->constant = sf_copy(self->scratch, lanes, sizeof *lanes);
    return value;
}

static uint64_t specialized(struct translator *self, uint64_t bits)
{
    const struct decoration *spec_id = sf_lower_decoration(self, self->inst->id, SPV_DECORATION_SPEC_ID);

    if (!spec_id || !sf_spv_is_spec_constant(self->inst->opcode))
        return bits;
    if (self->options.settings) {
        sf_vec_for (given, &self->options.settings->specializations) {
            if (given->id == spec_id->value)
                bits = given->bits;
        }
    }
    return bits;
}

static void declare_scalar(struct translator *self, uint64_t bits)
{
    const struct type *type = sf_lower_result_type(self);

    if (!sf_ir_is_scalar(type->ir))
        sf_lower_malformed(self, "its result type is not a scalar");
    bits = specialized(self, bits);
    if (type->ir->base == SF_IR_BOOL)
        bits = bits ? UINT32_MAX : 0;
    sf_lower_define(self,
                    constant_vector(self, type, &(struct sf_ir_vector){{{bits & sf_bit_mask(type->ir->bit_size)}}}));
}

static void declare_vector(struct translator *self, const struct sf_spv_inst *inst, const struct type *type)
{
    bool replicated = inst->count == 1;
    struct sf_ir_vector lanes = {0};

    if (!replicated && inst->count != type->length)
        sf_lower_malformed(self, "it has %u constituents for %u components", inst->count, type->length);
    for (uint32_t i = 0; i < type->length; i++) {
        const struct value *lane = sf_lower_operand(self, replicated ? 0 : i);

        if (lane->type->ir != type->element->ir)
            sf_lower_malformed(self, "constituent %u does not have the component type", i);
        if (!sf_lower_constant_bits(lane, &lanes.at[i].bits))
            lanes.at[i].open = sf_bit_mask(type->ir->bit_size);
    }
    sf_lower_define(self, constant_vector(self, type, &lanes));
}

static struct sf_ir_vector evaluate(const struct translator *self, const struct sf_ir_instr *instr,
                                    const struct sf_ir_vector *values)
{
    struct sf_ir_operation operation = {instr->op, instr->value.bit_size, instr->value.components, instr->flags,
                                        self->shader->float_controls};
    struct sf_ir_vector sources[SF_IR_MAX_SOURCES] = {0}, result = {0};

    if (instr->kind != SF_IR_ALU) {
        for (unsigned i = 0; i < instr->value.components; i++) {
            if (instr->kind == SF_IR_CONST)
                result.at[i].bits = instr->constant[i];
            else
                result.at[i].open = sf_bit_mask(instr->value.bit_size);
        }
        return result;
    }
    for (uint32_t i = 0; i < instr->src_count; i++) {
        const struct sf_ir_src *src = &instr->srcs[i];

        if (!(sf_ir_ops[instr->op].source_types[i] & SF_IR_SIZE_MASK))
            operation.bit_size = src->ssa->bit_size;
        for (unsigned lane = 0; lane < SF_IR_MAX_COMPONENTS; lane++)
            sources[i].at[lane] = values[src->ssa->index].at[src->swizzle[lane]];
    }
    sf_ir_evaluate(&operation, sources, &result);
    return result;
}

/* Replaces the IR values in a tree by what they evaluated to. Only new nodes can hold any. */
static struct value *freeze(struct translator *self, struct value *value, const struct sf_ir_vector *values)
{
    sf_lower_spend(self, 1);
    if (value->kind == VALUE_SSA)
        return constant_vector(self, value->type, &values[value->ssa->index]);
    for (uint32_t i = 0; value->kind == VALUE_COMPOSITE && i < value->type->length; i++)
        value->elements[i] = freeze(self, value->elements[i], values);
    return value;
}

static void fold(struct translator *self, const struct sf_spv_inst *inst)
{
    struct sf_ir_shader *shader = self->shader, *workshop = sf_ir_shader_create(self->scratch, shader->stage);
    struct sf_spv_inst wrapped = *inst;

    wrapped.opcode = inst->operands[0];
    wrapped.operands++;
    wrapped.count--;
    sf_lower_begin_function(self, sf_ir_function_create(workshop, NULL, NULL));
    self->builder.shader = workshop;
    self->inst = &wrapped;
    if (wrapped.opcode == SPV_OP_VECTOR_EXTRACT_DYNAMIC || wrapped.opcode == SPV_OP_VECTOR_INSERT_DYNAMIC ||
        !(sf_lower_composite(self, &wrapped) || sf_lower_arithmetic(self, &wrapped)))
        sf_lower_unsupported(self, "this operation in OpSpecConstantOp");
    self->inst = inst;

    struct sf_ir_vector *values = SF_NEW_ARRAY(self->scratch, struct sf_ir_vector, workshop->value_limit);
    struct entity *entity = sf_lower_entity(self, inst->id);

    sf_ir_for_instrs (instr, self->builder.body->nodes.first)
        values[instr->value.index] = evaluate(self, instr, values);
    entity->value = freeze(self, entity->value, values);
    entity->scope = NULL;
    self->builder = (struct sf_ir_builder){0};
}

bool sf_lower_constant_declaration(struct translator *self, const struct sf_spv_inst *inst)
{
    switch (inst->opcode) {
    case SPV_OP_CONSTANT_TRUE:
    case SPV_OP_SPEC_CONSTANT_TRUE:
        declare_scalar(self, 1);
        return true;
    case SPV_OP_CONSTANT_FALSE:
    case SPV_OP_SPEC_CONSTANT_FALSE:
        declare_scalar(self, 0);
        return true;
    case SPV_OP_CONSTANT:
    case SPV_OP_SPEC_CONSTANT:
        declare_scalar(self, sf_pair(sf_spv_operand(inst, 1), sf_spv_operand(inst, 0)));
        return true;
    case SPV_OP_CONSTANT_NULL:
        sf_lower_define(self, sf_lower_new_value(self, VALUE_ZERO, sf_lower_result_type(self)));
        return true;
    case SPV_OP_CONSTANT_COMPOSITE:
    case SPV_OP_SPEC_CONSTANT_COMPOSITE:
    case SPV_OP_CONSTANT_COMPOSITE_REPLICATE_EXT:
    case SPV_OP_SPEC_CONSTANT_COMPOSITE_REPLICATE_EXT:
        if (sf_lower_result_type(self)->opcode == SPV_OP_TYPE_VECTOR)
            declare_vector(self, inst, sf_lower_result_type(self));
        else
            sf_lower_aggregate(self, inst);
        return true;
    case SPV_OP_UNDEF:
        return sf_lower_composite(self, inst);
    case SPV_OP_SPEC_CONSTANT_OP:
        fold(self, inst);
        return true;
    default:
        return false;
    }
}
