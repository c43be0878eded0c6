/* Measures the IR's stages on generated compute shaders of 300 instructions. */
#include <stdio.h>

#include "core/ir/interpret/interpret.h"
#include "core/ir/text.h"
#include "fuzzers/generate/ir/writer.h"
#include "fuzzers/registry.h"
#include "fuzzers/system/clock.h"

enum { PROGRAMS = 2000, SIZE = 300 };
enum stage { GENERATE, CHECK, MUTATE, INTERPRET, STAGE_COUNT };

struct totals {
    double seconds[STAGE_COUNT], mark;
    unsigned valid, valid_mutants, finished;
    uint64_t steps;
};

static void charge(struct totals *totals, enum stage stage)
{
    double now = sf_cpu_seconds();

    totals->seconds[stage] += now - totals->mark;
    totals->mark = now;
}

static struct sf_execution interpret(struct sf_arena *arena, const struct sf_ir_shader *shader)
{
    struct sf_buffer buffers[] = {{SF_BUFFER_STORAGE}, {SF_BUFFER_UNIFORM, .binding = 1}, {SF_BUFFER_PUSH_CONSTANT}};
    struct sf_launch launch = {{1, 1, 1}, {buffers, SF_COUNT(buffers)}};

    sf_vec_for (buffer, &launch.buffers) {
        buffer->size = SF_IR_GENERATED_BUFFER_SIZE;
        buffer->data = sf_alloc(arena, buffer->size, 1);
    }
    return sf_ir_execute(arena, sf_ir_prepare(arena, shader), &launch, &(struct sf_exec_options){0, true, true});
}

static void measure(struct sf_arena *arena, uint64_t index, struct totals *totals)
{
    struct sf_options options = sf_options_default();
    struct sf_choices choices = sf_choices_from_seed(1, index);
    struct sf_report report = {.arena = arena, .terse = true};

    totals->mark = sf_cpu_seconds();

    struct sf_bytes text =
        sf_ir_generator.generate(arena, &choices, &(struct sf_generate_request){&options, SIZE, SF_IR_WITH_GRAPHICS});

    charge(totals, GENERATE);

    struct sf_ir_shader *shader = sf_ir_read_valid(arena, text, &report);

    charge(totals, CHECK);
    if (!shader)
        return;

    struct sf_execution run = interpret(arena, shader);

    charge(totals, INTERPRET);

    struct sf_bytes mutant =
        sf_ir_mutator.mutate(arena, &choices, &(struct sf_mutate_request){&options, SF_MUTATE_KEEP_VALID, text});

    charge(totals, MUTATE);
    totals->valid++;
    totals->valid_mutants += sf_ir_read_valid(arena, mutant, &report) != NULL;
    totals->finished += run.outcome == SF_EXEC_FINISHED;
    totals->steps += run.steps;
}

int main(void)
{
    struct sf_heap heap = {0};
    struct sf_arena arena = {.heap = &heap};
    struct totals totals = {0};

    for (uint64_t index = 0; index < PROGRAMS; index++, sf_arena_reset(&arena))
        measure(&arena, index, &totals);
    printf("IR, programs of %d instructions per CPU second: generate %.0f, read and check %.0f, mutate %.0f, "
           "prepare and interpret %.0f\n",
           SIZE, PROGRAMS / totals.seconds[GENERATE], PROGRAMS / totals.seconds[CHECK],
           PROGRAMS / totals.seconds[MUTATE], PROGRAMS / totals.seconds[INTERPRET]);
    printf("IR, of %d programs: %u valid, %u valid mutants, %u run to the end; %ju steps each\n", PROGRAMS,
           totals.valid, totals.valid_mutants, totals.finished, (uintmax_t)(totals.steps / PROGRAMS));
    sf_heap_release(&heap);
    return totals.valid == PROGRAMS ? 0 : 1;
}
