#ifndef SF_CAMPAIGN_HTML_H
#define SF_CAMPAIGN_HTML_H

#include "fuzzers/campaign/runs.h"
#include "fuzzers/triage/finding.h"

/* One self-contained page about a campaign, with no scripts. Sorts the findings and the runs by time. */
struct sf_bytes sf_campaign_html(struct sf_arena *arena, sf_finding_vec *findings, const sf_finding_vec *refusals,
                                 sf_run_vec *runs);

#endif
