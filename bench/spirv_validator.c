/* Times our SPIR-V validator and libSPIRV-Tools' in one process, on the modules that both find valid. Usage:
 *
 *     spirv_validator PATH...
 *
 * The library is at its fastest: one context, and no friendly names. Our side does what `shadefray check` does for a
 * binary, with all rules on. The two take turns, so that a busy machine slows both alike. */
#include <stdio.h>

#include "fuzzers/campaign/corpus.h"
#include "fuzzers/system/clock.h"
#include "fuzzers/targets/spirv_tools/judge.h"

enum { ROUNDS = 5, MIN_MODULES_PER_ROUND = 1000 };

struct contest {
    struct sf_heap *heap;
    struct sf_options options;
    struct sf_judge judge;
    SF_VEC(struct sf_bytes) modules;
};

static bool ours_accepts(const struct contest *contest, struct sf_bytes module)
{
    struct sf_arena arena = {.heap = contest->heap};
    struct sf_report report = {.arena = &arena};

    sf_spirv_format.check(module, &contest->options, &report);
    sf_arena_reset(&arena);
    return sf_report_verdict(&report) == SF_VALID;
}

static bool theirs_accepts(const struct contest *contest, struct sf_bytes module)
{
    struct sf_arena arena = {.heap = contest->heap};
    bool accepts = !sf_judge_objection(&arena, &contest->judge, module);

    sf_arena_reset(&arena);
    return accepts;
}

static double time_round(const struct contest *contest, bool (*accepts)(const struct contest *, struct sf_bytes),
                         uint32_t passes)
{
    double start = sf_cpu_seconds();

    for (uint32_t pass = 0; pass < passes; pass++)
        sf_vec_for (module, &contest->modules)
            accepts(contest, *module);
    return sf_cpu_seconds() - start;
}

static void compare(struct sf_arena *arena, const sf_corpus *corpus, const char *env)
{
    struct contest contest = {.heap = arena->heap, .options = sf_options_default()};
    double ours = 0, theirs = 0, bytes = 0;

    sf_options_set(&contest.options, "--target-env", env);
    if (!sf_judge_open(&contest.judge, &contest.options))
        return;
    sf_vec_for (seed, corpus) {
        if (ours_accepts(&contest, seed->program.bytes) && theirs_accepts(&contest, seed->program.bytes)) {
            sf_vec_push(arena, &contest.modules, seed->program.bytes);
            bytes += (double)seed->program.bytes.size;
        }
    }

    uint32_t count = contest.modules.count, passes = count ? SF_MAX(MIN_MODULES_PER_ROUND / count, 1) : 0;

    for (uint32_t round = 0; round < ROUNDS; round++) {
        ours += time_round(&contest, ours_accepts, passes);
        theirs += time_round(&contest, theirs_accepts, passes);
    }
    if (count)
        printf("%-10s %8u %8.0f %12.0f %12.0f %7.1f\n", env, count, bytes / count, ROUNDS * passes * count / ours,
               ROUNDS * passes * count / theirs, theirs / ours);
    else
        printf("%-10s no module is valid to both\n", env);
    sf_judge_close(&contest.judge);
}

int main(int argc, char **argv)
{
    static struct sf_heap heap;
    struct sf_arena arena = {.heap = &heap};
    struct sf_options options = sf_options_default();
    sf_corpus corpus = {0};
    const char *error = argc > 1 ? NULL : "usage: spirv_validator PATH...";

    for (int i = 1; i < argc && !error; i++)
        error = sf_corpus_add(&arena, &corpus, argv[i], &options);
    if (error) {
        fprintf(stderr, "%s\n", error);
        return 2;
    }
    sf_corpus_filter(&corpus, &sf_spirv_format, false);
    printf("SPIR-V validation, modules per CPU second, against SPIRV-Tools %s\n", spvSoftwareVersionString());
    printf("%-10s %8s %8s %12s %12s %7s\n", "target", "modules", "bytes", "shadefray", "spirv-val", "ratio");
    compare(&arena, &corpus, "spv1.6");
    compare(&arena, &corpus, "vulkan1.3");
    return 0;
}
