#version 450
// 16-bit integers, scalar and packed in pairs.
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) buffer Data { i16vec4 samples[4]; u16vec2 gains[4]; int sums[4]; };

void main()
{
    uint self = gl_LocalInvocationIndex;
    i16vec4 value = samples[self];
    u16vec2 gain = gains[self];
    value.xy = clamp(value.xy * i16vec2(gain.yx) + value.wz, i16vec2(-1000), i16vec2(1000));
    value.z = value.z > value.w ? value.z - value.w : abs(value.w) >> 3;
    gains[self] = min(gain << u16vec2(1, 2), gain + u16vec2(value.zx));
    samples[self] = value;
    sums[self] = int(value.y) * int(gain.y) + packInt2x16(value.wx);
}
