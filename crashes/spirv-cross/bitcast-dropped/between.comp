#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

struct _11
{
    uint _m0;
    dvec2 _m1;
    uint _m2;
    dvec2 _m3;
    double _m4;
    uvec2 _m5;
};

layout(set = 0, binding = 0, std430) buffer _12_14
{
    _11 _m0;
} _14;

void main()
{
    _14._m0._m5 = uvec2((0.0lf).y, 0u);
}

