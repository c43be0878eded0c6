/* What each format's mutator offers. */
#ifndef SF_MUTATE_MUTATOR_H
#define SF_MUTATE_MUTATOR_H

#include "core/base/choices.h"
#include "core/base/format.h"

enum sf_mutation {
    SF_MUTATE_KEEP_VALID, /* edits that are meant to leave a valid program valid */
    SF_MUTATE_NEAR_MISS,  /* a small edit with no such care, which usually breaks one rule */
    SF_MUTATE_CROSSOVER   /* brings in part of the donor, meaning to stay valid */
};

struct sf_mutate_request {
    const struct sf_options *options;
    enum sf_mutation kind;
    struct sf_bytes program, donor; /* any bytes at all */
};

struct sf_mutator {
    const struct sf_format *format;

    /* One attempt, not checked afterwards. The result is empty when the program offers nothing to edit. */
    struct sf_bytes (*mutate)(struct sf_arena *arena, struct sf_choices *choices,
                              const struct sf_mutate_request *request);
};

extern const struct sf_mutator sf_spirv_mutator, sf_ir_mutator, sf_nir_mutator, sf_gpu_mutator;

#endif
