/* Vulkan's built-in variables: each one's type, and which stages read or write it. */
#include "core/spirv/rules/values.h"

enum {
    VERTEX = MODEL_VERTEX,
    CONTROL = MODEL_TESS_CONTROL,
    EVALUATION = MODEL_TESS_EVALUATION,
    TESSELLATION = MODELS_TESSELLATION,
    GEOMETRY = MODEL_GEOMETRY,
    FRAGMENT = MODEL_FRAGMENT,
    MESH = MODELS_MESH,
    TASK_MESH = MODELS_TASK | MODELS_MESH,
    TASK_MESH_NV = MODEL_TASK_NV | MODEL_MESH_NV,
    ALL = MODELS_ALL,
    NOT_COMPUTE = ALL & ~MODEL_COMPUTE,
    GROUPED = MODEL_COMPUTE | TASK_MESH,
    LATER_GEOMETRY = TESSELLATION | GEOMETRY,
    AFTER_VERTEX = LATER_GEOMETRY | FRAGMENT,
    PRE_RASTER = VERTEX | LATER_GEOMETRY | MESH,
    LAST_GEOMETRY = PRE_RASTER & ~CONTROL,
    RATE_SETTERS = VERTEX | GEOMETRY | MESH,
    KNOWN_HITS = MODEL_ANY_HIT | MODEL_CLOSEST_HIT,
    HITS = KNOWN_HITS | MODEL_INTERSECTION,
    TRACED = HITS | MODEL_MISS
};

enum built_in_flags {
    ARRAY = 1 << 0,         /* of the row's type */
    PER_VERTEX = 1 << 1,    /* some stages see an array with one for each vertex */
    PER_PRIMITIVE = 1 << 2, /* a mesh shader writes an array with one for each primitive */
    NOT_MEMBER = 1 << 3,
    PER_VIEW = 1 << 4, /* may have one more array level, with an element for each view */
    LENGTH_SHIFT = 5,
    LENGTH_2 = 2 << LENGTH_SHIFT,
    LENGTH_3 = 3 << LENGTH_SHIFT,
    LENGTH_4 = 4 << LENGTH_SHIFT
};

/* VUIDs are given by their numbers; 0 where there is none. */
struct built_in {
    enum spv_built_in value;
    uint64_t terms;
    uint32_t readers, writers;
    uint16_t stage_vuid, storage_vuid, type_vuid;
    uint16_t flags;
    uint16_t input_vuid, output_vuid; /* for a stage that has the built-in, but in the other direction */
};

#define B(name) SPV_BUILT_IN_##name
#define INTEGER (INT | SCALAR)
#define IVEC2 (INT | BITS_32 | LANES_2)
#define IVEC3 (INT | BITS_32 | LANES_3)
#define IVEC4 (INT | BITS_32 | LANES_4)

/* clang-format off */
static const struct built_in built_ins[] = {
    /* built-in                             type     input in            output in         VUIDs */
    {B(POSITION),                           VEC4,    LATER_GEOMETRY,     PRE_RASTER,       4318, 4320, 4321,
     PER_VERTEX, 4319},
    {B(POINT_SIZE),                         FLOAT32, LATER_GEOMETRY,     PRE_RASTER,       4314, 4316, 4317,
     PER_VERTEX, 4315},
    {B(CLIP_DISTANCE),                      FLOAT32, AFTER_VERTEX,       PRE_RASTER,       4187, 4190, 4191,
     PER_VERTEX | ARRAY, 4188, 4189},
    {B(CULL_DISTANCE),                      FLOAT32, AFTER_VERTEX,       PRE_RASTER,       4196, 4199, 4200,
     PER_VERTEX | ARRAY, 4197, 4198},
    {B(VERTEX_INDEX),                       INT32,   VERTEX,             0,                4398, 4399, 4400},
    {B(INSTANCE_INDEX),                     INT32,   VERTEX,             0,                4263, 4264, 4265},
    {B(BASE_INSTANCE),                      INT32,   VERTEX,             0,                4181, 4182, 4183},
    {B(BASE_VERTEX),                        INT32,   VERTEX,             0,                4184, 4185, 4186},
    {B(DRAW_INDEX),                         INT32,   VERTEX | TASK_MESH, 0,                4207, 4208, 4209},
    {B(DEVICE_INDEX),                       INT32,   ALL,                0,                0, 4205, 4206},
    {B(VIEW_INDEX),                         INT32,   NOT_COMPUTE,        0,                4401, 4402, 4403},
    {B(INVOCATION_ID),                      INT32,   CONTROL | GEOMETRY, 0,                4257, 4258, 4259},
    {B(PATCH_VERTICES),                     INT32,   TESSELLATION,       0,                4308, 4309, 4310},
    {B(TESS_COORD),                         VEC3,    EVALUATION,         0,                4387, 4388, 4389},
    {B(TESS_LEVEL_OUTER),                   FLOAT32, EVALUATION,         CONTROL,          4390, 0, 4393,
     ARRAY | LENGTH_4, 4391, 4392},
    {B(TESS_LEVEL_INNER),                   FLOAT32, EVALUATION,         CONTROL,          4394, 0, 4397,
     ARRAY | LENGTH_2, 4395, 4396},
    {B(PRIMITIVE_ID),                       INT32,   AFTER_VERTEX | HITS, GEOMETRY | MESH,  4330, 0, 4337,
     PER_PRIMITIVE, 4336, 4334},
    {B(LAYER),                              INT32,   FRAGMENT,           LAST_GEOMETRY,    4272, 0, 4276,
     PER_PRIMITIVE, 4274, 4275},
    {B(VIEWPORT_INDEX),                     INT32,   FRAGMENT,           LAST_GEOMETRY,    4404, 0, 4408,
     PER_PRIMITIVE, 4406, 4407},
    {B(PRIMITIVE_SHADING_RATE_KHR),         INT32,   0,                  RATE_SETTERS,     4484, 4485, 4486,
     PER_PRIMITIVE},
    {B(CULL_PRIMITIVE_EXT),                 BOOLEAN, 0,                  MODEL_MESH_EXT,   7034, 7035, 7036,
     PER_PRIMITIVE},
    {B(PRIMITIVE_POINT_INDICES_EXT),        INT32,   0,                  MODEL_MESH_EXT,   7041, 7043, 7044, ARRAY},
    {B(PRIMITIVE_LINE_INDICES_EXT),         IVEC2,   0,                  MODEL_MESH_EXT,   7047, 7049, 7050, ARRAY},
    {B(PRIMITIVE_TRIANGLE_INDICES_EXT),     IVEC3,   0,                  MODEL_MESH_EXT,   7053, 7055, 7056, ARRAY},

    {B(FRAG_COORD),                         VEC4,    FRAGMENT,           0,                4210, 4211, 4212},
    {B(FRAG_DEPTH),                         FLOAT32, 0,                  FRAGMENT,         4213, 4214, 4215},
    {B(FRAG_INVOCATION_COUNT_EXT),          INT32,   FRAGMENT,           0,                4217, 4218, 4219},
    {B(FRAG_SIZE_EXT),                      IVEC2,   FRAGMENT,           0,                4220, 4221, 4222},
    {B(FRAG_STENCIL_REF_EXT),               INTEGER, 0,                  FRAGMENT,         4223, 4224, 4225},
    {B(FRONT_FACING),                       BOOLEAN, FRAGMENT,           0,                4229, 4230, 4231},
    {B(FULLY_COVERED_EXT),                  BOOLEAN, FRAGMENT,           0,                4232, 4233, 4234},
    {B(HELPER_INVOCATION),                  BOOLEAN, FRAGMENT,           0,                4239, 4240, 4241},
    {B(POINT_COORD),                        VEC2,    FRAGMENT,           0,                4311, 4312, 4313},
    {B(SAMPLE_ID),                          INT32,   FRAGMENT,           0,                4354, 4355, 4356},
    {B(SAMPLE_MASK),                        INT32,   FRAGMENT,           FRAGMENT,         4357, 4358, 4359, ARRAY},
    {B(SAMPLE_POSITION),                    VEC2,    FRAGMENT,           0,                4360, 4361, 4362},
    {B(SHADING_RATE_KHR),                   INT32,   FRAGMENT,           0,                4490, 4491, 4492},
    {B(BARY_COORD_KHR),                     VEC3,    FRAGMENT,           0,                4154, 4155, 4156},
    {B(BARY_COORD_NO_PERSP_KHR),            VEC3,    FRAGMENT,           0,                4160, 4161, 4162},

    {B(GLOBAL_INVOCATION_ID),               IVEC3,   GROUPED,            0,                4236, 4237, 4238},
    {B(LOCAL_INVOCATION_ID),                IVEC3,   GROUPED,            0,                4281, 4282, 4283},
    {B(LOCAL_INVOCATION_INDEX),             INT32,   GROUPED,            0,                4284, 4285, 4286},
    {B(NUM_SUBGROUPS),                      INT32,   GROUPED,            0,                4293, 4294, 4295,
     NOT_MEMBER},
    {B(NUM_WORKGROUPS),                     IVEC3,   GROUPED,            0,                4296, 4297, 4298},
    {B(SUBGROUP_ID),                        INT32,   GROUPED,            0,                4367, 4368, 4369,
     NOT_MEMBER},
    {B(WORKGROUP_ID),                       IVEC3,   GROUPED,            0,                4422, 4423, 4424},
    {B(WORKGROUP_SIZE),                     IVEC3,   GROUPED,            0,                4425, 4426, 4427},
    {B(SUBGROUP_EQ_MASK),                   IVEC4,   ALL,                0,                0, 4370, 4371, NOT_MEMBER},
    {B(SUBGROUP_GE_MASK),                   IVEC4,   ALL,                0,                0, 4372, 4373, NOT_MEMBER},
    {B(SUBGROUP_GT_MASK),                   IVEC4,   ALL,                0,                0, 4374, 4375, NOT_MEMBER},
    {B(SUBGROUP_LE_MASK),                   IVEC4,   ALL,                0,                0, 4376, 4377, NOT_MEMBER},
    {B(SUBGROUP_LT_MASK),                   IVEC4,   ALL,                0,                0, 4378, 4379, NOT_MEMBER},
    {B(SUBGROUP_LOCAL_INVOCATION_ID),       INT32,   ALL,                0,                0, 4380, 4381, NOT_MEMBER},
    {B(SUBGROUP_SIZE),                      INT32,   ALL,                0,                0, 4382, 4383, NOT_MEMBER},
    {B(WARPS_PER_SMNV),                     INT32,   ALL,                0,                0, 4418, 4419},
    {B(SM_COUNT_NV),                        INT32,   ALL,                0,                0, 4363, 4364},
    {B(WARP_IDNV),                          INT32,   ALL,                0,                0, 4420, 4421},
    {B(SMIDNV),                             INT32,   ALL,                0,                0, 4365, 4366},
    {B(CORE_IDARM),                         INT32,   ALL,                0,                0, 0, 0},
    {B(CORE_COUNT_ARM),                     INT32,   ALL,                0,                0, 0, 0},
    {B(CORE_MAX_IDARM),                     INT32,   ALL,                0,                0, 0, 0},
    {B(WARP_IDARM),                         INT32,   ALL,                0,                0, 0, 0},
    {B(WARP_MAX_IDARM),                     INT32,   ALL,                0,                0, 0, 0},

    {B(LAUNCH_ID_KHR),                      IVEC3,   MODELS_RAY_TRACING, 0,                4266, 4267, 4268},
    {B(LAUNCH_SIZE_KHR),                    IVEC3,   MODELS_RAY_TRACING, 0,                4269, 4270, 4271},
    {B(WORLD_RAY_DIRECTION_KHR),            VEC3,    TRACED,             0,                4428, 4429, 4430},
    {B(WORLD_RAY_ORIGIN_KHR),               VEC3,    TRACED,             0,                4431, 4432, 4433},
    {B(RAY_TMAX_KHR),                       FLOAT32, TRACED,             0,                4348, 4349, 4350},
    {B(RAY_TMIN_KHR),                       FLOAT32, TRACED,             0,                4351, 4352, 4353},
    {B(INCOMING_RAY_FLAGS_KHR),             INT32,   TRACED,             0,                4248, 4249, 4250},
    {B(CULL_MASK_KHR),                      INT32,   TRACED,             0,                6735, 6736, 6737},
    {B(CURRENT_RAY_TIME_NV),                FLOAT32, TRACED,             0,                4942, 4943, 4944},
    {B(INSTANCE_CUSTOM_INDEX_KHR),          INT32,   HITS,               0,                4251, 4252, 4253},
    {B(INSTANCE_ID),                        INT32,   HITS,               0,                4254, 4255, 4256},
    {B(OBJECT_RAY_DIRECTION_KHR),           VEC3,    HITS,               0,                4299, 4300, 4301},
    {B(OBJECT_RAY_ORIGIN_KHR),              VEC3,    HITS,               0,                4302, 4303, 4304},
    {B(OBJECT_TO_WORLD_KHR),                MAT4X3,  HITS,               0,                4305, 4306, 4307},
    {B(WORLD_TO_OBJECT_KHR),                MAT4X3,  HITS,               0,                4434, 4435, 4436},
    {B(RAY_GEOMETRY_INDEX_KHR),             INT32,   HITS,               0,                4345, 4346, 4347},
    {B(HIT_KIND_KHR),                       INT32,   KNOWN_HITS,         0,                4242, 4243, 4244},
    {B(HIT_TNV),                            FLOAT32, KNOWN_HITS,         0,                4245, 4246, 4247},
    {B(HIT_TRIANGLE_VERTEX_POSITIONS_KHR),  VEC3,    KNOWN_HITS,         0,                8747, 8748, 8749,
     ARRAY | LENGTH_3},

    {B(BARY_COORD_NO_PERSP_AMD),            VEC2,    FRAGMENT,           0,                4157, 4158, 4159},
    /* Its extension gives this one two components, and Vulkan three. */
    {B(BARY_COORD_NO_PERSP_CENTROID_AMD),   VEC2 | LANES_3, FRAGMENT,    0,                4163, 4164, 4165},
    {B(BARY_COORD_NO_PERSP_SAMPLE_AMD),     VEC2,    FRAGMENT,           0,                4166, 4167, 4168},
    {B(BARY_COORD_SMOOTH_AMD),              VEC2,    FRAGMENT,           0,                4172, 4173, 4174},
    {B(BARY_COORD_SMOOTH_CENTROID_AMD),     VEC2,    FRAGMENT,           0,                4175, 4176, 4177},
    {B(BARY_COORD_SMOOTH_SAMPLE_AMD),       VEC2,    FRAGMENT,           0,                4178, 4179, 4180},
    {B(BARY_COORD_PULL_MODEL_AMD),          VEC3,    FRAGMENT,           0,                4169, 4170, 4171},
    {B(TASK_COUNT_NV),                      INT32,   0,                  MODEL_TASK_NV,    4384, 4385, 4386},
    {B(PRIMITIVE_COUNT_NV),                 INT32,   0,                  MODEL_MESH_NV,    4327, 4328, 4329},
    {B(PRIMITIVE_INDICES_NV),               INT32,   0,                  MODEL_MESH_NV,    4338, 4339, 4340, ARRAY},
    {B(MESH_VIEW_COUNT_NV),                 INT32,   TASK_MESH_NV,       0,                4287, 4288, 4289},
    {B(MESH_VIEW_INDICES_NV),               INT32,   TASK_MESH_NV,       0,                4290, 4291, 4292, ARRAY},
    {B(VIEWPORT_MASK_NV),                   INT32,   0,                  PRE_RASTER,       0, 0, 0,
     PER_PRIMITIVE | ARRAY},
    {B(SECONDARY_POSITION_NV),              VEC4,    LATER_GEOMETRY,     PRE_RASTER,       0, 0, 0, PER_VERTEX},
    {B(SECONDARY_VIEWPORT_MASK_NV),         INT32,   0,                  PRE_RASTER,       0, 0, 0, ARRAY},
    {B(POSITION_PER_VIEW_NV),               VEC4,    LATER_GEOMETRY,     PRE_RASTER,       0, 0, 0, PER_VERTEX | ARRAY},
    {B(VIEWPORT_MASK_PER_VIEW_NV),          INT32,   0,                  PRE_RASTER,       0, 0, 0,
     PER_PRIMITIVE | PER_VIEW | ARRAY},
    {B(CLIP_DISTANCE_PER_VIEW_NV),          FLOAT32, 0,                  MODEL_MESH_NV,    0, 0, 0,
     PER_VERTEX | PER_VIEW | ARRAY},
    {B(CULL_DISTANCE_PER_VIEW_NV),          FLOAT32, 0,                  MODEL_MESH_NV,    0, 0, 0,
     PER_VERTEX | PER_VIEW | ARRAY},
    {B(LAYER_PER_VIEW_NV),                  INT32,   0,                  MODEL_MESH_NV,    0, 0, 0,
     PER_PRIMITIVE | ARRAY},
    {B(HIT_MICRO_TRIANGLE_VERTEX_POSITIONS_NV), VEC3, KNOWN_HITS,        0,                0, 0, 0, ARRAY | LENGTH_3},
    {B(HIT_MICRO_TRIANGLE_VERTEX_BARYCENTRICS_NV), VEC2, KNOWN_HITS,     0,                0, 0, 0, ARRAY | LENGTH_3},
    {B(HIT_KIND_FRONT_FACING_MICRO_TRIANGLE_NV), INT32, MODELS_RAY_TRACING, 0,             0, 0, 0},
    {B(HIT_KIND_BACK_FACING_MICRO_TRIANGLE_NV), INT32, MODELS_RAY_TRACING, 0,              0, 0, 0},
    {B(CLUSTER_IDNV),                       INT32,   KNOWN_HITS,         0,                0, 0, 0},
    {B(HIT_IS_SPHERE_NV),                   BOOLEAN, KNOWN_HITS,         0,                0, 0, 0},
    {B(HIT_IS_LSSNV),                       BOOLEAN, KNOWN_HITS,         0,                0, 0, 0},
    {B(HIT_SPHERE_POSITION_NV),             VEC3,    KNOWN_HITS,         0,                0, 0, 0},
    {B(HIT_SPHERE_RADIUS_NV),               FLOAT32, KNOWN_HITS,         0,                0, 0, 0},
    {B(HIT_LSS_POSITIONS_NV),               VEC3,    KNOWN_HITS,         0,                0, 0, 0, ARRAY | LENGTH_2},
    {B(HIT_LSS_RADII_NV),                   FLOAT32, KNOWN_HITS,         0,                0, 0, 0, ARRAY | LENGTH_2},
    {B(TILE_OFFSET_QCOM),                   IVEC2,   FRAGMENT | GROUPED, 0,                0, 0, 0},
    {B(TILE_DIMENSION_QCOM),                IVEC3,   FRAGMENT | GROUPED, 0,                0, 0, 0},
    {B(TILE_APRON_SIZE_QCOM),               IVEC2,   FRAGMENT | GROUPED, 0,                0, 0, 0},
};

/* What a mesh shader writes for each primitive. Indices fix the topology; the rest are decorated PerPrimitiveEXT. */
static const struct mesh_output {
    enum spv_built_in value;
    uint16_t length_vuid, vuid;
    enum spv_execution_mode topology;
} mesh_outputs[] = {
    {B(PRIMITIVE_ID),                   10596, 7040},
    {B(LAYER),                          10593, 7039},
    {B(VIEWPORT_INDEX),                 10602, 7060},
    {B(PRIMITIVE_SHADING_RATE_KHR),     10599, 7059},
    {B(CULL_PRIMITIVE_EXT),             10589, 7038},
    {B(PRIMITIVE_POINT_INDICES_EXT),    7046,  7042, SPV_EXECUTION_MODE_OUTPUT_POINTS},
    {B(PRIMITIVE_LINE_INDICES_EXT),     7052,  7048, SPV_EXECUTION_MODE_OUTPUT_LINES_EXT},
    {B(PRIMITIVE_TRIANGLE_INDICES_EXT), 7058,  7054, SPV_EXECUTION_MODE_OUTPUT_TRIANGLES_EXT},
};
/* clang-format on */

/* NULL for the heaps, and for the few vendor built-ins that have no rules here. */
static const struct built_in *find_built_in(const struct decoration *decoration)
{
    for (size_t i = 0; i < SF_COUNT(built_ins); i++)
        if (built_ins[i].value == decoration->operands[0])
            return &built_ins[i];
    return NULL;
}

static const char *name_of_built_in(uint32_t value)
{
    return sf_spv_enumerant_name(SPV_KIND_BUILT_IN, value);
}

static const char *vuid_of(struct checker *checker, uint32_t value, uint32_t number)
{
    const char *name = name_of_built_in(value);

    return number ? sf_printf(checker->arena, "VUID-%s-%s-%05u", name, name, number) : NULL;
}

static bool has_type(const struct checker *checker, const struct built_in *built_in, const struct inst *type)
{
    uint64_t length;

    if (built_in->flags & ARRAY) {
        if (type->opcode != SPV_OP_TYPE_ARRAY || (built_in->flags >= LENGTH_2 && array_length(checker, type, &length) &&
                                                  length != (uint32_t)built_in->flags >> LENGTH_SHIFT))
            return false;
        type = type->element;
    }
    if ((built_in->flags & PER_VIEW) && type->opcode == SPV_OP_TYPE_ARRAY)
        type = type->element;
    return sf_spv_type_is(checker, type, built_in->terms);
}

static bool check_type(struct checker *checker, const struct decoration *decoration, const struct built_in *built_in)
{
    const struct inst *target = decoration->target;
    bool member = decoration->member != NOT_A_MEMBER;
    const struct inst *type = member                ? operand(checker, target, (uint32_t)decoration->member)
                              : is_variable(target) ? data_type_of(checker, target)
                                                    : target->type;
    bool mesh = has_capability(checker, SPV_CAPABILITY_MESH_SHADING_EXT) ||
                has_capability(checker, SPV_CAPABILITY_MESH_SHADING_NV);
    bool arrayed = !member && type->opcode == SPV_OP_TYPE_ARRAY &&
                   (built_in->flags & (mesh ? PER_VERTEX | PER_PRIMITIVE : PER_VERTEX));

    if (member && (built_in->flags & NOT_MEMBER))
        return report(checker, RULE_BUILT_IN_TARGET, decoration->inst, "%s must decorate a variable, not a member",
                      name_of_built_in(built_in->value));
    if (has_type(checker, built_in, type) || (arrayed && has_type(checker, built_in, type->element)))
        return true;
    return report_vuid(checker, RULE_BUILT_IN_TYPE, target, vuid_of(checker, built_in->value, built_in->type_vuid),
                       "%s is %s, but must be %s%s", name_of_built_in(built_in->value), sf_spv_describe(checker, type),
                       built_in->flags >= LENGTH_2
                           ? sf_printf(checker->arena, "an array of %u, each ", built_in->flags >> LENGTH_SHIFT)
                       : built_in->flags & ARRAY ? "an array whose element is "
                                                 : "",
                       sf_spv_expected(checker, built_in->terms));
}

static bool check_stages(struct checker *checker, const struct inst *global, const struct built_in *built_in,
                         uint32_t models)
{
    uint32_t strangers = models & ~(built_in->readers | built_in->writers);

    return !strangers ||
           report_vuid(checker, RULE_BUILT_IN_STAGE, global, vuid_of(checker, built_in->value, built_in->stage_vuid),
                       "%s is used in %s, but exists only in %s", name_of_built_in(built_in->value),
                       sf_spv_describe_models(checker, strangers),
                       sf_spv_describe_models(checker, built_in->readers | built_in->writers));
}

static bool check_direction(struct checker *checker, const struct inst *variable, const struct built_in *built_in,
                            uint32_t models)
{
    uint32_t storage_class = storage_class_of(variable->type);
    bool input = storage_class == SPV_STORAGE_CLASS_INPUT;
    uint32_t allowed = input ? built_in->readers : storage_class == SPV_STORAGE_CLASS_OUTPUT ? built_in->writers : 0;
    uint32_t vuid = !allowed ? built_in->storage_vuid : input ? built_in->input_vuid : built_in->output_vuid;

    if (allowed && !check_stages(checker, variable, built_in, models))
        return false;
    return (allowed && !(models & ~allowed)) ||
           report_vuid(checker, RULE_BUILT_IN_STORAGE_CLASS, variable, vuid_of(checker, built_in->value, vuid),
                       "%s cannot be in %s storage%s%s", name_of_built_in(built_in->value),
                       sf_spv_enumerant_name(SPV_KIND_STORAGE_CLASS, storage_class), allowed ? " in " : "",
                       allowed ? sf_spv_describe_models(checker, models & ~allowed) : "");
}

/* Only stages that see several vertices or primitives at once take the extra array. */
static bool check_arrayed(struct checker *checker, const struct inst *variable, const struct built_in *built_in,
                          uint32_t models)
{
    bool input = storage_class_of(variable->type) == SPV_STORAGE_CLASS_INPUT;
    uint32_t arrayed_models = !input                                                    ? CONTROL | MESH
                              : has_decoration(variable, SPV_DECORATION_PER_VERTEX_KHR) ? ALL
                                                                                        : LATER_GEOMETRY;

    return !(models & ~arrayed_models) || has_type(checker, built_in, data_type_of(checker, variable)) ||
           report_vuid(checker, RULE_BUILT_IN_TYPE, variable, vuid_of(checker, built_in->value, built_in->type_vuid),
                       "%s has an extra array level, which %s does not give it", name_of_built_in(built_in->value),
                       sf_spv_describe_models(checker, models & ~arrayed_models));
}

/* A variable's built-ins: its own, or those of the members of the block that it holds. */
struct built_in_walk {
    const struct inst *variable, *block;
    uint32_t next;
    const struct decorations *decorations; /* among which the current one was found */
    const struct built_in *built_in;
};

static struct built_in_walk walk_built_ins(const struct checker *checker, const struct inst *variable)
{
    const struct inst *block = data_type_of(checker, variable);

    for (uint32_t depth = 0; depth < 2 && is_array(block); depth++)
        block = block->element;
    return (struct built_in_walk){variable, is_struct(block) && (block->contents & HOLDS_BUILT_IN) ? block : NULL};
}

static bool next_built_in(struct built_in_walk *walk)
{
    /* Each built-in appears once in a block, so a longer one is broken already. */
    uint32_t members = walk->block ? SF_MIN(walk->block->count, SF_COUNT(built_ins)) : 0;

    while (walk->next <= members) {
        walk->decorations = walk->next ? &walk->block->members[walk->next - 1] : &walk->variable->decorations;
        walk->next++;

        const struct decoration *decoration = find_decoration(walk->decorations, SPV_DECORATION_BUILT_IN);

        walk->built_in = decoration && !decoration->target->broken ? find_built_in(decoration) : NULL;
        if (walk->built_in)
            return true;
    }
    return false;
}

static bool keeps_depth(const struct checker *checker, const struct entry_point *entry_point)
{
    (void)checker;
    return !sf_spv_find_mode(entry_point, SPV_EXECUTION_MODE_DEPTH_REPLACING);
}

static void check_conditions(struct checker *checker, const struct built_in_walk *walk, uint32_t models)
{
    const struct inst *variable = walk->variable;
    uint32_t value = walk->built_in->value;

    if (value == B(FRAG_DEPTH)) {
        for (const struct use *use = variable->uses; use; use = use->next)
            if (use->user->function && sf_spv_reached_from(checker, use->user, keeps_depth))
                report_vuid(checker, RULE_BUILT_IN_CONDITION, use->user, vuid_of(checker, value, 4216),
                            "uses FragDepth, but its entry point lacks the DepthReplacing mode");
    } else if ((value == B(LAYER) || value == B(VIEWPORT_INDEX)) && (models & (VERTEX | EVALUATION))) {
        if (!has_capability(checker, SPV_CAPABILITY_SHADER_VIEWPORT_INDEX_LAYER_EXT) &&
            !has_capability(checker,
                            value == B(LAYER) ? SPV_CAPABILITY_SHADER_LAYER : SPV_CAPABILITY_SHADER_VIEWPORT_INDEX))
            report_vuid(checker, RULE_BUILT_IN_CONDITION, variable,
                        vuid_of(checker, value, value == B(LAYER) ? 4273 : 4405),
                        "writing %s before the geometry stage needs a capability such as ShaderViewportIndexLayerEXT",
                        name_of_built_in(value));
    } else if (value == B(TESS_LEVEL_OUTER) || value == B(TESS_LEVEL_INNER)) {
        if (!has_decoration(variable, SPV_DECORATION_PATCH) &&
            !find_decoration(walk->decorations, SPV_DECORATION_PATCH))
            report_vuid(checker, RULE_BUILT_IN_CONDITION, variable, STANDALONE("TessLevelInner-10880"),
                        "%s must also be decorated Patch", name_of_built_in(value));
    } else if (value == B(PRIMITIVE_ID) && (models & FRAGMENT)) {
        if (!has_capability(checker, SPV_CAPABILITY_GEOMETRY) &&
            !has_capability(checker, SPV_CAPABILITY_TESSELLATION) &&
            !has_capability(checker, SPV_CAPABILITY_MESH_SHADING_EXT) &&
            !has_capability(checker, SPV_CAPABILITY_MESH_SHADING_NV))
            report_vuid(checker, RULE_BUILT_IN_CONDITION, variable, "VUID-PrimitiveId-Fragment-04333",
                        "a fragment shader reads PrimitiveId only with a geometry, tessellation or mesh capability");
    }
}

static void check_variable(struct checker *checker, const struct inst *variable)
{
    struct built_in_walk walk = walk_built_ins(checker, variable);
    uint32_t models =
        walk.block || has_decoration(variable, SPV_DECORATION_BUILT_IN) ? sf_spv_models_using(variable) : 0;

    while (next_built_in(&walk) && check_direction(checker, variable, walk.built_in, models) &&
           (walk.decorations != &variable->decorations || check_arrayed(checker, variable, walk.built_in, models)))
        check_conditions(checker, &walk, models);
}

static void check_mesh_output(struct checker *checker, const struct entry_point *entry_point,
                              const struct built_in_walk *walk, const struct mesh_output *output)
{
    const struct inst *variable = walk->variable, *type = data_type_of(checker, variable);
    const struct inst *limit = sf_spv_find_mode(entry_point, SPV_EXECUTION_MODE_OUTPUT_PRIMITIVES_EXT);
    const char *name = name_of_built_in(output->value);
    uint64_t length;

    if (output->topology && !sf_spv_find_mode(entry_point, output->topology))
        report_vuid(checker, RULE_BUILT_IN_MESH_OUTPUT, variable, vuid_of(checker, output->value, output->vuid),
                    "%s needs the %s mode", name, sf_spv_enumerant_name(SPV_KIND_EXECUTION_MODE, output->topology));
    if (!output->topology && !find_decoration(walk->decorations, SPV_DECORATION_PER_PRIMITIVE_EXT) &&
        !has_decoration(variable, SPV_DECORATION_PER_PRIMITIVE_EXT))
        report_vuid(checker, RULE_BUILT_IN_MESH_OUTPUT, variable, vuid_of(checker, output->value, output->vuid),
                    "a mesh shader's %s must be decorated PerPrimitiveEXT", name);
    if (limit && array_length(checker, type, &length) && length != literal(limit, 2))
        report_vuid(checker, RULE_BUILT_IN_MESH_OUTPUT, variable,
                    vuid_of(checker, output->value, output->length_vuid + (walk->block && !output->topology)),
                    "has room for %u of %s, but OutputPrimitivesEXT is %u", (uint32_t)length, name, literal(limit, 2));
}

static void check_mesh_interface(struct checker *checker, const struct entry_point *entry_point)
{
    for (uint32_t i = 0; i < entry_point->interface_count; i++) {
        const struct inst *variable = def(checker, entry_point->interface[i]);

        if (!is_variable(variable) || storage_class_of(variable->type) != SPV_STORAGE_CLASS_OUTPUT)
            continue;
        for (struct built_in_walk walk = walk_built_ins(checker, variable); next_built_in(&walk);)
            for (size_t k = 0; k < SF_COUNT(mesh_outputs); k++)
                if (mesh_outputs[k].value == walk.built_in->value)
                    check_mesh_output(checker, entry_point, &walk, &mesh_outputs[k]);
    }
}

static void check_heap(struct checker *checker, const struct decoration *decoration)
{
    uint32_t value = decoration->operands[0];

    if (decoration->member != NOT_A_MEMBER)
        report(checker, RULE_BUILT_IN_TARGET, decoration->inst, "%s must decorate a variable, not a member",
               name_of_built_in(value));
    else if (storage_class_of(decoration->target->type) != SPV_STORAGE_CLASS_UNIFORM_CONSTANT)
        report_vuid(checker, RULE_BUILT_IN_STORAGE_CLASS, decoration->target,
                    vuid_of(checker, value, value == B(SAMPLER_HEAP_EXT) ? 11239 : 11241),
                    "%s must be in UniformConstant storage", name_of_built_in(value));
}

static void check_decoration(struct checker *checker, const struct decoration *decoration)
{
    const struct built_in *built_in = find_built_in(decoration);
    const struct inst *target = decoration->target;
    uint32_t value = decoration->operands[0];

    if (value == B(VERTEX_ID))
        report(checker, RULE_BUILT_IN_TARGET, decoration->inst, "Vulkan has VertexIndex in place of VertexId");
    else if (value == B(SAMPLER_HEAP_EXT) || value == B(RESOURCE_HEAP_EXT))
        check_heap(checker, decoration);
    else if (value == B(WORKGROUP_SIZE) && !is_constant(target))
        report_vuid(checker, RULE_BUILT_IN_TARGET, decoration->inst, vuid_of(checker, value, built_in->storage_vuid),
                    "WorkgroupSize must decorate a constant");
    else if (!built_in)
        sf_spv_unsupported(checker, decoration->inst, name_of_built_in(value));
    else if (check_type(checker, decoration, built_in) && is_constant(target))
        check_stages(checker, target, built_in, sf_spv_models_using(target));
    else if (is_variable(target) && target->function)
        check_variable(checker, target);
}

void sf_spv_check_built_ins(struct checker *checker)
{
    if (!checker->vulkan)
        return;
    sf_vec_for (decoration, &checker->decorations)
        if ((*decoration)->kind == SPV_DECORATION_BUILT_IN && !(*decoration)->target->broken &&
            !(*decoration)->inst->broken)
            check_decoration(checker, *decoration);
    sf_vec_for (variable, &checker->global_variables)
        if (!(*variable)->broken)
            check_variable(checker, *variable);
    sf_vec_for (entry_point, &checker->entry_points)
        if (entry_point->model == MODEL_MESH_EXT)
            check_mesh_interface(checker, entry_point);
}
