#include "fuzzers/subjects/chain.h"

#include "core/spirv/module.h"

bool sf_declares_limit(const char *message)
{
    static const char *const phrases[] = {"not support",   "unsupported",           "only support",
                                          "not yet",       "unimplemented",         "not implemented",
                                          "not available", "No extension available"};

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

const char *sf_chain_lost_promise(struct sf_arena *arena, struct sf_bytes binary)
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
    const struct sf_spv_module *module = sf_spv_module_read(arena, binary);

    if (!module)
        return NULL;
    sf_spv_for_module (inst, module)
        for (size_t i = 0; i < SF_COUNT(promises); i++)
            if (inst->opcode == promises[i].opcode && sf_spv_operand(inst, 1) == promises[i].enumerant)
                return sf_printf(arena, "the source text cannot express %s", promises[i].name);
    return NULL;
}
