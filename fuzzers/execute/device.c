#include "fuzzers/execute/device.h"

#include <unistd.h>

#include "fuzzers/execute/device_worker.h"

/* Drivers leak, and a leak that met the memory limit would be blamed on an innocent program. */
enum { REQUESTS_PER_WORKER = 2000 };

static struct sf_message start_request(struct sf_arena *arena, enum sf_device_request kind, struct sf_bytes module)
{
    struct sf_message request = {.arena = arena};

    sf_message_put(&request, kind);
    sf_message_put_bytes(&request, module);
    return request;
}

static struct sf_attempt ask(struct sf_device *device, struct sf_message request, struct sf_message *reply)
{
    double timeout = device->timeout > 0 ? device->timeout : SF_DEFAULT_TIMEOUT;
    struct sf_arena *arena = request.arena;

    if (device->requests >= REQUESTS_PER_WORKER)
        sf_device_close(device);
    if (!device->worker.pid) {
        struct sf_attempt started = sf_worker_start(arena, device);

        if (started.status != SF_ATTEMPT_DONE)
            return started;
    }
    device->requests++;
    sf_process_set_timeout(&device->worker, timeout);
    if (sf_message_send(device->socket, &request, timeout) != SF_TRANSFERRED)
        return sf_worker_bury(arena, device);
    return sf_worker_await_reply(arena, device, reply);
}

struct sf_attempt sf_device_describe(struct sf_arena *arena, struct sf_device *device, struct sf_device_info *info)
{
    struct sf_message reply = {.arena = arena};
    struct sf_attempt result = ask(device, start_request(arena, SF_REQUEST_DESCRIBE, sf_bytes_of("")), &reply);

    *info = sf_message_take_info(&reply);
    device->loop_limit = info->loop_limit;
    return result;
}

static struct sf_attempt test_liveness(struct sf_arena *arena, struct sf_device *device)
{
    if (!device->liveness && !device->driver) {
        struct sf_message reply = {.arena = arena};
        double usual = device->timeout;

        device->timeout = SF_MAX(usual, SF_DEFAULT_TIMEOUT);

        struct sf_attempt result = ask(device, start_request(arena, SF_REQUEST_PROBE, sf_bytes_of("")), &reply);

        device->timeout = usual;
        if (result.status == SF_ATTEMPT_UNAVAILABLE)
            return result;
        /* A null device dies of the attempt. */
        device->liveness = result.status == SF_ATTEMPT_DONE ? SF_DEVICE_EXECUTES : SF_DEVICE_IDLES;
    }
    if (device->liveness == SF_DEVICE_EXECUTES)
        return (struct sf_attempt){SF_ATTEMPT_DONE};
    return (struct sf_attempt){SF_ATTEMPT_UNAVAILABLE, SF_EXECUTES_NOTHING, .log = sf_bytes_of("")};
}

bool sf_device_executes(struct sf_arena *arena, struct sf_device *device)
{
    return test_liveness(arena, device).status == SF_ATTEMPT_DONE;
}

static void take_results(struct sf_message *reply, struct sf_launch *launch)
{
    struct sf_launch after = sf_message_take_launch(reply);

    for (uint32_t i = 0; i < SF_MIN(after.buffers.count, launch->buffers.count); i++) {
        struct sf_buffer *buffer = &launch->buffers.data[i];

        if (buffer->kind == SF_BUFFER_STORAGE && buffer->size)
            memcpy(buffer->data, after.buffers.data[i].data, SF_MIN(buffer->size, after.buffers.data[i].size));
    }
}

struct sf_attempt sf_device_compile(struct sf_arena *arena, struct sf_device *device, struct sf_pipeline pipeline,
                                    struct sf_pipeline_report *report)
{
    struct sf_message request = start_request(arena, SF_REQUEST_COMPILE, pipeline.module), reply = {.arena = arena};

    sf_message_put_bytes(&request, pipeline.partner);
    sf_message_put_launch(&request, pipeline.settings ? pipeline.settings : &(struct sf_launch){0});

    struct sf_attempt result = ask(device, request, &reply);

    if (report)
        *report = sf_message_take_report(&reply);
    return result;
}

struct pipeline {
    struct sf_device *device;
    struct sf_bytes module;
};

static struct sf_attempt run_pipeline(const struct sf_executor *executor, struct sf_arena *arena,
                                      struct sf_result *results, uint32_t count, const struct sf_exec_options *options)
{
    const struct pipeline *pipeline = executor->program;
    struct sf_message request = start_request(arena, SF_REQUEST_RUN, pipeline->module), reply = {.arena = arena};

    (void)options;
    if (count == 0)
        return sf_device_compile(arena, pipeline->device, (struct sf_pipeline){pipeline->module}, NULL);

    struct sf_attempt result = test_liveness(arena, pipeline->device);

    if (result.status != SF_ATTEMPT_DONE)
        return result;
    sf_message_put(&request, count);
    for (uint32_t i = 0; i < count; i++)
        sf_message_put_launch(&request, &results[i].launch);
    result = ask(pipeline->device, request, &reply);
    for (uint32_t i = 0; i < count && result.status == SF_ATTEMPT_DONE; i++)
        take_results(&reply, &results[i].launch);
    return result;
}

struct sf_executor sf_device_executor(struct sf_arena *arena, struct sf_device *device, struct sf_bytes module)
{
    /* A device that limits loops counts for a whole group of lanes, and counts the loops that they skip too. */
    enum { LOOP_LIMIT_MARGIN = 32 };

    return (struct sf_executor){.run = run_pipeline,
                                .program = sf_copy(arena, &(struct pipeline){device, module}, sizeof(struct pipeline)),
                                .batch = SF_LARGEST_BATCH,
                                .loop_limit = device->loop_limit / LOOP_LIMIT_MARGIN};
}

struct sf_attempt sf_device_run(struct sf_arena *arena, struct sf_device *device, struct sf_bytes module,
                                struct sf_launch *launch)
{
    struct sf_executor executor = sf_device_executor(arena, device, module);

    return executor.run(&executor, arena, &(struct sf_result){*launch}, 1, NULL);
}

void sf_device_close(struct sf_device *device)
{
    sf_process_kill(&device->worker);
    if (device->socket > 0)
        close(device->socket);
    device->socket = 0;
    device->requests = 0;
}
