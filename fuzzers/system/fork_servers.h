/* Runs a command without paying for its start each time: the program is started once with fork_server.so preloaded,
 * and each run is a copy of that process. Limits and results are those of sf_process_run(), which also serves for a
 * program that cannot be halted, such as a script or a static binary.
 *
 * A copy is not quite a fresh start (it keeps its addresses, for one), so confirm what matters with the plain command.
 */
#ifndef SF_SYSTEM_FORK_SERVERS_H
#define SF_SYSTEM_FORK_SERVERS_H

#include "fuzzers/system/process.h"

enum { SF_MOST_FORK_SERVERS = 8 };

/* Starts zeroed, and belongs to one process. */
struct sf_fork_servers {
    struct sf_fork_server {
        uint64_t key, last_use;
        struct sf_process process;
        int socket;
        uint32_t runs;
        bool never_serves;
    } servers[SF_MOST_FORK_SERVERS];
    uint64_t uses;
};

/* The part of a program's run that differs from one time to the next, for a program that spends long outside it. Files
 * are those that it opens with fopen() or a C++ stream. */
struct sf_fork_span {
    const char *first_file; /* nothing that it reads before this one may change between runs of the same words */
    /* It has succeeded once it closes the file, and failed once it prints the text. Tearing down what the server built
     * would copy every page of it. */
    const char *last_file, *last_text;
};

/* With no `span`, copies are made before main(), and one server takes any words for the same program. */
struct sf_process_result sf_fork_servers_run(struct sf_fork_servers *pool, struct sf_arena *arena,
                                             const struct sf_command *command, const struct sf_fork_span *span);

void sf_fork_servers_stop(struct sf_fork_servers *pool);

#endif
