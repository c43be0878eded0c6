/* Declarations come before their uses, so one pass over the globals finds every constant's value and type's size. */
#include "core/spirv/reflect.h"

#define WHOLE_TYPE UINT32_MAX

enum { MAX_TYPE_DEPTH = 32, MAX_VARYING_STEPS = 16 * SF_SPV_LOCATION_LIMIT };

/* What is known of a constant or a type. */
struct facts {
    bool has_value;
    uint64_t value;
    struct sf_spv_block_size size;
};

struct reflector {
    const struct sf_spv_module *module;
    const struct sf_launch *launch;
    struct sf_arena *arena;
    struct sf_spv_reflection *result;
    struct sf_map decorations; /* decoration_key() to the first literal plus one */
    struct sf_map fact_indices;
    SF_VEC(struct facts) facts;
    struct sf_map used_variables;
    uint32_t workgroup_size; /* the constant with that built-in */
};

static uint64_t decoration_key(uint32_t id, uint32_t member, uint32_t decoration)
{
    return sf_pair(id, (member + 1) << 16 | (decoration & 0xffff));
}

static bool has_decoration(const struct reflector *reflector, uint32_t id, uint32_t member, uint32_t decoration)
{
    return sf_map_get(&reflector->decorations, decoration_key(id, member, decoration)) != 0;
}

static uint32_t decoration_or(const struct reflector *reflector, uint32_t id, uint32_t member, uint32_t decoration,
                              uint32_t otherwise)
{
    uint64_t entry = sf_map_get(&reflector->decorations, decoration_key(id, member, decoration));

    return entry ? (uint32_t)(entry - 1) : otherwise;
}

static void decorate(struct reflector *reflector, uint32_t id, uint32_t member, uint32_t decoration, uint32_t literal)
{
    sf_map_set(reflector->arena, &reflector->decorations, decoration_key(id, member, decoration),
               (uint64_t)literal + 1);
    if (decoration == SPV_DECORATION_BUILT_IN && literal == SPV_BUILT_IN_WORKGROUP_SIZE)
        reflector->workgroup_size = id;
}

static void apply_group(struct reflector *reflector, uint32_t group, uint32_t id, uint32_t member)
{
    for (uint32_t decoration = 0; decoration <= SPV_DECORATION_INPUT_ATTACHMENT_INDEX; decoration++)
        if (has_decoration(reflector, group, WHOLE_TYPE, decoration))
            decorate(reflector, id, member, decoration, decoration_or(reflector, group, WHOLE_TYPE, decoration, 0));
}

static void read_annotation(struct reflector *reflector, const struct sf_spv_inst *inst)
{
    uint32_t target = sf_spv_operand(inst, 0);

    if (inst->opcode == SPV_OP_DECORATE)
        decorate(reflector, target, WHOLE_TYPE, sf_spv_operand(inst, 1), sf_spv_operand(inst, 2));
    if (inst->opcode == SPV_OP_MEMBER_DECORATE)
        decorate(reflector, target, sf_spv_operand(inst, 1), sf_spv_operand(inst, 2), sf_spv_operand(inst, 3));
    if (inst->opcode == SPV_OP_GROUP_DECORATE)
        for (uint32_t i = 1; i < inst->count; i++)
            apply_group(reflector, target, inst->operands[i], WHOLE_TYPE);
    if (inst->opcode == SPV_OP_GROUP_MEMBER_DECORATE)
        for (uint32_t i = 1; i + 1 < inst->count; i += 2)
            apply_group(reflector, target, inst->operands[i], inst->operands[i + 1]);
}

static struct facts facts_of(const struct reflector *reflector, uint32_t id)
{
    uint64_t index = sf_map_get(&reflector->fact_indices, id);

    return index ? reflector->facts.data[index - 1] : (struct facts){0};
}

static void record(struct reflector *reflector, uint32_t id, struct facts facts)
{
    sf_vec_push(reflector->arena, &reflector->facts, facts);
    sf_map_set(reflector->arena, &reflector->fact_indices, id, reflector->facts.count);
}

static uint32_t saturate(uint64_t value)
{
    return (uint32_t)SF_MIN(value, UINT32_MAX);
}

static uint32_t length_of(const struct reflector *reflector, uint32_t constant)
{
    struct facts facts = facts_of(reflector, constant);

    reflector->result->has_unknown_length |= !facts.has_value;
    return facts.has_value ? saturate(facts.value) : 1;
}

/* The integer operations that front ends put in array lengths. False for any other. */
static bool fold_operation(uint32_t opcode, const uint64_t operands[3], unsigned width, uint64_t *value)
{
    uint64_t a = operands[0], b = operands[1];
    int64_t signed_a = sf_sign_extend(a, width), signed_b = sf_sign_extend(b, width);

    /* clang-format off */
    switch (opcode) {
    case SPV_OP_U_CONVERT:              *value = a; return true;
    case SPV_OP_S_CONVERT:              *value = (uint64_t)signed_a; return true;
    case SPV_OP_S_NEGATE:               *value = -a; return true;
    case SPV_OP_NOT:                    *value = ~a; return true;
    case SPV_OP_I_ADD:                  *value = a + b; return true;
    case SPV_OP_I_SUB:                  *value = a - b; return true;
    case SPV_OP_I_MUL:                  *value = a * b; return true;
    case SPV_OP_U_DIV:                  *value = b ? a / b : 0; return b != 0;
    case SPV_OP_U_MOD:                  *value = b ? a % b : 0; return b != 0;
    case SPV_OP_S_DIV:                  *value = signed_b > 0 ? (uint64_t)(signed_a / signed_b) : 0; return signed_b > 0;
    case SPV_OP_S_REM:
    case SPV_OP_S_MOD:                  *value = b ? a % b : 0; return signed_a >= 0 && signed_b > 0;
    case SPV_OP_SHIFT_LEFT_LOGICAL:     *value = a << (b & 63); return b < width;
    case SPV_OP_SHIFT_RIGHT_LOGICAL:    *value = a >> (b & 63); return b < width;
    case SPV_OP_SHIFT_RIGHT_ARITHMETIC: *value = a >> (b & 63); return b < width && signed_a >= 0;
    case SPV_OP_LOGICAL_AND:
    case SPV_OP_BITWISE_AND:            *value = a & b; return true;
    case SPV_OP_LOGICAL_OR:
    case SPV_OP_BITWISE_OR:             *value = a | b; return true;
    case SPV_OP_BITWISE_XOR:            *value = a ^ b; return true;
    case SPV_OP_LOGICAL_NOT:            *value = !a; return true;
    case SPV_OP_I_EQUAL:                *value = a == b; return true;
    case SPV_OP_I_NOT_EQUAL:            *value = a != b; return true;
    case SPV_OP_U_LESS_THAN:            *value = a < b; return true;
    case SPV_OP_U_GREATER_THAN:         *value = a > b; return true;
    case SPV_OP_S_LESS_THAN:            *value = signed_a < signed_b; return true;
    case SPV_OP_S_GREATER_THAN:         *value = signed_a > signed_b; return true;
    case SPV_OP_SELECT:                 *value = a ? b : operands[2]; return true;
    default:                            return false;
    }
    /* clang-format on */
}

static bool fold_spec_operation(const struct reflector *reflector, const struct sf_spv_inst *inst, uint64_t *value)
{
    const struct sf_spv_module *module = reflector->module;
    const struct sf_spv_inst *first = sf_spv_def(module, sf_spv_operand(inst, 1));
    uint64_t operands[3] = {0};

    if (!first)
        return false;
    if (inst->operands[0] == SPV_OP_COMPOSITE_EXTRACT) {
        struct facts part = facts_of(reflector, sf_spv_operand(first, sf_spv_operand(inst, 2)));

        *value = part.value;
        return part.has_value &&
               (first->opcode == SPV_OP_SPEC_CONSTANT_COMPOSITE || first->opcode == SPV_OP_CONSTANT_COMPOSITE);
    }
    for (uint32_t i = 1; i < inst->count && i <= SF_COUNT(operands); i++) {
        struct facts operand = facts_of(reflector, inst->operands[i]);

        if (!operand.has_value)
            return false;
        operands[i - 1] = operand.value;
    }
    return fold_operation(inst->operands[0], operands, SF_MAX(sf_spv_shape_of(module, first->type).width, 1), value);
}

static void read_constant(struct reflector *reflector, const struct sf_spv_inst *inst)
{
    struct sf_spv_shape shape = sf_spv_shape_of(reflector->module, inst->type);
    uint64_t value = 0;

    if (shape.lanes != 1)
        return;
    if (inst->opcode >= SPV_OP_SPEC_CONSTANT_TRUE && inst->opcode <= SPV_OP_SPEC_CONSTANT) {
        value =
            inst->opcode == SPV_OP_SPEC_CONSTANT_TRUE ? 1 : sf_pair(sf_spv_operand(inst, 1), sf_spv_operand(inst, 0));
        if (has_decoration(reflector, inst->id, WHOLE_TYPE, SPV_DECORATION_SPEC_ID)) {
            uint32_t id = decoration_or(reflector, inst->id, WHOLE_TYPE, SPV_DECORATION_SPEC_ID, 0);

            sf_map_set(reflector->arena, &reflector->result->constant_sizes, id,
                       shape.width == 1 ? 4 : shape.width / 8);
            sf_vec_for (given, &reflector->launch->specializations)
                if (given->id == id)
                    value = shape.width == 1 ? given->bits != 0 : given->bits;
        }
    } else if (inst->opcode == SPV_OP_SPEC_CONSTANT_OP ? !fold_spec_operation(reflector, inst, &value)
                                                       : !sf_spv_constant_bits(reflector->module, inst->id, &value)) {
        return;
    }
    record(reflector, inst->id, (struct facts){.has_value = true, .value = value & sf_bit_mask(shape.width)});
}

/* A matrix takes its layout from the member that holds it. */
static struct sf_spv_block_size member_size(const struct reflector *reflector, const struct sf_spv_inst *owner,
                                            uint32_t member)
{
    const struct sf_spv_inst *type = sf_spv_def(reflector->module, owner->operands[member]);
    uint64_t stride = decoration_or(reflector, owner->id, member, SPV_DECORATION_MATRIX_STRIDE, 0);

    if (!type || type->opcode != SPV_OP_TYPE_MATRIX || !stride)
        return facts_of(reflector, owner->operands[member]).size;

    uint32_t vectors = has_decoration(reflector, owner->id, member, SPV_DECORATION_ROW_MAJOR)
                           ? sf_spv_element_count(reflector->module, sf_spv_operand(type, 0))
                           : sf_spv_operand(type, 1);

    return (struct sf_spv_block_size){saturate(stride * vectors), 0};
}

static struct sf_spv_block_size struct_size(const struct reflector *reflector, const struct sf_spv_inst *type)
{
    struct sf_spv_block_size whole = {0};

    for (uint32_t member = 0; member < type->count; member++) {
        struct sf_spv_block_size part = member_size(reflector, type, member);
        uint64_t offset = decoration_or(reflector, type->id, member, SPV_DECORATION_OFFSET, whole.fixed);

        whole.fixed = SF_MAX(whole.fixed, saturate(offset + part.fixed));
        whole.stride = SF_MAX(whole.stride, part.stride);
    }
    return whole;
}

static struct sf_spv_block_size type_size(const struct reflector *reflector, const struct sf_spv_inst *type)
{
    uint32_t element = facts_of(reflector, sf_spv_operand(type, 0)).size.fixed;
    uint64_t stride = decoration_or(reflector, type->id, WHOLE_TYPE, SPV_DECORATION_ARRAY_STRIDE, element);

    switch (type->opcode) {
    case SPV_OP_TYPE_BOOL:
        return (struct sf_spv_block_size){4, 0};
    case SPV_OP_TYPE_INT:
    case SPV_OP_TYPE_FLOAT:
        return (struct sf_spv_block_size){sf_spv_operand(type, 0) / 8, 0};
    case SPV_OP_TYPE_POINTER:
        return (struct sf_spv_block_size){8, 0};
    case SPV_OP_TYPE_VECTOR:
    case SPV_OP_TYPE_MATRIX:
        return (struct sf_spv_block_size){saturate((uint64_t)element * sf_spv_operand(type, 1)), 0};
    case SPV_OP_TYPE_ARRAY:
        return (struct sf_spv_block_size){saturate(stride * length_of(reflector, sf_spv_operand(type, 1))), 0};
    case SPV_OP_TYPE_RUNTIME_ARRAY:
        return (struct sf_spv_block_size){0, (uint32_t)stride};
    case SPV_OP_TYPE_STRUCT:
        return struct_size(reflector, type);
    default:
        return (struct sf_spv_block_size){0, 0};
    }
}

static enum sf_spv_descriptor_kind image_kind(const struct sf_spv_inst *image, enum sf_spv_descriptor_kind sampled)
{
    bool is_storage = sf_spv_operand(image, 5) == 2;

    if (sf_spv_operand(image, 1) == SPV_DIM_SUBPASS_DATA)
        return SF_SPV_INPUT_ATTACHMENT;
    if (sf_spv_operand(image, 1) == SPV_DIM_BUFFER)
        return is_storage ? SF_SPV_STORAGE_TEXEL_BUFFER : SF_SPV_UNIFORM_TEXEL_BUFFER;
    return is_storage ? SF_SPV_STORAGE_IMAGE : sampled;
}

static enum sf_spv_descriptor_kind descriptor_kind(const struct reflector *reflector, uint32_t storage, uint32_t type)
{
    const struct sf_spv_inst *inst = sf_spv_def(reflector->module, type);

    if (storage == SPV_STORAGE_CLASS_STORAGE_BUFFER ||
        has_decoration(reflector, type, WHOLE_TYPE, SPV_DECORATION_BUFFER_BLOCK))
        return SF_SPV_STORAGE_BUFFER;
    if (storage == SPV_STORAGE_CLASS_UNIFORM)
        return SF_SPV_UNIFORM_BUFFER;
    switch (sf_spv_def_opcode(reflector->module, type)) {
    case SPV_OP_TYPE_SAMPLER:
        return SF_SPV_SAMPLER;
    case SPV_OP_TYPE_IMAGE:
        return image_kind(inst, SF_SPV_SAMPLED_IMAGE);
    case SPV_OP_TYPE_SAMPLED_IMAGE:
        return image_kind(sf_spv_def(reflector->module, sf_spv_operand(inst, 0)), SF_SPV_COMBINED_IMAGE_SAMPLER);
    case SPV_OP_TYPE_ACCELERATION_STRUCTURE_KHR:
        return SF_SPV_ACCELERATION_STRUCTURE;
    default:
        return SF_SPV_OTHER_DESCRIPTOR;
    }
}

static void read_descriptor(struct reflector *reflector, const struct sf_spv_inst *variable, uint32_t type)
{
    uint32_t count = 1;

    for (unsigned depth = 0; depth < MAX_TYPE_DEPTH; depth++) {
        const struct sf_spv_inst *array = sf_spv_def(reflector->module, type);

        if (!array || (array->opcode != SPV_OP_TYPE_ARRAY && array->opcode != SPV_OP_TYPE_RUNTIME_ARRAY))
            break;
        count = array->opcode == SPV_OP_TYPE_ARRAY
                    ? saturate((uint64_t)count * length_of(reflector, sf_spv_operand(array, 1)))
                    : 0;
        type = sf_spv_operand(array, 0);
    }

    struct sf_spv_descriptor descriptor = {
        .kind = descriptor_kind(reflector, sf_spv_operand(variable, 0), type),
        .variable = variable->id,
        .type = type,
        .set = decoration_or(reflector, variable->id, WHOLE_TYPE, SPV_DECORATION_DESCRIPTOR_SET, 0),
        .binding = decoration_or(reflector, variable->id, WHOLE_TYPE, SPV_DECORATION_BINDING, 0),
        .count = count,
        .attachment_index =
            decoration_or(reflector, variable->id, WHOLE_TYPE, SPV_DECORATION_INPUT_ATTACHMENT_INDEX, UINT32_MAX),
        .size = facts_of(reflector, type).size,
        .used = sf_map_get(&reflector->used_variables, variable->id) != 0};

    sf_vec_push(reflector->arena, &reflector->result->descriptors, descriptor);
}

static void read_variable(struct reflector *reflector, const struct sf_spv_inst *variable)
{
    struct sf_spv_reflection *result = reflector->result;
    uint32_t type = variable->opcode == SPV_OP_VARIABLE ? sf_spv_pointee(reflector->module, variable->type)
                                                        : sf_spv_operand(variable, 1);
    uint32_t size = facts_of(reflector, type).size.fixed;

    switch (sf_spv_operand(variable, 0)) {
    case SPV_STORAGE_CLASS_UNIFORM_CONSTANT:
    case SPV_STORAGE_CLASS_UNIFORM:
    case SPV_STORAGE_CLASS_STORAGE_BUFFER:
        read_descriptor(reflector, variable, type);
        break;
    case SPV_STORAGE_CLASS_PUSH_CONSTANT:
        if (size > result->push_constant_size) {
            result->push_constant_size = size;
            result->push_constant_type = type;
        }
        break;
    case SPV_STORAGE_CLASS_WORKGROUP:
        result->shared_size = saturate((uint64_t)result->shared_size + size);
        break;
    default:
        break;
    }
}

struct splitter {
    const struct reflector *reflector;
    sf_spv_varying_vec *varyings;
    struct sf_spv_varying next;
    uint32_t steps;
};

/* Takes over the decorations of a variable or a member. False for a built-in. */
static bool place_varying(struct splitter *splitter, uint32_t id, uint32_t member)
{
    const struct reflector *reflector = splitter->reflector;
    struct sf_spv_varying *next = &splitter->next;

    next->location = decoration_or(reflector, id, member, SPV_DECORATION_LOCATION, next->location);
    next->component = decoration_or(reflector, id, member, SPV_DECORATION_COMPONENT, 0);
    next->index = decoration_or(reflector, id, member, SPV_DECORATION_INDEX, next->index);
    next->per_patch |= has_decoration(reflector, id, member, SPV_DECORATION_PATCH);
    next->per_primitive |= has_decoration(reflector, id, member, SPV_DECORATION_PER_PRIMITIVE_EXT);
    return !has_decoration(reflector, id, member, SPV_DECORATION_BUILT_IN);
}

static void split_varying(struct splitter *splitter, uint32_t type, unsigned depth)
{
    const struct sf_spv_module *module = splitter->reflector->module;
    struct sf_spv_varying *next = &splitter->next;
    uint32_t opcode = sf_spv_def_opcode(module, type);

    next->shape = sf_spv_shape_of(module, type);
    if (next->shape.opcode) {
        if (next->location < SF_SPV_LOCATION_LIMIT) {
            sf_vec_push(splitter->reflector->arena, splitter->varyings, *next);
            next->location += next->shape.width == 64 && next->shape.lanes > 2 ? 2 : 1;
        }
        return;
    }

    uint32_t count = opcode == SPV_OP_TYPE_ARRAY
                         ? length_of(splitter->reflector, sf_spv_operand(sf_spv_def(module, type), 1))
                         : sf_spv_element_count(module, type);

    for (uint32_t i = 0; i < count && depth < MAX_TYPE_DEPTH && splitter->steps < MAX_VARYING_STEPS; i++) {
        splitter->steps++;
        if (opcode != SPV_OP_TYPE_STRUCT || place_varying(splitter, type, i))
            split_varying(splitter, sf_spv_element_type(module, type, i), depth + 1);
    }
}

static bool is_per_vertex(const struct reflector *reflector, enum spv_execution_model model, uint32_t variable,
                          bool is_input)
{
    switch (model) {
    case SPV_EXECUTION_MODEL_TESSELLATION_CONTROL:
        return true;
    case SPV_EXECUTION_MODEL_TESSELLATION_EVALUATION:
    case SPV_EXECUTION_MODEL_GEOMETRY:
        return is_input;
    case SPV_EXECUTION_MODEL_MESH_NV:
    case SPV_EXECUTION_MODEL_MESH_EXT:
        return !is_input;
    default:
        return has_decoration(reflector, variable, WHOLE_TYPE, SPV_DECORATION_PER_VERTEX_KHR);
    }
}

static void read_interface(const struct reflector *reflector, const struct sf_spv_inst *inst,
                           struct sf_spv_entry_point *entry_point)
{
    const struct sf_spv_module *module = reflector->module;
    struct splitter splitter = {.reflector = reflector};

    sf_spv_for_ids (index, inst) {
        const struct sf_spv_inst *variable = sf_spv_def(module, inst->operands[index]);
        uint32_t storage = sf_spv_operand(variable, 0);
        bool is_input = storage == SPV_STORAGE_CLASS_INPUT;

        if (!variable || variable->opcode != SPV_OP_VARIABLE || (!is_input && storage != SPV_STORAGE_CLASS_OUTPUT))
            continue;
        splitter.varyings = is_input ? &entry_point->inputs : &entry_point->outputs;
        splitter.next = (struct sf_spv_varying){0};
        if (!place_varying(&splitter, variable->id, WHOLE_TYPE))
            continue;

        uint32_t type = sf_spv_pointee(module, variable->type);

        if (!splitter.next.per_patch && sf_spv_def_opcode(module, type) == SPV_OP_TYPE_ARRAY &&
            is_per_vertex(reflector, entry_point->model, variable->id, is_input))
            type = sf_spv_element_type(module, type, 0);
        splitter.next.variable = variable->id;
        splitter.next.whole_type = type;
        split_varying(&splitter, type, 0);
    }
}

static void read_entry_point(struct reflector *reflector, const struct sf_spv_inst *inst)
{
    const struct sf_spv_inst *built_in = sf_spv_def(reflector->module, reflector->workgroup_size);
    struct sf_spv_entry_point entry_point = {.name = sf_spv_string(reflector->module, inst, 2),
                                             .model = sf_spv_operand(inst, 0),
                                             .function = sf_spv_operand(inst, 1),
                                             .local_size = {1, 1, 1}};

    sf_spv_for_insts (mode, reflector->module, SF_SPV_MODES) {
        if (sf_spv_operand(mode, 0) != entry_point.function || mode->count < 2)
            continue;
        sf_vec_push(reflector->arena, &entry_point.modes, mode->operands[1]);
        for (uint32_t axis = 0; axis < 3; axis++) {
            if (mode->operands[1] == SPV_EXECUTION_MODE_LOCAL_SIZE)
                entry_point.local_size[axis] = sf_spv_operand(mode, 2 + axis);
            if (mode->operands[1] == SPV_EXECUTION_MODE_LOCAL_SIZE_ID)
                entry_point.local_size[axis] = length_of(reflector, sf_spv_operand(mode, 2 + axis));
        }
    }
    if (built_in && sf_spv_is_constant(built_in->opcode) && built_in->count == 3)
        for (uint32_t axis = 0; axis < 3; axis++)
            entry_point.local_size[axis] = length_of(reflector, built_in->operands[axis]);
    read_interface(reflector, inst, &entry_point);
    sf_vec_push(reflector->arena, &reflector->result->entry_points, entry_point);
}

static void find_used_variables(struct reflector *reflector)
{
    sf_spv_for_insts (inst, reflector->module, SF_SPV_FUNCTIONS) {
        sf_spv_for_ids (index, inst) {
            const struct sf_spv_inst *used = sf_spv_def(reflector->module, inst->operands[index]);

            if (used && used->section == SF_SPV_GLOBALS &&
                (used->opcode == SPV_OP_VARIABLE || used->opcode == SPV_OP_UNTYPED_VARIABLE_KHR))
                sf_map_add(reflector->arena, &reflector->used_variables, used->id);
        }
    }
}

struct sf_spv_reflection sf_spv_reflect(const struct sf_spv_module *module, const struct sf_launch *launch)
{
    const struct sf_launch no_launch = {0};
    struct sf_spv_reflection result = {0};
    struct reflector reflector = {module, launch ? launch : &no_launch, module->arena, &result};

    sf_spv_for_insts (inst, module, SF_SPV_CAPABILITIES)
        if (inst->opcode == SPV_OP_CAPABILITY)
            sf_vec_push(module->arena, &result.capabilities, sf_spv_operand(inst, 0));
    sf_spv_for_insts (inst, module, SF_SPV_EXTENSIONS)
        if (inst->opcode == SPV_OP_EXTENSION)
            sf_vec_push(module->arena, &result.extensions, sf_spv_string(module, inst, 0));
    sf_spv_for_insts (inst, module, SF_SPV_ANNOTATIONS)
        read_annotation(&reflector, inst);
    find_used_variables(&reflector);
    sf_spv_for_insts (inst, module, SF_SPV_GLOBALS) {
        if (sf_spv_is_constant(inst->opcode))
            read_constant(&reflector, inst);
        else if (sf_spv_is_type(inst->opcode))
            record(&reflector, inst->id, (struct facts){.size = type_size(&reflector, inst)});
        else if (inst->opcode == SPV_OP_TYPE_FORWARD_POINTER)
            record(&reflector, sf_spv_operand(inst, 0), (struct facts){.size = {8, 0}});
        else if (inst->opcode == SPV_OP_VARIABLE || inst->opcode == SPV_OP_UNTYPED_VARIABLE_KHR)
            read_variable(&reflector, inst);
    }
    sf_spv_for_insts (inst, module, SF_SPV_ENTRY_POINTS)
        if (inst->opcode == SPV_OP_ENTRY_POINT && result.entry_points.count < SF_SPV_ENTRY_POINT_LIMIT)
            read_entry_point(&reflector, inst);
    return result;
}

const struct sf_spv_entry_point *sf_spv_find_entry_point(const struct sf_spv_reflection *reflection,
                                                         enum spv_execution_model model)
{
    sf_vec_for (entry_point, &reflection->entry_points)
        if (entry_point->model == model)
            return entry_point;
    return NULL;
}

bool sf_spv_has_mode(const struct sf_spv_entry_point *entry_point, enum spv_execution_mode mode)
{
    sf_vec_for (declared, &entry_point->modes)
        if (*declared == (uint32_t)mode)
            return true;
    return false;
}
