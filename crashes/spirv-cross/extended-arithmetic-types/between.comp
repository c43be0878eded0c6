#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

struct _5
{
    uint _m0;
    uint _m1;
};

void main()
{
    _5 _8;
    imulExtended(0u, 0u, _8._m1, _8._m0);
}

