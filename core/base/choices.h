/* The source of every random decision. Bytes from a fuzzing engine are used first, one or a few per choice, so that a
 * small change to them is a small change to the result. After them comes a seeded pseudo-random sequence, so every
 * byte string yields a whole program.
 *
 * C leaves the order of evaluation open for arguments, operands and initialisers. Make at most one choice per
 * statement, or gcc and clang will build different programs from one seed. */
#ifndef SF_BASE_CHOICES_H
#define SF_BASE_CHOICES_H

#include "core/base/util.h"

struct sf_choices {
    struct sf_bytes bytes;
    uint64_t state;
};

/* The `index`th independent sequence of a seed. */
static inline struct sf_choices sf_choices_from_seed(uint64_t seed, uint64_t index)
{
    return (struct sf_choices){.state = sf_mix(sf_mix(seed + 1) + index)};
}

static inline struct sf_choices sf_choices_from_bytes(struct sf_bytes bytes)
{
    return (struct sf_choices){.bytes = bytes};
}

/* A value of 1 to 64 bits. */
static inline uint64_t sf_choose_bits(struct sf_choices *choices, unsigned bits)
{
    size_t size = (bits + 7) / 8;
    uint64_t value = 0;

    if (choices->bytes.size < size) {
        choices->bytes.size = 0;
        choices->state += 0x9e3779b97f4a7c15u;
        return sf_mix(choices->state) & sf_bit_mask(bits);
    }
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)choices->bytes.data[i] << (8 * i);
    choices->bytes.data += size;
    choices->bytes.size -= size;
    return value & sf_bit_mask(bits);
}

/* From 0 to `count` - 1; 0 when `count` is 0. */
static inline uint32_t sf_choose(struct sf_choices *choices, size_t count)
{
    if (count <= 1)
        return 0;

    unsigned bits = choices->bytes.size == 0 || count > 0x10000 ? 32 : count > 0x100 ? 16 : 8;

    return (uint32_t)sf_choose_bits(choices, bits) % (uint32_t)count;
}

/* From `low` to `high`, both included. */
static inline uint32_t sf_choose_between(struct sf_choices *choices, uint32_t low, uint32_t high)
{
    return low + sf_choose(choices, (size_t)high - low + 1);
}

static inline bool sf_chance(struct sf_choices *choices, unsigned percent)
{
    return sf_choose(choices, 100) < percent;
}

#define SF_PICK(choices, array) ((array)[sf_choose(choices, SF_COUNT(array))])

/* The index of a row, in proportion to weights that lie `stride` bytes apart; `count` when all are 0. */
size_t sf_choose_weighted(struct sf_choices *choices, const unsigned *first_weight, size_t count, size_t stride);

/* An index into an array of `unsigned` weights. */
#define SF_CHOOSE_WEIGHTED(choices, weights) sf_choose_weighted(choices, weights, SF_COUNT(weights), sizeof(unsigned))

/* A row of an array of structs that have an `unsigned weight`. */
#define SF_PICK_WEIGHTED(choices, rows) \
    ((rows)[sf_choose_weighted(choices, &(rows)[0].weight, SF_COUNT(rows), sizeof((rows)[0]))])

/* Values where compilers go wrong: zeros, ones, limits, powers of two and their neighbours. */
uint64_t sf_choose_boundary_int(struct sf_choices *choices, unsigned width);

/* The bits of a 16, 32 or 64-bit float. `special` adds infinities, NaNs, denormals and the extremes. */
uint64_t sf_choose_boundary_float(struct sf_choices *choices, unsigned width, bool special);

#endif
