#ifndef SF_SYSTEM_BACKTRACE_H
#define SF_SYSTEM_BACKTRACE_H

#include <stdbool.h>

/* Starts each line of a stack: "MODULE+FUNCTION (+WITHIN) START ADDRESS PATH". The first two numbers are
 * offsets; the other two are the function's start and the place itself, as the module's file counts addresses. */
#define SF_FRAME_PREFIX "shadefray-frame: "

/* From now on this process prints its stack when it dies of a signal. */
__attribute__((visibility("hidden"))) void sf_backtrace_on_crash(bool replaces_handlers);

#endif
