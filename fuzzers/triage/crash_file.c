#include "fuzzers/triage/crash_file.h"

#include <errno.h>
#include <fcntl.h>
#include <regex.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/formats.h"
#include "fuzzers/system/clock.h"
#include "fuzzers/system/files.h"
#include "reducers/bytes.h"
#include "reducers/reduce.h"

bool sf_is_crash_file_name(const char *path)
{
    static const char names[] = "^clusterfuzz-testcase-|^id[:_][0-9]{6},|(crash|leak|oom|timeout|from)-[0-9a-f]{40}";
    regex_t pattern;

    if (regcomp(&pattern, names, REG_EXTENDED | REG_NOSUB) != 0)
        return false;

    bool matches = regexec(&pattern, sf_base_name(path), 0, NULL, 0) == 0;

    regfree(&pattern);
    return matches;
}

const char *sf_crash_file_replay(struct sf_crash_file *crash, const sf_string_vec *targets)
{
    const char *error = sf_make_scratch_folder(crash->arena, &crash->replay.folder);

    for (uint32_t i = 0; i < targets->count && !error && !crash->replayed.outcome.failure; i++) {
        crash->replay.target = targets->data[i];
        crash->replayed = sf_replay(crash->arena, &crash->replay, crash->input);
        error = crash->replayed.outcome.error;
    }
    if (targets->count > 1 && !crash->replayed.outcome.failure)
        crash->replay.target = NULL;
    return error;
}

/* What the work finds must go to a file. */
static void in_child(struct sf_crash_file *crash, void (*work)(void *crash), unsigned seconds)
{
    fflush(NULL);

    pid_t child = fork();

    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        alarm(seconds);
        /* A sanitizer's report on this copy of the fault would only confuse. */
        dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
        crash->arena->heap->limit = SF_MEMORY_LIMIT;
        _exit(!sf_heap_guard(crash->arena->heap, work, crash));
    }
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        ;
}

static const char *scratch_path(const struct sf_crash_file *crash, const char *name)
{
    return sf_path(crash->arena, crash->replay.folder, name);
}

static void write_text_form(void *context)
{
    struct sf_crash_file *crash = context;
    struct sf_report report = {.arena = crash->arena};
    struct sf_input input;

    if (sf_input_read(crash->replayed.program, crash->options, &input, &report))
        sf_write_file(report.arena, scratch_path(crash, "text"),
                      input.is_text ? input.text : sf_program_text(report.arena, input.program));
}

struct sf_bytes sf_crash_file_program(struct sf_crash_file *crash)
{
    struct sf_text escaped = {.arena = crash->arena};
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

static bool should_stop(void *context)
{
    const struct sf_crash_file *crash = context;

    return crash->error || sf_interrupted() || (crash->deadline && sf_now() >= crash->deadline);
}

/* Fewer choices can make a larger program, and the program is what someone will have to read. */
static bool still_crashes(void *context, struct sf_bytes candidate)
{
    struct sf_crash_file *crash = context;
    struct sf_arena scratch = {.heap = crash->arena->heap};
    struct sf_replayed replayed = sf_replay(&scratch, &crash->replay, candidate);
    bool is_indirect = !sf_bytes_equal(replayed.program, candidate);
    bool adopted = sf_same_failure(&crash->replayed.outcome, &replayed.outcome) &&
                   (!is_indirect || replayed.program.size <= crash->program_size);

    if (replayed.outcome.error && !sf_interrupted())
        crash->error = sf_copy_string(crash->arena, replayed.outcome.error);
    if (adopted && is_indirect)
        crash->program_size = replayed.program.size;
    if (adopted && crash->destination)
        crash->error = sf_write_file(crash->arena, crash->destination, candidate);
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
    const struct sf_crash_file *crash = context;

    sf_write_file(crash->arena, scratch_path(crash, "best"), progress->best.bytes);
}

static void reduce_as_program(void *context)
{
    struct sf_crash_file *crash = context;
    struct sf_report report = {.arena = crash->arena};
    const struct sf_reduce_request request = {.options = crash->options,
                                              .context = crash,
                                              .test = test_program,
                                              .improved = keep_program,
                                              .should_stop = should_stop_program};
    struct sf_input input;

    if (sf_input_read(crash->input, request.options, &input, &report) &&
        sf_bytes_equal(input.program.bytes, crash->input))
        sf_reduce(report.arena, input.program, &request);
}

struct sf_bytes sf_crash_file_reduce(struct sf_crash_file *crash)
{
    bool is_program = sf_bytes_equal(crash->replayed.program, crash->input);
    struct sf_bytes best = crash->input, smaller;

    crash->program_size = crash->replayed.program.size;
    /* The format's own passes reach what no deletion of bytes can, as far as they survive the fault. */
    if (is_program && crash->replayed.outcome.failure == SF_FAILURE_CRASH) {
        in_child(crash, reduce_as_program, 0);
        if (!sf_read_file(crash->arena, scratch_path(crash, "best"), &smaller))
            best = smaller;
    }
    return sf_reduce_bytes(crash->arena, best,
                           &(struct sf_byte_reduction){crash, still_crashes, should_stop, !is_program});
}
