/* What the mutators of our IR and of Mesa's NIR share. */
#ifndef SF_MUTATE_IR_EDITS_H
#define SF_MUTATE_IR_EDITS_H

#include "core/base/choices.h"
#include "core/ir/edit.h"

/* A random instruction of the kind, or of any kind for SF_IR_INSTR_KIND_COUNT. NULL when there is none. */
struct sf_ir_instr *sf_ir_pick_instr(const struct sf_ir_editor *editor, struct sf_choices *choices,
                                     enum sf_ir_instr_kind kind);

/* Removes an instruction, or removes, unwraps or turns around an if or a loop. This finishes the edit. */
void sf_ir_change_structure(struct sf_ir_editor *editor, struct sf_choices *choices);

#endif
