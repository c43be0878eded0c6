#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(set = 0, binding = 0, std430) buffer _12_14
{
    layout(offset = 16) uint _m0[1];
} _14;

void _27(out uint _28)
{
    _28 = 1u;
}

void main()
{
    uint _31;
    _27(_31);
    uint _17;
    for (; int(_17) < int(1u); )
    {
        _14._m0[_17] = 0u;
        _17 = 1u;
        continue;
    }
}

