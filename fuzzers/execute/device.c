#include "fuzzers/execute/device.h"

#include <stdlib.h>
#include <unistd.h>

#include "fuzzers/execute/device_worker.h"
#include "fuzzers/execute/reference.h"

/* Drivers leak, and a leak that met the memory limit would be blamed on an innocent program. */
enum { REQUESTS_PER_WORKER = 2000 };

static struct sf_message start_request(struct sf_arena *arena, enum sf_device_request kind, struct sf_bytes module)
{
    struct sf_message request = {.arena = arena};

    sf_message_put(&request, kind);
    sf_message_put_bytes(&request, module);
    return request;
}

/* Only between programs, since a launch may hold the worker's addresses. */
static void retire_old_worker(struct sf_device *device)
{
    if (device->requests >= REQUESTS_PER_WORKER)
        sf_device_close(device);
}

static struct sf_attempt ask(struct sf_device *device, struct sf_message request, struct sf_message *reply)
{
    double timeout = device->timeout > 0 ? device->timeout : SF_DEFAULT_TIMEOUT;
    struct sf_arena *arena = request.arena;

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
    device->subgroup_size = info->subgroup_size;
    return result;
}

/* RADV's null device dies of any command. */
static bool is_null_device(struct sf_arena *arena, struct sf_device *device)
{
    struct sf_device_info info;

    return sf_device_describe(arena, device, &info).status == SF_ATTEMPT_DONE &&
           (strcasestr(info.name, "null") || getenv("RADV_FORCE_FAMILY"));
}

struct sf_attempt sf_device_probe(struct sf_arena *arena, struct sf_device *device)
{
    if (!device->liveness && !device->driver) {
        struct sf_message reply = {.arena = arena};
        double usual = device->timeout;

        device->timeout = SF_MAX(usual, SF_DEFAULT_TIMEOUT);

        struct sf_attempt result = ask(device, start_request(arena, SF_REQUEST_PROBE, sf_bytes_of("")), &reply);

        device->timeout = usual;
        if (result.status == SF_ATTEMPT_UNAVAILABLE)
            return result;
        if (result.status > SF_ATTEMPT_WITHHELD && !is_null_device(arena, device))
            return (struct sf_attempt){SF_ATTEMPT_UNAVAILABLE,
                                       sf_printf(arena, "the device cannot even fill a buffer: %s", result.message),
                                       .log = result.log};
        device->liveness = result.status == SF_ATTEMPT_DONE ? SF_DEVICE_EXECUTES : SF_DEVICE_IDLES;
    }
    if (device->liveness == SF_DEVICE_EXECUTES)
        return (struct sf_attempt){SF_ATTEMPT_DONE};
    return (struct sf_attempt){SF_ATTEMPT_WITHHELD, SF_EXECUTES_NOTHING, .log = sf_bytes_of("")};
}

static void take_results(struct sf_message *reply, struct sf_result *result)
{
    const char *obstacle = sf_message_take_string(reply);
    struct sf_launch after = sf_message_take_launch(reply);

    if (*obstacle) {
        result->execution = (struct sf_execution){SF_EXEC_UNDECIDED, obstacle};
        return;
    }
    sf_vec_for (changed, &after.buffers) {
        struct sf_buffer *buffer = sf_launch_twin(&result->launch, changed);

        if (changed->kind == SF_BUFFER_OUTPUT && !buffer)
            sf_vec_push(reply->arena, &result->launch.buffers, *changed);
        if (!buffer || !sf_buffer_is_result(buffer) || !buffer->size || buffer->size != changed->size)
            continue;
        /* As from the interpreter, an image has a mask once it has been written. */
        if (buffer->kind == SF_BUFFER_IMAGE && memcmp(buffer->data, changed->data, buffer->size) != 0)
            buffer->unpromised = sf_alloc(reply->arena, buffer->size, 1);
        memcpy(buffer->data, changed->data, buffer->size);
    }
}

struct sf_attempt sf_device_compile(struct sf_arena *arena, struct sf_device *device, struct sf_pipeline pipeline,
                                    struct sf_pipeline_report *report)
{
    struct sf_message request = start_request(arena, SF_REQUEST_COMPILE, pipeline.module), reply = {.arena = arena};

    retire_old_worker(device);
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

    struct sf_attempt result = sf_device_probe(arena, pipeline->device);

    if (result.status != SF_ATTEMPT_DONE)
        return (struct sf_attempt){SF_ATTEMPT_UNAVAILABLE, result.message, .log = result.log};
    sf_message_put(&request, count);
    for (uint32_t i = 0; i < count; i++)
        sf_message_put_launch(&request, &results[i].launch);
    result = ask(pipeline->device, request, &reply);
    for (uint32_t i = 0; i < count && result.status == SF_ATTEMPT_DONE; i++)
        take_results(&reply, &results[i]);
    return result;
}

/* Returns the addresses that the launch had, or NULL when it was left alone. */
static uint64_t *move_to_device(struct sf_arena *arena, struct sf_device *device, struct sf_launch *launch)
{
    enum { SPACING = 256 };
    uint64_t *before = SF_NEW_ARRAY(arena, uint64_t, launch->buffers.count);
    uint64_t *after = SF_NEW_ARRAY(arena, uint64_t, launch->buffers.count), used = 0;
    struct sf_message reply = {.arena = arena};

    for (uint32_t i = 0; i < launch->buffers.count; i++) {
        if (launch->buffers.data[i].kind != SF_BUFFER_ADDRESSED)
            continue;
        if (!device->address) {
            ask(device, start_request(arena, SF_REQUEST_ADDRESS, sf_bytes_of("")), &reply);
            device->address = sf_message_take_wide(&reply);
        }
        if (!device->address)
            return NULL;
        before[i] = launch->buffers.data[i].address;
        /* Its alignment stays, and a gap keeps the end of one from being the start of the next. */
        after[i] = (device->address / SPACING + 1) * SPACING + used + before[i] % SPACING;
        used += (launch->buffers.data[i].size / SPACING + 2) * (uint64_t)SPACING;
    }
    if (used)
        sf_launch_move(launch, after);
    return used ? before : NULL;
}

static const char *suit(const struct sf_executor *executor, struct sf_arena *arena, const struct sf_reference *source,
                        struct sf_launch *launch)
{
    struct sf_device *device = ((const struct pipeline *)executor->program)->device;
    const struct sf_ir_shader *shader = source->shader;
    const uint32_t *size = shader->workgroup_size;

    if (shader->stage != SF_IR_COMPUTE && shader->stage != SF_IR_VERTEX && shader->stage != SF_IR_FRAGMENT)
        return SF_RUNS_THREE_STAGES;
    *launch = sf_launch_copy(arena, launch);
    move_to_device(arena, device, launch);
    launch->maintenance8 = false;
    launch->subgroup_size = 0;
    /* The worker refuses a run whose grouping was another. It often is where a subgroup would span rows. */
    if (shader->stage == SF_IR_COMPUTE && sf_ir_needs_of(source->executable)->uses_subgroups && device->subgroup_size &&
        (size[1] * size[2] == 1 || size[0] % device->subgroup_size == 0))
        launch->subgroup_size = device->subgroup_size;
    return NULL;
}

struct sf_executor sf_device_executor(struct sf_arena *arena, struct sf_device *device, struct sf_bytes module)
{
    /* A device that limits loops counts for a whole group of lanes, and counts the loops that they skip too. */
    enum { LOOP_LIMIT_MARGIN = 32 };

    retire_old_worker(device);
    return (struct sf_executor){.run = run_pipeline,
                                .suit = suit,
                                .program = sf_copy(arena, &(struct pipeline){device, module}, sizeof(struct pipeline)),
                                .batch = SF_LARGEST_BATCH,
                                .loop_limit = device->loop_limit / LOOP_LIMIT_MARGIN};
}

struct sf_attempt sf_device_run(struct sf_arena *arena, struct sf_device *device, struct sf_bytes module,
                                struct sf_launch *launch)
{
    struct sf_executor executor = sf_device_executor(arena, device, module);
    struct sf_result result = {*launch};
    const uint64_t *addresses = move_to_device(arena, device, &result.launch);
    struct sf_attempt attempt = executor.run(&executor, arena, &result, 1, NULL);

    if (addresses)
        sf_launch_move(&result.launch, addresses);
    *launch = result.launch;
    if (attempt.status == SF_ATTEMPT_DONE && result.execution.reason)
        return (struct sf_attempt){SF_ATTEMPT_WITHHELD, result.execution.reason, .log = attempt.log};
    return attempt;
}

void sf_device_close(struct sf_device *device)
{
    sf_process_kill(&device->worker);
    if (device->socket > 0)
        close(device->socket);
    device->socket = 0;
    device->requests = 0;
    device->address = 0;
}
