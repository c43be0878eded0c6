#version 450
// AMD's lane operations: writing one lane, swizzles and counting lower lanes.
#extension GL_AMD_shader_ballot : require
#extension GL_AMD_shader_trinary_minmax : require
#extension GL_ARB_gpu_shader_int64 : require
layout(local_size_x = 64) in;
layout(push_constant) uniform Choice { uint replacement, lane; };
layout(set = 0, binding = 0) buffer Data { uint64_t mask; uint values[]; };

void main()
{
    uint value = writeInvocationAMD(values[gl_LocalInvocationIndex], replacement, lane);
    values[gl_LocalInvocationIndex] = mid3(swizzleInvocationsAMD(value, uvec4(1, 0, 3, 3)), mbcntAMD(mask),
                                           swizzleInvocationsMaskedAMD(value, uvec3(31, 0, 4)));
}
