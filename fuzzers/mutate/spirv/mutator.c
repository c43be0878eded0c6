#include "fuzzers/mutate/mutator.h"

#include "fuzzers/mutate/spirv/edit.h"

enum { ATTEMPTS_PER_EDIT = 8 };

/* Routes an operand through new code. Its user was live, most likely, so the new code is too. */
static bool derive_operand(struct sf_spv_edit *edit)
{
    static const struct {
        unsigned weight;
        sf_spv_derivation *derive;
    } derivations[] = {
        {20, sf_spv_through_operation}, {12, sf_spv_through_constant_chain}, {8, sf_spv_through_select},
        {8, sf_spv_through_conversion}, {10, sf_spv_through_element},        {8, sf_spv_through_shuffle},
        {6, sf_spv_through_aggregate},  {7, sf_spv_through_variable},        {6, sf_spv_through_spec_constant},
        {6, sf_spv_through_selection},  {4, sf_spv_through_switch},          {6, sf_spv_through_loop},
        {5, sf_spv_through_call},       {5, sf_spv_through_stored_loops},    {3, sf_spv_through_table},
        {5, sf_spv_through_shading},    {20, sf_spv_through_guest},
    };
    uint32_t *operand = sf_spv_pick_free_operand(edit), derived = 0;

    for (int attempt = 0; operand && !derived && attempt < ATTEMPTS_PER_EDIT; attempt++)
        derived = SF_PICK_WEIGHTED(edit->choices, derivations).derive(edit, *operand);
    if (derived)
        *operand = derived;
    return derived;
}

static bool edit_keeping_validity(struct sf_spv_edit *edit)
{
    static const struct {
        unsigned weight;
        bool (*apply)(struct sf_spv_edit *edit);
    } edits[] = {
        {50, derive_operand},
        {12, sf_spv_swap_operation},
        {10, sf_spv_replace_operand},
        {3, sf_spv_change_element_index},
        {5, sf_spv_drop_or_repeat_store},
        {4, sf_spv_annotate_result},
        {5, sf_spv_guard_store},
        {5, sf_spv_add_early_exit},
        {3, sf_spv_swap_branch_targets},
        {4, sf_spv_reorder_blocks},
        {3, sf_spv_change_control_hint},
    };

    return SF_PICK_WEIGHTED(edit->choices, edits).apply(edit);
}

static struct sf_spv_module *read_module(struct sf_arena *arena, struct sf_bytes bytes)
{
    return sf_spv_module_read(arena, sf_spv_to_host_order(arena, bytes));
}

static struct sf_bytes mutate(struct sf_arena *arena, struct sf_choices *choices,
                              const struct sf_mutate_request *request)
{
    struct sf_arena scratch = {.heap = arena->heap};
    struct sf_spv_edit edit = {.arena = &scratch,
                               .choices = choices,
                               .module = read_module(&scratch, request->program),
                               .options = request->options};
    struct sf_spv_module *donor = request->kind == SF_MUTATE_CROSSOVER ? read_module(&scratch, request->donor) : NULL;
    uint32_t wanted = request->kind == SF_MUTATE_KEEP_VALID ? sf_choose_between(choices, 1, 3) : 1, done = 0;

    for (uint32_t attempt = 0; edit.module && done < wanted && attempt < wanted * ATTEMPTS_PER_EDIT; attempt++) {
        if (request->kind == SF_MUTATE_NEAR_MISS)
            done += sf_spv_near_miss(&edit);
        else
            done += donor ? sf_spv_graft(&edit, donor) : edit_keeping_validity(&edit);
    }

    struct sf_bytes mutant = done ? sf_spv_module_write(arena, edit.module) : (struct sf_bytes){0};

    sf_arena_reset(&scratch);
    return mutant;
}

const struct sf_mutator sf_spirv_mutator = {.format = &sf_spirv_format, .mutate = mutate};
