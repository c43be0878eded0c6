/* Textures and storage images, in set 1. Integer coordinates come from the image's own size, so they are always within
 * it, and an invocation writes only the texel that has its number. */
#include "fuzzers/generate/spirv/images.h"
#include "fuzzers/generate/spirv/buffers.h"
#include "fuzzers/generate/spirv/carriers.h"
#include "fuzzers/generate/spirv/constants.h"
#include "fuzzers/generate/spirv/flow.h"
#include "fuzzers/generate/spirv/functions.h"
#include "fuzzers/generate/spirv/memory.h"
#include "fuzzers/generate/spirv/operations.h"
#include "fuzzers/generate/spirv/stages.h"
#include "fuzzers/generate/spirv/types.h"
#include "fuzzers/generate/spirv/values.h"

enum { IMAGE_SET = 1, SAMPLED = 1, STORAGE = 2, MAX_OPERANDS = 8 };

/* Each kind of image has a binding for each of these. */
enum handle { HANDLE_IMAGE, HANDLE_COMBINED, HANDLE_SAMPLER, HANDLE_COUNT };

enum access { SAMPLE = 1 << 0, GATHER = 1 << 1, FETCH = 1 << 2, READ = 1 << 3, WRITE = 1 << 4 };

struct image_kind {
    unsigned weight;
    enum type_kind component;
    uint32_t dim, is_depth, is_arrayed, is_multisampled, usage, format;
    uint32_t axes; /* of a coordinate, without the layer */
    uint32_t accesses;
};

#define FORMAT(name) SPV_IMAGE_FORMAT_##name

/* clang-format off */
static const struct image_kind kinds[] = {
    /*               dim             depth array MS                       axes */
    {10, TYPE_FLOAT, SPV_DIM_2D,           0, 0, 0, SAMPLED, FORMAT(UNKNOWN), 2, SAMPLE | GATHER | FETCH},
    { 3, TYPE_FLOAT, SPV_DIM_2D,           0, 1, 0, SAMPLED, FORMAT(UNKNOWN), 2, SAMPLE | GATHER | FETCH},
    { 2, TYPE_FLOAT, SPV_DIM_3D,           0, 0, 0, SAMPLED, FORMAT(UNKNOWN), 3, SAMPLE | FETCH},
    { 2, TYPE_FLOAT, SPV_DIM_CUBE,         0, 0, 0, SAMPLED, FORMAT(UNKNOWN), 3, SAMPLE},
    { 2, TYPE_FLOAT, SPV_DIM_2D,           1, 0, 0, SAMPLED, FORMAT(UNKNOWN), 2, SAMPLE},
    { 2, TYPE_FLOAT, SPV_DIM_2D,           0, 0, 1, SAMPLED, FORMAT(UNKNOWN), 2, FETCH},
    { 3, TYPE_INT,   SPV_DIM_2D,           0, 0, 0, SAMPLED, FORMAT(UNKNOWN), 2, FETCH},
    { 3, TYPE_FLOAT, SPV_DIM_SUBPASS_DATA, 0, 0, 0, STORAGE, FORMAT(UNKNOWN), 2, READ},
    { 2, TYPE_FLOAT, SPV_DIM_2D,           0, 0, 0, STORAGE, FORMAT(RGBA8),   2, READ},
    { 2, TYPE_INT,   SPV_DIM_3D,           0, 0, 0, STORAGE, FORMAT(RGBA32UI), 3, READ},
    { 4, TYPE_FLOAT, SPV_DIM_2D,           0, 0, 0, STORAGE, FORMAT(RGBA32F), 2, WRITE},
    { 4, TYPE_INT,   SPV_DIM_2D,           0, 0, 0, STORAGE, FORMAT(R32UI),   2, WRITE},
};
/* clang-format on */

struct handles {
    uint32_t variables[SF_COUNT(kinds)][HANDLE_COUNT];
    uint32_t wrapper; /* OpTypeStruct or OpTypeArray, around each texture's descriptors until legalization; or 0 */
};

/* An image while it is accessed. */
struct image {
    const struct image_kind *kind;
    struct type *texel;
    uint32_t type, pointer, id;
    bool is_non_uniform;
};

static struct type *integers(struct generation *gen, uint32_t lanes)
{
    return sf_spvgen_repeat(gen, gen->uint, lanes);
}

/* NULL when no kind of image serves here. */
static const struct image_kind *choose_kind(struct generation *gen, enum type_kind component, uint32_t accesses)
{
    unsigned weights[SF_COUNT(kinds)];

    for (size_t i = 0; i < SF_COUNT(kinds); i++) {
        bool is_attachment = kinds[i].dim == SPV_DIM_SUBPASS_DATA;
        enum feature feature = kinds[i].usage == SAMPLED || is_attachment ? WITH_TEXTURES : WITH_STORAGE_IMAGES;
        bool serves = kinds[i].component == component && kinds[i].accesses & accesses && has(gen, feature) &&
                      (!is_attachment || has(gen, WITH_FRAGMENT_ENTRY));

        weights[i] = serves ? kinds[i].weight : 0;
    }

    size_t row = SF_CHOOSE_WEIGHTED(gen->choices, weights);

    return row < SF_COUNT(kinds) ? &kinds[row] : NULL;
}

static struct image describe(struct generation *gen, const struct image_kind *kind)
{
    struct type *scalar = sf_spvgen_scalar(gen, kind->component, 32, false);
    const uint32_t operands[] = {sf_spvgen_type_id(gen, scalar), kind->dim,   kind->is_depth, kind->is_arrayed,
                                 kind->is_multisampled,          kind->usage, kind->format};

    if (kind->dim == SPV_DIM_SUBPASS_DATA)
        sf_spv_require_capability(gen->module, SPV_CAPABILITY_INPUT_ATTACHMENT);
    return (struct image){kind, sf_spvgen_repeat(gen, scalar, 4),
                          sf_spv_intern(gen->module, SPV_OP_TYPE_IMAGE, 0, operands, SF_COUNT(operands))};
}

static bool is_descriptor_array(const struct generation *gen, const struct image_kind *kind)
{
    return kind->usage == SAMPLED && has(gen, WITH_DESCRIPTOR_ARRAYS);
}

static uint32_t wrapper_of(const struct generation *gen, const struct image_kind *kind)
{
    return kind->usage == SAMPLED ? gen->handles->wrapper : 0;
}

static uint32_t handle_variable(struct generation *gen, const struct image_kind *kind, enum handle handle,
                                uint32_t type)
{
    if (!gen->handles) {
        gen->handles = SF_NEW(gen->arena, struct handles);
        /* No option lifts Vulkan's rule against these. */
        if (gen->options->env->api != SF_API_VULKAN && sometimes(gen, WITH_UNLEGALIZED, ODDS_DESCRIPTORS_WRAPPED))
            gen->handles->wrapper = either(gen) ? SPV_OP_TYPE_STRUCT : SPV_OP_TYPE_ARRAY;
    }

    uint32_t row = (uint32_t)(kind - kinds), *variable = &gen->handles->variables[row][handle];

    if (*variable)
        return *variable;
    if (is_descriptor_array(gen, kind))
        type = DECLARE(gen, SPV_OP_TYPE_ARRAY, type, sf_spvgen_literal(gen, gen->uint, DESCRIPTOR_COUNT));
    if (wrapper_of(gen, kind))
        type = DECLARE(gen, wrapper_of(gen, kind), type,
                       wrapper_of(gen, kind) == SPV_OP_TYPE_STRUCT ? type : sf_spvgen_literal(gen, gen->uint, 2));
    *variable =
        sf_spvgen_resource(gen, SPV_STORAGE_CLASS_UNIFORM_CONSTANT, type, IMAGE_SET, row * HANDLE_COUNT + handle);
    if (kind->dim == SPV_DIM_SUBPASS_DATA)
        DECLARE(gen, SPV_OP_DECORATE, *variable, SPV_DECORATION_INPUT_ATTACHMENT_INDEX, 0);
    else if (kind->accesses == READ)
        DECLARE(gen, SPV_OP_DECORATE, *variable, SPV_DECORATION_NON_WRITABLE);
    return *variable;
}

/* Everything that is derived from a descriptor that varies says so. */
static uint32_t derive(struct generation *gen, const struct image *image, uint32_t opcode, uint32_t type,
                       const uint32_t *operands, uint32_t count)
{
    uint32_t id = sf_spv_emit(gen->frame->cursor, opcode, type, operands, count);

    if (image->is_non_uniform)
        DECLARE(gen, SPV_OP_DECORATE, id, SPV_DECORATION_NON_UNIFORM);
    return id;
}

static uint32_t load_handle(struct generation *gen, struct image *image, enum handle handle, uint32_t type)
{
    uint32_t chain[3] = {handle_variable(gen, image->kind, handle, type)}, count = 1;

    if (wrapper_of(gen, image->kind))
        chain[count++] = sf_spvgen_literal(gen, gen->uint, either(gen));
    if (is_descriptor_array(gen, image->kind))
        chain[count++] =
            sf_spvgen_descriptor_index(gen, SPV_CAPABILITY_SAMPLED_IMAGE_ARRAY_DYNAMIC_INDEXING,
                                       SPV_CAPABILITY_SAMPLED_IMAGE_ARRAY_NON_UNIFORM_INDEXING, &image->is_non_uniform);
    image->pointer = chain[0];
    if (count > 1)
        image->pointer =
            derive(gen, image, SPV_OP_ACCESS_CHAIN,
                   sf_spv_pointer_type(gen->module, SPV_STORAGE_CLASS_UNIFORM_CONSTANT, type), chain, count);

    uint32_t id = derive(gen, image, SPV_OP_LOAD, type, &image->pointer, 1);

    if (!image->is_non_uniform && sometimes(gen, WITH_UNLEGALIZED, ODDS_DESCRIPTOR_CARRIED))
        return sf_spvgen_carry(gen, CARGO_FIXED, id, id);
    return id;
}

static uint32_t emit_access(struct generation *gen, const struct image *image, uint32_t opcode, struct type *type,
                            const uint32_t *operands, uint32_t count)
{
    uint32_t id = sf_spvgen_emit(gen, opcode, type, operands, count);

    if (!image->is_non_uniform)
        sf_spvgen_outline_access(gen);
    return id;
}

#define ACCESS(gen, image, opcode, type, ...) emit_access(gen, image, opcode, type, SF_SPV_OPERANDS(__VA_ARGS__))

static uint32_t load_combined(struct generation *gen, struct image *image)
{
    uint32_t type = sf_spv_intern(gen->module, SPV_OP_TYPE_SAMPLED_IMAGE, 0, &image->type, 1), parts[2];

    if (chance(gen, ODDS_COMBINED_SAMPLER))
        return load_handle(gen, image, HANDLE_COMBINED, type);
    parts[0] = load_handle(gen, image, HANDLE_IMAGE, image->type);
    parts[1] = load_handle(gen, image, HANDLE_SAMPLER, sf_spv_intern(gen->module, SPV_OP_TYPE_SAMPLER, 0, NULL, 0));
    return derive(gen, image, SPV_OP_SAMPLED_IMAGE, type, parts, 2);
}

static void load_image(struct generation *gen, struct image *image)
{
    if (image->kind->accesses & SAMPLE && chance(gen, ODDS_IMAGE_OF_COMBINED))
        image->id = derive(gen, image, SPV_OP_IMAGE, image->type, SF_SPV_OPERANDS(load_combined(gen, image)));
    else
        image->id = load_handle(gen, image, HANDLE_IMAGE, image->type);
}

static uint32_t query_size(struct generation *gen, const struct image *image, uint32_t level)
{
    struct type *type = integers(gen, image->kind->axes + image->kind->is_arrayed);

    sf_spv_require_capability(gen->module, SPV_CAPABILITY_IMAGE_QUERY);
    if (level)
        return EMIT(gen, SPV_OP_IMAGE_QUERY_SIZE_LOD, type, image->id, level);
    return EMIT(gen, SPV_OP_IMAGE_QUERY_SIZE, type, image->id);
}

static uint32_t constant_offset(struct generation *gen, uint32_t axes)
{
    struct type *scalar = sf_spvgen_scalar(gen, TYPE_INT, 32, true);
    uint32_t lanes[3];

    for (uint32_t i = 0; i < axes; i++)
        lanes[i] = sf_spvgen_literal(gen, scalar, choose(gen, 16) - 8);
    return sf_spv_intern(gen->module, SPV_OP_CONSTANT_COMPOSITE,
                         sf_spvgen_type_id(gen, sf_spvgen_repeat(gen, scalar, axes)), lanes, axes);
}

/* Appends a level, a bias, gradients or nothing, and returns its bit of the image operands. */
static uint32_t add_level(struct generation *gen, const struct image_kind *kind, sf_u32_vec *operands)
{
    bool is_implicit = sf_spvgen_has_derivatives(gen) && chance(gen, ODDS_IMPLICIT_LEVEL);

    if (is_implicit && !chance(gen, ODDS_LEVEL_BIAS))
        return SPV_IMAGE_OPERANDS_NONE;
    if (!is_implicit && chance(gen, ODDS_GRADIENTS)) {
        for (int i = 0; i < 2; i++)
            sf_vec_push(gen->arena, operands, sf_spvgen_leaf(gen, sf_spvgen_floats(gen, kind->axes)));
        return SPV_IMAGE_OPERANDS_GRAD;
    }

    /* A call between OpSampledImage and its use is a trap for inlining, since that result may not leave its block. */
    uint32_t level =
        sometimes(gen, WITH_CALLS, ODDS_CALL_BESIDE_SAMPLER) ? sf_spvgen_call(gen, sf_spvgen_floats(gen, 1)) : 0;

    sf_vec_push(gen->arena, operands, level ? level : sf_spvgen_leaf(gen, sf_spvgen_floats(gen, 1)));
    return is_implicit ? SPV_IMAGE_OPERANDS_BIAS : SPV_IMAGE_OPERANDS_LOD;
}

static uint32_t sample(struct generation *gen, struct image *image)
{
    const struct image_kind *kind = image->kind;
    bool gathers = kind->accesses & GATHER && chance(gen, ODDS_GATHER);
    uint32_t coordinate = sf_spvgen_value(gen, sf_spvgen_floats(gen, kind->axes + kind->is_arrayed));
    uint32_t operands[MAX_OPERANDS] = {load_combined(gen, image), coordinate}, count = 2;
    bool stayed_in_block = gen->expression.stays_in_block;
    sf_u32_vec extras = {0};

    gen->expression.stays_in_block = true;
    if (gathers)
        operands[count++] = sf_spvgen_literal(gen, gen->uint, choose(gen, 4));
    if (kind->is_depth)
        operands[count++] = sf_spvgen_leaf(gen, sf_spvgen_floats(gen, 1));

    uint32_t mask = gathers ? SPV_IMAGE_OPERANDS_NONE : add_level(gen, kind, &extras);
    bool is_explicit = mask & (SPV_IMAGE_OPERANDS_LOD | SPV_IMAGE_OPERANDS_GRAD);

    gen->expression.stays_in_block = stayed_in_block;
    if (kind->dim != SPV_DIM_CUBE && chance(gen, ODDS_TEXEL_OFFSET)) {
        /* DXC writes Offset, and leaves it to legalization to see that it is constant. */
        mask |= has(gen, WITH_UNLEGALIZED) ? SPV_IMAGE_OPERANDS_OFFSET : SPV_IMAGE_OPERANDS_CONST_OFFSET;
        if (mask & SPV_IMAGE_OPERANDS_OFFSET)
            sf_spv_require_capability(gen->module, SPV_CAPABILITY_IMAGE_GATHER_EXTENDED);
        sf_vec_push(gen->arena, &extras, constant_offset(gen, kind->axes));
    }
    if (mask)
        operands[count++] = mask;
    sf_vec_for (extra, &extras)
        operands[count++] = *extra;
    if (gathers)
        return emit_access(gen, image, SPV_OP_IMAGE_GATHER, image->texel, operands, count);
    if (!kind->is_depth)
        return emit_access(gen, image, SPV_OP_IMAGE_SAMPLE_IMPLICIT_LOD + is_explicit, image->texel, operands, count);

    uint32_t lit = emit_access(gen, image, SPV_OP_IMAGE_SAMPLE_DREF_IMPLICIT_LOD + is_explicit, image->texel->scalar,
                               operands, count);

    return EMIT(gen, SPV_OP_COMPOSITE_CONSTRUCT, image->texel, lit, lit, lit, lit);
}

static uint32_t fetch(struct generation *gen, struct image *image)
{
    const struct image_kind *kind = image->kind;
    struct type *type = integers(gen, kind->axes + kind->is_arrayed);

    if (kind->dim == SPV_DIM_SUBPASS_DATA) {
        load_image(gen, image);
        return EMIT(gen, SPV_OP_IMAGE_READ, image->texel, image->id, sf_spvgen_literal(gen, type, 0));
    }

    uint32_t coordinate = sf_spvgen_value_within(gen, type, RISK_SURE);
    uint32_t which = sf_spvgen_literal(gen, gen->uint, choose(gen, 4)); /* level or sample */
    bool has_levels = kind->usage == SAMPLED && !kind->is_multisampled;

    load_image(gen, image);
    if (kind->usage == SAMPLED) {
        uint32_t count =
            EMIT(gen, has_levels ? SPV_OP_IMAGE_QUERY_LEVELS : SPV_OP_IMAGE_QUERY_SAMPLES, gen->uint, image->id);

        which = EMIT(gen, SPV_OP_U_MOD, gen->uint, which, count);
    }
    coordinate = EMIT(gen, SPV_OP_U_MOD, type, coordinate, query_size(gen, image, has_levels ? which : 0));
    if (kind->usage == STORAGE)
        return ACCESS(gen, image, SPV_OP_IMAGE_READ, image->texel, image->id, coordinate);
    return ACCESS(gen, image, SPV_OP_IMAGE_FETCH, image->texel, image->id, coordinate,
                  has_levels ? SPV_IMAGE_OPERANDS_LOD : SPV_IMAGE_OPERANDS_SAMPLE, which);
}

uint32_t sf_spvgen_texel(struct generation *gen, struct type *type)
{
    const struct image_kind *kind =
        type->width == 32 && !type->is_signed ? choose_kind(gen, type->scalar->kind, SAMPLE | FETCH | READ) : NULL;

    if (!kind || (type->has_floats && !take_risk(gen, RISK_LIKELY)))
        return 0;

    struct image image = describe(gen, kind);
    bool samples = kind->accesses & SAMPLE && !(kind->accesses & FETCH && chance(gen, ODDS_FETCH));
    uint32_t texel = samples ? sample(gen, &image) : fetch(gen, &image);
    const uint32_t swizzle[] = {texel, texel, 2, 0, 3};

    if (type->lanes == 1)
        return EMIT(gen, SPV_OP_COMPOSITE_EXTRACT, type, texel, choose(gen, 4));
    return type->lanes == 4 ? texel : sf_spvgen_emit(gen, SPV_OP_VECTOR_SHUFFLE, type, swizzle, 2 + type->lanes);
}

bool sf_spvgen_observe_texel(struct generation *gen)
{
    struct type *type = chance(gen, ODDS_INTEGER_TEXEL) ? integers(gen, 2) : sf_spvgen_floats(gen, between(gen, 1, 4));

    gen->expression.tolerance = RISK_LIKELY;
    gen->expression.depth = 1;

    uint32_t value = sf_spvgen_texel(gen, type);

    if (value)
        sf_spvgen_observe(gen, value, type);
    return value;
}

static void update_texel(struct generation *gen, const struct image *image, uint32_t coordinate)
{
    uint32_t value;

    gen->expression.tolerance = image->texel->has_floats ? RISK_LIKELY : RISK_SURE;
    if (image->kind->format == FORMAT(R32UI) && sometimes(gen, WITH_ATOMICS, ODDS_IMAGE_ATOMIC)) {
        uint32_t type = sf_spv_pointer_type(gen->module, SPV_STORAGE_CLASS_IMAGE, gen->uint->id);
        uint32_t zero = sf_spvgen_literal(gen, gen->uint, 0),
                 scope = sf_spvgen_literal(gen, gen->uint, SPV_SCOPE_DEVICE);
        uint32_t texel = sf_spv_emit(gen->frame->cursor, SPV_OP_IMAGE_TEXEL_POINTER, type,
                                     SF_SPV_OPERANDS(image->pointer, coordinate, zero));

        value = sf_spvgen_value(gen, gen->uint);
        value = EMIT(gen, between(gen, SPV_OP_ATOMIC_I_ADD, SPV_OP_ATOMIC_XOR), gen->uint, texel, scope, zero, value);
        sf_spvgen_observe(gen, value, gen->uint);
        return;
    }
    if (chance(gen, ODDS_TEXEL_UPDATED))
        value = sf_spvgen_update(gen, image->texel, EMIT(gen, SPV_OP_IMAGE_READ, image->texel, image->id, coordinate));
    else
        value = sf_spvgen_value(gen, image->texel);
    ACCESS(gen, image, SPV_OP_IMAGE_WRITE, NULL, image->id, coordinate, value);
}

bool sf_spvgen_write_image(struct generation *gen)
{
    if (!has_workgroup(gen))
        return false;

    struct image image = describe(gen, choose_kind(gen, either(gen) ? TYPE_FLOAT : TYPE_INT, WRITE));
    uint32_t own = gen->invocations > 1 ? gen->frame->invocation : sf_spvgen_literal(gen, gen->uint, 0);

    load_image(gen, &image);

    uint32_t size = query_size(gen, &image, 0);
    uint32_t width = EMIT(gen, SPV_OP_COMPOSITE_EXTRACT, gen->uint, size, 0);
    uint32_t height = EMIT(gen, SPV_OP_COMPOSITE_EXTRACT, gen->uint, size, 1);
    uint32_t x = EMIT(gen, SPV_OP_U_MOD, gen->uint, own, width);
    uint32_t y = EMIT(gen, SPV_OP_U_DIV, gen->uint, own, width);
    struct join merge = sf_spvgen_begin_if(gen, EMIT(gen, SPV_OP_U_LESS_THAN, gen->boolean, y, height));

    update_texel(gen, &image, EMIT(gen, SPV_OP_COMPOSITE_CONSTRUCT, integers(gen, 2), x, y));
    sf_spvgen_end_if(gen, &merge);
    return true;
}
