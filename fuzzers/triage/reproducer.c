/* Fills a case into the C program of fuzzers/helpers/reproducer.c. */
#include "fuzzers/triage/reproducer.h"

#include <ctype.h>

#include "core/base/text.h"
#include "fuzzers/execute/reference.h"
#include "fuzzers/system/files.h"

/* The first is also the program's. The second stands for the length of a run-time array that no launch gives. */
enum { MOST_SETS = 32, ANY_ARRAY_LENGTH = 16 };

static bool is_only_compiled(const struct sf_case *failing)
{
    return failing->trial.chip || failing->trial.options.gfx;
}

static void add_string(struct sf_text *text, const char *string)
{
    sf_text_char(text, '"');
    for (const unsigned char *at = (const unsigned char *)string; *at; at++)
        sf_text_printf(text, isalnum(*at) || *at == '_' ? "%c" : "\\%03o", *at);
    sf_text_char(text, '"');
}

/* Without the zeros at the end, which C fills in. */
static void add_words(struct sf_text *text, const char *name, const uint8_t *data, uint32_t size, uint32_t least_size)
{
    const struct sf_buffer words = {.data = (uint8_t *)data, .size = size};
    uint32_t count = size / 4;

    while (count && !sf_buffer_word(&words, count - 1))
        count--;
    sf_text_printf(text, "static const uint32_t %s[%u] = {", name, SF_MAX(size, least_size) / 4);
    for (uint32_t i = 0; i < count; i++)
        sf_text_printf(text, "%s0x%08x,", i % 8 ? " " : "\n    ", sf_buffer_word(&words, i));
    sf_text_add(text, count ? "\n};\n" : "0};\n");
}

static const char *type_name(enum sf_spv_descriptor_kind kind)
{
    static const char *const names[SF_SPV_STORAGE_BUFFER + 1] = {
        "SAMPLER",        "COMBINED_IMAGE_SAMPLER", "SAMPLED_IMAGE",
        "STORAGE_IMAGE",  "UNIFORM_TEXEL_BUFFER",   "STORAGE_TEXEL_BUFFER",
        "UNIFORM_BUFFER", "STORAGE_BUFFER"};

    return kind < SF_COUNT(names) ? names[kind] : NULL;
}

static uint32_t descriptor_count(const struct sf_dispatch *dispatch, const struct sf_spv_descriptor *descriptor)
{
    uint32_t count = dispatch->launch ? 1 : ANY_ARRAY_LENGTH;

    for (uint32_t i = 0; dispatch->launch && i < dispatch->launch->buffers.count; i++) {
        const struct sf_buffer *buffer = &dispatch->launch->buffers.data[i];

        if (buffer->set == descriptor->set && buffer->binding == descriptor->binding)
            count = SF_MAX(count, buffer->element + 1);
    }
    return descriptor->count ? descriptor->count : count;
}

static void add_layout(struct sf_text *text, const struct sf_dispatch *dispatch)
{
    const struct sf_buffer *push =
        dispatch->launch ? sf_launch_find(dispatch->launch, SF_BUFFER_PUSH_CONSTANT, 0, 0, 0) : NULL;
    uint32_t push_size = (dispatch->reflection.push_constant_size + 3) / 4 * 4, sets = 0;
    struct sf_map seen = {0};

    sf_text_add(text, "static const struct binding bindings[] = {\n");
    sf_vec_for (descriptor, &dispatch->reflection.descriptors) {
        sets = SF_MAX(sets, descriptor->set + 1);
        if (sf_map_add(text->arena, &seen, sf_pair(descriptor->set, descriptor->binding)))
            sf_text_printf(text, "    {%u, %u, %u, VK_DESCRIPTOR_TYPE_%s},\n", descriptor->set, descriptor->binding,
                           descriptor_count(dispatch, descriptor), type_name(descriptor->kind));
    }
    sf_text_printf(text, "    {0}};\nstatic const uint32_t set_count = %u, push_size = %u;\n", sets, push_size);
    add_words(text, "push_words", push ? push->data : NULL, push ? push->size : 0, SF_MAX(push_size, 4));
}

static void add_constants(struct sf_text *text, const struct sf_dispatch *dispatch)
{
    struct sf_text values = {.arena = text->arena};
    uint32_t offset = 0;

    sf_text_add(text, "static const VkSpecializationMapEntry constants[] = {");
    sf_vec_for (constant, &dispatch->settings->specializations) {
        uint64_t size = sf_map_get(&dispatch->reflection.constant_sizes, constant->id);

        if (!size)
            continue;
        sf_text_printf(text, "{%u, %u, %ju}, ", constant->id, offset, (uintmax_t)size);
        sf_text_printf(&values, "0x%jx, ", (uintmax_t)constant->bits);
        offset += sizeof constant->bits;
    }
    sf_text_printf(text, "{0}};\nstatic const uint64_t constant_values[] = {%s0};\n", sf_text_string(&values));
}

static void add_launch(struct sf_text *text, const struct sf_dispatch *dispatch)
{
    const struct sf_launch *launch = dispatch->launch ? dispatch->launch : &(struct sf_launch){0};
    struct sf_text buffers = {.arena = text->arena}, expectations = {.arena = text->arena};
    uint32_t row = 0;

    sf_text_printf(text, "static const uint32_t groups[3] = {%u, %u, %u}; /* zeros: only build the pipeline */\n",
                   launch->groups[0], launch->groups[1], launch->groups[2]);
    for (uint32_t i = 0; i < launch->buffers.count; i++) {
        const struct sf_buffer *buffer = &launch->buffers.data[i];

        if (buffer->kind == SF_BUFFER_PUSH_CONSTANT)
            continue;
        add_words(text, sf_printf(text->arena, "words%u", row), buffer->data, buffer->size, 4);
        sf_text_printf(&buffers, "    {%u, %u, %u, sizeof words%u, VK_DESCRIPTOR_TYPE_%s_BUFFER, words%u},\n",
                       buffer->set, buffer->binding, buffer->element, row,
                       buffer->kind == SF_BUFFER_UNIFORM ? "UNIFORM" : "STORAGE", row);
        sf_vec_for (wrong, &dispatch->wrong_words)
            if (wrong->buffer == i)
                sf_text_printf(&expectations, "    {%u, %u, 0x%08x, 0x%08x},\n", row, wrong->word, wrong->value,
                               wrong->mask);
        row++;
    }
    sf_text_printf(text, "static const struct buffer buffers[] = {\n%s    {0}};\n", sf_text_string(&buffers));
    sf_text_printf(text, "static const struct expectation expectations[] = {\n%s    {0}};\n",
                   sf_text_string(&expectations));
}

static void write_program(struct sf_arena *arena, const struct sf_case *failing, const struct sf_dispatch *dispatch,
                          struct sf_standalone *standalone)
{
    const struct sf_subject *subject = failing->subject;
    const char *path = sf_find_shipped(arena, "share/shadefray/" SF_PROGRAM_FILE);
    struct sf_bytes frame = {0};
    struct sf_text text = {.arena = arena};

    standalone->why_no_program = path ? sf_read_file(arena, path, &frame) : "its template is not installed";

    const uint8_t *start = frame.size ? sf_bytes_find(frame, "/* The case. */") : NULL;
    const uint8_t *end = start ? sf_bytes_find(frame, "/* End of the case. */") : NULL;

    if (!end)
        return;
    sf_text_append(&text, frame.data, (size_t)(start - frame.data));
    sf_text_add(&text, "/* The case. The code is reduced.spv. */\nstatic const char device_name[] = ");
    add_string(&text, strcmp(subject->compiler, subject->kind->name) == 0 ? "" : subject->compiler);
    sf_text_add(&text, ", entry_point[] = ");
    add_string(&text, dispatch->entry_point);
    /* As the worker has it: a device that only compiles needs no protection from stray writes. */
    sf_text_printf(&text, ";\nstatic const VkBool32 is_robust = %s, needs_extensions = %s;\n",
                   is_only_compiled(failing) ? "VK_FALSE" : "VK_TRUE",
                   dispatch->reflection.extensions.count ? "VK_TRUE" : "VK_FALSE");
    sf_text_printf(&text, "static const uint32_t subgroup_size = %u; /* 0 leaves it to the driver */\n",
                   failing->trial.options.gfx >= SF_GFX10 ? failing->trial.options.wave : 0);
    add_words(&text, "code", dispatch->program.bytes.data, (uint32_t)dispatch->program.bytes.size, 4);
    add_layout(&text, dispatch);
    add_constants(&text, dispatch);
    add_launch(&text, dispatch);
    sf_text_add(&text, (const char *)end);
    standalone->program = sf_text_string(&text);
}

/* A subject that needs settings gives a comment on what it needs, one on PROGRAM, and a line that runs PROGRAM. */
static const char *commands_for(struct sf_arena *arena, const struct sf_case *failing)
{
    const char *given = failing->outcome.commands ? failing->outcome.commands : "";
    const char *line = strstr(given, "\nenv "), *end = line ? strstr(line, " PROGRAM {in}\n") : NULL;
    const char *needs = "", *settings = "MESA_SHADER_CACHE_DISABLE=true";

    if (end) {
        needs = sf_copy(arena, given, strcspn(given, "\n") + 1);
        settings = sf_copy(arena, line + 1, (size_t)(end - line - 1));
    } else if (failing->subject->tool) {
        settings = sf_printf(arena, "%s VK_ICD_FILENAMES=%s", settings, sf_shell_quote(arena, failing->subject->tool));
    }
    return sf_printf(arena, "%scc " SF_PROGRAM_FILE " -lvulkan -o reproducer\n%s ./reproducer\n", needs, settings);
}

/* A driver may put off compiling until the shader runs, so a crash or a hang gets inputs too: defined ones. */
static const struct sf_launch *launch_that_fails(struct sf_arena *arena, const struct sf_case *failing)
{
    enum { FUEL = 200000 };
    const struct sf_reference *reference =
        sf_reference_prepare(arena, failing->trial.program.bytes, failing->trial.settings);

    for (uint64_t i = 0; i < SF_INPUT_KINDS && !reference->refusal && !is_only_compiled(failing); i++) {
        struct sf_launch inputs = sf_reference_inputs(arena, reference, failing->trial.input_seed + i);
        struct sf_launch results = sf_launch_copy(arena, &inputs);
        struct sf_case tried = *failing;
        struct sf_trial trial = failing->trial;

        trial.inputs = sf_copy(arena, &inputs, sizeof inputs);
        if (sf_launch_is_plain(&inputs) &&
            sf_reference_run(arena, reference, &results, &(struct sf_exec_options){FUEL}).outcome == SF_EXEC_FINISHED &&
            sf_case_adopt(arena, &tried, &trial))
            return trial.inputs;
    }
    return NULL;
}

static void find_wrong_words(struct sf_arena *arena, const struct sf_outcome *outcome, struct sf_dispatch *dispatch)
{
    for (uint32_t i = 0; outcome->expected && outcome->actual && i < outcome->inputs->buffers.count; i++) {
        const struct sf_buffer *given = &outcome->inputs->buffers.data[i];
        const struct sf_buffer *expected =
            sf_launch_find(outcome->expected, given->kind, given->set, given->binding, given->element);
        const struct sf_buffer *actual =
            sf_launch_find(outcome->actual, given->kind, given->set, given->binding, given->element);

        for (uint32_t word = 0; expected && actual && word < SF_MIN(expected->size, actual->size) / 4; word++) {
            struct sf_wrong_word wrong = {i, word, sf_buffer_word(expected, word),
                                          sf_buffer_promised_bits(expected, word)};

            if ((wrong.value ^ sf_buffer_word(actual, word)) & wrong.mask)
                sf_vec_push(arena, &dispatch->wrong_words, wrong);
        }
    }
}

/* Returns why the case is no such dispatch, or NULL. */
static const char *read_dispatch(struct sf_arena *arena, const struct sf_case *failing, struct sf_dispatch *dispatch)
{
    static const struct sf_launch defaults;
    const struct sf_outcome *outcome = &failing->outcome;
    const struct sf_spv_module *module = sf_spv_module_read(arena, failing->trial.program.bytes);

    dispatch->program = failing->trial.program;
    dispatch->launch = outcome->inputs ? outcome->inputs : launch_that_fails(arena, failing);
    dispatch->settings = failing->trial.settings ? failing->trial.settings : &defaults;
    dispatch->settings = dispatch->launch ? dispatch->launch : dispatch->settings;
    dispatch->reflection = sf_spv_reflect(module, dispatch->settings);

    const struct sf_spv_entry_point *entry =
        sf_spv_find_entry_point(&dispatch->reflection, SPV_EXECUTION_MODEL_GL_COMPUTE);

    if (!entry || (dispatch->settings->entry_point && dispatch->settings->stage != SPV_EXECUTION_MODEL_GL_COMPUTE))
        return "shadefray writes one only for a compute shader, so use the command above";
    dispatch->entry_point = dispatch->settings->entry_point ? dispatch->settings->entry_point : entry->name;
    if (dispatch->launch && !sf_launch_is_plain(dispatch->launch))
        return "its inputs hold images or device addresses, and shadefray writes one only for bound buffers";
    sf_vec_for (descriptor, &dispatch->reflection.descriptors)
        if (descriptor->set >= MOST_SETS || !type_name(descriptor->kind))
            return "it has a kind of descriptor, or a set, that shadefray writes none for";
    if (outcome->failure != SF_FAILURE_WRONG_CODE)
        return NULL;
    find_wrong_words(arena, outcome, dispatch);
    return dispatch->wrong_words.count ? NULL : "what is wrong is no word that has a single right value";
}

struct sf_standalone sf_standalone_of(struct sf_arena *arena, const struct sf_case *failing)
{
    struct sf_dispatch dispatch = {0};
    const char *obstacle = read_dispatch(arena, failing, &dispatch);
    struct sf_standalone standalone = {.why_no_program = obstacle, .why_no_script = obstacle};

    if (obstacle)
        return standalone;
    write_program(arena, failing, &dispatch, &standalone);
    sf_write_amber(arena, &dispatch, &standalone);
    standalone.commands = standalone.program ? commands_for(arena, failing) : NULL;
    return standalone;
}
