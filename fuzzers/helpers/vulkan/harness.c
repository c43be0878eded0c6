/* Gives a shader a new entry function, which trades its inputs and outputs with the host through a storage buffer.
 *
 * Vulkan bounds neither interpolation nor what clipping does to a position, so a value that came through the fixed
 * stages could not be judged. The stage's variables therefore become private ones. Its functions stay as they are, and
 * run in a real draw, with the stage's own quads, discards and levels of detail.
 *
 * The buffer also shows whether the run was the one that the launch describes: a driver may run a vertex twice, and may
 * group a workgroup's invocations in any way. */
#include "fuzzers/helpers/vulkan/harness.h"
#include "core/base/floats.h"
#include "core/base/format.h"

/* The buffer starts with a word for each row, which counts its invocations. In a compute shader the first is set by
 * any that is in another subgroup or lane than the launch says. */
enum { COUNTER_WORDS = SF_FRAGMENTS };

static void read_decorations(struct rewriter *self)
{
    sf_spv_for_insts (inst, self->module, SF_SPV_ANNOTATIONS) {
        bool has_member = inst->opcode == SPV_OP_MEMBER_DECORATE;

        if (inst->opcode == SPV_OP_DECORATE || has_member)
            sf_map_set(self->job->arena, &self->decorations,
                       decoration_key(inst->operands[0], has_member ? inst->operands[1] : WHOLE,
                                      sf_spv_operand(inst, 1 + has_member)),
                       (uint64_t)sf_spv_operand(inst, 2 + has_member) + 1);
    }
}

static bool is_listed(const struct rewriter *self, uint32_t variable)
{
    sf_vec_for (id, &self->interface)
        if (*id == variable)
            return true;
    return false;
}

static uint32_t add_built_in(struct rewriter *self, uint32_t storage, uint32_t type, uint32_t built_in)
{
    uint32_t variable = DECLARE(VARIABLE, sf_spv_pointer_type(self->module, storage, type), storage);

    DECLARE(DECORATE, 0, variable, SPV_DECORATION_BUILT_IN, built_in);
    sf_vec_push(self->job->arena, &self->interface, variable);
    return variable;
}

/* An entry point may have only one variable for each built-in. */
static uint32_t load_integer_built_in(struct rewriter *self, uint32_t built_in)
{
    uint32_t variable = 0, name;

    sf_vec_for (id, &self->interface)
        if (find_decoration(self, *id, WHOLE, SPV_DECORATION_BUILT_IN, &name) && name == built_in &&
            !sf_map_get(&self->moved, *id))
            variable = *id;
    if (!variable)
        variable = add_built_in(self, SPV_STORAGE_CLASS_INPUT, self->uint_type, built_in);

    uint32_t value = EMIT(LOAD, sf_spv_pointee(self->module, sf_spv_type_of(self->module, variable)), variable);

    /* Takes either signedness. */
    return EMIT(I_ADD, self->uint_type, value, NUMBER(0));
}

static bool is_binding_free(const struct sf_vk_job *job, uint32_t binding)
{
    sf_vec_for (descriptor, &job->shader.reflection.descriptors)
        if (descriptor->set == 0 && descriptor->binding == binding)
            return false;
    return !sf_launch_find(job->launch, SF_BUFFER_STORAGE, 0, binding, 0);
}

static void declare_exchange(struct rewriter *self)
{
    uint32_t words = DECLARE(TYPE_RUNTIME_ARRAY, 0, self->uint_type), block = DECLARE(TYPE_STRUCT, 0, words);

    while (!is_binding_free(self->job, self->harness->binding))
        self->harness->binding++;
    self->exchange = DECLARE(VARIABLE, sf_spv_pointer_type(self->module, SPV_STORAGE_CLASS_STORAGE_BUFFER, block),
                             SPV_STORAGE_CLASS_STORAGE_BUFFER);
    DECLARE(DECORATE, 0, words, SPV_DECORATION_ARRAY_STRIDE, 4);
    DECLARE(MEMBER_DECORATE, 0, block, 0, SPV_DECORATION_OFFSET, 0);
    DECLARE(DECORATE, 0, block, SPV_DECORATION_BLOCK);
    DECLARE(DECORATE, 0, self->exchange, SPV_DECORATION_DESCRIPTOR_SET, 0);
    DECLARE(DECORATE, 0, self->exchange, SPV_DECORATION_BINDING, self->harness->binding);
    if (self->module->version >= SF_VERSION(1, 4))
        sf_vec_push(self->job->arena, &self->interface, self->exchange);
}

static void update_counter(struct rewriter *self, uint32_t opcode, uint32_t index, uint32_t amount)
{
    bool has_model = sf_spv_declares_capability(self->module, SPV_CAPABILITY_VULKAN_MEMORY_MODEL);
    uint32_t scope = NUMBER(has_model ? SPV_SCOPE_QUEUE_FAMILY : SPV_SCOPE_DEVICE);

    sf_spv_emit(self->code, opcode, self->uint_type, SF_SPV_OPERANDS(word_at(self, index), scope, NUMBER(0), amount));
}

static void mark_strays(struct rewriter *self)
{
    uint32_t type = self->uint_type, size = NUMBER(self->job->launch->subgroup_size), difference = NUMBER(0);
    uint32_t index = load_integer_built_in(self, SPV_BUILT_IN_LOCAL_INVOCATION_INDEX);
    uint32_t lane = EMIT(U_MOD, type, index, size), subgroup = EMIT(U_DIV, type, index, size);
    const uint32_t expected[][2] = {{SPV_BUILT_IN_SUBGROUP_SIZE, size},
                                    {SPV_BUILT_IN_SUBGROUP_ID, subgroup},
                                    {SPV_BUILT_IN_SUBGROUP_LOCAL_INVOCATION_ID, lane}};

    sf_spv_require_capability(self->module, SPV_CAPABILITY_GROUP_NON_UNIFORM);
    for (size_t i = 0; i < SF_COUNT(expected); i++)
        difference = EMIT(BITWISE_OR, type, difference,
                          EMIT(BITWISE_XOR, type, load_integer_built_in(self, expected[i][0]), expected[i][1]));
    update_counter(self, SPV_OP_ATOMIC_OR, NUMBER(0), difference);
}

static uint32_t begin_vertex(struct rewriter *self)
{
    uint32_t real = sf_spv_float_type(self->module, 32), vector = sf_spv_vector_type(self->module, real, 4);

    EMIT(STORE, 0, add_built_in(self, SPV_STORAGE_CLASS_OUTPUT, vector, SPV_BUILT_IN_POSITION),
         sf_spv_constant(self->module, vector, sf_float_bits(1, 32)));
    EMIT(STORE, 0, add_built_in(self, SPV_STORAGE_CLASS_OUTPUT, real, SPV_BUILT_IN_POINT_SIZE),
         sf_spv_constant(self->module, real, sf_float_bits(1, 32)));
    return load_integer_built_in(self, SPV_BUILT_IN_VERTEX_INDEX);
}

/* The inverse of sf_fragment_pixel(). */
static uint32_t begin_fragment(struct rewriter *self)
{
    uint32_t type = self->uint_type, vector = sf_spv_vector_type(self->module, sf_spv_float_type(self->module, 32), 4);
    uint32_t place = EMIT(LOAD, vector, add_built_in(self, SPV_STORAGE_CLASS_INPUT, vector, SPV_BUILT_IN_FRAG_COORD));
    uint32_t pixel = EMIT(CONVERT_F_TO_U, sf_spv_vector_type(self->module, type, 2),
                          EMIT(VECTOR_SHUFFLE, sf_spv_vector_type(self->module, sf_spv_float_type(self->module, 32), 2),
                               place, place, 0, 1));
    uint32_t column = EMIT(BITWISE_AND, type, EMIT(COMPOSITE_EXTRACT, type, pixel, 0), NUMBER(1));

    return EMIT(I_ADD, type, column, EMIT(I_MUL, type, EMIT(COMPOSITE_EXTRACT, type, pixel, 1), NUMBER(2)));
}

static void write_entry_function(struct rewriter *self, const struct sf_spv_inst *original)
{
    static const struct sf_buffer discards = {SF_BUFFER_OUTPUT, SF_SLOT_EFFECT, SF_EFFECT_DISCARDED};
    enum spv_execution_model model = self->harness->model;

    sf_spv_emit(self->code, SPV_OP_LABEL, 0, NULL, 0);
    if (model == SPV_EXECUTION_MODEL_GL_COMPUTE) {
        mark_strays(self);
    } else {
        self->row = model == SPV_EXECUTION_MODEL_VERTEX ? begin_vertex(self) : begin_fragment(self);
        update_counter(self, SPV_OP_ATOMIC_I_ADD, self->row, NUMBER(1));
        sf_vk_trade_variables(self, SF_BUFFER_INPUT);
    }
    EMIT(FUNCTION_CALL, original->type, original->id);
    sf_vk_trade_variables(self, SF_BUFFER_OUTPUT);
    /* It holds 1 beforehand. A fragment that is discarded does not get here, and one that is demoted stores nothing. */
    if (model == SPV_EXECUTION_MODEL_FRAGMENT)
        EMIT(STORE, 0, sf_vk_slot_word(self, &discards, 0), NUMBER(0));
    sf_spv_emit(self->code, SPV_OP_RETURN, 0, NULL, 0);
    sf_spv_emit(self->code, SPV_OP_FUNCTION_END, 0, NULL, 0);
}

static bool concerns_outputs(uint32_t mode)
{
    return mode == SPV_EXECUTION_MODE_XFB || mode == SPV_EXECUTION_MODE_STENCIL_REF_REPLACING_EXT ||
           (mode >= SPV_EXECUTION_MODE_DEPTH_REPLACING && mode <= SPV_EXECUTION_MODE_DEPTH_UNCHANGED);
}

static void replace_entry_points(struct rewriter *self, uint32_t function)
{
    const struct sf_spv_entry_point *chosen = self->job->shader.entry_point;
    sf_u32_vec operands = {0};

    sf_spv_for_insts (inst, self->module, SF_SPV_MODES) {
        if (inst->operands[0] == chosen->function && !concerns_outputs(inst->operands[1]))
            inst->operands[0] = function;
        else
            sf_spv_remove(self->module, inst);
    }
    sf_spv_for_insts (inst, self->module, SF_SPV_ENTRY_POINTS)
        sf_spv_remove(self->module, inst);
    sf_vec_push(self->job->arena, &operands, chosen->model);
    sf_vec_push(self->job->arena, &operands, function);
    sf_spv_append_string(self->job->arena, &operands, chosen->name);
    sf_vec_for (id, &self->interface)
        if (self->module->version >= SF_VERSION(1, 4) || !sf_map_get(&self->moved, *id))
            sf_vec_push(self->job->arena, &operands, *id);
    sf_spv_declare(self->module, SPV_OP_ENTRY_POINT, 0, operands.data, operands.count);
}

/* The new function has none, and an inliner that crashes on such a mix would be blamed on the user's shader. */
static void strip_debug_info(struct sf_spv_module *module)
{
    sf_spv_for_module (inst, module) {
        const struct sf_spv_inst *set = sf_spv_def(module, sf_spv_operand(inst, 0));

        if ((inst->opcode == SPV_OP_EXT_INST || inst->opcode == SPV_OP_EXT_INST_WITH_FORWARD_REFS_KHR) && set &&
            strstr(sf_spv_string(module, set, 0), "DebugInfo"))
            sf_spv_remove(module, inst);
    }
    sf_spv_for_module (inst, module)
        if (inst->opcode == SPV_OP_NAME && !sf_spv_def(module, inst->operands[0]))
            sf_spv_remove(module, inst);
}

static void read_interface(struct rewriter *self)
{
    const struct sf_spv_entry_point *chosen = self->job->shader.entry_point;

    sf_spv_for_insts (inst, self->module, SF_SPV_ENTRY_POINTS) {
        if (inst->operands[0] != chosen->model || strcmp(sf_spv_string(self->module, inst, 2), chosen->name) != 0)
            continue;
        sf_spv_for_ids (i, inst)
            if (i > 1 && !is_listed(self, inst->operands[i]))
                sf_vec_push(self->job->arena, &self->interface, inst->operands[i]);
    }
}

/* A variable pointer to a stage variable, for one, would make it invalid. */
static const char *check_validity(struct sf_arena *arena, struct sf_bytes binary)
{
    struct sf_options options = sf_options_default();
    struct sf_report report = {.arena = arena};

    options.env = sf_target_env_find("vulkan1.3");
    options.flags = SF_SKIP_BLOCK_LAYOUT | SF_ALLOW_OFFSET_TEXTURE_OPERAND | SF_ALLOW_VULKAN_32_BIT_BITWISE;
    sf_spirv_format.check(binary, &options, &report);
    return report.error_count ? sf_printf(arena, "the module that would be run in its place breaks %s",
                                          sf_report_first_error(&report)->rule->id)
                              : NULL;
}

const char *sf_vk_fit_harness(struct sf_vk_job *job, struct sf_bytes *binary)
{
    enum spv_execution_model model = job->shader.entry_point->model;
    struct sf_spv_module *module = sf_spv_module_read(job->arena, job->shader.binary);
    const struct sf_spv_inst *original = sf_spv_def(module, job->shader.entry_point->function);
    struct rewriter *self = &(struct rewriter){job, .module = module, .code = sf_spv_at_end(module, SF_SPV_FUNCTIONS)};

    job->harness = self->harness = SF_NEW(job->arena, struct sf_vk_harness);
    *job->harness = (struct sf_vk_harness){model, .size = COUNTER_WORDS * 4};
    if (model != SPV_EXECUTION_MODEL_GL_COMPUTE)
        job->harness->rows = model == SPV_EXECUTION_MODEL_VERTEX ? SF_VERTICES : SF_FRAGMENTS;
    module->version = SF_MAX(module->version, SF_VERSION(1, 3));
    strip_debug_info(module);
    read_decorations(self);
    read_interface(self);
    if (job->harness->rows)
        sf_vk_make_private(self);
    self->uint_type = sf_spv_int_type(module, 32, false);
    declare_exchange(self);

    uint32_t function = EMIT(FUNCTION, original->type, 0, sf_spv_operand(original, 1));

    write_entry_function(self, original);
    replace_entry_points(self, function);
    *binary = sf_spv_module_write(job->arena, module);
    return self->refusal ? self->refusal : check_validity(job->arena, *binary);
}
