/* The kinds of worker process. Each returns when its work is over. */
#ifndef SF_CAMPAIGN_WORKERS_H
#define SF_CAMPAIGN_WORKERS_H

#include <malloc.h>

#include "fuzzers/campaign/intake.h"

/* How long a worker waits before it tries again a tool that could not be run. */
enum { SF_RETRY_MS = 250 };

/* For an arena with a heap of its own. A process would otherwise keep what its heaviest program ever needed. */
static inline void sf_return_memory(struct sf_arena *scratch)
{
    sf_arena_reset(scratch);
    sf_heap_release(scratch->heap);
    malloc_trim(0);
}

void sf_search(struct sf_intake *intake);
void sf_triage_failures(struct sf_intake *intake);
void sf_triage_hangs(struct sf_intake *intake);

#endif
