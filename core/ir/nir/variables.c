/* Variables and types, which a print knows only by name. Either name may be any text, spaces included. */
#include <ctype.h>

#include "core/ir/nir/parser.h"

/* Each use of a type may walk its dimensions, so one with more is known by name alone. */
enum { MOST_DIMENSIONS = 64 };

static const struct {
    const char *scalar, *prefix; /* the prefix of "vec" and "mat" */
    uint8_t base, bit_size;
} scalars[] = {
    {"float", "", SF_IR_FLOAT, 32},          {"int", "i", SF_IR_INT, 32},
    {"uint", "u", SF_IR_UINT, 32},           {"bool", "b", SF_IR_BOOL, 1},
    {"double", "d", SF_IR_FLOAT, 64},        {"float16_t", "f16", SF_IR_FLOAT, 16},
    {"int8_t", "i8", SF_IR_INT, 8},          {"uint8_t", "u8", SF_IR_UINT, 8},
    {"int16_t", "i16", SF_IR_INT, 16},       {"uint16_t", "u16", SF_IR_UINT, 16},
    {"int64_t", "i64", SF_IR_INT, 64},       {"uint64_t", "u64", SF_IR_UINT, 64},
    {"bfloat16_t", "bf16", SF_IR_FLOAT, 16}, {"e4m3fn_t", "e4m3fn", SF_IR_FLOAT, 8},
    {"e5m2_t", "e5m2", SF_IR_FLOAT, 8},
};

/* These two take something off the end of a name. */
static bool drop(struct sf_bytes *name, const char *ending)
{
    bool found = sf_nir_ends(*name, sf_bytes_of(ending));

    name->size -= found ? strlen(ending) : 0;
    return found;
}

/* `mark` and then digits, or no digits for 0. */
static bool drop_number(struct sf_bytes *name, const char *mark, uint32_t *number)
{
    struct sf_bytes rest = *name;
    uint32_t value = 0;

    for (uint32_t weight = 1; rest.size && isdigit(rest.data[rest.size - 1]) && weight < 1000000000; weight *= 10)
        value += weight * (uint32_t)(rest.data[--rest.size] - '0');
    if (!drop(&rest, mark))
        return false;
    *name = rest;
    *number = value;
    return true;
}

static bool drop_dimension(struct sf_bytes *name, uint32_t *length)
{
    struct sf_bytes rest = *name;

    if (!drop(&rest, "]") || !drop_number(&rest, "[", length))
        return false;
    *name = rest;
    return true;
}

/* The stride, alignment and row-major order in `mat4x16a0BRM`. */
static struct sf_bytes without_layout(struct sf_bytes name)
{
    struct sf_bytes rest = name;
    uint32_t ignored;

    drop(&rest, "RM");
    return drop(&rest, "B") && drop_number(&rest, "a", &ignored) && drop_number(&rest, "x", &ignored) ? rest : name;
}

/* NULL unless it is a scalar, a vector or a matrix. */
static const struct sf_ir_type *numeric_type(struct sf_ir_types *types, struct sf_bytes name)
{
    uint32_t rows = 0, columns = 0;
    bool has_rows = drop_number(&name, "x", &rows);
    bool is_matrix = drop_number(&name, "mat", &columns);
    bool is_vector = !is_matrix && !has_rows && drop_number(&name, "vec", &rows);

    if (!has_rows && !is_vector)
        rows = is_matrix ? columns : 1;
    if (!sf_nir_is_vector_size(rows) || (is_matrix ? columns < 2 || rows < 2 : has_rows))
        return NULL;
    for (size_t i = 0; i < SF_COUNT(scalars); i++) {
        if (sf_bytes_equal(name, sf_bytes_of(is_matrix || is_vector ? scalars[i].prefix : scalars[i].scalar))) {
            const struct sf_ir_type *vector = sf_ir_vector_type(types, scalars[i].base, scalars[i].bit_size, rows);

            return is_matrix ? sf_ir_matrix_type(types, vector, columns) : vector;
        }
    }
    return NULL;
}

const struct sf_ir_type *sf_nir_named_type(struct sf_ir_shader *shader, struct sf_bytes name)
{
    uint32_t number;

    /* The printer numbers a name that it has used already. */
    drop_number(&name, "#", &number);

    struct sf_bytes base = name;
    unsigned dimensions = 0;

    while (drop_dimension(&base, &number))
        dimensions++;
    if (dimensions > MOST_DIMENSIONS) {
        base = name;
        dimensions = 0;
    }

    const struct sf_ir_type *type = numeric_type(&shader->types, without_layout(base));

    if (!type)
        type = sf_ir_intern_type(
            &shader->types,
            (struct sf_ir_type){.kind = SF_IR_TYPE_STRUCT, .name = sf_copy(shader->arena, base.data, base.size)});
    while (dimensions-- && drop_dimension(&name, &number))
        type = sf_ir_array_type(&shader->types, type, number);
    return type;
}

/* Takes it off the text, with the space before it. */
static struct sf_bytes take_last_word(struct sf_bytes *text)
{
    const uint8_t *end = text->data + text->size;

    while (text->size && text->data[text->size - 1] != ' ')
        text->size--;

    struct sf_bytes word = sf_nir_span(text->data + text->size, end);

    drop(text, " ");
    return word;
}

/* A declaration does not show where a name with spaces starts. So a variable is filed under the last word, and under
 * the last two, which tell it from others unless they too end alike. */
static uint64_t key_of(struct sf_bytes head, unsigned words)
{
    uint64_t key = words;

    while (words--)
        key = sf_mix(key) ^ sf_hash(take_last_word(&head));
    return key;
}

/* Without the initialiser and the location, as in ` (VARYING_SLOT_VAR0.xy, 1, 0) compact`. */
static struct sf_bytes head_of(struct sf_bytes line, struct sf_bytes mode)
{
    static const char *const located[] = {"shader_in", "shader_out", "uniform", "system", "ubo", "ssbo", "image"};
    struct sf_bytes head = sf_nir_before(line, " = ");

    for (size_t i = 0; i < SF_COUNT(located); i++) {
        struct sf_bytes rest = head;

        if (!sf_bytes_equal(mode, sf_bytes_of(located[i])))
            continue;
        while (rest.size && !drop(&rest, " ("))
            rest.size--;
        return rest.size ? rest : head;
    }
    return head;
}

void sf_nir_declare_variable(struct sf_nir_parser *parser, struct sf_bytes line)
{
    struct sf_ir_body *body = parser->list ? parser->function->body : NULL;
    struct sf_bytes qualifiers = sf_nir_before(line, " INTERP_MODE_"), mode = take_last_word(&qualifiers);
    struct sf_bytes head = head_of(line, mode), words = head, name = take_last_word(&words);
    struct sf_nir_variable *nir = SF_NEW(parser->shader->arena, struct sf_nir_variable);
    struct sf_ir_variable *variable =
        sf_ir_variable_create(parser->shader, body, body ? SF_IR_MODE_LOCAL : SF_IR_MODE_PRIVATE,
                              sf_nir_named_type(parser->shader, take_last_word(&words)));

    /* The temporary modes are not printed. */
    *nir = (struct sf_nir_variable){sf_nir_keep(parser, line), sf_nir_keep(parser, head), sf_nir_keep(parser, mode)};
    if (!mode.size || !qualifiers.size)
        nir->mode = body ? "function_temp" : "shader_temp";
    variable->name = sf_nir_keep(parser, name);
    variable->line = parser->scanner.line_number;
    variable->nir = nir;
    sf_vec_push(parser->scratch, &parser->objects, variable);
    sf_map_set(parser->scratch, &parser->names, key_of(head, 1), parser->objects.count);
    sf_map_set(parser->scratch, &parser->names, key_of(head, 2), parser->objects.count);
}

/* Of the inputs or outputs that share a location, as for dual-source blending, Mesa prints only one. */
static bool is_declared_in_print(const struct sf_nir_parser *parser, const char *mode)
{
    return parser->shader->nir->header.count && strcmp(mode, "shader_in") != 0 && strcmp(mode, "shader_out") != 0;
}

void sf_nir_find_variable(struct sf_nir_parser *parser, struct sf_ir_instr *instr, struct sf_bytes name,
                          struct sf_bytes type)
{
    struct sf_bytes wanted =
        sf_bytes_of(sf_printf(parser->scratch, " %.*s %.*s", (int)type.size, type.data, (int)name.size, name.data));
    uint64_t found = sf_map_get(&parser->names, key_of(wanted, 2));
    struct sf_ir_deref deref = {.root_type = instr->nir->type};

    if (!found)
        found = sf_map_get(&parser->names, key_of(wanted, 1));
    if (found) {
        deref.variable = parser->objects.data[found - 1];
        if (sf_nir_ends(sf_bytes_of(deref.variable->nir->head), wanted))
            deref.root_type = deref.variable->type;
        else if (memchr(name.data, ' ', name.size))
            return; /* perhaps another variable, whose name ends alike */
    } else if (is_declared_in_print(parser, instr->nir->modes)) {
        deref.variable = sf_ir_variable_new(parser->shader, SF_IR_MODE_PRIVATE, deref.root_type);
        deref.variable->name = sf_nir_keep(parser, name);
    } else {
        return;
    }
    instr->derefs = sf_copy(parser->shader->arena, &deref, sizeof deref);
    instr->deref_count = 1;
}
