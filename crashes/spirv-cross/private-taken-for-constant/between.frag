#version 450

const int _6[1] = int[](0);

void main()
{
    _6 = _6;
}

