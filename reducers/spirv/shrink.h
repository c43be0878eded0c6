/* What the SPIR-V passes share. A pass only says what should go and what stands in for it; afterwards the module is
 * mended so that nothing refers to what went, and swept of what became unused. Until then every instruction stays in
 * place, so a pass meets the same sites whatever it is granted. Only one pass adds an OpUndef. */
#ifndef SF_REDUCERS_SPIRV_SHRINK_H
#define SF_REDUCERS_SPIRV_SHRINK_H

#include "core/spirv/declare.h"
#include "core/spirv/uses.h"
#include "reducers/pass.h"

/* How much goes along with an edit. A failure may need dead code or an unused declaration, so passes come in several
 * strengths, and what was unused before an edit is never swept by it. */
enum sf_sweep {
    SF_SWEEP_NOTHING,
    SF_SWEEP_DECLARATIONS, /* and instructions that only give a pointer or a handle */
    SF_SWEEP_CODE          /* also instructions and functions that no effect depends on any more */
};

/* Bits of sf_spv_inst.mark. */
enum {
    SF_MARK_DOOMED = 1 << 0,
    SF_MARK_UNUSED = 1 << 1, /* before the edit: only names, decorations and interface lists referred to it */
    SF_MARK_DEAD = 1 << 2,   /* before the edit: code that no effect depended on */
    SF_MARK_DATA = 1 << 3,   /* a type that has constants */
    SF_MARK_REACHED = 1 << 4
};

struct sf_shrink {
    struct sf_edit *edit;
    struct sf_arena *arena;
    struct sf_spv_module *module;
    unsigned variant; /* of the pass */
    bool blind;       /* the validator may miss an error that an edit brings */
    struct sf_map replacements, site_keys;
};

typedef void sf_shrink_step(struct sf_shrink *shrink);
typedef SF_VEC(struct sf_spv_inst *) sf_inst_vec;

/* shrink.c */

/* Offers a site. `detail` tells the sites of one instruction apart. */
bool sf_shrink_take(struct sf_shrink *shrink, const struct sf_spv_inst *inst, uint32_t detail);

/* Its uses get a zero where the type has one; otherwise its users go too. A function goes with its body. */
void sf_shrink_remove(struct sf_spv_inst *inst);
void sf_shrink_replace(struct sf_shrink *shrink, struct sf_spv_inst *inst, uint32_t replacement);
uint32_t sf_shrink_resolve(const struct sf_shrink *shrink, uint32_t id);

/* 0 when the type has no such constant. */
uint32_t sf_shrink_zero(struct sf_shrink *shrink, uint32_t type);
uint32_t sf_shrink_one(struct sf_shrink *shrink, uint32_t type);
uint64_t sf_shrink_bits_of_one(struct sf_spv_shape shape);

/* A new variable that `user`, an instruction in a function, can use; 0 when there cannot be one. */
uint32_t sf_shrink_variable(struct sf_shrink *shrink, uint32_t pointer_type, struct sf_spv_inst *user);

/* The label or the OpFunction that an instruction follows, or NULL. */
struct sf_spv_inst *sf_shrink_enclosing(struct sf_spv_inst *inst, uint32_t opcode);

/* What follows the variables of a function's first block; NULL when it has no block. */
struct sf_spv_inst *sf_shrink_start_of_code(struct sf_spv_inst *function);

/* The first operand of an OpEntryPoint's interface list. */
uint32_t sf_shrink_interface_start(const struct sf_spv_inst *entry_point);

void sf_shrink_mend(struct sf_shrink *shrink);

static inline bool sf_shrink_doomed(const struct sf_spv_inst *inst)
{
    return inst && (inst->mark & SF_MARK_DOOMED);
}

static inline bool sf_shrink_is_data(const struct sf_shrink *shrink, uint32_t type)
{
    const struct sf_spv_inst *inst = sf_spv_def(shrink->module, type);

    return inst && (inst->mark & SF_MARK_DATA);
}

/* sweep.c */

enum sf_role {
    SF_ROLE_STRUCTURE,   /* functions, parameters, labels, merges and terminators */
    SF_ROLE_VALUE,       /* does nothing but give a result */
    SF_ROLE_LOCAL_STORE, /* matters only if its Function or Private variable is read */
    SF_ROLE_EFFECT
};

enum sf_role sf_shrink_role(const struct sf_shrink *shrink, const struct sf_spv_inst *inst);

/* The variable that a pointer leads into, or NULL. */
struct sf_spv_inst *sf_shrink_base_variable(const struct sf_shrink *shrink, uint32_t pointer);

/* Whether the instruction is only about its first operand, and goes when that goes. */
bool sf_shrink_describes(const struct sf_spv_inst *inst);

/* Sets the marks that describe the module before the edit. */
void sf_shrink_survey(struct sf_shrink *shrink);
void sf_shrink_sweep(struct sf_shrink *shrink, enum sf_sweep sweep);

/* mend_flow.c: after branches changed, removes the blocks that were cut off, and repairs phis, uses that their
 * definition no longer dominates, and the order of blocks. */
void sf_shrink_mend_flow(struct sf_shrink *shrink, struct sf_spv_inst *function);
void sf_shrink_remove_block(struct sf_spv_inst *label);

/* measure.c */
uint64_t sf_shrink_weigh(struct sf_arena *arena, struct sf_bytes program);
uint64_t sf_shrink_fingerprint(struct sf_arena *arena, struct sf_bytes program);

/* Per instruction, a hash of its opcode, its literals, and the types of its result and operands. */
const uint64_t *sf_shrink_outlines(const struct sf_shrink *shrink, const sf_inst_vec *insts);

/* values.c */
bool sf_shrink_is_handle(const struct sf_shrink *shrink, uint32_t type);

enum { SF_OUTER_EFFECTS = 1, SF_LOCAL_STORES = 2, SF_LIVE_VALUES = 4, SF_DEAD_CODE = 8 };
sf_shrink_step sf_shrink_remove_code; /* the variant is a union of the above */
sf_shrink_step sf_shrink_remove_variables, sf_shrink_fix_conditions, sf_shrink_values_to_one, sf_shrink_forward_stores,
    sf_shrink_values_to_earlier, sf_shrink_values_to_variables, sf_shrink_undefine_handles;
sf_shrink_step sf_shrink_values_to_operands; /* the variant says which of those that fit */

/* flow.c */
sf_shrink_step sf_shrink_skip_constructs, sf_shrink_flatten_constructs, sf_shrink_remove_cases, sf_shrink_remove_blocks,
    sf_shrink_plain_returns;
sf_shrink_step sf_shrink_fold_branches; /* the variant says which target stays */
sf_shrink_step sf_shrink_merge_blocks;  /* variant 1 also takes blocks that a merge instruction names */

/* functions.c */
sf_shrink_step sf_shrink_remove_functions, sf_shrink_remove_parameters, sf_shrink_remove_results,
    sf_shrink_adopt_functions, sf_shrink_pass_handles, sf_shrink_make_library;
sf_shrink_step sf_shrink_inline_calls; /* variant 1 copies functions that have several calls */

/* types.c */
sf_shrink_step sf_shrink_remove_members, sf_shrink_unwrap_types, sf_shrink_merge_types;

/* constants.c */
sf_shrink_step sf_shrink_plain_constants, sf_shrink_fold_arithmetic, sf_shrink_null_composites;
sf_shrink_step sf_shrink_merge_globals;   /* variant 0 offers the first of the type, and variant 1 others */
sf_shrink_step sf_shrink_small_constants; /* the variant is the value, 0 or 1 */

/* declarations.c */
sf_shrink_step sf_shrink_strip_debug; /* variant 1 offers whole kinds of it */
sf_shrink_step sf_shrink_remove_entry_points, sf_shrink_remove_unused, sf_shrink_remove_settings,
    sf_shrink_weaken_settings, sf_shrink_one_invocation, sf_shrink_plain_stage, sf_shrink_remove_operands,
    sf_shrink_remove_mask_bits, sf_shrink_anonymise, sf_shrink_compact_ids;

/* raw.c: for invalid modules. */
sf_shrink_step sf_shrink_remove_globals, sf_shrink_cut_instructions, sf_shrink_cut_operands;
struct sf_bytes sf_shrink_cut_words(struct sf_edit *edit);

#endif
