#include "fuzzers/subjects/chain.h"

#include "core/spirv/declare.h"

bool sf_declares_limit(const char *message)
{
    static const char *const phrases[] = {
        "not support", "unsupported", "only support", "not yet", "unimplemented", "not implemented", "not available",
        "No extension available",
        /* ESSL can both read and write an image only in a format of one 32-bit channel. */
        "format requires readonly or writeonly",
        /* In GLSL a parameter cannot have a format, so no function can take a storage image to read. */
        "image formats must match"};

    for (size_t i = 0; i < SF_COUNT(phrases); i++)
        if (strcasestr(message, phrases[i]))
            return true;
    return false;
}

void sf_chain_blame_rejection(struct sf_arena *arena, const char *writer, struct sf_compilation *compilation)
{
    struct sf_attempt *attempt = &compilation->attempt;

    if (attempt->status != SF_ATTEMPT_REFUSED || sf_declares_limit(attempt->message))
        return;
    attempt->status = SF_ATTEMPT_DONE;
    compilation->confession.cause = sf_message_shape(arena, attempt->message);
    compilation->confession.summary =
        sf_printf(arena, "%s writes source that %s rejects: %s", writer, compilation->tool, attempt->message);
}

static const char *lost_promise(struct sf_arena *arena, const struct sf_spv_module *module)
{
    static const struct {
        uint32_t opcode, enumerant; /* the second operand */
        const char *name;
    } promises[] = {
        {SPV_OP_DECORATE, SPV_DECORATION_FP_ROUNDING_MODE, "a rounding mode"},
        {SPV_OP_EXECUTION_MODE, SPV_EXECUTION_MODE_ROUNDING_MODE_RTE, "a rounding mode"},
        {SPV_OP_EXECUTION_MODE, SPV_EXECUTION_MODE_ROUNDING_MODE_RTZ, "a rounding mode"},
        {SPV_OP_EXECUTION_MODE, SPV_EXECUTION_MODE_DENORM_PRESERVE, "a denormal mode"},
        {SPV_OP_EXECUTION_MODE, SPV_EXECUTION_MODE_DENORM_FLUSH_TO_ZERO, "a denormal mode"},
        {SPV_OP_EXECUTION_MODE, SPV_EXECUTION_MODE_SIGNED_ZERO_INF_NAN_PRESERVE, "that NaN is preserved"},
        {SPV_OP_EXECUTION_MODE_ID, SPV_EXECUTION_MODE_FP_FAST_MATH_DEFAULT, "fast-math flags"},
        {SPV_OP_DECORATE, SPV_DECORATION_FP_FAST_MATH_MODE, "fast-math flags"},
    };

    sf_spv_for_module (inst, module)
        for (size_t i = 0; i < SF_COUNT(promises); i++)
            if (inst->opcode == promises[i].opcode && sf_spv_operand(inst, 1) == promises[i].enumerant)
                return sf_printf(arena, "the source text cannot express %s", promises[i].name);
    return NULL;
}

/* A GLSL or HLSL file is compiled for one entry point, and translators take the first of that stage. */
static void keep_one_entry_point(struct sf_spv_module *module, uint32_t stage)
{
    const struct sf_spv_inst *kept = module->sections[SF_SPV_ENTRY_POINTS].first;

    while (kept && sf_spv_operand(kept, 0) != stage)
        kept = kept->next;
    if (!kept)
        return;
    sf_spv_for_module (inst, module) {
        bool is_mode = inst->opcode == SPV_OP_EXECUTION_MODE || inst->opcode == SPV_OP_EXECUTION_MODE_ID;

        if (is_mode ? sf_spv_operand(inst, 0) != sf_spv_operand(kept, 1)
                    : inst->opcode == SPV_OP_ENTRY_POINT && inst != kept)
            sf_spv_remove(module, inst);
    }
}

void sf_chain_excuse(struct sf_arena *arena, struct sf_bytes input, struct sf_compilation *compilation)
{
    struct sf_spv_module *source = sf_spv_module_read(arena, input);
    const struct sf_spv_module *output = sf_spv_module_read(arena, compilation->module.bytes);

    if (!source || !output)
        return;

    struct sf_spv_list before = source->sections[SF_SPV_ENTRY_POINTS], after = output->sections[SF_SPV_ENTRY_POINTS];

    compilation->not_run = lost_promise(arena, source);
    /* Vulkan lets OpKill act as either of its successors, but the interpreter knows it only as a termination. */
    if (sf_spv_has_opcode(source, SPV_OP_KILL) && sf_spv_has_opcode(output, SPV_OP_DEMOTE_TO_HELPER_INVOCATION))
        compilation->not_run = "OpKill comes back as a demotion, which it may be";
    if (before.first != before.last && after.first && after.first == after.last) {
        keep_one_entry_point(source, sf_spv_operand(after.first, 0));
        compilation->translated = sf_spv_module_write(arena, source);
    }
}
