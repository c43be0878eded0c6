#ifndef SF_EXECUTE_DEVICE_LAST_WORDS_H
#define SF_EXECUTE_DEVICE_LAST_WORDS_H

#include "core/base/vec.h"

/* The assertion, the check of NIR's validator, the unhandled operation or the reading error that a driver died of,
 * without the line numbers that move from build to build; or NULL. */
const char *sf_driver_last_words(struct sf_arena *arena, struct sf_bytes log);

/* Why Mesa's SPIR-V reader gave up on a module, without ids; or NULL. */
const char *sf_driver_reading_error(struct sf_arena *arena, struct sf_bytes log);

/* The place and message of a panic in the Rust parts of a driver; or NULL. */
const char *sf_driver_panic(struct sf_arena *arena, struct sf_bytes log);

#endif
