#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

struct _9
{
    uint _m0[2];
    uvec4 _m1;
    uvec4 _m2;
};

layout(set = 0, binding = 0, std430) buffer _13_15
{
    layout(offset = 16) uvec4 _m0;
} _15;

layout(set = 0, binding = 1, std140) buffer _16_18
{
    layout(row_major, offset = 16) _9 _m0;
} _18;

void main()
{
    uvec4 _24 = uvec4(0u);
    _24.z = _18._m0._m2.z;
    _15._m0 = _24;
}

