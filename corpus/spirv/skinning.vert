#version 450
// Matrix arrays, a counted loop and a struct of outputs.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in uvec4 joints;
layout(location = 3) in vec4 weights;
layout(set = 0, binding = 0) uniform Camera { mat4 view_projection; layout(row_major) mat4x3 model; } camera;
layout(set = 1, binding = 0) readonly buffer Bones { mat4 bones[]; };
struct Surface { vec3 position; vec3 normal; };
layout(location = 0) out Surface surface;

void main()
{
    mat4 skin = mat4(0.0);
    for (int i = 0; i < 4; i++)
        skin += bones[joints[i]] * weights[i];
    surface.position = camera.model * (skin * vec4(position, 1.0));
    surface.normal = normalize(transpose(inverse(mat3(skin))) * normal);
    gl_Position = camera.view_projection * vec4(surface.position, 1.0);
}
