/* What may be unusual about a SPIR-V case, for telling defects apart. */
#ifndef SF_TRIAGE_TRAITS_H
#define SF_TRIAGE_TRAITS_H

#include "core/spirv/module.h"

/* experiments.c. Each takes one trait out of a module, and leaves the rest as alike as it can. If the failure is then
 * gone, the defect needs that trait. The result may be invalid, and need not compute the same. */
void sf_spell_out_null_members(struct sf_spv_module *module);
void sf_spell_out_null_arrays(struct sf_spv_module *module);
void sf_spell_out_nulls(struct sf_spv_module *module);
void sf_fix_array_lengths(struct sf_spv_module *module);
void sf_zero_computed_constants(struct sf_spv_module *module);
void sf_make_integers_signed(struct sf_spv_module *module);
void sf_make_integers_unsigned(struct sf_spv_module *module);
void sf_widen_integers(struct sf_spv_module *module);
void sf_drop_control_hints(struct sf_spv_module *module);

/* source_traits.c */

struct sf_trait {
    const char *phrase;
    void (*remove)(struct sf_spv_module *module);
    bool only_results; /* it would merge too many ways to write something invalid */
};

/* The first of these that a translator's failure needs names the defect. A row of NULLs ends the table. */
extern const struct sf_trait sf_source_traits[];

/* operations.c */

/* The families of the operations that are likeliest to be at fault, sorted. `output` is what the compiler made of the
 * module, or NULL. `by_signedness` prefers those that read an integer with another sign than its type's. */
sf_string_vec sf_suspect_operations(const struct sf_spv_module *module, const struct sf_spv_module *output,
                                    bool by_signedness);

/* Whether the family is everyday integer arithmetic, or only carries a value. Nearly every case has some. */
bool sf_is_plain_operation(const char *family);

/* constructs.c */

/* Phrases for the module's control flow, sorted; none for straight code. `in_detail` tells kinds of loop apart. */
sf_string_vec sf_constructs_of(const struct sf_spv_module *module, bool in_detail);

/* Whether a valid module indexes a variable of its own by a computed value. */
bool sf_indexes_local_array(const struct sf_spv_module *module);

/* Whether any loop is marked Unroll. False for what is not SPIR-V. */
bool sf_asks_to_unroll(struct sf_arena *arena, struct sf_bytes program);

/* Whether blocks, merges, branches and calls are the same, whatever values they take. */
bool sf_same_control_flow(const struct sf_spv_module *first, const struct sf_spv_module *second);

#endif
