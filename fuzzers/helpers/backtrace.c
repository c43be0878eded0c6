/* Preloaded into a compiler under test, so that a crash shows its stack. */
#include "fuzzers/system/backtrace.h"

__attribute__((constructor)) static void start(void)
{
    /* A sanitizer's own handler says more. */
    sf_backtrace_on_crash(false);
}
