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
    SF_IR_MAX_CELLS = 1 << 21,      /* over all the invocations that are alive at once */
    SF_IR_SHARED_ADDRESS = 1 << 28, /* added to a cell of the workgroup's */
    SF_IR_OPAQUE_ADDRESS = 1 << 29, /* of a variable that a launch does not describe */
    SF_IR_RESOURCE_SPAN = 1 << 16,  /* the elements of each image or sampler variable follow, this far apart */
    SF_IR_ZERO_CELL = 0,            /* holds 0, so that a fixed address is an offset from it */
    SF_IR_WILD_CELL = 1             /* is out of range */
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
    SF_IR_DO_FENCE,  /* for the classes of memory in `mask` */
    SF_IR_DO_IMAGE,
    SF_IR_DO_EFFECT,  /* a stage's own instruction */
    SF_IR_DO_UNIFORM, /* value */
    SF_IR_DO_STOP,
    /* These wait for other invocations. */
    SF_IR_DO_BARRIER,
    SF_IR_DO_SUBGROUP,
    SF_IR_DO_QUAD /* a derivative, or sampling that needs them */
};

enum sf_ir_memory_class { SF_IR_SHARED_MEMORY, SF_IR_BUFFER_MEMORY, SF_IR_IMAGE_MEMORY, SF_IR_MEMORY_CLASSES };

/* The address in a cell, plus a constant. */
struct sf_ir_pointer {
    uint32_t cell, offset;
};

struct sf_ir_image_use {
    const struct sf_ir_type *type;
    struct sf_ir_pointer image, sampler;
    uint32_t roles[SF_IR_ROLE_COUNT]; /* cells; 0 for a role that a texture instruction lacks */
};

/* A loop or a function. With those around it, it tells one execution of a command from another. */
struct sf_ir_scope {
    uint32_t parent; /* of a loop */
    uint32_t cell;   /* counts a loop's rounds, or holds a function's return address */
    uint32_t start;  /* a loop's first command; 0 for a function */
};

struct sf_ir_command {
    uint8_t kind, bit_size;
    uint8_t mask; /* of the components to write; for an atomic, whether its result is used */
    uint32_t count, dest;
    uint32_t sources[SF_IR_MAX_SOURCES];
    uint32_t scope;
    const struct sf_ir_instr *instr; /* that it was made for, or NULL */
    const struct sf_ir_image_use *image;
    union {
        struct {
            struct sf_ir_operation operation;
            uint8_t swizzles[SF_IR_MAX_SOURCES][SF_IR_MAX_COMPONENTS]; /* without the components that are not written */
        } alu;
        struct {
            uint32_t offsets[2];            /* added to the pointers */
            uint32_t first, length, stride; /* of an index */
            uint32_t set, binding;          /* of a buffer */
            uint32_t access;
            uint8_t buffer_kind, atomic, scope;
        } memory;
        struct {
            uint32_t target;
            uint32_t join; /* where both ways of a branch are sure to meet again */
            bool repeats;  /* a jump to the top of a loop, whose count is in `dest` */
        } flow;
        struct {
            enum sf_exec_outcome outcome;
            const char *reason;
            bool is_certain;
        } stop;
    };
};

/* As SPIR-V's Scope. Those below Workgroup are wider than it. */
enum { SF_IR_SCOPE_WORKGROUP = 2, SF_IR_SCOPE_QUEUE_FAMILY = 5 };

static inline bool sf_ir_scope_holds_workgroup(uint32_t scope)
{
    return scope <= SF_IR_SCOPE_WORKGROUP || scope == SF_IR_SCOPE_QUEUE_FAMILY;
}

struct sf_ir_preset {
    uint32_t cell;
    struct sf_ir_scalar value;
};

enum { SF_IR_OWN_ROW = UINT16_MAX, SF_IR_NO_INTERFACE = UINT16_MAX };

/* One scalar of an input or an output. */
struct sf_ir_slot {
    uint32_t address;
    uint16_t interface; /* SF_IR_NO_INTERFACE for an output that is no result, and for a built-in that we compute */
    uint16_t row;       /* SF_IR_OWN_ROW for the invocation's */
    uint16_t builtin;   /* that we compute */
    uint8_t offset;     /* in the row; in such a built-in, the component */
    uint8_t bit_size;
};

typedef SF_VEC(struct sf_ir_slot) sf_ir_slot_vec;

struct sf_ir_executable {
    const struct sf_ir_shader *shader;
    const char *refusal; /* why it cannot run, or NULL */
    SF_VEC(struct sf_ir_command) code;
    SF_VEC(struct sf_ir_scope) scopes;   /* the first is outside the entry point */
    SF_VEC(struct sf_ir_preset) presets; /* constants */
    struct sf_ir_needs needs;
    sf_ir_slot_vec builtins, inputs, outputs;
    uint16_t effects[SF_EFFECT_COUNT]; /* their interfaces */
    uint32_t group_size, cell_count, shared_count;
    bool waits; /* for other invocations, so that all of a workgroup's are alive at once */
};

#endif
