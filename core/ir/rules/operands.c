/* What a source names is declared, in reach and, for a value, dominates the use. Values and registers list exactly
 * the sources that name them. Each step of a deref has the type that it reaches. */
#include "core/ir/rules/checker.h"
#include "core/ir/text/names.h"

static bool is_vector_size(const struct sf_ir_checker *checker, unsigned components)
{
    return checker->shader->nir ? sf_nir_is_vector_size(components)
                                : components >= 1 && components <= SF_IR_MAX_COMPONENTS;
}

static bool is_bit_size(const struct sf_ir_checker *checker, unsigned bit_size)
{
    return sf_ir_is_bit_size(bit_size) || (checker->shader->nir && bit_size == 1);
}

bool sf_ir_has_shape(const struct sf_ir_checker *checker, const struct sf_ir_src *src)
{
    return is_vector_size(checker, sf_ir_src_components(src)) && is_bit_size(checker, sf_ir_src_bit_size(src));
}

bool sf_ir_dest_has_shape(const struct sf_ir_checker *checker, const struct sf_ir_instr *instr)
{
    return is_vector_size(checker, sf_ir_dest_components(instr)) && is_bit_size(checker, sf_ir_dest_bit_size(instr));
}

void sf_ir_survey_value(struct sf_ir_checker *checker, const struct sf_ir_instr *instr)
{
    const struct sf_ir_value *value = &instr->value;
    struct sf_ir_declared *declared = sf_ir_declare(checker, value, sf_ir_current_body(checker));

    declared->place = checker->place;
    declared->position = checker->position;
    CHECK(checker, value->index < checker->shader->value_limit, SSA_INDEX_RANGE,
          "%%%u is not below the shader's limit of %u values", value->index, checker->shader->value_limit);
    CHECK(checker, sf_ir_take_number(checker, '%', value->index), SSA_INDEX_UNIQUE, "%%%u is defined again",
          value->index);
    CHECK(checker, value->parent == instr, SSA_PARENT, "%%%u does not point back to this instruction", value->index);
    CHECK(checker, is_vector_size(checker, value->components), SSA_COMPONENTS,
          "%%%u has %u components, but may have %s", value->index, value->components,
          instr->nir ? "1 to 5, 8 or 16" : "1 to 4");
    CHECK(checker, is_bit_size(checker, value->bit_size), SSA_BIT_SIZE,
          "%%%u has %u bits, but may have %s8, 16, 32 or 64", value->index, value->bit_size, instr->nir ? "1, " : "");
    checker->has_one_bit_values |= value->bit_size == 1;
}

/* An if reads at the end of the block before it, and a phi at the end of the source's predecessor. */
static bool dominates_use(const struct sf_ir_checker *checker, const struct sf_ir_declared *value,
                          const struct sf_ir_src *src)
{
    uint32_t place = checker->place;

    if (!checker->instr) {
        place = checker->places.data[place].previous;
    } else if (checker->instr->kind == SF_IR_PHI || src->predecessor) {
        const struct sf_ir_node *block = checker->places.data[place].node;

        place = sf_ir_find_place(checker, src->predecessor);
        if (place == SF_NO_NODE ||
            (checker->places.data[place].successors[0] != block && checker->places.data[place].successors[1] != block))
            return true;
    } else if (place == value->place) {
        return value->position < checker->position;
    }
    return !sf_reachable(&checker->dominators, place) || sf_dominates(&checker->dominators, value->place, place);
}

static void check_value_src(struct sf_ir_checker *checker, const struct sf_ir_src *src,
                            const struct sf_ir_declared *value)
{
    uint32_t index = src->ssa->index;

    if (REQUIRE(checker, value, SSA_UNDEFINED, "%%%u is not defined", index) &&
        REQUIRE(checker, value->body == sf_ir_current_body(checker), SSA_FOREIGN, "%%%u belongs to another function",
                index))
        CHECK(checker, checker->tree_broken || dominates_use(checker, value, src), SSA_DOMINANCE,
              "can be reached without passing the definition of %%%u", index);
}

static void check_register_src(struct sf_ir_checker *checker, const struct sf_ir_src *src,
                               const struct sf_ir_declared *declared)
{
    const struct sf_ir_register *reg = src->reg;

    if (!REQUIRE(checker, declared, REGISTER_UNDECLARED, "r%u is not declared", reg->index))
        return;
    CHECK(checker, !declared->body || declared->body == sf_ir_current_body(checker), REGISTER_FOREIGN,
          "r%u belongs to another function", reg->index);
    CHECK(checker, src->offset < SF_MAX(reg->array_length, 1), REGISTER_OFFSET,
          "accesses element %u of r%u, which has %u", src->offset, reg->index, SF_MAX(reg->array_length, 1));
    if (src->indirect) {
        CHECK(checker, reg->array_length, REGISTER_INDIRECT_ARRAY, "r%u is indexed, but is no array", reg->index);
        CHECK(checker, src->indirect->ssa || !src->indirect->indirect, REGISTER_INDIRECT_DEPTH,
              "the index into r%u is itself indexed", reg->index);
    }
}

void sf_ir_check_src(struct sf_ir_checker *checker, const struct sf_ir_src *src, enum sf_ir_access access)
{
    const struct sf_ir_node *node = checker->places.data[checker->place].node;

    for (; src; src = src->indirect, access = access == SF_IR_WRITE ? SF_IR_READ : access) {
        const void *object = src->ssa && access != SF_IR_WRITE ? (const void *)src->ssa : src->reg;

        if (!REQUIRE(checker, object, SRC_MISSING, "has an operand that names nothing"))
            return;

        struct sf_ir_declared *declared = sf_ir_find_declared(checker, object);

        CHECK(checker, checker->instr ? src->parent_instr == checker->instr : src->parent_if == node, SRC_PARENT,
              "has an operand that does not point back to it");
        sf_map_set(checker->scratch, &checker->sources, (uintptr_t)src, access);
        if (declared)
            ++*(access == SF_IR_READ ? &declared->uses : access == SF_IR_WRITE ? &declared->defs : &declared->if_uses);
        if (object == src->ssa)
            check_value_src(checker, src, declared);
        else
            check_register_src(checker, src, declared);
    }
}

/* The walk stops after `count` entries, so a list that loops does no harm. */
static void check_list(struct sf_ir_checker *checker, const void *owner, const struct sf_ir_src *list, uint32_t count,
                       enum sf_ir_access access, enum sf_ir_rule rule)
{
    static const char *const nouns[] = {
        [SF_IR_READ] = "uses", [SF_IR_READ_BY_IF] = "uses by ifs", [SF_IR_WRITE] = "writes"};
    uint32_t listed = 0;

    for (; list; list = list->next_use, listed++) {
        if (listed == count || sf_map_get(&checker->sources, (uintptr_t)list) != access ||
            (list->ssa != owner && list->reg != owner)) {
            sf_ir_breach(checker, rule, "its list of %s has an entry that the program does not", nouns[access]);
            return;
        }
    }
    if (listed != count)
        sf_ir_breach(checker, rule, "its list of %s has %u entries, but the program has %u", nouns[access], listed,
                     count);
}

static void check_register_lists(struct sf_ir_checker *checker, const sf_ir_register_vec *registers)
{
    checker->position = 0;
    sf_vec_for (item, registers) {
        const struct sf_ir_register *reg = *item;
        const struct sf_ir_declared *found = sf_ir_find_declared(checker, reg);

        checker->line = reg->line;
        check_list(checker, reg, reg->uses, found->uses, SF_IR_READ, SF_IR_RULE_REGISTER_USE_LIST);
        check_list(checker, reg, reg->if_uses, found->if_uses, SF_IR_READ_BY_IF, SF_IR_RULE_REGISTER_IF_USE_LIST);
        check_list(checker, reg, reg->defs, found->defs, SF_IR_WRITE, SF_IR_RULE_REGISTER_DEF_LIST);
    }
}

void sf_ir_check_use_lists(struct sf_ir_checker *checker)
{
    sf_vec_for (place, &checker->places) {
        sf_ir_for_instrs (instr, place->node) {
            const struct sf_ir_value *value = &instr->value;
            const struct sf_ir_declared *found = sf_ir_find_declared(checker, value);

            if (!found)
                continue;
            checker->line = instr->line;
            checker->position = found->position;
            check_list(checker, value, value->uses, found->uses, SF_IR_READ, SF_IR_RULE_SSA_USE_LIST);
            check_list(checker, value, value->if_uses, found->if_uses, SF_IR_READ_BY_IF, SF_IR_RULE_SSA_IF_USE_LIST);
        }
    }
    check_register_lists(checker, &checker->shader->registers);
    sf_vec_for (function, &checker->shader->functions) {
        if ((*function)->body)
            check_register_lists(checker, &(*function)->body->registers);
    }
}

static const char *describe_variable(struct sf_ir_checker *checker, const struct sf_ir_variable *variable)
{
    return checker->shader->nir ? variable->name : sf_printf(checker->scratch, "@%u", variable->index);
}

static bool check_root(struct sf_ir_checker *checker, const struct sf_ir_deref *deref)
{
    const struct sf_ir_variable *variable = deref->variable;
    const struct sf_ir_declared *declared = sf_ir_find_declared(checker, variable);

    if (!REQUIRE(checker, variable, DEREF_VARIABLE, "has a deref that starts at no variable") ||
        !REQUIRE(checker, declared, VARIABLE_UNDECLARED, "%s is not declared", describe_variable(checker, variable)))
        return false;
    CHECK(checker, !declared->body || declared->body == sf_ir_current_body(checker), VARIABLE_FOREIGN,
          "%s belongs to another function", describe_variable(checker, variable));
    return variable->type &&
           REQUIRE(checker, deref->root_type == variable->type, DEREF_ROOT_TYPE, "takes %s for %s, but it is %s",
                   describe_variable(checker, variable), sf_ir_describe_type(checker, deref->root_type),
                   sf_ir_describe_type(checker, variable->type));
}

static bool check_step(struct sf_ir_checker *checker, const struct sf_ir_type *parent, const struct sf_ir_step *step)
{
    const struct sf_ir_type *implied = sf_ir_implied_step_type(parent, step);
    bool member = step->kind == SF_IR_STEP_MEMBER;
    enum sf_ir_rule rule = member ? SF_IR_RULE_DEREF_MEMBER_TYPE : SF_IR_RULE_DEREF_ELEMENT_TYPE;

    if (!REQUIRE(checker, step->kind < SF_IR_STEP_KIND_COUNT, DEREF_KIND, "has a deref step of unknown kind %u",
                 step->kind))
        return false;
    if (!implied)
        sf_ir_breach(checker, rule, "%s has no %s %u", sf_ir_describe_type(checker, parent),
                     member ? "member" : "element", step->index);
    else if (step->type != implied)
        sf_ir_breach(checker, rule, "takes %s for %s, but it is %s", member ? "a member" : "an element",
                     sf_ir_describe_type(checker, step->type), sf_ir_describe_type(checker, implied));
    return implied && step->type == implied;
}

bool sf_ir_check_deref(struct sf_ir_checker *checker, const struct sf_ir_deref *deref)
{
    bool typed = check_root(checker, deref);

    for (uint32_t i = 0; i < deref->step_count; i++) {
        const struct sf_ir_step *step = &deref->steps[i];

        sf_ir_check_src(checker, step->indirect, SF_IR_READ);
        typed = typed && check_step(checker, i ? step[-1].type : deref->root_type, step);
    }
    CHECK(checker, deref->parent == checker->instr, DEREF_PARENT, "has a deref that does not point back to it");
    return typed;
}
