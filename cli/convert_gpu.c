/* `convert --to amdgcn` */
#include "cli/convert.h"
#include "core/gpu/amdgcn.h"

int cli_gpu_to_amdgcn(struct cli *cli, const char *path, const struct sf_input *input, struct sf_bytes *output)
{
    struct sf_gpu_file file = sf_gpu_read(cli->arena, input->program.bytes, &cli->options);
    struct sf_text text = {.arena = cli->arena};
    const char *problem = sf_gpu_write_amdgcn(&text, &file);

    if (problem)
        cli_fail("%s: %s", path, problem);
    *output = sf_text_bytes(&text);
    return STATUS_OK;
}
