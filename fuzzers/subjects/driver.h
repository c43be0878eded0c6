/* What the subjects that are Vulkan drivers share. */
#ifndef SF_SUBJECTS_DRIVER_H
#define SF_SUBJECTS_DRIVER_H

#include "fuzzers/execute/device.h"
#include "fuzzers/subjects/subject.h"

/* Starts the device, and sets the subject's `version` and `without` from it. Returns an error message, or NULL. */
const char *sf_driver_open(struct sf_subject *subject, struct sf_device *device, struct sf_device_info *info);

/* Withholds, and returns true for, a module that validators accept, but that no application may give a driver.
 */
bool sf_driver_refuse_misuse(struct sf_arena *arena, struct sf_bytes binary, struct sf_compilation *compilation);

/* Sets the attempt, and adds the driver's NIR to the dumps. False when it was withheld as a misuse. */
bool sf_driver_compile(const struct sf_subject *subject, struct sf_arena *arena, struct sf_device *device,
                       const struct sf_trial *trial, struct sf_compilation *compilation,
                       struct sf_pipeline_report *report);

#endif
