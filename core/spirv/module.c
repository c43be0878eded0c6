#include "core/spirv/module.h"

enum { LOW_ID_LIMIT = 1 << 16 };

struct sf_spv_module *sf_spv_module_create(struct sf_arena *arena, uint32_t version)
{
    struct sf_spv_module *module = SF_NEW(arena, struct sf_spv_module);

    module->arena = arena;
    module->version = version;
    module->bound = module->next_id = 1;
    return module;
}

static void define(struct sf_spv_module *module, uint32_t id, struct sf_spv_inst *inst)
{
    if (id >= LOW_ID_LIMIT) {
        sf_map_set(module->arena, &module->high_definitions, id, (uintptr_t)inst);
        return;
    }
    while (module->low_definitions.count <= id)
        sf_vec_push(module->arena, &module->low_definitions, NULL);
    module->low_definitions.data[id] = inst;
}

static void note_id(struct sf_spv_module *module, uint32_t id)
{
    /* The largest ids are skipped, which leaves room for fresh ones in a module that is broken anyway. */
    if (id >= module->next_id && id < UINT32_MAX / 2)
        module->next_id = id + 1;
}

void sf_spv_set_id(struct sf_spv_module *module, struct sf_spv_inst *inst, uint32_t id)
{
    if (inst->id && sf_spv_def(module, inst->id) == inst)
        define(module, inst->id, NULL);
    inst->id = id;
    note_id(module, id);
    if (id && !sf_spv_def(module, id))
        define(module, id, inst);
}

uint32_t sf_spv_fresh_id(struct sf_spv_module *module)
{
    /* Counting can run into the ids that note_id() skipped. */
    while (sf_spv_def(module, module->next_id))
        module->next_id++;
    module->bound = SF_MAX(module->bound, module->next_id + 1);
    return module->next_id++;
}

const char *sf_spv_string(const struct sf_spv_module *module, const struct sf_spv_inst *inst, uint32_t index)
{
    return index < inst->count ? sf_spv_read_string(module->arena, inst->operands + index, inst->count - index) : "";
}

static uint32_t number_words(const struct sf_spv_module *module, uint32_t type)
{
    const struct sf_spv_inst *declaration = sf_spv_def(module, type);

    if (!declaration || (declaration->opcode != SPV_OP_TYPE_INT && declaration->opcode != SPV_OP_TYPE_FLOAT))
        return 0;
    return (uint32_t)(((uint64_t)sf_spv_operand(declaration, 0) + 31) / 32);
}

static struct sf_spv_context context_of(const struct sf_spv_module *module, const struct sf_spv_inst *inst)
{
    struct sf_spv_context context = {0};

    if (inst->opcode == SPV_OP_CONSTANT || inst->opcode == SPV_OP_SPEC_CONSTANT) {
        context.number_words = number_words(module, inst->type);
    } else if (inst->opcode == SPV_OP_SWITCH) {
        uint32_t words = number_words(module, sf_spv_type_of(module, sf_spv_operand(inst, 0)));

        /* With a broken selector, the usual width still finds the targets. */
        context.number_words = words ? words : 1;
    } else if (inst->opcode == SPV_OP_EXT_INST || inst->opcode == SPV_OP_EXT_INST_WITH_FORWARD_REFS_KHR) {
        const struct sf_spv_inst *import = sf_spv_def(module, sf_spv_operand(inst, 0));

        if (import && import->opcode == SPV_OP_EXT_INST_IMPORT)
            context.set = sf_spv_set_named(sf_spv_string(module, import, 0));
    }
    return context;
}

static void set_operands(struct sf_spv_module *module, struct sf_spv_inst *inst, const uint32_t *operands,
                         uint32_t count)
{
    inst->operands = sf_alloc_uninitialised(module->arena, count, sizeof *inst->operands + sizeof *inst->kinds);
    inst->kinds = (uint8_t *)(inst->operands + count);
    inst->count = count;
    for (uint32_t i = 0; i < count; i++) {
        inst->operands[i] = operands[i];
        inst->kinds[i] = SPV_KIND_NONE;
    }
    if (inst->entry)
        sf_spv_decode(inst->entry, inst->operands, count, context_of(module, inst), inst->kinds);
    sf_spv_for_ids (i, inst)
        note_id(module, inst->operands[i]);
}

static void link_inst(struct sf_spv_cursor cursor, struct sf_spv_inst *inst)
{
    struct sf_spv_list *list = &cursor.module->sections[cursor.section];

    inst->section = cursor.section;
    inst->removed = false;
    inst->next = cursor.before;
    inst->previous = cursor.before ? cursor.before->previous : list->last;
    *(inst->previous ? &inst->previous->next : &list->first) = inst;
    *(inst->next ? &inst->next->previous : &list->last) = inst;
    if (inst->id && !sf_spv_def(cursor.module, inst->id))
        define(cursor.module, inst->id, inst);
}

void sf_spv_remove(struct sf_spv_module *module, struct sf_spv_inst *inst)
{
    struct sf_spv_list *list = &module->sections[inst->section];

    if (inst->removed)
        return;
    inst->removed = true;
    *(inst->previous ? &inst->previous->next : &list->first) = inst->next;
    *(inst->next ? &inst->next->previous : &list->last) = inst->previous;
    if (inst->id && sf_spv_def(module, inst->id) == inst)
        define(module, inst->id, NULL);
}

void sf_spv_move(struct sf_spv_cursor cursor, struct sf_spv_inst *inst)
{
    if (cursor.before == inst)
        return;
    sf_spv_remove(cursor.module, inst);
    link_inst(cursor, inst);
}

static struct sf_spv_inst *insert_words(struct sf_spv_cursor cursor, const struct sf_spv_words *words)
{
    struct sf_spv_inst *inst = sf_alloc_uninitialised(cursor.module->arena, 1, sizeof *inst);

    *inst = (struct sf_spv_inst){.entry = words->entry, .opcode = words->opcode, .type = words->type, .id = words->id};
    note_id(cursor.module, inst->type);
    note_id(cursor.module, inst->id);
    set_operands(cursor.module, inst, words->operands, words->count);
    link_inst(cursor, inst);
    return inst;
}

struct sf_spv_inst *sf_spv_insert(struct sf_spv_cursor cursor, uint32_t opcode, uint32_t type, uint32_t id,
                                  const uint32_t *operands, uint32_t count)
{
    const struct sf_spv_entry *entry = sf_spv_opcode(opcode);

    return insert_words(cursor, &(struct sf_spv_words){.opcode = opcode,
                                                       .entry = entry,
                                                       .type = entry && entry->has_type ? type : 0,
                                                       .id = entry && entry->has_result ? id : 0,
                                                       .operands = operands,
                                                       .count = count});
}

uint32_t sf_spv_emit(struct sf_spv_cursor cursor, uint32_t opcode, uint32_t type, const uint32_t *operands,
                     uint32_t count)
{
    const struct sf_spv_entry *entry = sf_spv_opcode(opcode);
    uint32_t id = entry && entry->has_result ? sf_spv_fresh_id(cursor.module) : 0;

    return sf_spv_insert(cursor, opcode, type, id, operands, count)->id;
}

uint32_t sf_spv_declare(struct sf_spv_module *module, uint32_t opcode, uint32_t type, const uint32_t *operands,
                        uint32_t count)
{
    return sf_spv_emit(sf_spv_at_end(module, sf_spv_section_of(opcode)), opcode, type, operands, count);
}

void sf_spv_rewrite(struct sf_spv_module *module, struct sf_spv_inst *inst, uint32_t opcode, const uint32_t *operands,
                    uint32_t count)
{
    if (opcode != inst->opcode) {
        inst->opcode = opcode;
        inst->entry = sf_spv_opcode(opcode);
    }
    if (!inst->entry || !inst->entry->has_type)
        inst->type = 0;
    if (!inst->entry || !inst->entry->has_result)
        sf_spv_set_id(module, inst, 0);
    set_operands(module, inst, operands, count);
}

void sf_spv_erase_operands(struct sf_spv_module *module, struct sf_spv_inst *inst, uint32_t first, uint32_t count)
{
    if (first >= inst->count)
        return;
    count = SF_MIN(count, inst->count - first);
    memmove(inst->operands + first, inst->operands + first + count,
            (inst->count - first - count) * sizeof *inst->operands);
    set_operands(module, inst, inst->operands, inst->count - count);
}

void sf_spv_append_operands(struct sf_spv_module *module, struct sf_spv_inst *inst, const uint32_t *operands,
                            uint32_t count)
{
    sf_u32_vec all = {0};

    sf_vec_append(module->arena, &all, inst->operands, inst->count);
    sf_vec_append(module->arena, &all, operands, count);
    set_operands(module, inst, all.data, all.count);
}

struct sf_spv_inst *sf_spv_first_from(const struct sf_spv_module *module, uint32_t section)
{
    for (; section < SF_SPV_SECTION_COUNT; section++)
        if (module->sections[section].first)
            return module->sections[section].first;
    return NULL;
}

struct sf_spv_module *sf_spv_module_read(struct sf_arena *arena, struct sf_bytes binary)
{
    const uint32_t *header = sf_spv_words_of(binary);

    if (binary.size / 4 < SF_SPV_HEADER_WORDS || header[0] != SF_SPV_MAGIC)
        return NULL;

    struct sf_spv_module *module = sf_spv_module_create(arena, header[SF_SPV_HEADER_VERSION]);
    struct sf_spv_reader reader = sf_spv_reader_start(binary);
    enum sf_spv_section section = 0;

    module->generator = header[SF_SPV_HEADER_GENERATOR];
    module->bound = header[SF_SPV_HEADER_BOUND];
    module->schema = header[SF_SPV_HEADER_SCHEMA];
    for (struct sf_spv_words words; sf_spv_read(&reader, &words);) {
        if (section != SF_SPV_FUNCTIONS) {
            enum sf_spv_section home = sf_spv_section_of(words.opcode);

            /* A stray or unknown instruction must not drag the declarations after it into the functions. */
            if (home > section && (home != SF_SPV_FUNCTIONS || words.opcode == SPV_OP_FUNCTION))
                section = home;
        }
        insert_words(sf_spv_at_end(module, section), &words);
    }
    if (reader.next != reader.end)
        sf_vec_append(arena, &module->tail, reader.next, (size_t)(reader.end - reader.next));
    return module;
}

struct sf_bytes sf_spv_module_write(struct sf_arena *arena, const struct sf_spv_module *module)
{
    const uint32_t header[] = {SF_SPV_MAGIC, module->version, module->generator, module->bound, module->schema};
    size_t most = SF_COUNT(header) + module->tail.count;
    sf_u32_vec words = {0};

    sf_spv_for_module (inst, module)
        most += inst->count + 3;
    sf_vec_reserve(arena, &words, most);
    sf_vec_append(arena, &words, header, SF_COUNT(header));
    sf_spv_for_module (inst, module) {
        uint32_t first = words.count++;

        if (inst->entry && inst->entry->has_type)
            words.data[words.count++] = inst->type;
        if (inst->entry && inst->entry->has_result)
            words.data[words.count++] = inst->id;
        for (uint32_t i = 0; i < inst->count; i++)
            words.data[words.count++] = inst->operands[i];
        words.data[first] = (words.count - first) << 16 | inst->opcode;
    }
    sf_vec_append(arena, &words, module->tail.data, module->tail.count);
    return sf_spv_bytes_of(&words);
}
