#version 450
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

void main()
{
    for (;;)
    {
        if (false)
        {
        }
        else
        {
            break;
        }
    }
    int _10 = _10;
    for (;;)
    {
        break;
    }
}

