#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

void _14(out uint _15)
{
    _15 = 0u;
}

void main()
{
    _14(0u);
    uint _9 = 0u;
    for (;;)
    {
        break;
    }
}

