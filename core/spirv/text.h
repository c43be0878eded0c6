/* SPIR-V assembly, compatible with spirv-as and spirv-dis. Any words with a header survive disassembling and assembling
 * again: what cannot be decoded is written as raw `!` words with a comment that says why. */
#ifndef SF_SPIRV_TEXT_H
#define SF_SPIRV_TEXT_H

#include "core/base/text.h"

struct sf_spv_assembly {
    struct sf_bytes binary;
    sf_u32_vec lines;  /* where each instruction starts */
    const char *error; /* NULL on success */
    uint32_t error_line;
    bool is_newer; /* the error is a name that a later grammar could have */
};

/* Numeric ids keep their numbers. A "; Version:" comment at the top overrides `version`. */
struct sf_spv_assembly sf_spv_assemble(struct sf_arena *arena, struct sf_bytes text, uint32_t version);

struct sf_bytes sf_spv_disassemble(struct sf_arena *arena, struct sf_bytes binary);

/* The text of the instructions at the given word offsets, which must ascend, in one walk over the module. */
void sf_spv_disassemble_at(struct sf_arena *arena, struct sf_bytes binary, const uint32_t *offsets, uint32_t count,
                           const char **texts);

bool sf_spv_recognise_text(struct sf_bytes text);

#endif
