/* OpVariable, and the stores that stand for initialisers. */
#include "core/ir/from_spirv/translator.h"

static int32_t decoration_or_unset(struct translator *self, uint32_t kind)
{
    const struct decoration *decoration = sf_lower_decoration(self, self->inst->id, kind);

    return decoration ? (int32_t)SF_MIN(decoration->value, INT32_MAX) : SF_IR_UNSET;
}

static enum sf_ir_mode mode_for(struct translator *self, uint32_t storage_class)
{
    switch (storage_class) {
    case SPV_STORAGE_CLASS_INPUT:
        return decoration_or_unset(self, SPV_DECORATION_BUILT_IN) == SF_IR_UNSET ? SF_IR_MODE_INPUT : SF_IR_MODE_SYSTEM;
    case SPV_STORAGE_CLASS_OUTPUT:
        return SF_IR_MODE_OUTPUT;
    case SPV_STORAGE_CLASS_UNIFORM_CONSTANT:
        return SF_IR_MODE_UNIFORM;
    case SPV_STORAGE_CLASS_WORKGROUP:
    case SPV_STORAGE_CLASS_TASK_PAYLOAD_WORKGROUP_EXT:
        return SF_IR_MODE_SHARED;
    case SPV_STORAGE_CLASS_PRIVATE:
        return SF_IR_MODE_PRIVATE;
    case SPV_STORAGE_CLASS_FUNCTION:
        return SF_IR_MODE_LOCAL;
    default:
        sf_lower_unsupported(self, "the %s storage class",
                             sf_spv_enumerant_name(SPV_KIND_STORAGE_CLASS, storage_class));
    }
}

static bool has(struct translator *self, uint32_t decoration)
{
    return sf_lower_decoration(self, self->inst->id, decoration) != NULL;
}

/* Adds what lies in the type of the variable, or of its elements. */
static void describe_contents(struct translator *self, struct sf_ir_variable *variable, const struct type *type)
{
    while (is_array(type))
        type = type->element;
    variable->format = type->format ? (int32_t)SF_MIN(type->format, INT32_MAX) : SF_IR_UNSET;
    if (type->opcode != SPV_OP_TYPE_STRUCT || !(variable->mode & (SF_IR_MODE_INPUT | SF_IR_MODE_OUTPUT)))
        return;

    struct sf_ir_member_place *places = SF_NEW_ARRAY(self->shader->arena, struct sf_ir_member_place, type->length);

    sf_lower_spend(self, type->length / 8);
    for (uint32_t i = 0; i < type->length; i++)
        places[i] = type->members[i].place;
    variable->members = places;
    variable->patch |= type->has_patch_member;
    variable->traits |= type->has_flat_member ? SF_IR_FLAT : 0;
}

static uint8_t traits_of(struct translator *self)
{
    unsigned traits = has(self, SPV_DECORATION_FLAT) || has(self, SPV_DECORATION_PER_PRIMITIVE_EXT) ? SF_IR_FLAT : 0;

    traits |= has(self, SPV_DECORATION_PER_VERTEX_KHR) ? SF_IR_PER_VERTEX : 0;
    traits |= decoration_or_unset(self, SPV_DECORATION_INDEX) == 1 ? SF_IR_SECOND_COLOR : 0;
    traits |= self->inst->operands[0] == SPV_STORAGE_CLASS_TASK_PAYLOAD_WORKGROUP_EXT ? SF_IR_PAYLOAD : 0;
    traits |= has(self, SPV_DECORATION_COHERENT) || has(self, SPV_DECORATION_VOLATILE) ? SF_IR_COHERENT_IMAGE : 0;
    return (uint8_t)(traits | (has(self, SPV_DECORATION_ALIASED) ? SF_IR_ALIASED : 0));
}

static struct sf_ir_variable *declare(struct translator *self, enum sf_ir_mode mode, const struct type *type)
{
    struct sf_ir_variable *variable =
        sf_ir_variable_create(self->shader, self->builder.body, mode, sf_lower_ir_type(self, type));

    variable->name = sf_lower_name(self, self->inst->id);
    variable->location = decoration_or_unset(self, SPV_DECORATION_LOCATION);
    variable->component = decoration_or_unset(self, SPV_DECORATION_COMPONENT);
    variable->set = decoration_or_unset(self, SPV_DECORATION_DESCRIPTOR_SET);
    variable->binding = decoration_or_unset(self, SPV_DECORATION_BINDING);
    variable->builtin = decoration_or_unset(self, SPV_DECORATION_BUILT_IN);
    variable->patch = has(self, SPV_DECORATION_PATCH);
    variable->traits = traits_of(self);
    describe_contents(self, variable, type);
    return variable;
}

static struct pointer declare_buffer(struct translator *self, uint32_t storage_class, const struct type *type)
{
    struct buffer *buffer = SF_NEW(self->scratch, struct buffer);
    struct pointer pointer = {POINTER_BUFFER, type, .buffer = buffer};
    const struct type *block = type;

    for (; is_array(block); block = block->element)
        pointer.descriptor_levels++;
    if (block->opcode != SPV_OP_TYPE_STRUCT)
        sf_lower_unsupported(self, "a buffer that is not a struct or an array of them");
    buffer->type = type;
    buffer->kind = storage_class == SPV_STORAGE_CLASS_PUSH_CONSTANT                     ? SF_BUFFER_PUSH_CONSTANT
                   : storage_class == SPV_STORAGE_CLASS_UNIFORM && !block->buffer_block ? SF_BUFFER_UNIFORM
                                                                                        : SF_BUFFER_STORAGE;
    if (buffer->kind != SF_BUFFER_PUSH_CONSTANT) {
        const struct decoration *set = sf_lower_decoration(self, self->inst->id, SPV_DECORATION_DESCRIPTOR_SET);
        const struct decoration *binding = sf_lower_decoration(self, self->inst->id, SPV_DECORATION_BINDING);

        buffer->set = set ? set->value : 0;
        buffer->binding = binding ? binding->value : 0;
    }
    if (buffer->kind == SF_BUFFER_STORAGE) {
        declare(self, SF_IR_MODE_STORAGE, type);

        uint64_t users = ++*sf_map_slot(self->scratch, &self->descriptor_users, sf_pair(buffer->set, buffer->binding));

        /* Those that are Aliased share the first view. */
        buffer->view = has(self, SPV_DECORATION_ALIASED) ? 1 : (uint32_t)SF_MIN(1 + users, UINT8_MAX - 1);
        for (const struct decoration *each = sf_lower_entity(self, self->inst->id)->decorations; each;
             each = each->next)
            pointer.qualifiers |= qualifier_for(each->kind);
    }
    sf_vec_push(self->scratch, &self->buffers, buffer);
    return pointer;
}

/* Whether the entry point has the variable in its interface, which comes after its name. */
static bool is_listed(struct translator *self, uint32_t id)
{
    const struct sf_spv_inst *entry_point = self->entry_point;

    sf_lower_spend(self, entry_point->count / 16);
    for (size_t i = 3 + strlen(sf_spv_string(self->module, entry_point, 2)) / 4; i < entry_point->count; i++)
        if (entry_point->operands[i] == id)
            return true;
    return false;
}

void sf_lower_variable(struct translator *self, const struct sf_spv_inst *inst)
{
    const struct type *type = sf_lower_result_type(self);
    uint32_t storage_class = inst->operands[0];
    struct pointer pointer;

    if (type->opcode != SPV_OP_TYPE_POINTER || type->storage_class != storage_class)
        sf_lower_malformed(self, "its result type is not a pointer into its storage class");
    if ((storage_class == SPV_STORAGE_CLASS_FUNCTION) != (self->builder.body != NULL))
        sf_lower_malformed(self, "variables in functions, and only those, have the Function storage class");
    if (storage_class == SPV_STORAGE_CLASS_UNIFORM || storage_class == SPV_STORAGE_CLASS_STORAGE_BUFFER ||
        storage_class == SPV_STORAGE_CLASS_PUSH_CONSTANT)
        pointer = declare_buffer(self, storage_class, type->element);
    else
        pointer = sf_lower_variable_pointer(declare(self, mode_for(self, storage_class), type->element), type->element);
    if (storage_class == SPV_STORAGE_CLASS_WORKGROUP && type->element->block && self->shared_block_count++)
        sf_lower_unsupported(self, "Workgroup blocks that alias each other");
    pointer.relaxed = sf_lower_decoration(self, inst->id, SPV_DECORATION_RELAXED_PRECISION) != NULL;
    pointer.is_volatile = has(self, SPV_DECORATION_VOLATILE);

    struct value *value = sf_lower_pointer_value(self, type, pointer);

    sf_lower_define(self, value);
    if (type->ir)
        sf_vec_push(self->scratch, &self->targets, value->pointer);
    if (inst->count > 1 && self->builder.body)
        sf_lower_store(self, value->pointer, sf_lower_operand(self, 1));
    else if (inst->count > 1 && (storage_class != SPV_STORAGE_CLASS_OUTPUT || is_listed(self, inst->id)))
        sf_vec_push(self->scratch, &self->initialised, inst);
}

static bool is_shared(const struct translator *self, const struct sf_spv_inst *variable)
{
    return variable->operands[0] == SPV_STORAGE_CLASS_WORKGROUP ||
           (variable->operands[0] == SPV_STORAGE_CLASS_OUTPUT &&
            (self->shader->stage == SF_IR_TESS_CONTROL || self->shader->stage == SF_IR_MESH));
}

static void run_initialisers(struct translator *self, bool shared)
{
    sf_vec_for (inst, &self->initialised) {
        self->inst = *inst;
        if (is_shared(self, *inst) == shared)
            sf_lower_store(self, sf_lower_value(self, (*inst)->id)->pointer, sf_lower_operand(self, 1));
    }
}

/* One invocation fills shared memory while the others wait. */
static void initialise_shared_memory(struct translator *self)
{
    struct sf_ir_builder *builder = &self->builder;
    struct sf_ir_variable *index = sf_ir_variable_create(self->shader, NULL, SF_IR_MODE_SYSTEM,
                                                         sf_ir_vector_type(&self->shader->types, SF_IR_UINT, 32, 1));

    index->builtin = SPV_BUILT_IN_LOCAL_INVOCATION_INDEX;

    struct sf_ir_value *invocation = sf_ir_build_load(builder, sf_ir_deref_variable(index));
    struct sf_ir_node *first_only = sf_ir_begin_if(builder, ALU(IEQ, invocation, WORD(0)));

    run_initialisers(self, true);
    sf_ir_end(builder, first_only);

    struct sf_ir_instr *barrier = sf_ir_build_intrinsic(builder, SF_IR_CONTROL_BARRIER, NULL, NULL, 0, 0);

    barrier->indices[SF_IR_INDEX_SCOPE] = barrier->indices[SF_IR_INDEX_MEMORY_SCOPE] = SPV_SCOPE_WORKGROUP;
    barrier->indices[SF_IR_INDEX_SEMANTICS] =
        SPV_MEMORY_SEMANTICS_ACQUIRE_RELEASE | SPV_MEMORY_SEMANTICS_WORKGROUP_MEMORY;
}

void sf_lower_initialise_globals(struct translator *self)
{
    bool has_shared = false;

    run_initialisers(self, false);
    sf_vec_for (inst, &self->initialised)
        has_shared |= is_shared(self, *inst);
    if (has_shared)
        initialise_shared_memory(self);
}
