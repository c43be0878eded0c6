/* Generate, optimize and compare. Linked with an instrumented libSPIRV-Tools, its coverage guides the search. */
#include "core/base/text.h"
#include "fuzzers/targets/common/target.h"
#include "fuzzers/targets/spirv_tools/library_subject.h"

static void run(struct sf_arena *arena, struct sf_bytes input)
{
    struct sf_choices choices = sf_choices_from_bytes(input);
    sf_string_vec offered = sf_spirv_opt_offered(arena, NULL);
    struct sf_trial trial = {.options = sf_options_default()};

    /* Fixes the pass list, to aim at some passes or to step around one that is known to fail. */
    if (getenv("SHADEFRAY_PASSES"))
        sf_split_words(arena, getenv("SHADEFRAY_PASSES"), &trial.knobs);

    sf_string_vec drawn = sf_spirv_opt_draw(arena, &choices, &offered);
    struct sf_generate_request request = {.options = &trial.options};

    trial.input_seed = sf_choose_bits(&choices, 8);
    trial.program = (struct sf_program){&sf_spirv_format, sf_spirv_generator.generate(arena, &choices, &request)};
    sf_spirv_opt_fit(arena, &choices, trial.program.bytes, &drawn);
    trial.knobs = trial.knobs.count ? trial.knobs : drawn;
    sf_target_show(trial.program);

    struct sf_outcome outcome = sf_judge_library(arena, &trial);

    if (outcome.failure)
        sf_target_fail(sf_printf(arena, "spirv-opt.%s%s%s", sf_failure_name(outcome.failure), *outcome.cause ? "." : "",
                                 outcome.cause),
                       "%s, with %s", outcome.summary, sf_join(arena, &trial.knobs, " "));
}

const struct sf_target sf_fuzz_target = {SF_TARGET_TAKES_CHOICES, &sf_spirv_format, run};
