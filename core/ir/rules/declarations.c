/* Variables and registers are declared where their mode or flag says, once each. A function's body mirrors its
 * signature. The entry point can be called with nothing. */
#include "core/ir/rules/checker.h"

/* Such a variable has an outer array with an element per vertex. */
static bool is_per_vertex(const struct sf_ir_variable *variable, enum sf_ir_stage stage)
{
    if (variable->patch)
        return false;
    if (variable->mode == SF_IR_MODE_INPUT)
        return stage == SF_IR_TESS_CONTROL || stage == SF_IR_TESS_EVALUATION || stage == SF_IR_GEOMETRY;
    return variable->mode == SF_IR_MODE_OUTPUT && stage == SF_IR_TESS_CONTROL;
}

static const struct sf_ir_type *array_element(const struct sf_ir_type *type)
{
    return type && type->kind == SF_IR_TYPE_ARRAY ? type->element : NULL;
}

/* Returns whether it has a single mode. */
static bool check_variable(struct sf_ir_checker *checker, const struct sf_ir_variable *variable,
                           const struct sf_ir_body *body)
{
    bool per_vertex = is_per_vertex(variable, checker->shader->stage);
    const struct sf_ir_type *element = array_element(per_vertex ? array_element(variable->type) : variable->type);
    int modes = __builtin_popcount(variable->mode);

    checker->line = variable->line;
    sf_ir_declare(checker, variable, body);
    CHECK(checker, sf_ir_take_number(checker, '@', variable->index), VARIABLE_INDEX_UNIQUE, "@%u is declared again",
          variable->index);
    CHECK(checker, variable->type, VARIABLE_TYPE, "@%u is void", variable->index);
    CHECK(checker, !variable->compact || sf_ir_is_scalar(element), VARIABLE_COMPACT,
          "@%u is compact, but is no array of %sscalars", variable->index, per_vertex ? "per-vertex arrays of " : "");
    return REQUIRE(checker, modes == 1 && variable->mode < 1u << SF_IR_MODE_COUNT, VARIABLE_MODE,
                   "@%u has %d modes, but needs exactly one", variable->index, modes);
}

static void check_register(struct sf_ir_checker *checker, const struct sf_ir_register *reg,
                           const struct sf_ir_body *body)
{
    checker->line = reg->line;
    sf_ir_declare(checker, reg, body);
    CHECK(checker, reg->global == !body, REGISTER_SCOPE, "r%u is declared by %s, but is %smarked global", reg->index,
          body ? "a function" : "the shader", body ? "" : "not ");
    CHECK(checker, reg->index < checker->shader->register_limit, REGISTER_INDEX_RANGE,
          "r%u is not below the shader's limit of %u registers", reg->index, checker->shader->register_limit);
    CHECK(checker, sf_ir_take_number(checker, 'r', reg->index), REGISTER_INDEX_UNIQUE, "r%u is declared again",
          reg->index);
    CHECK(checker, reg->components >= 1 && reg->components <= SF_IR_MAX_COMPONENTS, REGISTER_COMPONENTS,
          "r%u has %u components, but may have 1 to 4", reg->index, reg->components);
    CHECK(checker, sf_ir_is_bit_size(reg->bit_size), REGISTER_BIT_SIZE, "r%u has %u bits, but may have 8, 16, 32 or 64",
          reg->index, reg->bit_size);
}

static void check_scope(struct sf_ir_checker *checker, const sf_ir_variable_vec *variables,
                        const sf_ir_register_vec *registers, const struct sf_ir_body *body)
{
    sf_vec_for (variable, variables) {
        uint32_t mode = (*variable)->mode;

        if (check_variable(checker, *variable, body))
            CHECK(checker, body ? mode == SF_IR_MODE_LOCAL : mode < SF_IR_MODE_LOCAL, VARIABLE_SCOPE,
                  "@%u is among %s variables, where its mode does not belong", (*variable)->index,
                  body ? "a function's local" : "the shader's");
    }
    sf_vec_for (reg, registers)
        check_register(checker, *reg, body);
}

static void check_param(struct sf_ir_checker *checker, const struct sf_ir_variable *param,
                        const struct sf_ir_body *body, int32_t location)
{
    if (check_variable(checker, param, body))
        CHECK(checker, param->mode == SF_IR_MODE_PARAM, FUNCTION_PARAM_MODE, "@%u needs the mode `parameter`",
              param->index);
    CHECK(checker, param->location == location, FUNCTION_PARAM_LOCATION, "@%u has location %d, but should have %d",
          param->index, param->location, location);
}

static void check_body(struct sf_ir_checker *checker, const struct sf_ir_function *function,
                       const struct sf_ir_body *body)
{
    const struct sf_ir_type *result = body->result ? body->result->type : NULL;
    const struct sf_ir_node *end = body->end_block;

    CHECK(checker, body->function == function && !body->nodes.owner, FUNCTION_BODY,
          "the body of f%u does not belong to it", function->index);
    CHECK(checker, result == function->return_type, FUNCTION_RESULT, "f%u returns %s, but its result variable is %s",
          function->index, sf_ir_describe_type(checker, function->return_type),
          body->result ? sf_ir_describe_type(checker, result) : "missing");

    /* NIR loads its parameters by an intrinsic, and has no variables for them. */
    bool paired = !function->nir && REQUIRE(checker, body->params.count == function->param_types.count,
                                            FUNCTION_PARAM_COUNT, "f%u takes %u parameters, but its body has %u",
                                            function->index, function->param_types.count, body->params.count);

    checker->line = end->line ? end->line : function->line;
    CHECK(checker, !end->first && !end->successors[0] && !end->successors[1], FUNCTION_END_BLOCK,
          "the end block of %s has %s", sf_ir_describe_function(checker, function),
          end->first ? "instructions" : "a successor");
    for (uint32_t i = 0; i < body->params.count; i++) {
        const struct sf_ir_variable *param = body->params.data[i];

        check_param(checker, param, body, (int32_t)i);
        CHECK(checker, !paired || param->type == function->param_types.data[i], FUNCTION_PARAM_TYPE,
              "@%u is %s, but parameter %u is %s", param->index, sf_ir_describe_type(checker, param->type), i,
              sf_ir_describe_type(checker, function->param_types.data[i]));
    }
    if (body->result)
        check_param(checker, body->result, body, SF_IR_UNSET);
    check_scope(checker, &body->locals, &body->registers, body);
}

void sf_ir_check_declarations(struct sf_ir_checker *checker)
{
    const struct sf_ir_shader *shader = checker->shader;
    const struct sf_ir_function *entry = shader->entry;
    const uint32_t *size = shader->workgroup_size;

    CHECK(checker, size[0] && size[1] && size[2], SHADER_WORKGROUP_SIZE, "the workgroup of %u, %u, %u is empty",
          size[0], size[1], size[2]);
    check_scope(checker, &shader->variables, &shader->registers, NULL);
    sf_vec_for (function, &shader->functions) {
        checker->line = (*function)->line;
        sf_ir_declare(checker, *function, NULL)->position = (uint32_t)(function - shader->functions.data);
        CHECK(checker, sf_ir_take_number(checker, 'f', (*function)->index), FUNCTION_INDEX_UNIQUE,
              "f%u is declared again", (*function)->index);
        if ((*function)->body)
            check_body(checker, *function, (*function)->body);
    }
    if (entry) {
        checker->line = entry->line;
        CHECK(checker,
              sf_ir_find_declared(checker, entry) && entry->body && !entry->param_types.count && !entry->return_type,
              SHADER_ENTRY, "the entry point f%u %s", entry->index,
              entry->body ? "takes parameters or has a result" : "has no body");
    }
}
