/* Building text, and walking it by lines. */
#ifndef SF_BASE_TEXT_H
#define SF_BASE_TEXT_H

#include "core/base/vec.h"

/* Start one with `struct sf_text text = {.arena = arena};`. It is NUL-terminated at all times. */
struct sf_text {
    struct sf_arena *arena;
    char *data;
    uint32_t count, capacity;
};

void sf_text_append(struct sf_text *text, const void *data, size_t size);
void sf_text_add(struct sf_text *text, const char *string);
void sf_text_char(struct sf_text *text, char character);
void sf_text_unsigned(struct sf_text *text, uint64_t value);
void sf_text_printf(struct sf_text *text, const char *format, ...) SF_PRINTF(2, 3);

static inline const char *sf_text_string(const struct sf_text *text)
{
    return text->data ? text->data : "";
}

static inline struct sf_bytes sf_text_bytes(const struct sf_text *text)
{
    return (struct sf_bytes){(const uint8_t *)sf_text_string(text), text->count};
}

/* Takes the next line, without its newline, off the front of `rest`. False at the end. */
bool sf_next_line(struct sf_bytes *rest, struct sf_bytes *line);

/* The first occurrence of `needle`, or NULL. */
const uint8_t *sf_bytes_find(struct sf_bytes haystack, const char *needle);

/* A whole string as a decimal or 0x number. False on anything else, or on overflow. */
bool sf_parse_unsigned(const char *string, uint64_t *value);

bool sf_has_string(const sf_string_vec *strings, const char *string);
const char *sf_join(struct sf_arena *arena, const sf_string_vec *strings, const char *separator);

#endif
