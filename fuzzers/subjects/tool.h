/* What the subjects that are command-line tools share. */
#ifndef SF_SUBJECTS_TOOL_H
#define SF_SUBJECTS_TOOL_H

#include "fuzzers/subjects/subject.h"

/* What to run for a program's name. With --tool, that is the tool itself for the preset's name, and for another name
 * the program beside it, if there is one. sf_tool_ask() and sf_tool_run() go through this. */
const char *sf_tool_path(const struct sf_subject *subject, struct sf_arena *arena, const char *name);

/* Finds a preset's program and sets the subject's version from the first line that it prints for `version_flag`. */
const char *sf_tool_open_preset(struct sf_subject *subject, const char *version_flag, const char *package);

/* Everything that a program prints for one flag. */
const char *sf_tool_ask(struct sf_subject *subject, const char *program, const char *flag);

/* How a tool's ending reads: any exit status but 0 is a refusal, unless it tells of a crash. */
struct sf_attempt sf_attempt_of(struct sf_arena *arena, struct sf_process_result result);

/* Runs the words with {in} and {out} replaced by scratch files. Sets the compilation's tool and attempt, and adds to
 * its commands. Returns the file {out}, whose `data` is NULL unless the tool succeeded and wrote it. */
struct sf_bytes sf_tool_run(struct sf_subject *subject, struct sf_arena *arena, const sf_string_vec *words,
                            struct sf_program input, struct sf_compilation *compilation);

#endif
