#include "fuzzers/system/janitor.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fuzzers/system/files.h"
#include "fuzzers/system/session.h"

struct order {
    enum { WATCH_FOLDER, WATCH_GROUP, FORGET_GROUP } kind;
    pid_t group;
    char path[PATH_MAX];
};

/* Forks share the connection; programs that are executed do not. */
static int connection = -1;
static pid_t owner;

static _Noreturn void serve(int orders)
{
    struct sf_heap heap = {0};
    struct sf_arena arena = {.heap = &heap};
    sf_string_vec folders = {0};
    SF_VEC(pid_t) groups = {0};
    struct order order;

    /* Out of reach of the terminal's signals, and holding nobody's pipe open. */
    setsid();
    dup2(orders, STDIN_FILENO);
    closefrom(STDOUT_FILENO);
    for (ssize_t size; (size = recv(STDIN_FILENO, &order, sizeof order, 0)) != 0;) {
        if (size < 0 && errno != EINTR)
            break;
        if (size > 0 && order.kind == WATCH_FOLDER)
            sf_vec_push(&arena, &folders, sf_copy_string(&arena, order.path));
        if (size > 0 && order.kind == WATCH_GROUP)
            sf_vec_push(&arena, &groups, order.group);
        for (uint32_t i = groups.count; size > 0 && order.kind == FORGET_GROUP && i-- > 0;) {
            if (groups.data[i] == order.group) {
                groups.data[i] = sf_vec_last(&groups);
                groups.count--;
            }
        }
    }
    sf_vec_for (group, &groups) {
        kill(-*group, SIGKILL);
        sf_session_kill(*group);
    }
    sf_vec_for (folder, &folders)
        sf_remove_tree(*folder);
    _exit(0);
}

/* On an ordinary exit, the cleaning is done before the caller's shell goes on. */
static void wait_for_cleaning(void)
{
    enum { PATIENCE_MS = 2000 };

    if (getpid() == owner && shutdown(connection, SHUT_WR) == 0)
        poll(&(struct pollfd){.fd = connection, .events = POLLIN}, 1, PATIENCE_MS);
}

static void start(void)
{
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return;

    /* Forked twice, so that a caller who waits for any child never meets it. */
    pid_t middle = fork();

    if (middle == 0) {
        close(ends[0]);
        if (fork() == 0)
            serve(ends[1]);
        _exit(0);
    }
    close(ends[1]);
    while (middle > 0 && waitpid(middle, NULL, 0) < 0 && errno == EINTR)
        ;
    connection = ends[0];
    owner = getpid();
    atexit(wait_for_cleaning);
}

static void send_order(const struct order *order)
{
    if (connection < 0)
        start();
    while (send(connection, order, offsetof(struct order, path) + strlen(order->path) + 1, MSG_NOSIGNAL) < 0 &&
           errno == EINTR)
        ;
}

void sf_janitor_watch_folder(const char *path)
{
    struct order order = {.kind = WATCH_FOLDER};

    if (strlen(path) < sizeof order.path) {
        memcpy(order.path, path, strlen(path) + 1);
        send_order(&order);
    }
}

void sf_janitor_watch_group(pid_t group, bool watch)
{
    send_order(&(struct order){.kind = watch ? WATCH_GROUP : FORGET_GROUP, .group = group});
}
