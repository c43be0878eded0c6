/* A crash file exposes a fault in the very readers and checkers that this program is made of, so they only ever see it
 * in a child process. */
#include "cli/crash_file.h"

#include <errno.h>
#include <fcntl.h>
#include <regex.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/text.h"
#include "fuzzers/oracles/replay.h"
#include "fuzzers/system/clock.h"
#include "fuzzers/system/files.h"
#include "fuzzers/system/json.h"
#include "reducers/bytes.h"
#include "reducers/reduce.h"

struct crash {
    struct cli *cli;
    struct sf_replay replay;
    struct sf_bytes input;
    struct sf_replayed replayed;

    /* While reducing. */
    const char *destination;
    double deadline;
    size_t program_size; /* of the best input so far */
};

bool cli_is_crash_file(const struct cli *cli, const char *path)
{
    static const char names[] = "^clusterfuzz-testcase-|^id[:_][0-9]{6},|(crash|leak|oom|timeout|from)-[0-9a-f]{40}";
    regex_t pattern;

    if (regcomp(&pattern, names, REG_EXTENDED | REG_NOSUB) != 0)
        cli_fail("out of memory");

    bool matches = regexec(&pattern, sf_base_name(path), 0, NULL, 0) == 0;

    regfree(&pattern);
    return matches || cli_value(cli, "--target");
}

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

/* Leaves the target NULL when several were tried and none failed. */
static struct crash find_crash(struct cli *cli, const char *path, bool quick)
{
    struct crash crash = {cli, {.timeout = cli_seconds(cli, "--timeout", SF_REPLAY_TIMEOUT), .quick = quick}};

    cli_must(sf_read_file(cli->arena, path, &crash.input));

    sf_string_vec targets = targets_to_try(cli, path);

    cli_must(sf_make_scratch_folder(cli->arena, &crash.replay.folder));
    for (uint32_t i = 0; i < targets.count && !crash.replayed.outcome.failure; i++) {
        crash.replay.target = targets.data[i];
        crash.replayed = sf_replay(cli->arena, &crash.replay, crash.input);
        cli_must(crash.replayed.outcome.error);
    }
    if (targets.count > 1 && !crash.replayed.outcome.failure)
        crash.replay.target = NULL;
    return crash;
}

/* What the work finds must go to a file. */
static void in_child(struct crash *crash, void (*work)(void *crash), unsigned seconds)
{
    fflush(NULL);

    pid_t child = fork();

    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        alarm(seconds);
        /* A sanitizer's report on this copy of the fault would only confuse. */
        dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
        crash->cli->arena->heap->limit = SF_MEMORY_LIMIT;
        _exit(!sf_heap_guard(crash->cli->arena->heap, work, crash));
    }
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        ;
}

static const char *scratch_path(const struct crash *crash, const char *name)
{
    return sf_path(crash->cli->arena, crash->replay.folder, name);
}

static void write_text_form(void *context)
{
    struct crash *crash = context;
    struct sf_report report = {.arena = crash->cli->arena};
    struct sf_input input;

    if (sf_input_read(crash->replayed.program, &crash->cli->options, &input, &report))
        sf_write_file(report.arena, scratch_path(crash, "text"),
                      input.is_text ? input.text : sf_program_text(report.arena, input.program));
}

/* Text that is no program stays as it is, with escapes for what a terminal could not show. */
static struct sf_bytes readable_program(struct crash *crash)
{
    struct sf_text escaped = {.arena = crash->cli->arena};
    struct sf_bytes text;

    in_child(crash, write_text_form, (unsigned)crash->replay.timeout + 1);
    if (sf_read_file(escaped.arena, scratch_path(crash, "text"), &text))
        text = crash->replayed.program;
    for (size_t i = 0; i < text.size; i++) {
        uint8_t byte = text.data[i];

        sf_text_printf(&escaped, (byte >= ' ' && byte < 0x7f) || byte == '\n' || byte == '\t' ? "%c" : "\\x%02x", byte);
    }
    if (escaped.count && escaped.data[escaped.count - 1] != '\n')
        sf_text_char(&escaped, '\n');
    return sf_text_bytes(&escaped);
}

int cli_repro_crash_file(struct cli *cli, const char *path)
{
    struct crash crash = find_crash(cli, path, false);
    const struct sf_outcome *outcome = &crash.replayed.outcome;
    const char *target = crash.replay.target ? sf_base_name(crash.replay.target) : NULL;
    const char *destination = cli_value(cli, "-o");
    struct sf_bytes program = target ? readable_program(&crash) : sf_bytes_of("");

    if (destination && target)
        cli_must(sf_write_file(cli->arena, destination, program));
    if (cli_value(cli, "--json")) {
        cli_print_json(json_pack("{s:o,s:s,s:o,s:o,s:o,s:o}", "file", sf_json_text(path), "kind",
                                 sf_failure_name(outcome->failure), "target", sf_json_text(target), "cause",
                                 sf_json_text(outcome->cause), "summary",
                                 sf_json_text(outcome->summary ? outcome->summary : ""), "program",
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

static bool should_stop(void *context)
{
    const struct crash *crash = context;

    return sf_interrupted() || (crash->deadline && sf_now() >= crash->deadline);
}

/* Fewer choices can make a larger program, and the program is what someone will have to read. */
static bool still_crashes(void *context, struct sf_bytes candidate)
{
    struct crash *crash = context;
    struct sf_arena scratch = {.heap = crash->cli->arena->heap};
    struct sf_replayed replayed = sf_replay(&scratch, &crash->replay, candidate);
    bool is_indirect = !sf_bytes_equal(replayed.program, candidate);
    bool adopted = sf_same_failure(&crash->replayed.outcome, &replayed.outcome) &&
                   (!is_indirect || replayed.program.size <= crash->program_size);

    if (!sf_interrupted())
        cli_must(replayed.outcome.error);
    if (adopted && is_indirect)
        crash->program_size = replayed.program.size;
    if (adopted && crash->destination)
        cli_must(sf_write_file(&scratch, crash->destination, candidate));
    sf_arena_reset(&scratch);
    return adopted;
}

static enum sf_test_outcome test_program(void *crash, struct sf_program candidate)
{
    return still_crashes(crash, candidate.bytes) ? SF_TEST_INTERESTING : SF_TEST_UNINTERESTING;
}

static bool should_stop_program(void *crash, const struct sf_reduce_progress *progress)
{
    (void)progress;
    return should_stop(crash);
}

static void keep_program(void *context, const struct sf_reduce_progress *progress)
{
    const struct crash *crash = context;

    sf_write_file(crash->cli->arena, scratch_path(crash, "best"), progress->best.bytes);
}

static void reduce_as_program(void *context)
{
    struct crash *crash = context;
    struct sf_report report = {.arena = crash->cli->arena};
    const struct sf_reduce_request request = {.options = &crash->cli->options,
                                              .context = crash,
                                              .test = test_program,
                                              .improved = keep_program,
                                              .should_stop = should_stop_program};
    struct sf_input input;

    if (sf_input_read(crash->input, request.options, &input, &report) &&
        sf_bytes_equal(input.program.bytes, crash->input))
        sf_reduce(report.arena, input.program, &request);
}

int cli_reduce_crash_file(struct cli *cli, const char *path, const char *destination, double seconds)
{
    struct crash crash = find_crash(cli, path, true);
    struct sf_bytes best = crash.input, smaller;
    bool is_program = sf_bytes_equal(crash.replayed.program, crash.input);

    if (!crash.replayed.outcome.failure) {
        fprintf(stderr, "%s: no failure in %s, so there is nothing to reduce\n", path,
                crash.replay.target ? sf_base_name(crash.replay.target) : "any fuzz target");
        return STATUS_FAILURE;
    }
    crash.destination = strcmp(destination, "-") == 0 ? NULL : destination;
    crash.deadline = seconds ? sf_now() + seconds : 0;
    crash.program_size = crash.replayed.program.size;
    if (crash.destination)
        cli_must(sf_write_file(cli->arena, destination, best));
    sf_catch_interrupts();
    /* The format's own passes reach what no deletion of bytes can, as far as they survive the fault. */
    if (is_program && crash.replayed.outcome.failure == SF_FAILURE_CRASH) {
        in_child(&crash, reduce_as_program, 0);
        if (!sf_read_file(cli->arena, scratch_path(&crash, "best"), &smaller))
            best = smaller;
    }
    best =
        sf_reduce_bytes(cli->arena, best, &(struct sf_byte_reduction){&crash, still_crashes, should_stop, !is_program});
    cli_must(sf_write_file(cli->arena, destination, best));
    fprintf(stderr, "%s: %zu bytes to %zu, with the same %s in %s\n", destination, crash.input.size, best.size,
            sf_failure_name(crash.replayed.outcome.failure), sf_base_name(crash.replay.target));
    if (!is_program)
        fprintf(stderr, "The program that they generate went from %zu bytes to %zu.\n", crash.replayed.program.size,
                crash.program_size);
    return sf_interrupted() ? 128 + sf_interrupted() : STATUS_OK;
}
