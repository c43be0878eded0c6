/* The validator's state. It first surveys the shader from the top down, trusting no link that points up or across,
 * and then checks each object against the survey. One fault should give one error, so a check is skipped when what it
 * builds on is already known to be broken. */
#ifndef SF_IR_RULES_CHECKER_H
#define SF_IR_RULES_CHECKER_H

#include "core/base/graph.h"
#include "core/ir/nir/nir.h"
#include "core/ir/rules/rules.h"

/* A node, and what its position in the tree implies. */
struct sf_ir_place {
    struct sf_ir_node *node;
    const struct sf_ir_body *body;
    struct sf_ir_node *successors[2];
    enum sf_ir_node_kind kind; /* judged by its contents, where its own is unknown */
    uint32_t previous;         /* the place of the node before it in its list, or SF_NO_NODE */
    uint32_t first_position;   /* of its instructions */
    bool in_loop, in_continue_construct;
};

/* A value, register, variable or function that the shader holds. */
struct sf_ir_declared {
    const struct sf_ir_body *body; /* NULL for what the whole shader shares */
    uint32_t place, position;      /* of a value's definition */
    uint32_t uses, if_uses, defs;
};

struct sf_ir_checker {
    const struct sf_ir_shader *shader;
    struct sf_report *report;
    struct sf_arena *scratch;

    SF_VEC(struct sf_ir_place) places;
    SF_VEC(struct sf_ir_declared) declared;
    struct sf_map by_address; /* a place or a declaration, plus 1 */
    struct sf_map numbers;    /* those that are taken */
    struct sf_map sources;    /* the address of every source, to its sf_ir_access */
    uint32_t instr_count;

    /* Of Mesa's NIR. */
    struct sf_map unknown_names; /* the operations that are reported already */
    bool has_one_bit_values;     /* so its Booleans are not lowered yet */

    /* Over places. A broken tree has no meaningful graph. */
    bool tree_broken;
    struct sf_graph graph;
    struct sf_dominators dominators;

    /* What is being checked. */
    uint32_t place, line, position;
    struct sf_ir_instr *instr;
};

enum sf_ir_access { SF_IR_READ = 1, SF_IR_READ_BY_IF, SF_IR_WRITE };

void sf_ir_breach(struct sf_ir_checker *checker, enum sf_ir_rule rule, const char *format, ...) SF_PRINTF(3, 4);

/* Says that a rule could not be applied, which makes the verdict `unsupported` at best. */
void sf_ir_leave_unchecked(struct sf_ir_checker *checker, enum sf_ir_rule rule, const char *format, ...)
    SF_PRINTF(3, 4);

/* REQUIRE(checker, condition, RULE, format, ...) is the condition's value, and reports when that is false. */
#define REQUIRE(checker, condition, rule, ...) \
    ((condition) || (sf_ir_breach(checker, SF_IR_RULE_##rule, __VA_ARGS__), false))

/* The same as a statement. */
#define CHECK(...) ((void)REQUIRE(__VA_ARGS__))

/* The pointer lasts until the next declaration. */
struct sf_ir_declared *sf_ir_declare(struct sf_ir_checker *checker, const void *object, const struct sf_ir_body *body);

/* NULL for what the shader does not hold. */
struct sf_ir_declared *sf_ir_find_declared(const struct sf_ir_checker *checker, const void *object);

/* SF_NO_NODE for a node that is in no tree. */
uint32_t sf_ir_find_place(const struct sf_ir_checker *checker, const struct sf_ir_node *node);

/* False when an object with this prefix has the number already. */
bool sf_ir_take_number(struct sf_ir_checker *checker, char prefix, uint32_t number);

/* For messages. */
const char *sf_ir_describe_type(struct sf_ir_checker *checker, const struct sf_ir_type *type);
const char *sf_ir_describe_function(struct sf_ir_checker *checker, const struct sf_ir_function *function);

static inline const struct sf_ir_body *sf_ir_current_body(const struct sf_ir_checker *checker)
{
    return checker->places.data[checker->place].body;
}

/* validate.c */
bool sf_ir_check_destination(struct sf_ir_checker *checker, const struct sf_ir_instr *instr, const char *name,
                             bool gives_result);

/* declarations.c */
void sf_ir_check_declarations(struct sf_ir_checker *checker);

/* control_flow.c */
void sf_ir_survey_trees(struct sf_ir_checker *checker);
void sf_ir_check_node(struct sf_ir_checker *checker);
void sf_ir_check_phi(struct sf_ir_checker *checker, const struct sf_ir_instr *phi);
void sf_ir_check_jump(struct sf_ir_checker *checker, const struct sf_ir_instr *jump);

/* operands.c */
void sf_ir_survey_value(struct sf_ir_checker *checker, const struct sf_ir_instr *instr);
void sf_ir_check_src(struct sf_ir_checker *checker, const struct sf_ir_src *src, enum sf_ir_access access);
void sf_ir_check_use_lists(struct sf_ir_checker *checker);

/* Whether a source names something declared, whose shape is sound enough to judge others by. */
bool sf_ir_has_shape(const struct sf_ir_checker *checker, const struct sf_ir_src *src);
bool sf_ir_dest_has_shape(const struct sf_ir_checker *checker, const struct sf_ir_instr *instr);

/* False when the type that it reaches is in doubt. */
bool sf_ir_check_deref(struct sf_ir_checker *checker, const struct sf_ir_deref *deref);

/* alu.c, intrinsics.c and calls.c. The operation exists, and the instruction has the right number of operands. */
void sf_ir_check_alu(struct sf_ir_checker *checker, const struct sf_ir_instr *instr);
void sf_ir_check_intrinsic(struct sf_ir_checker *checker, const struct sf_ir_instr *instr);
void sf_ir_check_tex(struct sf_ir_checker *checker, const struct sf_ir_instr *instr);
void sf_ir_check_call(struct sf_ir_checker *checker, const struct sf_ir_instr *instr);
void sf_ir_check_recursion(struct sf_ir_checker *checker);

/* alu.c. What holds for any ALU operation in NIR, known or not. */
void sf_nir_check_alu_sources(struct sf_ir_checker *checker, const struct sf_ir_instr *instr);

/* nir_instrs.c and nir_intrinsics.c */
void sf_nir_check_instr(struct sf_ir_checker *checker, const struct sf_ir_instr *instr);
void sf_nir_check_intrinsic(struct sf_ir_checker *checker, const struct sf_ir_instr *instr);
bool sf_nir_may_be_same(const struct sf_ir_type *a, const struct sf_ir_type *b);

/* The deref that defines the source; NULL, with an error, when something else does. */
const struct sf_nir_instr *sf_nir_require_deref(struct sf_ir_checker *checker, const struct sf_ir_src *src);

#endif
