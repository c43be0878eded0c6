/* Builds a valid, allocated GPU program. The builder plays the register file as it goes: a definition evicts whatever
 * it lands on, and only values that still own their registers are offered as operands. The other forms of a program
 * come from dropping its registers or its temporaries. */
#ifndef SF_GENERATE_GPU_BUILDER_H
#define SF_GENERATE_GPU_BUILDER_H

#include "fuzzers/generate/gpu/instr.h"

/* In the order of the generator's feature names. */
enum sf_gpu_feature {
    SF_GPU_WITH_UNALLOCATED = 1 << 0,
    SF_GPU_WITH_ALLOCATED = 1 << 1,
    SF_GPU_WITH_REGISTERS_ONLY = 1 << 2,
    SF_GPU_WITH_CONTROL_FLOW = 1 << 3,
    SF_GPU_WITH_PSEUDO = 1 << 4,
    SF_GPU_WITH_ENCODINGS = 1 << 5,
    SF_GPU_WITH_SDWA = 1 << 6,
    SF_GPU_WITH_DPP = 1 << 7,
    SF_GPU_WITH_SALU = 1 << 8,
    SF_GPU_WITH_INTERPOLATION = 1 << 9,
    SF_GPU_WITH_SMEM = 1 << 10,
    SF_GPU_WITH_DS = 1 << 11,
    SF_GPU_WITH_BUFFERS = 1 << 12,
    SF_GPU_WITH_IMAGES = 1 << 13,
    SF_GPU_WITH_FLAT = 1 << 14,
    SF_GPU_WITH_EXPORTS = 1 << 15,
    SF_GPU_WITH_DUAL_ISSUE = 1 << 16,
    SF_GPU_FORMS = SF_GPU_WITH_UNALLOCATED | SF_GPU_WITH_ALLOCATED | SF_GPU_WITH_REGISTERS_ONLY
};

/* The builder keeps below these, which leaves room for the values of a planted fault. */
enum { SF_GPU_BUILDER_SGPRS = 80, SF_GPU_BUILDER_VGPRS = 96 };

/* A kind of instruction: hardware formats and opcode flags, or else a kind of pseudo-instruction. */
struct sf_gpu_subject {
    uint32_t formats, flags;
    enum sf_gpu_pseudo pseudo;
};

struct sf_gpu_live {
    struct sf_gpu_value value;
    uint32_t block;
    bool held;          /* by the instruction being built */
    uint8_t loop_depth; /* of the outermost open loop that it must outlast, or 0 */
};

struct sf_gpu_builder {
    struct sf_gpu_maker maker;
    struct sf_gpu_program *program;
    uint32_t features;
    bool bare; /* instructions keep the registers that they were made with */
    SF_VEC(struct sf_gpu_live) live;
    uint32_t last_temp, emitted;
    unsigned nesting; /* how many branches and loops are open; 0 in a top-level block */

    struct sf_gpu_instr instr; /* being built */
};

/* Appends to the last block. */
void sf_gpu_begin(struct sf_gpu_builder *builder, const char *opcode);
void sf_gpu_add_operand(struct sf_gpu_builder *builder, struct sf_gpu_value operand);
void sf_gpu_emit(struct sf_gpu_builder *builder);

/* As above, and the definition keeps its register until the top-level construct that follows has ended. */
void sf_gpu_emit_pinned(struct sf_gpu_builder *builder);

/* Adds a definition in free registers, or at a given one, and returns it as an operand. */
struct sf_gpu_value sf_gpu_define(struct sf_gpu_builder *builder, struct sf_gpu_class rc);
struct sf_gpu_value sf_gpu_define_at(struct sf_gpu_builder *builder, struct sf_gpu_class rc, unsigned number);

/* A value of the class that lasts until the instruction is emitted. One is made first if need be. */
struct sf_gpu_value sf_gpu_use(struct sf_gpu_builder *builder, struct sf_gpu_class rc);
struct sf_gpu_value sf_gpu_use_at(struct sf_gpu_builder *builder, struct sf_gpu_class rc, unsigned number);

/* Emits an instruction on physical registers, with the program's values in place of them. */
void sf_gpu_emit_bound(struct sf_gpu_builder *builder, struct sf_gpu_instr instr);

/* Does nothing if the level has no such instruction. */
void sf_gpu_emit_subject(struct sf_gpu_builder *builder, struct sf_gpu_subject subject);
void sf_gpu_emit_pseudo(struct sf_gpu_builder *builder, enum sf_gpu_pseudo kind);
void sf_gpu_emit_any_pseudo(struct sf_gpu_builder *builder);

/* Fills a program that has its level and wave size, in the one form that `features` names. It has at least one
 * instruction of the subject's kind, if there is such a kind and the level has it. */
void sf_gpu_build(struct sf_arena *arena, struct sf_choices *choices, struct sf_gpu_program *program, uint32_t features,
                  uint32_t size, struct sf_gpu_subject subject);

static inline struct sf_gpu_class sf_gpu_lane_mask(const struct sf_gpu_program *program)
{
    return sf_gpu_class_of(SF_GPU_SGPR, program->wave / 8);
}

#endif
