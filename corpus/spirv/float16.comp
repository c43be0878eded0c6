#version 450
// Half floats: packed math, swizzles that select halves, and mixed precision.
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) buffer Data { f16vec4 halves[4]; f16vec2 weights[4]; float singles[4]; };

void main()
{
    uint self = gl_LocalInvocationIndex;
    f16vec4 value = halves[self];
    f16vec2 weight = weights[self];
    value.xy = fma(value.xy, weight.yx, -value.wz);
    value.zw = clamp(max(value.zw, weight) * 2.0hf, 0.0hf, 1.0hf);
    weights[self] = f16vec2(sqrt(abs(value.y)), value.x < weight.y ? floor(value.w) : float16_t(singles[self]));
    singles[self] = float(value.y) * float(weight.x) + singles[self];
    halves[self] = value;
}
