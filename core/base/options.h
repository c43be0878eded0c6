/* The target that a program is judged for. Options are set by their command-line names everywhere (the command line,
 * the library, findings), so that there is one spelling to keep stable. */
#ifndef SF_BASE_OPTIONS_H
#define SF_BASE_OPTIONS_H

#include "core/base/vec.h"

#define SF_VERSION(major, minor) ((uint32_t)(major) << 16 | (uint32_t)(minor) << 8)

enum sf_api { SF_API_UNIVERSAL, SF_API_VULKAN, SF_API_OPENCL, SF_API_OPENGL };

struct sf_target_env {
    const char *name;
    enum sf_api api;
    uint32_t api_version;   /* SF_VERSION() */
    uint32_t spirv_version; /* the newest that it takes, as in a module's header */
    bool embedded;          /* OpenCL's embedded profile */
};

/* Ten times the generation, so that levels compare as numbers. */
enum sf_gfx {
    SF_GFX_UNSET = 0,
    SF_GFX6 = 60,
    SF_GFX7 = 70,
    SF_GFX8 = 80,
    SF_GFX9 = 90,
    SF_GFX10 = 100,
    SF_GFX10_3 = 103,
    SF_GFX11 = 110,
    SF_GFX11_5 = 115,
    SF_GFX12 = 120
};

enum sf_option_flag {
    SF_RELAX_LOGICAL_POINTER = 1 << 0,
    SF_RELAX_BLOCK_LAYOUT = 1 << 1,
    SF_UNIFORM_BUFFER_STANDARD_LAYOUT = 1 << 2,
    SF_SCALAR_BLOCK_LAYOUT = 1 << 3,
    SF_WORKGROUP_SCALAR_BLOCK_LAYOUT = 1 << 4,
    SF_SKIP_BLOCK_LAYOUT = 1 << 5,
    SF_RELAX_STRUCT_STORE = 1 << 6,
    SF_ALLOW_LOCALSIZEID = 1 << 7,
    SF_ALLOW_OFFSET_TEXTURE_OPERAND = 1 << 8,
    SF_ALLOW_VULKAN_32_BIT_BITWISE = 1 << 9,
    SF_BEFORE_HLSL_LEGALIZATION = 1 << 10
};

/* SPIR-V's universal limits. */
enum sf_limit {
    SF_MAX_STRUCT_MEMBERS,
    SF_MAX_STRUCT_DEPTH,
    SF_MAX_LOCAL_VARIABLES,
    SF_MAX_GLOBAL_VARIABLES,
    SF_MAX_SWITCH_BRANCHES,
    SF_MAX_FUNCTION_ARGS,
    SF_MAX_CONTROL_FLOW_NESTING_DEPTH,
    SF_MAX_ACCESS_CHAIN_INDEXES,
    SF_MAX_ID_BOUND,
    SF_LIMIT_COUNT
};

struct sf_options {
    const struct sf_target_env *env;
    bool env_given; /* by the user; otherwise a driver may bring Vulkan's rules */
    uint32_t flags;
    uint32_t limits[SF_LIMIT_COUNT];
    enum sf_gfx gfx;
    unsigned wave; /* 32 or 64; 0 when not given, which means a program's own header, or else 64 */
};

struct sf_options sf_options_default(void);

enum sf_option_kind { SF_OPTION_UNKNOWN, SF_OPTION_SWITCH, SF_OPTION_WITH_VALUE };

enum sf_option_kind sf_option_kind_of(const char *name);

/* NULL on success; otherwise what the option expects. */
const char *sf_options_set(struct sf_options *options, const char *name, const char *value);

/* Appends the command-line words that give these options. `spirv_only` leaves out those that spirv-val lacks. */
void sf_options_to_words(struct sf_arena *arena, const struct sf_options *options, bool spirv_only,
                         sf_string_vec *words);

/* NULL for an unknown name. */
const struct sf_target_env *sf_target_env_find(const char *name);

/* Takes "10.3", "gfx10.3" or "GFX10_3". SF_GFX_UNSET for anything else. */
enum sf_gfx sf_gfx_find(const char *name);

/* "10.3" */
const char *sf_gfx_name(enum sf_gfx gfx);

#endif
