#version 450
// Bit fields, carries, wide products, division and packing.
layout(local_size_x = 2) in;
layout(set = 0, binding = 0) readonly buffer Inputs { uvec4 inputs[2]; };
layout(set = 0, binding = 1) writeonly buffer Outputs { uvec4 outputs[2][4]; };

void main()
{
    uint self = gl_LocalInvocationID.x, carry, borrow, high, low;
    uvec4 a = inputs[self];
    ivec4 b = ivec4(a.wzyx);
    uint sum = uaddCarry(a.x, a.y, carry), difference = usubBorrow(a.z, a.w, borrow);
    umulExtended(a.x, a.w, high, low);
    outputs[self][0] = uvec4(sum, difference, carry + 2u * borrow, high ^ low);
    outputs[self][1] = uvec4(bitfieldExtract(b.x, 3, 9), bitfieldInsert(a.x, a.y, int(a.z & 15u), 8), bitfieldReverse(a.z), bitCount(a.w));
    outputs[self][2] = uvec4(findMSB(b.y), findLSB(a.x), a.y / (a.z | 1u), b.w / 7);
    outputs[self][3] = uvec4(a.x << (a.y & 31u) | a.x >> (-a.y & 31u), (a.y & 0xffu) << 16, packUnorm4x8(unpackUnorm4x8(a.z).wzyx), packHalf2x16(vec2(a.zw & 255u)));
}
