#include "fuzzers/oracles/crash.h"

#include <ctype.h>
#include <stdlib.h>

#include "core/base/text.h"
#include "fuzzers/helpers/backtrace.h"
#include "fuzzers/system/files.h"

enum { FRAMES_IN_CAUSE = 3, LONGEST_SHAPE = 160, LONGEST_LOG = 16384 };

void sf_preload_backtrace(struct sf_arena *arena, struct sf_command *command)
{
    const char *library = sf_find_shipped(arena, "libexec/shadefray/backtrace.so");
    const char *others = getenv("LD_PRELOAD"), *sanitizer = getenv("ASAN_OPTIONS");

    /* The loader splits the list at spaces and colons. */
    if (!library || strpbrk(library, " :"))
        return;
    sf_vec_push(arena, &command->environment, sf_printf(arena, "LD_PRELOAD=%s %s", others ? others : "", library));
    /* A shared ASan runtime otherwise refuses to start behind a preloaded library. Leaks are no compiler's failure. */
    sf_vec_push(
        arena, &command->environment,
        sf_printf(arena, "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0:%s", sanitizer ? sanitizer : ""));
}

const char *sf_message_shape(struct sf_arena *arena, const char *message)
{
    struct sf_text shape = {.arena = arena};

    for (const char *at = message; *at && *at != '\n' && shape.count < LONGEST_SHAPE;) {
        bool starts_word = at == message || !(isalnum((unsigned char)at[-1]) || at[-1] == '_');
        size_t quoted = starts_word && *at == '\'' ? strcspn(at + 1, "'\n") : 0;

        if (quoted && at[quoted + 1] == '\'') {
            sf_text_char(&shape, '#');
            at += quoted + 2;
        } else if (starts_word && (isdigit((unsigned char)*at) || *at == '%')) {
            sf_text_char(&shape, '#');
            for (at++; isalnum((unsigned char)*at) || *at == '_';)
                at++;
            at += *at == '[' ? strcspn(at, "]\n") : 0;
            at += *at == ']';
        } else {
            sf_text_char(&shape, *at++);
        }
    }
    return sf_text_string(&shape);
}

/* Frames in these say how the program died, not where. */
static bool is_runtime_frame(const char *frame)
{
    static const char *const prefixes[] = {"libc.so",       "libc-",       "libstdc++",    "libc++",     "libgcc_s",
                                           "libpthread",    "ld-",         "backtrace.so", "linux-vdso", "__asan",
                                           "__interceptor", "__sanitizer", "__ubsan",      "__GI_",      "abort",
                                           "raise",         "__assert"};

    for (size_t i = 0; i < SF_COUNT(prefixes); i++)
        if (sf_starts_with(frame, prefixes[i]))
            return true;
    return false;
}

/* The frame on a line from our preloaded handler or from a sanitizer, or NULL. */
static const char *frame_on(struct sf_arena *arena, const char *line)
{
    if (sf_starts_with(line, SF_FRAME_PREFIX)) {
        line += strlen(SF_FRAME_PREFIX);
        return sf_copy(arena, line, strcspn(line, " "));
    }
    line += strspn(line, " ");
    if (line[0] != '#' || !isdigit((unsigned char)line[1]) || !strstr(line, " 0x"))
        return NULL;

    const char *function = strstr(line, " in "), *module = strchr(line, '(');

    if (function)
        return sf_copy(arena, function + 4, strcspn(function + 4, " ("));
    return module ? sf_base_name(sf_copy(arena, module + 1, strcspn(module + 1, ")"))) : NULL;
}

static const char *crash_cause(struct sf_arena *arena, const char *manner, struct sf_bytes log)
{
    sf_string_vec frames = {0};
    const char *complaint = NULL;

    for (struct sf_bytes raw; sf_next_line(&log, &raw) && frames.count < FRAMES_IN_CAUSE;) {
        const char *line = sf_copy(arena, raw.data, raw.size), *frame = frame_on(arena, line);

        if (frame && !is_runtime_frame(frame))
            sf_vec_push(arena, &frames, frame);
        if (!complaint && (strstr(line, "Assertion") || strstr(line, "what():")))
            complaint = strstr(line, "Assertion") ? strstr(line, "Assertion") : strstr(line, "what():");
    }
    if (frames.count)
        return sf_printf(arena, "%s at %s", manner, sf_join(arena, &frames, " < "));
    return complaint ? sf_printf(arena, "%s: %s", manner, sf_message_shape(arena, complaint)) : manner;
}

bool sf_judge_ending(struct sf_arena *arena, const char *tool, const struct sf_process_result *result,
                     struct sf_outcome *outcome)
{
    size_t skipped = result->err.size - SF_MIN(result->err.size, LONGEST_LOG);
    struct sf_bytes log = {result->err.data + skipped, result->err.size - skipped};
    bool sanitizer_spoke = result->status != 0 && sf_bytes_find(log, "SUMMARY: ") && sf_bytes_find(log, "Sanitizer");

    outcome->log = sf_copy(arena, log.data, log.size);
    if (result->ending == SF_NOT_RUN) {
        outcome->error = result->error;
    } else if (result->ending == SF_TIMED_OUT || result->ending == SF_OVER_MEMORY) {
        /* Which limit a runaway loop meets first depends on the machine, so both are one kind. */
        outcome->failure = SF_FAILURE_HANG;
        outcome->cause = "";
        outcome->summary = sf_printf(arena, "%s %s", tool,
                                     result->ending == SF_TIMED_OUT ? "does not finish within the time limit"
                                                                    : "allocates past the memory limit");
    } else if (result->ending == SF_SIGNALLED || sanitizer_spoke) {
        const char *manner = sanitizer_spoke ? "a sanitizer report" : sf_signal_name(arena, result->status);

        outcome->failure = SF_FAILURE_CRASH;
        outcome->cause = crash_cause(arena, manner, log);
        outcome->summary = sf_printf(arena, "%s dies of %s", tool, outcome->cause);
    }
    return outcome->error || outcome->failure;
}
