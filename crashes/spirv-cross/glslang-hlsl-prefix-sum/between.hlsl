RWByteAddressBuffer _9 : register(u0, space0);

void comp_main()
{
    _9.Store(0, WavePrefixSum(3u) + 3u);
}

[numthreads(1, 1, 1)]
void main()
{
    comp_main();
}
