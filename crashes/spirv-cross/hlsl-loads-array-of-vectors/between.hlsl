RWByteAddressBuffer _11 : register(u0, space0);

void comp_main()
{
    uint3 _15[8];
    [unroll]
    for (int _0ident = 0; _0ident < 8; _0ident++)
    {
        [unroll]
        for (int _1ident = 0; _1ident < 8; _1ident++)
        {
            _15[_0ident][_1ident] = _11.Load3(_1ident * 16 + _0ident * 16 + 0);
        }
    }
}

[numthreads(1, 1, 1)]
void main()
{
    comp_main();
}
