/* Passes that simplify types. */
#include "reducers/spirv/shrink.h"

/* The indices by which an instruction reaches into a composite. */
struct path {
    struct sf_spv_inst *inst;
    uint32_t type;     /* that the operand at `position` indexes; 0 at the end */
    uint32_t position; /* among the operands */
    uint32_t index;    /* its value, when it is constant */
};

/* clang-format off */
static const struct path_form {
    uint32_t opcode, base, first_index;
    bool through_pointer;
} path_forms[] = {
    {SPV_OP_ACCESS_CHAIN,               0, 1, true},
    {SPV_OP_IN_BOUNDS_ACCESS_CHAIN,     0, 1, true},
    {SPV_OP_PTR_ACCESS_CHAIN,           0, 2, true},
    {SPV_OP_IN_BOUNDS_PTR_ACCESS_CHAIN, 0, 2, true},
    {SPV_OP_ARRAY_LENGTH,               0, 1, true},
    {SPV_OP_COMPOSITE_EXTRACT,          0, 1, false},
    {SPV_OP_COMPOSITE_INSERT,           1, 2, false},
    {SPV_OP_VECTOR_EXTRACT_DYNAMIC,     0, 1, false},
    {SPV_OP_VECTOR_INSERT_DYNAMIC,      0, 2, false},
};
/* clang-format on */

static struct path path_at(const struct sf_spv_module *module, struct sf_spv_inst *inst, uint32_t type,
                           uint32_t position)
{
    uint64_t index = sf_spv_operand(inst, position);

    if (position >= inst->count)
        return (struct path){inst};
    if (sf_spv_kind_is_id(inst->kinds[position]) && !sf_spv_constant_bits(module, inst->operands[position], &index))
        index = 0;
    return (struct path){inst, type, position, (uint32_t)index};
}

static struct path path_start(const struct sf_spv_module *module, struct sf_spv_inst *inst)
{
    for (const struct path_form *form = path_forms; form < path_forms + SF_COUNT(path_forms); form++) {
        if (form->opcode == inst->opcode) {
            uint32_t type = sf_spv_type_of(module, sf_spv_operand(inst, form->base));

            return path_at(module, inst, form->through_pointer ? sf_spv_pointee(module, type) : type,
                           form->first_index);
        }
    }
    return (struct path){inst};
}

typedef SF_VEC(struct path) path_vec;

/* Every step of every path in the module, in order. */
static path_vec list_steps(const struct sf_shrink *shrink)
{
    const struct sf_spv_module *module = shrink->module;
    path_vec steps = {0};

    sf_spv_for_insts (inst, module, SF_SPV_FUNCTIONS)
        for (struct path step = path_start(module, inst); step.type;
             step = path_at(module, inst, sf_spv_element_type(module, step.type, step.index), step.position + 1))
            sf_vec_push(shrink->arena, &steps, step);
    return steps;
}

static bool lists_constituents(const struct sf_spv_inst *inst)
{
    return inst->opcode == SPV_OP_COMPOSITE_CONSTRUCT || inst->opcode == SPV_OP_CONSTANT_COMPOSITE ||
           inst->opcode == SPV_OP_SPEC_CONSTANT_COMPOSITE;
}

static bool describes_member(const struct sf_spv_inst *inst)
{
    return inst->count > 1 && (inst->opcode == SPV_OP_MEMBER_NAME || inst->opcode == SPV_OP_MEMBER_DECORATE ||
                               inst->opcode == SPV_OP_MEMBER_DECORATE_STRING);
}

/* In the map of members, which otherwise holds a member's new index plus one. */
#define MEMBER_GONE UINT64_MAX

static void drop_gone_members(struct sf_shrink *shrink, struct sf_spv_inst *inst, uint32_t type,
                              const struct sf_map *members)
{
    uint32_t kept = 0;

    for (uint32_t i = 0; i < inst->count; i++)
        if (sf_map_get(members, sf_pair(type, i)) != MEMBER_GONE)
            inst->operands[kept++] = inst->operands[i];
    sf_spv_erase_operands(shrink->module, inst, kept, UINT32_MAX);
}

static void renumber_members(struct sf_shrink *shrink, const path_vec *steps, const struct sf_map *members)
{
    struct sf_spv_module *module = shrink->module;

    sf_vec_for (step, steps) {
        uint32_t *operand = &step->inst->operands[step->position];
        uint32_t member = (uint32_t)sf_map_get(members, sf_pair(step->type, step->index));

        if (member && member - 1 != step->index)
            *operand = sf_spv_kind_is_id(step->inst->kinds[step->position])
                           ? sf_spv_constant(module, sf_spv_type_of(module, *operand), member - 1)
                           : member - 1;
    }
    sf_spv_for_module (inst, module) {
        uint64_t member =
            describes_member(inst) ? sf_map_get(members, sf_pair(inst->operands[0], inst->operands[1])) : 0;

        if (member == MEMBER_GONE)
            sf_shrink_remove(inst);
        else if (member)
            inst->operands[1] = (uint32_t)member - 1;
        else if (inst->opcode == SPV_OP_TYPE_STRUCT)
            drop_gone_members(shrink, inst, inst->id, members);
        else if (lists_constituents(inst))
            drop_gone_members(shrink, inst, inst->type, members);
    }
}

/* Removes members that nothing indexes. The others keep their offsets. */
void sf_shrink_remove_members(struct sf_shrink *shrink)
{
    path_vec steps = list_steps(shrink);
    struct sf_map indexed = {0}, members = {0};

    sf_vec_for (step, &steps)
        sf_map_add(shrink->arena, &indexed, sf_pair(step->type, step->index));
    sf_spv_for_insts (inst, shrink->module, SF_SPV_GLOBALS) {
        uint32_t kept = 0;

        for (uint32_t i = 0; inst->opcode == SPV_OP_TYPE_STRUCT && inst->count > 1 && i < inst->count; i++) {
            bool goes = !sf_map_get(&indexed, sf_pair(inst->id, i)) && sf_shrink_take(shrink, inst, inst->operands[i]);

            /* An empty struct is seldom what a compiler expects. */
            goes &= kept || i + 1 < inst->count;
            sf_map_set(shrink->arena, &members, sf_pair(inst->id, i), goes ? MEMBER_GONE : ++kept);
        }
    }
    if (shrink->edit->taken)
        renumber_members(shrink, &steps, &members);
}

/* Changing one type can make others equal, and most types may be declared only once. */
static void fold_equal_declarations(struct sf_shrink *shrink)
{
    struct sf_map seen = {0};

    sf_spv_for_insts (inst, shrink->module, SF_SPV_GLOBALS) {
        bool is_aggregate = inst->opcode >= SPV_OP_TYPE_ARRAY && inst->opcode <= SPV_OP_TYPE_STRUCT;
        bool is_plain_constant = sf_spv_is_constant(inst->opcode) && !sf_spv_is_spec_constant(inst->opcode);
        uint64_t hash = sf_mix(sf_pair(inst->opcode, sf_shrink_resolve(shrink, inst->type)));

        if (sf_shrink_doomed(inst) || is_aggregate || !(sf_spv_is_type(inst->opcode) || is_plain_constant))
            continue;
        for (uint32_t i = 0; i < inst->count; i++)
            hash = sf_mix(
                hash + 1 +
                (sf_spv_kind_is_id(inst->kinds[i]) ? sf_shrink_resolve(shrink, inst->operands[i]) : inst->operands[i]));

        uint64_t *first = sf_map_slot(shrink->arena, &seen, hash);

        if (*first)
            sf_shrink_replace(shrink, inst, (uint32_t)*first);
        else
            *first = inst->id;
    }
}

static bool is_unwrapped(const struct sf_shrink *shrink, uint32_t type)
{
    return sf_shrink_doomed(sf_spv_def(shrink->module, type));
}

/* An instruction that has lost its last index gives what it was given. */
static void drop_index(struct sf_shrink *shrink, const struct path *step)
{
    struct sf_spv_inst *inst = step->inst;
    uint32_t first_index = path_start(shrink->module, inst).position;

    sf_spv_erase_operands(shrink->module, inst, step->position, 1);
    if (inst->count == first_index && inst->opcode != SPV_OP_PTR_ACCESS_CHAIN && inst->opcode != SPV_OP_ARRAY_LENGTH)
        sf_shrink_replace(shrink, inst, inst->operands[inst->opcode == SPV_OP_VECTOR_INSERT_DYNAMIC]);
}

/* An array, matrix, vector or one-member struct becomes its element. */
void sf_shrink_unwrap_types(struct sf_shrink *shrink)
{
    struct sf_spv_module *module = shrink->module;
    path_vec steps = list_steps(shrink);

    sf_spv_for_insts (inst, module, SF_SPV_GLOBALS) {
        uint32_t element = sf_spv_element_type(module, inst->id, 0);

        if (element && (inst->opcode != SPV_OP_TYPE_STRUCT || inst->count == 1) && sf_shrink_take(shrink, inst, 0))
            sf_shrink_replace(shrink, inst, element);
    }
    if (!shrink->edit->taken)
        return;
    for (uint32_t i = steps.count; i-- > 0;)
        if (is_unwrapped(shrink, steps.data[i].type))
            drop_index(shrink, &steps.data[i]);
    sf_spv_for_module (inst, module) {
        if (!is_unwrapped(shrink, inst->type))
            continue;
        if (lists_constituents(inst) || inst->opcode == SPV_OP_VECTOR_SHUFFLE)
            sf_shrink_replace(shrink, inst, sf_spv_operand(inst, 0));
        else if (inst->opcode == SPV_OP_VECTOR_TIMES_SCALAR)
            sf_spv_rewrite(module, inst, SPV_OP_F_MUL, inst->operands, inst->count);
    }
    fold_equal_declarations(shrink);
}

static void merge_type(struct sf_shrink *shrink, struct sf_spv_inst *type, struct sf_spv_inst *other)
{
    struct sf_spv_module *module = shrink->module;
    struct sf_spv_shape from = sf_spv_shape_of(module, type->id), to = sf_spv_shape_of(module, other->id);
    bool same_words = from.lanes == to.lanes && from.width == to.width && from.width >= 32;
    bool other_is_later = false;

    for (const struct sf_spv_inst *inst = type; inst; inst = inst->next)
        other_is_later |= inst == other;
    if (other_is_later)
        sf_spv_move(sf_spv_before(module, type), other);
    sf_spv_for_insts (inst, module, SF_SPV_GLOBALS) {
        if (inst->type != type->id || !sf_spv_is_constant(inst->opcode) || (same_words && to.lanes == 1))
            continue;
        inst->type = other->id;
        if (to.lanes == 1 && to.opcode != SPV_OP_TYPE_BOOL) {
            bool keeps_value =
                inst->opcode == SPV_OP_CONSTANT && from.opcode == SPV_OP_TYPE_INT && to.opcode == from.opcode;
            const uint32_t words[] = {keeps_value ? sf_spv_operand(inst, 0) & (uint32_t)sf_bit_mask(to.width - 1) : 0,
                                      0};

            sf_spv_rewrite(module, inst, SPV_OP_CONSTANT, words, to.width > 32 ? 2 : 1);
        } else {
            sf_spv_rewrite(module, inst, SPV_OP_CONSTANT_NULL, NULL, 0);
        }
    }
    sf_shrink_replace(shrink, type, other->id);
    fold_equal_declarations(shrink);
}

/* Offers each type a few others: those of its own kind, and the scalars. Most of these break a rule and cost no test.
 */
void sf_shrink_merge_types(struct sf_shrink *shrink)
{
    enum { OFFER_LIMIT = 8, TYPE_LIMIT = 256 };
    sf_inst_vec types = {0};
    struct sf_spv_inst *chosen = NULL, *replacement = NULL;

    sf_spv_for_insts (inst, shrink->module, SF_SPV_GLOBALS)
        if (sf_spv_is_type(inst->opcode) && inst->opcode != SPV_OP_TYPE_VOID && types.count < TYPE_LIMIT)
            sf_vec_push(shrink->arena, &types, inst);
    sf_vec_for (type, &types) {
        uint32_t offers = 0;

        sf_vec_for (other, &types) {
            bool fits =
                (*other)->opcode == (*type)->opcode ||
                (sf_spv_shape_of(shrink->module, (*other)->id).lanes == 1 && (*type)->opcode != SPV_OP_TYPE_FUNCTION);

            if (other != type && fits && offers++ < OFFER_LIMIT && sf_shrink_take(shrink, *type, (*other)->id)) {
                chosen = *type;
                replacement = *other;
            }
        }
    }
    if (chosen)
        merge_type(shrink, chosen, replacement);
}
