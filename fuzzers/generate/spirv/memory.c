/* Variables, access chains, loads and stores. Every place in scope has been filled, and every index is in range. */
#include "fuzzers/generate/spirv/memory.h"
#include "fuzzers/generate/spirv/buffers.h"
#include "fuzzers/generate/spirv/carriers.h"
#include "fuzzers/generate/spirv/constants.h"
#include "fuzzers/generate/spirv/forms.h"
#include "fuzzers/generate/spirv/loops.h"
#include "fuzzers/generate/spirv/operations.h"
#include "fuzzers/generate/spirv/stages.h"
#include "fuzzers/generate/spirv/types.h"
#include "fuzzers/generate/spirv/values.h"

static uint32_t counter_index(struct generation *gen, const struct counter *counter, uint32_t count)
{
    uint32_t slack = count - counter->limit;

    if (slack && chance(gen, ODDS_INDEX_OFFSET))
        return EMIT(gen, SPV_OP_I_ADD, counter->type, counter->id,
                    sf_spvgen_literal(gen, counter->type, between(gen, 1, slack)));
    if (chance(gen, ODDS_INDEX_REVERSED))
        return EMIT(gen, SPV_OP_I_SUB, counter->type, sf_spvgen_literal(gen, counter->type, count - 1), counter->id);
    if (2 * (counter->limit - 1) < count && chance(gen, ODDS_INDEX_DOUBLED))
        return EMIT(gen, SPV_OP_I_MUL, counter->type, counter->id, sf_spvgen_literal(gen, counter->type, 2));
    return counter->id;
}

uint32_t sf_spvgen_index(struct generation *gen, uint32_t count)
{
    if (gen->expression.leaves == LEAVES_ANY)
        for (const struct counter *counter = gen->frame->counter; counter; counter = counter->outer)
            if (counter->limit && counter->limit <= count && chance(gen, ODDS_INDEX_BY_COUNTER))
                return counter_index(gen, counter, count);

    struct type *type = chance(gen, ODDS_INDEX_UINT) ? gen->uint : sf_spvgen_any_integer(gen);

    if (gen->expression.depth && sometimes(gen, WITH_DYNAMIC_INDICES, ODDS_DYNAMIC_INDEX))
        return sf_spvgen_value_between(gen, type, 0, count - 1);
    return sf_spvgen_constant_between(gen, type, 0, count - 1);
}

static uint32_t stored_type_id(struct generation *gen, const struct place *place)
{
    return sf_spvgen_is_laid_out(place->storage_class) ? sf_spvgen_laid_out_id(gen, place->type)
                                                       : sf_spvgen_type_id(gen, place->type);
}

/* HLSL lets a local name stand for a buffer. A pointer to anything else may need a matrix's layout beside it. */
static bool can_alias(const struct place *place)
{
    return place->storage_class == SPV_STORAGE_CLASS_STORAGE_BUFFER &&
           (place->type->count == 0 || place->type->kind == TYPE_STRUCT);
}

uint32_t sf_spvgen_pointer(struct generation *gen, struct place place)
{
    uint32_t operands[1 + MAX_INDICES] = {place.base};
    uint32_t opcode = chance(gen, ODDS_IN_BOUNDS_CHAIN) ? SPV_OP_IN_BOUNDS_ACCESS_CHAIN : SPV_OP_ACCESS_CHAIN;

    if (place.index_count == 0) {
        if (!sometimes(gen, WITH_POINTER_COPIES, ODDS_POINTER_COPY))
            return place.base;
        opcode = chance(gen, ODDS_POINTER_COPY_OBJECT) ? SPV_OP_COPY_OBJECT : opcode;
    }
    for (uint32_t i = 0; i < place.index_count; i++)
        operands[1 + i] = place.indices[i] == OWN_INVOCATION ? gen->frame->invocation : place.indices[i];

    uint32_t type = place.index_count
                        ? sf_spv_pointer_type(gen->module, place.storage_class, stored_type_id(gen, &place))
                        : sf_spv_type_of(gen->module, place.base);
    uint32_t pointer = sf_spv_emit(gen->frame->cursor, opcode, type, operands, 1 + place.index_count);

    if (place.is_non_uniform)
        DECLARE(gen, SPV_OP_DECORATE, pointer, SPV_DECORATION_NON_UNIFORM);
    else if (can_alias(&place) && sometimes(gen, WITH_UNLEGALIZED, ODDS_BUFFER_ALIAS))
        pointer = sf_spv_emit(gen->frame->cursor, SPV_OP_ACCESS_CHAIN, type,
                              SF_SPV_OPERANDS(sf_spvgen_carry(gen, CARGO_FIXED, pointer, pointer)));
    return pointer;
}

struct place sf_spvgen_element_place(struct generation *gen, struct place place, uint32_t index_id,
                                     struct type *element)
{
    if (place.index_count && chance(gen, ODDS_CHAIN_SPLIT)) {
        place.base = sf_spvgen_pointer(gen, place);
        place.index_count = 0;
    }
    place.indices[place.index_count++] = index_id;
    place.type = element;
    place.is_variable = false;
    return place;
}

struct place sf_spvgen_fixed_element(struct generation *gen, struct place place, uint32_t index)
{
    struct type *index_type = sf_spvgen_scalar(gen, TYPE_INT, 32, chance(gen, ODDS_SIGNED_MEMBER_INDEX));

    return sf_spvgen_element_place(gen, place, sf_spvgen_literal(gen, index_type, index),
                                   element_of(place.type, index));
}

/* One level down, towards `part` if that is given. */
static struct place descend(struct generation *gen, struct place place, const struct type *part)
{
    /* Vulkan wants all invocations to index push constants alike. */
    bool must_be_fixed =
        place.type->kind == TYPE_STRUCT || (place.storage_class == SPV_STORAGE_CLASS_PUSH_CONSTANT && !is_alone(gen));

    if (must_be_fixed || (!gen->frame->counter && chance(gen, ODDS_FIXED_ELEMENT)))
        return sf_spvgen_fixed_element(gen, place, sf_spvgen_step_towards(gen, place.type, part));
    return sf_spvgen_element_place(gen, place, sf_spvgen_index(gen, place.type->count), place.type->members[0]);
}

static struct place any_part(struct generation *gen, struct place place)
{
    while (place.type->count && chance(gen, place.type->kind == TYPE_VECTOR ? ODDS_INTO_VECTOR : ODDS_INTO_AGGREGATE))
        place = descend(gen, place, NULL);
    return place;
}

/* Between an array or struct as a buffer holds it and as everything else does. */
static uint32_t change_layout(struct generation *gen, uint32_t value, struct type *type, bool to_laid_out)
{
    if (type->sort != SORT_AGGREGATE)
        return value;

    uint32_t *elements = SF_NEW_ARRAY(gen->arena, uint32_t, type->count);
    uint32_t result = to_laid_out ? sf_spvgen_laid_out_id(gen, type) : sf_spvgen_type_id(gen, type);

    if (since(gen, 4) && !sf_spvgen_avoids(gen, false, SPV_OP_COPY_LOGICAL, type) &&
        chance(gen, type->leaves > 8 ? ODDS_COPY_LOGICAL_LARGE : ODDS_COPY_LOGICAL_SMALL))
        return sf_spv_emit(gen->frame->cursor, SPV_OP_COPY_LOGICAL, result, &value, 1);
    for (uint32_t i = 0; i < type->count; i++) {
        struct type *element = element_of(type, i);
        uint32_t source = to_laid_out ? sf_spvgen_type_id(gen, element) : sf_spvgen_laid_out_id(gen, element);

        elements[i] = sf_spv_emit(gen->frame->cursor, SPV_OP_COMPOSITE_EXTRACT, source, SF_SPV_OPERANDS(value, i));
        elements[i] = change_layout(gen, elements[i], element, to_laid_out);
    }
    return sf_spv_emit(gen->frame->cursor, SPV_OP_COMPOSITE_CONSTRUCT, result, elements, type->count);
}

static bool is_addressed(const struct place *place)
{
    return place->storage_class == SPV_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER;
}

/* Sometimes adds memory operands, and returns the new count. */
static uint32_t add_memory_operands(struct generation *gen, const struct place *place, uint32_t *operands,
                                    uint32_t count)
{
    static const uint32_t masks[] = {SPV_MEMORY_ACCESS_NONE, SPV_MEMORY_ACCESS_VOLATILE, SPV_MEMORY_ACCESS_VOLATILE,
                                     SPV_MEMORY_ACCESS_ALIGNED, SPV_MEMORY_ACCESS_NONTEMPORAL};

    if (is_addressed(place)) {
        operands[count++] = SPV_MEMORY_ACCESS_ALIGNED;
        operands[count++] = sizeof(uint32_t);
        return count;
    }
    if (!sometimes(gen, WITH_MEMORY_OPERANDS, ODDS_MEMORY_OPERAND))
        return count;

    uint32_t mask = operands[count++] = PICK(gen, masks);

    if (mask == SPV_MEMORY_ACCESS_ALIGNED)
        operands[count++] = SF_MAX(place->type->width / 8, 1);
    return count;
}

static uint32_t load_as_stored(struct generation *gen, struct place place)
{
    uint32_t operands[3] = {sf_spvgen_pointer(gen, place)};
    uint32_t count = add_memory_operands(gen, &place, operands, 1);
    uint32_t value = sf_spv_emit(gen->frame->cursor, SPV_OP_LOAD, stored_type_id(gen, &place), operands, count);

    gen->expression.risk = SF_MAX(gen->expression.risk, place.risk);
    sf_spvgen_outline_access(gen);
    return value;
}

uint32_t sf_spvgen_load(struct generation *gen, struct place place)
{
    uint32_t value = load_as_stored(gen, place);

    return sf_spvgen_is_laid_out(place.storage_class) ? change_layout(gen, value, place.type, false) : value;
}

void sf_spvgen_store(struct generation *gen, struct place place, uint32_t value)
{
    if (sf_spvgen_is_laid_out(place.storage_class))
        value = change_layout(gen, value, place.type, true);

    uint32_t operands[4] = {sf_spvgen_pointer(gen, place), value};

    sf_spvgen_emit(gen, SPV_OP_STORE, NULL, operands, add_memory_operands(gen, &place, operands, 2));
    sf_spvgen_outline_access(gen);
}

struct place sf_spvgen_bare_variable(struct generation *gen, struct type *type, uint32_t storage_class,
                                     uint32_t initializer)
{
    uint32_t pointer = sf_spv_pointer_type(gen->module, storage_class, sf_spvgen_type_id(gen, type));
    const uint32_t operands[] = {storage_class, initializer};
    bool is_local = storage_class == SPV_STORAGE_CLASS_FUNCTION;
    struct sf_spv_cursor cursor =
        is_local ? sf_spv_behind(gen->module, gen->frame->entry_label) : sf_spv_at_end(gen->module, SF_SPV_GLOBALS);
    uint32_t id = sf_spv_emit(cursor, SPV_OP_VARIABLE, pointer, operands, initializer ? 2 : 1);

    if (storage_class == SPV_STORAGE_CLASS_INPUT || storage_class == SPV_STORAGE_CLASS_OUTPUT ||
        (!is_local && since(gen, 4)))
        sf_vec_push(gen->arena, &gen->interface, id);
    return (struct place){.base = id, .type = type, .storage_class = storage_class, .is_variable = true};
}

uint32_t sf_spvgen_resource(struct generation *gen, uint32_t storage_class, uint32_t type, uint32_t set,
                            uint32_t binding)
{
    uint32_t pointer = sf_spv_pointer_type(gen->module, storage_class, type);
    uint32_t variable = sf_spv_declare(gen->module, SPV_OP_VARIABLE, pointer, &storage_class, 1);

    DECLARE(gen, SPV_OP_DECORATE, variable, SPV_DECORATION_DESCRIPTOR_SET, set);
    DECLARE(gen, SPV_OP_DECORATE, variable, SPV_DECORATION_BINDING, gen->first_binding + binding);
    if (since(gen, 4))
        sf_vec_push(gen->arena, &gen->interface, variable);
    return variable;
}

bool sf_spvgen_reserve_shared(struct generation *gen, const struct type *type)
{
    /* The 16 KiB that every device has, at 8 bytes a scalar and as much again for padding. */
    enum { MOST_LEAVES = 1024 };
    uint32_t total = gen->workgroup_leaves + type->leaves * gen->invocations;

    if (total > MOST_LEAVES)
        return false;
    gen->workgroup_leaves = total;
    return true;
}

static void fill(struct generation *gen, struct place place)
{
    if (place.type->count == 0 || place.type->count > 4 || chance(gen, ODDS_FILL_WHOLE)) {
        sf_spvgen_store(gen, place, sf_spvgen_value_within(gen, place.type, place.risk));
        return;
    }
    for (uint32_t i = 0; i < place.type->count; i++)
        if (place.risk != RISK_OPEN || !sometimes(gen, WITH_UNDEF, ODDS_LEFT_UNFILLED))
            fill(gen, sf_spvgen_fixed_element(gen, place, i));
}

struct place sf_spvgen_variable(struct generation *gen, struct type *type, uint32_t storage_class, enum risk risk)
{
    bool is_private = storage_class == SPV_STORAGE_CLASS_PRIVATE;
    uint32_t initializer = 0;
    struct place place;

    if (storage_class == SPV_STORAGE_CLASS_WORKGROUP && gen->invocations > 1) {
        place = sf_spvgen_bare_variable(gen, sf_spvgen_array(gen, type, gen->invocations), storage_class, 0);
        place = sf_spvgen_element_place(gen, place, gen->frame->invocation, type);
    } else {
        if (storage_class != SPV_STORAGE_CLASS_WORKGROUP &&
            chance(gen, is_private ? ODDS_PRIVATE_INITIALIZER : ODDS_LOCAL_INITIALIZER)) {
            enum risk tolerance = gen->expression.tolerance;

            gen->expression.tolerance = risk;
            initializer = sf_spvgen_constant(gen, type);
            gen->expression.tolerance = tolerance;
        }
        place = sf_spvgen_bare_variable(gen, type, storage_class, initializer);
    }
    place.risk = risk;
    if (place.is_variable && risk != RISK_SURE && type->width == 32 &&
        sometimes(gen, WITH_DECORATIONS, ODDS_RELAXED_VARIABLE))
        DECLARE(gen, SPV_OP_DECORATE, place.base, SPV_DECORATION_RELAXED_PRECISION);
    if (!initializer)
        fill(gen, place);

    place_vec *scope = is_private && initializer ? &gen->globals : &gen->frame->places;

    sf_vec_push(gen->arena, scope, place);
    return place;
}

enum risk sf_spvgen_choose_risk(struct generation *gen, const struct type *type)
{
    if (sometimes(gen, WITH_OPEN_RESULTS, ODDS_OPEN_VARIABLE))
        return RISK_OPEN;
    return chance(gen, type && type->has_floats ? ODDS_LIKELY_FLOAT_VARIABLE : ODDS_LIKELY_VARIABLE) ? RISK_LIKELY
                                                                                                     : RISK_SURE;
}

/* A place in scope that contains `part`, which may be NULL. The latest are the likeliest. */
static bool find_place(struct generation *gen, const struct type *part, enum risk tolerance, bool to_write,
                       struct place *found)
{
    enum { REACH = 12 };
    const place_vec *scopes[] = {&gen->frame->places, &gen->globals};
    const struct place *candidates[2 * REACH];
    uint32_t count = 0;

    for (size_t i = 0; i < SF_COUNT(scopes); i++) {
        for (uint32_t age = 1; age <= SF_MIN(scopes[i]->count, REACH); age++) {
            const struct place *place = &scopes[i]->data[scopes[i]->count - age];

            if (place->risk <= tolerance && !(to_write && place->read_only) &&
                (!part || sf_spvgen_contains(place->type, part)))
                candidates[count++] = place;
        }
    }
    if (count == 0)
        return false;
    *found = *candidates[chance(gen, ODDS_LATEST_PLACE) ? 0 : choose(gen, count)];
    return true;
}

static struct place narrow(struct generation *gen, struct place place, const struct type *part)
{
    while (place.type != part)
        place = descend(gen, place, part);
    return place;
}

uint32_t sf_spvgen_load_part(struct generation *gen, struct place place, struct type *part)
{
    while (place.type != part && chance(gen, ODDS_LOAD_NARROWER))
        place = descend(gen, place, part);
    if (place.type == part || part->sort == SORT_AGGREGATE)
        return sf_spvgen_load(gen, narrow(gen, place, part));

    /* Loads more than it needs. */
    uint32_t operands[1 + MAX_INDICES] = {load_as_stored(gen, place)}, count = 1;

    for (const struct type *type = place.type; type != part; type = element_of(type, operands[count++]))
        operands[count] = sf_spvgen_step_towards(gen, type, part);
    return sf_spvgen_emit(gen, SPV_OP_COMPOSITE_EXTRACT, part, operands, count);
}

uint32_t sf_spvgen_read_variable(struct generation *gen, struct type *type)
{
    struct place place;

    return find_place(gen, type, gen->expression.tolerance, false, &place) ? sf_spvgen_load_part(gen, place, type) : 0;
}

bool sf_spvgen_add_variable(struct generation *gen)
{
    struct type *type = gen->aggregates.count && chance(gen, ODDS_AGGREGATE_VARIABLE)
                            ? gen->aggregates.data[choose(gen, gen->aggregates.count)]
                            : sf_spvgen_any_type(gen);
    enum risk risk = sf_spvgen_choose_risk(gen, type);
    uint32_t storage_class = SPV_STORAGE_CLASS_FUNCTION;
    struct place place;

    if (type->fits_buffers && risk != RISK_OPEN && sometimes(gen, WITH_BUFFER_VARIABLES, ODDS_BUFFER_VARIABLE)) {
        place = sf_spvgen_output_place(gen, type);
        place.risk = risk;
        sf_vec_push(gen->arena, &gen->globals, place);
        return true;
    }
    if (sometimes(gen, WITH_PRIVATE_VARIABLES, ODDS_PRIVATE_VARIABLE))
        storage_class = SPV_STORAGE_CLASS_PRIVATE;
    else if (sometimes(gen, WITH_WORKGROUP_VARIABLES, ODDS_WORKGROUP_VARIABLE) && sf_spvgen_reserve_shared(gen, type))
        storage_class = SPV_STORAGE_CLASS_WORKGROUP;
    sf_spvgen_variable(gen, type, storage_class, risk);
    return true;
}

/* A variable that is stored once, whole, and then read in parts. While its source stays as it is, it can go. */
bool sf_spvgen_local_copy(struct generation *gen)
{
    if (gen->aggregates.count == 0)
        return false;

    struct type *type = gen->aggregates.data[choose(gen, gen->aggregates.count)];
    struct place source = {0}, copy;

    if (type->kind != TYPE_ARRAY && type->leaves <= 8 && sometimes(gen, WITH_ARRAYS, ODDS_COPY_OF_ARRAY))
        type = sf_spvgen_array(gen, type, 2);
    gen->expression.tolerance = RISK_LIKELY;
    if (chance(gen, ODDS_COPY_FROM_SCOPE) && find_place(gen, type, RISK_LIKELY, false, &source))
        source = narrow(gen, source, type);
    else if (!type->fits_buffers || chance(gen, ODDS_COPY_FROM_NEW))
        source = sf_spvgen_variable(gen, type,
                                    sometimes(gen, WITH_PRIVATE_VARIABLES, ODDS_COPY_FROM_PRIVATE)
                                        ? SPV_STORAGE_CLASS_PRIVATE
                                        : SPV_STORAGE_CLASS_FUNCTION,
                                    RISK_SURE);

    uint32_t value = source.type ? sf_spvgen_load(gen, source) : sf_spvgen_input(gen, type);

    copy = sf_spvgen_bare_variable(gen, type, SPV_STORAGE_CLASS_FUNCTION, 0);
    copy.risk = source.risk;
    copy.read_only = chance(gen, ODDS_COPY_READ_ONLY);
    sf_spvgen_store(gen, copy, value);
    sf_vec_push(gen->arena, &gen->frame->places, copy);
    if (source.type && !source.read_only && chance(gen, ODDS_COPY_SOURCE_CHANGES)) {
        source = any_part(gen, source);
        sf_spvgen_store(gen, source, sf_spvgen_value_within(gen, source.type, source.risk));
    }
    sf_spvgen_observe_place(gen, copy);
    return true;
}

bool sf_spvgen_write_variable(struct generation *gen)
{
    struct place place;

    if (!find_place(gen, NULL, RISK_OPEN, true, &place))
        return false;
    place = any_part(gen, place);
    if (place.index_count && chance(gen, ODDS_POINTER_AHEAD)) {
        place.base = sf_spvgen_pointer(gen, place);
        place.index_count = 0;
        if (chance(gen, ODDS_POINTER_IN_SCOPE))
            sf_vec_push(gen->arena, &gen->frame->places, place);
    }
    gen->expression.tolerance = place.risk;
    sf_spvgen_store(gen, place,
                    chance(gen, ODDS_VARIABLE_UPDATED) ? sf_spvgen_update(gen, place.type, sf_spvgen_load(gen, place))
                                                       : sf_spvgen_value(gen, place.type));
    return true;
}

bool sf_spvgen_copy_variable(struct generation *gen)
{
    struct place target, source;

    if (!find_place(gen, NULL, RISK_OPEN, true, &target))
        return false;
    if (chance(gen, ODDS_COPY_PART))
        target = any_part(gen, target);
    if (!find_place(gen, target.type, target.risk, false, &source))
        return false;
    source = narrow(gen, source, target.type);
    if (!has(gen, WITH_COPY_MEMORY) || is_addressed(&source) || is_addressed(&target) ||
        (target.type->sort & (SORT_AGGREGATE | SORT_MATRIX) &&
         (sf_spvgen_is_laid_out(source.storage_class) || sf_spvgen_is_laid_out(target.storage_class)))) {
        sf_spvgen_store(gen, target, sf_spvgen_load(gen, source));
        return true;
    }

    uint32_t operands[4] = {sf_spvgen_pointer(gen, target)};

    operands[1] = sf_spvgen_pointer(gen, source);
    sf_spvgen_emit(gen, SPV_OP_COPY_MEMORY, NULL, operands, add_memory_operands(gen, &target, operands, 2));
    return true;
}

void sf_spvgen_observe_place(struct generation *gen, struct place place)
{
    for (uint32_t parts = place.type->leaves > 4 ? 2 : 1; parts > 0; parts--) {
        struct place part = any_part(gen, place);

        sf_spvgen_observe(gen, sf_spvgen_load(gen, part), part.type);
    }
}

bool sf_spvgen_observe_variable(struct generation *gen)
{
    struct place place;

    if (!find_place(gen, NULL, RISK_OPEN, false, &place))
        return false;
    sf_spvgen_observe_place(gen, place);
    return true;
}
