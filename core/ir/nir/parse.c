/* Reads a print's header, functions and control flow. */
#include <ctype.h>

#include "core/ir/nir/parser.h"
#include "core/ir/rules/rules.h"

/* Marks an entry of `numbers` whose declaration has been read, and one of `names` that two functions share. */
#define TAKEN ((uint64_t)1 << 32)

static struct sf_ir_node *new_node(struct sf_nir_parser *parser, enum sf_ir_node_kind kind)
{
    struct sf_ir_node *node = sf_ir_node_new(parser->shader, kind);

    node->nir = SF_NEW(parser->shader->arena, struct sf_nir_node);
    return node;
}

static void *new_object(struct sf_nir_parser *parser, char prefix, uint32_t index)
{
    if (prefix == 'b') {
        struct sf_ir_node *block = new_node(parser, SF_IR_BLOCK);

        block->index = index;
        return block;
    }

    struct sf_ir_instr *instr = SF_NEW(parser->shader->arena, struct sf_ir_instr);

    instr->value = (struct sf_ir_value){index, .parent = instr};
    parser->shader->value_limit = SF_MAX(parser->shader->value_limit, index + 1);
    return instr;
}

void *sf_nir_parse_name(struct sf_nir_parser *parser, char prefix, bool declares)
{
    uint32_t index = sf_ir_expect_name(&parser->scanner, prefix);
    uint64_t *entry = sf_map_slot(parser->scratch, &parser->numbers, sf_pair((uint8_t)prefix, index));

    if (declares && *entry & TAKEN)
        return new_object(parser, prefix, index);
    if (!*entry) {
        sf_vec_push(parser->scratch, &parser->objects, new_object(parser, prefix, index));
        *entry = parser->objects.count;
    }
    if (declares)
        *entry |= TAKEN;
    return parser->objects.data[(uint32_t)*entry - 1];
}

static void scan(struct sf_nir_parser *parser, struct sf_bytes text)
{
    text = sf_nir_trimmed(text);
    parser->scanner.end = text.data + text.size;
    parser->scanner.at = parser->scanner.failed ? parser->scanner.end : text.data;
}

static void expect_end(struct sf_nir_parser *parser)
{
    if (parser->scanner.at != parser->scanner.end)
        sf_ir_scan_fail(&parser->scanner, "the end of the line");
}

static void refuse(struct sf_nir_parser *parser, const char *reason)
{
    struct sf_ir_scanner *scanner = &parser->scanner;

    if (scanner->report && !scanner->failed)
        sf_report_at_line(scanner->report,
                          sf_report_unsupported(scanner->report, &sf_ir_rules[SF_IR_RULE_TEXT_MESA_NIR], "%s", reason),
                          scanner->line_number, scanner->line);
    scanner->failed = true;
    scanner->at = scanner->end;
}

/* `preds: b1 b2, succs: b4`, or either half. Other comments mean nothing. */
static void parse_edges(struct sf_nir_parser *parser)
{
    struct sf_ir_scanner *scanner = &parser->scanner;
    struct sf_nir_printed_edges *edges = &sf_vec_last(&parser->edges);

    expect_end(parser);
    if (!sf_nir_begins(parser->comment, "preds:") && !sf_nir_begins(parser->comment, "succs:"))
        return;
    scan(parser, parser->comment);
    if (sf_ir_scan_word(scanner, "preds:")) {
        edges->has_predecessors = true;
        while (sf_ir_scan_peek(scanner) == 'b')
            sf_vec_push(parser->scratch, &edges->predecessors, sf_nir_parse_name(parser, 'b', false));
        sf_ir_scan_char(scanner, ',');
    }
    if (sf_ir_scan_word(scanner, "succs:")) {
        edges->block->nir->successors_line = scanner->line_number;
        for (unsigned i = 0; i < 2; i++)
            edges->successors[i] = sf_ir_scan_peek(scanner) ? sf_nir_parse_name(parser, 'b', false) : NULL;
    }
}

static void open_block(struct sf_nir_parser *parser, enum sf_ir_divergence divergence)
{
    parser->block = sf_nir_parse_name(parser, 'b', true);
    parser->block->line = parser->scanner.line_number;
    parser->block->nir->divergence = divergence;
    sf_ir_expect_char(&parser->scanner, ':');
    sf_ir_node_insert(parser->list, NULL, parser->block);
    sf_vec_push(parser->scratch, &parser->edges, (struct sf_nir_printed_edges){parser->block});
    parse_edges(parser);
}

static void open_construct(struct sf_nir_parser *parser, enum sf_ir_node_kind kind, enum sf_ir_divergence divergence)
{
    struct sf_ir_node *node = new_node(parser, kind);
    struct sf_bytes hint = parser->comment;

    if (++parser->depth > SF_IR_MAX_DEPTH)
        sf_ir_scan_fail(&parser->scanner, "less deeply nested control flow");
    node->line = parser->scanner.line_number;
    node->nir->divergence = divergence;
    if (kind == SF_IR_IF)
        sf_nir_parse_src(parser, &node->condition);

    /* The brace follows a hint, inside its comment. */
    if (!sf_ir_scan_peek(&parser->scanner) && sf_nir_ends(hint, sf_bytes_of("{")))
        node->nir->hint = sf_nir_keep(parser, sf_nir_trimmed((struct sf_bytes){hint.data, hint.size - 1}));
    else
        sf_ir_expect_char(&parser->scanner, '{');
    sf_ir_node_insert(parser->list, NULL, node);
    parser->list = &node->lists[0];
    parser->block = NULL;
}

/* The end block is printed last, like any other. */
static void close_body(struct sf_nir_parser *parser)
{
    struct sf_ir_body *body = parser->function->body;
    struct sf_ir_node *end = parser->block;
    bool has_goto = false, has_construct = false;

    if (!end || end->nir->successors_line || sf_vec_last(&parser->edges).has_predecessors) {
        sf_ir_scan_fail(&parser->scanner, "the function's end block, such as `block b9:`, before its last brace");
        return;
    }
    sf_ir_node_remove(end);
    body->end_block = end;
    sf_ir_for_nodes (node, body) {
        has_goto |= sf_nir_is_goto(node->last);
        has_construct |= node->kind != SF_IR_BLOCK;
    }
    parser->function->nir->is_unstructured = has_goto && !has_construct;
    parser->list = NULL;
}

static void close_list(struct sf_nir_parser *parser)
{
    struct sf_ir_scanner *scanner = &parser->scanner;
    struct sf_ir_node *owner = parser->list->owner;
    bool is_first = owner && parser->list == &owner->lists[0];

    if (!owner) {
        close_body(parser);
    } else if (is_first && sf_ir_scan_word(scanner, owner->kind == SF_IR_IF ? "else" : "continue")) {
        sf_ir_expect_char(scanner, '{');
        parser->list = &owner->lists[1];
    } else {
        if (is_first && owner->kind == SF_IR_IF)
            sf_ir_scan_fail(scanner, "`else {`");
        if (!is_first && owner->kind == SF_IR_LOOP && !parser->list->first)
            sf_ir_scan_fail(scanner, "a block in the continue construct");
        parser->list = owner->list;
        parser->depth--;
    }
    parser->block = NULL;
}

/* A print that is made for a debugger calls `%12` by the name `ssa_12`. */
static struct sf_bytes with_percent_signs(struct sf_nir_parser *parser, struct sf_bytes code)
{
    struct sf_text text = {.arena = parser->scratch};

    if (sf_bytes_find(code, "%") || !sf_bytes_find(code, "ssa_"))
        return code;
    for (size_t i = 0; i < code.size; i++) {
        struct sf_bytes rest = {code.data + i, code.size - i};
        bool is_value = i && strchr(" ()*&[", code.data[i - 1]) && sf_nir_begins(rest, "ssa_") && rest.size > 4 &&
                        isdigit(rest.data[4]);

        sf_text_char(&text, (char)(is_value ? '%' : code.data[i]));
        i += is_value ? 3 : 0;
    }
    return sf_text_bytes(&text);
}

static void parse_body_line(struct sf_nir_parser *parser, struct sf_bytes text)
{
    static const char *const marks[] = {"con", "div", NULL};
    struct sf_ir_scanner *scanner = &parser->scanner;

    /* A build with Mesa's own validator adds its complaints to the print. */
    text = sf_nir_before(text, "error: ");

    struct sf_bytes code = sf_nir_before(text, "//");

    parser->comment = sf_nir_trimmed(sf_nir_span(text.data + SF_MIN(code.size + 2, text.size), text.data + text.size));
    scan(parser, with_percent_signs(parser, code));

    enum sf_ir_divergence divergence = SF_IR_UNIFORM + sf_ir_scan_one_of(scanner, marks);

    parser->function->nir->has_divergence |= divergence != SF_IR_UNMARKED;
    if (sf_nir_begins(code, "block block_") || sf_nir_begins(code, "decl_reg ")) {
        refuse(parser, "this is NIR in the syntax of Mesa 23.1 and older, which shadefray does not read; print it with "
                       "a newer Mesa");
    } else if (!code.size) {
        if (parser->block)
            parse_edges(parser);
    } else if (sf_ir_scan_word(scanner, "block")) {
        open_block(parser, divergence);
    } else if (sf_ir_scan_word(scanner, "if")) {
        open_construct(parser, SF_IR_IF, divergence);
    } else if (sf_ir_scan_word(scanner, "loop")) {
        open_construct(parser, SF_IR_LOOP, divergence);
    } else if (sf_ir_scan_char(scanner, '}')) {
        close_list(parser);
    } else if (sf_ir_scan_word(scanner, "preamble")) {
        parser->function->nir->preamble = sf_nir_keep(parser, sf_nir_rest(parser));
        return;
    } else if (sf_nir_ends(text, sf_bytes_of("{")) || sf_nir_begins(text, "decl_function ")) {
        sf_ir_scan_fail(scanner, "an instruction, an if, a loop or `}`");
    } else if (parser->block) {
        sf_nir_parse_instr(parser, divergence);
    } else {
        sf_ir_scan_fail(scanner, "a block such as `block b0:`");
    }
    expect_end(parser);
}

/* A call does not show where a name with spaces ends, so the first word stands for it. */
static uint64_t function_key(struct sf_bytes text)
{
    return sf_hash(sf_nir_before(sf_nir_trimmed(text), " "));
}

static void add_function(struct sf_nir_parser *parser, struct sf_bytes name)
{
    struct sf_ir_shader *shader = parser->shader;
    struct sf_ir_function *function = parser->function = SF_NEW(shader->arena, struct sf_ir_function);
    uint64_t *entry = sf_map_slot(parser->scratch, &parser->names, function_key(name));

    function->index = shader->function_limit++;
    function->line = parser->scanner.line_number;
    function->name = sf_nir_keep(parser, name);
    function->nir = SF_NEW(shader->arena, struct sf_nir_function);
    sf_vec_push(shader->arena, &shader->functions, function);
    sf_vec_push(parser->scratch, &parser->objects, function);
    *entry = *entry ? TAKEN : parser->objects.count;
}

/* `name (32, 32x4 colour) (entrypoint)`. Mesa 24 gives only a count, as `(2 params)`. */
static void parse_declaration(struct sf_nir_parser *parser, struct sf_bytes text)
{
    struct sf_ir_scanner *scanner = &parser->scanner;
    struct sf_bytes name = sf_nir_before(sf_nir_rest(parser), " (");

    add_function(parser, name);
    parser->function->nir->declaration = sf_nir_keep(parser, text);
    scan(parser, sf_nir_before(sf_nir_span(name.data + name.size, scanner->end), ")"));
    parser->function->nir->shows_params =
        !sf_nir_ends(sf_nir_rest(parser), sf_bytes_of(" params")) && sf_ir_scan_char(scanner, '(');
    while (parser->function->nir->shows_params && sf_ir_scan_sees_number(scanner, 0)) {
        uint8_t bit_size, components;

        sf_ir_expect_shape(scanner, &bit_size, &components);
        sf_vec_push(parser->shader->arena, &parser->function->param_types,
                    sf_ir_vector_type(&parser->shader->types, SF_IR_UINT, bit_size, components));
        scanner->at += sf_nir_before(sf_nir_rest(parser), ",").size;
        sf_ir_scan_char(scanner, ',');
    }
}

static void open_body(struct sf_nir_parser *parser)
{
    struct sf_bytes name = sf_nir_rest(parser);

    if (!sf_nir_ends(name, sf_bytes_of("{"))) {
        sf_ir_scan_fail(&parser->scanner, "a function's name and `{`");
        return;
    }
    name = sf_nir_trimmed((struct sf_bytes){name.data, name.size - 1});
    if (!parser->function || parser->function->body)
        add_function(parser, name);
    parser->function->body = SF_NEW(parser->shader->arena, struct sf_ir_body);
    parser->function->body->function = parser->function;
    parser->list = &parser->function->body->nodes;
    parser->numbers = (struct sf_map){0};
}

static void add_header_line(struct sf_nir_parser *parser, struct sf_bytes text)
{
    sf_vec_push(parser->shader->arena, &parser->shader->nir->header, sf_nir_keep(parser, text));
    parser->shader->nir->marks_may_be_stale |= sf_nir_begins(text, "divergence_analysis_run:");
}

static void parse_line(struct sf_nir_parser *parser, struct sf_bytes text)
{
    scan(parser, text);
    if (memchr(text.data, '\0', text.size))
        sf_ir_scan_fail(&parser->scanner, "text with no NUL byte");
    else if (sf_ir_scan_word(&parser->scanner, "decl_var"))
        sf_nir_declare_variable(parser, text);
    else if (parser->list)
        parse_body_line(parser, text);
    else if (sf_ir_scan_word(&parser->scanner, "decl_function"))
        parse_declaration(parser, text);
    else if (sf_ir_scan_word(&parser->scanner, "impl"))
        open_body(parser);
    else if (text.size && !parser->function)
        add_header_line(parser, text);
}

static void resolve_calls(struct sf_nir_parser *parser)
{
    sf_vec_for (call, &parser->calls) {
        uint64_t found = sf_map_get(&parser->names, function_key(sf_bytes_of((*call)->nir->pieces[0])));

        /* Where the callee cannot be told, the call is left unchecked, as an instruction of unknown kind. */
        if (found == TAKEN || (!found && !parser->shader->nir->header.count))
            (*call)->kind = SF_IR_INTRINSIC;
        else if (found)
            (*call)->callee = parser->objects.data[found - 1];
    }
}

static bool has_edge(struct sf_ir_node *const *successors, const struct sf_ir_node *to)
{
    return successors && (successors[0] == to || successors[1] == to);
}

/* An edge whose successor is misprinted may be listed either way, so that one fault gives one error. */
static void compare_predecessors(struct sf_nir_parser *parser, const struct sf_nir_printed_edges *edges)
{
    struct sf_ir_node *block = edges->block;
    struct sf_map listed = {0};

    sf_vec_for (from, &edges->predecessors) {
        if (sf_map_add(parser->scratch, &listed, (uintptr_t)*from) && !has_edge((*from)->successors, block) &&
            !has_edge((*from)->stated_successors, block))
            sf_vec_push(parser->shader->arena, &block->nir->extra_predecessors, *from);
    }
    sf_vec_for (from, &block->predecessors) {
        if (!(*from)->stated_successors && sf_map_add(parser->scratch, &listed, (uintptr_t)*from))
            sf_vec_push(parser->shader->arena, &block->nir->missing_predecessors, *from);
    }
}

static void compare_edges(struct sf_nir_parser *parser)
{
    sf_vec_for (edges, &parser->edges) {
        struct sf_ir_node *block = edges->block;

        if (block->nir->successors_line && memcmp(block->successors, edges->successors, sizeof edges->successors) != 0)
            block->stated_successors = sf_copy(parser->shader->arena, edges->successors, sizeof edges->successors);
    }
    sf_vec_for (edges, &parser->edges) {
        if (edges->has_predecessors)
            compare_predecessors(parser, edges);
    }
}

struct sf_ir_shader *sf_nir_parse(struct sf_arena *arena, const struct sf_nir_print *print, struct sf_report *report)
{
    struct sf_arena scratch = {.heap = arena->heap};
    struct sf_ir_shader *shader = sf_ir_shader_create(arena, SF_IR_COMPUTE);
    struct sf_nir_parser parser = {{report, print->text, .line_number = print->first_line - 1}, {0}, shader, &scratch};
    struct sf_ir_scanner *scanner = &parser.scanner;

    shader->nir = SF_NEW(arena, struct sf_nir_shader);
    for (struct sf_bytes line; !scanner->failed && sf_next_line(&scanner->rest, &line);) {
        scanner->line = line;
        scanner->line_number++;
        parse_line(&parser, sf_nir_own_text(print, line));
    }
    scanner->at = scanner->end;
    if (parser.list)
        sf_ir_scan_fail(scanner, "`}`, but the print is cut short");
    if (!parser.edges.count)
        refuse(&parser, "this print of NIR holds no function body");
    if (!scanner->failed) {
        resolve_calls(&parser);
        sf_ir_link(shader);
        compare_edges(&parser);
    }
    sf_arena_reset(&scratch);
    return scanner->failed ? NULL : shader;
}
