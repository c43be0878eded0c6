#include "core/base/encoding.h"

#include "core/base/text.h"

enum { ESCAPE = 0x1b };

static void add_code_point(struct sf_text *text, uint32_t point)
{
    static const uint8_t leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    unsigned following = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);

    sf_text_char(text, (char)(leads[following] | point >> (6 * following)));
    while (following--)
        sf_text_char(text, (char)(0x80 | (point >> (6 * following) & 0x3f)));
}

static uint32_t unit_at(struct sf_bytes file, size_t offset)
{
    unsigned big_endian = file.data[0] == 0xfe;

    return (uint32_t)file.data[offset + !big_endian] << 8 | file.data[offset + big_endian];
}

static struct sf_bytes from_utf16(struct sf_arena *arena, struct sf_bytes file)
{
    struct sf_text text = {.arena = arena};

    for (size_t offset = 2; offset + 1 < file.size; offset += 2) {
        uint32_t point = unit_at(file, offset);

        if (point >> 10 == 0xd800 >> 10 && offset + 3 < file.size && unit_at(file, offset + 2) >> 10 == 0xdc00 >> 10) {
            offset += 2;
            point = 0x10000 + ((point & 0x3ff) << 10 | (unit_at(file, offset) & 0x3ff));
        }
        add_code_point(&text, point);
    }
    return sf_text_bytes(&text);
}

struct sf_bytes sf_to_utf8(struct sf_arena *arena, struct sf_bytes file)
{
    if (file.size >= 2 && (memcmp(file.data, "\xff\xfe", 2) == 0 || memcmp(file.data, "\xfe\xff", 2) == 0))
        return from_utf16(arena, file);
    if (file.size >= 3 && memcmp(file.data, "\xef\xbb\xbf", 3) == 0)
        file = (struct sf_bytes){file.data + 3, file.size - 3};
    return sf_copy_bytes(arena, file);
}

/* The length of the colour code at an offset; 0 when there is none. */
static size_t colour_code_at(struct sf_bytes text, size_t offset)
{
    size_t end = offset + 2;

    if (text.data[offset] != ESCAPE || end > text.size || text.data[offset + 1] != '[')
        return 0;
    while (end < text.size && (text.data[end] == ';' || (text.data[end] >= '0' && text.data[end] <= '9')))
        end++;
    return end < text.size && text.data[end] == 'm' ? end + 1 - offset : 0;
}

struct sf_bytes sf_to_plain_lines(struct sf_arena *arena, struct sf_bytes text)
{
    if (text.size == 0 || (!memchr(text.data, '\r', text.size) && !memchr(text.data, ESCAPE, text.size)))
        return text;

    uint8_t *copy = sf_alloc(arena, text.size + 1, 1);
    size_t size = 0;

    for (size_t i = 0; i < text.size; i++) {
        if (colour_code_at(text, i))
            i += colour_code_at(text, i) - 1;
        else if (text.data[i] != '\r')
            copy[size++] = text.data[i];
        else if (i + 1 == text.size || text.data[i + 1] != '\n')
            copy[size++] = '\n';
    }
    return (struct sf_bytes){copy, size};
}
