#version 450
// More live scalar and vector values than there are registers. The large workgroup lowers the budget.
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1024) in;
layout(set = 0, binding = 0) readonly buffer Uniforms { uint rounds; uvec4 scalars[30]; };
layout(set = 0, binding = 1) volatile buffer Lanes { uvec4 lanes[]; };

void main()
{
    uint self = gl_LocalInvocationIndex * 34u;
    uvec4 vector[34], scalar[30];
    [[unroll]] for (uint i = 0u; i < 34u; i++)
        vector[i] = lanes[self + i];
    [[unroll]] for (uint i = 0u; i < 30u; i++)
        scalar[i] = scalars[i] + rounds;
    [[dont_unroll]] for (uint round = 0u; round < (rounds & 1u); round++) {
        [[unroll]] for (uint i = 0u; i < 30u; i++)
            scalar[i] += round;
    }
    [[unroll]] for (uint i = 0u; i < 34u; i++)
        lanes[self + i] = vector[33u - i] ^ scalar[i % 30u];
}
