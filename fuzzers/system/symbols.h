/* Names for the frames of a stack, from binutils' addr2line. It starts a program for each module, so it is for triage
 * and not for each trial. */
#ifndef SF_SYSTEM_SYMBOLS_H
#define SF_SYSTEM_SYMBOLS_H

#include "fuzzers/system/stacks.h"

struct sf_named_stack {
    /* From the top, without parameters or templates, and without frames that only pass a call on: the standard
     * library's, and those that take a callback. A lambda counts as the function that holds it. The list ends at the
     * first frame that has no name. */
    sf_string_vec functions;
    const char *place; /* "FILE:LINE" of the first, or NULL */
    const char *log;   /* with names and places on its frames, and advice on each module that has none */
};

struct sf_named_stack sf_name_stack(struct sf_arena *arena, const char *log);

/* The name that `functions` would hold for a demangled symbol, or NULL. */
const char *sf_plain_function_name(struct sf_arena *arena, const char *symbol);

#endif
