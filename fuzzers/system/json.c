#include "fuzzers/system/json.h"

#include <stdlib.h>

#include "core/base/encoding.h"
#include "fuzzers/system/files.h"

json_t *sf_json_text(const char *text)
{
    json_t *string = text ? json_string(text) : json_null();
    char *ascii = string ? NULL : strdup(text);

    if (ascii) {
        for (char *at = ascii; *at; at++)
            *at = (char)(*at & 0x80 ? '?' : *at);
        string = json_string(ascii);
        free(ascii);
    }
    return string;
}

json_t *sf_json_words(const sf_string_vec *words)
{
    json_t *array = json_array();

    sf_vec_for (word, words)
        json_array_append_new(array, sf_json_text(*word));
    return array;
}

const char *sf_json_get_text(struct sf_arena *arena, const json_t *object, const char *key, const char *fallback)
{
    const char *text = json_string_value(json_object_get(object, key));

    return text ? sf_copy_string(arena, text) : fallback;
}

uint64_t sf_json_get_number(const json_t *object, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

sf_string_vec sf_json_get_words(struct sf_arena *arena, const json_t *object, const char *key)
{
    const json_t *array = json_object_get(object, key);
    sf_string_vec words = {0};

    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_is_string(json_array_get(array, i)))
            sf_vec_push(arena, &words, sf_copy_string(arena, json_string_value(json_array_get(array, i))));
    return words;
}

const char *sf_json_read(struct sf_arena *arena, const char *path, json_t **object)
{
    struct sf_bytes text;
    json_error_t problem;
    const char *error = sf_read_file(arena, path, &text);

    if (error)
        return error;
    text = sf_to_utf8(arena, text);
    *object = json_loadb((const char *)text.data, text.size, JSON_REJECT_DUPLICATES, &problem);
    return *object ? NULL : sf_printf(arena, "%s:%d: this is not JSON: %s", path, problem.line, problem.text);
}

const char *sf_json_write(struct sf_arena *arena, const char *path, const json_t *object)
{
    size_t size = json_dumpb(object, NULL, 0, JSON_INDENT(2));
    char *text = sf_alloc(arena, size + 1, 1);

    if (size == 0 || json_dumpb(object, text, size, JSON_INDENT(2)) != size)
        return sf_printf(arena, "cannot write %s: out of memory", path);
    text[size] = '\n';
    return sf_write_file(arena, path, (struct sf_bytes){(const uint8_t *)text, size + 1});
}
