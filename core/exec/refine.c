#include "core/exec/refine.h"

#include "core/base/floats.h"
#include "core/exec/image.h"

/* A float's bounds may widen by reassociation, but hardly by this much. */
enum { SUSPECT_WIDENING = 16 };

/* Walks one buffer's bounds in step with the offset. */
struct side {
    const struct sf_buffer *buffer;
    uint32_t next;
};

static const struct sf_bounds *bounds_at(struct side *side, uint32_t offset)
{
    const struct sf_bounds *all = side->buffer->bounds.data;

    while (side->next < side->buffer->bounds.count && all[side->next].offset < offset)
        side->next++;
    return side->next < side->buffer->bounds.count && all[side->next].offset == offset ? &all[side->next] : NULL;
}

static uint64_t open_bits(const struct sf_buffer *buffer, uint32_t offset, uint32_t size)
{
    uint64_t open = 0;

    for (uint32_t i = 0; buffer->unpromised && i < size; i++)
        open |= (uint64_t)buffer->unpromised[offset + i] << (8 * i);
    return open;
}

/* False when nothing is known of its value. A NaN, which no bounds hold, keeps NaN ends. */
static bool read_float(struct side *side, uint32_t offset, uint32_t size, struct sf_claim *claim)
{
    const struct sf_bounds *bounds = bounds_at(side, offset);
    uint64_t open = open_bits(side->buffer, offset, size);
    double value = sf_float_value(claim->bits, size * 8);

    claim->is_bounded = bounds && bounds->bit_size == size * 8;
    claim->low = claim->is_bounded ? bounds->low : value;
    claim->high = claim->is_bounded ? bounds->high : value;
    return claim->is_bounded || !open || (value == 0 && open == (uint64_t)1 << (size * 8 - 1));
}

static void compare_place(struct side sides[2], const struct sf_buffer *before, struct sf_difference place,
                          struct sf_comparison *comparison)
{
    uint64_t expected_open = open_bits(sides[0].buffer, place.offset, place.size);
    uint64_t actual_open = open_bits(sides[1].buffer, place.offset, place.size);
    uint64_t promised = sf_bit_mask(place.size * 8) & ~expected_open & ~actual_open;

    place.expected.bits = sf_buffer_get(sides[0].buffer, place.offset, place.size);
    place.actual.bits = sf_buffer_get(sides[1].buffer, place.offset, place.size);

    bool is_compared = promised != 0, differs = (place.expected.bits ^ place.actual.bits) & promised;
    bool is_weakened = actual_open & ~expected_open;

    if (place.is_float) {
        bool expected_known = read_float(&sides[0], place.offset, place.size, &place.expected);
        bool actual_known = read_float(&sides[1], place.offset, place.size, &place.actual);

        is_compared |= expected_known && actual_known;
        differs |= expected_known && actual_known &&
                   !(place.expected.low <= place.actual.high && place.actual.low <= place.expected.high);
        is_weakened =
            expected_known && (!actual_known || place.actual.high - place.actual.low >
                                                    SUSPECT_WIDENING * (place.expected.high - place.expected.low));
    }
    comparison->compared += is_compared;
    comparison->changed +=
        is_compared &&
        (expected_open || place.expected.bits != (before ? sf_buffer_get(before, place.offset, place.size) : 0));
    comparison->unchecked += !is_compared && place.buffer->kind != SF_BUFFER_OUTPUT;
    comparison->weakened += is_weakened;
    if (differs && comparison->differing++ < SF_DIFFERENCES_KEPT)
        comparison->differences[comparison->differing - 1] = place;
}

static void compare_buffers(const struct sf_buffer *before, const struct sf_buffer *expected,
                            const struct sf_buffer *actual, struct sf_comparison *comparison)
{
    struct side sides[2] = {{expected}, {actual}};
    uint32_t end = SF_MIN(expected->size, actual->size);

    for (uint32_t offset = 0; offset < end;) {
        const struct sf_bounds *bounds = bounds_at(&sides[0], offset);
        struct sf_difference place = {expected, offset};

        bounds = bounds ? bounds : bounds_at(&sides[1], offset);
        place.is_float = bounds && offset + bounds->bit_size / 8 <= end;
        place.size = place.is_float ? bounds->bit_size / 8 : 4 - offset % 4;
        if (place.size == 4 && !place.is_float) {
            /* A half may lie in the upper part of the word. */
            struct side ahead[2] = {sides[0], sides[1]};

            place.size = bounds_at(&ahead[0], offset + 2) || bounds_at(&ahead[1], offset + 2) ? 2 : 4;
        }
        compare_place(sides, before, place, comparison);
        offset += place.size;
    }
}

static bool is_untouched(const struct sf_buffer *before, const struct sf_buffer *after)
{
    return before && !after->unpromised &&
           sf_bytes_equal((struct sf_bytes){before->data, before->size}, (struct sf_bytes){after->data, after->size});
}

struct sf_comparison sf_launch_compare(const struct sf_launch *inputs, const struct sf_launch *expected,
                                       const struct sf_launch *actual)
{
    struct sf_comparison comparison = {0};

    sf_vec_for (buffer, &expected->buffers) {
        const struct sf_buffer *before = sf_launch_twin(inputs, buffer), *other = sf_launch_twin(actual, buffer);

        if (!sf_buffer_is_result(buffer) || !other)
            continue;
        /* Most images are only read. */
        if (buffer->kind == SF_BUFFER_IMAGE && is_untouched(before, buffer) && is_untouched(before, other))
            continue;
        compare_buffers(before && before->size == buffer->size ? before : NULL, buffer, other, &comparison);
    }
    return comparison;
}

const char *sf_claim_text(struct sf_arena *arena, const struct sf_difference *difference, const struct sf_claim *claim)
{
    if (claim->is_bounded)
        return sf_printf(arena, "between %.9g and %.9g", claim->low, claim->high);
    if (difference->is_float)
        return sf_printf(arena, "%.9g", claim->low);
    return sf_printf(arena, "0x%0*jx", (int)difference->size * 2, (uintmax_t)claim->bits);
}

const char *sf_difference_place(struct sf_arena *arena, const struct sf_difference *difference)
{
    const struct sf_buffer *buffer = difference->buffer;
    const char *name = sf_buffer_name(arena, buffer);
    uint32_t offset = difference->offset, row_size = sf_slot_row_size(buffer->set);

    if (buffer->kind == SF_BUFFER_OUTPUT)
        return sf_printf(arena, "component %u of row %u of %s", offset % row_size / 4, offset / row_size, name);
    if (buffer->kind == SF_BUFFER_IMAGE)
        return sf_printf(arena, "component %u of texel %u of %s", offset % SF_TEXEL_SIZE / 4, offset / SF_TEXEL_SIZE,
                         name);
    return sf_printf(arena, "%sword %u of %s", offset % 4 ? "the upper half of " : "", offset / 4, name);
}
