#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(set = 1, binding = 33, r32ui) uniform readonly writeonly uimage2D _6;

void _14(writeonly uimage2D _15)
{
    imageStore(_15, ivec2(uvec2(0u)), uvec4(0u));
}

void main()
{
    _14(_6);
}

