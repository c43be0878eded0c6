/* The SPIR-V mutator as an AFL_CUSTOM_MUTATOR_LIBRARY. */
#include <stdlib.h>

#include "fuzzers/mutate/adapters/engine.h"

struct afl_mutator {
    struct sf_engine_request request;
    uint8_t *buffer;
    size_t capacity;
};

void *afl_custom_init(void *afl, unsigned seed);
size_t afl_custom_fuzz(void *state, uint8_t *data, size_t size, uint8_t **output, const uint8_t *donor,
                       size_t donor_size, size_t max_size);
const char *afl_custom_describe(void *state, size_t max_length);
void afl_custom_deinit(void *state);

void *afl_custom_init(void *afl, unsigned seed)
{
    struct afl_mutator *mutator = calloc(1, sizeof *mutator);

    (void)afl;
    if (mutator) {
        mutator->request = sf_engine_request_from_environment();
        mutator->request.seed = (uint64_t)seed << 32;
    }
    return mutator;
}

/* AFL++ skips a result of length 0, but stops on a NULL one. */
size_t afl_custom_fuzz(void *state, uint8_t *data, size_t size, uint8_t **output, const uint8_t *donor,
                       size_t donor_size, size_t max_size)
{
    struct afl_mutator *mutator = state;

    if (mutator->capacity < max_size) {
        free(mutator->buffer);
        mutator->buffer = malloc(max_size);
        mutator->capacity = mutator->buffer ? max_size : 0;
    }
    *output = mutator->buffer ? mutator->buffer : data;
    mutator->request.input = (struct sf_bytes){data, size};
    mutator->request.donor = (struct sf_bytes){donor, donor ? donor_size : 0};
    mutator->request.seed++;
    return mutator->buffer ? sf_engine_mutate(&mutator->request, mutator->buffer, max_size) : 0;
}

/* Goes into the names of the inputs that it found. */
const char *afl_custom_describe(void *state, size_t max_length)
{
    static const char name[] = "shadefray";

    (void)state;
    return max_length >= sizeof name ? name : "";
}

void afl_custom_deinit(void *state)
{
    struct afl_mutator *mutator = state;

    free(mutator->buffer);
    free(mutator);
}
