#version 320 es
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

void main()
{
    int _10 = packUnorm2x16(vec2(0.0));
}

