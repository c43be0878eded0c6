/* Sizes each buffer for the dispatch, and maps where its scalars lie, so that inputs can suit their types. */
#include "core/ir/from_spirv/translator.h"

enum { LEAST_RUNTIME_ELEMENTS = 16, MOST_RUNTIME_ELEMENTS = 1 << 16, RUNTIME_DESCRIPTORS = 4 };

/* Each address gets memory of its own, since pointers need not allow for aliasing. The rest are null. */
enum { MOST_ADDRESSED = 48, LEAST_ADDRESSED_SIZE = 256, MOST_ADDRESSED_SIZE = 1 << 16 };

struct survey {
    struct translator *self;
    uint32_t runtime_elements;
    uint64_t size;
    uint8_t *scalars; /* NULL while measuring */
    uint64_t visits;
    sf_link_vec links;
    SF_VEC(const struct type *) addressed; /* by binding */
};

/* What the scalar or vector may hold the address of, or NULL. */
static const struct type *pointee_of(const struct survey *survey, const struct type *type)
{
    const struct translator *self = survey->self;
    bool is_wide_enough = is_leaf(type) && type->ir->base == SF_IR_UINT &&
                          type->ir->length * type->ir->bit_size == 64 && type->ir->bit_size >= 32;

    if (is_address(type))
        return type->element;
    return is_wide_enough && self->addressed.count
               ? self->addressed.data[survey->addressed.count % self->addressed.count]
               : NULL;
}

static void visit(struct survey *survey, const struct type *type, uint64_t offset, struct matrix_layout matrix)
{
    uint32_t count = type->opcode == SPV_OP_TYPE_RUNTIME_ARRAY ? survey->runtime_elements : type->length;

    if (offset > SF_BUFFER_LAYOUT_LIMIT || ++survey->visits > SF_BUFFER_LAYOUT_LIMIT)
        sf_lower_unsupported(survey->self, "buffers of more than %d MiB", SF_BUFFER_LAYOUT_LIMIT >> 20);
    if (survey->scalars && pointee_of(survey, type) && survey->addressed.count < MOST_ADDRESSED) {
        sf_vec_push(survey->self->shader->arena, &survey->links,
                    (struct sf_buffer_link){(uint32_t)offset, survey->addressed.count});
        sf_vec_push(survey->self->scratch, &survey->addressed, pointee_of(survey, type));
    }
    if (sf_ir_is_scalar(type->ir)) {
        survey->size = SF_MAX(survey->size, offset + type->ir->bit_size / 8);
        if (survey->scalars)
            survey->scalars[offset] = type->ir->base | type->ir->bit_size;
    } else if (type->opcode == SPV_OP_TYPE_STRUCT) {
        for (uint32_t i = 0; i < count; i++) {
            if (type->members[i].offset != NO_OFFSET)
                visit(survey, type->members[i].type, offset + type->members[i].offset, type->members[i].matrix);
        }
    } else if (type->opcode == SPV_OP_TYPE_MATRIX) {
        const struct type *scalar = type->element->element;
        uint64_t packed = scalar->ir->bit_size / 8;

        for (uint64_t column = 0; column < count; column++) {
            for (uint64_t row = 0; row < type->element->length; row++) {
                uint64_t place = offset + (matrix.row_major ? row * matrix.stride + column * packed
                                                            : column * matrix.stride + row * packed);

                visit(survey, scalar, place, matrix);
                if (survey->scalars && row == column)
                    survey->scalars[place] |= SF_LAYOUT_DIAGONAL;
            }
        }
    } else if (type->opcode == SPV_OP_TYPE_VECTOR || is_array(type)) {
        uint64_t stride = is_array(type) ? type->array_stride : type->ir->bit_size / 8u;

        for (uint32_t i = survey->scalars ? 0 : count - 1; i < count; i++)
            visit(survey, type->element, offset + i * stride, matrix);
        /* OpArrayLength counts whole strides. */
        if (type->opcode == SPV_OP_TYPE_RUNTIME_ARRAY)
            survey->size = SF_MAX(survey->size, offset + count * stride);
    }
}

/* Variables that share a descriptor share a layout. */
static struct sf_buffer_layout *layout_for(struct translator *self, const struct buffer *buffer)
{
    struct sf_buffer_layouts *layouts = &self->result->layouts;

    sf_lower_spend(self, layouts->buffers.count / 8);
    sf_vec_for (layout, &layouts->buffers) {
        if (layout->kind == buffer->kind && layout->set == buffer->set && layout->binding == buffer->binding)
            return layout;
    }
    sf_vec_push(self->shader->arena, &layouts->buffers,
                (struct sf_buffer_layout){buffer->kind, buffer->set, buffer->binding, .count = 1, .size = 4});
    return &sf_vec_last(&layouts->buffers);
}

static const struct type *block_of(const struct buffer *buffer, uint64_t *descriptor_count)
{
    const struct type *type = buffer->type;

    for (*descriptor_count = 1; is_array(type); type = type->element)
        *descriptor_count =
            SF_MIN(*descriptor_count * (type->length ? type->length : RUNTIME_DESCRIPTORS), SF_BUFFER_LAYOUT_LIMIT);
    return type;
}

static void map_scalars(struct survey *survey, struct sf_buffer_layout *layout, const struct type *type,
                        uint64_t offset)
{
    survey->scalars = layout->scalars;
    survey->links = layout->links;
    visit(survey, type, offset, (struct matrix_layout){0});
    layout->links = survey->links;
    survey->scalars = NULL;
}

/* A small object is repeated, for the shaders that step past it. */
static void add_addressed(struct survey *survey, uint32_t binding)
{
    struct sf_arena *arena = survey->self->shader->arena;
    const struct type *type = survey->addressed.data[binding];
    struct sf_buffer_layout layout = {SF_BUFFER_ADDRESSED, .binding = binding, .count = 1};

    survey->size = 1;
    visit(survey, type, 0, (struct matrix_layout){0});

    uint64_t size = survey->size;

    if (size > MOST_ADDRESSED_SIZE)
        sf_lower_unsupported(survey->self, "more than %d KiB behind an address", MOST_ADDRESSED_SIZE >> 10);
    layout.size = (uint32_t)SF_MAX((size + 3) / 4 * 4, LEAST_ADDRESSED_SIZE);
    layout.scalars = SF_NEW_ARRAY(arena, uint8_t, layout.size);
    map_scalars(survey, &layout, type, 0);
    for (uint64_t offset = (size + 3) / 4 * 4, stride = offset; offset + size <= layout.size; offset += stride)
        memcpy(layout.scalars + offset, layout.scalars, size);
    sf_vec_push(arena, &survey->self->result->layouts.buffers, layout);
}

void sf_lower_layouts(struct translator *self)
{
    struct survey survey = {self};
    uint64_t invocations = 1, total = 0, count;

    for (unsigned i = 0; i < 3; i++) {
        invocations = SF_MIN(invocations * SF_MAX(self->shader->workgroup_size[i], 1), MOST_RUNTIME_ELEMENTS);
        if (self->options.settings && self->options.settings->groups[i])
            invocations = SF_MIN(invocations * self->options.settings->groups[i], MOST_RUNTIME_ELEMENTS);
    }
    survey.runtime_elements = (uint32_t)SF_MAX(invocations, LEAST_RUNTIME_ELEMENTS);
    self->result->layouts.runtime_elements = survey.runtime_elements;
    sf_vec_for (buffer, &self->buffers) {
        struct sf_buffer_layout *layout = layout_for(self, *buffer);

        survey.size = 0;
        visit(&survey, block_of(*buffer, &count), 0, (struct matrix_layout){0});
        total += SF_MAX(count, layout->count) * SF_MAX(survey.size, layout->size);
        if (total > SF_BUFFER_LAYOUT_LIMIT)
            sf_lower_unsupported(self, "buffers of more than %d MiB", SF_BUFFER_LAYOUT_LIMIT >> 20);
        layout->count = (uint32_t)SF_MAX(layout->count, count);
        layout->size = (uint32_t)SF_MAX(layout->size, (survey.size + 3) / 4 * 4);
    }
    sf_vec_for (buffer, &self->buffers) {
        struct sf_buffer_layout *layout = layout_for(self, *buffer);

        if (!layout->scalars)
            layout->scalars = SF_NEW_ARRAY(self->shader->arena, uint8_t, layout->size);
        map_scalars(&survey, layout, block_of(*buffer, &count), 0);
    }
    for (uint32_t binding = 0; binding < survey.addressed.count; binding++)
        add_addressed(&survey, binding);
}
