/* The differences of docs/spirv-val-differences.md, each as narrowly as its diagnostic allows. The rest of a rule stays
 * under comparison. It is all in a header because each C file of this folder is a fuzz target. */
#ifndef SF_TARGETS_SPIRV_TOOLS_KNOWN_DIFFERENCES_H
#define SF_TARGETS_SPIRV_TOOLS_KNOWN_DIFFERENCES_H

#include "core/spirv/module.h"
#include "core/spirv/text.h"

/* An error of ours that spirv-val lacks. Each of the words must be in its place; NULL asks for nothing. */
static const struct sf_known_error {
    const char *reproducer, *rule;
    const char *in_message, *in_instruction, *in_module;
    bool only_unused; /* no function uses the instruction's result */
} sf_known_errors[] = {
    /* clang-format off */
    {"amd-group-operand",               "group.operand-type",         "the result type", "NonUniformAMD"},
    {"arrayed-built-ins-without-block", "interface.built-in",         "but no Block", NULL, "OpTypeArray"},
    {"arrayed-geometry-output",         "built-in.type",              "extra array level"},
    {"bitcast-storage-class",           "conversion.pointer-bitcast", "keep the storage class"},
    {"both-extensions",                 "image.operands-combination", "both SignExtend and ZeroExtend"},
    {"buffer-block-unstated",           "block.unstated",             NULL, NULL, "BufferBlock"},
    {"constant-chain-into-scalar",      "pointer.chain-index",        NULL, "OpSpecConstantOp"},
    {"debug-parent-source",             "debug.operand",              "Parent is", "DebugFunction ", "\"DebugInfo\""},
    {"decorate-string",                 "decoration.form",            "takes no string"},
    {"double-vector-input",             "interface.interpolation",    "vector of 64-bit float must be Flat"},
    {"empty-workgroup",                 "mode.workgroup-size",        "no invocations", "LocalSize ", "LocalSizeId"},
    {"empty-workgroup",                 "mode.workgroup-size",        "no invocations", "LocalSize ", "WorkgroupSize"},
    {"enqueue-operand",                 "kernel.operand-type",        "must be a pointer", "Kernel"},
    {"explicit-lod-without-lod",        "image.operands-combination", "neither Lod nor Grad"},
    {"extended-float-write",            "image.operands-extend",      "not made of integers"},
    {"group-scope",                     "scope.operand",              "Execution is", "= OpGroup", "Capability Groups"},
    {"mbcnt-result",                    "extended.amd",               NULL, "MbcntAMD"},
    {"member-string-range",             "decoration.target",          "with a member", "OpMemberDecorateString"},
    {"missing-parameter",               "function.parameter",         "parameters, but its type has"},
    {"nested-matrix-stride",            "block.unstated",             "is a matrix with no", NULL, "OpTypeArray"},
    {"offsets-without-gather",          "image.operands-access",      "the image operand Offsets"},
    {"opengl-binding",                  "variable.binding",           "the buffer has no Binding"},
    {"physical-matrix-unstated",        "block.unstated",             "is a matrix with no", NULL,
     "OpTypePointer PhysicalStorageBuffer"},
    {"pipe-storage-in-function",        "layout.order",               "in a function", "OpConstantPipeStorage"},
    {"printf-format",                   "extended.printf",            "must be an OpString"},
    {"quad-any-of-float",               "group.operand-type",         "Predicate is", "OpGroupNonUniformQuadA"},
    {"repeated-case",                   "flow.case",                  "repeats an earlier value"},
    {"repeated-in-group",               "decoration.repeated",        NULL, NULL, "OpGroupDecorate"},
    {"repeated-stride-id",              "decoration.repeated",        NULL, "OpDecorateId"},
    {"runtime-array-constant",          "constant.type",              "OpTypeRuntimeArray"},
    {"runtime-array-unstated",          "block.unstated",             "no ArrayStride", NULL, "OpTypeRuntimeArray"},
    {"schema",                          "header.schema"},
    {"shader-record-unstated",          "block.unstated",             NULL, NULL, "ShaderRecordBuffer"},
    {"signedness",                      "type.signedness",            "must be 0 or 1"},
    {"source-file",                     "module.debug-target",        "not an OpString", "OpSource"},
    {"trace-nv-operand",                "ray.operand-type",           NULL, "OpTraceNV"},
    {"uniform-without-block",           "variable.resource",          "decorated Block", NULL, "Block\n"},
    {"unused-position",                 "built-in.type",              NULL, "OpVariable", NULL, true},
    /* clang-format on */
};

/* spirv-val takes this value to mean that a member has no Offset. */
static inline bool sf_states_largest_offset(const struct sf_spv_inst *inst)
{
    return inst->opcode == SPV_OP_MEMBER_DECORATE && sf_spv_operand(inst, 2) == SPV_DECORATION_OFFSET &&
           sf_spv_operand(inst, 3) == UINT32_MAX;
}

/* It counts components, four to a location, in 32 bits. */
static inline bool sf_states_huge_location(const struct sf_spv_inst *inst)
{
    uint32_t at = inst->opcode == SPV_OP_MEMBER_DECORATE ? 2 : 1;

    return inst->section == SF_SPV_ANNOTATIONS && sf_spv_operand(inst, at) == SPV_DECORATION_LOCATION &&
           sf_spv_operand(inst, at + 1) >= 1u << 30;
}

static inline bool sf_lists_a_variable_twice(const struct sf_spv_inst *inst)
{
    for (uint32_t i = 0; inst->opcode == SPV_OP_ENTRY_POINT && i < inst->count; i++)
        for (uint32_t k = 0; k < i; k++)
            if (sf_spv_kind_is_id(inst->kinds[k]) && inst->operands[k] == inst->operands[i])
                return true;
    return false;
}

static inline bool sf_states_wrapping_workgroup(const struct sf_spv_inst *inst)
{
    uint32_t x = sf_spv_operand(inst, 2), y = sf_spv_operand(inst, 3), z = sf_spv_operand(inst, 4);

    return inst->opcode == SPV_OP_EXECUTION_MODE && x && y && z && x * y * z == 0;
}

/* An objection of spirv-val's to a valid module. Where it is usually right, some instruction must show the cause. */
static const struct sf_known_objection {
    const char *reproducer, *words, *more_words;
    bool (*is_cause)(const struct sf_spv_inst *inst);
} sf_known_objections[] = {
    {"built-in-block-pointer", "(OpTypePointer) is referencing", "storage class"},
    {"built-in-listed-twice", "OpEntryPoint contains duplicate", NULL, sf_lists_a_variable_twice},
    {"hit-object-signed-offset", "must be a 32-bit unsigned int", "OpHitObject"},
    {"largest-offset", "Offset decoration", NULL, sf_states_largest_offset},
    {"location-overflow", "location assignment", NULL, sf_states_huge_location},
    {"named-half", "8- or 16-bit result", "OpName "},
    {"newer-language", "Invalid source language"},
    {"ray-query-copy", "Ray Query must be a memory object declaration"},
    {"repeated-forward-pointer", "Duplicate non-aggregate", "TypeForwardPointer"},
    {"specialized-level-count", "BuiltIn TessLevel", "has 0 components"},
    {"subpass-coordinate", "Coordinate for a SubpassData image"},
    {"wrapping-workgroup", "product of zero", NULL, sf_states_wrapping_workgroup},
};

static inline bool sf_holds_words(const char *text, const char *words)
{
    return !words || (text && strstr(text, words));
}

static inline bool sf_functions_use(const struct sf_spv_module *module, uint32_t position)
{
    uint32_t id = 0;

    sf_spv_for_module (inst, module) {
        id = --position == 0 ? inst->id : id;
        sf_spv_for_ids (i, inst)
            if (inst->section == SF_SPV_FUNCTIONS && inst->operands[i] == id)
                return true;
    }
    return false;
}

/* The first error of ours that no known difference explains, or NULL. The report must not be terse. */
static inline const struct sf_diagnostic *sf_unexplained_error(struct sf_arena *arena, const struct sf_report *report,
                                                               struct sf_bytes binary)
{
    const char *text = (const char *)sf_spv_disassemble(arena, binary).data;
    const struct sf_spv_module *module = sf_spv_module_read(arena, binary);

    sf_vec_for (error, &report->diagnostics) {
        bool known = error->unsupported;

        for (size_t i = 0; !known && i < SF_COUNT(sf_known_errors); i++) {
            const struct sf_known_error *row = &sf_known_errors[i];

            known = strcmp(error->rule->id + strlen("spirv."), row->rule) == 0 &&
                    sf_holds_words(error->message, row->in_message) &&
                    sf_holds_words(error->excerpt, row->in_instruction) && sf_holds_words(text, row->in_module) &&
                    !(row->only_unused && sf_functions_use(module, error->position));
        }
        if (!known)
            return error;
    }
    return NULL;
}

static inline bool sf_is_known_objection(struct sf_arena *arena, const char *objection, struct sf_bytes binary)
{
    const struct sf_spv_module *module = sf_spv_module_read(arena, binary);

    for (size_t i = 0; i < SF_COUNT(sf_known_objections); i++) {
        const struct sf_known_objection *row = &sf_known_objections[i];

        if (!sf_holds_words(objection, row->words) || !sf_holds_words(objection, row->more_words))
            continue;
        sf_spv_for_module (inst, module)
            if (!row->is_cause || row->is_cause(inst))
                return true;
    }
    return false;
}

#endif
