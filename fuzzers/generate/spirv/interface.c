/* A stage's input and output variables. Each is declared when it is first needed, and a built-in only once. */
#include "fuzzers/generate/spirv/interface.h"
#include "core/base/floats.h"
#include "fuzzers/generate/spirv/composites.h"
#include "fuzzers/generate/spirv/constants.h"
#include "fuzzers/generate/spirv/memory.h"
#include "fuzzers/generate/spirv/stages.h"
#include "fuzzers/generate/spirv/types.h"
#include "fuzzers/generate/spirv/values.h"

enum { INPUT_LOCATIONS = 12, INPUT_ARRAY = 3, PRIMITIVE_VERTICES = 3, LANES = 4, MAX_OUTPUTS = 16 };

struct built_in {
    uint32_t which;
    struct place place;
};

struct stage_variables {
    SF_VEC(struct built_in) built_ins;
    place_vec inputs, results;
    struct place vertices[2]; /* gl_PerVertex coming in and going out, or a bare Position */
    uint32_t input_locations, output_locations;
};

struct packed {
    struct place outputs[MAX_OUTPUTS];
    uint32_t values[MAX_OUTPUTS], count;
};

#define IN(model) SPV_EXECUTION_MODEL_##model

/* clang-format off */
static const struct {
    uint32_t model, which;
    enum type_kind kind;
    uint32_t lanes;
    enum feature feature;
} built_in_inputs[] = {
    {IN(GL_COMPUTE),              SPV_BUILT_IN_GLOBAL_INVOCATION_ID, TYPE_INT,   3, WITH_ALWAYS},
    {IN(GL_COMPUTE),              SPV_BUILT_IN_LOCAL_INVOCATION_ID,  TYPE_INT,   3, WITH_ALWAYS},
    {IN(GL_COMPUTE),              SPV_BUILT_IN_WORKGROUP_ID,         TYPE_INT,   3, WITH_ALWAYS},
    {IN(GL_COMPUTE),              SPV_BUILT_IN_NUM_WORKGROUPS,       TYPE_INT,   3, WITH_ALWAYS},
    {IN(TASK_EXT),                SPV_BUILT_IN_GLOBAL_INVOCATION_ID, TYPE_INT,   3, WITH_ALWAYS},
    {IN(MESH_EXT),                SPV_BUILT_IN_LOCAL_INVOCATION_ID,  TYPE_INT,   3, WITH_ALWAYS},
    {IN(VERTEX),                  SPV_BUILT_IN_VERTEX_INDEX,         TYPE_INT,   1, WITH_ALWAYS},
    {IN(VERTEX),                  SPV_BUILT_IN_INSTANCE_INDEX,       TYPE_INT,   1, WITH_ALWAYS},
    {IN(VERTEX),                  SPV_BUILT_IN_BASE_VERTEX,          TYPE_INT,   1, WITH_DRAW_PARAMETERS},
    {IN(VERTEX),                  SPV_BUILT_IN_BASE_INSTANCE,        TYPE_INT,   1, WITH_DRAW_PARAMETERS},
    {IN(FRAGMENT),                SPV_BUILT_IN_FRAG_COORD,           TYPE_FLOAT, 4, WITH_ALWAYS},
    {IN(FRAGMENT),                SPV_BUILT_IN_POINT_COORD,          TYPE_FLOAT, 2, WITH_ALWAYS},
    {IN(FRAGMENT),                SPV_BUILT_IN_FRONT_FACING,         TYPE_BOOL,  1, WITH_ALWAYS},
    {IN(TESSELLATION_CONTROL),    SPV_BUILT_IN_INVOCATION_ID,        TYPE_INT,   1, WITH_ALWAYS},
    {IN(TESSELLATION_CONTROL),    SPV_BUILT_IN_PRIMITIVE_ID,         TYPE_INT,   1, WITH_ALWAYS},
    {IN(TESSELLATION_EVALUATION), SPV_BUILT_IN_TESS_COORD,           TYPE_FLOAT, 3, WITH_ALWAYS},
    {IN(TESSELLATION_EVALUATION), SPV_BUILT_IN_PRIMITIVE_ID,         TYPE_INT,   1, WITH_ALWAYS},
    {IN(GEOMETRY),                SPV_BUILT_IN_INVOCATION_ID,        TYPE_INT,   1, WITH_ALWAYS},
    {IN(GEOMETRY),                SPV_BUILT_IN_PRIMITIVE_ID,         TYPE_INT,   1, WITH_ALWAYS},
};
/* clang-format on */

static struct stage_variables *variables_of(struct generation *gen)
{
    if (!gen->stage_variables)
        gen->stage_variables = SF_NEW(gen->arena, struct stage_variables);
    return gen->stage_variables;
}

/* How long an array with an element for each vertex is; 0 where the stage has no such arrays. */
static uint32_t vertex_count(const struct generation *gen, uint32_t storage_class)
{
    if (storage_class == SPV_STORAGE_CLASS_INPUT)
        return gen->stage->input_vertices;
    return gen->stage->model == SPV_EXECUTION_MODEL_MESH_EXT ? gen->invocations : gen->stage->output_vertices;
}

static struct place per_vertex_variable(struct generation *gen, struct type *type, uint32_t storage_class)
{
    uint32_t count = vertex_count(gen, storage_class);

    return sf_spvgen_bare_variable(gen, count ? sf_spvgen_array(gen, type, count) : type, storage_class, 0);
}

static struct place at_vertex(struct generation *gen, struct place place, uint32_t vertex)
{
    if (!vertex_count(gen, place.storage_class))
        return place;
    return sf_spvgen_element_place(gen, place, vertex, place.type->members[0]);
}

static uint32_t any_vertex(struct generation *gen)
{
    return gen->stage->input_vertices ? sf_spvgen_literal(gen, gen->uint, choose(gen, PRIMITIVE_VERTICES)) : 0;
}

struct place sf_spvgen_built_in(struct generation *gen, uint32_t storage_class, struct type *type, uint32_t which)
{
    struct stage_variables *variables = variables_of(gen);

    sf_vec_for (built_in, &variables->built_ins)
        if (built_in->which == which)
            return built_in->place;

    struct place place = sf_spvgen_bare_variable(gen, type, storage_class, 0);

    DECLARE(gen, SPV_OP_DECORATE, place.base, SPV_DECORATION_BUILT_IN, which);
    place.read_only = storage_class == SPV_STORAGE_CLASS_INPUT;
    place.risk = type->has_floats ? RISK_LIKELY : RISK_SURE;
    sf_vec_push(gen->arena, &variables->built_ins, (struct built_in){which, place});
    return place;
}

/* glslang declares the whole block, whatever it uses, and DXC declares variables. */
static struct place declare_vertices(struct generation *gen, uint32_t storage_class)
{
    static const uint32_t built_ins[] = {SPV_BUILT_IN_POSITION, SPV_BUILT_IN_POINT_SIZE, SPV_BUILT_IN_CLIP_DISTANCE,
                                         SPV_BUILT_IN_CULL_DISTANCE};
    struct type *distances = sf_spvgen_array(gen, sf_spvgen_floats(gen, 1), 1);
    struct type *const members[] = {sf_spvgen_floats(gen, 4), sf_spvgen_floats(gen, 1), distances, distances};

    if (!chance(gen, ODDS_PER_VERTEX_BLOCK)) {
        struct place position = per_vertex_variable(gen, members[0], storage_class);

        DECLARE(gen, SPV_OP_DECORATE, position.base, SPV_DECORATION_BUILT_IN, SPV_BUILT_IN_POSITION);
        return position;
    }

    struct type *block = sf_spvgen_struct(gen, members, SF_COUNT(members));
    uint32_t id = sf_spvgen_type_id(gen, block);

    DECLARE(gen, SPV_OP_DECORATE, id, SPV_DECORATION_BLOCK);
    for (uint32_t i = 0; i < SF_COUNT(built_ins); i++)
        DECLARE(gen, SPV_OP_MEMBER_DECORATE, id, i, SPV_DECORATION_BUILT_IN, built_ins[i]);
    return per_vertex_variable(gen, block, storage_class);
}

struct place sf_spvgen_position(struct generation *gen, uint32_t storage_class, uint32_t vertex)
{
    struct place *vertices = &variables_of(gen)->vertices[storage_class == SPV_STORAGE_CLASS_OUTPUT];

    if (!vertices->base)
        *vertices = declare_vertices(gen, storage_class);

    struct place place = at_vertex(gen, *vertices, vertex);

    return place.type->kind == TYPE_STRUCT ? sf_spvgen_fixed_element(gen, place, 0) : place;
}

struct place sf_spvgen_point_size(struct generation *gen)
{
    struct place vertex = variables_of(gen)->vertices[1];

    if (vertex.type->kind == TYPE_STRUCT)
        return sf_spvgen_fixed_element(gen, vertex, 1);
    return sf_spvgen_built_in(gen, SPV_STORAGE_CLASS_OUTPUT, sf_spvgen_floats(gen, 1), SPV_BUILT_IN_POINT_SIZE);
}

static struct place declare_input(struct generation *gen, struct type *type)
{
    static const uint32_t qualifiers[] = {SPV_DECORATION_FLAT, SPV_DECORATION_NO_PERSPECTIVE, SPV_DECORATION_CENTROID};
    uint32_t *location = &variables_of(gen)->input_locations;
    bool is_array = *location + INPUT_ARRAY <= INPUT_LOCATIONS && sometimes(gen, WITH_ARRAYS, ODDS_INPUT_ARRAY);
    struct place place =
        per_vertex_variable(gen, is_array ? sf_spvgen_array(gen, type, INPUT_ARRAY) : type, SPV_STORAGE_CLASS_INPUT);

    DECLARE(gen, SPV_OP_DECORATE, place.base, SPV_DECORATION_LOCATION, *location);
    *location += is_array ? INPUT_ARRAY : 1;
    if (has(gen, WITH_FRAGMENT_ENTRY) && (!type->has_floats || chance(gen, ODDS_INTERPOLATION_QUALIFIER)))
        DECLARE(gen, SPV_OP_DECORATE, place.base, type->has_floats ? PICK(gen, qualifiers) : SPV_DECORATION_FLAT);
    return place;
}

uint32_t sf_spvgen_stage_input(struct generation *gen, struct type *type)
{
    place_vec *inputs = &variables_of(gen)->inputs;
    bool is_full = variables_of(gen)->input_locations == INPUT_LOCATIONS;

    if (has_workgroup(gen) || gen->is_guest || type->width != 32 || type->kind == TYPE_MATRIX)
        return 0;
    if (gen->stage->input_vertices && sf_spvgen_contains(sf_spvgen_floats(gen, 4), type) &&
        chance(gen, ODDS_INPUT_POSITION))
        return sf_spvgen_load_part(gen, sf_spvgen_position(gen, SPV_STORAGE_CLASS_INPUT, any_vertex(gen)), type);
    for (uint32_t i = 0; i < inputs->count; i++)
        if (sf_spvgen_contains(inputs->data[i].type, type) && (is_full || chance(gen, ODDS_STAGE_INPUT_REUSED)))
            return sf_spvgen_load_part(gen, at_vertex(gen, inputs->data[i], any_vertex(gen)), type);
    if (is_full)
        return 0;

    struct place place = declare_input(gen, type);

    sf_vec_push(gen->arena, inputs, place);
    return sf_spvgen_load_part(gen, at_vertex(gen, place, any_vertex(gen)), type);
}

static struct place declare_output(struct generation *gen, struct type *type, uint32_t locations)
{
    struct place place = per_vertex_variable(gen, type, SPV_STORAGE_CLASS_OUTPUT);

    DECLARE(gen, SPV_OP_DECORATE, place.base, SPV_DECORATION_LOCATION, variables_of(gen)->output_locations);
    variables_of(gen)->output_locations += locations;
    return place;
}

/* An output that the code reads and writes like any variable. */
static void add_open_output(struct generation *gen)
{
    struct type *type = sf_spvgen_floats(gen, between(gen, 1, LANES));
    bool is_array = sometimes(gen, WITH_ARRAYS, ODDS_STAGE_ARRAY);
    struct place place = declare_output(gen, is_array ? sf_spvgen_array(gen, type, 2) : type, 1 + is_array);

    place.risk = RISK_LIKELY;
    place.is_variable = false;
    sf_spvgen_store(gen, place, sf_spvgen_value_within(gen, place.type, place.risk));
    sf_vec_push(gen->arena, &gen->globals, place);
}

void sf_spvgen_open_interface(struct generation *gen)
{
    for (size_t i = 0; i < SF_COUNT(built_in_inputs) && has(gen, WITH_BUILT_INS); i++) {
        enum type_kind kind = built_in_inputs[i].kind;

        if (built_in_inputs[i].model != gen->stage->model ||
            !sometimes(gen, built_in_inputs[i].feature, ODDS_BUILT_IN_INPUT))
            continue;
        if (built_in_inputs[i].feature == WITH_DRAW_PARAMETERS)
            sf_spv_require_capability(gen->module, SPV_CAPABILITY_DRAW_PARAMETERS);

        struct type *scalar = kind == TYPE_BOOL ? gen->boolean : sf_spvgen_scalar(gen, kind, 32, false);
        struct type *type = sf_spvgen_repeat(gen, scalar, built_in_inputs[i].lanes);

        sf_vec_push(gen->arena, &gen->globals,
                    sf_spvgen_built_in(gen, SPV_STORAGE_CLASS_INPUT, type, built_in_inputs[i].which));
    }
    if (!has_workgroup(gen) && !gen->stage->input_vertices && chance(gen, ODDS_OUTPUT_AS_VARIABLE))
        add_open_output(gen);
}

struct place sf_spvgen_private_result(struct generation *gen, struct type *type)
{
    struct place place = sf_spvgen_bare_variable(gen, type, SPV_STORAGE_CLASS_PRIVATE, sf_spvgen_table(gen, type, 0));

    place.is_variable = false;
    sf_vec_push(gen->arena, &variables_of(gen)->results, place);
    gen->uncounted += 2 * type->leaves; /* to pack it */
    return place;
}

/* Appends the value's components, as 32 bits each, to the integers or the floats. */
static void flatten(struct generation *gen, uint32_t value, struct type *type, sf_u32_vec scalars[2])
{
    for (uint32_t i = 0; i < type->count; i++) {
        struct type *element = element_of(type, i);

        flatten(gen, EMIT(gen, SPV_OP_COMPOSITE_EXTRACT, element, value, i), element, scalars);
    }
    if (type->count)
        return;
    if (type->has_floats && type->width != 32)
        value = EMIT(gen, SPV_OP_F_CONVERT, sf_spvgen_floats(gen, 1), value);
    else if (!type->has_floats && type != gen->uint)
        value = EMIT(gen, type->width == 32 ? SPV_OP_BITCAST : SPV_OP_U_CONVERT, gen->uint, value);
    sf_vec_push(gen->arena, &scalars[type->has_floats], value);
}

static void load_results(struct generation *gen, sf_u32_vec scalars[2])
{
    sf_vec_for (result, &variables_of(gen)->results)
        flatten(gen, sf_spvgen_load(gen, *result), result->type, scalars);
}

uint32_t sf_spvgen_sum_results(struct generation *gen)
{
    enum { PRIME = 251 };
    struct type *number = sf_spvgen_floats(gen, 1);
    uint32_t sum = sf_spvgen_literal(gen, gen->uint, 1);
    sf_u32_vec scalars[2] = {{0}};

    load_results(gen, scalars);
    sf_vec_for (integer, &scalars[0])
        sum = EMIT(gen, SPV_OP_I_ADD, gen->uint, sum, *integer);
    sum = EMIT(gen, SPV_OP_U_MOD, gen->uint, sum, sf_spvgen_literal(gen, gen->uint, PRIME));
    sum = EMIT(gen, SPV_OP_CONVERT_U_TO_F, number, sum);
    sf_vec_for (term, &scalars[1])
        sum = EMIT(gen, SPV_OP_F_ADD, number, sum, *term);
    return EMIT(gen, SPV_OP_F_MUL, number, sum, sf_spvgen_literal(gen, number, sf_float_bits(1.0 / 256, 32)));
}

/* Scalars that find no room are added to earlier ones. */
static void pack(struct generation *gen, struct packed *packed, sf_u32_vec scalars, struct type *scalar,
                 uint32_t locations)
{
    uint32_t room = SF_MIN(scalars.count, LANES * locations);

    for (uint32_t i = room; room && i < scalars.count; i++)
        scalars.data[i % room] = EMIT(gen, scalar->has_floats ? SPV_OP_F_ADD : SPV_OP_I_ADD, scalar,
                                      scalars.data[i % room], scalars.data[i]);
    for (uint32_t first = 0; first < room; first += LANES) {
        struct type *type = sf_spvgen_repeat(gen, scalar, SF_MIN(room - first, LANES));

        packed->values[packed->count] =
            type == scalar ? scalars.data[first] : sf_spvgen_assemble(gen, type, &scalars.data[first]);
        packed->outputs[packed->count++] = declare_output(gen, type, 1);
    }
}

const struct packed *sf_spvgen_pack_results(struct generation *gen)
{
    const struct stage_variables *variables = variables_of(gen);
    struct packed *packed = SF_NEW(gen->arena, struct packed);
    sf_u32_vec scalars[2] = {{0}};

    load_results(gen, scalars);

    /* A sum of integers is promised whenever its terms are, so floats get the room first. */
    uint32_t for_integers = scalars[0].count > 2 * LANES ? 2 : 1;

    pack(gen, packed, scalars[1], sf_spvgen_floats(gen, 1),
         gen->stage->locations - variables->output_locations - for_integers);
    pack(gen, packed, scalars[0], gen->uint, gen->stage->locations - variables->output_locations);
    return packed;
}

void sf_spvgen_store_packed(struct generation *gen, const struct packed *packed, uint32_t vertex)
{
    for (uint32_t i = 0; i < packed->count; i++)
        sf_spvgen_store(gen, at_vertex(gen, packed->outputs[i], vertex), packed->values[i]);
}
