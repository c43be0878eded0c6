/* Planting a fault in a valid GPU program. */
#ifndef SF_GENERATE_GPU_FAULTS_H
#define SF_GENERATE_GPU_FAULTS_H

#include "fuzzers/generate/gpu/builder.h"

/* An edit to more than one instruction. It does nothing if the program gives it no hold. */
typedef void sf_gpu_program_edit(struct sf_gpu_maker *maker, struct sf_gpu_program *program);

/* Where to look for a breach of a rule: among random edits to instructions of one kind, or edits to the program. */
struct sf_gpu_fault {
    struct sf_gpu_subject subject;
    uint8_t first_gfx, last_gfx; /* 0 for no bound */
    uint32_t forms;              /* that the fault shows in; 0 for all */
    sf_gpu_program_edit *edit;
    uint8_t wave; /* the only size that the fault shows in; 0 for both */
};

extern const struct sf_gpu_fault sf_gpu_faults[SF_GPU_RULE_COUNT];

/* The program must be valid and resolved. True when it now breaks the rule and no other; otherwise it is unchanged. */
bool sf_gpu_plant_fault(struct sf_arena *arena, struct sf_choices *choices, struct sf_gpu_program *program,
                        enum sf_gpu_rule rule);

/* A random instruction that was understood; NULL if there is none. */
struct sf_gpu_instr *sf_gpu_choose_instr(struct sf_choices *choices, const struct sf_gpu_program *program,
                                         struct sf_gpu_subject subject);

/* Narrows the maker's zones to registers that the program does not use, as far as there are any. */
void sf_gpu_use_spare_registers(struct sf_gpu_maker *maker);

/* Gives temporaries to the instruction's values in those zones, if the program has temporaries. Operands become
 * arguments of the program. */
void sf_gpu_name_new_values(struct sf_gpu_maker *maker, struct sf_gpu_program *program, struct sf_gpu_instr *instr);

#endif
