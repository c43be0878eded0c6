/* Preloaded into a compiler under test: halts it once it has started up, and forks a copy of it for each request. The
 * compiler needs no rebuild. It must have one thread at that point, since a fork keeps no other. */
#include "fuzzers/helpers/fork_server.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

typedef int main_function(int count, char **words, char **environment);
typedef int start_function(main_function *main, int count, char **words, void *init, void *fini, void *loader_fini,
                           void *stack_end);

static int client = -1;
static char awaited_file[PATH_MAX], request[SF_FORK_LONGEST_REQUEST];
static main_function *real_main;
static const char *last_file, *last_text; /* set only in a copy */
static FILE *last_stream;

/* Returns only in a copy, with the size of its request. */
static size_t serve(void)
{
    for (ssize_t size; (size = recv(client, request, sizeof request, 0)) > 0;) {
        pid_t copy = fork();
        int status = 0;

        if (copy == 0) {
            close(client);
            client = -1;
            last_file = getenv(SF_FORK_LAST_FILE);
            last_text = getenv(SF_FORK_LAST_TEXT);
            return (size_t)size;
        }
        while (copy > 0 && waitpid(copy, &status, 0) < 0 && errno == EINTR)
            ;
        if (copy < 0 || send(client, &status, sizeof status, MSG_NOSIGNAL) < 0)
            break;
    }
    /* As a shell says that it could not start a program. */
    _exit(126);
}

static int serve_main(int count, char **words, char **environment)
{
    static char *requested[SF_FORK_MOST_WORDS + 1];
    size_t size = serve();

    (void)words;
    count = 0;
    for (size_t at = 0; at < size && count < SF_FORK_MOST_WORDS; at += strlen(request + at) + 1)
        requested[count++] = request + at;
    return real_main(count, requested, environment);
}

/* Nothing that the compiler starts sees the socket, or serves. */
static void take_client(const char *first_word)
{
    const char *program = getenv(SF_FORK_PROGRAM), *file = getenv(SF_FORK_FILE);

    if (!program || !*program || !file)
        return;
    if (strcmp(program, first_word) == 0)
        client = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    snprintf(awaited_file, sizeof awaited_file, "%s", file);
    close(STDIN_FILENO);
    open("/dev/null", O_RDONLY);
    /* Emptied, not removed: the C library finds the loader's data behind the last variable. */
    *getenv(SF_FORK_PROGRAM) = '\0';
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the C library's name is the hook */
start_function __libc_start_main;

int __libc_start_main(main_function *main, int count, char **words, void *init, void *fini, void *loader_fini,
                      void *stack_end)
{
    start_function *start = (start_function *)dlsym(RTLD_NEXT, "__libc_start_main");

    take_client(words[0]);
    real_main = main;
    return start(client >= 0 && !*awaited_file ? serve_main : main, count, words, init, fini, loader_fini, stack_end);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static FILE *open_through(const char *function, const char *path, const char *mode)
{
    FILE *(*next)(const char *, const char *) = (FILE * (*)(const char *, const char *)) dlsym(RTLD_NEXT, function);

    if (client >= 0 && path && *awaited_file && strcmp(path, awaited_file) == 0)
        serve();

    FILE *stream = next(path, mode);

    if (last_file && path && strcmp(path, last_file) == 0)
        last_stream = stream;
    return stream;
}

static _Noreturn void end_early(int status)
{
    fflush(NULL);
    _exit(status);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved */
int fclose(FILE *stream)
{
    bool is_last = last_stream && stream == last_stream;
    int result = ((int (*)(FILE *))dlsym(RTLD_NEXT, "fclose"))(stream);

    if (is_last && result == 0)
        end_early(EXIT_SUCCESS);
    return result;
}

int puts(const char *line)
{
    int result = ((int (*)(const char *))dlsym(RTLD_NEXT, "puts"))(line);

    if (last_text && strstr(line, last_text))
        end_early(EXIT_FAILURE);
    return result;
}

FILE *fopen(const char *path, const char *mode)
{
    return open_through("fopen", path, mode);
}

FILE *fopen64(const char *path, const char *mode)
{
    return open_through("fopen64", path, mode);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
