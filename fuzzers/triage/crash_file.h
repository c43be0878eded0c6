/* The files that ClusterFuzz, libFuzzer and AFL++ leave when one of our fuzz targets fails. One exposes a fault in the
 * very readers and checkers that this program is made of, so they only ever see it in a child process. */
#ifndef SF_TRIAGE_CRASH_FILE_H
#define SF_TRIAGE_CRASH_FILE_H

#include "fuzzers/triage/replay.h"

struct sf_crash_file {
    struct sf_arena *arena;
    const struct sf_options *options;
    struct sf_replay replay;
    struct sf_bytes input;
    struct sf_replayed replayed;

    /* While reducing. */
    const char *destination; /* gets each smaller input; or NULL */
    double deadline;         /* 0 for none */
    size_t program_size;     /* of the best input so far */
    const char *error;
};

/* Whether the file is named as the engines name theirs. */
bool sf_is_crash_file_name(const char *path);

/* Tries each target until one fails. Leaves the replay's target NULL when there were several and none did. Returns an
 * error message, or NULL. */
const char *sf_crash_file_replay(struct sf_crash_file *crash, const sf_string_vec *targets);

/* Text that is no program stays as it is, with escapes for what a terminal could not show. */
struct sf_bytes sf_crash_file_program(struct sf_crash_file *crash);

struct sf_bytes sf_crash_file_reduce(struct sf_crash_file *crash);

#endif
