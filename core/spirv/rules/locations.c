/* Under Vulkan each input and output of a graphics stage has locations, and no two share a component. Locations are
 * kept as ranges, so that an array's length costs nothing. */
#include <stdlib.h>

#include "core/spirv/rules/phases.h"

enum { COMPONENTS = 4, ALL_COMPONENTS = 0xf };

/* Locations are counted apart for each direction, for patches, for the second source of blending, and for each geometry
 * stream. */
enum space { IN_OUTPUTS = 1, IN_PATCHES = 2, IN_SECOND_SOURCE = 4, PER_STREAM = 8 };

struct range {
    uint64_t first, end;
    uint32_t space;
    uint8_t components[2]; /* in the first location and every second one after it, and in the others */
    const struct inst *variable;
};

typedef SF_VEC(struct range) range_vec;

#define NO_LOCATIONS UINT64_MAX

/* It saturates. The recursion is as deep as the type, which the caller has bounded. */
static uint64_t count_locations(struct checker *checker, const struct inst *type)
{
    uint64_t count = 1, length = type->lanes;

    if (is_ints(type) || is_floats(type))
        return type->width == 64 && type->lanes > 2 ? 2 : 1;
    if (type->opcode == SPV_OP_TYPE_ARRAY && !array_length(checker, type, &length))
        length = 1;
    if (type->opcode == SPV_OP_TYPE_ARRAY || type->opcode == SPV_OP_TYPE_MATRIX) {
        count = count_locations(checker, type->element);
        return count == NO_LOCATIONS ? count : SF_MIN(count * SF_MIN(length, UINT32_MAX), UINT32_MAX);
    }
    if (!is_struct(type))
        return NO_LOCATIONS;
    count = *memo_slot(checker, RULE_LOCATION_TYPE, type->id, 0);
    if (count)
        return count;
    for (uint32_t i = 0; i < type->count && count != NO_LOCATIONS; i++) {
        uint64_t member = count_locations(checker, operand(checker, type, i));

        if (find_decoration(&type->members[i], DECORATION(LOCATION)))
            report_vuid(checker, RULE_LOCATION_MISSING, type, STANDALONE("Location-04918"),
                        "member %u has a Location, though what holds it has one too", i);
        count = member == NO_LOCATIONS ? member : SF_MIN(count + member, UINT32_MAX);
    }
    *memo_slot(checker, RULE_LOCATION_TYPE, type->id, 0) = count;
    return count;
}

static uint32_t decoration_value(const struct decorations *decorations, enum spv_decoration kind)
{
    const struct decoration *decoration = find_decoration(decorations, kind);

    return decoration ? decoration->operands[0] : 0;
}

static bool add_range(struct checker *checker, range_vec *ranges, struct range range, const struct inst *type,
                      const struct decorations *decorations)
{
    const struct inst *core = without_arrays(type);
    uint64_t count = count_locations(checker, type);

    if (count == NO_LOCATIONS)
        return report(checker, RULE_LOCATION_TYPE, range.variable, "holds a type that cannot have a location");
    range.first = decoration_value(decorations, DECORATION(LOCATION));
    range.end = range.first + count;
    range.components[0] = range.components[1] = ALL_COMPONENTS;
    if (core->scalar) {
        uint32_t used = SF_MIN(core->lanes, COMPONENTS) * (core->width == 64 ? 2 : 1);
        uint32_t mask = (uint32_t)sf_bit_mask(used)
                        << decoration_value(decorations, DECORATION(COMPONENT)) % COMPONENTS;

        range.components[0] = mask & ALL_COMPONENTS;
        range.components[1] = (used > COMPONENTS ? mask >> COMPONENTS : mask) & ALL_COMPONENTS;
    }
    sf_vec_push(checker->arena, ranges, range);
    return true;
}

/* Whether the outermost array has an element for each vertex, and so takes no locations. */
static bool is_per_vertex(uint32_t model, const struct inst *variable)
{
    bool is_input = variable->operands[0] == SPV_STORAGE_CLASS_INPUT;

    if (model & MODELS_TESSELLATION)
        return (is_input || model == MODEL_TESS_CONTROL) && !has_decoration(variable, DECORATION(PATCH));
    return is_input && (model == MODEL_GEOMETRY || has_decoration(variable, DECORATION(PER_VERTEX_KHR)));
}

static bool add_variable(struct checker *checker, range_vec *ranges, uint32_t model, const struct inst *variable)
{
    const struct inst *type = data_type_of(checker, variable);
    struct range range = {
        .variable = variable,
        .space = (variable->operands[0] == SPV_STORAGE_CLASS_OUTPUT ? IN_OUTPUTS : 0) |
                 (has_decoration(variable, DECORATION(PATCH)) ? IN_PATCHES : 0) |
                 (decoration_value(&variable->decorations, DECORATION(INDEX)) == 1 ? IN_SECOND_SOURCE : 0) |
                 decoration_value(&variable->decorations, DECORATION(STREAM)) * PER_STREAM};

    if (has_decoration(variable, DECORATION(BUILT_IN)) || type->contents & HOLDS_BUILT_IN)
        return true;
    if (model != MODEL_FRAGMENT && has_decoration(variable, DECORATION(INDEX)))
        return report(checker, RULE_DECORATION_TARGET, variable, "has an Index, which is for fragment outputs");
    if (type->depth > DEEPEST_WALK) {
        sf_spv_unsupported(checker, type, "types nested this deep");
        return true;
    }
    if (is_per_vertex(model, variable))
        type = without_array(type);
    if (has_decoration(variable, DECORATION(LOCATION)))
        return add_range(checker, ranges, range, type, &variable->decorations);
    if (!has_decoration(type, DECORATION(BLOCK)) || !is_struct(type))
        return report_vuid(checker, RULE_LOCATION_MISSING, variable, STANDALONE("Location-04917"), "has no Location");
    for (uint32_t i = 0; i < type->count; i++) {
        if (!find_decoration(&type->members[i], DECORATION(LOCATION)))
            return report_vuid(checker, RULE_LOCATION_MISSING, variable, STANDALONE("Location-04919"),
                               "neither it nor its member %u has a Location", i);
        if (!add_range(checker, ranges, range, operand(checker, type, i), &type->members[i]))
            return false;
    }
    return true;
}

static int compare_ranges(const void *left, const void *right)
{
    const struct range *first = left, *second = right;

    if (first->space != second->space)
        return first->space < second->space ? -1 : 1;
    if (first->first != second->first)
        return first->first < second->first ? -1 : 1;
    return (first->variable > second->variable) - (first->variable < second->variable);
}

static void find_overlaps(struct checker *checker, const range_vec *ranges)
{
    /* For even and odd locations and each component, the range that reaches furthest so far. */
    const struct range *holders[2][COMPONENTS] = {0};

    sf_vec_for (range, ranges) {
        for (uint64_t location = range->first; location < SF_MIN(range->end, range->first + 2); location++) {
            for (uint32_t component = 0; component < COMPONENTS; component++) {
                const struct range **holder = &holders[location % 2][component];

                if (!(range->components[location - range->first] >> component & 1))
                    continue;
                if (*holder && (*holder)->space == range->space && (*holder)->end > location)
                    report_vuid(checker, RULE_LOCATION_OVERLAP, range->variable,
                                range->space & IN_OUTPUTS ? STANDALONE("OpEntryPoint-08722")
                                                          : STANDALONE("OpEntryPoint-08721"),
                                "component %u of location %llu is also taken by %%%u", component,
                                (unsigned long long)location, (*holder)->variable->id);
                else
                    *holder = range;
            }
        }
    }
}

void sf_spv_check_locations(struct checker *checker, const struct entry_point *entry_point, const inst_vec *variables)
{
    range_vec ranges = {0};

    if (!(entry_point->model & (MODEL_VERTEX | MODELS_TESSELLATION | MODEL_GEOMETRY | MODEL_FRAGMENT)))
        return;
    sf_vec_reserve(checker->arena, &ranges, variables->count);
    sf_vec_for (variable, variables) {
        uint32_t storage_class = (*variable)->operands[0];

        /* Only one large block that is repeated many times gets here, and its copies will be found to overlap. */
        if (ranges.count > checker->word_count) {
            sf_spv_unsupported(checker, *variable, "interfaces of this size");
            break;
        }

        if (!(*variable)->broken &&
            (storage_class == SPV_STORAGE_CLASS_INPUT || storage_class == SPV_STORAGE_CLASS_OUTPUT))
            add_variable(checker, &ranges, entry_point->model, *variable);
    }
    if (ranges.count > 1)
        qsort(ranges.data, ranges.count, sizeof *ranges.data, compare_ranges);
    find_overlaps(checker, &ranges);
}
