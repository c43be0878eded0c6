#include "tests/support/spirv_shapes.h"

#include "core/spirv/text.h"

/* Each shape fills in the body of an entry point, which is within an open block before and after. */
#define UNUSED __attribute__((unused))
#define SHAPE(name)                                                                      \
    static void name(struct sf_text *entries UNUSED, struct sf_text *annotations UNUSED, \
                     struct sf_text *globals UNUSED, struct sf_text *body UNUSED, uint32_t size)

SHAPE(straight_line)
{
    sf_text_add(body, "%v0 = OpCopyObject %uint %one\n");
    for (uint32_t i = 0; i < size; i++)
        sf_text_printf(body, "%%v%u = OpIAdd %%uint %%v%u %%one\n", i + 1, i);
}

SHAPE(chained_blocks)
{
    sf_text_add(body, "%first = OpCopyObject %uint %one\n");
    for (uint32_t i = 0; i < size; i++)
        sf_text_printf(body, "OpBranch %%b%u\n%%b%u = OpLabel\n%%v%u = OpIAdd %%uint %%first %%one\n", i, i, i);
}

SHAPE(nested_selections)
{
    for (uint32_t i = 0; i < size; i++)
        sf_text_printf(body, "OpSelectionMerge %%m%u None\nOpBranchConditional %%true %%t%u %%m%u\n%%t%u = OpLabel\n",
                       i, i, i, i);
    for (uint32_t i = size; i-- > 0;)
        sf_text_printf(body, "OpBranch %%m%u\n%%m%u = OpLabel\n", i, i);
}

SHAPE(nested_loops)
{
    for (uint32_t i = 0; i < size; i++)
        sf_text_printf(body,
                       "OpBranch %%h%u\n%%h%u = OpLabel\nOpLoopMerge %%m%u %%c%u None\n"
                       "OpBranchConditional %%true %%b%u %%m%u\n%%b%u = OpLabel\n"
                       "OpSelectionMerge %%s%u None\nOpBranchConditional %%true %%r%u %%s%u\n"
                       "%%r%u = OpLabel\nOpReturn\n%%s%u = OpLabel\n",
                       i, i, i, i, i, i, i, i, i, i, i, i);
    for (uint32_t i = size; i-- > 0;)
        sf_text_printf(body, "OpBranch %%c%u\n%%c%u = OpLabel\nOpBranch %%h%u\n%%m%u = OpLabel\n", i, i, i, i);
}

SHAPE(wide_switch)
{
    sf_text_add(body, "OpSelectionMerge %merge None\nOpSwitch %one %c0");
    for (uint32_t i = 1; i < size; i++)
        sf_text_printf(body, " %u %%c%u", i, i);
    for (uint32_t i = 0; i < size; i++)
        sf_text_printf(body, "\n%%c%u = OpLabel\nOpBranch %%merge", i);
    sf_text_add(body, "\n%merge = OpLabel\n%chosen = OpPhi %uint");
    for (uint32_t i = 0; i < size; i++)
        sf_text_printf(body, " %%one %%c%u", i);
    sf_text_add(body, "\n");
}

SHAPE(many_types)
{
    for (uint32_t i = 0; i < size; i++)
        sf_text_printf(globals,
                       "%%n%u = OpConstant %%uint %u\n%%a%u = OpTypeArray %%uint %%n%u\n"
                       "%%s%u = OpTypeStruct %%a%u %%uint\n%%f%u = OpTypeFunction %%s%u\n",
                       i, i + 1, i, i, i, i, i, i);
}

SHAPE(wide_block)
{
    sf_text_add(annotations,
                "OpDecorate %block Block\nOpDecorate %buffer DescriptorSet 0\nOpDecorate %buffer Binding 0\n");
    sf_text_add(globals, "%block = OpTypeStruct");
    for (uint32_t i = 0; i < size; i++) {
        sf_text_printf(annotations, "OpMemberDecorate %%block %u Offset %u\n", i, i * 4);
        sf_text_add(globals, " %uint");
    }
    sf_text_add(globals,
                "\n%pointer = OpTypePointer StorageBuffer %block\n%buffer = OpVariable %pointer StorageBuffer\n");
}

SHAPE(chained_calls)
{
    sf_text_add(body, "%call = OpFunctionCall %void %f0\n");
    for (uint32_t i = 0; i < size; i++) {
        sf_text_printf(body, "OpReturn\nOpFunctionEnd\n%%f%u = OpFunction %%void None %%function\n%%l%u = OpLabel\n", i,
                       i);
        if (i + 1 < size)
            sf_text_printf(body, "%%x%u = OpFunctionCall %%void %%f%u\n%%y%u = OpFunctionCall %%void %%f%u\n", i, i + 1,
                           i, i + 1);
    }
}

/* Each entry point calls one function, which calls as many functions that use a variable. */
SHAPE(shared_functions)
{
    sf_text_add(globals, "%pointer = OpTypePointer Private %uint\n%shared = OpVariable %pointer Private\n");
    for (uint32_t i = 0; i < size; i++)
        sf_text_printf(entries, "OpEntryPoint Vertex %%e%u \"e%u\" %%shared\n", i, i);
    sf_text_add(body, "OpReturn\nOpFunctionEnd\n%hub = OpFunction %void None %function\n%calls = OpLabel\n");
    for (uint32_t i = 0; i < size; i++)
        sf_text_printf(body, "%%x%u = OpFunctionCall %%void %%f%u\n", i, i);
    for (uint32_t i = 0; i < size; i++)
        sf_text_printf(
            body,
            "OpReturn\nOpFunctionEnd\n%%f%u = OpFunction %%void None %%function\n%%k%u = OpLabel\n"
            "OpStore %%shared %%one\nOpReturn\nOpFunctionEnd\n"
            "%%e%u = OpFunction %%void None %%function\n%%l%u = OpLabel\n%%y%u = OpFunctionCall %%void %%hub\n",
            i, i, i, i, i);
}

const struct spirv_shape spirv_shapes[] = {
    {"straight-line code", 60000, straight_line},
    {"chained blocks", 60000, chained_blocks},
    {"nested selections", 10000, nested_selections},
    {"nested loops", 5000, nested_loops},
    {"wide switch", 16000, wide_switch},
    {"many types", 15000, many_types},
    {"wide block", 16000, wide_block},
    {"chained calls", 10000, chained_calls},
    {"shared functions", 5000, shared_functions},
    {NULL},
};

struct sf_bytes spirv_shape_build(struct sf_arena *arena, const struct spirv_shape *shape, uint32_t size)
{
    struct sf_text text = {.arena = arena}, annotations = {.arena = arena}, globals = {.arena = arena},
                   body = {.arena = arena};

    sf_text_add(&text, "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"\n");
    shape->write(&text, &annotations, &globals, &body, size);
    sf_text_printf(&text, "OpExecutionMode %%main LocalSize 1 1 1\n%s", sf_text_string(&annotations));
    sf_text_printf(&text,
                   "%%void = OpTypeVoid\n%%function = OpTypeFunction %%void\n%%uint = OpTypeInt 32 0\n"
                   "%%bool = OpTypeBool\n%%one = OpConstant %%uint 1\n%%true = OpConstantTrue %%bool\n%s"
                   "%%main = OpFunction %%void None %%function\n%%entry = OpLabel\n%sOpReturn\nOpFunctionEnd\n",
                   sf_text_string(&globals), sf_text_string(&body));
    return sf_spv_assemble(arena, sf_text_bytes(&text), SF_VERSION(1, 6)).binary;
}

struct sf_options spirv_shape_options(void)
{
    struct sf_options options = sf_options_default();

    sf_options_set(&options, "--target-env", "vulkan1.3");
    options.limits[SF_MAX_CONTROL_FLOW_NESTING_DEPTH] = UINT32_MAX;
    return options;
}
