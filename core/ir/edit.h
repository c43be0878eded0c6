/* Removing parts of a shader and mending what that leaves behind. The shader need not be valid, and a fault that the
 * edits do not touch stays as it is.
 *
 * Between sf_ir_edit_begin() and sf_ir_edit_finish(), remove instructions with sf_ir_instr_remove(). */
#ifndef SF_IR_EDIT_H
#define SF_IR_EDIT_H

#include "core/ir/ir.h"

typedef SF_VEC(struct sf_ir_instr *) sf_ir_instr_vec;
typedef SF_VEC(struct sf_ir_node *) sf_ir_node_vec;

struct sf_ir_old_edge {
    struct sf_ir_node *from, *to;
};

struct sf_ir_editor {
    struct sf_ir_shader *shader;
    /* As they were at the start, in the order of the text. */
    sf_ir_instr_vec instrs;
    sf_ir_node_vec nodes;
    SF_VEC(struct sf_ir_old_edge) edges;

    struct sf_map heirs; /* from a removed value or a merged block to a place in `heir_list`, plus 1 */
    SF_VEC(void *) heir_list;
};

/* The shader must be linked. */
struct sf_ir_editor sf_ir_edit_begin(struct sf_ir_shader *shader);

/* Removes the instruction, and gives its uses to `heir`. */
void sf_ir_edit_replace(struct sf_ir_editor *editor, struct sf_ir_instr *instr, struct sf_ir_value *heir);

/* Replaces an if or a loop with one of its lists, or with nothing when `kept` is NULL. */
void sf_ir_edit_unwrap(struct sf_ir_editor *editor, struct sf_ir_node *node, struct sf_ir_list *kept);

/* Uses of removed values get a constant, and phis follow the edges that changed. `sweep` also removes the
 * instructions that only removed ones used. The shader is linked afterwards. */
void sf_ir_edit_finish(struct sf_ir_editor *editor, bool sweep);

/* Numbers everything from 0 in order of appearance. Objects that shared a number still do. */
void sf_ir_renumber(struct sf_ir_shader *shader);

#endif
