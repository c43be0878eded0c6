#version 450
// Input attachments, multisampling, interpolation functions and a storage image.
layout(input_attachment_index = 0, set = 0, binding = 0) uniform subpassInputMS previous;
layout(set = 0, binding = 1) uniform sampler2DMS history;
layout(set = 0, binding = 2, r32ui) uniform coherent uimage2D overdraw;
layout(location = 0) in vec2 motion;
layout(location = 0) out vec4 colour;

void main()
{
    vec2 moved = interpolateAtSample(motion, 1) + interpolateAtOffset(motion, gl_SamplePosition - 0.5);
    uint layers = imageAtomicAdd(overdraw, ivec2(gl_FragCoord.xy), 1u);
    colour = mix(subpassLoad(previous, gl_SampleID), texelFetch(history, ivec2(gl_FragCoord.xy + moved), gl_SampleID), 0.875);
    gl_SampleMask[0] = gl_SampleMaskIn[0] >> min(layers, 3u);
}
