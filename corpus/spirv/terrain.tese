#version 450
// Displaces a quad patch by a height map.
layout(quads, fractional_odd_spacing, cw) in;
layout(set = 0, binding = 0) uniform sampler2D heights;
layout(location = 0) in vec2 uv_in[];
layout(location = 1) patch in float roughness;
layout(location = 0) out vec2 uv;

void main()
{
    vec2 at = gl_TessCoord.xy;
    uv = mix(mix(uv_in[0], uv_in[1], at.x), mix(uv_in[3], uv_in[2], at.x), at.y);
    gl_Position = mix(mix(gl_in[0].gl_Position, gl_in[1].gl_Position, at.x), mix(gl_in[3].gl_Position, gl_in[2].gl_Position, at.x), at.y);
    gl_Position.y += textureLod(heights, uv, log2(roughness)).r;
}
