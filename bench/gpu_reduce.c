/* Reduces generated GPU programs of 500 instructions, each broken in one rule, and prints what is left.
 * Usage: gpu_reduce [COUNT] */
#include <stdio.h>
#include <stdlib.h>

#include "core/base/text.h"
#include "fuzzers/registry.h"
#include "fuzzers/system/clock.h"
#include "reducers/reduce.h"

static int by_size(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;

    return (first > second) - (first < second);
}

int main(int argument_count, char **arguments)
{
    struct sf_heap heap = {0};
    struct sf_arena arena = {.heap = &heap};
    struct sf_options options = sf_options_default();
    sf_u32_vec sizes = {0};
    uint64_t count = 200;
    unsigned kept = 0;
    double seconds = 0;

    if (argument_count > 1 && (!sf_parse_unsigned(arguments[1], &count) || !count || count > INT32_MAX)) {
        fprintf(stderr, "usage: %s [COUNT]\n", arguments[0]);
        return 2;
    }
    for (uint64_t index = 0; index < count; index++) {
        struct sf_arena scratch = {.heap = &heap};
        struct sf_choices choices = sf_choices_from_seed(1, index);
        struct sf_generate_request wanted = {&options, 500,
                                             .fault = sf_choose_fault(&sf_gpu_generator, &choices, &options)};
        struct sf_program program = {&sf_gpu_format, sf_gpu_generator.generate(&scratch, &choices, &wanted)};
        struct sf_report report = {.arena = &scratch, .terse = true};
        double start = sf_cpu_seconds();
        struct sf_reduce_result result =
            sf_reduce(&scratch, program, &(struct sf_reduce_request){&options, wanted.fault});

        seconds += sf_cpu_seconds() - start;
        sf_gpu_format.check(result.program.bytes, &options, &report);
        kept += sf_report_breaks(&report, wanted.fault);
        sf_vec_push(&arena, &sizes, result.instructions);
        sf_arena_reset(&scratch);
    }
    qsort(sizes.data, sizes.count, sizeof *sizes.data, by_size);
    printf("GPU reducer: %u of %u programs keep their rule; from 500 instructions to a median of %u, at most %u; "
           "%.1f ms each\n",
           kept, sizes.count, sizes.data[sizes.count / 2], sf_vec_last(&sizes), 1000 * seconds / sizes.count);
    sf_heap_release(&heap);
    return kept == count ? 0 : 1;
}
