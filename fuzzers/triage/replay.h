/* Runs fuzz targets on the crash files that fuzzing engines leave. */
#ifndef SF_TRIAGE_REPLAY_H
#define SF_TRIAGE_REPLAY_H

#include "fuzzers/judge/judge.h"

/* Starts the line on which a target names the property that failed. ClusterFuzz groups crashes by the rest. */
#define SF_PROPERTY_PREFIX "ASSERTION FAILED: "

/* When this is set, a target writes the program that its input stands for to the file that it names. */
#define SF_SHOW_VARIABLE "SHADEFRAY_SHOW"

/* ClusterFuzz's limit for one input, in seconds. */
#define SF_REPLAY_TIMEOUT 25.0

struct sf_replay {
    const char *target; /* the path of a program that runs the file named by its argument */
    const char *folder; /* for scratch files */
    double timeout;
    bool quick; /* leaves stack frames as offsets, which is many times faster than naming them */
};

struct sf_replayed {
    struct sf_outcome outcome;
    struct sf_bytes program; /* what the input stands for; the input itself unless the target says otherwise */
};

struct sf_replayed sf_replay(struct sf_arena *arena, const struct sf_replay *replay, struct sf_bytes input);

/* The paths of the replay programs that were built. */
sf_string_vec sf_replay_targets(struct sf_arena *arena);

/* The one of `targets` that a crash file's name, its folders or AFL++'s notes beside it mention; or NULL. */
const char *sf_replay_infer_target(struct sf_arena *arena, const sf_string_vec *targets, const char *crash_path);

#endif
