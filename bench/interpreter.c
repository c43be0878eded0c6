/* Measures the translator, and how far the interpreter and a Vulkan device agree.
 *
 *     interpreter [--device NAME] [--generate COUNT [--seed S]] [--keep DIR] [PATH...]
 *
 * Prints a line for each module that does not translate, loses something or fails on the device, and then the totals.
 * The device is judged as by `repro --against vulkan:NAME`. */
#include <stdio.h>
#include <stdlib.h>

#include "core/base/text.h"
#include "core/ir/from_spirv/from_spirv.h"
#include "core/ir/text.h"
#include "core/spirv/decode.h"
#include "fuzzers/campaign/reasons.h"
#include "fuzzers/generate/generator.h"
#include "fuzzers/judge/judge.h"
#include "fuzzers/system/clock.h"
#include "fuzzers/system/files.h"

struct totals {
    struct sf_subject device; /* with no kind when none was asked for */
    const char *keep;

    unsigned modules, invalid, translated, unsupported, faults;
    uint64_t instructions;
    double translating;

    unsigned for_vulkan, compared, failures[SF_FAILURE_COUNT];
    sf_reason_vec not_compared;
};

struct effects {
    unsigned stores, image_operations;
};

static struct effects effects_of_module(struct sf_bytes binary)
{
    struct sf_spv_reader reader = sf_spv_reader_start(binary);
    struct effects effects = {0};

    for (struct sf_spv_words inst; sf_spv_read(&reader, &inst);) {
        effects.stores += inst.opcode == SPV_OP_STORE || inst.opcode == SPV_OP_COPY_MEMORY;
        effects.image_operations += inst.opcode >= SPV_OP_IMAGE_SAMPLE_IMPLICIT_LOD &&
                                    inst.opcode <= SPV_OP_IMAGE_QUERY_SAMPLES && inst.opcode != SPV_OP_IMAGE;
    }
    return effects;
}

static struct effects effects_of_shader(const struct sf_ir_shader *shader)
{
    struct effects effects = {0};

    sf_vec_for (function, &shader->functions) {
        sf_ir_for_nodes (node, (*function)->body) {
            sf_ir_for_instrs (instr, node) {
                unsigned op = instr->kind == SF_IR_INTRINSIC ? instr->op : SF_IR_INTRINSIC_COUNT;

                effects.stores +=
                    op == SF_IR_STORE_VAR || op == SF_IR_STORE_SSBO || op == SF_IR_STORE_GLOBAL || op == SF_IR_COPY_VAR;
                effects.image_operations +=
                    instr->kind == SF_IR_TEX || (op >= SF_IR_IMAGE_LOAD && op <= SF_IR_IMAGE_SAMPLES);
            }
        }
    }
    return effects;
}

/* NULL when the translation is whole. A generated module has dead code, whose stores may go. */
static const char *fault_of(struct sf_arena *arena, struct sf_bytes binary, const struct sf_ir_shader *shader,
                            bool is_generated)
{
    struct sf_bytes text = sf_ir_print(arena, shader);
    struct sf_report report = {.arena = arena};
    const struct sf_ir_shader *again = sf_ir_read_valid(arena, text, &report);
    struct effects before = effects_of_module(binary), after = effects_of_shader(shader);

    if (!again || !sf_bytes_equal(text, sf_ir_print(arena, again)))
        return "its text does not round-trip";
    if (!is_generated && (after.stores < before.stores || after.image_operations < before.image_operations))
        return "it has fewer stores or image operations than the module";
    return NULL;
}

static void must(const char *error)
{
    if (error) {
        fprintf(stderr, "interpreter: %s\n", error);
        exit(2);
    }
}

/* NULL when the device passes, or is not asked. */
static const char *failure_on_device(struct sf_arena *arena, struct totals *totals, struct sf_bytes binary)
{
    struct sf_trial trial = {{&sf_spirv_format, binary}, sf_options_default(), .is_thorough = true};
    struct sf_arena *lasting = totals->device.arena;

    sf_subject_adjust_options(&totals->device, &trial.options);
    if (sf_program_verdict(arena->heap, trial.program, &trial.options) == SF_INVALID)
        return NULL;

    struct sf_outcome outcome = sf_judge(&totals->device, arena, &trial);

    must(outcome.error);
    totals->for_vulkan++;
    totals->compared += outcome.compared;
    totals->failures[outcome.failure]++;
    if (!outcome.compared)
        sf_reasons_add(lasting, &totals->not_compared,
                       (struct sf_reason){sf_printf(lasting, "%s", outcome.not_compared), 1});
    return outcome.failure ? sf_printf(arena, "%s: %s", sf_failure_name(outcome.failure), outcome.summary) : NULL;
}

static void measure(struct sf_arena *arena, struct totals *totals, const char *name, struct sf_bytes binary,
                    bool is_generated)
{
    struct sf_options options = sf_options_default();

    totals->modules++;
    if (sf_program_verdict(arena->heap, (struct sf_program){&sf_spirv_format, binary}, &options) == SF_INVALID) {
        totals->invalid++;
        return;
    }

    double start = sf_cpu_seconds();
    struct sf_translation translation = sf_ir_from_spirv(arena, binary, (struct sf_translate_options){0});

    totals->translating += sf_cpu_seconds() - start;

    const char *problem =
        translation.shader ? fault_of(arena, binary, translation.shader, is_generated) : translation.error;

    totals->instructions += sf_spv_count_instructions(arena, binary);
    totals->translated += !problem;
    totals->unsupported += translation.unsupported;
    totals->faults += problem && !translation.unsupported;
    if (problem)
        printf("%s: %s\n", name, problem);
    problem = totals->device.kind ? failure_on_device(arena, totals, binary) : NULL;
    if (problem)
        printf("%s: %s\n", name, problem);
    if (problem && totals->keep)
        sf_write_scratch_file(arena, sf_path(arena, totals->keep, sf_base_name(name)), binary);
}

static void print_totals(const struct totals *totals)
{
    printf("%u modules: %u invalid, %u translated, %u unsupported, %u faults; %.0f modules and %.0f instructions per "
           "CPU second\n",
           totals->modules, totals->invalid, totals->translated, totals->unsupported, totals->faults,
           (totals->modules - totals->invalid) / totals->translating, totals->instructions / totals->translating);
    if (!totals->device.kind)
        return;
    printf("%u are valid for Vulkan, and %u were compared on the device\n", totals->for_vulkan, totals->compared);
    for (int failure = SF_FAILURE_NONE + 1; failure < SF_FAILURE_COUNT; failure++)
        if (totals->failures[failure])
            printf("%6u %s\n", totals->failures[failure], sf_failure_name(failure));
    sf_vec_for (reason, &totals->not_compared)
        printf("%6ju not compared: %s\n", (uintmax_t)reason->count, reason->text);
}

int main(int argc, char **argv)
{
    static struct sf_heap heap;
    struct sf_arena arena = {.heap = &heap}, scratch = {.heap = &heap};
    struct sf_options options = sf_options_default();
    struct sf_generate_request request = {&options};
    struct totals totals = {0};
    sf_string_vec paths = {0};
    uint64_t count = 0, seed = 0;

    setvbuf(stdout, NULL, _IOLBF, 0);
    for (int i = 1; i < argc; i++) {
        uint64_t *number = strcmp(argv[i], "--generate") == 0 ? &count : strcmp(argv[i], "--seed") == 0 ? &seed : NULL;

        if (argv[i][0] == '-' && i + 1 == argc)
            must("an option lacks its value");
        if (number)
            must(sf_parse_unsigned(argv[++i], number) ? NULL : "an option needs a number");
        else if (strcmp(argv[i], "--device") == 0)
            must(sf_subject_open(&totals.device, &arena, "--against", sf_printf(&arena, "vulkan:%s", argv[++i]),
                                 SF_DEFAULT_TIMEOUT));
        else if (strcmp(argv[i], "--keep") == 0)
            must(sf_make_folders(&arena, totals.keep = argv[++i]));
        else
            must(sf_list_files(&arena, argv[i], &paths));
    }
    if (totals.device.kind)
        printf("%s\n", totals.device.version);
    sf_vec_for (path, &paths) {
        struct sf_bytes file;

        must(sf_read_file(&scratch, *path, &file));
        if (sf_spv_is_binary(file))
            measure(&scratch, &totals, *path, sf_spv_to_host_order(&scratch, file), false);
        sf_arena_reset(&scratch);
    }
    options.env = sf_target_env_find("vulkan1.3");
    for (unsigned i = 0; i < sf_spirv_generator.feature_count; i++)
        if (sf_has_string(&totals.device.without, sf_spirv_generator.features[i]))
            request.without |= SF_FEATURE(i);
    for (uint64_t i = 0; i < count; i++) {
        struct sf_choices choices = sf_choices_from_seed(seed, i);
        struct sf_bytes binary = sf_spirv_generator.generate(&scratch, &choices, &request);

        measure(&scratch, &totals, sf_printf(&scratch, "%ju-%ju.spv", (uintmax_t)seed, (uintmax_t)i), binary, true);
        sf_arena_reset(&scratch);
    }
    print_totals(&totals);
    if (totals.device.kind)
        sf_subject_close(&totals.device);
    sf_heap_release(&heap);
    return totals.faults || totals.failures[SF_FAILURE_NONE] < totals.for_vulkan;
}
