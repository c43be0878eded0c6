#include "fuzzers/system/stacks.h"

#include <ctype.h>
#include <signal.h>
#include <stdlib.h>

#include "core/base/text.h"
#include "fuzzers/system/files.h"

void sf_preload_backtrace(struct sf_arena *arena, struct sf_command *command)
{
    const char *sanitizer = getenv("ASAN_OPTIONS");

    if (!sf_preload(arena, command, "backtrace.so"))
        return;
    /* A shared ASan runtime otherwise refuses to start behind a preloaded library. Leaks are no compiler's failure. */
    sf_vec_push(
        arena, &command->environment,
        sf_printf(arena, "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0:%s", sanitizer ? sanitizer : ""));
}

/* Frames in these say how the program died, not where. */
static bool is_runtime_frame(const char *frame)
{
    static const char *const prefixes[] = {"libc.so",       "libc-",       "libstdc++",     "libc++",     "libgcc_s",
                                           "libpthread",    "ld-",         "backtrace.so",  "linux-vdso", "__asan",
                                           "__interceptor", "__sanitizer", "__ubsan",       "__GI_",      "abort",
                                           "raise",         "__assert",    "fork_server.so"};

    for (size_t i = 0; i < SF_COUNT(prefixes); i++)
        if (sf_starts_with(frame, prefixes[i]))
            return true;
    return false;
}

static struct sf_frame helpers_frame(struct sf_arena *arena, const char *line)
{
    struct sf_frame frame = {sf_copy(arena, line, strcspn(line, " "))};
    char *rest = strstr(line, ") 0x");

    if (rest) {
        frame.start = strtoull(rest + 1, &rest, 16);
        frame.address = strtoull(rest, &rest, 16);
        frame.path = *rest ? rest + 1 : NULL;
    }
    return frame;
}

/* "#1 0x55d0 in f(int) file.c:12:3", or without names "#1 0x55d0  (/lib/module.so+0x5d0)". */
static struct sf_frame sanitizers_frame(struct sf_arena *arena, const char *line)
{
    const char *function = strstr(line, " in "), *module = strchr(line, '('), *last = strrchr(line, ' ');

    if (line[0] != '#' || !isdigit((unsigned char)line[1]) || !strstr(line, " 0x") || !(function || module))
        return (struct sf_frame){0};
    if (!function)
        return (struct sf_frame){sf_base_name(sf_copy(arena, module + 1, strcspn(module + 1, ")")))};
    function += strlen(" in ");

    bool has_place = last > function && isdigit((unsigned char)last[strlen(last) - 1]);
    const char *end = has_place ? last : strstr(function, " (/");

    return (struct sf_frame){.label = sf_copy(arena, function, strcspn(function, " (")),
                             .symbol = end ? sf_copy(arena, function, (size_t)(end - function)) : function,
                             .place = has_place ? last + 1 : NULL};
}

sf_frame_vec sf_stack_in(struct sf_arena *arena, struct sf_bytes log)
{
    sf_frame_vec frames = {0};

    for (struct sf_bytes bytes; sf_next_line(&log, &bytes);) {
        const char *line = sf_copy(arena, bytes.data, bytes.size);
        struct sf_frame frame = sf_starts_with(line, SF_FRAME_PREFIX)
                                    ? helpers_frame(arena, line + strlen(SF_FRAME_PREFIX))
                                    : sanitizers_frame(arena, line + strspn(line, " "));

        if (frame.label && !is_runtime_frame(frame.label))
            sf_vec_push(arena, &frames, frame);
    }
    return frames;
}

const char *sf_manner_of_death(struct sf_arena *arena, const struct sf_process_result *result)
{
    enum { RUST_PANIC = 101, SHELL_SIGNALS = 128 };

    if (result->status != 0 && sf_bytes_find(result->err, "SUMMARY: ") && sf_bytes_find(result->err, "Sanitizer"))
        return "a sanitizer report";
    if (result->ending == SF_SIGNALLED)
        return sf_signal_name(arena, result->status);
    if (result->ending != SF_EXITED || result->status == 0)
        return NULL;
    if (result->status > SHELL_SIGNALS && result->status < SHELL_SIGNALS + NSIG)
        return sf_signal_name(arena, result->status - SHELL_SIGNALS);
    if (result->status == RUST_PANIC)
        return "a panic";
    /* A wrapper may turn any status into its own. */
    return sf_bytes_find(result->err, SF_FRAME_PREFIX) ? "a signal" : NULL;
}
