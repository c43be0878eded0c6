#version 310 es
#extension GL_EXT_geometry_shader : require
layout(triangles) in;
layout(max_vertices = 0, triangle_strip) out;

uint _7;

void main()
{
    _7 = gl_InvocationID;
}

