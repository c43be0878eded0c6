#ifndef SF_HELPERS_BACKTRACE_H
#define SF_HELPERS_BACKTRACE_H

/* Starts each line that backtrace.so prints. Then come a module's name, the offset of a function in it and, after a
 * space, the offset within that function. */
#define SF_FRAME_PREFIX "shadefray-frame: "

#endif
