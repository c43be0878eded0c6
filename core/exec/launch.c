#include "core/exec/launch.h"

struct sf_launch sf_launch_copy(struct sf_arena *arena, const struct sf_launch *launch)
{
    struct sf_launch copy = {.groups = {launch->groups[0], launch->groups[1], launch->groups[2]}};

    sf_vec_append(arena, &copy.specializations, launch->specializations.data, launch->specializations.count);
    sf_vec_append(arena, &copy.buffers, launch->buffers.data, launch->buffers.count);
    sf_vec_for (buffer, &copy.buffers) {
        buffer->data = sf_copy(arena, buffer->data, buffer->size);
        if (buffer->unpromised)
            buffer->unpromised = sf_copy(arena, buffer->unpromised, buffer->size);
    }
    return copy;
}

struct sf_buffer *sf_launch_find(const struct sf_launch *launch, enum sf_buffer_kind kind, uint32_t set,
                                 uint32_t binding, uint32_t element)
{
    sf_vec_for (buffer, &launch->buffers)
        if (buffer->kind == kind && buffer->set == set && buffer->binding == binding && buffer->element == element)
            return buffer;
    return NULL;
}

uint32_t sf_buffer_word(const struct sf_buffer *buffer, uint32_t index)
{
    uint32_t word = 0;

    for (unsigned byte = 0; byte < 4; byte++)
        word |= (uint32_t)buffer->data[index * 4 + byte] << (8 * byte);
    return word;
}

uint32_t sf_buffer_promised_bits(const struct sf_buffer *buffer, uint32_t index)
{
    uint32_t bits = UINT32_MAX;

    for (unsigned byte = 0; buffer->unpromised && byte < 4; byte++)
        if (buffer->unpromised[index * 4 + byte])
            bits &= ~(0xffu << (8 * byte));
    return bits;
}

bool sf_buffers_differ_at(const struct sf_buffer *first, const struct sf_buffer *second, uint32_t index)
{
    return (sf_buffer_word(first, index) ^ sf_buffer_word(second, index)) & sf_buffer_promised_bits(first, index) &
           sf_buffer_promised_bits(second, index);
}

static void compare_buffers(const struct sf_buffer *expected, const struct sf_buffer *actual,
                            struct sf_comparison *comparison)
{
    for (uint32_t i = 0; i < SF_MIN(expected->size, actual->size) / 4; i++) {
        uint32_t promised = sf_buffer_promised_bits(expected, i) & sf_buffer_promised_bits(actual, i);

        comparison->words++;
        comparison->compared += promised != 0;
        if (sf_buffers_differ_at(expected, actual, i) && !comparison->differing++) {
            comparison->buffer = expected;
            comparison->index = i;
            comparison->expected = sf_buffer_word(expected, i);
            comparison->actual = sf_buffer_word(actual, i);
        }
    }
}

struct sf_comparison sf_launch_compare(const struct sf_launch *expected, const struct sf_launch *actual)
{
    struct sf_comparison comparison = {0};

    sf_vec_for (buffer, &expected->buffers) {
        const struct sf_buffer *other =
            sf_launch_find(actual, buffer->kind, buffer->set, buffer->binding, buffer->element);

        if (buffer->kind == SF_BUFFER_STORAGE && other)
            compare_buffers(buffer, other, &comparison);
    }
    return comparison;
}
