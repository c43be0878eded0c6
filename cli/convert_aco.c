/* SPIR-V to machine IR or to a kernel, through the real ACO. */
#include "cli/convert.h"

#include "cli/translate.h"
#include "fuzzers/execute/capture.h"
#include "fuzzers/subjects/aco_log.h"

struct compiled {
    struct sf_device device;
    struct sf_pipeline_report report;
    struct sf_bytes log;
    struct sf_aco_log aco;
};

static int compile(const struct cli *cli, const char *path, const struct sf_input *input, const struct sf_chip *chip,
                   const struct sf_launch *settings, struct compiled *compiled)
{
    struct sf_options options = cli->options;
    struct sf_report report = {.arena = cli->arena};

    if (!options.env_given)
        options.env = sf_target_env_find("vulkan1.3");
    sf_input_check(input, &options, &report);
    if (report.error || report.error_count) {
        cli_print_report(stderr, path, &report);
        return (int)sf_report_verdict(&report);
    }
    compiled->device = (struct sf_device){.driver = sf_driver_named("radv"),
                                          .chip = chip,
                                          .wave = options.wave ? options.wave : 64,
                                          .timeout = cli_seconds(cli, "--timeout", 0)};

    struct sf_attempt result =
        sf_device_compile(cli->arena, &compiled->device,
                          (struct sf_pipeline){input->program.bytes, .settings = settings}, &compiled->report);

    compiled->log = result.log;
    compiled->aco = sf_aco_log_read(cli->arena, &compiled->device, compiled->report.waves, result.log);
    sf_device_close(&compiled->device);
    if (compiled->aco.complaint)
        fprintf(stderr, "%s: ACO reports: %s\n", path, compiled->aco.complaint);
    if (result.status == SF_ATTEMPT_UNAVAILABLE)
        cli_fail("%s", result.message);
    if (result.status == SF_ATTEMPT_REFUSED || result.status == SF_ATTEMPT_WITHHELD) {
        fprintf(stderr, "%s: unsupported on GFX%s: %s\n", path, sf_gfx_name(chip->gfx), result.message);
        return STATUS_UNSUPPORTED;
    }
    if (result.status != SF_ATTEMPT_DONE) {
        fprintf(stderr, "%s: error: %s; 'repro --against radv' says more\n", path, result.message);
        return STATUS_FAILURE;
    }
    if (!compiled->aco.programs.size)
        cli_fail("RADV compiled %s but printed no ACO program; is RADV_DEBUG=llvm set?", path);
    return STATUS_OK;
}

static const struct sf_chip *chosen_chip(const struct cli *cli)
{
    if (!cli->options.gfx)
        cli_usage_error(cli, "--to %s needs a generation to compile for, such as --gfx 10.3", cli_value(cli, "--to"));
    return sf_chip_named(sf_driver_named("radv"), sf_gfx_name(cli->options.gfx));
}

int cli_spirv_to_aco(struct cli *cli, const char *path, const struct sf_input *input, struct sf_bytes *output)
{
    struct compiled compiled = {0};
    int status = compile(cli, path, input, chosen_chip(cli), NULL, &compiled);

    *output = compiled.aco.programs;
    return status;
}

int cli_compile_kernel(const struct cli *cli, const char *path, const struct sf_input *input,
                       const struct sf_chip *chip, const struct sf_launch *settings, struct sf_bytes *kernel)
{
    struct compiled compiled = {0};
    int status = compile(cli, path, input, chip, settings, &compiled);

    if (status != STATUS_OK)
        return status;

    const char *refusal = sf_capture_kernel(cli->arena, &compiled.device, &compiled.report, compiled.log, kernel);

    return refusal ? cli_refuse(path, refusal, false) : STATUS_OK;
}

int cli_spirv_to_kernel(struct cli *cli, const char *path, const struct sf_input *input, struct sf_bytes *output)
{
    struct sf_launch settings = {0};

    cli_add_specializations(cli, input->program.bytes, &settings);
    return cli_compile_kernel(cli, path, input, chosen_chip(cli), &settings, output);
}
