/* Functions and calls. The IR passes everything by reference, so a pointer argument keeps its aliasing, and any other
 * argument goes through a temporary. */
#include "core/ir/from_spirv/translator.h"

static bool is_reference(const struct type *type)
{
    return type->opcode == SPV_OP_TYPE_POINTER && !type->ir;
}

static const struct type *signature_of(struct translator *self, uint32_t id)
{
    const struct sf_spv_inst *function = sf_spv_def(self->module, id);

    if (!function || function->opcode != SPV_OP_FUNCTION)
        sf_lower_malformed(self, "%%%u is not a function", id);

    const struct type *signature = sf_lower_type(self, function->operands[1]);

    if (signature->opcode != SPV_OP_TYPE_FUNCTION)
        sf_lower_malformed(self, "%%%u does not have a function type", id);
    return signature;
}

struct sf_ir_function *sf_lower_function(struct translator *self, uint32_t id)
{
    const struct type *signature = signature_of(self, id), *result = signature->element;
    struct entity *entity = sf_lower_entity(self, id);
    uint32_t control = sf_spv_def(self->module, id)->operands[0];

    if (entity->function)
        return entity->function;
    entity->function =
        sf_ir_function_create(self->shader, sf_lower_name(self, id),
                              result->opcode == SPV_OP_TYPE_VOID ? NULL : sf_lower_ir_type(self, result));
    sf_lower_spend(self, signature->length);
    for (uint32_t i = 0; i < signature->length; i++) {
        const struct type *type = signature->members[i].type;
        const struct sf_ir_variable *param = sf_ir_param_create(
            self->shader, entity->function, sf_lower_ir_type(self, is_reference(type) ? type->element : type));

        if (is_reference(type))
            sf_map_add(self->scratch, &self->references, (uintptr_t)param);
    }
    if (control & (SPV_FUNCTION_CONTROL_PURE | SPV_FUNCTION_CONTROL_CONST))
        sf_map_set(self->scratch, &self->function_controls, (uintptr_t)entity->function, control);
    sf_vec_push(self->scratch, &self->called, sf_spv_def(self->module, id));
    return entity->function;
}

static struct sf_ir_deref pass_argument(struct translator *self, const struct type *type, struct value *argument)
{
    if (is_reference(type)) {
        const struct pointer *pointer = sf_lower_pointer(self, argument);

        if (pointer->kind != POINTER_VARIABLE)
            sf_lower_unsupported(self, "%s pointers as arguments",
                                 sf_spv_enumerant_name(SPV_KIND_STORAGE_CLASS, type->storage_class));
        return pointer->deref;
    }
    if (argument->kind == VALUE_HANDLE && sf_ir_deref_type(&argument->handle->object) == type->ir)
        return argument->handle->object;

    struct pointer temporary = sf_lower_temporary(self, type);

    sf_lower_store(self, &temporary, argument);
    return temporary.deref;
}

void sf_lower_call(struct translator *self, const struct sf_spv_inst *inst)
{
    struct sf_ir_function *callee = sf_lower_function(self, inst->operands[0]);
    const struct type *signature = signature_of(self, inst->operands[0]);

    if (inst->count - 1 != signature->length)
        sf_lower_malformed(self, "it passes %u arguments for %u parameters", inst->count - 1, signature->length);

    struct sf_ir_deref *arguments = SF_NEW_ARRAY(self->scratch, struct sf_ir_deref, signature->length);

    for (uint32_t i = 0; i < signature->length; i++)
        arguments[i] = pass_argument(self, signature->members[i].type, sf_lower_operand(self, i + 1));
    if (!callee->return_type) {
        sf_ir_build_call(&self->builder, callee, arguments, NULL);
        return;
    }

    struct pointer result = sf_lower_temporary(self, signature->element);

    result.relaxed = sf_lower_decoration(self, inst->operands[0], SPV_DECORATION_RELAXED_PRECISION) != NULL;
    sf_ir_build_call(&self->builder, callee, arguments, &result.deref);
    sf_lower_define(self, sf_lower_load(self, &result));
}

static void receive_parameters(struct translator *self, const struct sf_spv_inst *function)
{
    const struct type *signature = signature_of(self, function->id);
    const struct sf_spv_inst *inst = function->next;
    uint32_t count = 0;

    for (; inst && inst->opcode != SPV_OP_LABEL && inst->opcode != SPV_OP_FUNCTION_END; inst = inst->next) {
        if (inst->opcode != SPV_OP_FUNCTION_PARAMETER)
            continue;
        self->inst = inst;
        if (count == signature->length)
            sf_lower_malformed(self, "the function's type has only %u parameters", count);

        const struct type *type = signature->members[count].type;
        struct sf_ir_variable *variable = self->builder.body->params.data[count++];
        struct pointer pointer = sf_lower_variable_pointer(variable, is_reference(type) ? type->element : type);

        variable->name = sf_lower_name(self, inst->id);
        variable->traits = sf_lower_decoration(self, inst->id, SPV_DECORATION_ALIASED) ? SF_IR_ALIASED : 0;
        pointer.relaxed = is_reference(type) && sf_lower_decoration(self, inst->id, SPV_DECORATION_RELAXED_PRECISION);
        sf_lower_define(self, is_reference(type) ? sf_lower_pointer_value(self, type, pointer)
                                                 : sf_lower_load(self, &pointer));
    }
    self->inst = function;
    if (!inst || inst->opcode != SPV_OP_LABEL)
        sf_lower_unsupported(self, "calls to a function that has no body");
}

/* SPIR-V lets a value be used wherever its block dominates, such as after the loop that it is defined in. The
 * translation's flags hide that from the IR, so a value that is used outside its own list goes through a register. */
struct escapes {
    struct translator *self;
    uint32_t first_value;
    uint32_t *depths; /* per value: 1 + how deep its list lies, or 0 until it is seen */
    struct sf_ir_register **registers;
    SF_VEC(const struct sf_ir_list *) open_lists;
};

static void reroute_if_escaped(struct sf_ir_src *src, void *context)
{
    struct escapes *escapes = context;
    struct sf_ir_value *value = src->ssa;

    if (!value)
        return;

    uint32_t number = value->index - escapes->first_value, depth = escapes->depths[number];
    struct sf_ir_register **reg = &escapes->registers[number];

    if (depth && depth <= escapes->open_lists.count &&
        escapes->open_lists.data[depth - 1] == value->parent->block->list)
        return;
    if (!*reg) {
        struct sf_ir_builder builder = escapes->self->builder;

        builder.cursor = (struct sf_ir_cursor){value->parent->block, value->parent->next};
        *reg = sf_ir_register_create(builder.shader, builder.body, value->components, value->bit_size);
        sf_ir_build_write_register(&builder, *reg, value);
    }
    src->ssa = NULL;
    src->reg = *reg;
}

static void reroute_list(struct escapes *escapes, const struct sf_ir_list *list)
{
    struct translator *self = escapes->self;

    sf_vec_push(self->scratch, &escapes->open_lists, list);
    if (escapes->open_lists.count > SF_IR_MAX_DEPTH)
        sf_lower_unsupported(self, "control flow that nests this deep");
    for (struct sf_ir_node *node = list->first; node; node = node->next) {
        reroute_if_escaped(&node->condition, escapes);
        sf_ir_for_instrs (instr, node) {
            sf_ir_visit_srcs(instr, reroute_if_escaped, escapes);
            if (instr->dest_kind == SF_IR_DEST_SSA)
                escapes->depths[instr->value.index - escapes->first_value] = escapes->open_lists.count;
        }
        for (unsigned i = 0; i < 2 && node->lists[i].first; i++)
            reroute_list(escapes, &node->lists[i]);
    }
    escapes->open_lists.count--;
}

void sf_lower_function_body(struct translator *self, const struct sf_spv_inst *function)
{
    struct sf_ir_function *translated = sf_lower_entity(self, function->id)->function;
    struct escapes escapes = {self, self->shader->value_limit};

    sf_lower_begin_function(self, translated);
    if (translated == self->shader->entry)
        sf_lower_initialise_globals(self);
    self->inst = function;
    receive_parameters(self, function);
    sf_lower_blocks(self, function, signature_of(self, function->id)->element);

    uint32_t value_count = self->shader->value_limit - escapes.first_value;

    self->inst = function;
    escapes.depths = SF_NEW_ARRAY(self->scratch, uint32_t, value_count);
    escapes.registers = SF_NEW_ARRAY(self->scratch, struct sf_ir_register *, value_count);
    reroute_list(&escapes, &translated->body->nodes);
}
