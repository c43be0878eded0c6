/* Functions, calls and the entry point. A function is written when a call first needs it. */
#include "fuzzers/generate/spirv/functions.h"
#include "fuzzers/generate/spirv/buffers.h"
#include "fuzzers/generate/spirv/constants.h"
#include "fuzzers/generate/spirv/flow.h"
#include "fuzzers/generate/spirv/graph.h"
#include "fuzzers/generate/spirv/interface.h"
#include "fuzzers/generate/spirv/memory.h"
#include "fuzzers/generate/spirv/operations.h"
#include "fuzzers/generate/spirv/stages.h"
#include "fuzzers/generate/spirv/statements.h"
#include "fuzzers/generate/spirv/subgroups.h"
#include "fuzzers/generate/spirv/synchronisation.h"
#include "fuzzers/generate/spirv/types.h"
#include "fuzzers/generate/spirv/values.h"

/* Work is counted in loop iterations and calls. */
enum {
    MAX_PARAMETERS = 4,
    MAX_CALL_DEPTH = 3,
    MAIN_WORK = 2000,
    WORKGROUP_WORK = 2400,
    GRAPHICS_WORK = 400,
    CALLEE_WORK = 60
};

struct parameter {
    struct type *type;
    enum risk risk;
    bool by_pointer;
};

struct function {
    uint32_t id, work;
    struct type *result;
    enum risk risk;
    struct parameter parameters[MAX_PARAMETERS];
    uint32_t parameter_count;
    bool may_alias; /* its pointers are declared so */
    bool needs_all; /* it may hold barriers, derivatives and subgroup operations */
};

static uint32_t result_id(struct generation *gen, struct type *result)
{
    return result ? sf_spvgen_type_id(gen, result) : sf_spv_intern(gen->module, SPV_OP_TYPE_VOID, 0, NULL, 0);
}

/* Writes the two ends of a function, and leaves the frame's cursor between them. */
static uint32_t open_function(struct generation *gen, struct frame *frame, const uint32_t *signature, uint32_t count,
                              uint32_t control)
{
    struct sf_spv_module *module = gen->module;
    struct sf_spv_cursor cursor = sf_spv_at_end(module, SF_SPV_FUNCTIONS);
    uint32_t type = sf_spv_intern(module, SPV_OP_TYPE_FUNCTION, 0, signature, count);

    if (chance(gen, ODDS_FUNCTION_FIRST))
        cursor.before = module->sections[SF_SPV_FUNCTIONS].first;

    uint32_t id = sf_spv_emit(cursor, SPV_OP_FUNCTION, signature[0], SF_SPV_OPERANDS(control, type));

    frame->cursor = sf_spv_before(module, sf_spv_insert(cursor, SPV_OP_FUNCTION_END, 0, 0, NULL, 0));
    frame->exits.can_return = true;
    frame->repeats = 1;
    gen->frame = frame;
    gen->uncounted++;
    return id;
}

static void open_body(struct generation *gen)
{
    struct frame *frame = gen->frame;

    sf_spvgen_start_block(gen, sf_spv_fresh_id(gen->module));
    frame->entry_label = sf_spv_def(gen->module, frame->block);
    gen->expression = (struct expression){.tolerance = RISK_SURE, .depth = gen->expression_depth};
    if (gen->invocations > 1) {
        frame->invocation = EMIT(gen, SPV_OP_LOAD, gen->uint, gen->invocation_variable);
        sf_spvgen_remember(gen, (struct value){frame->invocation, gen->uint, RISK_SURE});
    }
}

static void add_parameter(struct generation *gen, const struct function *function, uint32_t index, uint32_t type_id)
{
    const struct parameter *parameter = &function->parameters[index];
    uint32_t id = sf_spv_emit(gen->frame->cursor, SPV_OP_FUNCTION_PARAMETER, type_id, NULL, 0);

    if (!parameter->by_pointer) {
        sf_spvgen_remember(gen, (struct value){id, parameter->type, parameter->risk});
        return;
    }
    if (function->may_alias)
        DECLARE(gen, SPV_OP_DECORATE, id, SPV_DECORATION_ALIASED);
    sf_vec_push(gen->arena, &gen->frame->places,
                (struct place){.base = id,
                               .type = parameter->type,
                               .storage_class = SPV_STORAGE_CLASS_FUNCTION,
                               .risk = parameter->risk,
                               /* Two that alias must not be passed on as if they did not. */
                               .is_variable = !function->may_alias});
}

static void choose_parameters(struct generation *gen, struct function *function)
{
    const place_vec *places = &gen->frame->places;

    function->parameter_count = choose(gen, MAX_PARAMETERS + 1);
    function->may_alias = sometimes(gen, WITH_DECORATIONS, ODDS_ALIASED_PARAMETERS);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        struct parameter *parameter = &function->parameters[i];

        parameter->by_pointer = sometimes(gen, WITH_POINTER_PARAMETERS, ODDS_POINTER_PARAMETER);
        if (i && chance(gen, ODDS_PARAMETER_REPEATED)) {
            *parameter = parameter[-1];
        } else if (parameter->by_pointer && places->count && chance(gen, ODDS_PARAMETER_FITS_VARIABLE)) {
            const struct place *place = &places->data[choose(gen, places->count)];

            parameter->type = place->type;
            parameter->risk = place->risk;
        } else {
            parameter->type = function->result && chance(gen, ODDS_PARAMETER_LIKE_RESULT) ? function->result
                                                                                          : sf_spvgen_any_type(gen);
            parameter->risk = chance(gen, ODDS_PARAMETER_RISKY) ? function->risk : RISK_SURE;
        }
    }
}

/* Code whose result depends on which invocations make the call. */
static void involve_others(struct generation *gen)
{
    struct type *number = sf_spvgen_floats(gen, 1);

    gen->expression.tolerance = RISK_LIKELY;

    uint32_t slope = sf_spvgen_derivative(gen, number);

    if (slope)
        sf_spvgen_observe(gen, slope, number);
    else if (!(has(gen, WITH_SUBGROUPS) && sf_spvgen_observe_lanes(gen)) && has(gen, WITH_BARRIERS))
        sf_spvgen_barrier(gen);
    gen->expression.tolerance = RISK_SURE;
}

/* Writes a function whose result and parameters are chosen. */
static void write_function(struct generation *gen, struct function *function, uint32_t work_room)
{
    static const uint32_t controls[] = {SPV_FUNCTION_CONTROL_INLINE, SPV_FUNCTION_CONTROL_DONT_INLINE};
    struct type *result = function->result;
    struct frame *caller = gen->frame;
    struct expression expression = gen->expression;
    uint32_t signature[1 + MAX_PARAMETERS] = {result_id(gen, result)};

    for (uint32_t i = 0; i < function->parameter_count; i++) {
        signature[1 + i] = sf_spvgen_type_id(gen, function->parameters[i].type);
        if (function->parameters[i].by_pointer)
            signature[1 + i] = sf_spv_pointer_type(gen->module, SPV_STORAGE_CLASS_FUNCTION, signature[1 + i]);
    }

    struct frame frame = {.call_depth = caller->call_depth + 1,
                          .result = result,
                          .result_risk = function->risk,
                          .all_enter = function->needs_all,
                          .work_room = work_room};

    function->id = open_function(gen, &frame, signature, 1 + function->parameter_count,
                                 chance(gen, ODDS_FUNCTION_HINT) ? PICK(gen, controls) : SPV_FUNCTION_CONTROL_NONE);
    for (uint32_t i = 0; i < function->parameter_count; i++)
        add_parameter(gen, function, i, signature[1 + i]);
    open_body(gen);
    if (sometimes(gen, WITH_PRIVATE_VARIABLES, ODDS_CALLEE_KEEPS_STATE))
        sf_spvgen_keep_state(gen);
    if (function->needs_all && chance(gen, ODDS_CALLEE_OPENS_WITH_LANES))
        involve_others(gen);
    if (sometimes(gen, WITH_GRAPHS, ODDS_CALLEE_OPENS_WITH_GRAPH))
        sf_spvgen_graph(gen);
    else if (sometimes(gen, WITH_BRANCHES, ODDS_CALLEE_OPENS_WITH_IF))
        sf_spvgen_if(gen);
    sf_spvgen_statements(gen, between(gen, result ? 0 : 1, 3));
    if (frame.block)
        sf_spvgen_return(gen);
    function->work = frame.work + 1;
    gen->frame = caller;
    gen->expression = expression;
}

static const struct function *define(struct generation *gen, struct type *result, uint32_t work_room)
{
    struct function *function = SF_NEW(gen->arena, struct function);

    function->result = result;
    function->risk = sf_spvgen_choose_risk(gen, result);
    function->risk = SF_MIN(function->risk, gen->expression.tolerance);
    function->needs_all = !is_alone(gen) && all_arrive(gen) && chance(gen, ODDS_CALLEE_NEEDS_ALL);
    choose_parameters(gen, function);
    write_function(gen, function, work_room);
    sf_vec_push(gen->arena, &gen->functions, function);
    return function;
}

static uint32_t pointer_argument(struct generation *gen, const struct function *function, const uint32_t *arguments,
                                 uint32_t index)
{
    const struct parameter *parameter = &function->parameters[index];

    sf_vec_for (place, &gen->frame->places) {
        bool fits = place->is_variable && !place->read_only && place->storage_class == SPV_STORAGE_CLASS_FUNCTION &&
                    place->type == parameter->type && place->risk == parameter->risk;

        for (uint32_t i = 0; i < index && !function->may_alias; i++)
            fits &= arguments[i] != place->base;
        if (fits && chance(gen, ODDS_ARGUMENT_IN_SCOPE))
            return place->base;
    }
    return sf_spvgen_variable(gen, parameter->type, SPV_STORAGE_CLASS_FUNCTION, parameter->risk).base;
}

static uint32_t call(struct generation *gen, const struct function *function)
{
    uint32_t operands[1 + MAX_PARAMETERS] = {function->id}, *arguments = operands + 1;

    gen->frame->work += gen->frame->repeats * function->work;
    gen->expression.depth = SF_MIN(gen->expression.depth, 1);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const struct parameter *parameter = &function->parameters[i];

        arguments[i] = parameter->by_pointer ? pointer_argument(gen, function, arguments, i)
                                             : sf_spvgen_value_within(gen, parameter->type, parameter->risk);
    }
    take_risk(gen, function->risk);
    return sf_spv_emit(gen->frame->cursor, SPV_OP_FUNCTION_CALL, result_id(gen, function->result), operands,
                       1 + function->parameter_count);
}

/* A function with the result, or with any result when `any_result` is set; NULL when there is no room for a call. */
static const struct function *choose_callee(struct generation *gen, struct type *result, bool any_result)
{
    const struct frame *frame = gen->frame;
    uint32_t room = frame->work < frame->work_room ? (frame->work_room - frame->work) / frame->repeats : 0;
    uint32_t first = choose(gen, gen->functions.count);

    for (uint32_t i = 0; i < SF_MIN(gen->functions.count, 16); i++) {
        const struct function *function = gen->functions.data[(first + i) % gen->functions.count];

        if ((any_result || function->result == result) && function->risk <= gen->expression.tolerance &&
            function->work <= room && (!function->needs_all || all_arrive(gen)) && chance(gen, ODDS_CALLEE_REUSED))
            return function;
    }
    if (room == 0 || frame->call_depth == MAX_CALL_DEPTH || !has_room(gen))
        return NULL;
    return define(gen, result, SF_MIN(room - 1, CALLEE_WORK));
}

uint32_t sf_spvgen_call(struct generation *gen, struct type *type)
{
    const struct function *function = choose_callee(gen, type, false);

    return function ? call(gen, function) : 0;
}

bool sf_spvgen_call_statement(struct generation *gen)
{
    gen->expression.tolerance = RISK_LIKELY;

    const struct function *function =
        choose_callee(gen, chance(gen, ODDS_VOID_CALLEE) ? NULL : sf_spvgen_any_type(gen), true);

    if (!function)
        return false;

    /* Now and then a function is left with no caller. */
    if (sometimes(gen, WITH_DEAD_BLOCKS, ODDS_CALLEE_UNCALLED))
        return true;

    for (uint32_t calls = chance(gen, ODDS_CALLED_TWICE) ? 2 : 1; calls > 0; calls--) {
        uint32_t id = call(gen, function);

        if (function->result && chance(gen, ODDS_OBSERVE_CALL))
            sf_spvgen_observe(gen, id, function->result);
    }
    return true;
}

/* A private variable that only this function uses, and that carries something from one call to the next. */
bool sf_spvgen_keep_state(struct generation *gen)
{
    if (!gen->frame->call_depth)
        return false;

    struct type *type = sf_spvgen_any_integer(gen);
    struct place state = sf_spvgen_bare_variable(gen, type, SPV_STORAGE_CLASS_PRIVATE, sf_spvgen_constant(gen, type));
    uint32_t value = sf_spvgen_update(gen, type, sf_spvgen_load(gen, state));

    sf_spvgen_store(gen, state, value);
    sf_spvgen_observe(gen, value, type);
    sf_vec_push(gen->arena, &gen->frame->places, state);
    return true;
}

void sf_spvgen_begin_main(struct generation *gen, struct frame *frame)
{
    uint32_t result = result_id(gen, NULL), share = WORKGROUP_WORK / gen->invocations;

    if (gen->invocations > 1)
        gen->invocation_variable =
            sf_spvgen_built_in(gen, SPV_STORAGE_CLASS_INPUT, gen->uint, SPV_BUILT_IN_LOCAL_INVOCATION_INDEX).base;
    *frame =
        (struct frame){.all_enter = true, .work_room = has_workgroup(gen) ? SF_MIN(share, MAIN_WORK) : GRAPHICS_WORK};
    gen->main = open_function(gen, frame, &result, 1, SPV_FUNCTION_CONTROL_NONE);
    open_body(gen);
    sf_spvgen_open_interface(gen);

    /* It comes first, so that the main one uses its callees and variables too. */
    if (has(gen, WITH_SECOND_ENTRY)) {
        struct function entry = {0};

        write_function(gen, &entry, CALLEE_WORK);
        gen->second_entry = entry.id;
    }
}

uint32_t sf_spvgen_begin_guest(struct generation *gen, struct frame *frame, bool all_enter)
{
    const struct function guest = {.parameters = {{sf_spvgen_floats(gen, 1), RISK_LIKELY}}};
    uint32_t number = sf_spvgen_type_id(gen, guest.parameters[0].type);

    *frame = (struct frame){.call_depth = 1, .all_enter = all_enter, .work_room = CALLEE_WORK};

    uint32_t id = open_function(gen, frame, SF_SPV_OPERANDS(number, number), SPV_FUNCTION_CONTROL_NONE);

    frame->exits.can_return = false;
    add_parameter(gen, &guest, 0, number);
    open_body(gen);
    return id;
}

/* A kernel's parameters are known only once its buffers are. */
static void retype_kernel(struct generation *gen)
{
    struct sf_spv_inst *function = sf_spv_def(gen->module, gen->main);
    uint32_t signature[1 + BUFFER_COUNT] = {function->type}, count = 1;

    for (const struct sf_spv_inst *inst = function->next; inst != gen->frame->entry_label; inst = inst->next)
        signature[count++] = inst->type;
    function->operands[1] = sf_spv_intern(gen->module, SPV_OP_TYPE_FUNCTION, 0, signature, count);
}

void sf_spvgen_end_main(struct generation *gen)
{
    sf_spvgen_observe_scope(gen, 0, 0);
    for (uint32_t i = 0; i < gen->globals.count && gen->frame->block; i++)
        if (gen->globals.data[i].is_variable && chance(gen, ODDS_OBSERVE_GLOBAL))
            sf_spvgen_observe_place(gen, gen->globals.data[i]);
    if (gen->frame->block && !gen->buffers[BUFFER_OUTPUT].variable)
        sf_spvgen_observe_value(gen);
    if (gen->frame->block && gen->stage->finish)
        gen->stage->finish(gen);
    if (gen->frame->block)
        sf_spvgen_return(gen);
    sf_spvgen_declare_buffers(gen);
    if (gen->is_kernel)
        retype_kernel(gen);
    sf_spvgen_declare_stage(gen);
}
