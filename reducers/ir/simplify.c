/* Passes that make what is left plainer. */
#include "core/ir/builder.h"
#include "core/ir/nir/nir.h"
#include "reducers/ir/passes.h"

static bool same_shape(const struct sf_ir_value *a, const struct sf_ir_value *b)
{
    return a->components == b->components && a->bit_size == b->bit_size;
}

static bool is_used(const struct sf_ir_instr *instr)
{
    return instr->value.uses || instr->value.if_uses;
}

/* Replaces a value with one of its own operands. Each operand is a site; of several taken at once, the first wins. */
void sf_ir_forward_operands(struct sf_edit *edit, struct sf_ir_editor *editor)
{
    sf_vec_for (item, &editor->instrs) {
        struct sf_ir_instr *instr = *item;

        for (uint32_t i = 0; is_used(instr) && i < instr->src_count; i++) {
            struct sf_ir_value *operand = instr->srcs[i].ssa;

            if (operand && same_shape(operand, &instr->value) && sf_take_site(edit, 0) && instr->block)
                sf_ir_edit_replace(editor, instr, operand);
        }
    }
}

/* Replaces a value with the nearest earlier one of its shape in its block. */
void sf_ir_reuse_values(struct sf_edit *edit, struct sf_ir_editor *editor)
{
    struct sf_map latest = {0}; /* from a block and a shape to a place in `instrs`, plus 1 */

    for (uint32_t i = 0; i < editor->instrs.count; i++) {
        struct sf_ir_instr *instr = editor->instrs.data[i];

        if (instr->dest_kind != SF_IR_DEST_SSA)
            continue;

        uint64_t *earlier =
            sf_map_slot(edit->arena, &latest,
                        sf_pair(instr->block->index, (uint32_t)instr->value.bit_size << 8 | instr->value.components));

        if (*earlier && is_used(instr) && sf_take_site(edit, 0))
            sf_ir_edit_replace(editor, instr, &editor->instrs.data[*earlier - 1]->value);
        *earlier = i + 1;
    }
}

/* Makes a register read into a constant. A value that is defined nowhere in the program is mended into one. */
static void read_constant(struct sf_edit *edit, struct sf_ir_shader *shader, struct sf_ir_src *src)
{
    if (!src->reg || !sf_take_site(edit, 0))
        return;
    src->ssa =
        sf_ir_define(shader, sf_ir_instr_new(shader, SF_IR_CONST, 0, 0, 0), sf_ir_src_reach(src), src->reg->bit_size);
    src->reg = NULL;
    src->indirect = NULL;
}

void sf_ir_read_constants(struct sf_edit *edit, struct sf_ir_editor *editor)
{
    sf_vec_for (instr, &editor->instrs) {
        for (uint32_t i = 0; i < (*instr)->src_count; i++)
            read_constant(edit, editor->shader, &(*instr)->srcs[i]);
    }
    sf_vec_for (node, &editor->nodes)
        read_constant(edit, editor->shader, &(*node)->condition);
}

static void simplify_index(struct sf_edit *edit, uint32_t *offset, struct sf_ir_src **indirect)
{
    if (*indirect && sf_take_site(edit, 0))
        *indirect = NULL;
    if (*offset && sf_take_site(edit, 0))
        *offset = 0;
}

static void simplify_modifiers(struct sf_edit *edit, struct sf_ir_instr *instr)
{
    static const uint8_t first_only[SF_IR_MAX_COMPONENTS];

    for (unsigned bit = 1; bit <= UINT8_MAX; bit *= 2) {
        if (instr->flags & bit && sf_take_site(edit, 0))
            instr->flags &= ~bit;
    }
    for (uint32_t i = 0; i < instr->src_count; i++) {
        if (memcmp(instr->srcs[i].swizzle, first_only, sizeof first_only) != 0 && sf_take_site(edit, 0))
            memset(instr->srcs[i].swizzle, 0, sizeof first_only);
    }
}

static void drop_tex_operands(struct sf_edit *edit, struct sf_ir_instr *instr)
{
    uint32_t kept = 0;

    for (uint32_t i = 0; i < instr->src_count; i++) {
        if (!sf_take_site(edit, 0))
            instr->srcs[kept++] = instr->srcs[i];
    }
    instr->src_count = kept;
    if (instr->deref_count == 2 && sf_take_site(edit, 0))
        instr->deref_count = 1;
}

void sf_ir_simplify_operands(struct sf_edit *edit, struct sf_ir_editor *editor)
{
    sf_vec_for (item, &editor->instrs) {
        struct sf_ir_instr *instr = *item;

        for (uint32_t i = 0; i < instr->src_count; i++)
            simplify_index(edit, &instr->srcs[i].offset, &instr->srcs[i].indirect);
        if (instr->dest_reg)
            simplify_index(edit, &instr->dest_reg->offset, &instr->dest_reg->indirect);
        for (uint32_t i = 0; i < instr->deref_count; i++) {
            for (uint32_t at = 0; at < instr->derefs[i].step_count; at++) {
                struct sf_ir_step *step = &instr->derefs[i].steps[at];

                if (step->kind == SF_IR_STEP_ELEMENT)
                    simplify_index(edit, &step->index, &step->indirect);
            }
        }
        if (instr->kind == SF_IR_ALU)
            simplify_modifiers(edit, instr);
        else if (instr->kind == SF_IR_TEX)
            drop_tex_operands(edit, instr);
    }
}

struct deref_group {
    SF_VEC(struct sf_ir_deref *) derefs;
};

static bool all_step_to_one_type(const struct deref_group *group)
{
    sf_vec_for (deref, &group->derefs) {
        if (!(*deref)->step_count || (*deref)->steps[0].type != group->derefs.data[0]->steps[0].type)
            return false;
    }
    return true;
}

/* Where every access to a variable starts with a step to the same type, the variable takes that type. */
void sf_ir_shorten_derefs(struct sf_edit *edit, struct sf_ir_editor *editor)
{
    SF_VEC(struct deref_group) groups = {0};
    struct sf_map by_variable = {0};

    sf_vec_for (instr, &editor->instrs) {
        for (uint32_t i = 0; i < (*instr)->deref_count; i++) {
            uint64_t *slot = sf_map_slot(edit->arena, &by_variable, (uintptr_t)(*instr)->derefs[i].variable);

            if (!*slot) {
                sf_vec_push(edit->arena, &groups, (struct deref_group){{0}});
                *slot = groups.count;
            }
            sf_vec_push(edit->arena, &groups.data[*slot - 1].derefs, &(*instr)->derefs[i]);
        }
    }
    sf_vec_for (group, &groups) {
        if (!group->derefs.data[0]->variable || !all_step_to_one_type(group) || !sf_take_site(edit, 0))
            continue;
        sf_vec_for (deref, &group->derefs) {
            (*deref)->variable->type = (*deref)->root_type = (*deref)->steps++->type;
            (*deref)->step_count--;
        }
    }
}

/* Makes a vector a scalar. The engine drops the candidate if a use needed more. */
void sf_ir_narrow_values(struct sf_edit *edit, struct sf_ir_editor *editor)
{
    sf_vec_for (item, &editor->instrs) {
        struct sf_ir_instr *instr = *item;

        if (instr->value.components <= 1 || !sf_take_site(edit, 0))
            continue;
        instr->value.components = 1;
        instr->write_mask &= 1;
        instr->components = SF_MIN(instr->components, 1);
        if (instr->nir && instr->kind == SF_IR_CONST) {
            sf_nir_edit_constant(instr);
            instr->nir->constant_count = 1;
        }
        for (struct sf_ir_src *use = instr->value.uses; use; use = use->next_use)
            memset(use->swizzle, 0, sizeof use->swizzle);
    }
}

/* Each component may become 0, or else 1. */
void sf_ir_simplify_constants(struct sf_edit *edit, struct sf_ir_editor *editor)
{
    for (uint64_t plain = 0; plain <= 1; plain++) {
        sf_vec_for (instr, &editor->instrs) {
            for (unsigned i = 0;
                 (*instr)->kind == SF_IR_CONST && i < SF_MIN((*instr)->value.components, SF_IR_MAX_COMPONENTS); i++) {
                uint64_t *bits = &(*instr)->constant[i];

                if (sf_take_site(edit, 0))
                    *bits = SF_MIN(*bits, plain);
            }
        }
    }
}

static void simplify_scope(struct sf_edit *edit, const sf_ir_variable_vec *variables,
                           const sf_ir_register_vec *registers)
{
    sf_vec_for (item, variables) {
        struct sf_ir_variable *variable = *item;

        if (variable->name && sf_take_site(edit, 0))
            variable->name = NULL;
        if (variable->mode != SF_IR_MODE_PARAM && sf_take_site(edit, 0))
            variable->location = variable->component = variable->set = variable->binding = variable->builtin =
                SF_IR_UNSET;
    }
    sf_vec_for (reg, registers) {
        if ((*reg)->packed && sf_take_site(edit, 0))
            (*reg)->packed = false;
        if ((*reg)->array_length && sf_take_site(edit, 0))
            (*reg)->array_length = 0;
    }
}

/* Names go too, so that a private shader can be shared. */
void sf_ir_simplify_declarations(struct sf_edit *edit, struct sf_ir_editor *editor)
{
    struct sf_ir_shader *shader = editor->shader;

    if (sf_take_site(edit, 0))
        shader->float_controls = (struct sf_ir_float_controls){0};
    if (sf_take_site(edit, 0))
        shader->workgroup_size[0] = shader->workgroup_size[1] = shader->workgroup_size[2] = 1;
    if (shader->entry && sf_take_site(edit, 0))
        shader->entry = NULL;
    simplify_scope(edit, &shader->variables, &shader->registers);
    sf_vec_for (item, &shader->functions) {
        struct sf_ir_function *function = *item;

        if (function->name && sf_take_site(edit, 0))
            function->name = NULL;
        if (!function->body)
            continue;
        simplify_scope(edit, &function->body->params, &(sf_ir_register_vec){0});
        simplify_scope(edit, &function->body->locals, &function->body->registers);
    }
}
