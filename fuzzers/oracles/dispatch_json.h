/* A dispatch as JSON, as findings store it and `run --inputs` takes it. docs/run.md has the fields. */
#ifndef SF_ORACLES_DISPATCH_JSON_H
#define SF_ORACLES_DISPATCH_JSON_H

#include <jansson.h>

#include "core/base/dispatch.h"

/* A new reference. */
json_t *sf_dispatch_to_json(const struct sf_dispatch *dispatch);

/* NULL on success; otherwise what is wrong with the object, as a phrase. */
const char *sf_dispatch_from_json(struct sf_arena *arena, const json_t *json, struct sf_dispatch *dispatch);

#endif
