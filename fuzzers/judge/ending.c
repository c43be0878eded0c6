/* Crashes, hangs and refusals. A cause names the defect rather than the input, so it holds no ids or addresses. */
#include "core/base/text.h"
#include "fuzzers/judge/checks.h"
#include "fuzzers/system/stacks.h"

enum { FRAMES_IN_CAUSE = 3, LONGEST_LOG = 16384 };

/* Rust prints "FILE:LINE:COLUMN:", and before version 1.73 "'MESSAGE', FILE:LINE:COLUMN". */
static const char *place_of_panic(struct sf_arena *arena, const char *text)
{
    const char *after_message = *text == '\'' ? strstr(text, "', ") : NULL;
    const char *place = after_message ? after_message + strlen("', ") : text;
    size_t length = strcspn(place, "\n");

    return sf_copy(arena, place, length - (length && place[length - 1] == ':'));
}

static const char *crash_cause(struct sf_arena *arena, const char *manner, const char *log)
{
    static const char *const last_words[] = {"Assertion", "what():"};
    sf_frame_vec stack = sf_stack_in(arena, sf_bytes_of(log));
    sf_string_vec frames = {0};
    const char *panic = strstr(log, "panicked at ");

    for (uint32_t i = 0; i < SF_MIN(stack.count, FRAMES_IN_CAUSE); i++)
        sf_vec_push(arena, &frames, stack.data[i].label);
    if (panic)
        return sf_printf(arena, "%s at %s", manner, place_of_panic(arena, panic + strlen("panicked at ")));
    if (frames.count)
        return sf_printf(arena, "%s at %s", manner, sf_join(arena, &frames, " < "));
    for (size_t i = 0; i < SF_COUNT(last_words); i++)
        if (strstr(log, last_words[i]))
            return sf_printf(arena, "%s: %s", manner, sf_message_shape(arena, strstr(log, last_words[i])));
    return manner;
}

static void judge_death(struct sf_arena *arena, const char *tool, const struct sf_attempt *attempt,
                        struct sf_outcome *outcome)
{
    enum sf_ending ending = attempt->ending.ending;
    const char *manner = sf_manner_of_death(arena, &attempt->ending);
    const char *cause =
        manner ? crash_cause(arena, manner, sf_copy(arena, attempt->log.data, attempt->log.size)) : NULL;

    if (ending == SF_TIMED_OUT || ending == SF_OVER_MEMORY) {
        /* Which limit a runaway loop meets first depends on the machine, so both are one kind. */
        sf_fail(arena, outcome, SF_FAILURE_HANG, "", "%s %s", tool,
                ending == SF_TIMED_OUT ? "does not finish within the time limit" : "allocates past the memory limit");
    } else if (manner && strcmp(manner, "SIGXFSZ") == 0) {
        sf_fail(arena, outcome, SF_FAILURE_HANG, "", "%s writes past the limit on a file's size", tool);
    } else if (attempt->last_words) {
        sf_fail(arena, outcome, SF_FAILURE_CRASH, attempt->last_words, "%s aborts: %s", tool, attempt->last_words);
        outcome->released_cause = cause;
    } else if (manner) {
        sf_fail(arena, outcome, SF_FAILURE_CRASH, cause, "%s dies of %s", tool, cause);
    } else {
        /* A library has no business ending its host, whatever the status. */
        sf_fail(arena, outcome, SF_FAILURE_CRASH, attempt->message, "%s", attempt->message);
    }
}

bool sf_judge_attempt(struct sf_arena *arena, const char *tool, const struct sf_attempt *attempt,
                      struct sf_outcome *outcome)
{
    size_t skipped = attempt->log.size - SF_MIN(attempt->log.size, LONGEST_LOG);

    if (attempt->log.size)
        outcome->log = sf_copy(arena, attempt->log.data + skipped, attempt->log.size - skipped);
    if (attempt->status == SF_ATTEMPT_UNAVAILABLE) {
        outcome->error = attempt->message;
    } else if (attempt->status == SF_ATTEMPT_DIED) {
        judge_death(arena, tool, attempt, outcome);
    } else if (attempt->status == SF_ATTEMPT_WITHHELD) {
        outcome->unsupported = true;
        outcome->not_compared = sf_printf(arena, "unsupported: %s", sf_message_shape(arena, attempt->message));
        outcome->summary = sf_printf(arena, "the program was not handed to %s: %s", tool, attempt->message);
    } else if (attempt->status == SF_ATTEMPT_REFUSED) {
        const char *message = *attempt->message
                                  ? attempt->message
                                  : sf_printf(arena, "exit status %d, no message", attempt->ending.status);

        outcome->refused = true;
        outcome->not_compared = "the subject refuses it";
        outcome->cause = sf_message_shape(arena, message);
        outcome->summary = sf_printf(arena, "%s refuses the program: %s", tool, message);
    }
    return attempt->status == SF_ATTEMPT_DONE;
}
