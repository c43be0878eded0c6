#version 450
// Reductions and scans: whole, clustered, of uniform values, and under divergence.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
layout(local_size_x = 64) in;
layout(set = 0, binding = 0) buffer Data { uint common_value; uvec4 whole[64]; vec4 real[64]; dvec2 wide[64]; };

void main()
{
    uint self = gl_LocalInvocationIndex;
    uvec4 a = whole[self];
    vec4 b = real[self];
    whole[self] = uvec4(subgroupAdd(a.x), subgroupExclusiveMul(a.y), subgroupClusteredXor(a.z, 4), subgroupInclusiveAdd(common_value));
    if (subgroupOr(a.w == 3u) != (a.x > 9u))
        real[self] = vec4(subgroupMin(b.x), subgroupInclusiveAdd(b.y), subgroupClusteredMax(b.z, 16), subgroupExclusiveMin(common_value));
    wide[self] = dvec2(subgroupAdd(wide[self].x), subgroupExclusiveMax(wide[self].y));
}
