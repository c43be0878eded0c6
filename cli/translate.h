/* What the commands that specialize or translate a shader share. */
#ifndef SF_CLI_TRANSLATE_H
#define SF_CLI_TRANSLATE_H

#include "cli/cli.h"
#include "core/exec/launch.h"

#define CLI_SPEC_OPTION                                                                                 \
    {                                                                                                   \
        "--spec", "ID=VALUE", "set a specialization constant: a number, true or false; may be repeated" \
    }

/* Prints the diagnostics and gives false when the program is invalid. */
bool cli_accepts(const struct cli *cli, const char *path, const struct sf_input *input);

/* Adds each --spec, read as the type that the module gives its constant. */
void cli_add_specializations(const struct cli *cli, struct sf_bytes module, struct sf_launch *settings);

/* The first argument. With a SUBJECT, a second may follow: the other of a vertex and a fragment shader. */
const char *cli_file_or_pair(const struct cli *cli, const char *what);

/* Adds that second shader and each --spec to a trial of the first. */
void cli_complete_trial(const struct cli *cli, struct sf_trial *trial);

/* Prints why a shader cannot be translated or run, and gives the exit status. */
int cli_refuse(const char *path, const char *reason, bool malformed);

/* Ends the program when the launch specializes a constant that the module lacks. */
void cli_check_specializations(const struct cli *cli, struct sf_bytes module, const struct sf_launch *settings);

#endif
