#version 450
// Shared memory and barriers in a loop.
layout(local_size_x = 8) in;
layout(set = 0, binding = 0) buffer Values { uint total; uint values[]; };
shared uint partial[8];

void main()
{
    uint self = gl_LocalInvocationIndex;
    partial[self] = values[self];
    for (uint reach = 1u; reach < 8u; reach <<= 1) {
        barrier();
        uint earlier = self >= reach ? partial[self - reach] : 0u;
        barrier();
        partial[self] += earlier;
    }
    values[self] = partial[self];
    if (self == 7u)
        total = partial[7];
}
