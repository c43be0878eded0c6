/* Branches, merges, returns and phis; and over each function's graph, that definitions dominate their uses. */
#include "core/spirv/rules/phases.h"

static bool is_own_label(const struct inst *inst, const struct inst *label)
{
    return label->opcode == SPV_OP_LABEL && label->function == inst->function;
}

static bool check_label(struct checker *checker, const struct inst *inst, uint32_t index)
{
    const struct inst *label = operand(checker, inst, index);

    if (!is_own_label(inst, label))
        return report(checker, RULE_FLOW_TARGET, inst, "%%%u is not a label of this function", label->id);
    if (label->block == 0 && inst->opcode != SPV_OP_PHI)
        return report(checker, RULE_FLOW_TARGET, inst, "%%%u is the entry block", label->id);
    return true;
}

static bool reconverges_maximally(const struct checker *checker, const struct entry_point *entry_point)
{
    (void)checker;
    return sf_spv_find_mode(entry_point, SPV_EXECUTION_MODE_MAXIMALLY_RECONVERGES_KHR) != NULL;
}

static bool must_reconverge(struct checker *checker, const struct inst *inst)
{
    return has_extension(checker, SPV_EXTENSION_KHR_MAXIMAL_RECONVERGENCE) &&
           sf_spv_reached_from(checker, inst, reconverges_maximally);
}

static bool check_conditional(struct checker *checker, const struct inst *inst)
{
    if (!is_bool(operand_type(checker, inst, 0)))
        return report(checker, RULE_FLOW_CONDITION, inst, "the condition is %s, not a boolean",
                      sf_spv_describe(checker, operand_type(checker, inst, 0)));
    if (inst->count != 3 && inst->count != 5)
        return report(checker, RULE_FLOW_WEIGHTS, inst, "has %u weights, not 0 or 2", inst->count - 3);
    if (inst->operands[1] == inst->operands[2] && (version_at_least(checker, 1, 6) || must_reconverge(checker, inst)))
        return report(checker, RULE_FLOW_TARGET, inst, "both targets are the same, which %s forbids",
                      version_at_least(checker, 1, 6) ? "SPIR-V 1.6" : "maximal reconvergence");
    return check_label(checker, inst, 1) && check_label(checker, inst, 2);
}

static bool check_switch(struct checker *checker, const struct inst *inst)
{
    const struct inst *type = operand_type(checker, inst, 0);
    uint32_t limit = checker->options->limits[SF_MAX_SWITCH_BRANCHES], step = (type->width + 31u) / 32 + 1;
    struct sf_map values = {0};

    if (!is_int(type))
        return report(checker, RULE_FLOW_CONDITION, inst, "the selector is %s, not an integer",
                      sf_spv_describe(checker, type));
    if ((inst->count - 2u) / step > limit)
        return report(checker, RULE_LIMIT_SWITCH_CASES, inst, "has %u cases, above the limit of %u",
                      (inst->count - 2u) / step, limit);
    for (uint32_t i = 1; i < inst->count; i += step) {
        uint32_t used = type->width % 32, top = inst->operands[i - 1];

        if (!check_label(checker, inst, i))
            return false;
        if (i > 1 && used && top != (type->is_signed ? (uint32_t)sf_sign_extend(top, used) : top & sf_bit_mask(used)))
            return report(checker, RULE_BINARY_NUMBER, inst, "0x%08x is not extended from %u bits", top, used);
        if (i > 1 && step <= 3 && !sf_map_add(checker->arena, &values, sf_pair(top, inst->operands[i + 1 - step])))
            return report(checker, RULE_FLOW_CASE, inst, "case %u repeats an earlier value", i / step - 1);
    }
    return true;
}

static bool check_loop_merge(struct checker *checker, const struct inst *inst)
{
    uint32_t control = inst->operands[2];
    uint32_t unrolls = SPV_LOOP_CONTROL_UNROLL | SPV_LOOP_CONTROL_PEEL_COUNT | SPV_LOOP_CONTROL_PARTIAL_COUNT;
    uint32_t before_multiple =
        SPV_LOOP_CONTROL_DEPENDENCY_LENGTH | SPV_LOOP_CONTROL_MIN_ITERATIONS | SPV_LOOP_CONTROL_MAX_ITERATIONS;

    if (!check_label(checker, inst, 0) ||
        (!is_own_label(inst, operand(checker, inst, 1)) && !check_label(checker, inst, 1)))
        return false;
    if (inst->operands[0] == inst->operands[1] || operand(checker, inst, 0)->block == inst->block)
        return report(checker, RULE_FLOW_TARGET, inst, "the merge block is also the loop's %s",
                      inst->operands[0] == inst->operands[1] ? "continue target" : "header");
    if (control & SPV_LOOP_CONTROL_DONT_UNROLL && control & unrolls)
        return report(checker, RULE_FLOW_CONTROL, inst, "DontUnroll excludes Unroll, PeelCount and PartialCount");
    if (control & SPV_LOOP_CONTROL_ITERATION_MULTIPLE &&
        inst->operands[3 + __builtin_popcount(control & before_multiple)] == 0)
        return report(checker, RULE_FLOW_CONTROL, inst, "IterationMultiple is 0");
    return true;
}

static bool check_return(struct checker *checker, const struct inst *inst)
{
    const struct inst *function = inst->function->inst, *type = operand_type(checker, inst, 0);

    if (function->broken)
        return false;
    if (inst->opcode == SPV_OP_RETURN ? !is_void(function->type) : type != function->type || is_void(type))
        return report(checker, RULE_FLOW_RETURN, inst, "returns %s, but the function returns %s",
                      inst->count ? sf_spv_describe(checker, type) : "nothing",
                      sf_spv_describe(checker, function->type));
    return true;
}

static bool check_phi(struct checker *checker, const struct inst *inst)
{
    const struct inst *type = inst->type;
    bool is_handle = type->contents & HOLDS_IMAGE_OR_SAMPLER && type->depth == 0;

    if (is_void(type) || (is_handle && !has_option(checker, SF_BEFORE_HLSL_LEGALIZATION) &&
                          !has_capability(checker, SPV_CAPABILITY_BINDLESS_TEXTURE_NV)))
        return report(checker, RULE_FLOW_PHI_TYPE, inst, "a phi cannot be %s", sf_spv_describe(checker, type));
    for (uint32_t i = 0; i < inst->count; i += 2) {
        if (operand_type(checker, inst, i) != type)
            return report(checker, RULE_FLOW_PHI_TYPE, inst, "%%%u is %s, not %s", inst->operands[i],
                          sf_spv_describe(checker, operand_type(checker, inst, i)), sf_spv_describe(checker, type));
        if (!check_label(checker, inst, i + 1))
            return false;
    }
    return true;
}

static bool check_lifetime(struct checker *checker, const struct inst *inst)
{
    const struct inst *type = operand_type(checker, inst, 0);

    if (storage_class_of(type) != SPV_STORAGE_CLASS_FUNCTION)
        return report(checker, RULE_FLOW_LIFETIME, inst, "the operand is %s, not a pointer into Function storage",
                      sf_spv_describe(checker, type));
    if (inst->operands[1] && !has_capability(checker, SPV_CAPABILITY_ADDRESSES))
        return report(checker, RULE_FLOW_LIFETIME, inst, "a size needs the capability Addresses");
    return true;
}

bool sf_spv_check_control_flow(struct checker *checker, const struct inst *inst)
{
    switch (inst->opcode) {
    case SPV_OP_LABEL:
    case SPV_OP_UNREACHABLE:
        return true;
    case SPV_OP_BRANCH:
    case SPV_OP_SELECTION_MERGE:
        check_label(checker, inst, 0);
        return true;
    case SPV_OP_BRANCH_CONDITIONAL:
        check_conditional(checker, inst);
        return true;
    case SPV_OP_SWITCH:
        check_switch(checker, inst);
        return true;
    case SPV_OP_LOOP_MERGE:
        check_loop_merge(checker, inst);
        return true;
    case SPV_OP_RETURN:
    case SPV_OP_RETURN_VALUE:
        check_return(checker, inst);
        return true;
    case SPV_OP_PHI:
        check_phi(checker, inst);
        return true;
    case SPV_OP_KILL:
    case SPV_OP_TERMINATE_INVOCATION:
        sf_spv_require_models(checker, RULE_FLOW_MODEL, inst, MODEL_FRAGMENT, NULL, name_of(inst));
        return true;
    case SPV_OP_IGNORE_INTERSECTION_KHR:
    case SPV_OP_TERMINATE_RAY_KHR:
        sf_spv_require_models(checker, RULE_FLOW_MODEL, inst, MODEL_ANY_HIT, NULL, name_of(inst));
        return true;
    case SPV_OP_LIFETIME_START:
    case SPV_OP_LIFETIME_STOP:
        check_lifetime(checker, inst);
        return true;
    case SPV_OP_ABORT_KHR:
        if (operand(checker, inst, 0) != operand_type(checker, inst, 1) &&
            !sf_spv_logically_match(checker, operand(checker, inst, 0), operand_type(checker, inst, 1)))
            report(checker, RULE_FLOW_RETURN, inst, "the message does not have the type %%%u", inst->operands[0]);
        return true;
    default:
        return false;
    }
}

const struct inst *sf_spv_terminator_of(const struct function *function, uint32_t block)
{
    const struct inst *last = (block + 1 < function->block_count ? function->labels[block + 1] : function->end) - 1;

    while (last->block != block)
        last--;
    return last;
}

/* False when a label or a target is wrong, which has been reported. */
static bool read_block(struct checker *checker, const struct function *function, uint32_t index,
                       struct sf_spv_block *block, sf_edge_vec *branches)
{
    const struct inst *last = sf_spv_terminator_of(function, index), *merge = last - 1;
    bool is_loop = merge->opcode == SPV_OP_LOOP_MERGE;

    *block = (struct sf_spv_block){last->opcode, SF_NO_NODE, SF_NO_NODE};
    if (function->labels[index]->broken)
        return false;
    if (is_loop || merge->opcode == SPV_OP_SELECTION_MERGE) {
        if (merge->broken || !is_own_label(merge, operand(checker, merge, 0)) ||
            !is_own_label(merge, operand(checker, merge, is_loop)))
            return false;
        block->merge = operand(checker, merge, 0)->block;
        block->continue_target = is_loop ? operand(checker, merge, 1)->block : SF_NO_NODE;
    }
    if (last->opcode < SPV_OP_BRANCH || last->opcode > SPV_OP_SWITCH)
        return true;
    for (uint32_t i = last->opcode != SPV_OP_BRANCH; i < last->count; i++) {
        const struct inst *target = operand(checker, last, i);

        if (!sf_spv_kind_is_id(operand_kind(checker, last, i)))
            continue;
        if (!is_own_label(last, target) || target->block == 0)
            return false;
        sf_vec_push(checker->arena, branches, (struct sf_edge){index, target->block});
    }
    return true;
}

static bool build_graph(struct checker *checker, struct function *function)
{
    struct sf_spv_block *blocks = sf_alloc_uninitialised(checker->arena, function->block_count, sizeof *blocks);
    sf_edge_vec branches = {0};

    sf_vec_reserve(checker->arena, &branches, (size_t)function->block_count * 2);
    for (uint32_t i = 0; i < function->block_count; i++)
        if (!read_block(checker, function, i, &blocks[i], &branches))
            return false;
    function->cfg = sf_spv_cfg_build(checker->arena, blocks, function->block_count, branches.data, branches.count);
    return true;
}

static void check_use(struct checker *checker, const struct inst *inst, const struct use *use)
{
    const struct inst *user = use->user;
    const struct sf_spv_cfg *cfg = &inst->function->cfg;
    uint32_t block = user->block;

    if (!user->function || user->broken)
        return;
    if (user->function != inst->function) {
        report(checker, RULE_ID_DOMINANCE, user, "%%%u belongs to another function", inst->id);
        return;
    }
    if (inst->block == SF_NO_NODE || block == SF_NO_NODE || inst->opcode == SPV_OP_LABEL || cfg->block_count == 0 ||
        !sf_reachable(&cfg->dominators, block))
        return;
    /* A phi uses its operand at the end of the parent. */
    if (user->opcode == SPV_OP_PHI) {
        const struct inst *parent = operand(checker, user, use->index + 1);

        if (!is_own_label(user, parent) || !sf_reachable(&cfg->dominators, parent->block))
            return;
        block = parent->block;
    }
    if (!sf_dominates(&cfg->dominators, inst->block, block))
        report(checker, RULE_ID_DOMINANCE, user, "%%%u is defined in block %%%u, which does not dominate block %%%u",
               inst->id, inst->function->labels[inst->block]->id, inst->function->labels[block]->id);
}

static void check_dominance(struct checker *checker, const struct function *function)
{
    for (const struct inst *inst = function->inst + 1; inst < function->end; inst++)
        for (const struct use *use = inst->uses; use; use = use->next)
            if (use->user->function != function || use->user->block != inst->block || use->user->opcode == SPV_OP_PHI)
                check_use(checker, inst, use);
}

/* Per block: the last block that it was seen to precede, plus 1, and the last phi that named it. */
struct parent {
    uint32_t precedes;
    const struct inst *named_by;
};

static void check_parents(struct checker *checker, const struct inst *phi, struct parent *parents, uint32_t count)
{
    for (uint32_t i = 1; i < phi->count; i += 2) {
        const struct inst *label = operand(checker, phi, i);

        if (!is_own_label(phi, label))
            return;
        if (parents[label->block].precedes != phi->block + 1)
            report(checker, RULE_FLOW_PHI_PARENTS, phi, "%%%u does not branch to this block", label->id);
        else if (parents[label->block].named_by == phi)
            report(checker, RULE_FLOW_PHI_PARENTS, phi, "names the parent %%%u twice", label->id);
        parents[label->block].named_by = phi;
    }
    if (phi->count / 2u != count)
        report(checker, RULE_FLOW_PHI_PARENTS, phi, "has %u parents, but %u blocks branch here", phi->count / 2, count);
}

static void check_block(struct checker *checker, const struct function *function, uint32_t index,
                        struct parent *parents)
{
    const struct sf_spv_cfg *cfg = &function->cfg;
    const struct sf_spv_block *block = &cfg->blocks[index];
    const struct inst *label = function->labels[index];
    uint32_t count = 0, dominator = cfg->dominators.immediate[index];
    bool may_join = sf_spv_is_loop_header(block) || block->merge_of != SF_NO_NODE || block->continue_of != SF_NO_NODE;

    for (uint32_t i = 0; i < sf_degree(&cfg->graph.predecessors, index); i++) {
        uint32_t predecessor = sf_neighbour(&cfg->graph.predecessors, index, i);

        count += parents[predecessor].precedes != index + 1;
        parents[predecessor].precedes = index + 1;
        may_join |= cfg->blocks[predecessor].terminator == SPV_OP_SWITCH;
    }
    for (const struct inst *inst = label + 1; inst->opcode == SPV_OP_PHI || only_describes(inst) || is_extended(inst);
         inst++)
        if (inst->opcode == SPV_OP_PHI && !inst->broken && inst->block == index)
            check_parents(checker, inst, parents, count);
    if (dominator != SF_NO_NODE && dominator > index)
        report(checker, RULE_FLOW_BLOCK_ORDER, label, "stands ahead of its dominator %%%u",
               function->labels[dominator]->id);
    if (count > 1 && !may_join && must_reconverge(checker, label))
        report(checker, RULE_FLOW_RECONVERGENCE, label, "paths join here, though no construct names this block");
}

void sf_spv_check_flow_graph(struct checker *checker, struct function *function)
{
    if (function->block_count > 1)
        function->broken_flow = !build_graph(checker, function);
    check_dominance(checker, function);
    if (function->cfg.block_count == 0)
        return;

    struct parent *parents = SF_NEW_ARRAY(checker->arena, struct parent, function->block_count);

    for (uint32_t i = 1; i < function->block_count; i++)
        check_block(checker, function, i, parents);
    sf_spv_check_structure(checker, function);
}
