#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

uint entry;

struct entry
{
    uint _m0;
};

void main()
{
}

