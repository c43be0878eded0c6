/* Typed values: looking them up, taking them apart, and turning them into IR values. */
#include "core/ir/from_spirv/translator.h"

struct value *sf_lower_new_value(struct translator *self, enum value_kind kind, const struct type *type)
{
    uint32_t element_count = kind == VALUE_COMPOSITE ? type->length : 0;

    sf_lower_spend(self, 1 + element_count / 8);

    struct value *value = SF_NEW(self->scratch, struct value);

    value->kind = kind;
    value->type = type;
    if (kind == VALUE_COMPOSITE) {
        if (!type->ir || is_leaf(type) || is_handle(type) || type->opcode == SPV_OP_TYPE_RUNTIME_ARRAY)
            sf_lower_malformed(self, "a matrix, a struct or a sized array is needed, not an %s",
                               sf_spv_opcode_name(type->opcode));
        value->elements = SF_NEW_ARRAY(self->scratch, struct value *, element_count);
    }
    return value;
}

struct value *sf_lower_value(struct translator *self, uint32_t id)
{
    const struct entity *entity = sf_lower_entity(self, id);

    if (!entity->value || (entity->scope && entity->scope != self->builder.body))
        sf_lower_malformed(self, "%%%u is not a value here", id);
    return entity->value;
}

struct value *sf_lower_operand(struct translator *self, uint32_t index)
{
    if (index >= self->inst->count)
        sf_lower_malformed(self, "it has too few operands");
    return sf_lower_value(self, self->inst->operands[index]);
}

struct sf_ir_value *sf_lower_source(struct translator *self, uint32_t index)
{
    return sf_lower_ssa(self, sf_lower_operand(self, index));
}

bool sf_lower_constant_bits(const struct value *value, uint64_t *bits)
{
    if (!sf_ir_is_scalar(value->type->ir))
        return false;
    *bits = value->kind == VALUE_CONSTANT ? value->constant->at[0].bits : 0;
    return value->kind == VALUE_ZERO || (value->kind == VALUE_CONSTANT && !value->constant->at[0].open);
}

uint32_t sf_lower_constant_operand(struct translator *self, uint32_t index)
{
    uint64_t bits;

    if (!sf_lower_constant_bits(sf_lower_operand(self, index), &bits))
        sf_lower_malformed(self, "%%%u is not a constant scalar", self->inst->operands[index]);
    return (uint32_t)SF_MIN(bits, UINT32_MAX);
}

struct value *sf_lower_leaf(struct translator *self, const struct type *type, struct sf_ir_value *ssa)
{
    if (!is_leaf(type) || type->ir->length != ssa->components || type->ir->bit_size != ssa->bit_size)
        sf_lower_malformed(self, "it gives %u components of %u bits, which do not fit the type", ssa->components,
                           ssa->bit_size);

    struct value *value = sf_lower_new_value(self, VALUE_SSA, type);

    value->ssa = ssa;
    return value;
}

struct value *sf_lower_element(struct translator *self, struct value *composite, uint32_t index)
{
    const struct type *type = sf_lower_element_type(self, composite->type, index);

    if (index >= composite->type->length)
        sf_lower_malformed(self, "it asks for element %u of %u", index, composite->type->length);
    if (composite->kind == VALUE_COMPOSITE)
        return composite->elements[index];
    if (composite->kind == VALUE_ZERO || composite->kind == VALUE_UNDEF)
        return sf_lower_new_value(self, composite->kind, type);
    if (composite->kind != VALUE_CONSTANT)
        return sf_lower_leaf(self, type, sf_lower_channel(self, sf_lower_ssa(self, composite), index));

    struct value *lane = sf_lower_new_value(self, VALUE_CONSTANT, type);
    struct sf_ir_vector scalar = {{composite->constant->at[index]}};

    lane->constant = sf_copy(self->scratch, &scalar, sizeof scalar);
    return lane;
}

/* Lanes that folding left open become undefined. */
static struct sf_ir_value *build_constant(struct translator *self, const struct value *value)
{
    unsigned lanes = value->type->ir->length, bit_size = value->type->ir->bit_size, open_lanes = 0;
    uint64_t bits[SF_IR_MAX_COMPONENTS] = {0}, inexact[SF_IR_MAX_COMPONENTS] = {0};
    bool has_inexact = false;

    for (unsigned i = 0; i < lanes; i++) {
        bits[i] = value->kind == VALUE_CONSTANT ? value->constant->at[i].bits : 0;
        /* A folded float that is not exact is still not free to be anything, as an undefined value is. */
        if (value->kind == VALUE_CONSTANT && value->constant->at[i].open && !value->constant->at[i].undefined)
            inexact[i] = UINT32_MAX;
        else if (value->kind == VALUE_UNDEF || (value->kind == VALUE_CONSTANT && value->constant->at[i].open))
            open_lanes |= 1u << i;
        has_inexact |= inexact[i] != 0;
    }
    if (lanes == 1 && !open_lanes && !has_inexact)
        return sf_lower_int(self, bit_size, bits[0]);

    struct sf_ir_builder prologue = sf_lower_prologue(self);

    if (open_lanes == sf_bit_mask(lanes))
        return sf_lower_extend_prologue(self, sf_ir_build_undef(&prologue, lanes, bit_size));

    struct sf_ir_value *known = sf_ir_build_const(&prologue, lanes, bit_size, bits);

    if (has_inexact) {
        struct sf_ir_value *sources[SF_IR_MAX_SOURCES] = {known, sf_ir_build_const(&prologue, lanes, 32, inexact)};

        known = sf_ir_build_alu(&prologue, SF_IR_OP_OPEN_IF, sources);
    }
    if (!open_lanes)
        return sf_lower_extend_prologue(self, known);

    struct sf_ir_value *undefined = sf_ir_build_undef(&prologue, lanes, bit_size), *parts[SF_IR_MAX_COMPONENTS];

    for (unsigned i = 0; i < lanes; i++)
        parts[i] = open_lanes >> i & 1 ? undefined : known;
    return sf_lower_extend_prologue(self, sf_ir_build_vector(&prologue, parts, (const uint8_t[]){0, 1, 2, 3}, lanes));
}

struct sf_ir_value *sf_lower_ssa(struct translator *self, struct value *value)
{
    if (!sf_ir_is_vector(sf_lower_ir_type(self, value->type)))
        sf_lower_malformed(self, "a scalar or a vector is needed, not an %s", sf_spv_opcode_name(value->type->opcode));
    if (value->kind == VALUE_POINTER)
        return sf_lower_encode_pointer(self, value->pointer);
    if (value->kind != VALUE_SSA && value->ssa_body != self->builder.body) {
        value->ssa = build_constant(self, value);
        value->ssa_body = self->builder.body;
    }
    return value->ssa;
}

struct value *sf_lower_relax(struct translator *self, struct value *value)
{
    const struct type *type = value->type;

    if (!type->ir || is_handle(type) || type->opcode == SPV_OP_TYPE_POINTER || value->kind == VALUE_ZERO ||
        value->kind == VALUE_UNDEF)
        return value;
    if (!is_leaf(type)) {
        struct value *relaxed = sf_lower_new_value(self, VALUE_COMPOSITE, type);

        for (uint32_t i = 0; i < type->length; i++)
            relaxed->elements[i] = sf_lower_relax(self, sf_lower_element(self, value, i));
        return relaxed;
    }
    if (type->ir->bit_size != 32 || type->ir->base == SF_IR_BOOL)
        return value;

    struct sf_ir_value *ssa = sf_lower_ssa(self, value);

    ssa = is_float(type) ? ALU(FMOV, ssa) : ALU(MOV, ssa);
    ssa->parent->flags = SF_IR_RELAXED;
    return sf_lower_leaf(self, type, ssa);
}

static bool is_relaxed_already(const struct value *value)
{
    return value->kind == VALUE_SSA && value->ssa->parent->flags & SF_IR_RELAXED;
}

void sf_lower_define(struct translator *self, struct value *value)
{
    const struct type *type = sf_lower_result_type(self);
    uint32_t id = self->inst->id;

    if (value->type != type) {
        /* The IR's types are structural, so this also lets through duplicate types and OpCopyLogical. */
        if (value->type->opcode != type->opcode || value->type->ir != type->ir)
            sf_lower_malformed(self, "its result does not have its result type");
        value = sf_copy(self->scratch, value, sizeof *value);
        value->type = type;
    }
    if (self->inst->section == SF_SPV_FUNCTIONS && !is_relaxed_already(value) &&
        sf_lower_decoration(self, id, SPV_DECORATION_RELAXED_PRECISION))
        value = sf_lower_relax(self, value);

    struct entity *entity = sf_lower_entity(self, id);

    entity->value = value;
    entity->scope = self->builder.body;
}

void sf_lower_define_ssa(struct translator *self, struct sf_ir_value *ssa)
{
    sf_lower_define(self, sf_lower_leaf(self, sf_lower_result_type(self), ssa));
}

void sf_lower_define_pair(struct translator *self, struct sf_ir_value *first, struct sf_ir_value *second)
{
    const struct type *type = sf_lower_result_type(self);

    if (type->opcode != SPV_OP_TYPE_STRUCT || type->length != 2)
        sf_lower_malformed(self, "its result type is not a struct of two members");

    struct value *pair = sf_lower_new_value(self, VALUE_COMPOSITE, type);

    pair->elements[0] = sf_lower_leaf(self, type->members[0].type, first);
    pair->elements[1] = sf_lower_leaf(self, type->members[1].type, second);
    sf_lower_define(self, pair);
}
