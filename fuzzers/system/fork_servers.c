#include "fuzzers/system/fork_servers.h"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/text.h"
#include "fuzzers/helpers/fork_server.h"
#include "fuzzers/system/files.h"

/* A new server brings new addresses, on which some failures depend, and a compiler that was rebuilt meanwhile. */
enum { RUNS_PER_SERVER = 1000 };

static void stop(struct sf_fork_server *server)
{
    sf_process_kill(&server->process);
    if (server->socket)
        close(server->socket);
    *server = (struct sf_fork_server){server->key, server->last_use};
}

void sf_fork_servers_stop(struct sf_fork_servers *pool)
{
    for (size_t i = 0; i < SF_MOST_FORK_SERVERS; i++)
        stop(&pool->servers[i]);
}

/* The one with this key, or else the place of the one that has waited longest. */
static struct sf_fork_server *server_for(struct sf_fork_servers *pool, uint64_t key)
{
    struct sf_fork_server *chosen = pool->servers;

    for (size_t i = 0; i < SF_MOST_FORK_SERVERS && chosen->key != key; i++)
        if (pool->servers[i].key == key || pool->servers[i].last_use < chosen->last_use)
            chosen = &pool->servers[i];
    if (chosen->key != key || chosen->runs >= RUNS_PER_SERVER)
        stop(chosen);
    chosen->key = key;
    chosen->last_use = ++pool->uses;
    return chosen;
}

static bool start(struct sf_fork_server *server, struct sf_arena *arena, const struct sf_command *plain,
                  const struct sf_fork_span *span)
{
    struct sf_command command = *plain;
    int sockets[2];

    command.environment = (sf_string_vec){0};
    sf_vec_append(arena, &command.environment, plain->environment.data, plain->environment.count);
    if (!sf_preload(arena, &command, "fork_server.so") ||
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0)
        return false;
    sf_vec_push(arena, &command.environment, sf_printf(arena, SF_FORK_PROGRAM "=%s", command.words.data[0]));
    sf_vec_push(arena, &command.environment, sf_printf(arena, SF_FORK_FILE "=%s", span ? span->first_file : ""));
    if (span) {
        sf_vec_push(arena, &command.environment, sf_printf(arena, SF_FORK_LAST_FILE "=%s", span->last_file));
        sf_vec_push(arena, &command.environment, sf_printf(arena, SF_FORK_LAST_TEXT "=%s", span->last_text));
    }
    /* Or each copy would look up the same symbols again. */
    sf_vec_push(arena, &command.environment, "LD_BIND_NOW=1");
    command.input = sockets[1];
    server->process = sf_process_start(arena, &command);
    server->socket = sockets[0];
    close(sockets[1]);
    return true;
}

static struct sf_process_result ask(struct sf_fork_server *server, struct sf_arena *arena, struct sf_bytes request,
                                    double timeout)
{
    struct sf_process *process = &server->process;
    int status;

    sf_process_set_timeout(process, timeout);
    if (send(server->socket, request.data, request.size, MSG_NOSIGNAL) > 0 &&
        sf_process_await(process, server->socket) && recv(server->socket, &status, sizeof status, 0) == sizeof status) {
        struct sf_process_result result = {WIFSIGNALED(status) ? SF_SIGNALLED : SF_EXITED,
                                           WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status)};

        result.out = sf_process_take_output(arena, process->out);
        result.err = sf_process_take_output(arena, process->err);
        server->runs++;
        return result;
    }

    /* It passed a limit, or was never halted and so has run the command itself. */
    struct sf_process_result result = sf_process_finish(arena, process);
    bool never_serves = server->runs == 0 && result.ending == SF_EXITED && result.status == 0;

    stop(server);
    server->never_serves = never_serves;
    return result;
}

struct sf_process_result sf_fork_servers_run(struct sf_fork_servers *pool, struct sf_arena *arena,
                                             const struct sf_command *command, const struct sf_fork_span *span)
{
    struct sf_text request = {.arena = arena};

    sf_vec_for (word, &command->words)
        sf_text_append(&request, *word, strlen(*word) + 1);
    if (request.count > SF_FORK_LONGEST_REQUEST || command->words.count > SF_FORK_MOST_WORDS)
        return sf_process_run(arena, command);

    struct sf_fork_server *server =
        server_for(pool, sf_hash(span ? sf_text_bytes(&request) : sf_bytes_of(command->words.data[0])) | 1);

    if (server->never_serves || (!server->process.pid && !start(server, arena, command, span)))
        return sf_process_run(arena, command);
    return ask(server, arena, sf_text_bytes(&request), command->timeout);
}
