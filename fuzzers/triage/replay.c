#include "fuzzers/triage/replay.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/text.h"
#include "fuzzers/subjects/tool.h"
#include "fuzzers/system/files.h"

#define MEMORY_LIMIT ((size_t)2560 << 20) /* ClusterFuzz's */

static void set_sanitizer_options(struct sf_arena *arena, const struct sf_replay *replay, sf_string_vec *environment)
{
    static const char *const variables[] = {"ASAN_OPTIONS", "UBSAN_OPTIONS", "MSAN_OPTIONS"};

    for (size_t i = 0; i < SF_COUNT(variables); i++) {
        const char *users = getenv(variables[i]);

        sf_vec_push(arena, environment,
                    sf_printf(arena, "%s=%s:halt_on_error=1:handle_abort=1:print_stacktrace=1:symbolize=%d",
                              variables[i], users ? users : "", !replay->quick));
    }
}

static void name_property(struct sf_arena *arena, const char *target, struct sf_bytes log, struct sf_outcome *outcome)
{
    const char *id = (const char *)sf_bytes_find(log, SF_PROPERTY_PREFIX);

    if (!id)
        return;
    id += strlen(SF_PROPERTY_PREFIX);
    outcome->cause = sf_copy(arena, id, strcspn(id, "\n"));
    outcome->summary = sf_printf(arena, "%s fails the property %s", target, outcome->cause);
}

struct sf_replayed sf_replay(struct sf_arena *arena, const struct sf_replay *replay, struct sf_bytes input)
{
    const char *input_path = sf_path(arena, replay->folder, "input"),
               *shown = sf_path(arena, replay->folder, "program");
    struct sf_command command = {.timeout = replay->timeout, .memory_limit = MEMORY_LIMIT};
    struct sf_replayed replayed = {SF_NO_OUTCOME, input};
    const char *name = sf_base_name(replay->target);

    replayed.outcome.error = sf_write_scratch_file(arena, input_path, input);
    if (replayed.outcome.error)
        return replayed;
    unlink(shown);
    sf_vec_push(arena, &command.words, replay->target);
    sf_vec_push(arena, &command.words, input_path);
    sf_vec_push(arena, &command.environment, sf_printf(arena, SF_SHOW_VARIABLE "=%s", shown));
    set_sanitizer_options(arena, replay, &command.environment);

    struct sf_attempt attempt = sf_attempt_of(arena, sf_process_run(arena, &command));

    sf_judge_attempt(arena, name, &attempt, &replayed.outcome);
    if (replayed.outcome.failure == SF_FAILURE_CRASH)
        name_property(arena, name, attempt.log, &replayed.outcome);
    else if (replayed.outcome.refused)
        replayed.outcome.error = sf_printf(arena, "%s exits with status %d, and no sanitizer's report:\n%s", name,
                                           attempt.ending.status, replayed.outcome.log);
    if (sf_exists(shown))
        sf_read_file(arena, shown, &replayed.program);
    return replayed;
}

sf_string_vec sf_replay_targets(struct sf_arena *arena)
{
    const char *folder = sf_find_shipped(arena, "libexec/shadefray/replay");
    sf_string_vec targets = {0};

    if (folder)
        sf_list_folder(arena, folder, &targets);
    return targets;
}

static bool is_name_character(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

/* The last one counts, since a file's own name says more than its folders do. */
static const char *last_mentioned(const sf_string_vec *targets, const char *text)
{
    const char *best = NULL, *best_at = text;

    sf_vec_for (target, targets) {
        const char *name = sf_base_name(*target);

        for (const char *at = text; (at = strstr(at, name)); at++) {
            if (at >= best_at && (at == text || !is_name_character(at[-1])) && !is_name_character(at[strlen(name)])) {
                best = *target;
                best_at = at;
            }
        }
    }
    return best;
}

const char *sf_replay_infer_target(struct sf_arena *arena, const sf_string_vec *targets, const char *crash_path)
{
    const char *target = last_mentioned(targets, sf_base_name(crash_path));
    const char *folder = sf_copy(arena, crash_path, (size_t)(sf_base_name(crash_path) - crash_path));
    struct sf_bytes command;

    /* AFL++ keeps its target's command line in the folder above crashes/ and hangs/. */
    if (!target && !sf_read_file(arena, sf_printf(arena, "%s../cmdline", folder), &command))
        target = last_mentioned(targets, (const char *)command.data);
    return target ? target : last_mentioned(targets, folder);
}
