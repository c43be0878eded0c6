/* Edits to IR programs. Those that keep a program valid start from a valid one; a near miss takes any that parses. */
#include "fuzzers/mutate/mutator.h"

#include "core/ir/text.h"
#include "fuzzers/generate/ir/writer.h"
#include "fuzzers/mutate/ir/edits.h"

enum { MAX_EDITS = 3, MAX_DONATED = 24 };

struct sf_ir_instr *sf_ir_pick_instr(const struct sf_ir_editor *editor, struct sf_choices *choices,
                                     enum sf_ir_instr_kind kind)
{
    uint32_t count = editor->instrs.count, start = sf_choose(choices, count);

    for (uint32_t i = 0; i < count; i++) {
        struct sf_ir_instr *instr = editor->instrs.data[(start + i) % count];

        if (kind == SF_IR_INSTR_KIND_COUNT || instr->kind == kind)
            return instr;
    }
    return NULL;
}

/* A random if or loop, or NULL. */
static struct sf_ir_node *pick_construct(const struct sf_ir_editor *editor, struct sf_choices *choices)
{
    uint32_t count = editor->nodes.count, start = sf_choose(choices, count);

    for (uint32_t i = 0; i < count; i++) {
        if (editor->nodes.data[(start + i) % count]->kind != SF_IR_BLOCK)
            return editor->nodes.data[(start + i) % count];
    }
    return NULL;
}

/* Signedness aside, so that iadd may become umin. */
static bool same_kind_of_type(uint8_t a, uint8_t b)
{
    unsigned integers = 1u << SF_IR_INT | 1u << SF_IR_UINT;
    unsigned bases = 1u << (a & SF_IR_BASE_MASK) | 1u << (b & SF_IR_BASE_MASK);

    return a == b || (bases == integers && (a & SF_IR_SIZE_MASK) == (b & SF_IR_SIZE_MASK));
}

static bool interchangeable(const struct sf_ir_op_info *a, const struct sf_ir_op_info *b)
{
    bool same = a->source_count == b->source_count && a->result_components == b->result_components &&
                a->source_components == b->source_components && same_kind_of_type(a->result_type, b->result_type);

    for (unsigned i = 0; same && i < a->source_count; i++)
        same = same_kind_of_type(a->source_types[i], b->source_types[i]);
    return same;
}

static void change_operation(struct sf_ir_writer *writer, struct sf_ir_instr *instr)
{
    uint16_t candidates[SF_IR_OP_COUNT];
    unsigned count = 0;

    for (unsigned op = 0; op < SF_IR_OP_COUNT; op++) {
        if (interchangeable(&sf_ir_ops[op], &sf_ir_ops[instr->op]))
            candidates[count++] = op;
    }
    instr->op = candidates[sf_choose(writer->choices, count)];
}

static void change_modifiers(struct sf_ir_writer *writer, struct sf_ir_instr *instr)
{
    struct sf_ir_src *src = &instr->srcs[sf_choose(writer->choices, instr->src_count)];
    bool gives_float = (sf_ir_ops[instr->op].result_type & SF_IR_BASE_MASK) == SF_IR_FLOAT;

    for (unsigned i = 0; i < SF_IR_MAX_COMPONENTS; i++)
        src->swizzle[i] = sf_choose(writer->choices, sf_ir_src_components(src));
    instr->flags ^= 1u << sf_choose_between(writer->choices, gives_float ? 0 : 1, 5);
}

static void change_constant(struct sf_ir_writer *writer, struct sf_ir_instr *instr)
{
    unsigned size = instr->value.bit_size, component = sf_choose(writer->choices, instr->value.components);

    instr->constant[component] = size > 8 && sf_chance(writer->choices, 30)
                                     ? sf_choose_boundary_float(writer->choices, size, true)
                                     : sf_choose_boundary_int(writer->choices, size);
}

/* Gives a source another value of its shape, sometimes after writing code to choose it from. */
static void change_source(struct sf_ir_writer *writer, struct sf_ir_instr *instr)
{
    if (!instr->src_count || instr->kind == SF_IR_PHI)
        return;

    struct sf_ir_src *src = &instr->srcs[sf_choose(writer->choices, instr->src_count)];

    if (!src->ssa)
        return;
    sf_ir_writer_move(writer, instr->block, instr);
    if (sf_chance(writer->choices, 50))
        sf_ir_write_code(writer, sf_choose_between(writer->choices, 1, 12));
    src->ssa = sf_ir_some_value(writer, src->ssa->components, src->ssa->bit_size);
}

/* The instruction writes a new register, and a move from that takes over its value's uses. */
static void pass_through_register(struct sf_ir_writer *writer, struct sf_ir_instr *instr)
{
    if (instr->dest_kind != SF_IR_DEST_SSA)
        return;
    sf_ir_writer_move(writer, instr->block, instr->next);

    struct sf_ir_src dest = sf_ir_reg_src(
        sf_ir_register_create(writer->shader, writer->builder.body, instr->value.components, instr->value.bit_size));
    struct sf_ir_value *moved = sf_ir_build_read_register(&writer->builder, dest.reg);

    for (struct sf_ir_src *use = instr->value.uses; use; use = use->next_use)
        use->ssa = moved;
    for (struct sf_ir_src *use = instr->value.if_uses; use; use = use->next_use)
        use->ssa = moved;
    instr->dest_kind = SF_IR_DEST_REGISTER;
    instr->dest_reg = sf_copy(writer->shader->arena, &dest, sizeof dest);
    instr->value = (struct sf_ir_value){0};
}

static void swap_arms(struct sf_ir_node *branch)
{
    struct sf_ir_node *first_else = branch->lists[1].first, *last_else = branch->lists[1].last;

    for (struct sf_ir_node *node; (node = branch->lists[0].first) != NULL;) {
        sf_ir_node_remove(node);
        sf_ir_node_insert(&branch->lists[1], NULL, node);
    }
    for (struct sf_ir_node *node = NULL; node != last_else; first_else = branch->lists[1].first) {
        node = first_else;
        sf_ir_node_remove(node);
        sf_ir_node_insert(&branch->lists[0], NULL, node);
    }
}

void sf_ir_change_structure(struct sf_ir_editor *editor, struct sf_choices *choices)
{
    struct sf_ir_node *node = pick_construct(editor, choices);
    struct sf_ir_instr *instr = sf_ir_pick_instr(editor, choices, SF_IR_INSTR_KIND_COUNT);
    unsigned way = sf_choose(choices, 6);

    if (node && way < 3)
        sf_ir_edit_unwrap(editor, node, way == 2 ? NULL : &node->lists[node->kind == SF_IR_IF ? way : 0]);
    else if (node && way == 3 && node->kind == SF_IR_IF)
        swap_arms(node);
    else if (instr && instr->kind != SF_IR_JUMP)
        sf_ir_instr_remove(instr);
    sf_ir_edit_finish(editor, true);
}

static const struct {
    enum sf_ir_instr_kind kind;
    void (*apply)(struct sf_ir_writer *writer, struct sf_ir_instr *instr);
} instr_edits[] = {
    {SF_IR_ALU, change_operation},      {SF_IR_ALU, change_operation},  {SF_IR_ALU, change_modifiers},
    {SF_IR_ALU, pass_through_register}, {SF_IR_CONST, change_constant}, {SF_IR_INSTR_KIND_COUNT, change_source},
    {SF_IR_ALU, change_source},
};

static void edit_validly(struct sf_ir_writer *writer)
{
    struct sf_ir_editor editor = sf_ir_edit_begin(writer->shader);
    unsigned roll = sf_choose(writer->choices, SF_COUNT(instr_edits) + 4);
    struct sf_ir_instr *instr =
        roll < SF_COUNT(instr_edits) ? sf_ir_pick_instr(&editor, writer->choices, instr_edits[roll].kind) : NULL;

    if (instr)
        instr_edits[roll].apply(writer, instr);
    else if (roll % 2)
        sf_ir_change_structure(&editor, writer->choices);
    else if (sf_ir_writer_anywhere(writer, writer->shader, writer->choices))
        sf_ir_write_code(writer, sf_choose_between(writer->choices, 1, 20));
    sf_ir_link(writer->shader);
}

/* Moves a run of the donor's instructions to the cursor, and stores the last result. What they read from outside the
 * run becomes a value from here. */
static void cross_over(struct sf_ir_writer *writer, struct sf_ir_shader *donor)
{
    struct sf_ir_editor source = sf_ir_edit_begin(donor);
    uint32_t first = sf_choose(writer->choices, source.instrs.count);
    uint32_t end = first + sf_choose_between(writer->choices, 2, MAX_DONATED);
    struct sf_map moved = {0};

    for (uint32_t at = first; at < SF_MIN(end, source.instrs.count); at++) {
        struct sf_ir_instr *instr = source.instrs.data[at];

        if (instr->deref_count || instr->dest_reg || instr->kind == SF_IR_PHI || instr->kind == SF_IR_JUMP ||
            instr->kind == SF_IR_CALL)
            continue;
        for (struct sf_ir_src *src = instr->srcs; src && src < instr->srcs + instr->src_count; src++) {
            if (!sf_map_get(&moved, (uintptr_t)src->ssa))
                src->ssa = sf_ir_some_value(writer, sf_ir_src_reach(src), sf_ir_src_bit_size(src));
            src->reg = NULL;
            src->indirect = NULL;
        }
        sf_ir_build(&writer->builder, instr);
        if (instr->dest_kind == SF_IR_DEST_SSA) {
            instr->value.index = writer->shader->value_limit++;
            sf_map_add(donor->arena, &moved, (uintptr_t)sf_ir_keep(writer, &instr->value));
        }
    }
    if (moved.count)
        sf_ir_write_output(writer, sf_vec_last(&writer->pool));
}

static void disturb_source(struct sf_ir_editor *editor, struct sf_choices *choices, struct sf_ir_instr *instr)
{
    struct sf_ir_src *src = &instr->srcs[sf_choose(choices, instr->src_count)];
    struct sf_ir_instr *other = sf_ir_pick_instr(editor, choices, SF_IR_INSTR_KIND_COUNT);
    unsigned way = sf_choose(choices, 4), position = sf_choose(choices, SF_IR_MAX_COMPONENTS);

    if (way == 0)
        src->swizzle[position] = sf_choose(choices, 5);
    else if (way == 1)
        src->damage ^= 1u << position % 2;
    else if (other->dest_kind == SF_IR_DEST_SSA)
        src->ssa = &other->value;
    else
        src->offset += position + 1;
}

/* Changes one field of an instruction that is there already. */
static void disturb(struct sf_ir_editor *editor, struct sf_choices *choices, struct sf_ir_instr *instr)
{
    struct sf_ir_instr *other = sf_ir_pick_instr(editor, choices, SF_IR_INSTR_KIND_COUNT);
    unsigned way = sf_choose(choices, 8);

    if (way < 2 && instr->src_count) {
        disturb_source(editor, choices, instr);
    } else if (way == 2 && instr->kind != SF_IR_CONST) {
        instr->value.bit_size = 8u << sf_choose(choices, 4);
    } else if (way == 3) {
        instr->value.components = sf_choose(choices, 6);
    } else if (way == 4 && instr->kind <= SF_IR_TEX) {
        instr->op = sf_choose(choices, instr->kind == SF_IR_ALU ? SF_IR_OP_COUNT : SF_IR_INTRINSIC_COUNT);
    } else if (way == 5 && instr->deref_count && other->deref_count) {
        instr->derefs[0] = other->derefs[0];
    } else if (other != instr) {
        sf_ir_instr_remove(instr);
        if (way % 2)
            sf_ir_instr_insert(other->block, other, instr);
    }
}

static struct sf_ir_shader *read_valid(struct sf_arena *arena, struct sf_bytes text)
{
    struct sf_report report = {.arena = arena, .terse = true};

    return sf_ir_read_valid(arena, text, &report);
}

static struct sf_bytes miss_narrowly(struct sf_arena *arena, struct sf_arena *scratch, struct sf_choices *choices,
                                     struct sf_bytes text)
{
    struct sf_ir_shader *shader = sf_chance(choices, 40) ? read_valid(scratch, text) : NULL;
    enum sf_ir_rule rule = sf_choose(choices, SF_IR_RULE_COUNT);
    struct sf_ir_writer writer;

    if (shader && sf_ir_can_plant(rule) && sf_ir_writer_anywhere(&writer, shader, choices))
        return sf_ir_print_broken(arena, &writer, rule);
    shader = sf_ir_parse(scratch, text, NULL);
    if (!shader)
        return (struct sf_bytes){0};

    struct sf_ir_editor editor = sf_ir_edit_begin(shader);

    if (editor.instrs.count)
        disturb(&editor, choices, sf_ir_pick_instr(&editor, choices, SF_IR_INSTR_KIND_COUNT));
    return sf_ir_print(arena, shader);
}

static struct sf_bytes stay_valid(struct sf_arena *arena, struct sf_arena *scratch, struct sf_choices *choices,
                                  const struct sf_mutate_request *request)
{
    struct sf_ir_shader *shader = read_valid(scratch, request->program);
    struct sf_ir_shader *donor = request->kind == SF_MUTATE_CROSSOVER ? read_valid(scratch, request->donor) : NULL;
    struct sf_ir_writer writer;

    if (!shader || !sf_ir_writer_anywhere(&writer, shader, choices))
        return (struct sf_bytes){0};
    if (donor)
        cross_over(&writer, donor);
    for (unsigned edits = donor ? 0 : sf_choose_between(choices, 1, MAX_EDITS); edits > 0; edits--)
        edit_validly(&writer);
    return sf_ir_print(arena, shader);
}

static struct sf_bytes mutate(struct sf_arena *arena, struct sf_choices *choices,
                              const struct sf_mutate_request *request)
{
    struct sf_arena scratch = {.heap = arena->heap};
    struct sf_bytes mutant = request->kind == SF_MUTATE_NEAR_MISS
                                 ? miss_narrowly(arena, &scratch, choices, request->program)
                                 : stay_valid(arena, &scratch, choices, request);

    sf_arena_reset(&scratch);
    return mutant;
}

const struct sf_mutator sf_ir_mutator = {&sf_ir_format, mutate};
