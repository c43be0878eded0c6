/* Which entry points reach each function. Answers are spread over the calls once, so that no rule walks the call graph
 * for each instruction or each entry point. */
#include "core/spirv/rules/phases.h"

/* For one test: per function, an entry point that passes it and reaches the function. */
struct reach {
    entry_point_test *test;
    const struct entry_point **from;
};

typedef SF_VEC(struct function *) function_vec;

uint32_t sf_spv_model_bit(uint32_t execution_model)
{
    if (execution_model <= SPV_EXECUTION_MODEL_KERNEL)
        return 1u << execution_model;
    if (execution_model >= SPV_EXECUTION_MODEL_RAY_GENERATION_KHR &&
        execution_model <= SPV_EXECUTION_MODEL_CALLABLE_KHR)
        return (uint32_t)MODEL_RAY_GENERATION << (execution_model - SPV_EXECUTION_MODEL_RAY_GENERATION_KHR);
    switch (execution_model) {
    case SPV_EXECUTION_MODEL_TASK_NV:
        return MODEL_TASK_NV;
    case SPV_EXECUTION_MODEL_MESH_NV:
        return MODEL_MESH_NV;
    case SPV_EXECUTION_MODEL_TASK_EXT:
        return MODEL_TASK_EXT;
    case SPV_EXECUTION_MODEL_MESH_EXT:
        return MODEL_MESH_EXT;
    default:
        return 0;
    }
}

static const struct inst *find_mode(const struct function *function, uint32_t mode)
{
    sf_vec_for (inst, &function->modes)
        if ((*inst)->operands[1] == mode)
            return *inst;
    return NULL;
}

static void add_entry_point(struct checker *checker, const struct inst *inst, struct function *function, uint32_t first)
{
    uint32_t name = first + 2;
    uint32_t interface = name + sf_spv_string_words(inst->operands + name, inst->count - name);
    struct entry_point entry_point = {inst, function, sf_spv_model_bit(inst->operands[first]),
                                      inst->operands + interface, inst->count - interface};

    function->entry_models |= entry_point.model;
    sf_vec_push(checker->arena, &checker->entry_points, entry_point);
}

static void read_preamble(struct checker *checker)
{
    for_each_inst (inst, checker) {
        uint32_t first = inst->opcode == SPV_OP_CONDITIONAL_ENTRY_POINT_INTEL;
        bool is_entry_point = inst->opcode == SPV_OP_ENTRY_POINT || first;

        if (!is_entry_point && inst->opcode != SPV_OP_EXECUTION_MODE && inst->opcode != SPV_OP_EXECUTION_MODE_ID) {
            if (sf_spv_section_of(inst->opcode) > SF_SPV_MODES)
                return;
            continue;
        }

        const struct inst *target = operand(checker, inst, is_entry_point ? first + 1 : 0);

        if (target->opcode != SPV_OP_FUNCTION)
            continue;
        if (is_entry_point)
            add_entry_point(checker, inst, target->function, first);
        else if (!find_mode(target->function, inst->operands[1]))
            sf_vec_push(checker->arena, &target->function->modes, inst);
    }
}

/* A function comes back on the list only when it gains a model, so at most once for each. */
static void spread_models(struct checker *checker)
{
    function_vec pending = {0};

    sf_vec_for (function, &checker->functions) {
        (*function)->models = (*function)->entry_models;
        if ((*function)->models && (*function)->calls.count)
            sf_vec_push(checker->arena, &pending, *function);
    }
    while (pending.count) {
        const struct function *caller = sf_vec_pop(&pending);

        sf_vec_for (call, &caller->calls) {
            struct function *callee = operand(checker, *call, 0)->function;

            if (caller->models & ~callee->models) {
                callee->models |= caller->models;
                sf_vec_push(checker->arena, &pending, callee);
            }
        }
    }
}

void sf_spv_build_call_graph(struct checker *checker)
{
    read_preamble(checker);
    sf_vec_for (function, &checker->functions)
        for (const struct use *use = (*function)->inst->uses; use; use = use->next)
            if (use->user->opcode == SPV_OP_FUNCTION_CALL && use->index == 0)
                sf_vec_push(checker->arena, &use->user->function->calls, use->user);
    spread_models(checker);
}

uint32_t sf_spv_models_using(const struct inst *global)
{
    uint32_t models = 0;

    for (const struct use *use = global->uses; use; use = use->next)
        models |= models_of(use->user);
    return models;
}

bool sf_spv_require_models(struct checker *checker, enum rule rule, const struct inst *inst, uint32_t allowed,
                           const char *vuid, const char *what)
{
    uint32_t others = models_of(inst) & ~allowed;

    if (!others)
        return true;
    return report_vuid(checker, rule, inst, vuid, "%s is for %s, but a %s entry point reaches it", what,
                       sf_spv_describe_models(checker, allowed), sf_spv_describe_models(checker, others & -others));
}

const struct inst *sf_spv_find_mode(const struct entry_point *entry_point, enum spv_execution_mode mode)
{
    return find_mode(entry_point->function, mode);
}

static struct reach spread_test(struct checker *checker, entry_point_test *test)
{
    struct reach reach = {test, SF_NEW_ARRAY(checker->arena, const struct entry_point *, checker->functions.count)};
    function_vec pending = {0};

    sf_vec_for (entry_point, &checker->entry_points) {
        if (!reach.from[entry_point->function->index] && test(checker, entry_point)) {
            reach.from[entry_point->function->index] = entry_point;
            sf_vec_push(checker->arena, &pending, entry_point->function);
        }
    }
    while (pending.count) {
        const struct function *caller = sf_vec_pop(&pending);

        sf_vec_for (call, &caller->calls) {
            struct function *callee = operand(checker, *call, 0)->function;

            if (!reach.from[callee->index]) {
                reach.from[callee->index] = reach.from[caller->index];
                sf_vec_push(checker->arena, &pending, callee);
            }
        }
    }
    return reach;
}

const struct entry_point *sf_spv_reached_from(struct checker *checker, const struct inst *inst, entry_point_test *test)
{
    if (!models_of(inst))
        return NULL;
    sf_vec_for (reach, &checker->reaches)
        if (reach->test == test)
            return reach->from[inst->function->index];
    sf_vec_push(checker->arena, &checker->reaches, spread_test(checker, test));
    return sf_vec_last(&checker->reaches).from[inst->function->index];
}

/* Many entry points may share many functions, so the calls are walked once for a batch of them, each a bit. */
enum { BATCH = 64 };

struct visit {
    const struct function *function;
    uint32_t next_call;
};

struct global_uses {
    uint64_t *of_function, *of_variable; /* by index and by position; all 0 between batches */
    bool *visited;
    SF_VEC(struct visit) path;
    SF_VEC(const struct function *) postorder;
    inst_vec variables;
    inst_vec by_entry_point[]; /* of the batch */
};

struct global_uses *sf_spv_start_global_uses(struct checker *checker)
{
    struct global_uses *uses =
        sf_alloc(checker->arena, 1, sizeof *uses + SF_MIN(checker->entry_points.count, BATCH) * sizeof(inst_vec));
    size_t globals_end = checker->global_variables.count ? sf_vec_last(&checker->global_variables) - checker->insts : 0;

    uses->of_function = SF_NEW_ARRAY(checker->arena, uint64_t, checker->functions.count);
    uses->of_variable = SF_NEW_ARRAY(checker->arena, uint64_t, globals_end + 1);
    uses->visited = SF_NEW_ARRAY(checker->arena, bool, checker->functions.count);
    return uses;
}

static void enter(struct checker *checker, struct global_uses *uses, const struct function *function)
{
    if (!uses->visited[function->index])
        sf_vec_push(checker->arena, &uses->path, ((struct visit){function}));
    uses->visited[function->index] = true;
}

static void list_in_postorder(struct checker *checker, struct global_uses *uses, const struct function *root)
{
    for (enter(checker, uses, root); uses->path.count;) {
        struct visit *visit = &sf_vec_last(&uses->path);
        const struct function *function = visit->function;

        if (visit->next_call < function->calls.count) {
            enter(checker, uses, operand(checker, function->calls.data[visit->next_call++], 0)->function);
        } else {
            sf_vec_push(checker->arena, &uses->postorder, function);
            uses->path.count--;
        }
    }
}

/* Callers come before their callees. A recursive call may carry bits too late, but it is an error of its own. */
static void spread_batch(struct checker *checker, struct global_uses *uses)
{
    while (uses->postorder.count) {
        const struct function *function = sf_vec_pop(&uses->postorder);
        uint64_t users = uses->of_function[function->index];

        uses->of_function[function->index] = 0;
        uses->visited[function->index] = false;
        sf_vec_for (call, &function->calls) {
            uint32_t callee = operand(checker, *call, 0)->function->index;

            uses->of_function[callee] |= uses->visited[callee] ? users : 0;
        }
        sf_vec_for (variable, &function->globals) {
            uint64_t *known = &uses->of_variable[*variable - checker->insts];

            if (!*known && users)
                sf_vec_push(checker->arena, &uses->variables, *variable);
            *known |= users;
        }
    }
}

const inst_vec *sf_spv_globals_used_by(struct checker *checker, struct global_uses *uses, uint32_t entry_point)
{
    if (entry_point % BATCH)
        return &uses->by_entry_point[entry_point % BATCH];
    for (uint32_t bit = 0; bit < SF_MIN(checker->entry_points.count - entry_point, BATCH); bit++) {
        const struct function *root = checker->entry_points.data[entry_point + bit].function;

        uses->by_entry_point[bit].count = 0;
        uses->of_function[root->index] |= (uint64_t)1 << bit;
        list_in_postorder(checker, uses, root);
    }
    spread_batch(checker, uses);
    sf_vec_for (variable, &uses->variables)
        for (uint64_t *users = &uses->of_variable[*variable - checker->insts]; *users; *users &= *users - 1)
            sf_vec_push(checker->arena, &uses->by_entry_point[__builtin_ctzll(*users)], *variable);
    uses->variables.count = 0;
    return &uses->by_entry_point[0];
}
