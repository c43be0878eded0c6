/* Writing instructions, and weighted choices. */
#include "fuzzers/generate/spirv/types.h"

uint32_t sf_spvgen_emit(struct generation *gen, uint32_t opcode, struct type *type, const uint32_t *operands,
                        uint32_t count)
{
    uint32_t type_id = type ? sf_spvgen_type_id(gen, type) : 0;

    if (gen->expression.leaves == LEAVES_SPECIALIZED) {
        uint32_t words[MAX_INDICES + 3] = {opcode};

        if (opcode == SPV_OP_COMPOSITE_CONSTRUCT)
            return sf_spv_declare(gen->module, SPV_OP_SPEC_CONSTANT_COMPOSITE, type_id, operands, count);
        memcpy(words + 1, operands, count * sizeof *operands);
        return sf_spv_declare(gen->module, SPV_OP_SPEC_CONSTANT_OP, type_id, words, count + 1);
    }
    gen->uncounted += !type;
    return sf_spv_emit(gen->frame->cursor, opcode, type_id, operands, count);
}

uint32_t sf_spvgen_emit_glsl(struct generation *gen, uint32_t number, uint32_t type_id, const uint32_t *operands,
                             uint32_t count)
{
    if (!gen->glsl)
        gen->glsl = sf_spv_import(gen->module, "GLSL.std.450");

    uint32_t words[2 + SF_SPV_SIGNATURE_OPERANDS] = {gen->glsl, number};

    memcpy(words + 2, operands, count * sizeof *operands);
    return sf_spv_emit(gen->frame->cursor, SPV_OP_EXT_INST, type_id, words, count + 2);
}

uint32_t sf_spvgen_declare(struct generation *gen, uint32_t opcode, const uint32_t *operands, uint32_t count)
{
    uint32_t id = sf_spv_declare(gen->module, opcode, 0, operands, count);

    gen->uncounted += !id;
    return id;
}

uint32_t sf_spvgen_declare_text(struct generation *gen, uint32_t opcode, const uint32_t *operands, uint32_t count,
                                const char *text)
{
    sf_u32_vec words = {0};

    sf_vec_append(gen->arena, &words, operands, count);
    sf_spv_append_string(gen->arena, &words, text);
    return sf_spvgen_declare(gen, opcode, words.data, words.count);
}

uint32_t sf_spvgen_skew(struct generation *gen, enum feature feature, uint32_t weight)
{
    static const uint32_t factors[] = {1, 2, 2, 2, 3, 6};

    return has(gen, feature) ? weight * PICK(gen, factors) : 0;
}
