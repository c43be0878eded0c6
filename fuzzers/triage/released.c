#include "fuzzers/triage/released.h"

#include "core/base/text.h"
#include "core/spirv/declare.h"
#include "core/spirv/uses.h"
#include "fuzzers/triage/signature.h"
#include "fuzzers/triage/traits.h"

static const char *construct_name(const struct sf_spv_inst *inst)
{
    switch (inst->opcode) {
    case SPV_OP_LOOP_MERGE:
        return "loop";
    case SPV_OP_SELECTION_MERGE:
        return "selection";
    case SPV_OP_FUNCTION_CALL:
        return "call";
    default:
        return NULL;
    }
}

/* A clamp is a minimum of a maximum, and compilers handle all their signed and unsigned forms together. */
static const char *family_of(const char *name)
{
    if (strcmp(name + 1, "Min") != 0 && strcmp(name + 1, "Max") != 0 && strcmp(name + 1, "Clamp") != 0)
        return name;
    return name[0] == 'S' || name[0] == 'U' ? "integer min/max/clamp" : "float min/max/clamp";
}

/* NULL for what nearly every case has, to get a value in or out. */
static const char *operation_name(const struct sf_spv_module *module, const struct sf_spv_inst *inst)
{
    if (inst->opcode == SPV_OP_SPEC_CONSTANT_OP)
        return sf_spv_opcode_name(sf_spv_operand(inst, 0));
    if (inst->opcode == SPV_OP_EXT_INST) {
        const struct sf_spv_entry *entry = sf_spv_by_value(
            &sf_spv_sets[sf_spv_imported_set(module, sf_spv_operand(inst, 0))], sf_spv_operand(inst, 1));

        return entry ? family_of(entry->name) : NULL;
    }
    if (inst->section != SF_SPV_FUNCTIONS || !inst->entry || !inst->type)
        return NULL;

    uint8_t family = inst->entry->instruction_class;

    return family == SPV_CLASS_MEMORY || family == SPV_CLASS_FUNCTION || family == SPV_CLASS_CONTROL_FLOW ||
                   inst->opcode == SPV_OP_COPY_OBJECT
               ? NULL
               : inst->entry->name;
}

/* What a case needs around a wrong value to bring it into a buffer, and so says little of the defect. */
static bool carries_value(const struct sf_spv_inst *inst)
{
    uint32_t opcode = inst->opcode == SPV_OP_SPEC_CONSTANT_OP ? sf_spv_operand(inst, 0) : inst->opcode;
    const struct sf_spv_entry *entry = sf_spv_opcode(opcode);

    return opcode == SPV_OP_U_CONVERT || opcode == SPV_OP_S_CONVERT || opcode == SPV_OP_F_CONVERT ||
           opcode == SPV_OP_BITCAST ||
           (entry && (entry->instruction_class == SPV_CLASS_COMPOSITE || entry->instruction_class == SPV_CLASS_ATOMIC ||
                      entry->instruction_class == SPV_CLASS_RELATIONAL_AND_LOGICAL));
}

/* Compilers that keep ids show what they touched. With the others, everything counts as changed. */
static bool survives_in(const struct sf_spv_module *output, const struct sf_spv_uses *uses,
                        const struct sf_spv_inst *inst)
{
    const struct sf_spv_inst *twin = output ? sf_spv_def(output, inst->id) : NULL;

    return twin && sf_spv_first_use(uses, inst->id) && twin->opcode == inst->opcode && twin->count == inst->count &&
           memcmp(twin->operands, inst->operands, inst->count * sizeof *inst->operands) == 0;
}

/* The words for a case, each list sorted. */
struct traits {
    sf_string_vec constructs, operations, carriers;
    bool keeps_control_flow;
};

static struct traits traits_of(struct sf_arena *arena, const struct sf_trial *trial, const struct sf_outcome *outcome)
{
    const struct sf_spv_module *module = sf_spv_module_read(arena, trial->program.bytes);
    const struct sf_spv_module *output = sf_spv_module_read(arena, outcome->output);
    struct sf_spv_uses uses = output ? sf_spv_find_uses(output) : (struct sf_spv_uses){0};
    struct traits traits = {0};

    if (!module)
        return traits;
    traits.keeps_control_flow = output && sf_same_control_flow(module, output);
    sf_spv_for_module (inst, module) {
        sf_add_sorted(arena, &traits.constructs, construct_name(inst));
        if (!survives_in(output, &uses, inst))
            sf_add_sorted(arena, carries_value(inst) ? &traits.carriers : &traits.operations,
                          operation_name(module, inst));
    }
    return traits;
}

sf_string_vec sf_failure_shape(struct sf_arena *arena, const struct sf_trial *trial, const struct sf_outcome *outcome,
                               bool whole)
{
    struct traits traits = traits_of(arena, trial, outcome);
    sf_string_vec changed = traits.operations.count ? traits.operations : traits.carriers;

    if (whole) {
        sf_vec_for (word, &traits.operations)
            sf_add_sorted(arena, &traits.constructs, *word);
        sf_vec_for (word, &traits.carriers)
            sf_add_sorted(arena, &traits.constructs, *word);
        return traits.constructs;
    }
    if (traits.constructs.count == 0 || (traits.keeps_control_flow && changed.count))
        return changed;
    /* A reducer cannot always peel the selections off a loop, and they would split one defect into several. */
    if (sf_has_string(&traits.constructs, "loop")) {
        traits.constructs.count = 0;
        sf_add_sorted(arena, &traits.constructs, "loop");
    }
    return traits.constructs;
}

const char *sf_released_signature(struct sf_arena *arena, const struct sf_subject *subject,
                                  const struct sf_trial *trial, const struct sf_outcome *outcome,
                                  const sf_string_vec *shape)
{
    const char *cause = outcome->released_cause ? outcome->released_cause : outcome->cause;
    /* Stack frames name the place of a crash, and a message that of a refusal, whichever pass led there. */
    bool passes_matter =
        trial->knobs.count && !outcome->refused && !(outcome->failure == SF_FAILURE_CRASH && strstr(cause, " at "));
    const char *kind = sf_outcome_name(outcome);
    struct sf_text key = {.arena = arena};

    sf_text_printf(&key, "%s\n%s\n%s\n%s\n", subject->kind->name, kind, cause, shape ? sf_join(arena, shape, " ") : "");
    for (uint32_t i = 0; passes_matter && i < trial->knobs.count; i++)
        sf_text_printf(&key, "%s ", sf_knob_name(arena, trial->knobs.data[i]));
    return sf_signature(arena, kind,
                        sf_knob_name(arena, passes_matter ? sf_vec_last(&trial->knobs) : subject->kind->name),
                        sf_text_string(&key));
}
