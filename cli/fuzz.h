/* What `repro` needs of a campaign. */
#ifndef SF_CLI_FUZZ_H
#define SF_CLI_FUZZ_H

#include "cli/cli.h"
#include "fuzzers/subjects/subject.h"

void cli_mention_backlog(const struct cli *cli, const char *backlog, const char *what_waits);

/* Triages all of the subject's cases in the folder's backlog. False when any case is left. */
bool cli_triage_backlog(const struct cli *cli, const char *campaign_folder, const struct sf_subject *subject);

#endif
