/* Ray tracing, ray queries, and the hit objects of invocation reordering. */
#include "core/spirv/rules/values.h"

static const struct family rays = STAGED_FAMILY(RAY);

enum { GENERATOR = MODEL_RAY_GENERATION, TRACERS = MODEL_RAY_GENERATION | MODEL_CLOSEST_HIT | MODEL_MISS };

#define SCENE OPAQUE(ACCELERATION_STRUCTURE_KHR)
#define SEARCH SCENE, INT32, INT32, INT32, INT32, INT32 /* flags, cull mask, table offset and stride, miss index */
#define PRIMITIVE SCENE, INT32, INT32, INT32, INT32     /* instance, primitive, geometry, hit kind */
#define RAY VEC3, FLOAT32, VEC3, FLOAT32                /* origin, minimum, direction, maximum */
#define HINT INT32, INT32                               /* and how many of its bits count */
#define PAYLOAD (IN(RAY_PAYLOADS) | VARIABLE)
#define RAY_QUERY (POINTER | OPAQUE(RAY_QUERY_KHR))
#define WHICH (INT32 | CONSTANT) /* the candidate or the committed intersection */
#define HIT_NV (POINTER | OPAQUE(HIT_OBJECT_NV))
#define HIT_EXT (POINTER | OPAQUE(HIT_OBJECT_EXT))
#define ATTRIBUTES_NV (IN(HIT_ATTRIBUTES_NV) | VARIABLE)
#define ATTRIBUTES_EXT (IN(HIT_ATTRIBUTES_EXT) | VARIABLE)
#define HANDLE (INT | BITS_32 | LANES_2)
#define TRIANGLE (ARRAY_OF(3) | VEC3)
#define SEGMENT (ARRAY_OF(2) | VEC3)
#define RADII (ARRAY_OF(2) | FLOAT32)

#define QUERY(name) SPV_OP_RAY_QUERY_##name
#define INTERSECTION(name) SPV_OP_RAY_QUERY_GET_INTERSECTION_##name
#define HIT(name) SPV_OP_HIT_OBJECT_##name

/* clang-format off */
#define BOTH(name, result, ...) \
    {HIT(name##_NV), result, {HIT_NV, __VA_ARGS__}, TRACERS}, {HIT(name##_EXT), result, {HIT_EXT, __VA_ARGS__}, TRACERS}

static const struct row rows[] = {
    {SPV_OP_TRACE_RAY_KHR,                                0,           {SEARCH, RAY, PAYLOAD}, TRACERS},
    {SPV_OP_TRACE_RAY_MOTION_NV,                          0,           {SEARCH, RAY, FLOAT32, PAYLOAD}, TRACERS},
    {SPV_OP_TRACE_NV,                                     0,           {SEARCH, RAY, INT32}, TRACERS},
    {SPV_OP_TRACE_MOTION_NV,                              0,           {SEARCH, RAY, FLOAT32, INT32}, TRACERS},
    {SPV_OP_EXECUTE_CALLABLE_KHR,                         0,
     {UINT32, IN(CALLABLE_DATA) | VARIABLE}, TRACERS | MODEL_CALLABLE},
    {SPV_OP_EXECUTE_CALLABLE_NV,                          0,           {INT32, INT32}, TRACERS | MODEL_CALLABLE},
    {SPV_OP_REPORT_INTERSECTION_KHR,                      BOOLEAN,     {FLOAT32, UINT32}, MODEL_INTERSECTION},
    {SPV_OP_IGNORE_INTERSECTION_NV,                       0,           {0}, MODEL_ANY_HIT},
    {SPV_OP_TERMINATE_RAY_NV,                             0,           {0}, MODEL_ANY_HIT},
    {SPV_OP_FETCH_MICRO_TRIANGLE_VERTEX_POSITION_NV,      VEC3,        {SCENE, INT32, INT32, INT32, HANDLE}},
    {SPV_OP_FETCH_MICRO_TRIANGLE_VERTEX_BARYCENTRIC_NV,   VEC2,        {SCENE, INT32, INT32, INT32, HANDLE}},

    {QUERY(INITIALIZE_KHR),                               0,           {RAY_QUERY, SCENE, INT32, INT32, RAY}},
    {QUERY(TERMINATE_KHR),                                0,           {RAY_QUERY}},
    {QUERY(CONFIRM_INTERSECTION_KHR),                     0,           {RAY_QUERY}},
    {QUERY(GENERATE_INTERSECTION_KHR),                    0,           {RAY_QUERY, FLOAT32}},
    {QUERY(PROCEED_KHR),                                  BOOLEAN,     {RAY_QUERY}},
    {INTERSECTION(CANDIDATE_AABB_OPAQUE_KHR),             BOOLEAN,     {RAY_QUERY}},
    {QUERY(GET_RAY_T_MIN_KHR),                            FLOAT32,     {RAY_QUERY}},
    {QUERY(GET_RAY_FLAGS_KHR),                            INT32,       {RAY_QUERY}},
    {QUERY(GET_WORLD_RAY_DIRECTION_KHR),                  VEC3,        {RAY_QUERY}},
    {QUERY(GET_WORLD_RAY_ORIGIN_KHR),                     VEC3,        {RAY_QUERY}},
    {INTERSECTION(TYPE_KHR),                              INT32,       {RAY_QUERY, WHICH}},
    {INTERSECTION(INSTANCE_CUSTOM_INDEX_KHR),             INT32,       {RAY_QUERY, WHICH}},
    {INTERSECTION(INSTANCE_ID_KHR),                       INT32,       {RAY_QUERY, WHICH}},
    {INTERSECTION(INSTANCE_SHADER_BINDING_TABLE_RECORD_OFFSET_KHR), INT32,       {RAY_QUERY, WHICH}},
    {INTERSECTION(GEOMETRY_INDEX_KHR),                    INT32,       {RAY_QUERY, WHICH}},
    {INTERSECTION(PRIMITIVE_INDEX_KHR),                   INT32,       {RAY_QUERY, WHICH}},
    {INTERSECTION(CLUSTER_ID_NV),                         INT32,       {RAY_QUERY, WHICH}},
    {INTERSECTION(TKHR),                                  FLOAT32,     {RAY_QUERY, WHICH}},
    {INTERSECTION(SPHERE_RADIUS_NV),                      FLOAT32,     {RAY_QUERY, WHICH}},
    {INTERSECTION(LSS_HIT_VALUE_NV),                      FLOAT32,     {RAY_QUERY, WHICH}},
    {INTERSECTION(BARYCENTRICS_KHR),                      VEC2,        {RAY_QUERY, WHICH}},
    {INTERSECTION(FRONT_FACE_KHR),                        BOOLEAN,     {RAY_QUERY, WHICH}},
    {QUERY(IS_SPHERE_HIT_NV),                             BOOLEAN,     {RAY_QUERY, WHICH}},
    {QUERY(IS_LSS_HIT_NV),                                BOOLEAN,     {RAY_QUERY, WHICH}},
    {INTERSECTION(OBJECT_RAY_DIRECTION_KHR),              VEC3,        {RAY_QUERY, WHICH}},
    {INTERSECTION(OBJECT_RAY_ORIGIN_KHR),                 VEC3,        {RAY_QUERY, WHICH}},
    {INTERSECTION(SPHERE_POSITION_NV),                    VEC3,        {RAY_QUERY, WHICH}},
    {INTERSECTION(OBJECT_TO_WORLD_KHR),                   MAT4X3,      {RAY_QUERY, WHICH}},
    {INTERSECTION(WORLD_TO_OBJECT_KHR),                   MAT4X3,      {RAY_QUERY, WHICH}},
    {INTERSECTION(TRIANGLE_VERTEX_POSITIONS_KHR),         TRIANGLE,    {RAY_QUERY, WHICH}},
    {INTERSECTION(LSS_POSITIONS_NV),                      SEGMENT,     {RAY_QUERY, WHICH}},
    {INTERSECTION(LSS_RADII_NV),                          RADII,       {RAY_QUERY, WHICH}},

    BOTH(GET_WORLD_TO_OBJECT,                   MAT4X3, 0),
    BOTH(GET_OBJECT_TO_WORLD,                   MAT4X3, 0),
    BOTH(GET_OBJECT_RAY_DIRECTION,              VEC3, 0),
    BOTH(GET_OBJECT_RAY_ORIGIN,                 VEC3, 0),
    BOTH(GET_WORLD_RAY_DIRECTION,               VEC3, 0),
    BOTH(GET_WORLD_RAY_ORIGIN,                  VEC3, 0),
    BOTH(GET_SHADER_RECORD_BUFFER_HANDLE,       HANDLE, 0),
    BOTH(GET_SHADER_BINDING_TABLE_RECORD_INDEX, INT32, 0),
    BOTH(GET_HIT_KIND,                          INT32, 0),
    BOTH(GET_PRIMITIVE_INDEX,                   INT32, 0),
    BOTH(GET_GEOMETRY_INDEX,                    INT32, 0),
    BOTH(GET_INSTANCE_ID,                       INT32, 0),
    BOTH(GET_INSTANCE_CUSTOM_INDEX,             INT32, 0),
    BOTH(GET_CURRENT_TIME,                      FLOAT32, 0),
    BOTH(GET_RAY_T_MAX,                         FLOAT32, 0),
    BOTH(GET_RAY_T_MIN,                         FLOAT32, 0),
    BOTH(IS_EMPTY,                              BOOLEAN, 0),
    BOTH(IS_HIT,                                BOOLEAN, 0),
    BOTH(IS_MISS,                               BOOLEAN, 0),
    BOTH(RECORD_EMPTY,                          0, 0),
    BOTH(EXECUTE_SHADER,                        0, PAYLOAD),
    BOTH(TRACE_RAY,                             0, SEARCH, RAY, PAYLOAD),
    BOTH(TRACE_RAY_MOTION,                      0, SEARCH, RAY, FLOAT32, PAYLOAD),

    {HIT(GET_ATTRIBUTES_NV),                              0,           {HIT_NV, ATTRIBUTES_NV}, TRACERS},
    {HIT(RECORD_HIT_NV),                                  0,
     {HIT_NV, PRIMITIVE, INT32, INT32, RAY, ATTRIBUTES_NV}, TRACERS},
    {HIT(RECORD_HIT_MOTION_NV),                           0,
     {HIT_NV, PRIMITIVE, INT32, INT32, RAY, FLOAT32, ATTRIBUTES_NV}, TRACERS},
    {HIT(RECORD_HIT_WITH_INDEX_NV),                       0,
     {HIT_NV, PRIMITIVE, INT32, RAY, ATTRIBUTES_NV}, TRACERS},
    {HIT(RECORD_HIT_WITH_INDEX_MOTION_NV),                0,
     {HIT_NV, PRIMITIVE, INT32, RAY, FLOAT32, ATTRIBUTES_NV}, TRACERS},
    {HIT(RECORD_MISS_NV),                                 0,           {HIT_NV, UINT32, RAY}, TRACERS},
    {HIT(RECORD_MISS_MOTION_NV),                          0,           {HIT_NV, UINT32, RAY, FLOAT32}, TRACERS},
    {HIT(GET_CLUSTER_ID_NV),                              INT32,       {HIT_NV}, TRACERS},
    {HIT(GET_SPHERE_POSITION_NV),                         VEC3,        {HIT_NV}, TRACERS},
    {HIT(GET_SPHERE_RADIUS_NV),                           FLOAT32,     {HIT_NV}, TRACERS},
    {HIT(GET_LSS_POSITIONS_NV),                           SEGMENT,     {HIT_NV}, TRACERS},
    {HIT(GET_LSS_RADII_NV),                               RADII,       {HIT_NV}, TRACERS},
    {HIT(IS_SPHERE_HIT_NV),                               BOOLEAN,     {HIT_NV}, TRACERS},
    {HIT(IS_LSS_HIT_NV),                                  BOOLEAN,     {HIT_NV}, TRACERS},

    {HIT(GET_ATTRIBUTES_EXT),                             0,           {HIT_EXT, ATTRIBUTES_EXT}, TRACERS},
    {HIT(RECORD_FROM_QUERY_EXT),                          0,
     {HIT_EXT, RAY_QUERY, INT32, ATTRIBUTES_EXT, INT32}, TRACERS},
    {HIT(RECORD_MISS_EXT),                                0,           {HIT_EXT, INT32, UINT32, RAY}, TRACERS},
    {HIT(RECORD_MISS_MOTION_EXT),                         0,           {HIT_EXT, INT32, UINT32, RAY, FLOAT32}, TRACERS},
    {HIT(GET_INTERSECTION_TRIANGLE_VERTEX_POSITIONS_EXT), TRIANGLE,    {HIT_EXT}, TRACERS},
    {HIT(GET_RAY_FLAGS_EXT),                              INT32,       {HIT_EXT}, TRACERS},
    {HIT(SET_SHADER_BINDING_TABLE_RECORD_INDEX_EXT),      0,           {HIT_EXT, INT32}, TRACERS},

    {SPV_OP_REORDER_THREAD_WITH_HINT_NV,                  0,           {HINT}, GENERATOR},
    {SPV_OP_REORDER_THREAD_WITH_HINT_EXT,                 0,           {HINT}, GENERATOR},
    {SPV_OP_REORDER_THREAD_WITH_HIT_OBJECT_NV,            0,           {HIT_NV, HINT}, GENERATOR},
    {SPV_OP_REORDER_THREAD_WITH_HIT_OBJECT_EXT,           0,           {HIT_EXT, HINT}, GENERATOR},
    {HIT(REORDER_EXECUTE_SHADER_EXT),                     0,           {HIT_EXT, PAYLOAD, HINT}, GENERATOR},
    {HIT(TRACE_REORDER_EXECUTE_EXT),                      0,
     {HIT_EXT, SEARCH, RAY, PAYLOAD, HINT}, GENERATOR},
    {HIT(TRACE_MOTION_REORDER_EXECUTE_EXT),               0,
     {HIT_EXT, SEARCH, RAY, FLOAT32, PAYLOAD, HINT}, GENERATOR},
};
/* clang-format on */

bool sf_spv_check_ray(struct checker *checker, const struct inst *inst)
{
    const struct row *row = find_row(rows, inst->opcode);

    if (row && sf_spv_check_row(checker, inst, &rays, row) && row->models == GENERATOR &&
        inst->count == inst->entry->operand_count - 1u)
        report(checker, RULE_RAY_REORDER_HINT, inst, "gives a hint, but not how many of its bits count");
    return row != NULL;
}
