/* libSPIRV-Tools' validator as a second opinion, in this process. It is all in a header because each C file of this
 * folder is a fuzz target. */
#ifndef SF_TARGETS_SPIRV_TOOLS_JUDGE_H
#define SF_TARGETS_SPIRV_TOOLS_JUDGE_H

#include <spirv-tools/libspirv.h>

#include "core/base/format.h"
#include "core/spirv/decode.h"

/* Debian 12's library lacks these two, so a comparison leaves them out on both sides. */
enum { SF_JUDGE_UNSHARED_FLAGS = SF_ALLOW_OFFSET_TEXTURE_OPERAND | SF_ALLOW_VULKAN_32_BIT_BITWISE };

struct sf_judge {
    spv_context context;
    spv_validator_options options;
};

/* False when the library does not know the environment. */
static inline bool sf_judge_open(struct sf_judge *judge, const struct sf_options *options)
{
    static const struct {
        enum sf_option_flag flag;
        void (*set)(spv_validator_options options, bool value);
    } setters[] = {
        {SF_RELAX_LOGICAL_POINTER, spvValidatorOptionsSetRelaxLogicalPointer},
        {SF_RELAX_BLOCK_LAYOUT, spvValidatorOptionsSetRelaxBlockLayout},
        {SF_UNIFORM_BUFFER_STANDARD_LAYOUT, spvValidatorOptionsSetUniformBufferStandardLayout},
        {SF_SCALAR_BLOCK_LAYOUT, spvValidatorOptionsSetScalarBlockLayout},
        {SF_WORKGROUP_SCALAR_BLOCK_LAYOUT, spvValidatorOptionsSetWorkgroupScalarBlockLayout},
        {SF_SKIP_BLOCK_LAYOUT, spvValidatorOptionsSetSkipBlockLayout},
        {SF_RELAX_STRUCT_STORE, spvValidatorOptionsSetRelaxStoreStruct},
        {SF_ALLOW_LOCALSIZEID, spvValidatorOptionsSetAllowLocalSizeId},
        {SF_BEFORE_HLSL_LEGALIZATION, spvValidatorOptionsSetBeforeHlslLegalization},
    };
    spv_target_env env;

    if (!spvParseTargetEnv(options->env->name, &env))
        return false;
    judge->context = spvContextCreate(env);
    judge->options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetFriendlyNames(judge->options, false);
    for (size_t i = 0; i < SF_COUNT(setters); i++)
        if (options->flags & setters[i].flag)
            setters[i].set(judge->options, true);
    /* Both list the limits in the order of the specification. */
    for (uint32_t limit = 0; limit < SF_LIMIT_COUNT; limit++)
        spvValidatorOptionsSetUniversalLimit(judge->options, (spv_validator_limit)limit, options->limits[limit]);
    return true;
}

static inline void sf_judge_close(struct sf_judge *judge)
{
    spvValidatorOptionsDestroy(judge->options);
    spvContextDestroy(judge->context);
}

/* NULL when the library finds the module valid; otherwise its message. */
static inline const char *sf_judge_objection(struct sf_arena *arena, const struct sf_judge *judge,
                                             struct sf_bytes binary)
{
    spv_const_binary_t module = {sf_spv_words_of(binary), binary.size / 4};
    spv_diagnostic diagnostic = NULL;
    const char *objection = NULL;

    if (spvValidateWithOptions(judge->context, judge->options, &module, &diagnostic) != SPV_SUCCESS)
        objection = sf_copy_string(arena, diagnostic ? diagnostic->error : "no message");
    spvDiagnosticDestroy(diagnostic);
    return objection;
}

/* Names the kind of a disagreement, whatever the ids: the first rule that we report, or else the first words of the
 * library's objection. NULL when the two agree. */
static inline const char *sf_judge_disagreement(struct sf_arena *arena, const struct sf_report *ours,
                                                const char *objection)
{
    enum { KIND_LENGTH = 96 };
    enum sf_verdict verdict = sf_report_verdict(ours);
    char kind[KIND_LENGTH + 1];
    size_t length = 0;

    if (verdict == (objection ? SF_INVALID : SF_VALID))
        return NULL;
    if (verdict != SF_VALID)
        return verdict == SF_INVALID ? sf_report_first_error(ours)->rule->id : "unsupported";
    /* This preamble is the same for every limit on stages. */
    if (strstr(objection, "callgraph contains") && strchr(objection, '\n'))
        objection = strchr(objection, '\n') + 1;
    for (; *objection && *objection != '\n' && length < KIND_LENGTH; objection++)
        if (!strchr("0123456789%'[]<>", *objection))
            kind[length++] = *objection;
    kind[length] = '\0';
    return sf_printf(arena, "only spirv-val: %s", kind);
}

#endif
