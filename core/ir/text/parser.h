/* Shared by the two halves of the parser.
 *
 * The parser builds whatever the text says and leaves all judgement to the validator. A name's first mention creates
 * its object and the declaration fills it in, so a name that is never declared becomes an object that the shader does
 * not hold. A name that is declared twice becomes two objects, and refers to the first. */
#ifndef SF_IR_TEXT_PARSER_H
#define SF_IR_TEXT_PARSER_H

#include "core/ir/text/names.h"
#include "core/ir/text/scanner.h"

struct sf_ir_unfinished {
    struct sf_ir_instr *instr;
    bool has_write_mask, has_components;
};

struct sf_ir_parser {
    struct sf_ir_scanner scanner;
    struct sf_ir_shader *shader;
    struct sf_arena *scratch;
    struct sf_map names; /* from a prefix and a number to a place in `objects`, plus 1 */
    SF_VEC(void *) objects;
    SF_VEC(const struct sf_ir_type *) types;
    struct sf_map opcodes; /* from a word's hash to its kind and opcode, for those seen so far */

    struct sf_ir_body *body;
    struct sf_ir_list *list;
    struct sf_ir_node *block;
    unsigned depth;

    /* What the text left out is worked out last, when all names are declared. */
    SF_VEC(struct sf_ir_unfinished) unfinished;
    struct sf_ir_type implied_type; /* a marker */
};

/* Reads a name with this prefix. The object is an instruction for `%`. */
void *sf_ir_parse_name(struct sf_ir_parser *parser, char prefix, bool declares);

const struct sf_ir_type *sf_ir_parse_type(struct sf_ir_parser *parser);
struct sf_ir_node *sf_ir_parse_block_name(struct sf_ir_parser *parser);
uint8_t sf_ir_parse_damage(struct sf_ir_parser *parser);
void sf_ir_parse_src(struct sf_ir_parser *parser, struct sf_ir_src *src);
void sf_ir_parse_instr(struct sf_ir_parser *parser);
void sf_ir_finish_instrs(struct sf_ir_parser *parser);

#endif
