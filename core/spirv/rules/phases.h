/* The steps of validation, in the order that validate.c runs them. */
#ifndef SF_SPIRV_RULES_PHASES_H
#define SF_SPIRV_RULES_PHASES_H

#include "core/spirv/rules/checker.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): declared names cannot be parenthesised */
#define for_each_inst(name, checker) \
    for (struct inst *name = (checker)->insts + 1; name <= (checker)->insts + (checker)->inst_count; name++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The families get instructions as const; the checker owns them all. */
static inline struct inst *writable(const struct checker *checker, const struct inst *inst)
{
    return checker->insts + (inst - checker->insts);
}

/* Building the tables. The first two give false when the module is too broken to go on. */
bool sf_spv_read_module(struct checker *checker, size_t size);
bool sf_spv_check_layout(struct checker *checker);
void sf_spv_resolve_ids(struct checker *checker);
void sf_spv_collect_decorations(struct checker *checker);
void sf_spv_describe_type(struct checker *checker, struct inst *type);
void sf_spv_build_call_graph(struct checker *checker);

void sf_spv_declare_capability(struct checker *checker, uint32_t capability);

/* One instruction at a time. */
void sf_spv_check_requirements(struct checker *checker, const struct inst *inst);

/* Debug instructions that stand among the declarations or in a function without being part of its code. */
static inline bool is_debug_set(enum spv_set set)
{
    return set == SPV_SET_DEBUG_INFO || set == SPV_SET_OPENCL_DEBUG || set == SPV_SET_SHADER_DEBUG;
}

static inline bool is_extended(const struct inst *inst)
{
    return inst->opcode == SPV_OP_EXT_INST || inst->opcode == SPV_OP_EXT_INST_WITH_FORWARD_REFS_KHR;
}

static inline bool is_non_semantic(const struct inst *inst)
{
    return is_extended(inst) && sf_spv_set_is_non_semantic(inst->set);
}

static inline bool is_untyped_chain(const struct inst *inst)
{
    return inst->opcode == SPV_OP_UNTYPED_ACCESS_CHAIN_KHR ||
           inst->opcode == SPV_OP_UNTYPED_IN_BOUNDS_ACCESS_CHAIN_KHR ||
           inst->opcode == SPV_OP_UNTYPED_PTR_ACCESS_CHAIN_KHR ||
           inst->opcode == SPV_OP_UNTYPED_IN_BOUNDS_PTR_ACCESS_CHAIN_KHR;
}

static inline bool is_typed_chain(const struct inst *inst)
{
    return inst->opcode == SPV_OP_ACCESS_CHAIN || inst->opcode == SPV_OP_IN_BOUNDS_ACCESS_CHAIN ||
           inst->opcode == SPV_OP_PTR_ACCESS_CHAIN || inst->opcode == SPV_OP_IN_BOUNDS_PTR_ACCESS_CHAIN;
}

/* Whether an access chain has an Element operand. */
static inline bool is_pointer_chain(const struct inst *inst)
{
    return inst->opcode == SPV_OP_PTR_ACCESS_CHAIN || inst->opcode == SPV_OP_IN_BOUNDS_PTR_ACCESS_CHAIN ||
           inst->opcode == SPV_OP_UNTYPED_PTR_ACCESS_CHAIN_KHR ||
           inst->opcode == SPV_OP_UNTYPED_IN_BOUNDS_PTR_ACCESS_CHAIN_KHR;
}

static inline const struct inst *without_arrays(const struct inst *type)
{
    while (is_array(type))
        type = type->element;
    return type;
}

static inline const char *storage_class_name(uint32_t storage_class)
{
    return sf_spv_enumerant_name(SPV_KIND_STORAGE_CLASS, storage_class);
}

static inline const char *decoration_name(uint32_t decoration)
{
    return sf_spv_enumerant_name(SPV_KIND_DECORATION, decoration);
}

#endif
