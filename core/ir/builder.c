#include "core/ir/builder.h"

#include "core/base/floats.h"

struct sf_ir_builder sf_ir_builder_for(struct sf_ir_shader *shader, struct sf_ir_function *function)
{
    return (struct sf_ir_builder){shader, function->body, {function->body->nodes.last}};
}

struct sf_ir_instr *sf_ir_build(struct sf_ir_builder *builder, struct sf_ir_instr *instr)
{
    sf_ir_instr_insert(builder->cursor.block, builder->cursor.before, instr);
    return instr;
}

static struct sf_ir_instr *build_new(struct sf_ir_builder *builder, enum sf_ir_instr_kind kind, unsigned op,
                                     uint32_t src_count, uint32_t deref_count)
{
    return sf_ir_build(builder, sf_ir_instr_new(builder->shader, kind, op, src_count, deref_count));
}

struct sf_ir_value *sf_ir_build_const(struct sf_ir_builder *builder, unsigned components, unsigned bit_size,
                                      const uint64_t *bits)
{
    struct sf_ir_instr *instr = build_new(builder, SF_IR_CONST, 0, 0, 0);

    for (unsigned i = 0; i < SF_MIN(components, SF_IR_MAX_COMPONENTS); i++)
        instr->constant[i] = bits[i] & sf_bit_mask(bit_size);
    return sf_ir_define(builder->shader, instr, components, bit_size);
}

struct sf_ir_value *sf_ir_build_int(struct sf_ir_builder *builder, unsigned bit_size, uint64_t value)
{
    return sf_ir_build_const(builder, 1, bit_size, &value);
}

struct sf_ir_value *sf_ir_build_undef(struct sf_ir_builder *builder, unsigned components, unsigned bit_size)
{
    return sf_ir_define(builder->shader, build_new(builder, SF_IR_UNDEF, 0, 0, 0), components, bit_size);
}

struct sf_ir_value *sf_ir_build_alu(struct sf_ir_builder *builder, enum sf_ir_op op,
                                    struct sf_ir_value *const sources[SF_IR_MAX_SOURCES])
{
    const struct sf_ir_op_info *info = &sf_ir_ops[op];
    struct sf_ir_instr *instr = build_new(builder, SF_IR_ALU, op, info->source_count, 0);
    unsigned components = info->result_components, bit_size = info->result_type & SF_IR_SIZE_MASK;

    instr->flags = builder->alu_flags;
    for (unsigned i = 0; i < info->source_count; i++) {
        instr->srcs[i].ssa = sources[i];
        if (sources[i]->components == 1)
            memset(instr->srcs[i].swizzle, 0, sizeof instr->srcs[i].swizzle);
        if (!info->result_components)
            components = SF_MAX(components, sources[i]->components);
        if (!bit_size && !(info->source_types[i] & SF_IR_SIZE_MASK))
            bit_size = sources[i]->bit_size;
    }
    return sf_ir_define(builder->shader, instr, components, bit_size);
}

struct sf_ir_value *sf_ir_build_swizzle(struct sf_ir_builder *builder, struct sf_ir_value *value,
                                        const uint8_t *swizzle, unsigned components)
{
    struct sf_ir_instr *instr = build_new(builder, SF_IR_ALU, SF_IR_OP_MOV, 1, 0);

    instr->srcs[0].ssa = value;
    memcpy(instr->srcs[0].swizzle, swizzle, SF_MIN(components, SF_IR_MAX_COMPONENTS));
    return sf_ir_define(builder->shader, instr, components, value->bit_size);
}

struct sf_ir_value *sf_ir_build_channel(struct sf_ir_builder *builder, struct sf_ir_value *value, unsigned channel)
{
    uint8_t swizzle = channel;

    return value->components == 1 && channel == 0 ? value : sf_ir_build_swizzle(builder, value, &swizzle, 1);
}

struct sf_ir_value *sf_ir_build_vector(struct sf_ir_builder *builder, struct sf_ir_value *const *values,
                                       const uint8_t *channels, unsigned components)
{
    if (components == 1)
        return sf_ir_build_channel(builder, values[0], channels ? channels[0] : 0);

    struct sf_ir_instr *instr = build_new(builder, SF_IR_ALU, SF_IR_OP_VEC2 + components - 2, components, 0);

    for (unsigned i = 0; i < components; i++) {
        instr->srcs[i].ssa = values[i];
        instr->srcs[i].swizzle[0] = channels ? channels[i] : 0;
    }
    return sf_ir_define(builder->shader, instr, components, values[0]->bit_size);
}

struct sf_ir_value *sf_ir_build_read_register(struct sf_ir_builder *builder, struct sf_ir_register *reg)
{
    struct sf_ir_instr *instr = build_new(builder, SF_IR_ALU, SF_IR_OP_MOV, 1, 0);

    instr->srcs[0].reg = reg;
    return sf_ir_define(builder->shader, instr, reg->components, reg->bit_size);
}

static struct sf_ir_src *boxed(struct sf_ir_shader *shader, struct sf_ir_src src)
{
    struct sf_ir_src *box = SF_NEW(shader->arena, struct sf_ir_src);

    *box = src;
    return box;
}

struct sf_ir_instr *sf_ir_build_write_register(struct sf_ir_builder *builder, struct sf_ir_register *reg,
                                               struct sf_ir_value *value)
{
    struct sf_ir_instr *instr = build_new(builder, SF_IR_ALU, SF_IR_OP_MOV, 1, 0);

    instr->srcs[0].ssa = value;
    instr->dest_kind = SF_IR_DEST_REGISTER;
    instr->dest_reg = boxed(builder->shader, sf_ir_reg_src(reg));
    instr->write_mask = sf_bit_mask(SF_MIN(reg->components, SF_IR_MAX_COMPONENTS));
    return instr;
}

struct sf_ir_deref sf_ir_deref_variable(struct sf_ir_variable *variable)
{
    return (struct sf_ir_deref){variable, variable->type};
}

static struct sf_ir_deref extended(struct sf_ir_shader *shader, struct sf_ir_deref deref, struct sf_ir_step step)
{
    struct sf_ir_step *steps = SF_NEW_ARRAY(shader->arena, struct sf_ir_step, deref.step_count + 1);

    if (deref.step_count)
        memcpy(steps, deref.steps, deref.step_count * sizeof *steps);
    steps[deref.step_count++] = step;
    deref.steps = steps;
    return deref;
}

struct sf_ir_deref sf_ir_deref_element(struct sf_ir_shader *shader, struct sf_ir_deref parent, uint32_t index,
                                       struct sf_ir_value *indirect)
{
    struct sf_ir_step step = {SF_IR_STEP_ELEMENT, .index = index,
                              .type = sf_ir_element_type(sf_ir_deref_type(&parent))};

    if (indirect)
        step.indirect = boxed(shader, sf_ir_ssa_src(indirect));
    return extended(shader, parent, step);
}

struct sf_ir_deref sf_ir_deref_member(struct sf_ir_shader *shader, struct sf_ir_deref parent, uint32_t member)
{
    const struct sf_ir_type *type = sf_ir_member_type(sf_ir_deref_type(&parent), member);

    return extended(shader, parent, (struct sf_ir_step){SF_IR_STEP_MEMBER, .index = member, .type = type});
}

struct sf_ir_src sf_ir_src_copy(struct sf_ir_shader *shader, struct sf_ir_src src)
{
    for (struct sf_ir_src *link = &src; link->indirect; link = link->indirect)
        link->indirect = boxed(shader, *link->indirect);
    return src;
}

struct sf_ir_deref sf_ir_deref_copy(struct sf_ir_shader *shader, struct sf_ir_deref deref)
{
    if (deref.step_count)
        deref.steps = sf_copy(shader->arena, deref.steps, deref.step_count * sizeof *deref.steps);
    for (uint32_t i = 0; i < deref.step_count; i++) {
        if (deref.steps[i].indirect)
            deref.steps[i].indirect = boxed(shader, sf_ir_src_copy(shader, *deref.steps[i].indirect));
    }
    return deref;
}

struct sf_ir_instr *sf_ir_build_intrinsic(struct sf_ir_builder *builder, enum sf_ir_intrinsic intrinsic,
                                          const struct sf_ir_deref *derefs, struct sf_ir_value *const *sources,
                                          unsigned components, unsigned bit_size)
{
    const struct sf_ir_intrinsic_info *info = &sf_ir_intrinsics[intrinsic];
    struct sf_ir_instr *instr =
        build_new(builder, SF_IR_INTRINSIC, intrinsic, sf_ir_intrinsic_source_count(intrinsic), info->deref_count);

    for (uint32_t i = 0; i < instr->src_count; i++)
        instr->srcs[i].ssa = sources[i];
    for (uint32_t i = 0; i < instr->deref_count; i++)
        instr->derefs[i] = sf_ir_deref_copy(builder->shader, derefs[i]);
    if (sf_ir_intrinsic_is_vectorised(intrinsic))
        instr->components = components;
    if (info->indices & 1 << SF_IR_INDEX_WRITE_MASK)
        instr->indices[SF_IR_INDEX_WRITE_MASK] = sf_bit_mask(components);
    if (info->result.components)
        sf_ir_define(builder->shader, instr,
                     info->result.components == SF_IR_OWN_COMPONENTS ? components : info->result.components,
                     info->result.bit_size ? info->result.bit_size : bit_size);
    return instr;
}

struct sf_ir_value *sf_ir_build_load(struct sf_ir_builder *builder, struct sf_ir_deref from)
{
    const struct sf_ir_type *type = sf_ir_deref_type(&from);

    return &sf_ir_build_intrinsic(builder, SF_IR_LOAD_VAR, &from, NULL, type->length, type->bit_size)->value;
}

struct sf_ir_instr *sf_ir_build_store(struct sf_ir_builder *builder, struct sf_ir_deref to, struct sf_ir_value *value)
{
    return sf_ir_build_intrinsic(builder, SF_IR_STORE_VAR, &to, &value, value->components, 0);
}

struct sf_ir_instr *sf_ir_build_copy(struct sf_ir_builder *builder, struct sf_ir_deref to, struct sf_ir_deref from)
{
    return sf_ir_build_intrinsic(builder, SF_IR_COPY_VAR, (struct sf_ir_deref[]){to, from}, NULL, 0, 0);
}

struct sf_ir_value *sf_ir_build_tex(struct sf_ir_builder *builder, enum sf_ir_tex_op op, struct sf_ir_deref texture,
                                    const struct sf_ir_deref *sampler,
                                    struct sf_ir_value *const sources[SF_IR_ROLE_COUNT], unsigned components,
                                    unsigned bit_size)
{
    uint32_t count = 0;

    for (unsigned role = 0; role < SF_IR_ROLE_COUNT; role++)
        count += sources[role] != NULL;

    struct sf_ir_instr *instr = build_new(builder, SF_IR_TEX, op, count, sampler ? 2 : 1);

    for (unsigned role = 0, next = 0; role < SF_IR_ROLE_COUNT; role++) {
        if (sources[role]) {
            instr->srcs[next].ssa = sources[role];
            instr->srcs[next++].role = role;
        }
    }
    instr->derefs[0] = sf_ir_deref_copy(builder->shader, texture);
    if (sampler)
        instr->derefs[1] = sf_ir_deref_copy(builder->shader, *sampler);
    return sf_ir_define(builder->shader, instr, components, bit_size);
}

struct sf_ir_instr *sf_ir_build_call(struct sf_ir_builder *builder, struct sf_ir_function *callee,
                                     const struct sf_ir_deref *arguments, const struct sf_ir_deref *result)
{
    uint32_t count = callee->param_types.count;
    struct sf_ir_instr *instr = build_new(builder, SF_IR_CALL, 0, 0, count + (result != NULL));

    instr->callee = callee;
    instr->has_result = result != NULL;
    for (uint32_t i = 0; i < count; i++)
        instr->derefs[i] = sf_ir_deref_copy(builder->shader, arguments[i]);
    if (result)
        instr->derefs[count] = sf_ir_deref_copy(builder->shader, *result);
    return instr;
}

struct sf_ir_instr *sf_ir_build_jump(struct sf_ir_builder *builder, enum sf_ir_jump jump)
{
    return build_new(builder, SF_IR_JUMP, jump, 0, 0);
}

struct sf_ir_instr *sf_ir_build_phi(struct sf_ir_builder *builder, struct sf_ir_node *block, unsigned components,
                                    unsigned bit_size)
{
    struct sf_ir_instr *phi = sf_ir_instr_new(builder->shader, SF_IR_PHI, 0, 0, 0), *before = block->first;

    while (before && before->kind == SF_IR_PHI)
        before = before->next;
    sf_ir_instr_insert(block, before, phi);
    sf_ir_define(builder->shader, phi, components, bit_size);
    return phi;
}

void sf_ir_phi_add(struct sf_ir_shader *shader, struct sf_ir_instr *phi, struct sf_ir_node *predecessor,
                   struct sf_ir_value *value)
{
    struct sf_ir_src *srcs = SF_NEW_ARRAY(shader->arena, struct sf_ir_src, phi->src_count + 1);

    if (phi->src_count)
        memcpy(srcs, phi->srcs, phi->src_count * sizeof *srcs);
    srcs[phi->src_count] = sf_ir_ssa_src(value);
    srcs[phi->src_count++].predecessor = predecessor;
    phi->srcs = srcs;
}

static void retarget_phis(struct sf_ir_node *successor, const struct sf_ir_node *from, struct sf_ir_node *to)
{
    for (struct sf_ir_instr *phi = successor->first; phi && phi->kind == SF_IR_PHI; phi = phi->next) {
        for (uint32_t i = 0; i < phi->src_count; i++) {
            if (phi->srcs[i].predecessor == from)
                phi->srcs[i].predecessor = to;
        }
    }
}

static struct sf_ir_node *begin_node(struct sf_ir_builder *builder, enum sf_ir_node_kind kind)
{
    struct sf_ir_node *head = builder->cursor.block, *node = sf_ir_node_new(builder->shader, kind), *successors[2];

    for (unsigned i = 0; i < (kind == SF_IR_IF ? 2 : 1); i++)
        sf_ir_node_insert(&node->lists[i], NULL, sf_ir_node_new(builder->shader, SF_IR_BLOCK));

    struct sf_ir_node *tail = sf_ir_node_new(builder->shader, SF_IR_BLOCK);

    sf_ir_node_insert(head->list, head->next, tail);
    sf_ir_node_insert(head->list, tail, node);
    for (struct sf_ir_instr *instr = builder->cursor.before, *next; instr; instr = next) {
        next = instr->next;
        sf_ir_instr_remove(instr);
        sf_ir_instr_insert(tail, NULL, instr);
    }
    sf_ir_find_successors(builder->body, tail, successors);
    for (unsigned i = 0; i < 2; i++) {
        if (successors[i])
            retarget_phis(successors[i], head, tail);
    }
    builder->cursor = (struct sf_ir_cursor){node->lists[0].first};
    return node;
}

struct sf_ir_node *sf_ir_begin_if(struct sf_ir_builder *builder, struct sf_ir_value *condition)
{
    struct sf_ir_node *branch = begin_node(builder, SF_IR_IF);

    branch->condition = sf_ir_ssa_src(condition);
    return branch;
}

struct sf_ir_node *sf_ir_begin_loop(struct sf_ir_builder *builder)
{
    return begin_node(builder, SF_IR_LOOP);
}

void sf_ir_begin_else(struct sf_ir_builder *builder, struct sf_ir_node *branch)
{
    builder->cursor = (struct sf_ir_cursor){branch->lists[1].last};
}

void sf_ir_end(struct sf_ir_builder *builder, struct sf_ir_node *node)
{
    struct sf_ir_instr *before = node->next->first;

    while (before && before->kind == SF_IR_PHI)
        before = before->next;
    builder->cursor = (struct sf_ir_cursor){node->next, before};
}
