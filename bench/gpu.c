/* For each GFX level: how often llvm-mc agrees with the operand rules on random hardware instructions, half of them
 * illegal, and how fast each side judges them. Usage: gpu [COUNT [SEED [GFX]]]. Prints one example of each kind of
 * disagreement. */
#include <stdio.h>
#include <stdlib.h>

#include "core/base/map.h"
#include "fuzzers/generate/gpu/instr.h"
#include "fuzzers/subjects/llvm_mc.h"
#include "fuzzers/system/clock.h"

enum { BATCH = 10000 };

struct tally {
    uint32_t judged, illegal, disagreed, unjudged, formats;
    double our_seconds, their_seconds;
    struct sf_map kinds;
};

static void draw_cases(struct sf_gpu_maker *maker, uint32_t count, sf_llvm_mc_cases *cases, struct tally *tally)
{
    while (cases->count < count) {
        struct sf_gpu_instr *instr = SF_NEW(maker->arena, struct sf_gpu_instr);
        bool illegal = cases->count % 2;

        *instr = sf_gpu_make_instr(maker, sf_gpu_choose_opcode(maker, SF_GPU_HARDWARE, 0));
        for (int edits = 0; illegal && edits < 20 && sf_gpu_try_instr(maker, instr); edits++)
            sf_gpu_edit_instr(maker, instr);
        tally->unjudged += !sf_llvm_mc_add_case(maker->arena, maker->program, instr, cases);
    }
}

/* From text to diagnostics with their messages, as `check` does it. */
static double time_check(struct sf_arena *arena, const struct sf_gpu_program *program, const sf_llvm_mc_cases *cases)
{
    enum { ROUNDS = 3 };
    struct sf_text text = {.arena = arena};
    struct sf_options options = sf_options_default();

    sf_gpu_write_header(&text, program->gfx, program->wave);
    sf_vec_for (judged, cases) {
        sf_gpu_write_instr(&text, judged->instr);
        sf_text_char(&text, '\n');
    }

    double start = sf_cpu_seconds();

    for (int round = 0; round < ROUNDS; round++) {
        struct sf_arena scratch = {.heap = arena->heap};
        struct sf_report report = {.arena = &scratch};

        sf_gpu_format.check(sf_text_bytes(&text), &options, &report);
        sf_arena_reset(&scratch);
    }
    return (sf_cpu_seconds() - start) / ROUNDS;
}

static void count_case(struct sf_arena *arena, const struct sf_llvm_mc_case *judged, struct tally *tally)
{
    const char *reason = judged->rule ? judged->rule->id : judged->complaint;
    unsigned format = judged->instr->opcode->format;

    tally->judged++;
    tally->illegal += judged->complaint != NULL;
    tally->formats |= 1u << format;
    if (sf_llvm_mc_agrees(judged))
        return;
    tally->disagreed++;
    if (sf_map_add(arena, &tally->kinds, sf_hash(sf_bytes_of(reason)) + format))
        printf("    %s %s: %s\n", judged->rule ? "llvm-mc accepts, against" : "only llvm-mc says", reason,
               judged->assembly);
}

static bool measure(struct sf_subject *subject, enum sf_gfx gfx, uint32_t count, uint64_t seed)
{
    struct tally tally = {0};

    for (uint32_t batch = 0; tally.judged < count; batch++) {
        struct sf_arena arena = {.heap = subject->arena->heap};
        struct sf_choices choices = sf_choices_from_seed(seed, sf_pair(gfx, batch));
        struct sf_gpu_program program = {gfx, gfx >= SF_GFX10 && batch % 2 ? 32 : 64, .allocated = true};
        struct sf_gpu_maker maker = sf_gpu_maker_for(&arena, &choices, &program);
        sf_llvm_mc_cases cases = {0};

        draw_cases(&maker, SF_MIN(BATCH, count - tally.judged), &cases, &tally);
        tally.our_seconds += time_check(&arena, &program, &cases);

        struct sf_attempt attempt = sf_llvm_mc_run(subject, &arena, &program, &cases);

        tally.their_seconds += attempt.ending.cpu_seconds;
        if (attempt.status != SF_ATTEMPT_DONE) {
            fprintf(stderr, "llvm-mc: %s\n", attempt.message);
            return false;
        }
        sf_vec_for (judged, &cases)
            count_case(subject->arena, judged, &tally);
        sf_arena_reset(&arena);
    }
    printf("GFX%-4s %u instructions in %d formats, %.0f%% illegal (%u more had no judge): %u differ, %.3f%% agree; "
           "%.0f per second against llvm-mc's %.0f, %.0f times\n",
           sf_gfx_name(gfx), tally.judged, __builtin_popcount(tally.formats), 100.0 * tally.illegal / tally.judged,
           tally.unjudged, tally.disagreed, 100 - 100.0 * tally.disagreed / tally.judged,
           tally.judged / tally.our_seconds, tally.judged / tally.their_seconds,
           tally.their_seconds / tally.our_seconds);
    return true;
}

int main(int argument_count, char **arguments)
{
    struct sf_heap heap = {0};
    struct sf_arena arena = {.heap = &heap};
    struct sf_subject subject;
    uint64_t count = 100000, seed = 1;
    enum sf_gfx only = argument_count > 3 ? sf_gfx_find(arguments[3]) : SF_GFX_UNSET;

    if ((argument_count > 1 && (!sf_parse_unsigned(arguments[1], &count) || !count || count > INT32_MAX)) ||
        (argument_count > 2 && !sf_parse_unsigned(arguments[2], &seed)) || (argument_count > 3 && !only)) {
        fprintf(stderr, "usage: %s [COUNT [SEED [GFX]]]\n", arguments[0]);
        return 2;
    }

    const char *error = sf_subject_open(&subject, &arena, "--against", "llvm-mc", 120);
    bool measured = !error;

    if (error)
        fprintf(stderr, "%s\n", error);
    else
        printf("GPU operand rules against %s\n", subject.version);
    for (size_t i = 0; measured && i < SF_GPU_LEVEL_COUNT; i++)
        if (!only || only == sf_gpu_levels[i])
            measured = measure(&subject, sf_gpu_levels[i], (uint32_t)count, seed);
    sf_subject_close(&subject);
    sf_heap_release(&heap);
    return measured ? 0 : 2;
}
