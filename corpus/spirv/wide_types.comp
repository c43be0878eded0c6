#version 450
// 64-bit integers and doubles, and conversions between widths.
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 2) in;
layout(set = 0, binding = 0) buffer Data { uint64_t seed; i64vec2 whole[2]; dvec2 real[2]; float narrow[2]; };

void main()
{
    uint self = gl_LocalInvocationIndex;
    i64vec2 a = whole[self];
    dvec2 b = real[self];
    uint64_t mixed = (uint64_t(a.x) ^ seed >> 29) * 0x2545f4914f6cdd1dul;
    whole[self] = i64vec2(a.y < a.x ? a.y >> (mixed & 63ul) : -a.y, mixed << self);
    real[self] = dvec2(fma(b.x, 0.5lf, trunc(b.y)), min(b.x, double(int(a.y))) + double(narrow[self]));
    narrow[self] = float(b.y) + float(a.x & 0xffffl);
}
