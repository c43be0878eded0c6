/* Compares another judge of validity with ours. Signatures hold the causes, so their wording never changes. */
#include "fuzzers/judge/checks.h"

void sf_check_verdict(const struct sf_hearing *hearing)
{
    const struct sf_compilation *compilation = hearing->compilation;
    const struct sf_trial *trial = hearing->trial;
    struct sf_outcome *outcome = hearing->outcome;
    struct sf_arena *arena = hearing->arena;
    struct sf_report report = {.arena = arena};
    bool rejects = outcome->refused;

    trial->program.format->check(trial->program.bytes, &trial->options, &report);

    const struct sf_diagnostic *breach = sf_report_first_error(&report);

    outcome->refused = false;
    outcome->cause = outcome->summary = "";
    outcome->not_compared = "our validator does not check all that it uses";
    outcome->compared = breach || sf_report_verdict(&report) == SF_VALID;
    if (breach && !rejects)
        sf_fail(arena, outcome, SF_FAILURE_DISAGREEMENT, sf_printf(arena, "accepts a breach of %s", breach->rule->id),
                "%s accepts an invalid module: %s [%s]", compilation->tool, breach->message, breach->rule->id);
    else if (outcome->compared && !breach && rejects)
        sf_fail(arena, outcome, SF_FAILURE_DISAGREEMENT,
                sf_printf(arena, "rejects: %s", sf_message_shape(arena, compilation->attempt.message)),
                "%s rejects a valid module: %s", compilation->tool, compilation->attempt.message);
}

void sf_check_rulings(const struct sf_hearing *hearing)
{
    const char *tool = hearing->compilation->tool;
    struct sf_outcome *outcome = hearing->outcome;
    struct sf_arena *arena = hearing->arena;

    sf_vec_for (ruling, &hearing->compilation->rulings) {
        outcome->compared = true;
        if (!ruling->rule == !ruling->complaint)
            continue;
        outcome->log = ruling->complaint ? ruling->complaint : "";
        outcome->commands = sf_printf(arena, "echo %s | %s\n", sf_shell_quote(arena, ruling->text), ruling->command);
        if (ruling->rule)
            sf_fail(arena, outcome, SF_FAILURE_DISAGREEMENT,
                    sf_printf(arena, "accepts %s against %s", ruling->family, ruling->rule->id),
                    "line %u breaks %s, but %s accepts it: %s", ruling->line, ruling->rule->id, tool, ruling->text);
        else
            sf_fail(arena, outcome, SF_FAILURE_DISAGREEMENT,
                    sf_printf(arena, "refuses %s: %s", ruling->family, sf_message_shape(arena, ruling->complaint)),
                    "line %u breaks no rule, but %s refuses it (%s): %s", ruling->line, tool, ruling->complaint,
                    ruling->text);
        return;
    }
}
