struct _7
{
    float _m0;
    int _m1;
};

void frag_main()
{
    _7 _10;
    _10._m0 = frexp(0.0f, _10._m1);
}

void main()
{
    frag_main();
}
