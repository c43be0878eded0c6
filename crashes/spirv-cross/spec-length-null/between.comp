#version 450
#if defined(GL_AMD_gpu_shader_half_float)
#extension GL_AMD_gpu_shader_half_float : require
#elif defined(GL_EXT_shader_explicit_arithmetic_types_float16)
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#else
#error No extension available for FP16.
#endif
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_null_initializer : require
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

const uint _7 = (1u + 1u);

layout(set = 0, binding = 0, std430) buffer _10_12
{
    layout(offset = 46) float16_t _m0;
} _12;

void main()
{
    _12._m0 = ({ })[1];
}

