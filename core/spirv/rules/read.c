/* The physical layout: a sound header, then instructions that the grammar can decode, each id defined once. This fills
 * the tables of instructions and ids, and notes the capabilities and extensions.
 *
 * Reading ends at the first thing that is newer than the grammar or the rules. Nothing can be said of what follows it,
 * since it may define ids or lift any rule. */
#include "core/spirv/rules/phases.h"

static bool check_header(struct checker *checker, size_t size)
{
    const struct sf_target_env *env = checker->options->env;

    if (checker->word_count < SF_SPV_HEADER_WORDS)
        return report(checker, RULE_HEADER_SIZE, NULL, "%zu bytes are too few for the header, which takes 20", size);
    if (checker->words[0] != SF_SPV_MAGIC)
        return report(checker, RULE_HEADER_MAGIC, NULL, "starts with 0x%08x, not the magic number 0x%08x",
                      checker->words[0], SF_SPV_MAGIC);
    if (size % 4)
        return report(checker, RULE_HEADER_SIZE, NULL, "%zu bytes are not a whole number of words", size);

    uint32_t version = checker->version = checker->words[SF_SPV_HEADER_VERSION];
    uint32_t bound = checker->words[SF_SPV_HEADER_BOUND];

    if (version & 0xff0000ff || version < SF_VERSION(1, 0) || version > SF_VERSION(1, 6))
        return report(checker, RULE_HEADER_VERSION, NULL, "0x%08x is not a version from 1.0 to 1.6", version);
    if (version > env->spirv_version)
        report(checker, RULE_HEADER_VERSION, NULL, "is SPIR-V 1.%u, but %s takes up to 1.%u", version >> 8 & 0xff,
               env->name, env->spirv_version >> 8 & 0xff);
    if (bound > checker->options->limits[SF_MAX_ID_BOUND])
        report(checker, RULE_LIMIT_ID_BOUND, NULL, "the id bound is %u, above the limit of %u", bound,
               checker->options->limits[SF_MAX_ID_BOUND]);
    if (checker->words[SF_SPV_HEADER_SCHEMA])
        report(checker, RULE_HEADER_SCHEMA, NULL, "the header's reserved word is %u, not 0",
               checker->words[SF_SPV_HEADER_SCHEMA]);
    return true;
}

/* An instruction with a bad word count is the last. */
static uint32_t count_instructions(const struct checker *checker)
{
    uint32_t count = 0;

    for (size_t offset = SF_SPV_HEADER_WORDS; offset < checker->word_count; offset += checker->words[offset] >> 16) {
        count++;
        if (checker->words[offset] >> 16 == 0)
            break;
    }
    return count;
}

static void define(struct checker *checker, struct inst *inst)
{
    const struct inst *earlier = def(checker, inst->id);

    if (inst->id == 0) {
        report(checker, RULE_ID_BOUND, inst, "the result id is 0, but ids start at 1");
        return;
    }
    if (exists(earlier)) {
        report(checker, RULE_ID_UNIQUE, inst, "%%%u is already defined by %s", inst->id, name_of(earlier));
        writable(checker, earlier)->broken = true;
        return;
    }
    if (inst->id >= checker->words[SF_SPV_HEADER_BOUND])
        report(checker, RULE_ID_BOUND, inst, "%%%u is not below the header's bound, %u", inst->id,
               checker->words[SF_SPV_HEADER_BOUND]);
    if (inst->id < checker->low_id_count)
        checker->low_ids[inst->id] = inst;
    else
        sf_map_set(checker->arena, &checker->high_ids, inst->id, (uint64_t)(inst - checker->insts));
}

static uint32_t number_words(const struct inst *type)
{
    return is_int(type) || is_float(type) ? (uint32_t)(((uint64_t)literal(type, 0) + 31) / 32) : 0;
}

static uint32_t result_type_id(const struct inst *inst)
{
    return inst->entry->has_type ? inst->operands[-1 - inst->entry->has_result] : 0;
}

static struct sf_spv_context context_of(const struct checker *checker, struct inst *inst)
{
    struct sf_spv_context context = {0};

    if (inst->opcode == SPV_OP_CONSTANT || inst->opcode == SPV_OP_SPEC_CONSTANT) {
        context.number_words = number_words(def(checker, result_type_id(inst)));
    } else if (inst->opcode == SPV_OP_SWITCH) {
        context.number_words = number_words(def(checker, result_type_id(operand(checker, inst, 0))));
    } else if (is_extended(inst) && operand(checker, inst, 0)->opcode == SPV_OP_EXT_INST_IMPORT) {
        inst->set = operand(checker, inst, 0)->set;
        context.set = inst->set;
    }
    return context;
}

static bool stop_at_newer(struct checker *checker, const struct inst *inst, const char *kind, uint32_t value)
{
    sf_spv_unsupported(checker, inst,
                       sf_printf(checker->arena, "%s %u, which is newer than our grammar,", kind, value));
    return false;
}

/* An extension that the grammar lacks may add any opcode, enumerant or operand. */
static bool has_unknown_extension(const struct checker *checker)
{
    return has_extension(checker, SPV_EXTENSION_COUNT);
}

static bool is_newer_value(const struct checker *checker, const struct inst *inst, enum spv_kind kind, uint32_t value)
{
    if (has_unknown_extension(checker))
        return true;
    if (kind == SPV_KIND_LITERAL_EXT_INST_INTEGER)
        return sf_spv_may_be_newer(&sf_spv_sets[inst->set], value);
    /* Other enumerants come with a capability or an extension, which would have been met first. */
    return (kind == SPV_KIND_CAPABILITY || kind == SPV_KIND_SOURCE_LANGUAGE) &&
           sf_spv_may_be_newer(&sf_spv_kinds[kind].table, value);
}

/* An enumerant that the grammar has, but that has no rules here and changes those of other instructions; or NULL. */
static const struct sf_spv_entry *unruled_enumerant(const struct inst *inst)
{
    uint32_t second = literal(inst, 1);

    if (inst->opcode == SPV_OP_TYPE_FLOAT && second > SPV_FP_ENCODING_FLOAT8E5M2_EXT)
        return sf_spv_enumerant(SPV_KIND_FP_ENCODING, second);
    if (inst->opcode == SPV_OP_DECORATE && second == DECORATION(COOPERATIVE_MATRIX_TRANSPOSE_EXT))
        return sf_spv_enumerant(SPV_KIND_DECORATION, second);
    if (inst->opcode == SPV_OP_LOOP_MERGE && literal(inst, 2) & SPV_LOOP_CONTROL_MULTIPLE_WAIT_QUEUES_QCOM)
        return sf_spv_enumerant(SPV_KIND_LOOP_CONTROL, SPV_LOOP_CONTROL_MULTIPLE_WAIT_QUEUES_QCOM);
    return NULL;
}

static bool report_undecoded(struct checker *checker, const struct inst *inst, struct sf_spv_decoding decoding)
{
    const char *kind = sf_spv_kinds[decoding.kind].table.name;

    switch (decoding.status) {
    case SF_SPV_MISSING_OPERAND:
        return report(checker, RULE_BINARY_OPERANDS, inst, "%s ends where a %s operand is due", name_of(inst), kind);
    case SF_SPV_EXTRA_WORDS:
        if (has_unknown_extension(checker))
            return stop_at_newer(checker, inst, "operand", decoding.index + 1);
        return report(checker, RULE_BINARY_OPERANDS, inst, "%s has %u words after its last operand", name_of(inst),
                      inst->count - decoding.index);
    case SF_SPV_UNKNOWN_VALUE:
        if (is_newer_value(checker, inst, decoding.kind, inst->operands[decoding.index]))
            return stop_at_newer(checker, inst,
                                 decoding.kind == SPV_KIND_LITERAL_EXT_INST_INTEGER ? "extended instruction" : kind,
                                 inst->operands[decoding.index]);
        return report(checker, RULE_BINARY_ENUMERANT, inst, "%u is not a known %s", inst->operands[decoding.index],
                      kind);
    case SF_SPV_UNTERMINATED_STRING:
        return report(checker, RULE_BINARY_STRING, inst, "the string does not end within the instruction");
    default:
        return report(checker, RULE_BINARY_NUMBER, inst, "has a number whose type is not an earlier integer or float");
    }
}

static enum spv_extension extension_named(const char *name)
{
    if (strcmp(name, "SPV_AMD_gpu_shader_int16") == 0)
        return EXTENSION_AMD_GPU_SHADER_INT16;
    if (strcmp(name, "SPV_AMD_gpu_shader_half_float") == 0)
        return EXTENSION_AMD_GPU_SHADER_HALF_FLOAT;
    if (strcmp(name, "SPV_KHR_non_semantic_info") == 0)
        return EXTENSION_KHR_NON_SEMANTIC_INFO;
    /* spirv-val defines this one, for modules from tools that repeat types. */
    if (strcmp(name, "SPV_VALIDATOR_ignore_type_decl_unique") == 0)
        return EXTENSION_REPEATED_TYPES;
    return sf_spv_extension_named(name);
}

static void note_declaration(struct checker *checker, struct inst *inst)
{
    /* The conditional forms take their condition first. */
    uint32_t first = inst->opcode > SPV_OP_CAPABILITY;
    enum spv_extension extension;

    switch (inst->opcode) {
    case SPV_OP_CAPABILITY:
    case SPV_OP_CONDITIONAL_CAPABILITY_INTEL:
        sf_spv_declare_capability(checker, inst->operands[first]);
        break;
    case SPV_OP_EXTENSION:
    case SPV_OP_CONDITIONAL_EXTENSION_INTEL:
        extension = extension_named(operand_string(checker, inst, first));
        checker->extensions[extension / 64] |= (uint64_t)1 << extension % 64;
        break;
    case SPV_OP_EXT_INST_IMPORT:
        inst->set = (uint8_t)sf_spv_set_named(operand_string(checker, inst, 0));
        break;
    case SPV_OP_MEMORY_MODEL:
        checker->addressing_model = inst->operands[0];
        checker->memory_model = inst->operands[1];
        break;
    default:
        break;
    }
}

/* Enough for the entry to meet its requirements. Capabilities only grow, so it stays so. */
static bool is_plainly_enabled(const struct checker *checker, const struct sf_spv_entry *entry)
{
    return entry->first_version <= checker->version && checker->version <= entry->last_version &&
           (entry->capability_count == 0 || has_capability(checker, entry->capabilities[0]));
}

/* Nearly every instruction is well formed and has only ids, literals and enumerants of the core, of which only the last
 * brings operands of its own. That needs no stack of expected operands, and no second look at its requirements. False
 * leaves the instruction to sf_spv_decode(). */
static bool decode_plain(const struct checker *checker, struct inst *inst, uint8_t *kinds)
{
    const struct sf_spv_operand *expected = inst->entry->operands;
    uint32_t left = inst->entry->operand_count, count = inst->count;

    for (uint32_t i = 0; i < count;) {
        if (left == 0)
            return false;

        enum spv_kind kind = expected->kind;

        if (expected->quantifier == SF_SPV_ANY && kind == SPV_KIND_ID_REF)
            return true;
        if (expected->quantifier != SF_SPV_ANY)
            expected++, left--;
        if (kind == SPV_KIND_ID_REF || kind == SPV_KIND_LITERAL_INTEGER) {
            kinds[i++] = (uint8_t)kind;
        } else if (sf_spv_kinds[kind].category == SF_SPV_ENUM) {
            const struct sf_spv_entry *entry = sf_spv_enumerant(kind, inst->operands[i]);

            if (!entry || !is_plainly_enabled(checker, entry) || (entry->operand_count && left))
                return false;
            if (entry->operand_count)
                expected = entry->operands, left = entry->operand_count;
            kinds[i++] = (uint8_t)kind;
        } else {
            uint32_t length = sf_spv_kinds[kind].category == SF_SPV_MASK && inst->operands[i] == 0;

            if (kind == SPV_KIND_LITERAL_STRING)
                length = sf_spv_string_words(inst->operands + i, count - i);
            else if (kind == SPV_KIND_LITERAL_CONTEXT_DEPENDENT_NUMBER)
                length = context_of(checker, inst).number_words;
            if (length == 0 || length > count - i)
                return false;
            while (length--)
                kinds[i++] = (uint8_t)kind;
        }
    }
    return left == 0 || expected->quantifier != SF_SPV_ONE;
}

static bool decode_in_full(struct checker *checker, struct inst *inst, uint8_t *kinds)
{
    struct sf_spv_decoding decoding =
        sf_spv_decode(inst->entry, inst->operands, inst->count, context_of(checker, inst), kinds);

    if (decoding.status != SF_SPV_DECODED)
        return report_undecoded(checker, inst, decoding);

    const struct sf_spv_entry *unruled = unruled_enumerant(inst);

    /* Without its capability it is plainly an error, which the requirements report. */
    if (!unruled || (unruled->capability_count && !has_capability(checker, unruled->capabilities[0])))
        return true;
    sf_spv_unsupported(checker, inst, unruled->name);
    return false;
}

static bool read_instruction(struct checker *checker, struct inst *inst, const uint32_t *words, uint32_t length)
{
    const struct sf_spv_entry *entry = sf_spv_opcode(words[0] & 0xffff);

    if (!entry && (has_unknown_extension(checker) || sf_spv_may_be_newer(&sf_spv_opcodes, words[0] & 0xffff)))
        return stop_at_newer(checker, inst, "opcode", words[0] & 0xffff);
    if (!entry)
        return report(checker, RULE_BINARY_OPCODE, inst, "%u is not a known opcode", words[0] & 0xffff);

    uint32_t first = 1u + entry->has_type + entry->has_result;

    if (length < first)
        return report(checker, RULE_BINARY_OPERANDS, inst, "%s ends before its result", entry->name);
    inst->entry = entry;
    inst->opcode = (uint16_t)entry->value;
    inst->operands = words + first;
    inst->count = (uint16_t)(length - first);
    if (entry->has_result) {
        inst->id = words[first - 1];
        inst->is_type = !entry->has_type && sf_spv_is_type(inst->opcode);
        define(checker, inst);
    }

    uint8_t *kinds = checker->kinds + (inst->operands - checker->words);

    /* The table of kinds starts out as all ids. */
    if (entry->only_ids ? inst->count == entry->operand_count : decode_plain(checker, inst, kinds))
        inst->is_plain = entry->capability_count == 0 && is_plainly_enabled(checker, entry);
    else if (!decode_in_full(checker, inst, kinds))
        return false;
    if (entry->instruction_class == SPV_CLASS_MODE_SETTING || entry->instruction_class == SPV_CLASS_EXTENSION)
        note_declaration(checker, inst);
    return true;
}

static void allocate_tables(struct checker *checker)
{
    /* Ids are nearly always dense. The few modules with wide gaps pay for a hash table instead. */
    enum { IDS_PER_INSTRUCTION = 8, SPARE_IDS = 256 };
    uint32_t count = checker->inst_count = count_instructions(checker);
    uint64_t dense_limit = (uint64_t)count * IDS_PER_INSTRUCTION + SPARE_IDS;

    checker->low_id_count = (uint32_t)SF_MIN(checker->words[SF_SPV_HEADER_BOUND], dense_limit);
    checker->low_ids = sf_alloc_uninitialised(checker->arena, checker->low_id_count, sizeof(const struct inst *));
    for (uint32_t id = 0, end = checker->low_id_count; id < end; id++)
        checker->low_ids[id] = &sf_spv_nothing;
    checker->insts = sf_alloc_uninitialised(checker->arena, (size_t)count + 2, sizeof *checker->insts);
    checker->insts[0] = checker->insts[count + 1] = sf_spv_nothing;
    checker->kinds = sf_alloc_uninitialised(checker->arena, checker->word_count, 1);
    memset(checker->kinds, SPV_KIND_ID_REF, checker->word_count);
}

bool sf_spv_read_module(struct checker *checker, size_t size)
{
    uint32_t offset = SF_SPV_HEADER_WORDS;
    bool decoded = true;

    if (!check_header(checker, size))
        return false;
    allocate_tables(checker);
    for_each_inst (inst, checker) {
        uint32_t length = checker->words[offset] >> 16;

        *inst = sf_spv_nothing;
        inst->root = inst;
        if (length == 0)
            return report(checker, RULE_BINARY_WORD_COUNT, inst, "the word count is 0");
        if (length > checker->word_count - offset)
            return report(checker, RULE_BINARY_WORD_COUNT, inst, "the word count is %u, but only %u words are left",
                          length, checker->word_count - offset);
        if (!read_instruction(checker, inst, checker->words + offset, length)) {
            if (checker->unsupported_seen.count)
                return false;
            decoded = false;
        }
        offset += length;
    }
    return decoded;
}
