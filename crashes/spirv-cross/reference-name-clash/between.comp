#version 450
#extension GL_EXT_buffer_reference2 : require
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(buffer_reference) buffer tmp;

layout(buffer_reference, std430) buffer tmp
{
    layout(offset = 8) uint _m0;
};

layout(push_constant, std430) uniform tmp
{
    layout(offset = 8) uint _m0;
} _7;

void main()
{
}

