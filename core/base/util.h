#ifndef SF_BASE_UTIL_H
#define SF_BASE_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define SF_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define SF_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SF_MAX(a, b) ((a) > (b) ? (a) : (b))
#define SF_PRINTF(format_index, first_argument) __attribute__((format(printf, format_index, first_argument)))

/* A view of memory that someone else owns. */
struct sf_bytes {
    const uint8_t *data;
    size_t size;
};

static inline struct sf_bytes sf_bytes_of(const char *string)
{
    return (struct sf_bytes){(const uint8_t *)string, strlen(string)};
}

static inline bool sf_bytes_equal(struct sf_bytes a, struct sf_bytes b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool sf_starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

/* The low `bits` bits set, for 0 to 64. */
static inline uint64_t sf_bit_mask(unsigned bits)
{
    return bits >= 64 ? UINT64_MAX : ((uint64_t)1 << bits) - 1;
}

/* For `bits` from 1 to 64. */
static inline int64_t sf_sign_extend(uint64_t value, unsigned bits)
{
    uint64_t sign = (uint64_t)1 << (bits - 1);

    return (int64_t)(((value & sf_bit_mask(bits)) ^ sign) - sign);
}

/* Spreads every input bit over the result (the SplitMix64 finaliser). */
static inline uint64_t sf_mix(uint64_t value)
{
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9u;
    value = (value ^ (value >> 27)) * 0x94d049bb133111ebu;
    return value ^ (value >> 31);
}

/* FNV-1a. Finding folders are named by it, so it must never change. */
static inline uint64_t sf_hash(struct sf_bytes bytes)
{
    uint64_t hash = 0xcbf29ce484222325u;

    for (size_t i = 0; i < bytes.size; i++)
        hash = (hash ^ bytes.data[i]) * 0x100000001b3u;
    return sf_mix(hash);
}

#endif
