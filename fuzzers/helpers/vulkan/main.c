/* Serves fuzzers/execute/device.c: opens one device, then answers requests until the socket closes.
 * Usage: vulkan-worker DEVICE WAVE, where an empty DEVICE is the first, and WAVE 0 is the driver's choice. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/text.h"
#include "fuzzers/execute/device_protocol.h"
#include "fuzzers/helpers/vulkan/worker.h"

struct worker {
    struct sf_arena lasting, scratch;
    struct sf_vk_device device;
    const char *device_name;
};

static const char *read_shader(struct sf_vk_job *job)
{
    job->module = sf_spv_module_read(job->arena, job->binary);
    if (!job->module)
        return "the program is not a SPIR-V module";
    job->reflection = sf_spv_reflect(job->module, job->launch);
    if (job->reflection.entry_points.count == 0)
        return "the module has no entry point";
    job->entry_point = job->launch ? sf_spv_find_entry_point(&job->reflection, SPV_EXECUTION_MODEL_GL_COMPUTE)
                                   : job->reflection.entry_points.data;
    if (!job->entry_point)
        return "only compute shaders can be run";
    if (job->entry_point->model > SPV_EXECUTION_MODEL_GL_COMPUTE)
        return sf_printf(job->arena, "pipelines are not built for %s shaders",
                         sf_spv_enumerant_name(SPV_KIND_EXECUTION_MODEL, job->entry_point->model));
    return sf_vk_check_support(job);
}

static const char *build_pipeline(struct sf_vk_job *job)
{
    const char *refusal = read_shader(job);

    if (!refusal)
        refusal = sf_vk_create_layout(job);
    if (!refusal)
        refusal = job->entry_point->model == SPV_EXECUTION_MODEL_GL_COMPUTE ? sf_vk_create_compute_pipeline(job)
                                                                            : sf_vk_create_graphics_pipeline(job);
    return refusal;
}

static struct sf_message start_reply(struct sf_arena *arena, enum sf_attempt_status failure, const char *refusal)
{
    struct sf_message reply = {.arena = arena};

    /* Only an error from the driver is its refusal. Any other reason is ours. */
    if (failure == SF_ATTEMPT_WITHHELD && refusal && strstr(refusal, SF_VK_CALL_FAILED))
        failure = SF_ATTEMPT_REFUSED;
    sf_message_put(&reply, refusal ? failure : SF_ATTEMPT_DONE);
    sf_message_put_bytes(&reply, sf_bytes_of(refusal ? refusal : ""));
    return reply;
}

static struct sf_message describe(struct sf_arena *arena, const struct sf_vk_device *device)
{
    struct sf_message reply = start_reply(arena, SF_ATTEMPT_WITHHELD, NULL);
    struct sf_device_info info = sf_vk_describe(arena, device);

    sf_message_put_info(&reply, &info);
    return reply;
}

static struct sf_message compile(struct sf_vk_job *job)
{
    struct sf_message reply = start_reply(job->arena, SF_ATTEMPT_WITHHELD, build_pipeline(job));
    struct sf_device_waves waves = sf_vk_query_waves(job);

    sf_message_put_bytes(&reply, (struct sf_bytes){(const uint8_t *)&waves, sizeof waves});
    return reply;
}

static struct sf_message run(struct sf_vk_job *job, struct sf_message *request)
{
    uint32_t count = sf_message_take(request);
    struct sf_launch *launches = SF_NEW_ARRAY(job->arena, struct sf_launch, SF_MAX(count, 1));

    for (uint32_t i = 0; i < count; i++)
        launches[i] = sf_message_take_launch(request);
    job->launch = launches;

    const char *refusal = build_pipeline(job);

    for (uint32_t i = 0; i < count && !refusal; i++)
        refusal = sf_vk_execute(job, &launches[i]);

    struct sf_message reply = start_reply(job->arena, SF_ATTEMPT_WITHHELD, refusal);

    for (uint32_t i = 0; i < count && !refusal; i++)
        sf_message_put_launch(&reply, &launches[i]);
    return reply;
}

static struct sf_message answer(const struct sf_vk_device *device, struct sf_message *request)
{
    enum sf_device_request kind = sf_message_take(request);
    struct sf_vk_job job = {.arena = request->arena, .device = device, .binary = sf_message_take_bytes(request)};
    struct sf_message reply = kind == SF_REQUEST_RUN       ? run(&job, request)
                              : kind == SF_REQUEST_COMPILE ? compile(&job)
                                                           : describe(job.arena, device);

    sf_vk_finish(&job);
    return reply;
}

static void serve(void *context)
{
    struct worker *worker = context;
    const char *refusal = sf_vk_open(&worker->lasting, &worker->device, worker->device_name);
    struct sf_message reply = start_reply(&worker->scratch, SF_ATTEMPT_UNAVAILABLE, refusal);

    while (sf_message_send(STDIN_FILENO, &reply, -1) == SF_TRANSFERRED && !refusal) {
        struct sf_message request = {.arena = &worker->scratch};

        sf_arena_reset(&worker->scratch);
        if (sf_message_receive(STDIN_FILENO, &request, -1) != SF_TRANSFERRED)
            return;
        reply = answer(&worker->device, &request);
        fflush(NULL);
    }
}

int main(int argc, char **argv)
{
    struct sf_heap heap = {0};
    struct worker worker = {.lasting.heap = &heap, .scratch.heap = &heap};
    uint64_t wave;

    if (argc != 3 || !sf_parse_unsigned(argv[2], &wave)) {
        fputs("This program is started by shadefray, and is of no use alone.\n", stderr);
        return 2;
    }
    worker.device_name = argv[1];
    worker.device.forced_wave = (uint32_t)wave;
    /* Drivers dump a character at a time, which unbuffered would cost more than compiling. */
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    /* Skips the drivers' exit handlers, whose threads are still running. */
    _Exit(sf_heap_guard(&heap, serve, &worker) ? 0 : 2);
}
