/* Reads one instruction: `con 32x2 %3 = name sources`, where the mark and the value may be missing. */
#include <ctype.h>

#include "core/ir/nir/parser.h"

/* Unlike the scanner's own steps, this one may stop on a space. */
static void move_to(struct sf_nir_parser *parser, const uint8_t *place)
{
    if (!parser->scanner.failed)
        parser->scanner.at = place;
}

static void skip_to(struct sf_nir_parser *parser, const uint8_t *place)
{
    while (place < parser->scanner.end && (*place == ' ' || *place == '\t'))
        place++;
    move_to(parser, place);
}

static struct sf_bytes word_at(struct sf_bytes text, const char *also)
{
    size_t size = 0;

    while (size < text.size && (isalnum(text.data[size]) || (text.data[size] && strchr(also, text.data[size]))))
        size++;
    return (struct sf_bytes){text.data, size};
}

static struct sf_bytes take_word(struct sf_nir_parser *parser, const char *also)
{
    struct sf_bytes word = word_at(sf_nir_rest(parser), also);

    skip_to(parser, word.data + word.size);
    return word;
}

/* Of `(0x20)` or `(1.000000, nan)`, as opposed to `(coord)`. */
static bool sees_constant(struct sf_bytes text)
{
    static const char *const words[] = {"true", "false", "nan", "inf"};

    if (text.size < 2 || text.data[0] != '(')
        return false;

    struct sf_bytes word = word_at(sf_nir_span(text.data + 1, text.data + text.size), "_");

    for (size_t i = 0; i < SF_COUNT(words); i++) {
        if (sf_bytes_equal(word, sf_bytes_of(words[i])))
            return true;
    }
    return isdigit(text.data[1]) || text.data[1] == '-';
}

bool sf_nir_parse_src(struct sf_nir_parser *parser, struct sf_ir_src *src)
{
    struct sf_ir_instr *definition = sf_nir_parse_name(parser, '%', false);
    const char *debug_name = definition->nir ? definition->nir->debug_name : NULL;

    src->ssa = &definition->value;
    for (unsigned i = 0; i < SF_NIR_MAX_COMPONENTS; i++)
        src->swizzle[i] = i;
    if (debug_name && sf_nir_begins(sf_nir_rest(parser), debug_name))
        skip_to(parser, parser->scanner.at + strlen(debug_name));
    if (!sees_constant(sf_nir_rest(parser)))
        return false;

    struct sf_bytes constant = sf_nir_before(sf_nir_rest(parser), ")");

    move_to(parser, constant.data + constant.size);
    sf_ir_expect_char(&parser->scanner, ')');
    return memchr(constant.data, '.', constant.size) != NULL;
}

static struct sf_ir_src *add_src(struct sf_nir_parser *parser, struct sf_ir_instr *instr)
{
    struct sf_ir_src src = {0};

    if (sf_nir_parse_src(parser, &src) && parser->srcs.count < 32)
        instr->nir->float_sources |= 1u << parser->srcs.count;
    sf_vec_push(parser->scratch, &parser->srcs, src);
    return &sf_vec_last(&parser->srcs);
}

static void end_piece(struct sf_nir_parser *parser)
{
    sf_vec_push(parser->scratch, &parser->pieces,
                sf_nir_keep(parser, sf_nir_span(parser->piece_start, parser->scanner.at)));
}

/* Reads a source that stands between two pieces. */
static void cut_src(struct sf_nir_parser *parser, struct sf_ir_instr *instr)
{
    const uint8_t *start = parser->scanner.at;

    end_piece(parser);
    add_src(parser, instr);
    parser->piece_start = start + sf_nir_trimmed(sf_nir_span(start, parser->scanner.at)).size;
}

static void end_pieces(struct sf_nir_parser *parser)
{
    move_to(parser, parser->scanner.end);
    end_piece(parser);
}

/* A value in the rest is another instruction, whose line break was lost. */
static void end_without_sources(struct sf_nir_parser *parser)
{
    if (sf_bytes_find(sf_nir_rest(parser), "%"))
        sf_ir_scan_fail(&parser->scanner, "no further value on this line");
    end_pieces(parser);
}

/* For instructions whose other text has no percent sign. */
static void cut_every_src(struct sf_nir_parser *parser, struct sf_ir_instr *instr)
{
    for (const uint8_t *next; (next = sf_bytes_find(sf_nir_rest(parser), "%")) != NULL;) {
        move_to(parser, next);
        cut_src(parser, instr);
    }
    end_pieces(parser);
}

static void parse_swizzle(struct sf_nir_parser *parser, struct sf_ir_src *src)
{
    struct sf_bytes letters = word_at(sf_nir_rest(parser), "");
    bool sound = letters.size >= 1 && letters.size <= SF_NIR_MAX_COMPONENTS;

    memset(src->swizzle, 0, sizeof src->swizzle);
    for (size_t i = 0; sound && i < letters.size; i++) {
        const char *narrow = strchr("xyzw", letters.data[i]);

        src->swizzle[i] = narrow ? 4 - strlen(narrow) : letters.data[i] - (size_t)'a';
        sound = src->swizzle[i] < SF_NIR_MAX_COMPONENTS;
    }
    if (!sound) {
        sf_ir_scan_fail(&parser->scanner, "a swizzle of up to 16 letters, from xyzw or from a to p");
        return;
    }
    src->swizzle_length = letters.size;
    take_word(parser, "");
}

static void parse_alu(struct sf_nir_parser *parser, struct sf_ir_instr *instr)
{
    struct sf_ir_scanner *scanner = &parser->scanner;

    sf_vec_push(parser->scratch, &parser->pieces, sf_nir_keep(parser, take_word(parser, "!._")));
    for (bool more = sf_ir_scan_peek(scanner); more; more = sf_ir_scan_char(scanner, ',')) {
        struct sf_ir_src *src = add_src(parser, instr);

        if (sf_ir_scan_char(scanner, '.'))
            parse_swizzle(parser, src);
    }
    instr->nir->alu = sf_nir_find_alu_op(instr->nir->name, parser->srcs.count);
    instr->write_mask = sf_bit_mask(SF_MIN(instr->value.components, SF_NIR_MAX_COMPONENTS));
    for (uint32_t i = 0; i < parser->srcs.count; i++) {
        struct sf_ir_src *src = &parser->srcs.data[i];
        unsigned read = sf_nir_components_read(instr, i), whole = src->ssa->components;

        /* With no swizzle, all of a source is read. */
        if (!src->swizzle_length && read && whole > read && sf_nir_is_vector_size(whole))
            src->swizzle_length = whole;
        else if (src->swizzle_length == read)
            src->swizzle_length = 0;
    }
}

static void parse_intrinsic(struct sf_nir_parser *parser, struct sf_ir_instr *instr)
{
    struct sf_ir_scanner *scanner = &parser->scanner;

    if (sf_ir_scan_char(scanner, '(') && sf_ir_scan_peek(scanner) == '%') {
        do
            cut_src(parser, instr);
        while (sf_ir_scan_char(scanner, ','));
        sf_ir_expect_char(scanner, ')');
    }
    /* Each access to a register reads its declaration's indices again. */
    if (sf_nir_is_named(instr, "decl_reg") && sf_nir_rest(parser).size > 256)
        sf_ir_scan_fail(scanner, "a register's indices in at most 256 bytes");
    end_without_sources(parser);
    instr->nir->intrinsic =
        sf_nir_find_intrinsic(instr->nir->name, parser->srcs.count, instr->dest_kind == SF_IR_DEST_SSA);
}

/* The bits come first; other readings of them follow an equals sign. */
static void parse_constant(struct sf_nir_parser *parser, struct sf_ir_instr *instr)
{
    struct sf_ir_scanner *scanner = &parser->scanner;
    uint64_t values[SF_NIR_MAX_COMPONENTS];
    uint32_t count = 0;

    sf_ir_expect_char(scanner, '(');
    do {
        int truth = sf_ir_scan_one_of(scanner, (const char *const[]){"false", "true", NULL});

        values[count++] = truth >= 0 ? (uint64_t)truth : sf_ir_expect_number(scanner, UINT64_MAX);
    } while (count < SF_NIR_MAX_COMPONENTS && sf_ir_scan_char(scanner, ','));
    if (!sf_ir_scan_char(scanner, '='))
        sf_ir_expect_char(scanner, ')');
    end_without_sources(parser);
    instr->nir->constants = sf_copy(parser->shader->arena, values, count * sizeof *values);
    instr->nir->constant_count = count;
}

static void parse_phi(struct sf_nir_parser *parser, struct sf_ir_instr *instr)
{
    struct sf_ir_scanner *scanner = &parser->scanner;

    for (bool more = sf_ir_scan_peek(scanner); more; more = sf_ir_scan_char(scanner, ',')) {
        struct sf_ir_node *predecessor = sf_nir_parse_name(parser, 'b', false);

        sf_ir_expect_char(scanner, ':');
        add_src(parser, instr)->predecessor = predecessor;

        /* The debug name of a value that is defined further down. */
        if (sf_ir_scan_peek(scanner) == '.')
            move_to(parser, scanner->at + sf_nir_before(sf_nir_rest(parser), ",").size);
    }
    instr->nir->float_sources = 0; /* edits reorder the sources */
}

static void parse_goto(struct sf_nir_parser *parser, struct sf_ir_instr *instr)
{
    struct sf_ir_node **targets = instr->nir->targets;

    targets[0] = sf_nir_parse_name(parser, 'b', false);
    if (!sf_ir_scan_word(&parser->scanner, "if"))
        return;
    add_src(parser, instr);
    sf_ir_expect_one_of(&parser->scanner, (const char *const[]){"else", NULL}, "`else`");
    targets[1] = targets[0];
    targets[0] = sf_nir_parse_name(parser, 'b', false);
}

static void parse_call(struct sf_nir_parser *parser, struct sf_ir_instr *instr)
{
    move_to(parser, parser->scanner.at + sf_nir_before(sf_nir_rest(parser), " ").size);
    cut_every_src(parser, instr);
    sf_vec_push(parser->scratch, &parser->calls, instr);
}

/* Where ` (ssbo highp vec4)` starts, or NULL. A name before it may hold anything else. */
static const uint8_t *find_modes(struct sf_bytes text)
{
    const uint8_t *end = text.data + text.size;

    for (const uint8_t *at = text.data; (at = sf_bytes_find(sf_nir_span(at, end), " (")) != NULL; at++) {
        const uint8_t *after = at + 2 + word_at(sf_nir_span(at + 2, end), "_|").size;

        if (after < end && *after == ' ')
            return at;
    }
    return NULL;
}

/* Returns the type's name. */
static struct sf_bytes parse_modes_and_type(struct sf_nir_parser *parser, struct sf_ir_instr *instr)
{
    static const char *const precisions[] = {"highp", "mediump", "lowp", NULL};

    instr->nir->modes = sf_nir_keep(parser, take_word(parser, "_|"));
    sf_ir_scan_one_of(&parser->scanner, precisions);

    struct sf_bytes rest = sf_nir_rest(parser), type = {rest.data, 0};

    for (size_t depth = 0; type.size < rest.size && (depth || rest.data[type.size] != ')'); type.size++)
        depth = depth + (rest.data[type.size] == '(') - (rest.data[type.size] == ')');
    instr->nir->type = sf_nir_named_type(parser->shader, type);
    return type;
}

/* `&name`, `&%1->member`, `&(*%1)[%2]` or `(type *)%1`. A constant index is shown as a number, and so is no source. */
static void parse_deref(struct sf_nir_parser *parser, struct sf_ir_instr *instr)
{
    struct sf_ir_scanner *scanner = &parser->scanner;
    bool is_variable = sf_nir_is_named(instr, "deref_var");

    if (sf_nir_is_named(instr, "deref_cast")) {
        move_to(parser, scanner->at + sf_nir_before(sf_nir_rest(parser), "*)%").size);
        sf_ir_expect_char(scanner, '*');
        sf_ir_expect_char(scanner, ')');
        cut_src(parser, instr);
    } else {
        sf_ir_expect_char(scanner, '&');
        if (!is_variable && sf_ir_scan_char(scanner, '('))
            sf_ir_expect_char(scanner, '*');
        if (!is_variable)
            cut_src(parser, instr);
        if (!is_variable && sf_ir_scan_char(scanner, ')') && sf_ir_scan_char(scanner, '[') &&
            sf_ir_scan_peek(scanner) == '%')
            cut_src(parser, instr);
    }

    const uint8_t *start = is_variable ? scanner->at : parser->piece_start;
    const uint8_t *modes = find_modes(sf_nir_span(start, scanner->end));

    if (!modes || scanner->failed) {
        sf_ir_scan_fail(scanner, "a deref's mode and type in brackets");
        return;
    }
    move_to(parser, modes + 2);

    struct sf_bytes type = parse_modes_and_type(parser, instr);

    if (is_variable)
        sf_nir_find_variable(parser, instr, sf_nir_span(start, modes), type);
    skip_to(parser, type.data + type.size);
    end_without_sources(parser);
    instr->nir->comment = NULL; /* it repeats the chain, with numbers that edits would outdate */
}

static void parse_nothing(struct sf_nir_parser *parser, struct sf_ir_instr *instr)
{
    (void)instr;
    end_piece(parser);
}

static const struct form {
    const char *name;
    enum sf_ir_instr_kind kind;
    void (*parse)(struct sf_nir_parser *parser, struct sf_ir_instr *instr);
    enum sf_ir_jump jump;
} forms[] = {
    {"load_const", SF_IR_CONST, parse_constant},
    {"undefined", SF_IR_UNDEF, parse_nothing},
    {"phi", SF_IR_PHI, parse_phi},
    {"deref_var", SF_IR_DEREF, parse_deref},
    {"deref_array", SF_IR_DEREF, parse_deref},
    {"deref_ptr_as_array", SF_IR_DEREF, parse_deref},
    {"deref_struct", SF_IR_DEREF, parse_deref},
    {"deref_cast", SF_IR_DEREF, parse_deref},
    {"call", SF_IR_CALL, parse_call},
    {"break", SF_IR_JUMP, parse_nothing, SF_IR_BREAK},
    {"continue", SF_IR_JUMP, parse_nothing, SF_IR_CONTINUE},
    {"return", SF_IR_JUMP, parse_nothing, SF_IR_RETURN},
    /* These end the whole shader, but lead to the end block just as a return does. */
    {"halt", SF_IR_JUMP, parse_nothing, SF_IR_RETURN},
    {"abort", SF_IR_JUMP, parse_nothing, SF_IR_RETURN},
    {"goto", SF_IR_JUMP, parse_goto, SF_IR_GOTO},
};

static struct form form_of(const struct sf_ir_instr *instr, char sigil)
{
    if (sigil == '@')
        return (struct form){NULL, SF_IR_INTRINSIC, parse_intrinsic};
    if (sigil == '(')
        return (struct form){NULL, SF_IR_TEX, cut_every_src};
    for (size_t i = 0; i < SF_COUNT(forms); i++) {
        if (sf_nir_is_named(instr, forms[i].name))
            return forms[i];
    }
    /* An unknown kind of instruction passes for an unknown intrinsic. */
    if (instr->dest_kind == SF_IR_DEST_NONE && !sf_nir_find_alu_op(instr->nir->name, 0))
        return (struct form){NULL, SF_IR_INTRINSIC, cut_every_src};
    return (struct form){NULL, SF_IR_ALU, parse_alu};
}

static struct sf_ir_instr *parse_value(struct sf_nir_parser *parser, struct sf_nir_instr *nir)
{
    struct sf_ir_scanner *scanner = &parser->scanner;
    struct sf_bytes shape = word_at(sf_nir_rest(parser), "?");
    uint8_t bit_size, components = 0;

    /* Mesa's own sign for a count that no vector may have. */
    if (sf_nir_ends(shape, sf_bytes_of("x??"))) {
        bit_size = (uint8_t)sf_ir_expect_number(scanner, UINT8_MAX);
        take_word(parser, "?");
    } else {
        sf_ir_expect_shape(scanner, &bit_size, &components);
    }

    struct sf_ir_instr *instr = sf_nir_parse_name(parser, '%', true);

    if (sf_ir_scan_peek(scanner) == '.') {
        struct sf_bytes name = sf_nir_before(sf_nir_rest(parser), " = ");

        nir->debug_name = sf_nir_keep(parser, name);
        skip_to(parser, name.data + name.size);
    }
    sf_ir_expect_char(scanner, '=');
    instr->dest_kind = SF_IR_DEST_SSA;
    instr->value.bit_size = bit_size;
    instr->value.components = components;
    return instr;
}

/* The `(float32)` before a texture operation. */
static const struct sf_ir_type *parse_texel_type(struct sf_nir_parser *parser)
{
    static const char *const bases[] = {"", "int", "uint", "float", "bool"};

    for (unsigned base = SF_IR_INT; base < SF_COUNT(bases); base++) {
        if (!sf_nir_begins(sf_nir_rest(parser), bases[base]))
            continue;
        move_to(parser, parser->scanner.at + strlen(bases[base]));

        unsigned bit_size = (unsigned)sf_ir_expect_number(&parser->scanner, 64);

        sf_ir_expect_char(&parser->scanner, ')');
        return sf_ir_intern_type(&parser->shader->types, (struct sf_ir_type){SF_IR_TYPE_VECTOR, .length = 1,
                                                                             .base = base, .bit_size = bit_size});
    }
    sf_ir_scan_fail(&parser->scanner, "a type such as `float32`");
    return NULL;
}

void sf_nir_parse_instr(struct sf_nir_parser *parser, enum sf_ir_divergence divergence)
{
    struct sf_ir_scanner *scanner = &parser->scanner;
    struct sf_arena *arena = parser->shader->arena;
    struct sf_nir_instr *nir = SF_NEW(arena, struct sf_nir_instr);
    struct sf_ir_instr *instr =
        sf_ir_scan_sees_number(scanner, 0) || divergence ? parse_value(parser, nir) : SF_NEW(arena, struct sf_ir_instr);
    char sigil = (char)sf_ir_scan_peek(scanner);

    if (!sf_ir_scan_char(scanner, '@') && sf_ir_scan_char(scanner, '('))
        nir->type = parse_texel_type(parser);

    struct sf_bytes name = word_at(sf_nir_rest(parser), "_");

    if (!name.size || isdigit(name.data[0]))
        sf_ir_scan_fail(scanner, "an operation");
    nir->name = sf_nir_keep(parser, name);
    nir->is_intrinsic = sigil == '@';
    nir->comment = parser->comment.size ? sf_nir_keep(parser, parser->comment) : NULL;
    instr->nir = nir;
    instr->line = scanner->line_number;
    instr->value.divergence = divergence;
    parser->srcs.count = parser->pieces.count = 0;
    parser->piece_start = name.data + name.size;
    take_word(parser, "_");

    struct form form = form_of(instr, sigil);

    instr->kind = form.kind;
    instr->op = form.jump;
    form.parse(parser, instr);
    instr->src_count = parser->srcs.count;
    if (instr->src_count)
        instr->srcs = sf_copy(arena, parser->srcs.data, instr->src_count * sizeof *instr->srcs);
    if (parser->pieces.count)
        nir->pieces = sf_copy(arena, parser->pieces.data, parser->pieces.count * sizeof *nir->pieces);
    sf_ir_instr_insert(parser->block, NULL, instr);
}
