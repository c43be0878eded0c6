/* The machine IR's reader, checker and writers on any text. */
#include "core/gpu/amdgcn.h"
#include "fuzzers/targets/common/properties.h"

static void run(struct sf_arena *arena, struct sf_bytes input)
{
    struct sf_options options = sf_options_default();
    struct sf_text assembly = {.arena = arena};

    /* A header is easily damaged, and without a generation nothing is checked. */
    if (!sf_bytes_find(input, "gfx="))
        options.gfx = SF_GFX10_3;

    struct sf_report report = sf_checked_both_ways(arena, (struct sf_program){&sf_gpu_format, input}, &options);
    struct sf_gpu_file file = sf_gpu_read(arena, input, &options);

    if (file.error)
        return;
    sf_gpu_write_amdgcn(&assembly, &file);
    sf_gpu_write(arena, file.programs.data, file.programs.count);
    if (sf_report_verdict(&report) == SF_VALID)
        sf_expect_gpu_properties(arena, input, &options);
}

const struct sf_target sf_fuzz_target = {SF_TARGET_TAKES_PROGRAM, &sf_gpu_format, run};
