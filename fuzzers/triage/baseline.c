#include "fuzzers/triage/baseline.h"

enum { ROUNDS = 12, ROUNDS_FOR_HANG = 2 };

bool sf_baseline_fails(struct sf_subject *baseline, struct sf_arena *arena, const struct sf_case *failing,
                       const char **error)
{
    struct sf_trial trial = failing->trial;
    double whole = baseline->timeout;

    trial.inputs = failing->outcome.inputs ? failing->outcome.inputs : trial.inputs;
    /* A run near the limit falls on either side of it, so a hang is new only if the old build is far quicker. */
    if (failing->outcome.failure == SF_FAILURE_HANG)
        baseline->timeout = whole / 4;

    struct sf_outcome outcome = sf_judge(baseline, arena, &trial);

    baseline->timeout = whole;
    /* It may only lack a knob, which is then new, and so are its defects. */
    trial.knobs.count = 0;
    *error = outcome.error ? sf_judge(baseline, arena, &trial).error : NULL;
    /* The same module is as wrong, whatever the validator beside that build makes of it. */
    return *error || outcome.failure ||
           (outcome.output.size && sf_bytes_equal(outcome.output, failing->outcome.output));
}

bool sf_is_regression(struct sf_subject *baseline, struct sf_arena *arena, const struct sf_case *failing,
                      const char **error)
{
    unsigned rounds = failing->outcome.failure == SF_FAILURE_HANG ? ROUNDS_FOR_HANG : ROUNDS, failures = 0;

    for (unsigned i = 0; i < rounds; i++) {
        if (sf_baseline_fails(baseline, arena, failing, error))
            return false;

        struct sf_outcome outcome = sf_judge(failing->subject, arena, &failing->trial);

        *error = outcome.error;
        if (*error)
            return false;
        failures += outcome.failure != SF_FAILURE_NONE;
    }
    return failures > rounds / 2;
}
