#version 450
// Turns each triangle into lines along its normals, on two layers.
layout(triangles, invocations = 2) in;
layout(line_strip, max_vertices = 6) out;
layout(set = 0, binding = 0) uniform Views { mat4 projections[2]; float reach; } views;
layout(location = 0) in vec3 normals[];
layout(location = 0) out vec3 colour;

void emit(vec4 position, vec3 tint)
{
    gl_Position = views.projections[gl_InvocationID] * position;
    gl_Layer = gl_InvocationID;
    colour = tint;
    EmitVertex();
}

void main()
{
    for (int i = 0; i < 3; i++) {
        if (all(equal(normals[i], vec3(0.0))))
            continue;
        emit(gl_in[i].gl_Position, vec3(1.0, 0.0, gl_PrimitiveIDIn & 1));
        emit(gl_in[i].gl_Position + vec4(normals[i] * views.reach, 0.0), abs(normals[i]));
        EndPrimitive();
    }
}
