/* An editable SPIR-V module, shared by the generator, the mutator, the reducer and the translator.
 *
 * It holds any module, however broken, and writes back the words that it read. Nothing here checks validity, so a
 * reader of a module that may be invalid must expect undefined ids and missing operands: sf_spv_def() and
 * sf_spv_operand() are safe for that. All memory is the arena's; a removed instruction stays readable. */
#ifndef SF_SPIRV_MODULE_H
#define SF_SPIRV_MODULE_H

#include "core/base/map.h"
#include "core/spirv/decode.h"

struct sf_spv_inst {
    struct sf_spv_inst *previous, *next; /* within its section; a removed instruction keeps both */
    const struct sf_spv_entry *entry;    /* NULL when it cannot be decoded: all its words are then operands */
    uint32_t opcode;
    uint32_t type, id; /* or 0 */
    uint32_t count;
    uint32_t *operands; /* ids and numbers may be changed in place; for the rest, use sf_spv_rewrite() */
    uint8_t *kinds;     /* enum spv_kind, per operand word */
    enum sf_spv_section section;
    bool removed;
    uint32_t mark; /* free for a pass to use */
};

struct sf_spv_list {
    struct sf_spv_inst *first, *last;
};

struct sf_spv_module {
    struct sf_arena *arena;
    uint32_t version, generator, bound, schema;
    /* Functions are one flat list, from each OpFunction to its OpFunctionEnd. An instruction that is out of order
     * stays where it was found. */
    struct sf_spv_list sections[SF_SPV_SECTION_COUNT];
    sf_u32_vec tail; /* what followed the last whole instruction */

    uint32_t next_id; /* above every id that is defined or used */
    SF_VEC(struct sf_spv_inst *) low_definitions;
    struct sf_map high_definitions; /* so that one huge id does not cost a huge table */
    struct sf_map interned;
    bool has_intern_index;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): declared names cannot be parenthesised */
/* The current instruction may be removed inside these loops. */
#define sf_spv_for_insts(inst, module, section) \
    for (struct sf_spv_inst *inst = (module)->sections[section].first; inst; inst = inst->next)
#define sf_spv_for_module(inst, module) \
    for (struct sf_spv_inst *inst = sf_spv_first_from(module, 0); inst; inst = sf_spv_after(module, inst))

/* `index` takes each operand that is an id. The result type is not among them. */
#define sf_spv_for_ids(index, inst) \
    for (uint32_t index = sf_spv_next_id(inst, 0); index < (inst)->count; index = sf_spv_next_id(inst, index + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Expands to the `operands, count` arguments of the functions below. */
#define SF_SPV_OPERANDS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

struct sf_spv_module *sf_spv_module_create(struct sf_arena *arena, uint32_t version);

/* NULL only when there is no header with the magic number. */
struct sf_spv_module *sf_spv_module_read(struct sf_arena *arena, struct sf_bytes binary);
struct sf_bytes sf_spv_module_write(struct sf_arena *arena, const struct sf_spv_module *module);

struct sf_spv_inst *sf_spv_first_from(const struct sf_spv_module *module, uint32_t section);

static inline struct sf_spv_inst *sf_spv_after(const struct sf_spv_module *module, const struct sf_spv_inst *inst)
{
    return inst->next ? inst->next : sf_spv_first_from(module, inst->section + 1);
}

static inline uint32_t sf_spv_next_id(const struct sf_spv_inst *inst, uint32_t from)
{
    while (from < inst->count && !sf_spv_kind_is_id(inst->kinds[from]))
        from++;
    return from;
}

/* 0 when the instruction is NULL or too short. */
static inline uint32_t sf_spv_operand(const struct sf_spv_inst *inst, uint32_t index)
{
    return inst && index < inst->count ? inst->operands[index] : 0;
}

/* NULL when the id is not defined. */
static inline struct sf_spv_inst *sf_spv_def(const struct sf_spv_module *module, uint32_t id)
{
    if (id < module->low_definitions.count)
        return module->low_definitions.data[id];
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the map holds integers */
    return (struct sf_spv_inst *)(uintptr_t)sf_map_get(&module->high_definitions, id);
}

/* OpNop when the id is not defined. */
static inline uint32_t sf_spv_def_opcode(const struct sf_spv_module *module, uint32_t id)
{
    const struct sf_spv_inst *inst = sf_spv_def(module, id);

    return inst ? inst->opcode : SPV_OP_NOP;
}

/* 0 when the id is not defined or has no type. */
static inline uint32_t sf_spv_type_of(const struct sf_spv_module *module, uint32_t id)
{
    const struct sf_spv_inst *inst = sf_spv_def(module, id);

    return inst ? inst->type : 0;
}

/* The string that starts at an operand; empty past the end. */
const char *sf_spv_string(const struct sf_spv_module *module, const struct sf_spv_inst *inst, uint32_t index);

uint32_t sf_spv_fresh_id(struct sf_spv_module *module);

/* Where new instructions go: ahead of `before`, or at the end of `section` when that is NULL. */
struct sf_spv_cursor {
    struct sf_spv_module *module;
    enum sf_spv_section section;
    struct sf_spv_inst *before;
};

static inline struct sf_spv_cursor sf_spv_at_end(struct sf_spv_module *module, enum sf_spv_section section)
{
    return (struct sf_spv_cursor){module, section, NULL};
}

static inline struct sf_spv_cursor sf_spv_before(struct sf_spv_module *module, struct sf_spv_inst *inst)
{
    return (struct sf_spv_cursor){module, inst->section, inst};
}

static inline struct sf_spv_cursor sf_spv_behind(struct sf_spv_module *module, const struct sf_spv_inst *inst)
{
    return (struct sf_spv_cursor){module, inst->section, inst->next};
}

/* Inserts an instruction with a given result id, for ids that were used ahead of their definition. The type of a
 * constant, the selector of a switch and the set of an extended instruction must be defined already. */
struct sf_spv_inst *sf_spv_insert(struct sf_spv_cursor cursor, uint32_t opcode, uint32_t type, uint32_t id,
                                  const uint32_t *operands, uint32_t count);

/* Inserts an instruction and returns its fresh result id, or 0 if the opcode has no result. */
uint32_t sf_spv_emit(struct sf_spv_cursor cursor, uint32_t opcode, uint32_t type, const uint32_t *operands,
                     uint32_t count);

/* Emits at the end of the section where the opcode belongs. */
uint32_t sf_spv_declare(struct sf_spv_module *module, uint32_t opcode, uint32_t type, const uint32_t *operands,
                        uint32_t count);

/* Changes an instruction in place, keeping its type and id where the new opcode has them. */
void sf_spv_rewrite(struct sf_spv_module *module, struct sf_spv_inst *inst, uint32_t opcode, const uint32_t *operands,
                    uint32_t count);

/* Drops `count` operand words from `first` on. */
void sf_spv_erase_operands(struct sf_spv_module *module, struct sf_spv_inst *inst, uint32_t first, uint32_t count);
void sf_spv_append_operands(struct sf_spv_module *module, struct sf_spv_inst *inst, const uint32_t *operands,
                            uint32_t count);

void sf_spv_set_id(struct sf_spv_module *module, struct sf_spv_inst *inst, uint32_t id);
void sf_spv_remove(struct sf_spv_module *module, struct sf_spv_inst *inst);
void sf_spv_move(struct sf_spv_cursor cursor, struct sf_spv_inst *inst);

#endif
