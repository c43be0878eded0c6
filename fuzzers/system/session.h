/* A process that leads a session, together with all that it started. A wrapper script hides the compiler among its
 * children, and tools such as `timeout` give those a process group of their own. */
#ifndef SF_SYSTEM_SESSION_H
#define SF_SYSTEM_SESSION_H

#include <stddef.h>
#include <sys/types.h>

struct sf_usage {
    double cpu_seconds;
    size_t resident_bytes;
};

/* Both read all of /proc, so they are not for runs that end quickly. */
struct sf_usage sf_session_usage(pid_t leader);
void sf_session_kill(pid_t leader);

#endif
