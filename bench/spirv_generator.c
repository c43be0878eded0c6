/* Measures the SPIR-V generator: what its programs cost, the opcodes that it uses, and how much of its output is
 * promised.
 *
 *     spirv_generator [COUNT]
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "core/ir/from_spirv/from_spirv.h"
#include "core/spirv/decode.h"
#include "fuzzers/execute/reference.h"
#include "fuzzers/generate/generator.h"

enum { TIMED_SIZE = 300, WANTED_PERCENT = 80 };

struct share {
    uint64_t promised, all;
};

/* The CPU time that the programs of one kind cost, up to the end of one run. */
struct cost {
    unsigned programs;
    clock_t generating, translating, running;
};

enum { NARROW, WIDE, GRAPHICS, KINDS, MOST_NARROW = 4 };

struct totals {
    struct cost costs[KINDS];
    bool seen[SPV_OPCODE_LIMIT];
    unsigned opcodes, finished, mostly_promised;
    uint64_t most_iterations;
    struct share words, float_words;
};

static void measure_speed(struct sf_arena *arena, struct sf_generate_request request, unsigned count)
{
    uint64_t instructions = 0;
    clock_t start = clock();

    request.size = TIMED_SIZE;
    for (unsigned i = 0; i < count; i++) {
        struct sf_choices choices = sf_choices_from_seed(1, i);

        instructions += sf_spv_count_instructions(arena, sf_spirv_generator.generate(arena, &choices, &request));
        sf_arena_reset(arena);
    }
    printf("spirv generator: %.0f modules per CPU second, of %.0f instructions on average\n",
           count * (double)CLOCKS_PER_SEC / (double)(clock() - start), (double)instructions / count);
}

/* A word counts when the run changed it or left it unpromised, so padding and results not reached do not. */
static struct share count_output(const struct sf_reference *reference, const struct sf_launch *before,
                                 const struct sf_launch *after, struct share *float_words)
{
    const struct sf_buffer *old = sf_launch_find(before, SF_BUFFER_STORAGE, 0, 0, 0);
    const struct sf_buffer *output = sf_launch_find(after, SF_BUFFER_STORAGE, 0, 0, 0);
    const uint8_t *scalars = NULL;
    struct share words = {0};

    sf_vec_for (layout, &reference->layouts->buffers)
        if (layout->kind == SF_BUFFER_STORAGE && layout->binding == 0)
            scalars = layout->scalars;
    for (uint32_t i = 0; output && i < output->size / 4; i++) {
        bool is_promised = sf_buffer_promised_bits(output, i) == UINT32_MAX;
        bool is_float = scalars && (scalars[4 * i] & SF_IR_BASE_MASK) == SF_IR_FLOAT;

        if (is_promised && sf_buffer_word(old, i) == sf_buffer_word(output, i))
            continue;
        words.all++;
        words.promised += is_promised;
        float_words->all += is_float;
        float_words->promised += is_float && is_promised;
    }
    return words;
}

static struct cost *cost_for(struct totals *totals, const struct sf_ir_shader *shader)
{
    const uint32_t *size = shader->workgroup_size;

    if (!sf_ir_has_workgroups(shader->stage))
        return &totals->costs[GRAPHICS];
    return &totals->costs[size[0] * size[1] * size[2] > MOST_NARROW ? WIDE : NARROW];
}

static void measure_program(struct sf_arena *arena, const struct sf_generate_request *request, unsigned index,
                            struct totals *totals)
{
    struct sf_choices choices = sf_choices_from_seed(1, index);
    clock_t start = clock();
    struct sf_bytes binary = sf_spirv_generator.generate(arena, &choices, request);
    clock_t generated = clock();
    const struct sf_reference *reference = sf_reference_prepare(arena, binary, NULL);
    clock_t translated = clock();
    struct sf_spv_reader reader = sf_spv_reader_start(binary);

    for (struct sf_spv_words inst; sf_spv_read(&reader, &inst);) {
        totals->opcodes += !totals->seen[inst.opcode];
        totals->seen[inst.opcode] = true;
    }

    struct sf_launch before = sf_reference_inputs(arena, reference, (uint64_t)index * SF_INPUT_KINDS + SF_INPUTS_MIXED);
    struct sf_launch after = sf_launch_copy(arena, &before);
    struct sf_execution run = sf_reference_run(arena, reference, &after, NULL);
    struct cost *cost = cost_for(totals, reference->shader);

    cost->programs++;
    cost->generating += generated - start;
    cost->translating += translated - generated;
    cost->running += clock() - translated;
    if (run.outcome != SF_EXEC_FINISHED) {
        if (getenv("SHADEFRAY_BENCH_VERBOSE"))
            printf("program %u: %s\n", index, run.reason);
        return;
    }

    struct share words = count_output(reference, &before, &after, &totals->float_words);

    totals->finished++;
    totals->most_iterations = SF_MAX(totals->most_iterations, run.loop_iterations);
    totals->mostly_promised += 100 * words.promised >= WANTED_PERCENT * words.all;
    totals->words.all += words.all;
    totals->words.promised += words.promised;
}

static double percent(uint64_t part, uint64_t whole)
{
    return whole ? 100.0 * (double)part / (double)whole : 0;
}

static void print_costs(const struct totals *totals, unsigned count)
{
    static const char *const names[KINDS] = {"up to 4 invocations", "wide workgroups", "other stages"};

    for (int kind = 0; kind < KINDS; kind++) {
        const struct cost *cost = &totals->costs[kind];
        double scale = 1e6 / CLOCKS_PER_SEC / SF_MAX(cost->programs, 1);

        printf("  %s, %.0f%%: %.0f us to generate, %.0f to translate, %.0f to fill inputs and run\n", names[kind],
               percent(cost->programs, count), (double)cost->generating * scale, (double)cost->translating * scale,
               (double)cost->running * scale);
    }
}

int main(int argc, char **argv)
{
    static struct totals totals;
    unsigned count = argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : 10000;
    struct sf_heap heap = {0};
    struct sf_arena arena = {.heap = &heap};
    struct sf_options options = sf_options_default();
    const struct sf_generate_request request = {.options = &options};

    measure_speed(&arena, request, count);
    for (unsigned i = 0; i < count; i++) {
        measure_program(&arena, &request, i, &totals);
        sf_arena_reset(&arena);
    }
    printf("  of %u at the default size: %u opcodes; %.1f%% run to the end, in at most %ju iterations\n", count,
           totals.opcodes, percent(totals.finished, count), (uintmax_t)totals.most_iterations);
    printf("  %.1f%% also have %d%% of their written words promised; in all %.1f%% of words, %.1f%% of %ju floats\n",
           percent(totals.mostly_promised, count), WANTED_PERCENT, percent(totals.words.promised, totals.words.all),
           percent(totals.float_words.promised, totals.float_words.all), (uintmax_t)totals.float_words.all);
    print_costs(&totals, count);
    return 0;
}
