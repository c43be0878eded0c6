/* Finds or makes the values, registers, variables and types that instructions work on. */
#include "fuzzers/generate/ir/writer.h"

/* How far back in the pool to look, which keeps the cost of a choice fixed. */
enum { SEARCH_WINDOW = 48 };

static void add_to_pool(struct sf_ir_writer *writer, const struct sf_ir_node *block, const struct sf_ir_instr *end)
{
    for (struct sf_ir_instr *instr = block->first; instr != end; instr = instr->next) {
        if (instr->dest_kind == SF_IR_DEST_SSA)
            sf_ir_keep(writer, &instr->value);
    }
}

void sf_ir_writer_move(struct sf_ir_writer *writer, struct sf_ir_node *block, struct sf_ir_instr *instr)
{
    struct sf_ir_node *first = block;
    sf_ir_node_vec above = {0};

    /* The blocks before it in its own and the enclosing lists dominate it. */
    for (struct sf_ir_node *node = block; node; node = node->previous ? node->previous : node->list->owner) {
        sf_vec_push(writer->shader->arena, &above, node);
        first = node;
    }
    writer->pool.count = 0;
    while (above.count > 1)
        add_to_pool(writer, sf_vec_pop(&above), NULL);
    add_to_pool(writer, block, instr);
    sf_vec_for (function, &writer->shader->functions) {
        if ((*function)->body && (*function)->body->nodes.first == first)
            writer->builder = (struct sf_ir_builder){writer->shader, (*function)->body, {block, instr}};
    }
}

bool sf_ir_writer_anywhere(struct sf_ir_writer *writer, struct sf_ir_shader *shader, struct sf_choices *choices)
{
    SF_VEC(struct sf_ir_cursor) places = {0};

    *writer = (struct sf_ir_writer){.shader = shader, choices, SF_IR_WITH_ALL};
    sf_vec_for (function, &shader->functions) {
        if (!(*function)->body)
            continue;
        sf_ir_for_nodes (node, (*function)->body) {
            sf_ir_for_instrs (instr, node) {
                if (instr->kind != SF_IR_PHI)
                    sf_vec_push(shader->arena, &places, (struct sf_ir_cursor){node, instr});
            }
            if (node->kind == SF_IR_BLOCK && !sf_ir_ends_in_jump(node))
                sf_vec_push(shader->arena, &places, (struct sf_ir_cursor){node});
        }
    }
    if (!places.count)
        return false;

    struct sf_ir_cursor place = places.data[sf_choose(choices, places.count)];

    sf_ir_writer_move(writer, place.block, place.before);
    return true;
}

unsigned sf_ir_choose_size(struct sf_ir_writer *writer, bool is_float)
{
    static const struct {
        unsigned size;
        enum sf_ir_feature feature;
    } sizes[] = {{32}, {32}, {32}, {64, SF_IR_WITH_64_BIT}, {16, SF_IR_WITH_16_BIT}, {8, SF_IR_WITH_8_BIT}};
    unsigned pick = sf_choose(writer->choices, SF_COUNT(sizes) - is_float);

    return writer->features & sizes[pick].feature ? sizes[pick].size : 32;
}

unsigned sf_ir_choose_components(struct sf_ir_writer *writer)
{
    static const uint8_t counts[] = {1, 1, 1, 2, 3, 4};

    return SF_PICK(writer->choices, counts);
}

const struct sf_ir_type *sf_ir_choose_type(struct sf_ir_writer *writer, unsigned depth)
{
    struct sf_ir_types *types = &writer->shader->types;
    enum sf_ir_type_kind kind = depth ? sf_choose(writer->choices, SF_IR_TYPE_STRUCT + 1) : SF_IR_TYPE_VECTOR;
    bool floats = writer->features & SF_IR_WITH_FLOATS;
    uint32_t length = sf_choose_between(writer->choices, 1, 3);
    const struct sf_ir_type *members[3];

    if (kind == SF_IR_TYPE_MATRIX && floats)
        return sf_ir_matrix_type(types,
                                 sf_ir_vector_type(types, SF_IR_FLOAT, sf_ir_choose_size(writer, true), length + 1), 2);
    if (kind == SF_IR_TYPE_ARRAY)
        return sf_ir_array_type(types, sf_ir_choose_type(writer, depth - 1), length);
    if (kind == SF_IR_TYPE_STRUCT) {
        for (uint32_t i = 0; i < length; i++)
            members[i] = sf_ir_choose_type(writer, depth - 1);
        return sf_ir_struct_type(types, members, length);
    }

    enum sf_ir_base base = sf_choose_between(writer->choices, SF_IR_INT, SF_IR_BOOL);
    unsigned size = sf_ir_choose_size(writer, base == SF_IR_FLOAT);

    return sf_ir_vector_type(types, base == SF_IR_FLOAT && !floats ? SF_IR_UINT : base, size,
                             sf_ir_choose_components(writer));
}

struct sf_ir_value *sf_ir_keep(struct sf_ir_writer *writer, struct sf_ir_value *value)
{
    sf_vec_push(writer->shader->arena, &writer->pool, value);
    return value;
}

struct sf_ir_value *sf_ir_write_const(struct sf_ir_writer *writer, unsigned components, unsigned bit_size,
                                      bool is_float)
{
    uint64_t bits[SF_IR_MAX_COMPONENTS];
    bool special = is_float && sf_chance(writer->choices, 10);

    for (unsigned i = 0; i < components; i++) {
        bits[i] = is_float ? sf_choose_boundary_float(writer->choices, bit_size, special)
                           : sf_choose_boundary_int(writer->choices, bit_size);
    }
    return sf_ir_build_const(&writer->builder, components, bit_size, bits);
}

struct sf_ir_value *sf_ir_find_value(struct sf_ir_writer *writer, unsigned components, unsigned bit_size)
{
    struct sf_ir_value *found[SEARCH_WINDOW];
    uint32_t count = 0;

    for (uint32_t back = 1; back <= SF_MIN(writer->pool.count, SEARCH_WINDOW); back++) {
        struct sf_ir_value *value = writer->pool.data[writer->pool.count - back];

        if (value->bit_size == bit_size && (!components || value->components == components))
            found[count++] = value;
    }

    /* Leaning towards recent values makes chains. */
    uint32_t among = sf_choose(writer->choices, count) + 1;

    return count ? found[sf_choose(writer->choices, among)] : NULL;
}

struct sf_ir_value *sf_ir_some_value(struct sf_ir_writer *writer, unsigned components, unsigned bit_size)
{
    struct sf_ir_value *value = sf_ir_find_value(writer, components, bit_size);

    return value ? value : sf_ir_keep(writer, sf_ir_write_const(writer, components, bit_size, false));
}

struct sf_ir_value *sf_ir_some_condition(struct sf_ir_writer *writer)
{
    unsigned size = sf_ir_choose_size(writer, false);
    struct sf_ir_value *left = sf_ir_some_value(writer, 1, size), *right = sf_ir_some_value(writer, 1, size);
    enum sf_ir_op op = sf_choose_between(writer->choices, SF_IR_OP_IEQ, SF_IR_OP_UGE);

    return sf_ir_build_alu(&writer->builder, op, (struct sf_ir_value *[SF_IR_MAX_SOURCES]){left, right});
}

struct sf_ir_value *sf_ir_some_index(struct sf_ir_writer *writer, uint32_t length)
{
    struct sf_ir_value *value = sf_ir_some_value(writer, 1, 32);

    return SF_IR_BUILD(&writer->builder, UMOD, value, sf_ir_build_int(&writer->builder, 32, SF_MAX(length, 1)));
}

bool sf_ir_find_register(struct sf_ir_writer *writer, unsigned bit_size, struct sf_ir_src *src)
{
    const sf_ir_register_vec *local = &writer->builder.body->registers, *global = &writer->shader->registers;
    uint32_t count = local->count + global->count, start = sf_choose(writer->choices, count);

    for (uint32_t i = 0; i < SF_MIN(count, SEARCH_WINDOW); i++) {
        uint32_t at = (start + i) % count;
        struct sf_ir_register *reg = at < local->count ? local->data[at] : global->data[at - local->count];

        if (reg->bit_size != bit_size)
            continue;
        *src = sf_ir_reg_src(reg);
        src->offset = sf_choose(writer->choices, reg->array_length);
        if (reg->array_length && sf_chance(writer->choices, 40)) {
            struct sf_ir_src index = sf_ir_ssa_src(sf_ir_some_index(writer, reg->array_length - src->offset));

            src->indirect = sf_copy(writer->shader->arena, &index, sizeof index);
        }
        return true;
    }
    return false;
}

struct sf_ir_variable *sf_ir_find_variable(struct sf_ir_writer *writer, uint32_t modes)
{
    const sf_ir_variable_vec *scopes[] = {&writer->builder.body->locals, &writer->builder.body->params,
                                          &writer->shader->variables};
    struct sf_ir_variable *found[SEARCH_WINDOW];
    uint32_t count = 0;

    for (size_t i = 0; i < SF_COUNT(scopes); i++) {
        sf_vec_for (variable, scopes[i]) {
            if ((*variable)->mode & modes && count < SEARCH_WINDOW)
                found[count++] = *variable;
        }
    }
    return count ? found[sf_choose(writer->choices, count)] : NULL;
}

/* The limit is for types that the writer did not make. */
enum { MAX_STEPS = 8 };

struct sf_ir_deref sf_ir_descend(struct sf_ir_writer *writer, struct sf_ir_deref deref)
{
    while (deref.step_count < MAX_STEPS) {
        const struct sf_ir_type *type = sf_ir_deref_type(&deref);

        if (type->kind == SF_IR_TYPE_STRUCT && type->length) {
            deref = sf_ir_deref_member(writer->shader, deref, sf_choose(writer->choices, type->length));
            continue;
        }
        if (!sf_ir_element_type(type) || (sf_ir_is_vector(type) && sf_chance(writer->choices, 80)))
            break;

        uint32_t first = sf_choose(writer->choices, type->length);

        deref =
            sf_ir_deref_element(writer->shader, deref, first,
                                sf_chance(writer->choices, 25) ? sf_ir_some_index(writer, type->length - first) : NULL);
    }
    return deref;
}

static void initialise_some(struct sf_ir_writer *writer, struct sf_ir_deref deref, unsigned *parts_left)
{
    const struct sf_ir_type *type = sf_ir_deref_type(&deref);

    if (sf_ir_is_vector(type)) {
        sf_ir_build_store(&writer->builder, deref, sf_ir_some_value(writer, type->length, type->bit_size));
        writer->statements++;
        return;
    }
    for (uint32_t i = 0; i < type->length && *parts_left; i++) {
        --*parts_left;
        initialise_some(writer,
                        type->kind == SF_IR_TYPE_STRUCT ? sf_ir_deref_member(writer->shader, deref, i)
                                                        : sf_ir_deref_element(writer->shader, deref, i, NULL),
                        parts_left);
    }
}

void sf_ir_initialise(struct sf_ir_writer *writer, struct sf_ir_deref deref)
{
    unsigned parts_left = 16;

    initialise_some(writer, deref, &parts_left);
}

struct sf_ir_variable *sf_ir_write_local(struct sf_ir_writer *writer, const struct sf_ir_type *type)
{
    struct sf_ir_variable *variable =
        sf_ir_variable_create(writer->shader, writer->builder.body, SF_IR_MODE_LOCAL, type);

    sf_ir_initialise(writer, sf_ir_deref_variable(variable));
    return variable;
}
