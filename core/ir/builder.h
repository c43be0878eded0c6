/* Adds instructions and control flow at a cursor. It checks nothing: that is the validator's job. */
#ifndef SF_IR_BUILDER_H
#define SF_IR_BUILDER_H

#include "core/ir/ir.h"

struct sf_ir_cursor {
    struct sf_ir_node *block;
    struct sf_ir_instr *before; /* NULL for the end of the block */
};

struct sf_ir_builder {
    struct sf_ir_shader *shader;
    struct sf_ir_body *body;
    struct sf_ir_cursor cursor;
    uint8_t alu_flags; /* sf_ir_alu_flag bits for each ALU instruction that is built */
};

/* With the cursor at the end of the function. */
struct sf_ir_builder sf_ir_builder_for(struct sf_ir_shader *shader, struct sf_ir_function *function);

struct sf_ir_instr *sf_ir_build(struct sf_ir_builder *builder, struct sf_ir_instr *instr);

struct sf_ir_value *sf_ir_build_const(struct sf_ir_builder *builder, unsigned components, unsigned bit_size,
                                      const uint64_t *bits);
struct sf_ir_value *sf_ir_build_int(struct sf_ir_builder *builder, unsigned bit_size, uint64_t value);
struct sf_ir_value *sf_ir_build_undef(struct sf_ir_builder *builder, unsigned components, unsigned bit_size);

/* The result's shape follows from the table. A scalar source is repeated to match the widest. */
struct sf_ir_value *sf_ir_build_alu(struct sf_ir_builder *builder, enum sf_ir_op op,
                                    struct sf_ir_value *const sources[SF_IR_MAX_SOURCES]);

/* SF_IR_BUILD(builder, IADD, left, right). Nest at most one other building call among the sources, because C leaves
 * their order open. */
#define SF_IR_BUILD(builder, op, ...) \
    sf_ir_build_alu(builder, SF_IR_OP_##op, (struct sf_ir_value *[SF_IR_MAX_SOURCES]){__VA_ARGS__})

struct sf_ir_value *sf_ir_build_swizzle(struct sf_ir_builder *builder, struct sf_ir_value *value,
                                        const uint8_t *swizzle, unsigned components);
struct sf_ir_value *sf_ir_build_channel(struct sf_ir_builder *builder, struct sf_ir_value *value, unsigned channel);

/* Component i is `channels[i]` of `values[i]`, or its first when `channels` is NULL. */
struct sf_ir_value *sf_ir_build_vector(struct sf_ir_builder *builder, struct sf_ir_value *const *values,
                                       const uint8_t *channels, unsigned components);

struct sf_ir_value *sf_ir_build_read_register(struct sf_ir_builder *builder, struct sf_ir_register *reg);
struct sf_ir_instr *sf_ir_build_write_register(struct sf_ir_builder *builder, struct sf_ir_register *reg,
                                               struct sf_ir_value *value);

/* Derefs are values: extending one leaves the original as it was. `indirect` may be NULL. */
struct sf_ir_deref sf_ir_deref_variable(struct sf_ir_variable *variable);
struct sf_ir_deref sf_ir_deref_element(struct sf_ir_shader *shader, struct sf_ir_deref parent, uint32_t index,
                                       struct sf_ir_value *indirect);
struct sf_ir_deref sf_ir_deref_member(struct sf_ir_shader *shader, struct sf_ir_deref parent, uint32_t member);

/* A copy that shares nothing, as each instruction needs. The functions below make their own. */
struct sf_ir_deref sf_ir_deref_copy(struct sf_ir_shader *shader, struct sf_ir_deref deref);
struct sf_ir_src sf_ir_src_copy(struct sf_ir_shader *shader, struct sf_ir_src src);

/* Takes as many derefs and sources as the table says. `components` is the instruction's own count, and `bit_size` its
 * result's where the table leaves that open. A write mask starts full; set the other indices afterwards. */
struct sf_ir_instr *sf_ir_build_intrinsic(struct sf_ir_builder *builder, enum sf_ir_intrinsic intrinsic,
                                          const struct sf_ir_deref *derefs, struct sf_ir_value *const *sources,
                                          unsigned components, unsigned bit_size);

/* Of a scalar or a vector. */
struct sf_ir_value *sf_ir_build_load(struct sf_ir_builder *builder, struct sf_ir_deref from);
struct sf_ir_instr *sf_ir_build_store(struct sf_ir_builder *builder, struct sf_ir_deref to, struct sf_ir_value *value);

/* Of any type. */
struct sf_ir_instr *sf_ir_build_copy(struct sf_ir_builder *builder, struct sf_ir_deref to, struct sf_ir_deref from);

/* `sources` has an entry, perhaps NULL, per role. `sampler` may be NULL. */
struct sf_ir_value *sf_ir_build_tex(struct sf_ir_builder *builder, enum sf_ir_tex_op op, struct sf_ir_deref texture,
                                    const struct sf_ir_deref *sampler,
                                    struct sf_ir_value *const sources[SF_IR_ROLE_COUNT], unsigned components,
                                    unsigned bit_size);

/* Arguments and the result are passed by reference. `result` is NULL for a void function. */
struct sf_ir_instr *sf_ir_build_call(struct sf_ir_builder *builder, struct sf_ir_function *callee,
                                     const struct sf_ir_deref *arguments, const struct sf_ir_deref *result);

/* Nothing may follow it in its block. */
struct sf_ir_instr *sf_ir_build_jump(struct sf_ir_builder *builder, enum sf_ir_jump jump);

/* Goes after the phis at the top of `block`. It needs a source for every predecessor, reachable or not. */
struct sf_ir_instr *sf_ir_build_phi(struct sf_ir_builder *builder, struct sf_ir_node *block, unsigned components,
                                    unsigned bit_size);
void sf_ir_phi_add(struct sf_ir_shader *shader, struct sf_ir_instr *phi, struct sf_ir_node *predecessor,
                   struct sf_ir_value *value);

/* Each splits the block at the cursor and moves the cursor inside the new node. */
struct sf_ir_node *sf_ir_begin_if(struct sf_ir_builder *builder, struct sf_ir_value *condition);
struct sf_ir_node *sf_ir_begin_loop(struct sf_ir_builder *builder);
void sf_ir_begin_else(struct sf_ir_builder *builder, struct sf_ir_node *branch);

/* Moves the cursor to just after an if or a loop. */
void sf_ir_end(struct sf_ir_builder *builder, struct sf_ir_node *node);

#endif
