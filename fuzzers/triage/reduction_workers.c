/* A process per job. Each reads a size and a program from its socket, and answers with an outcome and the reason. */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fuzzers/system/clock.h"
#include "fuzzers/triage/reduction.h"

struct answer {
    enum sf_test_outcome outcome;
    char why[sizeof((struct sf_reduction *)NULL)->why];
};

/* False when the other side is gone or we were interrupted. */
static bool transfer(int socket, void *data, size_t size, bool sending)
{
    enum { INTERRUPT_CHECK_MS = 100 };

    for (size_t done = 0; done < size;) {
        if (sf_interrupted())
            return false;
        if (poll(&(struct pollfd){.fd = socket, .events = sending ? POLLOUT : POLLIN}, 1, INTERRUPT_CHECK_MS) <= 0)
            continue;

        ssize_t count = sending ? send(socket, (char *)data + done, size - done, MSG_NOSIGNAL | MSG_DONTWAIT)
                                : recv(socket, (char *)data + done, size - done, MSG_DONTWAIT);

        if (count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN))
            return false;
        done += (size_t)SF_MAX(count, 0);
    }
    return true;
}

static _Noreturn void serve(struct sf_reduction *reduction, const struct sf_format *format, int socket)
{
    struct sf_arena scratch = {.heap = reduction->arena->heap};
    const char *error = NULL;

    prctl(PR_SET_PDEATHSIG, SIGTERM);
    sf_vec_for (worker, &reduction->workers)
        close(worker->socket);
    sf_vec_for (test, &reduction->tests)
        if (!error && test->enter_worker)
            error = test->enter_worker(reduction, test->state);
    for (size_t size; transfer(socket, &size, sizeof size, false); sf_arena_reset(&scratch)) {
        uint8_t *bytes = sf_alloc(&scratch, size + 1, 1);
        struct answer answer = {0};

        if (!transfer(socket, bytes, size, false))
            break;
        answer.outcome = error ? sf_reduction_because(reduction, SF_TEST_ERROR, "%s", error)
                               : sf_reduction_judge(reduction, (struct sf_program){format, {bytes, size}});
        memcpy(answer.why, reduction->why, sizeof answer.why);
        transfer(socket, &answer, sizeof answer, true);
    }
    /* After an error, some of the tests are still the parent's. */
    if (!error)
        sf_reduction_close(reduction, true);
    _exit(0);
}

unsigned sf_reduction_start_workers(struct sf_reduction *reduction, const struct sf_format *format, unsigned count)
{
    fflush(NULL);
    for (unsigned i = 0; i < count; i++) {
        int ends[2];
        pid_t pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;

        if (pid < 0)
            break;
        sf_vec_push(reduction->arena, &reduction->workers, (struct sf_reduction_worker){pid, ends[0]});
        if (pid == 0)
            serve(reduction, format, ends[1]);
        close(ends[1]);
    }
    return reduction->workers.count;
}

void sf_reduction_judge_on_workers(void *context, const struct sf_program *candidates, uint32_t count,
                                   enum sf_test_outcome *outcomes)
{
    struct sf_reduction *reduction = context;

    for (uint32_t i = 0; i < count; i++) {
        struct sf_bytes bytes = candidates[i].bytes;

        if (transfer(reduction->workers.data[i].socket, &bytes.size, sizeof bytes.size, true))
            transfer(reduction->workers.data[i].socket, (void *)bytes.data, bytes.size, true);
    }
    for (uint32_t i = 0; i < count; i++) {
        struct answer answer;

        if (!transfer(reduction->workers.data[i].socket, &answer, sizeof answer, false))
            answer = (struct answer){SF_TEST_ERROR, "a job ended unexpectedly"};
        outcomes[i] = answer.outcome;
        /* The others only look ahead, and are asked again if they come to matter. */
        if (i == 0)
            memcpy(reduction->why, answer.why, sizeof answer.why);
    }
}

void sf_reduction_stop_workers(struct sf_reduction *reduction)
{
    sf_vec_for (worker, &reduction->workers) {
        close(worker->socket);
        if (sf_interrupted())
            kill(worker->pid, SIGTERM);
    }
    sf_vec_for (worker, &reduction->workers)
        while (waitpid(worker->pid, NULL, 0) < 0 && errno == EINTR)
            continue;
    reduction->workers.count = 0;
}
