/* Rewrites that each take one trait out of a valid module. */
#include "core/spirv/declare.h"
#include "core/spirv/uses.h"
#include "fuzzers/triage/traits.h"

enum { MOST_SPELLED_MEMBERS = 64 };

static void spell_out(struct sf_spv_module *module, struct sf_spv_inst *null)
{
    struct sf_spv_shape shape = sf_spv_shape_of(module, null->type);
    uint32_t count = sf_spv_element_count(module, null->type), members[MOST_SPELLED_MEMBERS] = {0};

    if (shape.opcode == SPV_OP_TYPE_BOOL && shape.lanes == 1) {
        sf_spv_rewrite(module, null, SPV_OP_CONSTANT_FALSE, members, 0);
    } else if (shape.opcode && shape.lanes == 1) {
        sf_spv_rewrite(module, null, SPV_OP_CONSTANT, members, shape.width > 32 ? 2 : 1);
    } else if (count && count <= MOST_SPELLED_MEMBERS) {
        for (uint32_t i = 0; i < count; i++) {
            uint32_t type = sf_spv_element_type(module, null->type, i);

            if (i > 0 && type == sf_spv_type_of(module, members[i - 1])) {
                members[i] = members[i - 1];
            } else {
                members[i] = sf_spv_emit(sf_spv_before(module, null), SPV_OP_CONSTANT_NULL, type, members, 0);
                spell_out(module, sf_spv_def(module, members[i]));
            }
        }
        sf_spv_rewrite(module, null, SPV_OP_CONSTANT_COMPOSITE, members, count);
    }
}

void sf_spell_out_null_members(struct sf_spv_module *module)
{
    sf_spv_for_module (inst, module) {
        if (inst->opcode != SPV_OP_CONSTANT_COMPOSITE && inst->opcode != SPV_OP_SPEC_CONSTANT_COMPOSITE &&
            inst->opcode != SPV_OP_COMPOSITE_CONSTRUCT)
            continue;
        sf_spv_for_ids (i, inst)
            if (sf_spv_def_opcode(module, inst->operands[i]) == SPV_OP_CONSTANT_NULL)
                spell_out(module, sf_spv_def(module, inst->operands[i]));
    }
}

void sf_spell_out_null_arrays(struct sf_spv_module *module)
{
    sf_spv_for_insts (inst, module, SF_SPV_GLOBALS) {
        if (inst->opcode == SPV_OP_CONSTANT_NULL && sf_spv_def_opcode(module, inst->type) == SPV_OP_TYPE_ARRAY) {
            sf_fix_array_lengths(module);
            spell_out(module, inst);
        }
    }
}

void sf_spell_out_nulls(struct sf_spv_module *module)
{
    sf_spv_for_insts (inst, module, SF_SPV_GLOBALS)
        if (inst->opcode == SPV_OP_CONSTANT_NULL)
            spell_out(module, inst);
}

void sf_fix_array_lengths(struct sf_spv_module *module)
{
    /* Stands for a computed length, and is more than a reduced case is likely to index. */
    const uint32_t any_length[2] = {MOST_SPELLED_MEMBERS / 4};

    sf_spv_for_insts (inst, module, SF_SPV_GLOBALS) {
        const struct sf_spv_inst *length =
            inst->opcode == SPV_OP_TYPE_ARRAY ? sf_spv_def(module, sf_spv_operand(inst, 1)) : NULL;

        if (length && sf_spv_is_spec_constant(length->opcode))
            inst->operands[1] = sf_spv_emit(sf_spv_before(module, inst), SPV_OP_CONSTANT, length->type,
                                            length->opcode == SPV_OP_SPEC_CONSTANT ? length->operands : any_length,
                                            sf_spv_shape_of(module, length->type).width > 32 ? 2 : 1);
    }
}

void sf_zero_computed_constants(struct sf_spv_module *module)
{
    struct sf_map lengths = {0}; /* which cannot be zero */

    sf_spv_for_insts (inst, module, SF_SPV_GLOBALS)
        if (inst->opcode == SPV_OP_TYPE_ARRAY)
            sf_map_add(module->arena, &lengths, sf_spv_operand(inst, 1));
    sf_spv_for_insts (inst, module, SF_SPV_GLOBALS)
        if (inst->opcode == SPV_OP_SPEC_CONSTANT_OP && !sf_map_get(&lengths, inst->id))
            sf_spv_rewrite(module, inst, SPV_OP_CONSTANT_NULL, inst->operands, 0);
}

/* Scalar, vector and function types may be declared only once. Pointers follow, so that they still match. */
static void merge_equal_types(struct sf_spv_module *module)
{
    struct sf_map first = {0}, replacements = {0};

    sf_spv_for_insts (inst, module, SF_SPV_GLOBALS) {
        uint64_t key = inst->opcode;

        if (!sf_spv_is_type(inst->opcode) || inst->opcode == SPV_OP_TYPE_STRUCT || inst->opcode == SPV_OP_TYPE_ARRAY ||
            inst->opcode == SPV_OP_TYPE_RUNTIME_ARRAY)
            continue;
        for (uint32_t i = 0; i < inst->count; i++) {
            uint64_t merged = sf_spv_kind_is_id(inst->kinds[i]) ? sf_map_get(&replacements, inst->operands[i]) : 0;

            key = sf_mix(key) + (merged ? merged : inst->operands[i]);
        }
        if (sf_map_get(&first, key)) {
            sf_map_set(module->arena, &replacements, inst->id, sf_map_get(&first, key));
            sf_spv_remove(module, inst);
        } else {
            sf_map_set(module->arena, &first, key, inst->id);
        }
    }
    sf_spv_replace_uses(module, &replacements);
    sf_spv_for_module (inst, module)
        if (sf_spv_describes_target(inst) && sf_map_get(&replacements, sf_spv_operand(inst, 0)))
            sf_spv_remove(module, inst);
}

/* A narrow literal fills its word according to its type's sign. */
static void extend_literals(struct sf_spv_module *module, bool with_sign)
{
    sf_spv_for_module (inst, module) {
        bool is_switch = inst->opcode == SPV_OP_SWITCH;
        struct sf_spv_shape shape =
            sf_spv_shape_of(module, is_switch ? sf_spv_type_of(module, sf_spv_operand(inst, 0)) : inst->type);

        if (shape.opcode != SPV_OP_TYPE_INT || shape.width >= 32 ||
            !(is_switch || inst->opcode == SPV_OP_CONSTANT || inst->opcode == SPV_OP_SPEC_CONSTANT))
            continue;
        for (uint32_t i = is_switch ? 2 : 0; i < inst->count; i += 2)
            inst->operands[i] = with_sign ? (uint32_t)sf_sign_extend(inst->operands[i], shape.width)
                                          : inst->operands[i] & (uint32_t)sf_bit_mask(shape.width);
    }
}

static bool needs_unsigned_result(const struct sf_spv_inst *inst)
{
    return inst->opcode == SPV_OP_U_CONVERT || inst->opcode == SPV_OP_CONVERT_F_TO_U || inst->opcode == SPV_OP_U_DIV ||
           inst->opcode == SPV_OP_U_MOD;
}

static void set_signedness(struct sf_spv_module *module, bool is_signed)
{
    sf_u32_vec kept = {0};

    /* Changing those would only make the module invalid. */
    sf_spv_for_insts (inst, module, SF_SPV_FUNCTIONS)
        if (is_signed && needs_unsigned_result(inst))
            sf_vec_push(module->arena, &kept, inst->id);
    extend_literals(module, is_signed);
    sf_spv_for_insts (inst, module, SF_SPV_GLOBALS)
        if (inst->opcode == SPV_OP_TYPE_INT)
            inst->operands[1] = is_signed;
    merge_equal_types(module);
    sf_vec_for (id, &kept) {
        struct sf_spv_inst *inst = sf_spv_def(module, *id);
        struct sf_spv_shape shape = sf_spv_shape_of(module, inst->type);
        uint32_t type = sf_spv_vector_type(module, sf_spv_int_type(module, shape.width, false), shape.lanes);
        struct sf_spv_cursor before = sf_spv_before(module, inst);

        for (uint32_t i = 0; i < inst->count && inst->count > 1; i++)
            inst->operands[i] = sf_spv_emit(before, SPV_OP_BITCAST, type, SF_SPV_OPERANDS(inst->operands[i]));

        uint32_t result = sf_spv_emit(before, inst->opcode, type, inst->operands, inst->count);

        sf_spv_rewrite(module, inst, SPV_OP_BITCAST, &result, 1);
    }
}

void sf_make_integers_signed(struct sf_spv_module *module)
{
    set_signedness(module, true);
}

void sf_make_integers_unsigned(struct sf_spv_module *module)
{
    set_signedness(module, false);
}

/* Leaves room for members that have grown. */
static void spread_layouts(struct sf_spv_module *module)
{
    sf_spv_for_insts (inst, module, SF_SPV_ANNOTATIONS)
        if ((inst->opcode == SPV_OP_MEMBER_DECORATE && sf_spv_operand(inst, 2) == SPV_DECORATION_OFFSET) ||
            (inst->opcode == SPV_OP_DECORATE && sf_spv_operand(inst, 1) == SPV_DECORATION_ARRAY_STRIDE))
            inst->operands[inst->count - 1] *= 4;
}

void sf_widen_integers(struct sf_spv_module *module)
{
    bool has_narrow = false;

    /* With the sign, so that a value's top bit stays its top bit. */
    extend_literals(module, true);
    sf_spv_for_insts (inst, module, SF_SPV_GLOBALS) {
        if (inst->opcode == SPV_OP_TYPE_INT && inst->operands[0] < 32) {
            inst->operands[0] = 32;
            has_narrow = true;
        }
    }
    if (!has_narrow)
        return;
    merge_equal_types(module);
    spread_layouts(module);
    sf_spv_for_insts (inst, module, SF_SPV_FUNCTIONS) {
        uint32_t operand = sf_spv_operand(inst, 0);

        if ((inst->opcode == SPV_OP_S_CONVERT || inst->opcode == SPV_OP_U_CONVERT) &&
            sf_spv_shape_of(module, inst->type).width == sf_spv_shape_of(module, sf_spv_type_of(module, operand)).width)
            sf_spv_rewrite(module, inst, SPV_OP_BITCAST, &operand, 1);
    }
}

void sf_drop_control_hints(struct sf_spv_module *module)
{
    sf_spv_for_insts (inst, module, SF_SPV_FUNCTIONS) {
        if (inst->opcode == SPV_OP_LOOP_MERGE)
            sf_spv_rewrite(module, inst, inst->opcode, SF_SPV_OPERANDS(inst->operands[0], inst->operands[1], 0));
        else if (inst->opcode == SPV_OP_SELECTION_MERGE)
            inst->operands[1] = 0;
    }
}
