/* The baseline for campaigns: libFuzzer's own mutator on libSPIRV-Tools' optimizer, with a campaign's passes and
 * judgement. An input that fails is the module itself; run on it with SHOW_PASSES set, this prints its passes. */
#include <stdio.h>

#include "core/base/text.h"
#include "fuzzers/targets/spirv_tools/library_subject.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct sf_heap heap;
    static struct sf_arena arena = {.heap = &heap};

    sf_arena_reset(&arena);

    struct sf_trial trial = {.program = {&sf_spirv_format, sf_copy_bytes(&arena, (struct sf_bytes){data, size})},
                             .options = sf_options_default()};

    if (sf_program_verdict(&heap, trial.program, &trial.options) != SF_VALID)
        return 0;

    struct sf_choices choices = sf_choices_from_seed(sf_hash(trial.program.bytes), 0);
    sf_string_vec offered = sf_spirv_opt_offered(&arena, NULL);

    trial.knobs = sf_spirv_opt_draw(&arena, &choices, &offered);
    sf_spirv_opt_fit(&arena, &choices, trial.program.bytes, &trial.knobs);
    if (getenv("SHOW_PASSES")) {
        puts(sf_join(&arena, &trial.knobs, " "));
        return 0;
    }
    if (sf_judge_library(&arena, &trial).failure)
        abort();
    return 0;
}
