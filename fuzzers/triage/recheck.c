#include "fuzzers/triage/recheck.h"

#include "fuzzers/triage/diagnosis.h"

const char *sf_status_name(enum sf_status status)
{
    static const char *const names[SF_STATUS_COUNT] = {"fails", "changed", "fixed", "not-run"};

    return names[status];
}

static enum sf_status status_of(const struct sf_outcome *then, const struct sf_outcome *now)
{
    /* The end of a crash or a hang shows by itself. That of a wrong result shows only in a right one. */
    bool needs_comparing = then->failure == SF_FAILURE_WRONG_CODE || then->failure == SF_FAILURE_DISAGREEMENT;
    bool needs_output = then->failure == SF_FAILURE_INVALID_OUTPUT || then->failure == SF_FAILURE_RULE;

    if (now->failure || (now->refused && then->refused))
        return now->failure == then->failure ? SF_STILL_FAILS : SF_CHANGED;
    if (now->error || now->unsupported || (needs_comparing && !now->compared) || (needs_output && now->refused))
        return SF_NOT_REPLAYED;
    return SF_FIXED;
}

struct sf_recheck sf_recheck(struct sf_subject *subject, struct sf_arena *arena, const struct sf_finding *finding,
                             struct sf_trial trial)
{
    struct sf_recheck recheck = {.replayed = sf_case_survey(subject, arena, trial), .file = finding->file};
    const char *original = NULL;

    recheck.status = status_of(&finding->outcome, &recheck.replayed.outcome);
    /* A fix may cover the reduced case and miss its cause. */
    if (recheck.status != SF_STILL_FAILS && !recheck.replayed.outcome.error)
        original = sf_finding_read_original(arena, finding, &trial.program);
    if (original) {
        trial.inputs = NULL;

        struct sf_case whole = sf_case_survey(subject, arena, trial);
        enum sf_status status = status_of(&finding->outcome, &whole.outcome);

        if (status == SF_STILL_FAILS || (status == SF_CHANGED && recheck.status != SF_CHANGED))
            recheck = (struct sf_recheck){status, whole, original};
    }
    if (recheck.status == SF_STILL_FAILS || recheck.status == SF_CHANGED) {
        struct sf_diagnosis diagnosis =
            sf_diagnose(arena, &recheck.replayed, finding->fully_reduced && recheck.file != original);

        recheck.signature = diagnosis.signature;
        recheck.title = diagnosis.title;
    }
    return recheck;
}
