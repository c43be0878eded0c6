/* The steps of validation, in the order that validate.c runs them. */
#ifndef SF_SPIRV_RULES_PHASES_H
#define SF_SPIRV_RULES_PHASES_H

#include "core/spirv/rules/checker.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): declared names cannot be parenthesised */
#define for_each_inst(name, checker)                                                                              \
    for (struct inst *name = (checker)->insts + 1, *name##_end = name + (checker)->inst_count; name < name##_end; \
         name++)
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

/* The variables in the `globals` of the functions that an entry point reaches, once each. Entry points must be asked
 * about in order, and an answer lasts until the next. */
struct global_uses *sf_spv_start_global_uses(struct checker *checker);
const inst_vec *sf_spv_globals_used_by(struct checker *checker, struct global_uses *uses, uint32_t entry_point);

void sf_spv_declare_capability(struct checker *checker, uint32_t capability);

/* One instruction at a time. */
void sf_spv_check_requirements(struct checker *checker, const struct inst *inst);
void sf_spv_check_pointer_use(struct checker *checker, const struct inst *inst);
void sf_spv_check_limited_value(struct checker *checker, const struct inst *inst);

/* The families. Each gives false for an opcode that is not its own. */
bool sf_spv_check_preamble(struct checker *checker, const struct inst *inst);
bool sf_spv_check_annotation(struct checker *checker, const struct inst *inst);
bool sf_spv_check_type(struct checker *checker, const struct inst *inst);
bool sf_spv_check_constant(struct checker *checker, const struct inst *inst);
bool sf_spv_check_memory(struct checker *checker, const struct inst *inst);
bool sf_spv_check_pointer(struct checker *checker, const struct inst *inst);
bool sf_spv_check_function(struct checker *checker, const struct inst *inst);
bool sf_spv_check_control_flow(struct checker *checker, const struct inst *inst);
bool sf_spv_check_vendor(struct checker *checker, const struct inst *inst);
void sf_spv_check_variable(struct checker *checker, const struct inst *inst);
void sf_spv_check_mode(struct checker *checker, const struct inst *inst);

/* Whole functions, and the whole module. */
void sf_spv_check_flow_graph(struct checker *checker, struct function *function);
void sf_spv_check_structure(struct checker *checker, const struct function *function);
const struct inst *sf_spv_terminator_of(const struct function *function, uint32_t block);
void sf_spv_check_recursion(struct checker *checker);
void sf_spv_check_decorations(struct checker *checker);
void sf_spv_check_entry_points(struct checker *checker);
void sf_spv_check_interfaces(struct checker *checker);
void sf_spv_check_locations(struct checker *checker, const struct entry_point *entry_point, const inst_vec *variables);
void sf_spv_check_block_layouts(struct checker *checker);
void sf_spv_check_variable_pointers(struct checker *checker);

/* Reports each use of a variable or pointer type by a model that has no such storage. */
void sf_spv_check_storage_models(struct checker *checker, const struct inst *inst, uint32_t storage_class);

/* Whether the capabilities let 8- or 16-bit values be kept in a storage class. */
bool sf_spv_stores_width(const struct checker *checker, uint32_t storage_class, uint32_t width, bool buffer_block);

bool sf_spv_has_explicit_layout(const struct checker *checker, uint32_t storage_class);

/* For a type that an instruction places in storage: that it states no layout if the storage has none. */
void sf_spv_check_stray_layout(struct checker *checker, const struct inst *inst, uint32_t storage_class,
                               const struct inst *type);

/* The same for an access through an untyped pointer, whose type also awaits sf_spv_check_block_layouts(). */
void sf_spv_note_layout(struct checker *checker, const struct inst *inst, uint32_t storage_class,
                        const struct inst *type);

/* The rules of an FPFastMathMode mask, in a decoration or an execution mode. */
bool sf_spv_check_fast_math(struct checker *checker, enum rule rule, const struct inst *inst, uint32_t mask);

#define STORAGE(name) SPV_STORAGE_CLASS_##name
#define DECORATION(name) SPV_DECORATION_##name

/* Walks over types recurse, and give up beyond this depth. */
enum { DEEPEST_WALK = 300 };

static inline bool is_void(const struct inst *type)
{
    return type->opcode == SPV_OP_TYPE_VOID;
}

static inline bool is_untyped_pointer(const struct inst *type)
{
    return type->opcode == SPV_OP_TYPE_UNTYPED_POINTER_KHR;
}

static inline bool is_logical_pointer(const struct inst *type)
{
    return is_pointer(type) && type->contents & HOLDS_LOGICAL_POINTER;
}

static inline bool is_shader(const struct checker *checker)
{
    return has_capability(checker, SPV_CAPABILITY_SHADER);
}

static inline bool relaxes_pointers(const struct checker *checker)
{
    return has_option(checker, SF_RELAX_LOGICAL_POINTER) || has_option(checker, SF_BEFORE_HLSL_LEGALIZATION);
}

/* Whether logical pointers into a storage class may be selected, stored and returned. */
static inline bool has_variable_pointers(const struct checker *checker, uint32_t storage_class)
{
    if (storage_class == SPV_STORAGE_CLASS_WORKGROUP)
        return has_capability(checker, SPV_CAPABILITY_VARIABLE_POINTERS);
    return storage_class == SPV_STORAGE_CLASS_STORAGE_BUFFER &&
           has_capability(checker, SPV_CAPABILITY_VARIABLE_POINTERS_STORAGE_BUFFER);
}

static inline bool is_block(const struct inst *type)
{
    return has_decoration(type, SPV_DECORATION_BLOCK) || has_decoration(type, SPV_DECORATION_BUFFER_BLOCK);
}

static inline bool is_block_array(const struct inst *type)
{
    return is_array(type) && is_block(type->element);
}

static inline bool has_array_stride(const struct inst *type)
{
    return has_decoration(type, SPV_DECORATION_ARRAY_STRIDE) ||
           has_decoration(type, SPV_DECORATION_ARRAY_STRIDE_ID_EXT);
}

static inline bool is_built_in(const struct inst *inst, enum spv_built_in built_in)
{
    const struct decoration *decoration = find_decoration(&inst->decorations, SPV_DECORATION_BUILT_IN);

    return decoration && decoration->operands[0] == built_in;
}

static inline bool is_descriptor_heap(const struct inst *variable)
{
    return is_built_in(variable, SPV_BUILT_IN_RESOURCE_HEAP_EXT) ||
           is_built_in(variable, SPV_BUILT_IN_SAMPLER_HEAP_EXT);
}

/* Whether the instruction only names, decorates or comments on its operands. */
static inline bool only_describes(const struct inst *inst)
{
    return inst->entry->instruction_class == SPV_CLASS_DEBUG ||
           inst->entry->instruction_class == SPV_CLASS_ANNOTATION ||
           ((inst->opcode == SPV_OP_EXT_INST || inst->opcode == SPV_OP_EXT_INST_WITH_FORWARD_REFS_KHR) &&
            sf_spv_set_is_non_semantic(inst->set));
}

/* What an array of descriptors holds; any other type itself. */
static inline const struct inst *without_array(const struct inst *type)
{
    return is_array(type) ? type->element : type;
}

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
    return type->root;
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
