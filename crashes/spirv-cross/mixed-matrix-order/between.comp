#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

struct _9
{
    uint _m0;
    uint _m1;
    uint _m2;
    uint _m3;
    float _m4;
    mat2 _m5;
    mat2 _m6;
    mat2 _m7;
};

layout(set = 0, binding = 0, std140) buffer _10_12
{
    layout(row_major) _9 _m0;
} _12;

layout(set = 0, binding = 1, std430) buffer _13_15
{
    layout(offset = 48) mat2 _m0;
} _15;

void main()
{
    _12._m0._m7 = _15._m0;
}

