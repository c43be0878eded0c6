/* SPIR-V to machine IR, through the real ACO. */
#include "cli/convert.h"

#include "fuzzers/subjects/aco_log.h"

int cli_spirv_to_aco(struct cli *cli, const char *path, const struct sf_input *input, struct sf_bytes *output)
{
    struct sf_device device = {.driver = sf_driver_named("radv"),
                               .wave = cli->options.wave ? cli->options.wave : 64,
                               .timeout = cli_seconds(cli, "--timeout", 0)};
    struct sf_pipeline_report compiled;
    struct sf_options options = cli->options;
    struct sf_report report = {.arena = cli->arena};

    if (!options.gfx)
        cli_usage_error(cli, "--to aco needs a generation to compile for, such as --gfx 10.3");
    device.chip = sf_chip_named(device.driver, sf_gfx_name(options.gfx));
    if (!options.env_given)
        options.env = sf_target_env_find("vulkan1.3");
    sf_input_check(input, &options, &report);
    if (report.error || report.error_count) {
        cli_print_report(stderr, path, &report);
        return (int)sf_report_verdict(&report);
    }

    struct sf_attempt result =
        sf_device_compile(cli->arena, &device, (struct sf_pipeline){input->program.bytes}, &compiled);
    struct sf_aco_log log = sf_aco_log_read(cli->arena, &device, compiled.waves, result.log);

    sf_device_close(&device);
    if (log.complaint)
        fprintf(stderr, "%s: ACO reports: %s\n", path, log.complaint);
    if (result.status == SF_ATTEMPT_UNAVAILABLE)
        cli_fail("%s", result.message);
    if (result.status == SF_ATTEMPT_REFUSED || result.status == SF_ATTEMPT_WITHHELD) {
        fprintf(stderr, "%s: unsupported on GFX%s: %s\n", path, sf_gfx_name(options.gfx), result.message);
        return STATUS_UNSUPPORTED;
    }
    if (result.status != SF_ATTEMPT_DONE) {
        fprintf(stderr, "%s: error: %s; 'repro --against radv' says more\n", path, result.message);
        return STATUS_FAILURE;
    }
    if (!log.programs.size)
        cli_fail("RADV compiled %s but printed no ACO program; is RADV_DEBUG=llvm set?", path);
    *output = log.programs;
    return STATUS_OK;
}
