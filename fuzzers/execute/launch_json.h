/* A launch as JSON, as findings store it and `run --inputs` takes it. docs/run.md has the fields. */
#ifndef SF_EXECUTE_LAUNCH_JSON_H
#define SF_EXECUTE_LAUNCH_JSON_H

#include <jansson.h>

#include "core/exec/launch.h"

/* A new reference. */
json_t *sf_launch_to_json(const struct sf_launch *launch);

/* NULL on success; otherwise what is wrong with the object, as a phrase. */
const char *sf_launch_from_json(struct sf_arena *arena, const json_t *json, struct sf_launch *launch);

/* Reads a launch, or a finding that holds one. Both return an error message that names the path, or NULL. */
const char *sf_launch_read(struct sf_arena *arena, const char *path, struct sf_launch *launch);
const char *sf_launch_write(struct sf_arena *arena, const char *path, const struct sf_launch *launch);

#endif
