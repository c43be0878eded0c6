RWByteAddressBuffer _10 : register(u1, space0);

void comp_main()
{
    float3x4 _15 = asfloat(uint3x4(_10.Load4(32), _10.Load4(48), _10.Load4(64)));
}

[numthreads(1, 1, 1)]
void main()
{
    comp_main();
}
