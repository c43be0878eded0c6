#version 450
// 64-bit atomics, and global memory through a buffer address.
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 64) in;
layout(buffer_reference, buffer_reference_align = 16) buffer Node { uvec4 payload; uint64_t stamp; uint visits; };
layout(set = 0, binding = 0) buffer Totals { uint64_t sum; int64_t least[2]; Node nodes[]; };
shared uint64_t newest;

void main()
{
    Node node = nodes[gl_GlobalInvocationID.x];
    uint64_t stamp = atomicCompSwap(node.stamp, 0ul, atomicAdd(sum, uint64_t(node.payload.x) << 20));
    atomicMin(least[gl_LocalInvocationIndex & 1u], int64_t(atomicExchange(newest, stamp)));
    node.payload.yzw += atomicAdd(node.visits, 1u);
}
