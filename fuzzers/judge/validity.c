/* Holds what a compiler wrote to the rules of its format. */
#include "core/spirv/decode.h"
#include "fuzzers/judge/checks.h"

static struct sf_opinion second_opinion(const struct sf_hearing *hearing, bool specialized)
{
    struct sf_subject *subject = hearing->subject;
    struct sf_trial output = {{hearing->compilation->module.format, hearing->outcome->output}, hearing->trial->options};

    if (!subject->kind->validate)
        return (struct sf_opinion){SF_OPINION_NONE};
    return subject->kind->validate(subject, hearing->arena, &output, specialized);
}

/* Maintainers go by their own validator, so the report shows what it says. */
static void cite(const struct sf_hearing *hearing, const struct sf_opinion *opinion)
{
    struct sf_outcome *outcome = hearing->outcome;

    if (opinion->verdict != SF_OPINION_INVALID || !opinion->asking.commands)
        return;
    outcome->log = sf_copy(hearing->arena, opinion->asking.attempt.log.data, opinion->asking.attempt.log.size);
    outcome->commands = sf_printf(hearing->arena, "%s%s", outcome->commands,
                                  sf_fill_in_files(hearing->arena, opinion->asking.commands, "out.spv", ""));
}

bool sf_check_module(const struct sf_hearing *hearing)
{
    const struct sf_compilation *compilation = hearing->compilation;
    const struct sf_trial *trial = hearing->trial;
    struct sf_outcome *outcome = hearing->outcome;
    struct sf_arena *arena = hearing->arena;
    struct sf_report report = {.arena = arena};

    if (!compilation->module.bytes.data) {
        sf_fail(arena, outcome, SF_FAILURE_INVALID_OUTPUT, "no output", "%s reports success but writes no output",
                compilation->tool);
        return false;
    }
    outcome->output = sf_spv_to_host_order(arena, compilation->module.bytes);
    compilation->module.format->check(outcome->output, &trial->options, &report);

    bool is_valid = sf_report_verdict(&report) == SF_VALID;
    /* A fault in the output may have come with an input that was not fully checked. */
    bool input_is_valid = hearing->subject->input_is_valid ||
                          sf_program_verdict(arena->heap, trial->program, &trial->options) == SF_VALID;

    outcome->not_compared = "our validator does not check all that it uses";
    if (is_valid && compilation->changes_meaning)
        outcome->not_compared = "a pass changes its meaning on purpose";
    if (is_valid)
        return input_is_valid && !compilation->changes_meaning;

    const struct sf_diagnostic *breach = sf_report_first_error(&report);
    struct sf_opinion opinion = second_opinion(hearing, false);

    /* A compiler that has a validator has run it on the input, so its word is enough. */
    if (opinion.verdict != SF_OPINION_INVALID && (!breach || !input_is_valid))
        return false;
    if (opinion.verdict == SF_OPINION_VALID && !opinion.is_outdated) {
        outcome->not_compared = sf_printf(arena, "only our validator rejects the output, by %s", breach->rule->id);
        return false;
    }
    if (breach)
        sf_fail(arena, outcome, SF_FAILURE_INVALID_OUTPUT, breach->rule->id, "%s writes an invalid module: %s [%s]",
                compilation->tool, breach->message, breach->rule->id);
    else
        sf_fail(arena, outcome, SF_FAILURE_INVALID_OUTPUT, sf_message_shape(arena, opinion.asking.attempt.message),
                "%s writes an invalid module: %s", compilation->tool, opinion.asking.attempt.message);
    if (opinion.verdict == SF_OPINION_VALID)
        outcome->summary = sf_printf(arena, "%s; the installed %s disagrees, but may predate the rule",
                                     outcome->summary, opinion.asking.tool);
    cite(hearing, &opinion);
    return false;
}

void sf_check_specialized_module(const struct sf_hearing *hearing, const char *fault)
{
    struct sf_opinion opinion = second_opinion(hearing, true);

    hearing->outcome->not_compared = "the output does not translate";
    /* The fault is the translator's word, not a rule's, so a validator that is at hand must agree. */
    if (hearing->subject->kind->validate && opinion.verdict != SF_OPINION_INVALID)
        return;
    sf_fail(hearing->arena, hearing->outcome, SF_FAILURE_INVALID_OUTPUT, sf_message_shape(hearing->arena, fault),
            "%s writes a module that is invalid once specialized: %s", hearing->compilation->tool, fault);
    cite(hearing, &opinion);
}

void sf_check_dump(const struct sf_hearing *hearing, struct sf_program dump)
{
    struct sf_options options = hearing->trial->options;
    struct sf_outcome *outcome = hearing->outcome;
    struct sf_report report = {.arena = hearing->arena};

    /* The headers have each shader's real wave size. */
    options.wave = 0;
    dump.format->check(dump.bytes, &options, &report);

    const struct sf_diagnostic *breach = sf_report_first_error(&report);

    outcome->error = report.error;
    outcome->compared |= sf_report_verdict(&report) != SF_UNSUPPORTED;
    outcome->not_compared = "our rules do not cover all of its dump";
    if (!breach)
        return;
    sf_fail(hearing->arena, outcome, SF_FAILURE_RULE, breach->rule->id, "%s's output breaks %s: %s",
            hearing->compilation->tool, breach->rule->id, breach->message);
    outcome->log = breach->excerpt ? breach->excerpt : "";
}
