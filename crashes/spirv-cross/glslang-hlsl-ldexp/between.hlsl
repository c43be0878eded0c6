RWByteAddressBuffer _13 : register(u0, space0);

void comp_main()
{
    _13.Store2(296, asuint(ldexp(0.0f.xx, int2(uint2(0u, 0u)))));
}

[numthreads(1, 1, 1)]
void main()
{
    comp_main();
}
