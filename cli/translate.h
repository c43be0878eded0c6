/* What `convert --to ir` and `run` share. */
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

/* Prints why a shader cannot be translated or run, and gives the exit status. */
int cli_refuse(const char *path, const char *reason, bool malformed);

#endif
