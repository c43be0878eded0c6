/* Time, and the user's wish to stop. */
#ifndef SF_SYSTEM_CLOCK_H
#define SF_SYSTEM_CLOCK_H

/* Monotonic seconds. */
double sf_now(void);

/* This process's CPU seconds. */
double sf_cpu_seconds(void);

/* From now on SIGINT, SIGTERM and SIGHUP only set a flag, which also cuts short any wait for a child process. */
void sf_catch_interrupts(void);

/* The signal that came, or 0. */
int sf_interrupted(void);

#endif
