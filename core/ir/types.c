#include "core/ir/types.h"

static uint64_t hash_type(const struct sf_ir_type *type)
{
    uint32_t small = (uint32_t)type->base << 24 | (uint32_t)type->bit_size << 16 | (uint32_t)type->dim << 12 |
                     (uint32_t)type->image_flags << 4 | type->kind;
    uint64_t hash = sf_mix(sf_pair(type->length, small)) + (type->element ? type->element->index + 1 : 0);

    for (uint32_t i = 0; type->kind == SF_IR_TYPE_STRUCT && i < type->length; i++)
        hash = sf_mix(hash) + type->members[i]->index;
    return sf_mix(type->name ? hash ^ sf_hash(sf_bytes_of(type->name)) : hash);
}

static bool same_structure(const struct sf_ir_type *a, const struct sf_ir_type *b)
{
    if (a->kind != b->kind || a->length != b->length || a->element != b->element || a->base != b->base ||
        a->bit_size != b->bit_size || a->dim != b->dim || a->image_flags != b->image_flags)
        return false;
    if (a->name || b->name)
        return a->name && b->name && strcmp(a->name, b->name) == 0;
    return a->kind != SF_IR_TYPE_STRUCT || a->length == 0 ||
           memcmp(a->members, b->members, a->length * sizeof *a->members) == 0;
}

static uint32_t count_scalars(const struct sf_ir_type *type)
{
    uint64_t count = 0;

    if (type->kind == SF_IR_TYPE_STRUCT) {
        for (uint32_t i = 0; i < type->length; i++)
            count += type->members[i]->scalar_count;
    } else {
        count = sf_ir_element_type(type) ? (uint64_t)type->length * type->element->scalar_count : 1;
    }
    return (uint32_t)SF_MIN(count, UINT32_MAX);
}

const struct sf_ir_type *sf_ir_intern_type(struct sf_ir_types *types, struct sf_ir_type model)
{
    uint64_t key = hash_type(&model), found;

    for (; (found = sf_map_get(&types->by_hash, key)) != 0; key++) {
        if (same_structure(types->all.data[found - 1], &model))
            return types->all.data[found - 1];
    }

    struct sf_ir_type *type = SF_NEW(types->arena, struct sf_ir_type);

    *type = model;
    type->index = types->all.count;
    type->scalar_count = count_scalars(type);
    if (model.kind == SF_IR_TYPE_STRUCT && model.length)
        type->members = sf_copy(types->arena, model.members, model.length * sizeof *model.members);
    sf_vec_push(types->arena, &types->all, type);
    sf_map_set(types->arena, &types->by_hash, key, types->all.count);
    return type;
}

const struct sf_ir_type *sf_ir_vector_type(struct sf_ir_types *types, enum sf_ir_base base, unsigned bit_size,
                                           unsigned components)
{
    struct sf_ir_type model = {SF_IR_TYPE_VECTOR, .length = 1, .base = base,
                               .bit_size = base == SF_IR_BOOL && bit_size != 1 ? 32 : bit_size};
    const struct sf_ir_type *scalar = sf_ir_intern_type(types, model);

    if (components == 1)
        return scalar;
    model.element = scalar;
    model.length = components;
    return sf_ir_intern_type(types, model);
}

const struct sf_ir_type *sf_ir_matrix_type(struct sf_ir_types *types, const struct sf_ir_type *column, uint32_t columns)
{
    return sf_ir_intern_type(types, (struct sf_ir_type){SF_IR_TYPE_MATRIX, .length = columns, .element = column});
}

const struct sf_ir_type *sf_ir_array_type(struct sf_ir_types *types, const struct sf_ir_type *element, uint32_t length)
{
    return sf_ir_intern_type(types, (struct sf_ir_type){SF_IR_TYPE_ARRAY, .length = length, .element = element});
}

const struct sf_ir_type *sf_ir_struct_type(struct sf_ir_types *types, const struct sf_ir_type *const *members,
                                           uint32_t count)
{
    return sf_ir_intern_type(types, (struct sf_ir_type){SF_IR_TYPE_STRUCT, .length = count, .members = members});
}

const struct sf_ir_type *sf_ir_image_type(struct sf_ir_types *types, const struct sf_ir_type *texel, enum sf_ir_dim dim,
                                          unsigned flags)
{
    return sf_ir_intern_type(types,
                             (struct sf_ir_type){SF_IR_TYPE_IMAGE, .element = texel, .dim = dim, .image_flags = flags});
}

const struct sf_ir_type *sf_ir_sampler_type(struct sf_ir_types *types)
{
    return sf_ir_intern_type(types, (struct sf_ir_type){SF_IR_TYPE_SAMPLER});
}
