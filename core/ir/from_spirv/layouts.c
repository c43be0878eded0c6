/* Sizes each buffer for the dispatch, and maps where its scalars lie, so that inputs can suit their types. */
#include "core/ir/from_spirv/translator.h"

enum { LEAST_RUNTIME_ELEMENTS = 16, MOST_RUNTIME_ELEMENTS = 1 << 16, RUNTIME_DESCRIPTORS = 2 };

struct survey {
    struct translator *self;
    uint32_t runtime_elements;
    uint64_t size;
    uint8_t *scalars; /* NULL while measuring */
    uint64_t visits;
};

static void visit(struct survey *survey, const struct type *type, uint64_t offset, struct matrix_layout matrix)
{
    uint32_t count = type->opcode == SPV_OP_TYPE_RUNTIME_ARRAY ? survey->runtime_elements : type->length;

    if (offset > SF_BUFFER_LAYOUT_LIMIT || ++survey->visits > SF_BUFFER_LAYOUT_LIMIT)
        sf_lower_unsupported(survey->self, "buffers of more than %d MiB", SF_BUFFER_LAYOUT_LIMIT >> 20);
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
            for (uint64_t row = 0; row < type->element->length; row++)
                visit(survey, scalar,
                      offset + (matrix.row_major ? row * matrix.stride + column * packed
                                                 : column * matrix.stride + row * packed),
                      matrix);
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

void sf_lower_layouts(struct translator *self)
{
    struct survey survey = {self};
    uint64_t invocations = 1, total = 0, count;

    for (unsigned i = 0; i < 3; i++) {
        invocations = SF_MIN(invocations * self->shader->workgroup_size[i], MOST_RUNTIME_ELEMENTS);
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
        survey.scalars = layout->scalars;
        visit(&survey, block_of(*buffer, &count), 0, (struct matrix_layout){0});
    }
}
