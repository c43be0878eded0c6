/* SPIR-V's grammar: opcodes, operand kinds, enumerants and extended instructions, with what enables each. */
#ifndef SF_SPIRV_GRAMMAR_H
#define SF_SPIRV_GRAMMAR_H

#include "core/base/util.h"
#include "core/spirv/generated/enums.h"

#define SF_SPV_MAGIC 0x07230203u
#define SF_SPV_NEVER UINT32_MAX

enum {
    SF_SPV_HEADER_VERSION = 1,
    SF_SPV_HEADER_GENERATOR,
    SF_SPV_HEADER_BOUND,
    SF_SPV_HEADER_SCHEMA,
    SF_SPV_HEADER_WORDS,
    SF_SPV_MAX_INSTRUCTION_WORDS = 0xffff
};

enum sf_spv_quantifier { SF_SPV_ONE, SF_SPV_OPTIONAL, SF_SPV_ANY };
enum sf_spv_category { SF_SPV_ID, SF_SPV_LITERAL, SF_SPV_ENUM, SF_SPV_MASK, SF_SPV_PAIR };

struct sf_spv_operand {
    uint8_t kind;       /* enum spv_kind */
    uint8_t quantifier; /* enum sf_spv_quantifier */
    const char *name;   /* the specification's, such as "Operand 1" */
};

/* An opcode, an enumerant or an extended instruction. */
struct sf_spv_entry {
    const char *name;
    const struct sf_spv_operand *operands; /* without the result type and the result */
    const uint32_t *capabilities;          /* any one enables it; a capability implies all of its own */
    const uint16_t *extensions;            /* enum spv_extension */
    uint32_t value;
    uint32_t first_version, last_version; /* in core, as in a module's header; SF_SPV_NEVER for none */
    uint8_t operand_count, capability_count, extension_count;
    uint8_t instruction_class; /* enum spv_class */
    bool has_type, has_result;
    bool only_ids; /* a fixed number of plain ids */
};

struct sf_spv_name {
    const char *name;
    uint32_t index;
};

struct sf_spv_table {
    const char *name;
    const struct sf_spv_entry *entries; /* sorted by value */
    const struct sf_spv_name *names;    /* sorted by name, aliases included */
    uint32_t count, name_count;
};

struct sf_spv_kind {
    struct sf_spv_table table;
    enum sf_spv_category category;
    uint8_t pair[2];
};

extern const struct sf_spv_table sf_spv_opcodes;
extern const uint16_t sf_spv_opcode_ranks[SPV_OPCODE_LIMIT];
extern const struct sf_spv_kind sf_spv_kinds[SPV_KIND_COUNT];
extern const struct sf_spv_table sf_spv_sets[SPV_SET_COUNT];
extern const char *const sf_spv_extension_names[SPV_EXTENSION_COUNT];

/* All look-ups give NULL for what the grammar lacks. */
static inline const struct sf_spv_entry *sf_spv_opcode(uint32_t opcode)
{
    uint32_t rank = opcode < SPV_OPCODE_LIMIT ? sf_spv_opcode_ranks[opcode] : 0;

    return rank ? &sf_spv_opcodes.entries[rank - 1] : NULL;
}

const struct sf_spv_entry *sf_spv_by_value(const struct sf_spv_table *table, uint32_t value);
const struct sf_spv_entry *sf_spv_by_name(const struct sf_spv_table *table, const char *name);

static inline const struct sf_spv_entry *sf_spv_enumerant(enum spv_kind kind, uint32_t value)
{
    const struct sf_spv_table *table = &sf_spv_kinds[kind].table;

    /* Most tables start as a dense run from 0. */
    if (value < table->count && table->entries[value].value == value)
        return &table->entries[value];
    return sf_spv_by_value(table, value);
}

/* For messages; "unknown" for what the grammar lacks. */
const char *sf_spv_opcode_name(uint32_t opcode);
const char *sf_spv_enumerant_name(enum spv_kind kind, uint32_t value);

/* Whether a later grammar could give a meaning to a value that this table lacks. */
bool sf_spv_may_be_newer(const struct sf_spv_table *table, uint32_t value);

enum spv_set sf_spv_set_named(const char *import_name);
bool sf_spv_set_is_non_semantic(enum spv_set set);

/* SPV_EXTENSION_COUNT for one that the grammar does not mention. */
enum spv_extension sf_spv_extension_named(const char *name);

static inline bool sf_spv_kind_is_id(uint32_t kind)
{
    return kind - 1 < SPV_KIND_LAST_ID;
}

/* The parts of a module, in the order of its logical layout. */
enum sf_spv_section {
    SF_SPV_CAPABILITIES,
    SF_SPV_EXTENSIONS,
    SF_SPV_IMPORTS,
    SF_SPV_MEMORY_MODEL,
    SF_SPV_ENTRY_POINTS,
    SF_SPV_MODES,
    SF_SPV_SOURCES,
    SF_SPV_NAMES,
    SF_SPV_PROCESSES,
    SF_SPV_ANNOTATIONS,
    SF_SPV_GLOBALS,
    SF_SPV_FUNCTIONS,
    SF_SPV_SECTION_COUNT
};

/* The earliest section that can hold the opcode. */
enum sf_spv_section sf_spv_section_of(uint32_t opcode);

/* Whether the opcode declares a type, which OpTypeForwardPointer does not. */
bool sf_spv_is_type(uint32_t opcode);

/* Specialization constants count as constants; OpUndef does not. */
bool sf_spv_is_constant(uint32_t opcode);
bool sf_spv_is_spec_constant(uint32_t opcode);
bool sf_spv_is_terminator(uint32_t opcode);

#endif
