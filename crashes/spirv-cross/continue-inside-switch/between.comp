#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

struct _11
{
    uvec3 _m0;
    uint _m1;
};

layout(set = 0, binding = 0, std430) buffer _12_14
{
    _11 _m0;
} _14;

void main()
{
    uint _23;
    uint _17 = 1u;
    for (;;)
    {
        bool _19_ladder_break = false;
        do
        {
            _23 = _17;
            uint _24 = _23 + 1u;
            _17 = _24;
            if (int(_24) < int(64u))
            {
                continue;
            }
            else
            {
                _19_ladder_break = true;
                break;
            }
        } while(false);
        if (_19_ladder_break)
        {
            break;
        }
        break;
    }
    _14._m0._m1 = _23;
}

