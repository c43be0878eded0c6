#version 310 es
#extension GL_EXT_spirv_intrinsics : require
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

spirv_instruction (extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6019, 6018], id = 4450)
int spvSDot_int_uint_uint(uint arg0, uint arg1, spirv_literal uint packedFormat);

void main()
{
    int _8 = spvSDot_int_uint_uint(0u, 0u, 0);
}

