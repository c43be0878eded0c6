/* Whole instructions and programs. */
#include "core/gpu/amdgcn/writer.h"
#include "core/gpu/check.h"

const char *sf_gpu_llvm_chip(enum sf_gfx gfx)
{
    static const char *const chips[SF_GPU_LEVEL_COUNT] = {"gfx600",  "gfx700",  "gfx803",  "gfx900", "gfx1010",
                                                          "gfx1030", "gfx1100", "gfx1150", "gfx1200"};

    for (size_t i = 0; i < SF_COUNT(chips); i++)
        if (sf_gpu_levels[i] == gfx)
            return chips[i];
    return NULL;
}

const char *sf_gpu_llvm_features(unsigned wave)
{
    return wave == 32 ? "+wavefrontsize32,-wavefrontsize64" : "-wavefrontsize32,+wavefrontsize64";
}

static bool has_registers(const sf_gpu_value_vec *values)
{
    sf_vec_for (value, values)
        if (value->kind == SF_GPU_REGISTER && !value->reg.bank)
            return false;
    return true;
}

static bool write_operands(struct sf_amdgcn_writer *writer)
{
    const struct sf_gpu_opcode *opcode = writer->instr->opcode;

    if (sf_gpu_opcode_in(opcode, SF_GPU_SALU))
        return sf_amdgcn_salu(writer);
    if (sf_gpu_opcode_in(opcode, SF_GPU_VALU))
        return sf_amdgcn_valu(writer);
    if (sf_gpu_opcode_in(opcode, SF_GPU_BUFFER))
        return sf_amdgcn_buffer(writer);
    if (sf_gpu_opcode_in(opcode, SF_GPU_FLAT_LIKE))
        return sf_amdgcn_flat(writer);
    switch (opcode->format) {
    case SF_GPU_VOPD:
        return sf_amdgcn_vopd_half(writer);
    case SF_GPU_SMEM:
        return sf_amdgcn_smem(writer);
    case SF_GPU_DS:
        return sf_amdgcn_ds(writer);
    case SF_GPU_MIMG:
        return sf_amdgcn_image(writer);
    case SF_GPU_EXP:
        return sf_amdgcn_export(writer);
    default:
        return sf_amdgcn_interpolation(writer);
    }
}

static bool write_operation(struct sf_text *text, const struct sf_gpu_program *program, struct sf_gpu_instr instr)
{
    const struct sf_gpu_opcode *opcode = instr.opcode;
    const char *name = opcode->assembly ? opcode->assembly : opcode->name;

    sf_text_add(text, name);
    return name[0] != 'p' && write_operands(&(struct sf_amdgcn_writer){text, program, &instr, opcode->signature});
}

static bool write_pair(struct sf_text *text, const struct sf_gpu_program *program, const struct sf_gpu_instr *pair)
{
    if (!write_operation(text, program, sf_gpu_half(pair, 0)))
        return false;
    sf_text_add(text, " :: ");
    return write_operation(text, program, sf_gpu_half(pair, 1));
}

bool sf_gpu_write_amdgcn_instr(struct sf_text *text, const struct sf_gpu_program *program,
                               const struct sf_gpu_instr *instr)
{
    uint32_t start = text->count;

    if (!instr->opcode || sf_gpu_has(instr, SF_GPU_MOD(UNKNOWN) | SF_GPU_MOD(LDS)) ||
        !has_registers(&instr->definitions) || !has_registers(&instr->operands))
        return false;
    if (instr->second ? write_pair(text, program, instr) : write_operation(text, program, sf_gpu_without_masks(instr)))
        return true;
    text->data[text->count = start] = '\0';
    return false;
}

static void write_program(struct sf_text *text, const struct sf_gpu_program *program)
{
    sf_text_printf(text, "; llvm-mc -triple=amdgcn -mcpu=%s -mattr=%s\n", sf_gpu_llvm_chip(program->gfx),
                   sf_gpu_llvm_features(program->wave));
    for (uint32_t b = 0; b < program->blocks.count; b++) {
        sf_text_printf(text, ".L%u_BB%u:\n", program->line, program->blocks.data[b].label);
        sf_vec_for (instr, &program->blocks.data[b].instrs) {
            sf_text_char(text, '\t');
            if (!sf_gpu_write_amdgcn_instr(text, program, instr)) {
                sf_text_add(text, "; ");
                sf_gpu_write_instr(text, instr);
            }
            sf_text_char(text, '\n');
        }
    }
}

const char *sf_gpu_write_amdgcn(struct sf_text *text, const struct sf_gpu_file *file)
{
    const char *problem = sf_gpu_file_problem(file);
    uint32_t start = text->count;

    if (problem)
        return problem;
    sf_vec_for (program, &file->programs)
        if (program->allocated || !program->temps.count)
            write_program(text, program);
    return text->count > start ? NULL
                               : "Assembly needs physical registers, but every program in the file is from before "
                                 "register allocation.";
}
