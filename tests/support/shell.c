#include "tests/support/test.h"

#include <stdlib.h>
#include <unistd.h>

#include "fuzzers/system/files.h"
#include "fuzzers/system/process.h"
#include "tests/support/shell.h"

static void must(const char *error)
{
    if (error)
        fail_msg("%s", error);
}

const char *shell_path(const char *name)
{
    static const char *folder;

    if (!folder)
        must(sf_make_scratch_folder(test_arena(), &folder));
    return sf_path(test_arena(), folder, name);
}

static sf_string_vec shell_environment(void)
{
    static sf_string_vec environment;
    struct sf_arena *arena = test_arena();
    const char *folder;
    char root[4096];

    if (environment.count)
        return environment;
    assert_non_null(getcwd(root, sizeof root));
    must(sf_make_scratch_folder(arena, &folder));
    assert_int_equal(
        symlink(sf_path(arena, root, "build/bin/shadefray-sanitized"), sf_path(arena, folder, "shadefray")), 0);
    sf_vec_push(arena, &environment, sf_printf(arena, "PATH=%s:%s", folder, getenv("PATH")));
    sf_vec_push(arena, &environment, sf_printf(arena, "ROOT=%s", root));
    /* The sanitizers' usual status, 1, would pass for "invalid". */
    sf_vec_push(arena, &environment, "ASAN_OPTIONS=exitcode=99");
    sf_vec_push(arena, &environment, "UBSAN_OPTIONS=exitcode=99");
    return environment;
}

static struct shell_result run_script(const char *script)
{
    enum { PATIENCE_SECONDS = 600, SANITIZER_STATUS = 99 };
    struct sf_command command = {.environment = shell_environment(),
                                 .timeout = PATIENCE_SECONDS,
                                 .folder = shell_path(""),
                                 .makes_huge_files = true};
    const char *const words[] = {"sh", "-c", script};

    sf_vec_append(test_arena(), &command.words, words, SF_COUNT(words));

    struct sf_process_result result = sf_process_run(test_arena(), &command);
    const char *text = sf_printf(test_arena(), "%s%s", (const char *)result.out.data, (const char *)result.err.data);

    if ((result.ending != SF_EXITED && result.ending != SF_SIGNALLED) || result.status == SANITIZER_STATUS)
        fail_msg("this did not run to a clean end: %s\n%s", script, text);
    return (struct shell_result){result.status + (result.ending == SF_SIGNALLED ? 128 : 0), text};
}

struct shell_result shell(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *script = sf_vprintf(test_arena(), format, arguments);
    va_end(arguments);
    return run_script(script);
}

const char *shell_expect(int status, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *script = sf_vprintf(test_arena(), format, arguments);
    va_end(arguments);

    struct shell_result result = run_script(script);

    if (result.status != status)
        fail_msg("status %d, not %d, from: %s\n%s", result.status, status, script, result.text);
    return result.text;
}

void shell_write(const char *name, struct sf_bytes bytes)
{
    must(sf_write_file(test_arena(), shell_path(name), bytes));
}

struct sf_bytes shell_read(const char *name)
{
    struct sf_bytes bytes;

    must(sf_read_file(test_arena(), shell_path(name), &bytes));
    return bytes;
}

sf_finding_vec shell_findings(const char *folder)
{
    sf_string_vec problems = {0};
    sf_finding_vec findings = sf_findings_read(test_arena(), shell_path(folder), &problems);

    assert_string_equal(problems.count ? problems.data[0] : "", "");
    return findings;
}

void shell_new_mock(const char *script)
{
    shell_expect(0, "rm -rf out runs");
    shell_write("mock.sh", sf_bytes_of(script));
}
