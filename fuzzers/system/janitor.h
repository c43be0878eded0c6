/* A small process that waits for this one and its forks to end, even by SIGKILL, and then cleans up after them. */
#ifndef SF_SYSTEM_JANITOR_H
#define SF_SYSTEM_JANITOR_H

#include <stdbool.h>
#include <sys/types.h>

void sf_janitor_watch_folder(const char *path);

/* A group that is still watched at the end is killed. */
void sf_janitor_watch_group(pid_t group, bool watch);

#endif
