/* Edits to Mesa's NIR. They work on the first print that can be read, and the mutant is that print alone. */
#include "core/ir/nir/nir.h"
#include "fuzzers/mutate/ir/edits.h"
#include "fuzzers/mutate/mutator.h"

enum { MAX_EDITS = 3, MAX_DONATED = 12 };

/* One edit, of a random instruction. */
struct site {
    struct sf_ir_editor *editor;
    struct sf_choices *choices;
    struct sf_ir_instr *instr;
};

static struct sf_ir_src *pick_src(const struct site *site)
{
    return site->instr->src_count ? &site->instr->srcs[sf_choose(site->choices, site->instr->src_count)] : NULL;
}

static bool have_one_signature(const struct sf_ir_op_info *a, const struct sf_ir_op_info *b)
{
    return a->result_type == b->result_type && a->result_components == b->result_components &&
           a->source_count == b->source_count && !memcmp(a->source_types, b->source_types, sizeof a->source_types) &&
           !memcmp(a->components_by_source, b->components_by_source, sizeof a->components_by_source);
}

static void set_operation(struct sf_ir_instr *instr, const struct sf_ir_op_info *info)
{
    instr->nir->alu = info;
    instr->nir->name = info->name;
    instr->nir->pieces[0] = "";
    instr->nir->comment = NULL;
}

static void change_operation(const struct site *site)
{
    const struct sf_ir_op_info *old = site->instr->nir->alu, *chosen = NULL;
    uint32_t seen = 0;

    for (size_t i = 0; old && i < sf_nir_alu_op_count; i++) {
        if (have_one_signature(old, &sf_nir_alu_ops[i]) && sf_choose(site->choices, ++seen) == 0)
            chosen = &sf_nir_alu_ops[i];
    }
    if (chosen)
        set_operation(site->instr, chosen);
}

static void change_swizzle(const struct site *site)
{
    struct sf_ir_src *src = pick_src(site);

    for (unsigned i = 0; src && i < SF_NIR_MAX_COMPONENTS; i++)
        src->swizzle[i] = sf_choose(site->choices, SF_MIN(src->ssa->components, SF_NIR_MAX_COMPONENTS));
}

static void change_constant(const struct site *site)
{
    unsigned size = site->instr->value.bit_size, at = sf_choose(site->choices, site->instr->nir->constant_count);

    sf_nir_edit_constant(site->instr)[at] =
        sf_ir_is_bit_size(size) ? sf_choose_boundary_int(site->choices, size) : sf_choose(site->choices, 2);
}

/* A random value of the shape from above `place` in its block, or NULL. */
static struct sf_ir_value *value_above(struct sf_choices *choices, const struct sf_ir_instr *place,
                                       const struct sf_ir_value *shape, bool may_diverge)
{
    struct sf_ir_value *chosen = NULL;
    uint32_t seen = 0;

    for (struct sf_ir_instr *above = place->previous; above; above = above->previous) {
        struct sf_ir_value *value = &above->value;

        if (above->dest_kind == SF_IR_DEST_SSA && !sf_nir_is_handle(above) && value->components == shape->components &&
            value->bit_size == shape->bit_size && (may_diverge || value->divergence != SF_IR_DIVERGENT) &&
            sf_choose(choices, ++seen) == 0)
            chosen = value;
    }
    return chosen;
}

static void change_source(const struct site *site)
{
    struct sf_ir_src *src = pick_src(site);
    struct sf_ir_value *other = NULL;

    if (src && site->instr->kind != SF_IR_PHI && !sf_nir_is_handle(src->ssa->parent))
        other = value_above(site->choices, site->instr, src->ssa, src->ssa->divergence == SF_IR_DIVERGENT);
    if (other)
        src->ssa = other;
}

static void change_structure(const struct site *site)
{
    sf_ir_change_structure(site->editor, site->choices);
}

/* The edits from here to the next table usually break a rule. */

static void use_any_value(const struct site *site)
{
    struct sf_ir_src *src = pick_src(site);
    struct sf_ir_instr *other = sf_ir_pick_instr(site->editor, site->choices, SF_IR_INSTR_KIND_COUNT);

    if (src && other->dest_kind == SF_IR_DEST_SSA)
        src->ssa = &other->value;
}

static void take_any_operation(const struct site *site)
{
    set_operation(site->instr, &sf_nir_alu_ops[sf_choose(site->choices, sf_nir_alu_op_count)]);
}

static void overstep_swizzle(const struct site *site)
{
    struct sf_ir_src *src = pick_src(site);

    if (src && sf_chance(site->choices, 50))
        src->swizzle[0] = src->ssa->components % SF_NIR_MAX_COMPONENTS;
    else if (src)
        src->swizzle_length = sf_choose_between(site->choices, 1, 5);
}

static void change_shape(const struct site *site)
{
    static const uint8_t sizes[] = {1, 8, 16, 32, 64, 24};

    if (sf_chance(site->choices, 50))
        site->instr->value.bit_size = sizes[sf_choose(site->choices, SF_COUNT(sizes))];
    else
        site->instr->value.components = sf_choose(site->choices, 9);
}

static void drop_source(const struct site *site)
{
    site->instr->src_count -= site->instr->src_count > 0;
}

static void mark_uniform(const struct site *site)
{
    if (site->instr->value.divergence)
        site->instr->value.divergence = SF_IR_UNIFORM;
}

static void share_number(const struct site *site)
{
    site->instr->value.index = sf_ir_pick_instr(site->editor, site->choices, SF_IR_INSTR_KIND_COUNT)->value.index;
}

/* Or removes it, and leaves its uses as they are. */
static void move(const struct site *site)
{
    struct sf_ir_instr *other = sf_ir_pick_instr(site->editor, site->choices, SF_IR_INSTR_KIND_COUNT);

    sf_ir_instr_remove(site->instr);
    if (other->block && sf_chance(site->choices, 75))
        sf_ir_instr_insert(other->block, other, site->instr);
}

static void misprint_edge(const struct site *site)
{
    struct sf_arena *arena = site->editor->shader->arena;
    struct sf_ir_node *block = site->instr->block;
    struct sf_ir_node *other = sf_ir_pick_instr(site->editor, site->choices, SF_IR_INSTR_KIND_COUNT)->block;
    unsigned way = sf_choose(site->choices, 3);

    if (site->instr->kind == SF_IR_PHI && site->instr->src_count)
        pick_src(site)->predecessor = other;
    else if (way == 0 && block->predecessors.count)
        sf_vec_push(arena, &block->nir->missing_predecessors, block->predecessors.data[0]);
    else if (way == 1)
        sf_vec_push(arena, &block->nir->extra_predecessors, other);
    else
        block->stated_successors = sf_copy(arena, (struct sf_ir_node *[2]){other}, sizeof block->successors);
}

struct edit {
    enum sf_ir_instr_kind kind; /* SF_IR_INSTR_KIND_COUNT for any */
    void (*apply)(const struct site *site);
};

static const struct edit valid_edits[] = {
    {SF_IR_ALU, change_operation},           {SF_IR_ALU, change_swizzle},
    {SF_IR_CONST, change_constant},          {SF_IR_ALU, change_source},
    {SF_IR_INSTR_KIND_COUNT, change_source}, {SF_IR_INSTR_KIND_COUNT, change_structure},
};

static const struct edit near_misses[] = {
    {SF_IR_INSTR_KIND_COUNT, use_any_value},
    {SF_IR_INSTR_KIND_COUNT, change_shape},
    {SF_IR_INSTR_KIND_COUNT, share_number},
    {SF_IR_INSTR_KIND_COUNT, move},
    {SF_IR_INSTR_KIND_COUNT, misprint_edge},
    {SF_IR_INTRINSIC, use_any_value},
    {SF_IR_DEREF, use_any_value},
    {SF_IR_ALU, take_any_operation},
    {SF_IR_ALU, overstep_swizzle},
    {SF_IR_ALU, drop_source},
    {SF_IR_ALU, mark_uniform},
    {SF_IR_PHI, drop_source},
    {SF_IR_PHI, misprint_edge},
    {SF_IR_JUMP, move},
};

static void apply_one_of(const struct edit *edits, uint32_t count, struct sf_ir_shader *shader,
                         struct sf_choices *choices)
{
    const struct edit *edit = &edits[sf_choose(choices, count)];
    struct sf_ir_editor editor = sf_ir_edit_begin(shader);
    struct site site = {&editor, choices, sf_ir_pick_instr(&editor, choices, edit->kind)};

    if (site.instr && site.instr->nir)
        edit->apply(&site);
    sf_ir_link(shader);
}

/* Moves a run of the donor's ALU instructions in front of `place`. They read values from there, and so count as
 * divergent. One that finds no value of a shape that it needs is left behind. */
static void cross_over(struct sf_ir_shader *shader, struct sf_choices *choices, struct sf_ir_shader *donor)
{
    struct sf_ir_editor target = sf_ir_edit_begin(shader), source = sf_ir_edit_begin(donor);
    struct sf_ir_instr *place = sf_ir_pick_instr(&target, choices, SF_IR_ALU);
    uint32_t first = sf_choose(choices, source.instrs.count);

    for (uint32_t at = first; place && at < SF_MIN(first + MAX_DONATED, source.instrs.count); at++) {
        struct sf_ir_instr *instr = source.instrs.data[at];
        bool fits = instr->nir->alu != NULL;

        for (uint32_t i = 0; fits && i < instr->src_count; i++) {
            struct sf_ir_src *src = &instr->srcs[i];

            if (src->ssa->parent->block != place->block)
                src->ssa = value_above(choices, place, src->ssa, true);
            fits = src->ssa != NULL;
        }
        if (!fits)
            continue;
        instr->value.index = shader->value_limit++;
        instr->value.divergence = place->value.divergence ? SF_IR_DIVERGENT : SF_IR_UNMARKED;
        sf_ir_instr_insert(place->block, place, instr);
    }
}

static struct sf_ir_shader *read_first(struct sf_arena *arena, struct sf_bytes text)
{
    struct sf_nir_log log = {text};
    struct sf_ir_shader *shader = NULL;

    for (struct sf_nir_print print; !shader && sf_nir_next_print(&log, &print);)
        shader = sf_nir_parse(arena, &print, NULL);
    return shader;
}

static struct sf_bytes mutate(struct sf_arena *arena, struct sf_choices *choices,
                              const struct sf_mutate_request *request)
{
    struct sf_arena scratch = {.heap = arena->heap};
    struct sf_ir_shader *shader = read_first(&scratch, request->program);
    struct sf_ir_shader *donor = request->kind == SF_MUTATE_CROSSOVER ? read_first(&scratch, request->donor) : NULL;
    struct sf_text text = {.arena = arena};

    if (shader && donor) {
        cross_over(shader, choices, donor);
    } else if (shader && request->kind == SF_MUTATE_NEAR_MISS) {
        apply_one_of(near_misses, SF_COUNT(near_misses), shader, choices);
    } else if (shader) {
        for (unsigned edits = sf_choose_between(choices, 1, MAX_EDITS); edits > 0; edits--)
            apply_one_of(valid_edits, SF_COUNT(valid_edits), shader, choices);
    }
    if (shader)
        sf_nir_write(&text, shader);
    sf_arena_reset(&scratch);
    return sf_text_bytes(&text);
}

const struct sf_mutator sf_nir_mutator = {&sf_nir_format, mutate};
