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

/* With no name, a run takes the first compute one, as the interpreter does, and a compilation the first of all. */
static const struct sf_spv_entry_point *pick_entry_point(const struct sf_vk_job *job, const struct sf_vk_shader *shader)
{
    const struct sf_launch *settings = job->settings;
    bool is_named = settings->entry_point && shader == &job->shader;

    sf_vec_for (entry_point, &shader->reflection.entry_points)
        if (is_named ? entry_point->model == settings->stage && strcmp(entry_point->name, settings->entry_point) == 0
                     : !job->launch || entry_point->model == SPV_EXECUTION_MODEL_GL_COMPUTE)
            return entry_point;
    return is_named ? NULL : shader->reflection.entry_points.data;
}

static const char *read_shader(const struct sf_vk_job *job, struct sf_vk_shader *shader)
{
    shader->module = sf_spv_module_read(job->arena, shader->binary);
    if (!shader->module)
        return "the program is not a SPIR-V module";
    shader->reflection = sf_spv_reflect(shader->module, job->settings);
    shader->entry_point = pick_entry_point(job, shader);
    if (!shader->entry_point)
        return shader->reflection.entry_points.count ? "the module has no such entry point"
                                                     : "the module has no entry point";
    if (job->launch)
        sf_vk_survey(job->arena, shader);
    shader->stage = sf_vk_stage_bit(shader->entry_point->model);
    if (!shader->stage)
        return sf_printf(job->arena, "pipelines are not built for %s shaders",
                         sf_spv_enumerant_name(SPV_KIND_EXECUTION_MODEL, shader->entry_point->model));
    return sf_vk_check_support(job, shader);
}

static const char *read_partner(struct sf_vk_job *job)
{
    const char *refusal = read_shader(job, &job->partner);

    if (!refusal &&
        (job->shader.stage | job->partner.stage) != (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT))
        return "a pair is one vertex shader and one fragment shader";
    return refusal;
}

static const char *build_pipeline(struct sf_vk_job *job)
{
    const VkShaderStageFlags graphics =
        VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT;
    const char *refusal = job->partner.binary.size ? read_partner(job) : NULL;

    if (!refusal)
        refusal = sf_vk_create_layout(job);
    if (refusal)
        return refusal;
    if (job->shader.entry_point->model == SPV_EXECUTION_MODEL_GL_COMPUTE)
        return sf_vk_create_compute_pipeline(job);
    return job->shader.stage & graphics ? sf_vk_create_graphics_pipeline(job) : sf_vk_create_ray_tracing_pipeline(job);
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

static struct sf_message describe(struct sf_vk_job *job, struct sf_message *request)
{
    struct sf_message reply = start_reply(request->arena, SF_ATTEMPT_WITHHELD, NULL);
    struct sf_device_info info = sf_vk_describe(job->arena, job->device);

    sf_message_put_info(&reply, &info);
    return reply;
}

static struct sf_message probe(struct sf_vk_job *job, struct sf_message *request)
{
    return start_reply(request->arena, SF_ATTEMPT_WITHHELD, sf_vk_probe(job));
}

static struct sf_message compile(struct sf_vk_job *job, struct sf_message *request)
{
    struct sf_launch *settings = SF_NEW(job->arena, struct sf_launch);

    job->partner.binary = sf_message_take_bytes(request);
    *settings = sf_message_take_launch(request);
    job->settings = settings;
    if (sf_vk_shows_nir(job->device))
        job->flags = VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;

    const char *refusal = read_shader(job, &job->shader), *no_kernel = refusal ? refusal : sf_vk_prepare_capture(job);
    struct sf_message reply = start_reply(job->arena, SF_ATTEMPT_WITHHELD, refusal ? refusal : build_pipeline(job));
    struct sf_pipeline_report report = sf_vk_report(job);

    report.no_kernel = no_kernel;
    if (job->pipeline && !no_kernel)
        sf_vk_capture(job, &report);
    sf_message_put_report(&reply, &report);
    return reply;
}

static struct sf_message address(struct sf_vk_job *job, struct sf_message *request)
{
    struct sf_message reply = start_reply(request->arena, SF_ATTEMPT_WITHHELD, NULL);

    sf_message_put_wide(&reply, sf_vk_address(job));
    return reply;
}

static const char *check_drawing(const struct sf_vk_job *job)
{
    const VkPhysicalDeviceFeatures *features = &job->device->support.features.features;
    bool is_vertex = job->shader.entry_point->model == SPV_EXECUTION_MODEL_VERTEX;

    if (!is_vertex && job->shader.entry_point->model != SPV_EXECUTION_MODEL_FRAGMENT)
        return SF_RUNS_THREE_STAGES;
    if (!job->device->has_graphics ||
        !(is_vertex ? features->vertexPipelineStoresAndAtomics : features->fragmentStoresAndAtomics))
        return "the device cannot write buffers from this stage";
    return job->launch->subgroup_size ? "a draw cannot choose its subgroups" : NULL;
}

static const char *harness_shader(struct sf_vk_job *job)
{
    enum spv_execution_model model = job->shader.entry_point->model;
    const char *refusal = model == SPV_EXECUTION_MODEL_GL_COMPUTE ? NULL : check_drawing(job);
    struct sf_bytes binary;

    if (!refusal)
        refusal = sf_vk_fit_harness(job, &binary);
    if (refusal)
        return refusal;
    job->shader = (struct sf_vk_shader){binary};
    if (model == SPV_EXECUTION_MODEL_FRAGMENT)
        job->partner.binary = sf_vk_quads_shader(job->arena);
    return read_shader(job, &job->shader);
}

static struct sf_message run(struct sf_vk_job *job, struct sf_message *request)
{
    uint32_t count = sf_message_take(request);
    struct sf_launch *launches = SF_NEW_ARRAY(job->arena, struct sf_launch, SF_MAX(count, 1));

    for (uint32_t i = 0; i < count; i++)
        launches[i] = sf_message_take_launch(request);
    job->launch = job->settings = launches;

    const char *refusal = read_shader(job, &job->shader);

    if (!refusal && (job->shader.entry_point->model != SPV_EXECUTION_MODEL_GL_COMPUTE || launches->subgroup_size))
        refusal = harness_shader(job);
    if (!refusal)
        refusal = build_pipeline(job);

    struct sf_message reply = start_reply(job->arena, SF_ATTEMPT_WITHHELD, refusal);

    for (uint32_t i = 0; i < count && !refusal; i++) {
        sf_vk_add_idle_samplers(job, &launches[i]);

        const char *obstacle = (job->harness ? sf_vk_execute_in_harness : sf_vk_execute)(job, &launches[i]);

        if (obstacle && strstr(obstacle, SF_VK_CALL_FAILED))
            return start_reply(job->arena, SF_ATTEMPT_WITHHELD, obstacle);
        sf_message_put_bytes(&reply, sf_bytes_of(obstacle ? obstacle : ""));
        sf_message_put_launch(&reply, &launches[i]);
    }
    return reply;
}

static struct sf_message answer(const struct sf_vk_device *device, struct sf_message *request)
{
    static struct sf_message (*const handlers[])(struct sf_vk_job *,
                                                 struct sf_message *) = {[SF_REQUEST_DESCRIBE] = describe,
                                                                         [SF_REQUEST_PROBE] = probe,
                                                                         [SF_REQUEST_RUN] = run,
                                                                         [SF_REQUEST_COMPILE] = compile,
                                                                         [SF_REQUEST_ADDRESS] = address};
    enum sf_device_request kind = sf_message_take(request);
    struct sf_vk_job job = {.arena = request->arena, .device = device, .shader.binary = sf_message_take_bytes(request)};
    struct sf_message reply = handlers[kind](&job, request);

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
