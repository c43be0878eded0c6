/* Passes over what a module declares about itself: debug information, entry points, modes, capabilities, decorations,
 * optional operands and ids. */
#include "reducers/spirv/shrink.h"

static bool is_debug(const struct sf_spv_module *module, const struct sf_spv_inst *inst)
{
    if (inst->opcode == SPV_OP_EXT_INST || inst->opcode == SPV_OP_EXT_INST_WITH_FORWARD_REFS_KHR) {
        enum spv_set set = sf_spv_imported_set(module, sf_spv_operand(inst, 0));

        return sf_spv_set_is_non_semantic(set) || set == SPV_SET_DEBUG_INFO || set == SPV_SET_OPENCL_DEBUG;
    }
    /* Strings go when their last user does. */
    return inst->entry && inst->entry->instruction_class == SPV_CLASS_DEBUG && inst->opcode != SPV_OP_STRING;
}

/* When a failure needs some of it, finding which is cheaper after the code has shrunk. So at first there are only three
 * sites: names, extended instructions, and the rest. */
void sf_shrink_strip_debug(struct sf_shrink *shrink)
{
    enum { OTHER, NAMES, EXTENDED, KIND_COUNT };
    bool offered[KIND_COUNT] = {0}, taken[KIND_COUNT] = {0};

    sf_spv_for_module (inst, shrink->module) {
        unsigned kind = inst->section == SF_SPV_NAMES ? NAMES : (inst->id ? EXTENDED : OTHER);

        if (!is_debug(shrink->module, inst))
            continue;
        if (!shrink->variant)
            taken[kind] = sf_shrink_take(shrink, inst, 0);
        else if (!offered[kind])
            taken[kind] = sf_take_site(shrink->edit, kind + 1);
        offered[kind] = true;
        if (taken[kind])
            sf_shrink_remove(inst);
    }
}

/* Takes away the modes of a function, which must then be no entry point or one of another stage. */
static void remove_modes(struct sf_shrink *shrink, uint32_t function)
{
    sf_spv_for_insts (inst, shrink->module, SF_SPV_MODES)
        if (sf_spv_operand(inst, 0) == function)
            sf_shrink_remove(inst);
}

void sf_shrink_remove_entry_points(struct sf_shrink *shrink)
{
    const struct sf_spv_inst *first = shrink->module->sections[SF_SPV_ENTRY_POINTS].first;
    struct sf_map entry_counts = {0};

    sf_spv_for_insts (inst, shrink->module, SF_SPV_ENTRY_POINTS)
        ++*sf_map_slot(shrink->arena, &entry_counts, sf_spv_operand(inst, 1));
    sf_spv_for_insts (inst, shrink->module, SF_SPV_ENTRY_POINTS) {
        if (inst->opcode != SPV_OP_ENTRY_POINT || (shrink->blind && inst == first) || !sf_shrink_take(shrink, inst, 0))
            continue;
        sf_shrink_remove(inst);
        if (!--*sf_map_slot(shrink->arena, &entry_counts, sf_spv_operand(inst, 1)))
            remove_modes(shrink, sf_spv_operand(inst, 1));
    }
}

void sf_shrink_remove_unused(struct sf_shrink *shrink)
{
    sf_spv_for_module (inst, shrink->module)
        if ((inst->mark & SF_MARK_UNUSED) && (inst->section != SF_SPV_FUNCTIONS || inst->opcode == SPV_OP_FUNCTION) &&
            sf_shrink_take(shrink, inst, 0))
            sf_shrink_remove(inst);
}

/* What a module seldom does without, and so keeps when the validator cannot say. */
static bool is_basic(const struct sf_spv_inst *inst)
{
    uint32_t capability = sf_spv_operand(inst, 0);

    if (inst->opcode != SPV_OP_CAPABILITY)
        return inst->section == SF_SPV_MODES || inst->opcode == SPV_OP_TYPE_FORWARD_POINTER;
    return capability == SPV_CAPABILITY_SHADER || capability == SPV_CAPABILITY_KERNEL ||
           capability == SPV_CAPABILITY_LINKAGE || capability == SPV_CAPABILITY_ADDRESSES;
}

/* Capabilities come first, so that they are tried after the modes and decorations that need them. */
void sf_shrink_remove_settings(struct sf_shrink *shrink)
{
    sf_spv_for_module (inst, shrink->module) {
        bool is_setting = inst->section <= SF_SPV_EXTENSIONS || inst->section == SF_SPV_MODES ||
                          inst->section == SF_SPV_ANNOTATIONS || inst->opcode == SPV_OP_TYPE_FORWARD_POINTER;

        if (is_setting && !(shrink->blind && is_basic(inst)) && sf_shrink_take(shrink, inst, 0))
            sf_shrink_remove(inst);
    }
}

static void weaken_memory_model(struct sf_shrink *shrink, struct sf_spv_inst *inst)
{
    if (inst->operands[0] != SPV_ADDRESSING_MODEL_LOGICAL && sf_shrink_take(shrink, inst, 0))
        inst->operands[0] = SPV_ADDRESSING_MODEL_LOGICAL;
    if (inst->operands[1] != SPV_MEMORY_MODEL_VULKAN || !sf_shrink_take(shrink, inst, 1))
        return;
    inst->operands[1] = SPV_MEMORY_MODEL_GLSL450;
    sf_spv_for_insts (capability, shrink->module, SF_SPV_CAPABILITIES)
        if (sf_spv_operand(capability, 0) == SPV_CAPABILITY_VULKAN_MEMORY_MODEL)
            sf_shrink_remove(capability);
}

/* A capability becomes one that it implies, and the memory model the usual one. */
void sf_shrink_weaken_settings(struct sf_shrink *shrink)
{
    sf_spv_for_module (inst, shrink->module) {
        if (inst->opcode == SPV_OP_MEMORY_MODEL && inst->count == 2)
            weaken_memory_model(shrink, inst);
        if (inst->opcode != SPV_OP_CAPABILITY || !inst->count)
            continue;

        const struct sf_spv_entry *capability = sf_spv_enumerant(SPV_KIND_CAPABILITY, inst->operands[0]);

        if (capability && capability->capability_count && capability->capabilities[0] != SPV_CAPABILITY_MATRIX &&
            sf_shrink_take(shrink, inst, 0))
            inst->operands[0] = capability->capabilities[0];
    }
}

static void set_workgroup_size(struct sf_shrink *shrink, struct sf_spv_inst *mode)
{
    bool is_one = sf_spv_operand(mode, 1) == SPV_EXECUTION_MODE_LOCAL_SIZE && sf_spv_operand(mode, 2) == 1 &&
                  sf_spv_operand(mode, 3) == 1 && sf_spv_operand(mode, 4) == 1;

    if (is_one || !sf_shrink_take(shrink, mode, 0))
        return;
    sf_spv_rewrite(shrink->module, mode, SPV_OP_EXECUTION_MODE,
                   SF_SPV_OPERANDS(mode->operands[0], SPV_EXECUTION_MODE_LOCAL_SIZE, 1, 1, 1));
}

/* With one invocation nothing races, so indices can become constants and results stay promised. */
void sf_shrink_one_invocation(struct sf_shrink *shrink)
{
    sf_spv_for_insts (inst, shrink->module, SF_SPV_MODES)
        if (sf_spv_operand(inst, 1) == SPV_EXECUTION_MODE_LOCAL_SIZE ||
            sf_spv_operand(inst, 1) == SPV_EXECUTION_MODE_LOCAL_SIZE_ID)
            set_workgroup_size(shrink, inst);
    sf_spv_for_insts (inst, shrink->module, SF_SPV_ANNOTATIONS)
        if (shrink->module->sections[SF_SPV_MODES].first && inst->opcode == SPV_OP_DECORATE &&
            sf_spv_operand(inst, 1) == SPV_DECORATION_BUILT_IN &&
            sf_spv_operand(inst, 2) == SPV_BUILT_IN_WORKGROUP_SIZE && sf_shrink_take(shrink, inst, 0))
            sf_shrink_remove(inst);
}

/* A vertex shader needs no modes and no further capability. */
void sf_shrink_plain_stage(struct sf_shrink *shrink)
{
    static const uint32_t models[] = {SPV_EXECUTION_MODEL_GL_COMPUTE, SPV_EXECUTION_MODEL_VERTEX};

    sf_spv_for_insts (inst, shrink->module, SF_SPV_ENTRY_POINTS) {
        uint32_t model = sf_spv_operand(inst, 0);

        if (inst->count < 2 || model == models[0] || model == models[1] || model == SPV_EXECUTION_MODEL_KERNEL)
            continue;
        for (uint32_t i = 0; i < SF_COUNT(models); i++) {
            if (sf_shrink_take(shrink, inst, i)) {
                inst->operands[0] = models[i];
                remove_modes(shrink, inst->operands[1]);
            }
        }
    }
}

static bool is_mask(const struct sf_spv_inst *inst, uint32_t index)
{
    return inst->kinds[index] != SPV_KIND_NONE && sf_spv_kinds[inst->kinds[index]].category == SF_SPV_MASK;
}

static uint32_t first_mask(const struct sf_spv_inst *inst)
{
    uint32_t index = 0;

    while (index < inst->count && !is_mask(inst, index))
        index++;
    return index;
}

/* Where the operands begin that the grammar calls optional; the count when there are none. */
static uint32_t start_of_options(const struct sf_spv_inst *inst)
{
    uint32_t position = 0;

    for (uint32_t i = 0; inst->entry && i < inst->entry->operand_count && position < inst->count; i++) {
        if (inst->entry->operands[i].quantifier == SF_SPV_OPTIONAL)
            return position;
        if (inst->entry->operands[i].kind == SPV_KIND_LITERAL_STRING)
            position += sf_spv_string_words(inst->operands + position, inst->count - position);
        else
            position++;
    }
    return inst->count;
}

static void remove_interface(struct sf_shrink *shrink, struct sf_spv_inst *entry_point)
{
    uint32_t kept = sf_shrink_interface_start(entry_point);

    for (uint32_t i = kept; i < entry_point->count; i++) {
        const struct sf_spv_inst *variable = sf_spv_def(shrink->module, entry_point->operands[i]);

        if (!sf_shrink_take(shrink, variable ? variable : entry_point, 0))
            entry_point->operands[kept++] = entry_point->operands[i];
    }
    sf_spv_erase_operands(shrink->module, entry_point, kept, UINT32_MAX);
}

/* Initializers, source text, branch weights, whole masks and interface lists. */
void sf_shrink_remove_operands(struct sf_shrink *shrink)
{
    sf_spv_for_module (inst, shrink->module) {
        uint32_t start = inst->opcode == SPV_OP_BRANCH_CONDITIONAL ? 3 : start_of_options(inst);

        if (inst->opcode == SPV_OP_ENTRY_POINT)
            remove_interface(shrink, inst);
        else if (start < inst->count && sf_shrink_take(shrink, inst, 0))
            sf_spv_erase_operands(shrink->module, inst, start, UINT32_MAX);
    }
}

/* The operands of a mask's bits follow it, lowest bit first. */
void sf_shrink_remove_mask_bits(struct sf_shrink *shrink)
{
    sf_spv_for_module (inst, shrink->module) {
        uint32_t mask = first_mask(inst), position = mask + 1;

        for (uint32_t bit = 1; bit && mask < inst->count && bit <= inst->operands[mask]; bit <<= 1) {
            if (!(inst->operands[mask] & bit))
                continue;

            const struct sf_spv_entry *entry = sf_spv_enumerant(inst->kinds[mask], bit);
            uint32_t count = entry ? entry->operand_count : 0;

            if (sf_shrink_take(shrink, inst, bit)) {
                inst->operands[mask] &= ~bit;
                sf_spv_erase_operands(shrink->module, inst, position, count);
            } else {
                position += count;
            }
        }
    }
}

static void set_string(struct sf_shrink *shrink, struct sf_spv_inst *inst, uint32_t start, const char *string)
{
    uint32_t end = start + sf_spv_string_words(inst->operands + start, inst->count - start);
    sf_u32_vec operands = {0};

    sf_vec_append(shrink->arena, &operands, inst->operands, start);
    sf_spv_append_string(shrink->arena, &operands, string);
    sf_vec_append(shrink->arena, &operands, inst->operands + end, inst->count - end);
    sf_spv_rewrite(shrink->module, inst, inst->opcode, operands.data, operands.count);
}

/* Where a name, a path or source text must stay, what it says may still go. So may the generator's number. */
void sf_shrink_anonymise(struct sf_shrink *shrink)
{
    if (shrink->module->generator && sf_take_site(shrink->edit, 1))
        shrink->module->generator = 0;
    sf_spv_for_module (inst, shrink->module) {
        const char *plain = inst->opcode == SPV_OP_ENTRY_POINT ? "main" : "";
        uint32_t start = 0;

        while (start < inst->count && inst->kinds[start] != SPV_KIND_LITERAL_STRING)
            start++;
        if (inst->section >= SF_SPV_ENTRY_POINTS && start < inst->count &&
            strcmp(sf_spv_string(shrink->module, inst, start), plain) != 0 && sf_shrink_take(shrink, inst, 0))
            set_string(shrink, inst, start, plain);
    }
}

static void renumber(struct sf_shrink *shrink, struct sf_map *numbers, uint32_t *id)
{
    if (!*id)
        return;

    uint64_t *number = sf_map_slot(shrink->arena, numbers, *id);

    *number = *number ? *number : numbers->count;
    *id = (uint32_t)*number;
}

/* The module's table of definitions is stale afterwards, so this pass must not be swept. */
void sf_shrink_compact_ids(struct sf_shrink *shrink)
{
    struct sf_map numbers = {0};

    if (!sf_take_site(shrink->edit, 0))
        return;
    sf_spv_for_module (inst, shrink->module)
        renumber(shrink, &numbers, &inst->id);
    sf_spv_for_module (inst, shrink->module) {
        renumber(shrink, &numbers, &inst->type);
        sf_spv_for_ids (i, inst)
            renumber(shrink, &numbers, &inst->operands[i]);
    }
    shrink->module->bound = numbers.count + 1;
}
