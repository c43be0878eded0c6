/* `--against llvm-mc[:PROGRAM]`: the assembler accepts exactly the hardware instructions that break none of our rules.
 * All the instructions of a program go to it in one run. */
#include "fuzzers/subjects/llvm_mc.h"

#include <stdlib.h>

#include "core/gpu/check.h"
#include "fuzzers/subjects/tool.h"
#include "fuzzers/system/files.h"

/* Rules about what assembly leaves unsaid: implicit operands, classes, and parts of registers. */
static const enum sf_gpu_rule unspoken_rules[] = {
    SF_GPU_RULE_DEFINITION_COUNT,
    SF_GPU_RULE_DEFINITION_FIXED_REGISTER,
    SF_GPU_RULE_OPERAND_COUNT,
    SF_GPU_RULE_OPERAND_FIXED_REGISTER,
    SF_GPU_RULE_OPERAND_TIED,
    SF_GPU_RULE_OPERAND_UNDEF,
    SF_GPU_RULE_OPERAND_INLINE_CONSTANT,
    SF_GPU_RULE_MODIFIER_FORMAT,
    SF_GPU_RULE_MODIFIER_VALUE,
    SF_GPU_RULE_SDWA_SELECTION,
    SF_GPU_RULE_OPSEL_SUBDWORD,
    SF_GPU_RULE_MIMG_STRICT_WQM,
    SF_GPU_RULE_REGISTER_CLASS,
    SF_GPU_RULE_REGISTER_SUBDWORD,
    SF_GPU_RULE_REGISTER_VECTOR,
    SF_GPU_RULE_VOPD_DEPENDENCY, /* which assembly shows, but the assembler does not check */
};

static bool breaks_unspoken_rule(const struct sf_report *report)
{
    for (size_t i = 0; i < SF_COUNT(unspoken_rules); i++)
        if (sf_report_breaks(report, &sf_gpu_rules[unspoken_rules[i]]))
            return true;
    return false;
}

static bool same_registers(const struct sf_gpu_value *a, const struct sf_gpu_value *b)
{
    return a->kind == SF_GPU_REGISTER && sf_gpu_same_class(a->rc, b->rc) && a->reg.byte == b->reg.byte &&
           !((a->flags | b->flags) & SF_GPU_SOURCE_FLAGS);
}

static bool hides_operand(const struct sf_gpu_instr *instr, uint32_t index)
{
    const struct sf_gpu_opcode *opcode = instr->opcode;
    const struct sf_gpu_value *operand = &instr->operands.data[index];

    /* One field serves both a tied operand and the definition, and an image load has none for its data operand. */
    if (index == sf_gpu_tied_operand(instr, 0))
        return !same_registers(operand, instr->definitions.data) ||
               (opcode->format == SF_GPU_MIMG && !opcode->signature->operand_count);
    if (opcode->format == SF_GPU_EXP)
        return !(sf_gpu_modifier_value(instr, SF_GPU_MOD_ENABLE, 15) >> index & 1) || operand->kind == SF_GPU_UNDEF ||
               sf_gpu_has(instr, SF_GPU_MOD(COMPR));
    if (operand->kind == SF_GPU_UNDEF)
        return sf_gpu_is_sgpr(operand) != (index == 1 && !sf_gpu_opcode_in(opcode, SF_GPU_BUFFER)) ||
               operand->rc.subdword;
    if (sf_gpu_opcode_in(opcode, SF_GPU_MEMORY))
        return operand->rc.subdword;

    if (opcode->signature->operands[index].role == SF_GPU_MESSAGE)
        return !sf_gpu_is_constant(operand);

    /* A half of a pair does not spell its lane mask. */
    if (opcode->format == SF_GPU_VOPD && opcode->signature->operands[index].role == SF_GPU_MASK)
        return !sf_gpu_is_at(operand, SF_GPU_REG_VCC) || operand->rc.bytes != 4;
    return opcode->signature->operands[index].role >= SF_GPU_SCC &&
           (operand->flags & SF_GPU_SOURCE_FLAGS || operand->rc.bytes > 8);
}

/* Assembly does not name an implicit register, and so not how much of it is meant. */
static bool hides_width(const struct sf_gpu_program *program, const struct sf_gpu_value *value,
                        const struct sf_gpu_slot *slot)
{
    return slot->role >= SF_GPU_SCC && sf_gpu_slot_register(slot) && !value->widths &&
           sf_gpu_dwords(value) != sf_gpu_slot_dwords(slot, program->wave);
}

/* Whether the instruction has a part that could be at fault, but that its assembly does not show. */
static bool hides_something(const struct sf_gpu_program *program, const struct sf_gpu_instr *instr)
{
    const struct sf_gpu_opcode *opcode = instr->opcode;

    if (!sf_gpu_opcode_exists(opcode, program->gfx))
        return opcode->assembly;
    for (uint32_t i = 0; i < instr->operands.count; i++)
        if (hides_operand(instr, i))
            return true;
    for (uint32_t i = 0; i < SF_MIN(instr->definitions.count, opcode->signature->definition_count); i++)
        if (hides_width(program, &instr->definitions.data[i], &opcode->signature->definitions[i]))
            return true;
    for (uint32_t i = 0; i < SF_MIN(instr->operands.count, opcode->signature->operand_count); i++)
        if (hides_width(program, &instr->operands.data[i], &opcode->signature->operands[i]))
            return true;
    for (uint32_t i = 1; i < instr->definitions.count; i++)
        if (opcode->signature->definitions[i].flags & SF_GPU_OPTIONAL &&
            opcode->signature->definitions[i].role == SF_GPU_DATA)
            return true;
    if (opcode->flags & SF_GPU_ATOMIC && !sf_gpu_opcode_in(opcode, SF_GPU_FLAT_LIKE))
        return sf_gpu_has(instr, program->gfx >= SF_GFX12 ? SF_GPU_MOD(ATOMIC_RETURN) : SF_GPU_MOD(GLC)) !=
               (instr->definitions.count > 0);
    if (instr->definitions.count && instr->definitions.data[0].rc.subdword &&
        (sf_gpu_opcode_in(opcode, SF_GPU_MEMORY) || instr->definitions.data[0].rc.bytes > 4))
        return true;
    if (sf_gpu_opcode_in(opcode, SF_GPU_MEMORY))
        return !instr->definitions.count && !instr->operands.count;
    if (opcode->flags & SF_GPU_LANE_ACCESS)
        return sf_gpu_modifier_value(instr, SF_GPU_MOD_ENCODING, 0) > SF_GPU_ENCODING_ANY;
    return opcode->format == SF_GPU_VOP3P && sf_gpu_has(instr, SF_GPU_MOD(OPSEL_HI));
}

/* What llvm-mc accepts only by assembling another instruction than the one that was written. */
static bool is_misassembled(const struct sf_gpu_program *program, const struct sf_gpu_instr *instr)
{
    bool is_short = sf_gpu_modifier_value(instr, SF_GPU_MOD_ENCODING, 0) == SF_GPU_ENCODING_E32;

    sf_vec_for (operand, &instr->operands) {
        if (instr->opcode->format == SF_GPU_VINTERP && operand->flags & SF_GPU_ABS)
            return true;
        if (operand->kind == SF_GPU_LITERAL && sf_gpu_has(instr, SF_GPU_DPP_MODIFIERS) &&
            instr->opcode->flags & SF_GPU_MIX)
            return true;
        if (sf_gpu_is_at(operand, SF_GPU_REG_SCC) &&
            sf_gpu_opcode_in(instr->opcode, SF_GPU_IN(SOP1) | SF_GPU_IN(SOPK) | SF_GPU_IN(SMEM)))
            return true;
        if (is_short && sf_gpu_is_constant(operand) && operand->flags & (SF_GPU_NEG | SF_GPU_ABS))
            return true;
    }

    /* GFX12's flat atomics then return their value to v0. */
    if (sf_gpu_has(instr, SF_GPU_MOD(ATOMIC_RETURN)) && instr->opcode->flags & SF_GPU_ATOMIC &&
        !instr->definitions.count)
        return true;
    if (sf_gpu_opcode_in(instr->opcode, SF_GPU_BUFFER) && program->gfx < SF_GFX12)
        return sf_gpu_modifier_value(instr, SF_GPU_MOD_OFFSET, 0) > sf_gpu_offset_range(instr->opcode, SF_GFX6).most;
    return instr->definitions.count && sf_gpu_is_at(instr->definitions.data, SF_GPU_REG_SCC) &&
           instr->opcode->signature->definitions[0].role != SF_GPU_SCC;
}

static bool escapes_assembler(const struct sf_gpu_program *program, const struct sf_gpu_instr *instr)
{
    for (unsigned which = 0; which < (instr->second ? 2 : 1); which++) {
        struct sf_gpu_instr part = instr->second ? sf_gpu_half(instr, which) : sf_gpu_without_masks(instr);

        if (hides_something(program, &part) || is_misassembled(program, &part))
            return true;
    }
    return false;
}

bool sf_llvm_mc_add_case(struct sf_arena *arena, const struct sf_gpu_program *program, const struct sf_gpu_instr *instr,
                         sf_llvm_mc_cases *cases)
{
    struct sf_text assembly = {.arena = arena};
    struct sf_report report = {.arena = arena, .terse = true};
    struct sf_gpu_instr explicit = instr->opcode ? sf_gpu_without_masks(instr) : *instr;

    explicit.present |= SF_GPU_MOD(ENCODING);
    if (!sf_gpu_write_amdgcn_instr(&assembly, program, &explicit) || instr->opcode->flags & SF_GPU_DUMPS_ONLY)
        return false;
    sf_gpu_check_instr(program, &explicit, &report);
    if (report.error_count && (breaks_unspoken_rule(&report) || escapes_assembler(program, &explicit)))
        return false;
    sf_vec_push(arena, cases,
                (struct sf_llvm_mc_case){instr, assembly.data,
                                         report.error_count ? sf_report_first_error(&report)->rule : NULL});
    return true;
}

static sf_string_vec command_words(const struct sf_subject *subject, struct sf_arena *arena,
                                   const struct sf_gpu_program *program)
{
    sf_string_vec words = {0};

    sf_vec_push(arena, &words, (const char *)subject->state);
    sf_vec_push(arena, &words, "-triple=amdgcn");
    sf_vec_push(arena, &words, sf_printf(arena, "-mcpu=%s", sf_gpu_llvm_chip(program->gfx)));
    sf_vec_push(arena, &words, sf_printf(arena, "-mattr=%s", sf_gpu_llvm_features(program->wave)));
    return words;
}

/* Errors read "FILE:LINE:COLUMN: error: TEXT". Returns how many there were. */
static uint32_t read_complaints(struct sf_arena *arena, struct sf_bytes log, const char *path, sf_llvm_mc_cases *cases)
{
    size_t prefix = strlen(path);
    uint32_t count = 0;

    for (struct sf_bytes line; sf_next_line(&log, &line);) {
        if (line.size <= prefix || memcmp(line.data, path, prefix) != 0)
            continue;

        unsigned long number = strtoul((const char *)line.data + prefix + 1, NULL, 10);
        const uint8_t *text = sf_bytes_find(line, ": error: ");

        if (text && number >= 1 && number <= cases->count && !cases->data[number - 1].complaint) {
            text += strlen(": error: ");
            cases->data[number - 1].complaint = sf_copy(arena, text, (size_t)(line.data + line.size - text));
            count++;
        }
    }
    return count;
}

/* The assembler lets some operands through, and then marks them as invalid in its listing of what it accepted. */
static void read_listing(struct sf_bytes listing, sf_llvm_mc_cases *cases)
{
    uint32_t next = 0;

    for (struct sf_bytes line; sf_next_line(&listing, &line);) {
        if (line.size < 2 || line.data[0] != '\t' || line.data[1] < 'a' || line.data[1] > 'z')
            continue;
        while (next < cases->count && cases->data[next].complaint)
            next++;
        if (next < cases->count && sf_bytes_find(line, "/*Invalid register"))
            cases->data[next].complaint = "its listing marks a register as invalid";
        next++;
    }
}

struct sf_attempt sf_llvm_mc_run(const struct sf_subject *subject, struct sf_arena *arena,
                                 const struct sf_gpu_program *program, sf_llvm_mc_cases *cases)
{
    const char *path = sf_path(arena, subject->folder, "input.s");
    struct sf_command command = {command_words(subject, arena, program), .timeout = subject->timeout};
    struct sf_text text = {.arena = arena};

    sf_vec_for (judged, cases) {
        sf_text_add(&text, judged->assembly);
        sf_text_char(&text, '\n');
    }

    struct sf_attempt attempt = {SF_ATTEMPT_UNAVAILABLE, sf_write_scratch_file(arena, path, sf_text_bytes(&text))};

    if (attempt.message)
        return attempt;
    sf_vec_push(arena, &command.words, path);

    struct sf_process_result result = sf_process_run(arena, &command);

    /* An older assembler only warns of a chip that it lacks, and then refuses nearly everything. */
    if (sf_bytes_find(result.err, "is not a recognized processor"))
        return (struct sf_attempt){SF_ATTEMPT_UNAVAILABLE, sf_printf(arena, "%s does not know GFX%s; install llvm-22",
                                                                     command.words.data[0], sf_gfx_name(program->gfx))};
    attempt = sf_attempt_of(arena, result);
    if (attempt.status == SF_ATTEMPT_REFUSED) {
        attempt.status = read_complaints(arena, attempt.log, path, cases) ? SF_ATTEMPT_DONE : SF_ATTEMPT_UNAVAILABLE;
        attempt.message =
            sf_printf(arena, "%s failed without naming a line: %s", command.words.data[0], attempt.message);
    }
    read_listing(result.out, cases);
    return attempt;
}

static void assemble(const struct sf_subject *subject, struct sf_arena *arena, const struct sf_gpu_program *program,
                     struct sf_compilation *compilation)
{
    sf_string_vec words = command_words(subject, arena, program);
    sf_llvm_mc_cases cases = {0};

    sf_vec_for (block, &program->blocks)
        sf_vec_for (instr, &block->instrs)
            sf_llvm_mc_add_case(arena, program, instr, &cases);
    if (cases.count)
        compilation->attempt = sf_llvm_mc_run(subject, arena, program, &cases);
    words.data[0] = sf_base_name(words.data[0]);

    const char *command = sf_shell_line(arena, &words);

    sf_vec_for (judged, &cases)
        sf_vec_push(arena, &compilation->rulings,
                    (struct sf_ruling){judged->assembly, sf_gpu_format_name(judged->instr->opcode->format), command,
                                       judged->instr->line, judged->rule, judged->complaint});
}

static void compile(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                    struct sf_compilation *compilation)
{
    struct sf_gpu_file file = sf_gpu_read(arena, trial->program.bytes, &trial->options);

    compilation->tool = "llvm-mc";
    if (sf_gpu_file_problem(&file))
        compilation->attempt = (struct sf_attempt){SF_ATTEMPT_UNAVAILABLE, sf_gpu_file_problem(&file)};
    sf_vec_for (program, &file.programs)
        if (compilation->attempt.status == SF_ATTEMPT_DONE && sf_gpu_llvm_chip(program->gfx) &&
            (program->wave == 64 || program->gfx >= SF_GFX10))
            assemble(subject, arena, program, compilation);
    if (compilation->attempt.status == SF_ATTEMPT_DONE && !compilation->rulings.count)
        compilation->attempt =
            (struct sf_attempt){SF_ATTEMPT_WITHHELD, "it has no instruction that assembly can spell"};
}

static const char *read_version(struct sf_subject *subject, const char *path)
{
    enum { FIRST_WITH_GFX11 = 15 };
    struct sf_command command = {.timeout = subject->timeout};

    sf_vec_push(subject->arena, &command.words, path);
    sf_vec_push(subject->arena, &command.words, "--version");

    struct sf_process_result result = sf_process_run(subject->arena, &command);
    const char *version = result.error ? NULL : (const char *)sf_bytes_find(result.out, "LLVM version ");

    if (!version || !sf_bytes_find(result.out, "amdgcn"))
        return sf_printf(subject->arena, "%s is not an llvm-mc with the amdgcn target", path);
    subject->version = sf_copy(subject->arena, version, strcspn(version, "\n"));
    if (strtol(version + strlen("LLVM version "), NULL, 10) < FIRST_WITH_GFX11)
        return sf_printf(subject->arena, "%s is %s, which does not know GFX11; install llvm-22", path,
                         subject->version);
    return NULL;
}

static const char *open_llvm_mc(struct sf_subject *subject)
{
    /* The opcode table was probed from version 22, so any other differs from it in ways that are not bugs. */
    static const char *const names[] = {"llvm-mc-22", "llvm-mc-21", "llvm-mc-20", "llvm-mc-19", "llvm-mc"};
    const char *path = subject->tool ? subject->tool : subject->argument;

    for (size_t i = 0; !path && i < SF_COUNT(names); i++)
        path = sf_find_program(subject->arena, names[i]);
    if (!path)
        return "llvm-mc is not on PATH; install llvm-22, or name one with --against llvm-mc:PROGRAM";
    subject->state = sf_copy_string(subject->arena, path);
    sf_vec_push(subject->arena, &subject->without, "unallocated");
    return read_version(subject, path);
}

const struct sf_subject_kind sf_llvm_mc_subject = {
    .name = "llvm-mc",
    .format = "gpu",
    .takes_invalid = true,
    .open = open_llvm_mc,
    .compile = compile,
};
