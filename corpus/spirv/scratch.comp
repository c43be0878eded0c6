#version 450
// A private array too large for registers, indexed at run time.
layout(local_size_x = 2) in;
layout(set = 0, binding = 0) buffer Data { uvec2 keys[2]; };

void main()
{
    uvec2 key = keys[gl_LocalInvocationIndex], table[96];
    for (uint i = 0u; i < 96u; i++)
        table[i] = key * i;
    table[key.x % 96u].y = 7u;
    keys[gl_LocalInvocationIndex] = table[key.y % 96u] + table[5];
}
