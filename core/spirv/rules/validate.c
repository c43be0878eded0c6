/* The SPIR-V validator's steps, the choice of a family for each instruction, and the format's entry in the registry. */
#include <stdlib.h>

#include "core/spirv/rules/phases.h"
#include "core/spirv/text.h"

static const struct sf_rule rules[RULE_COUNT] = {
#define RULE(name, id, statement, source) {id, statement, source},
#include "core/spirv/rules/catalogue.def"
#undef RULE
};

typedef bool family(struct checker *checker, const struct inst *inst);

/* By the grammar's class of an opcode. What no family here takes goes to the value instructions. */
static family *const families[SPV_CLASS_TYPE_DECLARATION + 1] = {
    [SPV_CLASS_ANNOTATION] = sf_spv_check_annotation,
    [SPV_CLASS_CONSTANT_CREATION] = sf_spv_check_constant,
    [SPV_CLASS_CONTROL_FLOW] = sf_spv_check_control_flow,
    [SPV_CLASS_DEBUG] = sf_spv_check_preamble,
    [SPV_CLASS_EXTENSION] = sf_spv_check_preamble,
    [SPV_CLASS_FUNCTION] = sf_spv_check_function,
    [SPV_CLASS_MEMORY] = sf_spv_check_memory,
    [SPV_CLASS_MISCELLANEOUS] = sf_spv_check_constant,
    [SPV_CLASS_MODE_SETTING] = sf_spv_check_preamble,
    [SPV_CLASS_TYPE_DECLARATION] = sf_spv_check_type,
};

static family *family_of(const struct inst *inst)
{
    if (inst->is_type)
        return sf_spv_check_type;
    switch (inst->opcode) {
    case SPV_OP_IGNORE_INTERSECTION_KHR:
    case SPV_OP_TERMINATE_RAY_KHR:
    case SPV_OP_ABORT_KHR:
        return sf_spv_check_control_flow;
    case SPV_OP_SAMPLER_IMAGE_ADDRESSING_MODE_NV:
        return sf_spv_check_preamble;
    case SPV_OP_RAW_ACCESS_CHAIN_NV:
    case SPV_OP_BUFFER_POINTER_EXT:
        return sf_spv_check_pointer;
    default:
        return families[inst->entry->instruction_class];
    }
}

static void check_in_family(struct checker *checker, const struct inst *inst)
{
    family *own = family_of(inst);

    if (!(own && own(checker, inst)) && !sf_spv_check_value(checker, inst) && !sf_spv_check_vendor(checker, inst))
        sf_spv_unsupported(checker, inst, name_of(inst));
    if (inst->broken)
        return;
    if (is_logical_pointer(inst->type))
        sf_spv_check_pointer_use(checker, inst);
    else if (is_limited(checker, inst->type))
        sf_spv_check_limited_value(checker, inst);
}

static bool names_something_broken(const struct checker *checker, const struct inst *inst)
{
    for (uint32_t i = 0; i < inst->count; i++)
        if (sf_spv_kind_is_id(operand_kind(checker, inst, i)) && operand(checker, inst, i)->broken)
            return true;
    return false;
}

static void check_instruction(struct checker *checker, struct inst *inst)
{
    bool depends_on_error = false;

    if (checker->report->error_count) {
        depends_on_error = names_something_broken(checker, inst);
        /* A value whose operand is wrong still has the type that it declares, so its users can be judged. */
        inst->broken |= inst->type->broken || (depends_on_error && !inst->function);
    }
    if (inst->is_type && !inst->broken)
        sf_spv_describe_type(checker, inst);
    if (!inst->is_plain)
        sf_spv_check_requirements(checker, inst);
    if (!inst->broken && !depends_on_error)
        check_in_family(checker, inst);
}

/* What precedes the declarations refers forward to them, so it is judged after them. */
static void check_instructions(struct checker *checker)
{
    struct inst *first = checker->insts + 1, *end = first + checker->inst_count, *declarations = first;

    while (declarations < end && !declarations->is_type && !declarations->entry->has_type)
        declarations++;

    struct inst *inst = declarations;

    for (uint32_t left = checker->inst_count; left; left--, inst++) {
        inst = inst == end ? first : inst;
        check_instruction(checker, inst);
    }
}

static uint32_t limited_contents(const struct checker *checker)
{
    if (!is_shader(checker))
        return 0;
    return (has_capability(checker, SPV_CAPABILITY_INT8) ? 0 : HOLDS_INT8) |
           (has_capability(checker, SPV_CAPABILITY_INT16) ? 0 : HOLDS_INT16) |
           (has_capability(checker, SPV_CAPABILITY_FLOAT16) ? 0 : HOLDS_FLOAT16);
}

static void check_module(struct checker *checker, size_t size)
{
    if (!sf_spv_read_module(checker, size) || !sf_spv_check_layout(checker))
        return;

    uint32_t earlier_errors = checker->report->error_count;

    checker->limited_contents = limited_contents(checker);
    sf_spv_resolve_ids(checker);

    bool ids_are_sound =
        checker->report->error_count == earlier_errors && !sf_report_breaks(checker->report, &rules[RULE_ID_UNIQUE]);

    sf_spv_collect_decorations(checker);
    sf_spv_build_call_graph(checker);
    check_instructions(checker);
    sf_vec_for (function, &checker->functions)
        sf_spv_check_flow_graph(checker, *function);
    /* These follow ids far and wide, so one that is missing would show as errors elsewhere. */
    if (!ids_are_sound)
        return;
    sf_spv_check_decorations(checker);
    sf_spv_check_entry_points(checker);
    sf_spv_check_recursion(checker);
    sf_spv_check_interfaces(checker);
    sf_spv_check_block_layouts(checker);
    sf_spv_check_variable_pointers(checker);
    sf_spv_check_values_in_module(checker);
}

static int compare_positions(const void *left, const void *right)
{
    const struct sf_diagnostic *first = left, *second = right;

    if (first->position != second->position)
        return first->position < second->position ? -1 : 1;
    return first->rule != second->rule ? (first->rule < second->rule ? -1 : 1)
                                       : strcmp(first->message, second->message);
}

static void place_diagnostics(struct sf_report *report, struct sf_bytes binary, struct sf_arena *scratch)
{
    const uint32_t *words = sf_spv_words_of(binary);
    uint32_t count = 0, position = 1, offset = SF_SPV_HEADER_WORDS;
    uint32_t *offsets = SF_NEW_ARRAY(scratch, uint32_t, report->diagnostics.count);
    const char **texts = SF_NEW_ARRAY(scratch, const char *, report->diagnostics.count);

    sf_vec_for (diagnostic, &report->diagnostics) {
        diagnostic->where = "module";
        if (diagnostic->position == 0)
            continue;
        for (; position < diagnostic->position; position++)
            offset += words[offset] >> 16;
        diagnostic->where = sf_printf(report->arena, "instruction %u (word %u)", position, offset);
        if (count == 0 || offsets[count - 1] != offset)
            offsets[count++] = offset;
    }
    if (count == 0)
        return;
    sf_spv_disassemble_at(report->arena, binary, offsets, count, texts);
    position = count = 0;
    sf_vec_for (diagnostic, &report->diagnostics) {
        count += diagnostic->position != position;
        position = diagnostic->position;
        if (position)
            diagnostic->excerpt =
                texts[count - 1] ? texts[count - 1] : sf_printf(report->arena, "!0x%08x", words[offsets[count - 1]]);
    }
}

static void check(struct sf_bytes binary, const struct sf_options *options, struct sf_report *report)
{
    struct sf_arena scratch = {.heap = report->arena->heap};
    struct checker checker = {.arena = &scratch,
                              .options = options,
                              .report = report,
                              .words = sf_spv_words_of(binary),
                              .word_count = (uint32_t)(binary.size / 4),
                              .vulkan = options->env->api == SF_API_VULKAN,
                              .opencl = options->env->api == SF_API_OPENCL,
                              .opengl = options->env->api == SF_API_OPENGL};

    if (binary.size / 4 > INT32_MAX) {
        report->error = "The module is larger than 8 GiB.";
        return;
    }
    check_module(&checker, binary.size);
    if (report->diagnostics.count > 1)
        qsort(report->diagnostics.data, report->diagnostics.count, sizeof *report->diagnostics.data, compare_positions);
    if (report->diagnostics.count && !report->terse)
        place_diagnostics(report, binary, &scratch);
    sf_arena_reset(&scratch);
}

const struct sf_format sf_spirv_format = {.name = "spirv",
                                          .extension = "spv",
                                          .text_extension = "spvasm",
                                          .rules = rules,
                                          .rule_count = RULE_COUNT,
                                          .recognise_text = sf_spv_recognise_text,
                                          .check = check,
                                          .to_text = sf_spv_disassemble,
                                          .count_instructions = sf_spv_count_instructions};
