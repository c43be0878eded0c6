#include "fuzzers/execute/device.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/base/text.h"
#include "fuzzers/execute/device_protocol.h"
#include "fuzzers/system/clock.h"
#include "fuzzers/system/files.h"
#include "fuzzers/system/stacks.h"

/* Drivers leak, and a leak that met the memory limit would be blamed on an innocent program. */
enum { REQUESTS_PER_WORKER = 2000, START_SECONDS = 60, FAMILY_NAMES = 2 };

/* RADV aborts on a name that it does not know, and Mesa has renamed a chip, so each is tried in turn. */
static const struct {
    enum sf_gfx gfx;
    const char *names[FAMILY_NAMES];
} families[] = {
    {SF_GFX6, {"tahiti"}},  {SF_GFX7, {"bonaire"}},   {SF_GFX8, {"polaris10"}},          {SF_GFX9, {"vega10"}},
    {SF_GFX10, {"navi10"}}, {SF_GFX10_3, {"navi21"}}, {SF_GFX11, {"gfx1100", "navi31"}},
};

const char *sf_device_family(const struct sf_device *device)
{
    for (size_t i = 0; i < SF_COUNT(families); i++)
        if (families[i].gfx == device->gfx && device->family < FAMILY_NAMES)
            return families[i].names[device->family];
    return NULL;
}

static void add_flags(struct sf_arena *arena, sf_string_vec *environment, const char *name, const char *flags)
{
    const char *users = getenv(name);

    sf_vec_push(arena, environment, sf_printf(arena, "%s=%s%s%s", name, flags, users ? "," : "", users ? users : ""));
}

sf_string_vec sf_device_environment(struct sf_arena *arena, const struct sf_device *device)
{
    sf_string_vec environment = {0};

    /* A cache hit would skip the compiler under test. */
    sf_vec_push(arena, &environment, "MESA_SHADER_CACHE_DISABLE=true");
    if (!device->gfx)
        return environment;
    sf_vec_push(arena, &environment, sf_printf(arena, "RADV_FORCE_FAMILY=%s", sf_device_family(device)));
    add_flags(arena, &environment, "RADV_DEBUG", "shaders,preoptir,nocache");
    add_flags(arena, &environment, "ACO_DEBUG", "validateir,validatera,liveinfo");
    if (device->wave == 32)
        add_flags(arena, &environment, "RADV_PERFTEST", "cswave32,pswave32,gewave32");
    return environment;
}

static struct sf_attempt unavailable(const char *message)
{
    return (struct sf_attempt){.status = SF_ATTEMPT_UNAVAILABLE, .message = message, .log = sf_bytes_of("")};
}

static struct sf_attempt bury_worker(struct sf_arena *arena, struct sf_device *device)
{
    struct sf_process_result ending = sf_process_finish(arena, &device->worker);
    struct sf_attempt result = {SF_ATTEMPT_DIED, .ending = ending, .log = ending.err};

    sf_device_close(device);
    if (ending.ending == SF_NOT_RUN)
        return unavailable(ending.error);
    if (ending.ending == SF_SIGNALLED)
        result.message = sf_printf(arena, "the driver died of %s", sf_signal_name(arena, ending.status));
    else if (ending.ending == SF_EXITED)
        result.message = sf_printf(arena, "the driver exited with status %d", ending.status);
    else
        result.message =
            sf_printf(arena, "the driver passed its %s limit", ending.ending == SF_TIMED_OUT ? "time" : "memory");
    return result;
}

static struct sf_attempt await_reply(struct sf_arena *arena, struct sf_device *device, struct sf_message *reply)
{
    *reply = (struct sf_message){.arena = arena};
    if (!sf_process_await(&device->worker, device->socket) ||
        sf_message_receive(device->socket, reply, SF_DEFAULT_TIMEOUT) != SF_TRANSFERRED)
        return bury_worker(arena, device);

    struct sf_attempt result = {.status = sf_message_take(reply)};

    result.message = sf_message_take_string(reply);
    result.log = sf_process_take_output(arena, device->worker.err);
    sf_process_take_output(arena, device->worker.out);
    return result;
}

static struct sf_attempt launch_worker(struct sf_arena *arena, struct sf_device *device, const char *program)
{
    struct sf_command command = {.environment = sf_device_environment(arena, device), .timeout = START_SECONDS};
    struct sf_message greeting;
    int sockets[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return unavailable(sf_printf(arena, "cannot start the Vulkan worker: %s", strerror(errno)));
    sf_vec_push(arena, &command.words, program);
    sf_vec_push(arena, &command.words, device->gfx ? "radv" : device->name ? device->name : "");
    sf_vec_push(arena, &command.words, !device->gfx ? "0" : device->wave == 32 ? "32" : "64");
    /* Mesa's layer reorders devices after asking the display server. */
    sf_vec_push(arena, &command.environment, "NODEVICE_SELECT=1");
    /* Campaigns run a worker per core already. */
    if (!getenv("LP_NUM_THREADS"))
        sf_vec_push(arena, &command.environment, "LP_NUM_THREADS=1");
    sf_preload_backtrace(arena, &command);
    command.input = sockets[1];
    device->socket = sockets[0];
    device->worker = sf_process_start(arena, &command);
    close(sockets[1]);
    return await_reply(arena, device, &greeting);
}

static struct sf_attempt start_worker(struct sf_arena *arena, struct sf_device *device)
{
    const char *program = sf_find_shipped(arena, "libexec/shadefray/vulkan-worker");
    struct sf_attempt result;

    if (!program)
        return unavailable("this build has no Vulkan worker; install the Vulkan headers (Debian: libvulkan-dev) and "
                           "build again");
    if (device->gfx && !sf_device_family(device))
        return unavailable(sf_printf(arena, "GFX%s is not supported; GFX6 to GFX11 are", sf_gfx_name(device->gfx)));
    if (device->gfx && device->gfx < SF_GFX10 && device->wave == 32)
        return unavailable(sf_printf(arena, "GFX%s has no wave32, which came with GFX10", sf_gfx_name(device->gfx)));
    do {
        result = launch_worker(arena, device, program);
        device->family += result.status == SF_ATTEMPT_DIED;
    } while (result.status == SF_ATTEMPT_DIED && sf_device_family(device));
    if (result.status == SF_ATTEMPT_DONE)
        return result;
    sf_device_close(device);
    device->family = 0;
    if (result.status != SF_ATTEMPT_UNAVAILABLE)
        result.message = sf_printf(arena, "%s while starting: %s", result.message, (const char *)result.log.data);
    if (device->gfx && !sf_interrupted())
        result.message =
            sf_printf(arena, "cannot open RADV's null device (Debian: mesa-vulkan-drivers): %s", result.message);
    return unavailable(result.message);
}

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
        struct sf_attempt started = start_worker(arena, device);

        if (started.status != SF_ATTEMPT_DONE)
            return started;
    }
    device->requests++;
    sf_process_set_timeout(&device->worker, timeout);
    if (sf_message_send(device->socket, &request, timeout) != SF_TRANSFERRED)
        return bury_worker(arena, device);
    return await_reply(arena, device, reply);
}

struct sf_attempt sf_device_describe(struct sf_arena *arena, struct sf_device *device, struct sf_device_info *info)
{
    struct sf_message reply = {.arena = arena};
    struct sf_attempt result = ask(device, start_request(arena, SF_REQUEST_DESCRIBE, sf_bytes_of("")), &reply);

    *info = sf_message_take_info(&reply);
    device->loop_limit = info->loop_limit;
    return result;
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

struct sf_attempt sf_device_compile(struct sf_arena *arena, struct sf_device *device, struct sf_bytes module)
{
    struct sf_message reply = {.arena = arena};
    struct sf_attempt result = ask(device, start_request(arena, SF_REQUEST_COMPILE, module), &reply);
    struct sf_bytes waves = sf_message_take_bytes(&reply);

    device->waves = (struct sf_device_waves){0};
    memcpy(&device->waves, waves.data, SF_MIN(waves.size, sizeof device->waves));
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
        return sf_device_compile(arena, pipeline->device, pipeline->module);
    if (pipeline->device->gfx)
        return unavailable("RADV's null device compiles shaders, but cannot run them");
    sf_message_put(&request, count);
    for (uint32_t i = 0; i < count; i++)
        sf_message_put_launch(&request, &results[i].launch);

    struct sf_attempt result = ask(pipeline->device, request, &reply);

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
