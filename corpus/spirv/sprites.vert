#version 450
// Push constants, a constant table, a switch, a texel buffer and clip distances.
layout(push_constant) uniform Frame { vec2 scale; float time; int anchor; } frame;
layout(set = 0, binding = 0) uniform samplerBuffer centres;
layout(location = 0) out vec2 uv;
layout(location = 1) flat out int sprite;
out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[1]; };
const vec2 corners[4] = vec2[](vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(1, 1));

void main()
{
    vec4 centre = texelFetch(centres, gl_InstanceIndex);
    vec2 corner = uv = corners[gl_VertexIndex & 3];
    switch (frame.anchor) {
    case 0: corner.x -= 0.5;
    case 1: corner.y -= 0.5; break;
    case 2: case 5: corner = corner.yx; break;
    default: break;
    }
    float angle = centre.w * frame.time;
    gl_Position = vec4(centre.xy + mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * corner * frame.scale, centre.z, 1);
    gl_ClipDistance[0] = centre.z - 0.25;
    sprite = gl_InstanceIndex;
}
