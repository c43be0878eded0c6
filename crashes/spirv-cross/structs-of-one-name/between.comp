#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

struct _5
{
    uint _m0;
    uint _m1;
};

struct _
{
    _5 _m0;
};

struct _7
{
    uint _m0;
    uint _m1;
};

void main()
{
    _ _12 = _(_7(0u, 0u));
    _12._m0._m1 = 0u;
}

