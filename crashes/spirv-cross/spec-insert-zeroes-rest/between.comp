#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

const uvec2 _9 = uvec2(0u, 18u);

struct _11
{
    uvec4 _m0;
    uvec4 _m1;
    uint _m2;
    uvec4 _m3;
    uvec4 _m4;
    uvec2 _m5;
    uvec2 _m6;
    uint _m7;
    uint _m8;
    uint _m9;
    uint _m10;
    uint _m11;
    uvec4 _m12;
    uvec4 _m13;
    uvec2 _m14;
    uint _m15;
    uvec2 _m16;
    uvec2 _m17;
    uvec2 _m18;
};

layout(set = 0, binding = 0, std430) buffer _12_14
{
    _11 _m0;
} _14;

void main()
{
    _14._m0._m18 = _9;
}

