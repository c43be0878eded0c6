#include "fuzzers/execute/launch_json.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/text.h"
#include "core/exec/image.h"
#include "fuzzers/system/json.h"

enum { WORD_DIGITS = 8, MAX_BUFFER_WORDS = 1 << 26 };

static const char *const kind_names[] = {
    [SF_BUFFER_STORAGE] = "storage",     [SF_BUFFER_UNIFORM] = "uniform", [SF_BUFFER_PUSH_CONSTANT] = "push-constant",
    [SF_BUFFER_ADDRESSED] = "addressed", [SF_BUFFER_IMAGE] = "image",     [SF_BUFFER_SAMPLER] = "sampler",
    [SF_BUFFER_INPUT] = "input",         [SF_BUFFER_OUTPUT] = "output"};

/* The unsigned fields of a buffer, each with the one kind that has it or SF_BUFFER_KIND_COUNT for all. */
static const struct number {
    const char *key;
    enum sf_buffer_kind kind;
    size_t offset;
} numbers[] = {
    {"set", SF_BUFFER_KIND_COUNT, offsetof(struct sf_buffer, set)},
    {"binding", SF_BUFFER_KIND_COUNT, offsetof(struct sf_buffer, binding)},
    {"element", SF_BUFFER_KIND_COUNT, offsetof(struct sf_buffer, element)},
    {"width", SF_BUFFER_IMAGE, offsetof(struct sf_buffer, shape.size[0])},
    {"height", SF_BUFFER_IMAGE, offsetof(struct sf_buffer, shape.size[1])},
    {"depth", SF_BUFFER_IMAGE, offsetof(struct sf_buffer, shape.size[2])},
    {"layers", SF_BUFFER_IMAGE, offsetof(struct sf_buffer, shape.layers)},
    {"levels", SF_BUFFER_IMAGE, offsetof(struct sf_buffer, shape.levels)},
    {"samples", SF_BUFFER_IMAGE, offsetof(struct sf_buffer, shape.samples)},
    {"dim", SF_BUFFER_IMAGE, offsetof(struct sf_buffer, shape.dim)},
    {"format", SF_BUFFER_IMAGE, offsetof(struct sf_buffer, shape.format)},
    {"filter", SF_BUFFER_SAMPLER, offsetof(struct sf_buffer, sampler.linear)},
    {"address_mode", SF_BUFFER_SAMPLER, offsetof(struct sf_buffer, sampler.address_mode)},
    {"compare", SF_BUFFER_SAMPLER, offsetof(struct sf_buffer, sampler.compare)},
};

static uint32_t *number_in(struct sf_buffer *buffer, const struct number *number)
{
    bool has_it = number->kind == SF_BUFFER_KIND_COUNT || number->kind == buffer->kind;

    return has_it ? (uint32_t *)((char *)buffer + number->offset) : NULL;
}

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

static json_t *buffer_to_json(struct sf_buffer buffer)
{
    json_t *json = json_pack("{s:s}", "kind", kind_names[buffer.kind]), *bounds = json_array();

    for (size_t i = 0; i < SF_COUNT(numbers); i++) {
        if (number_in(&buffer, &numbers[i]))
            json_object_set_new(json, numbers[i].key, json_integer(*number_in(&buffer, &numbers[i])));
    }
    if (buffer.kind == SF_BUFFER_ADDRESSED)
        json_object_set_new(json, "address", json_sprintf("0x%" PRIx64, buffer.address));
    if (buffer.kind != SF_BUFFER_SAMPLER)
        json_object_set_new(json, "words", words_to_json(&buffer, sf_buffer_word));
    if (buffer.unpromised)
        json_object_set_new(json, "promised", words_to_json(&buffer, sf_buffer_promised_bits));
    sf_vec_for (range, &buffer.bounds)
        json_array_append_new(bounds, json_pack("{s:I, s:I, s:f, s:f}", "offset", (json_int_t)range->offset, "bits",
                                                (json_int_t)range->bit_size, "low", range->low, "high", range->high));
    if (buffer.bounds.count)
        json_object_set(json, "bounds", bounds);
    json_decref(bounds);
    return json;
}

json_t *sf_launch_to_json(const struct sf_launch *launch)
{
    json_t *buffers = json_array(), *specializations = json_array();

    sf_vec_for (buffer, &launch->buffers)
        json_array_append_new(buffers, buffer_to_json(*buffer));
    sf_vec_for (constant, &launch->specializations)
        json_array_append_new(specializations, json_pack("{s:I, s:o}", "id", (json_int_t)constant->id, "bits",
                                                         json_sprintf("0x%" PRIx64, constant->bits)));

    json_t *json =
        json_pack("{s:[I,I,I], s:o, s:o}", "groups", (json_int_t)launch->groups[0], (json_int_t)launch->groups[1],
                  (json_int_t)launch->groups[2], "specializations", specializations, "buffers", buffers);

    if (launch->entry_point)
        json_object_set_new(
            json, "entry_point",
            json_pack("{s:o, s:I}", "name", sf_json_text(launch->entry_point), "stage", (json_int_t)launch->stage));
    if (launch->subgroup_size)
        json_object_set_new(json, "subgroup_size", json_integer(launch->subgroup_size));
    if (launch->maintenance8)
        json_object_set_new(json, "maintenance8", json_true());
    return json;
}

/* A misspelt key would otherwise leave a default in place. `known` has a space around each. */
static const char *unknown_key(struct sf_arena *arena, const json_t *object, const char *known)
{
    const char *key;
    const json_t *value;

    json_object_foreach((json_t *)object, key, value)
    {
        if (strchr(key, ' ') || !strstr(known, sf_printf(arena, " %s ", key)))
            return sf_printf(arena, "\"%s\" is not a known key", key);
    }
    return NULL;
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

static const char *check_resource(const struct sf_buffer *buffer)
{
    const struct sf_sampler *sampler = &buffer->sampler;

    if (buffer->kind == SF_BUFFER_IMAGE && !sf_image_is_whole(buffer))
        return "\"words\" must hold four words for each texel of the image's size, layers, levels and samples";
    if (buffer->kind == SF_BUFFER_SAMPLER &&
        (sampler->linear > 1 || sampler->address_mode >= SF_ADDRESS_MODE_COUNT ||
         (sampler->compare != SF_COMPARE_LESS && sampler->compare != SF_COMPARE_GREATER)))
        return "\"filter\" must be 0 or 1, \"address_mode\" 0 to 2, and \"compare\" 1 or 4";
    if (buffer->kind >= SF_BUFFER_INPUT && buffer->set >= SF_SLOT_CLASS_COUNT)
        return "the \"set\" of an input must be 0 to 4";
    return NULL;
}

static const char *read_buffer(struct sf_arena *arena, const json_t *json, struct sf_launch *launch)
{
    const char *kind = json_string_value(json_object_get(json, "kind"));
    const char *words = json_string_value(json_object_get(json, "words"));
    const char *address = json_string_value(json_object_get(json, "address"));
    const char *known = " kind words address promised bounds ";
    struct sf_buffer buffer = {0};

    while (kind && buffer.kind < SF_COUNT(kind_names) && strcmp(kind, kind_names[buffer.kind]) != 0)
        buffer.kind++;
    if (!kind || buffer.kind == SF_COUNT(kind_names))
        return "\"kind\" must be \"storage\", \"uniform\", \"push-constant\", \"addressed\", \"image\", \"sampler\" or "
               "\"input\"";
    /* The results of one run may serve as the inputs of the next. */
    if (buffer.kind == SF_BUFFER_OUTPUT)
        return NULL;
    if (buffer.kind == SF_BUFFER_IMAGE)
        buffer.shape = (struct sf_image_shape){{1, 1, 1}, 1, 1, 1, 1};
    if (buffer.kind == SF_BUFFER_SAMPLER)
        buffer.sampler.compare = SF_COMPARE_LESS;
    for (size_t i = 0; i < SF_COUNT(numbers); i++) {
        uint32_t *number = number_in(&buffer, &numbers[i]);

        if (number && !read_number(json_object_get(json, numbers[i].key), number))
            return sf_printf(arena, "\"%s\" must be an unsigned 32-bit integer", numbers[i].key);
        known = number ? sf_printf(arena, "%s%s ", known, numbers[i].key) : known;
    }
    if (unknown_key(arena, json, known))
        return unknown_key(arena, json, known);
    if (buffer.kind == SF_BUFFER_ADDRESSED && (!address || !sf_parse_unsigned(address, &buffer.address)))
        return "\"address\" must be a string such as \"0x7f0001000000\"";
    if (buffer.kind != SF_BUFFER_SAMPLER && (!words || !read_words(arena, words, &buffer)))
        return "\"words\" must be a string of hexadecimal 32-bit words with spaces between them";
    if (sf_launch_twin(launch, &buffer))
        return "an earlier buffer has the same descriptor";
    sf_vec_push(arena, &launch->buffers, buffer);
    return check_resource(&buffer);
}

static const char *read_settings(struct sf_arena *arena, const json_t *json, struct sf_launch *launch)
{
    enum { LARGEST_SUBGROUP = 128 };
    const json_t *entry_point = json_object_get(json, "entry_point"), *flag = json_object_get(json, "maintenance8");
    const char *name = json_string_value(json_object_get(entry_point, "name"));

    if (entry_point && (!name || !json_object_get(entry_point, "stage") ||
                        !read_number(json_object_get(entry_point, "stage"), &launch->stage)))
        return "\"entry_point\" needs a \"name\", and its execution model's number as \"stage\"";
    launch->entry_point = name ? sf_printf(arena, "%s", name) : NULL;
    if (!read_number(json_object_get(json, "subgroup_size"), &launch->subgroup_size) ||
        launch->subgroup_size > LARGEST_SUBGROUP || launch->subgroup_size & (launch->subgroup_size - 1))
        return "\"subgroup_size\" must be a power of two up to 128";
    if (flag && !json_is_boolean(flag))
        return "\"maintenance8\" must be true or false";
    launch->maintenance8 = json_is_true(flag);
    return unknown_key(arena, json,
                       " groups specializations buffers entry_point subgroup_size maintenance8 outcome reason ");
}

const char *sf_launch_from_json(struct sf_arena *arena, const json_t *json, struct sf_launch *launch)
{
    const json_t *groups = json_object_get(json, "groups"), *buffers = json_object_get(json, "buffers");
    const json_t *specializations = json_object_get(json, "specializations");

    *launch = (struct sf_launch){.groups = {1, 1, 1}};
    if (!json_is_array(buffers))
        return "there is no \"buffers\" array";
    for (unsigned i = 0; groups && i < 3; i++) {
        if (json_array_size(groups) != 3 || !read_number(json_array_get(groups, i), &launch->groups[i]) ||
            !launch->groups[i])
            return "\"groups\" must be three unsigned 32-bit integers, none of them 0";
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
    return read_settings(arena, json, launch);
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
