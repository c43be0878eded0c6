/* Scanning one line of text. A function that returns false has taken nothing, unless it says otherwise. */
#ifndef SF_GPU_CURSOR_H
#define SF_GPU_CURSOR_H

#include "core/base/util.h"

struct sf_gpu_cursor {
    const uint8_t *at, *end;
};

static inline struct sf_gpu_cursor sf_gpu_cursor_over(struct sf_bytes text)
{
    return (struct sf_gpu_cursor){text.data, text.data + text.size};
}

/* 0 at the end. */
static inline uint8_t sf_gpu_peek(const struct sf_gpu_cursor *cursor)
{
    return cursor->at < cursor->end ? *cursor->at : 0;
}

static inline bool sf_gpu_is_digit(uint8_t character)
{
    return character >= '0' && character <= '9';
}

static inline bool sf_gpu_is_letter(uint8_t character)
{
    return (character | 32) >= 'a' && (character | 32) <= 'z';
}

static inline bool sf_gpu_is_word(uint8_t character)
{
    return sf_gpu_is_letter(character) || sf_gpu_is_digit(character) || character == '_';
}

static inline bool sf_gpu_is_space(uint8_t character)
{
    return character == ' ' || character == '\t' || character == '\r';
}

static inline void sf_gpu_skip_spaces(struct sf_gpu_cursor *cursor)
{
    while (cursor->at < cursor->end && sf_gpu_is_space(*cursor->at))
        cursor->at++;
}

static inline bool sf_gpu_take_char(struct sf_gpu_cursor *cursor, char character)
{
    if (cursor->at == cursor->end || *cursor->at != (uint8_t)character)
        return false;
    cursor->at++;
    return true;
}

static inline bool sf_gpu_take(struct sf_gpu_cursor *cursor, const char *text)
{
    const uint8_t *at = cursor->at;

    for (; *text; text++, at++)
        if (at == cursor->end || *at != (uint8_t)*text)
            return false;
    cursor->at = at;
    return true;
}

/* Empty when no word starts here. */
static inline struct sf_bytes sf_gpu_take_word(struct sf_gpu_cursor *cursor)
{
    const uint8_t *start = cursor->at;

    while (cursor->at < cursor->end && sf_gpu_is_word(*cursor->at))
        cursor->at++;
    return (struct sf_bytes){start, (size_t)(cursor->at - start)};
}

/* `most` must be below 2^60. */
static inline bool sf_gpu_take_decimal(struct sf_gpu_cursor *cursor, uint64_t most, uint64_t *value)
{
    const uint8_t *at = cursor->at;
    uint64_t number = 0;

    for (; at < cursor->end && sf_gpu_is_digit(*at); at++) {
        number = number * 10 + (*at - '0');
        if (number > most)
            return false;
    }
    if (at == cursor->at)
        return false;
    cursor->at = at;
    *value = number;
    return true;
}

/* Takes 0x and up to 16 digits, and returns how many digits there were. */
static inline unsigned sf_gpu_take_hexadecimal(struct sf_gpu_cursor *cursor, uint64_t *value)
{
    struct sf_gpu_cursor ahead = *cursor;
    unsigned digits = 0;

    if (!sf_gpu_take(&ahead, "0x"))
        return 0;
    for (*value = 0; digits < 16; digits++, ahead.at++) {
        uint8_t character = sf_gpu_peek(&ahead), lower = character | 32;

        if (!sf_gpu_is_digit(character) && (lower < 'a' || lower > 'f'))
            break;
        *value = *value << 4 | (uint64_t)(sf_gpu_is_digit(character) ? character - '0' : lower - 'a' + 10);
    }
    if (digits)
        *cursor = ahead;
    return digits;
}

/* Decimal or hexadecimal. One that is too large may have been taken. */
static inline bool sf_gpu_take_number(struct sf_gpu_cursor *cursor, uint64_t most, uint64_t *value)
{
    return sf_gpu_take_hexadecimal(cursor, value) ? *value <= most : sf_gpu_take_decimal(cursor, most, value);
}

#endif
