/* How and where another program died. */
#ifndef SF_SYSTEM_STACKS_H
#define SF_SYSTEM_STACKS_H

#include "fuzzers/system/process.h"

/* Makes the command print its stack when it dies of a signal, if the preloaded helper was built. */
void sf_preload_backtrace(struct sf_arena *arena, struct sf_command *command);

/* The top frames that the helper or a sanitizer printed, without those of the runtime libraries. */
sf_string_vec sf_stack_in(struct sf_arena *arena, struct sf_bytes log, uint32_t most);

/* "SIGSEGV", also from behind a wrapper script; "a panic"; "a sanitizer report". NULL for an ordinary exit, and for a
 * process that we ended. */
const char *sf_manner_of_death(struct sf_arena *arena, const struct sf_process_result *result);

#endif
