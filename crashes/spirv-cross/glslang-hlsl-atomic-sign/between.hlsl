RWByteAddressBuffer _9 : register(u0, space0);

void comp_main()
{
    int _13;
    _9.InterlockedMax(40, 0, _13);
}

[numthreads(1, 1, 1)]
void main()
{
    comp_main();
}
