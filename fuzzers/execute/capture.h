/* Puts a kernel together from what RADV prints and tells when it compiles and dispatches a compute shader. */
#ifndef SF_EXECUTE_CAPTURE_H
#define SF_EXECUTE_CAPTURE_H

#include "fuzzers/execute/device.h"

/* What the worker dispatches with, so that each user register shows what it carries. */
enum { SF_MARKER_PUSH_WORD = 0x5fd00000, SF_MARKER_GROUP_COUNT = 60001, SF_MARKER_SET_SPACING = 256 };

/* Sets `text`, or returns why there is no kernel. A register whose job is not certain is such a reason. */
const char *sf_capture_kernel(struct sf_arena *arena, const struct sf_device *device,
                              const struct sf_pipeline_report *report, struct sf_bytes log, struct sf_bytes *text);

#endif
