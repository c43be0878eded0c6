#ifndef SF_CLI_CONVERT_H
#define SF_CLI_CONVERT_H

#include "cli/cli.h"

/* Sets `output` and returns STATUS_OK, or prints why it cannot and returns another status. Each has a row in
 * convert.c. */
typedef int cli_conversion(struct cli *cli, const char *path, const struct sf_input *input, struct sf_bytes *output);

cli_conversion cli_spirv_to_ir, cli_ir_to_ir, cli_spirv_to_aco, cli_gpu_to_amdgcn;

#endif
