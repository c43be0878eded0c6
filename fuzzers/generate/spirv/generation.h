/* The state of one SPIR-V program while it is generated. Each file's own header says what it offers the others.
 *
 * Values are made top-down: a statement asks for a value of some type, and a producer makes one from values that it
 * asks for in turn. So nearly all code feeds the output. Control flow is structured and emitted in order.
 * A producer that cannot make the value gives 0, and a statement that cannot apply gives false, having written nothing.
 *
 * Anything here that takes the generation may make choices or take ids. Call at most one such function in a list of
 * arguments or operands (see core/base/choices.h). Looking up a `struct type` is exempt: it is declared on first use.
 */
#ifndef SF_GENERATE_SPIRV_GENERATION_H
#define SF_GENERATE_SPIRV_GENERATION_H

#include "core/spirv/declare.h"
#include "core/spirv/signatures.h"
#include "fuzzers/generate/generator.h"
#include "fuzzers/generate/spirv/policy.h"

enum feature {
#define FEATURE(constant, ...) WITH_##constant,
#include "fuzzers/generate/spirv/features.def"
#undef FEATURE
    FEATURE_COUNT,
    WITH_ALWAYS = FEATURE_COUNT
};

#define ALSO(name) SF_FEATURE(WITH_##name)

/* How far a value can be trusted to be one that Vulkan pins down. Only sure values steer control flow and addresses,
 * so an open value costs the output words that it reaches and no others. */
enum risk {
    RISK_SURE,
    RISK_LIKELY, /* promised for most inputs, as a float sum is */
    RISK_OPEN    /* seldom promised, as a sine or an undefined value is */
};

enum type_kind { TYPE_BOOL, TYPE_INT, TYPE_FLOAT, TYPE_VECTOR, TYPE_MATRIX, TYPE_ARRAY, TYPE_STRUCT };

enum {
    MAX_MEMBERS = 5,  /* of a struct */
    MAX_ELEMENTS = 8, /* of a composite that other code may find in scope */
    MAX_INDICES = 14, /* from a buffer down to a scalar */
    MAX_REGISTERS = 6,
    MAX_NESTING = 4,
    DESCRIPTOR_COUNT = 2, /* in an array of them */

    MAX_ROWS = 40 /* of the tables of producers and statements */
};

struct type;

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
    bool is_non_uniform; /* its descriptor varies */
    bool is_variable;    /* all of one, so that it can be passed to a function */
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
    uint32_t divergence; /* constructs around the cursor that only some invocations may be in */
    struct type *result; /* NULL for void */
    enum risk result_risk;
    uint32_t invocation; /* its index, when there are several */
    bool all_enter;      /* it is only called where every invocation arrives */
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
    const struct stage *stage;
    const struct sf_map *avoided;
    bool is_kernel, has_plain_names;
    bool is_guest;            /* it writes one function of a shader that is there already */
    uint32_t first_binding;   /* that such a shader leaves free */
    uint32_t size, uncounted; /* instructions wanted, and those written or owed that took no id */

    /* The program's habits. */
    struct policy policy;
    enum theme theme;
    uint32_t producer_weights[MAX_ROWS], statement_weights[MAX_ROWS];
    uint32_t expression_depth, favourite_lanes;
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
    uint32_t main, second_entry, invocation_variable, glsl, spec_ids, workgroup_leaves;
    struct stage_variables *stage_variables;
    struct handles *handles;
    struct type *addressed; /* what device addresses point to */
    uint32_t pointers;      /* the block that holds them */
    bool has_killed, has_live_values, output_is_coherent;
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

static inline bool chance(struct generation *gen, struct odds odds)
{
    return sf_chance(gen->choices, gen->policy.percent[odds.row]);
}

/* Between two cases that are alike. */
static inline bool either(struct generation *gen)
{
    return sf_choose(gen->choices, 2);
}

static inline bool sometimes(struct generation *gen, enum feature feature, struct odds odds)
{
    return has(gen, feature) && chance(gen, odds);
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

/* In instructions. */
static inline uint32_t room_left(const struct generation *gen)
{
    return gen->size - SF_MIN(gen->size, gen->module->next_id + gen->uncounted);
}

static inline bool has_room(const struct generation *gen)
{
    return room_left(gen) > 0;
}

/* Whether every invocation reaches the cursor, and as often as the others. */
static inline bool all_arrive(const struct generation *gen)
{
    return gen->frame->all_enter && !gen->frame->divergence && !gen->frame->has_returned;
}

/* Whether the current expression may take the risk; it then counts as taken. */
static inline bool take_risk(struct generation *gen, enum risk risk)
{
    if (risk > gen->expression.tolerance)
        return false;
    gen->expression.risk = SF_MAX(gen->expression.risk, risk);
    return true;
}

#define PICK(gen, array) SF_PICK((gen)->choices, array)
#define EMIT(gen, opcode, type, ...) sf_spvgen_emit(gen, opcode, type, SF_SPV_OPERANDS(__VA_ARGS__))
#define DECLARE(gen, opcode, ...) sf_spvgen_declare(gen, opcode, SF_SPV_OPERANDS(__VA_ARGS__))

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

#endif
