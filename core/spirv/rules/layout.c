/* The logical layout: sections in order, functions made of blocks, each block from a label to a terminator, with its
 * phis, variables and merge instruction in their places. This gives each instruction its function and block. */
#include "core/spirv/rules/phases.h"

enum place { BETWEEN_FUNCTIONS, AMONG_PARAMETERS, IN_BLOCK, BETWEEN_BLOCKS, IN_GRAPH };

struct walk {
    enum sf_spv_section section;
    enum place place;
    struct function *function;
    inst_vec labels;
    bool leading; /* nothing in the block so far forbids a phi or, in the entry block, a variable */
    bool seen_definition, seen_graph, seen_memory_model, seen_handle_width;
};

static const char *const section_names[SF_SPV_SECTION_COUNT] = {"capabilities",  "extensions",   "imports",
                                                                "memory model",  "entry points", "execution modes",
                                                                "debug sources", "debug names",  "processing records",
                                                                "annotations",   "declarations", "functions"};

static bool is_line(const struct inst *inst)
{
    return inst->opcode == SPV_OP_LINE || inst->opcode == SPV_OP_NO_LINE;
}

/* The three debug sets number these alike. */
static bool is_local_debug(const struct inst *inst)
{
    switch (inst->operands[1]) {
    case SPV_SHADER_DEBUG_DEBUG_SCOPE:
    case SPV_SHADER_DEBUG_DEBUG_NO_SCOPE:
    case SPV_SHADER_DEBUG_DEBUG_DECLARE:
    case SPV_SHADER_DEBUG_DEBUG_VALUE:
        return true;
    case SPV_SHADER_DEBUG_DEBUG_LINE:
    case SPV_SHADER_DEBUG_DEBUG_NO_LINE:
    case SPV_SHADER_DEBUG_DEBUG_FUNCTION_DEFINITION:
        return inst->set == SPV_SET_SHADER_DEBUG;
    default:
        return false;
    }
}

static enum sf_spv_section section_of(const struct inst *inst)
{
    if (inst->is_type)
        return SF_SPV_GLOBALS;
    if (inst->entry->instruction_class == SPV_CLASS_ANNOTATION)
        return SF_SPV_ANNOTATIONS;
    switch (inst->opcode) {
    case SPV_OP_GRAPH_CONSTANT_ARM:
    case SPV_OP_POISON_KHR:
    case SPV_OP_ASM_TARGET_INTEL:
    case SPV_OP_ASM_INTEL:
    case SPV_OP_ALIAS_DOMAIN_DECL_INTEL:
    case SPV_OP_ALIAS_SCOPE_DECL_INTEL:
    case SPV_OP_ALIAS_SCOPE_LIST_DECL_INTEL:
    case SPV_OP_TYPE_STRUCT_CONTINUED_INTEL:
    case SPV_OP_CONSTANT_COMPOSITE_CONTINUED_INTEL:
    case SPV_OP_SPEC_CONSTANT_COMPOSITE_CONTINUED_INTEL:
    case SPV_OP_CONDITIONAL_COPY_OBJECT_INTEL:
        return SF_SPV_GLOBALS;
    default:
        return sf_spv_section_of(inst->opcode);
    }
}

static bool may_stand_in_block(const struct inst *inst)
{
    switch (inst->entry->instruction_class) {
    case SPV_CLASS_ARITHMETIC:
    case SPV_CLASS_COMPOSITE:
    case SPV_CLASS_CONTROL_FLOW:
    case SPV_CLASS_MEMORY:
    case SPV_CLASS_CONVERSION:
    case SPV_CLASS_RELATIONAL_AND_LOGICAL:
        return true;
    default:
        return inst->opcode == SPV_OP_UNDEF || inst->opcode == SPV_OP_POISON_KHR || is_line(inst) ||
               is_extended(inst) || section_of(inst) == SF_SPV_FUNCTIONS;
    }
}

static bool place_declaration(struct checker *checker, struct walk *walk, const struct inst *inst,
                              enum sf_spv_section section)
{
    /* Alias scopes are declared for decorations to name, and may stand among them. */
    if (inst->opcode >= SPV_OP_ALIAS_DOMAIN_DECL_INTEL && inst->opcode <= SPV_OP_ALIAS_SCOPE_LIST_DECL_INTEL &&
        walk->section <= SF_SPV_ANNOTATIONS)
        section = SF_SPV_ANNOTATIONS;
    if (section < walk->section)
        return report(checker, RULE_LAYOUT_ORDER, inst, "%s belongs with the %s, but follows the %s", name_of(inst),
                      section_names[section], section_names[walk->section]);
    walk->section = section;
    if (inst->opcode == SPV_OP_MEMORY_MODEL) {
        if (walk->seen_memory_model)
            return report(checker, RULE_LAYOUT_MEMORY_MODEL, inst, "the module already has an OpMemoryModel");
        walk->seen_memory_model = true;
    } else if (inst->opcode == SPV_OP_SAMPLER_IMAGE_ADDRESSING_MODE_NV) {
        if (walk->seen_handle_width || !walk->seen_memory_model)
            return report(checker, RULE_LAYOUT_MEMORY_MODEL, inst, "may stand only once, after OpMemoryModel");
        walk->seen_handle_width = true;
    } else if (is_extended(inst) && (is_debug_set(inst->set) ? is_local_debug(inst) : !is_non_semantic(inst))) {
        return report(checker, RULE_LAYOUT_IN_BLOCK, inst, "this extended instruction belongs in a function");
    }
    return true;
}

static void begin_function(struct checker *checker, struct walk *walk, struct inst *inst)
{
    walk->function = SF_NEW(checker->arena, struct function);
    walk->function->inst = inst;
    walk->function->index = checker->functions.count;
    walk->labels = (inst_vec){0};
    walk->place = AMONG_PARAMETERS;
    sf_vec_push(checker->arena, &checker->functions, walk->function);
    inst->function = walk->function;
}

static bool end_function(struct checker *checker, struct walk *walk, const struct inst *inst)
{
    struct function *function = walk->function;

    function->end = inst;
    function->labels = walk->labels.data;
    function->block_count = walk->labels.count;
    walk->place = BETWEEN_FUNCTIONS;
    walk->function = NULL;
    if (function->block_count == 0 && walk->seen_definition)
        return report(checker, RULE_LAYOUT_ORDER, function->inst, "a function with no body follows one with a body");
    walk->seen_definition |= function->block_count > 0;
    return true;
}

static bool place_between_functions(struct checker *checker, struct walk *walk, struct inst *inst)
{
    enum sf_spv_section section = section_of(inst);

    if (walk->section < SF_SPV_FUNCTIONS && section < SF_SPV_FUNCTIONS)
        return place_declaration(checker, walk, inst, section);
    if (inst->opcode == SPV_OP_GRAPH_ARM || inst->opcode == SPV_OP_GRAPH_ENTRY_POINT_ARM) {
        walk->section = SF_SPV_FUNCTIONS;
        walk->seen_graph = true;
        walk->place = inst->opcode == SPV_OP_GRAPH_ARM ? IN_GRAPH : BETWEEN_FUNCTIONS;
        return true;
    }
    if (walk->seen_graph && !is_line(inst) && !is_non_semantic(inst))
        return report(checker, RULE_LAYOUT_GRAPH, inst, "%s stands among the graphs, outside any", name_of(inst));
    if (inst->opcode == SPV_OP_FUNCTION) {
        walk->section = SF_SPV_FUNCTIONS;
        begin_function(checker, walk, inst);
        return true;
    }
    if (is_line(inst) || (is_non_semantic(inst) && !is_debug_set(inst->set)))
        return true;
    if (section < SF_SPV_FUNCTIONS)
        return place_declaration(checker, walk, inst, section);
    return report(checker, RULE_LAYOUT_IN_BLOCK, inst, "%s stands outside any function", name_of(inst));
}

static bool place_in_graph(struct checker *checker, struct walk *walk, const struct inst *inst)
{
    uint32_t previous = inst[-1].opcode;

    switch (inst->opcode) {
    case SPV_OP_GRAPH_INPUT_ARM:
        if (previous != SPV_OP_GRAPH_ARM && previous != SPV_OP_GRAPH_INPUT_ARM)
            return report(checker, RULE_LAYOUT_GRAPH, inst, "a graph's inputs come first, but this follows %s",
                          name_of(inst - 1));
        return true;
    case SPV_OP_GRAPH_SET_OUTPUT_ARM:
        return true;
    case SPV_OP_GRAPH_END_ARM:
        walk->place = BETWEEN_FUNCTIONS;
        if (previous != SPV_OP_GRAPH_SET_OUTPUT_ARM)
            return report(checker, RULE_LAYOUT_GRAPH, inst, "the graph does not end by setting its outputs");
        return true;
    case SPV_OP_EXT_INST:
    case SPV_OP_COMPOSITE_EXTRACT:
        if (previous == SPV_OP_GRAPH_SET_OUTPUT_ARM)
            return report(checker, RULE_LAYOUT_GRAPH, inst, "a graph's outputs come last, but this follows one");
        return true;
    default:
        return report(checker, RULE_LAYOUT_GRAPH, inst, "%s cannot stand in a graph", name_of(inst));
    }
}

static bool is_graph_part(const struct inst *inst)
{
    return inst->opcode >= SPV_OP_GRAPH_ENTRY_POINT_ARM && inst->opcode <= SPV_OP_GRAPH_END_ARM;
}

/* These errors leave the blocks as they are, so checking goes on. */
static void check_neighbours(struct checker *checker, struct walk *walk, const struct inst *inst)
{
    uint32_t next = inst[1].opcode;

    switch (inst->opcode) {
    case SPV_OP_PHI:
        if (!walk->leading || inst->block == 0)
            report(checker, RULE_LAYOUT_PHI, inst,
                   inst->block ? "follows an instruction that is not a phi" : "the entry block cannot have a phi");
        return;
    case SPV_OP_VARIABLE:
    case SPV_OP_UNTYPED_VARIABLE_KHR:
        if (inst->operands[0] == SPV_STORAGE_CLASS_FUNCTION && (!walk->leading || inst->block > 0))
            report(checker, RULE_LAYOUT_VARIABLE, inst, "is not at the start of the function's first block");
        return;
    case SPV_OP_LINE:
    case SPV_OP_NO_LINE:
        return;
    case SPV_OP_SELECTION_MERGE:
        if (next != SPV_OP_BRANCH_CONDITIONAL && next != SPV_OP_SWITCH)
            report(checker, RULE_LAYOUT_MERGE, inst, "is followed by %s, not OpBranchConditional or OpSwitch",
                   name_of(inst + 1));
        break;
    case SPV_OP_LOOP_MERGE:
        if (next != SPV_OP_BRANCH && next != SPV_OP_BRANCH_CONDITIONAL)
            report(checker, RULE_LAYOUT_MERGE, inst, "is followed by %s, not OpBranch or OpBranchConditional",
                   name_of(inst + 1));
        break;
    default:
        if (is_extended(inst) && (inst->set == SPV_SET_DEBUG_INFO || inst->set == SPV_SET_OPENCL_DEBUG))
            return;
        if (sf_spv_is_terminator(inst->opcode))
            walk->place = BETWEEN_BLOCKS;
    }
    walk->leading = false;
}

static bool place_in_function(struct checker *checker, struct walk *walk, struct inst *inst)
{
    bool is_debug = is_extended(inst) && is_debug_set(inst->set);

    inst->function = walk->function;
    if (inst->opcode == SPV_OP_FUNCTION)
        return report(checker, RULE_LAYOUT_FUNCTION, inst, "the function before it has no OpFunctionEnd");
    if (inst->opcode == SPV_OP_FUNCTION_PARAMETER)
        return walk->place == AMONG_PARAMETERS ||
               report(checker, RULE_LAYOUT_FUNCTION, inst, "a parameter follows the function's first label");
    if (inst->opcode == SPV_OP_LABEL || inst->opcode == SPV_OP_FUNCTION_END) {
        if (walk->place == IN_BLOCK)
            return report(checker, RULE_LAYOUT_TERMINATOR, inst, "block %%%u, which ends here, has no terminator",
                          sf_vec_last(&walk->labels)->id);
        if (inst->opcode == SPV_OP_FUNCTION_END)
            return end_function(checker, walk, inst);
        inst->block = walk->labels.count;
        sf_vec_push(checker->arena, &walk->labels, inst);
        walk->place = IN_BLOCK;
        walk->leading = true;
        return true;
    }
    if (!may_stand_in_block(inst) || is_graph_part(inst) || (is_debug && !is_local_debug(inst)))
        return report(checker, RULE_LAYOUT_ORDER, inst, "%s cannot stand in a function",
                      is_debug ? "this debug instruction" : name_of(inst));
    if (walk->place != IN_BLOCK)
        return is_line(inst) || is_debug ||
               report(checker, RULE_LAYOUT_IN_BLOCK, inst, "%s stands outside any block", name_of(inst));
    inst->block = walk->labels.count - 1;
    check_neighbours(checker, walk, inst);
    return true;
}

/* From OpLoad to the derivatives, but for the annotations: the bulk of a function, with no rule on its place. */
static bool is_ordinary_code(const struct inst *inst)
{
    return (inst->opcode >= SPV_OP_LOAD && inst->opcode < SPV_OP_DECORATE) ||
           (inst->opcode > SPV_OP_GROUP_MEMBER_DECORATE && inst->opcode <= SPV_OP_FWIDTH_COARSE);
}

bool sf_spv_check_layout(struct checker *checker)
{
    struct walk walk = {0};

    /* After one instruction that is out of place, nothing says where the next ones were meant to be. */
    for_each_inst (inst, checker) {
        if (walk.place == IN_BLOCK && is_ordinary_code(inst)) {
            inst->function = walk.function;
            inst->block = walk.labels.count - 1;
            walk.leading = false;
            continue;
        }

        bool placed = walk.place == BETWEEN_FUNCTIONS ? place_between_functions(checker, &walk, inst)
                      : walk.place == IN_GRAPH        ? place_in_graph(checker, &walk, inst)
                                                      : place_in_function(checker, &walk, inst);

        if (!placed)
            return false;
    }
    if (walk.place == IN_GRAPH)
        return report(checker, RULE_LAYOUT_GRAPH, NULL, "the module ends inside a graph");
    if (walk.function)
        return report(checker, RULE_LAYOUT_FUNCTION, walk.function->inst, "the module ends inside this function");
    if (!walk.seen_memory_model)
        return report(checker, RULE_LAYOUT_MEMORY_MODEL, NULL, "the module has no OpMemoryModel");
    if (has_capability(checker, SPV_CAPABILITY_BINDLESS_TEXTURE_NV) && !walk.seen_handle_width)
        report(checker, RULE_LAYOUT_MEMORY_MODEL, NULL, "BindlessTextureNV needs an OpSamplerImageAddressingModeNV");
    return true;
}
