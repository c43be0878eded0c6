#version 450
// Per-vertex and per-patch outputs, with a barrier between them.
layout(vertices = 4) out;
layout(push_constant) uniform Detail { vec3 eye; float factor; } detail;
layout(location = 0) in vec2 uv_in[];
layout(location = 0) out vec2 uv_out[];
layout(location = 1) patch out float roughness;

void main()
{
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    uv_out[gl_InvocationID] = uv_in[gl_InvocationID];
    barrier();
    vec3 middle = mix(gl_out[gl_InvocationID].gl_Position, gl_out[(gl_InvocationID + 1) % 4].gl_Position, 0.5).xyz;
    float level = clamp(detail.factor / distance(middle, detail.eye), 1.0, 64.0);
    gl_TessLevelOuter[gl_InvocationID] = level;
    if (gl_InvocationID == 0)
        gl_TessLevelInner[0] = gl_TessLevelInner[1] = roughness = level;
}
