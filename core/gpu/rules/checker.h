/* What the rule families share. */
#ifndef SF_GPU_RULES_CHECKER_H
#define SF_GPU_RULES_CHECKER_H

#include "core/base/graph.h"
#include "core/gpu/check.h"

#define RULE(name) SF_GPU_RULE_##name

struct sf_gpu_checker {
    const struct sf_gpu_program *program;
    struct sf_report *report;
    struct sf_arena *scratch;
    enum sf_gfx gfx;

    /* Where a breach is reported: the instruction, or else the block, or else the program. */
    const struct sf_gpu_block *block;
    const struct sf_gpu_instr *instr;

    bool exact;        /* the instruction names its encoding, so the assembler's rules hold too */
    bool trying;       /* breaches are only counted, while an encoding is being tried */
    uint32_t breaches; /* counted whether or not they are reported */
    char name[32];     /* of sf_gpu_name_of() */
};

/* Sets of what a value may be. An undef counts as a register of its class. */
enum {
    VGPR = SF_GPU_TAKES_VGPR,
    SGPR = SF_GPU_TAKES_SGPR,
    INLINE = SF_GPU_TAKES_INLINE,
    LITERAL = SF_GPU_TAKES_LITERAL,
    CONSTANT = INLINE | LITERAL,
    ANY_KIND = VGPR | SGPR | CONSTANT
};

void sf_gpu_fail(struct sf_gpu_checker *checker, enum sf_gpu_rule rule, const char *format, ...) SF_PRINTF(3, 4);
void sf_gpu_unsupported(struct sf_gpu_checker *checker, enum sf_gpu_rule rule, const char *format, ...) SF_PRINTF(3, 4);

/* "operand 2" or "definition 0" of the current instruction. It lasts until the next call. */
const char *sf_gpu_name_of(struct sf_gpu_checker *checker, const struct sf_gpu_value *value);

/* A temporary with no definition may be anything, so that it is reported once. */
static inline unsigned sf_gpu_kind_of(const struct sf_gpu_value *value)
{
    if (sf_gpu_is_constant(value))
        return value->kind == SF_GPU_INLINE ? INLINE : LITERAL;
    return sf_gpu_is_vgpr(value) ? VGPR : sf_gpu_is_sgpr(value) ? SGPR : ANY_KIND;
}

static inline bool sf_gpu_size_is_known(const struct sf_gpu_value *value)
{
    return value->rc.bytes && !value->widths;
}

bool sf_gpu_may_have_bytes(const struct sf_gpu_value *value, unsigned bytes);
bool sf_gpu_may_have_dwords(const struct sf_gpu_value *value, unsigned dwords);

/* Each of these reports a breach, and says whether all was well. */
bool sf_gpu_expect(struct sf_gpu_checker *checker, enum sf_gpu_rule rule, const struct sf_gpu_value *value,
                   unsigned kinds);
bool sf_gpu_expect_dwords(struct sf_gpu_checker *checker, enum sf_gpu_rule rule, const struct sf_gpu_value *value,
                          unsigned dwords);
bool sf_gpu_expect_registers(struct sf_gpu_checker *checker, enum sf_gpu_rule rule, const struct sf_gpu_value *value,
                             unsigned kind, unsigned dwords);
bool sf_gpu_expect_at(struct sf_gpu_checker *checker, enum sf_gpu_rule rule, const struct sf_gpu_value *value,
                      unsigned number);
bool sf_gpu_expect_counts(struct sf_gpu_checker *checker, unsigned least_definitions, unsigned most_definitions,
                          unsigned least_operands, unsigned most_operands);
void sf_gpu_expect_tied(struct sf_gpu_checker *checker, const struct sf_gpu_value *operand, uint32_t definition);

/* The operands from `first` up to `end`, or as many of them as there are, must not be undef. */
void sf_gpu_forbid_undef(struct sf_gpu_checker *checker, uint32_t first, uint32_t end);

/* exec, m0 and scc, which some fields cannot name. */
bool sf_gpu_is_special(const struct sf_gpu_value *value);

/* Counts, sizes and fixed registers of an opcode with a full signature. False when the counts are wrong. */
bool sf_gpu_check_signature(struct sf_gpu_checker *checker);
void sf_gpu_check_literals(struct sf_gpu_checker *checker);

/* In this instruction a value is a literal, rather than a register or an inline constant. */
bool sf_gpu_encodes_as_literal(const struct sf_gpu_checker *checker, uint32_t operand_index);

/* Which kind of value each slot of a vector instruction holds, whatever the encoding. False on a breach. */
bool sf_gpu_check_valu_types(struct sf_gpu_checker *checker);

/* How many different SGPRs, other than null, are among the operands. */
unsigned sf_gpu_count_sgprs(const struct sf_gpu_instr *instr);

/* False when the instruction cannot have SDWA or DPP at all. */
bool sf_gpu_check_sdwa(struct sf_gpu_checker *checker);
bool sf_gpu_check_dpp(struct sf_gpu_checker *checker);

/* The modifiers of a vector instruction, in the 32-bit encoding or in VOP3. */
void sf_gpu_check_valu_modifiers(struct sf_gpu_checker *checker, bool vop3);

void sf_gpu_check_salu(struct sf_gpu_checker *checker);
void sf_gpu_check_valu(struct sf_gpu_checker *checker);
void sf_gpu_check_vopd(struct sf_gpu_checker *checker);
void sf_gpu_check_interpolation(struct sf_gpu_checker *checker);
void sf_gpu_check_pseudo(struct sf_gpu_checker *checker);
void sf_gpu_check_phi(struct sf_gpu_checker *checker);
void sf_gpu_check_smem(struct sf_gpu_checker *checker);
void sf_gpu_check_buffer(struct sf_gpu_checker *checker);
void sf_gpu_check_image(struct sf_gpu_checker *checker);
void sf_gpu_check_ds(struct sf_gpu_checker *checker);
void sf_gpu_check_flat(struct sf_gpu_checker *checker);
void sf_gpu_check_export(struct sf_gpu_checker *checker);
void sf_gpu_check_cache_policy(struct sf_gpu_checker *checker);
void sf_gpu_check_registers(struct sf_gpu_checker *checker);

/* Of the current block. */
void sf_gpu_check_logical_part(struct sf_gpu_checker *checker);

/* A program has two control-flow graphs: one for each lane, and one for the wave. */
enum { SF_GPU_LOGICAL, SF_GPU_LINEAR };

/* False when the edges are too broken to follow. */
bool sf_gpu_check_control_flow(struct sf_gpu_checker *checker, struct sf_graph graphs[2]);

/* False when the temporaries are too broken to have live ranges. */
bool sf_gpu_check_temporaries(struct sf_gpu_checker *checker, const struct sf_graph *graphs);
void sf_gpu_check_lives(struct sf_gpu_checker *checker, const struct sf_graph graphs[2]);

#endif
