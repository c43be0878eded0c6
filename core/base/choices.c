#include "core/base/choices.h"

#include "core/base/floats.h"

uint64_t sf_choose_boundary_int(struct sf_choices *choices, unsigned width)
{
    uint64_t mask = sf_bit_mask(width), sign = (uint64_t)1 << (width - 1);
    const uint64_t edges[] = {0, 0, 1, 1, 2, mask, mask, mask - 1, sign, sign - 1, sign + 1, width - 1, width};
    uint32_t kind = sf_choose(choices, 10);

    if (kind < 5)
        return SF_PICK(choices, edges) & mask;
    if (kind < 7)
        return ((uint64_t)sf_choose(choices, 25) - 8) & mask;
    if (kind == 7)
        return sf_choose_bits(choices, width);

    uint64_t power = (uint64_t)1 << sf_choose(choices, width);
    const uint64_t near_power[] = {power, power, power - 1, power + 1, 0 - power, ~power};

    return SF_PICK(choices, near_power) & mask;
}

uint64_t sf_choose_boundary_float(struct sf_choices *choices, unsigned width, bool special)
{
    static const double plain[] = {0, 0, 1, 1, 2, 0.5, 0.25, 1.5, 2.5, 3, 4, 8, 10, 127, 128, 255, 256, 1024};
    uint64_t smallest_normal = (uint64_t)1 << sf_float_mantissa_bits(width);
    uint64_t sign = (uint64_t)1 << (width - 1);
    uint64_t infinity = sign - smallest_normal;
    uint64_t one = sf_float_bits(1, width);
    const uint64_t extremes[] = {
        infinity, infinity | smallest_normal >> 1, infinity - 1, smallest_normal, smallest_normal - 1, 1, one - 1,
        one + 1};
    uint64_t negate = sf_chance(choices, 30) ? sign : 0;
    uint32_t kind = sf_choose(choices, special ? 10 : 8);

    if (kind < 6)
        return negate | sf_float_bits(SF_PICK(choices, plain), width);
    if (kind < 8)
        return negate | sf_float_bits(sf_choose(choices, 256) / 8.0, width);
    return negate | SF_PICK(choices, extremes);
}

static unsigned weight_at(const unsigned *first_weight, size_t index, size_t stride)
{
    return *(const unsigned *)(const void *)((const char *)first_weight + index * stride);
}

size_t sf_choose_weighted(struct sf_choices *choices, const unsigned *first_weight, size_t count, size_t stride)
{
    size_t total = 0, index = 0;

    for (size_t i = 0; i < count; i++)
        total += weight_at(first_weight, i, stride);
    for (uint32_t left = sf_choose(choices, total); index < count && left >= weight_at(first_weight, index, stride);)
        left -= weight_at(first_weight, index++, stride);
    return index;
}
