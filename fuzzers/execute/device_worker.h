/* The life of a device's worker process: finding a way to the driver, starting, and dying. For device.c alone. */
#ifndef SF_EXECUTE_DEVICE_WORKER_H
#define SF_EXECUTE_DEVICE_WORKER_H

#include "fuzzers/execute/device_protocol.h"

/* Done, or else unavailable with what is missing. */
struct sf_attempt sf_worker_start(struct sf_arena *arena, struct sf_device *device);

struct sf_attempt sf_worker_await_reply(struct sf_arena *arena, struct sf_device *device, struct sf_message *reply);

/* For a worker that has stopped answering. */
struct sf_attempt sf_worker_bury(struct sf_arena *arena, struct sf_device *device);

#endif
