/* Reads a kernel's text line by line: directives, labels and instructions. */
#include "core/base/text.h"
#include "core/gpu/execute/reader.h"

enum {
    VERSION = 1,
    MOST_INVOCATIONS = 1024,
    MOST_LDS = 1 << 16,
    MOST_SCRATCH = 1 << 24, /* for a workgroup */
    MOST_SET_BYTES = 1 << 20,
    MOST_DESCRIPTORS = 1 << 12,
    MOST_CODE_BYTES = 1 << 24
};

static const char *const encodings[] = {"_e64_dpp", "_e32", "_e64", "_dpp", "_sdwa"};

/* Directives that only set numbers. */
static const struct {
    const char *name;
    size_t field;
    unsigned count;
    uint32_t least, most;
} settings[] = {
    {"wave", offsetof(struct sf_kernel, wave), 1, 32, 64},
    {"workgroup", offsetof(struct sf_kernel, workgroup), 3, 1, MOST_INVOCATIONS},
    {"local_ids", offsetof(struct sf_kernel, local_ids), 1, 1, 3},
    {"float_mode", offsetof(struct sf_kernel, float_mode), 1, 0, UINT8_MAX},
    {"lds", offsetof(struct sf_kernel, lds), 1, 0, MOST_LDS},
    {"scratch", offsetof(struct sf_kernel, scratch), 1, 0, MOST_SCRATCH},
    {"address_high", offsetof(struct sf_kernel, address_high), 1, 0, UINT32_MAX},
    {"first_shared_vgpr", offsetof(struct sf_kernel, first_shared_vgpr), 1, 0, SF_VGPR_FILE},
    {"constants_at", offsetof(struct sf_kernel, constants_at), 1, 0, MOST_CODE_BYTES},
};

static const struct {
    const char *name;
    uint32_t arguments; /* how many values its argument can take; 0 if it has none */
} presets[] = {
    [SF_PRESET_SET] = {"set", SF_MOST_SETS},
    [SF_PRESET_PUSH_ADDRESS] = {"push_address"},
    [SF_PRESET_PUSH_WORD] = {"push_word", 1 << 14},
    [SF_PRESET_GROUP_COUNT] = {"group_count", 3},
    [SF_PRESET_GROUP_COUNTS_ADDRESS] = {"group_counts_address"},
    [SF_PRESET_ADDRESS_HIGH] = {"address_high"},
    [SF_PRESET_GROUP_ID] = {"group_id", 3},
    [SF_PRESET_GROUP_INFO] = {"group_info"},
};

static uint32_t take_number(struct sf_kernel_reader *reader, struct sf_gpu_cursor *cursor, uint32_t least,
                            uint32_t most)
{
    uint64_t value;

    sf_gpu_skip_spaces(cursor);
    if (sf_gpu_take_number(cursor, most, &value) && value >= least)
        return (uint32_t)value;
    sf_reader_fail(reader, ".%s needs a number from %u to %u here", reader->name, least, most);
    return least;
}

static struct sf_bytes take_word(struct sf_gpu_cursor *cursor)
{
    sf_gpu_skip_spaces(cursor);
    return sf_gpu_take_word(cursor);
}

static uint32_t take_field(struct sf_kernel_reader *reader, struct sf_gpu_cursor *cursor, const char *name,
                           uint32_t most)
{
    if (!sf_is_text(take_word(cursor), name))
        sf_reader_fail(reader, ".%s needs '%s' here", reader->name, name);
    return take_number(reader, cursor, 0, most);
}

static void read_preset(struct sf_kernel_reader *reader, struct sf_gpu_cursor *cursor)
{
    struct sf_preset preset = {.sgpr = take_number(reader, cursor, 0, SF_GENERAL_SGPRS - 1)};
    struct sf_bytes name = take_word(cursor);

    while (preset.kind < SF_PRESET_GROUP_INFO && !sf_is_text(name, presets[preset.kind].name))
        preset.kind++;
    if (!sf_is_text(name, presets[preset.kind].name))
        sf_reader_fail(reader, ".sgpr takes set, push_address, push_word, group_count, group_counts_address, "
                               "address_high, group_id or group_info");
    else if (presets[preset.kind].arguments)
        preset.argument = take_number(reader, cursor, 0, presets[preset.kind].arguments - 1);
    sf_vec_for (other, &reader->kernel->presets)
        if (other->sgpr == preset.sgpr)
            sf_reader_fail(reader, "s%u is set twice", preset.sgpr);
    sf_vec_push(reader->arena, &reader->kernel->presets, preset);
}

static void read_descriptors(struct sf_kernel_reader *reader, struct sf_gpu_cursor *cursor, enum sf_buffer_kind kind)
{
    struct sf_descriptors descriptors = {kind};

    descriptors.set = take_field(reader, cursor, "set", SF_MOST_SETS - 1);
    descriptors.binding = take_field(reader, cursor, "binding", UINT32_MAX);
    descriptors.count = take_field(reader, cursor, "count", MOST_DESCRIPTORS);
    descriptors.offset = take_field(reader, cursor, "offset", MOST_SET_BYTES);
    descriptors.stride = take_field(reader, cursor, "stride", 256);
    descriptors.word1 = take_field(reader, cursor, "word1", UINT32_MAX);
    descriptors.word3 = take_field(reader, cursor, "word3", UINT32_MAX);
    reader->descriptor_count += SF_MAX(descriptors.count, 1);
    if (reader->descriptor_count > MOST_DESCRIPTORS)
        sf_reader_fail(reader, "a kernel has %d descriptors at most", MOST_DESCRIPTORS);
    sf_vec_push(reader->arena, &reader->kernel->descriptors, descriptors);
}

static void read_gfx(struct sf_kernel_reader *reader, struct sf_gpu_cursor *cursor)
{
    sf_gpu_skip_spaces(cursor);
    reader->kernel->gfx = sf_gfx_find(sf_copy(reader->arena, cursor->at, (size_t)(cursor->end - cursor->at)));
    cursor->at = cursor->end;
    if (reader->kernel->gfx < SF_OLDEST_EMULATED)
        sf_reader_fail(reader, ".gfx takes 10, 10.3, 11, 11.5 or 12");
}

static void read_setting(struct sf_kernel_reader *reader, struct sf_gpu_cursor *cursor)
{
    for (size_t i = 0; i < SF_COUNT(settings); i++) {
        if (strcmp(settings[i].name, reader->name) != 0)
            continue;
        for (unsigned j = 0; j < settings[i].count; j++) {
            uint32_t value = take_number(reader, cursor, settings[i].least, settings[i].most);

            memcpy((char *)reader->kernel + settings[i].field + j * sizeof value, &value, sizeof value);
        }
        return;
    }
    sf_reader_fail(reader, "there is no directive .%.40s", reader->name);
}

static void check_settings(struct sf_kernel_reader *reader)
{
    const struct sf_kernel *kernel = reader->kernel;
    uint64_t invocations = (uint64_t)kernel->workgroup[0] * kernel->workgroup[1] * kernel->workgroup[2];

    if (kernel->wave % 32)
        sf_reader_fail(reader, ".wave takes 32 or 64");
    if (invocations > MOST_INVOCATIONS)
        sf_reader_fail(reader, "a workgroup has %d invocations at most", MOST_INVOCATIONS);
    if ((invocations + SF_MOST_LANES - 1) / SF_MOST_LANES * SF_MOST_LANES * kernel->scratch > MOST_SCRATCH)
        sf_reader_fail(reader, "a workgroup has %d bytes of scratch memory at most", MOST_SCRATCH);
}

static void read_directive(struct sf_kernel_reader *reader, struct sf_gpu_cursor cursor)
{
    const char *name = reader->name;

    if (strcmp(name, "pc") == 0) {
        reader->pc = take_number(reader, &cursor, 0, MOST_CODE_BYTES);
    } else if (strcmp(name, "constants") == 0) {
        while (cursor.at < cursor.end && !reader->error)
            sf_vec_push(reader->arena, &reader->kernel->constants, take_number(reader, &cursor, 0, UINT32_MAX));
    } else if (reader->kernel->steps.count) {
        sf_reader_fail(reader, "only .pc, .long and .constants may follow an instruction");
    } else if (strcmp(name, "kernel") == 0) {
        if (take_number(reader, &cursor, 0, UINT32_MAX) != VERSION)
            sf_reader_fail(reader, "this shadefray reads kernels of version %d only", VERSION);
    } else if (strcmp(name, "gfx") == 0) {
        read_gfx(reader, &cursor);
    } else if (strcmp(name, "sgpr") == 0) {
        read_preset(reader, &cursor);
    } else if (strcmp(name, "storage") == 0 || strcmp(name, "uniform") == 0) {
        read_descriptors(reader, &cursor, strcmp(name, "storage") == 0 ? SF_BUFFER_STORAGE : SF_BUFFER_UNIFORM);
    } else {
        read_setting(reader, &cursor);
        check_settings(reader);
    }
    if (cursor.at < cursor.end)
        sf_reader_fail(reader, "there is more on the line than .%.40s takes", name);
}

static const char *without_encoding(struct sf_arena *arena, struct sf_bytes name)
{
    for (size_t i = 0; i < SF_COUNT(encodings); i++) {
        size_t length = strlen(encodings[i]);

        if (name.size > length && memcmp(name.data + name.size - length, encodings[i], length) == 0)
            return sf_copy(arena, name.data, name.size - length);
    }
    return sf_copy(arena, name.data, name.size);
}

static void read_instruction(struct sf_kernel_reader *reader, struct sf_gpu_cursor rest, struct sf_step step)
{
    if (!reader->kernel->gfx || !reader->kernel->wave) {
        sf_reader_fail(reader, ".gfx and .wave must come before the first instruction");
        return;
    }
    sf_gpu_skip_spaces(&rest);
    if (!sf_decode_alu(reader, rest, &step) && !sf_decode_access(reader, rest, &step) &&
        !sf_decode_control(reader, rest, &step) && !sf_decode_lanes(reader, rest, &step))
        reader->lacking = reader->name;
    if (reader->lacking)
        step = (struct sf_step){SF_STEP_UNSUPPORTED, step.line, step.text, .lacking = reader->lacking};
    reader->lacking = NULL;
    sf_vec_push(reader->arena, &reader->kernel->steps, step);
}

/* A line without its comment and the spaces around it. */
static struct sf_gpu_cursor content_of(struct sf_bytes line)
{
    struct sf_gpu_cursor cursor = sf_gpu_cursor_over(line);

    for (const uint8_t *at = cursor.at; at < cursor.end; at++)
        if (*at == ';' || (*at == '/' && at + 1 < cursor.end && at[1] == '/'))
            cursor.end = at;
    sf_gpu_skip_spaces(&cursor);
    while (cursor.end > cursor.at && sf_gpu_is_space(cursor.end[-1]))
        cursor.end--;
    return cursor;
}

static void read_line(struct sf_kernel_reader *reader, struct sf_map *labels, struct sf_gpu_cursor cursor,
                      uint32_t line)
{
    struct sf_step step = {.line = line, .text = {cursor.at, (size_t)(cursor.end - cursor.at)}};
    bool is_directive = sf_gpu_take_char(&cursor, '.');
    struct sf_bytes word = sf_gpu_take_word(&cursor);

    reader->name = without_encoding(reader->arena, word);
    if (is_directive && sf_is_text(word, "long")) {
        reader->name = "an encoding that LLVM could not print";
        read_instruction(reader, cursor, step);
    } else if (is_directive) {
        read_directive(reader, cursor);
    } else if (word.size && sf_gpu_take_char(&cursor, ':') && cursor.at == cursor.end) {
        if (sf_map_get(labels, sf_hash(word)))
            sf_reader_fail(reader, "the label %.40s is defined twice", reader->name);
        sf_map_set(reader->arena, labels, sf_hash(word), reader->kernel->steps.count + 1);
    } else if (strchr(reader->name, '_') && (cursor.at == cursor.end || sf_gpu_is_space(*cursor.at))) {
        read_instruction(reader, cursor, step);
    } else {
        sf_reader_fail(reader, "this is no directive, label or instruction");
    }
}

/* Returns the line of a branch that has no target. */
static uint32_t link_branches(struct sf_kernel_reader *reader, const struct sf_map *labels)
{
    sf_vec_for (step, &reader->kernel->steps) {
        if (step->kind != SF_STEP_BRANCH)
            continue;

        uint64_t position = sf_map_get(labels, sf_hash(sf_bytes_of(step->branch.label)));

        if (!position) {
            sf_reader_fail(reader, "the branch's target is no label of this kernel");
            return step->line;
        }
        step->branch.target = (uint32_t)position - 1;
    }
    return 0;
}

bool sf_is_kernel(struct sf_bytes text)
{
    for (struct sf_bytes line; sf_next_line(&text, &line);) {
        struct sf_gpu_cursor cursor = content_of(line);

        if (cursor.at < cursor.end)
            return sf_gpu_take_char(&cursor, '.') && sf_is_text(sf_gpu_take_word(&cursor), "kernel");
    }
    return false;
}

const struct sf_kernel *sf_kernel_read(struct sf_arena *arena, struct sf_bytes text, const char **error)
{
    struct sf_kernel *kernel = SF_NEW(arena, struct sf_kernel);
    struct sf_kernel_reader reader = {arena, kernel};
    struct sf_map labels = {0};
    uint32_t number = 0;

    *kernel = (struct sf_kernel){.workgroup = {1, 1, 1}, .local_ids = 1, .vgprs = 3, .first_shared_vgpr = SF_VGPR_FILE};
    if (!sf_is_kernel(text)) {
        *error = "line 1: a kernel starts with .kernel";
        return NULL;
    }
    text = sf_copy_bytes(arena, text);
    sf_semantics_index(arena, &reader.semantics);
    for (struct sf_bytes line; !reader.error && sf_next_line(&text, &line);) {
        struct sf_gpu_cursor cursor = content_of(line);

        number++;
        if (cursor.at < cursor.end)
            read_line(&reader, &labels, cursor, number);
    }
    if (!kernel->steps.count)
        sf_reader_fail(&reader, "the kernel has no instruction");
    if (!reader.error)
        number = link_branches(&reader, &labels);
    *error = reader.error ? sf_printf(arena, "line %u: %s", number, reader.error) : NULL;
    return reader.error ? NULL : kernel;
}

unsigned sf_kernel_wave(const struct sf_kernel *kernel)
{
    return kernel->wave;
}
