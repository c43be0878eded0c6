/* The flat code that the interpreter runs.
 *
 * Every component of every value, register and variable has a cell of its own. Nothing recurses, so a function needs
 * no frame: its parameters and return address are cells too. A pointer is a cell that holds an address, and is open
 * when the address may be out of range. */
#ifndef SF_IR_INTERPRET_CODE_H
#define SF_IR_INTERPRET_CODE_H

#include "core/ir/evaluate.h"
#include "core/ir/interpret/interpret.h"

enum {
    SF_IR_MAX_CELLS = 1 << 22,      /* over all the invocations that are alive at once */
    SF_IR_SHARED_ADDRESS = 1 << 28, /* added to a cell of the workgroup's */
    SF_IR_OPAQUE_ADDRESS = 1 << 29, /* of a variable that a dispatch does not describe, such as an image */
    SF_IR_ZERO_CELL = 0,            /* holds 0, so that a fixed address is an offset from it */
    SF_IR_WILD_CELL = 1             /* is undefined */
};

#define SF_IR_NO_JOIN UINT32_MAX

enum sf_ir_command_kind {
    SF_IR_DO_ALU,
    SF_IR_DO_MOVE,          /* `count` cells */
    SF_IR_DO_OPEN,          /* makes `count` cells unpromised */
    SF_IR_DO_CLEAR,         /* makes them undefined */
    SF_IR_DO_INDEX,         /* pointer, index */
    SF_IR_DO_LOAD,          /* pointer */
    SF_IR_DO_STORE,         /* pointer, data */
    SF_IR_DO_COPY,          /* to pointer, from pointer */
    SF_IR_DO_ATOMIC,        /* pointer, -, data, comparand */
    SF_IR_DO_BUFFER_LOAD,   /* element, offset */
    SF_IR_DO_BUFFER_STORE,  /* element, offset, data */
    SF_IR_DO_BUFFER_ATOMIC, /* element, offset, data, comparand */
    SF_IR_DO_BUFFER_SIZE,   /* element */
    SF_IR_DO_JUMP,
    SF_IR_DO_BRANCH, /* condition; goes to `target` when it is false */
    SF_IR_DO_CALL,   /* keeps the return address in `dest` */
    SF_IR_DO_RETURN, /* return address */
    SF_IR_DO_FENCE,  /* for shared memory */
    SF_IR_DO_BARRIER,
    SF_IR_DO_STOP
};

struct sf_ir_command {
    uint8_t kind, bit_size;
    uint8_t mask; /* of the components to write; for an atomic, whether its result is used */
    uint32_t count, dest;
    uint32_t sources[SF_IR_MAX_SOURCES];
    union {
        struct {
            struct sf_ir_operation operation;
            uint8_t swizzles[SF_IR_MAX_SOURCES][SF_IR_MAX_COMPONENTS]; /* without the components that are not written */
        } alu;
        struct {
            uint32_t offsets[2];            /* added to the pointers */
            uint32_t first, length, stride; /* of an index */
            uint32_t set, binding;          /* of a buffer */
            uint8_t buffer_kind, atomic, scope;
        } memory;
        struct {
            uint32_t target;
            uint32_t join; /* where both ways of a branch are sure to meet again */
            bool repeats;  /* a jump to the top of a loop */
        } flow;
        struct {
            enum sf_exec_outcome outcome;
            const char *reason;
        } stop;
    };
};

/* As SPIR-V's Scope. Those below Workgroup are wider than it. */
enum { SF_IR_SCOPE_WORKGROUP = 2, SF_IR_SCOPE_QUEUE_FAMILY = 5 };

static inline bool sf_ir_scope_holds_workgroup(uint32_t scope)
{
    return scope <= SF_IR_SCOPE_WORKGROUP || scope == SF_IR_SCOPE_QUEUE_FAMILY;
}

/* As SPIR-V's BuiltIn. */
enum sf_ir_builtin {
    SF_IR_NUM_WORKGROUPS = 24,
    SF_IR_WORKGROUP_SIZE,
    SF_IR_WORKGROUP_ID,
    SF_IR_LOCAL_INVOCATION_ID,
    SF_IR_GLOBAL_INVOCATION_ID,
    SF_IR_LOCAL_INVOCATION_INDEX
};

struct sf_ir_preset {
    uint32_t cell;
    struct sf_ir_scalar value;
};

struct sf_ir_builtin_cells {
    enum sf_ir_builtin builtin;
    uint32_t cell, count, bit_size;
};

struct sf_ir_executable {
    const struct sf_ir_shader *shader;
    const char *refusal; /* why it cannot run, or NULL */
    SF_VEC(struct sf_ir_command) code;
    SF_VEC(struct sf_ir_preset) presets; /* constants */
    SF_VEC(struct sf_ir_builtin_cells) builtins;
    uint32_t cell_count, shared_count;
    bool has_barriers;
};

#endif
