static uint _7[2];

struct SPIRV_Cross_Output
{
    uint _7[2] : SV_Target0;
};

void frag_main()
{
}

SPIRV_Cross_Output main()
{
    frag_main();
    SPIRV_Cross_Output stage_output;
    stage_output._7 = _7;
    return stage_output;
}
