/* An executor runs one program on launches: the interpreter, a Vulkan device or the emulator. The judge knows them only
 * by this. */
#ifndef SF_EXECUTE_EXECUTOR_H
#define SF_EXECUTE_EXECUTOR_H

#include "core/exec/execution.h"
#include "fuzzers/system/process.h"

enum sf_attempt_status {
    SF_ATTEMPT_DONE,
    SF_ATTEMPT_WITHHELD,   /* we never handed it the program */
    SF_ATTEMPT_REFUSED,    /* it declined cleanly */
    SF_ATTEMPT_DIED,       /* it crashed, or passed a limit */
    SF_ATTEMPT_UNAVAILABLE /* there is no such tool or device, or we were interrupted */
};

/* What came of asking a compiler or a device for something. */
struct sf_attempt {
    enum sf_attempt_status status;
    const char *message;             /* why, on one line, unless it is done */
    struct sf_process_result ending; /* of a process that died */
    struct sf_bytes log;             /* what it printed meanwhile */
    const char *last_words;          /* a check of its own that it died of, which says more than its stack; or NULL */
};

enum { SF_LARGEST_BATCH = 16 };

struct sf_reference;

struct sf_executor {
    /* Runs each result's launch in place. The launches of one call differ only in what their buffers hold. With none,
     * a device still builds its pipeline. Only an executor that tracks promises heeds `options`. */
    struct sf_attempt (*run)(const struct sf_executor *executor, struct sf_arena *arena, struct sf_result *results,
                             uint32_t count, const struct sf_exec_options *options);
    const void *program;
    uint32_t batch;                       /* how many launches are worth one call */
    uint32_t loop_limit;                  /* it is not trusted with runs of this many loop iterations; 0 for no limit */
    uint32_t subgroup_size;               /* when it fills subgroups of this size in order; otherwise 0 */
    const struct sf_reference *reference; /* when it is the interpreter, which tracks promises */
    bool is_emulator;                     /* it tracks promises too */
    /* Before the source runs, puts into the launch what a device settles for itself: addresses and the subgroup size.
     * Returns why it cannot run such a shader, or NULL. Without this, all but the interpreter run only compute. */
    const char *(*suit)(const struct sf_executor *executor, struct sf_arena *arena, const struct sf_reference *source,
                        struct sf_launch *launch);
    /* Says what last wrote a byte of a buffer in the run on these inputs. May be NULL. */
    const char *(*find_store)(const struct sf_executor *executor, struct sf_arena *arena,
                              const struct sf_launch *inputs, const struct sf_exec_options *options,
                              const struct sf_buffer *buffer, uint32_t offset);
};

#endif
