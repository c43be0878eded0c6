RWTexture2D<unorm float4> _8 : register(u0, space0);

uint2 spvImageSize(RWTexture2D<unorm float4> Tex, out uint Param)
{
    uint2 ret;
    Tex.GetDimensions(ret.x, ret.y);
    Param = 0u;
    return ret;
}

void comp_main()
{
    uint _15_dummy_parameter;
    int2 _15 = int2(spvImageSize(_8, _15_dummy_parameter));
}

[numthreads(1, 1, 1)]
void main()
{
    comp_main();
}
