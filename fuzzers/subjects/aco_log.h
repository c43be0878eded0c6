/* What ACO said while RADV compiled a pipeline. */
#ifndef SF_SUBJECTS_ACO_LOG_H
#define SF_SUBJECTS_ACO_LOG_H

#include "fuzzers/execute/device.h"

struct sf_aco_log {
    /* Each phase of each shader as ACO printed it, without the NIR and disassembly between them, under headers that
     * give the generation and each shader's real wave size. Empty when ACO printed none. */
    struct sf_bytes programs;
    const char *complaint; /* the first error from ACO itself, on one line; or NULL */
    /* Of that error, as an outcome holds them. */
    const char *cause, *released_cause;
};

struct sf_aco_log sf_aco_log_read(struct sf_arena *arena, const struct sf_device *device, struct sf_device_waves waves,
                                  struct sf_bytes log);

#endif
