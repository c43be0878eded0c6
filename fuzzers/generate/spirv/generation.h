/* The state of one SPIR-V program while it is generated, and what the generator's files offer each other.
 *
 * Values are made top-down: a statement asks for a value of some type, and a producer makes one from values that it
 * asks for in turn. So nearly all code feeds the output. Control flow is structured and emitted in order.
 *
 * Anything here that takes the generation may make choices or take ids. Call at most one such function in a list of
 * arguments or operands (see core/base/choices.h). Looking up a `struct type` is exempt: it is declared on first use.
 */
#ifndef SF_GENERATE_SPIRV_GENERATION_H
#define SF_GENERATE_SPIRV_GENERATION_H

#include "core/spirv/declare.h"
#include "core/spirv/signatures.h"
#include "fuzzers/generate/generator.h"

enum feature {
#define FEATURE(constant, ...) WITH_##constant,
#include "fuzzers/generate/spirv/features.def"
#undef FEATURE
    FEATURE_COUNT,
    WITH_ALWAYS = FEATURE_COUNT
};

/* How far a value can be trusted to be one that Vulkan pins down. Only sure values steer control flow and addresses,
 * so an open value costs the output words that it reaches and no others. */
enum risk {
    RISK_SURE,
    RISK_LIKELY, /* promised for most inputs, as a float sum is */
    RISK_OPEN    /* seldom promised, as a sine or an undefined value is */
};

enum type_kind { TYPE_BOOL, TYPE_INT, TYPE_FLOAT, TYPE_VECTOR, TYPE_MATRIX, TYPE_ARRAY, TYPE_STRUCT };

/* One bit per sort of type, for tables to say where a row applies. */
enum sort {
    SORT_BOOL = 1 << 0,
    SORT_INT = 1 << 1,
    SORT_FLOAT = 1 << 2,
    SORT_BOOL_VECTOR = 1 << 3,
    SORT_INT_VECTOR = 1 << 4,
    SORT_FLOAT_VECTOR = 1 << 5,
    SORT_MATRIX = 1 << 6,
    SORT_AGGREGATE = 1 << 7,
    SORT_BOOLS = SORT_BOOL | SORT_BOOL_VECTOR,
    SORT_INTS = SORT_INT | SORT_INT_VECTOR,
    SORT_FLOATS = SORT_FLOAT | SORT_FLOAT_VECTOR,
    SORT_SCALAR = SORT_BOOL | SORT_INT | SORT_FLOAT,
    SORT_VECTOR = SORT_BOOL_VECTOR | SORT_INT_VECTOR | SORT_FLOAT_VECTOR,
    SORT_COMPOSITE = SORT_VECTOR | SORT_MATRIX | SORT_AGGREGATE,
    SORT_ANY = SORT_SCALAR | SORT_COMPOSITE
};

enum {
    MAX_MEMBERS = 5,  /* of a struct */
    MAX_ELEMENTS = 8, /* of any composite */
    MAX_INDICES = 14, /* from a buffer down to a scalar */
    MAX_REGISTERS = 6,
    MAX_NESTING = 4,
    DESCRIPTOR_COUNT = 2,      /* in an array of them */
    MAX_WORKGROUP_LEAVES = 96, /* per invocation, which keeps within the memory of every device */
    MAX_ROWS = 32              /* of the tables of producers and statements */
};

struct type {
    enum type_kind kind;
    enum sort sort;
    struct type *scalar; /* the component; NULL for an array or a struct */
    uint32_t width, lanes;
    bool is_signed;
    uint32_t count; /* of elements; 0 for a scalar */
    struct type *members[MAX_MEMBERS];
    uint32_t leaves; /* scalars in all */
    bool fits_buffers, has_floats, has_narrow_parts;
    bool has_spec_length;     /* this array itself */
    struct type *duplicate;   /* another declaration with the same members */
    struct type *repeated[5]; /* the vectors of a scalar, or the matrices of a vector */
    struct sf_spv_numeric shape;
    uint32_t id, laid_out_id, length_id; /* 0 until declared */
};

struct value {
    uint32_t id;
    struct type *type;
    enum risk risk;
};

/* Memory that holds a `type`: a pointer, and indices that are not applied yet. */
struct place {
    uint32_t base;
    uint32_t indices[MAX_INDICES], index_count;
    struct type *type;
    uint32_t storage_class;
    enum risk risk; /* the most that may be stored there */
    bool read_only;
    bool is_variable; /* all of one, so that it can be passed to a function */
};

/* As an index, stands for the invocation's, which has another id in each function. */
enum { OWN_INVOCATION = 0 };

typedef SF_VEC(struct place) place_vec;

enum buffer_role { BUFFER_OUTPUT, BUFFER_INPUT, BUFFER_UNIFORM, BUFFER_PUSH, BUFFER_TABLE, BUFFER_COUNT };

/* A block that grows a member at a time, and is declared last. */
struct buffer {
    uint32_t variable, size;
    SF_VEC(struct type *) members;
};

struct edge {
    uint32_t block;
    uint32_t registers[MAX_REGISTERS];
};

/* A block that is yet to come, with the edges into it and what was in scope where it was planned. */
struct join {
    uint32_t label;
    SF_VEC(struct edge) edges;
    struct edge origin;
    uint32_t register_count, value_count, place_count;
};

/* The counter of a loop, as its body sees it. */
struct counter {
    const struct counter *outer;
    uint32_t id;
    struct type *type;
    uint64_t start, step;
    uint32_t trips;
    uint32_t limit;                              /* above every value that it takes; 0 when those are not small */
    uint32_t invariant_test, invariant_selector; /* computed ahead of the loop, or 0 */
};

/* Where the current block may jump. */
struct exits {
    struct join *loop_merge, *loop_continue, *switch_merge;
    bool can_return;
};

/* The function that is being written. */
struct frame {
    struct sf_spv_cursor cursor;
    struct sf_spv_inst *entry_label;
    uint32_t block; /* 0 after a terminator */
    uint32_t nesting, call_depth;
    struct type *result; /* NULL for void */
    enum risk result_risk;
    uint32_t invocation; /* its index, when there are several */
    bool has_returned;

    SF_VEC(struct value) values; /* those that dominate the cursor */
    place_vec places;
    /* Mutable values, which become phis where control flow joins. */
    struct value registers[MAX_REGISTERS];
    uint32_t register_count;
    uint32_t frozen_registers; /* a bit for each that an enclosing loop has no phi for */

    struct exits exits;
    const struct counter *counter;
    uint32_t repeats;         /* the most that the current block runs in one call */
    uint32_t work, work_room; /* iterations and calls in one call: so far, and at most */
};

/* What the leaves of an expression are. Each is a subset of the one before. */
enum leaves { LEAVES_ANY, LEAVES_CONSTANT, LEAVES_SPECIALIZED };

/* The expression that is being written. */
struct expression {
    enum risk tolerance, risk; /* the most allowed, and the most met so far */
    enum leaves leaves;
    uint32_t depth; /* levels left */
    uint32_t group; /* of the producer that asks */
    bool stays_in_block;
};

/* What a program spends most of its size on. */
enum theme { THEME_VALUES, THEME_MEMORY, THEME_FLOW, THEME_NONE };

struct generation {
    struct sf_arena *arena;
    struct sf_choices *choices;
    struct sf_spv_module *module;
    const struct sf_options *options;
    sf_feature_set features;
    const struct sf_map *avoided;
    bool is_kernel, has_plain_names;
    uint32_t size, uncounted; /* instructions wanted, and those written or owed that took no id */

    /* The program's habits. */
    enum theme theme;
    uint32_t producer_weights[MAX_ROWS], statement_weights[MAX_ROWS];
    uint32_t expression_depth, favourite_lanes, constant_share, unroll_share;
    const struct operation *recent_operations[3][4];
    uint64_t recent_integer;
    bool pads_to_16; /* buffers follow the rules of uniform blocks */
    uint32_t invocations;

    struct type *scalars[3][4][2]; /* by kind, width and sign */
    struct type *boolean, *uint;
    SF_VEC(struct type *) numbers, aggregates; /* the program's scalar number types; its arrays and structs */

    struct buffer buffers[BUFFER_COUNT];
    place_vec globals;
    sf_u32_vec interface;
    uint32_t main, invocation_variable, glsl, spec_ids, workgroup_leaves;
    uint32_t handles[3]; /* the variables of the fragment shader's textures and sampler */
    bool in_fragment;
    SF_VEC(const struct function *) functions; /* finished ones, so no call is recursive */

    struct frame *frame;
    struct expression expression;

    const struct fault *pending_fault; /* to plant at the first statement after `fault_from` instructions */
    uint32_t fault_from;
};

static inline bool has(const struct generation *gen, enum feature feature)
{
    return gen->features >> feature & 1;
}

static inline bool chance(struct generation *gen, unsigned percent)
{
    return sf_chance(gen->choices, percent);
}

static inline bool sometimes(struct generation *gen, enum feature feature, unsigned percent)
{
    return has(gen, feature) && chance(gen, percent);
}

static inline uint32_t choose(struct generation *gen, size_t count)
{
    return sf_choose(gen->choices, count);
}

static inline uint32_t between(struct generation *gen, uint32_t low, uint32_t high)
{
    return sf_choose_between(gen->choices, low, high);
}

static inline bool since(const struct generation *gen, unsigned minor_version)
{
    return gen->module->version >= SF_VERSION(1, minor_version);
}

static inline bool has_room(const struct generation *gen)
{
    return gen->module->next_id + gen->uncounted < gen->size;
}

/* Whether the current expression may take the risk; it then counts as taken. */
static inline bool take_risk(struct generation *gen, enum risk risk)
{
    if (risk > gen->expression.tolerance)
        return false;
    gen->expression.risk = SF_MAX(gen->expression.risk, risk);
    return true;
}

static inline struct type *element_of(const struct type *type, uint32_t index)
{
    return type->members[type->kind == TYPE_STRUCT ? index : 0];
}

#define PICK(gen, array) SF_PICK((gen)->choices, array)
#define EMIT(gen, opcode, type, ...) sf_spvgen_emit(gen, opcode, type, SF_SPV_OPERANDS(__VA_ARGS__))
#define DECLARE(gen, opcode, ...) sf_spvgen_declare(gen, opcode, SF_SPV_OPERANDS(__VA_ARGS__))

/* emit.c */

/* At the cursor, or as a specialization constant when the leaves are such. `type` may be NULL. */
uint32_t sf_spvgen_emit(struct generation *gen, uint32_t opcode, struct type *type, const uint32_t *operands,
                        uint32_t count);
uint32_t sf_spvgen_emit_glsl(struct generation *gen, uint32_t number, uint32_t type_id, const uint32_t *operands,
                             uint32_t count);

/* An instruction with no type, in the section where it belongs. */
uint32_t sf_spvgen_declare(struct generation *gen, uint32_t opcode, const uint32_t *operands, uint32_t count);
uint32_t sf_spvgen_declare_text(struct generation *gen, uint32_t opcode, const uint32_t *operands, uint32_t count,
                                const char *text);

/* A weight as one program sees it, so that programs differ in what they dwell on. */
uint32_t sf_spvgen_skew(struct generation *gen, enum feature feature, uint32_t weight);

/* forms.c */

bool sf_spvgen_avoids(const struct generation *gen, bool is_glsl, uint32_t number, const struct type *result);
void sf_spvgen_list_forms(struct sf_arena *arena, struct sf_bytes binary, sf_u32_vec *forms);
const char *sf_spvgen_name_form(struct sf_arena *arena, uint32_t form);

/* types.c */

void sf_spvgen_choose_types(struct generation *gen);
struct type *sf_spvgen_scalar(struct generation *gen, enum type_kind kind, uint32_t width, bool is_signed);

/* A vector of a scalar or a matrix of a vector; the element itself for a count of 1. */
struct type *sf_spvgen_repeat(struct generation *gen, struct type *element, uint32_t count);
struct type *sf_spvgen_array(struct generation *gen, struct type *element, uint32_t count);
struct type *sf_spvgen_struct(struct generation *gen, struct type *const *members, uint32_t count);
struct type *sf_spvgen_any_type(struct generation *gen);
struct type *sf_spvgen_any_integer(struct generation *gen);
uint32_t sf_spvgen_type_id(struct generation *gen, struct type *type);

/* Whether `part` is `whole` or lies somewhere in it. */
bool sf_spvgen_contains(const struct type *whole, const struct type *part);

/* An element of `whole` that contains `part`; any element when `part` is NULL. */
uint32_t sf_spvgen_step_towards(struct generation *gen, const struct type *whole, const struct type *part);

/* constants.c */

uint32_t sf_spvgen_literal(struct generation *gen, struct type *type, uint64_t bits);
uint32_t sf_spvgen_constant(struct generation *gen, struct type *type);
uint32_t sf_spvgen_constant_between(struct generation *gen, struct type *type, uint64_t low, uint64_t high);
uint32_t sf_spvgen_spec_constant(struct generation *gen, struct type *scalar, uint64_t bits);
uint32_t sf_spvgen_undef(struct generation *gen, struct type *type);

/* values.c */

void sf_spvgen_weigh_producers(struct generation *gen);

/* An operand of the current expression. */
uint32_t sf_spvgen_value(struct generation *gen, struct type *type);

/* One that takes no further operations. */
uint32_t sf_spvgen_leaf(struct generation *gen, struct type *type);

/* An operand that takes less risk than the expression around it. */
uint32_t sf_spvgen_value_within(struct generation *gen, struct type *type, enum risk tolerance);

/* A sure integer whose lanes lie from `low` to `high`, as unsigned numbers. */
uint32_t sf_spvgen_value_between(struct generation *gen, struct type *type, uint64_t low, uint64_t high);
uint32_t sf_spvgen_condition(struct generation *gen);
void sf_spvgen_remember(struct generation *gen, struct value value);

/* Producers make a value of the type, or give 0, having written nothing, when they cannot. */

/* operations.c */
uint32_t sf_spvgen_operation(struct generation *gen, struct type *type);
uint32_t sf_spvgen_algebra(struct generation *gen, struct type *type);

/* A new value that depends on the old one, as in `x += y`. */
uint32_t sf_spvgen_update(struct generation *gen, struct type *type, uint32_t old);

/* idioms.c */
uint32_t sf_spvgen_select(struct generation *gen, struct type *type);
uint32_t sf_spvgen_round_trip(struct generation *gen, struct type *type);
uint32_t sf_spvgen_paired_result(struct generation *gen, struct type *type);
uint32_t sf_spvgen_integer_dot(struct generation *gen, struct type *type);
uint32_t sf_spvgen_counter_test(struct generation *gen, struct type *type);

/* composites.c */
uint32_t sf_spvgen_construct(struct generation *gen, struct type *type);
uint32_t sf_spvgen_rebuild(struct generation *gen, struct type *type);
uint32_t sf_spvgen_extract(struct generation *gen, struct type *type);
uint32_t sf_spvgen_insert(struct generation *gen, struct type *type);
uint32_t sf_spvgen_fill(struct generation *gen, struct type *type);
uint32_t sf_spvgen_shuffle(struct generation *gen, struct type *type);
uint32_t sf_spvgen_dynamic_lane(struct generation *gen, struct type *type);
uint32_t sf_spvgen_copy(struct generation *gen, struct type *type);

/* A composite from all of its elements. */
uint32_t sf_spvgen_assemble(struct generation *gen, struct type *type, const uint32_t *elements);

/* memory.c */

uint32_t sf_spvgen_index(struct generation *gen, uint32_t count);
struct place sf_spvgen_element_place(struct generation *gen, struct place place, uint32_t index_id,
                                     struct type *element);
uint32_t sf_spvgen_pointer(struct generation *gen, struct place place);
uint32_t sf_spvgen_load(struct generation *gen, struct place place);

/* Reads something of type `part` from a place that contains it. */
uint32_t sf_spvgen_load_part(struct generation *gen, struct place place, struct type *part);
void sf_spvgen_store(struct generation *gen, struct place place, uint32_t value);

/* With no contents unless `initializer` is given, and not yet in scope. */
struct place sf_spvgen_bare_variable(struct generation *gen, struct type *type, uint32_t storage_class,
                                     uint32_t initializer);

/* Filled, and in scope. */
struct place sf_spvgen_variable(struct generation *gen, struct type *type, uint32_t storage_class, enum risk risk);

/* The risk that suits a new variable, register or function of the type. */
enum risk sf_spvgen_choose_risk(struct generation *gen, const struct type *type);

uint32_t sf_spvgen_read_variable(struct generation *gen, struct type *type);
bool sf_spvgen_add_variable(struct generation *gen);
bool sf_spvgen_choose_pointer(struct generation *gen);
bool sf_spvgen_local_copy(struct generation *gen);
bool sf_spvgen_write_variable(struct generation *gen);
bool sf_spvgen_copy_variable(struct generation *gen);
bool sf_spvgen_observe_variable(struct generation *gen);
void sf_spvgen_observe_place(struct generation *gen, struct place place);

/* buffers.c */

uint32_t sf_spvgen_buffer_class(const struct generation *gen, enum buffer_role role);
bool sf_spvgen_is_laid_out(uint32_t storage_class);

/* The declaration with offsets and strides, for arrays and structs in buffers. */
uint32_t sf_spvgen_laid_out_id(struct generation *gen, struct type *type);

/* A new member of the output, for a type that fits buffers. */
struct place sf_spvgen_output_place(struct generation *gen, struct type *type);
uint32_t sf_spvgen_input(struct generation *gen, struct type *type);

/* An unsigned word that a compiler can tell is the same for all invocations. */
uint32_t sf_spvgen_uniform_input(struct generation *gen);

/* 0 or 1. It is dynamically uniform, and a constant unless the capability for other indices can be declared. */
uint32_t sf_spvgen_descriptor_index(struct generation *gen, uint32_t capability);
uint32_t sf_spvgen_table_entry(struct generation *gen, struct type *type);

/* Makes the value, or some parts of it, reach output words of their own. */
void sf_spvgen_observe(struct generation *gen, uint32_t value, struct type *type);
void sf_spvgen_declare_buffers(struct generation *gen);

/* synchronisation.c */
bool sf_spvgen_atomic(struct generation *gen);
bool sf_spvgen_barrier(struct generation *gen);

/* flow.c */

void sf_spvgen_start_block(struct generation *gen, uint32_t label);
struct join sf_spvgen_plan_join(struct generation *gen);
void sf_spvgen_add_edge(struct generation *gen, struct join *join);
void sf_spvgen_jump(struct generation *gen, struct join *join);
void sf_spvgen_fork(struct generation *gen, uint32_t condition, struct join *if_true, struct join *if_false);
void sf_spvgen_enter(struct generation *gen, struct join *join);

/* Like sf_spvgen_enter(), but a merge block with no way in may be closed at once. */
void sf_spvgen_enter_merge(struct generation *gen, struct join *merge);
void sf_spvgen_return(struct generation *gen);

/* Ends the block with a break, continue or return, if there is one to take. */
bool sf_spvgen_leave(struct generation *gen);

uint32_t sf_spvgen_diamond(struct generation *gen, struct type *type);
bool sf_spvgen_if(struct generation *gen);
bool sf_spvgen_switch(struct generation *gen);
bool sf_spvgen_conditional_exit(struct generation *gen);
bool sf_spvgen_split_block(struct generation *gen);
bool sf_spvgen_dead_code(struct generation *gen);

/* loops.c */
bool sf_spvgen_loop(struct generation *gen);
bool sf_spvgen_array_loops(struct generation *gen);

/* statements.c */

void sf_spvgen_weigh_statements(struct generation *gen);

void sf_spvgen_statement(struct generation *gen);

/* Observes the registers and variables from those positions on, before they go out of scope. */
void sf_spvgen_observe_scope(struct generation *gen, uint32_t first_register, uint32_t first_place);

/* Up to `count` statements as one scope. They may end the current block. */
void sf_spvgen_statements(struct generation *gen, uint32_t count);
bool sf_spvgen_add_register(struct generation *gen);
bool sf_spvgen_write_register(struct generation *gen);
bool sf_spvgen_observe_value(struct generation *gen);

/* functions.c */

uint32_t sf_spvgen_call(struct generation *gen, struct type *type);
bool sf_spvgen_call_statement(struct generation *gen);

/* Opens the entry point's function in `frame`, and later closes it and declares the entry point. */
void sf_spvgen_begin_main(struct generation *gen, struct frame *frame);
void sf_spvgen_end_main(struct generation *gen);

/* fragment.c */
void sf_spvgen_fragment_body(struct generation *gen);
uint32_t sf_spvgen_fragment_value(struct generation *gen, struct type *type);

/* annotations.c */
void sf_spvgen_annotate(struct generation *gen);

/* debug_info.c */
void sf_spvgen_add_debug_info(struct generation *gen);

#endif
