/* Plants a few instructions, written much like assembly, in the program around them. Instructions end with ';', lack
 * the "Op" prefix, and go to the section where they belong. Besides numbers, "strings" and enumerants, operands are:
 *
 *     %name    an id of the snippet; %main, %here (the current block) and %glsl are known already
 *     @vec3    a type from the table below; also @void, @any (one per snippet) and pointers such as @Private*uint
 *     $vec3    some value of the type
 *     &vec3    a new Function variable; &buffer is an integer in the output
 *     #vec3    some constant of the type, and #7 that unsigned constant
 *     a|b      either word
 *
 * An opcode marked '!' stays at the cursor. With '+', a type is declared even if it exists, and a variable is left
 * out of the entry point's interface. */
#include <stdlib.h>

#include "fuzzers/generate/spirv/buffers.h"
#include "fuzzers/generate/spirv/constants.h"
#include "fuzzers/generate/spirv/faults/faults.h"
#include "fuzzers/generate/spirv/memory.h"
#include "fuzzers/generate/spirv/types.h"
#include "fuzzers/generate/spirv/values.h"

/* clang-format off */
static const struct {
    const char *name;
    enum type_kind kind;
    uint8_t width, is_signed, lanes, columns;
} named_types[] = {
    {"bool",  TYPE_BOOL,  0,  0, 1, 1}, {"bvec2",  TYPE_BOOL,  0,  0, 2, 1}, {"bvec3", TYPE_BOOL,  0,  0, 3, 1},
    {"uint",  TYPE_INT,   32, 0, 1, 1}, {"uvec2",  TYPE_INT,   32, 0, 2, 1}, {"uvec3", TYPE_INT,   32, 0, 3, 1},
    {"uvec4", TYPE_INT,   32, 0, 4, 1}, {"int",    TYPE_INT,   32, 1, 1, 1}, {"ivec2", TYPE_INT,   32, 1, 2, 1},
    {"ulong", TYPE_INT,   64, 0, 1, 1}, {"ushort", TYPE_INT,   16, 0, 1, 1}, {"float", TYPE_FLOAT, 32, 0, 1, 1},
    {"vec2",  TYPE_FLOAT, 32, 0, 2, 1}, {"vec3",   TYPE_FLOAT, 32, 0, 3, 1}, {"vec4",  TYPE_FLOAT, 32, 0, 4, 1},
    {"mat2",  TYPE_FLOAT, 32, 0, 2, 2}, {"double", TYPE_FLOAT, 64, 0, 1, 1},
};
/* clang-format on */

struct word {
    const char *text;
    uint32_t id; /* of a word that stands for a type, value, variable or constant */
};

struct planting {
    struct generation *gen;
    struct sf_map names;
    struct type *any, *array, *pair;
    struct sf_spv_cursor code;
    bool in_own_function;
};

static struct type *type_named(struct planting *planting, const char *name)
{
    struct generation *gen = planting->gen;

    for (size_t i = 0; i < SF_COUNT(named_types); i++) {
        if (strcmp(named_types[i].name, name) != 0)
            continue;

        struct type *scalar =
            sf_spvgen_scalar(gen, named_types[i].kind, named_types[i].width, named_types[i].is_signed);

        return sf_spvgen_repeat(gen, sf_spvgen_repeat(gen, scalar, named_types[i].lanes), named_types[i].columns);
    }
    if (strcmp(name, "array") == 0)
        return planting->array;
    if (strcmp(name, "struct") == 0)
        return planting->pair;
    if (strcmp(name, "any") != 0)
        abort(); /* a mistyped snippet; the tests plant every one */
    return planting->any;
}

static uint32_t type_id_named(struct planting *planting, const char *name)
{
    struct generation *gen = planting->gen;
    const char *star = strchr(name, '*');

    if (star) {
        const char *class = sf_copy(gen->arena, name, (size_t)(star - name));

        return sf_spv_pointer_type(gen->module,
                                   sf_spv_by_name(&sf_spv_kinds[SPV_KIND_STORAGE_CLASS].table, class)->value,
                                   type_id_named(planting, star + 1));
    }
    if (strcmp(name, "void") == 0)
        return sf_spv_intern(gen->module, SPV_OP_TYPE_VOID, 0, NULL, 0);
    return sf_spvgen_type_id(gen, type_named(planting, name));
}

static bool is_number(const char *text)
{
    return *text >= '0' && *text <= '9' && text[strspn(text, "0123456789xabcdef")] == '\0';
}

static uint32_t supply(struct planting *planting, const char *text)
{
    struct generation *gen = planting->gen;
    const char *name = text + 1;

    switch (*text) {
    case '@':
        return type_id_named(planting, name);
    case '$':
        return sf_spvgen_leaf(gen, type_named(planting, name));
    case '&':
        if (strcmp(name, "buffer") == 0)
            return sf_spvgen_pointer(gen, sf_spvgen_output_place(gen, gen->uint));
        return sf_spvgen_variable(gen, type_named(planting, name), SPV_STORAGE_CLASS_FUNCTION, RISK_LIKELY).base;
    case '#':
        if (is_number(name))
            return sf_spvgen_literal(gen, gen->uint, strtoul(name, NULL, 0));
        return sf_spvgen_literal(gen, type_named(planting, name), 1);
    default:
        return 0;
    }
}

static uint64_t *name_slot(struct planting *planting, const char *name)
{
    return sf_map_slot(planting->gen->arena, &planting->names, sf_hash(sf_bytes_of(name)));
}

static uint32_t id_named(struct planting *planting, const char *name)
{
    struct sf_spv_module *module = planting->gen->module;
    uint64_t *slot = name_slot(planting, name);

    if (!*slot)
        *slot = strcmp(name, "%glsl") == 0 ? sf_spv_import(module, "GLSL.std.450") : sf_spv_fresh_id(module);
    return (uint32_t)*slot;
}

static uint32_t operand_word(struct planting *planting, struct word word, enum spv_kind kind)
{
    if (word.id)
        return word.id;
    if (*word.text == '%')
        return id_named(planting, word.text);
    if (is_number(word.text))
        return (uint32_t)strtoul(word.text, NULL, 0);
    if (kind == SPV_KIND_LITERAL_EXT_INST_INTEGER)
        return sf_spv_by_name(&sf_spv_sets[SPV_SET_GLSL], word.text)->value;
    if (kind == SPV_KIND_LITERAL_SPEC_CONSTANT_OP_INTEGER)
        return sf_spv_by_name(&sf_spv_opcodes, sf_printf(planting->gen->arena, "Op%s", word.text))->value;
    return sf_spv_by_name(&sf_spv_kinds[kind].table, word.text)->value;
}

static sf_u32_vec operands_of(struct planting *planting, const struct sf_spv_entry *entry, const struct word *words)
{
    struct sf_arena *arena = planting->gen->arena;
    struct sf_spv_expected expected;
    sf_u32_vec operands = {0};

    sf_spv_expect(&expected, entry);
    for (; *words->text != ';'; words++) {
        enum spv_kind kind = sf_spv_expected_take(&expected);

        if (*words->text == '"') {
            sf_spv_append_string(arena, &operands, sf_copy(arena, words->text + 1, strlen(words->text) - 2));
            continue;
        }
        sf_vec_push(arena, &operands, operand_word(planting, *words, kind));
        if (kind != SPV_KIND_NONE && !sf_spv_kind_is_id(kind))
            sf_spv_expected_saw(&expected, kind, sf_vec_last(&operands), SPV_SET_GLSL);
    }
    return operands;
}

static struct sf_spv_cursor cursor_for(struct planting *planting, uint32_t opcode, const sf_u32_vec *operands)
{
    struct generation *gen = planting->gen;
    enum sf_spv_section section = sf_spv_section_of(opcode);

    if (opcode == SPV_OP_FUNCTION) {
        planting->in_own_function = true;
        planting->code = sf_spv_at_end(gen->module, SF_SPV_FUNCTIONS);
    }
    if (opcode == SPV_OP_VARIABLE && operands->data[0] == SPV_STORAGE_CLASS_FUNCTION)
        return planting->in_own_function ? planting->code : sf_spv_behind(gen->module, gen->frame->entry_label);
    return section == SF_SPV_FUNCTIONS || opcode == SPV_OP_EXT_INST ? planting->code
                                                                    : sf_spv_at_end(gen->module, section);
}

static bool must_be_unique(uint32_t opcode)
{
    return sf_spv_is_type(opcode) && (opcode < SPV_OP_TYPE_ARRAY || opcode == SPV_OP_TYPE_FUNCTION);
}

static void note_planted(struct planting *planting, const struct sf_spv_inst *inst, char mark)
{
    struct generation *gen = planting->gen;

    if (inst->opcode == SPV_OP_LABEL && !planting->in_own_function)
        gen->frame->block = inst->id;
    if (inst->opcode == SPV_OP_FUNCTION_END) {
        planting->in_own_function = false;
        planting->code = gen->frame->cursor;
    }
    if (inst->opcode == SPV_OP_VARIABLE && inst->section == SF_SPV_GLOBALS && mark != '+' &&
        (since(gen, 4) || inst->operands[0] == SPV_STORAGE_CLASS_INPUT ||
         inst->operands[0] == SPV_STORAGE_CLASS_OUTPUT))
        sf_vec_push(gen->arena, &gen->interface, inst->id);
}

static void plant_instruction(struct planting *planting, const struct word *words)
{
    struct generation *gen = planting->gen;
    const char *result = *words->text == '%' ? words->text : NULL;

    words += result ? 2 : 0;

    char mark = *words->text;
    const char *name = (words++)->text + (mark == '!' || mark == '+');
    const struct sf_spv_entry *entry = sf_spv_by_name(&sf_spv_opcodes, sf_printf(gen->arena, "Op%s", name));
    uint32_t type = entry->has_type ? operand_word(planting, *words++, SPV_KIND_ID_REF) : 0;
    sf_u32_vec operands = operands_of(planting, entry, words);

    if (result && must_be_unique(entry->value) && mark != '+' && mark != '!') {
        uint32_t id = sf_spv_intern(gen->module, entry->value, 0, operands.data, operands.count);

        *name_slot(planting, result) = id;
        return;
    }

    uint32_t id = result ? id_named(planting, result) : entry->has_result ? sf_spv_fresh_id(gen->module) : 0;
    struct sf_spv_cursor cursor = mark == '!' ? planting->code : cursor_for(planting, entry->value, &operands);

    note_planted(planting, sf_spv_insert(cursor, entry->value, type, id, operands.data, operands.count), mark);
}

static const char *choose_alternative(struct generation *gen, const char *text, size_t length)
{
    const char *chosen = NULL;
    uint32_t seen = 0;

    for (const char *end = text + length; text < end;) {
        size_t size = strcspn(text, "| ;");

        if (choose(gen, ++seen) == 0)
            chosen = sf_copy(gen->arena, text, size);
        text += size + 1;
    }
    return chosen;
}

void sf_spvgen_plant_snippet(struct generation *gen, const char *snippet)
{
    struct type *const members[] = {gen->uint, sf_spvgen_scalar(gen, TYPE_FLOAT, 32, false)};
    struct planting planting = {.gen = gen,
                                .any = sf_spvgen_any_type(gen),
                                .array = sf_spvgen_array(gen, gen->uint, 3),
                                .pair = sf_spvgen_struct(gen, members, 2),
                                .code = gen->frame->cursor};
    SF_VEC(struct word) words = {0};

    /* The code that makes operands comes first, so that none lands between the snippet's own instructions. */
    while (*(snippet += strspn(snippet, " "))) {
        size_t length = *snippet == ';' ? 1 : strcspn(snippet, " ;");
        const char *text = *snippet == ';' ? ";" : choose_alternative(gen, snippet, length);

        sf_vec_push(gen->arena, &words, (struct word){text, supply(&planting, text)});
        snippet += length;
    }
    sf_vec_push(gen->arena, &words, (struct word){";"});
    *name_slot(&planting, "%main") = gen->main;
    *name_slot(&planting, "%here") = gen->frame->block;
    for (uint32_t i = 0; i < words.count; i++)
        if (i == 0 || *words.data[i - 1].text == ';')
            plant_instruction(&planting, &words.data[i]);
}
