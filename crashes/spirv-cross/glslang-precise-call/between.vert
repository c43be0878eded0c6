#version 450
#if defined(GL_AMD_gpu_shader_half_float)
#extension GL_AMD_gpu_shader_half_float : require
#elif defined(GL_EXT_shader_explicit_arithmetic_types_float16)
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#else
#error No extension available for FP16.
#endif
#extension GL_EXT_shader_16bit_storage : require

struct _6
{
    float16_t _m0;
    float16_t _m1;
};

struct _7
{
    float _m0;
};

_7 _9;

_6 _26(_7 _27)
{
    return _6(float16_t(0.0), float16_t(0.0));
}

void main()
{
    vec2 _18 = vec2(0.0);
    _18.y = 0.0;
    _7 _17 = _9;
    _9 = _7(_18.y);
    precise float _25 = 0.0 + float(_26(_17)._m1);
}

