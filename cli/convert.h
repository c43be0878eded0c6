#ifndef SF_CLI_CONVERT_H
#define SF_CLI_CONVERT_H

#include "cli/cli.h"
#include "core/exec/launch.h"
#include "fuzzers/execute/device_drivers.h"

/* Sets `output` and returns STATUS_OK, or prints why it cannot and returns another status. Each has a row in
 * convert.c. */
typedef int cli_conversion(struct cli *cli, const char *path, const struct sf_input *input, struct sf_bytes *output);

cli_conversion cli_spirv_to_ir, cli_ir_to_ir, cli_spirv_to_aco, cli_spirv_to_kernel, cli_gpu_to_amdgcn;

/* The same for any of RADV's chips. */
int cli_compile_kernel(const struct cli *cli, const char *path, const struct sf_input *input,
                       const struct sf_chip *chip, const struct sf_launch *settings, struct sf_bytes *kernel);

#endif
