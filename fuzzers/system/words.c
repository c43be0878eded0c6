#include "fuzzers/system/words.h"

#include <ctype.h>

#include "core/base/text.h"

const char *sf_split_words(struct sf_arena *arena, const char *line, sf_string_vec *words)
{
    static const char blanks[] = " \t\n";

    for (const char *at = line + strspn(line, blanks); *at; at += strspn(at, blanks)) {
        struct sf_text word = {.arena = arena};
        char quote = 0;

        for (; *at && (quote || !strchr(blanks, *at)); at++) {
            if (*at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$`", at[1]))))
                sf_text_char(&word, *++at);
            else if (quote ? *at == quote : *at == '"' || *at == '\'')
                quote = (char)(quote ? 0 : *at);
            else
                sf_text_char(&word, *at);
        }
        if (quote)
            return sf_printf(arena, "a quote is not closed in: %s", line);
        sf_vec_push(arena, words, sf_text_string(&word));
    }
    return NULL;
}

const char *sf_shell_quote(struct sf_arena *arena, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
    struct sf_text quoted = {.arena = arena};

    if (*word && word[strspn(word, plain)] == '\0')
        return word;
    sf_text_char(&quoted, '\'');
    for (; *word; word++)
        sf_text_append(&quoted, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    sf_text_char(&quoted, '\'');
    return quoted.data;
}

const char *sf_shell_line(struct sf_arena *arena, const sf_string_vec *words)
{
    sf_string_vec quoted = {0};

    sf_vec_for (word, words)
        sf_vec_push(arena, &quoted, sf_shell_quote(arena, *word));
    return sf_join(arena, &quoted, " ");
}

char *sf_blank_controls(char *text)
{
    for (unsigned char *at = (unsigned char *)text; *at; at++) {
        /* U+0080 to U+009F are controls too. */
        if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] <= 0x9f)
            at[0] = at[1] = ' ';
        else if ((*at < ' ' && *at != '\t' && *at != '\n') || *at == 0x7f)
            *at = ' ';
    }
    return text;
}

const char *sf_fill_in_files(struct sf_arena *arena, const char *text, const char *in, const char *out)
{
    struct sf_text filled = {.arena = arena};

    while (*text) {
        if (sf_starts_with(text, "{in}") || sf_starts_with(text, "{out}")) {
            sf_text_add(&filled, text[1] == 'i' ? in : out);
            text = strchr(text, '}') + 1;
        } else {
            sf_text_char(&filled, *text++);
        }
    }
    return sf_text_string(&filled);
}

const char *sf_message_shape(struct sf_arena *arena, const char *message)
{
    enum { LONGEST_SHAPE = 160 };
    struct sf_text shape = {.arena = arena};

    for (const char *at = message; *at && *at != '\n' && shape.count < LONGEST_SHAPE;) {
        bool starts_word = at == message || !(isalnum((unsigned char)at[-1]) || at[-1] == '_');
        size_t quoted = starts_word && strchr("'`", *at) ? strcspn(at + 1, (char[]){*at, '\n', '\0'}) : 0;

        if (quoted && at[quoted + 1] == *at) {
            sf_text_char(&shape, '#');
            at += quoted + 2;
        } else if (starts_word && (isdigit((unsigned char)at[*at == '_']) || *at == '%')) {
            sf_text_char(&shape, '#');
            for (at++; isalnum((unsigned char)*at) || *at == '_';)
                at++;
            at += *at == '[' ? strcspn(at, "]\n") : 0;
            at += *at == ']';
        } else {
            sf_text_char(&shape, *at++);
        }
    }
    return sf_text_string(&shape);
}
