#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

shared int _5;

void _10(int _11)
{
}

void main()
{
    _10(&_5);
}

