#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

void _9(float _10)
{
    mediump float _12 = 0.0 + mp_copy_10;
}

void main()
{
    _9(0.0);
}

