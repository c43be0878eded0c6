#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(constant_id = 0) const bool _4 = false;

struct _5
{
    bool _m0;
};

const _5 _6 = _5(_4);

void main()
{
}

