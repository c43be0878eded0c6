/* What we know of spirv-opt's passes, for the command and for the library alike. */
#ifndef SF_SUBJECTS_SPIRV_OPT_PASSES_H
#define SF_SUBJECTS_SPIRV_OPT_PASSES_H

#include "core/base/choices.h"
#include "core/base/vec.h"

/* The flags, each repeated by its weight, that a --help text offers; all that we know when `help` is NULL. */
sf_string_vec sf_spirv_opt_offered(struct sf_arena *arena, const char *help);

/* -O, -Os, a single pass or a short sequence. */
sf_string_vec sf_spirv_opt_draw(struct sf_arena *arena, struct sf_choices *choices, const sf_string_vec *offered);

/* Completes drawn flags that need an argument about the module, and drops those whose preconditions it does not meet.
 */
void sf_spirv_opt_fit(struct sf_arena *arena, struct sf_choices *choices, struct sf_bytes binary, sf_string_vec *flags);

/* Sets empty flags to the `index`th of those offered, fitted to the module. False when it does not. */
bool sf_spirv_opt_survey(struct sf_arena *arena, const sf_string_vec *offered, uint32_t index, struct sf_bytes binary,
                         sf_string_vec *flags);

/* Appends the flag, or for --legalize-hlsl its main passes, which no version lists. */
void sf_spirv_opt_expand(struct sf_arena *arena, const char *flag, sf_string_vec *flags);

/* Whether they take a module that is valid only under --before-hlsl-legalization. */
bool sf_spirv_opt_legalizes(const sf_string_vec *flags);

/* spirv-val sees a fault that depends on specialization constants only after these. */
sf_string_vec sf_spirv_opt_freezing(struct sf_arena *arena);

bool sf_spirv_opt_knows(const char *flag);

/* False when one of them changes results or the interface on purpose. */
bool sf_spirv_opt_keeps_meaning(const sf_string_vec *flags);

#endif
