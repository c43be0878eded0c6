/* The optional operands of an image access: which accesses and images take each, and its type. */
#include "core/spirv/rules/images.h"

#define BIT(name) SPV_IMAGE_OPERANDS_##name
#define INT_AXES (INT | BITS_32)

enum {
    ANY_OFFSET = BIT(CONST_OFFSET) | BIT(OFFSET) | BIT(CONST_OFFSETS) | BIT(OFFSETS),
    ANY_LEVEL = BIT(BIAS) | BIT(LOD) | BIT(GRAD),
    ALL_ACCESSES = ACCESS_WITH_SAMPLER | ACCESS_FETCH | ACCESS_STORAGE,
    ALL_DIMS = DIMS_ADDRESSABLE | DIM_SUBPASS | DIM_TILE,
    FLAT_DIMS = ALL_DIMS & ~DIM_CUBE
};

/* In the order of the bits, which is that of the operands. */
/* clang-format off */
static const struct image_operand {
    uint32_t bit, ids, accesses, dims;
    uint64_t terms;
    bool per_axis; /* has a component for each axis of a layer */
} image_operands[] = {
    {BIT(BIAS),                 1, ACCESS_IMPLICIT_LOD,                DIMS_WITH_LEVELS, FLOAT32},
    {BIT(LOD),                  1, ACCESS_EXPLICIT_LOD | ACCESS_FETCH, DIMS_WITH_LEVELS, FLOAT32},
    {BIT(GRAD),                 2, ACCESS_EXPLICIT_LOD,                ALL_DIMS,         FLOAT | BITS_32, true},
    {BIT(CONST_OFFSET),         1, ALL_ACCESSES,                       FLAT_DIMS,        INT_AXES | CONSTANT, true},
    {BIT(OFFSET),               1, ALL_ACCESSES,                       FLAT_DIMS,        INT_AXES,        true},
    {BIT(CONST_OFFSETS),        1, ACCESS_GATHER,                      FLAT_DIMS,        OPAQUE(ARRAY) | CONSTANT},
    {BIT(SAMPLE),               1, ACCESS_FETCH | ACCESS_STORAGE,      ALL_DIMS,         INT32},
    {BIT(MIN_LOD),              1, ACCESS_SAMPLE,                      DIMS_WITH_LEVELS, FLOAT32},
    {BIT(MAKE_TEXEL_AVAILABLE), 1, ACCESS_WRITE,                       ALL_DIMS,         MEMORY_SCOPE},
    {BIT(MAKE_TEXEL_VISIBLE),   1, ACCESS_READ,                        ALL_DIMS,         MEMORY_SCOPE},
    {BIT(OFFSETS),              1, ACCESS_GATHER,                      FLAT_DIMS,        OPAQUE(ARRAY)},
};
/* clang-format on */

static uint32_t accesses_with_extensions(const struct checker *checker, const struct image_operand *row)
{
    uint32_t accesses = row->accesses;

    if ((row->bit & (BIT(BIAS) | BIT(LOD))) && has_capability(checker, SPV_CAPABILITY_IMAGE_GATHER_BIAS_LOD_AMD))
        accesses |= ACCESS_GATHER;
    if (row->bit == BIT(LOD) && has_capability(checker, SPV_CAPABILITY_IMAGE_READ_WRITE_LOD_AMD))
        accesses |= ACCESS_STORAGE;
    return accesses;
}

static bool check_gather_offsets(struct checker *checker, const struct inst *inst, const struct inst *type)
{
    uint64_t length;

    return (array_length(checker, type, &length) && length == 4 &&
            sf_spv_type_is(checker, type->element, INT | BITS_32 | LANES_2)) ||
           report(checker, RULE_IMAGE_OPERANDS_TYPE, inst,
                  "the offsets are %s, but must be an array of 4 pairs of 32-bit integers",
                  sf_spv_describe(checker, type));
}

static bool check_one(struct checker *checker, const struct inst *inst, uint32_t access, const struct image *image,
                      const struct image_operand *row, uint32_t index)
{
    const char *name = sf_spv_enumerant_name(SPV_KIND_IMAGE_OPERANDS, row->bit);
    uint64_t terms = row->bit == BIT(LOD) && !(access & ACCESS_WITH_SAMPLER) ? INT32 : row->terms;

    if (!(access & accesses_with_extensions(checker, row)))
        return report(checker, RULE_IMAGE_OPERANDS_ACCESS, inst, "%s does not take the image operand %s", name_of(inst),
                      name);
    if (!sf_spv_require_dim(checker, inst, image, row->dims, name))
        return false;
    if (terms == MEMORY_SCOPE)
        return sf_spv_check_memory_scope(checker, inst, index);
    if (row->per_axis)
        terms |= lanes_term(plane_size(image));
    if ((terms & FLOAT) && has_capability(checker, SPV_CAPABILITY_FLOAT16_IMAGE_AMD))
        terms |= BITS_16;
    for (uint32_t i = index; i < index + row->ids; i++) {
        const struct inst *value = operand(checker, inst, i);

        if (!sf_spv_type_is(checker, value->type, terms))
            return report(checker, RULE_IMAGE_OPERANDS_TYPE, inst, "%s is %s, but must be %s", name,
                          sf_spv_describe(checker, value->type), sf_spv_expected(checker, terms));
        if ((terms & CONSTANT) && !is_constant(value))
            return report(checker, RULE_IMAGE_OPERANDS_TYPE, inst, "%s comes from %s, but must be a constant", name,
                          name_of(value));
    }
    return row->accesses != ACCESS_GATHER || check_gather_offsets(checker, inst, operand_type(checker, inst, index));
}

static bool several(uint32_t bits)
{
    return bits & (bits - 1);
}

static bool check_combination(struct checker *checker, const struct inst *inst, uint32_t access, uint32_t mask)
{
    const char *fault = NULL;

    if (several(mask & ANY_OFFSET))
        fault = "has more than one kind of offset";
    else if (several(mask & ANY_LEVEL))
        fault = "has more than one of Bias, Lod and Grad";
    else if ((access & ACCESS_EXPLICIT_LOD) && !(mask & ANY_LEVEL))
        fault = "has neither Lod nor Grad";
    else if ((access & ACCESS_EXPLICIT_LOD) && (mask & BIT(MIN_LOD)) && !(mask & BIT(GRAD)))
        fault = "has MinLod, which explicit sampling takes only with Grad";
    else if ((mask & (BIT(MAKE_TEXEL_AVAILABLE) | BIT(MAKE_TEXEL_VISIBLE))) && !(mask & BIT(NON_PRIVATE_TEXEL)))
        fault = "makes a texel available or visible without NonPrivateTexel";
    else if (several(mask & (BIT(SIGN_EXTEND) | BIT(ZERO_EXTEND))))
        fault = "has both SignExtend and ZeroExtend";
    return !fault || report(checker, RULE_IMAGE_OPERANDS_COMBINATION, inst, "%s", fault);
}

static bool check_signedness(struct checker *checker, const struct inst *inst, uint32_t mask, const struct image *image,
                             const struct inst *texel)
{
    enum texel_kind kind = texel_kind_of(image->format);
    bool is_signed = mask & BIT(SIGN_EXTEND) || (!(mask & BIT(ZERO_EXTEND)) && image->sampled_type->is_signed);

    if ((mask & (BIT(SIGN_EXTEND) | BIT(ZERO_EXTEND))) && !is_ints(texel))
        return report(checker, RULE_IMAGE_OPERANDS_EXTEND, inst, "extends %s, which is not made of integers",
                      sf_spv_describe(checker, texel));
    if ((mask & BIT(ZERO_EXTEND)) && component_of(texel)->is_signed && exists(inst->type))
        return report(checker, RULE_IMAGE_OPERANDS_EXTEND, inst, "has ZeroExtend, but a signed result");
    if (checker->vulkan && kind == (is_signed ? TEXEL_UNSIGNED : TEXEL_SIGNED))
        return report(checker, RULE_IMAGE_VULKAN_FORMAT, inst, "makes %s access to an image of format %s",
                      is_signed ? "a signed" : "an unsigned",
                      sf_spv_enumerant_name(SPV_KIND_IMAGE_FORMAT, image->format));
    return true;
}

static bool check_environment(struct checker *checker, const struct inst *inst, uint32_t access, uint32_t mask,
                              bool has_mask)
{
    if (checker->opencl && ((mask & BIT(CONST_OFFSET)) || ((access & ACCESS_WRITE) && has_mask)))
        return report(checker, RULE_IMAGE_OPENCL, inst, "OpenCL does not take these image operands");
    if (checker->vulkan && (mask & ANY_OFFSET) && (access & ACCESS_STORAGE))
        return report_vuid(checker, RULE_IMAGE_OPERANDS_ACCESS, inst, STANDALONE("Offset-04865"),
                           "only sampled images are accessed at an offset");
    if (checker->vulkan && (mask & BIT(OFFSET)) && !(access & ACCESS_GATHER) &&
        !has_option(checker, SF_ALLOW_OFFSET_TEXTURE_OPERAND | SF_BEFORE_HLSL_LEGALIZATION))
        return report_vuid(checker, RULE_IMAGE_OPERANDS_ACCESS, inst, "VUID-RuntimeSpirv-Offset-10213",
                           "without maintenance8, only gathers take a variable Offset");
    return true;
}

bool sf_spv_check_image_operands(struct checker *checker, const struct inst *inst, uint32_t access,
                                 const struct image *image, const struct inst *texel)
{
    uint32_t index = 2u + !!(access & (ACCESS_DREF | ACCESS_GATHER | ACCESS_WRITE)) + !!(access & ACCESS_PATTERN);
    bool has_mask = index < inst->count;
    uint32_t mask = literal(inst, index++);

    if (image->multisampled != !!(mask & BIT(SAMPLE)))
        return report(checker, RULE_IMAGE_MULTISAMPLE, inst,
                      image->multisampled ? "the image is multisampled, but no Sample is given"
                                          : "a Sample is given, but the image is not multisampled");
    if (image->multisampled && (mask & (ANY_LEVEL | BIT(MIN_LOD))))
        return report(checker, RULE_IMAGE_MULTISAMPLE, inst, "a multisampled image has no levels of detail");
    for (const struct image_operand *row = image_operands;
         row < image_operands + SF_COUNT(image_operands) && row->bit <= mask; row++) {
        if (!(mask & row->bit))
            continue;
        if (!check_one(checker, inst, access, image, row, index))
            return false;
        index += row->ids;
    }
    return check_combination(checker, inst, access, mask) && check_signedness(checker, inst, mask, image, texel) &&
           check_environment(checker, inst, access, mask, has_mask);
}
