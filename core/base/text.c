#include "core/base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

void sf_text_append(struct sf_text *text, const void *data, size_t size)
{
    sf_vec_reserve(text->arena, text, size + 1);
    if (size)
        memcpy(text->data + text->count, data, size);
    text->count += (uint32_t)size;
    text->data[text->count] = '\0';
}

void sf_text_add(struct sf_text *text, const char *string)
{
    sf_text_append(text, string, strlen(string));
}

void sf_text_char(struct sf_text *text, char character)
{
    sf_text_append(text, &character, 1);
}

void sf_text_unsigned(struct sf_text *text, uint64_t value)
{
    char digits[20];
    size_t first = sizeof digits;

    do {
        digits[--first] = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    sf_text_append(text, digits + first, sizeof digits - first);
}

void sf_text_printf(struct sf_text *text, const char *format, ...)
{
    enum { USUAL_LENGTH = 64 };
    size_t needed = USUAL_LENGTH;

    for (;;) {
        va_list arguments;

        sf_vec_reserve(text->arena, text, needed);
        size_t room = text->capacity - text->count;

        va_start(arguments, format);
        int length = vsnprintf(text->data + text->count, room, format, arguments);
        va_end(arguments);
        if (length < 0)
            sf_heap_exhausted(text->arena->heap);
        if ((size_t)length < room) {
            text->count += (uint32_t)length;
            return;
        }
        needed = (size_t)length + 1;
    }
}

bool sf_next_line(struct sf_bytes *rest, struct sf_bytes *line)
{
    if (rest->size == 0)
        return false;

    const uint8_t *newline = memchr(rest->data, '\n', rest->size);
    size_t length = newline ? (size_t)(newline - rest->data) : rest->size;
    size_t taken = length + (newline != NULL);

    *line = (struct sf_bytes){rest->data, length};
    rest->data += taken;
    rest->size -= taken;
    return true;
}

const uint8_t *sf_bytes_find(struct sf_bytes haystack, const char *needle)
{
    size_t length = strlen(needle);

    if (length == 0)
        return haystack.data;
    for (size_t from = 0; from + length <= haystack.size;) {
        const uint8_t *first = memchr(haystack.data + from, needle[0], haystack.size - length - from + 1);

        if (!first || memcmp(first, needle, length) == 0)
            return first;
        from = (size_t)(first - haystack.data) + 1;
    }
    return NULL;
}

bool sf_parse_unsigned(const char *string, uint64_t *value)
{
    char *end;

    if (!isdigit((unsigned char)string[0]))
        return false;
    errno = 0;
    *value = strtoull(string, &end, string[0] == '0' && (string[1] == 'x' || string[1] == 'X') ? 16 : 10);
    return errno == 0 && *end == '\0';
}

bool sf_has_string(const sf_string_vec *strings, const char *string)
{
    sf_vec_for (other, strings)
        if (strcmp(*other, string) == 0)
            return true;
    return false;
}

const char *sf_join(struct sf_arena *arena, const sf_string_vec *strings, const char *separator)
{
    struct sf_text text = {.arena = arena};

    for (uint32_t i = 0; i < strings->count; i++) {
        sf_text_add(&text, i ? separator : "");
        sf_text_add(&text, strings->data[i]);
    }
    return sf_text_string(&text);
}
