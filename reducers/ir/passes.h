/* An IR pass is a function that offers sites on a parsed shader; passes.c reads, mends and prints around it. */
#ifndef SF_REDUCERS_IR_PASSES_H
#define SF_REDUCERS_IR_PASSES_H

#include "core/ir/edit.h"
#include "reducers/pass.h"

typedef void sf_ir_pass(struct sf_edit *edit, struct sf_ir_editor *editor);

/* remove.c */
sf_ir_pass sf_ir_remove_functions, sf_ir_remove_bodies, sf_ir_remove_constructs, sf_ir_keep_first_list,
    sf_ir_keep_else_list, sf_ir_remove_instructions, sf_ir_remove_declarations, sf_ir_remove_parameters;

/* simplify.c */
sf_ir_pass sf_ir_forward_operands, sf_ir_reuse_values, sf_ir_read_constants, sf_ir_simplify_operands,
    sf_ir_shorten_derefs, sf_ir_narrow_values, sf_ir_simplify_constants, sf_ir_simplify_declarations;

/* passes.c */
sf_ir_pass sf_ir_renumber_all;

/* The argument of a row in a table of passes. Sweeping saves tests, but the failure may lie in what it takes, so the
 * later stages do without. */
struct sf_ir_reduce_step {
    sf_ir_pass *pass;
    bool sweep;
};

#define SWEEPING(pass) (&(const struct sf_ir_reduce_step){pass, true})
#define PLAIN(pass) (&(const struct sf_ir_reduce_step){pass, false})

#endif
