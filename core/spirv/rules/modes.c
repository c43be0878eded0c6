/* Entry points and their execution modes: each mode suits the model and is given once, modes that exclude each other do
 * not meet, and a model has those that it needs. */
#include "core/spirv/rules/phases.h"

#define MODE(name) SPV_EXECUTION_MODE_##name

enum { MODELS_WITH_WORKGROUPS = MODEL_COMPUTE | MODEL_KERNEL | MODELS_TASK | MODELS_MESH };

/* An entry point has at most one mode of a group. */
enum group {
    NO_GROUP,
    ORIGIN,
    DEPTH,
    INTERLOCK,
    STENCIL_FRONT,
    STENCIL_BACK,
    SPACING,
    VERTEX_ORDER,
    INPUT_PRIMITIVE,
    OUTPUT_PRIMITIVE,
    DERIVATIVE_GROUP,
    GROUP_COUNT
};

static const char *const group_names[GROUP_COUNT] = {
    [ORIGIN] = "an origin", [INPUT_PRIMITIVE] = "an input primitive", [OUTPUT_PRIMITIVE] = "an output primitive"};

struct mode {
    uint32_t mode, models;
    enum group group;
};

/* clang-format off */
static const struct mode modes[] = {
    {MODE(ORIGIN_UPPER_LEFT),                       MODEL_FRAGMENT, ORIGIN},
    {MODE(LOCAL_SIZE),                              MODELS_WITH_WORKGROUPS},
    {MODE(LOCAL_SIZE_ID),                           MODELS_WITH_WORKGROUPS},
    {MODE(ORIGIN_LOWER_LEFT),                       MODEL_FRAGMENT, ORIGIN},
    {MODE(PIXEL_CENTER_INTEGER),                    MODEL_FRAGMENT},
    {MODE(EARLY_FRAGMENT_TESTS),                    MODEL_FRAGMENT},
    {MODE(DEPTH_REPLACING),                         MODEL_FRAGMENT},
    {MODE(DEPTH_GREATER),                           MODEL_FRAGMENT, DEPTH},
    {MODE(DEPTH_LESS),                              MODEL_FRAGMENT, DEPTH},
    {MODE(DEPTH_UNCHANGED),                         MODEL_FRAGMENT, DEPTH},
    {MODE(NON_COHERENT_COLOR_ATTACHMENT_READ_EXT),  MODEL_FRAGMENT},
    {MODE(NON_COHERENT_DEPTH_ATTACHMENT_READ_EXT),  MODEL_FRAGMENT},
    {MODE(NON_COHERENT_STENCIL_ATTACHMENT_READ_EXT), MODEL_FRAGMENT},
    {MODE(NON_COHERENT_TILE_ATTACHMENT_READ_QCOM),  MODEL_FRAGMENT},
    {MODE(POST_DEPTH_COVERAGE),                     MODEL_FRAGMENT},
    {MODE(STENCIL_REF_REPLACING_EXT),               MODEL_FRAGMENT},
    {MODE(REQUIRE_FULL_QUADS_KHR),                  MODEL_FRAGMENT},
    {MODE(EARLY_AND_LATE_FRAGMENT_TESTS_AMD),       MODEL_FRAGMENT},
    {MODE(PIXEL_INTERLOCK_ORDERED_EXT),             MODEL_FRAGMENT, INTERLOCK},
    {MODE(PIXEL_INTERLOCK_UNORDERED_EXT),           MODEL_FRAGMENT, INTERLOCK},
    {MODE(SAMPLE_INTERLOCK_ORDERED_EXT),            MODEL_FRAGMENT, INTERLOCK},
    {MODE(SAMPLE_INTERLOCK_UNORDERED_EXT),          MODEL_FRAGMENT, INTERLOCK},
    {MODE(SHADING_RATE_INTERLOCK_ORDERED_EXT),      MODEL_FRAGMENT, INTERLOCK},
    {MODE(SHADING_RATE_INTERLOCK_UNORDERED_EXT),    MODEL_FRAGMENT, INTERLOCK},
    {MODE(STENCIL_REF_UNCHANGED_FRONT_AMD),         MODEL_FRAGMENT, STENCIL_FRONT},
    {MODE(STENCIL_REF_GREATER_FRONT_AMD),           MODEL_FRAGMENT, STENCIL_FRONT},
    {MODE(STENCIL_REF_LESS_FRONT_AMD),              MODEL_FRAGMENT, STENCIL_FRONT},
    {MODE(STENCIL_REF_UNCHANGED_BACK_AMD),          MODEL_FRAGMENT, STENCIL_BACK},
    {MODE(STENCIL_REF_GREATER_BACK_AMD),            MODEL_FRAGMENT, STENCIL_BACK},
    {MODE(STENCIL_REF_LESS_BACK_AMD),               MODEL_FRAGMENT, STENCIL_BACK},
    {MODE(QUAD_DERIVATIVES_KHR),                    MODEL_FRAGMENT | MODEL_COMPUTE},
    {MODE(SPACING_EQUAL),                           MODELS_TESSELLATION, SPACING},
    {MODE(SPACING_FRACTIONAL_EVEN),                 MODELS_TESSELLATION, SPACING},
    {MODE(SPACING_FRACTIONAL_ODD),                  MODELS_TESSELLATION, SPACING},
    {MODE(VERTEX_ORDER_CW),                         MODELS_TESSELLATION, VERTEX_ORDER},
    {MODE(VERTEX_ORDER_CCW),                        MODELS_TESSELLATION, VERTEX_ORDER},
    {MODE(POINT_MODE),                              MODELS_TESSELLATION},
    {MODE(QUADS),                                   MODELS_TESSELLATION, INPUT_PRIMITIVE},
    {MODE(ISOLINES),                                MODELS_TESSELLATION, INPUT_PRIMITIVE},
    {MODE(TRIANGLES),                               MODELS_TESSELLATION | MODEL_GEOMETRY, INPUT_PRIMITIVE},
    {MODE(INVOCATIONS),                             MODEL_GEOMETRY},
    {MODE(INPUT_POINTS),                            MODEL_GEOMETRY, INPUT_PRIMITIVE},
    {MODE(INPUT_LINES),                             MODEL_GEOMETRY, INPUT_PRIMITIVE},
    {MODE(INPUT_LINES_ADJACENCY),                   MODEL_GEOMETRY, INPUT_PRIMITIVE},
    {MODE(INPUT_TRIANGLES_ADJACENCY),               MODEL_GEOMETRY, INPUT_PRIMITIVE},
    {MODE(OUTPUT_LINE_STRIP),                       MODEL_GEOMETRY, OUTPUT_PRIMITIVE},
    {MODE(OUTPUT_TRIANGLE_STRIP),                   MODEL_GEOMETRY, OUTPUT_PRIMITIVE},
    {MODE(OUTPUT_POINTS),                           MODEL_GEOMETRY | MODELS_MESH, OUTPUT_PRIMITIVE},
    {MODE(OUTPUT_LINES_EXT),                        MODELS_MESH, OUTPUT_PRIMITIVE},
    {MODE(OUTPUT_TRIANGLES_EXT),                    MODELS_MESH, OUTPUT_PRIMITIVE},
    {MODE(OUTPUT_PRIMITIVES_EXT),                   MODELS_MESH},
    {MODE(OUTPUT_VERTICES),                         MODEL_GEOMETRY | MODELS_TESSELLATION | MODELS_MESH},
    {MODE(DERIVATIVE_GROUP_QUADS_KHR),              MODELS_WITH_WORKGROUPS, DERIVATIVE_GROUP},
    {MODE(DERIVATIVE_GROUP_LINEAR_KHR),             MODELS_WITH_WORKGROUPS, DERIVATIVE_GROUP},
    {MODE(TILE_SHADING_RATE_QCOM),                  MODEL_COMPUTE},
    {MODE(LOCAL_SIZE_HINT),                         MODEL_KERNEL},
    {MODE(LOCAL_SIZE_HINT_ID),                      MODEL_KERNEL},
    {MODE(VEC_TYPE_HINT),                           MODEL_KERNEL},
    {MODE(CONTRACTION_OFF),                         MODEL_KERNEL},
};
/* clang-format on */

static struct mode mode_of(const struct inst *inst)
{
    for (size_t i = 0; i < SF_COUNT(modes); i++)
        if (modes[i].mode == inst->operands[1])
            return modes[i];
    return (struct mode){inst->operands[1], MODELS_ALL, NO_GROUP};
}

static const char *mode_name(const struct inst *inst)
{
    return sf_spv_enumerant_name(SPV_KIND_EXECUTION_MODE, inst->operands[1]);
}

bool sf_spv_check_fast_math(struct checker *checker, enum rule rule, const struct inst *inst, uint32_t mask)
{
    uint32_t implied = SPV_FP_FAST_MATH_MODE_ALLOW_CONTRACT | SPV_FP_FAST_MATH_MODE_ALLOW_REASSOC;

    return !(mask & SPV_FP_FAST_MATH_MODE_ALLOW_TRANSFORM) || (mask & implied) == implied ||
           report(checker, rule, inst, "AllowTransform needs AllowContract and AllowReassoc");
}

static bool check_fast_math_default(struct checker *checker, const struct inst *inst)
{
    uint64_t mask;

    if (!is_float(operand(checker, inst, 2)))
        return report(checker, RULE_MODE_OPERAND, inst, "the target %%%u is not a float type", inst->operands[2]);
    if (!is_int32(operand_type(checker, inst, 3)) || !int_value(operand(checker, inst, 3), &mask))
        return report(checker, RULE_MODE_OPERAND, inst, "the flags are not a plain 32-bit integer constant");
    for (uint32_t rest = (uint32_t)mask; rest; rest &= rest - 1)
        if (!sf_spv_enumerant(SPV_KIND_FP_FAST_MATH_MODE, rest & -rest) || (rest & -rest) == SPV_FP_FAST_MATH_MODE_FAST)
            return report(checker, RULE_MODE_OPERAND, inst, "0x%x cannot be a default fast-math flag", rest & -rest);
    return sf_spv_check_fast_math(checker, RULE_MODE_OPERAND, inst, (uint32_t)mask);
}

static bool check_mode_operands(struct checker *checker, const struct inst *inst, const struct function *function)
{
    bool takes_ids = sf_spv_kind_is_id(operand_kind(checker, inst, 2));
    uint32_t mode = inst->operands[1], x = literal(inst, 2), y = literal(inst, 3);

    if (takes_ids != (inst->opcode == SPV_OP_EXECUTION_MODE_ID))
        return report(checker, RULE_MODE_OPERAND, inst, "%s needs %s", mode_name(inst),
                      takes_ids ? "OpExecutionModeId" : "OpExecutionMode");
    if (mode == MODE(FP_FAST_MATH_DEFAULT))
        return check_fast_math_default(checker, inst);
    for (uint32_t i = 2; takes_ids && i < inst->count; i++)
        if (!sf_spv_is_constant(operand(checker, inst, i)->opcode))
            return report(checker, RULE_MODE_OPERAND, inst, "%%%u is not a constant", inst->operands[i]);
    if (mode == MODE(TILE_SHADING_RATE_QCOM) && (x & (x - 1) || y & (y - 1)))
        return report(checker, RULE_MODE_OPERAND, inst, "the rates %u and %u are not both powers of 2", x, y);
    if (checker->vulkan && function->entry_models & MODEL_MESH_EXT && x == 0 &&
        (mode == MODE(OUTPUT_VERTICES) || mode == MODE(OUTPUT_PRIMITIVES_EXT)))
        return report_vuid(checker, RULE_MODE_OPERAND, inst,
                           mode == MODE(OUTPUT_VERTICES) ? STANDALONE("MeshEXT-07330") : STANDALONE("MeshEXT-07331"),
                           "a mesh shader's %s is 0", mode_name(inst));
    return true;
}

static bool check_mode_in_vulkan(struct checker *checker, const struct inst *inst)
{
    switch (inst->operands[1]) {
    case MODE(ORIGIN_LOWER_LEFT):
        return report_vuid(checker, RULE_MODE_ENVIRONMENT, inst, STANDALONE("OriginLowerLeft-04653"),
                           "Vulkan has no OriginLowerLeft");
    case MODE(PIXEL_CENTER_INTEGER):
        return report_vuid(checker, RULE_MODE_ENVIRONMENT, inst, STANDALONE("PixelCenterInteger-04654"),
                           "Vulkan has no PixelCenterInteger");
    case MODE(LOCAL_SIZE_ID):
        return checker->options->env->api_version >= SF_VERSION(1, 3) || has_option(checker, SF_ALLOW_LOCALSIZEID) ||
               report_vuid(checker, RULE_MODE_ENVIRONMENT, inst, "VUID-RuntimeSpirv-LocalSizeId-06434",
                           "LocalSizeId needs Vulkan 1.3, or maintenance4 (--allow-localsizeid)");
    default:
        return true;
    }
}

/* Float controls are given once for each width or type. */
static bool is_repeated(struct checker *checker, const struct inst *inst, const struct function *function)
{
    uint32_t mode = inst->operands[1];

    if ((mode >= MODE(DENORM_PRESERVE) && mode <= MODE(ROUNDING_MODE_RTZ)) || mode == MODE(FP_FAST_MATH_DEFAULT) ||
        (mode >= MODE(ROUNDING_MODE_RTPINTEL) && mode <= MODE(FLOATING_POINT_MODE_IEEEINTEL))) {
        const struct inst *first =
            sf_spv_find_mode(&(struct entry_point){.function = (struct function *)function}, mode);

        return (*memo_slot(checker, RULE_MODE_REPEATED, (uint32_t)(first - checker->insts), inst->operands[2]))++;
    }
    sf_vec_for (first, &function->modes)
        if (*first == inst)
            return false;
    return true;
}

void sf_spv_check_mode(struct checker *checker, const struct inst *inst)
{
    const struct inst *target = operand(checker, inst, 0);
    const struct function *function = target->opcode == SPV_OP_FUNCTION ? target->function : NULL;
    uint32_t allowed = mode_of(inst).models;

    if (!function || !function->entry_models) {
        report(checker, RULE_MODE_TARGET, inst, "%%%u is not an entry point", target->id);
        return;
    }
    if (function->entry_models & ~allowed)
        report(checker, RULE_MODE_MODEL, inst, "%s is for %s, not %s", mode_name(inst),
               sf_spv_describe_models(checker, allowed),
               sf_spv_describe_models(checker, function->entry_models & ~allowed));
    if (is_repeated(checker, inst, function))
        report(checker, RULE_MODE_REPEATED, inst, "%%%u already has this %s", target->id, mode_name(inst));
    check_mode_operands(checker, inst, function);
    if (checker->vulkan)
        check_mode_in_vulkan(checker, inst);
}

static void check_groups(struct checker *checker, const struct entry_point *entry_point)
{
    const struct inst *chosen[GROUP_COUNT] = {0};
    bool needed[GROUP_COUNT] = {[ORIGIN] = entry_point->model == MODEL_FRAGMENT,
                                [INPUT_PRIMITIVE] = entry_point->model == MODEL_GEOMETRY,
                                [OUTPUT_PRIMITIVE] = entry_point->model & (MODEL_GEOMETRY | MODEL_MESH_EXT)};

    sf_vec_for (inst, &entry_point->function->modes) {
        enum group group = mode_of(*inst).group;

        if (group != NO_GROUP && chosen[group] && !chosen[group]->broken)
            report(checker, RULE_MODE_CONFLICT, *inst, "%s excludes %s", mode_name(*inst), mode_name(chosen[group]));
        chosen[group] = *inst;
    }
    for (enum group group = ORIGIN; group < GROUP_COUNT; group++)
        if (needed[group] && !chosen[group])
            report(checker, RULE_MODE_MISSING, entry_point->inst, "a %s entry point needs %s mode",
                   sf_spv_describe_models(checker, entry_point->model), group_names[group]);
}

static void check_pairs(struct checker *checker, const struct entry_point *entry_point)
{
    static const uint32_t pairs[][2] = {{MODE(FP_FAST_MATH_DEFAULT), MODE(SIGNED_ZERO_INF_NAN_PRESERVE)},
                                        {MODE(FP_FAST_MATH_DEFAULT), MODE(CONTRACTION_OFF)},
                                        {MODE(TILE_SHADING_RATE_QCOM), MODE(LOCAL_SIZE)},
                                        {MODE(TILE_SHADING_RATE_QCOM), MODE(LOCAL_SIZE_ID)}};

    for (size_t i = 0; i < SF_COUNT(pairs); i++) {
        const struct inst *first = sf_spv_find_mode(entry_point, pairs[i][0]);
        const struct inst *second = first ? sf_spv_find_mode(entry_point, pairs[i][1]) : NULL;

        if (second)
            report(checker, RULE_MODE_CONFLICT, second, "%s excludes %s", mode_name(second), mode_name(first));
    }
    if (entry_point->model == MODEL_MESH_EXT && (!sf_spv_find_mode(entry_point, MODE(OUTPUT_VERTICES)) ||
                                                 !sf_spv_find_mode(entry_point, MODE(OUTPUT_PRIMITIVES_EXT))))
        report(checker, RULE_MODE_MISSING, entry_point->inst, "needs both OutputVertices and OutputPrimitivesEXT");
}

/* `inst` gives the three sizes from operand `first` on. One that is specialized could be anything. */
static void check_size(struct checker *checker, const struct entry_point *entry_point, const struct inst *inst,
                       uint32_t first)
{
    uint64_t size[3];

    for (uint32_t i = 0; i < 3; i++) {
        size[i] = literal(inst, first + i);
        if (inst->opcode != SPV_OP_EXECUTION_MODE && !int_value(operand(checker, inst, first + i), &size[i]))
            return;
    }
    if (!size[0] || !size[1] || !size[2])
        report(checker, RULE_MODE_WORKGROUP_SIZE, inst, "the workgroup has no invocations");

    else if (sf_spv_find_mode(entry_point, MODE(DERIVATIVE_GROUP_QUADS_KHR)) && (size[0] % 2 || size[1] % 2))
        report_vuid(checker, RULE_MODE_WORKGROUP_SIZE, inst, STANDALONE("DerivativeGroupQuadsKHR-10151"),
                    "DerivativeGroupQuadsKHR needs even sizes in X and Y");
    else if (sf_spv_find_mode(entry_point, MODE(DERIVATIVE_GROUP_LINEAR_KHR)) && size[0] * size[1] * size[2] % 4)
        report_vuid(checker, RULE_MODE_WORKGROUP_SIZE, inst, STANDALONE("DerivativeGroupLinearKHR-10152"),
                    "DerivativeGroupLinearKHR needs a multiple of 4 invocations");
}

static void check_workgroup_size(struct checker *checker, const struct entry_point *entry_point)
{
    const struct inst *literals = sf_spv_find_mode(entry_point, MODE(LOCAL_SIZE));
    const struct inst *ids = sf_spv_find_mode(entry_point, MODE(LOCAL_SIZE_ID));
    const struct inst *constant = checker->workgroup_size;

    /* The built-in overrides the modes. */
    if (literals && !constant)
        check_size(checker, entry_point, literals, 2);
    if (ids && !constant && !ids->broken)
        check_size(checker, entry_point, ids, 2);
    if (constant && constant->opcode == SPV_OP_CONSTANT_COMPOSITE && !constant->broken)
        check_size(checker, entry_point, constant, 0);
    if (checker->vulkan && entry_point->model & (MODEL_COMPUTE | MODELS_TASK | MODELS_MESH) && !literals && !ids &&
        !constant && !sf_spv_find_mode(entry_point, MODE(TILE_SHADING_RATE_QCOM)))
        report_vuid(checker, RULE_MODE_MISSING, entry_point->inst, STANDALONE("None-10685"),
                    "has no LocalSize, LocalSizeId or WorkgroupSize built-in");
}

static void check_name(struct checker *checker, const struct entry_point *entry_point)
{
    const uint32_t *name = entry_point->inst->operands + 2;
    uint64_t hash = sf_hash((struct sf_bytes){(const uint8_t *)name, (size_t)(entry_point->interface - name) * 4});

    if ((*memo_slot(checker, RULE_ENTRY_NAME, (uint32_t)(hash >> 32), (uint32_t)hash ^ entry_point->model))++)
        report(checker, RULE_ENTRY_NAME, entry_point->inst, "another %s entry point has this name",
               sf_spv_describe_models(checker, entry_point->model));
}

static bool has_entry_point(const struct checker *checker)
{
    for_each_inst (inst, checker)
        if (inst->opcode == SPV_OP_ENTRY_POINT || inst->opcode == SPV_OP_GRAPH_ENTRY_POINT_ARM)
            return true;
    return false;
}

void sf_spv_check_entry_points(struct checker *checker)
{
    uint32_t models = 0;

    if (checker->entry_points.count == 0 && !has_capability(checker, SPV_CAPABILITY_LINKAGE) &&
        !has_entry_point(checker))
        report(checker, RULE_ENTRY_MISSING, NULL, "the module has no entry point, and no Linkage capability");
    /* A module for linking has no entry point to ask. */
    if (checker->entry_points.count == 0 && checker->workgroup_size)
        check_workgroup_size(checker, &(struct entry_point){.function = &(struct function){0}});
    sf_vec_for (entry_point, &checker->entry_points) {
        models |= entry_point->model;
        if (entry_point->inst->broken)
            continue;
        check_groups(checker, entry_point);
        check_pairs(checker, entry_point);
        check_workgroup_size(checker, entry_point);
        if (checker->entry_points.count > 1 && entry_point->inst->opcode == SPV_OP_ENTRY_POINT)
            check_name(checker, entry_point);
        if (entry_point->model & (MODELS_TASK | MODELS_MESH) && models & (MODEL_TASK_NV | MODEL_MESH_NV) &&
            models & (MODEL_TASK_EXT | MODEL_MESH_EXT))
            report_vuid(checker, RULE_ENTRY_MODEL, entry_point->inst, STANDALONE("MeshEXT-07102"),
                        "the module mixes the NV and EXT mesh models");
        if (has_capability(checker, SPV_CAPABILITY_TILE_SHADING_QCOM) &&
            !(entry_point->model & (MODEL_COMPUTE | MODEL_FRAGMENT)))
            report(checker, RULE_ENTRY_MODEL, entry_point->inst, "TileShadingQCOM is for GLCompute or Fragment");
    }
}
