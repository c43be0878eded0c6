/* A second entry point, for the fragment stage. It shares functions and globals with the compute shader, and adds what
 * that cannot have: stage variables, textures, derivatives and discards. No oracle runs it, so it finds crashes and
 * invalid output only. */
#include "fuzzers/generate/spirv/generation.h"

enum { TEXTURE_SET = 1 };

static struct type *floats(struct generation *gen, uint32_t lanes)
{
    return sf_spvgen_repeat(gen, sf_spvgen_scalar(gen, TYPE_FLOAT, 32, false), lanes);
}

static struct place stage_variable(struct generation *gen, uint32_t storage_class, uint32_t location)
{
    struct type *type = floats(gen, has(gen, WITH_VECTORS) ? between(gen, 1, 4) : 1);

    if (sometimes(gen, WITH_ARRAYS, 30))
        type = sf_spvgen_array(gen, type, 2);

    struct place place = sf_spvgen_bare_variable(gen, type, storage_class, 0);

    DECLARE(gen, SPV_OP_DECORATE, place.base, SPV_DECORATION_LOCATION, 2 * location);
    place.read_only = storage_class == SPV_STORAGE_CLASS_INPUT;
    place.risk = place.read_only ? RISK_SURE : RISK_OPEN;
    sf_vec_push(gen->arena, &gen->globals, place);
    return place;
}

void sf_spvgen_fragment_body(struct generation *gen)
{
    struct place outputs[2];

    gen->in_fragment = true;
    for (uint32_t i = 0; i < SF_COUNT(outputs); i++) {
        stage_variable(gen, SPV_STORAGE_CLASS_INPUT, i);
        outputs[i] = stage_variable(gen, SPV_STORAGE_CLASS_OUTPUT, i);
    }
    while (gen->frame->block && has_room(gen))
        sf_spvgen_statement(gen);
    for (uint32_t i = 0; i < SF_COUNT(outputs) && gen->frame->block; i++)
        sf_spvgen_store(gen, outputs[i], sf_spvgen_value_within(gen, outputs[i].type, RISK_OPEN));
    sf_spvgen_observe_scope(gen, 0, 0);
}

/* Loads a handle of the type from the binding, which holds one or an array of them. */
static uint32_t load_handle(struct generation *gen, uint32_t binding, uint32_t type)
{
    struct sf_spv_module *module = gen->module;
    uint32_t *variable = &gen->handles[binding];
    uint32_t pointer_type = sf_spv_pointer_type(module, SPV_STORAGE_CLASS_UNIFORM_CONSTANT, type);

    if (!*variable) {
        uint32_t held = has(gen, WITH_DESCRIPTOR_ARRAYS)
                            ? DECLARE(gen, SPV_OP_TYPE_ARRAY, type, sf_spvgen_literal(gen, gen->uint, DESCRIPTOR_COUNT))
                            : type;

        *variable = sf_spv_declare(module, SPV_OP_VARIABLE,
                                   sf_spv_pointer_type(module, SPV_STORAGE_CLASS_UNIFORM_CONSTANT, held),
                                   SF_SPV_OPERANDS(SPV_STORAGE_CLASS_UNIFORM_CONSTANT));
        DECLARE(gen, SPV_OP_DECORATE, *variable, SPV_DECORATION_DESCRIPTOR_SET, TEXTURE_SET);
        DECLARE(gen, SPV_OP_DECORATE, *variable, SPV_DECORATION_BINDING, binding);
        if (since(gen, 4))
            sf_vec_push(gen->arena, &gen->interface, *variable);
    }

    uint32_t pointer = *variable;

    if (has(gen, WITH_DESCRIPTOR_ARRAYS)) {
        uint32_t index = sf_spvgen_descriptor_index(gen, SPV_CAPABILITY_SAMPLED_IMAGE_ARRAY_DYNAMIC_INDEXING);

        pointer = sf_spv_emit(gen->frame->cursor, SPV_OP_ACCESS_CHAIN, pointer_type, SF_SPV_OPERANDS(pointer, index));
    }
    return sf_spv_emit(gen->frame->cursor, SPV_OP_LOAD, type, &pointer, 1);
}

static uint32_t sample(struct generation *gen)
{
    struct sf_spv_module *module = gen->module;
    uint32_t coordinate = sf_spvgen_value(gen, floats(gen, 2));
    uint32_t level = chance(gen, 40) ? sf_spvgen_value(gen, floats(gen, 1)) : 0;
    uint32_t image_type =
        sf_spv_intern(module, SPV_OP_TYPE_IMAGE, 0,
                      SF_SPV_OPERANDS(floats(gen, 1)->id, SPV_DIM_2D, 0, 0, 0, 1, SPV_IMAGE_FORMAT_UNKNOWN));
    uint32_t combined_type = sf_spv_intern(module, SPV_OP_TYPE_SAMPLED_IMAGE, 0, &image_type, 1), combined;

    if (chance(gen, 40)) {
        combined = load_handle(gen, 0, combined_type);
    } else {
        uint32_t image = load_handle(gen, 1, image_type);
        uint32_t sampler = load_handle(gen, 2, sf_spv_intern(module, SPV_OP_TYPE_SAMPLER, 0, NULL, 0));

        combined =
            sf_spv_emit(gen->frame->cursor, SPV_OP_SAMPLED_IMAGE, combined_type, SF_SPV_OPERANDS(image, sampler));

        /* The result may not leave its block, which inlining a call here would make it do. */
        gen->expression.stays_in_block = true;
        if (!level && sometimes(gen, WITH_CALLS, 25))
            level = sf_spvgen_call(gen, floats(gen, 1));
    }
    if (level)
        return EMIT(gen, SPV_OP_IMAGE_SAMPLE_EXPLICIT_LOD, floats(gen, 4), combined, coordinate, SPV_IMAGE_OPERANDS_LOD,
                    level);
    return EMIT(gen, SPV_OP_IMAGE_SAMPLE_IMPLICIT_LOD, floats(gen, 4), combined, coordinate);
}

uint32_t sf_spvgen_fragment_value(struct generation *gen, struct type *type)
{
    if (!gen->in_fragment || type->width != 32)
        return 0;
    if (!has(gen, WITH_VECTORS) || chance(gen, 30)) {
        uint32_t value = sf_spvgen_value(gen, type);

        return EMIT(gen, between(gen, SPV_OP_D_PDX, SPV_OP_FWIDTH), type, value);
    }

    uint32_t texel = sample(gen);
    const uint32_t swizzle[] = {texel, texel, 2, 0, 3};

    if (type->lanes == 1)
        return EMIT(gen, SPV_OP_COMPOSITE_EXTRACT, type, texel, choose(gen, 4));
    return type->lanes == 4 ? texel : sf_spvgen_emit(gen, SPV_OP_VECTOR_SHUFFLE, type, swizzle, 2 + type->lanes);
}
