#include "fuzzers/execute/launch_json.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/text.h"
#include "fuzzers/system/json.h"

enum { WORD_DIGITS = 8, MAX_BUFFER_WORDS = 1 << 26 };

static const char *const kind_names[] = {
    [SF_BUFFER_STORAGE] = "storage", [SF_BUFFER_UNIFORM] = "uniform", [SF_BUFFER_PUSH_CONSTANT] = "push-constant"};

/* One string rather than an array, so that an indented file stays short. */
static json_t *words_to_json(const struct sf_buffer *buffer, uint32_t (*word_at)(const struct sf_buffer *, uint32_t))
{
    size_t count = buffer->size / 4, length = 0;
    char *text = malloc(count * (WORD_DIGITS + 1) + 1);

    if (!text)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        length +=
            (size_t)snprintf(text + length, WORD_DIGITS + 2, i ? " %08" PRIx32 : "%08" PRIx32, word_at(buffer, i));

    json_t *json = json_stringn(text, length);

    free(text);
    return json;
}

static json_t *buffer_to_json(const struct sf_buffer *buffer)
{
    json_t *json = json_pack("{s:s, s:I, s:I, s:I, s:o}", "kind", kind_names[buffer->kind], "set",
                             (json_int_t)buffer->set, "binding", (json_int_t)buffer->binding, "element",
                             (json_int_t)buffer->element, "words", words_to_json(buffer, sf_buffer_word));

    if (buffer->unpromised)
        json_object_set_new(json, "promised", words_to_json(buffer, sf_buffer_promised_bits));
    return json;
}

json_t *sf_launch_to_json(const struct sf_launch *launch)
{
    json_t *buffers = json_array(), *specializations = json_array();

    sf_vec_for (buffer, &launch->buffers)
        json_array_append_new(buffers, buffer_to_json(buffer));
    sf_vec_for (constant, &launch->specializations)
        json_array_append_new(specializations, json_pack("{s:I, s:o}", "id", (json_int_t)constant->id, "bits",
                                                         json_sprintf("0x%" PRIx64, constant->bits)));
    return json_pack("{s:[I,I,I], s:o, s:o}", "groups", (json_int_t)launch->groups[0], (json_int_t)launch->groups[1],
                     (json_int_t)launch->groups[2], "specializations", specializations, "buffers", buffers);
}

/* Leaves `value` as it is when the field is absent. */
static bool read_number(const json_t *field, uint32_t *value)
{
    if (!field)
        return true;
    if (!json_is_integer(field) || json_integer_value(field) < 0 || json_integer_value(field) > UINT32_MAX)
        return false;
    *value = (uint32_t)json_integer_value(field);
    return true;
}

static bool read_words(struct sf_arena *arena, const char *text, struct sf_buffer *buffer)
{
    SF_VEC(uint8_t) bytes = {0};

    for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
        size_t digits = strspn(text, "0123456789abcdefABCDEF");

        if (digits == 0 || digits > WORD_DIGITS || (text[digits] && text[digits] != ' ') ||
            bytes.count / 4 >= MAX_BUFFER_WORDS)
            return false;

        unsigned long word = strtoul(text, NULL, 16);

        for (unsigned i = 0; i < 4; i++)
            sf_vec_push(arena, &bytes, (uint8_t)(word >> 8 * i));
        text += digits;
    }
    buffer->data = bytes.data;
    buffer->size = bytes.count;
    return bytes.count != 0;
}

static const char *read_buffer(struct sf_arena *arena, const json_t *json, struct sf_launch *launch)
{
    const char *kind = json_string_value(json_object_get(json, "kind"));
    const char *words = json_string_value(json_object_get(json, "words"));
    struct sf_buffer buffer = {0};

    while (kind && buffer.kind < SF_COUNT(kind_names) && strcmp(kind, kind_names[buffer.kind]) != 0)
        buffer.kind++;
    if (!kind || buffer.kind == SF_COUNT(kind_names))
        return "\"kind\" must be \"storage\", \"uniform\" or \"push-constant\"";
    if (!read_number(json_object_get(json, "set"), &buffer.set) ||
        !read_number(json_object_get(json, "binding"), &buffer.binding) ||
        !read_number(json_object_get(json, "element"), &buffer.element))
        return "\"set\", \"binding\" and \"element\" must be unsigned 32-bit integers";
    if (!words || !read_words(arena, words, &buffer))
        return "\"words\" must be a string of hexadecimal 32-bit words with spaces between them";
    if (sf_launch_find(launch, buffer.kind, buffer.set, buffer.binding, buffer.element))
        return "an earlier buffer has the same descriptor";
    sf_vec_push(arena, &launch->buffers, buffer);
    return NULL;
}

const char *sf_launch_from_json(struct sf_arena *arena, const json_t *json, struct sf_launch *launch)
{
    const json_t *groups = json_object_get(json, "groups"), *buffers = json_object_get(json, "buffers");
    const json_t *specializations = json_object_get(json, "specializations");

    *launch = (struct sf_launch){.groups = {1, 1, 1}};
    if (!json_is_array(buffers))
        return "there is no \"buffers\" array";
    for (unsigned i = 0; groups && i < 3; i++) {
        if (json_array_size(groups) != 3 || !read_number(json_array_get(groups, i), &launch->groups[i]))
            return "\"groups\" must be three unsigned 32-bit integers";
    }
    if (specializations && !json_is_array(specializations))
        return "\"specializations\" must be an array";
    for (size_t i = 0; i < json_array_size(specializations); i++) {
        const json_t *entry = json_array_get(specializations, i), *id = json_object_get(entry, "id");
        const char *bits = json_string_value(json_object_get(entry, "bits"));
        struct sf_specialization constant = {0};

        if (!id || !read_number(id, &constant.id) || !bits || !sf_parse_unsigned(bits, &constant.bits))
            return sf_printf(arena, "specialization %zu needs an integer \"id\", and \"bits\" such as \"0x1f\"", i);
        sf_vec_push(arena, &launch->specializations, constant);
    }
    for (size_t i = 0; i < json_array_size(buffers); i++) {
        const char *error = read_buffer(arena, json_array_get(buffers, i), launch);

        if (error)
            return sf_printf(arena, "in buffer %zu, %s", i, error);
    }
    return NULL;
}

const char *sf_launch_read(struct sf_arena *arena, const char *path, struct sf_launch *launch)
{
    json_t *file;
    const char *error = sf_json_read(arena, path, &file);

    if (error)
        return error;

    const json_t *nested = json_object_get(file, "inputs");

    error = sf_launch_from_json(arena, nested ? nested : file, launch);
    json_decref(file);
    return error ? sf_printf(arena, "%s: %s", path, error) : NULL;
}

const char *sf_launch_write(struct sf_arena *arena, const char *path, const struct sf_launch *launch)
{
    json_t *object = sf_launch_to_json(launch);
    const char *error = sf_json_write(arena, path, object);

    json_decref(object);
    return error;
}
