#include "fuzzers/targets/common/properties.h"
#include "core/exec/refine.h"

#include "core/gpu/text.h"
#include "core/ir/from_spirv/from_spirv.h"
#include "core/ir/text.h"
#include "core/spirv/declare.h"

enum { FUEL = 20000, LARGEST_PROGRAM = 250, FAULT_PERCENT = 40, RESTRICT_PERCENT = 25 };

struct sf_report sf_checked_both_ways(struct sf_arena *arena, struct sf_program program,
                                      const struct sf_options *options)
{
    struct sf_report full = {.arena = arena}, terse = {.arena = arena, .terse = true};

    program.format->check(program.bytes, options, &full);
    program.format->check(program.bytes, options, &terse);

    bool same =
        sf_report_verdict(&full) == sf_report_verdict(&terse) && full.diagnostics.count == terse.diagnostics.count;

    for (uint32_t i = 0; same && i < full.diagnostics.count; i++)
        same = full.diagnostics.data[i].rule == terse.diagnostics.data[i].rule;
    if (!same)
        sf_target_fail(sf_printf(arena, "%s.terse-check", program.format->name),
                       "a full check gives %u diagnostics, and a terse one %u others", full.diagnostics.count,
                       terse.diagnostics.count);
    return full;
}

void sf_expect_valid(struct sf_arena *arena, const char *property, struct sf_program program,
                     const struct sf_options *options)
{
    struct sf_report report = {.arena = arena};

    program.format->check(program.bytes, options, &report);
    if (report.error)
        sf_target_fail(property, "%s", report.error);
    sf_vec_for (diagnostic, &report.diagnostics)
        sf_target_fail(sf_printf(arena, "%s/%s", property, diagnostic->rule->id), "%s: %s\n%s", diagnostic->where,
                       diagnostic->message, diagnostic->excerpt ? diagnostic->excerpt : "");
}

void sf_expect_same(const char *id, struct sf_bytes expected, struct sf_bytes actual)
{
    size_t at = 0;

    if (sf_bytes_equal(expected, actual))
        return;
    while (at < expected.size && at < actual.size && expected.data[at] == actual.data[at])
        at++;
    sf_target_fail(id, "%zu bytes became %zu, and first differ at byte %zu", expected.size, actual.size, at);
}

/* A module can be valid as written and invalid once specialized, as when it indexes past such a length. */
static struct sf_program with_plain_lengths(struct sf_arena *arena, struct sf_bytes binary,
                                            const struct sf_translation *translation)
{
    struct sf_spv_module *module = sf_spv_module_read(arena, binary);

    sf_vec_for (length, &translation->lengths) {
        struct sf_spv_inst *array = sf_spv_def(module, length->array);
        uint32_t type = sf_spv_type_of(module, array->operands[1]);
        const struct sf_spv_inst *value = sf_spv_def(module, sf_spv_constant(module, type, length->bits));

        /* A copy, because an equal constant may be declared after the array. */
        array->operands[1] =
            sf_spv_emit(sf_spv_before(module, array), value->opcode, type, value->operands, value->count);
    }
    return (struct sf_program){&sf_spirv_format, sf_spv_module_write(arena, module)};
}

void sf_expect_translation(struct sf_arena *arena, struct sf_bytes module)
{
    struct sf_translation translation = sf_ir_from_spirv(arena, module, (struct sf_translate_options){0});
    struct sf_options options = sf_options_default();

    options.env = sf_target_env_find("vulkan1.3");
    if (translation.shader) {
        struct sf_program printed = {&sf_ir_format, sf_ir_print(arena, translation.shader)};

        sf_expect_valid(arena, "translation-valid", printed, &options);
        sf_expect_ir_round_trip(arena, printed.bytes);
    } else if (!translation.unsupported &&
               sf_program_verdict(arena->heap, (struct sf_program){&sf_spirv_format, module}, &options) == SF_VALID &&
               sf_program_verdict(arena->heap, with_plain_lengths(arena, module, &translation), &options) == SF_VALID) {
        sf_target_fail("valid-translates", "%s", translation.error);
    }
}

void sf_expect_repeatable_run(struct sf_arena *arena, const struct sf_reference *reference, uint64_t input_seed)
{
    const struct sf_exec_options options = {.fuel = FUEL};
    const struct sf_launch none = {0};
    struct sf_launch first = sf_reference_inputs(arena, reference, input_seed);
    struct sf_launch second = sf_launch_copy(arena, &first);
    struct sf_execution first_run = sf_reference_run(arena, reference, &first, &options);
    struct sf_execution second_run = sf_reference_run(arena, reference, &second, &options);
    struct sf_comparison both = sf_launch_compare(&none, &first, &second);

    if (first_run.outcome != second_run.outcome || both.differing ||
        both.compared != sf_launch_compare(&none, &first, &first).compared)
        sf_target_fail("run-repeats", "%u of %u words differ between two runs", both.differing, both.compared);
}

void sf_expect_ir_round_trip(struct sf_arena *arena, struct sf_bytes text)
{
    const struct sf_options options = sf_options_default();
    const struct sf_ir_shader *shader = sf_ir_parse(arena, text, NULL);

    if (!shader)
        return;

    struct sf_program printed = {&sf_ir_format, sf_ir_print(arena, shader)};
    const struct sf_ir_shader *again = sf_ir_parse(arena, printed.bytes, NULL);

    if (!again)
        sf_target_fail("ir.printed-parses", "%s", (const char *)printed.bytes.data);
    sf_expect_same("ir.text-round-trip", printed.bytes, sf_ir_print(arena, again));
    if (sf_program_verdict(arena->heap, printed, &options) !=
        sf_program_verdict(arena->heap, (struct sf_program){&sf_ir_format, text}, &options))
        sf_target_fail("ir.printed-verdict", "%s", (const char *)printed.bytes.data);
}

void sf_expect_gpu_properties(struct sf_arena *arena, struct sf_bytes text, const struct sf_options *options)
{
    struct sf_gpu_file file = sf_gpu_read(arena, text, options);
    struct sf_program written = {&sf_gpu_format, sf_gpu_write(arena, file.programs.data, file.programs.count)};
    struct sf_gpu_file again = sf_gpu_read(arena, written.bytes, options);

    sf_expect_valid(arena, "gpu.written-valid", written, options);
    sf_expect_same("gpu.text-round-trip", written.bytes,
                   sf_gpu_write(arena, again.programs.data, again.programs.count));
    sf_vec_for (program, &file.programs)
        if (program->allocated)
            sf_gpu_drop_temporaries(program);
    written.bytes = sf_gpu_write(arena, file.programs.data, file.programs.count);
    sf_expect_valid(arena, "gpu.valid-without-temporaries", written, options);
}

struct sf_bytes sf_generate_and_check(struct sf_arena *arena, struct sf_choices *choices,
                                      const struct sf_format *format, const struct sf_options *options)
{
    const struct sf_generator *generator = sf_generator_for(format);
    struct sf_generate_request request = {.options = options, .size = sf_choose_between(choices, 1, LARGEST_PROGRAM)};

    if (sf_chance(choices, FAULT_PERCENT))
        request.fault = sf_choose_fault(generator, choices, options);
    else if (generator->feature_count && sf_chance(choices, RESTRICT_PERCENT))
        for (unsigned i = 0; i < generator->feature_count; i += 8)
            request.without |= (sf_feature_set)sf_choose_bits(choices, SF_MIN(generator->feature_count - i, 8)) << i;

    struct sf_program program = {format, generator->generate(arena, choices, &request)};
    struct sf_report report = {.arena = arena};

    sf_target_show(program);
    if (!request.fault) {
        sf_expect_valid(arena, "generated-valid", program, options);
        return program.bytes;
    }
    format->check(program.bytes, options, &report);
    if (!sf_report_breaks(&report, request.fault))
        sf_target_fail(sf_printf(arena, "fault-reported/%s", request.fault->id),
                       "the program is %s, by other rules or none", sf_verdict_name(sf_report_verdict(&report)));
    return (struct sf_bytes){0};
}
