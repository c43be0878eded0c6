#include "fuzzers/system/clock.h"

#include <signal.h>
#include <stddef.h>
#include <time.h>

static volatile sig_atomic_t interruption;

static double seconds_on(clockid_t clock)
{
    struct timespec time;

    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

double sf_now(void)
{
    return seconds_on(CLOCK_MONOTONIC);
}

double sf_cpu_seconds(void)
{
    return seconds_on(CLOCK_PROCESS_CPUTIME_ID);
}

static void note_interruption(int signal_number)
{
    interruption = signal_number;
}

void sf_catch_interrupts(void)
{
    struct sigaction action = {.sa_handler = note_interruption, .sa_flags = SA_RESTART}, hang_up;

    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    /* Under nohup it stays ignored. */
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &action, NULL);
}

int sf_interrupted(void)
{
    return interruption;
}
