/* Drives the translation: decorations, the entry point and its modes, module-scope declarations, and then the functions
 * that the entry point reaches. */
#include "core/ir/from_spirv/translator.h"
#include "core/ir/validate.h"

/* Work beyond a module's own size comes from whole large arrays that are loaded, stored or rebuilt. */
enum { BASE_BUDGET = 1 << 19, BUDGET_PER_WORD = 32 };

static _Noreturn void give_up(struct translator *self, bool unsupported, const char *message)
{
    struct sf_arena *arena = self->shader->arena;
    const struct sf_spv_inst *inst = self->inst;

    if (!inst)
        self->result->error = sf_copy_string(arena, message);
    else if (inst->id)
        self->result->error = sf_printf(arena, "%s (%%%u): %s", sf_spv_opcode_name(inst->opcode), inst->id, message);
    else
        self->result->error = sf_printf(arena, "%s: %s", sf_spv_opcode_name(inst->opcode), message);
    self->result->unsupported = unsupported;
    longjmp(self->escape, 1);
}

void sf_lower_malformed(struct translator *self, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    const char *message = sf_vprintf(self->scratch, format, arguments);

    va_end(arguments);
    give_up(self, false, message);
}

void sf_lower_unsupported(struct translator *self, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    const char *what = sf_vprintf(self->scratch, format, arguments);

    va_end(arguments);
    give_up(self, true, sf_printf(self->scratch, "the translator does not handle %s", what));
}

void sf_lower_spend(struct translator *self, uint64_t amount)
{
    if (amount > self->budget)
        sf_lower_unsupported(self, "aggregates this large");
    self->budget -= amount;
}

struct entity *sf_lower_entity(struct translator *self, uint32_t id)
{
    const struct sf_spv_inst *definition = sf_spv_def(self->module, id);

    if (!definition)
        sf_lower_malformed(self, "%%%u is not defined", id);
    return &self->entities[definition->mark];
}

const struct decoration *sf_lower_decoration(struct translator *self, uint32_t id, uint32_t kind)
{
    const struct decoration *decoration = sf_lower_entity(self, id)->decorations;

    while (decoration && (decoration->kind != kind || decoration->member != NO_MEMBER))
        decoration = decoration->next;
    return decoration;
}

const char *sf_lower_name(struct translator *self, uint32_t id)
{
    const struct sf_spv_inst *name = sf_lower_entity(self, id)->name;
    const char *text = name ? sf_spv_read_string(self->shader->arena, name->operands + 1, name->count - 1) : "";

    return *text ? text : NULL;
}

static void decorate(struct translator *self, uint32_t id, uint32_t member, uint32_t kind, uint32_t value)
{
    struct entity *target = sf_lower_entity(self, id);
    struct decoration *decoration = SF_NEW(self->scratch, struct decoration);

    sf_lower_spend(self, 1);
    *decoration = (struct decoration){target->decorations, member, kind, value};
    target->decorations = decoration;
}

static void apply_group(struct translator *self, const struct sf_spv_inst *inst)
{
    const struct decoration *group = sf_lower_entity(self, sf_spv_operand(inst, 0))->decorations;
    bool to_members = inst->opcode == SPV_OP_GROUP_MEMBER_DECORATE;

    for (uint32_t i = 1; i < inst->count; i += to_members ? 2 : 1) {
        for (const struct decoration *each = group; each; each = each->next)
            decorate(self, inst->operands[i], to_members ? sf_spv_operand(inst, i + 1) : NO_MEMBER, each->kind,
                     each->value);
    }
}

/* Once this holds, the operands that the grammar demands can be read without a check. */
static bool has_required_operands(const struct sf_spv_inst *inst)
{
    const struct sf_spv_entry *entry = inst->entry;

    return entry && (inst->count >= entry->operand_count || entry->operands[inst->count].quantifier != SF_SPV_ONE);
}

static void index_module(struct translator *self)
{
    uint32_t count = 0;

    sf_spv_for_module (inst, self->module) {
        self->inst = inst;
        if (!sf_spv_opcode(inst->opcode))
            sf_lower_unsupported(self, "opcode %u", inst->opcode);
        if (!has_required_operands(inst))
            sf_lower_malformed(self, "it has too few operands");
        if (inst->entry->has_result && (!inst->id || sf_spv_def(self->module, inst->id) != inst))
            sf_lower_malformed(self, "its result id is 0, or is defined twice");
        inst->mark = inst->id ? count++ : 0;
    }
    self->entities = SF_NEW_ARRAY(self->scratch, struct entity, count);
    sf_spv_for_insts (inst, self->module, SF_SPV_NAMES) {
        if (inst->opcode == SPV_OP_NAME && sf_spv_def(self->module, inst->operands[0]))
            sf_lower_entity(self, inst->operands[0])->name = inst;
    }
    sf_spv_for_insts (inst, self->module, SF_SPV_ANNOTATIONS) {
        self->inst = inst;
        if (inst->opcode == SPV_OP_DECORATE)
            decorate(self, inst->operands[0], NO_MEMBER, inst->operands[1], sf_spv_operand(inst, 2));
        else if (inst->opcode == SPV_OP_MEMBER_DECORATE)
            decorate(self, inst->operands[0], inst->operands[1], inst->operands[2], sf_spv_operand(inst, 3));
        else if (inst->opcode == SPV_OP_GROUP_DECORATE || inst->opcode == SPV_OP_GROUP_MEMBER_DECORATE)
            apply_group(self, inst);
    }
    self->inst = NULL;
}

static enum sf_ir_stage stage_of(struct translator *self, uint32_t model)
{
    if (model == SPV_EXECUTION_MODEL_TASK_EXT || model == SPV_EXECUTION_MODEL_TASK_NV)
        return SF_IR_TASK;
    if (model == SPV_EXECUTION_MODEL_MESH_EXT || model == SPV_EXECUTION_MODEL_MESH_NV)
        return SF_IR_MESH;
    if (model > SPV_EXECUTION_MODEL_GL_COMPUTE)
        sf_lower_unsupported(self, "%s shaders", sf_spv_enumerant_name(SPV_KIND_EXECUTION_MODEL, model));
    return model;
}

static void choose_entry_point(struct translator *self)
{
    const struct sf_launch *launch = self->options.settings;
    bool launch_chooses = !self->options.entry_point && launch && launch->entry_point;
    const char *name = launch_chooses ? launch->entry_point : self->options.entry_point;
    const struct sf_spv_inst *chosen = NULL, *of_stage = NULL;
    uint32_t count_of_stage = 0;

    sf_spv_for_insts (inst, self->module, SF_SPV_ENTRY_POINTS) {
        if (inst->opcode != SPV_OP_ENTRY_POINT || (launch_chooses && inst->operands[0] != launch->stage))
            continue;
        of_stage = inst;
        count_of_stage++;
        if (name && strcmp(name, sf_spv_string(self->module, inst, 2)) != 0)
            continue;
        if (!chosen || (chosen->operands[0] != SPV_EXECUTION_MODEL_GL_COMPUTE &&
                        inst->operands[0] == SPV_EXECUTION_MODEL_GL_COMPUTE))
            chosen = inst;
    }
    /* Translators rename the entry point, and a launch serves their output too. */
    if (!chosen && launch_chooses && count_of_stage == 1)
        chosen = of_stage;
    if (!chosen && name)
        sf_lower_malformed(self, "there is no entry point named \"%s\"", name);
    if (!chosen)
        sf_lower_unsupported(self, "a module without OpEntryPoint");
    self->inst = self->entry_point = chosen;
    self->shader->stage = stage_of(self, chosen->operands[0]);
}

static uint8_t *float_control(struct sf_ir_float_controls *controls, uint32_t mode)
{
    switch (mode) {
    case SPV_EXECUTION_MODE_DENORM_PRESERVE:
        return &controls->preserve_denormals;
    case SPV_EXECUTION_MODE_DENORM_FLUSH_TO_ZERO:
        return &controls->flush_denormals;
    case SPV_EXECUTION_MODE_SIGNED_ZERO_INF_NAN_PRESERVE:
        return &controls->preserve_specials;
    case SPV_EXECUTION_MODE_ROUNDING_MODE_RTE:
        return &controls->round_to_even;
    case SPV_EXECUTION_MODE_ROUNDING_MODE_RTZ:
        return &controls->round_to_zero;
    default:
        return NULL;
    }
}

/* The mode that an instruction gives the entry point, or UINT32_MAX. */
static uint32_t mode_of(const struct translator *self, const struct sf_spv_inst *inst)
{
    bool is_mode = inst->opcode == SPV_OP_EXECUTION_MODE || inst->opcode == SPV_OP_EXECUTION_MODE_ID;

    return is_mode && inst->operands[0] == self->entry_point->operands[1] ? inst->operands[1] : UINT32_MAX;
}

static void read_modes(struct translator *self)
{
    struct sf_ir_modes *modes = &self->shader->modes;

    sf_spv_for_insts (inst, self->module, SF_SPV_MODES) {
        uint32_t mode = mode_of(self, inst), operand = sf_spv_operand(inst, 2);
        uint8_t *sizes = float_control(&self->shader->float_controls, mode);

        if (sizes && (operand == 16 || operand == 32 || operand == 64))
            *sizes |= operand;
        modes->invocations = mode == SPV_EXECUTION_MODE_INVOCATIONS ? operand : modes->invocations;
        modes->output_vertices = mode == SPV_EXECUTION_MODE_OUTPUT_VERTICES ? operand : modes->output_vertices;
        modes->reconverges_maximally |= mode == SPV_EXECUTION_MODE_MAXIMALLY_RECONVERGES_KHR;
        modes->subgroups_reconverge |= mode == SPV_EXECUTION_MODE_SUBGROUP_UNIFORM_CONTROL_FLOW_KHR;
    }
}

/* A constant that is decorated WorkgroupSize overrides the execution mode. */
static void read_workgroup_size(struct translator *self, const struct sf_spv_inst *built_in)
{
    uint32_t *size = self->shader->workgroup_size;

    sf_spv_for_insts (inst, self->module, SF_SPV_MODES) {
        self->inst = inst;
        for (unsigned i = 0; i < 3; i++) {
            if (mode_of(self, inst) == SPV_EXECUTION_MODE_LOCAL_SIZE)
                size[i] = sf_spv_operand(inst, 2 + i);
            else if (mode_of(self, inst) == SPV_EXECUTION_MODE_LOCAL_SIZE_ID)
                size[i] = sf_lower_constant_operand(self, 2 + i);
        }
    }
    self->inst = built_in;
    for (unsigned i = 0; built_in && i < 3; i++) {
        uint64_t bits;

        if (!sf_lower_constant_bits(sf_lower_element(self, sf_lower_value(self, built_in->id), i), &bits))
            sf_lower_malformed(self, "the WorkgroupSize built-in has an undefined component");
        size[i] = (uint32_t)bits;
    }
    if (!size[0] || !size[1] || !size[2])
        sf_lower_malformed(self, "the workgroup size is %u by %u by %u", size[0], size[1], size[2]);
}

static bool lower_extended(struct translator *self, const struct sf_spv_inst *inst)
{
    if (inst->opcode != SPV_OP_EXT_INST && inst->opcode != SPV_OP_EXT_INST_WITH_FORWARD_REFS_KHR)
        return false;

    enum spv_set set = sf_spv_imported_set(self->module, inst->operands[0]);

    if (sf_spv_def_opcode(self->module, inst->operands[0]) != SPV_OP_EXT_INST_IMPORT)
        sf_lower_malformed(self, "%%%u is not an imported instruction set", inst->operands[0]);
    if (sf_spv_set_is_non_semantic(set) || set == SPV_SET_DEBUG_INFO || set == SPV_SET_OPENCL_DEBUG)
        return true;
    if (set != SPV_SET_GLSL || !self->builder.body || !sf_lower_glsl(self, inst))
        sf_lower_unsupported(self, "instruction %u of %s", inst->operands[1],
                             sf_spv_string(self->module, sf_spv_def(self->module, inst->operands[0]), 0));
    return true;
}

static bool has_no_effect(uint32_t opcode)
{
    return opcode == SPV_OP_NOP || opcode == SPV_OP_LINE || opcode == SPV_OP_NO_LINE;
}

void sf_lower_instruction(struct translator *self, const struct sf_spv_inst *inst)
{
    self->inst = inst;
    if (!(sf_lower_memory(self, inst) || sf_lower_composite(self, inst) || sf_lower_arithmetic(self, inst) ||
          sf_lower_matrix(self, inst) || lower_extended(self, inst) || sf_lower_image(self, inst) ||
          sf_lower_intrinsic(self, inst) || sf_lower_pointer_comparison(self, inst) || has_no_effect(inst->opcode)))
        sf_lower_unsupported(self, "this instruction");
    self->builder.alu_flags = 0;
}

static void lower_globals(struct translator *self)
{
    const struct sf_spv_inst *workgroup_size = NULL;

    sf_spv_for_insts (inst, self->module, SF_SPV_GLOBALS) {
        self->inst = inst;
        if (inst->opcode == SPV_OP_VARIABLE) {
            sf_lower_variable(self, inst);
        } else if (sf_lower_constant_declaration(self, inst)) {
            const struct decoration *built_in = sf_lower_decoration(self, inst->id, SPV_DECORATION_BUILT_IN);

            if (built_in && built_in->value == SPV_BUILT_IN_WORKGROUP_SIZE)
                workgroup_size = inst;
        } else if (!sf_lower_type_declaration(self, inst) && !lower_extended(self, inst) &&
                   !has_no_effect(inst->opcode)) {
            sf_lower_unsupported(self, "this declaration");
        }
    }
    if (sf_ir_has_workgroups(self->shader->stage))
        read_workgroup_size(self, workgroup_size);
}

/* Whatever else a broken module gets wrong shows in the IR, so the interpreter never meets it. */
static void check_result(struct translator *self)
{
    struct sf_report report = {.arena = self->scratch};

    self->inst = NULL;
    sf_ir_link(self->shader);
    sf_ir_validate(self->shader, &report);

    const struct sf_diagnostic *error = sf_report_first_error(&report);

    if (error)
        sf_lower_malformed(self, "its translation breaks %s: %s", error->rule->id, error->message);
}

static void translate(struct translator *self)
{
    if (!self->module || self->module->tail.count)
        sf_lower_malformed(self, "it is not a whole SPIR-V module");
    index_module(self);
    choose_entry_point(self);
    read_modes(self);
    self->shader->modes.has_vulkan_memory_model =
        sf_spv_declares_capability(self->module, SPV_CAPABILITY_VULKAN_MEMORY_MODEL);
    self->has_shared_pointers = sf_spv_declares_capability(self->module, SPV_CAPABILITY_VARIABLE_POINTERS);
    lower_globals(self);
    self->inst = self->entry_point;
    self->shader->entry = sf_lower_function(self, self->entry_point->operands[1]);
    for (uint32_t i = 0; i < self->called.count; i++)
        sf_lower_function_body(self, self->called.data[i]);
    sf_lower_check_calls(self);
    check_result(self);
    if (self->options.wants_layouts)
        sf_lower_layouts(self);
    self->result->shader = self->shader;
}

/* Apart from its caller, so that no local variable lives across the longjmp. */
static void attempt(struct translator *self)
{
    if (!setjmp(self->escape))
        translate(self);
}

struct sf_translation sf_ir_from_spirv(struct sf_arena *arena, struct sf_bytes binary,
                                       struct sf_translate_options options)
{
    struct sf_arena scratch = {.heap = arena->heap};
    struct sf_translation result = {0};
    struct translator self = {
        .scratch = &scratch,
        .options = options,
        .result = &result,
        .budget = BASE_BUDGET + (uint64_t)BUDGET_PER_WORD * (binary.size / 4),
    };

    self.module = sf_spv_module_read(&scratch, binary);
    self.shader = sf_ir_shader_create(arena, SF_IR_COMPUTE);
    attempt(&self);
    sf_arena_reset(&scratch);
    return result;
}
