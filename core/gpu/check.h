/* Judging GPU programs that are already read. sf_gpu_format does the same for text. */
#ifndef SF_GPU_CHECK_H
#define SF_GPU_CHECK_H

#include "core/gpu/program.h"
#include "core/gpu/rules/catalogue.h"

/* The program must be resolved and have a GFX level. */
void sf_gpu_check_program(const struct sf_gpu_program *program, struct sf_report *report);

/* The rules that concern one resolved instruction alone, whatever the block and the code around it. */
void sf_gpu_check_instr(const struct sf_gpu_program *program, const struct sf_gpu_instr *instr,
                        struct sf_report *report);

/* Why the programs of a file cannot be judged, as a sentence; NULL if they can. */
struct sf_gpu_file;
const char *sf_gpu_file_problem(const struct sf_gpu_file *file);

#endif
