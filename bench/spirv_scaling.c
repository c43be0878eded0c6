/* What a SPIR-V module ten times as large costs the validator, for modules that are hard on it in different ways. Time
 * is the least of many runs, taken in turns. Memory is the bytes that the validator writes to. */
#include <stdio.h>

#include "fuzzers/system/clock.h"
#include "tests/support/spirv_shapes.h"

enum { RUNS = 25, GROWTH = 10, UNTOUCHED = 0xa5 };

struct sample {
    struct sf_bytes binary;
    struct sf_heap heap;
    double seconds;
};

static bool run(struct sample *sample)
{
    struct sf_options options = spirv_shape_options();
    double start = sf_cpu_seconds();
    enum sf_verdict verdict =
        sf_program_verdict(&sample->heap, (struct sf_program){&sf_spirv_format, sample->binary}, &options);
    double seconds = sf_cpu_seconds() - start;

    if (sample->seconds == 0 || seconds < sample->seconds)
        sample->seconds = seconds;
    return verdict == SF_VALID;
}

/* The heap's blocks come in powers of 2, so their sizes would show the rounding rather than the growth. */
static size_t bytes_written(struct sample *sample)
{
    size_t written = 0;

    for (struct sf_block *block = sample->heap.blocks; block; block = block->next_in_heap)
        memset(block + 1, UNTOUCHED, block->size - sizeof *block);
    run(sample);
    for (const struct sf_block *block = sample->heap.blocks; block; block = block->next_in_heap)
        for (size_t i = sizeof *block; i < block->size; i++)
            written += ((const uint8_t *)block)[i] != UNTOUCHED;
    return written;
}

int main(void)
{
    static struct sf_heap heap;

    printf("SPIR-V validation of a module %d times as large\n", GROWTH);
    printf("%-20s %8s %8s %8s %8s %8s\n", "shape", "size", "ms", "MB", "time x", "memory x");
    for (const struct spirv_shape *shape = spirv_shapes; shape->name; shape++) {
        struct sf_arena arena = {.heap = &heap};
        struct sample small = {spirv_shape_build(&arena, shape, shape->size / GROWTH)};
        struct sample large = {spirv_shape_build(&arena, shape, shape->size)};

        for (uint32_t i = 0; i < RUNS; i++) {
            if (!run(&small) || !run(&large)) {
                fprintf(stderr, "%s: the module is not valid\n", shape->name);
                return 1;
            }
        }

        double large_bytes = (double)bytes_written(&large), small_bytes = (double)bytes_written(&small);

        printf("%-20s %8u %8.2f %8.1f %8.1f %8.1f\n", shape->name, shape->size, large.seconds * 1e3, large_bytes / 1e6,
               large.seconds / small.seconds, large_bytes / small_bytes);
        sf_heap_release(&small.heap);
        sf_heap_release(&large.heap);
        sf_arena_reset(&arena);
    }
    return 0;
}
