#version 450
// Quad operations and helper invocations.
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) in vec2 value;
layout(location = 0) out vec4 colour;

void main()
{
    if (value.x < 0.0)
        demote;
    colour = vec4(subgroupQuadSwapHorizontal(value.x), subgroupQuadSwapDiagonal(value.y),
                  subgroupQuadBroadcast(value.x, 2), helperInvocationEXT() ? 0.0 : dFdxCoarse(value.y));
}
