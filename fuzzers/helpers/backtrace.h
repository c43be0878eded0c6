#ifndef SF_HELPERS_BACKTRACE_H
#define SF_HELPERS_BACKTRACE_H

/* Starts each line that backtrace.so prints: "MODULE+FUNCTION (+WITHIN) START ADDRESS PATH". The first two numbers are
 * offsets; the other two are the function's start and the place itself, as the module's file counts addresses. */
#define SF_FRAME_PREFIX "shadefray-frame: "

#endif
