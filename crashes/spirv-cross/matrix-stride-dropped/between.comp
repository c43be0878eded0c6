#version 320 es
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(set = 0, binding = 0, std430) buffer _8_10
{
    layout(offset = 48) mat2 _m0;
} _10;

void main()
{
    _10._m0 = mat2(vec2(0.0), vec2(0.0));
}

