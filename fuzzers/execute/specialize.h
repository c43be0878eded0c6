#ifndef SF_EXECUTE_SPECIALIZE_H
#define SF_EXECUTE_SPECIALIZE_H

#include "core/exec/launch.h"

/* Settings that give other values to some specialization constants of a valid module; they may set none. A constant is
 * left alone if it shapes a type or the workgroup, since another value could make the module invalid, or if `compiled`
 * no longer offers it, since a compiler may freeze constants on purpose. */
struct sf_launch sf_draw_specializations(struct sf_arena *arena, struct sf_bytes source, struct sf_bytes compiled,
                                         uint64_t seed);

/* Drops the values that the module has no constant for. */
void sf_drop_unused_specializations(struct sf_arena *arena, struct sf_bytes binary, struct sf_launch *settings);

#endif
