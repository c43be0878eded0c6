#include "cli/crash_file.h"

#include "core/base/text.h"
#include "fuzzers/system/clock.h"
#include "fuzzers/system/files.h"
#include "fuzzers/system/json.h"

static const char *names_of(struct sf_arena *arena, const sf_string_vec *targets)
{
    sf_string_vec names = {0};

    sf_vec_for (target, targets)
        sf_vec_push(arena, &names, sf_base_name(*target));
    return sf_join(arena, &names, ", ");
}

/* Every target, when nothing says which. */
static sf_string_vec targets_to_try(const struct cli *cli, const char *path)
{
    const char *given = cli_value(cli, "--target"), *chosen = given && strchr(given, '/') ? given : NULL;
    sf_string_vec all = sf_replay_targets(cli->arena), one = {0};

    if (!chosen && !all.count)
        cli_fail("with no compiler to test, %s is taken for a fuzz target's crash file, but the targets are not built\n"
                 "Run 'make replay', which needs clang, or see 'shadefray %s --help' for how to name a compiler.",
                 path, cli->command->name);
    sf_vec_for (target, &all)
        if (given && strcmp(given, sf_base_name(*target)) == 0)
            chosen = *target;
    if (given && !chosen)
        cli_usage_error(cli, "there is no fuzz target '%s'; the targets are %s", given, names_of(cli->arena, &all));
    if (!chosen)
        chosen = sf_replay_infer_target(cli->arena, &all, path);
    if (chosen)
        sf_vec_push(cli->arena, &one, chosen);
    return chosen ? one : all;
}

static struct sf_crash_file find_crash(struct cli *cli, const char *path, bool quick)
{
    struct sf_crash_file crash = {
        cli->arena, &cli->options, {.timeout = cli_seconds(cli, "--timeout", SF_REPLAY_TIMEOUT), .quick = quick}};

    cli_must(sf_read_file(cli->arena, path, &crash.input));

    sf_string_vec targets = targets_to_try(cli, path);

    cli_must(sf_crash_file_replay(&crash, &targets));
    return crash;
}

int cli_repro_crash_file(struct cli *cli, const char *path)
{
    struct sf_crash_file crash = find_crash(cli, path, false);
    const struct sf_outcome *outcome = &crash.replayed.outcome;
    const char *target = crash.replay.target ? sf_base_name(crash.replay.target) : NULL;
    const char *destination = cli_value(cli, "-o");
    struct sf_bytes program = target ? sf_crash_file_program(&crash) : sf_bytes_of("");

    if (destination && target)
        cli_must(sf_write_file(cli->arena, destination, program));
    if (cli_value(cli, "--json")) {
        cli_print_json(json_pack("{s:o,s:s,s:o,s:o,s:o,s:o}", "file", sf_json_text(path), "kind",
                                 sf_failure_name(outcome->failure), "target", sf_json_text(target), "cause",
                                 sf_json_text(outcome->cause), "summary", sf_json_text(outcome->summary), "program",
                                 sf_json_text((const char *)program.data)));
        return outcome->failure ? STATUS_FAILURE : STATUS_OK;
    }
    if (!destination && program.size)
        fwrite(program.data, 1, program.size, stdout);
    if (!outcome->failure) {
        printf("%s: no failure in %s\n", path, target ? target : "any fuzz target");
        return STATUS_OK;
    }
    printf("%s\n%s: %s: %s\n", outcome->log, path, sf_failure_name(outcome->failure), outcome->summary);
    return STATUS_FAILURE;
}

int cli_reduce_crash_file(struct cli *cli, const char *path, const char *destination, double seconds)
{
    struct sf_crash_file crash = find_crash(cli, path, true);
    bool is_program = sf_bytes_equal(crash.replayed.program, crash.input);

    if (!crash.replayed.outcome.failure) {
        fprintf(stderr, "%s: no failure in %s, so there is nothing to reduce\n", path,
                crash.replay.target ? sf_base_name(crash.replay.target) : "any fuzz target");
        return STATUS_FAILURE;
    }
    crash.destination = strcmp(destination, "-") == 0 ? NULL : destination;
    crash.deadline = seconds ? sf_now() + seconds : 0;
    if (crash.destination)
        cli_must(sf_write_file(cli->arena, destination, crash.input));
    sf_catch_interrupts();

    struct sf_bytes best = sf_crash_file_reduce(&crash);

    cli_must(crash.error);
    cli_must(sf_write_file(cli->arena, destination, best));
    fprintf(stderr, "%s: %zu bytes to %zu, with the same %s in %s\n", destination, crash.input.size, best.size,
            sf_failure_name(crash.replayed.outcome.failure), sf_base_name(crash.replay.target));
    if (!is_program)
        fprintf(stderr, "The program that they generate went from %zu bytes to %zu.\n", crash.replayed.program.size,
                crash.program_size);
    return sf_interrupted() ? 128 + sf_interrupted() : STATUS_OK;
}
