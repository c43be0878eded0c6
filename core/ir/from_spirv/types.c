/* SPIR-V's types, with the layout and precision that their decorations add to the IR's. */
#include "core/ir/from_spirv/translator.h"

/* Values are walked by recursion over their types. */
enum { MAX_TYPE_DEPTH = 512 };

const struct type *sf_lower_type(struct translator *self, uint32_t id)
{
    const struct type *type = sf_lower_entity(self, id)->type;

    if (!type)
        sf_lower_malformed(self, "%%%u is not a type, or is declared later", id);
    return type;
}

const struct type *sf_lower_result_type(struct translator *self)
{
    return sf_lower_type(self, self->inst->type);
}

const struct sf_ir_type *sf_lower_result_shape(struct translator *self)
{
    const struct type *type = sf_lower_result_type(self);

    if (!is_leaf(type))
        sf_lower_malformed(self, "its result type is not a scalar or a vector");
    return type->ir;
}

const struct sf_ir_type *sf_lower_ir_type(struct translator *self, const struct type *type)
{
    if (!type->ir && type->opcode == SPV_OP_TYPE_POINTER)
        sf_lower_unsupported(self, "%s pointers that are chosen at run time",
                             sf_spv_enumerant_name(SPV_KIND_STORAGE_CLASS, type->storage_class));
    if (!type->ir)
        sf_lower_malformed(self, "no value can have an %s", sf_spv_opcode_name(type->opcode));
    return type->ir;
}

const struct type *sf_lower_element_type(struct translator *self, const struct type *type, uint32_t index)
{
    if (type->opcode == SPV_OP_TYPE_STRUCT) {
        if (index >= type->length)
            sf_lower_malformed(self, "it asks for member %u of a struct of %u", index, type->length);
        return type->members[index].type;
    }
    if (!is_array(type) && type->opcode != SPV_OP_TYPE_VECTOR && type->opcode != SPV_OP_TYPE_MATRIX)
        sf_lower_malformed(self, "it indexes an %s", sf_spv_opcode_name(type->opcode));
    return type->element;
}

static const struct type *part_of(struct translator *self, struct type *whole, uint32_t id)
{
    const struct type *part = sf_lower_type(self, id);

    whole->depth = SF_MAX(whole->depth, part->depth + 1);
    whole->has_relaxed_member |= part->has_relaxed_member;
    if (whole->depth > MAX_TYPE_DEPTH)
        sf_lower_unsupported(self, "types that nest more than %d deep", MAX_TYPE_DEPTH);
    return part;
}

static void declare_number(struct translator *self, const struct sf_spv_inst *inst, struct type *type)
{
    uint32_t width = inst->operands[0];
    bool floating = inst->opcode == SPV_OP_TYPE_FLOAT;
    enum sf_ir_base base = floating ? SF_IR_FLOAT : inst->operands[1] ? SF_IR_INT : SF_IR_UINT;

    if (floating && inst->count > 1)
        sf_lower_unsupported(self, "floats other than IEEE 754's");
    if (!sf_ir_is_bit_size(width) || (floating && width == 8))
        sf_lower_unsupported(self, "a width of %u bits", width);
    type->ir = sf_ir_vector_type(&self->shader->types, base, width, 1);
}

static void declare_vector_or_matrix(struct translator *self, const struct sf_spv_inst *inst, struct type *type)
{
    const struct type *element = type->element = part_of(self, type, inst->operands[0]);

    type->length = inst->operands[1];
    if (type->length > SF_IR_MAX_COMPONENTS)
        sf_lower_unsupported(self, "%u components", type->length);
    if (type->length < 2)
        sf_lower_malformed(self, "it has fewer than 2 components");
    if (inst->opcode == SPV_OP_TYPE_VECTOR && sf_ir_is_scalar(element->ir))
        type->ir = sf_ir_vector_type(&self->shader->types, element->ir->base, element->ir->bit_size, type->length);
    else if (inst->opcode == SPV_OP_TYPE_MATRIX && element->opcode == SPV_OP_TYPE_VECTOR && is_float(element))
        type->ir = sf_ir_matrix_type(&self->shader->types, element->ir, type->length);
    else
        sf_lower_malformed(self, "its components cannot be an %s", sf_spv_opcode_name(element->opcode));
}

static void declare_array(struct translator *self, const struct sf_spv_inst *inst, struct type *type)
{
    type->element = part_of(self, type, inst->operands[0]);
    if (inst->opcode == SPV_OP_TYPE_ARRAY) {
        const struct value *length = sf_lower_operand(self, 1);
        uint64_t bits;

        if (!sf_lower_constant_bits(length, &bits))
            sf_lower_unsupported(self, "an array whose length is undefined");
        if (sf_spv_is_spec_constant(sf_spv_def_opcode(self->module, inst->operands[1])))
            sf_vec_push(self->shader->arena, &self->result->lengths, (struct sf_specialized_length){inst->id, bits});
        if (bits == 0 || (length->type->ir->base == SF_IR_INT && sf_sign_extend(bits, length->type->ir->bit_size) < 0))
            sf_lower_malformed(self, "its length is less than 1");
        if (bits > UINT32_MAX)
            sf_lower_unsupported(self, "aggregates this large");
        type->length = (uint32_t)bits;
    }
    type->ir = sf_ir_array_type(&self->shader->types, sf_lower_ir_type(self, type->element), type->length);
}

static void declare_members(struct translator *self, struct type *type, const uint32_t *ids, uint32_t count)
{
    type->length = count;
    type->members = SF_NEW_ARRAY(self->scratch, struct member, count);
    for (uint32_t i = 0; i < count; i++)
        type->members[i] =
            (struct member){part_of(self, type, ids[i]), NO_OFFSET, .place = {SF_IR_UNSET, SF_IR_UNSET, SF_IR_UNSET}};
}

static void declare_struct(struct translator *self, const struct sf_spv_inst *inst, struct type *type)
{
    const struct sf_ir_type **members = SF_NEW_ARRAY(self->scratch, const struct sf_ir_type *, inst->count);

    declare_members(self, type, inst->operands, inst->count);
    for (uint32_t i = 0; i < inst->count; i++)
        members[i] = sf_lower_ir_type(self, type->members[i].type);
    type->ir = sf_ir_struct_type(&self->shader->types, members, inst->count);
}

static void declare_image(struct translator *self, const struct sf_spv_inst *inst, struct type *type)
{
    enum { TEXEL, DIM, DEPTH, ARRAYED, MULTISAMPLED, SAMPLED, FORMAT };
    const uint32_t *operands = inst->operands;
    const struct type *texel = sf_lower_type(self, operands[TEXEL]);
    unsigned flags = (operands[DEPTH] == 1 ? SF_IR_IMAGE_SHADOW : 0) | (operands[ARRAYED] ? SF_IR_IMAGE_ARRAYED : 0) |
                     (operands[MULTISAMPLED] ? SF_IR_IMAGE_MULTISAMPLED : 0) |
                     (operands[SAMPLED] == 2 ? SF_IR_IMAGE_STORAGE : 0);

    if (!sf_ir_is_scalar(texel->ir) || operands[DIM] >= SF_IR_DIM_COUNT)
        sf_lower_unsupported(self, "this kind of image");
    type->ir = sf_ir_image_type(&self->shader->types, texel->ir, operands[DIM], flags);
    type->format = operands[FORMAT];
}

static void declare_sampled_image(struct translator *self, const struct sf_spv_inst *inst, struct type *type)
{
    const struct type *image = sf_lower_type(self, inst->operands[0]);

    if (image->opcode != SPV_OP_TYPE_IMAGE)
        sf_lower_malformed(self, "its operand is not an image type");
    type->ir = sf_ir_image_type(&self->shader->types, image->ir->element, image->ir->dim,
                                image->ir->image_flags | SF_IR_IMAGE_COMBINED);
}

static void declare_pointer(struct translator *self, const struct sf_spv_inst *inst, struct type *type)
{
    type->storage_class = inst->operands[0];
    type->element = sf_lower_type(self, inst->operands[1]);
    if (is_address(type))
        type->ir = sf_ir_vector_type(&self->shader->types, SF_IR_UINT, 64, 1);
    if (type->storage_class == SPV_STORAGE_CLASS_STORAGE_BUFFER ||
        (type->storage_class == SPV_STORAGE_CLASS_WORKGROUP && self->has_shared_pointers))
        type->ir = sf_ir_vector_type(&self->shader->types, SF_IR_UINT, 32, 4);
}

/* Until the pointer is declared, it points to itself. Those who hold the type see it completed in place. */
static void declare_forward_pointer(struct translator *self, const struct sf_spv_inst *inst)
{
    struct entity *entity = sf_lower_entity(self, inst->operands[0]);
    struct type *type = SF_NEW(self->scratch, struct type);

    *type = (struct type){SPV_OP_TYPE_POINTER, sf_ir_vector_type(&self->shader->types, SF_IR_UINT, 64, 1), 1, type,
                          .storage_class = inst->operands[1]};
    if (!is_address(type))
        sf_lower_unsupported(self, "this kind of forward pointer");
    if (!entity->type)
        entity->type = entity->forward = type;
}

static void decorate_member(struct type *type, const struct decoration *decoration)
{
    struct member *member = &type->members[decoration->member];

    member->qualifiers |= qualifier_for(decoration->kind);
    if (decoration->kind == SPV_DECORATION_OFFSET)
        member->offset = decoration->value;
    else if (decoration->kind == SPV_DECORATION_MATRIX_STRIDE)
        member->matrix.stride = decoration->value;
    else if (decoration->kind == SPV_DECORATION_ROW_MAJOR)
        member->matrix.row_major = true;
    else if (decoration->kind == SPV_DECORATION_RELAXED_PRECISION)
        member->relaxed = type->has_relaxed_member = true;
    else if (decoration->kind == SPV_DECORATION_LOCATION)
        member->place.location = (int32_t)SF_MIN(decoration->value, INT32_MAX);
    else if (decoration->kind == SPV_DECORATION_COMPONENT)
        member->place.component = (int32_t)SF_MIN(decoration->value, INT32_MAX);
    else if (decoration->kind == SPV_DECORATION_BUILT_IN)
        member->place.builtin = (int32_t)SF_MIN(decoration->value, INT32_MAX);
    type->has_patch_member |= decoration->kind == SPV_DECORATION_PATCH;
    type->has_flat_member |= decoration->kind == SPV_DECORATION_FLAT;
}

static void apply_decorations(struct type *type, const struct decoration *decoration)
{
    for (; decoration; decoration = decoration->next) {
        if (type->members && decoration->member < type->length)
            decorate_member(type, decoration);
        else if (decoration->kind == SPV_DECORATION_ARRAY_STRIDE)
            type->array_stride = decoration->value;
        type->block |= decoration->kind == SPV_DECORATION_BLOCK;
        type->buffer_block |= decoration->kind == SPV_DECORATION_BUFFER_BLOCK;
    }
}

bool sf_lower_type_declaration(struct translator *self, const struct sf_spv_inst *inst)
{
    struct type type = {inst->opcode, .length = inst->opcode != SPV_OP_TYPE_RUNTIME_ARRAY};

    switch (inst->opcode) {
    case SPV_OP_TYPE_VOID:
        break;
    case SPV_OP_TYPE_BOOL:
        type.ir = sf_ir_vector_type(&self->shader->types, SF_IR_BOOL, 32, 1);
        break;
    case SPV_OP_TYPE_INT:
    case SPV_OP_TYPE_FLOAT:
        declare_number(self, inst, &type);
        break;
    case SPV_OP_TYPE_VECTOR:
    case SPV_OP_TYPE_MATRIX:
        declare_vector_or_matrix(self, inst, &type);
        break;
    case SPV_OP_TYPE_ARRAY:
    case SPV_OP_TYPE_RUNTIME_ARRAY:
        declare_array(self, inst, &type);
        break;
    case SPV_OP_TYPE_STRUCT:
        declare_struct(self, inst, &type);
        break;
    case SPV_OP_TYPE_IMAGE:
        declare_image(self, inst, &type);
        break;
    case SPV_OP_TYPE_SAMPLED_IMAGE:
        declare_sampled_image(self, inst, &type);
        break;
    case SPV_OP_TYPE_SAMPLER:
        type.ir = sf_ir_sampler_type(&self->shader->types);
        break;
    case SPV_OP_TYPE_POINTER:
        declare_pointer(self, inst, &type);
        break;
    case SPV_OP_TYPE_FORWARD_POINTER:
        declare_forward_pointer(self, inst);
        return true;
    case SPV_OP_TYPE_FUNCTION:
        type.element = sf_lower_type(self, inst->operands[0]);
        declare_members(self, &type, inst->operands + 1, inst->count - 1);
        break;
    default:
        return false;
    }

    struct entity *entity = sf_lower_entity(self, inst->id);

    apply_decorations(&type, entity->decorations);
    if (entity->forward && !is_address(&type))
        sf_lower_malformed(self, "it is not the pointer that was announced");
    entity->type =
        entity->forward ? memcpy(entity->forward, &type, sizeof type) : sf_copy(self->scratch, &type, sizeof type);
    return true;
}
