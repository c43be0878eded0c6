#version 450
// Votes, ballots, broadcasts and shuffles.
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
layout(local_size_x = 128) in;
layout(set = 0, binding = 0) buffer Data { uint leader; uvec4 values[]; };

void main()
{
    uvec4 a = values[gl_LocalInvocationIndex], odd = subgroupBallot((a.x & 1u) != 0u);
    if (subgroupElect())
        leader = gl_SubgroupID + subgroupBallotFindMSB(odd);
    a.x = subgroupBallotExclusiveBitCount(odd) + subgroupBroadcast(a.y, 5) + (odd & gl_SubgroupLtMask).y;
    a.y = subgroupShuffle(a.z, a.w) ^ subgroupShuffleXor(a.z, 3u) ^ subgroupShuffleUp(a.w, 1u);
    while (!subgroupAllEqual(a.z) && subgroupAny(a.w > gl_SubgroupInvocationID))
        a.zw = uvec2(subgroupBroadcastFirst(a.z), a.w >> 1);
    values[gl_LocalInvocationIndex] = a;
}
