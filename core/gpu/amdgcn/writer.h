/* What the assembly writers of the formats share. */
#ifndef SF_GPU_AMDGCN_WRITER_H
#define SF_GPU_AMDGCN_WRITER_H

#include "core/gpu/amdgcn.h"
#include "core/gpu/cursor.h"

struct sf_amdgcn_writer {
    struct sf_text *text;
    const struct sf_gpu_program *program;
    const struct sf_gpu_instr *instr;
    const struct sf_gpu_signature *signature;
    unsigned fields; /* written so far */
};

static inline bool has(const struct sf_amdgcn_writer *writer, uint64_t modifiers)
{
    return sf_gpu_has(writer->instr, modifiers);
}

static inline int32_t value_of(const struct sf_amdgcn_writer *writer, enum sf_gpu_modifier_kind kind)
{
    return sf_gpu_modifier_value(writer->instr, kind, 0);
}

void sf_amdgcn_next_field(struct sf_amdgcn_writer *writer);
void sf_amdgcn_value(const struct sf_amdgcn_writer *writer, const struct sf_gpu_value *value,
                     const struct sf_gpu_slot *slot);
void sf_amdgcn_field(struct sf_amdgcn_writer *writer, const struct sf_gpu_value *value, const struct sf_gpu_slot *slot);
void sf_amdgcn_operand(struct sf_amdgcn_writer *writer, uint32_t index, unsigned dwords);
void sf_amdgcn_flag(const struct sf_amdgcn_writer *writer, enum sf_gpu_modifier_kind kind, const char *word);
void sf_amdgcn_number(const struct sf_amdgcn_writer *writer, enum sf_gpu_modifier_kind kind, const char *key);

/* Copies the modifiers of a kind that assembly spells as ACO does. */
void sf_amdgcn_verbatim(const struct sf_amdgcn_writer *writer, enum sf_gpu_modifier_kind kind);

/* What follows the prefix of a modifier that the rules have no use for; empty if there is none. */
struct sf_gpu_cursor sf_amdgcn_find_note(const struct sf_amdgcn_writer *writer, const char *prefix);
void sf_amdgcn_definitions(struct sf_amdgcn_writer *writer);

/* What follows the mnemonic. False when the instruction lacks a value that assembly spells. */
bool sf_amdgcn_salu(struct sf_amdgcn_writer *writer);
bool sf_amdgcn_valu(struct sf_amdgcn_writer *writer);
bool sf_amdgcn_vopd_half(struct sf_amdgcn_writer *writer);
bool sf_amdgcn_interpolation(struct sf_amdgcn_writer *writer);
bool sf_amdgcn_smem(struct sf_amdgcn_writer *writer);
bool sf_amdgcn_ds(struct sf_amdgcn_writer *writer);
bool sf_amdgcn_buffer(struct sf_amdgcn_writer *writer);
bool sf_amdgcn_image(struct sf_amdgcn_writer *writer);
bool sf_amdgcn_flat(struct sf_amdgcn_writer *writer);
bool sf_amdgcn_export(struct sf_amdgcn_writer *writer);

#endif
