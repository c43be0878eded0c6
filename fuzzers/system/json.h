#ifndef SF_SYSTEM_JSON_H
#define SF_SYSTEM_JSON_H

#include <jansson.h>

#include "core/base/vec.h"

/* Takes any bytes: what is not UTF-8 becomes '?'. NULL gives JSON's null. */
json_t *sf_json_text(const char *text);
json_t *sf_json_words(const sf_string_vec *words);

/* A copy of a string member; `fallback` when there is none. */
const char *sf_json_get_text(struct sf_arena *arena, const json_t *object, const char *key, const char *fallback);
uint64_t sf_json_get_number(const json_t *object, const char *key); /* 0 when there is none */
sf_string_vec sf_json_get_words(struct sf_arena *arena, const json_t *object, const char *key);

/* These return an error message that names the path, or NULL. The write is atomic. */
const char *sf_json_read(struct sf_arena *arena, const char *path, json_t **object);
const char *sf_json_write(struct sf_arena *arena, const char *path, const json_t *object);

#endif
