/* Linked into a libFuzzer target whose input is a SPIR-V binary, these replace libFuzzer's mutator and crossover. */
#include "fuzzers/mutate/adapters/engine.h"

/* Of the mutants that need not be valid, the share that is left to libFuzzer, which knows the target's comparisons. */
enum { BYTE_LEVEL_DIVISOR = 4 };

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    struct sf_engine_request request = sf_engine_request_from_environment();
    bool byte_level = sf_mix(seed) % (100 * BYTE_LEVEL_DIVISOR) < 100 - request.valid_percent;

    request.input = (struct sf_bytes){data, size};
    request.seed = seed;

    size_t written = byte_level ? 0 : sf_engine_mutate(&request, data, max_size);

    /* This also serves -minimize_crash, which asks for a smaller size than any edit of ours may give. */
    if (!written && LLVMFuzzerMutate && (request.valid_percent < 100 || max_size < size))
        return LLVMFuzzerMutate(data, size, max_size);
    return written ? written : SF_MIN(size, max_size);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *donor, size_t donor_size,
                                 uint8_t *output, size_t max_size, unsigned seed)
{
    struct sf_engine_request request = sf_engine_request_from_environment();

    request.input = (struct sf_bytes){data, size};
    request.donor = (struct sf_bytes){donor, donor_size};
    request.seed = seed;
    request.crossover = true;
    return sf_engine_mutate(&request, output, max_size);
}
