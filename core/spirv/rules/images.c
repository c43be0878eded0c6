/* Image types, and the instructions that combine, query or point into images without accessing texels. */
#include "core/spirv/rules/images.h"

static const struct family images = STAGED_FAMILY(IMAGE);

bool sf_spv_require_dim(struct checker *checker, const struct inst *inst, const struct image *image, uint32_t dims,
                        const char *what)
{
    return dim_in(image, dims) || report(checker, RULE_IMAGE_DIM, inst, "%s does not apply to a %s image", what,
                                         sf_spv_enumerant_name(SPV_KIND_DIM, image->dim));
}

static bool check_opencl_type(struct checker *checker, const struct inst *inst, const struct image *image)
{
    const char *fault = image->sampled_type->opcode != SPV_OP_TYPE_VOID     ? "a sampled type other than void"
                        : image->multisampled                               ? "several samples"
                        : image->arrayed && !dim_in(image, DIM_1D | DIM_2D) ? "layers, unless it is 1D or 2D"
                        : image->use != IMAGE_USE_UNKNOWN                   ? "a Sampled operand other than 0"
                        : inst->count < 8                                   ? "an unstated access qualifier"
                                                                            : NULL;

    return !fault || report(checker, RULE_IMAGE_OPENCL, inst, "an OpenCL image cannot have %s", fault);
}

static bool check_vulkan_type(struct checker *checker, const struct inst *inst, const struct image *image)
{
    const struct inst *sampled = image->sampled_type;
    enum texel_kind kind = texel_kind_of(image->format);
    bool wide_format = image->format == SPV_IMAGE_FORMAT_R64I || image->format == SPV_IMAGE_FORMAT_R64UI;

    if (!sf_spv_type_is(checker, sampled, is_int(sampled) ? BITS_32 | BITS_64 : FLOAT32))
        return report(checker, RULE_IMAGE_VULKAN_TYPE, inst,
                      "the sampled type is %s, but must be a 32-bit float, or a 32- or 64-bit integer",
                      sf_spv_describe(checker, sampled));
    if (image->use == IMAGE_USE_UNKNOWN)
        return report_vuid(checker, RULE_IMAGE_VULKAN_TYPE, inst, STANDALONE("OpTypeImage-04657"),
                           "must say whether it is sampled (1) or storage (2)");
    if (image->dim == SPV_DIM_SUBPASS_DATA && image->arrayed)
        return report_vuid(checker, RULE_IMAGE_VULKAN_TYPE, inst, STANDALONE("OpTypeImage-06214"),
                           "subpass data cannot be arrayed");
    if (image->dim == SPV_DIM_RECT)
        return report_vuid(checker, RULE_IMAGE_VULKAN_TYPE, inst, STANDALONE("OpTypeImage-09638"),
                           "Vulkan has no Rect images");
    if (kind != TEXEL_UNKNOWN && ((kind == TEXEL_FLOAT) != is_float(sampled) || wide_format != (sampled->width == 64)))
        return report(checker, RULE_IMAGE_VULKAN_FORMAT, inst, "the format %s does not convert to %s",
                      sf_spv_enumerant_name(SPV_KIND_IMAGE_FORMAT, image->format), sf_spv_describe(checker, sampled));
    return true;
}

static bool check_image_type(struct checker *checker, const struct inst *inst)
{
    struct image image = image_of(inst);
    const struct inst *sampled = image.sampled_type;
    bool is_void = sampled->opcode == SPV_OP_TYPE_VOID, attachment = dim_in(&image, DIM_SUBPASS | DIM_TILE);

    if (!is_void && !is_int(sampled) && !is_float(sampled))
        return report(checker, RULE_IMAGE_TYPE, inst, "the sampled type is %s, but must be a number or void",
                      sf_spv_describe(checker, sampled));
    if (image.depth > 2 || image.arrayed > 1 || image.multisampled > 1 || image.use > IMAGE_USE_STORAGE)
        return report(checker, RULE_IMAGE_TYPE, inst, "Depth and Sampled must be 0 to 2, and Arrayed and MS 0 or 1");
    if (attachment && (image.use != IMAGE_USE_STORAGE || image.format != SPV_IMAGE_FORMAT_UNKNOWN))
        return report_vuid(checker, RULE_IMAGE_TYPE, inst,
                           image.dim == SPV_DIM_SUBPASS_DATA && image.use != IMAGE_USE_STORAGE
                               ? STANDALONE("OpTypeImage-06214")
                               : NULL,
                           "an attachment must have Sampled 2 and the Unknown format");
    if (dim_in(&image, DIM_TILE) && (is_void || image.depth || image.arrayed))
        return report(checker, RULE_IMAGE_TYPE, inst, "a tile image has a sampled type, and no depth or layers");
    if (is_int(sampled) && sampled->width == 64 && !has_capability(checker, SPV_CAPABILITY_INT64_IMAGE_EXT))
        return report(checker, RULE_IMAGE_CAPABILITY, inst, "64-bit texels need the Int64ImageEXT capability");
    if (!attachment && image.multisampled && image.use == IMAGE_USE_STORAGE &&
        !has_capability(checker, SPV_CAPABILITY_STORAGE_IMAGE_MULTISAMPLE))
        return report(checker, RULE_IMAGE_CAPABILITY, inst,
                      "a multisampled storage image needs the StorageImageMultisample capability");
    return checker->vulkan ? check_vulkan_type(checker, inst, &image)
                           : !checker->opencl || check_opencl_type(checker, inst, &image);
}

static bool check_sampled_image_type(struct checker *checker, const struct inst *inst)
{
    struct image image = image_of(inst);

    if (inst->element->opcode != SPV_OP_TYPE_IMAGE)
        return report(checker, RULE_IMAGE_SAMPLED_IMAGE_TYPE, inst, "combines a sampler with %s, which is not an image",
                      sf_spv_describe(checker, inst->element));
    if (image.use == IMAGE_USE_STORAGE)
        return report(checker, RULE_IMAGE_SAMPLED_IMAGE_TYPE, inst, "an image with Sampled 2 takes no sampler");
    return image.dim != SPV_DIM_BUFFER || !version_at_least(checker, 1, 6) ||
           report(checker, RULE_IMAGE_SAMPLED_IMAGE_TYPE, inst, "from SPIR-V 1.6, a Buffer image takes no sampler");
}

static bool takes_sampled_image(const struct checker *checker, const struct inst *user)
{
    switch (user->opcode) {
    case SPV_OP_COPY_OBJECT:
        return true;
    case SPV_OP_STORE:
    case SPV_OP_CONVERT_SAMPLED_IMAGE_TO_UNV:
        return has_capability(checker, SPV_CAPABILITY_BINDLESS_TEXTURE_NV);
    case SPV_OP_EXT_INST:
        return sf_spv_set_is_non_semantic(user->set);
    default:
        return user->entry->instruction_class == SPV_CLASS_IMAGE;
    }
}

/* Compilers fold the image and the sampler into each access, so the pair cannot travel. */
static void check_sampled_image_uses(struct checker *checker, const struct inst *inst)
{
    for (const struct use *use = inst->uses; use; use = use->next) {
        const struct inst *user = use->user;

        if (user->function && (user->block != inst->block || !takes_sampled_image(checker, user)))
            report(checker, RULE_IMAGE_SAMPLED_IMAGE_USE, user,
                   "uses the OpSampledImage %%%u, which only image instructions in its own block may do", inst->id);
    }
}

static void check_sampled_image(struct checker *checker, const struct inst *inst)
{
    const struct inst *given = operand_type(checker, inst, 0), *declared = inst->type->element;
    enum { DEPTH_OPERAND = 2 };

    for (uint32_t i = 0; i < SF_MAX(given->count, declared->count); i++)
        if (i != DEPTH_OPERAND && (literal(given, i) != literal(declared, i) || given->count != declared->count))
            report(checker, RULE_IMAGE_OPERAND_TYPE, inst,
                   "the image has type %%%u and the result holds %%%u, which may differ only in Depth", given->id,
                   declared->id);
    if (!has_option(checker, SF_BEFORE_HLSL_LEGALIZATION))
        check_sampled_image_uses(checker, inst);
}

static bool has_atomic_format(const struct checker *checker, const struct image *image)
{
    switch (image->format) {
    case SPV_IMAGE_FORMAT_R32F:
    case SPV_IMAGE_FORMAT_R32I:
    case SPV_IMAGE_FORMAT_R32UI:
    case SPV_IMAGE_FORMAT_R64I:
    case SPV_IMAGE_FORMAT_R64UI:
        return true;
    case SPV_IMAGE_FORMAT_RG16F:
    case SPV_IMAGE_FORMAT_RGBA16F:
        return has_capability(checker, SPV_CAPABILITY_ATOMIC_FLOAT16_VECTOR_NV);
    default:
        return false;
    }
}

static bool points_to_texel(const struct checker *checker, const struct inst *pointee, const struct image *image)
{
    if (!is_vector(pointee))
        return pointee == image->sampled_type;
    return has_capability(checker, SPV_CAPABILITY_ATOMIC_FLOAT16_VECTOR_NV) && is_float(image->sampled_type) &&
           (image->format == SPV_IMAGE_FORMAT_RG16F || image->format == SPV_IMAGE_FORMAT_RGBA16F) &&
           sf_spv_type_is(checker, pointee,
                          FLOAT | BITS_16 | (image->format == SPV_IMAGE_FORMAT_RG16F ? LANES_2 : LANES_4));
}

static bool check_texel_pointer(struct checker *checker, const struct inst *inst)
{
    uint32_t first = inst->opcode == SPV_OP_UNTYPED_IMAGE_TEXEL_POINTER_EXT; /* the image's type comes ahead */
    const struct inst *type = first ? operand(checker, inst, 0) : operand_type(checker, inst, 0)->element;
    struct image image = image_of(type);
    uint64_t sample = 1;

    if (!sf_spv_expect_operand(checker, RULE_IMAGE_OPERAND_TYPE, inst, first, POINTER | OPAQUE(IMAGE)))
        return false;
    if (type->opcode != SPV_OP_TYPE_IMAGE)
        return report(checker, RULE_IMAGE_OPERAND_TYPE, inst, "does not say which image type it points into");
    if (storage_class_of(inst->type) != SPV_STORAGE_CLASS_IMAGE ||
        (exists(inst->type->element) && !points_to_texel(checker, inst->type->element, &image)))
        return report(checker, RULE_IMAGE_TEXEL_POINTER, inst, "the result is %s, but must be an Image pointer to %s",
                      sf_spv_describe(checker, inst->type), sf_spv_describe(checker, image.sampled_type));
    if (!sf_spv_require_dim(checker, inst, &image, image.arrayed ? DIM_1D | DIM_2D | DIM_CUBE : DIMS_ADDRESSABLE,
                            image.arrayed ? "a texel pointer with a layer" : "a texel pointer") ||
        !sf_spv_expect_operand(checker, RULE_IMAGE_COORDINATE, inst, first + 1,
                               INT | BITS_32 | lanes_term(SF_MIN(plane_size(&image) + image.arrayed, 3))) ||
        !sf_spv_expect_operand(checker, RULE_IMAGE_OPERAND_TYPE, inst, first + 2, INT | SCALAR))
        return false;
    if (!image.multisampled && (!int_operand(checker, inst, first + 2, &sample) || sample))
        return report(checker, RULE_IMAGE_TEXEL_POINTER, inst,
                      "the image has one sample, so Sample must be constant 0");
    return !checker->vulkan || has_atomic_format(checker, &image) ||
           report_vuid(checker, RULE_IMAGE_VULKAN_FORMAT, inst,
                       first ? STANDALONE("OpUntypedImageTexelPointerEXT-11416")
                             : STANDALONE("OpImageTexelPointer-04658"),
                       "the format %s has no atomics", sf_spv_enumerant_name(SPV_KIND_IMAGE_FORMAT, image.format));
}

static bool check_size_query(struct checker *checker, const struct inst *inst, const struct image *image)
{
    bool by_level = inst->opcode == SPV_OP_IMAGE_QUERY_SIZE_LOD;
    uint32_t sides = image->dim == SPV_DIM_CUBE ? 2 : plane_size(image);

    if (!sf_spv_require_dim(checker, inst, image, by_level ? DIMS_WITH_LEVELS : DIMS_ADDRESSABLE, name_of(inst)))
        return false;
    if (by_level && image->multisampled)
        return report(checker, RULE_IMAGE_MULTISAMPLE, inst, "a multisampled image has no levels of detail");
    if (!by_level && dim_in(image, DIMS_WITH_LEVELS) && !image->multisampled && image->use == IMAGE_USE_SAMPLED)
        return report(checker, RULE_IMAGE_USE, inst, "the image has levels, so its size takes OpImageQuerySizeLod");
    return sf_spv_expect_result(checker, RULE_IMAGE_RESULT_TYPE, inst, INT | lanes_term(sides + image->arrayed));
}

static void check_query(struct checker *checker, const struct inst *inst)
{
    struct image image = image_of(operand_type(checker, inst, 0));

    switch (inst->opcode) {
    case SPV_OP_IMAGE_QUERY_SIZE:
        check_size_query(checker, inst, &image);
        return;
    case SPV_OP_IMAGE_QUERY_SAMPLES:
        if (sf_spv_require_dim(checker, inst, &image, DIM_2D, name_of(inst)) && !image.multisampled)
            report(checker, RULE_IMAGE_MULTISAMPLE, inst, "counts the samples of an image that is not multisampled");
        return;
    case SPV_OP_IMAGE_QUERY_SIZE_LOD:
        check_size_query(checker, inst, &image);
        break;
    case SPV_OP_IMAGE_QUERY_LOD:
        sf_spv_check_coordinate(checker, inst, 1, FLOAT, plane_size(&image));
        sf_spv_require_derivatives(checker, RULE_IMAGE_STAGE, inst);
        break;
    case SPV_OP_IMAGE_QUERY_LEVELS:
        break;
    default:
        sf_spv_require_dim(checker, inst, &image, DIMS_ADDRESSABLE | DIM_SUBPASS, name_of(inst));
        return;
    }
    if (sf_spv_require_dim(checker, inst, &image, DIMS_WITH_LEVELS, name_of(inst)) && checker->vulkan &&
        image.use != IMAGE_USE_SAMPLED)
        report_vuid(checker, RULE_IMAGE_USE, inst, STANDALONE("OpImageQuerySizeLod-04659"),
                    "asks about levels, which only an image with Sampled 1 has");
}

static void check_color_attachment(struct checker *checker, const struct inst *inst)
{
    struct image image = image_of(operand_type(checker, inst, 0));

    if (sf_spv_require_dim(checker, inst, &image, DIM_TILE, name_of(inst)) &&
        component_of(inst->type) != image.sampled_type)
        report(checker, RULE_IMAGE_TEXEL_TYPE, inst, "reads %s from an image of %s",
               sf_spv_describe(checker, inst->type), sf_spv_describe(checker, image.sampled_type));
}

/* clang-format off */
static const struct row rows[] = {
    {SPV_OP_SAMPLED_IMAGE,                OPAQUE(SAMPLED_IMAGE), {OPAQUE(IMAGE), OPAQUE(SAMPLER)}},
    {SPV_OP_IMAGE,                        OPAQUE(IMAGE),         {OPAQUE(SAMPLED_IMAGE)}},
    {SPV_OP_IMAGE_QUERY_FORMAT,           INT | SCALAR,          {OPAQUE(IMAGE)}},
    {SPV_OP_IMAGE_QUERY_ORDER,            INT | SCALAR,          {OPAQUE(IMAGE)}},
    {SPV_OP_IMAGE_QUERY_SIZE_LOD,         INT,                   {OPAQUE(IMAGE), INT32}},
    {SPV_OP_IMAGE_QUERY_SIZE,             INT,                   {OPAQUE(IMAGE)}},
    {SPV_OP_IMAGE_QUERY_LOD,              FLOAT | LANES_2,       {OPAQUE(SAMPLED_IMAGE)}},
    {SPV_OP_IMAGE_QUERY_LEVELS,           INT | SCALAR,          {OPAQUE(IMAGE)}},
    {SPV_OP_IMAGE_QUERY_SAMPLES,          INT | SCALAR,          {OPAQUE(IMAGE)}},
    {SPV_OP_IMAGE_SPARSE_TEXELS_RESIDENT, BOOLEAN,               {INT | SCALAR}},
    {SPV_OP_COLOR_ATTACHMENT_READ_EXT,    INT | FLOAT,           {OPAQUE(IMAGE), INT32}, MODEL_FRAGMENT},
    {SPV_OP_DEPTH_ATTACHMENT_READ_EXT,    FLOAT32,               {INT32},                MODEL_FRAGMENT},
    {SPV_OP_STENCIL_ATTACHMENT_READ_EXT,  INT32,                 {INT32},                MODEL_FRAGMENT},
};
/* clang-format on */

static bool check_by_row(struct checker *checker, const struct inst *inst)
{
    const struct row *row = find_row(rows, inst->opcode);

    if (!row || !sf_spv_check_row(checker, inst, &images, row))
        return row != NULL;
    if (inst->opcode == SPV_OP_SAMPLED_IMAGE)
        check_sampled_image(checker, inst);
    else if (inst->opcode == SPV_OP_IMAGE && operand_type(checker, inst, 0)->element != inst->type)
        report(checker, RULE_IMAGE_RESULT_TYPE, inst, "the result type is %%%u, but the operand holds a %%%u",
               inst->type->id, operand_type(checker, inst, 0)->element->id);
    else if (inst->opcode == SPV_OP_COLOR_ATTACHMENT_READ_EXT)
        check_color_attachment(checker, inst);
    else if (inst->opcode >= SPV_OP_IMAGE_QUERY_FORMAT && inst->opcode <= SPV_OP_IMAGE_QUERY_SAMPLES)
        check_query(checker, inst);
    return true;
}

bool sf_spv_check_image(struct checker *checker, const struct inst *inst)
{
    uint32_t access = sf_spv_image_access(inst->opcode);

    if (access)
        sf_spv_check_image_access(checker, inst, access);
    else if (inst->opcode == SPV_OP_TYPE_IMAGE)
        check_image_type(checker, inst);
    else if (inst->opcode == SPV_OP_TYPE_SAMPLED_IMAGE)
        check_sampled_image_type(checker, inst);
    else if (inst->opcode == SPV_OP_IMAGE_TEXEL_POINTER || inst->opcode == SPV_OP_UNTYPED_IMAGE_TEXEL_POINTER_EXT)
        check_texel_pointer(checker, inst);
    else
        return check_by_row(checker, inst);
    return true;
}
