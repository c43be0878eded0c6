#version 450

layout(set = 0, binding = 0) uniform utexture2D _15[1];

void main()
{
    utexture2D _26 = _15[0u];
}

