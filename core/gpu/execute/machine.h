/* The state of one run of a kernel. A run is concrete: what is poison holds the filling's bits, and what is approximate
 * leans one way. Only settle.c, which compares runs, knows of promises. */
#ifndef SF_GPU_EXECUTE_MACHINE_H
#define SF_GPU_EXECUTE_MACHINE_H

#include "core/gpu/execute/code.h"

/* The hardware's counters stop here, so one more load waits for the oldest. */
enum { SF_MOST_PENDING = 63 };

/* A load that has been issued, but not waited for. Its registers hold poison meanwhile. */
struct sf_pending {
    struct sf_place result;
    uint64_t lanes;
    uint32_t words[4 * SF_MOST_LANES]; /* by register, then by lane; a scalar load has one lane */
};

struct sf_queue {
    struct sf_pending *items[SF_MOST_PENDING]; /* a ring, made as it is needed */
    unsigned first, count;
};

struct sf_wave {
    uint32_t sgprs[SF_SGPR_FILE];
    uint32_t (*vgprs)[SF_MOST_LANES];
    uint8_t *scratch;
    bool scc, has_ended, is_waiting;
    uint8_t mode;
    uint32_t next, barriers_signalled;
    struct sf_queue queues[SF_COUNTER_COUNT];
};

struct sf_region {
    uint64_t address, size;
    uint8_t *data;
    bool is_writable;
    const char *absence; /* set for a buffer that the launch lacks */
};

struct sf_machine {
    struct sf_arena *arena;
    const struct sf_kernel *kernel;
    struct sf_launch *launch;
    enum sf_filling filling;
    enum sf_leaning leaning;
    uint64_t fuel;
    const uint8_t *watched; /* a byte of a buffer, or NULL */

    SF_VEC(struct sf_region) regions;
    uint8_t *lds;
    struct sf_wave *wave;
    const struct sf_step *step;
    uint64_t noise;
    uint64_t changes; /* how many bytes of any memory have been given another value */

    struct sf_execution execution;
    bool has_leeway;
    const struct sf_step *last_store; /* to the watched byte */
};

static inline unsigned sf_next_lane(uint64_t mask, unsigned first)
{
    return first < SF_MOST_LANES && mask >> first ? first + (unsigned)__builtin_ctzll(mask >> first) : SF_MOST_LANES;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot be parenthesised */
#define sf_for_lanes(lane, mask) \
    for (unsigned lane = sf_next_lane(mask, 0); lane < SF_MOST_LANES; lane = sf_next_lane(mask, lane + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

/* registers.c */
void sf_machine_stop(struct sf_machine *machine, enum sf_exec_outcome outcome, const char *reason);
uint32_t sf_poison(struct sf_machine *machine);
void sf_fill_with_poison(struct sf_machine *machine, void *data, size_t size);
/* Writes the bits that the place selects. */
void sf_place_write(struct sf_machine *machine, const struct sf_place *place, unsigned lane, uint64_t value);
/* Returns where to put the words, which reach `result` at the wait. */
struct sf_pending *sf_issue(struct sf_machine *machine, enum sf_counter counter, struct sf_place result,
                            uint64_t lanes);
/* Follows sf_issue(), once the sources have been read. */
void sf_poison_result(struct sf_machine *machine, const struct sf_pending *pending);
uint64_t sf_hash_pending(const struct sf_queue *queue, enum sf_counter counter);
void sf_wait(struct sf_machine *machine, enum sf_counter counter, unsigned most_pending);

/* One or two whole registers. */
static inline uint64_t sf_place_read(const struct sf_wave *wave, const struct sf_place *place, unsigned lane)
{
    unsigned index = place->index;

    switch (place->kind) {
    case SF_PLACE_VGPR:
        return wave->vgprs[index][lane] | (place->count > 1 ? (uint64_t)wave->vgprs[index + 1][lane] << 32 : 0);
    case SF_PLACE_SGPR:
        return wave->sgprs[index] | (place->count > 1 ? (uint64_t)wave->sgprs[index + 1] << 32 : 0);
    case SF_PLACE_SCC:
        return wave->scc;
    default:
        return place->constant;
    }
}

static inline uint64_t sf_active_lanes(const struct sf_machine *machine)
{
    const uint32_t *exec = &machine->wave->sgprs[SF_EXEC];

    return exec[0] | (machine->kernel->wave == 64 ? (uint64_t)exec[1] << 32 : 0);
}

/* Waves, lanes and workgroups race, so the fillings differ in who goes first. */
static inline unsigned sf_in_turn(const struct sf_machine *machine, unsigned turn, unsigned count)
{
    return machine->filling == SF_FILLING_ZEROS ? turn : count - 1 - turn;
}

/* alu.c */
void sf_run_scalar(struct sf_machine *machine);
void sf_run_vector(struct sf_machine *machine);

/* lanes.c */
void sf_run_lanes(struct sf_machine *machine);
/* The lane to read, or one of these. */
enum { SF_READS_ZERO = -1, SF_NOT_WRITTEN = -2 };
int sf_route(const struct sf_routing *routing, int from, unsigned lane, uint64_t active);

/* memory.c */
void sf_map_memory(struct sf_machine *machine);
/* The low halves of addresses. Each set has `SF_SET_SPACING` bytes. */
enum {
    SF_CODE_POINTER = 1 << 24,
    SF_COUNTS_POINTER = 1 << 26,
    SF_PUSH_POINTER = 1 << 27,
    SF_SETS_POINTER = 1 << 28,
    SF_SET_SPACING = 1 << 22
};
/* NULL where there is no memory. For a load, the margin around a region then reads as poison; all else stops the run.
 */
uint8_t *sf_memory_at(struct sf_machine *machine, uint64_t address, unsigned size, bool is_load);
void sf_stop_at_wild_access(struct sf_machine *machine, const char *deed);

/* access.c */
void sf_run_access(struct sf_machine *machine);

/* dispatch.c */
void sf_dispatch(struct sf_machine *machine);

#endif
