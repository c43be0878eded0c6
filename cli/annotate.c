#include "cli/convert.h"
#include "core/ir/text.h"

/* Prints the program afresh, valid or not, with each error in a comment under its line. */
int cli_ir_to_ir(struct cli *cli, const char *path, const struct sf_input *input, struct sf_bytes *output)
{
    struct sf_ir_shader *shader = sf_ir_parse(cli->arena, input->program.bytes, NULL);
    struct sf_bytes text = shader ? sf_ir_print(cli->arena, shader) : input->program.bytes;
    struct sf_report report = {.arena = cli->arena};

    sf_ir_format.check(text, &cli->options, &report);
    if (!shader) {
        cli_print_report(stderr, path, &report);
        return (int)sf_report_verdict(&report);
    }
    *output = sf_ir_annotate(cli->arena, text, &report);
    return STATUS_OK;
}
