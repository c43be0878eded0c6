/* What buffers hold beyond their bits. A scalar that is loaded just as it was stored comes back whole, with its
 * interval and history, since a compiler may forward the store and go on rearranging from there. */
#include "core/ir/interpret/machine.h"

static struct sf_ir_page *page_at(struct sf_ir_machine *machine, struct sf_ir_bound_buffer *bound, uint32_t offset)
{
    struct sf_ir_page **page = &bound->pages[offset / SF_IR_PAGE_SIZE];

    if (!*page) {
        *page = SF_NEW(machine->scratch, struct sf_ir_page);
        sf_ir_spend(machine, SF_IR_PAGE_SIZE / 4);
    }
    return *page;
}

struct sf_ir_byte_state *sf_ir_byte_state(struct sf_ir_machine *machine, struct sf_ir_bound_buffer *bound,
                                          uint32_t offset)
{
    return &page_at(machine, bound, offset)->bytes[offset % SF_IR_PAGE_SIZE];
}

/* A scalar is aligned, so it lies in one page, and is whole if all its bytes were stored at its size. */
static bool is_whole(const struct sf_ir_page *page, uint32_t start, uint32_t size)
{
    for (uint32_t i = 0; i < size; i++)
        if (page->bytes[start + i].store_size != size)
            return false;
    return true;
}

static struct sf_ir_scalar piece_together(const struct sf_ir_page *page, uint32_t start, uint32_t size)
{
    struct sf_ir_scalar value = {.is_free = true};

    for (uint32_t i = start; i < start + size; i++) {
        uint32_t stored = page->bytes[i].store_size;

        value.undefined |= page->bytes[i].undefined;
        value.is_free &= page->bytes[i].is_free;
        if (page->notes && stored > 1 && page->notes[i / stored * stored / 2].history.span != 0)
            value.history = SF_IR_LOST_HISTORY;
    }
    return value;
}

struct sf_ir_scalar sf_ir_peek(const struct sf_ir_machine *machine, const struct sf_ir_location *location)
{
    if (!location->bound)
        return location->cell ? *location->cell : SF_IR_OPEN_SCALAR;

    const struct sf_buffer *buffer = location->bound->buffer;
    const struct sf_ir_page *page =
        location->bound->pages ? location->bound->pages[location->offset / SF_IR_PAGE_SIZE] : NULL;
    uint32_t start = location->offset % SF_IR_PAGE_SIZE, size = location->size;
    struct sf_ir_scalar value = {0};

    if (page && page->notes && size > 1 && is_whole(page, start, size))
        value = page->notes[start / 2];
    else if (page)
        value = piece_together(page, start, size);
    value.bits = sf_buffer_get(buffer, location->offset, size);
    value.open = 0;
    for (uint32_t i = 0; buffer->unpromised && i < size; i++)
        value.open |= (uint64_t)buffer->unpromised[location->offset + i] << (8 * i);
    if (machine->options.leads && (!page || !page->bytes[start].store_size))
        value.origin = sf_ir_origin_of(machine, location);
    return value;
}

/* The scalars that the page holds already are no more than bits and flags. */
static void add_notes(struct sf_ir_machine *machine, struct sf_ir_page *page)
{
    page->notes = SF_NEW_ARRAY(machine->scratch, struct sf_ir_scalar, SF_IR_PAGE_SIZE / 2);
    for (uint32_t i = 0; i < SF_IR_PAGE_SIZE; i += 2) {
        page->notes[i / 2].undefined = page->bytes[i].undefined;
        page->notes[i / 2].is_free = page->bytes[i].is_free;
    }
}

void sf_ir_poke(struct sf_ir_machine *machine, const struct sf_ir_location *location, struct sf_ir_scalar value)
{
    if (location->cell)
        *location->cell = value;
    if (!location->bound)
        return;

    struct sf_buffer *buffer = location->bound->buffer;
    struct sf_ir_page *page = page_at(machine, location->bound, location->offset);
    uint32_t start = location->offset % SF_IR_PAGE_SIZE;

    if (!buffer->unpromised)
        buffer->unpromised = sf_alloc(machine->arena, buffer->size, 1);
    if (!page->notes && (value.history.span != 0 || value.interval.size || value.origin))
        add_notes(machine, page);
    if (page->notes && location->size > 1)
        page->notes[start / 2] = value;
    sf_buffer_put(buffer, location->offset, location->size, value.bits);
    for (uint32_t i = 0; i < location->size; i++) {
        struct sf_ir_byte_state *state = &page->bytes[start + i];

        buffer->unpromised[location->offset + i] = (uint8_t)(value.open >> (8 * i));
        state->store_size = (uint8_t)location->size;
        state->undefined = value.undefined;
        state->is_free = value.is_free;
    }
}

void sf_ir_collect_bounds(struct sf_ir_machine *machine, const struct sf_ir_bound_buffer *bound)
{
    for (uint32_t first = 0; bound->pages && first < bound->buffer->size; first += SF_IR_PAGE_SIZE) {
        const struct sf_ir_page *page = bound->pages[first / SF_IR_PAGE_SIZE];

        for (uint32_t start = 0; page && page->notes && start < SF_IR_PAGE_SIZE; start += 2) {
            const struct sf_ir_scalar *note = &page->notes[start / 2];
            uint32_t size = note->interval.size / 8;

            if (size && note->open && !note->undefined && start % size == 0 && is_whole(page, start, size) &&
                note->interval.low != note->interval.high)
                sf_vec_push(machine->arena, &bound->buffer->bounds,
                            (struct sf_bounds){first + start, size * 8, note->interval.low, note->interval.high});
        }
    }
}
