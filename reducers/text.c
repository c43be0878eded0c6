/* Passes for any text, whether or not it parses. */
#include "core/base/text.h"
#include "reducers/pass.h"

static struct sf_bytes remove_lines(struct sf_edit *edit)
{
    struct sf_text kept = {.arena = edit->arena};
    struct sf_bytes rest = edit->program;

    for (struct sf_bytes line; sf_next_line(&rest, &line);) {
        if (sf_take_site(edit, 0))
            continue;
        sf_text_append(&kept, line.data, line.size);
        if (line.data + line.size < edit->program.data + edit->program.size)
            sf_text_char(&kept, '\n');
    }
    return sf_text_bytes(&kept);
}

static bool is_blank(uint8_t character)
{
    return character == ' ' || character == '\t';
}

/* A word goes with the blanks before it. */
static struct sf_bytes remove_words(struct sf_edit *edit)
{
    struct sf_text kept = {.arena = edit->arena};
    const uint8_t *text = edit->program.data;
    size_t size = edit->program.size;

    for (size_t start = 0, end = 0; start < size; start = end) {
        if (text[end] == '\n') {
            sf_text_char(&kept, '\n');
            end++;
            continue;
        }
        while (end < size && is_blank(text[end]))
            end++;
        while (end < size && !is_blank(text[end]) && text[end] != '\n')
            end++;
        if (!sf_take_site(edit, 0))
            sf_text_append(&kept, text + start, end - start);
    }
    return sf_text_bytes(&kept);
}

static const struct sf_pass passes[] = {
    {"remove lines", remove_lines, 0},
    {"remove words", remove_words, 1},
};

const struct sf_reducer sf_text_reducer = {passes, SF_COUNT(passes)};
