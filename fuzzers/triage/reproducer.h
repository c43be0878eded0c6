/* A driver's failure in forms that its maintainers can run without shadefray. */
#ifndef SF_TRIAGE_REPRODUCER_H
#define SF_TRIAGE_REPRODUCER_H

#include "core/spirv/reflect.h"
#include "fuzzers/triage/case.h"

#define SF_PROGRAM_FILE "reproducer.c"
#define SF_SCRIPT_FILE "reproducer.amber"

/* Of each pair, one is set. */
struct sf_standalone {
    const char *program, *why_no_program; /* C that needs only Vulkan, and exits with 1 on a wrong result */
    const char *script, *why_no_script;   /* Amber */
    const char *commands;                 /* that build and run the program; NULL without one */
};

struct sf_standalone sf_standalone_of(struct sf_arena *arena, const struct sf_case *failing);

/* The rest is for reproducer.c and amber.c. */

struct sf_wrong_word {
    uint32_t buffer, word; /* indexes into the launch */
    uint32_t value, mask;  /* what is right, in the bits that are promised */
};

/* A compute pipeline. Where there is a launch, its descriptors are all buffers. */
struct sf_dispatch {
    struct sf_program program;
    struct sf_spv_reflection reflection;
    const char *entry_point;
    const struct sf_launch *launch;   /* NULL where building the pipeline is all */
    const struct sf_launch *settings; /* the specializations; never NULL */
    SF_VEC(struct sf_wrong_word) wrong_words;
};

/* Sets `script` or `why_no_script`. */
void sf_write_amber(struct sf_arena *arena, const struct sf_dispatch *dispatch, struct sf_standalone *standalone);

#endif
