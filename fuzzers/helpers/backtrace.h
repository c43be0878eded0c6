#ifndef SF_HELPERS_BACKTRACE_H
#define SF_HELPERS_BACKTRACE_H

/* Starts each line that backtrace.so prints. A module's name and an offset follow. */
#define SF_FRAME_PREFIX "shadefray-frame: "

#endif
