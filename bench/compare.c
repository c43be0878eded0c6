/* What it costs to judge an optimizer's work, against what the work cost.
 *
 *     compare SHADEFRAY SPIRV_OPT PATH...
 *
 * Spawns `spirv-opt -O` on each module and then `shadefray compare` on the pair, and takes the CPU time of each. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "core/spirv/decode.h"
#include "fuzzers/system/files.h"
#include "fuzzers/system/process.h"

typedef SF_VEC(double) samples;

static void must(const char *error)
{
    if (error) {
        fprintf(stderr, "compare: %s\n", error);
        exit(2);
    }
}

static int by_value(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;

    return (a > b) - (a < b);
}

static double percentile(samples *values, unsigned percent)
{
    qsort(values->data, values->count, sizeof *values->data, by_value);
    return values->data[(values->count - 1) * percent / 100];
}

static struct sf_process_result spawn(struct sf_arena *arena, const char *const *words, size_t count)
{
    struct sf_command command = {.timeout = 60};

    sf_vec_append(arena, &command.words, words, count);

    struct sf_process_result result = sf_process_run(arena, &command);

    must(result.ending == SF_NOT_RUN ? result.error : NULL);
    return result;
}

int main(int argc, char **argv)
{
    static struct sf_heap heap;
    struct sf_arena arena = {.heap = &heap}, scratch = {.heap = &heap};
    samples optimizing = {0}, comparing = {0}, ratios = {0};
    sf_string_vec paths = {0};
    const char *folder;
    struct rusage children;

    must(argc < 4 ? "usage: compare SHADEFRAY SPIRV_OPT PATH..." : sf_make_scratch_folder(&arena, &folder));
    for (int i = 3; i < argc; i++)
        must(sf_list_files(&arena, argv[i], &paths));
    sf_vec_for (path, &paths) {
        const char *output = sf_path(&arena, folder, "optimized.spv");
        const char *const optimize[] = {argv[2], "-O", *path, "-o", output};
        const char *const compare[] = {argv[1], "compare", *path, output};
        struct sf_bytes file;

        sf_arena_reset(&scratch);
        must(sf_read_file(&scratch, *path, &file));
        if (!sf_spv_is_binary(file))
            continue;

        struct sf_process_result peer = spawn(&scratch, optimize, SF_COUNT(optimize));

        if (peer.ending != SF_EXITED || peer.status)
            continue;

        struct sf_process_result ours = spawn(&scratch, compare, SF_COUNT(compare));

        must(ours.ending == SF_EXITED && ours.status != 2 ? NULL : sf_printf(&arena, "cannot compare %s", *path));
        sf_vec_push(&arena, &optimizing, peer.cpu_seconds);
        sf_vec_push(&arena, &comparing, ours.cpu_seconds);
        sf_vec_push(&arena, &ratios, ours.cpu_seconds / peer.cpu_seconds);
    }
    must(ratios.count ? NULL : "spirv-opt takes none of the modules");
    getrusage(RUSAGE_CHILDREN, &children);
    printf("%u pairs; median CPU time: spirv-opt -O %.1f ms, compare %.1f ms\n", ratios.count,
           1000 * percentile(&optimizing, 50), 1000 * percentile(&comparing, 50));
    printf("a comparison costs %.2f spawns of spirv-opt at the median, and %.2f at the 90th percentile\n",
           percentile(&ratios, 50), percentile(&ratios, 90));
    printf("no process took more than %ld MB\n", children.ru_maxrss / 1024 + 1);
    sf_heap_release(&heap);
    return 0;
}
