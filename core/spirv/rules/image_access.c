/* Sampling, gathering, fetching, reading and writing texels. One path serves them all, steered by access flags. */
#include "core/spirv/rules/images.h"

enum { IMAGE_OPERAND, COORDINATE_OPERAND, THIRD_OPERAND, MODE_OPERAND };

uint32_t sf_spv_image_access(uint32_t opcode)
{
    /* In opcode order. The sparse forms repeat it, up to the gathers. */
    static const uint16_t accesses[] = {
        ACCESS_IMPLICIT_LOD,
        ACCESS_EXPLICIT_LOD,
        ACCESS_IMPLICIT_LOD | ACCESS_DREF,
        ACCESS_EXPLICIT_LOD | ACCESS_DREF,
        ACCESS_IMPLICIT_LOD | ACCESS_PROJECTIVE,
        ACCESS_EXPLICIT_LOD | ACCESS_PROJECTIVE,
        ACCESS_IMPLICIT_LOD | ACCESS_PROJECTIVE | ACCESS_DREF,
        ACCESS_EXPLICIT_LOD | ACCESS_PROJECTIVE | ACCESS_DREF,
        ACCESS_FETCH,
        ACCESS_GATHER,
        ACCESS_GATHER | ACCESS_DREF,
        ACCESS_READ,
        ACCESS_WRITE,
    };

    if (opcode >= SPV_OP_IMAGE_SAMPLE_IMPLICIT_LOD && opcode <= SPV_OP_IMAGE_WRITE)
        return accesses[opcode - SPV_OP_IMAGE_SAMPLE_IMPLICIT_LOD];
    if (opcode >= SPV_OP_IMAGE_SPARSE_SAMPLE_IMPLICIT_LOD && opcode <= SPV_OP_IMAGE_SPARSE_DREF_GATHER)
        return accesses[opcode - SPV_OP_IMAGE_SPARSE_SAMPLE_IMPLICIT_LOD] | ACCESS_SPARSE;
    if (opcode == SPV_OP_IMAGE_GATHER_QCOM)
        return ACCESS_GATHER | ACCESS_PATTERN;
    return opcode == SPV_OP_IMAGE_SPARSE_READ ? ACCESS_READ | ACCESS_SPARSE : 0;
}

bool sf_spv_check_coordinate(struct checker *checker, const struct inst *inst, uint32_t index, uint64_t terms,
                             uint32_t least_lanes)
{
    const struct inst *type = operand_type(checker, inst, index);
    bool halves = is_floats(type) && has_capability(checker, SPV_CAPABILITY_FLOAT16_IMAGE_AMD);

    return sf_spv_expect_operand(checker, RULE_IMAGE_COORDINATE, inst, index,
                                 terms | BITS_32 | (halves ? BITS_16 : 0)) &&
           (type->lanes >= least_lanes ||
            report(checker, RULE_IMAGE_COORDINATE, inst, "the coordinate has %u components, but this access needs %u",
                   type->lanes, least_lanes));
}

static bool check_access_coordinate(struct checker *checker, const struct inst *inst, uint32_t access,
                                    const struct image *image)
{
    uint64_t terms = access & ACCESS_WITH_SAMPLER ? FLOAT : access & ACCESS_FETCH ? INT : INT | FLOAT;
    uint32_t lanes = plane_size(image) + image->arrayed + !!(access & ACCESS_PROJECTIVE);

    if ((access & ~ACCESS_SPARSE) == ACCESS_EXPLICIT_LOD && has_capability(checker, SPV_CAPABILITY_KERNEL))
        terms |= INT;
    if ((access & ACCESS_STORAGE) && image->dim == SPV_DIM_CUBE)
        lanes = 3; /* the face and the layer share a component */
    return sf_spv_check_coordinate(checker, inst, COORDINATE_OPERAND, terms, lanes);
}

/* What is read or written; NULL after an error. */
static const struct inst *texel_type(struct checker *checker, const struct inst *inst, uint32_t access)
{
    const struct inst *type = inst->type;

    if (!(access & ACCESS_SPARSE))
        return access & ACCESS_WRITE ? operand_type(checker, inst, THIRD_OPERAND) : type;
    if (is_struct(type) && type->count == 2 && is_int(operand(checker, type, 0)))
        return operand(checker, type, 1);
    report(checker, RULE_IMAGE_RESULT_TYPE, inst,
           "the result type is %s, but must be a struct of an integer residency code and a texel",
           sf_spv_describe(checker, type));
    return NULL;
}

static bool check_texel(struct checker *checker, const struct inst *inst, uint32_t access, const struct image *image,
                        const struct inst *texel)
{
    uint64_t terms = INT | FLOAT;
    const char *vuid = NULL;

    if ((access & ACCESS_SAMPLE) && (access & ACCESS_DREF)) {
        terms |= SCALAR;
    } else if (!(access & ACCESS_STORAGE)) {
        terms |= VECTOR | LANES_4;
    } else if ((access & ACCESS_READ) && checker->opencl) {
        terms = image->depth ? FLOAT | SCALAR : terms | VECTOR | LANES_4;
    } else if ((access & ACCESS_READ) && checker->vulkan) {
        terms |= VECTOR | LANES_4;
        vuid = STANDALONE("Result-04780");
    }
    if (!sf_spv_type_is(checker, texel, terms))
        return report_vuid(checker, RULE_IMAGE_TEXEL_TYPE, inst, vuid, "the texel is %s, but must be %s",
                           sf_spv_describe(checker, texel), sf_spv_expected(checker, terms));
    if (component_of(texel) == image->sampled_type ||
        (image->sampled_type->opcode == SPV_OP_TYPE_VOID && !(access & ACCESS_DREF)))
        return true;
    return report(checker, RULE_IMAGE_TEXEL_TYPE, inst, "the texel is %s, but the image's sampled type is %s",
                  sf_spv_describe(checker, texel), sf_spv_describe(checker, image->sampled_type));
}

static bool check_gather_mode(struct checker *checker, const struct inst *inst)
{
    uint64_t mode;

    if (!sf_spv_expect_operand(checker, RULE_IMAGE_OPERAND_TYPE, inst, MODE_OPERAND, INT32))
        return false;
    return !int_operand(checker, inst, MODE_OPERAND, &mode) ||
           sf_spv_enumerant(SPV_KIND_GATHER_MODES, (uint32_t)mode) ||
           report(checker, RULE_IMAGE_OPERAND_TYPE, inst, "%u is not a gather mode", (uint32_t)mode);
}

static bool check_sampler_access(struct checker *checker, const struct inst *inst, uint32_t access,
                                 const struct image *image)
{
    if (image->multisampled)
        return report(checker, RULE_IMAGE_MULTISAMPLE, inst, "a multisampled image cannot be read through a sampler");
    if ((access & ACCESS_GATHER) && !sf_spv_require_dim(checker, inst, image, DIM_2D | DIM_CUBE | DIM_RECT, "a gather"))
        return false;
    if ((access & ACCESS_PATTERN) && !check_gather_mode(checker, inst))
        return false;
    if (access & ACCESS_PROJECTIVE) {
        if (image->arrayed)
            return report(checker, RULE_IMAGE_DIM, inst, "projection does not apply to an arrayed image");
        if (!sf_spv_require_dim(checker, inst, image, DIM_1D | DIM_2D | DIM_3D | DIM_RECT, "projection"))
            return false;
    }
    if (access & ACCESS_DREF) {
        if (checker->vulkan && image->dim == SPV_DIM_3D)
            return report_vuid(checker, RULE_IMAGE_DIM, inst, STANDALONE("OpImage-04777"),
                               "depth comparison does not apply to a 3D image");
        if (!sf_spv_expect_operand(checker, RULE_IMAGE_OPERAND_TYPE, inst, THIRD_OPERAND, FLOAT32))
            return false;
    } else if (access & ACCESS_GATHER) {
        if (!sf_spv_expect_operand(checker, RULE_IMAGE_OPERAND_TYPE, inst, THIRD_OPERAND, INT32))
            return false;
        if (checker->vulkan && !is_constant(operand(checker, inst, THIRD_OPERAND)))
            return report_vuid(checker, RULE_IMAGE_OPERAND_TYPE, inst, STANDALONE("OpImageGather-04664"),
                               "Component comes from %s, but must be a constant",
                               name_of(operand(checker, inst, THIRD_OPERAND)));
    }
    return !(access & ACCESS_IMPLICIT_LOD) || sf_spv_require_derivatives(checker, RULE_IMAGE_STAGE, inst);
}

static bool require_for_storage(struct checker *checker, const struct inst *inst, bool applies,
                                enum spv_capability capability)
{
    return !applies || has_capability(checker, capability) ||
           report(checker, RULE_IMAGE_CAPABILITY, inst, "this access to a storage image needs the %s capability",
                  sf_spv_enumerant_name(SPV_KIND_CAPABILITY, capability));
}

static bool is_zero_coordinate(const struct checker *checker, const struct inst *coordinate)
{
    uint64_t value;

    if (coordinate->opcode != SPV_OP_CONSTANT_COMPOSITE)
        return coordinate->opcode == SPV_OP_CONSTANT_NULL;
    for (uint32_t i = 0; i < coordinate->count; i++)
        if (!int_operand(checker, coordinate, i, &value) || value)
            return false;
    return true;
}

static bool check_subpass_read(struct checker *checker, const struct inst *inst)
{
    if (checker->vulkan && !is_zero_coordinate(checker, operand(checker, inst, COORDINATE_OPERAND)))
        return report_vuid(checker, RULE_IMAGE_COORDINATE, inst, STANDALONE("SubpassData-04660"),
                           "subpass data is read at the constant coordinate (0, 0) only");
    return sf_spv_require_models(checker, RULE_IMAGE_STAGE, inst, MODEL_FRAGMENT, NULL, "reading subpass data");
}

static bool check_storage_access(struct checker *checker, const struct inst *inst, uint32_t access,
                                 const struct image *image)
{
    bool storage = image->use == IMAGE_USE_STORAGE;

    if (image->use == IMAGE_USE_SAMPLED)
        return report(checker, RULE_IMAGE_USE, inst, "an image with Sampled 1 cannot be read or written directly");
    if (image->dim == SPV_DIM_SUBPASS_DATA && access == ACCESS_READ)
        return check_subpass_read(checker, inst);
    return sf_spv_require_dim(checker, inst, image, DIMS_ADDRESSABLE, name_of(inst)) &&
           require_for_storage(checker, inst, storage && image->dim == SPV_DIM_1D, SPV_CAPABILITY_IMAGE1D) &&
           require_for_storage(checker, inst, storage && image->dim == SPV_DIM_RECT, SPV_CAPABILITY_IMAGE_RECT) &&
           require_for_storage(checker, inst, storage && image->dim == SPV_DIM_BUFFER, SPV_CAPABILITY_IMAGE_BUFFER) &&
           require_for_storage(checker, inst, storage && image->dim == SPV_DIM_CUBE && image->arrayed,
                               SPV_CAPABILITY_IMAGE_CUBE_ARRAY) &&
           require_for_storage(checker, inst, storage && image->multisampled && image->arrayed,
                               SPV_CAPABILITY_IMAGE_MS_ARRAY) &&
           require_for_storage(checker, inst, checker->vulkan && image->format == SPV_IMAGE_FORMAT_UNKNOWN,
                               access & ACCESS_READ ? SPV_CAPABILITY_STORAGE_IMAGE_READ_WITHOUT_FORMAT
                                                    : SPV_CAPABILITY_STORAGE_IMAGE_WRITE_WITHOUT_FORMAT);
}

static bool check_fetch(struct checker *checker, const struct inst *inst, const struct image *image)
{
    if (image->use != IMAGE_USE_SAMPLED)
        return report(checker, RULE_IMAGE_USE, inst, "fetches from an image whose Sampled is %u, but it must be 1",
                      image->use);
    return sf_spv_require_dim(checker, inst, image, DIMS_ADDRESSABLE & ~DIM_CUBE, "a fetch");
}

bool sf_spv_check_image_access(struct checker *checker, const struct inst *inst, uint32_t access)
{
    struct image image = image_of(operand_type(checker, inst, IMAGE_OPERAND));
    const struct inst *texel = texel_type(checker, inst, access);

    if (!texel ||
        !sf_spv_expect_operand(checker, RULE_IMAGE_OPERAND_TYPE, inst, IMAGE_OPERAND,
                               access & ACCESS_WITH_SAMPLER ? OPAQUE(SAMPLED_IMAGE) : OPAQUE(IMAGE)) ||
        !check_texel(checker, inst, access, &image, texel))
        return false;
    if (access & ACCESS_WITH_SAMPLER ? !check_sampler_access(checker, inst, access, &image)
        : access & ACCESS_FETCH      ? !check_fetch(checker, inst, &image)
                                     : !check_storage_access(checker, inst, access, &image))
        return false;
    return check_access_coordinate(checker, inst, access, &image) &&
           sf_spv_check_image_operands(checker, inst, access, &image, texel) &&
           sf_spv_check_processing_texture(checker, inst);
}
