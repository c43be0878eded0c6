#include "core/spirv/grammar.h"

#include <stdlib.h>

const struct sf_spv_entry *sf_spv_by_value(const struct sf_spv_table *table, uint32_t value)
{
    uint32_t low = 0, high = table->count;

    /* An entry stands no later than its value, and most are just there or a few gaps before. */
    if (value < high)
        high = value + 1;
    for (uint32_t back = 0; back < 3 && high && table->entries[high - 1].value >= value; back++)
        if (table->entries[--high].value == value)
            return &table->entries[high];
    while (low < high) {
        uint32_t middle = (low + high) / 2;

        if (table->entries[middle].value < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low < table->count && table->entries[low].value == value ? &table->entries[low] : NULL;
}

/* Serves both sorted tables, since an sf_spv_name starts with its string. */
static int compare_name(const void *name, const void *element)
{
    return strcmp(name, *(const char *const *)element);
}

const struct sf_spv_entry *sf_spv_by_name(const struct sf_spv_table *table, const char *name)
{
    const struct sf_spv_name *found =
        table->names ? bsearch(name, table->names, table->name_count, sizeof *table->names, compare_name) : NULL;

    return found ? &table->entries[found->index] : NULL;
}

enum spv_extension sf_spv_extension_named(const char *name)
{
    const char *const *found =
        bsearch(name, sf_spv_extension_names, SPV_EXTENSION_COUNT, sizeof *sf_spv_extension_names, compare_name);

    return found ? (enum spv_extension)(found - sf_spv_extension_names) : SPV_EXTENSION_COUNT;
}

const char *sf_spv_opcode_name(uint32_t opcode)
{
    const struct sf_spv_entry *entry = sf_spv_opcode(opcode);

    return entry ? entry->name : "unknown";
}

const char *sf_spv_enumerant_name(enum spv_kind kind, uint32_t value)
{
    const struct sf_spv_entry *entry = sf_spv_enumerant(kind, value);

    return entry ? entry->name : "unknown";
}

/* Khronos numbers the core upwards from 0 and does not fill its gaps. Extensions get blocks upwards from 4096, which
 * after ten years have reached 7100. */
bool sf_spv_may_be_newer(const struct sf_spv_table *table, uint32_t value)
{
    enum { FIRST_EXTENSION_VALUE = 4096, FORESEEABLE_LIMIT = 0x8000 };

    for (uint32_t i = 0; i < table->count && table->entries[i].value < FIRST_EXTENSION_VALUE; i++)
        if (table->entries[i].value > value)
            return false;
    return value < FORESEEABLE_LIMIT;
}

enum spv_set sf_spv_set_named(const char *import_name)
{
    for (enum spv_set set = SPV_SET_GLSL; set < SPV_SET_COUNT; set++) {
        const char *name = sf_spv_sets[set].name;
        bool versioned = name[strlen(name) - 1] == '.';

        if (versioned ? sf_starts_with(import_name, name) : strcmp(import_name, name) == 0)
            return set;
    }
    return sf_starts_with(import_name, "NonSemantic.") ? SPV_SET_OTHER_NON_SEMANTIC : SPV_SET_UNKNOWN;
}

bool sf_spv_set_is_non_semantic(enum spv_set set)
{
    return set == SPV_SET_OTHER_NON_SEMANTIC || sf_starts_with(sf_spv_sets[set].name, "NonSemantic.");
}

bool sf_spv_is_type(uint32_t opcode)
{
    if (opcode <= SPV_OP_UNREACHABLE)
        return opcode >= SPV_OP_TYPE_VOID && opcode <= SPV_OP_TYPE_PIPE;

    const struct sf_spv_entry *entry = sf_spv_opcode(opcode);

    return entry && entry->has_result && !entry->has_type && sf_starts_with(entry->name, "OpType");
}

bool sf_spv_is_spec_constant(uint32_t opcode)
{
    if (opcode <= SPV_OP_UNREACHABLE)
        return opcode >= SPV_OP_SPEC_CONSTANT_TRUE && opcode <= SPV_OP_SPEC_CONSTANT_OP;
    return sf_starts_with(sf_spv_opcode_name(opcode), "OpSpecConstant") && sf_spv_opcode(opcode)->has_result;
}

bool sf_spv_is_constant(uint32_t opcode)
{
    if (opcode <= SPV_OP_UNREACHABLE)
        return opcode >= SPV_OP_CONSTANT_TRUE && opcode <= SPV_OP_SPEC_CONSTANT_OP;
    return sf_spv_is_spec_constant(opcode) ||
           (sf_starts_with(sf_spv_opcode_name(opcode), "OpConstant") && sf_spv_opcode(opcode)->has_result);
}

bool sf_spv_is_terminator(uint32_t opcode)
{
    return (opcode >= SPV_OP_BRANCH && opcode <= SPV_OP_UNREACHABLE) || opcode == SPV_OP_TERMINATE_INVOCATION ||
           opcode == SPV_OP_IGNORE_INTERSECTION_KHR || opcode == SPV_OP_TERMINATE_RAY_KHR ||
           opcode == SPV_OP_EMIT_MESH_TASKS_EXT || opcode == SPV_OP_ABORT_KHR;
}

enum sf_spv_section sf_spv_section_of(uint32_t opcode)
{
    switch (opcode) {
    case SPV_OP_CAPABILITY:
    case SPV_OP_CONDITIONAL_CAPABILITY_INTEL:
        return SF_SPV_CAPABILITIES;
    case SPV_OP_EXTENSION:
    case SPV_OP_CONDITIONAL_EXTENSION_INTEL:
        return SF_SPV_EXTENSIONS;
    case SPV_OP_EXT_INST_IMPORT:
        return SF_SPV_IMPORTS;
    case SPV_OP_MEMORY_MODEL:
    case SPV_OP_SAMPLER_IMAGE_ADDRESSING_MODE_NV:
        return SF_SPV_MEMORY_MODEL;
    case SPV_OP_ENTRY_POINT:
    case SPV_OP_CONDITIONAL_ENTRY_POINT_INTEL:
        return SF_SPV_ENTRY_POINTS;
    case SPV_OP_EXECUTION_MODE:
    case SPV_OP_EXECUTION_MODE_ID:
        return SF_SPV_MODES;
    case SPV_OP_STRING:
    case SPV_OP_SOURCE:
    case SPV_OP_SOURCE_CONTINUED:
    case SPV_OP_SOURCE_EXTENSION:
        return SF_SPV_SOURCES;
    case SPV_OP_NAME:
    case SPV_OP_MEMBER_NAME:
        return SF_SPV_NAMES;
    case SPV_OP_MODULE_PROCESSED:
        return SF_SPV_PROCESSES;
    case SPV_OP_LINE:
    case SPV_OP_NO_LINE:
    case SPV_OP_UNDEF:
    case SPV_OP_VARIABLE:
    case SPV_OP_UNTYPED_VARIABLE_KHR:
    case SPV_OP_EXT_INST:
    case SPV_OP_EXT_INST_WITH_FORWARD_REFS_KHR:
    case SPV_OP_TYPE_FORWARD_POINTER:
        return SF_SPV_GLOBALS;
    default:
        break;
    }

    const struct sf_spv_entry *entry = sf_spv_opcode(opcode);

    if (entry && entry->instruction_class == SPV_CLASS_ANNOTATION)
        return SF_SPV_ANNOTATIONS;
    return sf_spv_is_type(opcode) || sf_spv_is_constant(opcode) ? SF_SPV_GLOBALS : SF_SPV_FUNCTIONS;
}
