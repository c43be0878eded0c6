#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(set = 0, binding = 0, std430) buffer _8_10
{
    layout(offset = 72) int _m0;
} _10;

void main()
{
    _10._m0 = int(abs(-3s));
}

