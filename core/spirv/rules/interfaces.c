/* An entry point lists the variables that it uses, once each, and they suit its model and each other. */
#include "core/spirv/rules/phases.h"

/* `listed` holds the number of the entry point that last listed an instruction, so that it never needs clearing. */
struct survey {
    struct checker *checker;
    const struct entry_point *entry_point;
    uint32_t number;
    uint32_t *listed;
    const inst_vec *used; /* the variables that the entry point reaches */
};

static bool is_input_or_output(const struct inst *variable)
{
    return variable->operands[0] == STORAGE(INPUT) || variable->operands[0] == STORAGE(OUTPUT);
}

static bool check_listed(struct survey *survey, const struct inst *variable)
{
    struct checker *checker = survey->checker;
    const struct inst *inst = survey->entry_point->inst;
    bool lists_all = version_at_least(checker, 1, 4);
    uint32_t *listed = &survey->listed[variable - checker->insts];

    if (!is_variable(variable) || variable->function || (!lists_all && !is_input_or_output(variable)))
        return report(checker, RULE_INTERFACE_LIST, inst, "%%%u is not %s variable", variable->id,
                      lists_all ? "a global" : "an input or output");
    if (*listed == survey->number && lists_all)
        return report(checker, RULE_INTERFACE_LIST, inst, "lists %%%u twice", variable->id);
    *listed = survey->number;
    return true;
}

static void note_use(struct checker *checker, const struct inst *variable, struct function *function)
{
    if (function && !(function->globals.count && sf_vec_last(&function->globals) == variable))
        sf_vec_push(checker->arena, &function->globals, variable);
}

static void find_globals_of_functions(struct checker *checker)
{
    sf_vec_for (variable, &checker->global_variables) {
        if (!is_input_or_output(*variable) && !version_at_least(checker, 1, 4) &&
            (*variable)->operands[0] != STORAGE(PUSH_CONSTANT))
            continue;
        for (const struct use *use = (*variable)->uses; use; use = use->next)
            note_use(checker, *variable, use->user->function);
    }
}

static void check_used(struct survey *survey, const struct inst *variable, const struct inst **push_constants)
{
    struct checker *checker = survey->checker;
    const struct inst *inst = survey->entry_point->inst;

    if (variable->broken)
        return;
    if (survey->listed[variable - checker->insts] != survey->number &&
        (is_input_or_output(variable) || version_at_least(checker, 1, 4)))
        report(checker, RULE_INTERFACE_UNLISTED, inst, "uses %%%u, but does not list it", variable->id);
    if (!checker->vulkan || variable->operands[0] != STORAGE(PUSH_CONSTANT) ||
        has_capability(checker, SPV_CAPABILITY_PUSH_CONSTANT_BANKS_NV))
        return;
    if (*push_constants && *push_constants != variable)
        report_vuid(checker, RULE_INTERFACE_ONLY_ONE, inst, STANDALONE("OpEntryPoint-06674"),
                    "uses the push constants of both %%%u and %%%u", (*push_constants)->id, variable->id);
    *push_constants = variable;
}

static void check_uses(struct survey *survey)
{
    const struct inst *push_constants = NULL;

    sf_vec_for (variable, survey->used)
        check_used(survey, *variable, &push_constants);
}

static void check_single_storage(struct checker *checker, const struct entry_point *entry_point,
                                 const inst_vec *variables)
{
    static const struct {
        uint32_t storage_class;
        const char *vuid; /* NULL where the rule holds outside Vulkan too */
    } singles[] = {{STORAGE(TASK_PAYLOAD_WORKGROUP_EXT), NULL},
                   {STORAGE(INCOMING_RAY_PAYLOAD_KHR), STANDALONE("IncomingRayPayloadKHR-04700")},
                   {STORAGE(HIT_ATTRIBUTE_KHR), STANDALONE("HitAttributeKHR-04702")},
                   {STORAGE(INCOMING_CALLABLE_DATA_KHR), STANDALONE("IncomingCallableDataKHR-04706")},
                   {STORAGE(PUSH_CONSTANT), STANDALONE("OpVariable-06673")}};

    for (size_t i = 0; i < SF_COUNT(singles) && (checker->vulkan || !singles[i].vuid); i++) {
        uint32_t count = 0;

        sf_vec_for (variable, variables)
            count += (*variable)->operands[0] == singles[i].storage_class;
        if (count > 1 && !(singles[i].storage_class == STORAGE(PUSH_CONSTANT) &&
                           has_capability(checker, SPV_CAPABILITY_PUSH_CONSTANT_BANKS_NV)))
            report_vuid(checker, RULE_INTERFACE_ONLY_ONE, entry_point->inst, singles[i].vuid,
                        "lists %u variables in %s storage", count, storage_class_name(singles[i].storage_class));
    }
}

static bool check_workgroup_blocks(struct checker *checker, const struct entry_point *entry_point,
                                   const inst_vec *variables)
{
    uint32_t count = 0, blocks = 0, aliased = 0;

    sf_vec_for (variable, variables) {
        if ((*variable)->operands[0] != STORAGE(WORKGROUP))
            continue;

        bool block = has_decoration(data_type_of(checker, *variable), DECORATION(BLOCK));

        if (!block && (*variable)->opcode == SPV_OP_UNTYPED_VARIABLE_KHR && is_shader(checker))
            return report(checker, RULE_INTERFACE_WORKGROUP, *variable,
                          "an untyped Workgroup variable must hold a Block");
        count++;
        blocks += block;
        aliased += block && has_decoration(*variable, DECORATION(ALIASED));
    }
    if (blocks && !sf_spv_has_explicit_layout(checker, STORAGE(WORKGROUP)))
        return report(checker, RULE_INTERFACE_WORKGROUP, entry_point->inst,
                      "Workgroup blocks need the capability WorkgroupMemoryExplicitLayoutKHR");
    if (blocks == 0 || has_capability(checker, SPV_CAPABILITY_UNTYPED_POINTERS_KHR))
        return true;
    if (blocks < count)
        return report(checker, RULE_INTERFACE_WORKGROUP, entry_point->inst,
                      "only %u of %u Workgroup variables are blocks", blocks, count);
    return blocks == 1 || aliased == blocks ||
           report(checker, RULE_INTERFACE_WORKGROUP, entry_point->inst,
                  "Workgroup blocks share memory, so each must be Aliased");
}

static void claim_built_in(struct survey *survey, const struct inst *variable, const struct decorations *decorations)
{
    const struct decoration *decoration = find_decoration(decorations, DECORATION(BUILT_IN));
    bool is_input = variable->operands[0] == STORAGE(INPUT);

    if (decoration && (*memo_slot(survey->checker, RULE_INTERFACE_BUILT_IN, survey->number * 2 + is_input,
                                  decoration->operands[0]))++)
        report_vuid(survey->checker, RULE_INTERFACE_BUILT_IN, survey->entry_point->inst,
                    is_input ? STANDALONE("OpEntryPoint-09658") : STANDALONE("OpEntryPoint-09659"),
                    "has %s twice among its %s", sf_spv_enumerant_name(SPV_KIND_BUILT_IN, decoration->operands[0]),
                    is_input ? "inputs" : "outputs");
}

static void check_built_ins(struct survey *survey, const inst_vec *variables)
{
    struct checker *checker = survey->checker;
    uint32_t blocks[2] = {0};

    sf_vec_for (variable, variables) {
        const struct inst *type = without_arrays(data_type_of(checker, *variable));
        bool is_block_of_built_ins = is_struct(type) && type->contents & HOLDS_BUILT_IN;

        if (!is_input_or_output(*variable) || survey->entry_point->inst->broken)
            continue;
        if (is_block_of_built_ins && !has_decoration(type, DECORATION(BLOCK)))
            report(checker, RULE_INTERFACE_BUILT_IN, type, "is a struct of built-ins in an interface, but no Block");
        if (is_block_of_built_ins && !(survey->entry_point->model & MODELS_MESH) &&
            blocks[(*variable)->operands[0] == STORAGE(INPUT)]++)
            report(checker, RULE_INTERFACE_BUILT_IN, survey->entry_point->inst,
                   "has two blocks of built-ins in %s storage", storage_class_name((*variable)->operands[0]));
        if (!checker->vulkan)
            continue;
        claim_built_in(survey, *variable, &(*variable)->decorations);
        for (uint32_t i = 0; is_block_of_built_ins && i < type->count; i++)
            claim_built_in(survey, *variable, &type->members[i]);
    }
}

static bool needs_flat(const struct inst *type)
{
    return is_ints(type) || (is_floats(type) && type->width == 64);
}

static bool check_interpolation(struct checker *checker, uint32_t model, const struct inst *variable)
{
    const struct inst *type = data_type_of(checker, variable);
    bool is_input = variable->operands[0] == STORAGE(INPUT);
    bool interpolates = has_decoration(variable, DECORATION(FLAT)) ||
                        has_decoration(variable, DECORATION(NO_PERSPECTIVE)) ||
                        has_decoration(variable, DECORATION(SAMPLE)) || has_decoration(variable, DECORATION(CENTROID));

    if (interpolates && model == (is_input ? MODEL_VERTEX : MODEL_FRAGMENT))
        return report_vuid(checker, RULE_INTERFACE_INTERPOLATION, variable,
                           is_input ? STANDALONE("Flat-06202") : STANDALONE("Flat-06201"),
                           "%s cannot have an interpolation decoration",
                           is_input ? "a vertex input" : "a fragment output");
    if (has_decoration(variable, DECORATION(PER_VERTEX_KHR)))
        return (model == MODEL_FRAGMENT && is_array(type)) ||
               report_vuid(checker, RULE_INTERFACE_INTERPOLATION, variable,
                           model == MODEL_FRAGMENT ? STANDALONE("Input-06778") : STANDALONE("PerVertexKHR-06777"),
                           "PerVertexKHR is for arrays in a fragment shader");
    if (is_input && model == MODEL_FRAGMENT && needs_flat(type) && !has_decoration(variable, DECORATION(FLAT)))
        return report_vuid(checker, RULE_INTERFACE_INTERPOLATION, variable, STANDALONE("Flat-04744"),
                           "a fragment input that is %s must be Flat", sf_spv_describe(checker, type));
    return true;
}

static void check_stage_variable(struct checker *checker, uint32_t model, const struct inst *variable)
{
    const struct inst *type = data_type_of(checker, variable);
    bool is_input = variable->operands[0] == STORAGE(INPUT);

    if (model == (is_input ? MODEL_MESH_EXT : MODEL_FRAGMENT) &&
        has_decoration(variable, DECORATION(PER_PRIMITIVE_EXT)))
        report(checker, RULE_INTERFACE_MESH, variable, "PerPrimitiveEXT is for mesh outputs and fragment inputs");
    if (model == MODEL_MESH_EXT && !is_input && !is_array(type))
        report(checker, RULE_INTERFACE_MESH, variable, "a mesh shader's output is not an array");
    if (!checker->vulkan)
        return;
    if (type->contents & HOLDS_PHYSICAL_POINTER)
        report_vuid(checker, RULE_VARIABLE_CONTENTS, variable, STANDALONE("Input-09557"),
                    "an interface cannot hold pointers");
    check_interpolation(checker, model, variable);
}

static void check_interface(struct survey *survey, inst_vec *variables)
{
    struct checker *checker = survey->checker;
    const struct entry_point *entry_point = survey->entry_point;

    variables->count = 0;
    sf_vec_reserve(checker->arena, variables, entry_point->interface_count);
    for (uint32_t i = 0; i < entry_point->interface_count; i++) {
        const struct inst *variable = def(checker, entry_point->interface[i]);
        bool is_new = survey->listed[variable - checker->insts] != survey->number;

        if (!check_listed(survey, variable))
            return;
        if (is_new && !variable->broken)
            variables->data[variables->count++] = variable;
    }
    check_uses(survey);
    check_single_storage(checker, entry_point, variables);
    check_workgroup_blocks(checker, entry_point, variables);
    check_built_ins(survey, variables);
    sf_vec_for (variable, variables)
        if (is_input_or_output(*variable))
            check_stage_variable(checker, entry_point->model, *variable);
    if (checker->vulkan)
        sf_spv_check_locations(checker, entry_point, variables);
}

void sf_spv_check_interfaces(struct checker *checker)
{
    struct survey survey = {.checker = checker,
                            .listed = SF_NEW_ARRAY(checker->arena, uint32_t, checker->inst_count + 1)};
    struct global_uses *uses = sf_spv_start_global_uses(checker);
    inst_vec variables = {0};

    find_globals_of_functions(checker);
    sf_vec_for (entry_point, &checker->entry_points) {
        survey.entry_point = entry_point;
        survey.used = sf_spv_globals_used_by(checker, uses, survey.number++);
        if (!entry_point->inst->broken)
            check_interface(&survey, &variables);
    }
}
