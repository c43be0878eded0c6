#include "core/base/encoding.h"

#include <ctype.h>
#include <iconv.h>

#include "core/base/text.h"

enum { ESCAPE = 0x1b };

bool sf_has_utf16_mark(struct sf_bytes file)
{
    return file.size >= 2 && (memcmp(file.data, "\xff\xfe", 2) == 0 || memcmp(file.data, "\xfe\xff", 2) == 0);
}

static struct sf_bytes from_utf16(struct sf_arena *arena, struct sf_bytes file)
{
    size_t left = file.size, room = file.size / 2 * 3;
    char *start = sf_alloc(arena, room + 1, 1), *out = start, *in = (char *)file.data;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");

    if ((intptr_t)converter != -1) {
        iconv(converter, &in, &left, &out, &room);
        iconv_close(converter);
    }
    return left ? sf_copy_bytes(arena, file) : (struct sf_bytes){(const uint8_t *)start, (size_t)(out - start)};
}

struct sf_bytes sf_to_utf8(struct sf_arena *arena, struct sf_bytes file)
{
    if (sf_has_utf16_mark(file))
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
    /* grep and gcc follow each colour with "erase the rest of the line". */
    return end < text.size && (text.data[end] == 'm' || text.data[end] == 'K') ? end + 1 - offset : 0;
}

static bool no_break_space_at(struct sf_bytes text, size_t offset)
{
    return text.data[offset] == 0xc2 && offset + 1 < text.size && text.data[offset + 1] == 0xa0;
}

struct sf_bytes sf_to_plain_lines(struct sf_arena *arena, struct sf_bytes text)
{
    if (text.size == 0 || (!memchr(text.data, '\r', text.size) && !memchr(text.data, ESCAPE, text.size) &&
                           !memchr(text.data, 0xa0, text.size)))
        return text;

    uint8_t *copy = sf_alloc(arena, text.size + 1, 1);
    size_t size = 0;

    for (size_t i = 0; i < text.size; i++) {
        if (colour_code_at(text, i)) {
            i += colour_code_at(text, i) - 1;
        } else if (no_break_space_at(text, i)) {
            copy[size++] = ' ';
            i++;
        } else if (text.data[i] != '\r') {
            copy[size++] = text.data[i];
        } else if (i + 1 == text.size || text.data[i + 1] != '\n') {
            copy[size++] = '\n';
        }
    }
    return (struct sf_bytes){copy, size};
}

struct sf_bytes sf_skip_blanks(struct sf_bytes text)
{
    while (text.size && isspace(text.data[0]))
        text = (struct sf_bytes){text.data + 1, text.size - 1};
    return text;
}

/* How much of the line's start fits the pattern, in which '9' is one or more digits; 0 if it does not fit. */
static size_t fit(struct sf_bytes line, const char *pattern)
{
    size_t at = 0;

    for (; *pattern; pattern++) {
        if (at == line.size || (*pattern == '9' ? !isdigit(line.data[at]) : line.data[at] != (uint8_t)*pattern))
            return 0;
        for (at++; *pattern == '9' && at < line.size && isdigit(line.data[at]);)
            at++;
    }
    return at;
}

static struct sf_bytes without_timestamp(struct sf_bytes line)
{
    /* As GitHub, Azure, Jenkins, TeamCity and ts(1) write them; the longer of two like forms comes first. */
    static const char *const patterns[] = {
        "9-9-9T9:9:9.9Z", "9-9-9T9:9:9Z", "[9-9-9T9:9:9.9Z]", "[9-9-9T9:9:9Z]", "9-9-9 9:9:9.9", "9-9-9 9:9:9",
        "[9-9-9 9:9:9]",  "[9:9:9.9]",    "[9:9:9]",          "9:9:9.9",        "9:9:9"};
    size_t length = 0;

    for (size_t i = 0; !length && i < SF_COUNT(patterns); i++)
        length = fit(line, patterns[i]);
    if (length == 0 || (length < line.size && line.data[length] != ' '))
        return line;
    length += length < line.size;
    return (struct sf_bytes){line.data + length, line.size - length};
}

/* "$ ls", "me@host:~$ ls", "PS C:\> dir" or "C:\work>dir". */
static bool is_prompt(struct sf_bytes line)
{
    bool has_host = false;

    if (fit(line, "PS ") || (line.size > 2 && isupper(line.data[0]) && memcmp(line.data + 1, ":\\", 2) == 0))
        return memchr(line.data, '>', line.size) != NULL;
    for (size_t i = 0; i < line.size && line.data[i] != ' ' && line.data[i] != ';'; i++) {
        bool ends_word = i + 1 == line.size || line.data[i + 1] == ' ';

        has_host |= line.data[i] == '@';
        if (ends_word && ((line.data[i] == '$' && (i == 0 || has_host)) || (line.data[i] == '#' && has_host)))
            return true;
    }
    return false;
}

static bool is_wrapping(struct sf_bytes line)
{
    return fit(line, "```") || fit(line, "~~~") || is_prompt(line);
}

struct sf_bytes sf_unwrap_paste(struct sf_arena *arena, struct sf_bytes text)
{
    struct sf_text inner = {.arena = arena};
    bool has_begun = false, has_ended = false;
    uint32_t end = 0;

    for (struct sf_bytes line; sf_next_line(&text, &line);) {
        line = without_timestamp(line);

        struct sf_bytes content = sf_skip_blanks(line);
        bool wraps = is_wrapping(content);

        if (content.size) {
            has_begun |= !wraps;
            has_ended = has_begun && wraps;
        }
        if (has_begun || !wraps)
            sf_text_append(&inner, line.data, line.size);
        /* A last line that was cut short must still look so. */
        if (line.data + line.size != text.data)
            sf_text_char(&inner, '\n');
        end = has_ended ? end : inner.count;
    }
    if (has_ended)
        inner.data[inner.count = end] = '\0';
    return sf_text_bytes(&inner);
}
