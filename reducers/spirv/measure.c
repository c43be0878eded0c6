/* How large a module is, and when two are the same but for numbering. */
#include "reducers/spirv/shrink.h"

/* Code weighs more than a declaration, so that trading an instruction for a constant is progress. */
enum { CODE_WEIGHT = 3, DECLARATION_WEIGHT = 2, WORD_DETAIL = 4 };

/* What makes one instruction harder to read than another of its size. */
static uint32_t oddness(const struct sf_spv_words *inst)
{
    uint32_t last = inst->count ? inst->operands[inst->count - 1] : 0;

    if (inst->opcode == SPV_OP_UNDEF || sf_spv_is_spec_constant(inst->opcode))
        return 2 * WORD_DETAIL;
    switch (inst->opcode) {
    case SPV_OP_CONSTANT:
        for (uint32_t i = 0; i + 1 < inst->count; i++)
            if (inst->operands[i] > 1)
                return 2;
        if (!last)
            return inst->count > 1 && inst->operands[0];
        return last == 1 || last == 0x3c00 || last == 0x3f800000 || last == 0x3ff00000 ? 1 : 2;
    case SPV_OP_CAPABILITY:
        /* A shader is given up for a library only when that saves instructions. */
        return last == SPV_CAPABILITY_LINKAGE ? 64 * WORD_DETAIL : last > SPV_CAPABILITY_SHADER;
    case SPV_OP_ENTRY_POINT:
        return inst->count > 2 && inst->operands[2] != 0x6e69616d ? 2 * WORD_DETAIL : 0; /* "main" */
    case SPV_OP_EXECUTION_MODE_ID:
    case SPV_OP_KILL:
    case SPV_OP_TERMINATE_INVOCATION:
    case SPV_OP_UNREACHABLE:
        return 1;
    default:
        return 0;
    }
}

uint64_t sf_shrink_weigh(struct sf_arena *arena __attribute__((unused)), struct sf_bytes program)
{
    uint64_t instructions = 0, detail = program.size / 4 * WORD_DETAIL;
    bool in_code = false;

    if (program.size / 4 < SF_SPV_HEADER_WORDS)
        return 0;

    struct sf_spv_reader reader = sf_spv_reader_start(program);

    for (struct sf_spv_words inst; sf_spv_read(&reader, &inst);) {
        in_code |= inst.opcode == SPV_OP_FUNCTION;
        instructions += in_code && inst.opcode != SPV_OP_VARIABLE ? CODE_WEIGHT : DECLARATION_WEIGHT;
        detail += oddness(&inst);
    }
    /* The bound comes last, and only to tell a compact module from one with gaps. */
    return instructions << 38 | SF_MIN(detail, sf_bit_mask(26)) << 12 |
           SF_MIN(sf_spv_words_of(program)[SF_SPV_HEADER_BOUND], sf_bit_mask(12));
}

static uint64_t hash_inst(const struct sf_spv_inst *inst, const struct sf_map *names)
{
    uint64_t hash = sf_mix(inst->opcode + sf_map_get(names, inst->type));

    for (uint32_t i = 0; i < inst->count; i++) {
        uint64_t name = sf_spv_kind_is_id(inst->kinds[i]) ? sf_map_get(names, inst->operands[i]) : 0;

        hash = sf_mix(hash + 1 + (name ? name : inst->operands[i]));
    }
    return hash;
}

/* Types and constants are named by their contents, and count in any order: passes add them wherever they can. */
uint64_t sf_shrink_fingerprint(struct sf_arena *arena, struct sf_bytes program)
{
    const struct sf_spv_module *module = sf_spv_module_read(arena, program);
    struct sf_map names = {0}, repeats = {0};
    uint64_t ordered = program.size, unordered = 0, ordinal = 0;

    if (!module || module->tail.count)
        return 0;
    sf_spv_for_module (inst, module) {
        if (!inst->id)
            continue;

        uint64_t name = inst->section == SF_SPV_FUNCTIONS ? ++ordinal : hash_inst(inst, &names);

        sf_map_set(arena, &names, inst->id, sf_mix(sf_mix(name) + (*sf_map_slot(arena, &repeats, name))++));
    }
    sf_spv_for_module (inst, module)
        if (inst->section == SF_SPV_GLOBALS)
            unordered += hash_inst(inst, &names);
        else
            ordered = sf_mix(ordered + hash_inst(inst, &names));
    return sf_mix(ordered + unordered + sf_pair(module->version, module->generator));
}

const uint64_t *sf_shrink_outlines(const struct sf_shrink *shrink, const sf_inst_vec *insts)
{
    uint64_t *outlines = SF_NEW_ARRAY(shrink->arena, uint64_t, insts->count);
    struct sf_map names = {0};

    if (!insts->count)
        return outlines;
    sf_spv_for_module (inst, shrink->module)
        if (inst->id)
            sf_map_set(shrink->arena, &names, inst->id,
                       inst->type ? sf_mix(1 + sf_map_get(&names, inst->type)) : hash_inst(inst, &names));
    for (uint32_t i = 0; i < insts->count; i++)
        outlines[i] = hash_inst(insts->data[i], &names);
    return outlines;
}
