#version 450
#if defined(GL_ARB_gpu_shader_int64)
#extension GL_ARB_gpu_shader_int64 : require
#else
#error No extension available for 64-bit integers.
#endif
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(set = 0, binding = 0, std430) buffer _7_9
{
    layout(offset = 160) i64vec3 _m0;
} _9;

void main()
{
    _9._m0 = sign(i64vec3(0l));
}

