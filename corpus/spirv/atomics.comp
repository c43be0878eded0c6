#version 450
// Every integer atomic, on a buffer and on shared memory.
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) buffer Counters { uint sum, any_bits, all_bits, parity; int least, most; uint lock, last; uint values[4]; };
shared uint arrived;
shared int peak;

void main()
{
    uint value = values[gl_LocalInvocationIndex];
    if (gl_LocalInvocationIndex == 0u) {
        arrived = 0u;
        peak = 0;
    }
    barrier();
    atomicAdd(sum, value);
    atomicOr(any_bits, value);
    atomicAnd(all_bits, value);
    atomicXor(parity, value);
    atomicMin(least, int(value));
    atomicMax(peak, int(value));
    atomicAdd(arrived, 1u);
    barrier();
    if (gl_LocalInvocationIndex == 3u) {
        most = peak;
        atomicExchange(last, atomicCompSwap(lock, 0u, atomicCompSwap(arrived, 4u, 0u)));
    }
}
