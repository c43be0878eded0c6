/* Turns a process that died or hung into an outcome whose cause names the defect rather than the input. */
#ifndef SF_ORACLES_CRASH_H
#define SF_ORACLES_CRASH_H

#include "fuzzers/oracles/subject.h"

/* Makes the command print its stack when it dies of a signal, if the preloaded helper was built. */
void sf_preload_backtrace(struct sf_arena *arena, struct sf_command *command);

/* Fills in a crash, a hang or an error, and returns true; returns false for an ordinary exit with any status. */
bool sf_judge_ending(struct sf_arena *arena, const char *tool, const struct sf_process_result *result,
                     struct sf_outcome *outcome);

/* The first line of a message, without the numbers, ids and quoted names that differ from input to input. */
const char *sf_message_shape(struct sf_arena *arena, const char *message);

#endif
