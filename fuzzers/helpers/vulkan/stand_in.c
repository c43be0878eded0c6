/* A stand-in stage sums all its inputs into one float, and writes a different multiple of that to every output lane.
 * No output is then constant or equal to another, which a driver would exploit while linking. */
#include "core/base/floats.h"
#include "fuzzers/helpers/vulkan/worker.h"

enum {
    NOT_BUILT_IN = -1,
    CONTROL_POINTS = 3,
    MAX_PATCH_VERTICES = 32,
    MAX_LANES = 4,
    BY_MEMBERS = SF_SPV_LOCATION_LIMIT
};

struct stand_in {
    struct sf_spv_module *module;
    struct sf_spv_cursor code;
    enum spv_execution_model model;
    const struct sf_spv_module *given; /* the module of its neighbours */
    sf_u32_vec interface;
    uint32_t float_type;
    uint32_t sum;
    uint32_t vertex; /* which element of per-vertex arrays it reads and writes */
    uint32_t lanes_written;
};

static const struct sf_spv_varying int_scalar = {.shape = {SPV_OP_TYPE_INT, 0, 32, 1, true}};
static const struct sf_spv_varying float_vector = {.shape = {SPV_OP_TYPE_FLOAT, 0, 32, 4}};

static uint32_t type_for(struct sf_spv_module *module, struct sf_spv_shape shape, uint32_t width)
{
    bool is_float = shape.opcode == SPV_OP_TYPE_FLOAT;

    if (width == 16)
        sf_spv_require_capability(module, SPV_CAPABILITY_STORAGE_INPUT_OUTPUT16);
    if (width == 64)
        sf_spv_require_capability(module, is_float ? SPV_CAPABILITY_FLOAT64 : SPV_CAPABILITY_INT64);
    return sf_spv_vector_type(
        module, is_float ? sf_spv_float_type(module, width) : sf_spv_int_type(module, width, shape.is_signed),
        shape.lanes);
}

static void require_mesh_shading(struct sf_spv_module *module)
{
    module->version = SF_VERSION(1, 4);
    sf_spv_require_capability(module, SPV_CAPABILITY_MESH_SHADING_EXT);
    sf_spv_require_extension(module, "SPV_EXT_mesh_shader");
}

static uint32_t array_of(struct sf_spv_module *module, uint32_t type, uint32_t length)
{
    return sf_spv_intern(module, SPV_OP_TYPE_ARRAY, 0, SF_SPV_OPERANDS(type, sf_spv_uint_constant(module, length)));
}

static uint32_t add_variable(struct stand_in *stage, uint32_t storage, uint32_t type, int built_in)
{
    struct sf_spv_module *module = stage->module;
    uint32_t variable =
        sf_spv_declare(module, SPV_OP_VARIABLE, sf_spv_pointer_type(module, storage, type), SF_SPV_OPERANDS(storage));

    if (built_in != NOT_BUILT_IN)
        sf_spv_declare(module, SPV_OP_DECORATE, 0, SF_SPV_OPERANDS(variable, SPV_DECORATION_BUILT_IN, built_in));
    sf_vec_push(module->arena, &stage->interface, variable);
    return variable;
}

static bool must_be_flat(const struct sf_spv_varying *varying)
{
    return varying->shape.opcode != SPV_OP_TYPE_FLOAT || varying->shape.width == 64;
}

/* Declares a varying and gives a pointer to this invocation's value. */
static uint32_t declare_varying(struct stand_in *stage, uint32_t storage, uint32_t type,
                                const struct sf_spv_varying *varying, int built_in)
{
    struct sf_spv_module *module = stage->module;
    bool is_input = storage == SPV_STORAGE_CLASS_INPUT;
    bool arrayed = !varying->per_patch && stage->vertex &&
                   is_input == (stage->model == SPV_EXECUTION_MODEL_TESSELLATION_EVALUATION);
    uint32_t variable =
        add_variable(stage, storage,
                     arrayed ? array_of(module, type, is_input ? MAX_PATCH_VERTICES : CONTROL_POINTS) : type, built_in);

    if (built_in == NOT_BUILT_IN && varying->location != BY_MEMBERS)
        sf_spv_declare(module, SPV_OP_DECORATE, 0,
                       SF_SPV_OPERANDS(variable, SPV_DECORATION_LOCATION, varying->location));
    if (varying->component)
        sf_spv_declare(module, SPV_OP_DECORATE, 0,
                       SF_SPV_OPERANDS(variable, SPV_DECORATION_COMPONENT, varying->component));
    if (varying->per_patch)
        sf_spv_declare(module, SPV_OP_DECORATE, 0, SF_SPV_OPERANDS(variable, SPV_DECORATION_PATCH));
    if (varying->per_primitive) {
        require_mesh_shading(module);
        sf_spv_declare(module, SPV_OP_DECORATE, 0, SF_SPV_OPERANDS(variable, SPV_DECORATION_PER_PRIMITIVE_EXT));
    }
    if (is_input && stage->model == SPV_EXECUTION_MODEL_FRAGMENT && must_be_flat(varying))
        sf_spv_declare(module, SPV_OP_DECORATE, 0, SF_SPV_OPERANDS(variable, SPV_DECORATION_FLAT));
    if (!arrayed)
        return variable;
    return sf_spv_emit(stage->code, SPV_OP_ACCESS_CHAIN, sf_spv_pointer_type(module, storage, type),
                       SF_SPV_OPERANDS(variable, stage->vertex));
}

static uint32_t point_at(struct stand_in *stage, uint32_t storage, const struct sf_spv_varying *varying, int built_in)
{
    return declare_varying(stage, storage, type_for(stage->module, varying->shape, varying->shape.width), varying,
                           built_in);
}

static uint32_t resize(struct stand_in *stage, uint32_t value, struct sf_spv_shape shape, uint32_t width)
{
    uint32_t opcode = shape.opcode == SPV_OP_TYPE_FLOAT ? SPV_OP_F_CONVERT
                      : shape.is_signed                 ? SPV_OP_S_CONVERT
                                                        : SPV_OP_U_CONVERT;

    return shape.width == 32 ? value
                             : sf_spv_emit(stage->code, opcode, type_for(stage->module, shape, width), &value, 1);
}

/* Returns the value as it was loaded. */
static uint32_t add_to_sum(struct stand_in *stage, struct sf_spv_shape shape, uint32_t pointer)
{
    uint32_t loaded = sf_spv_emit(stage->code, SPV_OP_LOAD, type_for(stage->module, shape, shape.width), &pointer, 1);
    uint32_t value = resize(stage, loaded, shape, 32);

    if (shape.opcode != SPV_OP_TYPE_FLOAT)
        value = sf_spv_emit(stage->code, SPV_OP_CONVERT_S_TO_F,
                            sf_spv_vector_type(stage->module, stage->float_type, shape.lanes), &value, 1);
    for (uint32_t lane = 0; lane < SF_MIN(shape.lanes, MAX_LANES); lane++) {
        uint32_t part = shape.lanes == 1 ? value
                                         : sf_spv_emit(stage->code, SPV_OP_COMPOSITE_EXTRACT, stage->float_type,
                                                       SF_SPV_OPERANDS(value, lane));

        stage->sum = sf_spv_emit(stage->code, SPV_OP_F_ADD, stage->float_type, SF_SPV_OPERANDS(stage->sum, part));
    }
    return loaded;
}

static uint32_t read_input(struct stand_in *stage, const struct sf_spv_varying *input, int built_in)
{
    return add_to_sum(stage, input->shape, point_at(stage, SPV_STORAGE_CLASS_INPUT, input, built_in));
}

static uint32_t float_constant(struct stand_in *stage, double value)
{
    return sf_spv_constant(stage->module, stage->float_type, sf_float_bits(value, 32));
}

static uint32_t next_multiple(struct stand_in *stage)
{
    uint32_t factor = float_constant(stage, ++stage->lanes_written + 0.25);

    return sf_spv_emit(stage->code, SPV_OP_F_MUL, stage->float_type, SF_SPV_OPERANDS(stage->sum, factor));
}

static void store_multiples(struct stand_in *stage, struct sf_spv_shape shape, uint32_t pointer)
{
    uint32_t lanes[MAX_LANES] = {0}, count = SF_MIN(shape.lanes, MAX_LANES);

    for (uint32_t lane = 0; lane < count; lane++)
        lanes[lane] = next_multiple(stage);

    uint32_t value = count == 1
                         ? lanes[0]
                         : sf_spv_emit(stage->code, SPV_OP_COMPOSITE_CONSTRUCT,
                                       sf_spv_vector_type(stage->module, stage->float_type, count), lanes, count);

    if (shape.opcode != SPV_OP_TYPE_FLOAT)
        value = sf_spv_emit(stage->code, SPV_OP_CONVERT_F_TO_S, type_for(stage->module, shape, 32), &value, 1);
    sf_spv_emit(stage->code, SPV_OP_STORE, 0, SF_SPV_OPERANDS(pointer, resize(stage, value, shape, shape.width)));
}

/* Gives it the layout of its model. True when its members have locations. */
static bool copy_struct_decorations(struct stand_in *stage, uint32_t model, uint32_t type)
{
    bool has_locations = false;

    sf_spv_for_insts (inst, stage->given, SF_SPV_ANNOTATIONS) {
        uint32_t of_member = inst->opcode == SPV_OP_MEMBER_DECORATE ? sf_spv_operand(inst, 2) : 0;

        if (sf_spv_operand(inst, 0) != model)
            continue;
        if (inst->opcode == SPV_OP_DECORATE && sf_spv_operand(inst, 1) == SPV_DECORATION_BLOCK)
            sf_spv_declare(stage->module, SPV_OP_DECORATE, 0, SF_SPV_OPERANDS(type, SPV_DECORATION_BLOCK));
        if (of_member == SPV_DECORATION_LOCATION || of_member == SPV_DECORATION_COMPONENT)
            sf_spv_declare(stage->module, SPV_OP_MEMBER_DECORATE, 0,
                           SF_SPV_OPERANDS(type, inst->operands[1], of_member, sf_spv_operand(inst, 3)));
        has_locations |= of_member == SPV_DECORATION_LOCATION;
    }
    return has_locations;
}

/* 0 for a type with an array whose length is specialized, or with more than `*room` parts. */
static uint32_t copy_type(struct stand_in *stage, uint32_t model, uint32_t *room, bool *has_locations)
{
    struct sf_spv_shape shape = sf_spv_shape_of(stage->given, model);
    uint32_t opcode = sf_spv_def_opcode(stage->given, model), count = sf_spv_element_count(stage->given, model);
    sf_u32_vec parts = {0};

    if (shape.opcode)
        return type_for(stage->module, shape, shape.width);
    if (!count || count > *room)
        return 0;
    *room -= count;
    for (uint32_t i = 0; i < (opcode == SPV_OP_TYPE_STRUCT ? count : 1); i++) {
        sf_vec_push(stage->module->arena, &parts,
                    copy_type(stage, sf_spv_element_type(stage->given, model, i), room, has_locations));
        if (!sf_vec_last(&parts))
            return 0;
    }
    if (opcode == SPV_OP_TYPE_MATRIX)
        return sf_spv_intern(stage->module, opcode, 0, SF_SPV_OPERANDS(parts.data[0], count));
    if (opcode != SPV_OP_TYPE_STRUCT)
        return array_of(stage->module, parts.data[0], count);

    uint32_t type = sf_spv_declare(stage->module, opcode, 0, parts.data, count);

    *has_locations |= copy_struct_decorations(stage, model, type);
    return type;
}

static void use_parts(struct stand_in *stage, uint32_t storage, uint32_t type, uint32_t pointer, uint32_t *room)
{
    struct sf_spv_module *module = stage->module;
    struct sf_spv_shape shape = sf_spv_shape_of(module, type);

    *room -= shape.opcode != 0;
    if (shape.opcode && storage == SPV_STORAGE_CLASS_INPUT)
        add_to_sum(stage, shape, pointer);
    else if (shape.opcode)
        store_multiples(stage, shape, pointer);
    for (uint32_t i = 0; !shape.opcode && *room && i < sf_spv_element_count(module, type); i++) {
        uint32_t part = sf_spv_element_type(module, type, i);

        use_parts(stage, storage, part,
                  sf_spv_emit(stage->code, SPV_OP_ACCESS_CHAIN, sf_spv_pointer_type(module, storage, part),
                              SF_SPV_OPERANDS(pointer, sf_spv_uint_constant(module, i))),
                  room);
    }
}

/* Stages match only where their variables have the same types, so each is copied whole where that can be done. */
static void mirror(struct stand_in *stage, uint32_t storage, const sf_spv_varying_vec *varyings)
{
    for (uint32_t first = 0, end; first < varyings->count; first = end) {
        struct sf_spv_varying whole = varyings->data[first];
        uint32_t room = SF_SPV_LOCATION_LIMIT;
        bool has_locations = false;
        uint32_t type = copy_type(stage, whole.whole_type, &room, &has_locations);

        for (end = first + 1; type && end < varyings->count && varyings->data[end].variable == whole.variable; end++)
            whole.shape = must_be_flat(&whole) ? whole.shape : varyings->data[end].shape;
        if (has_locations && type) {
            whole.location = BY_MEMBERS;
            whole.component = 0;
        }
        type = type ? type : type_for(stage->module, whole.shape, whole.shape.width);
        room = end - first;
        use_parts(stage, storage, type, declare_varying(stage, storage, type, &whole, NOT_BUILT_IN), &room);
    }
}

static void write_levels(struct stand_in *stage, int built_in, uint32_t count)
{
    uint32_t type = array_of(stage->module, stage->float_type, count), levels[MAX_LANES];
    uint32_t variable = add_variable(stage, SPV_STORAGE_CLASS_OUTPUT, type, built_in);

    for (uint32_t i = 0; i < count; i++)
        levels[i] = next_multiple(stage);

    uint32_t value = sf_spv_emit(stage->code, SPV_OP_COMPOSITE_CONSTRUCT, type, levels, count);

    sf_spv_declare(stage->module, SPV_OP_DECORATE, 0, SF_SPV_OPERANDS(variable, SPV_DECORATION_PATCH));
    sf_spv_emit(stage->code, SPV_OP_STORE, 0, SF_SPV_OPERANDS(variable, value));
}

/* Each of three invocations writes one vertex and one point. */
static void start_mesh(struct stand_in *stage)
{
    static const struct sf_spv_varying index = {.shape = {SPV_OP_TYPE_INT, 0, 32, 1}};
    uint32_t count = sf_spv_uint_constant(stage->module, CONTROL_POINTS);

    sf_spv_emit(stage->code, SPV_OP_SET_MESH_OUTPUTS_EXT, 0, SF_SPV_OPERANDS(count, count));
    stage->vertex = read_input(stage, &index, SPV_BUILT_IN_LOCAL_INVOCATION_INDEX);

    uint32_t pointer = point_at(stage, SPV_STORAGE_CLASS_OUTPUT, &index, SPV_BUILT_IN_PRIMITIVE_POINT_INDICES_EXT);

    sf_spv_emit(stage->code, SPV_OP_STORE, 0, SF_SPV_OPERANDS(pointer, stage->vertex));
}

/* A payload of the largest size that every device takes covers that of any mesh shader. */
static void emit_mesh_tasks(struct stand_in *stage)
{
    enum { PAYLOAD_WORDS = 4096 };
    uint32_t one = sf_spv_uint_constant(stage->module, 1);
    uint32_t payload = add_variable(stage, SPV_STORAGE_CLASS_TASK_PAYLOAD_WORKGROUP_EXT,
                                    array_of(stage->module, stage->float_type, PAYLOAD_WORDS), NOT_BUILT_IN);

    sf_spv_emit(stage->code, SPV_OP_EMIT_MESH_TASKS_EXT, 0, SF_SPV_OPERANDS(one, one, one, payload));
}

enum { RAY_DATA_VECTORS = 8 };

/* A driver that inlines a shader removes its work unless the data comes from memory and goes back there. */
static void copy_ray_data(struct stand_in *stage, uint32_t data, uint32_t storage, uint32_t memory, bool to_memory)
{
    const uint32_t access = SPV_MEMORY_ACCESS_VOLATILE | SPV_MEMORY_ACCESS_ALIGNED, alignment = 16;
    struct sf_spv_module *module = stage->module;
    uint32_t type = type_for(module, float_vector.shape, 32);

    for (uint32_t i = 0; i < RAY_DATA_VECTORS; i++) {
        uint32_t part = sf_spv_emit(stage->code, SPV_OP_ACCESS_CHAIN, sf_spv_pointer_type(module, storage, type),
                                    SF_SPV_OPERANDS(data, sf_spv_uint_constant(module, i)));
        uint32_t value =
            sf_spv_emit(stage->code, SPV_OP_LOAD, type, SF_SPV_OPERANDS(to_memory ? part : memory, access, alignment));

        sf_spv_emit(stage->code, SPV_OP_STORE, 0, SF_SPV_OPERANDS(to_memory ? memory : part, value, access, alignment));
    }
}

/* Reaches `next`, by a call or by a ray. Nothing runs, so any address will do that is not constant. */
static void generate_ray(struct stand_in *stage, const struct sf_spv_entry_point *next)
{
    struct sf_spv_module *module = stage->module;
    bool calls = next->model == SPV_EXECUTION_MODEL_CALLABLE_KHR;
    uint32_t storage = calls ? SPV_STORAGE_CLASS_CALLABLE_DATA_KHR : SPV_STORAGE_CLASS_RAY_PAYLOAD_KHR;
    uint32_t vector = type_for(module, float_vector.shape, 32), zero = sf_spv_uint_constant(module, 0);
    uint32_t data = add_variable(stage, storage, array_of(module, vector, RAY_DATA_VECTORS), NOT_BUILT_IN);
    uint32_t id = read_input(stage, &(struct sf_spv_varying){{SPV_OP_TYPE_INT, 0, 32, 3}}, SPV_BUILT_IN_LAUNCH_ID_KHR);
    uint32_t address =
        sf_spv_emit(stage->code, SPV_OP_VECTOR_SHUFFLE,
                    sf_spv_vector_type(module, sf_spv_int_type(module, 32, false), 2), SF_SPV_OPERANDS(id, id, 0, 1));
    uint32_t memory =
        sf_spv_emit(stage->code, SPV_OP_BITCAST,
                    sf_spv_pointer_type(module, SPV_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER, vector), &address, 1);
    uint32_t scene =
        sf_spv_emit(stage->code, SPV_OP_CONVERT_U_TO_ACCELERATION_STRUCTURE_KHR,
                    sf_spv_intern(module, SPV_OP_TYPE_ACCELERATION_STRUCTURE_KHR, 0, NULL, 0), &address, 1);
    uint32_t point =
        sf_spv_emit(stage->code, SPV_OP_CONVERT_U_TO_F, sf_spv_vector_type(module, stage->float_type, 3), &id, 1);
    uint32_t mask = sf_spv_uint_constant(module, 0xff), near = float_constant(stage, 0);

    sf_spv_require_capability(module, SPV_CAPABILITY_PHYSICAL_STORAGE_BUFFER_ADDRESSES);
    sf_spv_require_extension(module, "SPV_KHR_physical_storage_buffer");
    copy_ray_data(stage, data, storage, memory, false);
    if (calls)
        sf_spv_emit(stage->code, SPV_OP_EXECUTE_CALLABLE_KHR, 0, SF_SPV_OPERANDS(zero, data));
    else
        sf_spv_emit(stage->code, SPV_OP_TRACE_RAY_KHR, 0,
                    SF_SPV_OPERANDS(scene, zero, mask, zero, zero, zero, point, near, point, stage->sum, data));
    copy_ray_data(stage, data, storage, memory, true);
}

static void write_varyings(struct stand_in *stage, const struct sf_spv_entry_point *previous,
                           const struct sf_spv_entry_point *next)
{
    if (stage->model == SPV_EXECUTION_MODEL_MESH_EXT)
        start_mesh(stage);
    if (stage->model == SPV_EXECUTION_MODEL_VERTEX)
        read_input(stage, &int_scalar, SPV_BUILT_IN_VERTEX_INDEX);
    if (stage->model == SPV_EXECUTION_MODEL_TESSELLATION_CONTROL)
        stage->vertex = read_input(stage, &int_scalar, SPV_BUILT_IN_INVOCATION_ID);
    if (stage->model == SPV_EXECUTION_MODEL_TESSELLATION_EVALUATION) {
        stage->vertex = sf_spv_uint_constant(stage->module, 0);
        read_input(stage, &float_vector, SPV_BUILT_IN_POSITION);
    }
    if (previous)
        mirror(stage, SPV_STORAGE_CLASS_INPUT, &previous->outputs);
    if (next)
        mirror(stage, SPV_STORAGE_CLASS_OUTPUT, &next->inputs);
    store_multiples(stage, float_vector.shape,
                    point_at(stage, SPV_STORAGE_CLASS_OUTPUT, &float_vector,
                             stage->model == SPV_EXECUTION_MODEL_FRAGMENT ? NOT_BUILT_IN : SPV_BUILT_IN_POSITION));
    if (stage->model == SPV_EXECUTION_MODEL_TESSELLATION_CONTROL) {
        write_levels(stage, SPV_BUILT_IN_TESS_LEVEL_OUTER, 4);
        write_levels(stage, SPV_BUILT_IN_TESS_LEVEL_INNER, 2);
    }
}

static void write_body(struct stand_in *stage, const struct sf_spv_entry_point *previous,
                       const struct sf_spv_entry_point *next)
{
    stage->sum = float_constant(stage, 0.5);
    if (stage->model == SPV_EXECUTION_MODEL_TASK_EXT) {
        emit_mesh_tasks(stage);
        return;
    }
    if (stage->model == SPV_EXECUTION_MODEL_RAY_GENERATION_KHR)
        generate_ray(stage, next);
    else if (stage->model != SPV_EXECUTION_MODEL_CALLABLE_KHR)
        write_varyings(stage, previous, next);
    sf_spv_emit(stage->code, SPV_OP_RETURN, 0, NULL, 0);
}

/* Either tessellation stage may set each of these, and at least one must. The first of a row is the default. */
static const struct {
    enum spv_execution_mode choices[3];
} tessellation_modes[] = {
    {{SPV_EXECUTION_MODE_TRIANGLES, SPV_EXECUTION_MODE_QUADS, SPV_EXECUTION_MODE_ISOLINES}},
    {{SPV_EXECUTION_MODE_SPACING_EQUAL, SPV_EXECUTION_MODE_SPACING_FRACTIONAL_EVEN,
      SPV_EXECUTION_MODE_SPACING_FRACTIONAL_ODD}},
    {{SPV_EXECUTION_MODE_VERTEX_ORDER_CW, SPV_EXECUTION_MODE_VERTEX_ORDER_CCW, SPV_EXECUTION_MODE_VERTEX_ORDER_CCW}},
    {{SPV_EXECUTION_MODE_OUTPUT_VERTICES, SPV_EXECUTION_MODE_OUTPUT_VERTICES, SPV_EXECUTION_MODE_OUTPUT_VERTICES}},
};

static void complete_tessellation_modes(struct sf_spv_module *module, uint32_t function,
                                        const struct sf_spv_entry_point *partner)
{
    sf_spv_require_capability(module, SPV_CAPABILITY_TESSELLATION);
    for (size_t i = 0; i < SF_COUNT(tessellation_modes); i++) {
        const enum spv_execution_mode *choices = tessellation_modes[i].choices;
        const uint32_t operands[] = {function, choices[0], CONTROL_POINTS};

        if (!sf_spv_has_mode(partner, choices[0]) && !sf_spv_has_mode(partner, choices[1]) &&
            !sf_spv_has_mode(partner, choices[2]))
            sf_spv_declare(module, SPV_OP_EXECUTION_MODE, 0, operands,
                           choices[0] == SPV_EXECUTION_MODE_OUTPUT_VERTICES ? 3 : 2);
    }
}

static void declare_stage(struct sf_spv_module *module, enum spv_execution_model model, uint32_t function,
                          const struct sf_spv_entry_point *partner)
{
#define MODE(...) sf_spv_declare(module, SPV_OP_EXECUTION_MODE, 0, SF_SPV_OPERANDS(function, __VA_ARGS__))
    switch (model) {
    case SPV_EXECUTION_MODEL_FRAGMENT:
        MODE(SPV_EXECUTION_MODE_ORIGIN_UPPER_LEFT);
        break;
    case SPV_EXECUTION_MODEL_TESSELLATION_CONTROL:
    case SPV_EXECUTION_MODEL_TESSELLATION_EVALUATION:
        complete_tessellation_modes(module, function, partner);
        break;
    case SPV_EXECUTION_MODEL_TASK_EXT:
        require_mesh_shading(module);
        MODE(SPV_EXECUTION_MODE_LOCAL_SIZE, 1, 1, 1);
        break;
    case SPV_EXECUTION_MODEL_MESH_EXT:
        require_mesh_shading(module);
        MODE(SPV_EXECUTION_MODE_LOCAL_SIZE, CONTROL_POINTS, 1, 1);
        MODE(SPV_EXECUTION_MODE_OUTPUT_VERTICES, CONTROL_POINTS);
        MODE(SPV_EXECUTION_MODE_OUTPUT_PRIMITIVES_EXT, CONTROL_POINTS);
        MODE(SPV_EXECUTION_MODE_OUTPUT_POINTS);
        break;
    case SPV_EXECUTION_MODEL_RAY_GENERATION_KHR:
    case SPV_EXECUTION_MODEL_CALLABLE_KHR:
        module->version = SF_VERSION(1, 4);
        sf_spv_require_capability(module, SPV_CAPABILITY_RAY_TRACING_KHR);
        sf_spv_require_extension(module, "SPV_KHR_ray_tracing");
        break;
    default:
        break;
    }
#undef MODE
}

struct sf_vk_shader sf_vk_stand_in(struct sf_arena *arena, enum spv_execution_model model,
                                   const struct sf_spv_module *given, const struct sf_spv_entry_point *previous,
                                   const struct sf_spv_entry_point *next)
{
    struct sf_spv_module *module = sf_spv_module_create(arena, SF_VERSION(1, 3));
    struct stand_in stage = {module, sf_spv_at_end(module, SF_SPV_FUNCTIONS), model, given};
    uint32_t void_type = sf_spv_intern(module, SPV_OP_TYPE_VOID, 0, NULL, 0);
    uint32_t signature = sf_spv_intern(module, SPV_OP_TYPE_FUNCTION, 0, &void_type, 1);
    uint32_t function = sf_spv_emit(stage.code, SPV_OP_FUNCTION, void_type, SF_SPV_OPERANDS(0, signature));

    sf_spv_require_capability(module, SPV_CAPABILITY_SHADER);
    sf_spv_declare(module, SPV_OP_MEMORY_MODEL, 0,
                   SF_SPV_OPERANDS(model == SPV_EXECUTION_MODEL_RAY_GENERATION_KHR
                                       ? SPV_ADDRESSING_MODEL_PHYSICAL_STORAGE_BUFFER64
                                       : SPV_ADDRESSING_MODEL_LOGICAL,
                                   SPV_MEMORY_MODEL_GLSL450));
    stage.float_type = sf_spv_float_type(module, 32);
    sf_vec_push(arena, &stage.interface, model);
    sf_vec_push(arena, &stage.interface, function);
    sf_spv_append_string(arena, &stage.interface, "main");
    sf_spv_emit(stage.code, SPV_OP_LABEL, 0, NULL, 0);
    write_body(&stage, previous, next);
    sf_spv_emit(stage.code, SPV_OP_FUNCTION_END, 0, NULL, 0);
    sf_spv_declare(module, SPV_OP_ENTRY_POINT, 0, stage.interface.data, stage.interface.count);
    declare_stage(module, model, function, previous ? previous : next);

    struct sf_vk_shader shader = {sf_spv_module_write(arena, module), module, sf_spv_reflect(module, NULL)};

    shader.entry_point = shader.reflection.entry_points.data;
    return shader;
}
