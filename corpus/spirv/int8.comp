#version 450
// 8-bit integers, which live in parts of registers.
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
#extension GL_EXT_shader_8bit_storage : require
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) buffer Data { u8vec4 pixels[4]; int8_t offsets[4]; uint words[4]; };

void main()
{
    uint self = gl_LocalInvocationIndex;
    u8vec4 pixel = pixels[self];
    int8_t offset = offsets[self];
    for (uint8_t i = uint8_t(0); i < (pixel.w & uint8_t(3)); i++)
        pixel.xyz = pixel.yzx * uint8_t(3) + i;
    pixel.w = offset < int8_t(0) ? uint8_t(-offset) : max(pixel.x, pixel.y) >> 2;
    pixels[self] = pixel;
    offsets[self] = offset >> 1 ^ int8_t(words[self] >> 16);
    words[self] = uint(pixel.z) << 24 | uint(int(offset)) & 0xffffu;
}
