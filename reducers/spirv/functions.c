/* Passes that remove, inline and simplify functions. */
#include "reducers/spirv/shrink.h"

static sf_inst_vec list_insts(const struct sf_shrink *shrink, uint32_t opcode)
{
    sf_inst_vec insts = {0};

    sf_spv_for_insts (inst, shrink->module, SF_SPV_FUNCTIONS)
        if (inst->opcode == opcode)
            sf_vec_push(shrink->arena, &insts, inst);
    return insts;
}

static bool is_entry_point(const struct sf_shrink *shrink, const struct sf_spv_inst *function)
{
    sf_spv_for_insts (inst, shrink->module, SF_SPV_ENTRY_POINTS)
        if (sf_spv_operand(inst, 1) == function->id)
            return true;
    return false;
}

/* From the OpFunction to its OpFunctionEnd; empty when that is missing. */
static sf_inst_vec body_of(const struct sf_shrink *shrink, struct sf_spv_inst *function)
{
    sf_inst_vec body = {0};

    for (struct sf_spv_inst *inst = function; inst; inst = inst->next) {
        if (inst != function && inst->opcode == SPV_OP_FUNCTION)
            break;
        sf_vec_push(shrink->arena, &body, inst);
        if (inst->opcode == SPV_OP_FUNCTION_END)
            return body;
    }
    return (sf_inst_vec){0};
}

void sf_shrink_remove_functions(struct sf_shrink *shrink)
{
    sf_spv_for_insts (inst, shrink->module, SF_SPV_FUNCTIONS)
        if (inst->opcode == SPV_OP_FUNCTION && !is_entry_point(shrink, inst) && sf_shrink_take(shrink, inst, 0))
            sf_shrink_remove(inst);
}

/* Gives the function the type that its result and remaining parameters call for. */
static void update_type(struct sf_shrink *shrink, struct sf_spv_inst *function)
{
    sf_u32_vec types = {0};

    sf_vec_push(shrink->arena, &types, function->type);
    for (struct sf_spv_inst *inst = function->next; inst && inst->opcode == SPV_OP_FUNCTION_PARAMETER;
         inst = inst->next)
        if (!sf_shrink_doomed(inst))
            sf_vec_push(shrink->arena, &types, inst->type);
    if (function->count > 1)
        function->operands[1] = sf_spv_intern(shrink->module, SPV_OP_TYPE_FUNCTION, 0, types.data, types.count);
}

void sf_shrink_remove_parameters(struct sf_shrink *shrink)
{
    sf_inst_vec calls = list_insts(shrink, SPV_OP_FUNCTION_CALL);
    struct sf_spv_inst *function = NULL;
    uint32_t position = 0;

    sf_spv_for_insts (inst, shrink->module, SF_SPV_FUNCTIONS) {
        if (inst->opcode == SPV_OP_FUNCTION) {
            function = inst;
            position = 1;
        }
        if (inst->opcode != SPV_OP_FUNCTION_PARAMETER || !function)
            continue;
        if (!sf_shrink_take(shrink, inst, 0)) {
            position++;
            continue;
        }
        sf_shrink_replace(shrink, inst, sf_shrink_variable(shrink, inst->type, inst));
        update_type(shrink, function);
        sf_vec_for (call, &calls)
            if (sf_spv_operand(*call, 0) == function->id)
                sf_spv_erase_operands(shrink->module, *call, position, 1);
    }
}

void sf_shrink_remove_results(struct sf_shrink *shrink)
{
    struct sf_spv_module *module = shrink->module;
    sf_inst_vec functions = list_insts(shrink, SPV_OP_FUNCTION), calls = list_insts(shrink, SPV_OP_FUNCTION_CALL);

    sf_vec_for (function, &functions) {
        if (sf_spv_def_opcode(module, (*function)->type) == SPV_OP_TYPE_VOID || !sf_shrink_take(shrink, *function, 0))
            continue;

        sf_inst_vec body = body_of(shrink, *function);

        (*function)->type = sf_spv_intern(module, SPV_OP_TYPE_VOID, 0, NULL, 0);
        update_type(shrink, *function);
        sf_vec_for (inst, &body)
            if ((*inst)->opcode == SPV_OP_RETURN_VALUE)
                sf_spv_rewrite(module, *inst, SPV_OP_RETURN, NULL, 0);
        sf_vec_for (call, &calls) {
            if (sf_spv_operand(*call, 0) != (*function)->id)
                continue;
            sf_spv_emit(sf_spv_before(module, *call), SPV_OP_FUNCTION_CALL, (*function)->type, (*call)->operands,
                        (*call)->count);
            sf_shrink_remove(*call);
        }
    }
}

/* In a function that nothing calls, an image or a sampler can be a parameter, and then needs no variable. */
static void handles_to_parameters(struct sf_shrink *shrink, struct sf_spv_inst *function, bool all_loads)
{
    struct sf_spv_module *module = shrink->module;
    sf_inst_vec body = body_of(shrink, function);

    sf_vec_for (item, &body) {
        struct sf_spv_inst *inst = *item;

        if (!sf_shrink_is_handle(shrink, inst->type) || sf_shrink_role(shrink, inst) != SF_ROLE_VALUE ||
            (inst->mark & SF_MARK_UNUSED) ||
            !(all_loads ? inst->opcode == SPV_OP_LOAD : sf_shrink_take(shrink, inst, 0)))
            continue;
        sf_shrink_replace(shrink, inst,
                          sf_spv_emit(sf_spv_behind(module, function), SPV_OP_FUNCTION_PARAMETER, inst->type, NULL, 0));
        update_type(shrink, function);
    }
}

void sf_shrink_pass_handles(struct sf_shrink *shrink)
{
    sf_inst_vec functions = list_insts(shrink, SPV_OP_FUNCTION);

    sf_vec_for (function, &functions)
        if ((*function)->mark & SF_MARK_UNUSED)
            handles_to_parameters(shrink, *function, false);
}

/* Outside Vulkan, a module with the Linkage capability needs no entry point, no modes, and not even a function. */
void sf_shrink_make_library(struct sf_shrink *shrink)
{
    enum { WITH_PARAMETERS, AS_IT_IS, WITHOUT_FUNCTION, FORM_COUNT };
    struct sf_spv_module *module = shrink->module;
    struct sf_spv_inst *entry_point = module->sections[SF_SPV_ENTRY_POINTS].first;
    struct sf_spv_inst *function = sf_spv_def(module, sf_spv_operand(entry_point, 1));

    for (uint32_t form = 0; function && function->opcode == SPV_OP_FUNCTION && form < FORM_COUNT; form++) {
        if (!sf_shrink_take(shrink, entry_point, form))
            continue;
        sf_shrink_remove(entry_point);
        sf_spv_for_insts (mode, module, SF_SPV_MODES)
            sf_shrink_remove(mode);
        sf_spv_require_capability(module, SPV_CAPABILITY_LINKAGE);
        if (form == WITH_PARAMETERS)
            handles_to_parameters(shrink, function, true);
        else if (form == WITHOUT_FUNCTION)
            sf_shrink_remove(function);
    }
}

/* Ends the inlined blocks in a new one, which holds what followed the call and so takes over as its phis' parent. */
static void join_returns(struct sf_shrink *shrink, struct sf_spv_inst *call, const sf_inst_vec *returns,
                         uint32_t old_label)
{
    struct sf_spv_module *module = shrink->module;
    uint32_t label = sf_spv_emit(sf_spv_before(module, call), SPV_OP_LABEL, 0, NULL, 0);
    sf_u32_vec incoming = {0};

    for (struct sf_spv_inst *inst = sf_shrink_enclosing(call, SPV_OP_FUNCTION);
         inst && inst->opcode != SPV_OP_FUNCTION_END; inst = inst->next)
        for (uint32_t i = 1; inst->opcode == SPV_OP_PHI && i < inst->count; i += 2)
            if (inst->operands[i] == old_label)
                inst->operands[i] = label;
    sf_vec_for (inst, returns) {
        const uint32_t pair[] = {sf_spv_operand(*inst, 0), sf_shrink_enclosing(*inst, SPV_OP_LABEL)->id};

        if (pair[0])
            sf_vec_append(shrink->arena, &incoming, pair, 2);
        sf_spv_rewrite(module, *inst, SPV_OP_BRANCH, &label, 1);
    }
    if (incoming.count > 2)
        sf_shrink_replace(
            shrink, call,
            sf_spv_emit(sf_spv_before(module, call), SPV_OP_PHI, call->type, incoming.data, incoming.count));
    else
        sf_shrink_replace(shrink, call, incoming.count ? incoming.data[0] : 0);
}

/* Moves the function's body to the call, so its ids and decorations stay as they are. */
static void move_to_call(struct sf_shrink *shrink, struct sf_spv_inst *function, struct sf_spv_inst *call)
{
    struct sf_spv_inst *caller = sf_shrink_enclosing(call, SPV_OP_FUNCTION);
    struct sf_spv_inst *block = sf_shrink_enclosing(call, SPV_OP_LABEL);
    struct sf_spv_inst *start = sf_shrink_start_of_code(caller);
    sf_inst_vec body = body_of(shrink, function), returns = {0};
    uint32_t parameters = 0, labels = 0;

    if (caller == function || !block || !start || !body.count)
        return;

    struct sf_spv_inst *last_variable = start->previous;

    sf_vec_for (item, &body) {
        struct sf_spv_inst *inst = *item;

        if (inst->opcode == SPV_OP_FUNCTION || inst->opcode == SPV_OP_FUNCTION_END) {
            inst->mark |= SF_MARK_DOOMED;
        } else if (inst->opcode == SPV_OP_FUNCTION_PARAMETER) {
            sf_shrink_replace(shrink, inst, sf_spv_operand(call, ++parameters));
        } else if (inst->opcode == SPV_OP_LABEL && !labels++) {
            sf_shrink_replace(shrink, inst, block->id);
        } else if (inst->opcode == SPV_OP_VARIABLE) {
            sf_spv_move(sf_spv_behind(shrink->module, last_variable), inst);
            last_variable = inst;
        } else {
            sf_spv_move(sf_spv_before(shrink->module, call), inst);
            if (inst->opcode == SPV_OP_RETURN || inst->opcode == SPV_OP_RETURN_VALUE)
                sf_vec_push(shrink->arena, &returns, inst);
        }
    }
    if (labels == 1 && returns.count == 1) {
        sf_shrink_replace(shrink, call, sf_spv_operand(returns.data[0], 0));
        sf_spv_remove(shrink->module, returns.data[0]);
    } else {
        join_returns(shrink, call, &returns, block->id);
    }
}

static struct sf_spv_inst *copy_function(struct sf_shrink *shrink, struct sf_spv_inst *function)
{
    struct sf_spv_module *module = shrink->module;
    sf_inst_vec body = body_of(shrink, function);
    struct sf_map copies = {0};

    sf_vec_for (inst, &body)
        if ((*inst)->id)
            sf_map_set(shrink->arena, &copies, (*inst)->id, sf_spv_fresh_id(module));
    sf_vec_for (inst, &body) {
        struct sf_spv_inst *copy =
            sf_spv_insert(sf_spv_at_end(module, SF_SPV_FUNCTIONS), (*inst)->opcode, (*inst)->type,
                          (uint32_t)sf_map_get(&copies, (*inst)->id), (*inst)->operands, (*inst)->count);

        copy->mark = (*inst)->mark;
        sf_spv_for_ids (i, copy)
            if (sf_map_get(&copies, copy->operands[i]))
                copy->operands[i] = (uint32_t)sf_map_get(&copies, copy->operands[i]);
    }
    return sf_spv_def(module, (uint32_t)sf_map_get(&copies, function->id));
}

void sf_shrink_inline_calls(struct sf_shrink *shrink)
{
    sf_inst_vec calls = list_insts(shrink, SPV_OP_FUNCTION_CALL), chosen = {0};
    struct sf_map call_counts = {0};

    sf_vec_for (call, &calls)
        ++*sf_map_slot(shrink->arena, &call_counts, sf_spv_operand(*call, 0));
    sf_vec_for (call, &calls) {
        struct sf_spv_inst *function = sf_spv_def(shrink->module, sf_spv_operand(*call, 0));

        if (function && function->opcode == SPV_OP_FUNCTION && sf_shrink_start_of_code(function) &&
            (sf_map_get(&call_counts, function->id) > 1) == shrink->variant &&
            sf_shrink_take(shrink, shrink->variant ? function : *call, 0))
            sf_vec_push(shrink->arena, &chosen, *call);
    }
    sf_vec_for (call, &chosen) {
        struct sf_spv_inst *function = sf_spv_def(shrink->module, (*call)->operands[0]);

        if (--*sf_map_slot(shrink->arena, &call_counts, function->id))
            function = copy_function(shrink, function);
        if (function)
            move_to_call(shrink, function, *call);
    }
}

/* Moves the code of a function that nothing calls to the start of the entry point. */
void sf_shrink_adopt_functions(struct sf_shrink *shrink)
{
    struct sf_spv_module *module = shrink->module;
    struct sf_spv_inst *entry = sf_spv_def(module, sf_spv_operand(module->sections[SF_SPV_ENTRY_POINTS].first, 1));
    sf_inst_vec functions = list_insts(shrink, SPV_OP_FUNCTION);

    if (!entry && functions.count)
        entry = functions.data[0];
    if (!entry || entry->opcode != SPV_OP_FUNCTION || !sf_shrink_start_of_code(entry))
        return;
    sf_vec_for (item, &functions) {
        struct sf_spv_inst *function = *item;
        sf_u32_vec operands = {0};

        if (function == entry || !(function->mark & SF_MARK_UNUSED) || !sf_shrink_start_of_code(function) ||
            !sf_shrink_take(shrink, function, 0))
            continue;
        sf_vec_push(shrink->arena, &operands, function->id);
        for (struct sf_spv_inst *inst = function->next; inst->opcode == SPV_OP_FUNCTION_PARAMETER; inst = inst->next)
            sf_vec_push(shrink->arena, &operands, sf_shrink_variable(shrink, inst->type, entry));
        move_to_call(shrink, function,
                     sf_spv_insert(sf_spv_before(module, sf_shrink_start_of_code(entry)), SPV_OP_FUNCTION_CALL,
                                   function->type, sf_spv_fresh_id(module), operands.data, operands.count));
    }
}
