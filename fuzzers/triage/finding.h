/* A finding: one defect, as a folder that can travel between people. docs/findings.md describes the format. */
#ifndef SF_TRIAGE_FINDING_H
#define SF_TRIAGE_FINDING_H

#include "fuzzers/triage/reproducer.h"

enum { SF_FINDING_FORMAT = 1 };

struct sf_finding {
    const char *folder; /* once it is stored */
    const char *file;   /* of the reduced case, in one that was read */
    const char *signature;
    const char *released_signature; /* what release 0.1.0 would have called it */
    const char *title, *part;       /* see struct sf_diagnosis */
    sf_string_vec needs;
    const char *compiler;                /* NULL in a finding of release 0.1.0 */
    const char *baseline_version;        /* of a build that gets it right, or NULL */
    const char *inherited_from;          /* a compiler that a driver may embed, and that fails too; or NULL */
    const char *usual_knob;              /* the subject's; not set in one that was read */
    bool is_usual;                       /* it shows under the options that most users run */
    struct sf_standalone standalone;     /* for a driver; not set in one that was read */
    struct sf_alternatives alternatives; /* not set in one that was read */
    const char *subject_option, *subject_value, *tool_version;
    double timeout;
    struct sf_trial trial;     /* of the reduced case */
    struct sf_outcome outcome; /* likewise; one that was read has its failure, cause, summary and commands */
    struct sf_bytes original;  /* not set in one that was read */
    sf_string_vec shape;       /* what `released_signature` holds of wrong code */
    sf_string_vec found_with;  /* the passes that first showed it */
    uint64_t seed, program_index, hits;
    int64_t found_at; /* Unix time */
    uint32_t original_size, reduced_size;
    bool fully_reduced;
    bool is_confirmed; /* only for a case in the backlog: as it stands, it has failed with the whole time limit */
};

typedef SF_VEC(struct sf_finding) sf_finding_vec;

/* These return an error message, or NULL. */

/* The folder appears whole or not at all. If it is there already, that counts as a hit on it. */
const char *sf_finding_store(struct sf_arena *arena, const char *campaign_folder, struct sf_finding *finding);

/* Writes the files straight into a folder of the user's choice, the record last. */
const char *sf_finding_write(struct sf_arena *arena, const char *folder, const struct sf_finding *finding);

/* `path` is the folder or its finding.json. */
const char *sf_finding_read(struct sf_arena *arena, const char *path, struct sf_finding *finding);
const char *sf_finding_add_hits(struct sf_arena *arena, const char *folder, uint64_t hits);

/* Gives a stored finding a case of the same signature, if that is smaller. Its hits and the user's files stay. */
const char *sf_finding_improve(struct sf_arena *arena, const char *folder, struct sf_finding smaller);

/* Appends the folder of each finding in or below the path, but not those of refusals. */
const char *sf_findings_below(struct sf_arena *arena, const char *path, sf_string_vec *folders);

/* The findings of a campaign's folder. One that cannot be read is left out, with a message in `problems`. */
sf_finding_vec sf_findings_read(struct sf_arena *arena, const char *folder, sf_string_vec *problems);

/* A refusal of a valid program is stored like a finding, but is none, so it lies in a folder of its own. */
#define SF_REFUSALS_FOLDER "refusals"
sf_finding_vec sf_refusals_read(struct sf_arena *arena, const char *campaign_folder, sf_string_vec *problems);

bool sf_is_finding(struct sf_arena *arena, const char *path);

bool sf_finding_is_of(const struct sf_finding *finding, const struct sf_subject *subject);

/* Returns the path of the case before reduction, or NULL when the folder has none. */
const char *sf_finding_read_original(struct sf_arena *arena, const struct sf_finding *finding,
                                     struct sf_program *program);

/* NULL when there is none. */
struct sf_finding *sf_finding_named(const sf_finding_vec *findings, const char *signature);

/* record.c: finding.json alone, without the programs. Both return an error message, or NULL. */

#define SF_PARTNER_STEM "partner"
const char *sf_record_write(struct sf_arena *arena, const char *path, const struct sf_finding *finding);
/* Set the finding's `folder` first. */
const char *sf_record_read(struct sf_arena *arena, const char *path, struct sf_finding *finding);

/* markdown.c */

/* The shell line that makes the binary `out` of SPIR-V assembly; empty for another format. */
const char *sf_assembling_command(struct sf_arena *arena, const char *path, struct sf_program program, const char *out);

/* Shell lines that show the failure, from within the finding's folder. */
const char *sf_finding_commands(struct sf_arena *arena, const struct sf_finding *finding);

/* report.md, for the compiler's bug tracker. */
struct sf_bytes sf_finding_markdown(struct sf_arena *arena, const struct sf_finding *finding);

#endif
