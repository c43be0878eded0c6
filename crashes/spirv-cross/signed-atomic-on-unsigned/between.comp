#version 450
#if defined(GL_ARB_gpu_shader_int64)
#extension GL_ARB_gpu_shader_int64 : require
#else
#error No extension available for 64-bit integers.
#endif
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

struct _10
{
    uint _m0;
    uvec4 _m1;
    uint _m2;
    int64_t _m3;
    int64_t _m4;
    int64_t _m5;
    int64_t _m6;
    int64_t _m7;
    int64_t _m8;
    uint _m9;
    uint _m10;
    uint _m11;
    uint _m12;
    uint _m13;
};

layout(set = 0, binding = 0, std430) buffer _11_13
{
    _10 _m0;
} _13;

void main()
{
    uint _17 = atomicMax(_13._m0._m13, 0u);
}

