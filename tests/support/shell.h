/* For tests under tests/cli/, which drive the sanitized program as a user would. */
#ifndef SF_TESTS_SHELL_H
#define SF_TESTS_SHELL_H

#include "fuzzers/triage/finding.h"

struct shell_result {
    int status;       /* 128 plus the signal when it died of one */
    const char *text; /* standard output, then standard error */
};

/* Runs a shell script in this test program's temporary folder. `shadefray` is on PATH, and $ROOT is the source tree.
 * A sanitizer report fails the test. */
struct shell_result shell(const char *format, ...) SF_PRINTF(1, 2);

/* The same, but fails the test on any other status. Returns the text. */
const char *shell_expect(int status, const char *format, ...) SF_PRINTF(2, 3);

/* These take names within that folder. */
const char *shell_path(const char *name);
void shell_write(const char *name, struct sf_bytes bytes);
struct sf_bytes shell_read(const char *name);
sf_finding_vec shell_findings(const char *folder); /* fails the test if one cannot be read */

/* Makes the script the compiler that MOCK names, and removes `out` and `runs`, which the last one's runs wrote. */
void shell_new_mock(const char *script);
#define MOCK "--consumer 'sh mock.sh {in}'"

#endif
