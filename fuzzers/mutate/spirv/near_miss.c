/* Small edits that follow the grammar and ignore the rules, so that they get past a parser and test a validator. */
#include "fuzzers/mutate/spirv/edit.h"

/* Debug names and text are many, and dull. */
static bool is_interesting(const struct sf_spv_module *module, const struct sf_spv_inst *inst)
{
    (void)module;
    return inst->entry && inst->section != SF_SPV_NAMES && inst->section != SF_SPV_SOURCES;
}

static bool is_any(const struct sf_spv_module *module, const struct sf_spv_inst *inst)
{
    (void)module;
    return inst->entry;
}

static struct sf_spv_inst *pick(struct sf_spv_edit *edit)
{
    return sf_spv_pick_inst(edit, sf_chance(edit->choices, 95) ? is_interesting : is_any);
}

/* Usually an id of the same sort as `like` (type, label, constant, or value of its type), which fails a later rule. */
static uint32_t pick_id(struct sf_spv_edit *edit, uint32_t like)
{
    const struct sf_spv_inst *model = sf_spv_def(edit->module, like);
    uint32_t closeness = model ? sf_choose(edit->choices, 8) : 0;
    sf_u32_vec ids = {0};

    sf_spv_for_module (inst, edit->module) {
        if (!inst->id || inst->id == like)
            continue;
        if (closeness == 0 || (closeness <= 2 && inst->opcode == model->opcode) ||
            (closeness > 2 && closeness <= 5 && inst->section == model->section && !inst->type == !model->type) ||
            (closeness > 5 && inst->section == model->section && inst->type == model->type))
            sf_vec_push(edit->arena, &ids, inst->id);
    }
    return ids.count ? ids.data[sf_choose(edit->choices, ids.count)] : edit->module->next_id;
}

static bool is_multi_vendor(const struct sf_spv_entry *entry)
{
    size_t length = strlen(entry->name);
    const char *suffix = entry->name + length - SF_MIN(length, 3);

    return entry->first_version != SF_SPV_NEVER || strcmp(suffix, "KHR") == 0 || strcmp(suffix, "EXT") == 0;
}

/* Most of the grammar is one vendor's, and would fail the same dull way: for want of its capability. */
static const struct sf_spv_entry *pick_entry(struct sf_spv_edit *edit, const struct sf_spv_table *table)
{
    const struct sf_spv_entry *entry = NULL;

    for (int attempt = 0; attempt < 8 && (!entry || !is_multi_vendor(entry)); attempt++)
        entry = &table->entries[sf_choose(edit->choices, table->count)];
    return entry;
}

static uint32_t pick_literal(struct sf_spv_edit *edit, uint32_t old)
{
    const uint32_t near[] = {old + 1, old - 1, old * 2, old / 2, old + 4, 0, 1, 2, 3, 16, 32, 64};

    return sf_chance(edit->choices, 85) ? SF_PICK(edit->choices, near)
                                        : (uint32_t)sf_choose_boundary_int(edit->choices, 32);
}

/* A word for an operand of this kind, other than a string. */
static uint32_t pick_word(struct sf_spv_edit *edit, enum spv_kind kind, uint32_t old)
{
    const struct sf_spv_kind *description = &sf_spv_kinds[kind];
    uint64_t bits;

    if (description->category == SF_SPV_ENUM)
        return pick_entry(edit, &description->table)->value;
    if (description->category == SF_SPV_MASK)
        return old ^ pick_entry(edit, &description->table)->value;
    if (kind == SPV_KIND_LITERAL_EXT_INST_INTEGER)
        return sf_choose(edit->choices, sf_spv_sets[SPV_SET_GLSL].count + 2);
    if (!sf_spv_kind_is_id(kind))
        return pick_literal(edit, old);
    /* Scopes, semantics, indices and lengths are constants whose value matters. */
    if (sf_spv_constant_bits(edit->module, old, &bits) && sf_chance(edit->choices, 50))
        return sf_spv_constant(edit->module, sf_spv_type_of(edit->module, old),
                               kind == SPV_KIND_ID_MEMORY_SEMANTICS
                                   ? pick_word(edit, SPV_KIND_MEMORY_SEMANTICS, (uint32_t)bits)
                                   : pick_literal(edit, (uint32_t)bits));
    return pick_id(edit, old);
}

/* Gives the instruction an opcode and well-formed operands, keeping its own words where they are of the right kind.
 * The word at `changed`, if there is one, is drawn anew. */
static void refit(struct sf_spv_edit *edit, struct sf_spv_inst *inst, const struct sf_spv_entry *entry,
                  uint32_t changed)
{
    enum spv_set set = sf_spv_imported_set(edit->module, sf_spv_operand(inst, 0));
    struct sf_spv_expected expected;
    sf_u32_vec words = {0};

    sf_spv_expect(&expected, entry);
    while (sf_spv_expected_missing(&expected) || words.count < inst->count || words.count == changed) {
        enum spv_kind kind = sf_spv_expected_take(&expected);
        uint32_t index = words.count, old = sf_spv_operand(inst, index);
        bool fits = index < inst->count &&
                    (inst->kinds[index] == kind || (sf_spv_kind_is_id(kind) && sf_spv_kind_is_id(inst->kinds[index])));

        if (kind == SPV_KIND_NONE)
            break;
        if (kind == SPV_KIND_LITERAL_STRING) {
            sf_spv_append_string(edit->arena, &words,
                                 fits && index != changed ? sf_spv_string(edit->module, inst, index) : "x");
            continue;
        }
        sf_vec_push(edit->arena, &words, fits && index != changed ? old : pick_word(edit, kind, fits ? old : 0));
        if (kind == SPV_KIND_LITERAL_CONTEXT_DEPENDENT_NUMBER && fits && index + 1 < inst->count &&
            inst->kinds[index + 1] == kind)
            sf_vec_push(edit->arena, &words, inst->operands[index + 1]);
        sf_spv_expected_saw(&expected, kind, words.data[index], set);
    }
    sf_spv_rewrite(edit->module, inst, entry->value, words.data, words.count);
}

static void change_operand(struct sf_spv_edit *edit, struct sf_spv_inst *inst)
{
    refit(edit, inst, inst->entry, sf_choose(edit->choices, inst->count));
}

static void add_operand(struct sf_spv_edit *edit, struct sf_spv_inst *inst)
{
    uint32_t count = inst->count;

    refit(edit, inst, inst->entry, count);
    if (inst->count == count && sf_chance(edit->choices, 20))
        sf_spv_append_operands(edit->module, inst, SF_SPV_OPERANDS(sf_spv_operand(inst, 0)));
}

static void drop_operand(struct sf_spv_edit *edit, struct sf_spv_inst *inst)
{
    if (inst->entry->only_ids && sf_chance(edit->choices, 80))
        return;
    sf_spv_erase_operands(edit->module, inst, sf_chance(edit->choices, 70) ? inst->count - 1 : inst->count / 2, 1);
}

static void swap_operands(struct sf_spv_edit *edit, struct sf_spv_inst *inst)
{
    uint32_t first = sf_choose(edit->choices, inst->count), second = sf_choose(edit->choices, inst->count);
    uint32_t word = sf_spv_operand(inst, first);

    if (inst->count && inst->kinds[first] == inst->kinds[second]) {
        inst->operands[first] = inst->operands[second];
        inst->operands[second] = word;
    }
}

static void change_type(struct sf_spv_edit *edit, struct sf_spv_inst *inst)
{
    if (inst->type)
        inst->type = pick_id(edit, inst->type);
}

static void change_opcode(struct sf_spv_edit *edit, struct sf_spv_inst *inst)
{
    bool same_class = sf_chance(edit->choices, 70);

    for (int attempt = 0; attempt < 200; attempt++) {
        const struct sf_spv_entry *entry = pick_entry(edit, &sf_spv_opcodes);

        if (entry->has_type == inst->entry->has_type && entry->has_result == inst->entry->has_result &&
            (!same_class || entry->instruction_class == inst->entry->instruction_class)) {
            refit(edit, inst, entry, UINT32_MAX);
            return;
        }
    }
}

static void remove_inst(struct sf_spv_edit *edit, struct sf_spv_inst *inst)
{
    sf_spv_remove(edit->module, inst);
}

static void duplicate(struct sf_spv_edit *edit, struct sf_spv_inst *inst)
{
    uint32_t id = inst->id && sf_chance(edit->choices, 90) ? sf_spv_fresh_id(edit->module) : inst->id;
    struct sf_spv_inst *copy =
        sf_spv_insert(sf_spv_behind(edit->module, inst), inst->opcode, inst->type, id, inst->operands, inst->count);

    if (sf_chance(edit->choices, 60))
        change_operand(edit, copy);
}

static void move(struct sf_spv_edit *edit, struct sf_spv_inst *inst)
{
    struct sf_spv_inst *place = sf_chance(edit->choices, 60) ? inst->previous : pick(edit);

    if (place)
        sf_spv_move(sf_spv_before(edit->module, place), inst);
}

/* A decoration of the instruction's result, or else a capability or an execution mode. */
static void declare_something(struct sf_spv_edit *edit, struct sf_spv_inst *inst)
{
    const struct sf_spv_inst *entry_point = edit->module->sections[SF_SPV_ENTRY_POINTS].first;
    uint32_t opcode = inst->opcode == SPV_OP_TYPE_STRUCT ? SPV_OP_MEMBER_DECORATE : SPV_OP_DECORATE;
    uint32_t target = inst->id;

    if (!target) {
        opcode = sf_chance(edit->choices, 60) ? SPV_OP_EXECUTION_MODE : SPV_OP_CAPABILITY;
        target = sf_spv_operand(entry_point, 1);
    }

    struct sf_spv_inst *added = sf_spv_insert(sf_spv_at_end(edit->module, sf_spv_section_of(opcode)), opcode, 0, 0,
                                              &target, opcode != SPV_OP_CAPABILITY);

    refit(edit, added, added->entry, UINT32_MAX);
}

static void change_header(struct sf_spv_edit *edit, struct sf_spv_inst *inst)
{
    if (inst->id && sf_chance(edit->choices, 20))
        edit->module->bound = inst->id;
    else
        edit->module->version = 0x10000 | sf_choose(edit->choices, 7) << 8;
}

bool sf_spv_near_miss(struct sf_spv_edit *edit)
{
    static const struct {
        unsigned weight;
        void (*apply)(struct sf_spv_edit *edit, struct sf_spv_inst *inst);
    } misses[] = {{30, change_operand},    {6, add_operand},    {4, drop_operand}, {5, swap_operands},
                  {10, change_type},       {12, change_opcode}, {9, remove_inst},  {6, duplicate},
                  {10, declare_something}, {6, move},           {2, change_header}};
    struct sf_spv_inst *inst = pick(edit);

    if (!inst)
        return false;

    SF_PICK_WEIGHTED(edit->choices, misses).apply(edit, inst);
    return true;
}
