/* Instructions that belong to certain shader stages: derivatives, primitives, mesh output and fragment control. */
#include "core/spirv/rules/values.h"

enum { GROUPED_MODELS = MODEL_COMPUTE | MODEL_TASK_EXT | MODEL_MESH_EXT };

static bool lacks_derivative_groups(const struct checker *checker, const struct entry_point *entry_point)
{
    (void)checker;
    return (entry_point->model & GROUPED_MODELS) &&
           !sf_spv_find_mode(entry_point, SPV_EXECUTION_MODE_DERIVATIVE_GROUP_QUADS_KHR) &&
           !sf_spv_find_mode(entry_point, SPV_EXECUTION_MODE_DERIVATIVE_GROUP_LINEAR_KHR);
}

bool sf_spv_require_derivatives(struct checker *checker, enum rule rule, const struct inst *inst)
{
    if (!(models_of(inst) & ~MODEL_FRAGMENT))
        return true;
    return sf_spv_require_models(checker, rule, inst, MODEL_FRAGMENT | GROUPED_MODELS, NULL, name_of(inst)) &&
           (!sf_spv_reached_from(checker, inst, lacks_derivative_groups) ||
            report(checker, rule, inst, "needs derivatives, but its entry point has no derivative group mode"));
}

void sf_spv_check_derivative(struct checker *checker, const struct inst *inst)
{
    static const struct family derivative = SIMPLE_FAMILY(DERIVATIVE);
    static const struct sf_spv_signature of_halves = {FLOAT | BITS_16 | BITS_32, {RESULT_TYPE}};
    bool halves = inst->type->width == 16 && sf_spv_declares_extension(checker, "SPV_AMD_gpu_shader_half_float");

    if (sf_spv_check_signature(checker, inst, &derivative, halves ? &of_halves : sf_spv_signature(inst->opcode)))
        sf_spv_require_derivatives(checker, RULE_DERIVATIVE_STAGE, inst);
}

static bool lacks_interlock(const struct checker *checker, const struct entry_point *entry_point)
{
    (void)checker;
    for (enum spv_execution_mode mode = SPV_EXECUTION_MODE_PIXEL_INTERLOCK_ORDERED_EXT;
         mode <= SPV_EXECUTION_MODE_SHADING_RATE_INTERLOCK_UNORDERED_EXT; mode++)
        if (sf_spv_find_mode(entry_point, mode))
            return false;
    return true;
}

static void check_mesh_count(struct checker *checker, const struct inst *inst, uint32_t index,
                             enum spv_execution_mode limit)
{
    const struct inst *mode =
        inst->function ? sf_spv_find_mode(&(struct entry_point){.function = inst->function}, limit) : NULL;
    uint64_t count;

    if (mode && int_operand(checker, inst, index, &count) && count > literal(mode, 2))
        report(checker, RULE_STAGE_MESH_OUTPUTS, inst, "%s is %u, but the entry point declares %s %u",
               sf_spv_operand_name(inst, index), (uint32_t)count, sf_spv_enumerant_name(SPV_KIND_EXECUTION_MODE, limit),
               literal(mode, 2));
}

/* clang-format off */
static const struct row rows[] = {
    {SPV_OP_EMIT_VERTEX,                          0,       {0},                       MODEL_GEOMETRY},
    {SPV_OP_END_PRIMITIVE,                        0,       {0},                       MODEL_GEOMETRY},
    {SPV_OP_EMIT_STREAM_VERTEX,                   0,       {INT | SCALAR | CONSTANT}, MODEL_GEOMETRY},
    {SPV_OP_END_STREAM_PRIMITIVE,                 0,       {INT | SCALAR | CONSTANT}, MODEL_GEOMETRY},
    {SPV_OP_EMIT_MESH_TASKS_EXT,                  0,       {UINT32, UINT32, UINT32, IN(TASK_PAYLOAD) | VARIABLE},
                                                                                      MODEL_TASK_EXT},
    {SPV_OP_SET_MESH_OUTPUTS_EXT,                 0,       {UINT32, UINT32},          MODEL_MESH_EXT},
    {SPV_OP_WRITE_PACKED_PRIMITIVE_INDICES4X8_NV, 0,       {INT32, INT32},            MODEL_MESH_NV},
    {SPV_OP_DEMOTE_TO_HELPER_INVOCATION,          0,       {0},                       MODEL_FRAGMENT},
    {SPV_OP_IS_HELPER_INVOCATION_EXT,             BOOLEAN, {0},                       MODEL_FRAGMENT},
    {SPV_OP_BEGIN_INVOCATION_INTERLOCK_EXT,       0,       {0},                       MODEL_FRAGMENT},
    {SPV_OP_END_INVOCATION_INTERLOCK_EXT,         0,       {0},                       MODEL_FRAGMENT},
};
/* clang-format on */

bool sf_spv_check_stage_instruction(struct checker *checker, const struct inst *inst)
{
    static const struct family stage = {RULE_STAGE_TYPE, RULE_STAGE_TYPE, RULE_STAGE_TYPE, RULE_STAGE_TYPE,
                                        RULE_STAGE_MODEL};
    const struct row *row = find_row(rows, inst->opcode);

    if (!row || !sf_spv_check_row(checker, inst, &stage, row))
        return row != NULL;
    if (inst->opcode == SPV_OP_SET_MESH_OUTPUTS_EXT) {
        check_mesh_count(checker, inst, 0, SPV_EXECUTION_MODE_OUTPUT_VERTICES);
        check_mesh_count(checker, inst, 1, SPV_EXECUTION_MODE_OUTPUT_PRIMITIVES_EXT);
    } else if ((inst->opcode == SPV_OP_BEGIN_INVOCATION_INTERLOCK_EXT ||
                inst->opcode == SPV_OP_END_INVOCATION_INTERLOCK_EXT) &&
               sf_spv_reached_from(checker, inst, lacks_interlock)) {
        report(checker, RULE_STAGE_INTERLOCK, inst, "its entry point has no interlock execution mode");
    }
    return true;
}
