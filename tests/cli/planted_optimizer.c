/* An "optimizer" that copies a module and plants one kind of fault. Usage: planted-optimizer FAULT IN OUT */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "core/spirv/declare.h"

static void swap_comparison(struct sf_spv_module *module, struct sf_spv_inst *inst)
{
    if (inst->opcode == SPV_OP_S_LESS_THAN || inst->opcode == SPV_OP_U_LESS_THAN)
        sf_spv_rewrite(module, inst, inst->opcode, SF_SPV_OPERANDS(inst->operands[1], inst->operands[0]));
}

static void drop_store(struct sf_spv_module *module, struct sf_spv_inst *inst)
{
    if (inst->opcode == SPV_OP_STORE && sf_spv_def_opcode(module, inst->operands[1]) == SPV_OP_I_SUB)
        sf_spv_remove(module, inst);
}

static void off_by_one(struct sf_spv_module *module, struct sf_spv_inst *inst)
{
    uint64_t bits;

    if (inst->opcode == SPV_OP_I_MUL && sf_spv_constant_bits(module, inst->operands[1], &bits))
        inst->operands[1] = sf_spv_constant(module, sf_spv_type_of(module, inst->operands[1]), bits + 1);
}

static void assume_default(struct sf_spv_module *module, struct sf_spv_inst *inst)
{
    const struct sf_spv_inst *addend = inst->opcode == SPV_OP_I_ADD ? sf_spv_def(module, inst->operands[1]) : NULL;

    if (addend && addend->opcode == SPV_OP_SPEC_CONSTANT)
        inst->operands[1] = sf_spv_intern(module, SPV_OP_CONSTANT, addend->type, addend->operands, addend->count);
}

static void crash(struct sf_spv_module *module, struct sf_spv_inst *inst)
{
    (void)module;
    if (inst->opcode == SPV_OP_I_SUB)
        raise(SIGSEGV);
}

static void call_nothing(struct sf_spv_module *module, struct sf_spv_inst *inst)
{
    static void (*volatile nothing)(void);

    (void)module;
    if (inst->opcode == SPV_OP_I_SUB)
        nothing(); /* NOLINT(clang-analyzer-core.CallAndMessage): the planted fault */
    /* Keeps the call from becoming a jump. */
    nothing = NULL;
}

static void hang(struct sf_spv_module *module, struct sf_spv_inst *inst)
{
    (void)module;
    if (inst->opcode == SPV_OP_I_SUB)
        sleep(60);
}

static void break_output(struct sf_spv_module *module, struct sf_spv_inst *inst)
{
    if (inst->opcode == SPV_OP_I_SUB)
        inst->operands[0] = sf_spv_fresh_id(module);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*plant)(struct sf_spv_module *module, struct sf_spv_inst *inst);
    } faults[] = {{"swap-comparison", swap_comparison},
                  {"drop-store", drop_store},
                  {"off-by-one", off_by_one},
                  {"assume-default", assume_default},
                  {"crash", crash},
                  {"hang", hang},
                  {"break-output", break_output},
                  {"call-nothing", call_nothing}};
    static uint32_t words[1 << 20];
    struct sf_heap heap = {0};
    struct sf_arena arena = {.heap = &heap};
    FILE *in = argc == 4 ? fopen(argv[2], "rb") : NULL, *out = in ? fopen(argv[3], "wb") : NULL;
    struct sf_bytes binary = {(const uint8_t *)words, out ? fread(words, 1, sizeof words, in) : 0};
    struct sf_spv_module *module = sf_spv_module_read(&arena, binary);

    if (!module)
        return 2;
    for (size_t i = 0; i < SF_COUNT(faults); i++)
        if (strcmp(faults[i].name, argv[1]) == 0)
            sf_spv_for_insts (inst, module, SF_SPV_FUNCTIONS)
                faults[i].plant(module, inst);
    binary = sf_spv_module_write(&arena, module);
    return fwrite(binary.data, 1, binary.size, out) == binary.size && fclose(out) == 0 ? 0 : 2;
}
