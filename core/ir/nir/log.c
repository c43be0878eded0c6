/* Finds the prints in a log. One starts at its `shader:` line, or failing that at a function, and ends at the first
 * line after a function's body that starts no other function. What stands before its start is a logger's prefix. */
#include <ctype.h>

#include "core/ir/nir/parser.h"

#define OPENING "shader: MESA_SHADER_"

enum { LONGEST_PREFIX = 256 };

/* Where the opening starts, or NULL. */
static const uint8_t *find_opening(struct sf_bytes line)
{
    struct sf_bytes text = sf_nir_trimmed(line);

    while (text.size && (isupper(text.data[text.size - 1]) || text.data[text.size - 1] == '_'))
        text.size--;

    const uint8_t *stage = text.data + text.size;
    size_t label = strlen("shader: ");

    if (text.size < label || !sf_nir_begins(sf_nir_span(stage - label, line.data + line.size), OPENING))
        return NULL;
    return stage - label;
}

static bool starts_function(struct sf_bytes text)
{
    return sf_nir_begins(text, "decl_function ") || sf_nir_begins(text, "decl_overload ");
}

static struct sf_bytes after(struct sf_bytes text, int (*is_skipped)(int))
{
    for (; text.size && is_skipped(text.data[0]); text.size--)
        text.data++;
    return text;
}

/* Times, process ids and line numbers change from line to line, and so may their width and padding. */
struct sf_bytes sf_nir_own_text(const struct sf_nir_print *print, struct sf_bytes line)
{
    for (struct sf_bytes prefix = after(print->prefix, isblank); prefix.size; prefix = after(prefix, isblank)) {
        line = after(line, isblank);
        if (line.size && isdigit(line.data[0]) && isdigit(prefix.data[0])) {
            line = after(line, isdigit);
            prefix = after(prefix, isdigit);
        } else if (line.size && line.data[0] == prefix.data[0]) {
            line = (struct sf_bytes){line.data + 1, line.size - 1};
            prefix = (struct sf_bytes){prefix.data + 1, prefix.size - 1};
        } else {
            return (struct sf_bytes){line.data, 0};
        }
    }
    return sf_nir_trimmed(line);
}

/* Where `impl name {` starts, or NULL. Rust has such lines too, so the first block must follow. */
static const uint8_t *find_body(struct sf_bytes line, struct sf_bytes ahead)
{
    const uint8_t *body = sf_nir_ends(sf_nir_trimmed(line), sf_bytes_of("{")) ? sf_bytes_find(line, "impl ") : NULL;

    if (!body || body - line.data > LONGEST_PREFIX)
        return NULL;

    const struct sf_nir_print print = {.prefix = sf_nir_span(line.data, body)};

    while (sf_next_line(&ahead, &line)) {
        struct sf_bytes text = sf_nir_own_text(&print, line);

        if (sf_nir_begins(text, "block b") || sf_nir_begins(text, "con block b") || sf_nir_begins(text, "div block b"))
            return body;
        if (!sf_nir_begins(text, "decl_var ") && !sf_nir_begins(text, "preamble "))
            break;
    }
    return NULL;
}

static bool find_start(struct sf_nir_log *log, struct sf_nir_print *print)
{
    struct sf_bytes ahead = log->rest, line;

    for (; sf_next_line(&ahead, &line); log->rest = ahead, log->lines_read++) {
        const uint8_t *start = find_opening(line);
        struct sf_bytes text = sf_nir_trimmed(line);

        if (!start && (starts_function(text) || sf_nir_begins(text, "impl main {")))
            start = text.data;
        if (!start && (start = find_body(line, ahead)) == NULL)
            continue;
        *print = (struct sf_nir_print){{line.data, 0}, log->lines_read + 1, {line.data, 0}};

        /* The source's hash follows the opening. If that has no prefix, someone just left a line unfinished. */
        if (sf_nir_begins(ahead, "source_") || start - line.data > LONGEST_PREFIX)
            print->text.data = start;
        else if (start != text.data)
            print->prefix = sf_nir_span(line.data, start);
        return true;
    }
    return false;
}

bool sf_nir_next_print(struct sf_nir_log *log, struct sf_nir_print *print)
{
    bool past_header = false;
    size_t depth = 0;

    if (!find_start(log, print))
        return false;
    for (struct sf_bytes ahead = log->rest, line; sf_next_line(&ahead, &line); log->rest = ahead, log->lines_read++) {
        struct sf_bytes text = sf_nir_own_text(print, line);
        bool is_function = starts_function(text) || sf_nir_begins(text, "impl ");
        bool is_other = !depth && (text.size ? past_header && !is_function : find_body(line, ahead) != NULL);

        if (print->text.size && (is_other || find_opening(line)))
            break;
        past_header |= is_function;
        if (past_header) {
            depth -= depth && sf_nir_begins(text, "}");
            depth += sf_nir_ends(text, sf_bytes_of("{"));
        }
        print->text = sf_nir_span(print->text.data, line.data + line.size);
    }
    return true;
}
