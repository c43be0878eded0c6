/* A call matches its callee's signature, and calls form no cycle. */
#include "core/ir/rules/checker.h"

void sf_ir_check_call(struct sf_ir_checker *checker, const struct sf_ir_instr *instr)
{
    const struct sf_ir_function *callee = instr->callee;
    uint32_t count = instr->deref_count - instr->has_result;
    const struct sf_ir_type *result = instr->has_result ? sf_ir_deref_type(&instr->derefs[count]) : NULL;

    if (!REQUIRE(checker, sf_ir_find_declared(checker, callee), CALL_CALLEE, "calls no function of this shader"))
        return;
    CHECK(checker, result == callee->return_type, CALL_RESULT, "takes %s as the result, but f%u returns %s",
          sf_ir_describe_type(checker, result), callee->index, sf_ir_describe_type(checker, callee->return_type));
    if (!REQUIRE(checker, count == callee->param_types.count, CALL_ARGUMENT_COUNT,
                 "passes %u arguments, but f%u takes %u", count, callee->index, callee->param_types.count))
        return;
    for (uint32_t i = 0; i < count; i++) {
        const struct sf_ir_type *type = sf_ir_deref_type(&instr->derefs[i]);

        CHECK(checker, type == callee->param_types.data[i], CALL_ARGUMENT_TYPE,
              "argument %u is %s, but its parameter has another type, %s", i, sf_ir_describe_type(checker, type),
              sf_ir_describe_type(checker, callee->param_types.data[i]));
    }
}

struct call_site {
    uint32_t callee, line, position;
};

struct caller {
    SF_VEC(struct call_site) calls;
    uint32_t next_call;
    enum { UNSEEN, ON_PATH, DONE } state;
};

static struct caller *collect_calls(struct sf_ir_checker *checker)
{
    struct caller *callers = SF_NEW_ARRAY(checker->scratch, struct caller, checker->shader->functions.count);
    uint32_t function = 0;

    sf_vec_for (place, &checker->places) {
        uint32_t position = place->first_position;

        while (checker->shader->functions.data[function]->body != place->body)
            function++;
        sf_ir_for_instrs (instr, place->node) {
            const struct sf_ir_declared *callee =
                instr->kind == SF_IR_CALL ? sf_ir_find_declared(checker, instr->callee) : NULL;

            if (callee)
                sf_vec_push(checker->scratch, &callers[function].calls,
                            (struct call_site){callee->position, instr->line, position});
            position++;
        }
    }
    return callers;
}

void sf_ir_check_recursion(struct sf_ir_checker *checker)
{
    struct caller *callers = collect_calls(checker);
    sf_u32_vec path = {0};

    for (uint32_t start = 0; start < checker->shader->functions.count; start++) {
        sf_vec_push(checker->scratch, &path, start);
        while (path.count) {
            struct caller *caller = &callers[sf_vec_last(&path)];

            caller->state = caller->next_call < caller->calls.count ? ON_PATH : DONE;
            if (caller->state == DONE) {
                path.count--;
                continue;
            }

            struct call_site site = caller->calls.data[caller->next_call++];

            checker->line = site.line;
            checker->position = site.position;
            CHECK(checker, callers[site.callee].state != ON_PATH, CALL_RECURSION, "calls %s, which leads back here",
                  sf_ir_describe_function(checker, checker->shader->functions.data[site.callee]));
            if (callers[site.callee].state == UNSEEN)
                sf_vec_push(checker->scratch, &path, site.callee);
        }
    }
}
