/* What the subjects that are command-line tools share. */
#ifndef SF_ORACLES_TOOL_H
#define SF_ORACLES_TOOL_H

#include "fuzzers/oracles/subject.h"

/* Splits a custom subject's command, and checks that it can run and names {in}, and {out} if that is wanted. */
const char *sf_tool_open_custom(struct sf_subject *subject, bool needs_output, sf_string_vec *words);

/* Finds a preset's program and sets the subject's version from the first line that it prints for `version_flag`. */
const char *sf_tool_open_preset(struct sf_subject *subject, const char *version_flag, const char *package);

/* Everything that a program prints for one flag. */
const char *sf_tool_ask(struct sf_subject *subject, const char *program, const char *flag);

struct sf_tool_run {
    bool ended_cleanly; /* otherwise the outcome has a crash, a hang or an error */
    int status;
    const char *message;    /* the first line that it printed */
    struct sf_bytes output; /* the file {out}, if it exited with 0; `data` is NULL when there is none */
};

/* Runs the words with {in} and {out} replaced by scratch files, and adds them to the outcome's commands. */
struct sf_tool_run sf_tool_run(struct sf_subject *subject, struct sf_arena *arena, const sf_string_vec *words,
                               struct sf_bytes input, struct sf_outcome *outcome);

/* `text` with each {in} and {out} replaced. */
const char *sf_fill_in_files(struct sf_arena *arena, const char *text, const char *in, const char *out);

/* `program`, then spirv-val's flags for the options, then {in}. */
sf_string_vec sf_spirv_val_words(struct sf_arena *arena, const char *program, const struct sf_options *options);

/* Whether SPIRV-Tools said that it does not know a word of the grammar, which older versions do for valid modules. */
bool sf_is_unknown_to_spirv_tools(const char *message);

#endif
