/* NonSemantic.Shader.DebugInfo.100 for a finished program: a scope per function, lines, and the variables behind
 * pointers and values. It changes no result, but most optimizer passes have to keep it consistent. */
#include "fuzzers/generate/spirv/debug_info.h"
#include "fuzzers/generate/spirv/constants.h"

enum {
    INFO_VERSION = 100,
    DWARF_VERSION = 4,
    ENCODING_UNSIGNED = 6,
    TAG_STRUCTURE = 1,
    FLAGS_NONE = 0,
    OPERATION_DEREF = 0
};

struct describer {
    struct generation *gen;
    uint32_t set, void_type;
    uint32_t name, source, unit, word_type, opaque_type, function_type, expression;
    uint32_t scope; /* the current function's */
    uint32_t zero, one;
    uint32_t dereference; /* an expression for values that are pointers, or 0 */
    uint32_t notes;       /* a non-semantic set that no tool knows, or 0 */
};

static uint32_t describe(const struct describer *describer, struct sf_spv_cursor cursor, const uint32_t *operands,
                         uint32_t count)
{
    uint32_t words[12] = {describer->set};

    memcpy(words + 1, operands, count * sizeof *operands);
    return sf_spv_emit(cursor, SPV_OP_EXT_INST, describer->void_type, words, count + 1);
}

#define AT(describer, cursor, ...) describe(describer, cursor, SF_SPV_OPERANDS(SPV_SHADER_DEBUG_DEBUG_##__VA_ARGS__))
#define GLOBAL(describer, ...) AT(describer, sf_spv_at_end((describer)->gen->module, SF_SPV_GLOBALS), __VA_ARGS__)

static uint32_t number(const struct describer *describer, uint32_t value)
{
    return sf_spvgen_literal(describer->gen, describer->gen->uint, value);
}

static struct describer describe_unit(struct generation *gen)
{
    struct describer info = {.gen = gen};

    if (!since(gen, 6))
        sf_spv_require_extension(gen->module, "SPV_KHR_non_semantic_info");
    info.set = sf_spv_import(gen->module, "NonSemantic.Shader.DebugInfo.100");
    info.void_type = sf_spv_intern(gen->module, SPV_OP_TYPE_VOID, 0, NULL, 0);
    info.name = sf_spvgen_declare_text(gen, SPV_OP_STRING, NULL, 0, "name");
    info.zero = number(&info, FLAGS_NONE);
    info.one = number(&info, 1);

    uint32_t version = number(&info, INFO_VERSION), dwarf = number(&info, DWARF_VERSION), bits = number(&info, 32);

    info.source = GLOBAL(&info, SOURCE, info.name);
    info.unit = GLOBAL(&info, COMPILATION_UNIT, version, dwarf, info.source, number(&info, SPV_SOURCE_LANGUAGE_GLSL));
    info.word_type = GLOBAL(&info, TYPE_BASIC, info.name, bits, number(&info, ENCODING_UNSIGNED), info.zero);
    info.opaque_type = GLOBAL(&info, TYPE_COMPOSITE, info.name, number(&info, TAG_STRUCTURE), info.source, info.one,
                              info.zero, info.unit, info.name, bits, info.zero);
    info.function_type = GLOBAL(&info, TYPE_FUNCTION, info.zero, info.void_type);
    info.expression = GLOBAL(&info, EXPRESSION);
    if (chance(gen, ODDS_DEBUG_DEREFERENCES)) {
        info.dereference = GLOBAL(&info, OPERATION, number(&info, OPERATION_DEREF));
        info.dereference = GLOBAL(&info, EXPRESSION, info.dereference);
    }
    if (chance(gen, ODDS_NOTES))
        info.notes = sf_spv_import(gen->module, "NonSemantic.Notes");
    return info;
}

/* A use of an id that a pass cannot understand, and must not leave dangling. */
static void add_note(const struct describer *info, struct sf_spv_cursor cursor, const struct sf_spv_inst *subject)
{
    if (info->notes && subject->id && subject->type != info->void_type && chance(info->gen, ODDS_NOTE))
        sf_spv_emit(cursor, SPV_OP_EXT_INST, info->void_type, SF_SPV_OPERANDS(info->notes, 1, subject->id));
}

static uint32_t type_for(const struct describer *info, uint32_t type)
{
    return sf_spv_shape_of(info->gen->module, type).lanes == 1 ? info->word_type : info->opaque_type;
}

static uint32_t local_variable(const struct describer *info, uint32_t type)
{
    return GLOBAL(info, LOCAL_VARIABLE, info->name, type_for(info, type), info->source, info->one, info->zero,
                  info->scope, info->zero);
}

/* Ties the function and its variables to their descriptions, ahead of `first`, the first code of its entry block. */
static void describe_function(struct describer *info, const struct sf_spv_inst *function, struct sf_spv_inst *first)
{
    struct sf_spv_module *module = info->gen->module;
    struct sf_spv_cursor cursor = sf_spv_before(module, first);

    info->scope = GLOBAL(info, FUNCTION, info->name, info->function_type, info->source, info->one, info->zero,
                         info->unit, info->name, info->zero, info->one);
    AT(info, cursor, SCOPE, info->scope);
    AT(info, cursor, FUNCTION_DEFINITION, info->scope, function->id);
    for (const struct sf_spv_inst *inst = function->next; inst != first; inst = inst->next) {
        uint32_t pointee = sf_spv_pointee(module, inst->type);

        if (pointee && chance(info->gen, ODDS_DEBUG_DECLARE))
            AT(info, cursor, DECLARE, local_variable(info, pointee), inst->id, info->expression);
        else if (pointee && info->dereference && chance(info->gen, ODDS_DEBUG_POINTER))
            AT(info, cursor, VALUE, local_variable(info, pointee), inst->id, info->dereference);
        else if (pointee)
            add_note(info, cursor, inst);
    }
}

static void describe_code(struct describer *info, struct sf_spv_inst *inst, bool opens_block)
{
    struct generation *gen = info->gen;
    struct sf_spv_cursor cursor = sf_spv_before(gen->module, inst);
    const struct sf_spv_inst *previous = inst->previous;

    if (opens_block) {
        uint32_t scope = chance(gen, ODDS_DEBUG_LEXICAL_BLOCK)
                             ? GLOBAL(info, LEXICAL_BLOCK, info->source, info->one, info->zero, info->scope)
                             : info->scope;
        uint32_t caller = chance(gen, ODDS_DEBUG_INLINED) ? GLOBAL(info, INLINED_AT, info->one, info->scope) : 0;

        if (caller)
            AT(info, cursor, SCOPE, scope, caller);
        else
            AT(info, cursor, SCOPE, scope);
    } else if (chance(gen, ODDS_DEBUG_NO_SCOPE)) {
        AT(info, cursor, NO_SCOPE);
    }
    if (chance(gen, ODDS_DEBUG_LINE)) {
        uint32_t line = number(info, between(gen, 1, 4));

        AT(info, cursor, LINE, info->source, line, line, info->zero, info->zero);
    } else if (chance(gen, ODDS_DEBUG_NO_LINE)) {
        AT(info, cursor, NO_LINE);
    }

    uint32_t pointee = sf_spv_pointee(gen->module, previous->type);
    bool is_plain =
        sf_spv_shape_of(gen->module, previous->type).opcode || sf_spv_element_count(gen->module, previous->type);

    if (is_plain && chance(gen, ODDS_DEBUG_VALUE))
        AT(info, cursor, VALUE, local_variable(info, previous->type), previous->id, info->expression);
    else if (pointee && info->dereference && chance(gen, ODDS_DEBUG_POINTER))
        AT(info, cursor, VALUE, local_variable(info, pointee), previous->id, info->dereference);
    else if (is_plain || pointee)
        add_note(info, cursor, previous);
}

void sf_spvgen_add_debug_info(struct generation *gen)
{
    struct describer info = describe_unit(gen);
    const struct sf_spv_inst *function = NULL;
    bool opens_block = false;

    sf_spv_for_insts (inst, gen->module, SF_SPV_GLOBALS) {
        if (inst->opcode == SPV_OP_VARIABLE && chance(gen, ODDS_DEBUG_GLOBAL))
            GLOBAL(&info, GLOBAL_VARIABLE, info.name, type_for(&info, sf_spv_pointee(gen->module, inst->type)),
                   info.source, info.one, info.zero, info.unit, info.name, inst->id, info.zero);
        else if (inst->type)
            add_note(&info, sf_spv_at_end(gen->module, SF_SPV_GLOBALS), inst);
    }
    sf_spv_for_insts (inst, gen->module, SF_SPV_FUNCTIONS) {
        uint32_t opcode = inst->opcode, before = inst->previous ? inst->previous->opcode : SPV_OP_NOP;

        function = opcode == SPV_OP_FUNCTION ? inst : function;
        opens_block |= opcode == SPV_OP_LABEL;
        if (opcode == SPV_OP_FUNCTION || opcode == SPV_OP_FUNCTION_PARAMETER || opcode == SPV_OP_FUNCTION_END ||
            opcode == SPV_OP_LABEL || opcode == SPV_OP_VARIABLE || opcode == SPV_OP_PHI ||
            before == SPV_OP_LOOP_MERGE || before == SPV_OP_SELECTION_MERGE)
            continue;
        if (function)
            describe_function(&info, function, inst);
        else
            describe_code(&info, inst, opens_block);
        function = NULL;
        opens_block = false;
    }
}
