/* Every mutator on any bytes. The input is its own donor, and its hash makes the choices. */
#include "fuzzers/targets/common/target.h"

static void run(struct sf_arena *arena, struct sf_bytes input)
{
    struct sf_options options = sf_options_default();
    struct sf_choices choices = sf_choices_from_seed(sf_hash(input), 0);
    struct sf_report report = {.arena = arena};
    struct sf_input read;

    if (!sf_input_read(input, &options, &read, &report))
        return;

    const struct sf_mutator *mutator = sf_mutator_for(read.program.format);
    struct sf_mutate_request request = {
        .options = &options, .program = read.program.bytes, .donor = read.program.bytes};

    for (request.kind = SF_MUTATE_KEEP_VALID; mutator && request.kind <= SF_MUTATE_CROSSOVER; request.kind++) {
        struct sf_program mutant = {read.program.format, mutator->mutate(arena, &choices, &request)};

        if (mutant.bytes.size) {
            sf_program_verdict(arena->heap, mutant, &options);
            request.donor = mutant.bytes;
        }
    }
}

const struct sf_target sf_fuzz_target = {SF_TARGET_TAKES_PROGRAM, NULL, run};
