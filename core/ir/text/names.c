#include "core/ir/text/names.h"

const char *const sf_ir_stage_words[] = {
    "vertex", "tess_control", "tess_evaluation", "geometry", "fragment", "compute", "task", "mesh", NULL};
const char *const sf_ir_mode_words[] = {"input",  "output",  "uniform", "storage",   "system",
                                        "shared", "private", "local",   "parameter", NULL};
const char *const sf_ir_dim_words[] = {"1d", "2d", "3d", "cube", "rect", "buffer", "subpass", NULL};
const char *const sf_ir_image_flag_words[] = {"arrayed", "multisampled", "shadow", "storage", "combined", NULL};
const char *const sf_ir_alu_flag_words[] = {"sat", "exact", "relaxed", "nsw", "nuw", "fast", "fused", NULL};
const char *const sf_ir_damage_words[] = {"parent",    "unlisted",          "stale_use", "stale_if_use",
                                          "stale_def", "stale_predecessor", "kind",      NULL};
const char *const sf_ir_index_words[] = {"set",          "binding",   "write_mask", "atomic", "scope",
                                         "memory_scope", "semantics", "combine",    "scan",   "cluster",
                                         "stream",       "access",    "reason",     NULL};
const char *const sf_ir_atomic_words[] = {"iadd",
                                          "imin",
                                          "umin",
                                          "imax",
                                          "umax",
                                          "iand",
                                          "ior",
                                          "ixor",
                                          "fadd",
                                          "fmin",
                                          "fmax",
                                          "exchange",
                                          "compare_exchange",
                                          "load",
                                          NULL};
const char *const sf_ir_role_words[] = {"coord",   "projector", "comparator", "offset",    "offset1",
                                        "offset2", "offset3",   "bias",       "lod",       "min_lod",
                                        "sample",  "ddx",       "ddy",        "component", NULL};
const char *const sf_ir_kind_words[] = {"alu", "intrinsic", "texture", "call", "const", "undef", "phi", "jump", NULL};
const char *const sf_ir_jump_words[] = {"break", "continue", "return", NULL};

/* clang-format off */
#define FIELD(type, name) {#name, offsetof(struct type, name)}

const struct sf_ir_field sf_ir_variable_fields[] = {
    FIELD(sf_ir_variable, location),
    FIELD(sf_ir_variable, component),
    FIELD(sf_ir_variable, set),
    FIELD(sf_ir_variable, binding),
    FIELD(sf_ir_variable, builtin),
    FIELD(sf_ir_variable, format),
    {NULL},
};

const struct sf_ir_field sf_ir_control_fields[] = {
    FIELD(sf_ir_float_controls, preserve_denormals),
    FIELD(sf_ir_float_controls, flush_denormals),
    FIELD(sf_ir_float_controls, preserve_specials),
    FIELD(sf_ir_float_controls, round_to_even),
    FIELD(sf_ir_float_controls, round_to_zero),
    {NULL},
};
/* clang-format on */

const char *sf_ir_opcode_name(enum sf_ir_instr_kind kind, unsigned op)
{
    switch (kind) {
    case SF_IR_ALU:
        return op < SF_IR_OP_COUNT ? sf_ir_ops[op].name : NULL;
    case SF_IR_INTRINSIC:
        return op < SF_IR_INTRINSIC_COUNT ? sf_ir_intrinsics[op].name : NULL;
    case SF_IR_TEX:
        return op < SF_IR_TEX_OP_COUNT ? sf_ir_tex_ops[op].name : NULL;
    case SF_IR_JUMP:
        return op < SF_IR_JUMP_COUNT ? sf_ir_jump_words[op] : NULL;
    default:
        return op == 0 && kind < SF_IR_INSTR_KIND_COUNT ? sf_ir_kind_words[kind] : NULL;
    }
}

unsigned sf_ir_implied_write_mask(const struct sf_ir_instr *instr)
{
    unsigned components = instr->kind == SF_IR_ALU ? sf_ir_dest_components(instr) : instr->components;

    return sf_bit_mask(SF_MIN(components, SF_IR_MAX_COMPONENTS));
}

unsigned sf_ir_implied_components(const struct sf_ir_instr *instr)
{
    if (instr->kind != SF_IR_INTRINSIC || instr->op >= SF_IR_INTRINSIC_COUNT)
        return 0;

    const struct sf_ir_intrinsic_info *info = &sf_ir_intrinsics[instr->op];

    if (info->result.components == SF_IR_OWN_COMPONENTS)
        return sf_ir_dest_components(instr);
    for (uint32_t i = 0; i < SF_MIN(instr->src_count, SF_IR_MAX_SOURCES); i++) {
        if (info->sources[i].components == SF_IR_OWN_COMPONENTS)
            return sf_ir_src_components(&instr->srcs[i]);
    }
    return 0;
}

const struct sf_ir_type *sf_ir_implied_step_type(const struct sf_ir_type *parent, const struct sf_ir_step *step)
{
    return step->kind == SF_IR_STEP_MEMBER ? sf_ir_member_type(parent, step->index) : sf_ir_element_type(parent);
}
