#include "fuzzers/registry.h"

static const struct sf_generator *const generators[] = {
    &sf_spirv_generator,
    &sf_gpu_generator,
    &sf_ir_generator,
    NULL,
};

static const struct sf_mutator *const mutators[] = {
    &sf_spirv_mutator, &sf_gpu_mutator, &sf_ir_mutator, &sf_nir_mutator, NULL,
};

const struct sf_generator *sf_generator_for(const struct sf_format *format)
{
    const struct sf_generator *const *generator = generators;

    while (*generator && (*generator)->format != format)
        generator++;
    return *generator;
}

const struct sf_mutator *sf_mutator_for(const struct sf_format *format)
{
    const struct sf_mutator *const *mutator = mutators;

    while (*mutator && (*mutator)->format != format)
        mutator++;
    return *mutator;
}

sf_feature_set sf_feature_bit(const struct sf_generator *generator, const char *name)
{
    for (unsigned i = 0; i < generator->feature_count; i++)
        if (strcmp(generator->features[i], name) == 0)
            return SF_FEATURE(i);
    return 0;
}

const struct sf_rule *sf_choose_fault(const struct sf_generator *generator, struct sf_choices *choices,
                                      const struct sf_options *options)
{
    const struct sf_format *format = generator->format;
    uint32_t count = 0;

    for (size_t i = 0; i < format->rule_count; i++)
        count += generator->can_break(&format->rules[i], options);

    uint32_t chosen = sf_choose(choices, count);

    for (size_t i = 0; i < format->rule_count; i++)
        if (generator->can_break(&format->rules[i], options) && chosen-- == 0)
            return &format->rules[i];
    return NULL;
}

struct sf_bytes sf_mutant_of(struct sf_arena *arena, struct sf_choices *choices, struct sf_program program,
                             enum sf_verdict verdict, struct sf_bytes donor, const struct sf_options *options,
                             bool keep_valid)
{
    enum { ATTEMPTS = 32, NEAR_MISS_PERCENT = 55, CROSSOVER_PERCENT = 15 };
    const struct sf_mutator *mutator = sf_mutator_for(program.format);
    struct sf_arena scratch = {.heap = arena->heap};
    struct sf_bytes result = {0};

    for (int attempt = 0; mutator && attempt < ATTEMPTS && !result.size; attempt++) {
        struct sf_mutate_request request = {.options = options, .program = program.bytes, .donor = donor};

        if (!keep_valid && sf_chance(choices, NEAR_MISS_PERCENT))
            request.kind = SF_MUTATE_NEAR_MISS;
        else if (donor.size && sf_chance(choices, CROSSOVER_PERCENT))
            request.kind = SF_MUTATE_CROSSOVER;

        struct sf_program mutant = {program.format, mutator->mutate(&scratch, choices, &request)};
        bool acceptable = mutant.bytes.size && !sf_bytes_equal(mutant.bytes, program.bytes);

        if (acceptable && keep_valid) {
            enum sf_verdict its_own = sf_program_verdict(arena->heap, mutant, options);

            acceptable = its_own == SF_VALID || (its_own == SF_UNSUPPORTED && verdict == SF_UNSUPPORTED);
        }
        if (acceptable)
            result = sf_copy_bytes(arena, mutant.bytes);
        sf_arena_reset(&scratch);
    }
    return result;
}
