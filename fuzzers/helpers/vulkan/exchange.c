/* The host's side of the buffer that harness.c gives a shader. */
#include "core/spirv/text.h"
#include "fuzzers/helpers/vulkan/worker.h"

static const char *put_inputs(const struct sf_vk_job *job, const struct sf_launch *launch, struct sf_buffer *exchange)
{
    sf_vec_for (slot, &job->harness->slots.buffers) {
        const struct sf_buffer *given = sf_launch_twin(launch, slot);

        if (slot->kind == SF_BUFFER_INPUT && (!given || given->size < slot->size))
            return sf_printf(job->arena, "the inputs have no %s", sf_buffer_name(job->arena, slot));
        if (slot->kind == SF_BUFFER_INPUT)
            memcpy(exchange->data + slot->address, given->data, slot->size);
        for (uint32_t row = 0; slot->set == SF_SLOT_EFFECT && row < job->harness->rows; row++)
            sf_buffer_put(exchange, (uint32_t)slot->address + row * sf_slot_row_size(SF_SLOT_EFFECT), 4, 1);
    }
    if (sf_launch_find(launch, SF_BUFFER_INPUT, SF_SLOT_BUILT_IN, SPV_BUILT_IN_HELPER_INVOCATION, 0))
        return "a draw cannot start with helper invocations";
    return NULL;
}

static const char *take_outputs(const struct sf_vk_job *job, struct sf_launch *launch, const struct sf_buffer *exchange)
{
    const struct sf_vk_harness *harness = job->harness;

    if (!harness->rows && sf_buffer_word(exchange, 0))
        return sf_printf(job->arena, "the device does not fill subgroups of %u in order", launch->subgroup_size);
    for (uint32_t row = 0; row < harness->rows; row++)
        if (sf_buffer_word(exchange, row) != 1)
            return "the device does not run each vertex or fragment just once";
    sf_vec_for (slot, &harness->slots.buffers) {
        struct sf_buffer output = {slot->kind, slot->set, slot->binding, 0, slot->size, exchange->data + slot->address};

        if (slot->kind == SF_BUFFER_OUTPUT)
            sf_vec_push(job->arena, &launch->buffers, output);
    }
    return NULL;
}

const char *sf_vk_execute_in_harness(const struct sf_vk_job *job, struct sf_launch *launch)
{
    struct sf_buffer exchange = {SF_BUFFER_STORAGE, 0, job->harness->binding, .size = job->harness->size,
                                 .data = sf_alloc(job->arena, job->harness->size, 1)};
    const char *refusal = put_inputs(job, launch, &exchange);

    if (refusal)
        return refusal;
    sf_vec_push(job->arena, &launch->buffers, exchange);
    refusal = sf_vk_execute(job, launch);
    launch->buffers.count--;
    return refusal ? refusal : take_outputs(job, launch, &exchange);
}

/* Two right triangles whose corners meet in the middle of the viewport. The scissor leaves a quad of each. */
struct sf_bytes sf_vk_quads_shader(struct sf_arena *arena)
{
    static const char text[] = "OpCapability Shader\n"
                               "OpMemoryModel Logical GLSL450\n"
                               "OpEntryPoint Vertex %main \"main\" %index %position\n"
                               "OpDecorate %index BuiltIn VertexIndex\n"
                               "OpDecorate %position BuiltIn Position\n"
                               "%void = OpTypeVoid\n"
                               "%signature = OpTypeFunction %void\n"
                               "%bool = OpTypeBool\n"
                               "%int = OpTypeInt 32 0\n"
                               "%float = OpTypeFloat 32\n"
                               "%vector = OpTypeVector %float 4\n"
                               "%input = OpTypePointer Input %int\n"
                               "%output = OpTypePointer Output %vector\n"
                               "%index = OpVariable %input Input\n"
                               "%position = OpVariable %output Output\n"
                               "%int_1 = OpConstant %int 1\n"
                               "%int_2 = OpConstant %int 2\n"
                               "%int_3 = OpConstant %int 3\n"
                               "%zero = OpConstant %float 0\n"
                               "%one = OpConstant %float 1\n"
                               "%ahead = OpConstant %float 0.5\n"
                               "%back = OpConstant %float -0.5\n"
                               "%main = OpFunction %void None %signature\n"
                               "%start = OpLabel\n"
                               "%vertex = OpLoad %int %index\n"
                               "%is_first = OpULessThan %bool %vertex %int_3\n"
                               "%side = OpSelect %float %is_first %back %ahead\n"
                               "%corner = OpUMod %int %vertex %int_3\n"
                               "%along_x = OpIEqual %bool %corner %int_1\n"
                               "%along_y = OpIEqual %bool %corner %int_2\n"
                               "%x = OpSelect %float %along_x %side %zero\n"
                               "%y = OpSelect %float %along_y %side %zero\n"
                               "%place = OpCompositeConstruct %vector %x %y %zero %one\n"
                               "OpStore %position %place\n"
                               "OpReturn\n"
                               "OpFunctionEnd\n";

    return sf_spv_assemble(arena, sf_bytes_of(text), SF_VERSION(1, 0)).binary;
}
