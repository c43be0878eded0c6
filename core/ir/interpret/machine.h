/* The state of one pass over a launch.
 *
 * Invocations run one after another, each up to its next barrier or operation across lanes. At a branch on an
 * unpromised condition both ways are run, as far as the point where they meet, and what either wrote may be either
 * value from there on. A read that a later write turns out to race with has already been believed, so the launch is
 * then run again, knowing better. */
#ifndef SF_IR_INTERPRET_MACHINE_H
#define SF_IR_INTERPRET_MACHINE_H

#include "core/ir/interpret/code.h"

/* Who has touched a byte of a buffer, or a shared cell, with no barrier since. Invocations count from 1. */
struct sf_ir_traffic {
    uint32_t reader, writer;
    uint32_t epoch;
    uint16_t update;       /* what all the writes were, if they were one commutative atomic; otherwise 0 */
    bool is_unordered : 1; /* by any barrier, since an access was not coherent, or came from another workgroup */
    bool was_read : 1, was_written : 1; /* before those barriers */
};

struct sf_ir_byte_state {
    struct sf_ir_traffic traffic;
    uint8_t store_size; /* of the scalar that was last stored over it; 0 while it holds an input */
    uint8_t view;       /* see SF_IR_FIRST_VIEW */
    bool undefined, is_free;
};

enum { SF_IR_PAGE_SIZE = 64 };

struct sf_ir_page {
    struct sf_ir_byte_state bytes[SF_IR_PAGE_SIZE];
    struct sf_ir_scalar *notes; /* per pair of bytes, the scalar that starts there; NULL until one is more than bits */
};

struct sf_ir_bound_buffer {
    struct sf_buffer *buffer;
    const struct sf_buffer *initial;
    struct sf_ir_page **pages; /* of one that can be written; each is made when first needed */
};

/* One scalar in memory. With neither a cell nor a buffer, it reads as unpromised and ignores writes. */
struct sf_ir_location {
    struct sf_ir_scalar *cell;
    struct sf_ir_traffic *traffic; /* of a shared cell */
    struct sf_ir_bound_buffer *bound;
    uint32_t offset, size; /* in bytes; for a shared cell, its number */
    uint32_t access;       /* sf_ir_access bits */
};

/* A write while a branch is undecided. */
struct sf_ir_undo {
    struct sf_ir_location location;
    struct sf_ir_scalar old, after_way[2];
};

struct sf_ir_fork {
    uint32_t join, other_way, first_undo, second_undo;
    bool on_second_way;
};

struct sf_ir_invocation {
    struct sf_ir_scalar *cells;
    uint32_t next; /* command */
    uint32_t id, local;
    uint64_t loop_iterations;
    uint64_t path;       /* a hash of its branches since the whole workgroup was last together */
    sf_u32_vec position; /* where it waits; see schedule.c */
    uint32_t emitted;    /* vertices */
    uint8_t fenced;      /* the sf_ir_memory_class bits that it has fenced since its last access to them */
    bool finished, is_helper, starts_strip;
};

struct sf_ir_machine {
    const struct sf_ir_executable *executable;
    const struct sf_launch *launch;
    struct sf_exec_options options;
    struct sf_execution run;
    struct sf_arena *arena, *scratch;

    uint64_t group;
    struct sf_ir_invocation *invocation; /* the running one */
    struct sf_ir_bound_buffer *buffers;
    uint32_t buffer_count;
    struct sf_ir_bound_buffer **interfaces; /* as the executable lists them; NULL for an input that the launch lacks */
    struct sf_ir_scalar *shared;
    struct sf_ir_traffic *shared_traffic;

    bool may_race, several_workgroups;
    /* Each takes a new value from `clock` at a barrier that orders its class of memory, and with each workgroup. */
    uint32_t epochs[SF_IR_MEMORY_CLASSES], clock, group_start;
    struct sf_map *racy_reads; /* locations, kept from pass to pass */
    struct sf_arena *racy_arena;
    struct sf_map uniform_values; /* by position */
    bool lanes_are_unsure;        /* an undecided branch has hidden an invocation from its neighbours */

    SF_VEC(struct sf_ir_fork) forks;
    SF_VEC(struct sf_ir_undo) undo;
    uint64_t decided_commands;  /* outside undecided branches, and whatever their sizes */
    struct sf_ir_scalar beyond; /* what a contained read finds out of range */
};

static inline void sf_ir_stop(struct sf_ir_machine *machine, enum sf_exec_outcome outcome, const char *reason)
{
    if (machine->run.outcome == SF_EXEC_FINISHED) {
        machine->run.outcome = outcome;
        machine->run.reason = reason;
    }
}

/* For undefined behaviour that happens for sure if this command runs at all. */
static inline void sf_ir_misbehave(struct sf_ir_machine *machine, const char *reason)
{
    machine->run.is_certain |= machine->run.outcome == SF_EXEC_FINISHED && !machine->forks.count;
    sf_ir_stop(machine, SF_EXEC_UNDEFINED, reason);
}

/* False when the run is over. */
static inline bool sf_ir_spend(struct sf_ir_machine *machine, uint64_t fuel)
{
    machine->run.steps += fuel;
    machine->decided_commands += fuel == 1 && !machine->forks.count;
    if (machine->run.steps > machine->options.fuel && machine->run.outcome == SF_EXEC_FINISHED) {
        sf_ir_stop(machine, SF_EXEC_OUT_OF_FUEL, "it runs for too long");
        machine->run.is_certain = machine->decided_commands > machine->run.steps / 2;
    }
    return machine->run.outcome == SF_EXEC_FINISHED;
}

/* forks.c */
void sf_ir_run_branch(struct sf_ir_machine *machine, const struct sf_ir_command *command);
void sf_ir_reach_join(struct sf_ir_machine *machine);
void sf_ir_log_write(struct sf_ir_machine *machine, const struct sf_ir_location *location);

static inline void sf_ir_set_cell(struct sf_ir_machine *machine, struct sf_ir_scalar *cell, struct sf_ir_scalar value)
{
    if (machine->forks.count)
        sf_ir_log_write(machine, &(struct sf_ir_location){cell});
    *cell = value;
}

/* step.c */

/* Runs the current invocation to its end, or until it must wait for others. */
void sf_ir_run_invocation(struct sf_ir_machine *machine);

/* A value as an instruction consumes it: a free one gets the filling, if there is one. */
struct sf_ir_scalar sf_ir_consume(struct sf_ir_machine *machine, struct sf_ir_scalar value, unsigned bit_size,
                                  bool is_float);

/* One component of an operation with no flags. */
struct sf_ir_scalar sf_ir_apply(enum sf_ir_op op, unsigned bit_size, struct sf_ir_scalar first,
                                struct sf_ir_scalar second);

/* Gives the command's result this value in every component. */
void sf_ir_set_result(struct sf_ir_machine *machine, const struct sf_ir_command *command, struct sf_ir_scalar value);

/* leads.c */
void sf_ir_note_leads(struct sf_ir_machine *machine, const struct sf_ir_command *command,
                      const struct sf_ir_vector *sources, struct sf_ir_vector *result);
uint32_t sf_ir_origin_of(const struct sf_ir_machine *machine, const struct sf_ir_location *location);

/* storage.c: what memory holds, whoever asks. */
struct sf_ir_byte_state *sf_ir_byte_state(struct sf_ir_machine *machine, struct sf_ir_bound_buffer *bound,
                                          uint32_t offset);
struct sf_ir_scalar sf_ir_peek(const struct sf_ir_machine *machine, const struct sf_ir_location *location);
void sf_ir_poke(struct sf_ir_machine *machine, const struct sf_ir_location *location, struct sf_ir_scalar value);
void sf_ir_collect_bounds(struct sf_ir_machine *machine, const struct sf_ir_bound_buffer *bound);

/* races.c: the same for an invocation. `update` is for sf_ir_traffic. */
struct sf_ir_scalar sf_ir_load(struct sf_ir_machine *machine, const struct sf_ir_location *location);
void sf_ir_store(struct sf_ir_machine *machine, const struct sf_ir_location *location, struct sf_ir_scalar value,
                 uint16_t update);

/* memory.c: the commands from SF_IR_DO_LOAD to SF_IR_DO_BUFFER_SIZE. */
void sf_ir_access_memory(struct sf_ir_machine *machine, const struct sf_ir_command *command);
void sf_ir_update_atomically(struct sf_ir_machine *machine, const struct sf_ir_command *command,
                             const struct sf_ir_location *place);
struct sf_ir_scalar sf_ir_load_handle(struct sf_ir_machine *machine, struct sf_ir_pointer pointer);

/* images.c */
void sf_ir_access_image(struct sf_ir_machine *machine, const struct sf_ir_command *command);

/* The variable behind a handle, and the launch's image or sampler for it. Either may be NULL. */
const struct sf_ir_variable *sf_ir_resource_of(struct sf_ir_machine *machine, struct sf_ir_pointer pointer,
                                               enum sf_buffer_kind kind, struct sf_ir_bound_buffer **bound);
bool sf_ir_image_fits(const struct sf_ir_bound_buffer *image, const struct sf_ir_type *type);

/* sampling.c. `quad` has the cells of the four fragments where the level follows from derivatives, and else is NULL. */
void sf_ir_sample(struct sf_ir_machine *machine, const struct sf_ir_command *command, struct sf_ir_scalar *const *quad);

/* schedule.c */
void sf_ir_run_group(struct sf_ir_machine *machine, struct sf_ir_invocation *invocations);
/* Whether another invocation had another value in the cell, at the same execution of this command. */
bool sf_ir_varies(struct sf_ir_machine *machine, uint32_t cell);

/* lanes.c. `lanes` has a subgroup's or a quad's invocations, with NULL for those that do not take part. */
void sf_ir_run_across_subgroup(struct sf_ir_machine *machine, const struct sf_ir_command *command,
                               struct sf_ir_invocation *const *lanes);
void sf_ir_run_across_quad(struct sf_ir_machine *machine, const struct sf_ir_command *command,
                           struct sf_ir_invocation *const *lanes);

/* stages.c */
void sf_ir_begin_group(struct sf_ir_machine *machine);
void sf_ir_end_group(struct sf_ir_machine *machine);
void sf_ir_begin_invocation(struct sf_ir_machine *machine);
void sf_ir_end_invocation(struct sf_ir_machine *machine);
void sf_ir_run_effect(struct sf_ir_machine *machine, const struct sf_ir_command *command);

#endif
