/* Our SPIR-V validator against libSPIRV-Tools'. A verdict that differs is a missing or wrong rule on one side, unless
 * docs/spirv-val-differences.md explains it. */
#include "core/spirv/module.h"
#include "fuzzers/targets/common/target.h"
#include "fuzzers/targets/spirv_tools/judge.h"

/* Our rules that spirv-val checks only in part, and words that single out its objections to valid modules. */
static const char *const explained[] = {
    "spirv.block.unstated",
    "spirv.built-in.type",
    "spirv.constant.type",
    "spirv.conversion.pointer-bitcast",
    "spirv.decoration.form",
    "spirv.decoration.repeated",
    "spirv.decoration.target",
    "spirv.extended.amd",
    "spirv.extended.printf",
    "spirv.flow.case",
    "spirv.function.parameter",
    "spirv.group.operand-type",
    "spirv.header.schema",
    "spirv.image.operands-access",
    "spirv.image.operands-combination",
    "spirv.image.operands-extend",
    "spirv.interface.built-in",
    "spirv.interface.interpolation",
    "spirv.kernel.operand-type",
    "spirv.layout.order",
    "spirv.mode.workgroup-size",
    "spirv.module.debug-target",
    "spirv.pointer.chain-index",
    "spirv.ray.operand-type",
    "spirv.scope.operand",
    "spirv.type.signedness",
    "spirv.variable.resource",
    "SubpassData image",
    "Ray Query must",
    "SBT ",
    "Miss Index must",
    "Opcode: TypeForwardPointer",
};

/* spirv-val uses this value to mean that a member has no Offset. */
static bool has_largest_offset(struct sf_arena *arena, struct sf_bytes binary)
{
    const struct sf_spv_module *module = sf_spv_module_read(arena, binary);

    sf_spv_for_insts (inst, module, SF_SPV_ANNOTATIONS)
        if (inst->opcode == SPV_OP_MEMBER_DECORATE && sf_spv_operand(inst, 2) == SPV_DECORATION_OFFSET &&
            sf_spv_operand(inst, 3) == UINT32_MAX)
            return true;
    return false;
}

static bool is_explained(struct sf_arena *arena, const char *kind, struct sf_bytes binary)
{
    if (strstr(kind, "Offset decoration"))
        return has_largest_offset(arena, binary);
    for (size_t i = 0; i < SF_COUNT(explained); i++)
        if (strstr(kind, explained[i]))
            return true;
    return false;
}

/* Older releases lack so many rules that their accepting a module says little. */
static bool library_is_recent(void)
{
    const char *version = spvSoftwareVersionString();

    return strcmp(version + (*version == 'v'), "2026.2") >= 0;
}

static void run(struct sf_arena *arena, struct sf_bytes input)
{
    struct sf_options options = sf_options_default();
    struct sf_report ours = {.arena = arena, .terse = true};
    struct sf_judge judge;

    /* spirv-val misreads the strings of a module in the other byte order, and its interface takes whole words only. */
    if (input.size < SF_SPV_HEADER_WORDS * 4 || input.size % 4 || sf_spv_words_of(input)[0] != SF_SPV_MAGIC)
        return;
    /* No rule looks at the header's generator word, so it can choose the environment. */
    if (sf_spv_words_of(input)[SF_SPV_HEADER_GENERATOR] & 1)
        options.env = sf_target_env_find("vulkan1.3");
    sf_spirv_format.check(input, &options, &ours);
    if (sf_report_verdict(&ours) == SF_UNSUPPORTED)
        return;
    if (!sf_judge_open(&judge, &options))
        sf_target_fail("spirv-val.environment", "this libSPIRV-Tools does not know %s", options.env->name);

    const char *objection = sf_judge_objection(arena, &judge, input);
    const char *kind = sf_judge_disagreement(arena, &ours, objection);

    sf_judge_close(&judge);
    if (kind && !is_explained(arena, kind, input) && (objection || library_is_recent()))
        sf_target_fail(sf_printf(arena, "spirv-val.disagreement/%s", kind), "under %s, SPIRV-Tools %s says: %s",
                       options.env->name, spvSoftwareVersionString(), objection ? objection : "valid");
}

const struct sf_target sf_fuzz_target = {SF_TARGET_TAKES_PROGRAM, &sf_spirv_format, run};
