/* What the subjects that are Vulkan drivers share. */
#ifndef SF_ORACLES_DRIVER_SUBJECT_H
#define SF_ORACLES_DRIVER_SUBJECT_H

#include "fuzzers/oracles/device.h"
#include "fuzzers/oracles/subject.h"

/* Starts the device, and sets the subject's `version` and `without` from it. Returns an error message, or NULL. */
const char *sf_driver_open(struct sf_subject *subject, struct sf_device *device, struct sf_device_info *info);

/* Fills in a refusal and returns true for a module that validators accept, but that no application may give a driver.
 */
bool sf_driver_refuse_misuse(struct sf_arena *arena, struct sf_bytes binary, struct sf_outcome *outcome);

/* Fills in a refusal, a crash, a hang or an error and returns true; returns false when the request was done. */
bool sf_driver_judge_result(struct sf_arena *arena, const char *driver, const struct sf_device_result *result,
                            struct sf_outcome *outcome);

#endif
