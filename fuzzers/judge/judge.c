/* Picks the checks from the artefacts. The first failure ends the hearing. */
#include "fuzzers/judge/checks.h"

const char *sf_failure_name(enum sf_failure failure)
{
    static const char *const names[SF_FAILURE_COUNT] = {"none",       "crash",        "hang", "invalid-output",
                                                        "wrong-code", "disagreement", "rule"};

    return names[failure];
}

const char *sf_outcome_name(const struct sf_outcome *outcome)
{
    return outcome->refused ? "refusal" : sf_failure_name(outcome->failure);
}

bool sf_same_failure(const struct sf_outcome *first, const struct sf_outcome *second)
{
    return (first->failure || first->refused) && first->failure == second->failure &&
           first->refused == second->refused && strcmp(first->cause, second->cause) == 0;
}

void sf_fail(struct sf_arena *arena, struct sf_outcome *outcome, enum sf_failure failure, const char *cause,
             const char *summary, ...)
{
    va_list arguments;

    outcome->failure = failure;
    outcome->cause = cause;
    va_start(arguments, summary);
    outcome->summary = sf_vprintf(arena, summary, arguments);
    va_end(arguments);
}

/* An invalid module is the work of a chain's last stage, but any stage may have changed the meaning. */
static void check_meaning(const struct sf_hearing *hearing)
{
    struct sf_compilation whole = *hearing->compilation;
    struct sf_trial trial = *hearing->trial;

    if (whole.translated.size) {
        trial.program.bytes = whole.translated;
        trial.source_runs = NULL;
    }
    whole.tool = hearing->subject->translators ? hearing->subject->translators : whole.tool;
    sf_check_module_refines(&(struct sf_hearing){hearing->arena, hearing->subject, &trial, &whole, hearing->outcome});
}

static void check_artefacts(const struct sf_hearing *hearing)
{
    const struct sf_compilation *compilation = hearing->compilation;

    sf_check_rulings(hearing);
    sf_vec_for (dump, &compilation->dumps)
        if (!hearing->outcome->failure && !hearing->outcome->error)
            sf_check_dump(hearing, *dump);
    /* Where results are owed, a sound dump does not make up for them. */
    if (compilation->not_run || compilation->executor.run)
        hearing->outcome->compared = false;
    if (compilation->module.format && !hearing->outcome->failure && sf_check_module(hearing) && !compilation->not_run)
        check_meaning(hearing);
    if (compilation->not_run)
        hearing->outcome->not_compared = compilation->not_run;
    if (compilation->executor.run && !hearing->outcome->failure)
        sf_check_executor_refines(hearing);
}

struct sf_outcome sf_judge(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial)
{
    struct sf_compilation compilation = {0};
    struct sf_outcome outcome = SF_NO_OUTCOME;
    const struct sf_hearing hearing = {arena, subject, trial, &compilation, &outcome};

    subject->kind->compile(subject, arena, trial, &compilation);
    outcome.commands = compilation.commands;
    outcome.texts = compilation.texts;

    bool is_done = sf_judge_attempt(arena, compilation.tool, &compilation.attempt, &outcome);

    /* A compiler often aborts after its own check has failed, and the check says more than the stack. */
    if (compilation.confession.cause && outcome.failure != SF_FAILURE_HANG) {
        sf_fail(arena, &outcome, outcome.failure ? outcome.failure : SF_FAILURE_INVALID_OUTPUT,
                compilation.confession.cause, "%s", compilation.confession.summary);
        outcome.released_cause = compilation.confession.released_cause;
    } else if (compilation.is_verdict && (is_done || outcome.refused)) {
        sf_check_verdict(&hearing);
    } else if (is_done) {
        check_artefacts(&hearing);
    }
    if (outcome.error)
        outcome.failure = SF_FAILURE_NONE;
    if (outcome.failure == SF_FAILURE_WRONG_CODE && compilation.commands_to_run)
        outcome.commands = compilation.commands_to_run;
    if (outcome.failure && compilation.setting)
        outcome.summary = sf_printf(arena, "%s (%s)", outcome.summary, compilation.setting);
    if (outcome.failure && !outcome.compared)
        outcome.not_compared = sf_printf(arena, "it gave a failure of the kind %s", sf_failure_name(outcome.failure));
    else if (!outcome.compared && !*outcome.not_compared)
        outcome.not_compared = "the subject gives no result";
    if (!outcome.compared && !*outcome.summary)
        outcome.summary = sf_printf(arena, "nothing was compared: %s", outcome.not_compared);
    return outcome;
}

static void hand_back(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                      struct sf_compilation *compilation)
{
    (void)arena;
    compilation->tool = "the compiler";
    compilation->module = (struct sf_program){trial->program.format, *(const struct sf_bytes *)subject->state};
}

struct sf_outcome sf_judge_pair(struct sf_arena *arena, const struct sf_trial *trial, struct sf_bytes compiled)
{
    static const struct sf_subject_kind kind = {.compile = hand_back};

    return sf_judge(&(struct sf_subject){&kind, arena, .state = &compiled}, arena, trial);
}
