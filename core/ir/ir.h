/* The SSA IR: a shader holds functions, whose bodies are trees of blocks, ifs and loops.
 *
 * Every list of nodes starts and ends with a block, and has a block between any two other nodes. Values, registers,
 * variables, blocks and functions are each numbered across the whole shader. Fields marked "linked" are derived:
 * build or edit freely, then call sf_ir_link() before checking or running.
 *
 * A shader that was read from Mesa's NIR has its `nir` fields set; see nir/nir.h. It is checked and edited, never run.
 */
#ifndef SF_IR_IR_H
#define SF_IR_IR_H

#include "core/ir/opcodes.h"

/* Of ifs and loops. Passes recurse over the tree, so whoever makes a program must keep to this. */
enum { SF_IR_MAX_DEPTH = 2048 };

/* A fault in the links between objects, which no arrangement of text could otherwise show. The text form marks it on
 * the object (`!parent`), edits carry it along, and sf_ir_apply_damage() makes it real. */
enum sf_ir_damage {
    SF_IR_DAMAGE_PARENT = 1 << 0,   /* does not point back to what holds it */
    SF_IR_DAMAGE_UNLISTED = 1 << 1, /* a source, register destination or block is missing from the list it belongs in */
    SF_IR_DAMAGE_STALE_USE = 1 << 2,  /* a value or register lists a use that does not exist */
    SF_IR_DAMAGE_STALE_IF = 1 << 3,   /* likewise, a use by an if */
    SF_IR_DAMAGE_STALE_DEF = 1 << 4,  /* a register lists a write that does not exist */
    SF_IR_DAMAGE_STALE_PRED = 1 << 5, /* a block lists a predecessor that does not lead to it */
    SF_IR_DAMAGE_KIND = 1 << 6        /* an instruction, deref step or node is of no known kind */
};

/* Reads a value or a register. The same structure names the register that an instruction writes. */
struct sf_ir_src {
    struct sf_ir_value *ssa;    /* either this */
    struct sf_ir_register *reg; /* or this, at element `offset` plus `indirect` */
    struct sf_ir_src *indirect;
    uint32_t offset;

    uint8_t swizzle[SF_NIR_MAX_COMPONENTS]; /* in an ALU instruction */
    uint8_t swizzle_length;                 /* as NIR prints it, where the operation does not imply that; otherwise 0 */
    uint8_t role;                           /* in a texture instruction */
    uint8_t damage;
    struct sf_ir_node *predecessor; /* in a phi */

    /* Linked. */
    struct sf_ir_instr *parent_instr;
    struct sf_ir_node *parent_if;
    struct sf_ir_src *next_use;
};

/* What a driver's analysis says of the invocations of a subgroup. */
enum sf_ir_divergence { SF_IR_UNMARKED, SF_IR_UNIFORM, SF_IR_DIVERGENT };

struct sf_ir_value {
    uint32_t index;
    uint8_t components, bit_size, damage, divergence;
    struct sf_ir_instr *parent;
    struct sf_ir_src *uses, *if_uses; /* linked */
};

struct sf_ir_register {
    uint32_t index, line;
    uint32_t array_length; /* 0 when it is no array */
    uint8_t components, bit_size, damage;
    bool global;
    bool packed;                             /* its elements lie end to end, so an access may run past `components` */
    struct sf_ir_src *uses, *if_uses, *defs; /* linked */
};

/* A variable has exactly one. */
enum sf_ir_mode {
    SF_IR_MODE_INPUT = 1 << 0,
    SF_IR_MODE_OUTPUT = 1 << 1,
    SF_IR_MODE_UNIFORM = 1 << 2, /* images and samplers */
    SF_IR_MODE_STORAGE = 1 << 3, /* describes a buffer, which is written by offset and never through the variable */
    SF_IR_MODE_SYSTEM = 1 << 4,  /* a built-in input */
    SF_IR_MODE_SHARED = 1 << 5,
    SF_IR_MODE_PRIVATE = 1 << 6,
    SF_IR_MODE_LOCAL = 1 << 7,
    SF_IR_MODE_PARAM = 1 << 8 /* another name for what the caller passed, as a pointer is */
};

enum { SF_IR_MODE_COUNT = 9, SF_IR_UNSET = -1 };

/* Where a member of an interface block lies. Each number may be SF_IR_UNSET. */
struct sf_ir_member_place {
    int32_t location, component, builtin;
};

/* What the interpreter must know of a variable beyond its text form. */
enum sf_ir_trait {
    SF_IR_FLAT = 1 << 0,         /* an input that is the same over a primitive */
    SF_IR_PER_VERTEX = 1 << 1,   /* a fragment's input that is an array over its primitive's vertices */
    SF_IR_SECOND_COLOR = 1 << 2, /* an output with Index 1 */
    SF_IR_PAYLOAD = 1 << 3,      /* shared memory that a task hands to its meshes */
    SF_IR_COHERENT_IMAGE = 1 << 4,
    SF_IR_ALIASED = 1 << 5
};

/* Its contents start undefined. */
struct sf_ir_variable {
    uint32_t index, line;
    const char *name; /* or NULL */
    const struct sf_ir_type *type;
    uint32_t mode;
    /* Each may be SF_IR_UNSET. A parameter's location is its position. `builtin` and `format` are SPIR-V's. */
    int32_t location, component, set, binding, builtin, format;
    uint8_t traits;
    const struct sf_ir_member_place *members; /* of a block, or of an array of them; or NULL */
    bool compact;                             /* an array of scalars packed into vector slots, as clip distances are */
    bool patch;
    const struct sf_nir_variable *nir;
};

enum sf_ir_step_kind {
    SF_IR_STEP_ELEMENT, /* of an array, a matrix or a vector: `index` plus `indirect` */
    SF_IR_STEP_MEMBER,
    SF_IR_STEP_KIND_COUNT
};

struct sf_ir_step {
    uint8_t kind, damage;
    uint32_t index;
    struct sf_ir_src *indirect;    /* or NULL; one component of any bit size */
    const struct sf_ir_type *type; /* of what the step reaches */
};

/* A variable, or a part of one. */
struct sf_ir_deref {
    struct sf_ir_variable *variable;
    const struct sf_ir_type *root_type; /* the variable's */
    struct sf_ir_step *steps;
    uint32_t step_count;
    uint8_t damage;
    struct sf_ir_instr *parent; /* linked */
};

enum sf_ir_instr_kind {
    SF_IR_ALU,
    SF_IR_INTRINSIC,
    SF_IR_TEX,
    SF_IR_CALL,
    SF_IR_CONST,
    SF_IR_UNDEF,
    SF_IR_PHI,
    SF_IR_JUMP,
    SF_IR_DEREF, /* in NIR, where each step of a deref defines a value */
    SF_IR_INSTR_KIND_COUNT
};

enum sf_ir_jump {
    SF_IR_BREAK,
    SF_IR_CONTINUE,
    SF_IR_RETURN,
    SF_IR_JUMP_COUNT,
    SF_IR_GOTO = SF_IR_JUMP_COUNT /* in NIR; with a condition, it has two targets */
};

enum sf_ir_alu_flag {
    SF_IR_SATURATE = 1 << 0,         /* clamps a float result to [0, 1] */
    SF_IR_EXACT = 1 << 1,            /* may not be fused or rearranged (NoContraction) */
    SF_IR_RELAXED = 1 << 2,          /* 32-bit operands and results may be cut to 16 bits (RelaxedPrecision) */
    SF_IR_NO_SIGNED_WRAP = 1 << 3,   /* overflow is undefined */
    SF_IR_NO_UNSIGNED_WRAP = 1 << 4, /* likewise */
    SF_IR_FAST_MATH = 1 << 5,        /* ignores the shader's preservation of zeros, infinities and NaNs */
    SF_IR_FUSED = 1 << 6             /* an ffma that rounds once */
};

enum sf_ir_dest_kind { SF_IR_DEST_NONE, SF_IR_DEST_SSA, SF_IR_DEST_REGISTER };

struct sf_ir_instr {
    uint8_t kind, dest_kind, damage;
    uint8_t flags;       /* of an ALU instruction */
    uint16_t write_mask; /* likewise */
    uint8_t components;  /* of an intrinsic */
    uint16_t op;         /* an sf_ir_op, sf_ir_intrinsic, sf_ir_tex_op or sf_ir_jump */
    uint32_t line;       /* in the text that it was read from, or 0 */

    struct sf_ir_node *block;
    struct sf_ir_instr *previous, *next;

    struct sf_ir_value value;   /* SF_IR_DEST_SSA */
    struct sf_ir_src *dest_reg; /* SF_IR_DEST_REGISTER */

    uint32_t src_count, deref_count;
    struct sf_ir_src *srcs;
    /* An intrinsic's variables; a texture and perhaps a sampler; a call's arguments and then perhaps its result. */
    struct sf_ir_deref *derefs;
    struct sf_nir_instr *nir;

    union {
        uint64_t constant[SF_IR_MAX_COMPONENTS]; /* zero-extended */
        uint32_t indices[SF_IR_INDEX_COUNT];
        struct {
            struct sf_ir_function *callee;
            bool has_result;
        };
    };
};

enum sf_ir_node_kind { SF_IR_BLOCK, SF_IR_IF, SF_IR_LOOP, SF_IR_NODE_KIND_COUNT };

struct sf_ir_list {
    struct sf_ir_node *first, *last;
    struct sf_ir_node *owner; /* NULL at the top of a body */
};

struct sf_ir_node {
    uint8_t kind, damage;
    uint32_t line;
    struct sf_ir_list *list; /* that holds it */
    struct sf_ir_node *previous, *next;

    /* A block. */
    uint32_t index;
    struct sf_ir_instr *first, *last;
    struct sf_ir_node *successors[2];         /* linked */
    SF_VEC(struct sf_ir_node *) predecessors; /* linked */
    struct sf_ir_node **stated_successors;    /* damage: two to put in place of the true ones, or NULL */

    /* An if has a condition, a then list and an else list. A loop has the first list, and repeats until a jump. In NIR
     * it may have the second too, its continue construct, which runs between one round and the next. */
    struct sf_ir_src condition;
    struct sf_ir_list lists[2];
    struct sf_nir_node *nir;
};

typedef SF_VEC(struct sf_ir_variable *) sf_ir_variable_vec;
typedef SF_VEC(struct sf_ir_register *) sf_ir_register_vec;

struct sf_ir_body {
    struct sf_ir_function *function;
    sf_ir_variable_vec params, locals;
    struct sf_ir_variable *result; /* what the function stores its result in; NULL for void */
    sf_ir_register_vec registers;
    struct sf_ir_list nodes;
    struct sf_ir_node *end_block; /* empty, and in no list; every return leads to it */
    uint8_t damage;
};

struct sf_ir_function {
    uint32_t index, line;
    const char *name; /* or NULL */
    SF_VEC(const struct sf_ir_type *) param_types;
    const struct sf_ir_type *return_type;
    struct sf_ir_body *body; /* NULL for a declaration */
    struct sf_nir_function *nir;
};

/* As SPIR-V's Execution Model, up to compute. */
enum sf_ir_stage {
    SF_IR_VERTEX,
    SF_IR_TESS_CONTROL,
    SF_IR_TESS_EVALUATION,
    SF_IR_GEOMETRY,
    SF_IR_FRAGMENT,
    SF_IR_COMPUTE,
    SF_IR_TASK,
    SF_IR_MESH,
    SF_IR_STAGE_COUNT
};

static inline bool sf_ir_has_workgroups(enum sf_ir_stage stage)
{
    return stage >= SF_IR_COMPUTE;
}

/* The execution modes that matter to the interpreter. They have no text form. */
struct sf_ir_modes {
    uint32_t invocations, output_vertices;
    bool reconverges_maximally, subgroups_reconverge;
    bool has_vulkan_memory_model; /* so an access without SF_IR_COHERENT may still be made so by a barrier */
};

/* For each control, the bit sizes that it applies to, or-ed together. */
struct sf_ir_float_controls {
    uint8_t preserve_denormals, flush_denormals;
    uint8_t preserve_specials; /* signed zeros, infinities and NaNs */
    uint8_t round_to_even, round_to_zero;
};

struct sf_ir_shader {
    struct sf_arena *arena;
    enum sf_ir_stage stage;
    uint32_t workgroup_size[3];
    struct sf_ir_float_controls float_controls;
    struct sf_ir_modes modes;

    struct sf_ir_types types;
    sf_ir_variable_vec variables;
    sf_ir_register_vec registers;
    SF_VEC(struct sf_ir_function *) functions;
    struct sf_ir_function *entry; /* or NULL */
    struct sf_nir_shader *nir;

    /* The next free numbers. */
    uint32_t value_limit, register_limit, variable_limit, block_limit, function_limit;
};

struct sf_ir_shader *sf_ir_shader_create(struct sf_arena *arena, enum sf_ir_stage stage);

/* With a body of one empty block, and a result variable unless `return_type` is NULL. */
struct sf_ir_function *sf_ir_function_create(struct sf_ir_shader *shader, const char *name,
                                             const struct sf_ir_type *return_type);
struct sf_ir_variable *sf_ir_param_create(struct sf_ir_shader *shader, struct sf_ir_function *function,
                                          const struct sf_ir_type *type);

/* Declared in `body`, or in the shader when that is NULL. */
struct sf_ir_variable *sf_ir_variable_create(struct sf_ir_shader *shader, struct sf_ir_body *body, enum sf_ir_mode mode,
                                             const struct sf_ir_type *type);
struct sf_ir_register *sf_ir_register_create(struct sf_ir_shader *shader, struct sf_ir_body *body, unsigned components,
                                             unsigned bit_size);

/* These are in no list yet. An if or a loop starts with empty lists, and sources with the identity swizzle. */
struct sf_ir_variable *sf_ir_variable_new(struct sf_ir_shader *shader, enum sf_ir_mode mode,
                                          const struct sf_ir_type *type);
struct sf_ir_node *sf_ir_node_new(struct sf_ir_shader *shader, enum sf_ir_node_kind kind);
struct sf_ir_instr *sf_ir_instr_new(struct sf_ir_shader *shader, enum sf_ir_instr_kind kind, unsigned op,
                                    uint32_t src_count, uint32_t deref_count);

/* Makes the instruction define a new value. An ALU instruction then writes all of it. */
struct sf_ir_value *sf_ir_define(struct sf_ir_shader *shader, struct sf_ir_instr *instr, unsigned components,
                                 unsigned bit_size);

/* `before` NULL appends. */
void sf_ir_instr_insert(struct sf_ir_node *block, struct sf_ir_instr *before, struct sf_ir_instr *instr);
void sf_ir_instr_remove(struct sf_ir_instr *instr);
void sf_ir_node_insert(struct sf_ir_list *list, struct sf_ir_node *before, struct sf_ir_node *node);
void sf_ir_node_remove(struct sf_ir_node *node);

/* The next node of the body in the order of the text, or NULL. The second form does not go inside `node`. */
struct sf_ir_node *sf_ir_next_node(const struct sf_ir_node *node);
struct sf_ir_node *sf_ir_node_after(const struct sf_ir_node *node);

/* NOLINTBEGIN(bugprone-macro-parentheses): declared names cannot be parenthesised */
#define sf_ir_for_nodes(node, body) \
    for (struct sf_ir_node *node = (body)->nodes.first; node; node = sf_ir_next_node(node))
#define sf_ir_for_instrs(instr, block) for (struct sf_ir_instr *instr = (block)->first; instr; instr = instr->next)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The innermost loop around a node, or NULL. */
struct sf_ir_node *sf_ir_enclosing_loop(const struct sf_ir_node *node);

/* Where a continue, or the end of the loop's body, leads. */
static inline struct sf_ir_node *sf_ir_continue_target(const struct sf_ir_node *loop)
{
    return loop->lists[1].first ? loop->lists[1].first : loop->lists[0].first;
}

/* Where control goes from a block, by the tree alone. Either may be NULL. */
void sf_ir_find_successors(const struct sf_ir_body *body, const struct sf_ir_node *block,
                           struct sf_ir_node *successors[2]);

/* Calls `visit` on all that an instruction reads: sources, and the indirects of sources, derefs and the destination. */
void sf_ir_visit_srcs(struct sf_ir_instr *instr, void (*visit)(struct sf_ir_src *src, void *context), void *context);

/* Rebuilds every linked field. */
void sf_ir_link(struct sf_ir_shader *shader);

/* After linking, corrupts what is marked as damaged. The shader is then fit only for checking. */
void sf_ir_apply_damage(struct sf_ir_shader *shader);

static inline struct sf_ir_src sf_ir_ssa_src(struct sf_ir_value *value)
{
    return (struct sf_ir_src){.ssa = value, .swizzle = {0, 1, 2, 3}};
}

static inline struct sf_ir_src sf_ir_reg_src(struct sf_ir_register *reg)
{
    return (struct sf_ir_src){.reg = reg, .swizzle = {0, 1, 2, 3}};
}

/* These four give 0 where there is no operand. */
static inline unsigned sf_ir_src_components(const struct sf_ir_src *src)
{
    return src->ssa ? src->ssa->components : src->reg ? src->reg->components : 0;
}

static inline unsigned sf_ir_src_bit_size(const struct sf_ir_src *src)
{
    return src->ssa ? src->ssa->bit_size : src->reg ? src->reg->bit_size : 0;
}

static inline unsigned sf_ir_dest_components(const struct sf_ir_instr *instr)
{
    return instr->dest_kind == SF_IR_DEST_REGISTER ? sf_ir_src_components(instr->dest_reg) : instr->value.components;
}

static inline unsigned sf_ir_dest_bit_size(const struct sf_ir_instr *instr)
{
    return instr->dest_kind == SF_IR_DEST_REGISTER ? sf_ir_src_bit_size(instr->dest_reg) : instr->value.bit_size;
}

/* How many components an access may touch, which for a packed register is more than it has. */
static inline unsigned sf_ir_src_reach(const struct sf_ir_src *src)
{
    return !src->ssa && src->reg && src->reg->packed ? SF_IR_MAX_COMPONENTS : sf_ir_src_components(src);
}

static inline unsigned sf_ir_dest_reach(const struct sf_ir_instr *instr)
{
    return instr->dest_kind == SF_IR_DEST_REGISTER ? sf_ir_src_reach(instr->dest_reg) : instr->value.components;
}

static inline const struct sf_ir_type *sf_ir_deref_type(const struct sf_ir_deref *deref)
{
    return deref->step_count ? deref->steps[deref->step_count - 1].type : deref->root_type;
}

static inline bool sf_ir_ends_in_jump(const struct sf_ir_node *block)
{
    return block->last && block->last->kind == SF_IR_JUMP;
}

/* A bit for each position of an ALU source's swizzle that the instruction reads. */
static inline unsigned sf_ir_alu_read_mask(const struct sf_ir_instr *instr)
{
    unsigned fixed = sf_ir_ops[instr->op].source_components;

    return fixed ? (1u << fixed) - 1 : instr->write_mask & 0xfu;
}

#endif
