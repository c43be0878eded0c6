/* Measures the emulator on what RADV compiles: how much it runs, whether it agrees with the interpreter, what it costs,
 * and how many planted faults it catches. Needs Mesa's drm-shim.
 *
 *     emulator GFX WAVE [--generate COUNT [--seed S]] [--faults N] [--keep DIR] [PATH...]
 *
 * Prints a line for each module that does not run to its end or disagrees, and then the totals. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "core/base/text.h"
#include "core/exec/refine.h"
#include "core/gpu/execute/kernel.h"
#include "core/spirv/decode.h"
#include "fuzzers/execute/capture.h"
#include "fuzzers/execute/emulator.h"
#include "fuzzers/execute/reference.h"
#include "fuzzers/registry.h"
#include "fuzzers/system/clock.h"
#include "fuzzers/system/files.h"

enum { KERNEL_FUEL = 16 * SF_EXEC_DEFAULT_FUEL, TRIES = 200 };
enum fault { OPCODE, REGISTER, CONSTANT, WAIT, FAULT_COUNT };

static const char *const fault_names[] = {"opcode", "register", "constant", "wait"};

/* Parts of names, each of which may stand for the other. */
static const char *const mistakes[][2] = {
    {"_add", "_sub"},   {"_and_", "_or_"}, {"_xor_", "_or_"},    {"_min", "_max"},
    {"_lshl", "_lshr"}, {"_eq_", "_lt_"},  {"_lt_", "_ge_"},     {"_gt_", "_le_"},
    {"_lg_", "_eq_"},   {"scc0", "scc1"},  {"_mul_f", "_add_f"}, {"_mov_b", "_not_b"},
};

struct totals {
    struct sf_arena *arena;
    struct sf_device device;
    const char *keep;
    uint64_t faults;
    unsigned captured, defined, finished, compared, disagreeing, planted[FAULT_COUNT], caught[FAULT_COUNT];
    SF_VEC(double) ratios;
};

/* The launches on which the source is defined. */
struct launches {
    struct sf_launch inputs[SF_INPUT_KINDS], expected[SF_INPUT_KINDS];
    unsigned seeds[SF_INPUT_KINDS], count;
};

struct verdict {
    const char *unfinished, *wrong;
    bool is_compared;
};

static struct verdict judge(struct sf_arena *arena, const struct sf_kernel *kernel, const struct launches *launches,
                            enum sf_filling filling)
{
    struct verdict verdict = {0};

    for (unsigned i = 0; i < launches->count && !verdict.wrong; i++) {
        struct sf_launch actual = sf_launch_copy(arena, &launches->inputs[i]);
        struct sf_execution run =
            sf_kernel_run(arena, kernel, &actual, &(struct sf_exec_options){KERNEL_FUEL, .filling = filling});

        if (run.outcome == SF_EXEC_UNDEFINED || run.outcome == SF_EXEC_OUT_OF_FUEL)
            verdict.wrong = run.reason;
        if (run.outcome != SF_EXEC_FINISHED) {
            verdict.unfinished = run.reason;
            continue;
        }

        struct sf_comparison comparison = sf_launch_compare(&launches->inputs[i], &launches->expected[i], &actual);
        const struct sf_difference *first = comparison.differences;

        verdict.is_compared |= comparison.changed > 0;
        if (comparison.differing)
            verdict.wrong = sf_printf(arena, "with --seed %u, %s is %s, not %s", launches->seeds[i],
                                      sf_difference_place(arena, first), sf_claim_text(arena, first, &first->actual),
                                      sf_claim_text(arena, first, &first->expected));
    }
    return verdict;
}

static struct verdict judge_filled(struct sf_arena *arena, const struct sf_kernel *kernel,
                                   const struct launches *launches)
{
    struct verdict verdict = {0};

    for (unsigned filling = SF_FILLING_ZEROS; filling <= SF_FILLING_STALE && !verdict.wrong; filling++)
        verdict = judge(arena, kernel, launches, filling);
    return verdict;
}

static const char *replaced(struct sf_arena *arena, const char *line, const char *at, size_t length, const char *text)
{
    return sf_printf(arena, "%.*s%s%s", (int)(at - line), line, text, at + length);
}

/* NULL when the line offers no place for the fault. */
static const char *damage(struct sf_arena *arena, struct sf_choices *choices, const char *line, enum fault fault)
{
    const char *at = line + sf_choose(choices, strlen(line));
    char *end;

    if (sf_starts_with(line, "\ts_wait"))
        return fault == WAIT && strstr(line, "cnt") && !strstr(line, "depctr") ? "" : NULL;
    if (fault == OPCODE) {
        const char *const *pair = SF_PICK(choices, mistakes);
        unsigned side = sf_choose(choices, 2);

        at = strstr(line, pair[side]);
        return at ? replaced(arena, line, at, strlen(pair[side]), pair[1 - side]) : NULL;
    }
    /* Hints for timing have numbers too, but no result. */
    if (fault == WAIT || !(at = strchr(at, ' ')) || !strchr(line, ','))
        return NULL;
    at += fault == REGISTER && strchr("sv", at[1]) && at[1] ? 2 : 1;
    if (!isdigit((unsigned char)*at) || (fault == REGISTER) == (at[-1] == ' '))
        return NULL;

    unsigned long value = strtoul(at, &end, 0);

    return replaced(arena, line, at, (size_t)(end - at), sf_printf(arena, "%lu", value ^ 1));
}

static void plant(struct sf_arena *arena, struct totals *totals, struct sf_bytes text, const struct launches *launches,
                  struct sf_choices *choices)
{
    enum fault fault = sf_choose(choices, FAULT_COUNT);
    sf_string_vec lines = {0};

    for (struct sf_bytes line; sf_next_line(&text, &line);)
        sf_vec_push(arena, &lines, sf_copy(arena, line.data, line.size));
    for (unsigned i = 0; i < TRIES; i++) {
        const char **line = &lines.data[sf_choose(choices, lines.count)], *original = *line, *error;
        const char *damaged = original[0] == '\t' ? damage(arena, choices, original, fault) : NULL;

        if (!damaged)
            continue;
        *line = damaged;

        const struct sf_kernel *kernel = sf_kernel_read(arena, sf_bytes_of(sf_join(arena, &lines, "\n")), &error);
        struct verdict verdict = kernel ? judge_filled(arena, kernel, launches) : (struct verdict){error};

        *line = original;
        if (verdict.wrong || !verdict.unfinished) {
            totals->planted[fault]++;
            totals->caught[fault] += verdict.wrong != NULL;
            return;
        }
    }
}

static double worker_seconds(const struct sf_device *device)
{
    struct timespec time = {0};
    clockid_t clock;

    if (device->worker.pid && clock_getcpuclockid(device->worker.pid, &clock) == 0)
        clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static struct launches run_source(struct sf_arena *arena, struct sf_bytes binary, unsigned wave)
{
    const struct sf_reference *reference = sf_reference_prepare(arena, binary, NULL);
    struct launches launches = {0};

    for (unsigned seed = 0; seed < SF_INPUT_KINDS && !reference->refusal; seed++) {
        unsigned i = launches.count;

        launches.seeds[i] = seed;
        launches.inputs[i] = sf_reference_inputs(arena, reference, seed);
        launches.inputs[i].subgroup_size = wave;
        launches.expected[i] = sf_launch_copy(arena, &launches.inputs[i]);
        launches.count += sf_reference_run(arena, reference, &launches.expected[i], NULL).outcome == SF_EXEC_FINISHED;
    }
    return launches;
}

/* NULL when it runs to its end and agrees. */
static const char *measure(struct sf_arena *arena, struct totals *totals, struct sf_bytes binary)
{
    double before = worker_seconds(&totals->device);
    struct sf_pipeline_report report;
    struct sf_attempt attempt = sf_device_compile(arena, &totals->device, (struct sf_pipeline){binary}, &report);
    double compiling = worker_seconds(&totals->device) - before;
    struct sf_bytes text;

    if (attempt.status == SF_ATTEMPT_DIED)
        return "RADV crashes or hangs";
    if (attempt.status != SF_ATTEMPT_DONE || report.no_kernel)
        return NULL;

    struct launches launches = run_source(arena, binary, totals->device.wave);
    const char *problem = sf_capture_kernel(arena, &totals->device, &report, attempt.log, &text);
    double start = sf_cpu_seconds();
    const struct sf_kernel *kernel = problem ? NULL : sf_kernel_read(arena, text, &problem);

    totals->captured++;
    totals->defined += launches.count > 0;
    if (!kernel || !launches.count)
        return problem;
    judge(arena, kernel, &launches, SF_FILLING_NONE);
    if (compiling > 0)
        sf_vec_push(totals->arena, &totals->ratios, (sf_cpu_seconds() - start) / compiling);

    struct verdict verdict = judge_filled(arena, kernel, &launches);
    struct sf_choices choices = sf_choices_from_seed(sf_hash(binary), 0);

    totals->finished += !verdict.unfinished;
    totals->compared += verdict.is_compared;
    totals->disagreeing += verdict.wrong != NULL;
    for (uint64_t i = 0; i < totals->faults && !verdict.wrong && !verdict.unfinished; i++)
        plant(arena, totals, text, &launches, &choices);
    return verdict.wrong ? sf_printf(arena, "DISAGREES: %s", verdict.wrong) : verdict.unfinished;
}

static void report_on(struct sf_arena *arena, struct totals *totals, const char *name, struct sf_bytes binary)
{
    const char *problem = measure(arena, totals, binary);

    if (problem)
        printf("%s: %s\n", name, problem);
    if (problem && totals->keep)
        sf_write_scratch_file(arena, sf_path(arena, totals->keep, sf_base_name(name)), binary);
    sf_arena_reset(arena);
}

static int by_value(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) - (*(const double *)left < *(const double *)right);
}

static void print_totals(struct totals *totals)
{
    unsigned planted = 0, caught = 0;

    printf("%u kernels; of the %u whose source is defined on some input, %u ran to the end, %u were compared, %u "
           "disagree\n",
           totals->captured, totals->defined, totals->finished, totals->compared, totals->disagreeing);
    if (totals->ratios.count) {
        qsort(totals->ratios.data, totals->ratios.count, sizeof(double), by_value);
        printf("reading and running up to %d launches costs %.2f of RADV's CPU time at the median\n", SF_INPUT_KINDS,
               totals->ratios.data[totals->ratios.count / 2]);
    }
    for (unsigned i = 0; i < FAULT_COUNT && totals->faults; i++) {
        printf("%s %u/%u, ", fault_names[i], totals->caught[i], totals->planted[i]);
        planted += totals->planted[i];
        caught += totals->caught[i];
    }
    if (totals->faults)
        printf("%.1f%% of planted faults caught\n", 100.0 * caught / SF_MAX(planted, 1));
}

static void must(const char *error)
{
    if (error) {
        fprintf(stderr, "emulator: %s\n", error);
        exit(2);
    }
}

static uint64_t number(const char *text)
{
    uint64_t value = 0;

    must(text && sf_parse_unsigned(text, &value) ? NULL : "a number is missing");
    return value;
}

int main(int argc, char **argv)
{
    static struct sf_heap heap;
    struct sf_arena arena = {.heap = &heap}, scratch = {.heap = &heap};
    struct sf_options options = sf_options_default();
    struct totals totals = {&arena, {.driver = sf_driver_named("radv")}};
    struct sf_generate_request request = {&options};
    sf_string_vec paths = {0};
    uint64_t count = 0, seed = 0;
    struct sf_device_info info;

    setvbuf(stdout, NULL, _IOLBF, 0);
    totals.device.chip = argc > 2 ? sf_chip_named(totals.device.driver, argv[1]) : NULL;
    must(totals.device.chip ? NULL : "give a GFX level and a wave size first");
    totals.device.wave = (unsigned)number(argv[2]);
    for (int i = 3; i < argc; i++) {
        if (strcmp(argv[i], "--generate") == 0)
            count = number(argv[++i]);
        else if (strcmp(argv[i], "--seed") == 0)
            seed = number(argv[++i]);
        else if (strcmp(argv[i], "--faults") == 0)
            totals.faults = number(argv[++i]);
        else if (strcmp(argv[i], "--keep") == 0 && i + 1 < argc)
            must(sf_make_folders(&arena, totals.keep = argv[++i]));
        else
            must(sf_list_files(&arena, argv[i], &paths));
    }

    struct sf_attempt opened = sf_device_describe(&arena, &totals.device, &info);

    must(opened.status == SF_ATTEMPT_DONE ? NULL : opened.message);
    options.env = sf_target_env_find("vulkan1.3");
    sf_vec_for (path, &paths) {
        struct sf_program program = {&sf_spirv_format};

        must(sf_read_file(&scratch, *path, &program.bytes));
        if (sf_spv_is_binary(program.bytes) && sf_program_verdict(&heap, program, &options) == SF_VALID)
            report_on(&scratch, &totals, *path, sf_spv_to_host_order(&scratch, program.bytes));
    }
    for (const char *const *feature = sf_not_emulated; *feature; feature++)
        request.without |= sf_feature_bit(&sf_spirv_generator, *feature);
    for (uint64_t i = 0; i < count; i++) {
        struct sf_choices choices = sf_choices_from_seed(seed, i);
        struct sf_bytes binary = sf_spirv_generator.generate(&scratch, &choices, &request);

        report_on(&scratch, &totals, sf_printf(&scratch, "%ju-%ju.spv", (uintmax_t)seed, (uintmax_t)i), binary);
    }
    print_totals(&totals);
    sf_device_close(&totals.device);
    sf_heap_release(&heap);
    return totals.disagreeing != 0;
}
