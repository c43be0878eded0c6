/* A finding: one defect, as a folder that can travel between people. docs/findings.md describes the format. */
#ifndef SF_TRIAGE_FINDING_H
#define SF_TRIAGE_FINDING_H

#include "fuzzers/judge/judge.h"

enum { SF_FINDING_FORMAT = 1 };

struct sf_finding {
    const char *folder; /* once it is stored */
    const char *file;   /* of the reduced case, in one that was read */
    const char *signature;
    const char *subject_option, *subject_value, *tool_version;
    double timeout;
    struct sf_trial trial;     /* of the reduced case */
    struct sf_outcome outcome; /* likewise; one that was read has its failure, cause, summary and commands */
    struct sf_bytes original;  /* not set in one that was read */
    sf_string_vec shape;       /* of the reduced case, when the outcome has no cause */
    sf_string_vec found_with;  /* the passes that first showed it */
    uint64_t seed, program_index, hits;
    int64_t found_at; /* Unix time */
    uint32_t original_size, reduced_size;
    bool fully_reduced;
};

typedef SF_VEC(struct sf_finding) sf_finding_vec;

/* These return an error message, or NULL. */

/* The folder appears whole or not at all. If it is there already, that counts as a hit on it. */
const char *sf_finding_store(struct sf_arena *arena, const char *campaign_folder, struct sf_finding *finding);

/* `path` is the folder or its finding.json. */
const char *sf_finding_read(struct sf_arena *arena, const char *path, struct sf_finding *finding);
const char *sf_finding_add_hits(struct sf_arena *arena, const char *folder, uint64_t hits);

/* Appends the findings of a campaign's folder that are not in `findings` yet. */
const char *sf_findings_read(struct sf_arena *arena, const char *campaign_folder, sf_finding_vec *findings);

/* A refusal of a valid program is stored like a finding, but is none, so it lies in a folder of its own. */
#define SF_REFUSALS_FOLDER "refusals"
const char *sf_refusals_read(struct sf_arena *arena, const char *campaign_folder, sf_finding_vec *refusals);

bool sf_is_finding(struct sf_arena *arena, const char *path);

/* NULL when there is none. */
struct sf_finding *sf_finding_named(const sf_finding_vec *findings, const char *signature);

/* One line for a list of findings. */
const char *sf_finding_title(struct sf_arena *arena, const struct sf_finding *finding);

/* report.md, for the compiler's bug tracker. */
struct sf_bytes sf_finding_markdown(struct sf_arena *arena, const struct sf_finding *finding);

#endif
