#include "fuzzers/judge/witness.h"

#include "core/base/text.h"
#include "core/exec/refine.h"
#include "core/spirv/grammar.h"

enum { MOST_WORDS_SHOWN = 32, MOST_BUFFERS_SHOWN = 32 };

static void add_buffer(struct sf_text *text, const struct sf_buffer *buffer)
{
    static const char *const modes[SF_ADDRESS_MODE_COUNT] = {"repeat", "mirrored repeat", "clamp to edge"};
    const struct sf_image_shape *shape = &buffer->shape;

    sf_text_printf(text, "- %s", sf_buffer_name(text->arena, buffer));
    if (buffer->kind == SF_BUFFER_SAMPLER) {
        sf_text_printf(text, ": %s, %s, depth test %s\n", buffer->sampler.linear ? "linear" : "nearest",
                       modes[buffer->sampler.address_mode],
                       buffer->sampler.compare == SF_COMPARE_LESS ? "less" : "greater");
        return;
    }
    if (buffer->kind == SF_BUFFER_IMAGE)
        sf_text_printf(text, " (%u x %u x %u, %u layers, %u levels, four words a texel)", shape->size[0],
                       shape->size[1], shape->size[2], shape->layers, shape->levels);
    if (buffer->kind == SF_BUFFER_INPUT)
        sf_text_printf(text, " (%u words a row)", sf_slot_row_size(buffer->set) / 4);
    sf_text_add(text, ": `");
    for (uint32_t i = 0; i < SF_MIN(buffer->size / 4, MOST_WORDS_SHOWN); i++)
        sf_text_printf(text, "%s%08x", i ? " " : "", sf_buffer_word(buffer, i));
    sf_text_add(text, buffer->size / 4 > MOST_WORDS_SHOWN ? " ...`\n" : "`\n");
}

static void add_inputs(struct sf_text *text, const struct sf_outcome *outcome)
{
    const struct sf_launch *inputs = outcome->inputs;
    bool has_rows = false;

    sf_vec_for (buffer, &outcome->expected->buffers)
        has_rows |= buffer->kind == SF_BUFFER_INPUT || buffer->kind == SF_BUFFER_OUTPUT;
    sf_text_add(text, "\n## Inputs\n\n");
    if (has_rows)
        sf_text_add(text, "A row is one vertex, primitive or fragment. Run the shader");
    else
        sf_text_printf(text, "Dispatch %u x %u x %u workgroups", inputs->groups[0], inputs->groups[1],
                       inputs->groups[2]);
    sf_text_add(text, " on these inputs (all of them in `inputs.json`):\n\n");
    if (inputs->entry_point)
        sf_text_printf(text, "- the %s entry point that `inputs.json` names\n",
                       sf_spv_enumerant_name(SPV_KIND_EXECUTION_MODEL, inputs->stage));
    if (inputs->subgroup_size)
        sf_text_printf(text, "- subgroups of %u, filled in order\n", inputs->subgroup_size);
    for (uint32_t i = 0; i < SF_MIN(inputs->buffers.count, MOST_BUFFERS_SHOWN); i++)
        add_buffer(text, &inputs->buffers.data[i]);
    if (inputs->buffers.count > MOST_BUFFERS_SHOWN)
        sf_text_printf(text, "- and %u more\n", inputs->buffers.count - MOST_BUFFERS_SHOWN);
    sf_vec_for (constant, &inputs->specializations)
        sf_text_printf(text, "- the specialization constant with SpecId %u: `0x%jx`\n", constant->id,
                       (uintmax_t)constant->bits);
}

static void add_results(struct sf_text *text, const struct sf_outcome *outcome)
{
    static const char *const fillings[SF_FILLING_COUNT] = {
        [SF_FILLING_ZEROS] = "undefined values are all zeros, and invocations run in order",
        [SF_FILLING_ONES] = "undefined values are all ones, and invocations run in reverse order",
        [SF_FILLING_STALE] = "a load that nothing makes coherent misses the stores of other invocations"};
    struct sf_comparison comparison = sf_launch_compare(outcome->inputs, outcome->expected, outcome->actual);

    sf_text_add(text, "\n## Results\n\n");
    if (comparison.differing)
        sf_text_add(text, "| Place | Expected | Actual |\n|---|---|---|\n");
    else
        sf_text_add(text, "The module finishes on these inputs, and what was compiled of it does not.\n");
    for (uint32_t i = 0; i < SF_MIN(comparison.differing, SF_DIFFERENCES_KEPT); i++) {
        const struct sf_difference *difference = &comparison.differences[i];

        sf_text_printf(text, "| %s | `%s` | `%s` |\n", sf_difference_place(text->arena, difference),
                       sf_claim_text(text->arena, difference, &difference->expected),
                       sf_claim_text(text->arena, difference, &difference->actual));
    }
    if (outcome->filling)
        sf_text_printf(text, "\nThis shows in a run that the output permits: %s.\n", fillings[outcome->filling]);
    sf_text_add(
        text,
        "\nThe expected values follow from the definitions of the instructions above in the SPIR-V specification\n"
        "(section 3, \"Instructions\"). On these inputs the module has no undefined behaviour, and the values depend\n"
        "on no undefined value. A range allows for all that Vulkan's \"Precision and Operation of SPIR-V\n"
        "Instructions\" leaves open.\n");
}

const char *sf_witness_markdown(struct sf_arena *arena, const struct sf_outcome *outcome)
{
    struct sf_text text = {.arena = arena};

    add_inputs(&text, outcome);
    add_results(&text, outcome);
    return sf_text_string(&text);
}
