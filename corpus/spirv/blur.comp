#version 450
// Storage images and a storage texel buffer, in nested loops.
layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 0, binding = 0, rgba8) uniform readonly image2D source;
layout(set = 0, binding = 1, rgba16f) uniform writeonly image2DArray blurred;
layout(set = 0, binding = 2, r32i) uniform iimageBuffer histogram;

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, imageSize(source))))
        return;
    vec4 sum = vec4(0.0);
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            sum += imageLoad(source, at + ivec2(x, y)) * ldexp(0.25, -abs(x) - abs(y));
    imageStore(blurred, ivec3(at, gl_WorkGroupID.z), sum);
    imageAtomicMax(histogram, int(sum.g * 255.0), at.x);
}
