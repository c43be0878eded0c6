#include "fuzzers/system/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/formats.h"
#include "fuzzers/system/clock.h"
#include "fuzzers/system/files.h"
#include "fuzzers/system/janitor.h"
#include "fuzzers/system/session.h"

#define DEFAULT_MEMORY_LIMIT ((size_t)2 << 30)
#define FILE_SIZE_LIMIT ((rlim_t)1 << 30)

static char **environment_with(struct sf_arena *arena, const sf_string_vec *additions)
{
    SF_VEC(char *) all = {0};

    for (char **entry = environ; *entry; entry++) {
        bool replaced = false;

        sf_vec_for (addition, additions)
            replaced |= strncmp(*addition, *entry, strcspn(*addition, "=") + 1) == 0;
        if (!replaced)
            sf_vec_push(arena, &all, *entry);
    }
    sf_vec_append(arena, &all, additions->data, additions->count);
    sf_vec_push(arena, &all, NULL);
    return all.data;
}

bool sf_preload(struct sf_arena *arena, struct sf_command *command, const char *helper)
{
    const char *library = sf_find_shipped(arena, sf_path(arena, "libexec/shadefray", helper));
    const char *others = getenv("LD_PRELOAD");

    /* The loader splits the list at spaces and colons. */
    if (!library || strpbrk(library, " :"))
        return false;
    sf_vec_for (entry, &command->environment) {
        if (sf_starts_with(*entry, "LD_PRELOAD=")) {
            *entry = sf_printf(arena, "%s %s", *entry, library);
            return true;
        }
    }
    sf_vec_push(arena, &command->environment, sf_printf(arena, "LD_PRELOAD=%s %s", others ? others : "", library));
    return true;
}

static _Noreturn void become(const struct sf_command *command, const struct sf_process *process, char **arguments,
                             char **environment, int failure_pipe)
{
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (!command->makes_huge_files)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){FILE_SIZE_LIMIT, FILE_SIZE_LIMIT});
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    dup2(command->input ? command->input : open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(process->out, STDOUT_FILENO);
    dup2(process->err, STDERR_FILENO);
    if (command->call) {
        close(failure_pipe);
        _exit(command->call(command->context));
    }
    if (!command->folder || chdir(command->folder) == 0)
        execvpe(arguments[0], arguments, environment);

    int cause = errno;

    _exit(write(failure_pipe, &cause, sizeof cause) < 0 ? 126 : 127);
}

/* Appending, so that taking the output can empty the file under the writer. */
static int make_output_file(void)
{
    int file = memfd_create("output", MFD_CLOEXEC);

    fcntl(file, F_SETFL, O_APPEND);
    return file;
}

/* Returns 0, or why it failed. */
static int launch(const struct sf_command *command, struct sf_process *process, char **arguments, char **environment)
{
    int failure_pipe[2], cause = 0;

    if (process->out < 0 || process->err < 0 || pipe2(failure_pipe, O_CLOEXEC) != 0)
        return errno;

    pid_t pid = fork();

    if (pid == 0)
        become(command, process, arguments, environment, failure_pipe[1]);
    if (pid < 0)
        cause = errno;
    else
        sf_janitor_watch_group(pid, true);
    close(failure_pipe[1]);
    process->pid = SF_MAX(pid, 0);
    while (pid > 0 && read(failure_pipe[0], &cause, sizeof cause) < 0 && errno == EINTR)
        ;
    close(failure_pipe[0]);
    return cause;
}

struct sf_process sf_process_start(struct sf_arena *arena, const struct sf_command *command)
{
    struct sf_process process = {.memory_limit = command->memory_limit ? command->memory_limit : DEFAULT_MEMORY_LIMIT};
    SF_VEC(char *) arguments = {0};

    if (command->words.count == 0)
        return (struct sf_process){.error = "the command is empty"};
    sf_vec_append(arena, &arguments, command->words.data, command->words.count);
    sf_vec_push(arena, &arguments, NULL);
    process.out = make_output_file();
    process.err = make_output_file();

    int cause = launch(command, &process, arguments.data, environment_with(arena, &command->environment));

    if (cause) {
        sf_process_kill(&process);
        process.error = sf_printf(arena, "cannot run %s: %s", arguments.data[0], strerror(cause));
    }
    sf_process_set_timeout(&process, command->timeout);
    return process;
}

/* Leaves it a zombie, so that its group's id cannot be reused before the group is killed. */
static bool has_ended(const struct sf_process *process)
{
    siginfo_t information = {0};

    return waitid(P_PID, (id_t)process->pid, &information, WEXITED | WNOHANG | WNOWAIT) != 0 || information.si_pid;
}

void sf_process_set_timeout(struct sf_process *process, double seconds)
{
    process->timeout = seconds;
    process->started = process->last_progress = (struct sf_process_moment){sf_now(), -1};
    process->last_look = process->started.wall;
}

static size_t size_of(int file)
{
    struct stat status;

    return fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
}

/* Nobody reads that much, so a flood keeps its start and its end, and only the time limit ends it. */
static size_t stem_flood(int file)
{
    enum { KEPT = 1 << 16 };

    return size_of(file) > SF_INPUT_LIMIT && ftruncate(file, KEPT) == 0 ? KEPT : size_of(file);
}

/* Memory is watched from outside, because an address-space limit would break a compiler built with a sanitizer. */
static void look_at(struct sf_process *process)
{
    struct sf_usage usage = sf_session_usage(process->pid);
    struct sf_process_moment now = {sf_now(), usage.cpu_seconds};

    if (process->started.cpu < 0)
        process->started.cpu = now.cpu;
    if (now.cpu > process->last_progress.cpu)
        process->last_progress = now;
    process->last_look = now.wall;
    process->is_over_memory =
        usage.resident_bytes + stem_flood(process->out) + stem_flood(process->err) > process->memory_limit;
}

static bool is_late(const struct sf_process *process)
{
    enum { MOST_STRETCH = 30 };
    double waited = process->last_look - process->started.wall,
           worked = process->last_progress.cpu - process->started.cpu;

    if (process->timeout <= 0 || waited < process->timeout)
        return false;

    bool is_idle = process->last_look - process->last_progress.wall > SF_MIN(process->timeout, 1.0);
    /* Less than this share of a core is polling, not work. */
    bool is_crawling = worked * MOST_STRETCH < waited;

    return is_idle || is_crawling || worked >= process->timeout;
}

bool sf_process_await(struct sf_process *process, int descriptor)
{
    /* A limit is passed by up to two looks, so a short one needs more of them. */
    int look_every_ms = process->timeout > 0 ? (int)SF_MAX(SF_MIN(process->timeout * 1000 / 8, 50), 10) : 50;
    struct pollfd watched[] = {{.fd = descriptor, .events = POLLIN},
                               {.fd = (int)syscall(SYS_pidfd_open, process->pid, 0), .events = POLLIN}};
    /* Kernels without pidfd are polled more often. */
    int interval_ms = watched[1].fd < 0 ? 1 : look_every_ms;
    bool over = process->pid == 0;

    while (!over) {
        if (sf_now() >= process->last_look + look_every_ms / 1e3)
            look_at(process);

        bool must_stop = process->is_over_memory || is_late(process) || sf_interrupted();

        poll(watched, SF_COUNT(watched), must_stop ? 0 : interval_ms);
        over = watched[0].revents || must_stop || has_ended(process);
    }
    if (watched[1].fd >= 0)
        close(watched[1].fd);
    return watched[0].revents != 0;
}

struct sf_bytes sf_process_take_output(struct sf_arena *arena, int file)
{
    size_t size = SF_MIN(size_of(file), SF_INPUT_LIMIT);
    uint8_t *data = sf_alloc_uninitialised(arena, size + 1, 1);
    ssize_t count = size ? pread(file, data, size, 0) : 0;

    if (count < 0 || (size && ftruncate(file, 0) != 0))
        count = 0;
    data[count] = '\0';
    return (struct sf_bytes){data, (size_t)count};
}

static int reap(struct sf_process *process, struct rusage *usage)
{
    int status = 0;

    if (!has_ended(process))
        sf_session_kill(process->pid);
    kill(-process->pid, SIGKILL);
    kill(process->pid, SIGKILL);
    sf_janitor_watch_group(process->pid, false);
    while (wait4(process->pid, &status, 0, usage) < 0 && errno == EINTR)
        ;
    process->pid = 0;
    return status;
}

void sf_process_kill(struct sf_process *process)
{
    if (process->pid)
        reap(process, NULL);
    if (process->out > 0)
        close(process->out);
    if (process->err > 0)
        close(process->err);
    process->out = process->err = 0;
}

struct sf_process_result sf_process_finish(struct sf_arena *arena, struct sf_process *process)
{
    struct sf_process_result result = {
        .ending = SF_NOT_RUN, .error = process->error, .out = sf_bytes_of(""), .err = sf_bytes_of("")};
    struct rusage usage = {0};

    if (!process->pid)
        return result;
    sf_process_await(process, -1);

    bool ended = has_ended(process);
    int status = reap(process, &usage);

    if (ended) {
        result.ending = WIFSIGNALED(status) ? SF_SIGNALLED : SF_EXITED;
        result.status = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    } else if (sf_interrupted()) {
        result.error = "interrupted";
    } else {
        result.ending = process->is_over_memory ? SF_OVER_MEMORY : SF_TIMED_OUT;
    }
    result.cpu_seconds = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                         (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
    result.out = sf_process_take_output(arena, process->out);
    result.err = sf_process_take_output(arena, process->err);
    sf_process_kill(process);
    return result;
}

struct sf_process_result sf_process_run(struct sf_arena *arena, const struct sf_command *command)
{
    struct sf_process process = sf_process_start(arena, command);

    return sf_process_finish(arena, &process);
}

const char *sf_signal_name(struct sf_arena *arena, int signal_number)
{
    static const char *const names[] = {
        [SIGSEGV] = "SIGSEGV", [SIGABRT] = "SIGABRT", [SIGBUS] = "SIGBUS",   [SIGFPE] = "SIGFPE",  [SIGILL] = "SIGILL",
        [SIGTRAP] = "SIGTRAP", [SIGKILL] = "SIGKILL", [SIGTERM] = "SIGTERM", [SIGXFSZ] = "SIGXFSZ"};

    if ((size_t)signal_number < SF_COUNT(names) && names[signal_number])
        return names[signal_number];
    return sf_printf(arena, "signal %d", signal_number);
}

const char *sf_find_program(struct sf_arena *arena, const char *name)
{
    const char *folders = getenv("PATH");

    if (strchr(name, '/'))
        return access(name, X_OK) == 0 && !sf_is_folder(name) ? name : NULL;
    for (folders = folders ? folders : "/usr/bin:/bin"; *folders; folders += *folders == ':') {
        size_t length = strcspn(folders, ":");
        const char *path = sf_path(arena, length ? sf_copy(arena, folders, length) : ".", name);

        if (access(path, X_OK) == 0 && !sf_is_folder(path))
            return path;
        folders += length;
    }
    return NULL;
}
