#include "fuzzers/judge/witness.h"

#include "core/base/text.h"

enum { MOST_WORDS_SHOWN = 32 };

static void add_inputs(struct sf_text *text, const struct sf_launch *inputs)
{
    sf_text_printf(
        text, "\n## Inputs\n\nDispatch %u x %u x %u workgroups on these inputs (all of them in `inputs.json`):\n\n",
        inputs->groups[0], inputs->groups[1], inputs->groups[2]);
    sf_vec_for (buffer, &inputs->buffers) {
        if (buffer->kind == SF_BUFFER_PUSH_CONSTANT)
            sf_text_add(text, "- push constants: `");
        else
            sf_text_printf(text, "- set %u, binding %u: `", buffer->set, buffer->binding);
        for (uint32_t i = 0; i < SF_MIN(buffer->size / 4, MOST_WORDS_SHOWN); i++)
            sf_text_printf(text, "%s%08x", i ? " " : "", sf_buffer_word(buffer, i));
        sf_text_add(text, buffer->size / 4 > MOST_WORDS_SHOWN ? " ...`\n" : "`\n");
    }
    sf_vec_for (constant, &inputs->specializations)
        sf_text_printf(text, "- the specialization constant with SpecId %u: `0x%jx`\n", constant->id,
                       (uintmax_t)constant->bits);
}

static void add_results(struct sf_text *text, const struct sf_outcome *outcome)
{
    uint32_t rows = 0;

    sf_text_add(text, "\n## Results\n\n| Set | Binding | Word | Expected | Actual |\n|---|---|---|---|---|\n");
    sf_vec_for (expected, &outcome->expected->buffers) {
        const struct sf_buffer *actual =
            sf_launch_find(outcome->actual, expected->kind, expected->set, expected->binding, expected->element);

        for (uint32_t i = 0; actual && i < SF_MIN(expected->size, actual->size) / 4; i++)
            if (sf_buffers_differ_at(expected, actual, i) && rows++ < MOST_WORDS_SHOWN)
                sf_text_printf(text, "| %u | %u | %u | `0x%08x` | `0x%08x` |\n", expected->set, expected->binding, i,
                               sf_buffer_word(expected, i), sf_buffer_word(actual, i));
    }
    sf_text_add(
        text,
        "\nThe expected words follow from the definitions of the instructions above in the SPIR-V specification\n"
        "(section 3, \"Instructions\"). On these inputs the module has no undefined behaviour, and the words depend\n"
        "on no undefined value and on no float result that Vulkan's \"Precision and Operation of SPIR-V\n"
        "Instructions\" leaves open.\n");
}

const char *sf_witness_markdown(struct sf_arena *arena, const struct sf_outcome *outcome)
{
    struct sf_text text = {.arena = arena};

    add_inputs(&text, outcome->inputs);
    add_results(&text, outcome);
    return sf_text_string(&text);
}
