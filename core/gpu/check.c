/* Runs the rules over programs, and offers them as a format. The rules that every instruction shares are here: its
 * opcode and modifiers exist, on this generation and in this format. */
#include "core/gpu/check.h"

#include "core/base/format.h"
#include "core/gpu/rules/checker.h"
#include "core/gpu/text.h"

enum { LONGEST_QUOTE = 60 };

static int quoted_size(struct sf_bytes text)
{
    return (int)SF_MIN(text.size, LONGEST_QUOTE);
}

static bool name_starts(struct sf_bytes name, const char *prefix)
{
    return name.size >= strlen(prefix) && memcmp(name.data, prefix, strlen(prefix)) == 0;
}

static void report_unread(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    struct sf_bytes name = instr->unknown_name;

    if (instr->problem)
        sf_gpu_fail(checker, RULE(TEXT_SYNTAX), "expected %s", instr->problem);
    else if (name_starts(name, "p_"))
        sf_gpu_unsupported(checker, RULE(OPCODE_KNOWN),
                           "the pseudo-instruction %.*s is not known, so it is not checked", quoted_size(name),
                           name.data);
    else
        sf_gpu_fail(checker, RULE(OPCODE_KNOWN), "GFX%s has no opcode named %.*s", sf_gfx_name(checker->gfx),
                    quoted_size(name), name.data);
}

static void check_modifiers(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_opcode *opcode = checker->instr->opcode;
    uint64_t seen = 0, repeatable = SF_GPU_MOD(NOTE) | SF_GPU_MOD(COUNTER) | SF_GPU_MOD(TARGET_BLOCK);

    sf_vec_for (modifier, &checker->instr->modifiers) {
        const struct sf_gpu_spelling *spelling = modifier->spelling;
        uint64_t bit = (uint64_t)1 << spelling->kind;
        int size = quoted_size(modifier->text);

        if (spelling->kind == SF_GPU_MOD_UNKNOWN)
            sf_gpu_unsupported(checker, RULE(MODIFIER_FORMAT), "the modifier %.*s is not known, so it is not checked",
                               size, modifier->text.data);
        else if (!sf_gpu_opcode_in(opcode, spelling->formats))
            sf_gpu_fail(checker, RULE(MODIFIER_FORMAT), "%s instructions have no modifier %.*s",
                        sf_gpu_format_name(opcode->format), size, modifier->text.data);
        else if (modifier->malformed)
            sf_gpu_fail(checker, RULE(MODIFIER_VALUE), "%.*s is out of range or misspelled", size, modifier->text.data);
        else if (seen & bit & ~repeatable)
            sf_gpu_fail(checker, RULE(MODIFIER_VALUE), "%.*s sets what an earlier modifier has set", size,
                        modifier->text.data);
        else if (checker->gfx < spelling->first_gfx || (spelling->last_gfx && checker->gfx > spelling->last_gfx))
            sf_gpu_fail(checker, RULE(MODIFIER_GENERATION), "GFX%s has no %.*s", sf_gfx_name(checker->gfx), size,
                        modifier->text.data);
        seen |= bit;
    }
}

static void check_operand_spelling(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_opcode *opcode = checker->instr->opcode;

    sf_vec_for (operand, &checker->instr->operands) {
        if (operand->flags & SF_GPU_SOURCE_FLAGS && !sf_gpu_opcode_in(opcode, SF_GPU_VALU))
            sf_gpu_fail(checker, RULE(MODIFIER_FORMAT), "%s has a source modifier, which %s instructions lack",
                        sf_gpu_name_of(checker, operand), sf_gpu_format_name(opcode->format));
        if (operand->flags & SF_GPU_FLOAT && operand->constant == SF_GPU_INVERSE_TWO_PI && checker->gfx < SF_GFX8)
            sf_gpu_fail(checker, RULE(OPERAND_INLINE_CONSTANT), "GFX%s has no inline constant 1/(2*PI)",
                        sf_gfx_name(checker->gfx));
    }
}

/* Instruction selection leaves them undefined, for the pass that manages exec to fill in. */
static void check_masks(struct sf_gpu_checker *checker, uint32_t first)
{
    const struct sf_gpu_value *masks = checker->instr->operands.data + first;

    for (unsigned i = 0; i < 2; i++)
        if (sf_gpu_expect(checker, RULE(OPERAND_WQM_MASKS), &masks[i], SGPR) && masks[i].kind != SF_GPU_UNDEF)
            sf_gpu_expect_dwords(checker, RULE(OPERAND_WQM_MASKS), &masks[i], checker->program->wave / 32);
    if ((masks[0].kind == SF_GPU_UNDEF) != (masks[1].kind == SF_GPU_UNDEF))
        sf_gpu_fail(checker, RULE(OPERAND_WQM_MASKS), "only one of the two lane masks is undef");
}

static void check_format(struct sf_gpu_checker *checker)
{
    static void (*const families[SF_GPU_FORMAT_COUNT])(struct sf_gpu_checker *) = {
        [SF_GPU_PSEUDO] = sf_gpu_check_pseudo,
        [SF_GPU_SOP1] = sf_gpu_check_salu,
        [SF_GPU_SOP2] = sf_gpu_check_salu,
        [SF_GPU_SOPK] = sf_gpu_check_salu,
        [SF_GPU_SOPC] = sf_gpu_check_salu,
        [SF_GPU_SOPP] = sf_gpu_check_salu,
        [SF_GPU_VOP1] = sf_gpu_check_valu,
        [SF_GPU_VOP2] = sf_gpu_check_valu,
        [SF_GPU_VOPC] = sf_gpu_check_valu,
        [SF_GPU_VOP3] = sf_gpu_check_valu,
        [SF_GPU_VOP3P] = sf_gpu_check_valu,
        [SF_GPU_VINTERP] = sf_gpu_check_valu,
        [SF_GPU_VOPD] = sf_gpu_check_vopd,
        [SF_GPU_VINTRP] = sf_gpu_check_interpolation,
        [SF_GPU_LDSDIR] = sf_gpu_check_interpolation,
        [SF_GPU_SMEM] = sf_gpu_check_smem,
        [SF_GPU_DS] = sf_gpu_check_ds,
        [SF_GPU_MUBUF] = sf_gpu_check_buffer,
        [SF_GPU_MTBUF] = sf_gpu_check_buffer,
        [SF_GPU_MIMG] = sf_gpu_check_image,
        [SF_GPU_FLAT] = sf_gpu_check_flat,
        [SF_GPU_GLOBAL] = sf_gpu_check_flat,
        [SF_GPU_SCRATCH] = sf_gpu_check_flat,
        [SF_GPU_EXP] = sf_gpu_check_export,
    };
    const struct sf_gpu_instr *instr = checker->instr;
    struct sf_gpu_instr plain = sf_gpu_without_masks(instr);

    checker->instr = &plain;
    families[instr->second ? SF_GPU_VOPD : instr->opcode->format](checker);
    checker->instr = instr;
    if (plain.operands.count < instr->operands.count)
        check_masks(checker, plain.operands.count);
}

static void check_instr(struct sf_gpu_checker *checker, const struct sf_gpu_instr *instr)
{
    const struct sf_gpu_opcode *opcode = instr->opcode;

    checker->instr = instr;
    checker->exact = sf_gpu_has(instr, SF_GPU_MOD(ENCODING));
    if (!opcode) {
        report_unread(checker);
    } else if (!sf_gpu_opcode_exists(opcode, checker->gfx)) {
        sf_gpu_fail(checker, RULE(OPCODE_GENERATION), "GFX%s has no %s", sf_gfx_name(checker->gfx), opcode->name);
    } else if (checker->exact && opcode->flags & SF_GPU_DUMPS_ONLY) {
        sf_gpu_fail(checker, RULE(OPCODE_GENERATION), "%s has no encoding that every GFX%s chip takes", opcode->name,
                    sf_gfx_name(checker->gfx));
    } else {
        check_modifiers(checker);
        check_operand_spelling(checker);
        check_format(checker);
        sf_gpu_check_registers(checker);
    }
}

void sf_gpu_check_instr(const struct sf_gpu_program *program, const struct sf_gpu_instr *instr,
                        struct sf_report *report)
{
    struct sf_gpu_checker checker = {program, report, .gfx = program->gfx};

    check_instr(&checker, instr);
}

static bool check_target(struct sf_gpu_checker *checker)
{
    if (checker->program->wave == 32 && checker->gfx < SF_GFX10) {
        sf_gpu_fail(checker, RULE(TARGET_SUPPORTED), "GFX%s has no wave32", sf_gfx_name(checker->gfx));
        return false;
    }
    if (!checker->program->blocks.count) {
        sf_gpu_fail(checker, RULE(TEXT_SYNTAX), "expected BB0, but the program ends before it");
        return false;
    }
    return true;
}

void sf_gpu_check_program(const struct sf_gpu_program *program, struct sf_report *report)
{
    struct sf_arena scratch = {.heap = report->arena->heap};
    struct sf_gpu_checker checker = {program, report, &scratch, program->gfx};
    struct sf_graph graphs[2];

    if (!check_target(&checker))
        return;
    sf_vec_for (block, &program->blocks) {
        checker.block = block;
        sf_vec_for (instr, &block->instrs) {
            check_instr(&checker, instr);
            if (sf_gpu_is_phi(instr))
                sf_gpu_check_phi(&checker);
        }
        sf_gpu_check_logical_part(&checker);
    }

    bool followable = sf_gpu_check_control_flow(&checker, graphs);

    if (program->phase != SF_GPU_PHASE_LOWERED && sf_gpu_check_temporaries(&checker, followable ? graphs : NULL) &&
        followable)
        sf_gpu_check_lives(&checker, graphs);
    sf_arena_reset(&scratch);
}

const char *sf_gpu_file_problem(const struct sf_gpu_file *file)
{
    if (file->error)
        return file->error;
    if (!file->programs.count)
        return "There is no ACO program in the file.";
    sf_vec_for (program, &file->programs)
        if (!program->gfx)
            return "ACO's dumps do not say which GPU they are for. Pass --gfx (and --wave 32 for wave32), or start "
                   "the file with a line such as \".aco gfx=10.3 wave=32\".";
    return NULL;
}

static void check_text(struct sf_bytes text, const struct sf_options *options, struct sf_report *report)
{
    struct sf_arena scratch = {.heap = report->arena->heap};
    struct sf_gpu_file file = sf_gpu_read(&scratch, text, options);
    const char *problem = sf_gpu_file_problem(&file);

    if (problem)
        report->error = sf_copy_string(report->arena, problem);
    else
        sf_vec_for (program, &file.programs)
            sf_gpu_check_program(program, report);
    sf_arena_reset(&scratch);
}

static uint32_t count_instructions(struct sf_arena *arena, struct sf_bytes text)
{
    struct sf_arena scratch = {.heap = arena->heap};
    struct sf_options options = sf_options_default();
    struct sf_gpu_file file = sf_gpu_read(&scratch, text, &options);
    uint32_t count = 0;

    sf_vec_for (program, &file.programs)
        sf_vec_for (block, &program->blocks)
            count += block->instrs.count;
    sf_arena_reset(&scratch);
    return count;
}

const struct sf_format sf_gpu_format = {
    .name = "gpu",
    .extension = "aco",
    .text_extension = "aco",
    .rules = sf_gpu_rules,
    .rule_count = SF_GPU_RULE_COUNT,
    .recognise_text = sf_gpu_recognise_text,
    .check = check_text,
    .count_instructions = count_instructions,
};
