/* Maps a stage's variables to the launch: each scalar of an input or an output to its slot, by location or built-in
 * rather than by variable, since compilers split and merge those. */
#include "core/ir/interpret/prepare.h"

#include "core/spirv/grammar.h"

enum { LARGEST_GROUP = 1 << 16, MOST_SLOTS = 1 << 17, MOST_ROWS = 1 << 14, MOST_INTERFACES = 1024 };

struct walk {
    struct sf_ir_preparer *preparer;
    const struct sf_ir_variable *variable;
    struct sf_ir_interface place; /* its `binding` moves along the locations */
    uint32_t address, row, word;
    bool is_placed; /* it has a location or is a built-in */
};

static uint16_t interface_at(struct sf_ir_preparer *preparer, struct sf_ir_interface place)
{
    struct sf_ir_needs *needs = &preparer->executable->needs;
    uint64_t *number = sf_map_slot(preparer->scratch, &preparer->interfaces,
                                   sf_pair(place.kind * SF_SLOT_CLASS_COUNT + place.slot_class, place.binding));

    if (!*number && needs->interfaces.count == MOST_INTERFACES) {
        preparer->executable->refusal = "it has too many inputs and outputs";
        return 0;
    }
    if (!*number) {
        sf_vec_push(preparer->arena, &needs->interfaces, place);
        *number = needs->interfaces.count;
    }
    needs->interfaces.data[*number - 1].rows = SF_MAX(needs->interfaces.data[*number - 1].rows, place.rows);
    return (uint16_t)(*number - 1);
}

static void add_scalar(struct walk *walk, const struct sf_ir_type *type)
{
    struct sf_ir_executable *executable = walk->preparer->executable;
    uint32_t words = type->bit_size == 64 ? 2 : 1, row_words = sf_slot_row_size(walk->place.slot_class) / 4;
    struct sf_ir_slot slot = {walk->address++, SF_IR_NO_INTERFACE, (uint16_t)walk->row, .bit_size = type->bit_size};

    if (walk->place.slot_class == SF_SLOT_EFFECT) {
        slot.row = (uint16_t)walk->row++;
        walk->word = 0;
    } else if (walk->word + words > row_words && walk->place.slot_class != SF_SLOT_BUILT_IN) {
        walk->place.binding++;
        walk->word = 0;
    }
    if (walk->is_placed && walk->word + words <= row_words) {
        slot.interface = interface_at(walk->preparer, walk->place);
        slot.offset = (uint8_t)(walk->word * 4);
        executable->needs.interfaces.data[slot.interface].types[walk->word] = type->base | type->bit_size;
    }
    walk->word += words;
    sf_vec_push(walk->preparer->arena, walk->place.kind == SF_BUFFER_INPUT ? &executable->inputs : &executable->outputs,
                slot);
}

static void add_slots(struct walk *walk, const struct sf_ir_type *type, uint32_t component)
{
    bool has_locations = walk->place.slot_class != SF_SLOT_BUILT_IN && walk->place.slot_class != SF_SLOT_EFFECT;

    if (sf_ir_is_vector(type)) {
        walk->word = has_locations ? component : walk->word;
        for (uint32_t i = 0; i < type->length; i++)
            add_scalar(walk, type);
        walk->place.binding += has_locations;
    } else if (type->kind == SF_IR_TYPE_IMAGE || type->kind == SF_IR_TYPE_SAMPLER) {
        walk->preparer->executable->refusal = "it has an image or a sampler for an input or an output";
    } else {
        for (uint32_t i = 0; i < type->length && type->scalar_count; i++)
            add_slots(walk, type->kind == SF_IR_TYPE_STRUCT ? type->members[i] : type->element, component);
    }
}

static void move_to(struct walk *walk, struct sf_ir_member_place place)
{
    walk->is_placed |= place.builtin != SF_IR_UNSET || place.location != SF_IR_UNSET;
    walk->word = 0;
    if (place.builtin != SF_IR_UNSET) {
        walk->place.slot_class = SF_SLOT_BUILT_IN;
        walk->place.binding = (uint32_t)place.builtin;
    } else if (place.location != SF_IR_UNSET) {
        walk->place.slot_class = walk->variable->patch ? SF_SLOT_PATCH : SF_SLOT_LOCATION;
        if (walk->variable->traits & SF_IR_SECOND_COLOR)
            walk->place.slot_class = SF_SLOT_SECOND_COLOR;
        walk->place.binding = (uint32_t)place.location;
    }
}

static uint32_t component_of(int32_t component)
{
    return component == SF_IR_UNSET ? 0 : SF_MIN((uint32_t)component, SF_IR_MAX_COMPONENTS - 1);
}

static void add_row(struct walk *walk, const struct sf_ir_type *type)
{
    const struct sf_ir_variable *variable = walk->variable;

    move_to(walk, (struct sf_ir_member_place){variable->location, .builtin = variable->builtin});
    if (!variable->members || type->kind != SF_IR_TYPE_STRUCT) {
        add_slots(walk, type, component_of(variable->component));
        return;
    }
    for (uint32_t i = 0; i < type->length; i++) {
        move_to(walk, variable->members[i]);
        add_slots(walk, type->members[i], component_of(variable->members[i].component));
    }
}

/* Whether its outermost array is over vertices or primitives. */
static bool has_rows(enum sf_ir_stage stage, const struct sf_ir_variable *variable)
{
    bool is_of_vertex = variable->builtin <= SPV_BUILT_IN_CULL_DISTANCE;

    if (variable->type->kind != SF_IR_TYPE_ARRAY || variable->patch)
        return false;
    if (variable->mode == SF_IR_MODE_OUTPUT)
        return stage == SF_IR_MESH || (stage == SF_IR_TESS_CONTROL && is_of_vertex);
    return variable->traits & SF_IR_PER_VERTEX ||
           (stage >= SF_IR_TESS_CONTROL && stage <= SF_IR_GEOMETRY && is_of_vertex);
}

static uint32_t emitted_rows(const struct sf_ir_executable *executable)
{
    return executable->group_size * SF_MIN(executable->shader->modes.output_vertices, MOST_ROWS);
}

static uint32_t place_varying(struct sf_ir_preparer *preparer, const struct sf_ir_variable *variable)
{
    struct sf_ir_executable *executable = preparer->executable;
    enum sf_ir_stage stage = executable->shader->stage;
    const struct sf_ir_type *type = variable->type;
    bool is_payload = variable->traits & SF_IR_PAYLOAD;
    bool is_output = is_payload ? stage == SF_IR_TASK : variable->mode == SF_IR_MODE_OUTPUT;
    bool is_shared = is_payload || (is_output && (stage == SF_IR_TESS_CONTROL || stage == SF_IR_MESH));
    struct walk walk = {preparer, variable, {is_output ? SF_BUFFER_OUTPUT : SF_BUFFER_INPUT, .rows = 1}};

    if (executable->inputs.count + executable->outputs.count + (uint64_t)type->scalar_count > MOST_SLOTS ||
        (is_payload ? type->scalar_count : type->length) > MOST_ROWS) {
        executable->refusal = "its inputs and outputs are too large";
        return SF_IR_OPAQUE_ADDRESS;
    }

    uint32_t address = walk.address =
        (is_shared ? sf_ir_new_shared_cells : sf_ir_new_cells)(preparer, type->scalar_count);

    walk.place.is_flat = variable->traits & SF_IR_FLAT;
    if (is_payload) {
        walk.place = (struct sf_ir_interface){walk.place.kind, SF_SLOT_EFFECT, SF_EFFECT_PAYLOAD, type->scalar_count};
        walk.is_placed = true;
        add_slots(&walk, type, 0);
    } else if (has_rows(stage, variable)) {
        walk.place.rows = type->length;
        walk.place.is_flat = false;
        for (; walk.row < type->length; walk.row++)
            add_row(&walk, type->element);
    } else {
        if (!is_shared && !variable->patch && !sf_ir_has_workgroups(stage)) {
            walk.row = SF_IR_OWN_ROW;
            walk.place.rows = is_output && stage == SF_IR_GEOMETRY ? emitted_rows(executable) : executable->group_size;
        }
        add_row(&walk, type);
    }
    return address;
}

/* These follow from an invocation's place in the launch. */
static bool is_computed(const struct sf_ir_variable *variable)
{
    int32_t builtin = variable->builtin;

    return variable->mode != SF_IR_MODE_OUTPUT && sf_ir_is_vector(variable->type) &&
           ((builtin >= SPV_BUILT_IN_NUM_WORKGROUPS && builtin <= SPV_BUILT_IN_LOCAL_INVOCATION_INDEX) ||
            (builtin >= SPV_BUILT_IN_SUBGROUP_SIZE && builtin <= SPV_BUILT_IN_SUBGROUP_LOCAL_INVOCATION_ID) ||
            (builtin >= SPV_BUILT_IN_SUBGROUP_EQ_MASK && builtin <= SPV_BUILT_IN_SUBGROUP_LT_MASK) ||
            builtin == SPV_BUILT_IN_INVOCATION_ID || builtin == SPV_BUILT_IN_HELPER_INVOCATION);
}

static uint32_t place_builtin(struct sf_ir_preparer *preparer, const struct sf_ir_variable *variable)
{
    uint32_t address = sf_ir_new_cells(preparer, variable->type->length);

    preparer->executable->needs.uses_subgroups |= variable->builtin >= SPV_BUILT_IN_SUBGROUP_SIZE;
    for (uint32_t i = 0; i < variable->type->length; i++)
        sf_vec_push(preparer->arena, &preparer->executable->builtins,
                    (struct sf_ir_slot){address + i, SF_IR_NO_INTERFACE, 0, (uint16_t)variable->builtin, (uint8_t)i,
                                        variable->type->bit_size});
    return address;
}

static uint32_t place_resource(struct sf_ir_preparer *preparer, const struct sf_ir_variable *variable)
{
    struct sf_ir_needs *needs = &preparer->executable->needs;
    const struct sf_ir_type *type = variable->type;

    while (type->kind == SF_IR_TYPE_ARRAY)
        type = type->element;
    if ((type->kind != SF_IR_TYPE_IMAGE && type->kind != SF_IR_TYPE_SAMPLER) ||
        variable->type->scalar_count > SF_IR_RESOURCE_SPAN || needs->resources.count == MOST_INTERFACES)
        return SF_IR_OPAQUE_ADDRESS;
    sf_vec_push(preparer->arena, &needs->resources, variable);
    return SF_IR_OPAQUE_ADDRESS + needs->resources.count * SF_IR_RESOURCE_SPAN;
}

static uint32_t place(struct sf_ir_preparer *preparer, const struct sf_ir_variable *variable)
{
    if (variable->mode == SF_IR_MODE_UNIFORM)
        return place_resource(preparer, variable);
    if (variable->mode == SF_IR_MODE_SHARED && !(variable->traits & SF_IR_PAYLOAD))
        return sf_ir_new_shared_cells(preparer, variable->type->scalar_count);
    if (is_computed(variable))
        return place_builtin(preparer, variable);
    if (variable->mode == SF_IR_MODE_STORAGE ||
        (preparer->executable->shader->stage == SF_IR_COMPUTE && variable->mode != SF_IR_MODE_OUTPUT))
        return SF_IR_OPAQUE_ADDRESS;
    return place_varying(preparer, variable);
}

uint32_t sf_ir_place_interface(struct sf_ir_preparer *preparer, const struct sf_ir_variable *variable)
{
    if (!sf_map_get(&preparer->cells, (uintptr_t)variable))
        sf_map_set(preparer->scratch, &preparer->cells, (uintptr_t)variable, (uint64_t)place(preparer, variable) + 1);
    return (uint32_t)(sf_map_get(&preparer->cells, (uintptr_t)variable) - 1);
}

static uint64_t group_size_of(const struct sf_ir_shader *shader)
{
    const uint32_t *size = shader->workgroup_size;

    if (sf_ir_has_workgroups(shader->stage))
        return SF_MIN((uint64_t)size[0] * size[1], UINT32_MAX) * size[2];
    if (shader->stage == SF_IR_GEOMETRY)
        return SF_MAX(shader->modes.invocations, 1);
    if (shader->stage == SF_IR_TESS_CONTROL && shader->modes.output_vertices)
        return shader->modes.output_vertices;
    return shader->stage == SF_IR_FRAGMENT ? SF_FRAGMENTS : SF_VERTICES;
}

void sf_ir_prepare_stage(struct sf_ir_preparer *preparer)
{
    struct sf_ir_executable *executable = preparer->executable;
    enum sf_ir_stage stage = executable->shader->stage;
    struct sf_ir_interface effect = {SF_BUFFER_OUTPUT, SF_SLOT_EFFECT, SF_EFFECT_COUNTS, 1};

    if (group_size_of(executable->shader) > LARGEST_GROUP)
        executable->refusal = "its workgroup is too large";
    executable->group_size = (uint32_t)SF_MIN(group_size_of(executable->shader), LARGEST_GROUP);
    for (unsigned i = 0; i < SF_EFFECT_COUNT; i++)
        executable->effects[i] = SF_IR_NO_INTERFACE;
    if (stage == SF_IR_FRAGMENT)
        effect = (struct sf_ir_interface){SF_BUFFER_OUTPUT, SF_SLOT_EFFECT, SF_EFFECT_DISCARDED, SF_FRAGMENTS};
    else if (stage == SF_IR_GEOMETRY)
        effect =
            (struct sf_ir_interface){SF_BUFFER_OUTPUT, SF_SLOT_EFFECT, SF_EFFECT_EMITTED, emitted_rows(executable)};
    else if (stage != SF_IR_TASK && stage != SF_IR_MESH)
        return;
    executable->effects[effect.binding] = interface_at(preparer, effect);
}
