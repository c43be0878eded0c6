#include "cli/convert.h"

#include "cli/translate.h"
#include "core/base/text.h"
#include "fuzzers/system/files.h"

static int to_bytes(struct cli *cli, const char *path, const struct sf_input *input, struct sf_bytes *output)
{
    (void)cli;
    (void)path;
    *output = input->program.bytes;
    return STATUS_OK;
}

static int to_text(struct cli *cli, const char *path, const struct sf_input *input, struct sf_bytes *output)
{
    (void)path;
    *output = sf_program_text(cli->arena, input->program);
    return STATUS_OK;
}

static const struct {
    const char *from, *to;
    cli_conversion *convert;
} conversions[] = {
    {"spirv", "spv", to_bytes},
    {"spirv", "spvasm", to_text},
    {"spirv", "ir", cli_spirv_to_ir},
    {"gpu", "amdgcn", cli_gpu_to_amdgcn},
    {"ir", "ir", cli_ir_to_ir},
    {"spirv", "aco", cli_spirv_to_aco},
    {"spirv", "kernel", cli_spirv_to_kernel},
};

static int run(struct cli *cli)
{
    const char *path = cli_only_argument(cli, "FILE"), *target = cli_required(cli, "--to");
    const char *destination = cli_value(cli, "-o") ? cli_value(cli, "-o") : "-";
    struct sf_input input = cli_read_program(cli, path);
    sf_string_vec possible = {0};

    for (size_t i = 0; i < SF_COUNT(conversions); i++) {
        if (strcmp(conversions[i].from, input.program.format->name) != 0)
            continue;
        if (strcmp(conversions[i].to, target) == 0) {
            struct sf_bytes output;
            int status = conversions[i].convert(cli, path, &input, &output);

            if (status == STATUS_OK)
                cli_must(sf_write_file(cli->arena, destination, output));
            return status;
        }
        sf_vec_push(cli->arena, &possible, conversions[i].to);
    }
    cli_usage_error(cli, "%s holds a %s program, which converts to %s, not to '%s'", path, input.program.format->name,
                    possible.count ? sf_join(cli->arena, &possible, ", ") : "nothing", target);
}

static const struct cli_option options[] = {
    {"--to", "FORM",
     "spv, spvasm, ir, aco or kernel from SPIR-V; amdgcn from ACO; ir from IR, with its errors in place"},
    {"-o", "OUT", "where to write (default: standard output)"},
    CLI_SPEC_OPTION,
    {"--entry", "NAME", "the entry point to translate to ir (default: the first compute one, or else the first)"},
    {0},
};

const struct cli_command cli_convert = {
    .name = "convert",
    .usage = "FILE --to FORM [-o OUT]",
    .summary = "Assemble, disassemble, translate to SSA IR, or compile with RADV.",
    .example = "shadefray convert shader.spv --to spvasm -o shader.spvasm",
    .options = options,
    .starts_programs = true,
    .run = run,
};
