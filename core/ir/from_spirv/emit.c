/* Small pieces of IR that many instructions need. Shapes are checked here, since a module may be invalid. */
#include "core/base/floats.h"
#include "core/ir/from_spirv/translator.h"

void sf_lower_begin_function(struct translator *self, struct sf_ir_function *function)
{
    self->builder = sf_ir_builder_for(self->shader, function);
    self->prologue_end = NULL;
    self->integers = (struct sf_map){0};
}

struct sf_ir_builder sf_lower_prologue(struct translator *self)
{
    struct sf_ir_node *first = self->builder.body->nodes.first;
    struct sf_ir_instr *before = self->prologue_end ? self->prologue_end->next : first->first;

    return (struct sf_ir_builder){self->builder.shader, self->builder.body, {first, before}};
}

struct sf_ir_value *sf_lower_extend_prologue(struct translator *self, struct sf_ir_value *last)
{
    self->prologue_end = last->parent;
    return last;
}

struct sf_ir_value *sf_lower_int(struct translator *self, unsigned bit_size, uint64_t bits)
{
    bits &= sf_bit_mask(bit_size);

    uint64_t *slot = sf_map_slot(self->scratch, &self->integers, sf_mix(bits) + bit_size);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the map holds integers */
    struct sf_ir_value *constant = (struct sf_ir_value *)(uintptr_t)*slot;

    if (!constant || constant->bit_size != bit_size || constant->parent->constant[0] != bits) {
        struct sf_ir_builder prologue = sf_lower_prologue(self);

        constant = sf_lower_extend_prologue(self, sf_ir_build_int(&prologue, bit_size, bits));
        *slot = (uintptr_t)constant;
    }
    return constant;
}

struct sf_ir_value *sf_lower_float(struct translator *self, unsigned bit_size, double number)
{
    if (bit_size == 8)
        sf_lower_malformed(self, "an operand is not a float");
    return sf_lower_int(self, bit_size, sf_float_bits(number, bit_size));
}

struct sf_ir_value *sf_lower_alu(struct translator *self, enum sf_ir_op op,
                                 struct sf_ir_value *const sources[SF_IR_MAX_SOURCES])
{
    const struct sf_ir_op_info *info = &sf_ir_ops[op];
    unsigned shared_size = 0, lanes = info->source_components;

    for (unsigned i = 0; i < info->source_count; i++) {
        const struct sf_ir_value *source = sources[i];
        unsigned type = info->source_types[i], size = type & SF_IR_SIZE_MASK;
        bool repeats = !info->source_components && source->components == 1;

        if (!size)
            size = shared_size = shared_size ? shared_size : source->bit_size;
        if (!lanes && !repeats)
            lanes = source->components;
        if (source->bit_size != size || (!repeats && source->components != lanes) ||
            (size == 8 && (type & SF_IR_BASE_MASK) == SF_IR_FLOAT))
            sf_lower_malformed(self, "an operand with %u components of %u bits does not suit %s", source->components,
                               source->bit_size, info->name);
    }

    struct sf_ir_value *result = sf_ir_build_alu(&self->builder, op, sources);

    /* These pass on bits of any type, which relaxed precision would cut as if they were integers. */
    if (op == SF_IR_OP_BCSEL || op == SF_IR_OP_OPEN_IF)
        result->parent->flags = 0;
    return result;
}

struct sf_ir_value *sf_lower_channel(struct translator *self, struct sf_ir_value *vector, uint32_t channel)
{
    if (channel >= vector->components)
        sf_lower_malformed(self, "it asks for component %u of %u", channel, vector->components);
    return sf_ir_build_channel(&self->builder, vector, channel);
}

struct sf_ir_value *sf_lower_dot(struct translator *self, struct sf_ir_value *left, struct sf_ir_value *right)
{
    static const enum sf_ir_op by_lanes[] = {SF_IR_OP_FMUL, SF_IR_OP_FDOT2, SF_IR_OP_FDOT3, SF_IR_OP_FDOT4};

    return sf_lower_alu(self, by_lanes[left->components - 1], (struct sf_ir_value *[SF_IR_MAX_SOURCES]){left, right});
}

struct sf_ir_value *sf_lower_resize(struct translator *self, struct sf_ir_value *integer, enum sf_ir_base base,
                                    unsigned bit_size)
{
    if (integer->bit_size == bit_size)
        return integer;
    return sf_lower_alu(self, sf_ir_conversion(base, base, bit_size),
                        (struct sf_ir_value *[SF_IR_MAX_SOURCES]){integer});
}

struct sf_ir_value *sf_lower_to_word(struct translator *self, struct sf_ir_value *integer, enum sf_ir_base base)
{
    if (integer->bit_size == 64 && base == SF_IR_INT) {
        struct sf_ir_value *least = sf_lower_int(self, 64, (uint64_t)INT32_MIN);

        integer = ALU(ICLAMP, integer, least, sf_lower_int(self, 64, INT32_MAX));
    } else if (integer->bit_size == 64) {
        integer = ALU(UMIN, integer, sf_lower_int(self, 64, UINT32_MAX));
    }
    return sf_lower_resize(self, integer, base, 32);
}

struct sf_ir_value *sf_lower_unpromised(struct translator *self, struct sf_ir_value *value)
{
    return ALU(OPEN_IF, value, WORD(UINT32_MAX));
}

void sf_lower_undefined_if(struct translator *self, struct sf_ir_value *condition, enum sf_ir_reason reason)
{
    struct sf_ir_node *branch = condition ? sf_ir_begin_if(&self->builder, condition) : NULL;

    sf_ir_build_intrinsic(&self->builder, SF_IR_UNREACHABLE, NULL, NULL, 0, 0)->indices[SF_IR_INDEX_REASON] = reason;
    if (branch)
        sf_ir_end(&self->builder, branch);
}

void sf_lower_uniform_unless_marked(struct translator *self, uint32_t id, struct sf_ir_value *index)
{
    if (index && index->parent->kind != SF_IR_CONST && !sf_lower_decoration(self, id, SPV_DECORATION_NON_UNIFORM))
        sf_ir_build_intrinsic(&self->builder, SF_IR_ASSUME_UNIFORM, NULL, &index, 0, 0);
}

void sf_lower_uniform_handle(struct translator *self, uint32_t id, const struct sf_ir_deref *handle)
{
    for (uint32_t i = 0; handle->variable && handle->variable->mode == SF_IR_MODE_UNIFORM && i < handle->step_count;
         i++)
        sf_lower_uniform_unless_marked(self, id, handle->steps[i].indirect ? handle->steps[i].indirect->ssa : NULL);
}

uint8_t sf_lower_alu_flags(struct translator *self, uint32_t id)
{
    uint8_t flags = 0;

    for (const struct decoration *each = sf_lower_entity(self, id)->decorations; each; each = each->next) {
        flags |= each->kind == SPV_DECORATION_NO_CONTRACTION      ? SF_IR_EXACT
                 : each->kind == SPV_DECORATION_RELAXED_PRECISION ? SF_IR_RELAXED
                 : each->kind == SPV_DECORATION_NO_SIGNED_WRAP    ? SF_IR_NO_SIGNED_WRAP
                 : each->kind == SPV_DECORATION_NO_UNSIGNED_WRAP  ? SF_IR_NO_UNSIGNED_WRAP
                 : each->kind == SPV_DECORATION_FP_FAST_MATH_MODE ? SF_IR_FAST_MATH
                                                                  : 0;
    }
    return flags;
}

uint8_t sf_lower_formula_flags(struct translator *self, uint32_t id)
{
    const struct sf_ir_float_controls *controls = &self->shader->float_controls;
    bool is_controlled = controls->preserve_specials || controls->preserve_denormals || controls->round_to_even ||
                         controls->round_to_zero;

    return (sf_lower_alu_flags(self, id) & ~SF_IR_EXACT) | (is_controlled ? SF_IR_FAST_MATH : 0);
}
