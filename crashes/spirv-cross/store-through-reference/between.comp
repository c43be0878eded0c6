#version 450
#extension GL_EXT_buffer_reference2 : require
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(buffer_reference) buffer _6;

layout(buffer_reference, buffer_reference_align = 4, std140) buffer _6
{
    layout(offset = 48) uint _m0[1];
};

layout(set = 0, binding = 5, std140) uniform _8_10
{
    layout(offset = 8) _6 _m0;
} _10;

void main()
{
    _10._m0 = _6(uint[](0u));
}

