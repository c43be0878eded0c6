#include "fuzzers/system/session.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void for_members(pid_t leader, void (*visit)(pid_t member, void *context), void *context)
{
    DIR *processes = opendir("/proc");

    for (const struct dirent *entry; processes && (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);

        if (pid > 0 && getsid(pid) == leader)
            visit(pid, context);
    }
    if (processes)
        closedir(processes);
}

static void add_usage(pid_t member, void *total)
{
    /* As proc(5) numbers the fields. The four times include those of children that have ended. */
    enum { STATE = 3, FIRST_TIME = 14, LAST_TIME = 17, RESIDENT_PAGES = 24 };
    struct sf_usage *usage = total;
    char line[1024];

    snprintf(line, sizeof line, "/proc/%ld/stat", (long)member);

    FILE *file = fopen(line, "re");
    /* The name before it may hold any character. */
    const char *field = file && fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;

    for (int number = STATE; field && number <= RESIDENT_PAGES && (field = strchr(field + 1, ' ')); number++) {
        if (number >= FIRST_TIME && number <= LAST_TIME)
            usage->cpu_seconds += strtod(field, NULL) / (double)sysconf(_SC_CLK_TCK);
        if (number == RESIDENT_PAGES)
            usage->resident_bytes += strtoull(field, NULL, 10) * (size_t)getpagesize();
    }
    if (file)
        fclose(file);
}

struct sf_usage sf_session_usage(pid_t leader)
{
    struct sf_usage usage = {0};

    for_members(leader, add_usage, &usage);
    return usage;
}

static void kill_member(pid_t member, void *context)
{
    (void)context;
    kill(member, SIGKILL);
}

void sf_session_kill(pid_t leader)
{
    for_members(leader, kill_member, NULL);
}
