/* What the subjects that are command-line tools share. */
#ifndef SF_SUBJECTS_TOOL_H
#define SF_SUBJECTS_TOOL_H

#include "fuzzers/subjects/subject.h"

/* What to run for a program's name. With --tool, that is the tool itself for the preset's name, and for another name
 * the program beside it, if there is one. sf_tool_ask() and sf_tool_run() go through this. */
const char *sf_tool_path(const struct sf_subject *subject, struct sf_arena *arena, const char *name);

/* Finds a preset's program and sets the subject's version from the first line that it prints for `version_flag`. */
const char *sf_tool_open_preset(struct sf_subject *subject, const char *version_flag, const char *package);

const char *sf_tool_version(struct sf_subject *subject, const char *program, const char *version_flag);

/* Everything that a program prints for one flag. */
const char *sf_tool_ask(struct sf_subject *subject, const char *program, const char *flag);

/* How a tool's ending reads: any exit status but 0 is a refusal, unless it tells of a crash. */
struct sf_attempt sf_attempt_of(struct sf_arena *arena, struct sf_process_result result);

/* Runs the words with {in} and {out} replaced by scratch files. Sets the compilation's tool and attempt, and adds to
 * its commands. Returns the file {out}, whose `data` is NULL unless the tool succeeded and wrote it. A word
 * {mid}.EXTENSION is a file between two stages, and joins the compilation's texts. Presets go through a fork server. */
struct sf_bytes sf_tool_run(struct sf_subject *subject, struct sf_arena *arena, const sf_string_vec *words,
                            struct sf_program input, struct sf_compilation *compilation);

/* What {mid} stands for. */
#define SF_BETWEEN "between"

/* Other words with the same result, with which a fork server can leave out more than the start. */
struct sf_shortcut {
    sf_string_vec words;
    struct sf_fork_span span; /* its `last_file` is {out} */
};

/* Runs a further stage on the same files. `shortcut` may be NULL. */
struct sf_bytes sf_tool_continue(struct sf_subject *subject, struct sf_arena *arena, const sf_string_vec *words,
                                 const struct sf_shortcut *shortcut, struct sf_compilation *compilation);

#endif
