#include "reducers/bytes.h"

#include "core/spirv/decode.h"

enum unit { INSTRUCTIONS, LINES, WORDS, BYTES };

struct reduction {
    const struct sf_byte_reduction *request;
    uint8_t *best, *candidate;
    size_t size;
    uint32_t *starts; /* of each unit, and then the end of the last */
    uint32_t unit_count;
};

static size_t unit_size(const struct reduction *reduction, enum unit unit, size_t at)
{
    size_t left = reduction->size - at;
    uint32_t word = 0;

    if (unit == LINES) {
        const uint8_t *newline = memchr(reduction->best + at, '\n', left);

        return newline ? (size_t)(newline - reduction->best) + 1 - at : left;
    }
    memcpy(&word, reduction->best + at, SF_MIN(left, sizeof word));
    return SF_MIN(left, unit == BYTES ? 1 : unit == WORDS ? 4 : 4 * (size_t)SF_MAX(word >> 16, 1));
}

static void split(struct reduction *reduction, enum unit unit)
{
    size_t at = unit == INSTRUCTIONS ? SF_MIN(reduction->size, SF_SPV_HEADER_WORDS * 4) : 0;

    for (reduction->unit_count = 0; at < reduction->size; at += unit_size(reduction, unit, at))
        reduction->starts[reduction->unit_count++] = (uint32_t)at;
    reduction->starts[reduction->unit_count] = (uint32_t)at;
}

static bool adopts(struct reduction *reduction, size_t size)
{
    const struct sf_byte_reduction *request = reduction->request;

    if (request->should_stop(request->context) ||
        !request->test(request->context, (struct sf_bytes){reduction->candidate, size}))
        return false;
    memcpy(reduction->best, reduction->candidate, size);
    reduction->size = size;
    return true;
}

/* From the end, so that a deletion leaves the earlier units where they were. */
static bool delete_runs(struct reduction *reduction, enum unit unit)
{
    size_t size_before = reduction->size;

    split(reduction, unit);
    for (uint32_t run = reduction->unit_count; run > 0; run /= 2) {
        split(reduction, unit);
        for (uint32_t end = reduction->unit_count; end > 0; end -= SF_MIN(run, end)) {
            size_t from = reduction->starts[end - SF_MIN(run, end)], to = reduction->starts[end];

            if (reduction->request->should_stop(reduction->request->context))
                return false;
            memcpy(reduction->candidate, reduction->best, from);
            memcpy(reduction->candidate + from, reduction->best + to, reduction->size - to);
            adopts(reduction, reduction->size - (to - from));
        }
    }
    return reduction->size < size_before;
}

static bool lower_values(struct reduction *reduction)
{
    bool lowered = false;

    for (size_t at = 0; at < reduction->size && !reduction->request->should_stop(reduction->request->context); at++) {
        for (int shift = 8; shift > 0 && reduction->best[at]; shift /= 2) {
            memcpy(reduction->candidate, reduction->best, reduction->size);
            reduction->candidate[at] >>= shift;
            lowered |= adopts(reduction, reduction->size);
        }
    }
    return lowered;
}

struct sf_bytes sf_reduce_bytes(struct sf_arena *arena, struct sf_bytes input, const struct sf_byte_reduction *request)
{
    struct reduction reduction = {request, sf_copy(arena, input.data, input.size), sf_alloc(arena, input.size + 1, 1),
                                  input.size, SF_NEW_ARRAY(arena, uint32_t, input.size + 1)};
    bool is_spirv = sf_spv_is_binary(input);

    for (bool progress = true; progress;) {
        progress = delete_runs(&reduction, is_spirv ? INSTRUCTIONS : LINES) ||
                   delete_runs(&reduction, is_spirv ? WORDS : BYTES) ||
                   (request->lower_values && lower_values(&reduction));
    }
    return (struct sf_bytes){reduction.best, reduction.size};
}
