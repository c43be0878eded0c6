/* Reads declarations and control flow. */
#include "core/ir/text.h"
#include "core/ir/text/parser.h"

/* Marks an entry of `names` whose declaration has been read. */
#define DECLARED ((uint64_t)1 << 32)

static void *new_object(struct sf_ir_shader *shader, char prefix, uint32_t index)
{
    if (prefix == '%') {
        struct sf_ir_instr *instr = SF_NEW(shader->arena, struct sf_ir_instr);

        instr->value = (struct sf_ir_value){index, .parent = instr};
        shader->value_limit = SF_MAX(shader->value_limit, index + 1);
        return instr;
    }
    if (prefix == 'r') {
        struct sf_ir_register *reg = SF_NEW(shader->arena, struct sf_ir_register);

        reg->index = index;
        shader->register_limit = SF_MAX(shader->register_limit, index + 1);
        return reg;
    }
    if (prefix == '@') {
        struct sf_ir_variable *variable = sf_ir_variable_new(shader, 0, NULL);

        variable->index = index;
        shader->variable_limit = SF_MAX(shader->variable_limit - 1, index + 1);
        return variable;
    }
    if (prefix == 'b') {
        struct sf_ir_node *block = sf_ir_node_new(shader, SF_IR_BLOCK);

        block->index = index;
        shader->block_limit = SF_MAX(shader->block_limit - 1, index + 1);
        return block;
    }

    struct sf_ir_function *function = SF_NEW(shader->arena, struct sf_ir_function);

    function->index = index;
    shader->function_limit = SF_MAX(shader->function_limit, index + 1);
    return function;
}

void *sf_ir_parse_name(struct sf_ir_parser *parser, char prefix, bool declares)
{
    uint32_t index = sf_ir_expect_name(&parser->scanner, prefix);
    uint64_t *entry = sf_map_slot(parser->scratch, &parser->names, sf_pair((uint8_t)prefix, index));

    if (declares && *entry & DECLARED)
        return new_object(parser->shader, prefix, index);
    if (!*entry) {
        sf_vec_push(parser->scratch, &parser->objects, new_object(parser->shader, prefix, index));
        *entry = parser->objects.count;
    }
    if (declares)
        *entry |= DECLARED;
    return parser->objects.data[(uint32_t)*entry - 1];
}

uint8_t sf_ir_parse_damage(struct sf_ir_parser *parser)
{
    uint8_t damage = 0;

    while (sf_ir_scan_char(&parser->scanner, '!'))
        damage |= 1u << sf_ir_expect_one_of(&parser->scanner, sf_ir_damage_words, "a kind of damage");
    return damage;
}

struct sf_ir_node *sf_ir_parse_block_name(struct sf_ir_parser *parser)
{
    if (sf_ir_scan_word(&parser->scanner, "null"))
        return NULL;
    return sf_ir_scan_word(&parser->scanner, "end") ? parser->body->end_block : sf_ir_parse_name(parser, 'b', false);
}

/* Never NULL, even after an error. */
static const struct sf_ir_type *parse_real_type(struct sf_ir_parser *parser)
{
    struct sf_ir_scanner *scanner = &parser->scanner;
    const uint8_t *start = scanner->at;
    uint8_t bit_size, components;

    if (sf_ir_scan_sees_number(scanner, 't')) {
        uint64_t found = sf_map_get(&parser->names, sf_pair('t', sf_ir_expect_name(scanner, 't')));

        if (found)
            return parser->types.data[found - 1];
    }
    for (enum sf_ir_base base = SF_IR_INT; base <= SF_IR_BOOL; base++) {
        if (scanner->at != start || !sf_ir_scan_char(scanner, SF_IR_BASE_LETTERS[base]))
            continue;
        sf_ir_expect_shape(scanner, &bit_size, &components);
        if (sf_ir_is_bit_size(bit_size) && components >= 1 && components <= SF_IR_MAX_COMPONENTS &&
            (base != SF_IR_FLOAT || bit_size != 8) && (base != SF_IR_BOOL || bit_size == 32))
            return sf_ir_vector_type(&parser->shader->types, base, bit_size, components);
    }
    scanner->at = start;
    sf_ir_scan_fail(scanner, "a type such as f32x4, or one declared above");
    return sf_ir_sampler_type(&parser->shader->types);
}

const struct sf_ir_type *sf_ir_parse_type(struct sf_ir_parser *parser)
{
    return sf_ir_scan_word(&parser->scanner, "void") ? NULL : parse_real_type(parser);
}

static void parse_type_declaration(struct sf_ir_parser *parser)
{
    static const char *const kinds[] = {"matrix", "array", "struct", "image", "sampler", NULL};
    struct sf_ir_scanner *scanner = &parser->scanner;
    uint64_t key = sf_pair('t', sf_ir_expect_name(scanner, 't'));
    SF_VEC(const struct sf_ir_type *) members = {0};

    if (sf_map_get(&parser->names, key))
        sf_ir_scan_fail(scanner, "a type name that is not taken");
    sf_ir_expect_char(scanner, '=');

    struct sf_ir_type model = {SF_IR_TYPE_MATRIX + sf_ir_expect_one_of(scanner, kinds, "a kind of type")};

    if (model.kind == SF_IR_TYPE_STRUCT) {
        for (bool more = sf_ir_scan_peek(scanner); more; more = sf_ir_scan_char(scanner, ','))
            sf_vec_push(parser->scratch, &members, parse_real_type(parser));
        model.members = members.data;
        model.length = members.count;
    } else if (model.kind == SF_IR_TYPE_IMAGE) {
        model.element = sf_ir_parse_type(parser);
        sf_ir_expect_char(scanner, ',');
        model.dim = sf_ir_expect_one_of(scanner, sf_ir_dim_words, "a dimensionality");
        while (sf_ir_scan_peek(scanner))
            model.image_flags |= 1u << sf_ir_expect_one_of(scanner, sf_ir_image_flag_words, "an image property");
    } else if (model.kind != SF_IR_TYPE_SAMPLER) {
        model.element = parse_real_type(parser);
        sf_ir_expect_char(scanner, ',');
        model.length = (uint32_t)sf_ir_expect_number(scanner, UINT32_MAX);
    }
    sf_vec_push(parser->scratch, &parser->types, sf_ir_intern_type(&parser->shader->types, model));
    sf_map_set(parser->scratch, &parser->names, key, parser->types.count);
}

/* NULL when the next word is none of them. */
static const struct sf_ir_field *scan_field(struct sf_ir_scanner *scanner, const struct sf_ir_field *field)
{
    while (field->word && !sf_ir_scan_word(scanner, field->word))
        field++;
    return field->word ? field : NULL;
}

static struct sf_ir_variable *parse_variable(struct sf_ir_parser *parser)
{
    struct sf_ir_scanner *scanner = &parser->scanner;
    struct sf_ir_variable *variable = sf_ir_parse_name(parser, '@', true);

    variable->line = scanner->line_number;
    variable->name = sf_ir_scan_string(scanner, parser->shader->arena);
    sf_ir_expect_char(scanner, ':');
    variable->type = sf_ir_parse_type(parser);
    while (sf_ir_scan_peek(scanner)) {
        const struct sf_ir_field *field = scan_field(scanner, sf_ir_variable_fields);

        if (field) {
            uint32_t value = sf_ir_expect_setting(scanner, UINT32_MAX);

            memcpy((char *)variable + field->offset, &value, sizeof value);
        } else if (sf_ir_scan_word(scanner, "compact")) {
            variable->compact = true;
        } else if (sf_ir_scan_word(scanner, "patch")) {
            variable->patch = true;
        } else {
            variable->mode |= 1u << sf_ir_expect_one_of(scanner, sf_ir_mode_words, "a mode or a property");
        }
    }
    return variable;
}

static struct sf_ir_register *parse_register(struct sf_ir_parser *parser)
{
    struct sf_ir_scanner *scanner = &parser->scanner;
    struct sf_ir_register *reg = sf_ir_parse_name(parser, 'r', true);

    reg->line = scanner->line_number;
    sf_ir_expect_char(scanner, ':');
    sf_ir_expect_shape(scanner, &reg->bit_size, &reg->components);
    reg->damage = sf_ir_parse_damage(parser);
    while (sf_ir_scan_peek(scanner)) {
        if (sf_ir_scan_word(scanner, "length"))
            reg->array_length = sf_ir_expect_setting(scanner, UINT32_MAX);
        else if (sf_ir_scan_word(scanner, "global"))
            reg->global = true;
        else if (sf_ir_scan_word(scanner, "packed"))
            reg->packed = true;
        else
            sf_ir_scan_fail(scanner, "`length=`, `global` or `packed`");
    }
    return reg;
}

static bool parse_declaration(struct sf_ir_parser *parser, sf_ir_variable_vec *variables, sf_ir_register_vec *registers)
{
    if (sf_ir_scan_word(&parser->scanner, "var"))
        sf_vec_push(parser->shader->arena, variables, parse_variable(parser));
    else if (sf_ir_scan_word(&parser->scanner, "reg"))
        sf_vec_push(parser->shader->arena, registers, parse_register(parser));
    else
        return false;
    return true;
}

static void parse_label(struct sf_ir_parser *parser, struct sf_ir_node *block)
{
    struct sf_ir_scanner *scanner = &parser->scanner;

    parser->block = block;
    block->line = scanner->line_number;
    block->damage = sf_ir_parse_damage(parser);
    sf_ir_expect_char(scanner, ':');
    if (sf_ir_scan_arrow(scanner)) {
        block->stated_successors = SF_NEW_ARRAY(parser->shader->arena, struct sf_ir_node *, 2);
        block->stated_successors[0] = sf_ir_parse_block_name(parser);
        if (sf_ir_scan_char(scanner, ','))
            block->stated_successors[1] = sf_ir_parse_block_name(parser);
    }
}

static void open_node(struct sf_ir_parser *parser, enum sf_ir_node_kind kind)
{
    struct sf_ir_node *node = sf_ir_node_new(parser->shader, kind);

    if (++parser->depth > SF_IR_MAX_DEPTH)
        sf_ir_scan_fail(&parser->scanner, "less deeply nested control flow");
    node->line = parser->scanner.line_number;
    node->damage = sf_ir_parse_damage(parser);
    if (kind == SF_IR_IF)
        sf_ir_parse_src(parser, &node->condition);
    sf_ir_expect_char(&parser->scanner, '{');
    sf_ir_node_insert(parser->list, NULL, node);
    parser->list = &node->lists[0];
    parser->block = NULL;
}

static void close_list(struct sf_ir_parser *parser)
{
    struct sf_ir_node *owner = parser->list->owner;

    parser->block = NULL;
    if (!owner) {
        parser->body = NULL;
    } else if (owner->kind == SF_IR_IF && parser->list == &owner->lists[0]) {
        if (!sf_ir_scan_word(&parser->scanner, "else"))
            sf_ir_scan_fail(&parser->scanner, "`else {`");
        sf_ir_expect_char(&parser->scanner, '{');
        parser->list = &owner->lists[1];
    } else {
        parser->list = owner->list;
        parser->depth--;
    }
}

static void parse_body_line(struct sf_ir_parser *parser)
{
    struct sf_ir_scanner *scanner = &parser->scanner;
    struct sf_ir_body *body = parser->body;

    if (sf_ir_scan_sees_number(scanner, 'b')) {
        parse_label(parser, sf_ir_parse_name(parser, 'b', true));
        sf_ir_node_insert(parser->list, NULL, parser->block);
    } else if (sf_ir_scan_word(scanner, "end")) {
        parse_label(parser, body->end_block);
    } else if (sf_ir_scan_word(scanner, "if")) {
        open_node(parser, SF_IR_IF);
    } else if (sf_ir_scan_word(scanner, "loop")) {
        open_node(parser, SF_IR_LOOP);
    } else if (sf_ir_scan_char(scanner, '}')) {
        close_list(parser);
    } else if (sf_ir_scan_word(scanner, "param")) {
        sf_vec_push(parser->shader->arena, &body->params, parse_variable(parser));
    } else if (!body->result && sf_ir_scan_word(scanner, "result")) {
        body->result = parse_variable(parser);
    } else if (!parse_declaration(parser, &body->locals, &body->registers)) {
        if (parser->block)
            sf_ir_parse_instr(parser);
        else
            sf_ir_scan_fail(scanner, "a block label such as `b0:`");
    }
}

static void parse_function(struct sf_ir_parser *parser)
{
    struct sf_ir_scanner *scanner = &parser->scanner;
    struct sf_arena *arena = parser->shader->arena;
    struct sf_ir_function *function = sf_ir_parse_name(parser, 'f', true);

    sf_vec_push(arena, &parser->shader->functions, function);
    function->line = scanner->line_number;
    function->name = sf_ir_scan_string(scanner, arena);
    sf_ir_expect_char(scanner, '(');
    for (bool more = sf_ir_scan_peek(scanner) != ')'; more; more = sf_ir_scan_char(scanner, ','))
        sf_vec_push(arena, &function->param_types, sf_ir_parse_type(parser));
    sf_ir_expect_char(scanner, ')');
    if (sf_ir_scan_arrow(scanner))
        function->return_type = sf_ir_parse_type(parser);
    if (!sf_ir_scan_char(scanner, '{'))
        return;
    parser->body = function->body = SF_NEW(arena, struct sf_ir_body);
    parser->body->function = function;
    parser->body->end_block = SF_NEW(arena, struct sf_ir_node);
    parser->body->damage = sf_ir_parse_damage(parser);
    parser->list = &parser->body->nodes;
}

static void parse_float_control(struct sf_ir_parser *parser)
{
    static const char *const sizes[] = {"16", "32", "64", NULL};
    const struct sf_ir_field *field = scan_field(&parser->scanner, sf_ir_control_fields);

    if (!field)
        sf_ir_scan_fail(&parser->scanner, "a float control");
    while (field && sf_ir_scan_peek(&parser->scanner)) {
        ((uint8_t *)&parser->shader->float_controls)[field->offset] |=
            16u << sf_ir_expect_one_of(&parser->scanner, sizes, "16, 32 or 64");
    }
}

/* A `limits` line overrides what the parser counts. */
struct limits {
    bool stated;
    uint32_t values, registers;
};

static uint32_t parse_limit(struct sf_ir_scanner *scanner, const char *word)
{
    if (!sf_ir_scan_word(scanner, word))
        sf_ir_scan_fail(scanner, "`values=N registers=N`");
    return sf_ir_expect_setting(scanner, (uint32_t)INT32_MAX + 1);
}

static void parse_shader_line(struct sf_ir_parser *parser, struct limits *limits)
{
    struct sf_ir_scanner *scanner = &parser->scanner;
    struct sf_ir_shader *shader = parser->shader;

    if (sf_ir_scan_word(scanner, "stage")) {
        shader->stage = sf_ir_expect_one_of(scanner, sf_ir_stage_words, "a shader stage");
    } else if (sf_ir_scan_word(scanner, "workgroup")) {
        for (unsigned i = 0; i < 3 && (i == 0 || sf_ir_scan_char(scanner, ',')); i++)
            shader->workgroup_size[i] = (uint32_t)sf_ir_expect_number(scanner, UINT32_MAX);
    } else if (sf_ir_scan_word(scanner, "floats")) {
        parse_float_control(parser);
    } else if (sf_ir_scan_word(scanner, "entry")) {
        shader->entry = sf_ir_parse_name(parser, 'f', false);
    } else if (sf_ir_scan_word(scanner, "limits")) {
        limits->stated = true;
        limits->values = parse_limit(scanner, "values");
        limits->registers = parse_limit(scanner, "registers");
    } else if (sf_ir_scan_word(scanner, "type")) {
        parse_type_declaration(parser);
    } else if (sf_ir_scan_word(scanner, "function")) {
        parse_function(parser);
    } else if (!parse_declaration(parser, &shader->variables, &shader->registers)) {
        sf_ir_scan_fail(scanner, "a declaration");
    }
}

/* For text that cannot be judged at all, as opposed to text that breaks a rule. */
static void refuse(struct sf_ir_scanner *scanner, const char *reason)
{
    scanner->failed = true;
    if (scanner->report)
        scanner->report->error = sf_copy_string(scanner->report->arena, reason);
}

static void parse_version(struct sf_ir_parser *parser)
{
    struct sf_ir_scanner *scanner = &parser->scanner;

    if (!sf_ir_scan_line(scanner) || !sf_ir_scan_word(scanner, SF_IR_MAGIC)) {
        refuse(scanner, "the text is not SSA IR, which starts with `" SF_IR_MAGIC " 1`");
        return;
    }

    uint32_t version = (uint32_t)sf_ir_expect_number(scanner, UINT32_MAX);

    if (version == 0)
        sf_ir_scan_fail(scanner, "a format version from 1");
    else if (version > SF_IR_FORMAT_VERSION)
        refuse(scanner, sf_printf(parser->scratch,
                                  "the file is in version %u of the IR format, and this shadefray reads up to version "
                                  "%d; use a newer shadefray",
                                  version, SF_IR_FORMAT_VERSION));
}

struct sf_ir_shader *sf_ir_parse(struct sf_arena *arena, struct sf_bytes text, struct sf_report *report)
{
    static const uint8_t nothing[1];
    struct sf_arena scratch = {.heap = arena->heap};
    struct sf_ir_shader *shader = sf_ir_shader_create(arena, SF_IR_COMPUTE);
    struct sf_ir_parser parser = {{report, text, {nothing}, nothing, nothing}, shader, &scratch};
    struct limits limits = {0};

    parse_version(&parser);
    while (sf_ir_scan_line(&parser.scanner)) {
        if (parser.body)
            parse_body_line(&parser);
        else
            parse_shader_line(&parser, &limits);
    }
    if (parser.body)
        sf_ir_scan_fail(&parser.scanner, "`}` before the end of the file");
    if (!parser.scanner.failed) {
        sf_ir_finish_instrs(&parser);
        sf_ir_link(shader);
    }
    if (limits.stated) {
        shader->value_limit = limits.values;
        shader->register_limit = limits.registers;
    }
    sf_arena_reset(&scratch);
    return parser.scanner.failed ? NULL : shader;
}
