/* Vendor image instructions. QCOM's image processing works on textures that are decorated for it, and used for nothing
 * else. */
#include "core/spirv/rules/images.h"

static const struct family images = STAGED_FAMILY(IMAGE);

#define TEXTURE OPAQUE(SAMPLED_IMAGE)
#define POSITION (INT | BITS_32 | LANES_2)
#define BLOCK_MATCH                                    \
    FLOAT | LANES_4,                                   \
    {                                                  \
        TEXTURE, POSITION, TEXTURE, POSITION, POSITION \
    }

/* clang-format off */
static const struct row rows[] = {
    {SPV_OP_IMAGE_SAMPLE_WEIGHTED_QCOM,       FLOAT | LANES_4,       {TEXTURE, FLOAT, TEXTURE}},
    {SPV_OP_IMAGE_BOX_FILTER_QCOM,            FLOAT | LANES_4,       {TEXTURE, FLOAT, FLOAT}},
    {SPV_OP_IMAGE_BLOCK_MATCH_SSDQCOM,        BLOCK_MATCH},
    {SPV_OP_IMAGE_BLOCK_MATCH_SADQCOM,        BLOCK_MATCH},
    {SPV_OP_IMAGE_BLOCK_MATCH_WINDOW_SSDQCOM, BLOCK_MATCH},
    {SPV_OP_IMAGE_BLOCK_MATCH_WINDOW_SADQCOM, BLOCK_MATCH},
    {SPV_OP_IMAGE_BLOCK_MATCH_GATHER_SSDQCOM, BLOCK_MATCH},
    {SPV_OP_IMAGE_BLOCK_MATCH_GATHER_SADQCOM, BLOCK_MATCH},
    {SPV_OP_FRAGMENT_MASK_FETCH_AMD,          INT32,                 {ANYTHING, INT}},
    {SPV_OP_FRAGMENT_FETCH_AMD,               INT | FLOAT | LANES_4, {ANYTHING, INT, INT32}},
    {SPV_OP_IMAGE_SAMPLE_FOOTPRINT_NV,        OPAQUE(STRUCT),        {TEXTURE, FLOAT, INT32, BOOLEAN}},
};
/* clang-format on */

enum part { IMAGE_PART, SAMPLER_PART };

/* Whether the variable that an operand's image or sampler was loaded from has the decoration. */
static bool loaded_with(struct checker *checker, const struct inst *value, enum part part, enum spv_decoration kind)
{
    if (value->opcode == SPV_OP_SAMPLED_IMAGE)
        value = operand(checker, value, part);
    return value->opcode == SPV_OP_LOAD &&
           has_decoration(sf_spv_pointer_root(checker, operand(checker, value, 0)), kind);
}

static void require_decoration(struct checker *checker, const struct inst *inst, uint32_t index, enum part part,
                               enum spv_decoration kind)
{
    if (!loaded_with(checker, operand(checker, inst, index), part, kind))
        report(checker, RULE_IMAGE_PROCESSING, inst, "%s is not loaded from a variable decorated %s",
               sf_spv_operand_name(inst, index), sf_spv_enumerant_name(SPV_KIND_DECORATION, kind));
}

bool sf_spv_check_processing_texture(struct checker *checker, const struct inst *inst)
{
    const struct inst *texture = operand(checker, inst, 0);

    if (!has_extension(checker, SPV_EXTENSION_QCOM_IMAGE_PROCESSING) &&
        !has_extension(checker, SPV_EXTENSION_QCOM_IMAGE_PROCESSING2))
        return true;
    return !(loaded_with(checker, texture, IMAGE_PART, SPV_DECORATION_WEIGHT_TEXTURE_QCOM) ||
             loaded_with(checker, texture, IMAGE_PART, SPV_DECORATION_BLOCK_MATCH_TEXTURE_QCOM) ||
             loaded_with(checker, texture, SAMPLER_PART, SPV_DECORATION_BLOCK_MATCH_SAMPLER_QCOM)) ||
           report(checker, RULE_IMAGE_PROCESSING, inst, "accesses a texture that is reserved for image processing");
}

bool sf_spv_check_image_processing(struct checker *checker, const struct inst *inst)
{
    const struct row *row = find_row(rows, inst->opcode);
    bool window = inst->opcode == SPV_OP_IMAGE_BLOCK_MATCH_WINDOW_SSDQCOM ||
                  inst->opcode == SPV_OP_IMAGE_BLOCK_MATCH_WINDOW_SADQCOM;

    if (!row || !sf_spv_check_row(checker, inst, &images, row))
        return row != NULL;
    if (inst->opcode == SPV_OP_IMAGE_SAMPLE_WEIGHTED_QCOM)
        require_decoration(checker, inst, 2, IMAGE_PART, SPV_DECORATION_WEIGHT_TEXTURE_QCOM);
    for (uint32_t index = 0; row->operands[1] == POSITION && index <= 2; index += 2) {
        require_decoration(checker, inst, index, IMAGE_PART, SPV_DECORATION_BLOCK_MATCH_TEXTURE_QCOM);
        if (window)
            require_decoration(checker, inst, index, SAMPLER_PART, SPV_DECORATION_BLOCK_MATCH_SAMPLER_QCOM);
    }
    return true;
}
