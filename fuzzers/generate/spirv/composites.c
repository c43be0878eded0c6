/* Building, taking apart and rearranging vectors, matrices, arrays and structs. */
#include "fuzzers/generate/spirv/composites.h"
#include "fuzzers/generate/spirv/constants.h"
#include "fuzzers/generate/spirv/forms.h"
#include "fuzzers/generate/spirv/memory.h"
#include "fuzzers/generate/spirv/types.h"
#include "fuzzers/generate/spirv/values.h"

#define UNDEFINED_LANE UINT32_MAX

static uint32_t insert_all(struct generation *gen, struct type *type, uint32_t base, const uint32_t *elements,
                           uint32_t first)
{
    for (uint32_t i = 0; i < type->count; i++) {
        uint32_t index = (first + i) % type->count;

        base = EMIT(gen, SPV_OP_COMPOSITE_INSERT, type, elements[index], base, index);
    }
    return base;
}

uint32_t sf_spvgen_assemble(struct generation *gen, struct type *type, const uint32_t *elements)
{
    /* A list of constituents would fit one specialization only. */
    if (type->has_spec_length)
        return insert_all(gen, type, sf_spvgen_constant(gen, type), elements, 0);
    return sf_spvgen_emit(gen, SPV_OP_COMPOSITE_CONSTRUCT, type, elements, type->count);
}

static void choose_elements(struct generation *gen, const struct type *type, uint32_t *elements)
{
    for (uint32_t i = 0; i < type->count; i++) {
        struct type *element = element_of(type, i);

        if (i && element == element_of(type, i - 1) && chance(gen, ODDS_ELEMENT_REPEATED))
            elements[i] = elements[i - 1];
        else
            elements[i] = i < 2 || chance(gen, ODDS_LATE_ELEMENT_COMPUTED) ? sf_spvgen_value(gen, element)
                                                                           : sf_spvgen_leaf(gen, element);
    }
}

uint32_t sf_spvgen_construct(struct generation *gen, struct type *type)
{
    uint32_t parts[MAX_ELEMENTS], count = 0;

    if (type->kind != TYPE_VECTOR || gen->expression.leaves == LEAVES_SPECIALIZED ||
        chance(gen, ODDS_CONSTRUCT_FROM_SCALARS)) {
        choose_elements(gen, type, parts);
        return sf_spvgen_assemble(gen, type, parts);
    }
    for (uint32_t left = type->lanes; left > 0;) {
        uint32_t lanes = between(gen, 1, SF_MIN(left, type->lanes - 1));

        parts[count++] = sf_spvgen_value(gen, sf_spvgen_repeat(gen, type->scalar, lanes));
        left -= lanes;
    }
    return sf_spvgen_emit(gen, SPV_OP_COMPOSITE_CONSTRUCT, type, parts, count);
}

/* A composite with `part` somewhere in it; NULL when the program has none. */
static struct type *container_of(struct generation *gen, struct type *part)
{
    uint32_t start = choose(gen, gen->aggregates.count);
    bool can_repeat =
        part->sort & SORT_SCALAR ? has(gen, WITH_VECTORS) : part->sort == SORT_FLOAT_VECTOR && has(gen, WITH_MATRICES);

    if (!can_repeat || chance(gen, ODDS_CONTAINER_AGGREGATE)) {
        for (uint32_t i = 0; i < gen->aggregates.count; i++) {
            struct type *type = gen->aggregates.data[(start + i) % gen->aggregates.count];

            if (type != part && sf_spvgen_contains(type, part))
                return type;
        }
    }
    if (!can_repeat)
        return NULL;

    struct type *type =
        sf_spvgen_repeat(gen, part, chance(gen, ODDS_CONTAINER_FAVOURITE) ? gen->favourite_lanes : between(gen, 2, 4));

    if (type->sort == SORT_FLOAT_VECTOR && sometimes(gen, WITH_MATRICES, ODDS_CONTAINER_MATRIX))
        type = sf_spvgen_repeat(gen, type, between(gen, 2, 4));
    return type;
}

/* Appends the indices that lead from `whole` to `part`, and returns the new count. */
static uint32_t add_path(struct generation *gen, const struct type *whole, const struct type *part, uint32_t *operands,
                         uint32_t count)
{
    for (; whole != part; count++) {
        operands[count] = sf_spvgen_step_towards(gen, whole, part);
        whole = element_of(whole, operands[count]);
    }
    return count;
}

uint32_t sf_spvgen_extract(struct generation *gen, struct type *type)
{
    struct type *whole = container_of(gen, type);
    uint32_t operands[MAX_INDICES];

    if (!whole)
        return 0;
    operands[0] = sf_spvgen_value(gen, whole);

    uint32_t count = add_path(gen, whole, type, operands, 1);

    if (count > 2 && chance(gen, ODDS_EXTRACT_IN_STEPS)) {
        operands[1] = sf_spvgen_emit(gen, SPV_OP_COMPOSITE_EXTRACT, element_of(whole, operands[1]), operands, 2);
        return sf_spvgen_emit(gen, SPV_OP_COMPOSITE_EXTRACT, type, operands + 1, count - 1);
    }
    return sf_spvgen_emit(gen, SPV_OP_COMPOSITE_EXTRACT, type, operands, count);
}

/* Takes a composite apart and puts it together again, unchanged or nearly so. */
uint32_t sf_spvgen_rebuild(struct generation *gen, struct type *type)
{
    struct type *whole = type->duplicate && chance(gen, ODDS_REBUILD_DUPLICATE) ? type->duplicate : type;
    uint32_t operands[MAX_INDICES], elements[MAX_ELEMENTS], count = 1;
    struct type *container = chance(gen, ODDS_REBUILD_FROM_CONTAINER) ? container_of(gen, whole) : NULL;

    if (type->kind == TYPE_VECTOR && !container && chance(gen, ODDS_REBUILD_FROM_WIDER))
        whole = sf_spvgen_repeat(gen, type->scalar, between(gen, type->lanes, 4));
    operands[0] = sf_spvgen_value(gen, container ? container : whole);
    if (container)
        count = add_path(gen, container, whole, operands, count);

    uint32_t odd_one = chance(gen, ODDS_REBUILD_CHANGED) ? choose(gen, type->count) : type->count;

    for (uint32_t i = 0; i < type->count; i++) {
        struct type *element = element_of(type, i);

        operands[count] = i == odd_one ? choose(gen, whole->count) : i;
        if (element_of(whole, operands[count]) != element || (i == odd_one && chance(gen, ODDS_REBUILD_NEW_ELEMENT)))
            elements[i] = sf_spvgen_value(gen, element);
        else
            elements[i] = sf_spvgen_emit(gen, SPV_OP_COMPOSITE_EXTRACT, element, operands, count + 1);
    }
    return sf_spvgen_assemble(gen, type, elements);
}

uint32_t sf_spvgen_insert(struct generation *gen, struct type *type)
{
    uint32_t composite =
        chance(gen, ODDS_INSERT_IN_CONSTANT) ? sf_spvgen_constant(gen, type) : sf_spvgen_value(gen, type);

    for (uint32_t links = between(gen, 1, chance(gen, ODDS_INSERT_CHAIN_SHORT) ? 2 : 4); links > 0; links--) {
        uint32_t operands[MAX_INDICES], count = 2;
        struct type *part = type;

        do {
            operands[count] = sf_spvgen_step_towards(gen, part, NULL);
            part = element_of(part, operands[count++]);
        } while (part->count && chance(gen, ODDS_INSERT_DEEPER));
        operands[0] = links == 1 ? sf_spvgen_value(gen, part) : sf_spvgen_leaf(gen, part);
        operands[1] = composite;
        composite = sf_spvgen_emit(gen, SPV_OP_COMPOSITE_INSERT, type, operands, count);

        /* Later code may use the middle of the chain too. */
        if (links > 1 && chance(gen, ODDS_INSERT_LINK_KEPT))
            sf_spvgen_remember(gen, (struct value){composite, type, gen->expression.risk});
    }
    return composite;
}

/* Overwrites every element, so the base may be undefined. */
uint32_t sf_spvgen_fill(struct generation *gen, struct type *type)
{
    uint32_t elements[MAX_ELEMENTS];
    uint32_t base =
        sometimes(gen, WITH_UNDEF, ODDS_FILL_UNDEF) ? sf_spvgen_undef(gen, type) : sf_spvgen_leaf(gen, type);

    choose_elements(gen, type, elements);
    return insert_all(gen, type, base, elements, chance(gen, ODDS_FILL_IN_ORDER) ? 0 : choose(gen, type->count));
}

uint32_t sf_spvgen_shuffle(struct generation *gen, struct type *type)
{
    struct type *sources[2];
    uint32_t operands[2 + MAX_ELEMENTS];

    for (int i = 0; i < 2; i++)
        sources[i] =
            chance(gen, ODDS_SHUFFLE_SAME_TYPE) ? type : sf_spvgen_repeat(gen, type->scalar, between(gen, 2, 4));

    /* A swizzle reads one side only; the other may then be anything. */
    uint32_t unread = chance(gen, ODDS_SWIZZLE) ? choose(gen, 2) : 2;

    for (uint32_t i = 0; i < 2; i++) {
        if (i == unread && gen->expression.leaves != LEAVES_SPECIALIZED &&
            sometimes(gen, WITH_UNDEF, ODDS_SWIZZLE_UNDEF))
            operands[i] = sf_spvgen_undef(gen, sources[i]);
        else if (i == 1 && unread != 0 && sources[0] == sources[1] && chance(gen, ODDS_SHUFFLE_WITH_ITSELF))
            operands[i] = operands[0];
        else
            operands[i] = i == unread ? sf_spvgen_leaf(gen, sources[i]) : sf_spvgen_value(gen, sources[i]);
    }

    uint32_t low = unread == 0 ? sources[0]->lanes : 0;
    uint32_t high = sources[0]->lanes + (unread == 1 ? 0 : sources[1]->lanes) - 1;
    bool in_order = chance(gen, ODDS_SHUFFLE_IN_ORDER);

    for (uint32_t i = 0; i < type->lanes; i++) {
        if (sometimes(gen, WITH_UNDEF, ODDS_UNDEFINED_LANE) && take_risk(gen, RISK_LIKELY))
            operands[2 + i] = UNDEFINED_LANE;
        else
            operands[2 + i] = in_order ? SF_MIN(low + i, high) : between(gen, low, high);
    }
    return sf_spvgen_emit(gen, SPV_OP_VECTOR_SHUFFLE, type, operands, 2 + type->lanes);
}

uint32_t sf_spvgen_dynamic_lane(struct generation *gen, struct type *type)
{
    struct type *vector_type = type->count ? type : sf_spvgen_repeat(gen, type, gen->favourite_lanes);
    uint32_t vector = sf_spvgen_value(gen, vector_type);
    uint32_t index = sf_spvgen_index(gen, vector_type->lanes);

    if (type != vector_type)
        return EMIT(gen, SPV_OP_VECTOR_EXTRACT_DYNAMIC, type, vector, index);
    return EMIT(gen, SPV_OP_VECTOR_INSERT_DYNAMIC, type, vector, sf_spvgen_value(gen, type->scalar), index);
}

uint32_t sf_spvgen_copy(struct generation *gen, struct type *type)
{
    if (type->duplicate && since(gen, 4) && !sf_spvgen_avoids(gen, false, SPV_OP_COPY_LOGICAL, type) &&
        chance(gen, ODDS_COPY_DUPLICATE))
        return EMIT(gen, SPV_OP_COPY_LOGICAL, type, sf_spvgen_value(gen, type->duplicate));
    return EMIT(gen, SPV_OP_COPY_OBJECT, type, sf_spvgen_value(gen, type));
}
