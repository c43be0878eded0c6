/* Finds the prints in a log. One starts at its `shader:` line, or failing that at a function, and ends at the first
 * line after a function's body that starts no other function. */
#include <ctype.h>

#include "core/ir/nir/parser.h"

#define OPENING "shader: MESA_SHADER_"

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

/* Times and process ids change from line to line, but keep their width. */
static bool is_like(uint8_t a, uint8_t b)
{
    return a == b || ((isdigit(a) || a == ' ') && (isdigit(b) || b == ' '));
}

struct sf_bytes sf_nir_own_text(const struct sf_nir_print *print, struct sf_bytes line)
{
    for (size_t i = 0; i < print->prefix.size; i++) {
        if (i == line.size || !is_like(line.data[i], print->prefix.data[i]))
            return (struct sf_bytes){line.data, 0};
    }
    return sf_nir_trimmed(sf_nir_span(line.data + print->prefix.size, line.data + line.size));
}

static bool find_start(struct sf_nir_log *log, struct sf_nir_print *print)
{
    struct sf_bytes ahead = log->rest, line;

    for (; sf_next_line(&ahead, &line); log->rest = ahead, log->lines_read++) {
        const uint8_t *opening = find_opening(line);
        struct sf_bytes text = sf_nir_trimmed(line);

        if (opening || starts_function(text) || sf_nir_begins(text, "impl main {")) {
            *print = (struct sf_nir_print){{line.data, 0}, log->lines_read + 1, {line.data, 0}};
            if (opening && opening != text.data)
                print->prefix = sf_nir_span(line.data, opening);
            return true;
        }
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

        if (print->text.size && (find_opening(line) || (past_header && !depth && text.size && !is_function)))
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
