/* The stages that a program can be for: their execution modes, and how each hands on its results.
 *
 * A stage with a workgroup writes its results to a buffer. The others keep them in private variables, and the entry
 * point's last block packs those into outputs, so it does not return early. */
#include "fuzzers/generate/spirv/stages.h"
#include "fuzzers/generate/spirv/buffers.h"
#include "fuzzers/generate/spirv/constants.h"
#include "fuzzers/generate/spirv/flow.h"
#include "fuzzers/generate/spirv/interface.h"
#include "fuzzers/generate/spirv/memory.h"
#include "fuzzers/generate/spirv/types.h"
#include "fuzzers/generate/spirv/values.h"

enum { TRIANGLE = 3, PATCH_LIMIT = 32, COLOR_LOCATIONS = 8, VARYING_LOCATIONS = 12 };

#define MODE(gen, ...) DECLARE(gen, SPV_OP_EXECUTION_MODE, (gen)->main, SPV_EXECUTION_MODE_##__VA_ARGS__)

static void declare_local_size(struct generation *gen)
{
    uint32_t rows = gen->invocations % 2 == 0 && chance(gen, ODDS_TWO_ROWS) ? 2 : 1;
    const uint32_t size[] = {gen->invocations / rows, rows, 1};
    uint32_t ids[3];

    if (!sometimes(gen, WITH_VECTORS, ODDS_WORKGROUP_SIZE_CONSTANT)) {
        MODE(gen, LOCAL_SIZE, size[0], size[1], size[2]);
        return;
    }

    bool is_specialized = has(gen, WITH_SPEC_CONSTANTS);

    for (int i = 0; i < 3; i++)
        ids[i] = is_specialized && i == 0 ? sf_spvgen_spec_constant(gen, gen->uint, size[i])
                                          : sf_spvgen_literal(gen, gen->uint, size[i]);

    /* SPIR-V 1.6 has this in place of the built-in. */
    if (since(gen, 6)) {
        DECLARE(gen, SPV_OP_EXECUTION_MODE_ID, gen->main, SPV_EXECUTION_MODE_LOCAL_SIZE_ID, ids[0], ids[1], ids[2]);
        return;
    }

    uint32_t type = sf_spvgen_type_id(gen, sf_spvgen_repeat(gen, gen->uint, 3));
    uint32_t constant = sf_spv_declare(
        gen->module, is_specialized ? SPV_OP_SPEC_CONSTANT_COMPOSITE : SPV_OP_CONSTANT_COMPOSITE, type, ids, 3);

    MODE(gen, LOCAL_SIZE, size[0], size[1], size[2]);
    DECLARE(gen, SPV_OP_DECORATE, constant, SPV_DECORATION_BUILT_IN, SPV_BUILT_IN_WORKGROUP_SIZE);
}

static void declare_compute(struct generation *gen)
{
    if (!gen->is_kernel)
        declare_local_size(gen);
    if (has(gen, WITH_MAXIMAL_RECONVERGENCE)) {
        sf_spv_require_extension(gen->module, "SPV_KHR_maximal_reconvergence");
        MODE(gen, MAXIMALLY_RECONVERGES_KHR);
    }
}

static void store_any(struct generation *gen, struct place place)
{
    sf_spvgen_store(gen, place, sf_spvgen_value_within(gen, place.type, RISK_LIKELY));
}

static void finish_vertex(struct generation *gen)
{
    store_any(gen, sf_spvgen_position(gen, SPV_STORAGE_CLASS_OUTPUT, 0));
    if (gen->stage->model == SPV_EXECUTION_MODEL_VERTEX && chance(gen, ODDS_POINT_SIZE))
        store_any(gen, sf_spvgen_point_size(gen));
    sf_spvgen_store_packed(gen, sf_spvgen_pack_results(gen), 0);
}

static void declare_fragment(struct generation *gen)
{
    MODE(gen, ORIGIN_UPPER_LEFT);
}

static void finish_fragment(struct generation *gen)
{
    if (sometimes(gen, WITH_BUILT_INS, ODDS_FRAGMENT_DEPTH)) {
        MODE(gen, DEPTH_REPLACING);
        store_any(gen,
                  sf_spvgen_built_in(gen, SPV_STORAGE_CLASS_OUTPUT, sf_spvgen_floats(gen, 1), SPV_BUILT_IN_FRAG_DEPTH));
    }
    sf_spvgen_store_packed(gen, sf_spvgen_pack_results(gen), 0);
}

static void declare_control(struct generation *gen)
{
    MODE(gen, OUTPUT_VERTICES, TRIANGLE);
}

static void store_levels(struct generation *gen, uint32_t which, uint32_t length, uint32_t used)
{
    struct type *level = sf_spvgen_floats(gen, 1);
    struct place levels = sf_spvgen_built_in(gen, SPV_STORAGE_CLASS_OUTPUT, sf_spvgen_array(gen, level, length), which);

    DECLARE(gen, SPV_OP_DECORATE, levels.base, SPV_DECORATION_PATCH);
    for (uint32_t i = 0; i < used; i++)
        store_any(gen, sf_spvgen_fixed_element(gen, levels, i));
}

static void finish_control(struct generation *gen)
{
    struct place id = sf_spvgen_built_in(gen, SPV_STORAGE_CLASS_INPUT, gen->uint, SPV_BUILT_IN_INVOCATION_ID);
    uint32_t vertex = sf_spvgen_load(gen, id);

    store_any(gen, sf_spvgen_position(gen, SPV_STORAGE_CLASS_OUTPUT, vertex));
    sf_spvgen_store_packed(gen, sf_spvgen_pack_results(gen), vertex);

    struct join merge = sf_spvgen_begin_if(gen, sf_spvgen_compare_with(gen, SPV_OP_I_EQUAL, vertex, 0));

    gen->expression.depth = 0;
    store_levels(gen, SPV_BUILT_IN_TESS_LEVEL_OUTER, 4, TRIANGLE);
    store_levels(gen, SPV_BUILT_IN_TESS_LEVEL_INNER, 2, 1);
    sf_spvgen_end_if(gen, &merge);
}

static void declare_evaluation(struct generation *gen)
{
    MODE(gen, TRIANGLES);
    MODE(gen, SPACING_EQUAL + choose(gen, 3));
    MODE(gen, VERTEX_ORDER_CW + either(gen));
}

static void declare_geometry(struct generation *gen)
{
    MODE(gen, TRIANGLES);
    MODE(gen, INVOCATIONS, between(gen, 1, 2));
    MODE(gen, OUTPUT_TRIANGLE_STRIP);
    MODE(gen, OUTPUT_VERTICES, TRIANGLE);
}

/* Emitting a vertex leaves every output undefined, so each vertex stores them again. */
static void finish_geometry(struct generation *gen)
{
    const struct packed *results = sf_spvgen_pack_results(gen);

    gen->expression.depth = 1;
    for (uint32_t i = 0; i < TRIANGLE; i++) {
        store_any(gen, sf_spvgen_position(gen, SPV_STORAGE_CLASS_OUTPUT, 0));
        sf_spvgen_store_packed(gen, results, 0);
        sf_spvgen_emit(gen, SPV_OP_EMIT_VERTEX, NULL, NULL, 0);
    }
    sf_spvgen_emit(gen, SPV_OP_END_PRIMITIVE, NULL, NULL, 0);
}

static void finish_task(struct generation *gen)
{
    struct type *all = sf_spvgen_array(gen, gen->uint, gen->invocations);
    struct place payload = sf_spvgen_bare_variable(gen, all, SPV_STORAGE_CLASS_TASK_PAYLOAD_WORKGROUP_EXT, 0);
    uint32_t one = sf_spvgen_literal(gen, gen->uint, 1);

    store_any(gen, sf_spvgen_element_place(gen, payload, gen->frame->invocation, gen->uint));

    uint32_t groups = sf_spvgen_uniform_input(gen);

    groups = EMIT(gen, SPV_OP_BITWISE_AND, gen->uint, groups, sf_spvgen_literal(gen, gen->uint, 3));
    EMIT(gen, SPV_OP_EMIT_MESH_TASKS_EXT, NULL, groups, one, one, payload.base);
    gen->frame->block = 0;
}

static void declare_mesh(struct generation *gen)
{
    declare_local_size(gen);
    MODE(gen, OUTPUT_VERTICES, gen->invocations);
    MODE(gen, OUTPUT_PRIMITIVES_EXT, gen->invocations);
    MODE(gen, OUTPUT_TRIANGLES_EXT);
}

/* Each invocation writes one vertex and one triangle. */
static void finish_mesh(struct generation *gen)
{
    struct type *corners = sf_spvgen_repeat(gen, gen->uint, TRIANGLE);
    struct place triangles =
        sf_spvgen_built_in(gen, SPV_STORAGE_CLASS_OUTPUT, sf_spvgen_array(gen, corners, gen->invocations),
                           SPV_BUILT_IN_PRIMITIVE_TRIANGLE_INDICES_EXT);
    uint32_t count = sf_spvgen_literal(gen, gen->uint, gen->invocations), own = gen->frame->invocation;

    EMIT(gen, SPV_OP_SET_MESH_OUTPUTS_EXT, NULL, count, count);
    store_any(gen, sf_spvgen_position(gen, SPV_STORAGE_CLASS_OUTPUT, own));

    uint32_t indices = sf_spvgen_value_between(gen, corners, 0, gen->invocations - 1);

    sf_spvgen_store(gen, sf_spvgen_element_place(gen, triangles, own, corners), indices);
}

#define MODEL(name) SPV_EXECUTION_MODEL_##name
#define NEEDS(name) .capability = SPV_CAPABILITY_##name

/* clang-format off */
static const struct stage stages[] = {
    /* weight */
    {94, WITH_ALWAYS,             PROFILE_CHEAP,    MODEL(GL_COMPUTE),              declare_compute},
    {56, WITH_WAVES,              PROFILE_WIDE,     MODEL(GL_COMPUTE),              declare_compute, .most_invocations = 1024},
    {20, WITH_FRAGMENT_ENTRY,     PROFILE_GRAPHICS, MODEL(FRAGMENT),                declare_fragment,   finish_fragment,
         .locations = COLOR_LOCATIONS},
    {14, WITH_VERTEX_ENTRY,       PROFILE_GRAPHICS, MODEL(VERTEX),                  NULL,               finish_vertex,
         .locations = VARYING_LOCATIONS},
    { 3, WITH_TESSELLATION_ENTRY, PROFILE_GRAPHICS, MODEL(TESSELLATION_CONTROL),    declare_control,    finish_control,
         .locations = VARYING_LOCATIONS, NEEDS(TESSELLATION), .input_vertices = PATCH_LIMIT, .output_vertices = TRIANGLE},
    { 3, WITH_TESSELLATION_ENTRY, PROFILE_GRAPHICS, MODEL(TESSELLATION_EVALUATION), declare_evaluation, finish_vertex,
         .locations = VARYING_LOCATIONS, NEEDS(TESSELLATION), .input_vertices = PATCH_LIMIT},
    { 3, WITH_GEOMETRY_ENTRY,     PROFILE_GRAPHICS, MODEL(GEOMETRY),                declare_geometry,   finish_geometry,
         .locations = VARYING_LOCATIONS, NEEDS(GEOMETRY), .input_vertices = TRIANGLE},
    { 3, WITH_TASK_ENTRY,         PROFILE_WIDE,     MODEL(TASK_EXT),                declare_local_size, finish_task,
         .most_invocations = 128, NEEDS(MESH_SHADING_EXT), .extension = "SPV_EXT_mesh_shader"},
    { 4, WITH_MESH_ENTRY,         PROFILE_WIDE,     MODEL(MESH_EXT),                declare_mesh,       finish_mesh,
         .most_invocations = 128, NEEDS(MESH_SHADING_EXT), .extension = "SPV_EXT_mesh_shader"},
};
/* clang-format on */

const struct stage *sf_spvgen_choose_stage(struct generation *gen, sf_feature_set allowed)
{
    unsigned weights[SF_COUNT(stages)];

    for (size_t i = 0; i < SF_COUNT(stages); i++)
        weights[i] = allowed & SF_FEATURE(stages[i].feature) ? stages[i].weight : 0;
    return &stages[SF_CHOOSE_WEIGHTED(gen->choices, weights)];
}

uint32_t sf_spvgen_choose_invocations(struct generation *gen)
{
    /* Half fit any wave, since a run costs as much for each invocation. Some leave their last wave part empty. */
    static const uint32_t sizes[] = {8, 8, 8, 8, 8, 8, 8, 12, 12, 16, 16, 16, 32, 32, 33, 36, 64, 65, 68, 128};

    if (!gen->stage->most_invocations)
        return has(gen, WITH_INVOCATIONS) ? between(gen, 2, 4) : 1;
    if (chance(gen, ODDS_LARGEST_WORKGROUP))
        return gen->stage->most_invocations;

    uint32_t size = PICK(gen, sizes);

    return SF_MIN(size, gen->stage->most_invocations);
}

static void declare_entry(struct generation *gen, uint32_t function, const char *name)
{
    sf_u32_vec operands = {0};

    sf_vec_push(gen->arena, &operands, gen->is_kernel ? SPV_EXECUTION_MODEL_KERNEL : gen->stage->model);
    sf_vec_push(gen->arena, &operands, function);
    sf_spv_append_string(gen->arena, &operands, name);
    sf_vec_append(gen->arena, &operands, gen->interface.data, gen->interface.count);
    sf_spvgen_declare(gen, SPV_OP_ENTRY_POINT, operands.data, operands.count);
}

void sf_spvgen_declare_stage(struct generation *gen)
{
    const struct stage *stage = gen->stage;

    if (stage->capability)
        sf_spv_require_capability(gen->module, stage->capability);
    if (stage->extension)
        sf_spv_require_extension(gen->module, stage->extension);
    if (stage->declare_modes)
        stage->declare_modes(gen);
    declare_entry(gen, gen->main, "main");
    if (!gen->second_entry)
        return;
    declare_entry(gen, gen->second_entry, "second");
    sf_spv_for_insts (mode, gen->module, SF_SPV_MODES) {
        struct sf_spv_cursor ahead = sf_spv_before(gen->module, mode);

        sf_spv_insert(ahead, mode->opcode, 0, 0, mode->operands, mode->count)->operands[0] = gen->second_entry;
    }
}

/* A quad that has lost an invocation has no derivatives, so the value may turn out open. */
uint32_t sf_spvgen_derivative(struct generation *gen, struct type *type)
{
    if (type->width != 32 || !sf_spvgen_has_derivatives(gen) || !take_risk(gen, RISK_LIKELY))
        return 0;

    uint32_t value = sf_spvgen_value(gen, type);
    bool is_controlled = chance(gen, ODDS_DERIVATIVE_CONTROL);

    if (is_controlled)
        sf_spv_require_capability(gen->module, SPV_CAPABILITY_DERIVATIVE_CONTROL);
    return EMIT(gen,
                is_controlled ? between(gen, SPV_OP_D_PDX_FINE, SPV_OP_FWIDTH_COARSE)
                              : between(gen, SPV_OP_D_PDX, SPV_OP_FWIDTH),
                type, value);
}

bool sf_spvgen_has_derivatives(const struct generation *gen)
{
    return has(gen, WITH_FRAGMENT_ENTRY) && all_arrive(gen) && !gen->has_killed;
}

bool sf_spvgen_demote(struct generation *gen)
{
    uint32_t seldom = sf_spvgen_value_between(gen, gen->uint, 0, 3);
    struct join merge = sf_spvgen_begin_if(gen, sf_spvgen_compare_with(gen, SPV_OP_I_EQUAL, seldom, 3));

    sf_spv_require_capability(gen->module, SPV_CAPABILITY_DEMOTE_TO_HELPER_INVOCATION);
    if (!since(gen, 6))
        sf_spv_require_extension(gen->module, "SPV_EXT_demote_to_helper_invocation");
    sf_spvgen_emit(gen, SPV_OP_DEMOTE_TO_HELPER_INVOCATION, NULL, NULL, 0);
    sf_spvgen_end_if(gen, &merge);
    return true;
}
