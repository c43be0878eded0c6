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

/* With no `file`, copies are made before main(), and one server takes any words for the same program. Otherwise they
 * are made when the program opens that file with fopen() or a C++ stream, which also saves all that it does before.
 * Nothing that it read before may then change between runs of the same words. */
struct sf_process_result sf_fork_servers_run(struct sf_fork_servers *pool, struct sf_arena *arena,
                                             const struct sf_command *command, const char *file);

void sf_fork_servers_stop(struct sf_fork_servers *pool);

#endif
