/* Writes allocated programs as assembly for LLVM's amdgcn target. */
#ifndef SF_GPU_AMDGCN_H
#define SF_GPU_AMDGCN_H

#include "core/gpu/text.h"

/* One line, without its newline. An illegal instruction is written as it stands, for the assembler to refuse.
 * False, with nothing written, when assembly cannot spell it: a pseudo-instruction, or one that lacks registers. */
bool sf_gpu_write_amdgcn_instr(struct sf_text *text, const struct sf_gpu_program *program,
                               const struct sf_gpu_instr *instr);

/* Every allocated program of the file, with what assembly cannot spell as comments. NULL on success; otherwise why
 * not, as a sentence. */
const char *sf_gpu_write_amdgcn(struct sf_text *text, const struct sf_gpu_file *file);

/* llvm-mc's name for the first chip of a generation, and its -mattr value for a wave size. */
const char *sf_gpu_llvm_chip(enum sf_gfx gfx);
const char *sf_gpu_llvm_features(unsigned wave);

#endif
