#version 460
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(constant_id = 0) const uint _4 = 1u;

void main()
{
    uint _9[_4];
    _9 = _9;
}

