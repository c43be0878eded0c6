/* IEEE 754 values of 16, 32 and 64 bits, held as bit patterns. */
#ifndef SF_BASE_FLOATS_H
#define SF_BASE_FLOATS_H

#include <stdint.h>

/* Exact, except that a NaN's payload may be lost. */
double sf_float_value(uint64_t bits, unsigned width);

/* Rounds to nearest, ties to even. */
uint64_t sf_float_bits(double value, unsigned width);

static inline unsigned sf_float_mantissa_bits(unsigned width)
{
    return width == 16 ? 10 : width == 32 ? 23 : 52;
}

#endif
