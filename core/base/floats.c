#include "core/base/floats.h"

#include <math.h>
#include <string.h>

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_QUIET_NAN = 0x7e00 };

static double half_value(uint64_t bits)
{
    int exponent = (int)(bits >> 10 & 0x1f);
    double mantissa = (double)(bits & 0x3ff);
    double magnitude;

    if (exponent == 0x1f)
        magnitude = mantissa != 0 ? NAN : INFINITY;
    else if (exponent == 0)
        magnitude = ldexp(mantissa, -24);
    else
        magnitude = ldexp(mantissa + 1024, exponent - 25);
    return bits & HALF_SIGN ? -magnitude : magnitude;
}

static uint64_t half_bits(double value)
{
    uint64_t sign = signbit(value) ? HALF_SIGN : 0;
    double magnitude = fabs(value);
    int exponent;

    if (isnan(value))
        return sign | HALF_QUIET_NAN;
    if (magnitude >= 65520)
        return sign | HALF_INFINITY;
    if (magnitude < 0x1p-14)
        return sign | (uint64_t)nearbyint(ldexp(magnitude, 24));
    /* A mantissa that rounds up to 2048 carries into the exponent field, as it should. */
    double mantissa = nearbyint(ldexp(frexp(magnitude, &exponent), 11));

    return sign | (((uint64_t)(exponent + 13) << 10) + (uint64_t)mantissa);
}

double sf_float_value(uint64_t bits, unsigned width)
{
    uint32_t low = (uint32_t)bits;
    float single;
    double value;

    if (width == 16)
        return half_value(bits);
    if (width == 32) {
        memcpy(&single, &low, sizeof single);
        return single;
    }
    memcpy(&value, &bits, sizeof value);
    return value;
}

uint64_t sf_float_bits(double value, unsigned width)
{
    uint64_t bits;

    if (width == 16)
        return half_bits(value);
    if (width == 32) {
        float single = (float)value;
        uint32_t low;

        memcpy(&low, &single, sizeof low);
        return low;
    }
    memcpy(&bits, &value, sizeof bits);
    return bits;
}
