/* Valid mutants per CPU second, from our mutator and from libFuzzer's own, each checked by our validator. It is linked
 * as a libFuzzer target because LLVMFuzzerMutate() works only inside one. SEEDS names a folder of SPIR-V files. */
#include <stdio.h>
#include <stdlib.h>

#include "core/spirv/decode.h"
#include "fuzzers/campaign/corpus.h"
#include "fuzzers/judge/judge.h"
#include "fuzzers/mutate/adapters/engine.h"
#include "fuzzers/system/clock.h"

#define SECONDS_EACH 3.0

struct rates {
    double tried, valid, restructured; /* per CPU second */
};

typedef struct sf_bytes mutation(struct sf_arena *arena, struct sf_choices *choices, const sf_corpus *corpus,
                                 const struct sf_seed *seed, const struct sf_options *options);

static struct sf_bytes ours(struct sf_arena *arena, struct sf_choices *choices, const sf_corpus *corpus,
                            const struct sf_seed *seed, const struct sf_options *options)
{
    return sf_corpus_mutant(arena, choices, corpus, seed, options, true);
}

static struct sf_bytes libfuzzers(struct sf_arena *arena, struct sf_choices *choices, const sf_corpus *corpus,
                                  const struct sf_seed *seed, const struct sf_options *options)
{
    size_t size = seed->program.bytes.size, capacity = size * 2;
    uint8_t *data = memcpy(sf_alloc(arena, capacity, 1), seed->program.bytes.data, size);
    struct sf_program mutant = {&sf_spirv_format, {data, LLVMFuzzerMutate(data, size, capacity)}};

    (void)choices;
    (void)corpus;
    if (sf_bytes_equal(mutant.bytes, seed->program.bytes) ||
        sf_program_verdict(arena->heap, mutant, options) != SF_VALID)
        return (struct sf_bytes){0};
    return mutant.bytes;
}

static struct rates measure(const char *name, mutation *mutate, struct sf_heap *heap, const sf_corpus *corpus)
{
    struct sf_options options = sf_options_default();
    struct sf_arena arena = {.heap = heap};
    struct rates counts = {0};
    double start = sf_cpu_seconds();

    for (uint64_t index = 0; index % corpus->count != 0 || sf_cpu_seconds() - start < SECONDS_EACH; index++) {
        struct sf_choices choices = sf_choices_from_seed(1, index);
        const struct sf_seed *seed = &corpus->data[index % corpus->count];
        struct sf_bytes mutant = mutate(&arena, &choices, corpus, seed, &options);

        counts.tried++;
        counts.valid += mutant.size != 0;
        counts.restructured += mutant.size && !sf_spv_same_opcodes(mutant, seed->program.bytes);
        sf_arena_reset(&arena);
    }

    double spent = sf_cpu_seconds() - start;
    struct rates rates = {counts.tried / spent, counts.valid / spent, counts.restructured / spent};

    printf("%-10s per CPU second: %7.0f tried, %6.0f valid and changed, %7.1f with other opcodes\n", name, rates.tried,
           rates.valid, rates.restructured);
    return rates;
}

/* Whether the judge would compare a compilation of it. The copy differs in the header, so that both are run. */
static bool is_comparable(struct sf_arena *arena, struct sf_bytes binary, const struct sf_options *options)
{
    uint32_t *copy = sf_copy(arena, binary.data, binary.size);
    const struct sf_trial trial = {{&sf_spirv_format, binary}, *options};

    copy[SF_SPV_HEADER_GENERATOR]++;
    return sf_judge_pair(arena, &trial, (struct sf_bytes){(const uint8_t *)copy, binary.size}).compared;
}

static void measure_comparable(struct sf_heap *heap, const sf_corpus *corpus, const struct sf_options *options)
{
    struct sf_arena arena = {.heap = heap};
    unsigned seeds = 0, mutants = 0;

    for (uint32_t i = 0; i < corpus->count; i++) {
        struct sf_choices choices = sf_choices_from_seed(1, i);
        struct sf_bytes mutant = ours(&arena, &choices, corpus, &corpus->data[i], options);

        if (mutant.size && is_comparable(&arena, corpus->data[i].program.bytes, options)) {
            seeds++;
            mutants += is_comparable(&arena, mutant, options);
        }
        sf_arena_reset(&arena);
    }
    printf("of one mutant each of %u seeds that have a result to compare, %u have one too\n", seeds, mutants);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct sf_heap heap = {0};
    struct sf_arena arena = {.heap = &heap};
    struct sf_options options = sf_options_default();
    sf_corpus corpus = {0};
    const char *error = sf_corpus_add(&arena, &corpus, getenv("SEEDS") ? getenv("SEEDS") : "corpus/spirv", &options);

    (void)data;
    (void)size;
    sf_corpus_filter(&corpus, &sf_spirv_format, true);
    if (error || corpus.count == 0) {
        fprintf(stderr, "%s\n", error ? error : "there are no valid SPIR-V seeds");
        _Exit(2);
    }

    struct rates own = measure("shadefray", ours, &heap, &corpus),
                 peer = measure("libFuzzer", libfuzzers, &heap, &corpus);

    printf("ratio on %u seeds: %.1f valid and changed, %.0f with other opcodes\n", corpus.count, own.valid / peer.valid,
           own.restructured / peer.restructured);
    measure_comparable(&heap, &corpus, &options);
    fflush(stdout);
    _Exit(0);
}
