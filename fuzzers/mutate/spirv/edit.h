/* The state of one edit of a SPIR-V module. An edit that means to keep validity works at a site: an instruction in a
 * reachable block, ahead of which new code can go. Edits are safe on any module, and return false when they do not
 * apply. */
#ifndef SF_MUTATE_SPIRV_EDIT_H
#define SF_MUTATE_SPIRV_EDIT_H

#include "core/base/choices.h"
#include "core/base/options.h"
#include "core/spirv/cfg.h"
#include "core/spirv/declare.h"

struct sf_spv_edit {
    struct sf_arena *arena;
    struct sf_choices *choices;
    struct sf_spv_module *module;
    const struct sf_options *options;

    struct sf_spv_inst *function, *site;
    struct sf_spv_function_cfg flow;
    uint32_t block, label;       /* the site's; the label changes when the block is split */
    struct sf_spv_cursor cursor; /* ahead of the site, or of its merge instruction */
    sf_u32_vec values;           /* the constants and results that the site may use */
};

/* Operands that emit code or make a choice are computed first, in statements of their own. */
#define EMIT(edit, opcode, type, ...) sf_spv_emit((edit)->cursor, opcode, type, SF_SPV_OPERANDS(__VA_ARGS__))

/* site.c */

/* A random instruction of the module that passes the test, or NULL. */
struct sf_spv_inst *sf_spv_pick_inst(struct sf_spv_edit *edit,
                                     bool (*test)(const struct sf_spv_module *, const struct sf_spv_inst *));

/* Makes a random instruction that passes the test the site. */
bool sf_spv_pick_site(struct sf_spv_edit *edit, bool (*test)(const struct sf_spv_module *, const struct sf_spv_inst *));

/* Makes the site an instruction with an operand that could be any value of its type, and returns that operand. */
uint32_t *sf_spv_pick_free_operand(struct sf_spv_edit *edit);

/* Numbers, booleans and composites of them. */
bool sf_spv_is_plain_type(const struct sf_spv_module *module, uint32_t type);

/* A value of a plain type for the site: one that is there already, or a boundary constant. */
uint32_t sf_spv_pick_value(struct sf_spv_edit *edit, uint32_t type);
uint32_t sf_spv_pick_constant(struct sf_spv_edit *edit, uint32_t type);

/* Booleans that depend on run-time values where there are any. */
uint32_t sf_spv_emit_condition(struct sf_spv_edit *edit, uint32_t lanes);

/* A 32-bit unsigned integer below `limit`, likewise. */
uint32_t sf_spv_emit_index(struct sf_spv_edit *edit, uint32_t limit);

/* Each of these emits code that derives a new value of the same type from `value`, and returns it or 0. */
typedef uint32_t sf_spv_derivation(struct sf_spv_edit *edit, uint32_t value);

/* expressions.c */
sf_spv_derivation sf_spv_through_operation, sf_spv_through_constant_chain, sf_spv_through_select,
    sf_spv_through_conversion, sf_spv_through_element, sf_spv_through_shuffle, sf_spv_through_aggregate,
    sf_spv_through_variable, sf_spv_through_table, sf_spv_through_shading, sf_spv_through_spec_constant;
uint32_t sf_spv_declare_local(struct sf_spv_edit *edit, uint32_t type);

/* flow.c */
sf_spv_derivation sf_spv_through_selection, sf_spv_through_switch, sf_spv_through_loop, sf_spv_through_stored_loops,
    sf_spv_through_call;
bool sf_spv_is_store(const struct sf_spv_module *module, const struct sf_spv_inst *inst);
bool sf_spv_guard_store(struct sf_spv_edit *edit);
bool sf_spv_add_early_exit(struct sf_spv_edit *edit);
bool sf_spv_swap_branch_targets(struct sf_spv_edit *edit);
bool sf_spv_reorder_blocks(struct sf_spv_edit *edit);
bool sf_spv_change_control_hint(struct sf_spv_edit *edit);

/* guest.c */
sf_spv_derivation sf_spv_through_guest;

/* in_place.c */
bool sf_spv_swap_operation(struct sf_spv_edit *edit);
bool sf_spv_replace_operand(struct sf_spv_edit *edit);
bool sf_spv_change_element_index(struct sf_spv_edit *edit);
bool sf_spv_drop_or_repeat_store(struct sf_spv_edit *edit);
bool sf_spv_annotate_result(struct sf_spv_edit *edit);

/* crossover.c: grafts an expression of the donor onto an operand. */
bool sf_spv_graft(struct sf_spv_edit *edit, struct sf_spv_module *donor);

/* near_miss.c */
bool sf_spv_near_miss(struct sf_spv_edit *edit);

/* operations.c: the instructions that have a signature, core or GLSL.std.450. */
struct sf_spv_operation {
    uint32_t number;
    bool is_glsl;
};

/* False for an instruction that has no signature. */
bool sf_spv_operation_of(const struct sf_spv_module *module, const struct sf_spv_inst *inst,
                         struct sf_spv_operation *operation);

/* A random operation that gives `result_type` from operands of the same types as these values, and works in any stage
 * with no further capability. */
bool sf_spv_pick_operation(struct sf_spv_edit *edit, uint32_t result_type, const uint32_t *values, uint32_t count,
                           struct sf_spv_operation *operation);
uint32_t sf_spv_emit_operation(struct sf_spv_edit *edit, struct sf_spv_operation operation, uint32_t type,
                               const uint32_t *values, uint32_t count);

#endif
