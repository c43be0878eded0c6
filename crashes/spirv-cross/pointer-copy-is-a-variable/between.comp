#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(set = 0, binding = 0, std430) buffer _10_12
{
    layout(offset = 20) uint _m0;
} _12;

void main()
{
    uint _27;
    _27 = 0u;
    uint _15;
    for (;;)
    {
        _12._m0 *= 3u;
        uint _22 = _15;
        _15 = _22 + 1u;
        if (int(_22) <= int(0u))
        {
            continue;
        }
        else
        {
            break;
        }
    }
}

