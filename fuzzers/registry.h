/* Each format's generator and mutator, and mutation to a purpose. */
#ifndef SF_REGISTRY_H
#define SF_REGISTRY_H

#include "fuzzers/generate/generator.h"
#include "fuzzers/mutate/mutator.h"

/* NULL when the format has none. */
const struct sf_generator *sf_generator_for(const struct sf_format *format);
const struct sf_mutator *sf_mutator_for(const struct sf_format *format);

/* The bit for sf_generate_request's `without`; 0 when there is no such feature. */
sf_feature_set sf_feature_bit(const struct sf_generator *generator, const char *name);

/* Some rule that the generator can break under these options, or NULL. */
const struct sf_rule *sf_choose_fault(const struct sf_generator *generator, struct sf_choices *choices,
                                      const struct sf_options *options);

/* A mutant that differs from the program, from a mix of the kinds of mutation. With `keep_valid` it is checked, and its
 * verdict is no worse than `verdict`, the program's own. Empty when several attempts gave none. */
struct sf_bytes sf_mutant_of(struct sf_arena *arena, struct sf_choices *choices, struct sf_program program,
                             enum sf_verdict verdict, struct sf_bytes donor, const struct sf_options *options,
                             bool keep_valid);

#endif
