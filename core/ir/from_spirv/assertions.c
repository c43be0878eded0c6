/* What a module asserts of its calls, which no validator checks and a compiler may rely on: that pointer parameters do
 * not alias unless they say so, and that a function is Pure or Const. A call that may break one is undefined.
 *
 * It goes by what a function and its callees access anywhere in their bodies, not by what one run does. */
#include "core/ir/from_spirv/translator.h"

enum { READ = 1, WRITTEN = 2 };

struct use {
    const struct sf_ir_variable *variable; /* a parameter or a global; NULL for any buffer */
    unsigned how;
};

struct summary {
    SF_VEC(struct use) uses;
    struct sf_map places; /* plus 1, by variable */
    bool is_started;
};

struct survey {
    struct translator *self;
    struct summary *summaries; /* by a function's index */
    unsigned depth;
};

static void add_use(struct survey *survey, struct summary *summary, const struct sf_ir_variable *variable, unsigned how)
{
    /* Nothing can write these, and a function's own variables are no concern of its caller's. */
    const uint32_t harmless = SF_IR_MODE_LOCAL | SF_IR_MODE_INPUT | SF_IR_MODE_SYSTEM | SF_IR_MODE_UNIFORM;

    sf_lower_spend(survey->self, 1);
    if (!how || (variable && variable->mode & harmless))
        return;

    uint64_t *place = sf_map_slot(survey->self->scratch, &summary->places, (uintptr_t)variable);

    if (!*place) {
        sf_vec_push(survey->self->scratch, &summary->uses, (struct use){variable});
        *place = summary->uses.count;
    }
    summary->uses.data[*place - 1].how |= how;
}

static unsigned use_of(const struct summary *summary, const struct sf_ir_variable *variable)
{
    uint64_t place = sf_map_get(&summary->places, (uintptr_t)variable);

    return place ? summary->uses.data[place - 1].how : 0;
}

static bool is_aliased(const struct sf_ir_variable *variable)
{
    return variable->traits & SF_IR_ALIASED;
}

/* A parameter that is Aliased may stand for any other variable that is. */
static bool may_overlap(const struct sf_ir_variable *first, const struct sf_ir_variable *second)
{
    return first == second ||
           (is_aliased(first) && is_aliased(second) && (first->mode | second->mode) & SF_IR_MODE_PARAM &&
            !((first->mode | second->mode) & SF_IR_MODE_LOCAL));
}

static bool has_unmarked_alias(struct survey *survey, const struct sf_ir_instr *call, const struct summary *callee)
{
    const sf_ir_variable_vec *params = &call->callee->body->params;

    for (uint32_t i = 0; i < params->count; i++) {
        unsigned how = use_of(callee, params->data[i]);

        sf_lower_spend(survey->self, callee->uses.count / 8);
        sf_vec_for (other, &callee->uses) {
            const struct sf_ir_variable *root = other->variable;

            if (!how || !root || root == params->data[i] || root == call->callee->body->result ||
                !((how | other->how) & WRITTEN))
                continue;
            root = root->mode == SF_IR_MODE_PARAM ? call->derefs[root->location].variable : root;
            if (may_overlap(root, call->derefs[i].variable) &&
                !(is_aliased(params->data[i]) && is_aliased(other->variable)))
                return true;
        }
    }
    return false;
}

/* Values and results go through parameters too, but pointers alone are what a control speaks of. */
static bool breaks_control(const struct survey *survey, const struct sf_ir_function *function,
                           const struct summary *summary)
{
    uint64_t control = sf_map_get(&survey->self->function_controls, (uintptr_t)function);
    unsigned forbidden = control & SPV_FUNCTION_CONTROL_CONST ? READ | WRITTEN : 0;

    forbidden |= control & SPV_FUNCTION_CONTROL_PURE ? WRITTEN : 0;
    sf_vec_for (use, &summary->uses) {
        bool is_value = use->variable && use->variable->mode == SF_IR_MODE_PARAM &&
                        !sf_map_get(&survey->self->references, (uintptr_t)use->variable);

        if (use->how & forbidden && !is_value)
            return true;
    }
    return false;
}

static const struct summary *summarise(struct survey *survey, const struct sf_ir_function *function);

static void survey_call(struct survey *survey, struct summary *summary, struct sf_ir_instr *call)
{
    const struct summary *callee = summarise(survey, call->callee);
    bool aliases = has_unmarked_alias(survey, call, callee);

    survey->self->builder.cursor = (struct sf_ir_cursor){call->block, call};
    if (aliases || breaks_control(survey, call->callee, callee))
        sf_lower_undefined_if(survey->self, NULL, aliases ? SF_IR_UNMARKED_ALIAS : SF_IR_FALSE_FUNCTION_CONTROL);
    /* A function that calls itself is found out later, and must not grow the list that is being read. */
    for (uint32_t i = 0; callee != summary && i < callee->uses.count; i++) {
        const struct sf_ir_variable *variable = callee->uses.data[i].variable;

        if (variable && variable->mode == SF_IR_MODE_PARAM)
            variable = call->derefs[variable == call->callee->body->result ? call->deref_count - 1
                                                                           : (uint32_t)variable->location]
                           .variable;
        add_use(survey, summary, variable, callee->uses.data[i].how);
    }
}

static void survey_intrinsic(struct survey *survey, struct summary *summary, const struct sf_ir_instr *instr)
{
    bool is_atomic = sf_ir_intrinsics[instr->op].indices >> SF_IR_INDEX_ATOMIC & 1;
    bool writes = is_atomic || instr->dest_kind == SF_IR_DEST_NONE;

    if (instr->op <= SF_IR_VAR_ATOMIC) {
        add_use(survey, summary, instr->derefs[0].variable, writes ? WRITTEN : READ);
        if (instr->op == SF_IR_COPY_VAR)
            add_use(survey, summary, instr->derefs[1].variable, READ);
    } else if (instr->op <= SF_IR_GLOBAL_ATOMIC || sf_ir_intrinsic_takes_image(instr->op)) {
        add_use(survey, summary, NULL, writes ? WRITTEN : READ);
    }
}

static const struct summary *summarise(struct survey *survey, const struct sf_ir_function *function)
{
    struct summary *summary = &survey->summaries[function->index];

    if (summary->is_started)
        return summary;
    if (++survey->depth > SF_IR_MAX_DEPTH)
        sf_lower_unsupported(survey->self, "calls that nest this deep");
    summary->is_started = true;
    sf_ir_for_nodes (node, function->body) {
        sf_ir_for_instrs (instr, node) {
            if (instr->kind == SF_IR_CALL)
                survey_call(survey, summary, instr);
            else if (instr->kind == SF_IR_INTRINSIC)
                survey_intrinsic(survey, summary, instr);
        }
    }
    survey->depth--;
    return summary;
}

void sf_lower_check_calls(struct translator *self)
{
    struct survey survey = {self, SF_NEW_ARRAY(self->scratch, struct summary, self->shader->function_limit)};

    self->inst = NULL;
    if (self->shader->functions.count > 1 && (self->references.count || self->function_controls.count))
        summarise(&survey, self->shader->entry);
}
