/* `repro` and `reduce` of the files that ClusterFuzz, libFuzzer and AFL++ leave when one of our fuzz targets fails. */
#ifndef SF_CLI_CRASH_FILE_H
#define SF_CLI_CRASH_FILE_H

#include "cli/cli.h"
#include "fuzzers/triage/crash_file.h"

#define CLI_TARGET_OPTION                                                                          \
    {                                                                                              \
        "--target", "NAME", "the fuzz target that a crash file is for, or the path of its program" \
    }

/* Both return the exit status. */
int cli_repro_crash_file(struct cli *cli, const char *path);

/* `seconds` is 0 for no limit. */
int cli_reduce_crash_file(struct cli *cli, const char *path, const char *destination, double seconds);

#endif
