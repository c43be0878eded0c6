#include "fuzzers/mutate/adapters/engine.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/base/text.h"
#include "core/spirv/decode.h"
#include "fuzzers/registry.h"

#define MEMORY_LIMIT ((size_t)256 << 20)

/* A generated instruction takes about 16 bytes as SPIR-V and 50 as text, and its declarations as much again. */
enum { ATTEMPTS = 4, BYTES_PER_INSTRUCTION = 100, LARGEST_NEW_PROGRAM = 300, DEFAULT_VALID_PERCENT = 90 };

struct mutation {
    struct sf_arena arena;
    const struct sf_engine_request *request;
    size_t capacity;
    struct sf_bytes result;
};

static struct sf_bytes prepared(struct mutation *mutation, struct sf_bytes bytes)
{
    if (mutation->request->format == &sf_spirv_format)
        return sf_spv_is_binary(bytes) ? sf_spv_to_host_order(&mutation->arena, bytes) : sf_bytes_of("");
    return bytes.size ? sf_copy_bytes(&mutation->arena, bytes) : sf_bytes_of("");
}

static struct sf_bytes new_program(struct mutation *mutation, struct sf_choices *choices)
{
    const struct sf_generator *generator = sf_generator_for(mutation->request->format);
    size_t largest = SF_MIN(mutation->capacity / BYTES_PER_INSTRUCTION, LARGEST_NEW_PROGRAM);
    struct sf_generate_request request = {.options = &mutation->request->options,
                                          .size = 1 + sf_choose(choices, largest)};

    if (!generator)
        return (struct sf_bytes){0};
    /* The target may link a SPIRV-Tools from before 2024, which cannot parse it, and every mutant would inherit it. */
    request.without = sf_feature_bit(generator, "maximal-reconvergence");
    return generator->generate(&mutation->arena, choices, &request);
}

static struct sf_bytes cross(struct mutation *mutation, struct sf_choices *choices, struct sf_program program,
                             struct sf_bytes donor, bool keep_valid)
{
    const struct sf_mutator *mutator = sf_mutator_for(program.format);
    const struct sf_mutate_request request = {&mutation->request->options, SF_MUTATE_CROSSOVER, program.bytes, donor};

    program.bytes = mutator ? mutator->mutate(&mutation->arena, choices, &request) : (struct sf_bytes){0};
    if (keep_valid && program.bytes.size &&
        sf_program_verdict(mutation->arena.heap, program, request.options) == SF_INVALID)
        return (struct sf_bytes){0};
    return program.bytes;
}

static void mutate(void *context)
{
    struct mutation *mutation = context;
    const struct sf_engine_request *request = mutation->request;
    struct sf_choices choices = sf_choices_from_seed(request->seed, 0);
    struct sf_program program = {request->format, prepared(mutation, request->input)};
    struct sf_bytes donor = prepared(mutation, request->donor);
    bool keep_valid = sf_chance(&choices, request->valid_percent);
    enum sf_verdict verdict =
        keep_valid ? sf_program_verdict(mutation->arena.heap, program, &request->options) : SF_INVALID;

    /* Where a valid program is wanted, an invalid input is no place to start. */
    bool editable = program.bytes.size && (!keep_valid || verdict == SF_VALID || verdict == SF_UNSUPPORTED);

    for (int attempt = 0; attempt < ATTEMPTS && !mutation->result.size; attempt++) {
        struct sf_bytes mutant = {0};

        if (editable && request->crossover && donor.size)
            mutant = cross(mutation, &choices, program, donor, keep_valid);
        if (editable && !mutant.size)
            mutant = sf_mutant_of(&mutation->arena, &choices, program, verdict, donor, &request->options, keep_valid);
        if (!mutant.size)
            mutant = new_program(mutation, &choices);
        if (mutant.size <= mutation->capacity)
            mutation->result = mutant;
    }
}

size_t sf_engine_mutate(const struct sf_engine_request *request, uint8_t *output, size_t capacity)
{
    struct sf_heap heap = {.limit = MEMORY_LIMIT};
    struct mutation mutation = {{.heap = &heap}, request, capacity};
    size_t size = sf_heap_guard(&heap, mutate, &mutation) ? mutation.result.size : 0;

    if (size)
        memcpy(output, mutation.result.data, size);
    sf_heap_release(&heap);
    return size;
}

static _Noreturn void refuse(const char *variable, const char *expected)
{
    fprintf(stderr, "shadefray mutator: %s is '%s', but needs %s\n", variable, getenv(variable), expected);
    _Exit(2);
}

struct sf_engine_request sf_engine_request_from_environment(void)
{
    struct sf_engine_request request = {.format = &sf_spirv_format, .options = sf_options_default()};
    const char *environment = getenv("SHADEFRAY_TARGET_ENV"), *share = getenv("SHADEFRAY_VALID_PERCENT");
    const char *expected = environment ? sf_options_set(&request.options, "--target-env", environment) : NULL;
    uint64_t percent = DEFAULT_VALID_PERCENT;

    if (expected)
        refuse("SHADEFRAY_TARGET_ENV", expected);
    if (share && (!sf_parse_unsigned(share, &percent) || percent > 100))
        refuse("SHADEFRAY_VALID_PERCENT", "a number from 0 to 100");
    request.valid_percent = (unsigned)percent;
    return request;
}
