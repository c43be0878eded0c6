#version 320 es
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

void main()
{
    uint _9;
    if (0u == 2)
    {
        _9 = 0u;
    }
    switch (0u)
    {
        default:
        {
            _9 = 0u;
        }
        case 2u:
        {
            break;
        }
    }
}

