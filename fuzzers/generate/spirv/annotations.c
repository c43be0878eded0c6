/* Names, source lines and decorations that change no result. An optimizer must carry them along, or drop them, with
 * every instruction that it copies or removes. */
#include "fuzzers/generate/spirv/annotations.h"
#include "fuzzers/generate/spirv/debug_info.h"

static const char *choose_name(struct generation *gen)
{
    static const char *const names[] = {"a", "b", "i", "tmp", "param", "value", "", "main", "x.y", "\xc3\xa9"};
    const char *name = PICK(gen, names);

    return gen->has_plain_names && strcmp(name, "main") == 0 ? "entry" : name;
}

static void add_names(struct generation *gen)
{
    struct odds for_others = chance(gen, ODDS_MANY_NAMES) ? ODDS_NAME_AMONG_MANY : ODDS_NAME_AMONG_FEW;

    sf_spv_for_module (inst, gen->module) {
        bool is_usual = inst->opcode == SPV_OP_VARIABLE || inst->opcode == SPV_OP_FUNCTION ||
                        inst->opcode == SPV_OP_FUNCTION_PARAMETER || inst->opcode == SPV_OP_TYPE_STRUCT;

        if (!inst->id || inst->section < SF_SPV_GLOBALS || !chance(gen, is_usual ? ODDS_NAME_DECLARATION : for_others))
            continue;
        sf_spvgen_declare_text(gen, SPV_OP_NAME, &inst->id, 1, choose_name(gen));
        for (uint32_t i = 0; inst->opcode == SPV_OP_TYPE_STRUCT && i < inst->count; i += between(gen, 1, 4))
            sf_spvgen_declare_text(gen, SPV_OP_MEMBER_NAME, SF_SPV_OPERANDS(inst->id, i), choose_name(gen));
    }
}

static void add_lines(struct generation *gen)
{
    uint32_t file = sf_spvgen_declare_text(gen, SPV_OP_STRING, NULL, 0, "shader.comp"), line = 1;

    sf_spvgen_declare_text(gen, SPV_OP_SOURCE, SF_SPV_OPERANDS(SPV_SOURCE_LANGUAGE_GLSL, 450, file), "void main()");
    if (chance(gen, ODDS_SOURCE_CONTINUED))
        sf_spvgen_declare_text(gen, SPV_OP_SOURCE_CONTINUED, NULL, 0, " {}");
    if (chance(gen, ODDS_SOURCE_EXTENSION))
        sf_spvgen_declare_text(gen, SPV_OP_SOURCE_EXTENSION, NULL, 0, "GL_EXT_control_flow_attributes");
    if (since(gen, 1) && chance(gen, ODDS_MODULE_PROCESSED))
        sf_spvgen_declare_text(gen, SPV_OP_MODULE_PROCESSED, NULL, 0, "generated");
    sf_spv_for_insts (inst, gen->module, SF_SPV_FUNCTIONS) {
        uint32_t before = inst->previous ? inst->previous->opcode : SPV_OP_NOP;

        if (inst->opcode == SPV_OP_LABEL || inst->opcode == SPV_OP_FUNCTION_PARAMETER ||
            inst->opcode == SPV_OP_FUNCTION_END || before == SPV_OP_LOOP_MERGE || before == SPV_OP_SELECTION_MERGE ||
            !chance(gen, ODDS_LINE))
            continue;
        if (chance(gen, ODDS_NO_LINE))
            sf_spv_emit(sf_spv_before(gen->module, inst), SPV_OP_NO_LINE, 0, NULL, 0);
        else
            sf_spv_emit(sf_spv_before(gen->module, inst), SPV_OP_LINE, 0, SF_SPV_OPERANDS(file, line, 0));
        line++;
    }
}

static bool is_float_arithmetic(const struct generation *gen, const struct sf_spv_inst *inst)
{
    return inst->entry->instruction_class == SPV_CLASS_ARITHMETIC &&
           sf_spv_shape_of(gen->module, inst->type).opcode == SPV_OP_TYPE_FLOAT;
}

static void add_decorations(struct generation *gen)
{
    sf_spv_for_insts (inst, gen->module, SF_SPV_FUNCTIONS) {
        if (inst->opcode == SPV_OP_VARIABLE && since(gen, 4) && chance(gen, ODDS_USER_SEMANTIC))
            sf_spvgen_declare_text(gen, SPV_OP_DECORATE_STRING, SF_SPV_OPERANDS(inst->id, SPV_DECORATION_USER_SEMANTIC),
                                   "LOCAL");
        if (is_float_arithmetic(gen, inst) && chance(gen, ODDS_NO_CONTRACTION))
            DECLARE(gen, SPV_OP_DECORATE, inst->id, SPV_DECORATION_NO_CONTRACTION);
    }
    sf_spv_for_insts (inst, gen->module, SF_SPV_GLOBALS)
        if (inst->opcode == SPV_OP_TYPE_STRUCT && since(gen, 4) && chance(gen, ODDS_USER_SEMANTIC))
            sf_spvgen_declare_text(gen, SPV_OP_MEMBER_DECORATE_STRING,
                                   SF_SPV_OPERANDS(inst->id, choose(gen, inst->count), SPV_DECORATION_USER_SEMANTIC),
                                   "MEMBER");
}

/* Replaces the decorations of one kind that are equal to the first by a group. */
static void group_decorations(struct generation *gen, uint32_t opcode, uint32_t decoration)
{
    uint32_t target_words = opcode == SPV_OP_MEMBER_DECORATE ? 2 : 1;
    sf_u32_vec shared = {0}, targets = {0};

    sf_spv_for_insts (inst, gen->module, SF_SPV_ANNOTATIONS) {
        if (inst->opcode != opcode || inst->operands[target_words] != decoration ||
            targets.count + target_words >= SF_SPV_MAX_INSTRUCTION_WORDS)
            continue;

        const uint32_t *words = inst->operands + target_words;

        if (shared.count == 0) {
            sf_vec_push(gen->arena, &shared, sf_spv_fresh_id(gen->module));
            sf_vec_push(gen->arena, &targets, shared.data[0]);
            sf_vec_append(gen->arena, &shared, words, inst->count - target_words);
        }
        if (memcmp(words, shared.data + 1, (shared.count - 1) * sizeof *words) == 0) {
            sf_vec_append(gen->arena, &targets, inst->operands, target_words);
            sf_spv_remove(gen->module, inst);
        }
    }
    if (shared.count == 0)
        return;
    sf_spvgen_declare(gen, SPV_OP_DECORATE, shared.data, shared.count);
    sf_spv_insert(sf_spv_at_end(gen->module, SF_SPV_ANNOTATIONS), SPV_OP_DECORATION_GROUP, 0, shared.data[0], NULL, 0);
    sf_spvgen_declare(gen, target_words == 2 ? SPV_OP_GROUP_MEMBER_DECORATE : SPV_OP_GROUP_DECORATE, targets.data,
                      targets.count);
}

static void add_groups(struct generation *gen)
{
    /* Not those that make a pipeline's layout, since the code that reflects on shaders seldom knows of groups. */
    static const uint32_t of_ids[] = {SPV_DECORATION_NO_CONTRACTION, SPV_DECORATION_RELAXED_PRECISION,
                                      SPV_DECORATION_NO_SIGNED_WRAP, SPV_DECORATION_ALIASED,
                                      SPV_DECORATION_ARRAY_STRIDE,   SPV_DECORATION_COHERENT,
                                      SPV_DECORATION_VOLATILE,       SPV_DECORATION_RESTRICT};
    static const uint32_t of_members[] = {SPV_DECORATION_OFFSET, SPV_DECORATION_ROW_MAJOR};

    for (size_t i = 0; i < SF_COUNT(of_ids); i++)
        if (chance(gen, ODDS_GROUP_OF_IDS))
            group_decorations(gen, SPV_OP_DECORATE, of_ids[i]);
    for (size_t i = 0; i < SF_COUNT(of_members); i++)
        if (chance(gen, ODDS_GROUP_OF_MEMBERS))
            group_decorations(gen, SPV_OP_MEMBER_DECORATE, of_members[i]);
}

void sf_spvgen_annotate(struct generation *gen)
{
    if (has(gen, WITH_DECORATIONS))
        add_decorations(gen);
    if (has(gen, WITH_DECORATION_GROUPS))
        add_groups(gen);
    if (has(gen, WITH_NAMES))
        add_names(gen);

    /* After the names, since no front end names a debug instruction, and tools rewrite those freely. */
    if (has(gen, WITH_DEBUG_INFO))
        sf_spvgen_add_debug_info(gen);
    else if (has(gen, WITH_LINES))
        add_lines(gen);
}
