/* The state of reading one print. */
#ifndef SF_IR_NIR_PARSER_H
#define SF_IR_NIR_PARSER_H

#include "core/ir/nir/nir.h"
#include "core/ir/text/scanner.h"

/* A block's edges as its comments give them. */
struct sf_nir_printed_edges {
    struct sf_ir_node *block, *successors[2];
    bool has_predecessors;
    SF_VEC(struct sf_ir_node *) predecessors;
};

struct sf_nir_parser {
    struct sf_ir_scanner scanner; /* over the line without its comment */
    struct sf_bytes comment;      /* after the slashes */
    struct sf_ir_shader *shader;
    struct sf_arena *scratch;

    SF_VEC(void *) objects;
    struct sf_map names;   /* from the hash of a variable's or function's name to a place in `objects`, plus 1 */
    struct sf_map numbers; /* likewise from a value's or block's number, in this function */
    SF_VEC(struct sf_ir_instr *) calls;
    SF_VEC(struct sf_nir_printed_edges) edges;

    struct sf_ir_function *function; /* the last declared */
    struct sf_ir_list *list;         /* NULL outside a body */
    struct sf_ir_node *block;        /* that instructions go to, or NULL */
    unsigned depth;

    /* Of the instruction being read. */
    SF_VEC(struct sf_ir_src) srcs;
    sf_string_vec pieces;
    const uint8_t *piece_start;
};

/* `%12` gives the instruction that defines it, and `b3` a block. One that is never declared stays blank, and one that
 * is declared twice is two objects, so that the rules see both faults. */
void *sf_nir_parse_name(struct sf_nir_parser *parser, char prefix, bool declares);

/* With its debug name and the constant that is shown beside it. True when that is shown as a float. */
bool sf_nir_parse_src(struct sf_nir_parser *parser, struct sf_ir_src *src);

void sf_nir_parse_instr(struct sf_nir_parser *parser, enum sf_ir_divergence divergence);

void sf_nir_declare_variable(struct sf_nir_parser *parser, struct sf_bytes line);

/* Gives a deref_var its variable. */
void sf_nir_find_variable(struct sf_nir_parser *parser, struct sf_ir_instr *instr, struct sf_bytes name,
                          struct sf_bytes type);

static inline struct sf_bytes sf_nir_span(const uint8_t *start, const uint8_t *end)
{
    return (struct sf_bytes){start, (size_t)(end - start)};
}

static inline bool sf_nir_begins(struct sf_bytes text, const char *start)
{
    return text.size >= strlen(start) && memcmp(text.data, start, strlen(start)) == 0;
}

static inline bool sf_nir_ends(struct sf_bytes text, struct sf_bytes end)
{
    return text.size >= end.size && sf_bytes_equal((struct sf_bytes){text.data + text.size - end.size, end.size}, end);
}

/* All of the text when `mark` is not in it. */
static inline struct sf_bytes sf_nir_before(struct sf_bytes text, const char *mark)
{
    const uint8_t *found = sf_bytes_find(text, mark);

    return found ? sf_nir_span(text.data, found) : text;
}

static inline struct sf_bytes sf_nir_trimmed(struct sf_bytes text)
{
    while (text.size && text.data[text.size - 1] <= ' ')
        text.size--;
    for (; text.size && text.data[0] <= ' '; text.size--)
        text.data++;
    return text;
}

static inline struct sf_bytes sf_nir_rest(const struct sf_nir_parser *parser)
{
    return sf_nir_span(parser->scanner.at, parser->scanner.end);
}

static inline const char *sf_nir_keep(const struct sf_nir_parser *parser, struct sf_bytes text)
{
    return sf_copy(parser->shader->arena, text.data, text.size);
}

#endif
