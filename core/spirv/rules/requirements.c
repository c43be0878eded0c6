/* Each opcode and enumerant is enabled by the module's version, capabilities and extensions, as the grammar says. */
#include "core/base/text.h"
#include "core/spirv/rules/phases.h"

/* The grammar's implications are a few levels deep, which bounds the recursion. */
void sf_spv_declare_capability(struct checker *checker, uint32_t capability)
{
    const struct sf_spv_entry *entry = sf_spv_enumerant(SPV_KIND_CAPABILITY, capability);

    if (has_capability(checker, capability))
        return;
    checker->capabilities[capability / 64] |= (uint64_t)1 << capability % 64;
    for (uint32_t i = 0; i < entry->capability_count; i++)
        sf_spv_declare_capability(checker, entry->capabilities[i]);
}

static bool has_any_capability(const struct checker *checker, const struct sf_spv_entry *entry)
{
    for (uint32_t i = 0; i < entry->capability_count; i++)
        if (has_capability(checker, entry->capabilities[i]))
            return true;
    return entry->capability_count == 0;
}

static bool has_any_extension(const struct checker *checker, const struct sf_spv_entry *entry)
{
    for (uint32_t i = 0; i < entry->extension_count; i++)
        if (has_extension(checker, entry->extensions[i]))
            return true;
    return false;
}

/* One missing declaration is one error, however many instructions need it. */
static bool report_capabilities(struct checker *checker, const struct inst *inst, const struct sf_spv_entry *entry)
{
    struct sf_text names = {.arena = checker->arena};

    if ((*memo_slot(checker, RULE_REQUIRE_CAPABILITY, entry->capabilities[0], entry->capability_count))++)
        return false;
    for (uint32_t i = 0; i < entry->capability_count; i++)
        sf_text_printf(&names, "%s%s", i ? " or " : "",
                       sf_spv_enumerant_name(SPV_KIND_CAPABILITY, entry->capabilities[i]));
    return report(checker, RULE_REQUIRE_CAPABILITY, inst, "%s needs the capability %s", entry->name, names.data);
}

static bool check_version(struct checker *checker, const struct inst *inst, const struct sf_spv_entry *entry)
{
    struct sf_text needs = {.arena = checker->arena};

    if (checker->version > entry->last_version)
        return report(checker, RULE_REQUIRE_VERSION, inst, "%s was removed after SPIR-V 1.%u", entry->name,
                      entry->last_version >> 8 & 0xff);
    if (checker->version >= entry->first_version || has_any_extension(checker, entry))
        return true;
    if (entry->first_version != SF_SPV_NEVER)
        sf_text_printf(&needs, "SPIR-V 1.%u", entry->first_version >> 8 & 0xff);
    for (uint32_t i = 0; i < entry->extension_count; i++)
        sf_text_printf(&needs, "%s%s", needs.count ? " or " : "", sf_spv_extension_names[entry->extensions[i]]);
    /* What is in no version and names no extension comes with its capability's. */
    if (needs.count == 0)
        return entry != inst->entry || report(checker, RULE_REQUIRE_VERSION, inst, "%s is reserved", entry->name);
    return report(checker, entry->extension_count ? RULE_REQUIRE_EXTENSION : RULE_REQUIRE_VERSION, inst, "%s needs %s",
                  entry->name, needs.data);
}

static bool check_opcode(struct checker *checker, const struct inst *inst)
{
    const struct sf_spv_entry *entry = inst->entry;
    bool amd_group = inst->opcode >= SPV_OP_GROUP_I_ADD_NON_UNIFORM_AMD &&
                     inst->opcode <= SPV_OP_GROUP_S_MAX_NON_UNIFORM_AMD &&
                     has_extension(checker, SPV_EXTENSION_AMD_SHADER_BALLOT);

    if (inst->opcode >= SPV_OP_IMAGE_SPARSE_SAMPLE_PROJ_IMPLICIT_LOD &&
        inst->opcode <= SPV_OP_IMAGE_SPARSE_SAMPLE_PROJ_DREF_EXPLICIT_LOD)
        return report(checker, RULE_REQUIRE_VERSION, inst, "%s is reserved", entry->name);
    if (!amd_group && !has_any_capability(checker, entry))
        return report_capabilities(checker, inst, entry);
    /* A capability brings its own version or extension, but Shader is older than OpTerminateInvocation. */
    if (entry->capability_count && checker->version <= entry->last_version &&
        inst->opcode != SPV_OP_TERMINATE_INVOCATION)
        return true;
    return check_version(checker, inst, entry);
}

static bool is_exempt(const struct checker *checker, enum spv_kind kind, uint32_t value)
{
    /* Front ends declare all of gl_PerVertex, so for these members only a use needs the capability. */
    if (kind == SPV_KIND_BUILT_IN)
        return value == SPV_BUILT_IN_POINT_SIZE || value == SPV_BUILT_IN_CLIP_DISTANCE ||
               value == SPV_BUILT_IN_CULL_DISTANCE;
    return kind == SPV_KIND_GROUP_OPERATION && value <= SPV_GROUP_OPERATION_EXCLUSIVE_SCAN &&
           has_extension(checker, SPV_EXTENSION_AMD_SHADER_BALLOT);
}

/* Beyond their place in the grammar, we know nothing of these vendors' decorations, modes and flags, nor of the few
 * that are named in full. */
static bool is_unchecked(enum spv_kind kind, const struct sf_spv_entry *entry)
{
    static const char *const endings[] = {"INTEL",
                                          "ALTERA",
                                          "AMDX",
                                          "SAMSUNG",
                                          "WeakAMD",
                                          "SubgroupSizeHalfQCOM",
                                          "SubgroupSizeFullQCOM",
                                          "OpacityMicromapIdKHR"};
    size_t length = strlen(entry->name);

    if (kind == SPV_KIND_CAPABILITY || kind == SPV_KIND_SOURCE_LANGUAGE)
        return false;
    if (kind == SPV_KIND_DECORATION &&
        (entry->value == DECORATION(SIDE_EFFECTS_INTEL) || entry->value == DECORATION(ALIAS_SCOPE_INTEL) ||
         entry->value == DECORATION(NO_ALIAS_INTEL)))
        return false;
    for (size_t i = 0; i < SF_COUNT(endings); i++)
        if (length >= strlen(endings[i]) && strcmp(entry->name + length - strlen(endings[i]), endings[i]) == 0)
            return true;
    return false;
}

static bool check_enumerant(struct checker *checker, const struct inst *inst, enum spv_kind kind, uint32_t value)
{
    const struct sf_spv_entry *entry = sf_spv_enumerant(kind, value);

    if (kind != SPV_KIND_CAPABILITY && !has_any_capability(checker, entry))
        return is_exempt(checker, kind, value) || report_capabilities(checker, inst, entry);
    if (entry->first_version == SF_SPV_NEVER && is_unchecked(kind, entry))
        sf_spv_unsupported(checker, inst, entry->name);
    return check_version(checker, inst, entry);
}

static void check_operand(struct checker *checker, const struct inst *inst, enum spv_kind kind, uint32_t word)
{
    if (sf_spv_kinds[kind].category == SF_SPV_ENUM) {
        check_enumerant(checker, inst, kind, word);
    } else if (sf_spv_kinds[kind].category == SF_SPV_MASK) {
        for (; word; word &= word - 1)
            check_enumerant(checker, inst, kind, word & -word);
    }
}

void sf_spv_check_requirements(struct checker *checker, const struct inst *inst)
{
    const struct sf_spv_entry *entry = inst->entry;
    const uint8_t *kinds = checker->kinds + (inst->operands - checker->words);

    if (entry->capability_count || entry->first_version > checker->version || entry->last_version < checker->version)
        check_opcode(checker, inst);
    for (uint32_t i = 0; i < inst->count; i++)
        if (!sf_spv_kind_is_id(kinds[i]))
            check_operand(checker, inst, kinds[i], inst->operands[i]);
}
