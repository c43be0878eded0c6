/* The state of one pass over a launch.
 *
 * Invocations run one after another, each up to its next barrier. At a branch on an unpromised condition both ways
 * are run, as far as the point where they meet, and all that either wrote is unpromised from there on. A read that a
 * later write turns out to race with has already been believed, so the launch is then run again, knowing better. */
#ifndef SF_IR_INTERPRET_MACHINE_H
#define SF_IR_INTERPRET_MACHINE_H

#include "core/ir/interpret/code.h"

/* Who has touched a byte of a buffer, or a shared cell, with no barrier since. Invocations count from 1. */
struct sf_ir_traffic {
    uint32_t reader, writer;
    uint32_t epoch;
    uint16_t update; /* what all the writes were, if they were one commutative atomic; otherwise 0 */
};

struct sf_ir_byte_state {
    struct sf_ir_traffic traffic;
    struct sf_ir_history history;
};

enum { SF_IR_PAGE_SIZE = 64 };

struct sf_ir_bound_buffer {
    struct sf_buffer *buffer;
    struct sf_ir_byte_state **pages; /* of a storage buffer; each is made when first needed */
};

/* What a write replaced while a branch is undecided: a cell, or else a byte of a buffer. */
struct sf_ir_undo {
    struct sf_ir_scalar *cell;
    struct sf_ir_bound_buffer *bound;
    uint32_t offset;
    struct sf_ir_scalar old;
};

struct sf_ir_fork {
    uint32_t join, other_way, first_undo;
    bool on_second_way;
};

struct sf_ir_invocation {
    struct sf_ir_scalar *cells;
    uint32_t next; /* command */
    uint32_t id;
    uint64_t loop_iterations;
    bool fenced; /* since its last access to shared memory */
    bool finished;
};

struct sf_ir_machine {
    const struct sf_ir_executable *executable;
    struct sf_exec_options options;
    struct sf_execution run;
    struct sf_arena *scratch;

    struct sf_ir_invocation *invocation; /* the running one */
    struct sf_ir_bound_buffer *buffers;
    uint32_t buffer_count;
    struct sf_ir_scalar *shared;
    struct sf_ir_traffic *shared_traffic;

    bool may_race, several_workgroups;
    uint32_t epoch;            /* goes up at each barrier that orders shared memory, and with each workgroup */
    struct sf_map *racy_reads; /* locations, kept from pass to pass */
    struct sf_arena *racy_arena;

    SF_VEC(struct sf_ir_fork) forks;
    SF_VEC(struct sf_ir_undo) undo;
};

static inline void sf_ir_stop(struct sf_ir_machine *machine, enum sf_exec_outcome outcome, const char *reason)
{
    if (machine->run.outcome == SF_EXEC_FINISHED) {
        machine->run.outcome = outcome;
        machine->run.reason = reason;
    }
}

/* False when it has run out. */
static inline bool sf_ir_spend(struct sf_ir_machine *machine, uint64_t fuel)
{
    machine->run.steps += fuel;
    if (machine->run.steps > machine->options.fuel)
        sf_ir_stop(machine, SF_EXEC_OUT_OF_FUEL, "it runs for too long");
    return machine->run.outcome == SF_EXEC_FINISHED;
}

static inline void sf_ir_set_cell(struct sf_ir_machine *machine, struct sf_ir_scalar *cell, struct sf_ir_scalar value)
{
    if (machine->forks.count)
        sf_vec_push(machine->scratch, &machine->undo, (struct sf_ir_undo){cell, .old = *cell});
    *cell = value;
}

#define SF_IR_OPEN_SCALAR ((struct sf_ir_scalar){.open = UINT64_MAX})
#define SF_IR_UNDEFINED_SCALAR ((struct sf_ir_scalar){.open = UINT64_MAX, .undefined = true})

/* Runs the current invocation to its end or its next barrier. */
void sf_ir_run_invocation(struct sf_ir_machine *machine);

/* The commands from SF_IR_DO_LOAD to SF_IR_DO_BUFFER_SIZE. */
void sf_ir_access_memory(struct sf_ir_machine *machine, const struct sf_ir_command *command);

struct sf_ir_byte_state *sf_ir_byte_state(struct sf_ir_machine *machine, struct sf_ir_bound_buffer *bound,
                                          uint32_t offset);

#endif
