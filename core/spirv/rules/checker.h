/* What the SPIR-V rule families share: the module's tables, questions about them, and reporting.
 *
 * A family sees an instruction only if it decoded (so its required operands exist), it stands in the right place, its
 * result type is a type, its ids are defined, and nothing that it names has an error of its own. Operands of value
 * instructions are values, except in extended instructions and where the instruction takes a type. Look-ups never give
 * NULL for an instruction: what is missing is `sf_spv_nothing`, an OpNop whose type and element are itself. So a chain
 * such as operand_type(...)->element->width needs no guards, and equal types are equal pointers. */
#ifndef SF_SPIRV_RULES_CHECKER_H
#define SF_SPIRV_RULES_CHECKER_H

#include "core/base/format.h"
#include "core/spirv/cfg.h"

enum rule {
#define RULE(name, id, statement, source) RULE_##name,
#include "core/spirv/rules/catalogue.def"
#undef RULE
    RULE_COUNT
};

/* What a type is or holds by value, at any depth. Pointers are not followed. */
enum contents {
    HOLDS_BOOL = 1 << 0,
    HOLDS_INT8 = 1 << 1,
    HOLDS_INT16 = 1 << 2,
    HOLDS_INT32 = 1 << 3,
    HOLDS_INT64 = 1 << 4,
    HOLDS_FLOAT8 = 1 << 5,
    HOLDS_FLOAT16 = 1 << 6, /* IEEE's */
    HOLDS_BFLOAT16 = 1 << 7,
    HOLDS_FLOAT32 = 1 << 8,
    HOLDS_FLOAT64 = 1 << 9,
    HOLDS_LOGICAL_POINTER = 1 << 10,
    HOLDS_PHYSICAL_POINTER = 1 << 11,
    HOLDS_RUNTIME_ARRAY = 1 << 12,
    HOLDS_IMAGE_OR_SAMPLER = 1 << 13, /* or a sampled image */
    HOLDS_OTHER_OPAQUE = 1 << 14,
    HOLDS_COOPERATIVE_MATRIX = 1 << 15,
    HOLDS_LONG_VECTOR = 1 << 16, /* OpTypeVectorIdEXT, or more than 4 components */
    HOLDS_BLOCK = 1 << 17,       /* a struct decorated Block or BufferBlock */
    HOLDS_MATRIX = 1 << 18,
    HOLDS_SPECIALIZED_LENGTH = 1 << 19,
    HOLDS_UNTYPED_POINTER = 1 << 20,
    HOLDS_BUILT_IN = 1 << 21, /* a struct with a member decorated BuiltIn */
    HOLDS_LAYOUT = 1 << 22,   /* Block, Offset or a stride */
    HOLDS_SPECIALIZED_VECTOR = 1 << 23,
    HOLDS_DESCRIPTOR = 1 << 24,   /* an opaque type that a descriptor can stand for */
    HOLDS_NON_HEAP = 1 << 25,     /* an opaque type that a descriptor heap cannot hold */
    HOLDS_INVARIANT = 1 << 26,    /* a struct with a member decorated so */
    HOLDS_FIXED_POINTER = 1 << 27 /* a logical pointer that the capabilities do not let be variable */
};

enum { NOT_A_MEMBER = -1 };

/* Decoration groups are already applied. */
struct decoration {
    const struct decoration *next; /* on the same id or member */
    const struct inst *inst;       /* that states it */
    const struct inst *target;
    const uint32_t *operands; /* those after the decoration itself */
    uint32_t kind;            /* enum spv_decoration */
    int32_t member;
    bool repeats; /* an earlier one of its kind, and so is not on its target's list */
};

struct decorations {
    const struct decoration *first;
    uint64_t low_kinds; /* a bit for each kind below 64 */
};

struct use {
    const struct use *next; /* the one before it in the module */
    const struct inst *user;
    uint32_t index; /* of the operand; UINT32_MAX for the result type */
};

struct inst {
    const uint32_t *operands; /* without the result type and the result */
    const struct inst *type;
    const struct sf_spv_entry *entry;
    const struct use *uses;
    /* Where a pointer comes from, through access chains and copies; what arrays of arrays hold; else itself. */
    const struct inst *root;
    struct function *function; /* or NULL */
    uint32_t block;            /* in its function, or SF_NO_NODE */
    uint32_t id;
    uint16_t opcode, count;
    uint8_t set; /* enum spv_set, of an import or an extended instruction */
    bool broken; /* has an error, or is declared in terms of something that has */
    bool reported;
    bool is_plain; /* it and its enumerants are known to meet their requirements */
    struct decorations decorations;

    /* The rest describes types. */
    const struct inst *element;   /* component, column, array element, pointee, sampled type, image or return type */
    struct decorations *members;  /* of a struct, one for each */
    uint32_t lanes;               /* 1 for a scalar, components, or columns; 0 if specialized, and for other types */
    uint32_t contents;            /* enum contents */
    uint16_t width;               /* of a scalar or a vector of them; 0 for booleans */
    uint16_t depth, struct_depth; /* of nesting; they saturate */
    uint8_t scalar;               /* of a scalar or a vector of them: OpTypeBool, OpTypeInt or OpTypeFloat; else 0 */
    bool is_type : 1, is_signed : 1;
    bool forward_declared : 1; /* a pointer type */
};

/* Execution models, as bits. */
enum models {
    MODEL_VERTEX = 1 << 0,
    MODEL_TESS_CONTROL = 1 << 1,
    MODEL_TESS_EVALUATION = 1 << 2,
    MODEL_GEOMETRY = 1 << 3,
    MODEL_FRAGMENT = 1 << 4,
    MODEL_COMPUTE = 1 << 5,
    MODEL_KERNEL = 1 << 6,
    MODEL_TASK_NV = 1 << 7,
    MODEL_MESH_NV = 1 << 8,
    MODEL_RAY_GENERATION = 1 << 9,
    MODEL_INTERSECTION = 1 << 10,
    MODEL_ANY_HIT = 1 << 11,
    MODEL_CLOSEST_HIT = 1 << 12,
    MODEL_MISS = 1 << 13,
    MODEL_CALLABLE = 1 << 14,
    MODEL_TASK_EXT = 1 << 15,
    MODEL_MESH_EXT = 1 << 16,

    MODELS_TESSELLATION = MODEL_TESS_CONTROL | MODEL_TESS_EVALUATION,
    MODELS_TASK = MODEL_TASK_NV | MODEL_TASK_EXT,
    MODELS_MESH = MODEL_MESH_NV | MODEL_MESH_EXT,
    MODELS_RAY_TRACING =
        MODEL_RAY_GENERATION | MODEL_INTERSECTION | MODEL_ANY_HIT | MODEL_CLOSEST_HIT | MODEL_MISS | MODEL_CALLABLE,
    MODELS_ALL = (1 << 17) - 1
};

typedef SF_VEC(const struct inst *) inst_vec;

struct function {
    const struct inst *inst, *end; /* OpFunction and OpFunctionEnd */
    uint32_t index;
    uint32_t models; /* of the entry points that reach it */
    uint32_t block_count;
    const struct inst **labels;
    struct sf_spv_cfg cfg; /* built after the instructions' own rules; empty for straight-line code */
    inst_vec calls;
    inst_vec globals;      /* the variables that it uses */
    inst_vec modes;        /* its OpExecutionMode and OpExecutionModeId, the first of each mode */
    uint32_t entry_models; /* of the entry points that name it */
    uint32_t local_variable_count;
    bool broken_flow; /* a branch or merge instruction has an error, so there is no cfg */
};

struct entry_point {
    const struct inst *inst;
    struct function *function;
    uint32_t model; /* one MODEL_ bit */
    const uint32_t *interface;
    uint32_t interface_count;
};

/* A type that an instruction lays over storage through an untyped pointer. */
struct untyped_view {
    const struct inst *inst, *type;
    uint32_t storage_class;
};

/* Extensions that the grammar does not mention, because they only lift rules. */
#define EXTENSION_AMD_GPU_SHADER_INT16 ((enum spv_extension)(SPV_EXTENSION_COUNT + 1))
#define EXTENSION_AMD_GPU_SHADER_HALF_FLOAT ((enum spv_extension)(SPV_EXTENSION_COUNT + 2))
#define EXTENSION_REPEATED_TYPES ((enum spv_extension)(SPV_EXTENSION_COUNT + 4))
#define EXTENSION_KHR_NON_SEMANTIC_INFO ((enum spv_extension)(SPV_EXTENSION_COUNT + 3))

struct checker;
typedef bool entry_point_test(const struct checker *checker, const struct entry_point *entry_point);

struct checker {
    struct sf_arena *arena; /* lasts for this check */
    const struct sf_options *options;
    struct sf_report *report;
    const uint32_t *words;
    uint32_t word_count;
    uint8_t *kinds; /* enum spv_kind, per word of the module */

    uint32_t version; /* SF_VERSION() */
    bool vulkan, opencl, opengl;
    uint32_t addressing_model, memory_model;
    uint32_t limited_contents; /* the 8- and 16-bit types that the capabilities allow in storage only */
    uint64_t capabilities[SPV_CAPABILITY_LIMIT / 64 + 1]; /* implied ones too */
    uint64_t extensions[SPV_EXTENSION_COUNT / 64 + 2];

    struct inst *insts; /* in order, with an OpNop before the first and after the last */
    uint32_t inst_count;
    const struct inst **low_ids;
    uint32_t low_id_count;
    struct sf_map high_ids; /* so that one huge id does not cost a huge table */

    SF_VEC(struct function *) functions;
    SF_VEC(struct entry_point) entry_points;
    inst_vec global_variables;
    SF_VEC(struct untyped_view) untyped_views;
    const struct inst *workgroup_size;             /* decorated BuiltIn WorkgroupSize, or NULL */
    SF_VEC(const struct decoration *) decorations; /* all, in order, but for those on groups themselves */

    /* Private to the functions below. */
    SF_VEC(struct reach) reaches;
    struct sf_map unsupported_seen, unique_types;
    struct sf_map memo; /* see memo_slot() */
};

extern const struct inst sf_spv_nothing;

/* Reporting. An error marks its instruction as broken, and only the first on an instruction is kept, so a family need
 * not stop after one. All give false, for `return report(...)`. `inst` may be NULL for the module as a whole. Under
 * Vulkan, a rule whose source is a VUID gives that unless another is passed. */
bool sf_spv_report(struct checker *checker, enum rule rule, const struct inst *inst, const char *vuid,
                   const char *format, ...) SF_PRINTF(5, 6) __attribute__((cold));

#define report(checker, rule, inst, ...) sf_spv_report(checker, rule, inst, NULL, __VA_ARGS__)
#define report_vuid sf_spv_report
#define STANDALONE(name) "VUID-StandaloneSpirv-" name

/* Says, once for each `feature` (a string that outlives the check), that its rules are not implemented. */
void sf_spv_unsupported(struct checker *checker, const struct inst *inst, const char *feature) __attribute__((cold));

/* For messages: "a 3-component vector of 32-bit float". Empty when the report wants no text. */
const char *sf_spv_describe(struct checker *checker, const struct inst *type) __attribute__((cold));

/* For messages: "Vertex, Geometry or Fragment". */
const char *sf_spv_describe_models(struct checker *checker, uint32_t models) __attribute__((cold));

/* Ids and operands. */
const struct inst *sf_spv_high_id(const struct checker *checker, uint32_t id) __attribute__((cold, pure));

static inline const struct inst *def(const struct checker *checker, uint32_t id)
{
    return id < checker->low_id_count ? checker->low_ids[id] : sf_spv_high_id(checker, id);
}

/* An operand word; 0 past the end. */
static inline uint32_t literal(const struct inst *inst, uint32_t index)
{
    return index < inst->count ? inst->operands[index] : 0;
}

static inline const struct inst *operand(const struct checker *checker, const struct inst *inst, uint32_t index)
{
    return def(checker, literal(inst, index));
}

static inline const struct inst *operand_type(const struct checker *checker, const struct inst *inst, uint32_t index)
{
    return operand(checker, inst, index)->type;
}

static inline enum spv_kind operand_kind(const struct checker *checker, const struct inst *inst, uint32_t index)
{
    return index < inst->count ? checker->kinds[inst->operands - checker->words + index] : SPV_KIND_NONE;
}

static inline const char *operand_string(struct checker *checker, const struct inst *inst, uint32_t index)
{
    return index < inst->count ? sf_spv_read_string(checker->arena, inst->operands + index, inst->count - index) : "";
}

static inline bool exists(const struct inst *inst)
{
    return inst != &sf_spv_nothing;
}

static inline const char *name_of(const struct inst *inst)
{
    return inst->entry->name;
}

/* The module and its target. */
static inline bool has_capability(const struct checker *checker, enum spv_capability capability)
{
    return checker->capabilities[capability / 64] >> (capability % 64) & 1;
}

static inline bool has_extension(const struct checker *checker, enum spv_extension extension)
{
    return checker->extensions[extension / 64] >> (extension % 64) & 1;
}

static inline bool has_option(const struct checker *checker, enum sf_option_flag flag)
{
    return checker->options->flags & flag;
}

static inline bool version_at_least(const struct checker *checker, uint32_t major, uint32_t minor)
{
    return checker->version >= SF_VERSION(major, minor);
}

/* Types. The plural forms take a scalar or a vector. */
static inline bool is_bool(const struct inst *type)
{
    return type->opcode == SPV_OP_TYPE_BOOL;
}

static inline bool is_int(const struct inst *type)
{
    return type->opcode == SPV_OP_TYPE_INT;
}

static inline bool is_int32(const struct inst *type)
{
    return is_int(type) && type->width == 32;
}

static inline bool is_float(const struct inst *type)
{
    return type->opcode == SPV_OP_TYPE_FLOAT;
}

static inline bool is_bools(const struct inst *type)
{
    return type->scalar == SPV_OP_TYPE_BOOL;
}

static inline bool is_ints(const struct inst *type)
{
    return type->scalar == SPV_OP_TYPE_INT;
}

static inline bool is_floats(const struct inst *type)
{
    return type->scalar == SPV_OP_TYPE_FLOAT;
}

static inline bool is_vector(const struct inst *type)
{
    return type->opcode == SPV_OP_TYPE_VECTOR || type->opcode == SPV_OP_TYPE_VECTOR_ID_EXT;
}

static inline bool is_array(const struct inst *type)
{
    return type->opcode == SPV_OP_TYPE_ARRAY || type->opcode == SPV_OP_TYPE_RUNTIME_ARRAY;
}

static inline bool is_struct(const struct inst *type)
{
    return type->opcode == SPV_OP_TYPE_STRUCT;
}

static inline bool is_cooperative_matrix(const struct inst *type)
{
    return type->opcode == SPV_OP_TYPE_COOPERATIVE_MATRIX_KHR || type->opcode == SPV_OP_TYPE_COOPERATIVE_MATRIX_NV;
}

/* Typed or untyped. An untyped pointer's element is nothing. */
static inline bool is_pointer(const struct inst *type)
{
    return type->opcode == SPV_OP_TYPE_POINTER || type->opcode == SPV_OP_TYPE_UNTYPED_POINTER_KHR;
}

/* SF_SPV_NEVER for a type that is not a pointer. */
static inline uint32_t storage_class_of(const struct inst *type)
{
    return is_pointer(type) ? type->operands[0] : SF_SPV_NEVER;
}

/* The component of a vector; any other type itself. */
static inline const struct inst *component_of(const struct inst *type)
{
    return is_vector(type) ? type->element : type;
}

/* Whether the type holds an 8- or 16-bit type that may only be loaded, stored and converted. */
static inline bool is_limited(const struct checker *checker, const struct inst *type)
{
    return type->contents & checker->limited_contents;
}

/* Whether two types are the same but for decorations, in the sense of OpCopyLogical. */
bool sf_spv_logically_match(struct checker *checker, const struct inst *first, const struct inst *second);

static inline bool is_variable(const struct inst *inst)
{
    return inst->opcode == SPV_OP_VARIABLE || inst->opcode == SPV_OP_UNTYPED_VARIABLE_KHR;
}

/* What a variable holds; nothing for an untyped one that does not say. */
static inline const struct inst *data_type_of(const struct checker *checker, const struct inst *variable)
{
    return variable->opcode == SPV_OP_UNTYPED_VARIABLE_KHR ? operand(checker, variable, 1) : variable->type->element;
}

/* Follows access chains and copies back to where a pointer comes from. */
static inline const struct inst *sf_spv_pointer_root(const struct checker *checker, const struct inst *pointer)
{
    (void)checker;
    return pointer->root;
}

/* Constants. The value, zero-extended, of an integer OpConstant or OpConstantNull; false for anything else, such as a
 * specialization constant. */
static inline bool int_value(const struct inst *inst, uint64_t *value)
{
    if (!is_int(inst->type) || inst->type->width > 64 ||
        (inst->opcode != SPV_OP_CONSTANT && inst->opcode != SPV_OP_CONSTANT_NULL))
        return false;
    *value = sf_pair(literal(inst, 1), literal(inst, 0)) & sf_bit_mask(inst->type->width);
    return true;
}

/* False for a runtime array, and for a specialized length. */
static inline bool array_length(const struct checker *checker, const struct inst *type, uint64_t *length)
{
    return type->opcode == SPV_OP_TYPE_ARRAY && int_value(operand(checker, type, 1), length);
}

/* Decorations. NULL when there is none of the kind. */
static inline const struct decoration *find_decoration(const struct decorations *decorations, enum spv_decoration kind)
{
    const struct decoration *decoration = kind >= 64 || decorations->low_kinds >> kind & 1 ? decorations->first : NULL;

    while (decoration && decoration->kind != kind)
        decoration = decoration->next;
    return decoration;
}

static inline bool has_decoration(const struct inst *inst, enum spv_decoration kind)
{
    return kind < 64 ? inst->decorations.low_kinds >> kind & 1 : find_decoration(&inst->decorations, kind) != NULL;
}

/* Entry points, and what they reach through calls. */
uint32_t sf_spv_model_bit(uint32_t execution_model);

/* The models of the entry points that reach an instruction; none outside a function. */
static inline uint32_t models_of(const struct inst *inst)
{
    return inst->function ? inst->function->models : 0;
}

/* The models that reach any use of a global in a function. */
uint32_t sf_spv_models_using(const struct inst *global);

/* Reports `rule` if a model outside `allowed` reaches the instruction. `what` is the subject of the message, and `vuid`
 * may be NULL. True when all is well. */
bool sf_spv_require_models(struct checker *checker, enum rule rule, const struct inst *inst, uint32_t allowed,
                           const char *vuid, const char *what);

/* The instruction that gives the entry point this mode, whose own operands start at 2; or NULL. */
const struct inst *sf_spv_find_mode(const struct entry_point *entry_point, enum spv_execution_mode mode);

/* An entry point that passes `test` and reaches the instruction, or NULL. Each test is run once for each entry point,
 * however often this is asked. */
const struct entry_point *sf_spv_reached_from(struct checker *checker, const struct inst *inst, entry_point_test *test);

/* Where a family remembers an answer about two ids or numbers, 0 at first, so that shared types are walked once. The
 * rule only keeps families apart. The pointer lasts until the next call. */
static inline uint64_t *memo_slot(struct checker *checker, enum rule rule, uint32_t first, uint32_t second)
{
    return sf_map_slot(checker->arena, &checker->memo, sf_mix(sf_pair(first, second)) + rule);
}

/* The rules of value instructions. False for an opcode that has none there, which is then unsupported. */
bool sf_spv_check_value(struct checker *checker, const struct inst *inst);

/* Those of their rules that concern the whole module, such as the built-in variables. It runs last. */
void sf_spv_check_values_in_module(struct checker *checker);

/* Scope operands, wherever they stand. True when all is well. */
bool sf_spv_check_scope(struct checker *checker, const struct inst *inst, uint32_t index);
bool sf_spv_check_memory_scope(struct checker *checker, const struct inst *inst, uint32_t index);
bool sf_spv_check_execution_scope(struct checker *checker, const struct inst *inst, uint32_t index);

/* The memory operands that start at `index`, if there are any, of an instruction that reads or writes through a pointer
 * of type `pointer`. Gives the index after them. */
enum access { READS = 1, WRITES = 2 };
uint32_t sf_spv_check_memory_operands(struct checker *checker, const struct inst *inst, uint32_t index,
                                      const struct inst *pointer, enum access access);

#endif
