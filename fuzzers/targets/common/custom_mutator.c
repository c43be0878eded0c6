/* Under libFuzzer, a target that takes programs gets the format's own mutator for half of its mutations. */
#include "fuzzers/mutate/adapters/engine.h"
#include "fuzzers/targets/common/target.h"

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    const struct sf_engine_request request = {.format = sf_fuzz_target.format,
                                              .options = sf_options_default(),
                                              .input = {data, size},
                                              .seed = seed,
                                              .valid_percent = 50};
    bool structured = sf_fuzz_target.input == SF_TARGET_TAKES_PROGRAM && sf_fuzz_target.format && sf_mix(seed) & 1;
    size_t written = structured ? sf_engine_mutate(&request, data, max_size) : 0;

    return written || !LLVMFuzzerMutate ? written : LLVMFuzzerMutate(data, size, max_size);
}
