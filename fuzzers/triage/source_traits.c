/* What a translator must say anew in its source text, and so may get wrong whichever operations the case holds. Each
 * rewrite takes one such trait out, like those of experiments.c. */
#include "core/spirv/cfg.h"
#include "core/spirv/declare.h"
#include "core/spirv/uses.h"
#include "fuzzers/triage/traits.h"

#define WHOLE_TYPE UINT32_MAX /* in place of a member's number */

static struct sf_spv_inst *decoration_of(struct sf_spv_module *module, uint32_t type, uint32_t member, uint32_t kind)
{
    sf_spv_for_insts (inst, module, SF_SPV_ANNOTATIONS) {
        bool matches = member == WHOLE_TYPE ? inst->opcode == SPV_OP_DECORATE && inst->operands[1] == kind
                                            : inst->opcode == SPV_OP_MEMBER_DECORATE && inst->operands[1] == member &&
                                                  inst->operands[2] == kind;

        if (matches && inst->operands[0] == type)
            return inst;
    }
    return NULL;
}

/* Each step also takes out the padding of those before it. From the inside out, so that what is kept still fits. */
enum padding { IN_MATRICES, IN_ARRAYS, BETWEEN_MEMBERS };

struct packing {
    struct sf_spv_module *module;
    enum padding removed;
    uint32_t least_alignment; /* of an array, matrix or struct: 16 under std140 */
    uint32_t type, member;    /* the innermost struct member, which holds a matrix's decorations */
};

struct extent {
    uint32_t size, alignment;
};

static uint32_t round_up(uint32_t size, uint32_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

static struct extent vector_extent(uint32_t width, uint32_t lanes)
{
    return (struct extent){width / 8 * lanes, width / 8 * (lanes == 3 ? 4 : lanes)};
}

static struct extent repeat(struct packing packing, struct extent element, uint32_t count, struct sf_spv_inst *stride,
                            enum padding padding)
{
    uint32_t alignment = SF_MAX(element.alignment, packing.least_alignment), step = round_up(element.size, alignment);

    if (stride) {
        uint32_t *given = &stride->operands[stride->count - 1];

        step = *given = packing.removed >= padding ? step : SF_MAX(step, *given);
    }
    return (struct extent){step * count, alignment};
}

static struct extent pack(struct packing packing, uint32_t type);

static struct extent pack_struct(struct packing packing, const struct sf_spv_inst *type)
{
    struct extent whole = {0, packing.least_alignment};

    packing.type = type->id;
    for (packing.member = 0; packing.member < type->count; packing.member++) {
        struct sf_spv_inst *offset = decoration_of(packing.module, type->id, packing.member, SPV_DECORATION_OFFSET);
        struct extent member = pack(packing, type->operands[packing.member]);
        uint32_t start = round_up(whole.size, member.alignment);

        if (offset && packing.removed == BETWEEN_MEMBERS)
            offset->operands[3] = start;
        else if (offset)
            start = offset->operands[3];
        whole = (struct extent){SF_MAX(whole.size, start + member.size), SF_MAX(whole.alignment, member.alignment)};
    }
    return (struct extent){round_up(whole.size, whole.alignment), whole.alignment};
}

static struct extent pack(struct packing packing, uint32_t type)
{
    struct sf_spv_module *module = packing.module;
    const struct sf_spv_inst *inst = sf_spv_def(module, type);
    struct sf_spv_shape shape = sf_spv_shape_of(module, inst->opcode == SPV_OP_TYPE_MATRIX ? inst->operands[0] : type);

    if (inst->opcode == SPV_OP_TYPE_STRUCT)
        return pack_struct(packing, inst);
    if (inst->opcode == SPV_OP_TYPE_ARRAY || inst->opcode == SPV_OP_TYPE_RUNTIME_ARRAY)
        return repeat(packing, pack(packing, inst->operands[0]), sf_spv_element_count(module, type),
                      decoration_of(module, type, WHOLE_TYPE, SPV_DECORATION_ARRAY_STRIDE), IN_ARRAYS);
    if (inst->opcode == SPV_OP_TYPE_MATRIX) {
        bool by_rows = decoration_of(module, packing.type, packing.member, SPV_DECORATION_ROW_MAJOR);

        return repeat(packing, vector_extent(shape.width, by_rows ? inst->operands[1] : shape.lanes),
                      by_rows ? shape.lanes : inst->operands[1],
                      decoration_of(module, packing.type, packing.member, SPV_DECORATION_MATRIX_STRIDE), IN_MATRICES);
    }
    /* What else a buffer can hold is a device address. */
    return shape.width >= 8 ? vector_extent(shape.width, shape.lanes) : vector_extent(64, 1);
}

static bool is_block(struct sf_spv_module *module, uint32_t type)
{
    return decoration_of(module, type, WHOLE_TYPE, SPV_DECORATION_BLOCK) ||
           decoration_of(module, type, WHOLE_TYPE, SPV_DECORATION_BUFFER_BLOCK);
}

/* Gives each block the layout that a shading language gives it unasked: std140 or std430. */
static void pack_blocks(struct sf_spv_module *module, enum padding removed)
{
    sf_spv_for_insts (inst, module, SF_SPV_GLOBALS) {
        uint32_t type = sf_spv_pointee(module, inst->id);

        if (!type || !is_block(module, type))
            continue;

        bool is_uniform = inst->operands[0] == SPV_STORAGE_CLASS_UNIFORM &&
                          decoration_of(module, type, WHOLE_TYPE, SPV_DECORATION_BLOCK);

        pack((struct packing){module, removed, is_uniform ? 16 : 1}, type);
    }
}

static void pack_members(struct sf_spv_module *module)
{
    pack_blocks(module, BETWEEN_MEMBERS);
}

static void pack_arrays(struct sf_spv_module *module)
{
    pack_blocks(module, IN_ARRAYS);
}

static void pack_matrices(struct sf_spv_module *module)
{
    pack_blocks(module, IN_MATRICES);
}

static void store_matrices_by_columns(struct sf_spv_module *module)
{
    sf_spv_for_insts (inst, module, SF_SPV_ANNOTATIONS)
        if (inst->opcode == SPV_OP_MEMBER_DECORATE && inst->operands[2] == SPV_DECORATION_ROW_MAJOR)
            inst->operands[2] = SPV_DECORATION_COL_MAJOR;
    pack_members(module);
}

static bool is_access_chain(const struct sf_spv_inst *inst)
{
    return inst->opcode == SPV_OP_ACCESS_CHAIN || inst->opcode == SPV_OP_IN_BOUNDS_ACCESS_CHAIN;
}

static void keep_one_buffer_of_each_array(struct sf_spv_module *module)
{
    struct sf_spv_uses uses = sf_spv_find_uses(module);

    sf_spv_for_insts (inst, module, SF_SPV_GLOBALS) {
        uint32_t array = inst->opcode == SPV_OP_VARIABLE ? sf_spv_pointee(module, inst->type) : 0;
        uint32_t block = sf_spv_element_type(module, array, 0);

        if (!block || !is_block(module, block) || !decoration_of(module, inst->id, WHOLE_TYPE, SPV_DECORATION_BINDING))
            continue;
        inst->type =
            sf_spv_emit(sf_spv_before(module, inst), SPV_OP_TYPE_POINTER, 0, SF_SPV_OPERANDS(inst->operands[0], block));
        for (const struct sf_spv_use *use = sf_spv_first_use(&uses, inst->id); use; use = use->next)
            if (is_access_chain(use->inst) && use->inst->count > 1)
                sf_spv_erase_operands(module, use->inst, 1, 1);
    }
}

/* Their branches stay, since the structure may need them. */
static void empty_unreachable_blocks(struct sf_spv_module *module)
{
    struct sf_spv_uses uses = sf_spv_find_uses(module);
    struct sf_spv_function_cfg function = {0};
    bool is_dead = false;

    sf_spv_for_insts (inst, module, SF_SPV_FUNCTIONS) {
        if (inst->opcode == SPV_OP_FUNCTION)
            function = sf_spv_cfg_of_function(module->arena, inst);
        else if (inst->opcode == SPV_OP_LABEL)
            is_dead = !sf_reachable(&function.cfg.dominators, sf_spv_block_of_label(&function, inst->id));
        else if (inst->entry && inst->entry->instruction_class == SPV_CLASS_CONTROL_FLOW)
            is_dead = is_dead && inst->opcode == SPV_OP_PHI;
        else if (is_dead && !sf_spv_first_use(&uses, inst->id))
            sf_spv_remove(module, inst);
    }
}

static void use_pointers_directly(struct sf_spv_module *module)
{
    struct sf_map originals = {0};

    sf_spv_for_insts (inst, module, SF_SPV_FUNCTIONS) {
        bool is_copy = inst->opcode == SPV_OP_COPY_OBJECT || (is_access_chain(inst) && inst->count == 1);

        if (!is_copy || !sf_spv_pointee(module, inst->type))
            continue;

        uint64_t earlier = sf_map_get(&originals, inst->operands[0]);

        sf_map_set(module->arena, &originals, inst->id, earlier ? earlier : inst->operands[0]);
        sf_spv_remove(module, inst);
    }
    sf_spv_replace_uses(module, &originals);
}

static void drop_names(struct sf_spv_module *module)
{
    sf_spv_for_module (inst, module)
        if (inst->opcode == SPV_OP_NAME || inst->opcode == SPV_OP_MEMBER_NAME)
            sf_spv_remove(module, inst);
}

static void drop_relaxed_precision(struct sf_spv_module *module)
{
    sf_spv_for_insts (inst, module, SF_SPV_ANNOTATIONS)
        if ((inst->opcode == SPV_OP_DECORATE && inst->operands[1] == SPV_DECORATION_RELAXED_PRECISION) ||
            (inst->opcode == SPV_OP_MEMBER_DECORATE && inst->operands[2] == SPV_DECORATION_RELAXED_PRECISION))
            sf_spv_remove(module, inst);
}

static void define_undefined_values(struct sf_spv_module *module)
{
    sf_spv_for_module (inst, module) {
        if (inst->opcode != SPV_OP_UNDEF)
            continue;
        if (inst->section == SF_SPV_GLOBALS)
            sf_spv_rewrite(module, inst, SPV_OP_CONSTANT_NULL, inst->operands, 0);
        else
            sf_spv_rewrite(module, inst, SPV_OP_COPY_OBJECT,
                           SF_SPV_OPERANDS(sf_spv_intern(module, SPV_OP_CONSTANT_NULL, inst->type, inst->operands, 0)));
    }
}

static void fix_specialization_constants(struct sf_spv_module *module)
{
    static const uint32_t twins[][2] = {{SPV_OP_SPEC_CONSTANT, SPV_OP_CONSTANT},
                                        {SPV_OP_SPEC_CONSTANT_TRUE, SPV_OP_CONSTANT_TRUE},
                                        {SPV_OP_SPEC_CONSTANT_FALSE, SPV_OP_CONSTANT_FALSE},
                                        {SPV_OP_SPEC_CONSTANT_COMPOSITE, SPV_OP_CONSTANT_COMPOSITE}};

    sf_spv_for_module (inst, module) {
        if (inst->opcode == SPV_OP_DECORATE && inst->operands[1] == SPV_DECORATION_SPEC_ID)
            sf_spv_remove(module, inst);
        for (size_t i = 0; i < SF_COUNT(twins); i++)
            if (inst->opcode == twins[i][0])
                sf_spv_rewrite(module, inst, twins[i][1], inst->operands, inst->count);
    }
}

const struct sf_trait sf_source_traits[] = {
    {"a copied pointer", use_pointers_directly},
    {"an unreachable block", empty_unreachable_blocks, .only_results = true},
    {"RelaxedPrecision", drop_relaxed_precision},
    {"an undefined value", define_undefined_values},
    {"a debug name", drop_names},
    {"an array of buffers", keep_one_buffer_of_each_array},
    {"a padded matrix stride", pack_matrices},
    {"a padded array stride", pack_arrays},
    {"padding between members", pack_members},
    {"a row-major matrix", store_matrices_by_columns},
    {"a specialization constant", fix_specialization_constants, .only_results = true},
    {NULL},
};
