#version 450
// Separate images and samplers, and each way to sample or query one.
layout(set = 0, binding = 0) uniform texture2D pages[4];
layout(set = 0, binding = 1) uniform sampler filtering;
layout(set = 0, binding = 2) uniform samplerCube sky;
layout(set = 0, binding = 3) uniform sampler3D volume;
layout(push_constant) uniform Choice { int page; float bias; } choice;
layout(location = 0) in vec4 coordinate;
layout(location = 0) out vec4 colour;
layout(location = 1) out ivec2 size;
#define PAGE sampler2D(pages[choice.page], filtering)

void main()
{
    colour = textureProj(PAGE, coordinate.xyz, choice.bias) + textureGather(PAGE, coordinate.xy, 2);
    colour += textureLodOffset(PAGE, coordinate.zw, textureQueryLod(PAGE, coordinate.zw).x, ivec2(1, -2));
    if (coordinate.w > 0.5)
        colour *= texture(sky, coordinate.xyz);
    colour -= textureGrad(volume, coordinate.xyz, dFdx(coordinate.xyz), dFdyFine(coordinate.xyz));
    colour.a = fwidth(coordinate.w);
    size = textureSize(PAGE, 1) * textureQueryLevels(sky);
}
