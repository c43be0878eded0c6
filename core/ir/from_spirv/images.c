/* Image instructions: texture instructions for sampled images, and intrinsics for storage images. */
#include "core/ir/from_spirv/translator.h"

enum { NO_EXTRA = SF_IR_ROLE_COUNT };

/* Each of these takes an image, a coordinate, perhaps one more operand, and then Image Operands. */
/* clang-format off */
static const struct sampling {
    uint16_t opcode;
    uint8_t op, extra_role;
    bool projects;
} samplings[] = {
    {SPV_OP_IMAGE_SAMPLE_IMPLICIT_LOD,           SF_IR_TEX_SAMPLE,    NO_EXTRA,              false},
    {SPV_OP_IMAGE_SAMPLE_EXPLICIT_LOD,           SF_IR_TEX_SAMPLE,    NO_EXTRA,              false},
    {SPV_OP_IMAGE_SAMPLE_DREF_IMPLICIT_LOD,      SF_IR_TEX_SAMPLE,    SF_IR_ROLE_COMPARATOR, false},
    {SPV_OP_IMAGE_SAMPLE_DREF_EXPLICIT_LOD,      SF_IR_TEX_SAMPLE,    SF_IR_ROLE_COMPARATOR, false},
    {SPV_OP_IMAGE_SAMPLE_PROJ_IMPLICIT_LOD,      SF_IR_TEX_SAMPLE,    NO_EXTRA,              true},
    {SPV_OP_IMAGE_SAMPLE_PROJ_EXPLICIT_LOD,      SF_IR_TEX_SAMPLE,    NO_EXTRA,              true},
    {SPV_OP_IMAGE_SAMPLE_PROJ_DREF_IMPLICIT_LOD, SF_IR_TEX_SAMPLE,    SF_IR_ROLE_COMPARATOR, true},
    {SPV_OP_IMAGE_SAMPLE_PROJ_DREF_EXPLICIT_LOD, SF_IR_TEX_SAMPLE,    SF_IR_ROLE_COMPARATOR, true},
    {SPV_OP_IMAGE_FETCH,                         SF_IR_TEX_FETCH,     NO_EXTRA,              false},
    {SPV_OP_IMAGE_GATHER,                        SF_IR_TEX_GATHER,    SF_IR_ROLE_COMPONENT,  false},
    {SPV_OP_IMAGE_DREF_GATHER,                   SF_IR_TEX_GATHER,    SF_IR_ROLE_COMPARATOR, false},
    {SPV_OP_IMAGE_QUERY_LOD,                     SF_IR_TEX_QUERY_LOD, NO_EXTRA,              false},
};

/* The Image Operands that have operands of their own, in the order of those. */
static const struct {
    uint32_t bit;
    uint8_t role, count;
    bool is_array;
} image_operands[] = {
    {SPV_IMAGE_OPERANDS_BIAS,                 SF_IR_ROLE_BIAS,    1},
    {SPV_IMAGE_OPERANDS_LOD,                  SF_IR_ROLE_LOD,     1},
    {SPV_IMAGE_OPERANDS_GRAD,                 SF_IR_ROLE_DDX,     2},
    {SPV_IMAGE_OPERANDS_CONST_OFFSET,         SF_IR_ROLE_OFFSET,  1},
    {SPV_IMAGE_OPERANDS_OFFSET,               SF_IR_ROLE_OFFSET,  1},
    {SPV_IMAGE_OPERANDS_CONST_OFFSETS,        SF_IR_ROLE_OFFSET,  1, true},
    {SPV_IMAGE_OPERANDS_SAMPLE,               SF_IR_ROLE_SAMPLE,  1},
    {SPV_IMAGE_OPERANDS_MIN_LOD,              SF_IR_ROLE_MIN_LOD, 1},
    {SPV_IMAGE_OPERANDS_MAKE_TEXEL_AVAILABLE, NO_EXTRA,           1},
    {SPV_IMAGE_OPERANDS_MAKE_TEXEL_VISIBLE,   NO_EXTRA,           1},
    {SPV_IMAGE_OPERANDS_OFFSETS,              SF_IR_ROLE_OFFSET,  1, true},
};
/* clang-format on */

static const struct handle *handle_operand(struct translator *self, uint32_t index)
{
    struct value *value = sf_lower_operand(self, index);

    if (!is_handle(value->type))
        sf_lower_malformed(self, "an image or a sampler is needed, not an %s", sf_spv_opcode_name(value->type->opcode));
    /* It is the operand of the access that must be NonUniform, not those that it was made from. */
    if (value->kind == VALUE_HANDLE && self->inst->opcode != SPV_OP_SAMPLED_IMAGE &&
        self->inst->opcode != SPV_OP_IMAGE) {
        sf_lower_uniform_handle(self, self->inst->operands[index], &value->handle->object);
        sf_lower_uniform_handle(self, self->inst->operands[index], &value->handle->sampler);
    }
    if (value->kind == VALUE_HANDLE)
        return value->handle;

    struct handle undefined = {sf_lower_temporary(self, value->type).deref};

    return sf_copy(self->scratch, &undefined, sizeof undefined);
}

static void define_handle(struct translator *self, struct handle handle)
{
    struct value *value = sf_lower_new_value(self, VALUE_HANDLE, sf_lower_result_type(self));

    if (!is_handle(value->type))
        sf_lower_malformed(self, "its result type is not an image");
    value->handle = sf_copy(self->scratch, &handle, sizeof handle);
    sf_lower_define(self, value);
}

static void read_image_operands(struct translator *self, uint32_t index, struct sf_ir_value *sources[SF_IR_ROLE_COUNT])
{
    enum { GATHERED_TEXELS = 4 };
    uint32_t mask = sf_spv_operand(self->inst, index++);

    for (size_t row = 0; row < SF_COUNT(image_operands); row++) {
        unsigned role = image_operands[row].role;

        for (unsigned i = 0; mask & image_operands[row].bit && i < image_operands[row].count; i++) {
            struct value *operand = sf_lower_operand(self, index++);

            for (unsigned texel = 0; image_operands[row].is_array && texel < GATHERED_TEXELS; texel++)
                sources[role + texel] = sf_lower_ssa(self, sf_lower_element(self, operand, texel));
            if (role != NO_EXTRA && !image_operands[row].is_array)
                sources[role + i] = sf_lower_ssa(self, operand);
        }
    }
}

static void define_tex(struct translator *self, enum sf_ir_tex_op op, const struct handle *image,
                       struct sf_ir_value *const sources[SF_IR_ROLE_COUNT])
{
    const struct sf_ir_type *shape = sf_lower_result_shape(self);

    sf_lower_define_ssa(self, sf_ir_build_tex(&self->builder, op, image->object,
                                              image->sampler.variable ? &image->sampler : NULL, sources, shape->length,
                                              shape->bit_size));
}

static void lower_sampling(struct translator *self, const struct sampling *row)
{
    const struct handle *image = handle_operand(self, 0);
    struct sf_ir_value *sources[SF_IR_ROLE_COUNT] = {[SF_IR_ROLE_COORD] = sf_lower_source(self, 1)};
    enum sf_ir_tex_op op = row->op;

    if (row->extra_role != NO_EXTRA)
        sources[row->extra_role] = sf_lower_source(self, 2);
    read_image_operands(self, row->extra_role != NO_EXTRA ? 3 : 2, sources);
    if (row->projects) {
        unsigned dim = sf_ir_deref_type(&image->object)->dim;
        unsigned axes = dim == SF_IR_DIM_1D ? 1 : dim == SF_IR_DIM_3D ? 3 : 2;

        sources[SF_IR_ROLE_PROJECTOR] = sf_lower_channel(self, sources[SF_IR_ROLE_COORD], axes);
        sources[SF_IR_ROLE_COORD] =
            sf_ir_build_swizzle(&self->builder, sources[SF_IR_ROLE_COORD], (const uint8_t[]){0, 1, 2}, axes);
    }
    if (op == SF_IR_TEX_SAMPLE)
        op = sources[SF_IR_ROLE_BIAS]  ? SF_IR_TEX_SAMPLE_BIAS
             : sources[SF_IR_ROLE_LOD] ? SF_IR_TEX_SAMPLE_LOD
             : sources[SF_IR_ROLE_DDX] ? SF_IR_TEX_SAMPLE_GRAD
                                       : op;
    else if (op == SF_IR_TEX_FETCH && sources[SF_IR_ROLE_SAMPLE])
        op = SF_IR_TEX_FETCH_MS;
    define_tex(self, op, image, sources);
}

static void define_intrinsic(struct translator *self, enum sf_ir_intrinsic intrinsic, const struct handle *image,
                             struct sf_ir_value *const *sources)
{
    const struct sf_ir_type *shape = sf_lower_result_shape(self);
    struct sf_ir_instr *instr =
        sf_ir_build_intrinsic(&self->builder, intrinsic, &image->object, sources, shape->length, shape->bit_size);

    sf_lower_define_ssa(self, &instr->value);
}

static void lower_access(struct translator *self, bool writes)
{
    const struct handle *image = handle_operand(self, 0);
    struct sf_ir_value *sources[SF_IR_MAX_SOURCES] = {sf_lower_source(self, 1)}, *roles[SF_IR_ROLE_COUNT] = {0};

    read_image_operands(self, writes ? 3 : 2, roles);
    if (roles[SF_IR_ROLE_OFFSET])
        sources[0] = ALU(IADD, sources[0], roles[SF_IR_ROLE_OFFSET]);
    sources[1] = roles[SF_IR_ROLE_SAMPLE] ? roles[SF_IR_ROLE_SAMPLE]
                 : roles[SF_IR_ROLE_LOD]  ? roles[SF_IR_ROLE_LOD]
                                          : WORD(0);
    if (!writes) {
        define_intrinsic(self, SF_IR_IMAGE_LOAD, image, sources);
        return;
    }
    sources[2] = sf_lower_source(self, 2);
    sf_ir_build_intrinsic(&self->builder, SF_IR_IMAGE_STORE, &image->object, sources, sources[2]->components, 0);
}

/* A storage image is asked by an intrinsic, where there is one. */
static void lower_query(struct translator *self, enum sf_ir_tex_op op, enum sf_ir_intrinsic intrinsic)
{
    const struct handle *image = handle_operand(self, 0);
    struct sf_ir_value *sources[SF_IR_ROLE_COUNT] = {0};

    if (self->inst->opcode == SPV_OP_IMAGE_QUERY_SIZE_LOD)
        sources[SF_IR_ROLE_LOD] = sf_lower_source(self, 1);
    if (sf_ir_deref_type(&image->object)->image_flags & SF_IR_IMAGE_STORAGE && intrinsic != SF_IR_INTRINSIC_COUNT)
        define_intrinsic(self, intrinsic, image, NULL);
    else
        define_tex(self, op, image, sources);
}

static void lower_texel_pointer(struct translator *self)
{
    const struct type *type = sf_lower_result_type(self);
    struct pointer texel = *sf_lower_pointer(self, sf_lower_operand(self, 0));

    if (texel.kind != POINTER_VARIABLE || type->opcode != SPV_OP_TYPE_POINTER)
        sf_lower_malformed(self, "it does not point into an image");
    texel.kind = POINTER_TEXEL;
    texel.pointee = type->element;
    texel.element = sf_lower_source(self, 1);
    texel.offset = sf_lower_source(self, 2);
    sf_lower_define(self, sf_lower_pointer_value(self, type, texel));
}

bool sf_lower_image(struct translator *self, const struct sf_spv_inst *inst)
{
    const struct handle *image;

    for (size_t i = 0; i < SF_COUNT(samplings); i++) {
        if (samplings[i].opcode == inst->opcode) {
            lower_sampling(self, &samplings[i]);
            return true;
        }
    }
    switch (inst->opcode) {
    case SPV_OP_SAMPLED_IMAGE:
        image = handle_operand(self, 0);
        define_handle(self, (struct handle){image->object, handle_operand(self, 1)->object});
        return true;
    case SPV_OP_IMAGE:
        define_handle(self, (struct handle){handle_operand(self, 0)->object});
        return true;
    case SPV_OP_IMAGE_READ:
    case SPV_OP_IMAGE_WRITE:
        lower_access(self, inst->opcode == SPV_OP_IMAGE_WRITE);
        return true;
    case SPV_OP_IMAGE_QUERY_SIZE:
    case SPV_OP_IMAGE_QUERY_SIZE_LOD:
        lower_query(self, SF_IR_TEX_SIZE, SF_IR_IMAGE_SIZE);
        return true;
    case SPV_OP_IMAGE_QUERY_LEVELS:
        lower_query(self, SF_IR_TEX_LEVELS, SF_IR_INTRINSIC_COUNT);
        return true;
    case SPV_OP_IMAGE_QUERY_SAMPLES:
        lower_query(self, SF_IR_TEX_SAMPLES, SF_IR_IMAGE_SAMPLES);
        return true;
    case SPV_OP_IMAGE_TEXEL_POINTER:
        lower_texel_pointer(self);
        return true;
    default:
        return false;
    }
}
