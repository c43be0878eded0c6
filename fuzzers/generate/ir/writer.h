/* Writes random, valid IR at a cursor. The generator fills whole shaders with it, and the mutator and the fault
 * planter use it in the middle of existing ones.
 *
 * The pool holds values that dominate the cursor. Buffers are a storage buffer at binding 0, a uniform buffer at
 * binding 1 and push constants, each of SF_IR_GENERATED_BUFFER_SIZE bytes. */
#ifndef SF_GENERATE_IR_WRITER_H
#define SF_GENERATE_IR_WRITER_H

#include "core/base/choices.h"
#include "core/ir/builder.h"
#include "core/ir/edit.h"
#include "core/ir/rules/rules.h"

enum { SF_IR_GENERATED_BUFFER_SIZE = 256 };

/* In the order of the generator's feature names. */
enum sf_ir_feature {
    SF_IR_WITH_8_BIT = 1 << 0,
    SF_IR_WITH_16_BIT = 1 << 1,
    SF_IR_WITH_64_BIT = 1 << 2,
    SF_IR_WITH_FLOATS = 1 << 3,
    SF_IR_WITH_REGISTERS = 1 << 4,
    SF_IR_WITH_VARIABLES = 1 << 5,
    SF_IR_WITH_IFS = 1 << 6,
    SF_IR_WITH_LOOPS = 1 << 7,
    SF_IR_WITH_CALLS = 1 << 8,
    SF_IR_WITH_IMAGES = 1 << 9,
    SF_IR_WITH_ATOMICS = 1 << 10,
    SF_IR_WITH_SPECIAL_INTRINSICS = 1 << 11,
    SF_IR_WITH_UNDEF = 1 << 12,
    SF_IR_WITH_GRAPHICS = 1 << 13,
    SF_IR_WITH_ALL = (1 << 14) - 1
};

/* The blocks that jump out of, or back in, the innermost loop that the writer opened. */
struct sf_ir_loop_jumps {
    sf_ir_node_vec breaks, continues;
};

struct sf_ir_writer {
    struct sf_ir_builder builder;
    struct sf_ir_shader *shader;
    struct sf_choices *choices;
    uint32_t features;
    SF_VEC(struct sf_ir_value *) pool;
    uint32_t callable;   /* how many of the shader's first functions may be called */
    uint32_t statements; /* written so far, that define no value */
    unsigned depth;
    struct sf_ir_loop_jumps *loop;
};

/* Roughly how many instructions the shader has. */
static inline uint32_t sf_ir_written(const struct sf_ir_writer *writer)
{
    return writer->shader->value_limit + writer->statements;
}

/* A writer at a random place in a valid shader. False when the shader has no body. */
bool sf_ir_writer_anywhere(struct sf_ir_writer *writer, struct sf_ir_shader *shader, struct sf_choices *choices);

/* Puts the cursor before `instr`, or at the end of `block`, and refills the pool. */
void sf_ir_writer_move(struct sf_ir_writer *writer, struct sf_ir_node *block, struct sf_ir_instr *instr);

/* operands.c */
unsigned sf_ir_choose_size(struct sf_ir_writer *writer, bool is_float);
unsigned sf_ir_choose_components(struct sf_ir_writer *writer);
const struct sf_ir_type *sf_ir_choose_type(struct sf_ir_writer *writer, unsigned depth);
struct sf_ir_value *sf_ir_keep(struct sf_ir_writer *writer, struct sf_ir_value *value);
struct sf_ir_value *sf_ir_write_const(struct sf_ir_writer *writer, unsigned components, unsigned bit_size,
                                      bool is_float);

/* From the pool, or NULL. 0 components takes any number. */
struct sf_ir_value *sf_ir_find_value(struct sf_ir_writer *writer, unsigned components, unsigned bit_size);

/* From the pool, or made for the purpose. */
struct sf_ir_value *sf_ir_some_value(struct sf_ir_writer *writer, unsigned components, unsigned bit_size);
struct sf_ir_value *sf_ir_some_condition(struct sf_ir_writer *writer);
struct sf_ir_value *sf_ir_some_index(struct sf_ir_writer *writer, uint32_t length);

/* An element of a register in reach. False when none has the size. */
bool sf_ir_find_register(struct sf_ir_writer *writer, unsigned bit_size, struct sf_ir_src *src);

/* A variable in reach with one of the modes, or NULL. */
struct sf_ir_variable *sf_ir_find_variable(struct sf_ir_writer *writer, uint32_t modes);

/* Steps inward, to a scalar or a vector if there is one. */
struct sf_ir_deref sf_ir_descend(struct sf_ir_writer *writer, struct sf_ir_deref deref);

/* A new local variable that holds something. */
struct sf_ir_variable *sf_ir_write_local(struct sf_ir_writer *writer, const struct sf_ir_type *type);
void sf_ir_initialise(struct sf_ir_writer *writer, struct sf_ir_deref deref);

/* instructions.c. The first three do not add their results to the pool. */
struct sf_ir_instr *sf_ir_write_alu(struct sf_ir_writer *writer, enum sf_ir_op op);
struct sf_ir_instr *sf_ir_write_intrinsic(struct sf_ir_writer *writer, enum sf_ir_intrinsic intrinsic);
struct sf_ir_instr *sf_ir_write_tex(struct sf_ir_writer *writer);
struct sf_ir_instr *sf_ir_write_call(struct sf_ir_writer *writer, struct sf_ir_function *callee);
void sf_ir_write_output(struct sf_ir_writer *writer, struct sf_ir_value *value);
void sf_ir_write_instruction(struct sf_ir_writer *writer);

/* control_flow.c: about `size` instructions. */
void sf_ir_write_code(struct sf_ir_writer *writer, uint32_t size);

/* faults.c is false for the rules that it leaves to faults_structure.c. */
bool sf_ir_plant_instruction_fault(struct sf_ir_writer *writer, enum sf_ir_rule rule);
void sf_ir_plant_structure_fault(struct sf_ir_writer *writer, enum sf_ir_rule rule);

/* The text of the shader, with one breach of `rule` planted at the cursor. */
struct sf_bytes sf_ir_print_broken(struct sf_arena *arena, struct sf_ir_writer *writer, enum sf_ir_rule rule);

static inline bool sf_ir_can_plant(enum sf_ir_rule rule)
{
    return rule != SF_IR_RULE_TEXT_MESA_NIR && rule < SF_IR_FIRST_NIR_RULE;
}

#endif
