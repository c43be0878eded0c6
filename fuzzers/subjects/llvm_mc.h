/* LLVM's assembler as a judge of the GPU operand rules. */
#ifndef SF_SUBJECTS_LLVM_MC_H
#define SF_SUBJECTS_LLVM_MC_H

#include "core/gpu/amdgcn.h"
#include "fuzzers/subjects/subject.h"

/* One hardware instruction, and what each side makes of it. */
struct sf_llvm_mc_case {
    const struct sf_gpu_instr *instr;
    const char *assembly;
    const struct sf_rule *rule; /* the first that it breaks, or NULL */
    const char *complaint;      /* the assembler's, or NULL */
};

typedef SF_VEC(struct sf_llvm_mc_case) sf_llvm_mc_cases;

/* Judges the instruction as if its encoding were explicit, and adds it. False, adding nothing, when the assembler is
 * no judge of it: assembly cannot spell it, or would hide what is wrong with it. */
bool sf_llvm_mc_add_case(struct sf_arena *arena, const struct sf_gpu_program *program, const struct sf_gpu_instr *instr,
                         sf_llvm_mc_cases *cases);

/* Assembles all the cases in one run, and fills in the complaints. The subject is an open `--against llvm-mc`. */
struct sf_attempt sf_llvm_mc_run(const struct sf_subject *subject, struct sf_arena *arena,
                                 const struct sf_gpu_program *program, sf_llvm_mc_cases *cases);

static inline bool sf_llvm_mc_agrees(const struct sf_llvm_mc_case *judged)
{
    return !judged->rule == !judged->complaint;
}

#endif
