#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

const bvec3 _6 = (!bvec3(false));

void main()
{
}

