/* What each format's generator offers. */
#ifndef SF_GENERATE_GENERATOR_H
#define SF_GENERATE_GENERATOR_H

#include "core/base/choices.h"
#include "core/base/format.h"
#include "core/base/map.h"

/* Forms are numbered from here, so that one set can hold them with the indices of features. */
enum { SF_FIRST_FORM = 256 };

/* Bit i stands for a generator's features[i]. Never narrow one: SPIR-V has more than 64. Aligned as arenas are. */
__extension__ typedef unsigned __int128 sf_feature_set __attribute__((aligned(8)));

#define SF_FEATURE(index) ((sf_feature_set)1 << (index))

struct sf_generate_request {
    const struct sf_options *options;
    uint32_t size;                /* roughly how many instructions; 0 lets the generator choose */
    sf_feature_set without;       /* the features that are turned off */
    const struct sf_rule *fault;  /* the rule to break, one that `can_break` accepts; NULL for a valid program */
    const struct sf_map *avoided; /* a set of forms to do without where that is easy; or NULL */
    bool plain_names;             /* none that a source language reserves, such as `main` */
    sf_feature_set *drawn;        /* when not NULL, gets the features that the program may use */
};

struct sf_generator {
    const struct sf_format *format;
    const char *const *features;
    unsigned feature_count;

    /* Whether a program that breaks the rule exists under these options, and the generator can make it. */
    bool (*can_break)(const struct sf_rule *rule, const struct sf_options *options);

    /* Succeeds for every sequence of choices. The program is judged under the request's options. */
    struct sf_bytes (*generate)(struct sf_arena *arena, struct sf_choices *choices,
                                const struct sf_generate_request *request);

    /* A form is a kind of instruction, finer than a feature. Appends those of any program, each once. Both or neither
     * may be NULL. */
    void (*list_forms)(struct sf_arena *arena, struct sf_bytes program, sf_u32_vec *forms);
    const char *(*name_form)(struct sf_arena *arena, uint32_t form);
};

extern const struct sf_generator sf_spirv_generator, sf_ir_generator, sf_gpu_generator;

#endif
