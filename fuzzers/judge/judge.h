/* The judge: the only copy of each check on a compiler's work. Campaigns, `repro`, `reduce` and the fuzz targets all
 * come through here. */
#ifndef SF_JUDGE_JUDGE_H
#define SF_JUDGE_JUDGE_H

#include "fuzzers/subjects/subject.h"

enum sf_failure {
    SF_FAILURE_NONE,
    SF_FAILURE_CRASH,
    SF_FAILURE_HANG,
    SF_FAILURE_INVALID_OUTPUT,
    SF_FAILURE_WRONG_CODE,
    SF_FAILURE_DISAGREEMENT,
    SF_FAILURE_RULE,
    SF_FAILURE_COUNT
};

/* Its strings and buffers are in the arena given to the judge. No string but `error` and `commands` is NULL. */
struct sf_outcome {
    enum sf_failure failure;
    const char *error;        /* the trial could not be run, so nothing is known */
    bool unsupported;         /* we never handed the program to the compiler */
    bool refused;             /* the compiler declined cleanly */
    bool compared;            /* a result or a verdict was compared with ours */
    uint32_t undecided;       /* launches on which the output promises less, with no run that shows it wrong */
    const char *not_compared; /* otherwise why not, as a phrase that many programs share */

    /* What stays the same while the case is reduced, with no ids or addresses that move: top stack frames, a rule id, a
     * message with its numbers removed. Empty when there is no such thing, as for a wrong value. */
    const char *cause;
    const char *released_cause; /* where the compiler's own words are the cause, what release 0.1.0 took for it */
    const char *summary;        /* one line for people */
    const char *log;            /* what the compiler printed */
    const char *commands;       /* shell lines that show it without shadefray, with {in} for the file */
    struct sf_bytes output;     /* the compiler's module, if it made any */
    sf_source_text_vec texts;   /* what passed between its stages */
    const struct sf_launch *inputs, *expected, *actual; /* for wrong code */
    enum sf_filling filling;                            /* under which `actual` came about */
};

/* Has the subject compile the trial's program, and judges what comes of it. */
struct sf_outcome sf_judge(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial);

/* The same for a module that some compiler has already made of it. */
struct sf_outcome sf_judge_pair(struct sf_arena *arena, const struct sf_trial *trial, struct sf_bytes compiled);

/* Fills in a crash, a hang, a refusal or an error. True when the attempt was done, and there is more to judge. */
bool sf_judge_attempt(struct sf_arena *arena, const char *tool, const struct sf_attempt *attempt,
                      struct sf_outcome *outcome);

#define SF_NO_OUTCOME ((struct sf_outcome){.cause = "", .summary = "", .log = "", .not_compared = ""})

/* Two refusals with the same message count too. */
bool sf_same_failure(const struct sf_outcome *first, const struct sf_outcome *second);

/* A failure's name, or "refusal". */
const char *sf_outcome_name(const struct sf_outcome *outcome);

/* "wrong-code" */
const char *sf_failure_name(enum sf_failure failure);

#endif
