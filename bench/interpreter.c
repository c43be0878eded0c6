/* Measures the translator, and how far the interpreter and a Vulkan device agree.
 *
 *     interpreter [--device NAME] [--generate COUNT [--seed S]] [--keep DIR] [PATH...]
 *
 * Prints a line for each module that does not translate, loses something or disagrees, and then the totals. */
#include <stdio.h>
#include <stdlib.h>

#include "core/exec/refine.h"
#include "core/ir/from_spirv/from_spirv.h"
#include "core/ir/text.h"
#include "core/spirv/decode.h"
#include "fuzzers/execute/device.h"
#include "fuzzers/execute/reference.h"
#include "fuzzers/generate/generator.h"
#include "fuzzers/system/clock.h"
#include "fuzzers/system/files.h"

enum { INPUT_SETS = 2 * SF_INPUT_KINDS, FUEL = 16 * SF_EXEC_DEFAULT_FUEL };

struct totals {
    struct sf_device device;
    const char *keep;

    unsigned modules, invalid, translated, unsupported, faults;
    uint64_t instructions;
    double translating;

    unsigned runnable, compared_modules, refused, disagreeing, outcomes[SF_EXEC_CANNOT_RUN + 1];
    uint64_t words, compared, written, written_compared;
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

                effects.stores += op == SF_IR_STORE_VAR || op == SF_IR_STORE_SSBO || op == SF_IR_COPY_VAR;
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

static void count_words(struct totals *totals, const struct sf_launch *input, const struct sf_launch *expected,
                        const struct sf_launch *actual)
{
    for (uint32_t i = 0; i < expected->buffers.count; i++) {
        const struct sf_buffer *buffer = &expected->buffers.data[i];

        for (uint32_t word = 0; buffer->kind == SF_BUFFER_STORAGE && word < buffer->size / 4; word++) {
            bool promised = sf_buffer_promised_bits(buffer, word) == UINT32_MAX;
            bool written =
                sf_buffer_word(&actual->buffers.data[i], word) != sf_buffer_word(&input->buffers.data[i], word);

            totals->words++;
            totals->compared += promised;
            totals->written += written;
            totals->written_compared += written && promised;
        }
    }
}

/* NULL when the device agrees, or is not asked. */
static const char *disagreement(struct sf_arena *arena, struct totals *totals, struct sf_bytes binary)
{
    const struct sf_reference *reference = sf_reference_prepare(arena, binary, NULL);
    struct sf_launch inputs[INPUT_SETS], expected[INPUT_SETS];
    struct sf_result actual[INPUT_SETS];
    struct sf_executor device = sf_device_executor(arena, &totals->device, binary);
    unsigned seeds[INPUT_SETS], count = 0;

    for (unsigned seed = 0; seed < INPUT_SETS && !reference->refusal; seed++) {
        inputs[count] = sf_reference_inputs(arena, reference, seed);
        expected[count] = sf_launch_copy(arena, &inputs[count]);
        actual[count].launch = sf_launch_copy(arena, &inputs[count]);

        struct sf_execution run = sf_reference_run(arena, reference, &expected[count], &(struct sf_exec_options){FUEL});

        if (run.outcome == SF_EXEC_CANNOT_RUN || reference->shader->stage != SF_IR_COMPUTE ||
            !sf_launch_is_plain(&inputs[count]))
            return NULL;
        totals->runnable += seed == 0;
        totals->outcomes[run.outcome]++;
        if (run.outcome == SF_EXEC_FINISHED && (!device.loop_limit || run.loop_iterations < device.loop_limit))
            seeds[count++] = seed;
    }
    if (count == 0)
        return NULL;

    struct sf_attempt result = device.run(&device, arena, actual, count, NULL);

    totals->refused += result.status == SF_ATTEMPT_REFUSED || result.status == SF_ATTEMPT_WITHHELD;
    if (result.status != SF_ATTEMPT_DONE)
        return result.status == SF_ATTEMPT_DIED ? result.message : NULL;
    totals->compared_modules++;
    for (unsigned i = 0; i < count; i++) {
        struct sf_comparison comparison = sf_launch_compare(&inputs[i], &expected[i], &actual[i].launch);
        const struct sf_difference *first = comparison.differences;

        count_words(totals, &inputs[i], &expected[i], &actual[i].launch);
        if (comparison.differing)
            return sf_printf(arena, "seed %u, %s: expected %s, got %s; %u words differ", seeds[i],
                             sf_difference_place(arena, first), sf_claim_text(arena, first, &first->expected),
                             sf_claim_text(arena, first, &first->actual), comparison.differing);
    }
    return NULL;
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
    problem = translation.shader && totals->device.name ? disagreement(arena, totals, binary) : NULL;
    totals->disagreeing += problem != NULL;
    if (problem)
        printf("%s: %s\n", name, problem);
    if (problem && totals->keep)
        sf_write_scratch_file(arena, sf_path(arena, totals->keep, sf_base_name(name)), binary);
}

static void print_totals(const struct totals *totals)
{
    const unsigned *outcomes = totals->outcomes;

    printf("%u modules: %u invalid, %u translated, %u unsupported, %u faults; %.0f modules and %.0f instructions per "
           "CPU second\n",
           totals->modules, totals->invalid, totals->translated, totals->unsupported, totals->faults,
           (totals->modules - totals->invalid) / totals->translating, totals->instructions / totals->translating);
    if (!totals->device.name)
        return;
    printf("%u can be interpreted; of their runs, %u finished, %u undefined, %u undecided, %u out of fuel\n",
           totals->runnable, outcomes[SF_EXEC_FINISHED], outcomes[SF_EXEC_UNDEFINED], outcomes[SF_EXEC_UNDECIDED],
           outcomes[SF_EXEC_OUT_OF_FUEL]);
    printf("%u ran on the device, %u were refused, %u disagree or crash it\n", totals->compared_modules,
           totals->refused, totals->disagreeing);
    printf("compared %.1f%% of %ju words, and %.1f%% of the %ju that the device changed\n",
           100.0 * totals->compared / SF_MAX(totals->words, 1), (uintmax_t)totals->words,
           100.0 * totals->written_compared / SF_MAX(totals->written, 1), (uintmax_t)totals->written);
}

static void must(const char *error)
{
    if (error) {
        fprintf(stderr, "interpreter: %s\n", error);
        exit(2);
    }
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
            totals.device.name = argv[++i];
        else if (strcmp(argv[i], "--keep") == 0)
            must(sf_make_folders(&arena, totals.keep = argv[++i]));
        else
            must(sf_list_files(&arena, argv[i], &paths));
    }
    if (totals.device.name) {
        struct sf_device_info info;
        struct sf_attempt result = sf_device_describe(&arena, &totals.device, &info);

        must(result.status == SF_ATTEMPT_DONE ? NULL : result.message);
        printf("%s\n", info.driver);
    }
    sf_vec_for (path, &paths) {
        struct sf_bytes file;

        must(sf_read_file(&scratch, *path, &file));
        if (sf_spv_is_binary(file))
            measure(&scratch, &totals, *path, sf_spv_to_host_order(&scratch, file), false);
        sf_arena_reset(&scratch);
    }
    options.env = sf_target_env_find("vulkan1.3");
    for (uint64_t i = 0; i < count; i++) {
        struct sf_choices choices = sf_choices_from_seed(seed, i);
        struct sf_bytes binary = sf_spirv_generator.generate(&scratch, &choices, &request);

        measure(&scratch, &totals, sf_printf(&scratch, "%ju-%ju.spv", (uintmax_t)seed, (uintmax_t)i), binary, true);
        sf_arena_reset(&scratch);
    }
    print_totals(&totals);
    sf_device_close(&totals.device);
    sf_heap_release(&heap);
    return totals.faults || totals.disagreeing;
}
