#version 450
layout(local_size_x_id = 0, local_size_y = 1, local_size_z = 1) in;

struct _12
{
    uint _m0[6];
    uint _m1;
    uint _m2;
    uint _m3;
    uvec4 _m4;
    uvec4 _m5;
    uint _m6;
    uvec4 _m7;
    uvec4 _m8;
    uint _m9;
};


layout(set = 0, binding = 0, std430) buffer _14_16
{
    _12 _m0[6];
} _16;

void main()
{
    _16._m0[gl_LocalInvocationIndex]._m1 = 0u;
}

