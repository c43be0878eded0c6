/* How and where another program died. */
#ifndef SF_SYSTEM_STACKS_H
#define SF_SYSTEM_STACKS_H

#include "fuzzers/system/backtrace.h"
#include "fuzzers/system/process.h"

/* Makes the command print its stack when it dies of a signal, if the preloaded helper was built. */
void sf_preload_backtrace(struct sf_arena *arena, struct sf_command *command);

struct sf_frame {
    const char *label;          /* "libfoo.so+0x1f0" for its function, or the name that a sanitizer gave */
    const char *path;           /* of the module, for a frame of our helper's; else NULL */
    uint64_t start, address;    /* of the function and of the place, in that file */
    const char *symbol, *place; /* where known: demangled, and "FILE:LINE" */
};

typedef SF_VEC(struct sf_frame) sf_frame_vec;

/* The frames that the helper or a sanitizer printed, from the top, without those of the runtime libraries. */
sf_frame_vec sf_stack_in(struct sf_arena *arena, struct sf_bytes log);

/* "SIGSEGV", also from behind a wrapper script; "a panic"; "a sanitizer report". NULL for an ordinary exit, and for a
 * process that we ended. */
const char *sf_manner_of_death(struct sf_arena *arena, const struct sf_process_result *result);

#endif
