/* Reads instructions and their operands. */
#include "core/ir/text/parser.h"

/* Reads what follows `[`, up to any indirect, and returns the place for that. */
static struct sf_ir_src *parse_offset(struct sf_ir_parser *parser, uint32_t *offset)
{
    if (sf_ir_scan_sees_number(&parser->scanner, 0)) {
        *offset = (uint32_t)sf_ir_expect_number(&parser->scanner, UINT32_MAX);
        if (!sf_ir_scan_char(&parser->scanner, '+'))
            return NULL;
    }
    return SF_NEW(parser->shader->arena, struct sf_ir_src);
}

void sf_ir_parse_src(struct sf_ir_parser *parser, struct sf_ir_src *src)
{
    struct sf_ir_scanner *scanner = &parser->scanner;
    size_t open_brackets = 0;

    for (; src; src = src->indirect) {
        *src = sf_ir_ssa_src(NULL);
        if (sf_ir_scan_peek(scanner) == '%')
            src->ssa = &((struct sf_ir_instr *)sf_ir_parse_name(parser, '%', false))->value;
        else if (sf_ir_scan_sees_number(scanner, 'r'))
            src->reg = sf_ir_parse_name(parser, 'r', false);
        else if (!sf_ir_scan_word(scanner, "null"))
            sf_ir_scan_fail(scanner, "a value or a register");
        src->damage = sf_ir_parse_damage(parser);
        if (src->reg && sf_ir_scan_char(scanner, '[')) {
            open_brackets++;
            src->indirect = parse_offset(parser, &src->offset);
        }
    }
    while (open_brackets-- > 0)
        sf_ir_expect_char(scanner, ']');
}

static void parse_swizzle(struct sf_ir_scanner *scanner, struct sf_ir_src *src)
{
    static const char letters[] = SF_IR_SWIZZLE_LETTERS;

    for (unsigned i = 0; i < SF_IR_MAX_COMPONENTS; i++) {
        const char *letter = memchr(letters, sf_ir_scan_peek(scanner), sizeof letters - 1);
        const uint8_t *next = scanner->at + 1;

        if (!letter) {
            if (i == 0)
                sf_ir_scan_fail(scanner, "a swizzle");
            return;
        }
        src->swizzle[i] = (uint8_t)(letter - letters);
        sf_ir_scan_char(scanner, *letter);
        /* A space ends it, or `write_mask` would lose its first letter. */
        if (scanner->at != next)
            return;
    }
}

static const struct sf_ir_type *parse_stated_type(struct sf_ir_parser *parser)
{
    if (!sf_ir_scan_char(&parser->scanner, '<'))
        return &parser->implied_type;

    const struct sf_ir_type *type = sf_ir_parse_type(parser);

    sf_ir_expect_char(&parser->scanner, '>');
    return type;
}

static struct sf_ir_deref parse_deref(struct sf_ir_parser *parser)
{
    struct sf_ir_scanner *scanner = &parser->scanner;
    struct sf_ir_deref deref = {0};
    SF_VEC(struct sf_ir_step) steps = {0};

    if (!sf_ir_scan_word(scanner, "@null"))
        deref.variable = sf_ir_parse_name(parser, '@', false);
    deref.root_type = parse_stated_type(parser);
    deref.damage = sf_ir_parse_damage(parser);
    for (;;) {
        struct sf_ir_step step = {SF_IR_STEP_ELEMENT};

        if (sf_ir_scan_char(scanner, '.')) {
            step.kind = SF_IR_STEP_MEMBER;
            step.index = (uint32_t)sf_ir_expect_number(scanner, UINT32_MAX);
        } else if (sf_ir_scan_char(scanner, '[')) {
            step.indirect = parse_offset(parser, &step.index);
            sf_ir_parse_src(parser, step.indirect);
            sf_ir_expect_char(scanner, ']');
        } else {
            break;
        }
        step.type = parse_stated_type(parser);
        step.damage = sf_ir_parse_damage(parser);
        sf_vec_push(parser->shader->arena, &steps, step);
    }
    deref.steps = steps.data;
    deref.step_count = steps.count;
    return deref;
}

static struct sf_ir_src parse_operand(struct sf_ir_parser *parser, const struct sf_ir_instr *instr)
{
    struct sf_ir_scanner *scanner = &parser->scanner;
    struct sf_ir_node *predecessor = instr->kind == SF_IR_PHI ? sf_ir_parse_block_name(parser) : NULL;
    unsigned role = instr->kind == SF_IR_TEX ? sf_ir_expect_one_of(scanner, sf_ir_role_words, "a source's role") : 0;
    struct sf_ir_src src;

    if (instr->kind == SF_IR_PHI || instr->kind == SF_IR_TEX)
        sf_ir_expect_char(scanner, ':');
    sf_ir_parse_src(parser, &src);
    src.predecessor = predecessor;
    src.role = role;
    if (instr->kind == SF_IR_ALU && sf_ir_scan_char(scanner, '.'))
        parse_swizzle(scanner, &src);
    return src;
}

static bool sees_operand(const struct sf_ir_scanner *scanner, const struct sf_ir_instr *instr)
{
    uint8_t next = sf_ir_scan_peek(scanner);

    if (instr->kind == SF_IR_PHI || instr->kind == SF_IR_TEX)
        return next != 0;
    return next == '%' || next == '@' || next == 'n' || sf_ir_scan_sees_number(scanner, 'r');
}

static void parse_operands(struct sf_ir_parser *parser, struct sf_ir_instr *instr)
{
    struct sf_ir_scanner *scanner = &parser->scanner;
    struct sf_ir_src usual_srcs[SF_IR_MAX_SOURCES];
    struct sf_ir_deref usual_derefs[2];
    SF_VEC(struct sf_ir_src) srcs = {usual_srcs, 0, SF_COUNT(usual_srcs)};
    SF_VEC(struct sf_ir_deref) derefs = {usual_derefs, 0, SF_COUNT(usual_derefs)};

    for (bool more = sees_operand(scanner, instr); more; more = sf_ir_scan_char(scanner, ',')) {
        if (sf_ir_scan_peek(scanner) == '@' || instr->kind == SF_IR_CALL)
            sf_vec_push(parser->scratch, &derefs, parse_deref(parser));
        else
            sf_vec_push(parser->scratch, &srcs, parse_operand(parser, instr));
    }
    if (instr->kind == SF_IR_CALL && sf_ir_scan_arrow(scanner)) {
        instr->has_result = true;
        sf_vec_push(parser->scratch, &derefs, parse_deref(parser));
    }
    instr->src_count = srcs.count;
    instr->deref_count = derefs.count;
    if (srcs.count)
        instr->srcs = sf_copy(parser->shader->arena, srcs.data, srcs.count * sizeof *srcs.data);
    if (derefs.count)
        instr->derefs = sf_copy(parser->shader->arena, derefs.data, derefs.count * sizeof *derefs.data);
}

static bool scan_opcode_of_kind(struct sf_ir_scanner *scanner, enum sf_ir_instr_kind kind, uint16_t *op)
{
    const char *name;

    for (*op = 0; (name = sf_ir_opcode_name(kind, *op)) != NULL; (*op)++) {
        if (sf_ir_scan_word(scanner, name))
            return true;
    }
    return false;
}

static uint64_t hash_next_word(const struct sf_ir_scanner *scanner)
{
    const uint8_t *end = scanner->at;

    while (end < scanner->end && *end >= '0')
        end++;
    return sf_hash((struct sf_bytes){scanner->at, (size_t)(end - scanner->at)});
}

static void parse_opcode(struct sf_ir_parser *parser, struct sf_ir_instr *instr)
{
    struct sf_ir_scanner *scanner = &parser->scanner;
    uint64_t *seen = sf_map_slot(parser->scratch, &parser->opcodes, hash_next_word(scanner));

    instr->kind = (uint8_t)((*seen >> 32) - 1);
    instr->op = (uint16_t)*seen;
    if (*seen && sf_ir_scan_word(scanner, sf_ir_opcode_name(instr->kind, instr->op)))
        return;
    for (instr->kind = 0; instr->kind < SF_IR_INSTR_KIND_COUNT; instr->kind++) {
        if (scan_opcode_of_kind(scanner, instr->kind, &instr->op)) {
            *seen = sf_pair(instr->kind + 1, instr->op);
            return;
        }
    }
    instr->kind = sf_ir_expect_one_of(scanner, sf_ir_kind_words, "an operation");
    sf_ir_expect_char(scanner, '(');
    instr->op = (uint16_t)sf_ir_expect_number(scanner, UINT16_MAX);
    sf_ir_expect_char(scanner, ')');
}

static uint32_t parse_index_value(struct sf_ir_scanner *scanner, enum sf_ir_index index)
{
    uint16_t op;

    sf_ir_expect_char(scanner, '=');
    if (index == SF_IR_INDEX_ATOMIC && !sf_ir_scan_sees_number(scanner, 0))
        return sf_ir_expect_one_of(scanner, sf_ir_atomic_words, "an atomic operation");
    if (index == SF_IR_INDEX_COMBINE && scan_opcode_of_kind(scanner, SF_IR_ALU, &op))
        return op;
    return (uint32_t)sf_ir_expect_number(scanner, UINT32_MAX);
}

static void parse_settings(struct sf_ir_scanner *scanner, struct sf_ir_unfinished *unfinished)
{
    struct sf_ir_instr *instr = unfinished->instr;

    if (instr->kind == SF_IR_ALU && sf_ir_scan_word(scanner, "write_mask")) {
        instr->write_mask = (uint8_t)sf_ir_expect_setting(scanner, UINT8_MAX);
        unfinished->has_write_mask = true;
    }
    while (instr->kind == SF_IR_INTRINSIC && sf_ir_scan_peek(scanner)) {
        if (sf_ir_scan_word(scanner, "components")) {
            instr->components = (uint8_t)sf_ir_expect_setting(scanner, UINT8_MAX);
            unfinished->has_components = true;
            continue;
        }

        const uint8_t *start = scanner->at;
        int index = sf_ir_scan_one_of(scanner, sf_ir_index_words);

        if (index < 0 || (instr->op < SF_IR_INTRINSIC_COUNT && !(sf_ir_intrinsics[instr->op].indices >> index & 1))) {
            scanner->at = start;
            sf_ir_scan_fail(scanner, "a setting of this intrinsic");
            return;
        }
        instr->indices[index] = parse_index_value(scanner, index);
        unfinished->has_write_mask |= index == SF_IR_INDEX_WRITE_MASK;
    }
}

static struct sf_ir_instr *parse_destination(struct sf_ir_parser *parser)
{
    struct sf_ir_scanner *scanner = &parser->scanner;
    bool defines = sf_ir_scan_peek(scanner) == '%';
    struct sf_ir_instr *instr =
        defines ? sf_ir_parse_name(parser, '%', true) : SF_NEW(parser->shader->arena, struct sf_ir_instr);

    if (defines) {
        instr->dest_kind = SF_IR_DEST_SSA;
        sf_ir_expect_char(scanner, ':');
        sf_ir_expect_shape(scanner, &instr->value.bit_size, &instr->value.components);
        instr->value.damage = sf_ir_parse_damage(parser);
    } else if (sf_ir_scan_peek(scanner) == 'n' || sf_ir_scan_sees_number(scanner, 'r')) {
        instr->dest_kind = SF_IR_DEST_REGISTER;
        instr->dest_reg = SF_NEW(parser->shader->arena, struct sf_ir_src);
        sf_ir_parse_src(parser, instr->dest_reg);
    }
    if (instr->dest_kind != SF_IR_DEST_NONE)
        sf_ir_expect_char(scanner, '=');
    return instr;
}

static void parse_constant(struct sf_ir_scanner *scanner, struct sf_ir_instr *instr)
{
    bool sized = instr->dest_kind == SF_IR_DEST_SSA && sf_ir_is_bit_size(instr->value.bit_size);
    unsigned count = 0;

    for (bool more = sf_ir_scan_sees_number(scanner, 0); more;
         more = count < SF_IR_MAX_COMPONENTS && sf_ir_scan_char(scanner, ','))
        instr->constant[count++] = sf_ir_expect_number(scanner, sf_bit_mask(sized ? instr->value.bit_size : 64));
    if (instr->dest_kind == SF_IR_DEST_SSA && count != SF_MIN(instr->value.components, SF_IR_MAX_COMPONENTS))
        sf_ir_scan_fail(scanner, "a number for each component");
}

void sf_ir_parse_instr(struct sf_ir_parser *parser)
{
    struct sf_ir_scanner *scanner = &parser->scanner;
    struct sf_ir_instr *instr = parse_destination(parser);
    struct sf_ir_unfinished unfinished = {instr};

    instr->line = scanner->line_number;
    parse_opcode(parser, instr);
    while (instr->kind == SF_IR_ALU && sf_ir_scan_char(scanner, '.'))
        instr->flags |= 1u << sf_ir_expect_one_of(scanner, sf_ir_alu_flag_words, "a modifier");
    instr->damage = sf_ir_parse_damage(parser);
    if (instr->kind == SF_IR_CALL && !sf_ir_scan_word(scanner, "null"))
        instr->callee = sf_ir_parse_name(parser, 'f', false);
    else if (instr->kind == SF_IR_CONST)
        parse_constant(scanner, instr);
    parse_operands(parser, instr);
    parse_settings(scanner, &unfinished);
    sf_ir_instr_insert(parser->block, NULL, instr);
    sf_vec_push(parser->scratch, &parser->unfinished, unfinished);
}

static void finish_deref(const struct sf_ir_parser *parser, struct sf_ir_deref *deref)
{
    if (deref->root_type == &parser->implied_type)
        deref->root_type = deref->variable ? deref->variable->type : NULL;
    for (uint32_t i = 0; i < deref->step_count; i++) {
        struct sf_ir_step *step = &deref->steps[i];

        if (step->type == &parser->implied_type)
            step->type = sf_ir_implied_step_type(i ? step[-1].type : deref->root_type, step);
    }
}

void sf_ir_finish_instrs(struct sf_ir_parser *parser)
{
    sf_vec_for (unfinished, &parser->unfinished) {
        struct sf_ir_instr *instr = unfinished->instr;

        for (uint32_t i = 0; i < instr->deref_count; i++)
            finish_deref(parser, &instr->derefs[i]);
        if (!unfinished->has_components)
            instr->components = sf_ir_implied_components(instr);
        if (!unfinished->has_write_mask && instr->kind == SF_IR_ALU)
            instr->write_mask = sf_ir_implied_write_mask(instr);
        else if (!unfinished->has_write_mask && instr->kind == SF_IR_INTRINSIC)
            instr->indices[SF_IR_INDEX_WRITE_MASK] = sf_ir_implied_write_mask(instr);
    }
}
