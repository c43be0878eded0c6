/* Our mutators as fuzzing engines want them: into a buffer of a given size, with no state and no way to fail. */
#ifndef SF_ADAPTERS_ENGINE_H
#define SF_ADAPTERS_ENGINE_H

#include "core/base/format.h"

struct sf_engine_request {
    const struct sf_format *format;
    struct sf_options options;
    struct sf_bytes input, donor; /* any bytes, aligned or not; the donor may be empty */
    uint64_t seed;
    bool crossover; /* bring in part of the donor if that can be done; otherwise it is one choice among the edits */
    unsigned valid_percent; /* of mutants that are checked to be as valid as the input; the rest may be near misses */
};

#pragma GCC visibility push(hidden)

/* Writes a mutant, or a new program where the input offers nothing to edit, and returns its size. Returns 0 and leaves
 * `output` alone when nothing fits. `output` may be the input. */
size_t sf_engine_mutate(const struct sf_engine_request *request, uint8_t *output, size_t capacity);

/* A request for SPIR-V, as SHADEFRAY_TARGET_ENV and SHADEFRAY_VALID_PERCENT say. Exits when one is wrong. */
struct sf_engine_request sf_engine_request_from_environment(void);

#pragma GCC visibility pop

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *donor, size_t donor_size,
                                 uint8_t *output, size_t max_size, unsigned seed);

/* libFuzzer's own mutator; NULL under an engine that lacks it. */
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size) __attribute__((weak));

#endif
