/* Picks the operations of a reduced case that are likeliest to be at fault. Such a case holds the faulty one, and
 * whatever it takes to bring a wrong value into a buffer. */
#include <ctype.h>

#include "core/base/text.h"
#include "core/spirv/declare.h"
#include "core/spirv/uses.h"
#include "fuzzers/triage/signature.h"
#include "fuzzers/triage/traits.h"

enum rank { CARRIER, PLAIN, TELLING, RANK_COUNT };

/* Operations that compilers handle together. Any other is a telling family of its own. */
static const struct family {
    const char *name;
    enum rank rank;
    const char *members;   /* names without "Op", each between spaces */
    int instruction_class; /* plus one: also every core instruction of that class that no earlier row has */
} families[] = {
    {"integer min/max/clamp", TELLING, " SMin SMax SClamp UMin UMax UClamp "},
    {"float min/max/clamp", TELLING, " FMin FMax FClamp NMin NMax NClamp "},
    {"integer division", TELLING, " SDiv UDiv SRem SMod UMod "},
    {"integer-to-float conversion", TELLING, " ConvertSToF ConvertUToF "},
    {"float-to-integer conversion", TELLING, " ConvertFToS ConvertFToU "},
    {"float multiplication or division", TELLING, " FMul FDiv VectorTimesScalar "},
    {"float addition", TELLING, " FAdd FSub "},
    {"matrix product", TELLING, " MatrixTimesScalar VectorTimesMatrix MatrixTimesVector MatrixTimesMatrix "},
    {"bit-field access", TELLING, " BitFieldInsert BitFieldSExtract BitFieldUExtract "},
    {"extended arithmetic", TELLING, " IAddCarry ISubBorrow UMulExtended SMulExtended "},
    {"integer dot product", TELLING, " SDot UDot SUDot SDotAccSat UDotAccSat SUDotAccSat "},
    {"subgroup arithmetic", TELLING,
     " GroupNonUniformIAdd GroupNonUniformFAdd GroupNonUniformIMul GroupNonUniformFMul GroupNonUniformBitwiseAnd"
     " GroupNonUniformBitwiseOr GroupNonUniformBitwiseXor GroupNonUniformLogicalAnd GroupNonUniformLogicalOr"
     " GroupNonUniformLogicalXor "},
    {"subgroup min/max", TELLING,
     " GroupNonUniformSMin GroupNonUniformUMin GroupNonUniformFMin GroupNonUniformSMax GroupNonUniformUMax"
     " GroupNonUniformFMax "},
    {"OpImageWrite", CARRIER, " ImageWrite "},
    {"image access", TELLING, "", SPV_CLASS_IMAGE + 1},
    {"primitive output", CARRIER, " EmitVertex EndPrimitive SetMeshOutputsEXT "},
    /* It is often there only so that the case has no race. */
    {"OpControlBarrier", PLAIN, " ControlBarrier "},
    {"integer addition", PLAIN, " IAdd ISub "},
    {"integer multiplication", PLAIN, " IMul "},
    {"shift", PLAIN, " ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic "},
    {"bitwise logic", PLAIN, " BitwiseAnd BitwiseOr BitwiseXor Not "},
    {"integer conversion", CARRIER, " SConvert UConvert "},
    {"OpFConvert", CARRIER, " FConvert "},
    {"OpBitcast", CARRIER, " Bitcast "},
    {"OpSelect", CARRIER, " Select "},
    {"OpVectorShuffle", CARRIER, " VectorShuffle "},
    {"composite access", CARRIER, "", SPV_CLASS_COMPOSITE + 1},
    {"atomic access", CARRIER, "", SPV_CLASS_ATOMIC + 1},
    {"comparison or logic", CARRIER, "", SPV_CLASS_RELATIONAL_AND_LOGICAL + 1},
};

bool sf_is_plain_operation(const char *family)
{
    for (size_t i = 0; i < SF_COUNT(families); i++)
        if (strcmp(families[i].name, family) == 0)
            return families[i].rank < TELLING;
    return false;
}

/* NULL for what is no operation: memory, calls, control flow, debug information. */
static const struct sf_spv_entry *operation_of(const struct sf_spv_module *module, const struct sf_spv_inst *inst)
{
    if (inst->opcode == SPV_OP_SPEC_CONSTANT_OP)
        return sf_spv_opcode(sf_spv_operand(inst, 0));
    if (inst->section != SF_SPV_FUNCTIONS || !inst->entry || inst->opcode == SPV_OP_COPY_OBJECT ||
        inst->opcode == SPV_OP_UNDEF)
        return NULL;
    if (inst->opcode == SPV_OP_EXT_INST) {
        enum spv_set set = sf_spv_imported_set(module, sf_spv_operand(inst, 0));

        return sf_spv_set_is_non_semantic(set) ? NULL : sf_spv_by_value(&sf_spv_sets[set], sf_spv_operand(inst, 1));
    }

    uint8_t kind = inst->entry->instruction_class;

    return kind == SPV_CLASS_MEMORY || kind == SPV_CLASS_FUNCTION || kind == SPV_CLASS_CONTROL_FLOW ||
                   kind == SPV_CLASS_DEBUG
               ? NULL
               : inst->entry;
}

static const char *bare_name(const struct sf_spv_entry *operation)
{
    return operation->name + (sf_starts_with(operation->name, "Op") ? strlen("Op") : 0);
}

static struct family family_of(struct sf_arena *arena, const struct sf_spv_entry *operation)
{
    const char *spaced = sf_printf(arena, " %s ", bare_name(operation));
    bool is_core = bare_name(operation) != operation->name;

    for (size_t i = 0; i < SF_COUNT(families); i++)
        if (strstr(families[i].members, spaced) ||
            (is_core && families[i].instruction_class == operation->instruction_class + 1))
            return families[i];
    return (struct family){operation->name, TELLING};
}

/* SPIR-V spells the sign with a lone S or U, as in OpSDiv, OpConvertUToF and FindSMsb. */
static bool reads_against_type(const struct sf_spv_module *module, const struct sf_spv_inst *inst, const char *name)
{
    char sign = strstr(name, "Arithmetic") ? 'S' : 0;

    for (; *name && !sign; name++)
        if ((*name == 'S' || *name == 'U') && isupper((unsigned char)name[1]))
            sign = *name;
    sf_spv_for_ids (i, inst) {
        struct sf_spv_shape shape = sf_spv_shape_of(module, sf_spv_type_of(module, inst->operands[i]));

        if (sign && shape.opcode == SPV_OP_TYPE_INT && shape.is_signed != (sign == 'S'))
            return true;
    }
    return false;
}

struct pair {
    const struct sf_spv_module *module, *output;
    struct sf_spv_uses uses, output_uses;
};

/* Compilers that keep ids show what they touched. With the others, everything counts as replaced. */
static enum fate {
    KEPT,
    GIVEN_OTHER_OPERANDS,
    REPLACED
} fate_of(const struct pair *pair, const struct sf_spv_inst *inst)
{
    const struct sf_spv_inst *twin = pair->output ? sf_spv_def(pair->output, inst->id) : NULL;

    if (!twin || twin->opcode != inst->opcode ||
        (sf_spv_first_use(&pair->uses, inst->id) && !sf_spv_first_use(&pair->output_uses, inst->id)))
        return REPLACED;
    return twin->type == inst->type && twin->count == inst->count &&
                   memcmp(twin->operands, inst->operands, inst->count * sizeof(uint32_t)) == 0
               ? KEPT
               : GIVEN_OTHER_OPERANDS;
}

sf_string_vec sf_suspect_operations(const struct sf_spv_module *module, const struct sf_spv_module *output,
                                    bool by_signedness)
{
    struct sf_arena *arena = module->arena;
    struct pair pair = {module, output, sf_spv_find_uses(module), sf_spv_find_uses(output ? output : module)};
    sf_string_vec suspects = {0};
    unsigned highest = 0;

    sf_spv_for_module (inst, module) {
        const struct sf_spv_entry *operation = operation_of(module, inst);

        /* Without a result, such as a barrier, it has no id by which to find it in the output. */
        if (!inst->id && output)
            continue;
        /* What a compiler left alone is at fault only through its types, as when a fold declares a wrong constant. */
        if (!operation || (fate_of(&pair, inst) == KEPT && !by_signedness))
            continue;

        struct family family = family_of(arena, operation);

        /* A driver evaluates these itself, with other code than it compiles. */
        if (!output && inst->opcode == SPV_OP_SPEC_CONSTANT_OP)
            family = (struct family){sf_printf(arena, "%s on specialization constants", family.name), TELLING};

        bool is_misread = by_signedness && reads_against_type(module, inst, bare_name(operation));
        /* By what became of it first, then by its sign, then by its family. */
        unsigned suspicion = (fate_of(&pair, inst) * 2 + is_misread) * RANK_COUNT + family.rank;

        suspects.count = suspicion > highest ? 0 : suspects.count;
        highest = SF_MAX(highest, suspicion);
        if (suspicion == highest)
            sf_add_sorted(arena, &suspects, family.name);
    }
    return suspects;
}
