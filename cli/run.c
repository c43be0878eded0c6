#include "cli/convert.h"
#include "cli/translate.h"
#include "core/base/encoding.h"
#include "core/gpu/execute/kernel.h"
#include "core/ir/text.h"
#include "core/spirv/module.h"
#include "fuzzers/execute/device.h"
#include "fuzzers/execute/launch_json.h"
#include "fuzzers/execute/reference.h"
#include "fuzzers/system/files.h"
#include "fuzzers/system/json.h"

enum { WORDS_PER_LINE = 8, MOST_GROUPS = 65535 };

static const char *const outcome_names[] = {
    [SF_EXEC_FINISHED] = "finished",       [SF_EXEC_UNDEFINED] = "undefined",   [SF_EXEC_UNDECIDED] = "undecided",
    [SF_EXEC_OUT_OF_FUEL] = "out-of-fuel", [SF_EXEC_CANNOT_RUN] = "cannot-run",
};

static void read_groups(const struct cli *cli, const char *text, uint32_t groups[3])
{
    const char *rest = text;

    for (unsigned i = 0; i < 3; i++) {
        size_t length = rest ? strcspn(rest, ",") : 0;
        uint64_t count = 1;

        if (rest && (!sf_parse_unsigned(sf_copy(cli->arena, rest, length), &count) || count == 0 ||
                     count > MOST_GROUPS || (i == 2 && rest[length])))
            cli_usage_error(cli, "--groups takes X[,Y[,Z]], each from 1 to %d, not '%s'", MOST_GROUPS, text);
        groups[i] = (uint32_t)count;
        rest = rest && rest[length] ? rest + length + 1 : NULL;
    }
}

static void print_buffer(struct sf_arena *arena, const struct sf_buffer *buffer)
{
    if (buffer->kind != SF_BUFFER_STORAGE)
        fputs(sf_buffer_name(arena, buffer), stdout);
    else
        printf("set %u, binding %u", buffer->set, buffer->binding);
    if (buffer->element && buffer->kind == SF_BUFFER_STORAGE)
        printf(", element %u", buffer->element);
    printf(": %u bytes\n", buffer->size);
    for (uint32_t i = 0; i < buffer->size / 4; i++) {
        uint32_t word = sf_buffer_word(buffer, i), promised = sf_buffer_promised_bits(buffer, i);

        if (i % WORDS_PER_LINE == 0)
            printf("%6u:", i * 4);
        putchar(' ');
        for (int shift = 28; shift >= 0; shift -= 4)
            putchar((promised >> shift & 0xf) == 0xf ? "0123456789abcdef"[word >> shift & 0xf] : '?');
        if (i % WORDS_PER_LINE == WORDS_PER_LINE - 1 || i == buffer->size / 4 - 1)
            putchar('\n');
    }
    sf_vec_for (bounds, &buffer->bounds)
        printf("%6u: a %u-bit float from %.9g to %.9g\n", bounds->offset, bounds->bit_size, bounds->low, bounds->high);
}

static void print_result(const struct cli *cli, const struct sf_launch *launch, struct sf_execution run)
{
    if (cli_value(cli, "--json")) {
        json_t *object = sf_launch_to_json(launch);

        json_object_set_new(object, "outcome", json_string(outcome_names[run.outcome]));
        if (run.reason)
            json_object_set_new(object, "reason", sf_json_text(run.reason));
        cli_print_json(object);
        return;
    }
    sf_vec_for (buffer, &launch->buffers) {
        /* An image that was only read has no promises to show. */
        if (sf_buffer_is_result(buffer) && (buffer->kind != SF_BUFFER_IMAGE || buffer->unpromised) &&
            run.outcome == SF_EXEC_FINISHED)
            print_buffer(cli->arena, buffer);
    }
}

/* Far more than a campaign allows, since a user waits for one run. */
static struct sf_exec_options exec_options(const struct cli *cli)
{
    return (struct sf_exec_options){cli_number(cli, "--fuel", 100 * (uint64_t)SF_EXEC_DEFAULT_FUEL, 1, UINT64_MAX)};
}

static int conclude(const struct cli *cli, const char *path, const struct sf_launch *launch, struct sf_execution run)
{
    print_result(cli, launch, run);
    if (run.outcome == SF_EXEC_FINISHED)
        return STATUS_OK;
    if (run.outcome == SF_EXEC_CANNOT_RUN)
        return cli_refuse(path, run.reason, false);
    fprintf(stderr, "%s: no word is promised with these inputs: %s\n", path, run.reason);
    return run.outcome == SF_EXEC_UNDEFINED ? STATUS_FAILURE : STATUS_UNSUPPORTED;
}

static int interpret(const struct cli *cli, const char *path, const struct sf_reference *reference,
                     struct sf_launch *launch)
{
    struct sf_exec_options options = exec_options(cli);

    return conclude(cli, path, launch, sf_reference_run(cli->arena, reference, launch, &options));
}

static int emulate(const struct cli *cli, const char *path, struct sf_bytes text, struct sf_launch *launch)
{
    struct sf_exec_options options = exec_options(cli);
    const char *error;
    const struct sf_kernel *kernel = sf_kernel_read(cli->arena, text, &error);

    if (!kernel)
        return cli_refuse(path, error, true);
    return conclude(cli, path, launch, sf_kernel_run(cli->arena, kernel, launch, &options));
}

/* NULL unless --device names the emulator. */
static const struct sf_chip *emulated_chip(const struct cli *cli)
{
    const char *device = cli_value(cli, "--device");

    if (!device || (!sf_starts_with(device, "emulator:") && strcmp(device, "emulator") != 0))
        return NULL;

    const char *name = strchr(device, ':') ? strchr(device, ':') + 1 : sf_gfx_name(SF_MAX(cli->options.gfx, SF_GFX6));
    const struct sf_chip *chip = sf_chip_named(sf_driver_named("radv"), name);

    if (!chip || chip->gfx < SF_OLDEST_EMULATED)
        cli_usage_error(cli, "--device emulator:GFX takes 10, 10.3, 11, 11.5, 12, or a chip of one of those");
    return chip;
}

static int compile_and_emulate(const struct cli *cli, const char *path, const struct sf_input *input,
                               struct sf_launch *launch)
{
    struct sf_bytes kernel;
    int status = cli_compile_kernel(cli, path, input, emulated_chip(cli), launch, &kernel);

    return status == STATUS_OK ? emulate(cli, path, kernel, launch) : status;
}

static int run_kernel(const struct cli *cli, const char *path, struct sf_bytes text, struct sf_launch *launch)
{
    static const char *const settled[] = {"--device",        "--spec", "--entry",
                                          "--subgroup-size", "--seed", "--save-inputs"};

    for (size_t i = 0; i < SF_COUNT(settled); i++)
        if (cli_value(cli, settled[i]))
            cli_usage_error(cli, "%s goes with the shader, but %s holds its kernel", settled[i], path);
    if (!cli_value(cli, "--inputs"))
        cli_usage_error(cli, "a kernel needs --inputs; 'run SHADER --save-inputs FILE' makes some");
    return emulate(cli, path, text, launch);
}

static int run_on_device(const struct cli *cli, const char *path, struct sf_bytes module, struct sf_launch *launch)
{
    struct sf_device device = {.name = cli_value(cli, "--device"),
                               .timeout = cli_seconds(cli, "--timeout", SF_DEFAULT_TIMEOUT)};
    struct sf_attempt result = sf_device_run(cli->arena, &device, module, launch);

    sf_device_close(&device);
    if (result.status == SF_ATTEMPT_UNAVAILABLE)
        cli_fail("%s", result.message);
    if (result.status != SF_ATTEMPT_DONE)
        return cli_refuse(path, result.message, result.status == SF_ATTEMPT_DIED);
    print_result(cli, launch, (struct sf_execution){SF_EXEC_FINISHED});
    return STATUS_OK;
}

static void choose_entry_point(const struct cli *cli, struct sf_bytes binary, struct sf_launch *launch)
{
    const struct sf_spv_module *module = sf_spv_module_read(cli->arena, binary);

    launch->entry_point = cli_value(cli, "--entry");
    sf_spv_for_insts (inst, module, SF_SPV_ENTRY_POINTS) {
        if (inst->opcode == SPV_OP_ENTRY_POINT && strcmp(sf_spv_string(module, inst, 2), launch->entry_point) == 0) {
            launch->stage = inst->operands[0];
            return;
        }
    }
    cli_usage_error(cli, "the module has no entry point named '%s'", launch->entry_point);
}

static void check_usage(const struct cli *cli, const char *path, const struct sf_format *format)
{
    if (format != &sf_spirv_format && format != &sf_ir_format)
        cli_usage_error(cli, "%s holds a %s program; only SPIR-V and SSA IR can be run", path, format->name);
    if (format != &sf_spirv_format && (cli_value(cli, "--device") || cli_value(cli, "--spec")))
        cli_usage_error(cli, "--device and --spec need SPIR-V, but %s holds SSA IR", path);
    if (cli_value(cli, "--inputs") && cli_value(cli, "--seed"))
        cli_usage_error(cli, "give --inputs or --seed, not both");
}

static int run(struct cli *cli)
{
    const char *path = cli_only_argument(cli, "FILE"), *inputs = cli_value(cli, "--inputs");
    struct sf_bytes file;
    struct sf_launch launch = {.groups = {1, 1, 1}};
    const struct sf_reference *reference;

    cli_must(sf_read_file(cli->arena, path, &file));
    if (inputs)
        cli_must(sf_launch_read(cli->arena, inputs, &launch));
    if (cli_value(cli, "--groups"))
        read_groups(cli, cli_value(cli, "--groups"), launch.groups);

    struct sf_bytes text = sf_unwrap_paste(cli->arena, sf_to_plain_lines(cli->arena, sf_to_utf8(cli->arena, file)));

    if (sf_is_kernel(text))
        return run_kernel(cli, path, text, &launch);

    struct sf_input input = cli_parse_program(cli, path, file);
    struct sf_bytes bytes = input.program.bytes;
    bool is_emulated = emulated_chip(cli);

    check_usage(cli, path, input.program.format);
    if (is_emulated && cli_value(cli, "--entry"))
        cli_usage_error(cli, "the emulator runs the first entry point, so it does not take --entry");
    launch.subgroup_size = (uint32_t)cli_number(cli, "--subgroup-size", launch.subgroup_size, 1, 128);
    if (launch.subgroup_size & (launch.subgroup_size - 1))
        cli_usage_error(cli, "--subgroup-size takes a power of two, not %u", launch.subgroup_size);
    if (cli_value(cli, "--device") && !cli->options.env_given)
        cli->options.env = sf_target_env_find("vulkan1.3");
    if (!cli_accepts(cli, path, &input))
        return STATUS_FAILURE;
    if (input.program.format == &sf_spirv_format) {
        cli_check_specializations(cli, bytes, &launch);
        cli_add_specializations(cli, bytes, &launch);
        if (cli_value(cli, "--entry"))
            choose_entry_point(cli, bytes, &launch);
        reference = sf_reference_prepare(cli->arena, bytes, &launch);
    } else {
        reference = sf_reference_of_shader(cli->arena, sf_ir_parse(cli->arena, bytes, NULL));
    }
    /* A device needs the translation only to make up inputs. */
    if (reference->refusal && !(inputs && cli_value(cli, "--device")))
        return cli_refuse(path, reference->refusal, reference->malformed);
    if (!inputs)
        launch.buffers =
            sf_reference_inputs(cli->arena, reference, cli_number(cli, "--seed", SF_INPUTS_TAME, 0, UINT64_MAX))
                .buffers;
    if (cli_value(cli, "--save-inputs"))
        cli_must(sf_launch_write(cli->arena, cli_value(cli, "--save-inputs"), &launch));
    if (is_emulated)
        return compile_and_emulate(cli, path, &input, &launch);
    return cli_value(cli, "--device") ? run_on_device(cli, path, bytes, &launch)
                                      : interpret(cli, path, reference, &launch);
}

static const struct cli_option options[] = {
    {"--device", "NAME", "run on the Vulkan device or driver whose name holds NAME, or on emulator:GFX"},
    {"--seed", "S", "fill the buffers from this seed (default 1, which gives small values)"},
    {"--inputs", "FILE", "take the buffers from a JSON file, or from a finding.json"},
    {"--save-inputs", "FILE", "write the buffers as they are before the run, in that form"},
    {"--entry", "NAME", "the entry point (default: the first compute one, or else the first)"},
    {"--subgroup-size", "N", "fill subgroups of this size in order (default: no subgroup operation is promised)"},
    CLI_SPEC_OPTION,
    {"--groups", "X[,Y[,Z]]", "how many workgroups (default 1,1,1)"},
    {"--fuel", "N", "how many instructions the interpreter may run (default about 100 million)"},
    {"--json", NULL, "print one line of JSON"},
    {0},
};

const struct cli_command cli_run = {
    .name = "run",
    .usage = "FILE [OPTION]...",
    .summary = "Execute a shader on the interpreter, a device or the emulator, and print its results.",
    .details = "The interpreter prints ? for each digit that a correct driver may compute differently. FILE may also "
               "be a\nkernel from convert --to kernel.",
    .example = "shadefray run shader.spv --seed 2 --spec 0=16",
    .options = options,
    .starts_programs = true,
    .run = run,
};
