/* Runs other programs: without a shell, within limits of time, memory and output, and in a session that never
 * outlives this program. The limits cover all that it starts. */
#ifndef SF_SYSTEM_PROCESS_H
#define SF_SYSTEM_PROCESS_H

#include <sys/types.h>

#include "fuzzers/system/words.h"

#define SF_DEFAULT_TIMEOUT 10.0

struct sf_command {
    sf_string_vec words;       /* the first is looked up on PATH */
    sf_string_vec environment; /* "NAME=value", added to ours or replacing it */
    double timeout;            /* in seconds; 0 for none */
    size_t memory_limit;       /* resident bytes; 0 for 2 GiB */
    int input;                 /* a descriptor, such as a socket, to be its standard input; 0 for /dev/null */
    const char *folder;        /* to run in; NULL for ours */
    bool makes_huge_files;     /* lifts the limit of 1 GiB on a file; its output still counts as its memory */

    /* When set, a fork of this process calls it and exits with its result. The first word then only names that. */
    int (*call)(const void *context);
    const void *context;
};

enum sf_ending {
    SF_EXITED,
    SF_SIGNALLED,
    SF_TIMED_OUT,
    SF_OVER_MEMORY,
    SF_NOT_RUN /* it could not start, or we were interrupted; `error` says which */
};

struct sf_process_result {
    enum sf_ending ending;
    int status;               /* the exit status or the signal */
    struct sf_bytes out, err; /* NUL-terminated */
    double cpu_seconds;
    const char *error;
};

struct sf_process_moment {
    double wall, cpu;
};

struct sf_process {
    pid_t pid;      /* 0 when it is not running */
    int out, err;   /* files that collect its output */
    double timeout; /* 0 for none */
    struct sf_process_moment started, last_progress;
    double last_look;
    size_t memory_limit;
    bool is_over_memory;
    const char *error;
};

struct sf_process_result sf_process_run(struct sf_arena *arena, const struct sf_command *command);

/* Adds one of our helper libraries to those that the command preloads. False when it was not built. */
bool sf_preload(struct sf_arena *arena, struct sf_command *command, const char *helper);

/* The two halves of sf_process_run(), for running several at once or talking to one. A failure to start leaves `error`
 * set, and shows in the result too. */
struct sf_process sf_process_start(struct sf_arena *arena, const struct sf_command *command);
struct sf_process_result sf_process_finish(struct sf_arena *arena, struct sf_process *process);

/* Starts the time limit anew, as for each request to a worker. A process that is working but short of a core gets
 * more time, so that a busy machine does not turn a slow run into a hang. */
void sf_process_set_timeout(struct sf_process *process, double seconds);

/* Waits until `descriptor` can be read. False when the process ended, passed its time or memory limit, or we were
 * interrupted: sf_process_finish() then tells which at once. */
bool sf_process_await(struct sf_process *process, int descriptor);

/* What a running process has written to `out` or `err` since the last call. */
struct sf_bytes sf_process_take_output(struct sf_arena *arena, int file);

void sf_process_kill(struct sf_process *process);

/* Whether a shell or `env` says that it could not start a program. */
static inline bool sf_could_not_start(const struct sf_process_result *result)
{
    return result->ending == SF_EXITED && (result->status == 126 || result->status == 127);
}

/* "SIGSEGV" */
const char *sf_signal_name(struct sf_arena *arena, int signal_number);

/* The path of a program on PATH, or NULL. */
const char *sf_find_program(struct sf_arena *arena, const char *name);

#endif
