/* Shared by the parts of sf_ir_prepare(). */
#ifndef SF_IR_INTERPRET_PREPARE_H
#define SF_IR_INTERPRET_PREPARE_H

#include "core/ir/interpret/code.h"

struct sf_ir_preparer {
    struct sf_arena *arena, *scratch;
    struct sf_ir_executable *executable;
    /* Plus 1: a value's or register's cell, a variable's address, a parameter's pointer, a function's return cell. */
    struct sf_map cells;
    struct sf_map interfaces; /* plus 1, by kind, class and binding */
    uint32_t scope;
    const struct sf_ir_instr *instr;
};

/* The pointer lasts until the next command is added. */
struct sf_ir_command *sf_ir_emit(struct sf_ir_preparer *preparer, struct sf_ir_command command);

uint32_t sf_ir_new_cells(struct sf_ir_preparer *preparer, uint64_t count);

/* The first of an object's cells, which are made at its first mention. */
uint32_t sf_ir_cells_of(struct sf_ir_preparer *preparer, const void *object, uint64_t count);

uint32_t sf_ir_new_shared_cells(struct sf_ir_preparer *preparer, uint64_t count);

/* Gives an input, an output, an image or a sampler its address. That waits for its first use, since a module also
 * declares those of its other entry points. */
uint32_t sf_ir_place_interface(struct sf_ir_preparer *preparer, const struct sf_ir_variable *variable);

/* Sets the group size, and adds the outputs that the stage has whatever the shader does. */
void sf_ir_prepare_stage(struct sf_ir_preparer *preparer);

/* The first cell of what a source names. An indirect one is loaded first. */
uint32_t sf_ir_prepare_src(struct sf_ir_preparer *preparer, const struct sf_ir_src *src);

/* Anything but a phi or a jump. A call's target is left for the caller. */
void sf_ir_prepare_instr(struct sf_ir_preparer *preparer, const struct sf_ir_instr *instr);

#endif
