/* What the parts of the translator share.
 *
 * Every SPIR-V value carries its type, and is checked against it when it is defined. Scalars and vectors become IR
 * values; aggregates are trees of those, and pointers and images are resolved while translating. Types, values and
 * pointers never change once made. A failure leaves by longjmp, so no function here returns one. */
#ifndef SF_IR_FROM_SPIRV_TRANSLATOR_H
#define SF_IR_FROM_SPIRV_TRANSLATOR_H

#include "core/ir/builder.h"
#include "core/ir/evaluate.h"
#include "core/ir/from_spirv/from_spirv.h"
#include "core/spirv/declare.h"

#define NO_MEMBER UINT32_MAX
#define NO_OFFSET UINT32_MAX

struct decoration {
    const struct decoration *next;
    uint32_t member; /* or NO_MEMBER */
    uint32_t kind, value;
};

/* How the matrices within a struct member lie in a buffer. */
struct matrix_layout {
    uint32_t stride;
    bool row_major;
};

/* What decorations on a variable or a member assert of the memory behind it. */
enum qualifier { NOT_WRITTEN = 1 << 0, NOT_READ = 1 << 1, RESTRICTED = 1 << 2, COHERENT = 1 << 3 };

static inline uint8_t qualifier_for(uint32_t decoration)
{
    static const uint8_t qualifiers[] = {[SPV_DECORATION_NON_WRITABLE] = NOT_WRITTEN,
                                         [SPV_DECORATION_NON_READABLE] = NOT_READ,
                                         [SPV_DECORATION_RESTRICT] = RESTRICTED,
                                         [SPV_DECORATION_COHERENT] = COHERENT,
                                         [SPV_DECORATION_VOLATILE] = COHERENT};

    return decoration < SF_COUNT(qualifiers) ? qualifiers[decoration] : 0;
}

struct member {
    const struct type *type;
    uint32_t offset; /* or NO_OFFSET */
    struct matrix_layout matrix;
    bool relaxed;
    uint8_t qualifiers;
    struct sf_ir_member_place place;
};

struct type {
    uint32_t opcode;
    const struct sf_ir_type *ir; /* NULL for void, functions, and pointers that cannot be held in a value */
    uint32_t length;             /* 1 for a scalar; 0 for a run-time array */
    const struct type *element;  /* also a pointer's pointee, and a function's result */
    struct member *members;      /* also a function's parameters */
    uint32_t storage_class, array_stride, depth;
    uint32_t format; /* of an image */
    bool block, buffer_block, has_patch_member, has_flat_member;
    bool has_relaxed_member; /* at any depth */
};

/* A module-scope variable with an explicit layout. */
struct buffer {
    enum sf_buffer_kind kind;
    uint32_t set, binding;
    const struct type *type;
    uint32_t view; /* see SF_IR_FIRST_VIEW */
};

enum pointer_kind {
    POINTER_VARIABLE,
    POINTER_BUFFER,
    POINTER_TEXEL,
    POINTER_DYNAMIC /* chosen at run time; see variable_pointers.c */
};

struct pointer {
    enum pointer_kind kind;
    const struct type *pointee;
    bool relaxed;
    bool shared;              /* a dynamic pointer into Workgroup memory, whose offset counts scalars */
    struct sf_ir_deref deref; /* a variable, or a texel's image */

    const struct buffer *buffer;
    uint8_t qualifiers;
    uint32_t descriptor_levels;           /* arrays of descriptors that are still to be indexed */
    struct sf_ir_value *target;           /* which variable a dynamic pointer means */
    struct sf_ir_value *element, *offset; /* NULL for 0; a texel's coordinate and sample */
    uint32_t constant_offset;
    struct matrix_layout matrix;
    uint32_t lane_stride; /* in a column of a row-major matrix; otherwise 0 */
    struct sf_ir_value
        *address; /* what the offset counts from in memory that has no descriptor; `buffer` then is NULL */
    bool is_volatile;

    /* Its place in the array that OpPtrAccessChain may move it in: `position` or else `constant_position` among
     * `siblings`. Once it may have moved, `room` has both in its halves instead. */
    struct sf_ir_value *position, *room;
    uint32_t constant_position, siblings;
};

/* An image or a sampler, as the variable that holds it. OpSampledImage pairs two. */
struct handle {
    struct sf_ir_deref object, sampler;
};

enum value_kind {
    VALUE_SSA,
    VALUE_CONSTANT,
    VALUE_ZERO, /* of any type, so that a huge one costs nothing */
    VALUE_UNDEF,
    VALUE_COMPOSITE,
    VALUE_POINTER,
    VALUE_HANDLE
};

struct value {
    enum value_kind kind;
    const struct type *type;
    struct sf_ir_value *ssa;
    const struct sf_ir_body *ssa_body; /* a constant is built once in each function that uses it */
    union {
        const struct sf_ir_vector *constant;
        struct value **elements;
        const struct pointer *pointer;
        const struct handle *handle;
    };
};

/* What is known of one id. */
struct entity {
    const struct decoration *decorations;
    const struct sf_spv_inst *name;
    const struct sf_ir_body *scope; /* of a value; NULL at module scope */
    const struct type *type;        /* that the id declares */
    struct type *forward;           /* the same, if OpTypeForwardPointer announced it */
    struct value *value;
    struct sf_ir_function *function;
    struct sf_ir_register *phi_register; /* a phi has one of these two */
    struct sf_ir_variable *phi_variable;
};

struct translator {
    struct sf_arena *scratch;
    jmp_buf escape;
    struct sf_translate_options options;
    struct sf_translation *result;
    uint64_t budget;

    const struct sf_spv_module *module;
    struct entity *entities;        /* by the mark of the defining instruction */
    const struct sf_spv_inst *inst; /* being translated, or NULL */
    const struct sf_spv_inst *entry_point;
    bool has_shared_pointers; /* that may be chosen at run time */
    uint32_t shared_block_count;

    struct sf_ir_shader *shader;
    SF_VEC(const struct buffer *) buffers;
    struct sf_map descriptor_users;         /* by set and binding: how many storage buffer variables */
    SF_VEC(const struct pointer *) targets; /* the variables that a dynamic pointer can mean */
    SF_VEC(const struct sf_spv_inst *) initialised, called;
    SF_VEC(const struct type *) addressed; /* what integers are turned into pointers to */
    struct sf_map references;              /* the parameters that are pointers */
    struct sf_map function_controls;       /* where they are Pure or Const */

    struct sf_ir_builder builder;
    struct sf_ir_instr *prologue_end; /* the last of the constants that open the function, or NULL */
    struct sf_map integers;           /* those constants, by bit size and value */
};

/* module.c */
_Noreturn void sf_lower_malformed(struct translator *self, const char *format, ...) SF_PRINTF(2, 3);
_Noreturn void sf_lower_unsupported(struct translator *self, const char *format, ...) SF_PRINTF(2, 3);

/* Charges work whose amount the module declares rather than spells out. */
void sf_lower_spend(struct translator *self, uint64_t amount);

struct entity *sf_lower_entity(struct translator *self, uint32_t id);
const struct decoration *sf_lower_decoration(struct translator *self, uint32_t id, uint32_t kind);
const char *sf_lower_name(struct translator *self, uint32_t id);

/* Any instruction of a block but control flow and calls. */
void sf_lower_instruction(struct translator *self, const struct sf_spv_inst *inst);

/* The families of instructions. Each gives false for one that is not its own. */
bool sf_lower_type_declaration(struct translator *self, const struct sf_spv_inst *inst);
bool sf_lower_constant_declaration(struct translator *self, const struct sf_spv_inst *inst);
bool sf_lower_arithmetic(struct translator *self, const struct sf_spv_inst *inst);
bool sf_lower_composite(struct translator *self, const struct sf_spv_inst *inst);
bool sf_lower_matrix(struct translator *self, const struct sf_spv_inst *inst);
bool sf_lower_memory(struct translator *self, const struct sf_spv_inst *inst);
bool sf_lower_pointer_comparison(struct translator *self, const struct sf_spv_inst *inst);
bool sf_lower_image(struct translator *self, const struct sf_spv_inst *inst);
bool sf_lower_intrinsic(struct translator *self, const struct sf_spv_inst *inst);
bool sf_lower_glsl(struct translator *self, const struct sf_spv_inst *inst);

/* types.c */
const struct type *sf_lower_type(struct translator *self, uint32_t id);
const struct type *sf_lower_element_type(struct translator *self, const struct type *type, uint32_t index);

/* The current instruction's result type. The second form insists on a scalar or a vector. */
const struct type *sf_lower_result_type(struct translator *self);
const struct sf_ir_type *sf_lower_result_shape(struct translator *self);

/* Insists that values of the type can be held. */
const struct sf_ir_type *sf_lower_ir_type(struct translator *self, const struct type *type);

/* values.c */
struct value *sf_lower_new_value(struct translator *self, enum value_kind kind, const struct type *type);
struct value *sf_lower_value(struct translator *self, uint32_t id);
struct value *sf_lower_leaf(struct translator *self, const struct type *type, struct sf_ir_value *ssa);
struct value *sf_lower_element(struct translator *self, struct value *composite, uint32_t index);
struct sf_ir_value *sf_lower_ssa(struct translator *self, struct value *value);

/* The bits of a scalar that is known while translating. */
bool sf_lower_constant_bits(const struct value *value, uint64_t *bits);

/* Of the current instruction, by position. */
struct value *sf_lower_operand(struct translator *self, uint32_t index);
struct sf_ir_value *sf_lower_source(struct translator *self, uint32_t index);
uint32_t sf_lower_constant_operand(struct translator *self, uint32_t index);

/* Gives the current instruction its result. */
void sf_lower_define(struct translator *self, struct value *value);
void sf_lower_define_ssa(struct translator *self, struct sf_ir_value *ssa);
void sf_lower_define_pair(struct translator *self, struct sf_ir_value *first, struct sf_ir_value *second);

/* What RelaxedPrecision may make of a value. */
struct value *sf_lower_relax(struct translator *self, struct value *value);

/* emit.c */
void sf_lower_begin_function(struct translator *self, struct sf_ir_function *function);

/* Where to build what the whole function may use. Pass what was built last to sf_lower_extend_prologue(). */
struct sf_ir_builder sf_lower_prologue(struct translator *self);
struct sf_ir_value *sf_lower_extend_prologue(struct translator *self, struct sf_ir_value *last);

struct sf_ir_value *sf_lower_int(struct translator *self, unsigned bit_size, uint64_t bits);
struct sf_ir_value *sf_lower_float(struct translator *self, unsigned bit_size, double number);

/* Checks the sources' shapes against the operation's row. */
struct sf_ir_value *sf_lower_alu(struct translator *self, enum sf_ir_op op,
                                 struct sf_ir_value *const sources[SF_IR_MAX_SOURCES]);
#define ALU(op, ...) sf_lower_alu(self, SF_IR_OP_##op, (struct sf_ir_value *[SF_IR_MAX_SOURCES]){__VA_ARGS__})
#define WORD(bits) sf_lower_int(self, 32, bits)

struct sf_ir_value *sf_lower_channel(struct translator *self, struct sf_ir_value *vector, uint32_t channel);
struct sf_ir_value *sf_lower_dot(struct translator *self, struct sf_ir_value *left, struct sf_ir_value *right);
struct sf_ir_value *sf_lower_resize(struct translator *self, struct sf_ir_value *integer, enum sf_ir_base base,
                                    unsigned bit_size);

/* An index or a count as 32 bits. One that does not fit stays out of range. */
struct sf_ir_value *sf_lower_to_word(struct translator *self, struct sf_ir_value *integer, enum sf_ir_base base);

/* The same value, with no promise about any of its bits. */
struct sf_ir_value *sf_lower_unpromised(struct translator *self, struct sf_ir_value *value);

/* Makes the program's behaviour undefined from here on if the condition holds, or always if that is NULL. */
void sf_lower_undefined_if(struct translator *self, struct sf_ir_value *condition, enum sf_ir_reason reason);

/* Unless the operand with this id is NonUniform, asserts that all invocations have the same index. NULL is none. */
void sf_lower_uniform_unless_marked(struct translator *self, uint32_t id, struct sf_ir_value *index);

/* The same for the indices that lead to an image or a sampler. */
void sf_lower_uniform_handle(struct translator *self, uint32_t id, const struct sf_ir_deref *handle);

/* The sf_ir_alu_flag bits that an id's decorations call for. */
uint8_t sf_lower_alu_flags(struct translator *self, uint32_t id);

/* The same for the steps of a formula. NoContraction and the float controls bind only the basic operations, and a
 * driver need not use those for the steps. */
uint8_t sf_lower_formula_flags(struct translator *self, uint32_t id);

/* composites.c: a matrix, an array or a struct from the instruction's operands. */
void sf_lower_aggregate(struct translator *self, const struct sf_spv_inst *inst);

/* matrices.c: defines the determinant or the inverse of an operand. */
void sf_lower_determinant(struct translator *self, uint32_t operand, bool inverts);

/* memory.c */
const struct pointer *sf_lower_pointer(struct translator *self, struct value *value);
struct value *sf_lower_pointer_value(struct translator *self, const struct type *type, struct pointer pointer);
struct pointer sf_lower_variable_pointer(struct sf_ir_variable *variable, const struct type *pointee);
struct pointer sf_lower_temporary(struct translator *self, const struct type *type);

/* To a member or an element. `indirect`, unless NULL, takes the place of `index`. */
struct pointer sf_lower_step(struct translator *self, const struct pointer *from, uint32_t index,
                             struct sf_ir_value *indirect);
struct sf_ir_value *sf_lower_offset(struct translator *self, const struct pointer *pointer);
struct value *sf_lower_load(struct translator *self, const struct pointer *from);
void sf_lower_store(struct translator *self, const struct pointer *to, struct value *value);

/* The first two sources are filled in from the pointer. */
struct sf_ir_instr *sf_lower_buffer_access(struct translator *self, enum sf_ir_intrinsic intrinsic,
                                           const struct pointer *place, struct sf_ir_value **sources,
                                           unsigned components, unsigned bit_size);

/* variables.c */
void sf_lower_variable(struct translator *self, const struct sf_spv_inst *inst);
void sf_lower_initialise_globals(struct translator *self);

/* variable_pointers.c */
struct sf_ir_value *sf_lower_encode_pointer(struct translator *self, const struct pointer *pointer);
struct pointer sf_lower_decode_pointer(struct translator *self, const struct type *type, struct sf_ir_value *encoded);

/* The pointer, with an offset that is out of range if it has left its array. */
struct pointer sf_lower_settle(struct translator *self, const struct pointer *pointer);
struct sf_ir_value *sf_lower_room(struct translator *self, const struct pointer *pointer);

/* Does something at a pointer that is not dynamic, and gives its result or NULL. */
typedef struct value *sf_lower_access(struct translator *self, const struct pointer *pointer, void *context);

/* Branches over all that a dynamic pointer can mean. `result_type` is NULL when `access` gives nothing. */
struct value *sf_lower_for_targets(struct translator *self, const struct pointer *pointer,
                                   const struct type *result_type, sf_lower_access *access, void *context);

/* functions.c */
struct sf_ir_function *sf_lower_function(struct translator *self, uint32_t id);
void sf_lower_function_body(struct translator *self, const struct sf_spv_inst *function);
void sf_lower_call(struct translator *self, const struct sf_spv_inst *inst);

/* assertions.c */
void sf_lower_check_calls(struct translator *self);

/* loop_controls.c. The first gives the register that the others take, or NULL when the loop asserts nothing. */
struct sf_ir_register *sf_lower_before_loop(struct translator *self, const struct sf_spv_inst *merge);
void sf_lower_in_loop(struct translator *self, const struct sf_spv_inst *merge, struct sf_ir_register *repeats);
void sf_lower_after_loop(struct translator *self, const struct sf_spv_inst *merge, struct sf_ir_register *repeats);

/* control_flow.c */
void sf_lower_blocks(struct translator *self, const struct sf_spv_inst *function, const struct type *return_type);

/* layouts.c */
void sf_lower_layouts(struct translator *self);

/* A scalar, a vector, or a pointer that is held as one. */
static inline bool is_leaf(const struct type *type)
{
    return sf_ir_is_vector(type->ir);
}

static inline bool is_handle(const struct type *type)
{
    return type->ir && (type->ir->kind == SF_IR_TYPE_IMAGE || type->ir->kind == SF_IR_TYPE_SAMPLER);
}

static inline bool is_address(const struct type *type)
{
    return type->opcode == SPV_OP_TYPE_POINTER && type->storage_class == SPV_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER;
}

static inline bool is_array(const struct type *type)
{
    return type->opcode == SPV_OP_TYPE_ARRAY || type->opcode == SPV_OP_TYPE_RUNTIME_ARRAY;
}

static inline bool is_float(const struct type *type)
{
    return is_leaf(type) && type->ir->base == SF_IR_FLOAT;
}

#endif
