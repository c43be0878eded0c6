/* A fuzz target is one file in fuzzers/targets/ that defines `sf_fuzz_target`, and takes its name from that file. Those
 * in fuzzers/targets/spirv_tools/ are also linked with libSPIRV-Tools and with the C++ files of that folder. */
#ifndef SF_TARGETS_TARGET_H
#define SF_TARGETS_TARGET_H

#include "core/formats.h"
#include "fuzzers/registry.h"

/* Decides a target's seeds, its dictionary, and how libFuzzer mutates for it. */
enum sf_target_input {
    SF_TARGET_TAKES_PROGRAM, /* the bytes of a program */
    SF_TARGET_TAKES_TEXT,    /* a program's text form */
    SF_TARGET_TAKES_CHOICES  /* bytes that drive a generator */
};

struct sf_target {
    enum sf_target_input input;
    const struct sf_format *format; /* NULL for every format */

    /* The input is aligned, and has no terminator. The arena is new for each input. */
    void (*run)(struct sf_arena *arena, struct sf_bytes input);

    const char *seed_folder; /* within the corpus, for text that is of none of the formats; or NULL */
};

extern const struct sf_target sf_fuzz_target;

/* Ends the run as a crash. ClusterFuzz and `shadefray reduce` tell failures apart by `id`, so it must not depend on the
 * input beyond the kind of fault, and never changes: "spirv.round-trip". */
_Noreturn void sf_target_fail(const char *id, const char *format, ...) SF_PRINTF(2, 3);

/* Says which program the input stands for, so that `shadefray repro` can write it out. The last call counts. */
void sf_target_show(struct sf_program program);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
