/* The kinds of worker process. Each returns when its work is over. */
#ifndef SF_CAMPAIGN_WORKERS_H
#define SF_CAMPAIGN_WORKERS_H

#include "fuzzers/campaign/intake.h"

/* How long a worker waits before it tries again a tool that could not be run. */
enum { SF_RETRY_MS = 250 };

void sf_search(struct sf_intake *intake);
void sf_triage_failures(struct sf_intake *intake);
void sf_triage_hangs(struct sf_intake *intake);

#endif
