/* The messages between shadefray and its Vulkan worker: a count of words, then the words, over the worker's standard
 * input, which is a socket.
 *
 *     request: enum sf_device_request, module; for a run: count, launches; to compile: partner, settings
 *     reply:   enum sf_attempt_status, message, and when done: the device's info, the pipeline's report, the address
 *              of the addressed memory, or for each launch why it was not run and what it holds now
 *
 * The worker sends one reply unasked, once its device is open. A driver can corrupt the worker's memory, so reading
 * never trusts a size. */
#ifndef SF_EXECUTE_DEVICE_PROTOCOL_H
#define SF_EXECUTE_DEVICE_PROTOCOL_H

#include "fuzzers/execute/device.h"

enum sf_device_request {
    SF_REQUEST_DESCRIBE,
    SF_REQUEST_PROBE,
    SF_REQUEST_RUN,
    SF_REQUEST_COMPILE,
    SF_REQUEST_ADDRESS
};

/* In bytes. A worker sets this much aside for as long as it lives, so that a launch can hold its true addresses. */
enum { SF_ADDRESSED_MEMORY = 1 << 23 };

/* Start one with `struct sf_message message = {.arena = arena};`. Taking more than it holds gives zeros. */
struct sf_message {
    struct sf_arena *arena;
    sf_u32_vec words;
    uint32_t taken;
};

void sf_message_put(struct sf_message *message, uint32_t word);
void sf_message_put_wide(struct sf_message *message, uint64_t value);
void sf_message_put_bytes(struct sf_message *message, struct sf_bytes bytes);
void sf_message_put_launch(struct sf_message *message, const struct sf_launch *launch);
void sf_message_put_info(struct sf_message *message, const struct sf_device_info *info);
void sf_message_put_report(struct sf_message *message, const struct sf_pipeline_report *report);

uint32_t sf_message_take(struct sf_message *message);
uint64_t sf_message_take_wide(struct sf_message *message);
struct sf_bytes sf_message_take_bytes(struct sf_message *message);
const char *sf_message_take_string(struct sf_message *message);
struct sf_launch sf_message_take_launch(struct sf_message *message);
struct sf_device_info sf_message_take_info(struct sf_message *message);
struct sf_pipeline_report sf_message_take_report(struct sf_message *message);

enum sf_transfer { SF_TRANSFERRED, SF_PEER_GONE, SF_PEER_SILENT };

/* `timeout` is the longest wait for the peer, in seconds; negative for no limit. */
enum sf_transfer sf_message_send(int socket, const struct sf_message *message, double timeout);
enum sf_transfer sf_message_receive(int socket, struct sf_message *message, double timeout);

#endif
