#version 450
// Dual-source blending, which GFX11 exports with a pseudo-instruction of its own.
layout(set = 0, binding = 0) uniform sampler2D glyphs;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in vec4 ink;
layout(location = 0, index = 0) out vec4 colour;
layout(location = 0, index = 1) out vec4 coverage;

void main()
{
    coverage = texture(glyphs, uv) * ink.a;
    colour = ink * coverage;
}
