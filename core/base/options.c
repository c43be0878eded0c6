#include "core/base/options.h"

#include <ctype.h>

#include "core/base/text.h"

#define V SF_VERSION

static const struct sf_target_env environments[] = {
    {"spv1.0", SF_API_UNIVERSAL, 0, V(1, 0), false},
    {"spv1.1", SF_API_UNIVERSAL, 0, V(1, 1), false},
    {"spv1.2", SF_API_UNIVERSAL, 0, V(1, 2), false},
    {"spv1.3", SF_API_UNIVERSAL, 0, V(1, 3), false},
    {"spv1.4", SF_API_UNIVERSAL, 0, V(1, 4), false},
    {"spv1.5", SF_API_UNIVERSAL, 0, V(1, 5), false},
    {"spv1.6", SF_API_UNIVERSAL, 0, V(1, 6), false},
    {"vulkan1.0", SF_API_VULKAN, V(1, 0), V(1, 0), false},
    {"vulkan1.1", SF_API_VULKAN, V(1, 1), V(1, 3), false},
    {"vulkan1.1spv1.4", SF_API_VULKAN, V(1, 1), V(1, 4), false},
    {"vulkan1.2", SF_API_VULKAN, V(1, 2), V(1, 5), false},
    {"vulkan1.3", SF_API_VULKAN, V(1, 3), V(1, 6), false},
    {"vulkan1.4", SF_API_VULKAN, V(1, 4), V(1, 6), false},
    {"opencl1.2", SF_API_OPENCL, V(1, 2), V(1, 0), false},
    {"opencl1.2embedded", SF_API_OPENCL, V(1, 2), V(1, 0), true},
    {"opencl2.0", SF_API_OPENCL, V(2, 0), V(1, 0), false},
    {"opencl2.0embedded", SF_API_OPENCL, V(2, 0), V(1, 0), true},
    {"opencl2.1", SF_API_OPENCL, V(2, 1), V(1, 0), false},
    {"opencl2.1embedded", SF_API_OPENCL, V(2, 1), V(1, 0), true},
    {"opencl2.2", SF_API_OPENCL, V(2, 2), V(1, 2), false},
    {"opencl2.2embedded", SF_API_OPENCL, V(2, 2), V(1, 2), true},
    {"opengl4.0", SF_API_OPENGL, V(4, 0), V(1, 0), false},
    {"opengl4.1", SF_API_OPENGL, V(4, 1), V(1, 0), false},
    {"opengl4.2", SF_API_OPENGL, V(4, 2), V(1, 0), false},
    {"opengl4.3", SF_API_OPENGL, V(4, 3), V(1, 0), false},
    {"opengl4.5", SF_API_OPENGL, V(4, 5), V(1, 0), false},
};

static const struct {
    const char *name;
    enum sf_option_flag flag;
} switches[] = {
    {"--relax-logical-pointer", SF_RELAX_LOGICAL_POINTER},
    {"--relax-block-layout", SF_RELAX_BLOCK_LAYOUT},
    {"--uniform-buffer-standard-layout", SF_UNIFORM_BUFFER_STANDARD_LAYOUT},
    {"--scalar-block-layout", SF_SCALAR_BLOCK_LAYOUT},
    {"--workgroup-scalar-block-layout", SF_WORKGROUP_SCALAR_BLOCK_LAYOUT},
    {"--skip-block-layout", SF_SKIP_BLOCK_LAYOUT},
    {"--relax-struct-store", SF_RELAX_STRUCT_STORE},
    {"--allow-localsizeid", SF_ALLOW_LOCALSIZEID},
    {"--allow-offset-texture-operand", SF_ALLOW_OFFSET_TEXTURE_OPERAND},
    {"--allow-vulkan-32-bit-bitwise", SF_ALLOW_VULKAN_32_BIT_BITWISE},
    {"--before-hlsl-legalization", SF_BEFORE_HLSL_LEGALIZATION},
};

static const struct {
    const char *name;
    uint32_t standard;
} limits[SF_LIMIT_COUNT] = {
    [SF_MAX_STRUCT_MEMBERS] = {"--max-struct-members", 16383},
    [SF_MAX_STRUCT_DEPTH] = {"--max-struct-depth", 255},
    [SF_MAX_LOCAL_VARIABLES] = {"--max-local-variables", 524287},
    [SF_MAX_GLOBAL_VARIABLES] = {"--max-global-variables", 65535},
    [SF_MAX_SWITCH_BRANCHES] = {"--max-switch-branches", 16383},
    [SF_MAX_FUNCTION_ARGS] = {"--max-function-args", 255},
    [SF_MAX_CONTROL_FLOW_NESTING_DEPTH] = {"--max-control-flow-nesting-depth", 1023},
    [SF_MAX_ACCESS_CHAIN_INDEXES] = {"--max-access-chain-indexes", 255},
    [SF_MAX_ID_BOUND] = {"--max-id-bound", 4194303},
};

static const struct {
    const char *name;
    enum sf_gfx gfx;
} generations[] = {{"6", SF_GFX6},     {"7", SF_GFX7},       {"8", SF_GFX8},   {"9", SF_GFX9},       {"10", SF_GFX10},
                   {"10.1", SF_GFX10}, {"10.3", SF_GFX10_3}, {"11", SF_GFX11}, {"11.5", SF_GFX11_5}, {"12", SF_GFX12}};

const struct sf_target_env *sf_target_env_find(const char *name)
{
    for (size_t i = 0; i < SF_COUNT(environments); i++)
        if (strcmp(environments[i].name, name) == 0)
            return &environments[i];
    return NULL;
}

enum sf_gfx sf_gfx_find(const char *name)
{
    char spelling[16] = {0};

    for (size_t i = 0; name[i] && i < sizeof spelling - 1; i++)
        spelling[i] = (char)(name[i] == '_' ? '.' : tolower((unsigned char)name[i]));
    for (size_t i = 0; i < SF_COUNT(generations); i++)
        if (strcmp(generations[i].name, sf_starts_with(spelling, "gfx") ? spelling + 3 : spelling) == 0)
            return generations[i].gfx;
    return SF_GFX_UNSET;
}

const char *sf_gfx_name(enum sf_gfx gfx)
{
    for (size_t i = 0; i < SF_COUNT(generations); i++)
        if (generations[i].gfx == gfx)
            return generations[i].name;
    return "unset";
}

struct sf_options sf_options_default(void)
{
    struct sf_options options = {.env = sf_target_env_find("spv1.6")};

    for (size_t i = 0; i < SF_LIMIT_COUNT; i++)
        options.limits[i] = limits[i].standard;
    return options;
}

static uint32_t switch_named(const char *name)
{
    for (size_t i = 0; i < SF_COUNT(switches); i++)
        if (strcmp(switches[i].name, name) == 0)
            return switches[i].flag;
    return 0;
}

static enum sf_limit limit_named(const char *name)
{
    enum sf_limit limit = 0;

    while (limit < SF_LIMIT_COUNT && strcmp(limits[limit].name, name) != 0)
        limit++;
    return limit;
}

enum sf_option_kind sf_option_kind_of(const char *name)
{
    if (switch_named(name))
        return SF_OPTION_SWITCH;
    if (limit_named(name) < SF_LIMIT_COUNT || strcmp(name, "--target-env") == 0 || strcmp(name, "--gfx") == 0 ||
        strcmp(name, "--wave") == 0)
        return SF_OPTION_WITH_VALUE;
    return SF_OPTION_UNKNOWN;
}

const char *sf_options_set(struct sf_options *options, const char *name, const char *value)
{
    enum sf_option_kind kind = sf_option_kind_of(name);
    uint64_t number;

    if (kind == SF_OPTION_UNKNOWN)
        return "a known option";
    if (kind == SF_OPTION_SWITCH) {
        options->flags |= switch_named(name);
    } else if (!value) {
        return "a value";
    } else if (strcmp(name, "--target-env") == 0) {
        if (!sf_target_env_find(value))
            return "spv1.0 to spv1.6, vulkan1.0 to vulkan1.4, vulkan1.1spv1.4, opencl1.2 to opencl2.2 (each also with "
                   "the suffix 'embedded'), or opengl4.0 to opengl4.5";
        options->env = sf_target_env_find(value);
        options->env_given = true;
    } else if (strcmp(name, "--gfx") == 0) {
        if (sf_gfx_find(value) == SF_GFX_UNSET)
            return "6, 7, 8, 9, 10, 10.3 or 11";
        options->gfx = sf_gfx_find(value);
    } else if (strcmp(name, "--wave") == 0) {
        if (!sf_parse_unsigned(value, &number) || (number != 32 && number != 64))
            return "32 or 64";
        options->wave = (unsigned)number;
    } else {
        if (!sf_parse_unsigned(value, &number) || number > UINT32_MAX)
            return "a whole number below 2^32";
        options->limits[limit_named(name)] = (uint32_t)number;
    }
    return NULL;
}

static void add_pair(struct sf_arena *arena, sf_string_vec *words, const char *name, const char *value)
{
    sf_vec_push(arena, words, name);
    sf_vec_push(arena, words, value);
}

void sf_options_to_words(struct sf_arena *arena, const struct sf_options *options, bool spirv_only,
                         sf_string_vec *words)
{
    add_pair(arena, words, "--target-env", options->env->name);
    for (size_t i = 0; i < SF_COUNT(switches); i++)
        if (options->flags & switches[i].flag)
            sf_vec_push(arena, words, switches[i].name);
    for (size_t i = 0; i < SF_LIMIT_COUNT; i++)
        if (options->limits[i] != limits[i].standard)
            add_pair(arena, words, limits[i].name, sf_printf(arena, "%u", options->limits[i]));
    if (!spirv_only && options->gfx != SF_GFX_UNSET)
        add_pair(arena, words, "--gfx", sf_gfx_name(options->gfx));
    if (!spirv_only && options->wave)
        add_pair(arena, words, "--wave", sf_printf(arena, "%u", options->wave));
}
