/* Random hardware instructions on physical registers, and small edits to any instruction. The generator, its faults
 * and the mutator are all made of these. */
#ifndef SF_GENERATE_GPU_INSTR_H
#define SF_GENERATE_GPU_INSTR_H

#include "core/base/choices.h"
#include "core/gpu/check.h"

/* Start one with sf_gpu_maker_for(). */
struct sf_gpu_maker {
    struct sf_arena *arena;
    struct sf_choices *choices;
    const struct sf_gpu_program *program; /* for its level, wave size and phase */

    /* The registers that new values are taken from, by bank. */
    struct sf_gpu_span zones[SF_GPU_VGPR + 1];
    uint64_t banned_modifiers;
    bool whole_registers; /* no value starts inside a register */

    SF_VEC(const struct sf_gpu_opcode *) opcodes[SF_GPU_FORMAT_COUNT]; /* that the level has */
    struct sf_report report;                                           /* of the last sf_gpu_try_instr() */
};

struct sf_gpu_maker sf_gpu_maker_for(struct sf_arena *arena, struct sf_choices *choices,
                                     const struct sf_gpu_program *program);

/* A cheaper maker, which can edit instructions but not choose opcodes. */
struct sf_gpu_maker sf_gpu_editor_for(struct sf_arena *arena, struct sf_choices *choices,
                                      const struct sf_gpu_program *program);

/* Checks the instruction alone, and says whether it is valid. */
bool sf_gpu_try_instr(struct sf_gpu_maker *maker, const struct sf_gpu_instr *instr);

/* An opcode of one of the formats, with every one of the flags; NULL if the level has none. */
const struct sf_gpu_opcode *sf_gpu_choose_opcode(struct sf_gpu_maker *maker, uint32_t formats, uint32_t flags);

/* A valid instruction with an explicit encoding. */
struct sf_gpu_instr sf_gpu_make_instr(struct sf_gpu_maker *maker, const struct sf_gpu_opcode *opcode);

/* Removes the explicit encoding, if the instruction is valid without it. */
void sf_gpu_drop_encoding(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr);

/* Changes one thing, with no regard for the rules. New values have no temporary. */
void sf_gpu_edit_instr(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr);

/* As above, but only modifiers change. */
void sf_gpu_edit_modifiers(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr);

/* Values with no temporary. */
struct sf_gpu_value sf_gpu_register_at(struct sf_gpu_class rc, unsigned number);
struct sf_gpu_value sf_gpu_choose_register(struct sf_gpu_maker *maker, enum sf_gpu_bank bank, unsigned bytes);
struct sf_gpu_value sf_gpu_choose_inline(struct sf_gpu_maker *maker);
struct sf_gpu_value sf_gpu_choose_literal(struct sf_gpu_maker *maker);

static inline struct sf_gpu_value sf_gpu_undef(enum sf_gpu_bank bank, unsigned bytes)
{
    return (struct sf_gpu_value){SF_GPU_UNDEF, .rc = sf_gpu_class_of(bank, bytes)};
}

/* Adds a random modifier of a kind. */
void sf_gpu_choose_modifier(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr, enum sf_gpu_modifier_kind kind);

#endif
